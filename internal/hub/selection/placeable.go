package selection

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/content"
)

// IsPlaceableGroup is false for API groups that only describe the cluster that serves them.
func IsPlaceableGroup(group string) bool {
	return !strings.HasSuffix(group, "metrics.k8s.io") && !slices.Contains([]string{"events.k8s.io", "coordination.k8s.io", "certificates.k8s.io"}, group)
}

// IsPlaceableKind is false for the kinds that control Slipway, and for those that describe the hub itself.
func IsPlaceableKind(kind schema.GroupKind) bool {
	if kind.Group == v1alpha1.Group {
		return !slices.Contains([]string{"Approval", "DiffRequest", "Freeze", "Inventory", "MemberCluster", "Placement", "Release", "Schedule", "Source", "Tenant", "Work"}, kind.Kind)
	}
	return IsPlaceableGroup(kind.Group) && !slices.Contains([]string{"Event", "Node", "Endpoints", "CSIStorageCapacity.storage.k8s.io"}, kind.String())
}

// isReserved is true for the namespaces that hold the credentials of the hub, the agents and Sources.
func isReserved(namespace string) bool {
	_, isMemberNamespace := v1alpha1.ClusterOfNamespace(namespace)
	return isMemberNamespace || namespace == v1alpha1.SystemNamespace || strings.HasPrefix(namespace, "kube-") ||
		strings.HasPrefix(namespace, v1alpha1.SecretsNamespacePrefix)
}

// MayBePlaced is false for what its metadata shows to be Slipway's own, or to be
// made by a controller that member clusters have too.
func MayBePlaced(kind schema.GroupKind, object metav1.Object) bool {
	name := object.GetName()
	if !IsPlaceableKind(kind) || isReserved(object.GetNamespace()) || metav1.GetControllerOfNoCopy(object) != nil {
		return false
	}
	switch kind.String() {
	case "Namespace":
		return !isReserved(name)
	case "ConfigMap":
		return name != "kube-root-ca.crt"
	case "ServiceAccount":
		return name != "default"
	case "Service", "EndpointSlice.discovery.k8s.io":
		return object.GetNamespace() != metav1.NamespaceDefault || name != "kubernetes"
	case "Secret":
		_, isContent := content.DigestOfSecret(name)
		return !isContent
	case "CustomResourceDefinition.apiextensions.k8s.io", "APIService.apiregistration.k8s.io":
		return !strings.HasSuffix(name, "."+v1alpha1.Group)
	}
	if kind.Group == rbacv1.GroupName || kind.Group == "admissionregistration.k8s.io" {
		isGlobal := object.GetNamespace() == ""
		return !strings.HasPrefix(name, "slipway:") && (!isGlobal || !strings.HasPrefix(name, "slipway") && !strings.HasSuffix(name, v1alpha1.Group))
	}
	return true
}

// IsPlaceable also leaves out what is being deleted, and the Secrets that are
// the hub's own credentials and records.
func IsPlaceable(object *unstructured.Unstructured) bool {
	kind := object.GroupVersionKind().GroupKind()
	secretType, _ := object.Object["type"].(string)
	isHubSecret := kind == schema.GroupKind{Kind: "Secret"} && (strings.HasPrefix(secretType, v1alpha1.Group+"/") ||
		slices.Contains([]string{string(corev1.SecretTypeServiceAccountToken), string(corev1.SecretTypeBootstrapToken), "helm.sh/release.v1"}, secretType))
	return !isHubSecret && object.GetDeletionTimestamp() == nil && MayBePlaced(kind, object)
}
