package status

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/slipway/slipway/internal/sandbox/node/lifecycle"
)

// owned matches the conditions that only the node writes.
func owned(kind corev1.PodConditionType) bool {
	return slices.Contains([]corev1.PodConditionType{
		corev1.PodScheduled, corev1.PodInitialized, corev1.PodReady, corev1.ContainersReady, corev1.PodReadyToStartContainers,
		corev1.PodResizePending, corev1.PodResizeInProgress, corev1.AllContainersRestarting, lifecycle.Simulated,
	}, kind)
}

// ours matches the owned conditions, and the one that is shared with those who evict pods.
func ours(kind corev1.PodConditionType) bool { return owned(kind) || kind == corev1.DisruptionTarget }

// merge returns what the server's status should become. Busy says that containers
// may be running: controllers take a terminal phase to mean that they are not.
func merge(server, local *corev1.PodStatus, busy bool, now metav1.Time) *corev1.PodStatus {
	merged := local.DeepCopy()
	ends := lifecycle.Terminal(local.Phase) && !lifecycle.Terminal(server.Phase)
	if ends && busy {
		merged.Phase, merged.Reason, merged.Message = server.Phase, server.Reason, server.Message
	}

	// The server's order is kept, or every patch would restate it.
	merged.Conditions = slices.DeleteFunc(slices.Clone(server.Conditions), func(c corev1.PodCondition) bool {
		return owned(c.Type) && lifecycle.Condition(local.Conditions, c.Type) == nil
	})
	for _, c := range local.Conditions {
		if owned(c.Type) || ours(c.Type) && ends && !busy {
			lifecycle.SetCondition(merged, c)
		}
	}
	if lifecycle.Terminal(merged.Phase) {
		withdrawReadiness(merged, server, now)
	}

	merged.ObservedGeneration = max(local.ObservedGeneration, server.ObservedGeneration)
	merged.QOSClass, merged.NominatedNodeName = server.QOSClass, server.NominatedNodeName
	copyClaims(merged, server)
	return merged
}

// withdrawReadiness makes a terminal status say that the pod is not ready.
func withdrawReadiness(merged, server *corev1.PodStatus, now metav1.Time) {
	for _, unready := range lifecycle.Readiness(&corev1.PodSpec{}, merged, nil) {
		unready.LastTransitionTime, unready.ObservedGeneration = now, merged.ObservedGeneration
		for _, known := range [][]corev1.PodCondition{server.Conditions, merged.Conditions} {
			if c := lifecycle.Condition(known, unready.Type); c != nil && c.Status == unready.Status {
				unready.LastTransitionTime, unready.ObservedGeneration = c.LastTransitionTime, c.ObservedGeneration
			}
		}
		lifecycle.SetCondition(merged, unready)
	}
}

// copyClaims copies the statuses of resource claims, which the control plane writes.
func copyClaims(to, from *corev1.PodStatus) {
	to.ResourceClaimStatuses = from.ResourceClaimStatuses
	to.ExtendedResourceClaimStatus = from.ExtendedResourceClaimStatus
	to.NodeAllocatableResourceClaimStatuses = from.NodeAllocatableResourceClaimStatuses
}

// equal reports whether two normalised statuses say the same, as far as the node has a say.
func equal(a, b *corev1.PodStatus) bool {
	restA, restB := *a, *b
	restA.Conditions, restB.Conditions = nil, nil
	copyClaims(&restA, &restB)
	return holds(a, b.Conditions) && holds(b, a.Conditions) && equality.Semantic.DeepEqual(restA, restB)
}

// holds reports whether a status has each of the node's conditions in a list.
func holds(status *corev1.PodStatus, conditions []corev1.PodCondition) bool {
	return !slices.ContainsFunc(conditions, func(want corev1.PodCondition) bool {
		got := lifecycle.Condition(status.Conditions, want.Type)
		return ours(want.Type) && (got == nil || got.Status != want.Status || got.Reason != want.Reason || got.Message != want.Message)
	})
}
