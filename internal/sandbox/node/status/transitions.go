package status

import (
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/slipway/slipway/internal/sandbox/node/lifecycle"
)

// checkTransitions objects to a container that has ended for good and is now
// said not to have. The server would refuse that status, and every one after it.
func checkTransitions(pod *corev1.PodSpec, last, next *corev1.PodStatus) error {
	if slices.ContainsFunc(pod.InitContainers, lifecycle.RestartsAll) || slices.ContainsFunc(pod.Containers, lifecycle.RestartsAll) {
		return nil
	}
	return errors.Join(
		checkRevivals(pod, pod.InitContainers, last.InitContainerStatuses, next.InitContainerStatuses),
		checkRevivals(pod, pod.Containers, last.ContainerStatuses, next.ContainerStatuses))
}

func checkRevivals(pod *corev1.PodSpec, specs []corev1.Container, last, next []corev1.ContainerStatus) error {
	for i := range specs {
		spec := &specs[i]
		before, after := lifecycle.Container(last, spec.Name), lifecycle.Container(next, spec.Name)
		if before == nil || after == nil || before.State.Terminated == nil || after.State.Terminated != nil {
			continue
		}
		if code := before.State.Terminated.ExitCode; !lifecycle.Restarts(pod, spec, code) {
			return fmt.Errorf("container %s ended with code %d, and may not restart", spec.Name, code)
		}
	}
	return nil
}
