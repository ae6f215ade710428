package source_test

import (
	"fmt"
	"io/fs"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/source"
	"github.com/slipway/slipway/internal/source/chart"
)

func configMap(name string) *fstest.MapFile {
	return text("{apiVersion: v1, kind: ConfigMap, metadata: {name: '" + name + "'}}")
}

func text(data string) *fstest.MapFile { return &fstest.MapFile{Data: []byte(data)} }

func repository() fstest.MapFS {
	return fstest.MapFS{
		"plain/a.yaml": configMap("plain"), "base/a.yaml": configMap("base"),
		"base/kustomization.yaml": text("resources: [a.yaml]"), "prod/kustomization.yaml": text("{resources: [../base], namePrefix: prod-}"),
		"chart/Chart.yaml": text("{apiVersion: v2, name: shop, version: 1.0.0}"), "chart/values.yaml": text("tier: free"), "gold.yaml": text("tier: gold"),
		"chart/templates/a.yaml": configMap("{{ .Values.tier }}"), "chart/templates/old.bak": text("{{"), "chart/.helmignore": text("*.bak"),
	}
}

func build(t *testing.T, files fs.FS, paths ...string) ([]source.Variant, error) {
	variants, _, err := source.Build(t.Context(), files, source.Request{Namespace: "shop", Chart: &chart.Chart{Path: "chart"}, Paths: map[v1alpha1.VariantName]source.Paths{
		"": {Files: paths, Kustomization: "base"}, "prod": {Kustomization: "prod", Values: []string{"gold.yaml"}},
	}})
	return variants, err
}

func TestFilesKustomizationsAndChartsBecomeContent(t *testing.T) {
	variants, err := build(t, repository(), "plain")
	var got []string
	for _, variant := range variants {
		for _, object := range variant.Content.Objects {
			got = append(got, string(variant.Name)+":"+object.GetName())
		}
		got = append(got, fmt.Sprint(len(variant.Content.Chart.Files), " files ", variant.Content.Chart.Values))
	}
	if want := []string{":plain", ":base", "4 files ", "prod:plain", "prod:prod-base", `4 files {"tier":"gold"}`}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v and %v, want %v", got, err, want)
	}
}
