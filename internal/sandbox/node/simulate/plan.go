// Package simulate decides what the status of a simulated pod should be.
//
// It is pure, and keeps all its state in the pod's status: planning a pod that
// already has the planned status changes nothing, so a node may be restarted at
// any moment.
package simulate

import (
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Addresses are the IP addresses that the node gives a pod.
type Addresses struct {
	Host, Pod string
}

// Outcome is a pod's status for now.
type Outcome struct {
	Status corev1.PodStatus
	// Next is when the status will change by itself; zero for never.
	Next time.Time
}

// Plan returns the status that a pod has at the given time. A pod that is being
// deleted ends at once, and one that has ended stays as it is.
func Plan(pod *corev1.Pod, addresses Addresses, now time.Time) Outcome {
	status := pod.Status.DeepCopy()
	if Finished(pod) {
		return Outcome{Status: *status}
	}
	// The API server stores whole seconds.
	p := planner{pod: pod, now: metav1.NewTime(now.Truncate(time.Second))}
	p.script, p.invalid = scriptOf(pod)

	status.ObservedGeneration = pod.Generation
	status.HostIP, status.HostIPs = addresses.Host, []corev1.HostIP{{IP: addresses.Host}}
	status.PodIP, status.PodIPs = addresses.Pod, []corev1.PodIP{{IP: addresses.Pod}}
	if status.StartTime == nil {
		status.StartTime = p.now.DeepCopy()
	}
	status.ContainerStatuses = p.each(pod.Spec.Containers, status.ContainerStatuses, p.main)
	status.Phase = p.phase(status.ContainerStatuses)
	status.InitContainerStatuses = p.each(pod.Spec.InitContainers, status.InitContainerStatuses,
		func(spec corev1.Container, c *corev1.ContainerStatus) { p.init(spec, c, status.Phase) })
	p.setConditions(status)
	return Outcome{Status: *status, Next: p.next}
}

// Finished reports whether a pod has reached a phase that it can never leave.
func Finished(pod *corev1.Pod) bool { return terminal(pod.Status.Phase) }

func terminal(phase corev1.PodPhase) bool {
	return phase == corev1.PodSucceeded || phase == corev1.PodFailed
}

type planner struct {
	pod    *corev1.Pod
	now    metav1.Time
	script script
	// invalid says why there is no script.
	invalid error
	next    time.Time
}

// reached reports whether a moment has come, and otherwise notes it as the next change.
func (p *planner) reached(moment time.Time) bool {
	if !p.now.Time.Before(moment) {
		return true
	}
	if p.next.IsZero() || moment.Before(p.next) {
		p.next = moment
	}
	return false
}

func (p *planner) phase(containers []corev1.ContainerStatus) corev1.PodPhase {
	phase := corev1.PodSucceeded
	for _, c := range containers {
		switch ended := c.State.Terminated; {
		case ended == nil && p.invalid != nil && p.pod.Status.Phase != corev1.PodRunning:
			return corev1.PodPending
		case ended == nil:
			return corev1.PodRunning
		case ended.ExitCode != 0:
			phase = corev1.PodFailed
		}
	}
	return phase
}
