package v1alpha1

// What users set for Rollouts.
const (
	// DigestAnnotation on an object is the digest that a RolloutInput must match. In a release, the agent sets it.
	DigestAnnotation = "slipway.dev/digest"
)

// What the Rollout controller sets.
const (
	// RevisionLabel has the revision of a ReplicaSet, a pod or an AnalysisRun, and is added to steered selectors.
	RevisionLabel = "rollouts-pod-template-hash"
	// RolloutLabel names the Rollout that a ReplicaSet, pod, AnalysisRun or copy of config was made for.
	RolloutLabel = "slipway.dev/rollout"
	// ExperimentLabel names the template of an experiment that a ReplicaSet, pod or Service was made for.
	ExperimentLabel = "slipway.dev/experiment"
	// CopyOfAnnotation on an experiment's Service names the Service that it is a copy of. That one's PluginBindings apply to it too.
	CopyOfAnnotation = "slipway.dev/copy-of"
	// TemplateAnnotation on a ReplicaSet is the Rollout's original pod template, for `slipway rollout undo`.
	TemplateAnnotation = "slipway.dev/template"
	// RoleAnnotation on a pod lists the labels and annotations that it has for its role.
	RoleAnnotation = "slipway.dev/role"
	// SteeringAnnotationPrefix, with a Rollout's name, is the annotation that says how it steers a Service or route.
	SteeringAnnotationPrefix = "steering.slipway.dev/"
	// CanaryAnnotation names the Rollout that was made for a Placement's spec.canaries. It is on that Rollout and on its workload.
	CanaryAnnotation = "slipway.dev/canary"
	// RestoredAnnotation is "true" on a StatefulSet or DaemonSet that has its stable pod template in place of its manifest's.
	RestoredAnnotation = "slipway.dev/restored"
	// RolloutFinalizer keeps a Rollout until it has removed its steering from Services and routes.
	RolloutFinalizer = "slipway.dev/steering"
)

// Reasons of a Rollout.
const (
	ReasonWaitingForPods      Reason = "WaitingForPods"      // A revision does not yet have the number of available pods that the step needs.
	ReasonWaitingForTraffic   Reason = "WaitingForTraffic"   // A Service or route does not yet send traffic as the step requires.
	ReasonWaitingForInput     Reason = "WaitingForInput"     // An object that the Rollout uses is missing, or is not the version in spec.inputs.
	ReasonRestarting          Reason = "Restarting"          // Pods are being restarted because of spec.restartAt.
	ReasonRolloutPaused       Reason = "RolloutPaused"       // The update is paused, because spec.paused is true or there are no replicas to analyse.
	ReasonPausedForTime       Reason = "PausedForTime"       // The update is in a pause that has a duration.
	ReasonWaitingForPromotion Reason = "WaitingForPromotion" // The update is paused until someone promotes it.
	ReasonWaitingForJudgement Reason = "WaitingForJudgement" // An analysis was inconclusive or cancelled. Someone must promote or abort the update.
	ReasonAborted             Reason = "Aborted"             // The update was aborted. It stays so until a retry or a new revision.
)

// IsPause reports whether a Rollout with this reason waits for a time or for a person.
func (r Reason) IsPause() bool { return r == ReasonRolloutPaused || r.EndsByPromotion() }

// EndsByPromotion reports whether the promote command ends a wait with this reason.
func (r Reason) EndsByPromotion() bool {
	return r == ReasonPausedForTime || r == ReasonWaitingForPromotion || r == ReasonWaitingForJudgement
}
