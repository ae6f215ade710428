package plan

import (
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/conditions"
	"github.com/slipway/slipway/internal/controller/planning"
)

// IsExtended reports whether an agent holds its Lease, which may be nil, for longer than usual because its cluster is idle.
func IsExtended(lease *coordinationv1.Lease) bool {
	return lease != nil && lease.Annotations[v1alpha1.ExtendedAnnotation] == "true"
}

func durationOf(lease *coordinationv1.Lease) time.Duration {
	return time.Duration(*lease.Spec.LeaseDurationSeconds) * time.Second
}

// liveness also returns when a held Lease will expire.
func liveness(observed Observed, now time.Time) (v1alpha1.Cause, time.Time) {
	lease := observed.Lease
	if lease == nil || lease.Spec.RenewTime == nil || lease.Spec.LeaseDurationSeconds == nil {
		return conditions.Causef(v1alpha1.ReasonWaitingForAgent, "No agent has reported yet; see that it runs, or install it with `slipway join %s`", observed.Cluster.Name), time.Time{}
	}
	duration := durationOf(lease)
	expiry := observed.RenewedAt.Add(duration)
	// An agent renews an extended Lease as soon as one of its Works changes. It gets the usual duration for that.
	if sooner := observed.NewWorkAt.Add(duration / v1alpha1.LeaseExtension); IsExtended(lease) && !observed.NewWorkAt.IsZero() && sooner.Before(expiry) {
		expiry = sooner
	}
	// Only a renewal makes a cluster reachable again. A hub that saw the last one late, such as a replaced leader, would think otherwise.
	if now.Before(expiry) && !lease.Spec.RenewTime.Equal(observed.Cluster.Status.LastRenewTime) {
		return conditions.Causef(v1alpha1.ReasonLeaseHeld, "The agent holds its Lease"), expiry
	}
	return conditions.Causef(v1alpha1.ReasonClusterUnreachable, "The agent last renewed its Lease at %s", lease.Spec.RenewTime.UTC().Format(time.RFC3339)), time.Time{}
}

// markIdle tells an agent whether it may extend its Lease. An agent that gets a new Work removes the mark itself, which saves a write.
func markIdle(observed Observed) []planning.Action {
	if metav1.HasAnnotation(observed.Lease.ObjectMeta, v1alpha1.IdleAnnotation) == observed.IsIdle || observed.NewWorkAt.After(observed.RenewedAt) {
		return nil
	}
	return []planning.Action{planning.EditMetadata(observed.Lease, "", func(lease *coordinationv1.Lease) {
		if delete(lease.Annotations, v1alpha1.IdleAnnotation); observed.IsIdle {
			metav1.SetMetaDataAnnotation(&lease.ObjectMeta, v1alpha1.IdleAnnotation, "true")
		}
	})}
}
