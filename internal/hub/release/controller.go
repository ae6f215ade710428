// Package release is the hub's controller for Placements. It alone writes their
// statuses and their Releases', and their Schedules, Works and content grants.
package release

import (
	"context"
	"fmt"
	"maps"
	"slices"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/wiring"
	"github.com/slipway/slipway/internal/hub/release/plan"
	"github.com/slipway/slipway/internal/hub/schedule"
)

// byPlacement indexes objects by the key of the Placement that they serve.
const byPlacement = "placement"

// Controllers declares the controller, and the two that run its slow jobs.
func Controllers(env wiring.Environment, objects HubObjects) []wiring.Controller {
	jobs, jobController := newJobQueue("render")
	rollbackJobs, rollbackJobController := newJobQueue("render-stable")
	r := &reconciler{
		Environment: env, objects: objects, jobs: jobs, rollbackJobs: rollbackJobs,
		memory:    &memory{placements: map[client.ObjectKey]*placementMemory{}, renewed: sets.New[string]()},
		rollbacks: &rollbacks{expected: sets.New[client.ObjectKey](), running: sets.New[client.ObjectKey]()},
		writes:    wiring.NewFirstSeen(env.Clock, statusVersions),
	}
	everyPlacement := placementsThat(env.API, func(*v1alpha1.Placement, client.Object) bool { return true })
	chooseByProperties := placementsThat(env.API, func(p *v1alpha1.Placement, _ client.Object) bool { return schedule.UsesProperties(p.Spec.Policy) })
	// One whose cached status is behind is woken when that catches up.
	mayAwaitRenewal := placementsThat(env.API, func(p *v1alpha1.Placement, _ client.Object) bool {
		return p.Status.Phase == v1alpha1.PhaseProgressing || len(p.Status.InFlight) > 0
	})
	ofTenant := placementsThat(env.API, func(p *v1alpha1.Placement, tenant client.Object) bool { return p.Namespace == tenant.GetName() })
	inNamespace := placementsThat(env.API, func(p *v1alpha1.Placement, freeze client.Object) bool { return p.Namespace == freeze.GetNamespace() })
	controller := wiring.Controller{
		Name:       "release",
		Reconciler: r,
		Workers:    4,
		Feed:       r,
		Watches: []wiring.Watch{
			{Side: wiring.Hub, Kind: &v1alpha1.Placement{}, Keys: wiring.Itself},
			{Side: wiring.Hub, Kind: &v1alpha1.MemberCluster{}, Keys: everyPlacement, Matters: changesStaging},
			{Side: wiring.Hub, Kind: &v1alpha1.MemberCluster{}, Keys: chooseByProperties, Matters: changesProperties},
			{Side: wiring.Hub, Kind: &coordinationv1.Lease{}, Keys: mayAwaitRenewal, Matters: r.memory.noteRenewal},
			{Side: wiring.Hub, Kind: &v1alpha1.Tenant{}, Keys: ofTenant},
			sourceWatch(env.API),
			{Side: wiring.Hub, Kind: &v1alpha1.Freeze{}, Keys: inNamespace},
			{Side: wiring.Hub, Kind: &corev1.Secret{}, Keys: r.memory.placementsThatUse, Matters: func(_, _ client.Object) bool { return false }},
		},
	}
	controller.Watches = append(controller.Watches, r.rollbacks.watches()...)
	for _, kind := range []client.Object{&v1alpha1.Release{}, &v1alpha1.Schedule{}, &v1alpha1.Approval{}, &v1alpha1.Work{}, &rbacv1.Role{}, &rbacv1.RoleBinding{}} {
		controller.Watches = append(controller.Watches, wiring.Watch{Side: wiring.Hub, Kind: kind, Keys: wiring.Keys(placementOf)})
		controller.Indexes = append(controller.Indexes, wiring.Index{Side: wiring.Hub, Kind: kind, Name: byPlacement, AcrossNamespaces: true, Values: func(object client.Object) []string {
			if key, ok := placementOf(object); ok {
				return []string{key.String()}
			}
			return nil
		}})
	}
	watchRelated(&controller, env.API)
	return []wiring.Controller{controller, jobController, rollbackJobController}
}

// placementOf goes by names, which unlike labels cannot be edited away.
func placementOf(object client.Object) (client.ObjectKey, bool) {
	key := client.ObjectKey{Namespace: object.GetNamespace()}
	var ok bool
	switch object := object.(type) {
	case *v1alpha1.Work:
		_, ok = v1alpha1.ClusterOfNamespace(object.Namespace)
		key.Namespace, key.Name = v1alpha1.SplitWorkName(object.Name)
	case *v1alpha1.Release:
		key.Name, ok = object.PlacementName()
	case *v1alpha1.Schedule:
		key.Name, ok = object.PlacementName()
	case *v1alpha1.Approval:
		key.Name, ok = object.Spec.Placement, true
	default:
		key.Name, ok = plan.PlacementOfGrant(object.GetName())
	}
	return key, ok && key.Name != ""
}

func changesStaging(before, after client.Object) bool {
	a, isCluster := before.(*v1alpha1.MemberCluster)
	b, _ := after.(*v1alpha1.MemberCluster)
	return !isCluster || a.Reachable() != b.Reachable() || a.Generation != b.Generation || !a.DeletionTimestamp.Equal(b.DeletionTimestamp) ||
		!equality.Semantic.DeepEqual(a.Labels, b.Labels)
}

// placementsThat wakes the Placements that an object concerns.
func placementsThat(hub client.Reader, concerned func(*v1alpha1.Placement, client.Object) bool) wiring.KeysFunc {
	return func(ctx context.Context, object client.Object) ([]client.ObjectKey, error) {
		var list v1alpha1.PlacementList
		if err := hub.List(ctx, &list, client.UnsafeDisableDeepCopy); err != nil {
			return nil, fmt.Errorf("listing Placements: %w", err)
		}
		return wiring.KeysOf(slices.DeleteFunc(list.Items, func(p v1alpha1.Placement) bool { return !concerned(&p, object) })), nil
	}
}

func changesProperties(before, after client.Object) bool {
	return !maps.Equal(before.(*v1alpha1.MemberCluster).Status.Properties, after.(*v1alpha1.MemberCluster).Status.Properties)
}
