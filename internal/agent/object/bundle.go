package object

import (
	"cmp"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/slipway/slipway/api/v1alpha1"
)

// Bundle is a release's manifests, and what they say about each other.
type Bundle struct {
	Manifests []*Manifest
	// Namespace is where manifests that name none go.
	Namespace string
	// Definitions are the kinds that the bundle's CRDs define.
	Definitions map[schema.GroupKind]Definition
	// Aggregated are the API groups that its APIServices serve.
	Aggregated map[string]bool
	// Autoscaled are the targets of its autoscalers, and the Deployments that its Rollouts empty.
	Autoscaled []v1alpha1.ObjectReference
}

// Definition is a CRD of a bundle.
type Definition struct {
	CRD        v1alpha1.ObjectReference
	Namespaced bool
}

// NewBundle relates a release's manifests to each other. It decodes only those that concern others.
func NewBundle(namespace string, manifests []*Manifest) *Bundle {
	bundle := &Bundle{Manifests: pinInputs(namespace, manifests), Namespace: namespace, Definitions: map[schema.GroupKind]Definition{}, Aggregated: map[string]bool{}}
	slices.SortFunc(bundle.Manifests, func(a, b *Manifest) int { return a.Reference.Compare(b.Reference) })
	for _, manifest := range bundle.Manifests {
		bundle.learn(manifest)
	}
	return bundle
}

func (b *Bundle) learn(manifest *Manifest) {
	object := sync.OnceValue(manifest.decode)
	spec := func(path ...string) string {
		value, _, _ := unstructured.NestedString(object().Object, append([]string{"spec"}, path...)...)
		return value
	}
	target := func(field string) v1alpha1.ObjectReference {
		return ScaleTarget(cmp.Or(manifest.Reference.Namespace, b.Namespace), spec(field, "apiVersion"), spec(field, "kind"), spec(field, "name"))
	}
	switch reference := manifest.Reference; reference.GroupKind().String() {
	case crdKind:
		reference.Namespace = ""
		b.Definitions[schema.GroupKind{Group: spec("group"), Kind: spec("names", "kind")}] = Definition{reference, spec("scope") != "Cluster"}
	case apiServiceKind:
		if spec("service", "name") != "" {
			b.Aggregated[spec("group")] = true
		}
	case autoscalerKind:
		b.Autoscaled = append(b.Autoscaled, target("scaleTargetRef"))
	case rolloutKind:
		if (&v1alpha1.WorkloadReference{ScaleDown: v1alpha1.WorkloadScaleDown(spec("workloadRef", "scaleDown"))}).ScalesDown() {
			b.Autoscaled = append(b.Autoscaled, target("workloadRef"))
		}
	}
}

// ScaleTarget is the object that an autoscaler in namespace drives.
func ScaleTarget(namespace, apiVersion, kind, name string) v1alpha1.ObjectReference {
	return v1alpha1.ObjectReference{Group: schema.FromAPIVersionAndKind(apiVersion, kind).Group, Kind: kind, Namespace: namespace, Name: name}
}

// TierOf is the kind's tier within this bundle.
func (b *Bundle) TierOf(kind schema.GroupKind) Tier {
	if b.Aggregated[kind.Group] {
		return TierAggregated
	}
	return PolicyOf(kind).Tier
}
