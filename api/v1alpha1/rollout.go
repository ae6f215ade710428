package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

func addRolloutKinds(scheme *runtime.Scheme) {
	scheme.AddKnownTypes(GroupVersion, &Rollout{}, &RolloutList{})
}

// Rollout runs pods as a Deployment does, but updates them with a canary or blue-green strategy. It is an object of a
// member cluster. Each version of its pod template and configuration is called a revision, and is identified by a hash.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:categories=slipway,shortName=ro
// +kubebuilder:subresource:status
// +kubebuilder:subresource:scale:specpath=.spec.replicas,statuspath=.status.HPAReplicas,selectorpath=.status.selector
// +kubebuilder:validation:XValidation:rule="self.metadata.name.size() <= 63",message="a Rollout's name has at most 63 characters"
// +kubebuilder:printcolumn:name="Desired",type=integer,JSONPath=`.spec.replicas`
// +kubebuilder:printcolumn:name="Available",type=integer,JSONPath=`.status.availableReplicas`
// +kubebuilder:printcolumn:name="Revision",type=string,JSONPath=`.status.currentPodHash`
// +kubebuilder:printcolumn:name="Weight",type=integer,JSONPath=`.status.weight`
// +kubebuilder:printcolumn:name="Phase",type=string,JSONPath=`.status.phase`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="Status",type=string,JSONPath=`.status.message`
type Rollout struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// The pods to run, and how to update them.
	Spec RolloutSpec `json:"spec"`
	// The progress of the current update. The Rollout controller writes it.
	// +optional
	// +kubebuilder:default={"observedGeneration":-1}
	Status RolloutStatus `json:"status,omitzero"`
}

// RolloutSpec is the desired state of a Rollout.
// +kubebuilder:validation:XValidation:rule="has(self.template) != has(self.workloadRef)",message="give either template or workloadRef"
// +kubebuilder:validation:XValidation:rule="has(self.selector) || !has(self.template)",message="a template needs a selector"
// +kubebuilder:validation:XValidation:rule="!has(self.workloadRef) || self.workloadRef.kind == 'Deployment' || !has(self.restartAt)",message="restart a StatefulSet or DaemonSet with kubectl rollout restart"
// +kubebuilder:validation:XValidation:rule="!has(self.workloadRef) || self.workloadRef.kind == 'Deployment' || !has(self.workloadRef.scaleDown) && has(self.strategy.canary) && !has(self.strategy.canary.stableService) && !has(self.strategy.canary.canaryService)",message="a StatefulSet or DaemonSet takes only a canary strategy, without Services or scaleDown"
// +kubebuilder:validation:XValidation:rule="!has(self.workloadRef) || self.workloadRef.kind == 'Deployment' || !has(self.strategy.canary) || !has(self.strategy.canary.steps) || !self.strategy.canary.steps.exists(s, has(s.experiment))",message="a StatefulSet or DaemonSet takes no experiment step"
type RolloutSpec struct {
	// How many pods are needed to serve all traffic. An autoscaler may set it.
	// +optional
	// +kubebuilder:default=1
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=1000000
	Replicas *int32 `json:"replicas,omitempty"`

	// Selects the Rollout's pods, and must match the template's labels. With workloadRef, it defaults to the Deployment's selector.
	// +optional
	Selector *metav1.LabelSelector `json:"selector,omitempty"`

	// A pod template, as in a Deployment. Changing it starts an update. It is stored exactly as
	// written, because its hash identifies the revision.
	// +optional
	// +kubebuilder:pruning:PreserveUnknownFields
	Template *runtime.RawExtension `json:"template,omitempty"`

	// Uses the pod template of a Deployment in the same namespace, instead of template. A Rollout that was made for
	// a Placement's spec.canaries may name a StatefulSet or DaemonSet, which keeps its own pods and replicas.
	// +optional
	WorkloadRef *WorkloadReference `json:"workloadRef,omitempty"`

	// The ConfigMaps, Secrets and other objects that were released together with this spec. An update
	// waits until each has the listed digest. The agent sets this field when it applies a release.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=128
	Inputs []RolloutInput `json:"inputs,omitempty"`

	// How pods and traffic move to a new revision.
	Strategy RolloutStrategy `json:"strategy"`

	// How long a pod must be ready before it counts as available. Defaults to 0.
	// +optional
	// +kubebuilder:validation:Minimum=0
	MinReadySeconds int32 `json:"minReadySeconds,omitempty"`

	// If true, an update stays at its current step, and no new update starts. Scaling and aborting still work.
	// +optional
	Paused bool `json:"paused,omitempty"`

	// How long a step may wait without one more pod becoming available. Pauses and analysis do not count. Defaults to 600.
	// +optional
	// +kubebuilder:validation:Minimum=1
	ProgressDeadlineSeconds *int32 `json:"progressDeadlineSeconds,omitempty"`

	// Whether a missed progress deadline aborts the update. If false, it is only reported. Defaults to true.
	// +optional
	ProgressDeadlineAbort *bool `json:"progressDeadlineAbort,omitempty"`

	// How many old ReplicaSets without pods are kept. Defaults to 10.
	// +optional
	// +kubebuilder:validation:Minimum=0
	RevisionHistoryLimit *int32 `json:"revisionHistoryLimit,omitempty"`

	// Lets an update to a recent stable revision skip the steps. By default this applies only to the previous stable revision.
	// +optional
	RollbackWindow *RollbackWindow `json:"rollbackWindow,omitempty"`

	// Restarts the pods that were created before this time, by evicting them within
	// maxUnavailable. `slipway rollout restart` sets it.
	// +optional
	RestartAt *metav1.Time `json:"restartAt,omitempty"`

	// How many finished AnalysisRuns are kept.
	// +optional
	Analysis AnalysisHistory `json:"analysis,omitzero"`

	// Commands from `slipway rollout` and from the agent. Each names one attempt, and has no effect on any other.
	// +optional
	Commands RolloutCommands `json:"commands,omitzero"`
}

