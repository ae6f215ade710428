package charts

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/yaml"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/content"
	"github.com/slipway/slipway/internal/verify"
)

const (
	metadata   = "apiVersion: v2\nname: shop\nversion: 1.0.0\n"
	definition = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: things, annotations: {helm.sh/hook: crd-install}},
  spec: {group: x.example, names: {kind: Thing}, versions: [{name: v1, served: true}, {name: v0, served: false}]}}`
	password = `{{ $password := (lookup "v1" "Secret" "store" "db").data.password }}`
)

type files = map[string]string

func only(text string) files { return files{"templates/t.yaml": text} }

func chartOf(given files) content.Content {
	all, chart := files{"Chart.yaml": metadata}, &content.Chart{ReleaseName: "web"}
	maps.Copy(all, given)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		chart.Files = append(chart.Files, content.File{Name: name, Data: []byte(all[name])})
	}
	return content.Content{Namespace: "store", Chart: chart}
}

func configMap(name, data string) string {
	return "---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: " + name + "}\ndata:\n  " + data + "\n"
}

func hookOf(name, events string) string {
	return "---\n{apiVersion: batch/v1, kind: Job, metadata: {" + name + ", annotations: {helm.sh/hook: '" + events + "'}}}\n"
}

var must = verify.NoError

// cluster has the Secret db, and forbids the name and the namespace private.
func cluster(_ context.Context, query content.Query) ([]byte, error) {
	switch {
	case query.Name == "private":
		return nil, errors.New("private is forbidden")
	case query.Namespace == "private":
		return nil, apierrors.NewForbidden(schema.GroupResource{Resource: "secrets"}, query.Name, errors.New("no"))
	case query.Name == "db":
		return []byte(`{"kind": "Secret", "data": {"password": "hunter2"}}`), nil
	case query.Kind == "Thing" && !query.MayBeUnserved:
		return nil, errors.New("there is no kind Thing")
	}
	return nil, nil
}

func renderFor(t *testing.T, chart content.Content) (content.Content, error) {
	capabilities := content.Capabilities{KubeVersion: "v1.33.2-gke.1", APIVersions: []string{"v1", "y.example/v1/Other"}}
	return NewRenderer(nil).Render(t.Context(), chart, content.Target{Cluster: "eu", Capabilities: capabilities, Revision: 8, IsUpgrade: true}, cluster)
}

// has compares each object's name, and the field at a path.
func has(t *testing.T, rendered content.Content, path string, want ...string) {
	t.Helper()
	var got []string
	for _, object := range rendered.Objects {
		shown, _, _ := unstructured.NestedFieldNoCopy(object.Object, strings.Split(path, ".")...)
		got = append(got, strings.TrimSuffix(fmt.Sprint(object.GetName(), " ", shown), " <nil>"))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestAChartRendersAsForHelm(t *testing.T) {
	chart := chartOf(files{
		"Chart.yaml":             metadata + "kubeVersion: '>=1.30'\ndependencies: [{name: cache, version: 1.0.0}, {name: cache, version: 1.0.0, alias: second}, {name: queue, version: 1.0.0, condition: queue.enabled}]",
		"values.yaml":            "{a: chart, b: chart, gone: chart, queue: {enabled: false}, cache: {size: 2}, second: {size: 3}}",
		"templates/NOTES.txt":    "Enjoy",
		"templates/_helpers.tpl": `{{ define "name" }}{{ .Release.Name }}-{{ .Release.Namespace }}{{ end }}`,
		"templates/empty.yaml":   "{{ if .Values.gone }}" + configMap("gone", "") + "{{ end }}",
		"templates/settings.yaml": password + configMap(`{{ include "name" . }}`, `all: {{ .Values.a }} {{ .Values.b }} {{ kindOf .Values.c }} {{ kindOf .Values.d }} {{ $password }} {{ getHostByName "localhost" }}`) +
			configMap("cluster", `is: {{ .Capabilities.KubeVersion.Minor }} {{ .Capabilities.APIVersions.Has "y.example/v1/Other" }} {{ .Capabilities.APIVersions.Has "apps/v1" }} {{ .Release.Revision }} {{ .Release.IsInstall }}`),
		"templates/sloppy.yaml":          "---\n{{- /* eats the line break */ -}}\n" + strings.TrimPrefix(configMap("sloppy", "k: first\n  k: last"), "---\n"),
		"templates/twice.yaml":           configMap("twice", "k: first") + configMap("twice", `k: {{ dict "b" 1 "c" 2 "a" 3 "d" 4 | keys | join "" }}`),
		"charts/cache/Chart.yaml":        "{apiVersion: v2, name: cache, version: 1.0.0}",
		"charts/cache/crds/things.yaml":  definition,
		"charts/cache/templates/cm.yaml": configMap("{{ .Chart.Name }}", "size: {{ .Values.size }}"),
		"charts/queue/Chart.yaml":        "{apiVersion: v2, name: queue, version: 1.0.0}",
		"charts/queue/templates/cm.yaml": configMap("queue", ""),
	})
	chart.Chart.Values, _ = content.EncodeValues(map[string]any{"b": "given", "gone": nil, "c": int64(1), "d": 1.0})
	rendered, err := renderFor(t, chart)
	must(t, err)
	has(t, rendered, "data", "things", "cache map[size:2]", "second map[size:3]", "web-store map[all:chart given int64 float64 hunter2]",
		"cluster map[is:33 true false 8 false]", "sloppy map[k:last]", "twice map[k:abcd]")
	if rendered.Chart != nil || rendered.Format != content.FormatHooks || rendered.Namespace != "store" {
		t.Errorf("got %+v", rendered)
	}
}

func TestTheChartsOwnKindsAreSeenUnlessTheyAreSkipped(t *testing.T) {
	chart := chartOf(files{"crds/things.yaml": definition, "templates/t.yaml": configMap("a",
		`has: {{ range list "x.example/v1" "x.example/v1/Thing" "x.example/v0" }}{{ $.Capabilities.APIVersions.Has . }} {{ end }}{{ lookup "x.example/v1" "Thing" "" "" }}`)})
	rendered, err := renderFor(t, chart)
	must(t, err)
	has(t, rendered, "data.has", "things", "a true true false map[]")
	chart.Chart.SkipCRDs = true
	if _, err := renderFor(t, chart); err == nil || !strings.Contains(err.Error(), "there is no kind Thing") {
		t.Errorf("got %v", err)
	}
}

func TestOnlyOrdinaryObjectsAreMarkedAsHelms(t *testing.T) {
	chart := chartOf(files{"crds/things.yaml": definition, "templates/t.yaml": configMap("a", "") + "---\n{apiVersion: v1, kind: Namespace, metadata: {name: shared}}\n" +
		hookOf("generateName: migrate-", "pre-install") +
		hookOf("name: old", "crd-install") + hookOf("name: check", "test")})
	const marks = "meta.helm.sh/release-name:web meta.helm.sh/release-namespace:store"
	want := []string{
		"things", "a map[" + marks + "]",
		"shared map[" + marks + " slipway.dev/ignore-fields:/metadata/annotations/meta.helm.sh~1release-name,/metadata/annotations/meta.helm.sh~1release-namespace]",
		"migrate map[helm.sh/hook:pre-install]",
	}
	rendered, err := renderFor(t, chart)
	must(t, err)
	has(t, rendered, "metadata.annotations", want...)
	chart.Chart.Test = true
	rendered, err = renderFor(t, chart)
	must(t, err)
	has(t, rendered, "metadata.labels", "things", "a map[app.kubernetes.io/managed-by:Helm]", "shared map[app.kubernetes.io/managed-by:Helm]", "migrate", "check")
}

func TestHooksMayShareAName(t *testing.T) {
	account := func(events, weight string) string {
		return "---\n{apiVersion: v1, kind: ServiceAccount, metadata: {name: account, annotations: {helm.sh/hook: " + events + ", helm.sh/hook-weight: '" + weight + "'}}}\n"
	}
	rendered, err := renderFor(t, chartOf(only(account("pre-upgrade", "1")+account("pre-delete", "-1")+
		hookOf("name: job", "pre-install")+hookOf("name: job", "pre-upgrade")+hookOf("name: job", "post-install")+hookOf("name: job", "pre-delete"))))
	must(t, err)
	has(t, rendered, "metadata.annotations", "account map[helm.sh/hook:pre-upgrade,pre-delete helm.sh/hook-weight:-1]", "job map[helm.sh/hook:pre-upgrade]", "job-2 map[helm.sh/hook:pre-delete]")
}

func TestManifestsAndTheRecipeGoOverTheRender(t *testing.T) {
	chart := chartOf(only(configMap("a", "k: chart") + configMap("b", "k: chart") + configMap("c", "")))
	own := &unstructured.Unstructured{}
	must(t, yaml.Unmarshal([]byte("{apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: store}, data: {k: file}}"), own))
	chart.Objects = append(chart.Objects, own)
	must(t, yaml.Unmarshal([]byte("overrides: [{target: {kind: ConfigMap}, mergePatch: {data: {more: x}}}, {target: {name: c}, delete: true}]"), &chart.Chart.Recipe))
	rendered, err := renderFor(t, chart)
	must(t, err)
	has(t, rendered, "data", "b map[k:chart more:x]", "a map[k:file more:x]")
}

func TestAFaultOfTheChartIsNamed(t *testing.T) {
	t.Parallel()
	const concealed = ": the error is not shown, since the chart has looked up a Secret"
	for _, c := range []struct {
		want  string
		files files
	}{
		{"t.yaml: it did not finish within", only(`{{ $n := until 100000 }}{{ range $n }}{{ range $n }}{{ range $n }}{{ end }}{{ end }}{{ end }}`)},
		{"t.yaml: it ran out of stack, or of its 320 MiB", only(`{{ repeat 2000000000 "##" }}`)},
		{"look for a loop or a recursion", files{"values.yaml": `{a: "{{ tpl .Values.a . }}"}`, "templates/t.yaml": `{{ tpl .Values.a . }}`}},
		{" ... ", only(`{{ define "a" }}{{ include "a" . }}{{ end }}{{ include "a" . }}`)},
		{"at most 32 MiB", only(`{{ repeat 34000000 "#" }}`)},
		{"gives no Kubernetes objects", only(hookOf("name: t", "test"))},
		{"give a tag", only(`{{ required "give a tag" .Values.tag }}`)},
		{`function "env" not defined`, only(`{{ env "HOME" }}`)},
		{"t.yaml (rendered):12: invalid YAML", only(configMap("a", "") + configMap("b", "k: hunter2: x"))},
		{"Job a appears twice", only(hookOf("name: a", "pre-upgrade") + "---\n{apiVersion: batch/v1, kind: Job, metadata: {name: a}}")},
		{"a library chart cannot be installed", files{"Chart.yaml": metadata + "type: library"}},
		{"its dependency db is not in charts/", files{"Chart.yaml": metadata + "dependencies: [{name: db, version: 1.0.0}]"}},
		{"needs Kubernetes <1.10.0, and is rendered for v1.33.2", files{"Chart.yaml": metadata + "kubeVersion: <1.10.0"}},
		{"missing property 'tag'", files{"values.schema.json": `{"required": ["tag"]}`}},
		{"shop/charts/db/values.schema.json", files{"charts/db/Chart.yaml": "{name: db, version: 1.0.0}", "charts/db/values.schema.json": `{"required": ["tag"]}`}},
		{"shop/values.schema.json refers to the file file:///absent/a.json", files{"values.schema.json": `{"$ref": "file:///absent/a.json#/a"}`}},
		{"refers to the file file:///other.json", files{"values.schema.json": `{"properties": {"a": {"$ref": "other.json"}}}`}},

		{"shop/templates/t.yaml:2" + concealed, only(password + "\n{{ fail $password }}")},
		{"shop/templates/t.yaml:2" + concealed, only(password + "\n{{ tpl (print `{{ ` $password ` }}`) . }}")},
		{"shop/templates/t.yaml:1" + concealed, only(password + "{{ include $password . }}")},
		{"shop/templates/t.yaml (rendered):2" + concealed, only(password + "\n{apiVersion: v1, kind: ConfigMap, metadata: {name: '/{{ $password }}'}}")},
		{"shop/templates/a.yaml:1" + concealed, files{"templates/b.yaml": password + `{{ $_ := set .Values "a" $password }}`, "templates/a.yaml": "{{ fail .Values.a }}"}},
		{"shop/templates/t.yaml:2: a lookup ended with Forbidden" + concealed, only(password + "\n" + `{{ lookup "v1" "Secret" "private" $password }}`)},
	} {
		_, err := renderFor(t, chartOf(c.files))
		if !errors.As(err, new(*content.RenderError)) || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("got %v, want %q and no secret", err, c.want)
		}
	}
}

func TestNoDecryptedValueIsQuoted(t *testing.T) {
	t.Parallel()
	sensitive := func(given files) content.Content {
		chart := chartOf(given)
		chart.Chart.Values, chart.Chart.Sensitive = `{"password": "hunter2"}`, true
		return chart
	}
	for want, given := range map[string]files{
		"t.yaml:1: the error is not shown, since it may quote a value that was encrypted": only(`{{ fail .Values.password }}`),
		"- at '/password': pattern": {"values.schema.json": `{"properties": {"password": {"pattern": "^x"}}}`},
	} {
		if _, err := renderFor(t, sensitive(given)); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("got %v, want %q and no secret", err, want)
		}
	}
}

func TestARemoteSchemaIsNotFetched(t *testing.T) {
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requests.Add(1) }))
	defer server.Close()
	chart := chartOf(files{"templates/t.yaml": configMap("a", ""), "values.yaml": "{remote: 1, own: 1, not: 1}", "values.schema.json": `{
		"$schema": "http://json-schema.org/draft-07/schema#", "$id": "` + server.URL + `/own.json", "definitions": {"number": {"type": "number"}},
		"additionalProperties": false,
		"properties": {"not": {"oneOf": [{"type": "number"}, {"$ref": "#/properties/remote"}], "not": {"$ref": "#/properties/remote"}}, "remote": {"$ref": "` + server.URL + `/all.json#/definitions/a"}, "own": {"$ref": "` + server.URL + `/own.json#/definitions/number"}}}`})
	preview, err := new(Previewer).Preview(t.Context(), chart, Occasion{})
	if err != nil || len(preview.Warnings) != 1 || !strings.Contains(preview.Warnings[0], "/all.json, which is not fetched") {
		t.Errorf("got %q and %v", preview.Warnings, err)
	}
	chart.Chart.Values = `{"own": "text"}`
	if _, err := renderFor(t, chart); err == nil || !strings.Contains(err.Error(), "want number") || requests.Load() > 0 {
		t.Errorf("got %v after %d requests", err, requests.Load())
	}
}

func TestARemoteSchemaWeakensOnlyTheRulesThatDependOnIt(t *testing.T) {
	chart := chartOf(files{"templates/t.yaml": configMap("a", ""), "values.schema.json": `{
		"$defs": {"number": {"$anchor": "number", "type": "number"}, "far": {"items": {"$ref": "https://schemas.invalid/all.json"}}},
		"properties": {
			"not": {"not": {"$ref": "#/$defs/number"}},
			"if": {"if": {"$ref": "#number"}, "then": {"minimum": 5}},
			"one": {"oneOf": [{"$ref": "#/$defs/number"}, {"type": "integer"}]},
			"both": {"anyOf": [{"type": "array"}, {"type": "number"}], "oneOf": [{"type": "string"}, {"type": "array", "$ref": "#/$defs/far"}]},
			"far": {"if": {"$ref": "#/$defs/far"}, "then": false, "oneOf": [{"type": "array"}, {"type": "array", "$ref": "#/$defs/far"}]}}}`})
	for values, isValid := range map[string]bool{
		`{"not": "a", "if": 5, "one": 1.5, "far": [1]}`: true, `{"not": 1}`: false, `{"if": 4}`: false, `{"one": 1}`: false, `{"far": 1}`: false,
		`{"both": [1]}`: true, `{"both": 1}`: false, `{"both": "a"}`: false,
	} {
		chart.Chart.Values = values
		if _, err := renderFor(t, chart); (err == nil) != isValid || err != nil && !strings.Contains(err.Error(), "do not meet") {
			t.Errorf("%s: got %v", values, err)
		}
	}
}

func TestCapabilitiesSkipABrokenGroup(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		text, found := map[string]string{
			"/version": `{"gitVersion": "v1.33.2"}`, "/api": `{"versions": ["v1"]}`,
			"/api/v1": `{"groupVersion": "v1", "resources": [{"name": "pods", "kind": "Pod"}, {"name": "pods/status", "kind": "Pod"}]}`,
			"/apis":   `{"groups": [{"name": "broken", "versions": [{"groupVersion": "broken/v1", "version": "v1"}]}]}`,
		}[r.URL.Path]
		if w.Header().Set("Content-Type", "application/json"); !found {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
		_, _ = w.Write([]byte(text))
	}))
	defer server.Close()
	got, err := NewRenderer(discovery.NewDiscoveryClientForConfigOrDie(&rest.Config{Host: server.URL})).Capabilities()
	if diff := cmp.Diff(content.Capabilities{KubeVersion: "v1.33.2", APIVersions: []string{"broken/v1", "v1", "v1/Pod"}}, got); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestSlowRendersDelayOthersLittleAndRunTwoAtATime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, running, all := NewRenderer(nil), atomic.Int32{}, sync.WaitGroup{}
		renderTaking := func(needed time.Duration) {
			if err := r.inTurn(t.Context(), func(ctx context.Context) error {
				if running.Add(1) > 2 {
					t.Error("more than two renders run at once")
				}
				defer running.Add(-1)
				select {
				case <-time.After(needed):
				case <-ctx.Done():
				}
				return context.Cause(ctx)
			}); err != nil {
				t.Error(err)
			}
		}
		for range 3 {
			all.Go(func() { renderTaking(time.Minute) })
		}
		synctest.Wait()
		start := time.Now()
		if renderTaking(0); time.Since(start) > 3*quickTime {
			t.Errorf("a quick render waited for %s", time.Since(start))
		}
		all.Wait()
	})
}

func TestAPreviewIsRepeatableAndShowsWhatIsNot(t *testing.T) {
	chart := chartOf(only(`{{ $ca := genCA "ca" 1 }}{{ $password := (lookup "v1" "Secret" "store" "db").data }}` +
		configMap("fixed", `k: {{ (deepCopy $).Capabilities.APIVersions.Has "autoscaling/v2/HorizontalPodAutoscaler" }} {{ .Capabilities.KubeVersion.GitVersion }} {{ $password }}`) +
		configMap("random", "k: x{{ randAlphaNum 9 }}") + configMap("time", `k: {{ now | date "2006" }}`) + configMap("revision", "k: {{ .Release.Revision }}") +
		configMap("certificate", `k: x{{ (genSignedCert "a" nil (list "a") 1 $ca).Cert }}`) + configMap("hash", `k: x{{ htpasswd "a" "b" }}`) +
		configMap("name-{{ randNumeric 9 }}", "")))
	preview := func() Preview {
		preview, err := (&Previewer{Assumed: content.Capabilities{KubeVersion: "1.31.0"}, FindsUnknown: true}).Preview(t.Context(), chart, Occasion{IsUpgrade: true})
		must(t, err)
		return preview
	}
	first := preview()
	if diff := cmp.Diff(first.Content, preview().Content); diff != "" {
		t.Error(diff)
	}
	for i, object := range first.Content.Objects {
		if again := first.Again[object]; again == nil || cmp.Equal(object, again) != (i == 0) {
			t.Errorf("%v is paired with %v", object, again)
		}
	}
	first.Content.Objects = first.Content.Objects[:1]
	has(t, first.Content, "data.k", "fixed true v1.31.0")
	if want := []content.Query{{APIVersion: "v1", Kind: "Secret", Namespace: "store", Name: "db"}}; !slices.Equal(first.Lookups, want) {
		t.Errorf("the lookups are %v", first.Lookups)
	}
}

func TestAPreviewKnowsWhichFaultsAClusterMightNotHave(t *testing.T) {
	const asks, fails = `{{ $found := lookup "v1" "Node" "" "" }}`, `{{ fail "no" }}`
	outcome := func(chart content.Content) string {
		preview, err := new(Previewer).Preview(t.Context(), chart, Occasion{IsUpgrade: true, MayBeOther: true})
		if fault, ok := errors.AsType[*Fault](err); ok {
			return map[bool]string{true: "certain", false: "uncertain"}[fault.IsCertain]
		}
		must(t, err)
		return fmt.Sprint(len(preview.Warnings), " warning")
	}
	good := configMap("a", "")
	for i, c := range []struct {
		want  string
		files files
	}{
		{"certain", only(fails)},
		{"certain", only(asks + "{{ if }}")},
		{"certain", files{"templates/b.yaml": asks, "templates/a.yaml": fails}}, // Helm renders b first.
		{"uncertain", files{"templates/b.yaml": asks + `{{ $_ := set .Values "a" $found }}`, "templates/a.yaml": fails}},
		{"uncertain", only(asks + fails)},
		{"uncertain", only(asks + "a: b: c")},
		{"uncertain", only(`{{ if not (.Capabilities.APIVersions.Has "x/v1") }}` + fails + "{{ end }}")},
		{"uncertain", only(`{{ if .Capabilities.APIVersions.Has "x/v1" }}` + good + "{{ end }}")},
		{"1 warning", only(good + "{{ if .Release.IsUpgrade }}" + fails + "{{ end }}")},
		{"1 warning", files{"Chart.yaml": metadata + "kubeVersion: <1.10.0", "templates/t.yaml": good}},
	} {
		if got := outcome(chartOf(c.files)); got != c.want {
			t.Errorf("case %d: got %s, want %s", i, got, c.want)
		}
	}
	for want, text := range map[string]string{"certain": good, "uncertain": asks + good} {
		chart := chartOf(only(text))
		chart.Chart.Recipe.Overrides = make([]v1alpha1.Override, 1)
		must(t, json.Unmarshal([]byte(`{"target": {"name": "a"}, "jsonPatch": [{"op": "remove", "path": "/absent"}]}`), &chart.Chart.Recipe.Overrides[0]))
		if got := outcome(chart); got != want {
			t.Errorf("an override: got %s, want %s", got, want)
		}
	}
}
