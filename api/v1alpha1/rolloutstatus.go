package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// RolloutPhase is the overall state of a Rollout.
// +kubebuilder:validation:Enum=Progressing;Paused;Healthy;Degraded
type RolloutPhase string

// The phases of a Rollout.
const (
	RolloutProgressing RolloutPhase = "Progressing"
	RolloutPaused      RolloutPhase = "Paused"
	RolloutHealthy     RolloutPhase = "Healthy"
	RolloutDegraded    RolloutPhase = "Degraded"
)

// RolloutStatus is the controller's record of a Rollout. The controller writes it before it acts on it.
type RolloutStatus struct {
	Observation `json:",inline"`

	// The overall state of the Rollout.
	// +optional
	Phase RolloutPhase `json:"phase,omitempty"`
	// What the Rollout is waiting for, or what went wrong.
	// +optional
	// +kubebuilder:validation:MaxLength=2048
	Message string `json:"message,omitempty"`

	// The current revision: the one that the spec asks for.
	// +optional
	// +kubebuilder:validation:MaxLength=63
	CurrentPodHash string `json:"currentPodHash,omitempty"`
	// A counter that grows with each new revision and each retry.
	// +optional
	Attempt int64 `json:"attempt,omitempty"`
	// The stable revision: the last that was fully promoted.
	// +optional
	// +kubebuilder:validation:MaxLength=63
	StableRS string `json:"stableRS,omitempty"`
	// What the controller needs to recreate the stable ReplicaSet if it is deleted, or the template that an abort gives back to a StatefulSet or DaemonSet.
	// +optional
	Stable SavedRevision `json:"stable,omitzero"`
	// The previous stable revisions, newest first.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=20
	// +kubebuilder:validation:items:MaxLength=63
	FormerlyStable []string `json:"formerlyStable,omitempty"`

	RolloutUpdate `json:",inline"`

	// The requests that this attempt's analyses have counted. They stay once the revision is stable.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=64
	Evidence []RolloutEvidence `json:"evidence,omitempty"`

	// The percentage of traffic that the current revision gets, until it becomes stable.
	// +optional
	Weight *int32 `json:"weight,omitempty"`

	// Tracks the progress deadline while pods or traffic do not yet match the current step.
	// +optional
	Unmet *UnmetStep `json:"unmet,omitempty"`

	// The revisions that have lost traffic, and will be scaled down after a delay.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=64
	Draining []Drain `json:"draining,omitempty"`

	// The Services and routes whose selectors or weights the Rollout may have changed to
	// steer traffic. It undoes those changes when it stops using an object.
	// +optional
	Steered SteeredObjects `json:"steered,omitzero"`

	// A copy of the steering annotation of each steered object, so that a deleted object can be
	// recreated with its steering in place.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=34
	Steering []SavedSteering `json:"steering,omitempty"`

	// What the Rollout asks of the StatefulSet or DaemonSet of its workloadRef.
	// +optional
	Workload WorkloadSteering `json:"workload,omitzero"`
	// The name of the workloadRef Deployment, once the Rollout has scaled it down. The Rollout does that only once, unless it was made for a Placement's spec.canaries.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	TookOverFrom string `json:"tookOverFrom,omitempty"`

	// The API server's error for a write that the controller is retrying.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	Refusal string `json:"refusal,omitempty"`

	// The last spec.restartAt that was carried out.
	// +optional
	RestartedAt *metav1.Time `json:"restartedAt,omitempty"`

	RolloutCounts `json:",inline"`

	// The label selector that autoscalers use. It matches the pods that share the load.
	// +optional
	// +kubebuilder:validation:MaxLength=4096
	Selector string `json:"selector,omitempty"`
}

// SavedRevision is a saved copy of a revision's pod template.
type SavedRevision struct {
	// The hash of the revision.
	// +kubebuilder:validation:MaxLength=63
	Revision string `json:"revision"`
	// The revision's pod template, as JSON.
	// +optional
	// +kubebuilder:validation:MaxLength=262144
	Template string `json:"template,omitempty"`
	// The Rollout's selector at that revision.
	// +optional
	Selector *metav1.LabelSelector `json:"selector,omitempty"`
	// The ConfigMaps and Secrets that the revision's pods use copies of, each as KIND/NAME.
	// +optional
	// +listType=atomic
	Copied []string `json:"copied,omitempty"`
}

