package table

import (
	"slices"

	gatewayv1beta1 "sigs.k8s.io/gateway-api/apis/v1beta1"

	"github.com/slipway/slipway/api/v1alpha1"
)

// mayRefer reports whether from may refer to to: always within a namespace, and
// otherwise if a ReferenceGrant in to's namespace says so.
func mayRefer(grants []gatewayv1beta1.ReferenceGrant, from, to v1alpha1.ObjectReference) bool {
	isFrom := func(f gatewayv1beta1.ReferenceGrantFrom) bool {
		return string(f.Group) == from.Group && string(f.Kind) == from.Kind && string(f.Namespace) == from.Namespace
	}
	isTo := func(t gatewayv1beta1.ReferenceGrantTo) bool {
		return string(t.Group) == to.Group && string(t.Kind) == to.Kind && (t.Name == nil || string(*t.Name) == to.Name)
	}
	return from.Namespace == to.Namespace || slices.ContainsFunc(grants, func(grant gatewayv1beta1.ReferenceGrant) bool {
		return grant.Namespace == to.Namespace && slices.ContainsFunc(grant.Spec.From, isFrom) && slices.ContainsFunc(grant.Spec.To, isTo)
	})
}

// MayUsePlugin reports whether a binding may use the plugin that it names.
func MayUsePlugin(grants []gatewayv1beta1.ReferenceGrant, binding *v1alpha1.PluginBinding) bool {
	plugin := binding.Plugin()
	return mayRefer(grants,
		v1alpha1.ObjectReference{Group: v1alpha1.Group, Kind: "PluginBinding", Namespace: binding.Namespace},
		v1alpha1.ObjectReference{Group: v1alpha1.Group, Kind: "GatewayPlugin", Namespace: plugin.Namespace, Name: plugin.Name})
}
