package convert_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/slipway/slipway/internal/convert"
	"github.com/slipway/slipway/internal/source/manifest"
	"github.com/slipway/slipway/internal/verify"
)

var (
	update    = flag.Bool("update", false, "rewrite testdata/*.golden")
	stride    = flag.Int("stride", 23, "try every nth wrong shape")
	converter = sync.OnceValues(convert.New)
	tools     = []string{"argo", "routers", "kubefleet", "kong", "flux", "argocd"}
)

func inputOf(t testing.TB, tool string) []byte {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", tool+".yaml"))
	verify.NoError(t, err)
	return text
}

func parse(t testing.TB, text []byte) []manifest.Document {
	t.Helper()
	documents, err := manifest.Parse("in", text)
	verify.NoError(t, err)
	return documents
}

func run(t testing.TB, documents []manifest.Document) (convert.Result, error) {
	t.Helper()
	c, err := converter()
	verify.NoError(t, err)
	return c.Convert(t.Context(), documents, "slipway", nil)
}

// A golden file has the findings, and then the output.
func TestEachToolsObjectsAreConverted(t *testing.T) {
	for _, tool := range tools {
		result, err := run(t, parse(t, inputOf(t, tool)))
		verify.NoError(t, err)
		var got strings.Builder
		for _, finding := range result.Findings {
			got.WriteString(map[bool]string{true: "lost ", false: "note "}[finding.Lost] + finding.String() + "\n")
		}
		if strings.Contains(got.String(), "hunter2") {
			t.Errorf("a finding quotes a secret:\n%s", got.String())
		}
		got.Write(result.YAML)

		path := filepath.Join("testdata", tool+".golden")
		if *update {
			verify.NoError(t, os.WriteFile(path, []byte(got.String()), 0o600))
		}
		want, err := os.ReadFile(path)
		verify.NoError(t, err)
		verify.Equal(t, path, got.String(), string(want))
	}
}

// eachMapping visits every mapping in a value, with its path.
func eachMapping(value any, path string, visit func(map[string]any, string)) {
	switch value := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			eachMapping(value[key], path+key+".", visit)
		}
		visit(value, path)
	case []any:
		for i, element := range value {
			eachMapping(element, fmt.Sprintf("%s[%d].", strings.TrimSuffix(path, "."), i), visit)
		}
	}
}

func TestAFieldThatNobodyKnowsIsCarriedOrNamedWhereverItIs(t *testing.T) {
	for _, tool := range tools {
		documents := parse(t, inputOf(t, tool))
		for _, document := range documents {
			eachMapping(document.Object.Object, "", func(mapping map[string]any, path string) {
				if strings.HasPrefix(path, "status.") {
					return
				}
				mapping["novelty"] = "unheard-of"
				defer delete(mapping, "novelty")
				result, err := run(t, documents)
				verify.NoError(t, err)
				names := func(finding convert.Finding) bool {
					subject, _, _ := strings.Cut(finding.Message, " is not carried")
					around := subject == "the object" || strings.HasPrefix(path+"novelty.", subject+".") || strings.HasPrefix(path, subject+"[")
					return finding.Lost && around && strings.HasPrefix(finding.Object, document.Object.GetKind()+" ") && strings.HasSuffix(finding.Object, document.Object.GetName())
				}
				if !strings.Contains(string(result.YAML), "unheard-of") && !slices.ContainsFunc(result.Findings, names) {
					t.Errorf("%s.yaml: %snovelty of %s %s was dropped in silence", tool, path, document.Object.GetKind(), document.Object.GetName())
				}
			})
		}
	}
}

func objectsOf(documents []manifest.Document) (objects []map[string]any) {
	for _, document := range documents {
		objects = append(objects, document.Object.Object)
	}
	return objects
}

func TestOtherObjectsMeanWhatTheyDid(t *testing.T) {
	for _, text := range []string{
		"# Argo Workflows shares the group.\napiVersion: argoproj.io/v1alpha1\nkind: Workflow\nmetadata: {generateName: a-}\nstatus: {x: null}\n",
		"apiVersion: v1\nkind: Secret\nstringData:\n  a: |\n    no line break at the end",
		"%YAML 1.1\n--- {apiVersion: v1, kind: A}\n...\n--- # b\n{apiVersion: v1, kind: B}",
		`{"apiVersion": "v1", "kind": "A", "text": "\ud83d\ude00"}`,
		"kind: List\nitems:\n- {apiVersion: v1, kind: A, x: &x [1]}\n- {apiVersion: v1, kind: B, x: *x}",
	} {
		twice := slices.Concat(parse(t, []byte(text)), parse(t, []byte(text)))
		result, err := run(t, twice)
		verify.NoError(t, err)
		if diff := cmp.Diff(objectsOf(twice), objectsOf(parse(t, result.YAML))); diff != "" || len(result.Findings) > 0 {
			t.Errorf("%q: %v\n%s", text, result.Findings, diff)
		}
	}
}

// FuzzConvert holds that no input, however misshapen, is changed or gives output that cannot be read.
func FuzzConvert(f *testing.F) {
	for _, tool := range tools {
		f.Add(inputOf(f, tool))
	}
	f.Add([]byte("{apiVersion: argoproj.io/v1alpha1, kind: Rollout, metadata: {name: a}, spec: {template: {a: \"x\\u2028y: z\\n\"}}}"))
	f.Fuzz(func(t *testing.T, text []byte) {
		if documents, err := manifest.Parse("in", text); err == nil {
			checkConversion(t, documents)
		}
	})
}

func TestAValueOfTheWrongShapeIsSurvivedWhereverItIs(t *testing.T) {
	shapes := []any{nil, "text", int64(-1), []any{nil, "text"}, map[string]any{}}
	turn := 0
	for _, tool := range tools {
		documents := parse(t, inputOf(t, tool))
		for _, document := range documents {
			eachMapping(document.Object.Object, "", func(mapping map[string]any, _ string) {
				for _, key := range slices.Sorted(maps.Keys(mapping)) {
					right := mapping[key]
					for _, mapping[key] = range shapes {
						if turn++; turn%*stride == 0 {
							checkConversion(t, documents)
						}
					}
					mapping[key] = right
				}
			})
		}
	}
}

func checkConversion(t *testing.T, documents []manifest.Document) {
	t.Helper()
	snapshot := func() string {
		text, err := json.Marshal(objectsOf(documents))
		verify.NoError(t, err)
		return string(text)
	}
	before := snapshot()
	result, err := run(t, documents)
	if snapshot() != before {
		t.Fatal("the input was changed")
	}
	if err != nil {
		return
	}
	if _, err := manifest.Parse("out", result.YAML); err != nil {
		t.Fatalf("%v\n%s", err, result.YAML)
	}
}
