// Package steering is the overlay that the Rollout controller and the applier
// share. A Service's selector and a route's rules are atomic, so the two cannot
// own parts of them. Instead an annotation on the object says how it is steered,
// both write the overlay of that on what they have, and each write is conditional
// on the version whose annotation it followed. It is pure.
package steering

import (
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/slipway/slipway/api/v1alpha1"
)

// format is the version of the annotations. One of another counts as absent.
const format = 1

// ServiceKind is the kind of Services.
func ServiceKind() schema.GroupVersionKind {
	return schema.GroupVersionKind{Version: "v1", Kind: "Service"}
}

// RouteKind is the full name of one of Gateway API's kinds of route.
func RouteKind(kind string) schema.GroupVersionKind {
	return schema.GroupVersionKind{Group: "gateway.networking.k8s.io", Version: "v1", Kind: kind}
}

// steering is one Rollout's annotation on one object.
type steering struct {
	Format    int        `json:"format"`
	Selection *Selection `json:"selection,omitempty"`
	Split     *Split     `json:"split,omitempty"`
	// Earlier are a Service's backends for revisions that came before its manifest, and Latest is that manifest's.
	Earlier map[string]backend `json:"earlier,omitempty"`
	Latest  *backend           `json:"latest,omitempty"`
}

func read(object *unstructured.Unstructured, rollout string) steering {
	return decode(object.GetAnnotations()[v1alpha1.SteeringAnnotationPrefix+rollout])
}

func write(object *unstructured.Unstructured, rollout string, state steering) {
	annotations := map[string]string{}
	maps.Copy(annotations, object.GetAnnotations())
	annotations[v1alpha1.SteeringAnnotationPrefix+rollout] = state.encode()
	object.SetAnnotations(annotations)
}

// Rollouts are the names of those that steer an object, in order.
func Rollouts(object *unstructured.Unstructured) []string {
	var names []string
	for key := range object.GetAnnotations() {
		if name, ok := strings.CutPrefix(key, v1alpha1.SteeringAnnotationPrefix); ok {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// Field is the field of spec that is steered on this object, or empty if none is.
func Field(object *unstructured.Unstructured) string {
	switch kind := object.GroupVersionKind().GroupKind(); {
	case kind == ServiceKind().GroupKind() && len(Rollouts(object)) > 0:
		return "selector"
	case (kind == RouteKind(v1alpha1.KindHTTPRoute).GroupKind() || kind == RouteKind(v1alpha1.KindGRPCRoute).GroupKind()) && len(Rollouts(object)) > 0:
		return "rules"
	}
	return ""
}

// Overlay steers a manifest as its live object is steered. A Service keeps the
// selector and ports that it has for the earlier revisions, and for no others.
func Overlay(manifest, live *unstructured.Unstructured, earlier []string) {
	if Field(live) == "" {
		return
	}
	for _, rollout := range Rollouts(live) {
		switch state := read(live, rollout); {
		case state.Selection != nil:
			overlayService(manifest, live, rollout, earlier)
		case state.Split != nil:
			state.Split.removeFrom(manifest) // The manifest may be an export.
			state.Split.addTo(manifest)
			write(manifest, rollout, state) // What was written under an earlier apply would go if this one left it out.
		}
	}
}

// Release takes one Rollout's steering off an object. A Service then selects
// every version, and a route sends everything to the stable Service.
func Release(object *unstructured.Unstructured, rollout string) {
	switch state := read(object, rollout); {
	case state.Selection != nil:
		unstructured.RemoveNestedField(object.Object, "spec", "selector", v1alpha1.RevisionLabel)
		state.unfit(object)
	case state.Split != nil:
		state.Split.removeFrom(object)
	}
	unstructured.RemoveNestedField(object.Object, "metadata", "annotations", v1alpha1.SteeringAnnotationPrefix+rollout)
}

// Bare is a copy of an object that no Rollout steers. Steering does not change it.
func Bare(object *unstructured.Unstructured) *unstructured.Unstructured {
	bare := object.DeepCopy()
	for _, rollout := range Rollouts(object) {
		Release(bare, rollout)
	}
	return bare
}
