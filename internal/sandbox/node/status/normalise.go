package status

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/slipway/slipway/internal/sandbox/node/lifecycle"
)

// messageBudget is the bytes of termination message that a pod's containers share.
const messageBudget = 12 << 10

// carryOver gives a status what must survive from the one before it.
func carryOver(next, last *corev1.PodStatus, now metav1.Time) {
	next.StartTime = cmp.Or(last.StartTime, next.StartTime, &now).DeepCopy()
	next.ObservedGeneration = max(next.ObservedGeneration, last.ObservedGeneration)
	if next.VolumeHealth == nil && last.VolumeHealth != nil {
		next.VolumeHealth = last.DeepCopy().VolumeHealth
	}
	for i := range next.Conditions {
		c := &next.Conditions[i]
		if !ours(c.Type) {
			continue
		}
		c.LastTransitionTime = now
		if before := lifecycle.Condition(last.Conditions, c.Type); before != nil && before.Status == c.Status {
			c.LastTransitionTime = before.LastTransitionTime
		}
	}
}

// normalise puts a status into the form in which the server gives it back.
func normalise(spec *corev1.PodSpec, status *corev1.PodStatus) {
	toSeconds(status.StartTime)
	for i := range status.Conditions {
		toSeconds(&status.Conditions[i].LastProbeTime, &status.Conditions[i].LastTransitionTime)
	}
	share := messageBudget / max(1, len(spec.InitContainers)+len(spec.Containers)+len(spec.EphemeralContainers))
	for c := range containers(status) {
		normaliseState(c.State, share)
		normaliseState(c.LastTerminationState, share)
	}

	byName := func(a, b corev1.ContainerStatus) int { return strings.Compare(a.Name, b.Name) }
	slices.SortStableFunc(status.ContainerStatuses, byName)
	slices.SortStableFunc(status.EphemeralContainerStatuses, byName)
	position := func(c corev1.ContainerStatus) int {
		return slices.IndexFunc(spec.InitContainers, func(init corev1.Container) bool { return init.Name == c.Name })
	}
	slices.SortStableFunc(status.InitContainerStatuses, func(a, b corev1.ContainerStatus) int { return cmp.Compare(position(a), position(b)) })
}

func normaliseState(state corev1.ContainerState, messageBytes int) {
	if running := state.Running; running != nil {
		toSeconds(&running.StartedAt)
	}
	if waiting := state.Waiting; waiting != nil {
		waiting.Message = strings.ToValidUTF8(waiting.Message, "")
	}
	if ended := state.Terminated; ended != nil {
		toSeconds(&ended.StartedAt, &ended.FinishedAt)
		// JSON cannot carry half a character, so the server's copy would differ for ever.
		ended.Message = strings.ToValidUTF8(ended.Message[:min(len(ended.Message), messageBytes)], "")
	}
}

func toSeconds(times ...*metav1.Time) {
	for _, t := range times {
		if t != nil {
			*t = t.Rfc3339Copy()
		}
	}
}

// containers yields the status of every container, to read or to edit.
func containers(status *corev1.PodStatus) iter.Seq[*corev1.ContainerStatus] {
	return func(yield func(*corev1.ContainerStatus) bool) {
		for _, list := range [][]corev1.ContainerStatus{status.InitContainerStatuses, status.ContainerStatuses, status.EphemeralContainerStatuses} {
			for i := range list {
				if !yield(&list[i]) {
					return
				}
			}
		}
	}
}
