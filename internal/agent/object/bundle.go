package object

import (
	"cmp"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/agent/health"
	"github.com/slipway/slipway/internal/content"
	"github.com/slipway/slipway/internal/objects/hook"
)

// Bundle is a release's manifests, and what they say about each other.
type Bundle struct {
	// Format is that of the content.
	Format int
	// Manifests are the ordinary objects, and Hooks are those of Helm and Argo CD.
	Manifests, Hooks []*Manifest
	HasWaves         bool
	// MayGainKinds is set if a hook or a lower wave may install a CRD that is not among the manifests.
	MayGainKinds bool
	// PostHooksWait and RunsTests are options of a chart.
	PostHooksWait, RunsTests bool
	// Namespace is where manifests that name none go.
	Namespace string
	// Definitions are the kinds that the bundle's CRDs define.
	Definitions map[schema.GroupKind]Definition
	// Aggregated are the API groups that its APIServices serve.
	Aggregated map[string]bool
	// Autoscalers are its HorizontalPodAutoscalers and ScaledObjects, and the Rollouts that empty a Deployment.
	Autoscalers []Autoscaler
	// Templates has, for each of its Rollouts whose workloadRef is a Deployment, that Deployment.
	Templates map[v1alpha1.ObjectReference]v1alpha1.ObjectReference
}

// Definition is a CRD of a bundle.
type Definition struct {
	CRD        v1alpha1.ObjectReference
	Namespaced bool
	// Columns are by version.
	Columns map[string][]health.Column
}

// NewBundle relates a release's manifests to each other. It decodes only those that concern others.
func NewBundle(namespace string, format int, manifests []*Manifest) *Bundle {
	bundle := &Bundle{Format: format, Namespace: namespace, Definitions: map[schema.GroupKind]Definition{}, Aggregated: map[string]bool{}}
	for _, manifest := range manifests {
		switch {
		case format == content.FormatPlain:
		case manifest.ForeignHook != nil && manifest.Hook == "":
			bundle.Hooks = append(bundle.Hooks, manifest)
			bundle.HasWaves = bundle.HasWaves || manifest.ForeignHook.On(hook.Sync)
			bundle.MayGainKinds = bundle.MayGainKinds || manifest.ForeignHook.On(hook.PreInstall, hook.PreUpgrade) &&
				(IsDefinition(manifest.Reference.GroupKind()) || RunsOnce(manifest.Reference.GroupKind()))
			continue
		case manifest.Wave != 0:
			bundle.HasWaves = true
		}
		bundle.Manifests = append(bundle.Manifests, manifest)
	}
	bundle.Manifests, bundle.MayGainKinds = pinInputs(namespace, bundle.Manifests), bundle.MayGainKinds || bundle.HasWaves
	bundle.Templates = map[v1alpha1.ObjectReference]v1alpha1.ObjectReference{}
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
	reference := manifest.Reference
	reference.Namespace = cmp.Or(reference.Namespace, b.Namespace)
	switch reference.GroupKind().String() {
	case crdKind:
		reference.Namespace = ""
		b.Definitions[schema.GroupKind{Group: spec("group"), Kind: spec("names", "kind")}] = Definition{reference, spec("scope") != "Cluster", health.Columns(object())}
	case apiServiceKind:
		if spec("service", "name") != "" {
			b.Aggregated[spec("group")] = true
		}
	case autoscalerKind, scaledObjectKind:
		object().SetNamespace(reference.Namespace)
		b.Autoscalers = append(b.Autoscalers, AutoscalerOf(object()))
	case rolloutKind:
		if name := spec("workloadRef", "name"); name != "" && spec("workloadRef", "kind") == v1alpha1.KindDeployment {
			b.Templates[reference] = DeploymentNamed(reference.Namespace, name)
		}
		if (&v1alpha1.WorkloadReference{ScaleDown: v1alpha1.WorkloadScaleDown(spec("workloadRef", "scaleDown"))}).ScalesDown() {
			b.Autoscalers = append(b.Autoscalers, Autoscaler{reference, b.Templates[reference], ScaledToZero})
		}
	}
}

// TierOf is the kind's tier within this bundle.
func (b *Bundle) TierOf(kind schema.GroupKind) Tier {
	if b.Aggregated[kind.Group] {
		return TierAggregated
	}
	return PolicyOf(kind).Tier
}
