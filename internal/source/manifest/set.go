package manifest

import (
	"cmp"
	"errors"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/content"
)

// Source is what files, a kustomization or a chart gave, as it was written.
type Source struct {
	Documents []Document
	// Kustomizations are the files that were skipped because they are for Kustomize.
	Kustomizations []string
	// Notes say what was skipped or changed.
	Notes []string
}

// Set is objects that can be released together.
type Set struct {
	// Objects are normalised and distinct, in the order read.
	Objects []*unstructured.Unstructured
	Notes   []string
}

// NewSet checks and normalises copies of what the sources have. namespace is
// where the objects that name none will go.
func NewSet(namespace string, sources ...Source) (Set, error) {
	var set Set
	seen := map[v1alpha1.ObjectReference]Document{}
	for _, source := range sources {
		set.Notes = append(set.Notes, source.Notes...)
		before := len(set.Objects)
		for _, document := range source.Documents {
			if err := refuseHubKinds(document); err != nil {
				return Set{}, err
			}
			object, err := document.Normalised()
			if err != nil {
				return Set{}, err
			}
			described, identity := v1alpha1.ReferenceTo(object).Describe(), identityOf(object, namespace)
			if owner := metav1.GetControllerOfNoCopy(document.Object); owner != nil && document.IsExported() {
				set.Notes = append(set.Notes, document.Errorf("", "%s is made by %s %s, and was skipped", described, owner.Kind, owner.Name).Error())
				continue
			}
			if first, repeated := seen[identity]; repeated {
				return Set{}, document.Errorf("", "%s appears twice; the first is at %s", described, first.Position(""))
			}
			if document.IsExported() && hasNodePort(document.Object) {
				set.Notes = append(set.Notes, document.Errorf("spec.ports", "%s was exported from a cluster, so each cluster chooses its node ports; to keep these, take out metadata.uid", described).Error())
			}
			seen[identity] = document
			set.Objects = append(set.Objects, object)
		}
		if len(source.Documents) > 0 && len(set.Objects) == before {
			return Set{}, source.Documents[0].Errorf("", "every object is made by a controller; export the objects that own them instead")
		}
	}
	return set, nil
}

func refuseHubKinds(document Document) error {
	switch kind := document.Object.GroupVersionKind(); {
	case kind.Group != v1alpha1.Group:
	case kind.Kind == "Placement":
		return document.Errorf("", "a Placement cannot be released as a manifest; pass its file with --placement, or in a Source keep it outside the path that is released")
	case kind.Kind == "Envelope":
		return document.Errorf("", "an Envelope is for the hub, where resourceSelectors pick it; release what it holds instead")
	}
	return nil
}

func hasNodePort(object *unstructured.Unstructured) bool {
	listed, _, _ := unstructured.NestedFieldNoCopy(object.Object, "spec", "ports")
	ports, _ := listed.([]any)
	return object.GetAPIVersion() == "v1" && object.GetKind() == "Service" && slices.ContainsFunc(ports, func(port any) bool {
		fields, _ := port.(map[string]any)
		return fields["nodePort"] != nil
	})
}

// IsExported reports whether the object was read from a cluster, as by `kubectl get -o yaml`.
func (d Document) IsExported() bool { return d.Object.GetUID() != "" }

// Normalised is a copy of the object without what a cluster puts in.
func (d Document) Normalised() (*unstructured.Unstructured, error) {
	object := d.Object.DeepCopy()
	if d.IsExported() {
		content.CleanLive(object)
	}
	if bad, ok := errors.AsType[*content.FieldError](content.Normalise(object)); ok {
		return nil, d.Errorf(bad.Path, "%w", bad)
	}
	return object, nil
}

// Over returns the objects, and those of base that they do not replace.
// namespace is where those that name none will go.
func (s Set) Over(base Set, namespace string) []*unstructured.Unstructured {
	replaced := sets.New[v1alpha1.ObjectReference]()
	for _, object := range s.Objects {
		replaced.Insert(identityOf(object, namespace))
	}
	return append(slices.DeleteFunc(slices.Clone(base.Objects), func(object *unstructured.Unstructured) bool {
		return replaced.Has(identityOf(object, namespace))
	}), s.Objects...)
}

func identityOf(object *unstructured.Unstructured, namespace string) v1alpha1.ObjectReference {
	identity := v1alpha1.ReferenceTo(object)
	identity.Namespace = cmp.Or(identity.Namespace, namespace)
	return identity
}
