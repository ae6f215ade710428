package plan

import (
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/conditions"
	"github.com/slipway/slipway/internal/objects/podstatus"
	"github.com/slipway/slipway/internal/phrase"
)

func isActive(pod *corev1.Pod) bool {
	return pod.DeletionTimestamp == nil && pod.Status.Phase != corev1.PodFailed && pod.Status.Phase != corev1.PodSucceeded
}

func countAvailable(pods []*corev1.Pod, minReadySeconds int32, now time.Time) (count int32) {
	for _, pod := range pods {
		if since, ready := podstatus.ReadySince(pod); ready && (minReadySeconds == 0 || !now.Before(since.Add(seconds(minReadySeconds)))) {
			count++
		}
	}
	return count
}

// checkPods blocks while a version has too few available pods, and says why if that is known.
func checkPods(v *version, want int32, s state) v1alpha1.Cause {
	return checkPodsOf("Revision "+v.hash, v, want, s)
}

func checkPodsOf(subject string, v *version, want int32, s state) v1alpha1.Cause {
	if v.available >= want {
		return v1alpha1.Cause{}
	}
	cause := conditions.Causef(v1alpha1.ReasonWaitingForPods, "%s has %d of %s available", subject, v.available, phrase.Count(want, "pod"))
	if cause.Pod = podCause(v, s); cause.Pod.Name == "" && replicaFailure(v) != "" {
		cause.Message += "; " + replicaFailure(v)
	}
	return cause
}

// podCause is zero if a version's pods may simply be starting. A pod that has not passed a
// probe is named once it has had time to, or half of the progress deadline has passed.
func podCause(v *version, s state) v1alpha1.PodCause {
	if s.now.Before(v.problem.From) && !s.stableTimedOut {
		return v1alpha1.PodCause{}
	}
	return v.problem.PodCause
}

// replicaFailure says why a version's ReplicaSet cannot create pods, if it cannot.
func replicaFailure(v *version) string {
	if v.set != nil {
		for _, condition := range v.set.Status.Conditions {
			if condition.Type == appsv1.ReplicaSetReplicaFailure && condition.Status == corev1.ConditionTrue {
				return condition.Message
			}
		}
	}
	return ""
}

// withStablePods adds stable's missing pods to a wait that they may be causing.
func withStablePods(wait v1alpha1.Cause, t target, s state) v1alpha1.Cause {
	if s.stable != nil && s.stable.available < t.stable {
		pods := checkPods(s.stable, t.stable, s)
		wait.Message, wait.Pod = wait.Message+". "+pods.Message, pods.Pod
	}
	return wait
}
