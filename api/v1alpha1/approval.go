package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// Approval records a person's consent to one step of a release or of a policy change. `slipway approve` creates
// it in the Placement's namespace. It is a separate kind so that RBAC can grant the right to approve by itself.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:categories=slipway
// +kubebuilder:printcolumn:name="Placement",type=string,JSONPath=`.spec.placement`
// +kubebuilder:printcolumn:name="Release",type=integer,JSONPath=`.spec.release.number`
// +kubebuilder:printcolumn:name="Stage",type=string,JSONPath=`.spec.stage`
// +kubebuilder:printcolumn:name="Schedule",type=integer,JSONPath=`.spec.schedule.number`
// +kubebuilder:printcolumn:name="By",type=string,JSONPath=`.spec.by`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="Expedite",type=string,JSONPath=`.spec.expedite`
type Approval struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// What is approved.
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="an Approval is immutable"
	Spec ApprovalSpec `json:"spec"`
}

// ApprovalSpec approves one thing: a stage, expediting, pruning most objects, passing a Freeze, skipping
// unreachable clusters, or a Schedule's removal of many clusters.
//
// +kubebuilder:validation:XValidation:rule="[has(self.stage), has(self.expedite), has(self.prune), has(self.freeze), has(self.skipUnreachable), has(self.schedule)].exists_one(given, given)",message="give one of stage, expedite, prune, freeze, skipUnreachable and schedule"
// +kubebuilder:validation:XValidation:rule="has(self.release) != has(self.schedule)",message="give release, unless you give schedule"
// +kubebuilder:validation:XValidation:rule="has(self.freeze) == has(self.reason)",message="reason is needed with freeze, and only with that"
type ApprovalSpec struct {
	// The name of the Placement, in the same namespace.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=52
	Placement string `json:"placement"`

	// The release and attempt that is approved. It is absent with schedule.
	// +optional
	Release ReleaseReference `json:"release,omitzero"`

	// The name of the stage that may start.
	// +optional
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=63
	Stage string `json:"stage,omitempty"`

	// Lets the attempt skip soaks, approvals, windows and canary pauses, but no Freeze. The value is the reason for doing so.
	// +optional
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=256
	Expedite string `json:"expedite,omitempty"`

	// If true, the attempt may prune more than half of the placement's objects on a cluster.
	// +optional
	// +kubebuilder:validation:XValidation:rule="self",message="must be true, or left out"
	Prune bool `json:"prune,omitempty"`

	// Lets the attempt start clusters during this Freeze.
	// +optional
	Freeze FreezeReference `json:"freeze,omitzero"`

	// Why the attempt may pass the Freeze.
	// +optional
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=256
	Reason string `json:"reason,omitempty"`

	// The name of a stage that the attempt may pass without its unreachable clusters, however many they are.
	// +optional
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=63
	SkipUnreachable string `json:"skipUnreachable,omitempty"`

	// Lets this Schedule remove the placement's workloads from any number of clusters that it has not chosen.
	// +optional
	Schedule ScheduleReference `json:"schedule,omitzero"`

	// Who approved.
	// +optional
	By Username `json:"by,omitempty"`
}

// ScheduleReference identifies one Schedule.
type ScheduleReference struct {
	// The number of the Schedule.
	Number int64 `json:"number"`
	// The UID of the Schedule object.
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=64
	UID types.UID `json:"uid"`
}

// ApprovalList is a list of Approvals.
// +kubebuilder:object:root=true
type ApprovalList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []Approval `json:"items"`
}
