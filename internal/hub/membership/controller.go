// Package membership is the hub's controller for MemberClusters.
package membership

import (
	"context"
	"errors"
	"sync"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/wiring"
	"github.com/slipway/slipway/internal/hub/membership/plan"
)

// Controller declares the controller.
func Controller(env wiring.Environment) wiring.Controller {
	observer := &observer{clock: env.Clock, renewals: map[string]renewal{}}
	inItsNamespace := wiring.Keys(func(object client.Object) (client.ObjectKey, bool) { return clusterOf(object.GetNamespace()) })
	return wiring.Controller{
		Name:       "membership",
		Reconciler: wiring.Planned(env, observer.observe, plan.Plan),
		Workers:    4,
		Watches: []wiring.Watch{
			{Side: wiring.Hub, Kind: &v1alpha1.MemberCluster{}, Keys: wiring.Itself},
			{Side: wiring.Hub, Kind: &corev1.Namespace{}, Keys: wiring.Keys(func(object client.Object) (client.ObjectKey, bool) { return clusterOf(object.GetName()) })},
			{Side: wiring.Hub, Kind: &corev1.ServiceAccount{}, Keys: inItsNamespace},
			{Side: wiring.Hub, Kind: &rbacv1.RoleBinding{}, Keys: inItsNamespace},
			{Side: wiring.Hub, Kind: &coordinationv1.Lease{}, Keys: inItsNamespace},
			newWorkWatch(env.API),
		},
		Indexes: activityIndexes(),
	}
}

func clusterOf(namespace string) (client.ObjectKey, bool) {
	cluster, ok := v1alpha1.ClusterOfNamespace(namespace)
	return client.ObjectKey{Name: cluster}, ok
}

// observer times Leases by the hub's clock, so that an agent's clock does not matter.
type observer struct {
	clock clock.PassiveClock

	mu       sync.Mutex
	renewals map[string]renewal
}

type renewal struct {
	reported time.Time // by the agent
	seen     time.Time // by the hub
	// newWorkAt is the planner's NewWorkAt.
	newWorkAt time.Time
}

func (o *observer) observe(ctx context.Context, hub wiring.API, key client.ObjectKey) (plan.Observed, error) {
	var observed plan.Observed
	var errs [6]error
	var works activity
	namespace := v1alpha1.MemberNamespace(key.Name)
	in := func(name string) client.ObjectKey { return client.ObjectKey{Namespace: namespace, Name: name} }
	observed.Cluster, errs[0] = wiring.Find[v1alpha1.MemberCluster](ctx, hub, key)
	observed.Namespace, errs[1] = wiring.Find[corev1.Namespace](ctx, hub, client.ObjectKey{Name: namespace})
	observed.Account, errs[2] = wiring.Find[corev1.ServiceAccount](ctx, hub, in(v1alpha1.MemberServiceAccount))
	observed.Binding, errs[3] = wiring.Find[rbacv1.RoleBinding](ctx, hub, in(plan.BindingName))
	observed.Lease, errs[4] = wiring.Find[coordinationv1.Lease](ctx, hub, in(v1alpha1.LeaseName))
	works, errs[5] = readActivity(ctx, hub, namespace)
	if err := errors.Join(errs[:]...); err != nil {
		return observed, err
	}
	last := o.lastRenewal(key.Name, observed.Cluster, observed.Lease, works.hasNewWork)
	observed.RenewedAt, observed.NewWorkAt, observed.IsIdle = last.seen, last.newWorkAt, works.isIdle
	return observed, nil
}

// lastRenewal cannot know when a Lease was renewed before this hub started, so it goes by
// the cluster's status: a held Lease gets its whole duration again, and any
// other stays expired until it is renewed. The first status that it reads may be an old one.
func (o *observer) lastRenewal(name string, cluster *v1alpha1.MemberCluster, lease *coordinationv1.Lease, hasNewWork bool) renewal {
	o.mu.Lock()
	defer o.mu.Unlock()
	if cluster == nil {
		delete(o.renewals, name)
		return renewal{}
	}
	now := o.clock.Now()
	last, known := o.renewals[name]
	var reported time.Time
	if lease != nil && lease.Spec.RenewTime != nil {
		reported = lease.Spec.RenewTime.Time
	}
	if known && !last.reported.Equal(reported) || last.seen.IsZero() && cluster.Reachable() {
		last = renewal{seen: now}
	}
	if hasNewWork && last.newWorkAt.IsZero() {
		last.newWorkAt = now
	}
	last.reported = reported
	o.renewals[name] = last
	return last
}