// WorkloadReference names a workload in the Rollout's namespace.
type WorkloadReference struct {
	// The API version of the workload.
	// +kubebuilder:validation:Enum=apps/v1
	APIVersion string `json:"apiVersion"`
	// The kind of the workload.
	// +kubebuilder:validation:Enum=Deployment;StatefulSet;DaemonSet
	Kind string `json:"kind"`
	// The name of the workload.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`

	// When the Deployment's own pods are removed: never (the default), onsuccess (once the
	// Rollout is healthy) or progressively (as the Rollout's pods become available).
	// +optional
	ScaleDown WorkloadScaleDown `json:"scaleDown,omitempty"`
}

// WorkloadScaleDown is how a Rollout takes over from a Deployment.
// +kubebuilder:validation:Enum=never;onsuccess;progressively
type WorkloadScaleDown string

// The ways to take over.
const (
	ScaleDownNever         WorkloadScaleDown = "never"
	ScaleDownOnSuccess     WorkloadScaleDown = "onsuccess"
	ScaleDownProgressively WorkloadScaleDown = "progressively"
)

// ScalesDown reports whether there is a Deployment whose replicas are the Rollout's to set.
func (w *WorkloadReference) ScalesDown() bool {
	return w != nil && w.ScaleDown != "" && w.ScaleDown != ScaleDownNever
}

// RolloutInput is one version of an object that a Rollout uses. A ConfigMap or Secret is
// part of the revision, and the revision's pods use an immutable copy of it.
type RolloutInput struct {
	// The kind of the object.
	// +kubebuilder:validation:Enum=ConfigMap;Secret;Deployment;StatefulSet;DaemonSet;AnalysisTemplate;ClusterAnalysisTemplate
	Kind string `json:"kind"`
	// The name of the object.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`
	// The value that the object's annotation slipway.dev/digest must have.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=64
	Digest string `json:"digest"`
}

// MaxRollbackWindow is how many earlier versions a Rollout remembers.
const MaxRollbackWindow = 20

// RollbackWindow says which earlier revisions a Rollout can roll back to without steps.
type RollbackWindow struct {
	// How many of the previous stable revisions skip the steps.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=20
	Revisions int32 `json:"revisions"`
}

// AnalysisHistory is how many finished AnalysisRuns are kept.
type AnalysisHistory struct {
	// How many successful runs are kept. Defaults to 5.
	// +optional
	// +kubebuilder:validation:Minimum=0
	SuccessfulRunHistoryLimit *int32 `json:"successfulRunHistoryLimit,omitempty"`
	// How many other finished runs are kept. Defaults to 5.
	// +optional
	// +kubebuilder:validation:Minimum=0
	UnsuccessfulRunHistoryLimit *int32 `json:"unsuccessfulRunHistoryLimit,omitempty"`
}

// RolloutCommands each name one attempt, and have no effect on any other.
type RolloutCommands struct {
	// Rejects the attempt, and rolls back to the stable revision. It takes precedence over the other commands.
	// +optional
	Abort *RolloutAttempt `json:"abort,omitempty"`
	// Starts an aborted revision again from the first step, as a new attempt.
	// +optional
	Retry *RolloutAttempt `json:"retry,omitempty"`
	// Ends the pause of one step, or accepts its inconclusive analysis.
	// +optional
	Promote *PromoteStepCommand `json:"promote,omitempty"`
	// Skips every pause. Analysis still runs.
	// +optional
	Expedite *RolloutAttempt `json:"expedite,omitempty"`
	// Skips every step and all analysis.
	// +optional
	PromoteFull *RolloutAttempt `json:"promoteFull,omitempty"`
	// Skips every step and all analysis, for a rollback. The revision that is rolled back must
	// pass the steps if it is released again.
	// +optional
	RollBack *RolloutAttempt `json:"fallBack,omitempty"`
	// Tells the analyses that count requests about the release's stage, and its verdicts. The agent sets it.
	// +optional
	Stage *StageCommand `json:"stage,omitempty"`
}

// RolloutAttempt identifies one attempt to update to one revision.
// +structType=atomic
type RolloutAttempt struct {
	// The revision, as in the Rollout's status.currentPodHash.
	// +kubebuilder:validation:MaxLength=63
	Revision string `json:"revision"`
	// The attempt, as in the Rollout's status.attempt.
	Attempt int64 `json:"attempt"`
}

// Is reports whether a command, which may be nil, names the attempt.
func (a *RolloutAttempt) Is(attempt RolloutAttempt) bool { return a != nil && *a == attempt }

// PromoteStepCommand identifies one step of one attempt.
// +structType=atomic
type PromoteStepCommand struct {
	RolloutAttempt `json:",inline"`

	// The step, as in the Rollout's status.currentStepIndex.
	// +kubebuilder:validation:Minimum=0
	StepIndex int32 `json:"stepIndex"`
}

// RolloutList is a list of Rollouts.
// +kubebuilder:object:root=true
type RolloutList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []Rollout `json:"items"`
}
