package source_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"testing/fstest"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/cli/local"
	"github.com/slipway/slipway/internal/content"
	"github.com/slipway/slipway/internal/source"
	"github.com/slipway/slipway/internal/source/chart"
	"github.com/slipway/slipway/internal/verify"
)

func link(target string) *fstest.MapFile {
	return &fstest.MapFile{Mode: fs.ModeSymlink, Data: []byte(target)}
}

// buildFrom is given a spec.source without its name, and the data of the Source's decryption Secret.
func buildFrom(t *testing.T, files fs.FS, spec string, keys map[string][]byte) ([]source.Variant, error) {
	t.Helper()
	parsed := verify.YAML[v1alpha1.PlacementSource](t, "{name: git, namespace: shop, "+spec+"}")
	variants, _, err := source.BuildPlacement(t.Context(), "shop", &parsed, source.Repository{Files: files, Decrypter: source.DecrypterOf(keys)}, source.Repository{})
	return variants, err
}

func digestsOf(t *testing.T) func([]source.Variant, error) v1alpha1.Content {
	return func(variants []source.Variant, err error) v1alpha1.Content {
		t.Helper()
		verify.NoError(t, err)
		reference, _, err := source.Pack(variants)
		verify.NoError(t, err)
		return reference
	}
}

const everything = `files: {path: ./plain/}, kustomize: {path: base}, variants: [{name: prod, kustomize: {path: prod}, files: {path: extra.yaml}, chart: {valuesFiles: [gold.yaml], set: [count=2]}}],
 chart: {path: chart, values: {tier: basic, count: 1, name: "${cluster.name}"}, setString: [s=1], setFile: [f=gold.yaml], skipCRDs: true, waitBeforeHooks: true, runTests: true}`

func richRepository() fstest.MapFS {
	files := repository()
	for name, file := range map[string]*fstest.MapFile{
		"extra.yaml": configMap("extra"), "shared/b.yaml": configMap("linked"), "plain/folder": link("../shared"), "plain/c.yaml": link("folder/../other.yaml"), "other.yaml": configMap("other"),
		"prod/kustomization.yaml": link("overlay.yaml"), "prod/overlay.yaml": text("{resources: [../base], transformers: [prefix.yaml]}"),
		"prod/prefix.yaml": text("{apiVersion: builtin, kind: PrefixTransformer, metadata: {name: a}, prefix: prod-, fieldSpecs: [{path: metadata/name}]}"),
		"chart/Chart.yaml": text("{apiVersion: v2, name: shop, version: 1.0.0, dependencies: [{name: db, version: 1.x, repository: 'file://../db'}]}"),
		"db/Chart.yaml":    text("{apiVersion: v2, name: db, version: 1.2.0}"), "chart/templates/b.yaml": link("a.yaml"),
	} {
		files[name] = file
	}
	return files
}

func TestASourceGivesTheDigestsOfTheCommandLine(t *testing.T) {
	folder := t.TempDir()
	verify.NoError(t, os.CopyFS(folder, richRepository()))
	t.Chdir(folder)
	typed, _, err := local.Build(t.Context(), source.Request{
		Namespace: "shop", Chart: &chart.Chart{Path: "chart", Options: content.Chart{ReleaseName: "shop", SkipCRDs: true, Wait: true, Test: true}},
		Paths: map[v1alpha1.VariantName]source.Paths{
			"": {Files: []string{"plain"}, Kustomization: "base", Assignments: chart.Assignments{
				chart.SetJSON: {`tier="basic",count=1,name="${cluster.name}"`}, chart.SetString: {"s=1"}, chart.SetFile: {"f=gold.yaml"},
			}},
			"prod": {Files: []string{filepath.Join(folder, "extra.yaml")}, Kustomization: "prod", Values: []string{"gold.yaml"}, Assignments: chart.Assignments{chart.Set: {"count=2"}}},
		},
	}, nil)
	want := digestsOf(t)(typed, err)
	if len(typed[1].Content.Objects) != 5 || !want.UsesVariables {
		t.Errorf("the command line gave %v", typed)
	}
	verify.Equal(t, "the content", digestsOf(t)(buildFrom(t, richRepository(), everything, nil)), want)
}

