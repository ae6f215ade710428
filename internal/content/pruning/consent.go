// Package pruning says what may be pruned without consent: of one object, and of a whole release.
package pruning

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/slipway/slipway/api/v1alpha1"
)

// Consent is what an object's annotations say about deleting it.
type Consent int

// The things that they can say.
const (
	Unsaid Consent = iota
	Consented
	Forbidden
)

// ConsentOf reads Slipway's annotation, Helm's and Argo CD's, and Flux's annotation or label.
func ConsentOf(object *unstructured.Unstructured) Consent {
	switch annotations := object.GetAnnotations(); {
	case annotations[v1alpha1.PruneAnnotation] == "false" || strings.EqualFold(strings.TrimSpace(annotations["helm.sh/resource-policy"]), "keep") ||
		slices.ContainsFunc(strings.Split(annotations["argocd.argoproj.io/sync-options"], ","), isArgoKeep) || SaysToFlux(object, "prune", "disabled"):
		return Forbidden
	case annotations[v1alpha1.PruneAnnotation] == "true":
		return Consented
	}
	return Unsaid
}

// SaysToFlux reports whether an object has one of kustomize-controller's options. Flux reads labels too, and ignores a value's case.
func SaysToFlux(object *unstructured.Unstructured, option, value string) bool {
	key := "kustomize.toolkit.fluxcd.io/" + option
	return strings.EqualFold(object.GetAnnotations()[key], value) || strings.EqualFold(object.GetLabels()[key], value)
}

func isArgoKeep(option string) bool {
	return slices.Contains([]string{"Delete=false", "Prune=false"}, strings.TrimSpace(option))
}

// HoldsData reports whether deleting an object of a kind takes data, or other objects, with it.
func HoldsData(kind schema.GroupKind) bool {
	return slices.Contains([]string{"Namespace", "CustomResourceDefinition.apiextensions.k8s.io", "PersistentVolume", "PersistentVolumeClaim"}, kind.String())
}

// Protection says why an object is not to be pruned, if it is not.
func Protection(kind schema.GroupKind, consent Consent) string {
	switch {
	case consent == Forbidden:
		return "its annotation asks to keep it"
	case consent == Unsaid && HoldsData(kind):
		return fmt.Sprintf("deleted only if annotated %s: \"true\"", v1alpha1.PruneAnnotation)
	}
	return ""
}
