package plan

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"

	"github.com/slipway/slipway/internal/sandbox/node/lifecycle"
)

func (p *planner) setConditions(containers []container) {
	status := &p.out.Status
	sandbox := corev1.PodCondition{Type: corev1.PodReadyToStartContainers, Status: corev1.ConditionTrue}
	if p.out.Finished || p.PodIP == "" {
		sandbox.Status = corev1.ConditionFalse
	}
	conditions := []corev1.PodCondition{
		{Type: corev1.PodScheduled, Status: corev1.ConditionTrue},
		lifecycle.Initialized(&p.Pod.Spec, status), sandbox, simulatedCondition(containers),
	}
	for _, condition := range append(conditions, lifecycle.Readiness(&p.Pod.Spec, status, p.Pod.Status.Conditions)...) {
		condition.ObservedGeneration = p.Pod.Generation
		lifecycle.SetCondition(status, condition)
	}
}

func simulatedCondition(containers []container) corev1.PodCondition {
	var simulated []string
	for _, c := range containers {
		if !c.process && !c.runsProcess() {
			simulated = append(simulated, c.Name)
		}
	}
	condition := corev1.PodCondition{Type: lifecycle.Simulated, Status: corev1.ConditionFalse, Reason: "Processes"}
	switch len(simulated) {
	case len(containers):
		condition.Status, condition.Reason = corev1.ConditionTrue, "Sandbox"
		condition.Message = "The pod is simulated: nothing from its manifest is executed."
	case 0:
		condition.Message = "The containers are local processes."
	default:
		condition.Message = fmt.Sprintf("The containers are local processes, except for these, which are simulated: %v.", simulated)
	}
	return condition
}