func TestOnlyAChangeToTheReleasedFilesChangesTheDigests(t *testing.T) {
	files := richRepository()
	before := digestsOf(t)(buildFrom(t, files, everything, nil))
	files["README.md"], files["elsewhere/a.yaml"], files["plain/notes.txt"], files["chart/templates/new.bak"] = text("a"), text("{{"), text("a"), text("a")
	files["plain/a.yaml"] = text("# A comment.\r\nkind: ConfigMap\r\nmetadata: {name: plain}\r\napiVersion: v1\r\n")
	verify.Equal(t, "the content", digestsOf(t)(buildFrom(t, files, everything, nil)), before)

	files["extra.yaml"] = configMap("changed")
	if after := digestsOf(t)(buildFrom(t, files, everything, nil)); after.Digest != before.Digest || after.Variants[0] == before.Variants[0] {
		t.Errorf("got %v after %v, want only the variant to change", after, before)
	}
}

func archiveOf(t *testing.T, files fs.FS) []byte {
	t.Helper()
	var out bytes.Buffer
	zipped := gzip.NewWriter(&out)
	archive := tar.NewWriter(zipped)
	verify.NoError(t, archive.AddFS(files))
	verify.NoError(t, archive.Close())
	verify.NoError(t, zipped.Close())
	return out.Bytes()
}

func TestARepositorysChartTakesValuesFromASecondSource(t *testing.T) {
	files := fstest.MapFS{"chart/Chart.yaml": repository()["chart/Chart.yaml"], "chart/templates/a.yaml": configMap("a"), "chart/large.yaml": text("size: 9")}
	helm, git := source.Repository{Archive: archiveOf(t, files)}, source.Repository{Files: repository()}
	build := func(spec string, values source.Repository) ([]source.Variant, error) {
		parsed := verify.YAML[v1alpha1.PlacementSource](t, "{name: helm, namespace: shop, "+spec+"}")
		variants, _, err := source.BuildPlacement(t.Context(), "shop", &parsed, helm, values)
		return variants, err
	}
	files["gold.yaml"] = repository()["gold.yaml"]
	verify.Equal(t, "the content", digestsOf(t)(build("chart: {valuesSource: git, valuesFiles: [gold.yaml]}", git)),
		digestsOf(t)(buildFrom(t, files, "chart: {path: chart, valuesFiles: [gold.yaml]}", nil)))
	verify.Equal(t, "with the chart's own file", digestsOf(t)(build("chart: {valuesFiles: [large.yaml]}", git)),
		digestsOf(t)(buildFrom(t, files, "chart: {path: chart, valuesFiles: [chart/large.yaml]}", nil)))

	for spec, want := range map[string]string{
		"chart: {valuesFiles: [gold.yaml]}": "gold.yaml: the chart has no such file", "files: {path: .}": "takes only chart", "chart: {path: chart}": "takes only chart",
		"chart: {valuesSource: git, valuesFiles: [absent.yaml]}": "absent.yaml: file does not exist",
	} {
		_, err := build(spec, git)
		verify.Error(t, spec, err, want)
	}
	_, err := build("chart: {valuesSource: other}", helm)
	verify.Error(t, "values from a chart", err, "the Source other of valuesSource is a chart")
}

func TestWhatIsMissingOrEmptyIsAnError(t *testing.T) {
	files := repository()
	files["empty/README.md"], files["hollow/kustomization.yaml"] = text("a"), text("resources: []")
	files["remote/Chart.yaml"] = text("{apiVersion: v2, name: a, version: 1.0.0, dependencies: [{name: db, version: 1.x, repository: 'https://charts.invalid'}]}")
	for spec, want := range map[string]string{
		"files: {path: absent}": "absent: file does not exist", "files: {path: empty}": "empty: holds no Kubernetes objects",
		"kustomize: {path: absent}": "absent: file does not exist", "kustomize: {path: empty}": "kustomization.yaml", "kustomize: {path: hollow}": "gives no Kubernetes objects",
		"chart: {path: absent}": "chart absent: ", "chart: {path: empty}": "it has no Chart.yaml", "chart: {path: remote}": "dependency db: it is not in charts/, and a Source downloads no dependency",
		"files: {path: base}": "base/kustomization.yaml is a kustomization, and files.path would leave out what it adds",
		"files: {path: plain}, variants: [{name: prod, files: {path: empty}}]": "variant prod: empty: holds no",
	} {
		_, err := buildFrom(t, files, spec, nil)
		verify.Error(t, spec, err, want)
		verify.Equal(t, spec, source.ReasonOf(err), v1alpha1.ReasonBuildFailed)
	}
}

