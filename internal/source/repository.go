package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"filippo.io/age"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/content"
	"github.com/slipway/slipway/internal/source/chart"
	"github.com/slipway/slipway/internal/source/sops"
)

// Repository is one revision of a Source.
type Repository struct {
	// Files must implement fs.ReadLinkFS if it has links. They are followed only within it.
	Files fs.FS
	// Archive is the chart of a helm Source, which has no Files.
	Archive []byte
	// Decrypter is optional. See DecrypterOf.
	Decrypter *sops.Decrypter
}

// DecrypterOf decrypts with the keys of a Source's decryption Secret, whose data it is given. That may be nil.
func DecrypterOf(secret map[string][]byte) *sops.Decrypter {
	return &sops.Decrypter{
		Advice: "put the key in the Secret of the Source's spec.decryption, under a name that ends in .agekey",
		Keys: func() (keys []age.Identity, _ error) {
			for _, name := range slices.Sorted(maps.Keys(secret)) {
				if strings.HasSuffix(name, ".agekey") {
					found, err := sops.ParseKeys(name, secret[name])
					if err != nil {
						return nil, err
					}
					keys = append(keys, found...)
				}
			}
			return keys, nil
		},
	}
}

// ReasonOf classifies an error of BuildPlacement.
func ReasonOf(err error) v1alpha1.Reason {
	if _, ok := errors.AsType[sops.Error](err); ok {
		return v1alpha1.ReasonDecryptionFailed
	}
	return v1alpha1.ReasonBuildFailed
}

// BuildPlacement builds a Placement's spec.source, as Build does for the same flags of `slipway release`. values is the Source
// that spec.ValuesSource names, and is ignored if that is empty. Nothing is fetched or run. Only one call may run at a time.
func BuildPlacement(ctx context.Context, name string, spec *v1alpha1.PlacementSource, from, values Repository) (variants []Variant, notes []string, err error) {
	request := Request{
		Namespace: cmp.Or(spec.Namespace, metav1.NamespaceDefault),
		Paths:     map[v1alpha1.VariantName]Paths{},
		Decrypter: from.Decrypter,
		// Nobody sees the hub's notes, and what is left out would be pruned.
		RefuseKustomizations: true,
	}
	common := v1alpha1.SourceVariant{Files: spec.Files, Kustomize: spec.Kustomize}
	if wanted := spec.Chart; wanted != nil {
		common.Chart = &wanted.ChartValues
		request.Chart = &chart.Chart{
			Path: path.Clean(string(wanted.Path)), Archive: from.Archive,
			Options: content.Chart{ReleaseName: name, SkipCRDs: wanted.SkipCRDs, Wait: wanted.WaitBeforeHooks, Test: wanted.RunTests},
		}
	}
	if spec.ValuesSource() != "" {
		if request.Values = &values; values.Files == nil {
			return nil, nil, fmt.Errorf("the Source %s of valuesSource is a chart, and must be a Git repository or an OCI artifact", spec.ValuesSource())
		}
	}
	for _, variant := range append([]v1alpha1.SourceVariant{common}, spec.Variants...) {
		request.Paths[variant.Name] = pathsOf(variant)
	}
	if from.Files == nil {
		if err := checkOnlyChart(spec.Name, request); err != nil {
			return nil, nil, err
		}
		request.Chart.Path = string(spec.Name)
	}
	return Build(ctx, from.Files, request)
}

func pathsOf(variant v1alpha1.SourceVariant) (paths Paths) {
	if variant.Files != nil {
		paths.Files = []string{path.Clean(string(variant.Files.Path))}
	}
	if variant.Kustomize != nil {
		paths.Kustomization = path.Clean(string(variant.Kustomize.Path))
	}
	if values := variant.Chart; values != nil {
		for _, file := range values.ValuesFiles {
			paths.Values = append(paths.Values, path.Clean(string(file)))
		}
		paths.Assignments = chart.Assignments{chart.Set: values.Set, chart.SetString: values.SetString, chart.SetFile: values.SetFile}
		if values.Values != nil && len(values.Values.Raw) > 0 {
			paths.Assignments[chart.SetJSON] = []string{string(values.Values.Raw)}
		}
	}
	return paths
}

// checkOnlyChart refuses a request for any file of a helm Source but the chart.
func checkOnlyChart(source v1alpha1.SourceName, request Request) error {
	for _, paths := range request.Paths {
		if request.Chart == nil || request.Chart.Path != "." || len(paths.Files) > 0 || paths.Kustomization != "" {
			return fmt.Errorf("the Source %s is a chart, so spec.source takes only chart, without a path", source)
		}
	}
	return nil
}
