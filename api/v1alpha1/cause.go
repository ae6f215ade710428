package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Cause says why a status is as it is, in parts that a program can use. The
// message of the Ready condition is made from the same parts.
type Cause struct {
	// The same reason as that of the Ready condition.
	Reason Reason `json:"reason"`

	// What the rest has led to, such as a deadline that passed or a stage that waits.
	// +optional
	// +kubebuilder:validation:MaxLength=2048
	Summary string `json:"summary,omitempty"`

	// The member cluster that the rest is about. Only the hub sets it.
	// +optional
	// +kubebuilder:validation:MaxLength=63
	Cluster string `json:"cluster,omitempty"`

	// The other Placement that is waited for.
	// +optional
	// +kubebuilder:validation:MaxLength=52
	Placement string `json:"placement,omitempty"`

	// The number of the other release that this one waits behind, or was blocked or superseded by.
	// +optional
	Release int64 `json:"release,omitempty"`

	// The Freeze that is waited for.
	// +optional
	// +kubebuilder:validation:MaxLength=63
	Freeze string `json:"freeze,omitempty"`

	// When the windows and Freezes next let a cluster start.
	// +optional
	// +kubebuilder:validation:XValidation:rule="self > timestamp('0001-01-01T00:00:00Z')",message="a time cannot be read"
	Until metav1.Time `json:"until,omitzero"`

	// The object that is not healthy, or that could not be applied.
	// +optional
	Object ObjectReference `json:"object,omitzero"`

	// When the object runs, if it is a hook's Job. A rollback keeps such a Job, with its logs.
	// +optional
	// +kubebuilder:validation:MaxLength=64
	Hook Hook `json:"hook,omitempty"`

	// The step that a Rollout is at.
	// +optional
	// +kubebuilder:validation:MaxLength=256
	Step string `json:"step,omitempty"`

	// The state, for people. Its wording may change in any version.
	// +optional
	// +kubebuilder:validation:MaxLength=2048
	Message string `json:"message,omitempty"`

	// One of the object's pods that does not run or is not ready.
	// +optional
	Pod PodCause `json:"pod,omitzero"`

	// The run that a Rollout or a stage waits for, or that has failed.
	// +optional
	AnalysisRun AnalysisRunCause `json:"analysisRun,omitzero"`

	// The command that ends the wait or the failure.
	// +optional
	Remedy Remedy `json:"remedy,omitzero"`

	// A second command that does.
	// +optional
	Alternative Remedy `json:"alternative,omitzero"`
}

// IsZero reports whether there is no cause.
func (c Cause) IsZero() bool { return c == Cause{} }

// WithRemedy returns the cause with a remedy added: first the Remedy, then the Alternative.
func (c Cause) WithRemedy(remedy Remedy) Cause {
	if c.Remedy == (Remedy{}) {
		c.Remedy = remedy
	} else {
		c.Alternative = remedy
	}
	return c
}

// WithoutRemedies returns the cause with no remedy.
func (c Cause) WithoutRemedies() Cause {
	c.Remedy, c.Alternative = Remedy{}, Remedy{}
	return c
}

// PodCause says why a pod does not run or is not ready.
type PodCause struct {
	// The pod's name. It is in the namespace of the object.
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`

	// The container with the problem, unless the problem is the whole pod's.
	// +optional
	// +kubebuilder:validation:MaxLength=63
	Container string `json:"container,omitempty"`

	// Unschedulable, Restarting, StartupProbeFailing, ReadinessProbeFailing,
	// or the reason for which the kubelet says that the container waits, such as ImagePullBackOff.
	Reason PodReason `json:"reason"`

	// What the scheduler or the kubelet says.
	// +optional
	// +kubebuilder:validation:MaxLength=512
	Message string `json:"message,omitempty"`
}

// PodReason says in one word what is wrong with a pod.
// +kubebuilder:validation:MaxLength=64
type PodReason string

// The reasons of a pod that Slipway treats specially.
const (
	PodUnschedulable         PodReason = "Unschedulable"
	PodCrashLoopBackOff      PodReason = "CrashLoopBackOff"
	PodRestarting            PodReason = "Restarting"
	PodStartupProbeFailing   PodReason = "StartupProbeFailing"
	PodReadinessProbeFailing PodReason = "ReadinessProbeFailing"
)

// AnalysisRunCause is the state of an AnalysisRun.
type AnalysisRunCause struct {
	// The namespace of a stage's run. A Rollout's run is in the namespace of the Rollout.
	// +optional
	// +kubebuilder:validation:MaxLength=63
	Namespace string `json:"namespace,omitempty"`

	// The run's name.
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`

	// The run's phase. It is absent while the run is starting.
	// +optional
	Phase AnalysisPhase `json:"phase,omitempty"`

	// The run's own message.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	Message string `json:"message,omitempty"`
}

// Remedy is a command that a person can give.
type Remedy struct {
	// Release, Approve, ApprovePrune, Expedite, PassFreeze, SkipUnreachable, Promote, Abort, Retry, Rollback, Resume, Remove, Orphan or ListClusters for a Placement;
	// Uncordon for a cluster; PromoteRollout, PromoteRolloutFully, AbortRollout or RetryRollout for a Rollout. Later versions may add more.
	Action RemedyAction `json:"action"`

	// The Placement, cluster or Rollout to give the command to.
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`

	// The stage to approve.
	// +optional
	// +kubebuilder:validation:MaxLength=63
	Stage string `json:"stage,omitempty"`

	// The Freeze to pass.
	// +optional
	// +kubebuilder:validation:MaxLength=63
	Freeze string `json:"freeze,omitempty"`

	// The number of the release that the command is for.
	// +optional
	Release int64 `json:"release,omitempty"`

	// The number of the Schedule to approve.
	// +optional
	Schedule int64 `json:"schedule,omitempty"`

	// The Rollout's namespace.
	// +optional
	// +kubebuilder:validation:MaxLength=63
	Namespace string `json:"namespace,omitempty"`

	// The Rollout's revision that the command is for.
	// +optional
	// +kubebuilder:validation:MaxLength=63
	Revision string `json:"revision,omitempty"`
}

// RemedyAction says which command a Remedy is.
// +kubebuilder:validation:MaxLength=64
type RemedyAction string

// The actions of a Remedy.
const (
	RemedyRelease             RemedyAction = "Release"
	RemedyApprove             RemedyAction = "Approve"
	RemedyApprovePrune        RemedyAction = "ApprovePrune"
	RemedyExpedite            RemedyAction = "Expedite"
	RemedyPassFreeze          RemedyAction = "PassFreeze"
	RemedySkipUnreachable     RemedyAction = "SkipUnreachable"
	RemedyPromote             RemedyAction = "Promote"
	RemedyAbort               RemedyAction = "Abort"
	RemedyRetry               RemedyAction = "Retry"
	RemedyRollback            RemedyAction = "Rollback"
	RemedyResume              RemedyAction = "Resume"
	RemedyRemove              RemedyAction = "Remove"
	RemedyOrphan              RemedyAction = "Orphan"
	RemedyListClusters        RemedyAction = "ListClusters"
	RemedyUncordon            RemedyAction = "Uncordon"
	RemedyPromoteRollout      RemedyAction = "PromoteRollout"
	RemedyPromoteRolloutFully RemedyAction = "PromoteRolloutFully"
	RemedyAbortRollout        RemedyAction = "AbortRollout"
	RemedyRetryRollout        RemedyAction = "RetryRollout"
)
