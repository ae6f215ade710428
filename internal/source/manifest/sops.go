package manifest

import "k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

// SOPSRefusal says, as a predicate, why such a file is not released.
const SOPSRefusal = "is encrypted with SOPS, but is not a whole file of manifests or values as SOPS writes it, so it cannot be decrypted"

// IsSOPS reports whether a YAML or JSON document carries the metadata that SOPS adds when it encrypts.
func IsSOPS(fields map[string]any) bool {
	_, found, _ := unstructured.NestedFieldNoCopy(fields, "sops", "mac")
	return found
}

// refuseSOPS also knows config that Kustomize made from an encrypted env file. It passes
// a SopsSecret, which an operator on the cluster decrypts.
func (d Document) refuseSOPS() error {
	_, fromEnvFile, _ := unstructured.NestedFieldNoCopy(d.Object.Object, "data", "sops_mac")
	if fromEnvFile || IsSOPS(d.Object.Object) && d.Object.GetKind() != "SopsSecret" {
		return d.Errorf("sops", "this %s", SOPSRefusal)
	}
	return nil
}
