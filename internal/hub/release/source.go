package release

import (
	"context"

	"k8s.io/apimachinery/pkg/api/equality"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/wiring"
)

// sourceWatch wakes the Placements of a Source whose status has changed.
func sourceWatch(hub client.Reader) wiring.Watch {
	return wiring.Watch{
		Side: wiring.Hub, Kind: &v1alpha1.Source{},
		Keys: placementsThat(hub, func(p *v1alpha1.Placement, source client.Object) bool {
			return p.Namespace == source.GetNamespace() && p.Spec.Source != nil && string(p.Spec.Source.Name) == source.GetName()
		}),
		Matters: func(before, after client.Object) bool {
			a, b := before.(*v1alpha1.Source).Status, after.(*v1alpha1.Source).Status
			a.LastHandledPoll = b.LastHandledPoll
			return !equality.Semantic.DeepEqual(a, b)
		},
	}
}

// findSource returns the Source of a Placement's spec.source, or nil.
func findSource(ctx context.Context, hub client.Reader, placement *v1alpha1.Placement) (*v1alpha1.Source, error) {
	if placement.Spec.Source == nil {
		return nil, nil
	}
	return wiring.Find[v1alpha1.Source](ctx, hub, client.ObjectKey{Namespace: placement.Namespace, Name: string(placement.Spec.Source.Name)})
}
