package simulate

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// Simulated is the condition by which a pod says that nothing runs for it.
const Simulated corev1.PodConditionType = "sandbox.slipway.dev/Simulated"

// setConditions sets the node's conditions, and keeps everybody else's.
func (p *planner) setConditions(status *corev1.PodStatus) {
	containers := containersReady(status)
	ready := containers
	ready.Type = corev1.PodReady
	for _, gate := range p.pod.Spec.ReadinessGates {
		i := find(status.Conditions, gate.ConditionType)
		if ready.Status == corev1.ConditionTrue && (i < 0 || status.Conditions[i].Status != corev1.ConditionTrue) {
			ready.Status, ready.Reason = corev1.ConditionFalse, "ReadinessGatesNotReady"
			ready.Message = fmt.Sprintf("readiness gate %s is not True", gate.ConditionType)
		}
	}
	sandbox := corev1.PodCondition{Type: corev1.PodReadyToStartContainers, Status: corev1.ConditionTrue}
	if terminal(status.Phase) {
		sandbox.Status = corev1.ConditionFalse
	}
	for _, condition := range []corev1.PodCondition{
		{Type: corev1.PodScheduled, Status: corev1.ConditionTrue},
		{Type: corev1.PodInitialized, Status: corev1.ConditionTrue},
		sandbox, containers, ready,
		{Type: Simulated, Status: corev1.ConditionTrue, Reason: "Sandbox", Message: "The pod is simulated: nothing from its manifest is executed."},
	} {
		p.set(status, condition)
	}
}

func containersReady(status *corev1.PodStatus) corev1.PodCondition {
	condition := corev1.PodCondition{Type: corev1.ContainersReady, Status: corev1.ConditionFalse}
	var unready []string
	for _, c := range status.ContainerStatuses {
		if !c.Ready {
			unready = append(unready, c.Name)
		}
	}
	switch {
	case status.Phase == corev1.PodSucceeded:
		condition.Reason = "PodCompleted"
	case status.Phase == corev1.PodFailed:
		condition.Reason = "PodFailed"
	case len(unready) > 0:
		condition.Reason, condition.Message = "ContainersNotReady", fmt.Sprintf("containers that are not ready: %v", unready)
	default:
		condition.Status = corev1.ConditionTrue
	}
	return condition
}

func (p *planner) set(status *corev1.PodStatus, condition corev1.PodCondition) {
	condition.ObservedGeneration, condition.LastTransitionTime = p.pod.Generation, p.now
	i := find(status.Conditions, condition.Type)
	if i < 0 {
		status.Conditions = append(status.Conditions, condition)
		return
	}
	if last := status.Conditions[i]; last.Status == condition.Status {
		condition.LastTransitionTime = last.LastTransitionTime
	}
	status.Conditions[i] = condition
}

func find(conditions []corev1.PodCondition, kind corev1.PodConditionType) int {
	return slices.IndexFunc(conditions, func(c corev1.PodCondition) bool { return c.Type == kind })
}
