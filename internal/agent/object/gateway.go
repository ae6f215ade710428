package object

import (
	"encoding/json"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/objects/steering"
)

// HeedsLeaving reports whether the controller of a kind heeds the LeavingAnnotation.
func HeedsLeaving(kind schema.GroupKind) bool {
	return slices.Contains([]string{pluginKind, bindingKind, "Consumer.slipway.dev", gatewayKind, rolloutKind}, kind.String())
}

// IsPlugin reports whether kind is GatewayPlugin.
func IsPlugin(kind schema.GroupKind) bool { return kind.String() == pluginKind }

// IsBinding reports whether kind is PluginBinding.
func IsBinding(kind schema.GroupKind) bool { return kind.String() == bindingKind }

// IsGateway reports whether kind is Gateway API's Gateway.
func IsGateway(kind schema.GroupKind) bool { return kind.String() == gatewayKind }

// IsService reports whether kind is Service.
func IsService(kind schema.GroupKind) bool { return kind.String() == serviceKind }

// Binding is what a PluginBinding applies to.
type Binding struct {
	Targets v1alpha1.BindingTargets
	Former  []v1alpha1.BindingTargets
}

func bindingOf(object *unstructured.Unstructured) *Binding {
	var binding v1alpha1.PluginBinding
	if !IsBinding(object.GroupVersionKind().GroupKind()) || !decode(object.Object, &binding) {
		return nil
	}
	return &Binding{binding.Spec.Targets, binding.FormerTargets()}
}

// TargetsIn are the objects that a binding in namespace names. Some have no name.
func TargetsIn(namespace string, targets v1alpha1.BindingTargets) []v1alpha1.ObjectReference {
	return []v1alpha1.ObjectReference{
		{Group: gatewayv1.GroupName, Kind: v1alpha1.KindHTTPRoute, Namespace: namespace, Name: targets.RouteRef.Name},
		{Group: gatewayv1.GroupName, Kind: v1alpha1.KindGRPCRoute, Namespace: namespace, Name: targets.GRPCRouteRef.Name},
		{Kind: serviceKind, Namespace: namespace, Name: targets.ServiceRef.Name},
		{Group: v1alpha1.Group, Kind: "Consumer", Namespace: namespace, Name: targets.ConsumerRef.Name},
		{Group: v1alpha1.Group, Kind: "ConsumerGroup", Namespace: namespace, Name: targets.ConsumerGroupRef.Name},
	}
}

// SetFormerTargets has a PluginBinding's manifest apply to those as well.
func SetFormerTargets(binding *unstructured.Unstructured, targets []v1alpha1.BindingTargets) {
	if len(targets) > 0 {
		text, _ := json.Marshal(targets) // They are strings.
		binding.SetAnnotations(with(binding.GetAnnotations(), v1alpha1.FormerTargetsAnnotation, string(text)))
	}
}

// isObserved reports whether an object's controller has written a status for this generation.
func isObserved(object *unstructured.Unstructured) bool {
	return slices.ContainsFunc(listAt(object.Object, "status", "conditions"), func(fields map[string]any) bool {
		return numberAt(fields, "observedGeneration") == object.GetGeneration() && fields["reason"] != string(v1alpha1.ReasonPending)
	})
}

// serviceSelectorOf is empty for all but a Service that has a selector and a cluster IP.
// The pods of a headless one may need it to find each other.
func serviceSelectorOf(object *unstructured.Unstructured) string {
	if !IsService(object.GroupVersionKind().GroupKind()) || textAt(object.Object, "spec", "clusterIP") == corev1.ClusterIPNone {
		return ""
	}
	selector, _ := steering.Selector(object)
	return labels.Set(selector).String()
}
