package lifecycle

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// Simulated is the condition by which a pod says that nothing runs for it.
const Simulated corev1.PodConditionType = "sandbox.slipway.dev/Simulated"

// Condition finds a condition by type, or returns nil.
func Condition(conditions []corev1.PodCondition, kind corev1.PodConditionType) *corev1.PodCondition {
	if i := slices.IndexFunc(conditions, func(c corev1.PodCondition) bool { return c.Type == kind }); i >= 0 {
		return &conditions[i]
	}
	return nil
}

// SetCondition replaces the condition of that type in its place, or appends it.
func SetCondition(status *corev1.PodStatus, condition corev1.PodCondition) {
	if existing := Condition(status.Conditions, condition.Type); existing != nil {
		*existing = condition
		return
	}
	status.Conditions = append(status.Conditions, condition)
}

// Initialized returns the condition of that name.
func Initialized(pod *corev1.PodSpec, status *corev1.PodStatus) corev1.PodCondition {
	if names := unfinishedInit(pod, status); len(names) > 0 {
		return unmet(corev1.PodInitialized, "ContainersNotInitialized", fmt.Sprintf("containers with incomplete status: %v", names))
	}
	return corev1.PodCondition{Type: corev1.PodInitialized, Status: corev1.ConditionTrue}
}

// Readiness returns the conditions ContainersReady and Ready. Readiness gates
// are looked up in others: the conditions that the API server holds.
func Readiness(pod *corev1.PodSpec, status *corev1.PodStatus, others []corev1.PodCondition) []corev1.PodCondition {
	containers := containersReady(pod, status)
	ready := containers
	ready.Type = corev1.PodReady
	for _, gate := range pod.ReadinessGates {
		if c := Condition(others, gate.ConditionType); ready.Status == corev1.ConditionTrue && (c == nil || c.Status != corev1.ConditionTrue) {
			ready = unmet(corev1.PodReady, "ReadinessGatesNotReady", fmt.Sprintf("readiness gate %s is not True", gate.ConditionType))
		}
	}
	return []corev1.PodCondition{containers, ready}
}

func containersReady(pod *corev1.PodSpec, status *corev1.PodStatus) corev1.PodCondition {
	var unready []string
	note := func(statuses []corev1.ContainerStatus, name string) {
		if c := Container(statuses, name); c == nil || !c.Ready {
			unready = append(unready, name)
		}
	}
	for i := range pod.InitContainers {
		if init := &pod.InitContainers[i]; Sidecar(init) {
			note(status.InitContainerStatuses, init.Name)
		}
	}
	for i := range pod.Containers {
		note(status.ContainerStatuses, pod.Containers[i].Name)
	}
	switch {
	case status.Phase == corev1.PodSucceeded:
		return unmet(corev1.ContainersReady, "PodCompleted", "")
	case status.Phase == corev1.PodFailed:
		return unmet(corev1.ContainersReady, "PodFailed", "")
	case len(status.ContainerStatuses) == 0:
		return unmet(corev1.ContainersReady, "UnknownContainerStatuses", "")
	case len(unready) > 0:
		return unmet(corev1.ContainersReady, "ContainersNotReady", fmt.Sprintf("containers with unready status: %v", unready))
	default:
		return corev1.PodCondition{Type: corev1.ContainersReady, Status: corev1.ConditionTrue}
	}
}

func unmet(kind corev1.PodConditionType, reason, message string) corev1.PodCondition {
	return corev1.PodCondition{Type: kind, Status: corev1.ConditionFalse, Reason: reason, Message: message}
}
