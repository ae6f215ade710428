package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Username is the name by which the hub's API server knows a user or a service account. The
// admission policy slipway-records refuses a request that writes any name but its sender's.
// +kubebuilder:validation:MaxLength=512
type Username string

// MaxRecords is how many Records a Release keeps.
const MaxRecords = 100

// Record says who did something to a release. The hub copies it from a command, an Approval or a Freeze.
type Record struct {
	// Release, Retry, Approve, ApprovePrune, Expedite, SkipUnreachable, Freeze, PassFreeze, Promote,
	// PromoteFull, Abort, Rollback or Resume. Later versions may add more.
	Action RecordAction `json:"action"`

	// Who did it. It is absent if the request gave no name.
	// +optional
	By Username `json:"by,omitempty"`

	// When the object was created, or else when the hub saw the command.
	Time metav1.Time `json:"time"`

	// The attempt that it was done to.
	Attempt int32 `json:"attempt"`

	// The stage that was approved, or whose unreachable clusters were skipped.
	// +optional
	// +kubebuilder:validation:MaxLength=63
	Stage string `json:"stage,omitempty"`

	// The Freeze that held up the release, or that the release was allowed to pass.
	// +optional
	// +kubebuilder:validation:MaxLength=63
	Freeze string `json:"freeze,omitempty"`

	// The reason that was given.
	// +optional
	// +kubebuilder:validation:MaxLength=256
	Reason string `json:"reason,omitempty"`

	// The number of the release that a rollback went to.
	// +optional
	To int64 `json:"to,omitempty"`

	// How many steps had been promoted and results accepted in the attempt, this time included.
	// +optional
	Steps int32 `json:"steps,omitempty"`
}

// RecordAction says what a Record is about.
// +kubebuilder:validation:MaxLength=64
type RecordAction string

// The actions of a Record.
const (
	RecordRelease         RecordAction = "Release"
	RecordRetry           RecordAction = "Retry"
	RecordApprove         RecordAction = "Approve"
	RecordApprovePrune    RecordAction = "ApprovePrune"
	RecordExpedite        RecordAction = "Expedite"
	RecordSkipUnreachable RecordAction = "SkipUnreachable"
	RecordFreeze          RecordAction = "Freeze"
	RecordPassFreeze      RecordAction = "PassFreeze"
	RecordPromote         RecordAction = "Promote"
	RecordPromoteFull     RecordAction = "PromoteFull"
	RecordAbort           RecordAction = "Abort"
	RecordRollback        RecordAction = "Rollback"
	RecordResume          RecordAction = "Resume"
)
