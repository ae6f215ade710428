package object

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/objects/pointer"
	"github.com/slipway/slipway/internal/phrase"
)

// What a Difference says in place of a value.
const (
	Hidden  = "(hidden)"
	Present = "(present)"
)

// MaxDifferenceText bounds a Difference's path and each of its values.
const MaxDifferenceText = 200

// SameButForMarks reports whether two versions of an object differ only in what
// the server keeps and in the marks that Slipway puts on what it places.
func SameButForMarks(a, b *unstructured.Unstructured) bool {
	return equality.Semantic.DeepEqual(bare(a), bare(b))
}

func bare(object *unstructured.Unstructured) map[string]any {
	object = object.DeepCopy()
	labels, annotations, finalizers := object.GetLabels(), object.GetAnnotations(), object.GetFinalizers()
	delete(labels, v1alpha1.ManagedLabel)
	for _, mark := range []string{
		v1alpha1.OwnerAnnotation, v1alpha1.JobTTLAnnotation, v1alpha1.ConfinedAnnotation, v1alpha1.DigestAnnotation,
		v1alpha1.IgnoreFieldsAnnotation, v1alpha1.HealthyWhenAnnotation, v1alpha1.FailedWhenAnnotation,
		v1alpha1.LeavingAnnotation, v1alpha1.RetriedAtAnnotation, v1alpha1.PullSecretsAnnotation, v1alpha1.CanaryAnnotation,
	} {
		delete(annotations, mark)
	}
	object.Object["metadata"] = map[string]any{"labels": map[string]any{}, "annotations": map[string]any{}}
	if len(labels) > 0 {
		object.SetLabels(labels)
	}
	if len(annotations) > 0 {
		object.SetAnnotations(annotations)
	}
	if len(finalizers) > 0 {
		object.SetFinalizers(finalizers)
	}
	delete(object.Object, "status")
	return object.Object
}

// Differences lists, in order of path, the fields in which a live object differs
// from what applying its manifest would make of it.
func Differences(live, applied *unstructured.Unstructured) []v1alpha1.Difference {
	reference := v1alpha1.ReferenceTo(live)
	show := func(path string, value any) string {
		switch {
		case value == nil:
			return ""
		// kubectl keeps a copy of a Secret in an annotation.
		case reference.Kind == "Secret", strings.HasSuffix(path, pointer.Escape(corev1.LastAppliedConfigAnnotation)):
			return Hidden
		}
		text, _ := json.Marshal(value) // What was decoded from JSON encodes.
		return phrase.Shorten(string(text), MaxDifferenceText)
	}
	var differences []v1alpha1.Difference
	walk("", bare(live), bare(applied), func(path string, a, b any) {
		differences = append(differences, v1alpha1.Difference{
			ObjectReference: reference, Path: phrase.Shorten(path, MaxDifferenceText), ValueInMember: show(path, a), ValueInHub: show(path, b),
		})
	})
	return differences
}

// walk calls differ for the innermost values that do.
func walk(path string, a, b any, differ func(path string, a, b any)) {
	fieldsA, isMapA := a.(map[string]any)
	fieldsB, isMapB := b.(map[string]any)
	listA, isListA := a.([]any)
	listB, isListB := b.([]any)
	switch {
	case equality.Semantic.DeepEqual(a, b):
	case isMapA && isMapB:
		for _, name := range sets.List(sets.KeySet(fieldsA).Union(sets.KeySet(fieldsB))) {
			walk(path+"/"+pointer.Escape(name), fieldsA[name], fieldsB[name], differ)
		}
	case isListA && isListB && len(listA) == len(listB):
		for i := range listA {
			walk(path+"/"+strconv.Itoa(i), listA[i], listB[i], differ)
		}
	default:
		differ(path, a, b)
	}
}

// ReplacedValues lists the keys that a live Secret has a value for, and a payload another.
func ReplacedValues(payload, live *unstructured.Unstructured) []string {
	var keys []string
	for key, value := range fieldsAt(payload.Object, "data") {
		if had := fieldsAt(live.Object, "data")[key]; had != nil && had != "" && had != value {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys
}
