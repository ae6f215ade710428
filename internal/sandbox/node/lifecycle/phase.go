package lifecycle

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// Terminal reports whether a phase is one that a pod can never leave.
func Terminal(phase corev1.PodPhase) bool {
	return phase == corev1.PodSucceeded || phase == corev1.PodFailed
}

// Phase returns the phase that follows from the containers' statuses. Ending
// says that the pod is being ended, so that no container will start again.
func Phase(pod *corev1.Pod, status *corev1.PodStatus, ending bool) corev1.PodPhase {
	if initFailed(&pod.Spec, status) {
		return corev1.PodFailed
	}
	if len(unfinishedInit(&pod.Spec, status)) > 0 {
		return corev1.PodPending
	}
	var running, restarting, failed bool
	for i := range pod.Spec.Containers {
		spec := &pod.Spec.Containers[i]
		c := Container(status.ContainerStatuses, spec.Name)
		if c == nil {
			return corev1.PodPending
		}
		switch exit := cmp.Or(c.State.Terminated, c.LastTerminationState.Terminated); {
		case c.State.Running != nil:
			running = true
		case exit == nil:
			return corev1.PodPending
		default:
			failed = failed || exit.ExitCode != 0
			restarting = restarting || c.State.Waiting != nil || Restarts(&pod.Spec, spec, exit.ExitCode)
		}
	}
	switch {
	// A static pod that is ended may come back under the same UID.
	case running, restarting && (!ending || Static(pod)):
		return corev1.PodRunning
	case failed:
		return corev1.PodFailed
	default:
		return corev1.PodSucceeded
	}
}

func initFailed(pod *corev1.PodSpec, status *corev1.PodStatus) bool {
	return slices.ContainsFunc(pod.InitContainers, func(init corev1.Container) bool {
		c := Container(status.InitContainerStatuses, init.Name)
		if c == nil || c.State.Terminated == nil {
			return false
		}
		return c.State.Terminated.ExitCode != 0 && !Restarts(pod, &init, c.State.Terminated.ExitCode)
	})
}

// unfinishedInit names the init containers that the main ones still wait for.
// Once a main container has begun there are none, whatever becomes of a sidecar.
func unfinishedInit(pod *corev1.PodSpec, status *corev1.PodStatus) []string {
	if slices.ContainsFunc(status.ContainerStatuses, Begun) {
		return nil
	}
	var names []string
	for i := range pod.InitContainers {
		if init := &pod.InitContainers[i]; !InitDone(init, Container(status.InitContainerStatuses, init.Name)) {
			names = append(names, init.Name)
		}
	}
	return names
}
