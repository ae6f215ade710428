package release

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/wiring"
	"github.com/slipway/slipway/internal/hub/release/plan"
)

// byDependency indexes Placements and Releases by the keys of the Placements that they depend on.
const byDependency = "dependency"

// dependenciesOf names the Placements that a Placement or a Release depends on directly.
func dependenciesOf(object client.Object) (names []string) {
	switch object := object.(type) {
	case *v1alpha1.Placement:
		return plan.DependenciesOf(object.Spec)
	case *v1alpha1.Release:
		return plan.DependenciesOf(v1alpha1.PlacementSpec{Content: &object.Spec.Content})
	}
	return nil
}

// watchRelated wakes a Placement when one that it depends on, or one that depends on it, changes or has a Work that does.
func watchRelated(controller *wiring.Controller, hub wiring.API) {
	for _, kind := range []client.Object{&v1alpha1.Placement{}, &v1alpha1.Release{}} {
		controller.Indexes = append(controller.Indexes, wiring.Index{Side: wiring.Hub, Kind: kind, Name: byDependency, Values: func(object client.Object) (keys []string) {
			for _, name := range dependenciesOf(object) {
				keys = append(keys, client.ObjectKey{Namespace: object.GetNamespace(), Name: name}.String())
			}
			return keys
		}})
	}
	ofItsPlacement := func(ctx context.Context, object client.Object) ([]client.ObjectKey, error) {
		key, ok := placementOf(object)
		if !ok {
			return nil, nil
		}
		placement := &v1alpha1.Placement{}
		if err := hub.Get(ctx, key, placement, client.UnsafeDisableDeepCopy); client.IgnoreNotFound(err) != nil {
			return nil, fmt.Errorf("reading Placement %s: %w", key, err)
		}
		return neighbours(ctx, hub, key, dependenciesOf(placement))
	}
	// A changed spec can close or open a cycle through any Placement that has dependencies.
	ofSpec := func(ctx context.Context, object client.Object) ([]client.ObjectKey, error) {
		keys, err := neighbours(ctx, hub, client.ObjectKeyFromObject(object), dependenciesOf(object))
		if err != nil || len(keys) == 0 {
			return nil, err
		}
		others, err := placementsThat(hub, func(p *v1alpha1.Placement, _ client.Object) bool {
			return p.Namespace == object.GetNamespace() && len(dependenciesOf(p)) > 0
		})(ctx, object)
		return append(keys, others...), err
	}
	controller.Watches = append(controller.Watches,
		wiring.Watch{Side: wiring.Hub, Kind: &v1alpha1.Work{}, Keys: ofItsPlacement},
		wiring.Watch{Side: wiring.Hub, Kind: &v1alpha1.Schedule{}, Keys: ofItsPlacement},
		wiring.Watch{Side: wiring.Hub, Kind: &v1alpha1.Placement{}, Keys: ofSpec, Matters: func(before, after client.Object) bool {
			return wiring.GenerationChanged(before, after) || !before.GetDeletionTimestamp().Equal(after.GetDeletionTimestamp())
		}},
	)
}

// neighbours returns the keys of a Placement's dependencies, and of the Placements that depend on it or have a Release that does.
func neighbours(ctx context.Context, hub client.Reader, key client.ObjectKey, dependencies []string) ([]client.ObjectKey, error) {
	var placements v1alpha1.PlacementList
	var releases v1alpha1.ReleaseList
	for _, list := range []client.ObjectList{&placements, &releases} {
		if err := hub.List(ctx, list, client.MatchingFields{byDependency: key.String()}, client.UnsafeDisableDeepCopy); err != nil {
			return nil, fmt.Errorf("listing what depends on Placement %s: %w", key, err)
		}
	}
	keys := wiring.KeysOf(placements.Items)
	for i := range releases.Items {
		if dependent, ok := placementOf(&releases.Items[i]); ok {
			keys = append(keys, dependent)
		}
	}
	for _, name := range dependencies {
		keys = append(keys, client.ObjectKey{Namespace: key.Namespace, Name: name})
	}
	return keys, nil
}

// observeRelated reads the Placements that depend on this one, and those that it or its Releases depend on, directly or not.
func observeRelated(ctx context.Context, hub wiring.API, placement *v1alpha1.Placement, releases []v1alpha1.Release) ([]plan.Related, error) {
	names := dependenciesOf(placement)
	for i := range releases {
		names = append(names, dependenciesOf(&releases[i])...)
	}
	keys, err := neighbours(ctx, hub, client.ObjectKeyFromObject(placement), names)
	if err != nil {
		return nil, err
	}
	var all []plan.Related
	direct, seen := len(keys), sets.New(client.ObjectKeyFromObject(placement))
	for i := 0; i < len(keys); i++ {
		key := keys[i]
		if seen.Has(key) {
			continue
		}
		seen.Insert(key)
		other, err := wiring.Find[v1alpha1.Placement](ctx, hub, key)
		if err != nil {
			return nil, err
		} else if other == nil {
			continue
		}
		var schedules v1alpha1.ScheduleList
		var works v1alpha1.WorkList
		for _, list := range []client.ObjectList{&schedules, &works} {
			if i >= direct {
				break // Only its spec matters, to find a cycle.
			} else if err := hub.List(ctx, list, client.MatchingFields{byPlacement: key.String()}, client.UnsafeDisableDeepCopy); err != nil {
				return nil, fmt.Errorf("listing the objects of Placement %s: %w", key, err)
			}
		}
		all = append(all, plan.Related{Placement: other, Schedules: schedules.Items, Works: works.Items})
		for _, name := range dependenciesOf(other) {
			keys = append(keys, client.ObjectKey{Namespace: key.Namespace, Name: name})
		}
	}
	return all, nil
}
