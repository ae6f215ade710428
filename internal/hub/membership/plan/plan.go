// Package plan decides what a MemberCluster has on the hub, and whether it is
// reachable. It is pure.
package plan

import (
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/conditions"
	"github.com/slipway/slipway/internal/controller/planning"
	"github.com/slipway/slipway/internal/hub/rbac"
)

// BindingName is the name of an agent's RoleBinding, and of the ClusterRole that it binds.
const BindingName = "slipway:member"

// Observed is one cluster's objects on the hub. Each is nil if there is none.
type Observed struct {
	Cluster   *v1alpha1.MemberCluster
	Namespace *corev1.Namespace
	Account   *corev1.ServiceAccount
	Binding   *rbacv1.RoleBinding
	Lease     *coordinationv1.Lease
	// RenewedAt is when the Lease was last renewed, by the hub's own clock.
	RenewedAt time.Time
	// NewWorkAt, unless zero, is when the hub first saw since then a change of a Work that the agent had not reported on.
	NewWorkAt time.Time
	// IsIdle is set if the cluster is in no release.
	IsIdle bool
}

// Plan returns the next writes for a cluster. Its namespace belongs to it, so
// deleting the cluster deletes its Works, and that leaves its workloads running.
func Plan(observed Observed, now time.Time) planning.Plan {
	var plan planning.Plan
	cluster := observed.Cluster
	if cluster == nil || cluster.DeletionTimestamp != nil {
		return plan
	}
	namespace := v1alpha1.MemberNamespace(cluster.Name)

	cause, expiry := liveness(observed, now)
	plan.Wake = expiry
	updated := cluster.DeepCopy()
	updated.Status.Namespace, updated.Status.Properties = namespace, properties(cluster.Status.Properties, observed.Lease)
	updated.Status.Observation = conditions.Observe(cluster.Status.Observation, cluster.Generation, cause, now)
	if updated.Status.LastRenewTime = nil; cause.Reason == v1alpha1.ReasonClusterUnreachable {
		updated.Status.LastRenewTime = observed.Lease.Spec.RenewTime
	}
	if !equality.Semantic.DeepEqual(updated.Status, cluster.Status) {
		plan.Then(planning.Action{Verb: planning.UpdateStatus, Object: updated, Reason: cause.Message})
	}

	meta := func(namespace, name string) metav1.ObjectMeta {
		return metav1.ObjectMeta{Namespace: namespace, Name: name, Labels: map[string]string{v1alpha1.ClusterLabel: cluster.Name}}
	}
	switch {
	case observed.Namespace == nil:
		made := &corev1.Namespace{ObjectMeta: meta("", namespace)}
		made.OwnerReferences = []metav1.OwnerReference{{
			APIVersion: v1alpha1.GroupVersion.String(), Kind: "MemberCluster", Name: cluster.Name, UID: cluster.UID, Controller: new(true),
		}}
		plan.Then(planning.Action{Verb: planning.Create, Object: made, Reason: "The cluster joined"})
	case observed.Namespace.DeletionTimestamp != nil:
		return plan // It is made again once it has gone.
	}
	if observed.Account == nil {
		plan.Then(planning.Action{Verb: planning.Create, Object: &corev1.ServiceAccount{ObjectMeta: meta(namespace, v1alpha1.MemberServiceAccount)}})
	}
	plan.Then(rbac.EnsureBinding(observed.Binding, &rbacv1.RoleBinding{
		ObjectMeta: meta(namespace, BindingName),
		RoleRef:    rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "ClusterRole", Name: BindingName},
		Subjects:   []rbacv1.Subject{rbac.MemberSubject(cluster.Name)},
	}, "")...)
	// The Lease comes last, so that its presence tells an agent that it may start.
	if observed.Lease == nil {
		plan.Then(planning.Action{Verb: planning.Create, Object: &coordinationv1.Lease{ObjectMeta: meta(namespace, v1alpha1.LeaseName)}})
	} else if cause.Reason == v1alpha1.ReasonLeaseHeld {
		plan.Then(markIdle(observed)...)
		// No event says that a release is on its way to the cluster, so the hub looks as often as usual renewals would make it.
		if IsExtended(observed.Lease) {
			plan.WakeBy(now.Add(durationOf(observed.Lease) / v1alpha1.LeaseExtension / 2))
		}
	}
	return plan
}
