// Package source turns the files, kustomizations and charts of an fs.FS into content. By itself it touches no disk,
// network, environment or process: a caller that wants any of those supplies them in the Request.
package source

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/content"
	"github.com/slipway/slipway/internal/content/render"
	"github.com/slipway/slipway/internal/source/chart"
	"github.com/slipway/slipway/internal/source/kustomization"
	"github.com/slipway/slipway/internal/source/manifest"
	"github.com/slipway/slipway/internal/source/sops"
	"github.com/slipway/slipway/internal/source/tree"
)

// Paths are what one variant is made from.
type Paths struct {
	// Files are manifests or folders of them, and Values are files of values for the chart.
	Files, Values []string
	Kustomization string
	// Assignments go over all files of values.
	Assignments chart.Assignments
}

// Request says what to build.
type Request struct {
	// Namespace is where objects that name none go.
	Namespace string
	// Paths has what all clusters have in common under "".
	Paths map[v1alpha1.VariantName]Paths
	// Except is a file to skip in folders, such as the Placement's.
	Except string
	// RefuseKustomizations makes a kustomization among the Files an error. Otherwise it is skipped, with a note.
	RefuseKustomizations bool
	// Chart is optional. Build gives it the values of Paths.
	Chart *chart.Chart
	// TrustedKustomize is optional. It is the file system for kustomizations that may use remote bases.
	TrustedKustomize filesys.FileSystem
	// Decrypter is optional. Without it, a file that is encrypted with SOPS is an error.
	Decrypter *sops.Decrypter
	// Values is optional. It has the files of Paths.Values and of --set-file, if they are not with the others.
	Values *Repository
}

// Variant is all that some clusters get. The name is "" for the clusters that are in no variant.
type Variant struct {
	Name    v1alpha1.VariantName
	Content content.Content
}

// Build returns the variants in order of name. The notes say what was skipped or changed, and are returned with an error too.
// Unless files is a tree.FS, it follows no symbolic link out of it. files is nil if there is only a Chart with an Archive.
func Build(ctx context.Context, files fs.FS, request Request) (variants []Variant, notes []string, err error) {
	request.Decrypter = cmp.Or(request.Decrypter, &sops.Decrypter{})
	b := builder{Request: request, files: tree.Of(files), isOnlyChart: files == nil}
	variants, err = b.build(ctx)
	return variants, b.notes, err
}

type builder struct {
	Request
	files       tree.FS
	isOnlyChart bool
	values      *chart.Values
	loaded      chart.Loaded
	notes       []string
}

// parts are the manifests that one variant's Paths give.
type parts struct{ files, built manifest.Source }

func (b *builder) build(ctx context.Context) (variants []Variant, err error) {
	if b.Chart != nil {
		if b.loaded, err = b.Chart.Load(ctx, b.files, b.Decrypter.Decrypt); err != nil {
			return nil, err
		}
	}
	switch {
	case b.Values != nil:
		b.values = chart.NewValues(tree.Of(b.Values.Files), cmp.Or(b.Values.Decrypter, &sops.Decrypter{}).Decrypt)
	case b.isOnlyChart:
		b.values = chart.NewValues(chart.Within(b.loaded), b.Decrypter.Decrypt)
	default:
		b.values = chart.NewValues(b.files, b.Decrypter.Decrypt)
	}
	common, err := b.read(b.Paths[""])
	if err != nil {
		return nil, err
	}
	shared, err := b.contentOf(Paths{}, common)
	if err != nil {
		return nil, err
	} else if len(shared.Objects) > 0 || shared.Chart != nil {
		variants = append(variants, Variant{"", shared})
	}
	for _, name := range slices.Sorted(maps.Keys(b.Paths)) {
		if name == "" {
			continue
		}
		own, err := b.contentOf(b.Paths[name], common)
		if err != nil {
			return nil, fmt.Errorf("variant %s: %w", name, err)
		}
		variants = append(variants, Variant{name, own})
	}
	return variants, nil
}

// contentOf puts a variant's own objects and values over the common ones. Its kustomization
// replaces the common one entirely, since an object that it lacks was left out on purpose.
func (b *builder) contentOf(paths Paths, common parts) (content.Content, error) {
	own, err := b.read(paths)
	if err != nil {
		return content.Content{}, err
	}
	if paths.Kustomization != "" {
		common.built = manifest.Source{}
	}
	base, baseErr := b.setOf(common)
	set, err := b.setOf(own)
	result := content.Content{Namespace: b.Namespace, Objects: set.Over(base, b.Namespace)}
	if err = cmp.Or(baseErr, err); err != nil || b.Chart == nil {
		return result, err
	}
	result.Chart = new(b.loaded.Chart)
	err = b.values.MergeInto(result.Chart, slices.Concat(b.Paths[""].Values, paths.Values), b.Paths[""].Assignments, paths.Assignments)
	return result, cmp.Or(err, render.CheckValues(result.Chart), b.Paths[""].Assignments.CheckUsed(b.loaded.Chart), paths.Assignments.CheckUsed(b.loaded.Chart))
}

func (b *builder) read(paths Paths) (found parts, err error) {
	found.files, err = withoutIdleHooks(manifest.Gather(b.files, paths.Files, b.Except, b.Decrypter.Decrypt))
	if skipped := found.files.Kustomizations; b.RefuseKustomizations && len(skipped) > 0 {
		return found, fmt.Errorf("%s is a kustomization, and files.path would leave out what it adds; use kustomize.path, or list the file in .sourceignore", skipped[0])
	}
	if err == nil && paths.Kustomization != "" {
		found.built, err = withoutIdleHooks(kustomization.Build(b.files, b.TrustedKustomize, b.Decrypter, paths.Kustomization))
	}
	return found, err
}

func withoutIdleHooks(read manifest.Source, err error) (manifest.Source, error) {
	kept := manifest.DropIdleHooks(read, false)
	if err == nil && len(kept.Documents) == 0 && len(read.Documents) > 0 {
		err = read.Documents[0].Errorf("", "every object is a test, or a hook that is skipped")
	}
	return kept, err
}

func (b *builder) setOf(found parts) (manifest.Set, error) {
	set, err := manifest.NewSet(b.Namespace, found.files, found.built)
	if err == nil {
		err = decryptSecrets(&set, b.Decrypter)
	}
	for _, note := range set.Notes {
		if !slices.Contains(b.notes, note) { // It may be true of several variants.
			b.notes = append(b.notes, note)
		}
	}
	return set, err
}
