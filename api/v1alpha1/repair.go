package v1alpha1

import (
	"cmp"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// MaxRepairs is how many Repairs a Work lists.
const MaxRepairs = 10

// Repair is a change to an object of the release that the agent has undone. It holds none of the object's values.
type Repair struct {
	ObjectReference `json:",inline"`

	// When the agent repaired the object. Repeats of the same repair in the following minute are not recorded.
	// +kubebuilder:validation:XValidation:rule="self > timestamp('0001-01-01T00:00:00Z')",message="a time cannot be read"
	Time metav1.Time `json:"time"`

	// True if the object had been deleted, and was created again.
	// +optional
	Deleted bool `json:"deleted,omitempty"`

	// A JSON pointer to one of the fields that had been changed, if that is known.
	// +optional
	// +kubebuilder:validation:MaxLength=256
	Path string `json:"path,omitempty"`

	// The field manager that probably made the change, such as kubectl-edit. It names a program, not a user.
	// +optional
	// +kubebuilder:validation:MaxLength=128
	Manager string `json:"manager,omitempty"`
}

// Drift says what had happened to the object, as in "ConfigMap shop/settings: kubectl-edit changed /data/colour".
func (r Repair) Drift() string {
	if r.Deleted {
		return r.Describe() + ": it was deleted"
	}
	return r.Describe() + ": " + cmp.Or(r.Manager, "something") + " changed " + cmp.Or(r.Path, "it")
}
