package placement

import (
	"context"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/wiring"
	"github.com/slipway/slipway/internal/errkind"
	"github.com/slipway/slipway/internal/hub/window"
	"github.com/slipway/slipway/internal/placement/report"
)

// Frozen is a Freeze that the hub has accepted.
type Frozen struct {
	report.Freeze
	// Replaced is what a Freeze of this name said before, or nil.
	Replaced *report.Freeze
	// Clusters are those that it selects now. It is nil if the user may not see the fleet.
	Clusters []string
}

// Freeze creates a Freeze, or changes the one of that name.
func (c *Client) Freeze(ctx context.Context, name string, spec v1alpha1.FreezeSpec, now time.Time) (frozen Frozen, err error) {
	clusters, err := c.memberClusters(ctx)
	if err != nil && !apierrors.IsForbidden(err) {
		return frozen, err
	}
	seesFleet := err == nil
	if spec.By, err = c.WhoAmI(ctx); err != nil {
		return frozen, err
	}
	freeze := &v1alpha1.Freeze{ObjectMeta: metav1.ObjectMeta{Namespace: c.Tenant, Name: name}, Spec: spec}
	err = retry.OnError(ConflictBackoff(), wiring.IsStale, func() (err error) {
		frozen.Replaced, err = c.writeFreeze(ctx, freeze.DeepCopy(), now)
		return err
	})
	if err != nil {
		return frozen, freezeError("writing", name, err)
	}
	if frozen.Freeze = report.DescribeFreeze(freeze, now); seesFleet {
		frozen.Clusters = []string{}
	}
	selecting := window.FreezesAt([]v1alpha1.Freeze{*freeze}, now)
	for _, cluster := range clusters {
		if len(selecting.Of(cluster)) > 0 {
			frozen.Clusters = append(frozen.Clusters, cluster.Name)
		}
	}
	return frozen, nil
}

// writeFreeze makes a new object in place of a Freeze that has ended, so that the Approvals to pass the old one do not count.
func (c *Client) writeFreeze(ctx context.Context, freeze *v1alpha1.Freeze, now time.Time) (replaced *report.Freeze, err error) {
	before, err := wiring.Find[v1alpha1.Freeze](ctx, c.Hub, client.ObjectKeyFromObject(freeze))
	switch {
	case err != nil:
		return nil, err
	case before == nil:
	case now.Before(before.Spec.Until.Time):
		replaced, before.Spec = new(report.DescribeFreeze(before.DeepCopy(), now)), freeze.Spec
		return replaced, c.Hub.Update(ctx, before)
	default:
		if err := c.Hub.Delete(ctx, before, client.Preconditions{UID: &before.UID, ResourceVersion: &before.ResourceVersion}); client.IgnoreNotFound(err) != nil {
			return nil, err
		}
	}
	return nil, c.Hub.Create(ctx, freeze)
}

// Unfreeze deletes a Freeze, and returns what it said.
func (c *Client) Unfreeze(ctx context.Context, name string) (report.Freeze, error) {
	freeze, err := c.findFreeze(ctx, name)
	if err != nil {
		return report.Freeze{}, err
	}
	if err := c.Hub.Delete(ctx, freeze, client.Preconditions{UID: &freeze.UID}); client.IgnoreNotFound(err) != nil {
		return report.Freeze{}, freezeError("deleting", name, err)
	}
	return report.DescribeFreeze(freeze, freeze.Spec.Until.Time), nil
}

// EndFreeze is Unfreeze for a Freeze that a person has seen. It refuses one that has been changed since.
func (c *Client) EndFreeze(ctx context.Context, seen report.Freeze) error {
	freeze, err := c.findFreeze(ctx, seen.Name)
	if err != nil {
		return err
	}
	if now := report.DescribeFreeze(freeze, seen.Until.Time); !now.Until.Equal(&seen.Until) || now.Reason != seen.Reason || now.Selector != seen.Selector {
		return fmt.Errorf("the Freeze %s has changed since the question was asked", seen.Name)
	}
	if err := c.Hub.Delete(ctx, freeze, client.Preconditions{ResourceVersion: &freeze.ResourceVersion}); client.IgnoreNotFound(err) != nil {
		return freezeError("deleting", seen.Name, err)
	}
	return nil
}

// Freezes lists the tenant's Freezes that have not ended.
func (c *Client) Freezes(ctx context.Context, now time.Time) ([]report.Freeze, error) {
	freezes, err := report.ReadFreezes(ctx, c.Hub, c.Tenant, now)
	if err == nil && len(freezes.Freezes) == 0 {
		err = c.checkTenantExists(ctx)
	}
	return append([]report.Freeze{}, freezes.Describe()...), err
}

func (c *Client) findFreeze(ctx context.Context, name string) (*v1alpha1.Freeze, error) {
	freeze, err := wiring.Find[v1alpha1.Freeze](ctx, c.Hub, c.key(name))
	if err == nil && freeze == nil {
		err = errkind.BadInput.Errorf("tenant %s has no Freeze %q; `slipway freezes` lists those it has", c.Tenant, name)
	}
	return freeze, err
}

func freezeError(doing, name string, err error) error {
	switch {
	case apierrors.IsForbidden(err):
		return fmt.Errorf("this needs an approver's or an owner's rights: %w", err)
	case apierrors.IsInvalid(err):
		return errkind.BadInput.Wrap(err)
	}
	return fmt.Errorf("%s Freeze %s: %w", doing, name, err)
}
