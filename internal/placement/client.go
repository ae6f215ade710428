// Package placement is what a person can ask of a placement. The command line and the dashboard both call it, so each
// command is checked in one place. Its errors are classified by package errkind.
package placement

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/content"
	"github.com/slipway/slipway/internal/controller/wiring"
	"github.com/slipway/slipway/internal/errkind"
	"github.com/slipway/slipway/internal/hub/schedule"
	"github.com/slipway/slipway/internal/hub/stage"
	"github.com/slipway/slipway/internal/placement/report"
)

// Client acts on one tenant's placements, with the rights of its Hub.
type Client struct {
	Hub client.Client
	// Config reaches the same hub, for watches.
	Config *rest.Config
	Tenant string
}

func (c *Client) key(name string) client.ObjectKey {
	return client.ObjectKey{Namespace: c.Tenant, Name: name}
}

func noTenant(name string) error {
	return errkind.BadInput.Errorf("there is no Tenant %q; `kubectl get tenants` lists them", name)
}

// CheckTenant fails if the user may see the fleet, and the Tenant does not exist.
func (c *Client) CheckTenant(fleet *report.Fleet) error {
	if fleet != nil && fleet.Tenant == nil {
		return noTenant(c.Tenant)
	}
	return nil
}

// Get reads a placement that must exist, with the fleet and the Freezes.
func (c *Client) Get(ctx context.Context, name string) (*report.Snapshot, error) {
	snapshot, err := c.get(ctx, name, true)
	if err != nil {
		return nil, err
	}
	return snapshot, snapshot.AddFreezes(ctx, c.Hub, time.Now())
}

func (c *Client) get(ctx context.Context, name string, withFleet bool) (*report.Snapshot, error) {
	snapshot, err := report.Read(ctx, c.Hub, c.key(name), withFleet)
	if err == nil && snapshot.Placement == nil {
		return nil, errkind.BadInput.Errorf("tenant %s has no placement %q; `slipway status` lists those it has", c.Tenant, name)
	}
	return snapshot, err
}

// List summarises the tenant's placements, in order of name.
func (c *Client) List(ctx context.Context) ([]report.Summary, error) {
	var placements v1alpha1.PlacementList
	if err := c.Hub.List(ctx, &placements, client.InNamespace(c.Tenant)); err != nil {
		return nil, fmt.Errorf("listing placements: %w", err)
	}
	if len(placements.Items) == 0 {
		if err := c.checkTenantExists(ctx); err != nil {
			return nil, err
		}
	}
	summaries := make([]report.Summary, len(placements.Items))
	for i := range placements.Items {
		summaries[i] = report.Summarise(&placements.Items[i])
	}
	slices.SortFunc(summaries, func(a, b report.Summary) int { return cmp.Compare(a.Name, b.Name) })
	return summaries, nil
}

// checkTenantExists keeps a mistyped tenant from looking like an idle one. Not everyone may read Tenants, so it ignores other errors.
func (c *Client) checkTenantExists(ctx context.Context) error {
	if _, err := c.tenant(ctx); errkind.Of(err) == errkind.BadInput {
		return err
	}
	return nil
}

func (c *Client) tenant(ctx context.Context) (*v1alpha1.Tenant, error) {
	tenant, err := wiring.Find[v1alpha1.Tenant](ctx, c.Hub, client.ObjectKey{Name: c.Tenant})
	if err == nil && tenant == nil {
		err = noTenant(c.Tenant)
	}
	return tenant, err
}

// Clusters lists the tenant's clusters in release order.
func (c *Client) Clusters(ctx context.Context) ([]report.Member, error) {
	clusters, err := c.memberClusters(ctx)
	return report.Members(clusters), err
}

func (c *Client) memberClusters(ctx context.Context) ([]*v1alpha1.MemberCluster, error) {
	tenant, err := c.tenant(ctx)
	if err != nil {
		return nil, err
	}
	var all v1alpha1.MemberClusterList
	if err := c.Hub.List(ctx, &all); err != nil {
		return nil, fmt.Errorf("listing clusters: %w", err)
	}
	return stage.ClustersOf(tenant, all.Items)
}

// Choice says why a placement has or has not chosen each of the tenant's clusters. It runs
// the hub's scheduler, since no object could hold a reason for every cluster of a large fleet.
func Choice(snapshot *report.Snapshot) (choice schedule.Choice, err error) {
	switch {
	case snapshot.Fleet == nil:
		return choice, errors.New("this needs the right to read Tenants, MemberClusters, Schedules and Works")
	case snapshot.Fleet.Tenant == nil:
		return choice, noTenant(snapshot.Key.Namespace)
	}
	if choice, err = snapshot.Fleet.Choose(snapshot.Placement.Spec.Policy); err != nil {
		err = fmt.Errorf("cannot use %w", err)
	}
	return choice, err
}

// Variants are those that a Placement declares. It has none if it does not exist.
func (c *Client) Variants(ctx context.Context, name string) ([]v1alpha1.Variant, error) {
	placement, err := wiring.Find[v1alpha1.Placement](ctx, c.Hub, c.key(name))
	if placement == nil {
		return nil, err
	}
	return placement.Spec.Variants, nil
}

// Namespace is where a placement's objects go if they name none: that of the release which its clusters run, or are moving to.
func (c *Client) Namespace(ctx context.Context, name string) (string, error) {
	snapshot, err := report.Read(ctx, c.Hub, c.key(name), false)
	if err != nil {
		return "", err
	}
	var digests []v1alpha1.Digest
	if current := snapshot.Current(); current != nil {
		digests = current.Spec.Content.Digests()
	} else if snapshot.Placement != nil && snapshot.Placement.Spec.Content != nil {
		digests = snapshot.Placement.Spec.Content.Digests()
	}
	if len(digests) == 0 {
		return metav1.NamespaceDefault, nil
	}
	index, err := content.FetchIndex(ctx, c.Hub, c.Tenant, digests[0])
	switch {
	case apierrors.IsNotFound(err):
		return "", errkind.BadInput.Errorf("the content of %s is gone from the hub, and its namespace with it; name the namespace", name)
	case err != nil:
		return "", fmt.Errorf("finding the namespace of %s: %w", name, err)
	}
	return index.Namespace, nil
}
