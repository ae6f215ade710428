package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// Freeze keeps a tenant's releases from starting on some clusters for a time. `slipway freeze` creates it in
// the Tenant's namespace. It never holds up a rollback, an abort or a repair, and a cluster that has started finishes.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:categories=slipway
// +kubebuilder:validation:XValidation:rule="self.metadata.name.size() <= 63",message="the name must have at most 63 characters"
// +kubebuilder:printcolumn:name="From",type=string,JSONPath=`.spec.from`
// +kubebuilder:printcolumn:name="Until",type=string,JSONPath=`.spec.until`
// +kubebuilder:printcolumn:name="By",type=string,JSONPath=`.spec.by`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.spec.reason`
type Freeze struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// When and where no release starts.
	Spec FreezeSpec `json:"spec"`
}

// FreezeSpec is the time and the clusters of a Freeze. A change takes effect at once.
//
// The format date-time allows text that Go cannot parse. The rules on the times refuse it.
// +kubebuilder:validation:XValidation:rule="!has(self.from) || self.from < self.until",message="from must be before until"
type FreezeSpec struct {
	// When the Freeze begins. By default it begins at once.
	// +optional
	From *metav1.Time `json:"from,omitempty"`

	// When the Freeze ends.
	// +kubebuilder:validation:XValidation:rule="self > timestamp('0001-01-01T00:00:00Z')",message="must be a time such as 2027-01-04T08:00:00Z"
	Until metav1.Time `json:"until"`

	// Selects the frozen clusters by the labels of their MemberClusters. Defaults to all clusters. A selector that is not valid also selects all.
	// +optional
	ClusterSelector *metav1.LabelSelector `json:"clusterSelector,omitempty"`

	// Why releases must wait. `slipway why` shows it.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=256
	Reason string `json:"reason"`

	// Who created or last changed the Freeze.
	// +optional
	By Username `json:"by,omitempty"`
}

// Reference identifies the Freeze.
func (f *Freeze) Reference() FreezeReference { return FreezeReference{Name: f.Name, UID: f.UID} }

// FreezeReference identifies one Freeze.
type FreezeReference struct {
	// The name of the Freeze.
	// +kubebuilder:validation:MaxLength=63
	Name string `json:"name"`
	// The UID of the Freeze object.
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=64
	UID types.UID `json:"uid"`
}

// FreezeList is a list of Freezes.
// +kubebuilder:object:root=true
type FreezeList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []Freeze `json:"items"`
}
