// Package tenancy is the hub's controller for the status of Tenants. What a
// Tenant allows is enforced where Works are written, in package release.
package tenancy

import (
	"context"
	"fmt"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/wiring"
	"github.com/slipway/slipway/internal/hub/tenancy/plan"
)

// minInterval rate-limits the controller, since every cluster that joins wakes it, and each pass reads them all.
const minInterval = time.Second

// Controller declares the controller.
func Controller(env wiring.Environment) wiring.Controller {
	everyTenant := func(ctx context.Context, _ client.Object) ([]client.ObjectKey, error) {
		var tenants v1alpha1.TenantList
		if err := env.API.List(ctx, &tenants, client.UnsafeDisableDeepCopy); err != nil {
			return nil, fmt.Errorf("listing Tenants: %w", err)
		}
		return wiring.KeysOf(tenants.Items), nil
	}
	return wiring.Controller{
		Name:       "tenancy",
		Reconciler: wiring.Paced(env.Clock, minInterval, wiring.Planned(env, observe, plan.Plan)),
		Watches: []wiring.Watch{
			{Side: wiring.Hub, Kind: &v1alpha1.Tenant{}, Keys: wiring.Itself},
			{Side: wiring.Hub, Kind: &v1alpha1.MemberCluster{}, Keys: everyTenant},
		},
	}
}

func observe(ctx context.Context, hub wiring.API, key client.ObjectKey) (plan.Observed, error) {
	tenant, err := wiring.Find[v1alpha1.Tenant](ctx, hub, key)
	if err != nil {
		return plan.Observed{}, err
	}
	var clusters v1alpha1.MemberClusterList
	if err := hub.List(ctx, &clusters, client.UnsafeDisableDeepCopy); err != nil {
		return plan.Observed{}, fmt.Errorf("listing clusters: %w", err)
	}
	return plan.Observed{Tenant: tenant, Clusters: clusters.Items}, nil
}
