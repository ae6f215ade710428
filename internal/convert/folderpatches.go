package convert

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"testing/fstest"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/yaml"

	"github.com/slipway/slipway/internal/source/kustomization"
	"github.com/slipway/slipway/internal/source/manifest"
	"github.com/slipway/slipway/internal/source/sops"
	filetree "github.com/slipway/slipway/internal/source/tree"
)

const notAppliedToNested = "it was not applied to the objects in the folder that are converted, so check what those became"

// patched returns a folder's objects with the patches of the object that names it. Overrides patch the
// workloads, but cannot reach the nested objects, which become Placements and Sources of their own.
func patched(patches *field, files filetree.FS, folder string, documents []manifest.Document) []manifest.Document {
	if len(documents) == 0 || len(patches.items()) == 0 {
		return documents
	}
	built, err := buildWithPatches(patches, files, folder, documents)
	if err == nil {
		return built.Documents
	}
	if slices.ContainsFunc(documents, patches.source.isOfSameTool) {
		patches.report("%s (%v)", notAppliedToNested, err)
	}
	return documents
}

// buildWithPatches adds patches to the folder's kustomization, as both tools do. Plain files get one that lists them, as in Flux.
func buildWithPatches(patches *field, files filetree.FS, folder string, documents []manifest.Document) (manifest.Source, error) {
	if patches.source.kind.Kind == "ApplicationSet" && parameter.MatchString(fmt.Sprint(patches.value)) {
		return manifest.Source{}, errors.New("it has parameters")
	}
	names, own := konfig.RecognizedKustomizationFileNames(), tree{}
	i := slices.IndexFunc(names, func(name string) bool { return hasFile(files, folder, name) })
	if i >= 0 {
		text, err := manifest.ReadText(files, path.Join(folder, names[i]))
		if err = cmp.Or(err, yaml.Unmarshal(text, &own)); err != nil {
			return manifest.Source{}, err
		}
	} else {
		var resources []string
		for _, document := range documents {
			resources = append(resources, "./"+strings.TrimPrefix(document.File, folder+"/"))
		}
		own["resources"] = slices.Compact(resources)
	}
	for _, item := range patches.items() {
		add(own, "patches", item.value)
	}
	text, err := yaml.Marshal(own)
	realFolder, pathErr := files.RealPath(folder)
	if err = cmp.Or(err, pathErr); err != nil {
		return manifest.Source{}, err
	}
	built, err := kustomization.Build(withFile{files, path.Join(realFolder, names[max(i, 0)]), text}, nil, &sops.Decrypter{MaskWithoutKey: true}, folder)
	if err != nil { // Kustomize quotes a patch, which may have a secret.
		return built, errors.New("the folder does not build with it")
	}
	return built, nil
}

// withFile is a tree in which one file, at a real path, is added or replaced.
type withFile struct {
	filetree.FS
	name string
	text []byte
}

func (w withFile) isAt(name string) bool {
	folder, err := w.FS.RealPath(path.Dir(name))
	return err == nil && path.Join(folder, path.Base(name)) == w.name
}

func (w withFile) RealPath(name string) (string, error) {
	if w.isAt(name) {
		return w.name, nil
	}
	return w.FS.RealPath(name)
}

func (w withFile) Open(name string) (fs.File, error) {
	if w.isAt(name) {
		return fstest.MapFS{w.name: {Data: w.text}}.Open(w.name)
	}
	return w.FS.Open(name)
}

// isOnlyForNested is true for a patch that needs no override, because the Placement has none of the objects that it patches.
func isOnlyForNested(item *field, patch any) bool {
	s, target := item.source, item.get("target")
	group, kind := target.get("group").text(), target.get("kind").text()
	if fields, isMapping := patch.(map[string]any); isMapping && !target.isSet() {
		named := (&unstructured.Unstructured{Object: fields}).GroupVersionKind()
		group, kind = named.Group, named.Kind
	}
	return s.isOnlyFolder() || slices.ContainsFunc(s.nested, func(child *source) bool {
		return child.kind.Kind == kind && (group == "" || group == child.kind.Group)
	})
}

// requireInKustomization is requireIn for options of Kustomize, which would also have changed the nested objects.
func requireInKustomization(options *field, why string, keys ...string) {
	requireIn(options, why, keys...)
	for _, key := range keys {
		if f := options.get(key); f.isSet() && !f.dropped && len(f.source.nested) > 0 {
			f.report(notAppliedToNested)
		}
	}
}