// SavedSteering is a saved copy of a Rollout's annotation on a Service or a route.
type SavedSteering struct {
	// Service, HTTPRoute or GRPCRoute.
	// +kubebuilder:validation:MaxLength=63
	Kind string `json:"kind"`
	// The name of the object.
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`
	// The value of the annotation.
	// +kubebuilder:validation:MaxLength=262144
	Annotation string `json:"annotation"`
}

// Current identifies the attempt that this status describes, as a command must name it.
func (s *RolloutStatus) Current() RolloutAttempt {
	return RolloutAttempt{Revision: s.CurrentPodHash, Attempt: s.Attempt}
}

// Updating reports whether the current revision is yet to be promoted, or was aborted.
func (s *RolloutStatus) Updating() bool { return s.CurrentPodHash != s.StableRS }

// RolloutUpdate is the progress of one attempt. It is empty once its revision is stable.
type RolloutUpdate struct {
	// The index of the current step, starting at 0. It is absent until the update starts.
	// +optional
	CurrentStepIndex *int32 `json:"currentStepIndex,omitempty"`
	// The current step in words, such as "step 2 of 5".
	// +optional
	// +kubebuilder:validation:MaxLength=64
	Step string `json:"step,omitempty"`
	// A hash of the steps that are complete. Editing one of them starts a new attempt.
	// +optional
	// +kubebuilder:validation:MaxLength=64
	StepsPassed string `json:"stepsPassed,omitempty"`
	// When pods and traffic first matched the current step. A pause is timed from then.
	// +optional
	StepReachedAt *metav1.MicroTime `json:"stepReachedAt,omitempty"`

	// Why the update skips its steps, if it does.
	// +optional
	Shortcut Shortcut `json:"shortcut,omitempty"`

	// True once a person has accepted an inconclusive background analysis.
	// +optional
	BackgroundExcused bool `json:"backgroundExcused,omitempty"`

	// The latest measurement of this attempt's analysis.
	// +optional
	Measurement *MeasurementSummary `json:"measurement,omitempty"`
	// The most recent measurements of all metrics, oldest first. The dashboard plots them.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=30
	Readings []Reading `json:"readings,omitempty"`

	// True once the attempt is aborted.
	// +optional
	Abort bool `json:"abort,omitempty"`
	// Why the attempt was aborted.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	AbortMessage string `json:"abortMessage,omitempty"`
	// Why the attempt was aborted, as fields that a program can read.
	// +optional
	AbortCause Cause `json:"abortCause,omitzero"`
	// When the attempt was aborted.
	// +optional
	AbortedAt *metav1.Time `json:"abortedAt,omitempty"`
}

// Shortcut is a reason to skip steps and analysis. Traffic still waits for pods to be available.
// +kubebuilder:validation:Enum=FirstVersion;NoReplicas;Rollback;Promoted
type Shortcut string

// The shortcuts.
const (
	ShortcutFirstVersion Shortcut = "FirstVersion"
	ShortcutNoReplicas   Shortcut = "NoReplicas"
	ShortcutRollback     Shortcut = "Rollback"
	ShortcutPromoted     Shortcut = "Promoted"
)

// MeasurementSummary is one measurement of one metric.
type MeasurementSummary struct {
	// The name of the metric.
	// +kubebuilder:validation:MaxLength=253
	Metric string `json:"metric"`
	// The outcome of the measurement, such as Successful or Failed.
	Phase AnalysisPhase `json:"phase"`
	// The measured result, as text.
	// +optional
	// +kubebuilder:validation:MaxLength=256
	Value string `json:"value,omitempty"`
	// The result as a decimal number, if it is a number.
	// +optional
	// +kubebuilder:validation:MaxLength=64
	Reading string `json:"reading,omitempty"`
	// When the measurement was taken.
	At metav1.Time `json:"at"`
}

// MaxReadings is how many Readings an update keeps.
const MaxReadings = 30

// Reading is a measurement, reduced to a point on a plot.
type Reading struct {
	// The name of the metric.
	// +kubebuilder:validation:MaxLength=253
	Metric string `json:"metric"`
	// The outcome of the measurement, such as Successful or Failed.
	Phase AnalysisPhase `json:"phase"`
	// The result as a decimal number. It is absent if the result is not a number.
	// +optional
	// +kubebuilder:validation:MaxLength=32
	Number string `json:"number,omitempty"`
	// When the measurement was taken.
	At metav1.Time `json:"at"`
}

// UnmetStep tracks the progress deadline of a step.
type UnmetStep struct {
	// When the wait began, or when either revision last reached a new high in available pods.
	Since metav1.MicroTime `json:"since"`
	// The most available pods that the stable revision has had during the wait.
	// +optional
	MostStable int32 `json:"mostStable,omitempty"`
	// The most available pods that the current revision has had during the wait.
	// +optional
	MostCurrent int32 `json:"mostCurrent,omitempty"`
}

// Drain records since when a revision has needed fewer pods than it has.
type Drain struct {
	// The hash of the revision.
	// +kubebuilder:validation:MaxLength=63
	Revision string `json:"revision"`
	// The most pods that the revision has needed since the delay began.
	Replicas int32 `json:"replicas"`
	// When the delay began.
	Since metav1.MicroTime `json:"since"`
}

// SteeredObjects are objects in the Rollout's namespace whose traffic it steers.
type SteeredObjects struct {
	// The names of the Services.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:items:MaxLength=63
	Services []string `json:"services,omitempty"`
	// The names of the HTTPRoutes.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=128
	// +kubebuilder:validation:items:MaxLength=253
	HTTPRoutes []string `json:"httpRoutes,omitempty"`
	// The names of the GRPCRoutes.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=128
	// +kubebuilder:validation:items:MaxLength=253
	GRPCRoutes []string `json:"grpcRoutes,omitempty"`
}

// RolloutCounts are the numbers of a Rollout's pods.
type RolloutCounts struct {
	// The number of pods of all revisions.
	// +optional
	Replicas int32 `json:"replicas,omitempty"`
	// The number of pods of the current revision.
	// +optional
	UpdatedReplicas int32 `json:"updatedReplicas,omitempty"`
	// The number of ready pods.
	// +optional
	ReadyReplicas int32 `json:"readyReplicas,omitempty"`
	// The number of pods that have been ready for minReadySeconds.
	// +optional
	AvailableReplicas int32 `json:"availableReplicas,omitempty"`
	// The number of pods that autoscalers see. It excludes the extra pods of an update.
	// +optional
	HPAReplicas int32 `json:"HPAReplicas,omitempty"`
}
