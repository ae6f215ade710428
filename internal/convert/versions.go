package convert

import (
	"cmp"
	"reflect"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/slipway/slipway/internal/source/manifest"
)

// given is an object that a round of draftAll starts with.
type given struct {
	manifest.Document
	// replaces is the position of the input's object, if this is what a folder builds of it.
	replaces string
}

// compare decides between an object that is known, and the same object as the folder at a field builds it. The built one is what the
// other tool applied, and so replaces a base or a patch in the input. An object that was exported from a cluster has been through that.
func (in *input) compare(at *field, known, built *source) {
	hasSameSpec := reflect.DeepEqual(known.get("spec").value, built.get("spec").value)
	switch {
	case known.document.IsExported():
		if !hasSameSpec {
			known.get("spec").note("it is converted as it was exported, and differs from %s", built.document.Position(""))
		}
		return
	case known.isBuilt:
		if !hasSameSpec {
			at.report("its folder has another version of %s than %s, which is the one that is converted; import one cluster's objects, and add the others as variants",
				built.describe(), known.document.Position(""))
		}
		return
	}
	known.isBuilt = true
	namespace := cmp.Or(built.namespace, known.namespace)
	if namespace == known.namespace && reflect.DeepEqual(known.inNamespace(namespace), built.inNamespace(namespace)) {
		return
	}
	built.document.Object.SetNamespace(namespace)
	for _, other := range in.byKind[known.kind] {
		if other.name == known.name && !other.isBuilt && !other.document.IsExported() && (other.namespace == namespace || other.namespace == "") {
			other.isBuilt, other.isSuperseded = true, true
		}
	}
	known.isSuperseded, known.successor = true, &given{built.document, known.document.Position("")}
}

func (s *source) inNamespace(namespace string) *unstructured.Unstructured {
	object := (&unstructured.Unstructured{Object: s.value.(map[string]any)}).DeepCopy() // An object is a mapping.
	object.SetNamespace(namespace)
	return object
}

// withSuccessors returns the objects for the next round, and whether they differ from those that this round started with.
func (in *input) withSuccessors(objects []given) (next []given, isChanged bool) {
	for i, object := range objects {
		s := in.all[i]
		if isChanged = isChanged || s.isSuperseded; !s.isSuperseded {
			next = append(next, object)
		} else if s.successor != nil {
			next = append(next, *s.successor)
		}
	}
	return next, isChanged
}