// The tree is on a disk, where each of these paths leads to a file that would be valid.
func TestNothingLeadsOutOfTheTree(t *testing.T) {
	const outside, outsideLink = "is outside the source", " leads outside the source"
	for _, c := range []struct {
		name       string
		file       *fstest.MapFile
		spec, want string
	}{
		{"plain/b.yaml", link("../../out/base/a.yaml"), "files: {path: plain}", "the link plain/b.yaml" + outsideLink},
		{"plain/b.yaml", link("DISK/out/base/a.yaml"), "files: {path: plain}", "the link plain/b.yaml" + outsideLink},
		{"up", link(".."), "files: {path: up/out/plain}", "the link up" + outsideLink},
		{"plain/loop", link("loop"), "files: {path: plain}", "back to itself"},
		{"plain/parent", link("."), "files: {path: plain}", "links to a folder that contains it"},
		{"base/a.yaml", link("../../out/base/a.yaml"), "kustomize: {path: prod}", "the link base/a.yaml" + outsideLink},
		{"base/kustomization.yaml", link("../../out/base/kustomization.yaml"), "kustomize: {path: prod}", "the link base/kustomization.yaml" + outsideLink},
		{"prod/kustomization.yaml", text("resources: [../../out/base]"), "kustomize: {path: prod}", outside},
		{"chart/templates/b.yaml", link("../../../out/gold.yaml"), "chart: {path: chart}", "the link chart/templates/b.yaml" + outsideLink},
		{"chart/templates/b.yaml", link("../../gold.yaml"), "chart: {path: chart}", "templates/b.yaml is a link that leaves the chart"},
		{"chart/Chart.yaml", text("{apiVersion: v2, name: a, version: 1.0.0, dependencies: [{name: shop, repository: 'file://../../out/chart'}]}"), "chart: {path: chart}", outside},
		{"chart/Chart.yaml", text("{apiVersion: v2, name: a, version: 1.0.0, dependencies: [{name: shop, repository: 'file://DISK/out/chart'}]}"), "chart: {path: chart}", outside},
		{"gold.yaml", link("../out/gold.yaml"), "chart: {path: chart, valuesFiles: [gold.yaml]}", "the link gold.yaml" + outsideLink},
		{"a", text(""), "files: {path: ../out/plain}", outside},
		{"a", text(""), "kustomize: {path: ../out/base}", outside},
		{"a", text(""), "chart: {path: DISK/out/chart}", outside},
		{"a", text(""), "chart: {path: chart, setFile: [a=../out/gold.yaml]}", outside},
	} {
		disk, files := t.TempDir(), repository()
		verify.NoError(t, os.CopyFS(filepath.Join(disk, "out"), files))
		c.file.Data = bytes.ReplaceAll(c.file.Data, []byte("DISK"), []byte(disk))
		files[c.name] = c.file
		verify.NoError(t, os.CopyFS(filepath.Join(disk, "in"), files))
		_, err := buildFrom(t, os.DirFS(filepath.Join(disk, "in")), strings.ReplaceAll(c.spec, "DISK", disk), nil)
		verify.Error(t, c.name+" "+c.spec, err, c.want)
	}
}

