package membership

import (
	"context"
	"fmt"
	"slices"

	coordinationv1 "k8s.io/api/coordination/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/wiring"
	"github.com/slipway/slipway/internal/hub/membership/plan"
)

// This file finds out whether a cluster is in a release. It is asked at every renewal, so its indexes are empty at rest.

// inProgress indexes the Placements that have a release in flight, under itself, and the Works that a cluster has not finished, by namespace.
const inProgress = "inProgress"

func activityIndexes() []wiring.Index {
	return []wiring.Index{
		{Side: wiring.Hub, Kind: &v1alpha1.Placement{}, Name: inProgress, AcrossNamespaces: true, Values: func(object client.Object) []string {
			if object.(*v1alpha1.Placement).Status.HasReleaseInFlight() {
				return []string{inProgress}
			}
			return nil
		}},
		{Side: wiring.Hub, Kind: &v1alpha1.Work{}, Name: inProgress, AcrossNamespaces: true, Values: func(object client.Object) []string {
			if verdict := object.(*v1alpha1.Work).CurrentVerdict(); verdict == "" || verdict == v1alpha1.VerdictProgressing {
				return []string{object.GetNamespace()}
			}
			return nil
		}},
	}
}

// newWorkWatch wakes a cluster whose extended Lease is cut short by a change of one of its Works.
func newWorkWatch(hub wiring.API) wiring.Watch {
	return wiring.Watch{
		Side: wiring.Hub, Kind: &v1alpha1.Work{},
		Matters: wiring.GenerationChanged,
		Keys: func(ctx context.Context, work client.Object) ([]client.ObjectKey, error) {
			lease, err := wiring.Find[coordinationv1.Lease](ctx, hub, client.ObjectKey{Namespace: work.GetNamespace(), Name: v1alpha1.LeaseName}, client.UnsafeDisableDeepCopy)
			if key, ok := clusterOf(work.GetNamespace()); ok && plan.IsExtended(lease) {
				return []client.ObjectKey{key}, nil
			}
			return nil, err
		},
	}
}

// activity is what a cluster's Works say of it.
type activity struct {
	// isIdle is set if it has finished every Work, and none of their Placements has a release in flight.
	isIdle bool
	// hasNewWork is set if its agent has not reported on the latest change of a Work.
	hasNewWork bool
}

func readActivity(ctx context.Context, hub wiring.API, namespace string) (activity, error) {
	var works v1alpha1.WorkList
	if err := hub.List(ctx, &works, client.MatchingFields{inProgress: namespace}, client.UnsafeDisableDeepCopy); err != nil {
		return activity{}, fmt.Errorf("listing the Works in progress: %w", err)
	}
	if len(works.Items) > 0 {
		return activity{hasNewWork: slices.ContainsFunc(works.Items, func(work v1alpha1.Work) bool { return work.Status.ObservedGeneration != work.Generation })}, nil
	}
	var placements v1alpha1.PlacementList
	if err := hub.List(ctx, &placements, client.MatchingFields{inProgress: inProgress}, client.UnsafeDisableDeepCopy); err != nil {
		return activity{}, fmt.Errorf("listing the Placements that have a release in flight: %w", err)
	}
	for i := range placements.Items {
		key := client.ObjectKey{Namespace: namespace, Name: v1alpha1.WorkName(placements.Items[i].Namespace, placements.Items[i].Name)}
		if work, err := wiring.Find[v1alpha1.Work](ctx, hub, key, client.UnsafeDisableDeepCopy); work != nil || err != nil {
			return activity{}, err
		}
	}
	return activity{isIdle: true}, nil
}
