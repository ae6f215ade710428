package object

import (
	"encoding/json"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/objects/podconfig"
)

// IsConfig reports whether kind is ConfigMap or Secret.
func IsConfig(kind schema.GroupKind) bool {
	return kind.Group == "" && (kind.Kind == podconfig.ConfigMap || kind.Kind == podconfig.Secret)
}

// IsNeededByPods reports whether a Pod's Needs can name an object of a kind.
func IsNeededByPods(kind schema.GroupKind) bool {
	return IsConfig(kind) || kind.String() == serviceAccountKind
}

// ConfigUse is a ConfigMap or Secret that a pod template names.
type ConfigUse struct {
	Kind, Name string
	Optional   bool
}

// configUsedBy is empty for all but the kinds that are restarted through their template.
func configUsedBy(object *unstructured.Unstructured) []ConfigUse {
	var uses []ConfigUse
	switch object.GroupVersionKind().GroupKind().String() {
	case deploymentKind, statefulSetKind, daemonSetKind:
		for _, reference := range podconfig.References(templateOf(object)) {
			uses = append(uses, ConfigUse{reference.Kind, *reference.Name, reference.Optional})
		}
	}
	return uses
}

// isVersioned reports whether a change of a ConfigMap or Secret is to restart the pods that use it.
func isVersioned(config *unstructured.Unstructured) bool {
	return IsConfig(config.GroupVersionKind().GroupKind()) &&
		config.GetAnnotations()[v1alpha1.VersionedAnnotation] != "false" && config.Object["type"] != string(corev1.SecretTypeServiceAccountToken)
}

// dataOf is a hash of what pods see of a ConfigMap or Secret, but for its ignored keys.
func dataOf(object *unstructured.Unstructured) string {
	if !IsConfig(object.GroupVersionKind().GroupKind()) {
		return ""
	}
	enforced := withoutIgnored(object).Object
	text, _ := json.Marshal([]any{enforced["data"], enforced["binaryData"]}) // What was decoded from JSON encodes.
	return hash(text)
}

// ConfigChange is config that has changed, and the version that it has reached.
type ConfigChange struct {
	ConfigUse
	Version int64
}

// SetConfigVersion raises the version in a payload's pod template if the live one uses any of the
// config. If it uses none, the template changes anyway. The version stays, since dropping it would restart the pods too.
func SetConfigVersion(payload, live *unstructured.Unstructured, changes []ConfigChange) {
	if !IsWorkload(live.GroupVersionKind().GroupKind()) || fieldsAt(payload.Object, "spec", "template") == nil {
		return
	}
	path := []string{"spec", "template", "metadata", "annotations", v1alpha1.ConfigVersionAnnotation}
	version, _ := strconv.ParseInt(textAt(live.Object, path...), 10, 64) // Without one it is 0.
	if live.GetAnnotations()[v1alpha1.RestoredAnnotation] != "" {        // SteerPods has put the version aside.
		version, _ = strconv.ParseInt(live.GetAnnotations()[v1alpha1.ConfigVersionAnnotation], 10, 64)
	}
	for _, use := range configUsedBy(live) {
		for _, change := range changes {
			if change.Kind == use.Kind && change.Name == use.Name {
				version = max(version, change.Version)
			}
		}
	}
	if version > 0 {
		_ = unstructured.SetNestedField(payload.Object, strconv.FormatInt(version, 10), path...) // The server refuses a template of another shape.
	}
}
