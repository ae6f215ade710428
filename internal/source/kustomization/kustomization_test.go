package kustomization_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/slipway/slipway/internal/source/kustomization"
	"github.com/slipway/slipway/internal/source/sops"
	"github.com/slipway/slipway/internal/source/tree"
)

const pod = `apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  containers: [{name: web, image: shop, envFrom: [{configMapRef: {name: settings}}]}]
`

func treeOf(files map[string]string) tree.FS {
	folder := fstest.MapFS{}
	for path, text := range files {
		folder[path] = &fstest.MapFile{Data: []byte(text)}
	}
	return tree.Of(folder)
}

func TestAnOverlayIsBuiltAsByKubectl(t *testing.T) {
	files := treeOf(map[string]string{
		"base/pod.yaml":           pod,
		"base/kustomization.yaml": "resources: [pod.yaml]\nconfigMapGenerator: [{name: settings, literals: [a=b]}]",
		"prod/kustomization.yaml": "resources: [../base]\nnamePrefix: prod-\nimages: [{name: shop, newTag: '2'}]",
	})
	source, err := kustomization.Build(files, nil, new(sops.Decrypter), "prod")
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, document := range source.Documents {
		got = append(got, fmt.Sprint(document.Object.GetName(), " ", document.Object.Object["spec"]))
	}
	// The suffix is the one that kubectl gives.
	want := []string{"prod-settings-4h2mbtbbt6 <nil>", "prod-web map[containers:[map[envFrom:[map[configMapRef:map[name:prod-settings-4h2mbtbbt6]]] image:shop:2 name:web]]]"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestWhatCannotBeBuiltIsNamed(t *testing.T) {
	bomb := pod + "l0: &l0 [ha]\n"
	for i := 1; i < 30; i++ {
		bomb += fmt.Sprintf("l%d: &l%[1]d [*l%d, *l%[2]d, *l%[2]d]\n", i, i-1)
	}
	files := treeOf(map[string]string{
		"plain/pod.yaml":             pod,
		"empty/kustomization.yaml":   "resources: []",
		"missing/kustomization.yaml": "resources: [absent.yaml]",
		"outside/kustomization.yaml": "resources: [../plain/pod.yaml]",
		"helm/kustomization.yaml":    "helmCharts: [{name: shop}]",
		"bomb/kustomization.yaml":    "resources: [bomb.yaml]",
		"bomb/bomb.yaml":             bomb,
	})
	for folder, want := range map[string]string{
		"absent": "absent", "plain": "kustomization.yaml", "plain/pod.yaml": "this is a file", "empty": "gives no Kubernetes objects",
		"missing": "absent.yaml", "outside": "is not in or below", "helm": "helmCharts is not supported", "bomb": "aliases expand to more than",
	} {
		if _, err := kustomization.Build(files, nil, new(sops.Decrypter), folder); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", folder, err, want)
		}
	}
}

func TestOnlyATrustedKustomizationReachesTheDiskOrTheNetwork(t *testing.T) {
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		_, _ = w.Write([]byte(pod))
	}))
	defer server.Close()
	disk := t.TempDir()
	if err := os.CopyFS(disk, treeOf(map[string]string{"pod.yaml": pod, "kustomization.yaml": "resources: [" + server.URL + "/pod.yaml]"})); err != nil {
		t.Fatal(err)
	}
	places := strings.NewReplacer("URL", server.URL+"/pod.yaml", "HOST", server.Listener.Addr().String(), "DISK", disk)
	builtin := func(kind, fields string) string {
		return "transformers: ['{apiVersion: builtin, kind: " + kind + ", metadata: {name: a}, " + fields + "}']"
	}
	for want, texts := range map[string][]string{
		"remote bases and files are not allowed": {
			"resources: [URL]", "Resources: [HTTP://HOST/pod.yaml]", "bases: [URL]", "components: [URL]", "crds: [URL]", "configurations: [URL]", "openapi: {path: URL}",
			"patches: [{path: URL}]", "patchesJson6902: [{path: URL}]", "patchesStrategicMerge: [URL]", "replacements: [{path: URL}]",
			"configMapGenerator: [{name: a, files: [key=URL]}]", "secretGenerator: [{name: a, env: URL}]",
			"resources: [file://DISK]", "resources: [git::http://HOST/a/b]", "resources: [ssh://HOST/a/b]", "resources: [git@HOST/a/b]",
			"generators: [URL]", "transformers: [URL]", "validators: [URL]", "transformers: [patcher.yaml]",
			builtin("PatchTransformer", "path: URL"), builtin("PatchJson6902Transformer", "PATH: URL"), builtin("PatchStrategicMergeTransformer", "paths: [URL]"),
			builtin("ReplacementTransformer", "replacements: [{path: URL}]"), builtin("ValueAddTransformer", "targetFilePath: URL"),
			builtin("SecretGenerator", "files: [key=URL]"), builtin("ConfigMapGenerator", "envs: [URL]"), builtin("PatchTransformer", "x: &x {path: URL}, <<: *x"),
		},
		"a Source cannot use a folder there": {"transformers: [../app]", "transformers: [kustomization.yaml]"},
		"a Source runs no program": {
			builtin("HelmChartInflationGenerator", "name: a, repo: URL"),
			"generators: ['{apiVersion: example.com/v1, kind: A, metadata: {name: a, annotations: {config.kubernetes.io/function: \"exec: {path: DISK/absent}\"}}}']",
		},
		"is outside the source": {"resources: [DISK/pod.yaml]", "resources: [../../../..DISK]", "secretGenerator: [{name: a, files: [DISK/pod.yaml]}]"},
	} {
		for _, text := range texts {
			files := treeOf(map[string]string{
				"app/kustomization.yaml": "resources: [../base]", "base/kustomization.yaml": places.Replace(text),
				"base/patcher.yaml": places.Replace("{apiVersion: builtin, kind: PatchTransformer, metadata: {name: a}, path: 'URL'}"),
			})
			if _, err := kustomization.Build(files, nil, new(sops.Decrypter), "app"); err == nil || !strings.Contains(err.Error(), want) || requests.Load() > 0 {
				t.Fatalf("%s: got %v after %d requests, want %q", text, err, requests.Load(), want)
			}
		}
	}
	if built, err := kustomization.Build(treeOf(nil), filesys.MakeFsOnDisk(), new(sops.Decrypter), disk); err != nil || len(built.Documents) != 1 {
		t.Errorf("trusted: got %v, %v", built, err)
	}
}