func TestNothingIsFetched(t *testing.T) {
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requests.Add(1) }))
	defer server.Close()
	files := repository()
	// A link gives the kustomization a name that is not a kustomization's.
	files["base/kustomization.yaml"], files["base/real"] = link("real"), text("patches: [{path: '"+server.URL+"/patch.yaml'}]")
	_, err := buildFrom(t, files, "kustomize: {path: prod}", nil)
	verify.Error(t, "a remote patch", err, "base/real: remote bases and files are not allowed")

	files["chart/values.schema.json"] = text(fmt.Sprintf(`{"$ref": %q}`, server.URL+"/schema.json"))
	_, err = buildFrom(t, files, "chart: {path: chart}", nil)
	verify.NoError(t, err)
	files["chart/Chart.yaml"] = text("{apiVersion: v2, name: a, version: 1.0.0, dependencies: [{name: db, repository: '" + server.URL + "'}]}")
	_, err = buildFrom(t, files, "chart: {path: chart}", nil)
	verify.Error(t, "a remote dependency", err, "a Source downloads no dependency")
	verify.Equal(t, "the number of requests", requests.Load(), 0)
}

func TestOneKustomizationsSchemaDoesNotAffectTheNext(t *testing.T) {
	files := fstest.MapFS{
		"app/pod.yaml":           text("{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a}, {name: b}]}}"),
		"app/kustomization.yaml": text("{resources: [pod.yaml], patches: [{patch: '{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: b, image: b}]}}'}]}"),
		"own/schema.json":        text(`{"definitions": {"Pod": {"x-kubernetes-group-version-kind": [{"group": "", "kind": "Pod", "version": "v1"}]}}}`),
		"own/kustomization.yaml": text("{resources: [../app], openapi: {path: schema.json}}"),
	}
	before := digestsOf(t)(buildFrom(t, files, "kustomize: {path: app}", nil))
	digestsOf(t)(buildFrom(t, files, "kustomize: {path: own}", nil))
	verify.Equal(t, "the content", digestsOf(t)(buildFrom(t, files, "kustomize: {path: app}", nil)), before)
}

func TestAFolderOfPlacementsHoldsNothingElse(t *testing.T) {
	object := func(kind, rest string) *fstest.MapFile {
		return text("apiVersion: slipway.dev/v1alpha1\nkind: " + kind + "\n" + rest)
	}
	read := func(file *fstest.MapFile, folder v1alpha1.SourcePlacements) (content.Content, error) {
		files := fstest.MapFS{"fleet/a.yaml": object("Placement", "metadata: {name: a}"), "fleet/more/b.yaml": file, "empty/README.md": text("a")}
		return source.ReadPlacements(files, folder, "team")
	}
	found, err := read(object("Source", "metadata: {name: b, namespace: team}"), v1alpha1.SourcePlacements{Path: "./fleet", AllowSources: true})
	verify.NoError(t, err)
	var got []string
	for _, object := range found.Objects {
		got = append(got, v1alpha1.ReferenceTo(object).Describe())
	}
	verify.Equal(t, "the objects", got, []string{"Placement team/a", "Source team/b"})

	for want, file := range map[string]*fstest.MapFile{
		"b.yaml:2: Approval b is not a Placement":              object("Approval", "metadata: {name: b}"),
		"b.yaml:2: Tenant b is not a Placement":                object("Tenant", "metadata: {name: b}"),
		"b.yaml:1: ConfigMap b is not a Placement":             configMap("b"),
		"spec.placements.allowSources":                         object("Source", "metadata: {name: b}"),
		"b.yaml:3: Placement other/b is not in the Source's":   object("Placement", "metadata: {name: b, namespace: other}"),
		"b.yaml:4: Placement b has spec.content":               object("Placement", "metadata: {name: b}\nspec: {content: {}}"),
		"appears twice; the first is at fleet/a.yaml:1":        object("Placement", "metadata: {name: a, namespace: team}"),
		"is encrypted with SOPS, but everyone in the tenant c": encrypted(t, "secrets.yaml"),
	} {
		_, err := read(file, v1alpha1.SourcePlacements{Path: "fleet"})
		verify.Error(t, want, err, want)
	}
	for path, want := range map[v1alpha1.SourcePath]string{"empty": "holds no Kubernetes objects", "absent": "does not exist", "../fleet": "outside the source"} {
		_, err := read(text(""), v1alpha1.SourcePlacements{Path: path})
		verify.Error(t, string(path), err, want)
	}
}
