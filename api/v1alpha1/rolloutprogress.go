package v1alpha1

// MaxRolloutsReported is how many Rollouts a Work lists.
const MaxRolloutsReported = 20

// RolloutProgress is the summary of a Rollout's status that an agent reports to the hub.
type RolloutProgress struct {
	// The namespace of the Rollout.
	// +kubebuilder:validation:MaxLength=63
	Namespace string `json:"namespace"`
	// The name of the Rollout.
	// +kubebuilder:validation:MaxLength=63
	Name string `json:"name"`
	// The revision that the Rollout is updating to.
	// +optional
	// +kubebuilder:validation:MaxLength=63
	Revision string `json:"revision,omitempty"`

	// The phase of the Rollout.
	// +optional
	Phase RolloutPhase `json:"phase,omitempty"`
	// The reason of the Rollout's Ready condition.
	// +optional
	Reason Reason `json:"reason,omitempty"`
	// What the Rollout is waiting for, or what went wrong.
	// +optional
	// +kubebuilder:validation:MaxLength=2048
	Message string `json:"message,omitempty"`

	// The index of the current step, starting at 0.
	// +optional
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=2147483647
	StepIndex *int32 `json:"stepIndex,omitempty"`
	// The current step in words, such as "step 2 of 5".
	// +optional
	// +kubebuilder:validation:MaxLength=64
	Step string `json:"step,omitempty"`
	// The percentage of traffic that the new revision gets.
	// +optional
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=2147483647
	Weight *int32 `json:"weight,omitempty"`
	// The latest measurement of the Rollout's analysis.
	// +optional
	Measurement *MeasurementSummary `json:"measurement,omitempty"`
	// The most recent measurements of all metrics, oldest first.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=30
	Readings []Reading `json:"readings,omitempty"`
}

// Progress summarises the Rollout's status.
func (r *Rollout) Progress() RolloutProgress {
	status := r.Status
	return RolloutProgress{
		Namespace: r.Namespace, Name: r.Name, Revision: status.CurrentPodHash,
		Phase: status.Phase, Reason: Reason(status.Ready().Reason), Message: status.Message,
		StepIndex: status.CurrentStepIndex, Step: status.Step, Weight: status.Weight, Measurement: status.Measurement, Readings: status.Readings,
	}
}

// PromoteCommand lets the Rollouts of one attempt at a release continue.
type PromoteCommand struct {
	// The attempt of the release that the command applies to.
	// +kubebuilder:validation:Minimum=1
	Attempt int32 `json:"attempt"`

	// If true, every Rollout in every stage skips its steps and analysis.
	// +optional
	Full bool `json:"full,omitempty"`

	// The steps that are promoted.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=1000
	Steps []PromotedStep `json:"steps,omitempty"`

	// The runs of the stages' own analysis whose inconclusive result is accepted.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=100
	Analyses []AcceptedAnalysis `json:"analyses,omitempty"`

	// Who last changed the command.
	// +optional
	By Username `json:"by,omitempty"`
}

// PromotedStep ends one pause in all of a stage's clusters, or accepts one inconclusive analysis in one cluster.
// +kubebuilder:validation:XValidation:rule="has(self.stage) != has(self.cluster)",message="give either stage or cluster"
type PromotedStep struct {
	RolloutStep `json:",inline"`

	// Ends the step's pause in all clusters of this stage, including those that reach the step later.
	// +optional
	// +kubebuilder:validation:MaxLength=63
	Stage string `json:"stage,omitempty"`
	// Accepts the step's inconclusive analysis in this cluster.
	// +optional
	// +kubebuilder:validation:MaxLength=63
	Cluster string `json:"cluster,omitempty"`
}

// RolloutStep identifies one step of one Rollout in a release.
type RolloutStep struct {
	// The namespace of the Rollout.
	// +kubebuilder:validation:MaxLength=63
	Namespace string `json:"namespace"`
	// The name of the Rollout.
	// +kubebuilder:validation:MaxLength=63
	Name string `json:"name"`
	// The index of the step, starting at 0.
	// +kubebuilder:validation:Minimum=0
	StepIndex int32 `json:"stepIndex"`
}

// WorkRolloutCommands are a Work's commands for the Rollouts in its release.
type WorkRolloutCommands struct {
	// If true, the Rollouts that are updating are aborted. The hub sets it when it halts a release.
	// +optional
	Abort bool `json:"abort,omitempty"`
	// If true, the Rollouts skip their steps and analysis.
	// +optional
	PromoteFull bool `json:"promoteFull,omitempty"`
	// The steps whose pause has been ended.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=1000
	Unpause []RolloutStep `json:"unpause,omitempty"`
	// The steps whose inconclusive analysis has been accepted.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=1000
	Excuse []RolloutStep `json:"excuse,omitempty"`
}
