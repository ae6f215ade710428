package lifecycle

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// Sidecar reports whether an init container keeps running beside the main ones.
func Sidecar(init *corev1.Container) bool {
	return init.RestartPolicy != nil && *init.RestartPolicy == corev1.ContainerRestartPolicyAlways
}

// Policy returns a container's own restart policy, or else the pod's.
func Policy(pod *corev1.PodSpec, c *corev1.Container) corev1.RestartPolicy {
	if c.RestartPolicy != nil {
		return corev1.RestartPolicy(*c.RestartPolicy)
	}
	return pod.RestartPolicy
}

// Restarts reports whether a container's rules or policy allow another run after
// an exit. An init container that has succeeded is allowed one, but needs none.
func Restarts(pod *corev1.PodSpec, c *corev1.Container, exitCode int32) bool {
	for _, rule := range c.RestartPolicyRules {
		if on := rule.ExitCodes; on != nil && slices.Contains(on.Values, exitCode) == (on.Operator == corev1.ContainerRestartRuleOnExitCodesOpIn) {
			return true
		}
	}
	policy := Policy(pod, c)
	return policy == corev1.RestartPolicyAlways || policy == corev1.RestartPolicyOnFailure && exitCode != 0
}

// RestartsAll reports whether a container has a rule that restarts the whole pod.
func RestartsAll(c corev1.Container) bool {
	return slices.ContainsFunc(c.RestartPolicyRules, func(rule corev1.ContainerRestartRule) bool {
		return rule.Action == corev1.ContainerRestartRuleActionRestartAllContainers
	})
}

// Container finds a container's status by name, or returns nil.
func Container(statuses []corev1.ContainerStatus, name string) *corev1.ContainerStatus {
	if i := slices.IndexFunc(statuses, func(c corev1.ContainerStatus) bool { return c.Name == name }); i >= 0 {
		return &statuses[i]
	}
	return nil
}

// Begun reports whether a container is past waiting for its first start.
func Begun(c corev1.ContainerStatus) bool {
	return c.State.Waiting == nil || c.LastTerminationState.Terminated != nil
}

// InitDone reports whether an init container lets the next one start.
func InitDone(init *corev1.Container, c *corev1.ContainerStatus) bool {
	switch {
	case c == nil:
		return false
	case Sidecar(init):
		return c.State.Running != nil && c.Started != nil && *c.Started
	default:
		return c.State.Terminated != nil && c.State.Terminated.ExitCode == 0
	}
}

// Lost is the end of a container of which nobody saw the exit.
func Lost() *corev1.ContainerStateTerminated {
	return &corev1.ContainerStateTerminated{
		ExitCode: 137, Reason: "ContainerStatusUnknown",
		Message: "The container could not be located when the pod was terminated",
	}
}
