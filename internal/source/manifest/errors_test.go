package manifest_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/slipway/slipway/internal/cli/local"
	"github.com/slipway/slipway/internal/source/manifest"
)

// secret is four lines long.
const secret = "apiVersion: v1\nkind: Secret\nmetadata:\n  name: a\n"

func load(text string) (manifest.Set, error) {
	read, err := local.Gather([]string{"-"}, strings.NewReader(text), nil)
	if err != nil {
		return manifest.Set{}, err
	}
	return manifest.NewSet("shop", read)
}

func TestErrorsNameTheLineAndNoSecretValue(t *testing.T) {
	for name, c := range map[string]struct {
		text string
		line int
		want string
	}{
		"too little indentation":  {secret + " labels: {}\ntype: a\n", 5, "invalid YAML"},
		"too much indentation":    {secret + "    labels: {}\ntype: a\n", 5, "invalid YAML"},
		"a stray list item":       {secret + "stringData:\n  a: b\n  c: d\n  - hunter2\ntype: a\n", 8, "invalid YAML"},
		"a tab":                   {secret + "stringData:\n\ta: hunter2\ntype: a\n", 6, "indent with spaces"},
		"a tab after a value":     {secret + "\tlabels: {}\ntype: a\n", 5, "indent with spaces"},
		"a missing colon":         {secret + "type\ndata: {}\nimmutable: true\n", 5, "could not find expected ':'"},
		"an open quote":           {secret + "stringData:\n  a: \"hunter2\n  b: c\n", 6, "invalid YAML"},
		"an open bracket":         {secret + "stringData: {a: hunter2\ntype: a\nimmutable: true\n", 5, "invalid YAML"},
		"a colon in a value":      {secret + "stringData:\n  a: hunter2: x\ntype: a\n", 6, "invalid YAML"},
		"a control character":     {secret + "stringData:\n  a: hunter2\x1b\ntype: a\n", 6, "control characters"},
		"a value like an alias":   {secret + "stringData:\n  a: *hunter2\ntype: a\n", 6, "put it in quotes"},
		"an anchor in itself":     {secret + "stringData:\n  a: &hunter2 [*hunter2]\ntype: a\n", 6, "contains itself"},
		"a value against its tag": {secret + "stringData:\n  a: !!int hunter2\ntype: a\n", 6, "cannot decode !!str as a !!int"},
		"a null key":              {secret + "stringData:\n  ~: hunter2\ntype: a\n", 6, "unsupported map key"},
		"an alias as a key":       {secret + "data: &a {b: hunter2}\nstringData:\n  *a : c\ntype: a\n", 7, "invalid map key"},
		"a list alias as a key":   {secret + "data: &a [hunter2]\nstringData:\n  *a : c\ntype: a\n", 7, "invalid map key"},
		"infinity":                {secret + "stringData:\n  a: .inf\ntype: a\n", 6, "unsupported value"},
		"a template":              {secret + "stringData:\n  a: {{ hunter2 }}\ntype: a\n", 6, "unrendered template"},
		"a key twice":             {secret + "stringData:\n  a: hunter2\n  a: hunter2\n", 7, `the key "a" appears twice`},
		"a missing marker":        {secret + secret, 5, "is a `---` missing?"},
		"text after the end":      {secret + "...\nkind: hunter2\n", 6, "invalid YAML"},
		"JSON without a comma":    {"{\n \"kind\": \"Secret\",\n \"type\": \"hunter2\"\n \"data\": {}\n}\n", 3, "expected ',' or '}'"},
		"a Markdown fence":        {"```yaml\n" + secret + "```\n", 1, "Markdown fence"},
		"a comment in JSON":       {"// note\n{\"kind\": \"Secret\"}\n", 2, "// does not start a comment"},
		"a no-break space":        {secret + "type:\u00a0hunter2\ndata: {}\n", 5, "no-break spaces"},
		"no-break indentation":    {secret + "stringData:\n\u00a0\u00a0a: hunter2\n", 6, "no-break spaces"},
		"Latin-1":                 {secret + "stringData:\n  a: hunter2\xe9\n", 6, "not UTF-8"},
		"Latin-1 in JSON":         {"{\n\"a\": \"hunter2\xe9\"}", 2, "not UTF-8"},
		"UTF-16 without a mark":   {"k\x00:\x00", 1, "not UTF-8"},

		"a scalar":             {"\nhunter2\n", 2, "not a Kubernetes object"},
		"a sequence":           {"- hunter2\n", 1, "not a Kubernetes object"},
		"items of no list":     {"kind: List\nitems: hunter2\n", 2, "must be a list"},
		"an item of no kind":   {"kind: List\nitems:\n- {apiVersion: v1, kind: A, metadata: {name: a}}\n- apiVersion: v1\n", 4, "has no kind"},
		"no apiVersion":        {"# a\nkind: A\n", 2, "has no apiVersion"},
		"no name":              {"apiVersion: v1\nkind: A\nmetadata:\n  generateName: a-\n", 3, "has no metadata.name"},
		"a number for a name":  {"apiVersion: v1\nkind: A\nmetadata:\n  name: 1\n", 4, "put it in quotes"},
		"a slash in a name":    {"apiVersion: v1\nkind: A\nmetadata:\n  name: a/b\n", 4, "cannot be the name of an object"},
		"a bad apiVersion":     {"kind: A\napiVersion: a/b/c\nmetadata: {name: a}\n", 2, "neither VERSION nor GROUP/VERSION"},
		"a bad kind":           {"apiVersion: v1\nkind: Config Map\nmetadata: {name: a}\n", 2, "not the name of a kind"},
		"a kind in lower case": {"apiVersion: apps/v1\nkind: statefulset\nmetadata: {name: a}\n", 2, "is spelt StatefulSet"},
		"a list in lower case": {"apiVersion: v1\nkind: list\nitems: []\n", 2, `is List, not "list"`},
		"a bad namespace":      {secret + "  namespace: Shop\n", 5, "cannot be the name of a namespace"},
		"labels in a list":     {secret + "  labels: [a]\n", 5, "metadata.labels must be a mapping"},
		"a number in a label":  {secret + "  labels:\n    app: a\n    app.kubernetes.io/version: 1.10\n", 7, "put it in quotes"},
		"plain text in data":   {secret + "data:\n  a: YQ==\n  tls.key: hunter2!\n", 7, "data.tls.key is not base64"},
		"a list in a Secret":   {secret + "stringData:\n  a: [hunter2]\n", 6, "must be a string"},
		"a Secret of no map":   {secret + "stringData: hunter2\n", 5, "must be a mapping"},
		"a Placement":          {"apiVersion: slipway.dev/v1alpha1\nkind: Placement\n", 1, "--placement"},
		"an object twice":      {secret + "---\n" + secret, 6, "Secret a appears twice; the first is at standard input:"},
		"twice, by -n":         {secret + "---\n" + secret + "  namespace: shop\n", 6, "appears twice"},
	} {
		// Each also as a later document, whose lines count from the top of the file.
		for _, before := range []string{"", "{apiVersion: v1, kind: Other, metadata: {name: a}}\n\n---\n"} {
			t.Run(name, func(t *testing.T) {
				_, err := load(before + c.text)
				position := fmt.Sprintf("standard input:%d: ", c.line+strings.Count(before, "\n"))
				if err == nil || !strings.HasPrefix(err.Error(), position) || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "hunter2") {
					t.Errorf("got %v, want %s...%s, without the value", err, position, c.want)
				}
			})
		}
	}
}
