package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Tenant grants the Placements in one hub namespace access to a set of clusters. It has the
// name of that namespace. Placements in a namespace without a Tenant do nothing.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster,categories=slipway
// +kubebuilder:subresource:status
// +kubebuilder:validation:XValidation:rule="self.metadata.name.size() <= 63 && !self.metadata.name.contains('.')",message="the name must be that of a namespace"
// +kubebuilder:validation:XValidation:rule="!self.metadata.name.startsWith('slipway-secrets-')",message="namespaces that start with slipway-secrets- are reserved for the Secrets of Sources"
// +kubebuilder:printcolumn:name="Clusters",type=integer,JSONPath=`.status.clusters`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="Status",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
type Tenant struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// What the tenant may access.
	Spec TenantSpec `json:"spec"`
	// The state of the Tenant. The hub writes it.
	// +optional
	// +kubebuilder:default={"observedGeneration":-1}
	Status TenantStatus `json:"status,omitzero"`
}

// TenantSpec is what a tenant may access.
type TenantSpec struct {
	// Selects the tenant's clusters. {} selects all. A cluster that stops matching keeps its
	// workloads, but Slipway stops managing them.
	ClusterSelector metav1.LabelSelector `json:"clusterSelector"`

	// The service account that agents act as when they write the tenant's objects. Its roles on
	// each member cluster limit what a release can do there.
	ServiceAccount ServiceAccountReference `json:"serviceAccount"`

	// If true, resourceSelectors may select objects outside the tenant's namespace. This lets
	// the tenant read nearly everything on the hub, including Secrets.
	// +optional
	SelectAnyHubObject bool `json:"selectAnyHubObject,omitempty"`

	// If true, the tenant's Sources may connect to private and loopback addresses, such as a Git
	// server inside the hub's network. Link-local addresses are always refused.
	// +optional
	AllowPrivateSources bool `json:"allowPrivateSources,omitempty"`
}

// ServiceAccountReference names a service account.
type ServiceAccountReference struct {
	// The namespace of the service account.
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`
	Namespace string `json:"namespace"`
	// The name of the service account.
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$`
	Name string `json:"name"`
}

// User is the account's user name.
func (s ServiceAccountReference) User() string {
	return "system:serviceaccount:" + s.Namespace + ":" + s.Name
}

// TenantStatus is the observed state of a Tenant.
type TenantStatus struct {
	Observation `json:",inline"`

	// How many clusters match clusterSelector.
	// +optional
	Clusters int32 `json:"clusters"`
}

// TenantList is a list of Tenants.
// +kubebuilder:object:root=true
type TenantList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []Tenant `json:"items"`
}
