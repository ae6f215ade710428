package convert

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"

	"github.com/slipway/slipway/internal/phrase"
	"github.com/slipway/slipway/internal/source/chart"
	"github.com/slipway/slipway/internal/source/kustomization"
	"github.com/slipway/slipway/internal/source/manifest"
	"github.com/slipway/slipway/internal/source/sops"
	filetree "github.com/slipway/slipway/internal/source/tree"
)

// tool is the field of spec.source that builds a folder.
type tool string

const (
	plainFiles tool = "files"
	kustomize  tool = "kustomize"
	helm       tool = "chart"
)

// fromRoot cleans a path of a repository.
func fromRoot(parts ...string) string {
	return path.Clean(strings.TrimLeft(path.Join(parts...), "/"))
}

func hasFile(files fs.FS, folder string, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		_, err := fs.Stat(files, path.Join(folder, name))
		return err == nil
	})
}

// detectTool takes a folder that it cannot see for a kustomization. If that is wrong the build fails,
// whereas an overlay that is read as plain files would be released without its base.
func detectTool(at *field, files filetree.FS, folder string, mayBeChart bool) tool {
	switch {
	case files == nil:
		at.note("%s is taken for a kustomization; if it is not one, change spec.source, or import it with --checkout", folder)
	case mayBeChart && hasFile(files, folder, "Chart.yaml"):
		return helm
	case !hasFile(files, folder, konfig.RecognizedKustomizationFileNames()...):
		return plainFiles
	}
	return kustomize
}

// explore builds a folder as the hub will, and reports if it cannot. The objects of the same tool that it finds are added
// to the input, as nested in the object that names the folder. They get its patches, unless those are nil,
// and namespace, unless empty, replaces theirs.
func (in *input) explore(ctx context.Context, at *field, files filetree.FS, with tool, folder, namespace string, patches *field) (found manifest.Source) {
	var err error
	switch masking := (&sops.Decrypter{MaskWithoutKey: true}); {
	case files == nil:
	case with == helm:
		_, err = chart.Chart{Path: folder}.Load(ctx, files, masking.Decrypt)
	case with == kustomize:
		found, err = kustomization.Build(files, nil, masking, folder)
	default:
		found, err = manifest.Gather(files, []string{folder}, "", masking.Decrypt)
	}
	switch {
	case errors.Is(err, sops.ErrNoKey):
		at.note("%s was not checked, since that would need its SOPS key", folder)
	case err != nil:
		at.commentOut("the hub could not build it: %v", err)
	case with == plainFiles && len(found.Notes) > 0:
		at.commentOut("%s is read as plain files, and so %s; give it a kustomization.yaml", folder, found.Notes[0])
	}
	if patches != nil {
		found.Documents = patched(patches, files, folder, found.Documents)
	}
	for _, document := range found.Documents {
		if at.source.isOfSameTool(document) {
			document.Object.SetNamespace(cmp.Or(namespace, document.Object.GetNamespace()))
			in.addNested(at, document)
		} else {
			at.source.hasWorkloads = true
			at.source.mayNeedNested = at.source.mayNeedNested || !needsNothing(document.Object.GroupVersionKind().GroupKind())
		}
	}
	return found
}

func (s *source) isOfSameTool(document manifest.Document) bool {
	kind := document.Object.GroupVersionKind().GroupKind()
	return isGitOps(kind) && (kind.Group == argoGroup) == (s.kind.Group == argoGroup)
}

func (in *input) addNested(at *field, document manifest.Document) {
	parent := at.source
	child, err := newSource(document)
	if err != nil {
		at.commentOut("%v", err)
		return
	}
	if known := in.lookUp(child.kind.Group, child.kind.Kind, child.namespace, child.name); known != nil {
		in.compare(at, known, child)
		child = known
	} else {
		child.isBuilt = true
		in.add(child)
	}
	if text, _ := child.document.Object.MarshalJSON(); strings.Contains(string(text), sops.Placeholder) { // What was parsed encodes.
		child.get("spec").commentOut("some of it is encrypted with SOPS; move those values to an encrypted file, and name that in valuesFiles")
	}
	parent.nested = append(parent.nested, child)
	if !parent.isWithin(child) {
		child.foundBy = cmp.Or(child.foundBy, parent)
	}
}

// isWithin reports whether an object is the other, or was found in its folder at any depth.
func (s *source) isWithin(other *source) bool {
	return s != nil && (s == other || s.foundBy.isWithin(other))
}

// isOnlyFolder is true if an object's folder holds only objects of Flux and Argo CD, so that it needs no Placement.
func (s *source) isOnlyFolder() bool { return len(s.nested) > 0 && !s.hasWorkloads }

// convertToPlacement drafts the Placement, which leaves out the nested objects: the clusters will have no controller for them.
func (in *input) convertToPlacement(s *source, spec tree) {
	var names, groups []string
	for _, child := range s.nested {
		names = append(names, child.describe())
		if !slices.Contains(groups, child.kind.Group+"/"+child.kind.Kind) {
			groups = append(groups, child.kind.Group+"/"+child.kind.Kind)
			add(spec, "overrides", tree{"target": tree{"group": child.kind.Group, "kind": child.kind.Kind}, "delete": true})
		}
	}
	switch {
	case s.isOnlyFolder():
		s.get("spec").note("its folder holds only %s, which are converted, so it needs no Placement", phrase.Names(names))
		s.used, s.handled = true, true
		return
	case len(names) > 0:
		s.get("spec").note("its folder holds %s, which are converted; the Placement's overrides leave them out, so later changes to them have no effect", phrase.Names(names))
	}
	in.convertToHub(s, "Placement", s.placement, spec)
}
