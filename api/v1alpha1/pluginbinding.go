package v1alpha1

import (
	"cmp"
	"encoding/json"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// PluginBinding applies a GatewayPlugin to the requests that match all of its targets. The gateway creates one for each
// combination that slipway.dev/plugins annotations ask for. You can also write your own, which the gateway never changes.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:categories=slipway
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Plugin",type=string,JSONPath=`.spec.pluginRef.name`
// +kubebuilder:printcolumn:name="Route",type=string,JSONPath=`.spec.targets.routeRef.name`
// +kubebuilder:printcolumn:name="Service",type=string,JSONPath=`.spec.targets.serviceRef.name`
// +kubebuilder:printcolumn:name="Consumer",type=string,JSONPath=`.spec.targets.consumerRef.name`
// +kubebuilder:printcolumn:name="Group",type=string,JSONPath=`.spec.targets.consumerGroupRef.name`
// +kubebuilder:printcolumn:name="Programmed",type=string,JSONPath=`.status.conditions[?(@.type=="Programmed")].status`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="Status",type=string,JSONPath=`.status.conditions[?(@.type=="Programmed")].message`
type PluginBinding struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// The plugin, and the requests that it applies to.
	Spec PluginBindingSpec `json:"spec"`
	// Whether the binding is in effect. The gateway writes it.
	// +optional
	// +kubebuilder:default={observedGeneration:-1,conditions:{{type:"Programmed",status:"Unknown",reason:"Pending",message:"Waiting for the gateway",lastTransitionTime:"1970-01-01T00:00:00Z"}}}
	Status PluginBindingStatus `json:"status,omitzero"`
}

// BindingScope says whether a binding has targets.
// +kubebuilder:validation:MaxLength=32
// +kubebuilder:validation:Enum=OnlyTargets;GlobalInControlPlane
type BindingScope string

// The scopes of a binding.
const (
	// ScopeOnlyTargets applies the plugin to the binding's targets.
	ScopeOnlyTargets BindingScope = "OnlyTargets"
	// ScopeGlobal applies it to every route of the binding's namespace, or from
	// slipway-system to every route of the cluster.
	ScopeGlobal BindingScope = "GlobalInControlPlane"
)

// PluginBindingSpec has the fields of a KongPluginBinding.
// +kubebuilder:validation:XValidation:rule="self.scope != 'OnlyTargets' || has(self.targets)",message="name at least one target, or set scope to GlobalInControlPlane"
// +kubebuilder:validation:XValidation:rule="self.scope == 'OnlyTargets' || !has(self.targets)",message="a global binding cannot have targets"
type PluginBindingSpec struct {
	// The GatewayPlugin to apply.
	PluginRef PluginReference `json:"pluginRef"`

	// OnlyTargets applies the plugin to the targets. GlobalInControlPlane applies it to every route
	// in this namespace or, if the binding is in slipway-system, to every route in the cluster.
	// +optional
	// +kubebuilder:default=OnlyTargets
	Scope BindingScope `json:"scope,omitempty"`

	// Objects in the binding's namespace. The plugin applies to a request that involves all of them.
	// +optional
	Targets BindingTargets `json:"targets,omitzero"`
}

// PluginReference names a GatewayPlugin.
type PluginReference struct {
	// The name of the GatewayPlugin.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`

	// The namespace of the GatewayPlugin. Defaults to the binding's. Another namespace must
	// allow the reference with a ReferenceGrant.
	// +optional
	// +kubebuilder:validation:MaxLength=63
	Namespace string `json:"namespace,omitempty"`
}

// BindingTargets are objects in the binding's namespace.
// +kubebuilder:validation:MinProperties=1
// +kubebuilder:validation:XValidation:rule="!has(self.consumerRef) || !has(self.consumerGroupRef)",message="a binding cannot name both a consumer and a group"
// +kubebuilder:validation:XValidation:rule="!has(self.routeRef) || !has(self.grpcRouteRef)",message="a binding cannot name both an HTTPRoute and a GRPCRoute"
type BindingTargets struct {
	// The HTTPRoute that matches the request.
	// +optional
	RouteRef LocalReference `json:"routeRef,omitzero"`
	// The GRPCRoute that matches the request.
	// +optional
	GRPCRouteRef LocalReference `json:"grpcRouteRef,omitzero"`
	// The Service that the request is sent to.
	// +optional
	ServiceRef LocalReference `json:"serviceRef,omitzero"`
	// The Consumer that sends the request.
	// +optional
	ConsumerRef LocalReference `json:"consumerRef,omitzero"`
	// A ConsumerGroup of the consumer that sends the request.
	// +optional
	ConsumerGroupRef LocalReference `json:"consumerGroupRef,omitzero"`
}

// LocalReference names an object in the same namespace.
type LocalReference struct {
	// The name of the object, in the same namespace.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`
}

// PluginBindingStatus is the observed state of a PluginBinding.
type PluginBindingStatus struct {
	Observation `json:",inline"`

	// The generation of the GatewayPlugin that the conditions describe.
	// +optional
	PluginGeneration int64 `json:"pluginGeneration,omitempty"`
}

// Plugin is the namespace and name of the binding's GatewayPlugin.
func (b *PluginBinding) Plugin() types.NamespacedName {
	return types.NamespacedName{Namespace: cmp.Or(b.Spec.PluginRef.Namespace, b.Namespace), Name: b.Spec.PluginRef.Name}
}

// Managed reports whether the gateway made the binding from annotations.
func (b *PluginBinding) Managed() bool { return b.Labels[ManagedBindingLabel] == "true" }

// FormerTargets are those of the FormerTargetsAnnotation.
func (b *PluginBinding) FormerTargets() []BindingTargets {
	var targets []BindingTargets
	if json.Unmarshal([]byte(b.Annotations[FormerTargetsAnnotation]), &targets) != nil {
		return nil
	}
	return targets
}

// PluginBindingList is a list of PluginBindings.
// +kubebuilder:object:root=true
type PluginBindingList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []PluginBinding `json:"items"`
}
