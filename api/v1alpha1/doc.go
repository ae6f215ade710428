// Package v1alpha1 holds the kinds of the slipway.dev/v1alpha1 API, and the
// names that hub, agents and clients derive from them.
//
// +kubebuilder:object:generate=true
// +groupName=slipway.dev
package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Group is the API group of Slipway's kinds.
const Group = "slipway.dev"

// GroupVersion is the group and version of the kinds in this package.
var GroupVersion = schema.GroupVersion{Group: Group, Version: "v1alpha1"}

// AddToScheme registers the kinds of this package.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion,
		&Approval{}, &ApprovalList{},
		&Consumer{}, &ConsumerList{},
		&ConsumerGroup{}, &ConsumerGroupList{},
		&DiffRequest{}, &DiffRequestList{},
		&Envelope{}, &EnvelopeList{},
		&Freeze{}, &FreezeList{},
		&GatewayPlugin{}, &GatewayPluginList{},
		&Inventory{}, &InventoryList{},
		&KonnectControlPlane{}, &KonnectControlPlaneList{},
		&MemberCluster{}, &MemberClusterList{},
		&Placement{}, &PlacementList{},
		&PluginBinding{}, &PluginBindingList{},
		&Release{}, &ReleaseList{},
		&Schedule{}, &ScheduleList{},
		&Source{}, &SourceList{},
		&Tenant{}, &TenantList{},
		&Work{}, &WorkList{},
	)
	addRolloutKinds(scheme)
	addAnalysisKinds(scheme)
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}
