package chart_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/cli/local"
	"github.com/slipway/slipway/internal/content"
	"github.com/slipway/slipway/internal/source"
	"github.com/slipway/slipway/internal/source/chart"
	"github.com/slipway/slipway/internal/source/tree"
	"github.com/slipway/slipway/internal/verify"
)

type files = map[string]string

func named(name, version string) string {
	return fmt.Sprintf("apiVersion: v2\nname: %s\nversion: %s\n", name, version)
}

var must = verify.NoError

func inMemory(given files) fstest.MapFS {
	folder := fstest.MapFS{}
	for name, text := range given {
		folder[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return folder
}

// archiveOf puts the files in a folder, after any other entries.
func archiveOf(t *testing.T, given files, others ...*tar.Header) string {
	t.Helper()
	var packed bytes.Buffer
	zipped, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	entries := tar.NewWriter(zipped)
	for _, header := range others {
		must(t, entries.WriteHeader(header))
	}
	for name, text := range given {
		must(t, entries.WriteHeader(&tar.Header{Name: "top/" + name, Size: int64(len(text))}))
		_, err := entries.Write([]byte(text))
		must(t, err)
	}
	must(t, errors.Join(entries.Close(), zipped.Close()))
	return packed.String()
}

// load reads the folder or archive shop. Its repositories have every chart, at the version that is asked for or at 1.9.0.
func load(t *testing.T, given files) (found files, fetched []chart.Reference, _ error) {
	loaded, err := chart.Chart{Path: "shop", Fetch: func(_ context.Context, wanted chart.Reference) ([]byte, error) {
		fetched = append(fetched, wanted)
		return []byte(archiveOf(t, files{"Chart.yaml": named(wanted.Name, strings.Replace(wanted.Version, "^1", "1.9.0", 1))})), nil
	}}.Load(t.Context(), tree.Of(inMemory(given)), nil)
	found = files{}
	for i, file := range loaded.Files {
		if found[file.Name] = string(file.Data); i > 0 && loaded.Files[i-1].Name >= file.Name {
			t.Errorf("%s is out of order", file.Name)
		}
	}
	return found, fetched, err
}

func TestAChartIsTheSameHoweverItIsPacked(t *testing.T) {
	want := files{
		"Chart.yaml": named("shop", "1.0.0"), "files/data.tgz": "not a dependency",
		"charts/db/Chart.yaml": named("db", "2.0.0"), "charts/db/charts/common/Chart.yaml": named("common", "3.0.0"),
	}
	folder := files{}
	for name, text := range want {
		folder["shop/"+name] = text
	}
	db := archiveOf(t, files{"Chart.yaml": named("db", "2.0.0"), "charts/common-3.0.0.tgz": archiveOf(t, files{"Chart.yaml": "\ufeff" + named("common", "3.0.0")})})
	for name, given := range map[string]files{
		"folders":           folder,
		"packed dependency": {"shop/Chart.yaml": want["Chart.yaml"], "shop/files/data.tgz": want["files/data.tgz"], "shop/charts/db-2.0.0.tgz": db},
		"archives":          {"shop": archiveOf(t, files{"Chart.yaml": want["Chart.yaml"], "files/data.tgz": want["files/data.tgz"], "charts/db-2.0.0.tgz": db})},
	} {
		got, _, err := load(t, given)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

func TestMissingDependenciesAreFetched(t *testing.T) {
	given := files{
		"shop/Chart.yaml": named("shop", "1.0.0") + `dependencies:
- {name: here, version: 1.0.0, repository: "https://a.example"}
- {name: db, version: ^1, repository: "https://a.example"}
- {name: db, version: ^1, repository: "https://a.example", alias: replica}
- {name: db, version: 2.0.0, repository: "oci://b.example", alias: next}
- {name: common, version: 3.x, repository: "file://../common"}`,
		"shop/charts/here/Chart.yaml": named("here", "1.0.0"),
		"common/Chart.yaml":           named("common", "3.1.0"),
	}
	check := func(version, taken string) {
		t.Helper()
		got, fetched, err := load(t, given)
		must(t, err)
		if diff := cmp.Diff([]chart.Reference{{Repository: "https://a.example", Name: "db", Version: version}, {Repository: "oci://b.example", Name: "db", Version: "2.0.0"}}, fetched); diff != "" {
			t.Error(diff)
		}
		if got["charts/db/Chart.yaml"] != named("db", taken) || got["charts/db-2/Chart.yaml"] != named("db", "2.0.0") || got["charts/common/Chart.yaml"] == "" {
			t.Errorf("got %v", got)
		}
	}
	check("^1", "1.9.0")
	given["shop/Chart.lock"] = `dependencies: [{name: db, version: 2.0.0, repository: "oci://b.example"}, {name: db, version: 1.2.0, repository: "https://a.example"},
  {name: common, version: 3.1.0, repository: "file://../common"}]`
	check("1.2.0", "1.2.0")
}

func TestWhatCannotBeReadIsRefusedByName(t *testing.T) {
	metadata := named("shop", "1.0.0")
	needing := func(dependency string) string { return metadata + "dependencies: [{name: " + dependency + "}]" }
	half := archiveOf(t, files{"Chart.yaml": named("half", "1.0.0"), "zeros": strings.Repeat("0", 11<<20)})
	nested := archiveOf(t, files{"Chart.yaml": metadata})
	for range 12 {
		nested = archiveOf(t, files{"Chart.yaml": metadata, "charts/a.tgz": nested})
	}
	var folders []*tar.Header
	for range 70_000 {
		folders = append(folders, &tar.Header{Name: "top/a/", Typeflag: tar.TypeDir})
	}
	for want, given := range map[string]files{
		"zeros: a chart may have at most 20 MiB":   {"shop": archiveOf(t, files{"zeros": strings.Repeat("0", 21<<20)})},
		"charts/b.tgz: zeros: a chart may have":    {"shop": archiveOf(t, files{"Chart.yaml": metadata, "charts/a.tgz": half, "charts/b.tgz": half})},
		"chart shop: a chart may have at most":     {"shop": archiveOf(t, nil, folders...)},
		"nested more than 10 deep":                 {"shop": nested},
		"templates/a is a link":                    {"shop": archiveOf(t, nil, &tar.Header{Name: "top/templates/a", Typeflag: tar.TypeSymlink, Linkname: "../../a"})},
		`"top/../a" is outside`:                    {"shop": archiveOf(t, files{"../a": ""})},
		"not a gzipped archive":                    {"shop": "a: b"},
		"it has no Chart.yaml":                     {"shop/values.yaml": ""},
		"dependency db: it is not in charts/":      {"shop/Chart.yaml": needing("db")},
		"an archive may not refer to files":        {"shop": archiveOf(t, files{"Chart.yaml": needing(`db, repository: "file://../db"`)}), "db/Chart.yaml": named("db", "1.0.0")},
		"has db 1.0.0, which is not db 2.x":        {"shop/Chart.yaml": needing(`db, version: 2.x, repository: "file://../db"`), "db/Chart.yaml": named("db", "1.0.0")},
		"dependency shop: dependencies are nested": {"shop/Chart.yaml": needing(`shop, repository: "file://."`)},
		"in Chart.lock is missing or out of date":  {"shop/Chart.yaml": needing(`db, version: 2.x, repository: "https://a.example"`), "shop/Chart.lock": `dependencies: [{name: db, version: 1.0.0, repository: "https://a.example"}]`},
	} {
		if _, _, err := load(t, given); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestALinkMustStayWithinTheChart(t *testing.T) {
	root := t.TempDir()
	must(t, os.CopyFS(root, inMemory(files{"shop/Chart.yaml": named("shop", "1.0.0"), "shop/a": "inside", "shop-keys/a": "outside"})))
	must(t, os.Symlink("shop", filepath.Join(root, "current")))
	for target, isRefused := range map[string]bool{"a": false, "../shop/a": false, "../shop-keys/a": true, "../shop-keys": true} {
		link := filepath.Join(root, "shop", "link")
		must(t, os.Symlink(target, link))
		_, _, err := local.Build(t.Context(), source.Request{Chart: &chart.Chart{Path: filepath.Join(root, "current")}, Paths: map[v1alpha1.VariantName]source.Paths{}}, nil)
		if (err != nil) != isRefused || isRefused && !strings.Contains(err.Error(), "link is a link that leaves the chart") {
			t.Errorf("%s: got %v", target, err)
		}
		must(t, os.Remove(link))
	}
}

func TestValuesAreMergedInHelmsOrder(t *testing.T) {
	values := chart.NewValues(tree.Of(inMemory(files{
		"first.yaml": "{a: first, b: first, c: first, n1: 1, map: {kept: 1, gone: 1}}", "second.yaml": "\xff\xfeb\x00:\x00 \x002\x00", "text": "a,b\n",
	})), nil)
	var merged content.Chart
	err := values.MergeInto(&merged, []string{"first.yaml", "second.yaml"}, chart.Assignments{
		chart.SetLiteral: {`g=a,b\`}, chart.SetFile: {"f=text,g=text"}, chart.SetString: {"e=1,f=1"}, chart.Set: {"d=1,e=1,map.gone=null", "v=all"},
		chart.SetJSON: {`c=[1]`, `{"d": "json", "map": {"more": true}}`},
	}, chart.Assignments{chart.SetJSON: {`v="variant"`}})
	must(t, err)
	got, err := content.DecodeValues(merged.Values)
	if diff := cmp.Diff(map[string]any{
		"a": "first", "b": 2.0, "c": []any{1.0}, "d": int64(1), "e": "1", "f": "a,b\n", "g": `a,b\`, "n1": 1.0, "v": "variant",
		"map": map[string]any{"kept": 1.0, "gone": nil, "more": true},
	}, got); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestBadValuesAreRefusedAndNotQuoted(t *testing.T) {
	for want, c := range map[string]struct {
		text string
		flag chart.Flag
	}{
		"given:2: invalid YAML":       {text: "a: b\nc: hunter2: d"},
		"values must be a mapping":    {text: "[hunter2]"},
		"is encrypted with SOPS":      {text: "{a: 'ENC[x]', sops: {mac: 'ENC[y]'}}"},
		"--set number 1 is not":       {"password=x,hunter2", chart.Set},
		"--set-json number 1 is neit": {"password=hunter2", chart.SetJSON},
		"cannot use absent:":          {"a=absent", chart.SetFile},
		"binary: it is not UTF-8":     {"a=binary", chart.SetFile},
	} {
		from, names := files{"given": "", "binary": "\xff"}, []string{"given"}
		if c.flag == "" {
			maps.Copy(from, files{"given": c.text})
		}
		err := chart.NewValues(tree.Of(inMemory(from)), nil).MergeInto(&content.Chart{}, names, chart.Assignments{c.flag: {c.text}})
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("got %v, want %q and no secret", err, want)
		}
	}
}

func TestAnAssignmentForAnUnknownVariantIsRefused(t *testing.T) {
	shop := content.Chart{Files: []content.File{{Name: "values.yaml", Data: []byte("flags: ''\nmap:\n  prod: 1")}, {Name: "templates/a", Data: []byte("{{ .Values.args }}")}}}
	for assignment, isRefused := range map[string]bool{
		"prod=replicas=5": true, "a=1,prod=image.tag=5": true, "args=level=2": false, "flags=level=2": false, "key=YQ==": false, `a=b\,c=d=e`: false,
	} {
		if err := (chart.Assignments{chart.Set: {assignment}}).CheckUsed(shop); (err != nil) != isRefused {
			t.Errorf("%s: got %v", assignment, err)
		}
	}
}
