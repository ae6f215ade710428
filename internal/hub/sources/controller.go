// Package sources is the hub's controller for Sources. It polls them, has the builder build their Placements' content,
// stores that, and names it in the Source's status. It also applies the Placements that a repository holds.
// It makes no Release: the release controller does, and never waits for this one.
package sources

import (
	"context"
	"fmt"
	"maps"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/builder"
	"github.com/slipway/slipway/internal/controller/wiring"
)

// A worker waits while the builder does, so there are many. One tenant's slow servers cannot occupy them all.
const (
	workers           = 128
	maxPollsPerTenant = 32
)

// Controllers declares the controller of Sources, and that of the namespaces which hold their Secrets.
func Controllers(env wiring.Environment, builds builder.Builder) []wiring.Controller {
	r := &reconciler{Environment: env, builder: builds, memory: map[client.ObjectKey]*sourceMemory{}, polls: map[string]int{}}
	changesSpecOrMetadata := func(before, after client.Object) bool {
		return wiring.GenerationChanged(before, after) ||
			!maps.Equal(before.GetAnnotations(), after.GetAnnotations()) || !maps.Equal(before.GetLabels(), after.GetLabels())
	}
	changesInputs := func(before, after client.Object) bool {
		return changesSpecOrMetadata(before, after) || before.(*v1alpha1.Source).Status.Inputs != after.(*v1alpha1.Source).Status.Inputs
	}
	return []wiring.Controller{accessController(env), {
		Name:       "sources",
		Reconciler: r,
		Workers:    workers,
		Watches: []wiring.Watch{
			{Side: wiring.Hub, Kind: &v1alpha1.Source{}, Keys: wiring.Itself, Matters: changesSpecOrMetadata},
			{Side: wiring.Hub, Kind: &v1alpha1.Source{}, Keys: r.sourcesThatDependOn, Matters: changesInputs},
			{Side: wiring.Hub, Kind: &v1alpha1.Placement{}, Keys: r.sourcesOfPlacement, Matters: changesSpecOrMetadata},
			{Side: wiring.Hub, Kind: &v1alpha1.Tenant{}, Keys: r.sourcesOfTenant, Matters: changesSpecOrMetadata},
			// This wakes nothing. It fills the cache from which each poll checks that the stored content is complete.
			{Side: wiring.Hub, Kind: &corev1.Secret{}, Keys: wiring.Keys(func(client.Object) (client.ObjectKey, bool) { return client.ObjectKey{}, false })},
		},
	}}
}

// sourcesWhere returns the keys of a namespace's Sources that match.
func (r *reconciler) sourcesWhere(ctx context.Context, namespace string, matches func(*v1alpha1.Source) bool) ([]client.ObjectKey, error) {
	var sources v1alpha1.SourceList
	if err := r.API.List(ctx, &sources, client.InNamespace(namespace), client.UnsafeDisableDeepCopy); err != nil {
		return nil, fmt.Errorf("listing the Sources of %s: %w", namespace, err)
	}
	var keys []client.ObjectKey
	for i := range sources.Items {
		if matches(&sources.Items[i]) {
			keys = append(keys, client.ObjectKeyFromObject(&sources.Items[i]))
		}
	}
	return keys, nil
}

func (r *reconciler) sourcesOfTenant(ctx context.Context, tenant client.Object) ([]client.ObjectKey, error) {
	return r.sourcesWhere(ctx, tenant.GetName(), func(*v1alpha1.Source) bool { return true })
}

// sourcesOfPlacement wakes the Source that builds a Placement, and those that may apply it.
func (r *reconciler) sourcesOfPlacement(ctx context.Context, object client.Object) ([]client.ObjectKey, error) {
	keys, err := r.sourcesWhere(ctx, object.GetNamespace(), func(source *v1alpha1.Source) bool { return source.Spec.Placements != nil })
	if spec := object.(*v1alpha1.Placement).Spec.Source; spec != nil {
		keys = append(keys, client.ObjectKey{Namespace: object.GetNamespace(), Name: string(spec.Name)})
	}
	return keys, err
}

// sourcesThatDependOn wakes the Sources whose charts take their values from a Source, and those that may apply it.
func (r *reconciler) sourcesThatDependOn(ctx context.Context, changed client.Object) ([]client.ObjectKey, error) {
	var placements v1alpha1.PlacementList
	if err := r.API.List(ctx, &placements, client.InNamespace(changed.GetNamespace()), client.UnsafeDisableDeepCopy); err != nil {
		return nil, fmt.Errorf("listing the Placements of %s: %w", changed.GetNamespace(), err)
	}
	takesValues := map[string]bool{}
	for i := range placements.Items {
		if spec := placements.Items[i].Spec.Source; string(spec.ValuesSource()) == changed.GetName() {
			takesValues[string(spec.Name)] = true
		}
	}
	return r.sourcesWhere(ctx, changed.GetNamespace(), func(source *v1alpha1.Source) bool {
		return takesValues[source.Name] || source.Spec.Placements != nil && source.Name != changed.GetName()
	})
}
