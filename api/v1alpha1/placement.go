package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// Placement says what goes to the tenant's clusters, and in which stages.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:categories=slipway
// +kubebuilder:subresource:status
// +kubebuilder:validation:XValidation:rule="self.metadata.name.size() <= 52 && !self.metadata.name.contains('.')",message="the name must have at most 52 characters and no dot"
// +kubebuilder:printcolumn:name="Release",type=integer,JSONPath=`.status.latestRelease`
// +kubebuilder:printcolumn:name="Phase",type=string,JSONPath=`.status.phase`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="Status",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
type Placement struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// +optional
	// +kubebuilder:default={}
	Spec PlacementSpec `json:"spec"`
	// +optional
	// +kubebuilder:default={"observedGeneration":-1}
	Status PlacementStatus `json:"status,omitzero"`
}

// PlacementSpec is what the user wants.
type PlacementSpec struct {
	// Content is what to place. `slipway release` writes this field and no other.
	// +optional
	Content *Content `json:"content,omitempty"`

	// Policy chooses among the tenant's clusters.
	// +optional
	Policy Policy `json:"policy,omitzero"`

	// Strategy is how a release moves. A change counts from the next release or retry.
	// +optional
	Strategy Strategy `json:"strategy,omitzero"`

	// DeletionPolicy is what deleting the Placement does to the workloads.
	// The default is Orphan.
	// +optional
	DeletionPolicy DeletionPolicy `json:"deletionPolicy,omitempty"`
}

// Digest names stored content.
// +kubebuilder:validation:MaxLength=71
// +kubebuilder:validation:Pattern=`^sha256:[0-9a-f]{64}$`
type Digest string

// Content names a stored set of manifests.
// +structType=atomic
type Content struct {
	// Digest is that of the content's index, in the Placement's namespace.
	Digest Digest `json:"digest"`

	// Revision is free text for people, such as a commit. Changing it alone
	// makes no release.
	// +optional
	// +kubebuilder:validation:MaxLength=256
	Revision string `json:"revision,omitempty"`

	// Adopt lets the release take over existing objects that differ from it.
	// +optional
	Adopt bool `json:"adopt,omitempty"`
}

// Supersedes reports whether c calls for a new release after one of previous:
// it has other manifests, or newly allows adoption.
func (c Content) Supersedes(previous Content) bool {
	return c.Digest != previous.Digest || c.Adopt && !previous.Adopt
}

// PlacementType is a way of choosing clusters.
// +kubebuilder:validation:Enum=PickAll
type PlacementType string

// PickAll chooses every cluster of the tenant.
const PickAll PlacementType = "PickAll"

// Policy chooses clusters.
type Policy struct {
	// PlacementType is PickAll, the default.
	// +optional
	PlacementType PlacementType `json:"placementType,omitempty"`
}

// DeletionPolicy is what becomes of the workloads when their Placement goes.
// +kubebuilder:validation:Enum=Orphan;Delete
type DeletionPolicy string

// The deletion policies.
const (
	DeletionOrphan DeletionPolicy = "Orphan"
	DeletionDelete DeletionPolicy = "Delete"
)

// FailurePolicy is what a release does when a cluster fails.
// +kubebuilder:validation:Enum=Rollback;Halt
type FailurePolicy string

// The failure policies.
const (
	FailureRollback FailurePolicy = "Rollback"
	FailureHalt     FailurePolicy = "Halt"
)

// Strategy is how a release moves through the fleet.
type Strategy struct {
	// Stages go in order. A cluster belongs to the first that matches it.
	// With none, the first cluster goes alone, and then the rest.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=32
	// +kubebuilder:validation:XValidation:rule="self.all(a, self.exists_one(b, a.name == b.name))",message="stage names must be unique"
	Stages []Stage `json:"stages,omitempty"`

	// ProgressDeadline is how long one cluster may take to become healthy.
	// The default is 10m.
	// +optional
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=32
	// +kubebuilder:validation:XValidation:rule="duration(self) >= duration('1s')",message="must be a duration of at least 1s"
	ProgressDeadline *metav1.Duration `json:"progressDeadline,omitempty"`

	// OnFailure is Rollback, the default, or Halt, which leaves every cluster as it is.
	// +optional
	OnFailure FailurePolicy `json:"onFailure,omitempty"`
}

// Stage is a group of clusters that a release reaches together.
type Stage struct {
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`
	Name string `json:"name"`

	// LabelSelector chooses the stage's clusters. Without one it takes all that are left.
	// +optional
	LabelSelector *metav1.LabelSelector `json:"labelSelector,omitempty"`

	// MaxConcurrency is how many of the stage's clusters update at once: a
	// count, or a percentage, rounded down to at least 1. The default is 25%.
	// +optional
	// +kubebuilder:validation:XIntOrString
	// +kubebuilder:validation:MaxLength=4
	// +kubebuilder:validation:XValidation:rule="type(self) == int ? self >= 1 && self <= 1000000 : self.matches('^([1-9][0-9]?|100)%$')",message="must be a positive count, or a percentage from 1% to 100%"
	MaxConcurrency *intstr.IntOrString `json:"maxConcurrency,omitempty"`

	// Soak is how long all of the stage's clusters must stay healthy before
	// the release goes on.
	// +optional
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=32
	// +kubebuilder:validation:XValidation:rule="duration(self) >= duration('0s')",message="must be a duration that is not negative"
	Soak *metav1.Duration `json:"soak,omitempty"`
}

// PlacementStatus is written by the hub.
type PlacementStatus struct {
	Observation `json:",inline"`

	// LatestRelease is the counter that release numbers come from.
	// +optional
	LatestRelease int64 `json:"latestRelease,omitempty"`

	// Phase is that of the latest release.
	// +optional
	Phase Phase `json:"phase,omitempty"`

	// StableRelease is the release that clusters return to on a failure.
	// +optional
	StableRelease int64 `json:"stableRelease,omitempty"`
}

// PlacementList is a list of Placements.
// +kubebuilder:object:root=true
type PlacementList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []Placement `json:"items"`
}
