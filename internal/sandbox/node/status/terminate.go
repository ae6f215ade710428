package status

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/slipway/slipway/internal/sandbox/node/lifecycle"
)

// terminated returns the last status of a pod. Containers that cannot have run
// are left waiting, so that the status still shows how far the pod came.
func terminated(pod *corev1.Pod, last *corev1.PodStatus) *corev1.PodStatus {
	status := last.DeepCopy()
	if initialised(pod) {
		lose(status.ContainerStatuses)
	}
	reached := min(1, len(status.InitContainerStatuses))
	for i, c := range status.InitContainerStatuses {
		if lifecycle.Begun(c) {
			reached = i + 1
		}
	}
	lose(status.InitContainerStatuses[:reached])
	if !lifecycle.Terminal(status.Phase) && !lifecycle.Static(pod) {
		status.Phase = corev1.PodFailed
	}
	return status
}

func lose(statuses []corev1.ContainerStatus) {
	for i := range statuses {
		if c := &statuses[i]; c.State.Terminated == nil {
			c.State, c.Ready, c.Started = corev1.ContainerState{Terminated: lifecycle.Lost()}, false, new(false)
		}
	}
}

// initialised reports whether a pod's main containers may have been started.
func initialised(pod *corev1.Pod) bool {
	inits := pod.Spec.InitContainers
	if len(inits) == 0 || slices.ContainsFunc(pod.Status.ContainerStatuses, lifecycle.Begun) {
		return true
	}
	last := &inits[len(inits)-1]
	c := lifecycle.Container(pod.Status.InitContainerStatuses, last.Name)
	if c == nil || lifecycle.Sidecar(last) {
		return lifecycle.InitDone(last, c)
	}
	exit := cmp.Or(c.State.Terminated, c.LastTerminationState.Terminated)
	return exit != nil && exit.ExitCode == 0
}
