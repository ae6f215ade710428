package plan

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/planning"
	"github.com/slipway/slipway/internal/objects/podstatus"
	"github.com/slipway/slipway/internal/phrase"
)

// RestartPending reports whether pods may have to be evicted. Plan must then be given pods that are not stale.
func RestartPending(rollout *v1alpha1.Rollout) bool {
	return rollout.Spec.RestartAt != nil && !rollout.Spec.RestartAt.Equal(rollout.Status.RestartedAt)
}

// restartSurge is the extra pod that starts before a single pod is evicted, unless maxUnavailable allows an outage.
func restartSurge(s state) int32 {
	isToBeEvicted := func(pod *corev1.Pod) bool {
		_, ready := podstatus.ReadySince(pod)
		return ready && pod.CreationTimestamp.Before(s.restartAt)
	}
	if s.replicas != 1 || s.maxUnavailable > 0 || s.stable == nil || s.restartAt == nil || s.now.Before(s.restartAt.Time) || !slices.ContainsFunc(s.stable.pods, isToBeEvicted) {
		return 0
	}
	return 1
}

// restart evicts the pods that are older than restartAt: within maxUnavailable, but
// at least one at a time. A PodDisruptionBudget may refuse an eviction.
func restart(rollout *v1alpha1.Rollout, s state, next change) (restartedAt *metav1.Time, r result) {
	if s.restartAt == nil {
		return rollout.Status.RestartedAt, result{}
	}
	var old []*corev1.Pod
	var wanted, running, unavailable int32
	isChanging := len(next.actions) > 0
	for _, v := range s.versions {
		wanted, running, unavailable = wanted+v.size, running+int32(len(v.pods)), unavailable+v.size-v.available
		isChanging = isChanging || next.sizes[v] != v.size || int32(len(v.pods)) > v.size
		for _, pod := range v.pods {
			if pod.CreationTimestamp.Before(s.restartAt) {
				old = append(old, pod)
			}
			if since, ready := podstatus.ReadySince(pod); ready && rollout.Spec.MinReadySeconds > 0 { // No event says when a pod becomes available.
				r.timers = append(r.timers, since.Add(seconds(rollout.Spec.MinReadySeconds)))
			}
		}
	}
	if s.now.Before(s.restartAt.Time) {
		return rollout.Status.RestartedAt, result{timers: append(r.timers, s.restartAt.Time)}
	}
	// Until the last replacement is available, the ReplicaSets' counts may be from before the evictions.
	isCounted := !slices.ContainsFunc(s.versions, func(v *version) bool {
		return v.set != nil && v.available < min(v.size, v.set.Status.AvailableReplicas)
	})
	if len(old) == 0 && (s.updating() && isCounted || running >= wanted && s.stable.available >= s.replicas) {
		return s.restartAt, r
	}
	// An update by pod ratio may already have used up maxUnavailable.
	spare := max(1, s.maxUnavailable) - unavailable - max(0, s.replicas+restartSurge(s)-wanted)
	for _, pod := range old {
		_, ready := podstatus.ReadySince(pod)
		if ready {
			spare--
		}
		if !isChanging && (!ready || spare >= 0) {
			r.actions = append(r.actions, planning.Action{Verb: planning.Evict, Object: pod, Reason: "It is older than restartAt"})
		}
	}
	return rollout.Status.RestartedAt, chain(r, waitFor(v1alpha1.ReasonRestarting, "Restarting: %s to go", phrase.Count(len(old), "pod")))
}
