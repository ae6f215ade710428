package source

import (
	"fmt"
	"io/fs"
	"path"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/content"
	"github.com/slipway/slipway/internal/source/manifest"
	"github.com/slipway/slipway/internal/source/sops"
	"github.com/slipway/slipway/internal/source/tree"
)

// ReadPlacements reads the folder of a Source's spec.placements. Its objects are normalised and distinct, and are all in
// the namespace of tenant. It refuses a folder that is missing or empty, or that holds anything that the Source may not apply.
func ReadPlacements(files fs.FS, folder v1alpha1.SourcePlacements, tenant string) (content.Content, error) {
	read, err := manifest.Gather(tree.Of(files), []string{path.Clean(string(folder.Path))}, "", func(name string, data []byte) ([]byte, error) {
		if sops.IsEncrypted(name, data) {
			return nil, fmt.Errorf("%s is encrypted with SOPS, but everyone in the tenant can read a Placement; put secret values in a file of valuesFiles", name)
		}
		return data, nil
	})
	if err != nil {
		return content.Content{}, err
	}
	found := content.Content{Namespace: tenant}
	seen := map[v1alpha1.ObjectReference]manifest.Document{}
	for _, document := range read.Documents {
		object, err := document.Normalised()
		if err == nil {
			err = checkApplicable(document, folder, tenant)
		}
		if err != nil {
			return content.Content{}, err
		}
		object.SetNamespace(tenant)
		identity := v1alpha1.ReferenceTo(object)
		if first, repeated := seen[identity]; repeated {
			return content.Content{}, document.Errorf("", "%s appears twice; the first is at %s", identity.Describe(), first.Position(""))
		}
		seen[identity], found.Objects = document, append(found.Objects, object)
	}
	return found, nil
}

func checkApplicable(document manifest.Document, folder v1alpha1.SourcePlacements, tenant string) error {
	object := document.Object
	_, hasContent, _ := unstructured.NestedFieldNoCopy(object.Object, "spec", "content")
	switch kind, described := object.GetKind(), v1alpha1.ReferenceTo(object).Describe(); {
	case object.GetAPIVersion() != v1alpha1.GroupVersion.String() || kind != "Placement" && kind != "Source":
		return document.Errorf("kind", "%s is not a Placement of %s, and a Source of Placements applies nothing else", described, v1alpha1.GroupVersion)
	case kind == "Source" && !folder.AllowSources:
		return document.Errorf("kind", "%s is applied only if the Source of this folder has spec.placements.allowSources", described)
	case object.GetNamespace() != "" && object.GetNamespace() != tenant:
		return document.Errorf("metadata.namespace", "%s is not in the Source's namespace, %s", described, tenant)
	case hasContent:
		return document.Errorf("spec.content", "%s has spec.content, which only `slipway release` sets; use spec.source", described)
	}
	return nil
}
