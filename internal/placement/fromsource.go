package placement

import (
	"context"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/wiring"
	"github.com/slipway/slipway/internal/errkind"
)

// refuseWithSource keeps a submission from a Placement that is released from a Source. That holds even if the submission's
// file has no spec.source, so that a forgotten pipeline cannot take the Placement back.
func (d *draft) refuseWithSource() error {
	if before := d.snapshot.Placement; before != nil && before.Spec.Source != nil {
		return errkind.BadInput.Errorf("%s is released from Source %s, so push the change to that repository. "+
			"To release from the command line instead, an owner must first remove the Placement's spec.source", d.Name, before.Spec.Source.Name)
	} else if d.placement.Spec.Source != nil {
		return errkind.BadInput.Errorf("the Placement has spec.source, so the hub releases it from that Source; apply its file with kubectl")
	}
	return nil
}

// refuseIfApplied keeps a Placement from being removed while a Source would create it again.
func (c *Client) refuseIfApplied(ctx context.Context, placement *v1alpha1.Placement) error {
	name := placement.Annotations[v1alpha1.AppliedByAnnotation]
	if name == "" || placement.DeletionTimestamp != nil {
		return nil
	}
	source, err := wiring.Find[v1alpha1.Source](ctx, c.Hub, c.key(name))
	if source == nil || source.Spec.Placements == nil || source.Spec.Suspend {
		return err
	}
	return errkind.BadInput.Errorf("Source %s applies %s from the folder %s, and would create it again; delete it from the repository, "+
		"with deletionPolicy: Delete if its workloads are to go too", name, placement.Name, source.Spec.Placements.Path)
}
