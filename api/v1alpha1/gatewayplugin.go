package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// GatewayPlugin is one configuration of one plugin. It does nothing until the
// annotation slipway.dev/plugins, or a PluginBinding, names it.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:categories=slipway
// +kubebuilder:subresource:status
// +kubebuilder:validation:XValidation:rule="self.metadata.name.size() <= 200",message="the name must have at most 200 characters"
// +kubebuilder:printcolumn:name="Plugin",type=string,JSONPath=`.spec.plugin`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="Status",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
type GatewayPlugin struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec GatewayPluginSpec `json:"spec"`
	// +optional
	// +kubebuilder:default={"observedGeneration":-1}
	Status Observation `json:"status,omitzero"`
}

// PluginName says which plugin is meant, by Kong's name for it.
// +kubebuilder:validation:MaxLength=64
// +kubebuilder:validation:Enum=acl;basic-auth;correlation-id;cors;ip-restriction;key-auth;rate-limiting;request-size-limiting;request-termination;request-transformer;response-transformer
type PluginName string

// GatewayPluginSpec has the fields of a KongPlugin.
type GatewayPluginSpec struct {
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="plugin cannot be changed"
	Plugin PluginName `json:"plugin"`

	// Config is the plugin's configuration, with Kong's keys. If it is not
	// valid, the status says why, and what the plugin is bound to answers 500.
	// +optional
	// +kubebuilder:pruning:PreserveUnknownFields
	Config runtime.RawExtension `json:"config,omitzero"`

	// Disabled passes this plugin over, so that the next most specific one applies.
	// +optional
	Disabled bool `json:"disabled,omitempty"`
}

// GatewayPluginList is a list of GatewayPlugins.
// +kubebuilder:object:root=true
type GatewayPluginList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []GatewayPlugin `json:"items"`
}
