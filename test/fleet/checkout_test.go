package fleet_test

import (
	"archive/tar"
	"compress/gzip"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/cli"
	"github.com/slipway/slipway/internal/verify"
)

const sopsTestdata = "../../internal/source/sops/testdata/"

func treeOf(files map[string]string) fstest.MapFS {
	tree := fstest.MapFS{}
	for name, text := range files {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return tree
}

func checkoutOf(t *testing.T, files map[string]string) string {
	t.Helper()
	folder := t.TempDir()
	must(t, os.CopyFS(folder, treeOf(files)))
	return folder
}

// suspendedSource makes a Source that the hub never fetches.
func suspendedSource(t *testing.T, spec string) string {
	t.Helper()
	source := &v1alpha1.Source{ObjectMeta: metav1.ObjectMeta{Namespace: v1alpha1.DefaultTenant, Name: unique("source")}}
	source.Spec = verify.YAML[v1alpha1.SourceSpec](t, "{suspend: true, insecure: true, "+spec+"}")
	must(t, admin[hub].Create(t.Context(), source))
	return source.Name
}

func TestAPlanFromACheckoutShowsWhatTheHubWouldRelease(t *testing.T) {
	t.Parallel()
	a := newApp(t, allAtOnce).on("v1")
	git := suspendedSource(t, "git: {url: 'http://127.0.0.1:1/shop.git'}, ignore: draft.yaml")
	fromGit := placementFile(t, fmt.Sprintf("{source: {name: %s, namespace: %s, files: {path: deploy}}}", git, a.name))
	files := map[string]string{"deploy/app.yaml": plain("v1"), "deploy/draft.yaml": "{{", "deploy/old.yaml": "{{", ".sourceignore": "old.yaml"}
	a.run("plan", "--placement", fromGit, "--checkout", checkoutOf(t, files)).exits(cli.ExitDone, "there would be no new release")

	files["deploy/app.yaml"] = plain("v2")
	changed := checkoutOf(t, files)
	a.run("plan", "--placement", fromGit, "--checkout", git+"="+changed).exits(cli.ExitDone, "This would be release 2", "version: v1", "version: v2")
	a.run("plan", "--checkout", changed).exits(cli.ExitBadInput, "only a Placement with spec.source")

	must(t, admin[hub].Patch(t.Context(), a.placement(), client.RawPatch(types.MergePatchType, fmt.Appendf(nil, `{"spec": {"content": null, "source": {"name": %q, "namespace": %q, "files": {"path": "deploy"}}}}`, git, a.name))))
	a.run("plan", "--checkout", changed).exits(cli.ExitDone, "This would be release 2", "version: v2")
	for want, flags := range map[string][]string{
		"deploy: no such file":                  {"--checkout", t.TempDir()},
		"there is no such folder":               {"--checkout", filepath.Join(changed, "absent")},
		"reads no files of such a Source":       {"--checkout", "other=" + changed},
		"--namespace has no meaning without -f": {"--checkout", changed, "-n", "other"},
		"--checkout has no meaning with -f":     {"--checkout", changed, "-f", changed},
		"in a checkout, without -f":             {"-f", filepath.Join(changed, "deploy/app.yaml")},
	} {
		a.run("plan", flags...).exits(cli.ExitBadInput, want)
	}
}

func TestAPlanTakesARepositorysChartAndSaysWhatNeedsAKey(t *testing.T) {
	t.Parallel()
	chart := treeOf(map[string]string{
		"shop/Chart.yaml": "{apiVersion: v2, name: shop, version: 1.0.0}",
		"shop/templates/all.yaml": "{apiVersion: v1, kind: Secret, metadata: {name: login}, stringData: {password: {{ .Values.password | toJson }} }}\n" +
			"---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {version: {{ .Values.version }} }}",
	})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/index.yaml" {
			_, _ = w.Write([]byte("entries: {shop: [{version: 1.0.0, urls: [shop.tgz]}]}"))
			return
		}
		zipped := gzip.NewWriter(w)
		archive := tar.NewWriter(zipped)
		_, _, _ = archive.AddFS(chart), archive.Close(), zipped.Close() // The client reports a broken archive.
	}))
	defer server.Close()
	a := newApp(t, allAtOnce)
	a.run("release", "-n", a.name, "--placement", placementFile(t, allAtOnce), "--chart", "shop", "--repo", server.URL,
		"--values", sopsTestdata+"plain/values.json", "--set", "version=v1").exits(cli.ExitDone)

	helm, git := suspendedSource(t, "helm: {chart: shop, url: '"+server.URL+"'}"), suspendedSource(t, "git: {url: 'http://127.0.0.1:1/shop.git'}")
	fromGit := placementFile(t, fmt.Sprintf("{source: {name: %s, namespace: %s, chart: {valuesSource: %s, valuesFiles: [secrets.json, values.yaml]}}}", helm, a.name, git))
	encrypted, err := os.ReadFile(sopsTestdata + "encrypted/values.json")
	must(t, err)
	files := map[string]string{"secrets.json": string(encrypted), "values.yaml": "version: v1"}
	// The Secret is unchanged, and the ConfigMap is only marked.
	a.run("plan", "--placement", fromGit, "--checkout", checkoutOf(t, files)).exits(cli.ExitDone,
		"1 to change, 1 unchanged", "+     "+v1alpha1.SensitiveAnnotation, "No age key here decrypts secrets.json", "has no spec.decryption, so the hub could not decrypt secrets.json")

	files["values.yaml"] = "version: v2"
	if said := a.run("plan", "--placement", fromGit, "--checkout", checkoutOf(t, files)).exits(cli.ExitDone, "version: (hidden, changed)", "1 to change").said(); strings.Contains(said, "hunter2") {
		t.Errorf("the plan shows a secret:\n%s", said)
	}
}

func TestImportDecryptsNothing(t *testing.T) {
	t.Parallel()
	imported := slipway(t, "import", "-f", sopsTestdata+"encrypted", "-f", file(t, "app.yaml", plain("v1")))
	imported.exits(cli.ExitBadInput, "import skips what is encrypted with SOPS")
	encrypted, err := os.ReadFile(sopsTestdata + "encrypted/secrets.yaml")
	must(t, err)
	imported = slipway(t, "import", "-f", checkoutOf(t, map[string]string{"app.yaml": plain("v1"), "secrets.yaml": string(encrypted)}))
	same(t, "the output", imported.exits(cli.ExitFailed, "secrets.yaml:1: the file is not carried").out.String(), plain("v1"))
}
