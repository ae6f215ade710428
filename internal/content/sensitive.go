package content

import (
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/slipway/slipway/api/v1alpha1"
)

// IsSensitive reports whether a manifest, which may be nil, is marked as holding a secret.
func IsSensitive(manifest map[string]any) bool {
	value, _, _ := unstructured.NestedString(manifest, "metadata", "annotations", v1alpha1.SensitiveAnnotation)
	return value == "true"
}

// MarkSensitive marks an object that may hold a decrypted value. A Secret needs no mark, since its values are always hidden,
// and a SopsSecret is still encrypted.
func MarkSensitive(object *unstructured.Unstructured) {
	if kind := object.GetKind(); kind == "Secret" || kind == "SopsSecret" {
		return
	}
	if annotations, found, _ := unstructured.NestedFieldNoCopy(object.Object, "metadata", "annotations"); found && annotations == nil {
		unstructured.RemoveNestedField(object.Object, "metadata", "annotations")
	}
	// This fails only for metadata that Normalise refuses.
	_ = unstructured.SetNestedField(object.Object, "true", "metadata", "annotations", v1alpha1.SensitiveAnnotation)
}
