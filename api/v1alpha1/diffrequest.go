package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// DiffRequest asks the hub to compare two releases, for a user who may not read their manifests. `slipway diff` creates it in the
// Placement's namespace. The hub answers once, with Secrets hidden, and deletes the request five minutes after it was created.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Placement",type=string,JSONPath=`.spec.placement`
// +kubebuilder:printcolumn:name="Release",type=integer,JSONPath=`.spec.release`
// +kubebuilder:printcolumn:name="Stage",type=string,JSONPath=`.spec.stage`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type DiffRequest struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// What to compare.
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="a DiffRequest is immutable"
	Spec DiffRequestSpec `json:"spec"`
	// The answer. The hub writes it.
	// +optional
	Status DiffRequestStatus `json:"status,omitzero"`
}

// DiffRequestSpec names a release, and what to compare it with.
type DiffRequestSpec struct {
	// The name of the Placement, in the same namespace.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=52
	Placement string `json:"placement"`

	// The number of the release.
	// +kubebuilder:validation:Minimum=1
	Release int64 `json:"release"`

	// The number of the release to compare it with, or 0 for none. Defaults to the release that each cluster runs.
	// +optional
	// +kubebuilder:validation:Minimum=0
	From *int64 `json:"from,omitempty"`

	// The name of the stage whose clusters are compared. Defaults to all stages.
	// +optional
	// +kubebuilder:validation:MaxLength=63
	Stage string `json:"stage,omitempty"`
}

// DiffRequestStatus is the hub's answer: a result or a failure.
type DiffRequestStatus struct {
	// The version of the answer's format. It is absent until the hub has answered.
	// +optional
	Format int32 `json:"format,omitempty"`

	// The document that `slipway diff -o json` prints, compressed with gzip.
	// +optional
	Result []byte `json:"result,omitempty"`

	// Why there is no result.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	Failure string `json:"failure,omitempty"`
}

// DiffRequestList is a list of DiffRequests.
// +kubebuilder:object:root=true
type DiffRequestList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []DiffRequest `json:"items"`
}
