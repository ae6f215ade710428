package placement

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/conditions"
	"github.com/slipway/slipway/internal/controller/wiring"
)

// writePlacement creates a Placement if before is nil. Otherwise it replaces before, and fails as stale if that has changed in more than its progress.
func writePlacement(ctx context.Context, hub client.Client, before, placement *v1alpha1.Placement) error {
	var err error
	if before == nil {
		err = hub.Create(ctx, placement)
	} else {
		err = replacePlacement(ctx, hub, before, placement)
	}
	if err != nil {
		return fmt.Errorf("writing Placement %s: %w", placement.Name, err)
	}
	return nil
}

// replacePlacement allows for the progress of a release in flight, which changes more often than a submission can be checked and uploaded.
func replacePlacement(ctx context.Context, hub client.Client, before, placement *v1alpha1.Placement) error {
	if err := hub.Patch(ctx, placement, replacing{}); !wiring.IsStale(err) {
		return err
	}
	return retry.RetryOnConflict(ConflictBackoff(), func() error {
		current, err := wiring.Find[v1alpha1.Placement](ctx, hub, client.ObjectKeyFromObject(before))
		if err != nil {
			return err
		}
		if current == nil || !differsOnlyInProgress(before, current) {
			return wiring.ErrStale
		}
		placement.ResourceVersion = current.ResourceVersion
		return hub.Patch(ctx, placement, replacing{})
	})
}

func differsOnlyInProgress(before, after *v1alpha1.Placement) bool {
	return before.UID == after.UID && before.Generation == after.Generation && maps.Equal(before.Labels, after.Labels) &&
		maps.Equal(before.Annotations, after.Annotations) && conditions.IsPlacementProgress(before.Status, after.Status)
}

// replacing is the patch that puts a Placement's spec, labels and annotations in
// place of those of its resourceVersion. A merge patch would lose the nulls in its overrides.
type replacing struct{}

func (replacing) Type() types.PatchType { return types.JSONPatchType }

func (replacing) Data(object client.Object) ([]byte, error) {
	type operation struct {
		Op    string `json:"op"`
		Path  string `json:"path"`
		Value any    `json:"value"`
	}
	placement := object.(*v1alpha1.Placement)
	return json.Marshal([]operation{
		{"add", "/metadata/resourceVersion", placement.ResourceVersion},
		{"add", "/metadata/labels", placement.Labels},
		{"add", "/metadata/annotations", placement.Annotations},
		{"add", "/spec", placement.Spec},
	})
}
