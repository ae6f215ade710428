package revision

import (
	"encoding/json"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/slipway/slipway/api/v1alpha1"
)

// InPlace returns the digest of the StatefulSet or DaemonSet that a Rollout's spec asks for, and the hash of that revision. The digest covers the
// manifest's template and config. The live template cannot identify the revision, since an abort changes it. Both are empty if the spec has no digest.
func InPlace(rollout *v1alpha1.Rollout) (digest, hash string) {
	for _, input := range rollout.Spec.Inputs {
		if input.Kind == rollout.Spec.WorkloadRef.Kind {
			return input.Digest, Hash(fmt.Appendf(nil, "%d\n%s\n%s\n", format, rollout.Name, input.Digest))
		}
	}
	return "", ""
}

// ofInPlace returns a revision with only a hash, since the workload makes the pods.
func ofInPlace(rollout *v1alpha1.Rollout, workload *unstructured.Unstructured) (*Revision, error) {
	reference := rollout.Spec.WorkloadRef
	switch digest, hash := InPlace(rollout); {
	case digest == "" || !v1alpha1.HasCanary(rollout):
		return &Revision{Hash: Hash(nil), Invalid: fmt.Errorf("spec.workloadRef: to give a %s a canary, list it in its Placement's spec.canaries", reference.Kind)}, nil
	case workload == nil:
		return nil, fmt.Errorf("the %s %s, which does not exist", reference.Kind, reference.Name)
	case workload.GetAnnotations()[v1alpha1.DigestAnnotation] != digest || workload.GetAnnotations()[v1alpha1.CanaryAnnotation] != rollout.Name:
		return nil, fmt.Errorf("the %s %s to be the version that spec.inputs names", reference.Kind, reference.Name)
	default:
		return &Revision{Hash: hash}, nil
	}
}

// SaveInPlace returns what is needed to give a workload its current template again.
func SaveInPlace(hash string, workload *unstructured.Unstructured) v1alpha1.SavedRevision {
	template, _, _ := unstructured.NestedFieldCopy(workload.Object, "spec", "template")
	text, _ := json.Marshal(withoutNulls(template)) // What was decoded from JSON encodes.
	return v1alpha1.SavedRevision{Revision: hash, Template: string(text)}
}
