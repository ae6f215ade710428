package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// MemberCluster registers a cluster with the hub. `slipway join` creates it. Tenants, policies and stages
// select clusters by its labels. It is Ready while the cluster's agent keeps renewing its Lease on the hub.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster,categories=slipway
// +kubebuilder:subresource:status
// +kubebuilder:validation:XValidation:rule="self.metadata.name.size() <= 48 && !self.metadata.name.contains('.')",message="the name must have at most 48 characters and no dot"
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Drain",type=boolean,JSONPath=`.spec.drain`
// +kubebuilder:printcolumn:name="Version",type=string,JSONPath=`.status.properties.kubernetes-version`
// +kubebuilder:printcolumn:name="Nodes",type=string,JSONPath=`.status.properties.node-count`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="Status",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
type MemberCluster struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Restrictions that an administrator puts on the cluster.
	// +optional
	Spec MemberClusterSpec `json:"spec,omitzero"`
	// The state of the cluster. The hub writes it.
	// +optional
	// +kubebuilder:default={"observedGeneration":-1}
	Status MemberClusterStatus `json:"status,omitzero"`
}

// MemberClusterSpec holds an administrator's restrictions on a cluster.
type MemberClusterSpec struct {
	// Taints keep a policy from choosing the cluster unless it tolerates them. They do not
	// affect placements that are already on the cluster.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=100
	Taints []Taint `json:"taints,omitempty"`

	// If true, every placement is moved off the cluster, as far as its minAvailable allows, and
	// no placement chooses the cluster. `slipway drain` sets it.
	// +optional
	Drain bool `json:"drain,omitempty"`
}

// TaintEffect is what a taint does.
// +kubebuilder:validation:Enum=NoSchedule
type TaintEffect string

// Taint reserves a cluster for placements that tolerate it.
type Taint struct {
	// The key of the taint.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=317
	Key string `json:"key"`
	// The value of the taint.
	// +optional
	// +kubebuilder:validation:MaxLength=63
	Value string `json:"value,omitempty"`
	// The effect of the taint. It can be omitted, since there is only one.
	// +optional
	Effect TaintEffect `json:"effect,omitempty"`
}

// PropertyName is a fact that agents report about their clusters.
// +kubebuilder:validation:Enum=kubernetes-version;node-count;total-cpu;allocatable-cpu;available-cpu;total-memory;allocatable-memory;available-memory
type PropertyName string

// The properties. All but the first are quantities. The available CPU and memory are what
// is allocatable on schedulable nodes, minus what their pods request.
const (
	KubernetesVersion PropertyName = "kubernetes-version"
	NodeCount         PropertyName = "node-count"
	TotalCPU          PropertyName = "total-cpu"
	AllocatableCPU    PropertyName = "allocatable-cpu"
	AvailableCPU      PropertyName = "available-cpu"
	TotalMemory       PropertyName = "total-memory"
	AllocatableMemory PropertyName = "allocatable-memory"
	AvailableMemory   PropertyName = "available-memory"
)

// Properties are the facts that an agent reports about its cluster.
// +kubebuilder:validation:MaxProperties=16
type Properties map[PropertyName]string

// MemberClusterStatus is the observed state of a cluster.
type MemberClusterStatus struct {
	Observation `json:",inline"`

	// The namespace on the hub that holds this cluster's Works and Lease.
	// +optional
	// +kubebuilder:validation:MaxLength=63
	Namespace string `json:"namespace,omitempty"`

	// While the cluster is unreachable, when its agent last renewed its Lease, by the agent's clock.
	// +optional
	LastRenewTime *metav1.MicroTime `json:"lastRenewTime,omitempty"`

	// The cluster's Kubernetes version, node count, CPU and memory, as its agent reports them. Small changes are not recorded.
	// +optional
	Properties Properties `json:"properties,omitempty"`
}

// Reachable reports whether the cluster's Lease is held.
func (m *MemberCluster) Reachable() bool { return m.Status.Ready().Status == metav1.ConditionTrue }

// MemberClusterList is a list of MemberClusters.
// +kubebuilder:object:root=true
type MemberClusterList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []MemberCluster `json:"items"`
}
