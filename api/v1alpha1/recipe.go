package v1alpha1

import (
	"encoding/json"
	"reflect"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// Recipe says how content is turned into the objects of one cluster, and how they are applied.
// Each release has its own copy, so changing a Placement's recipe makes a new release.
type Recipe struct {
	// Groups of clusters that get their own manifests. A cluster belongs to the first variant that matches it.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=16
	// +kubebuilder:validation:XValidation:rule="self.all(a, self.exists_one(b, a.name == b.name))",message="variant names must be unique"
	Variants []Variant `json:"variants,omitempty"`

	// Patches that change or omit objects on some clusters. They are applied in order. In their
	// string values, `${cluster.name}` and `${cluster.labels.KEY}` are replaced for each cluster.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=100
	Overrides []Override `json:"overrides,omitempty"`

	// Steps and analysis for the release's Deployments, StatefulSets and DaemonSets. They apply after the overrides.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=32
	Canaries []WorkloadCanary `json:"canaries,omitempty"`

	// How agents apply the objects and check their health.
	// +optional
	Apply ApplyOptions `json:"apply,omitzero"`
}

// Renders reports whether a cluster may get anything but the content as it is stored.
func (r Recipe) Renders() bool {
	return len(r.Variants)+len(r.Overrides)+len(r.Canaries)+len(r.Apply.IgnoreFields)+len(r.Apply.HealthRules) > 0
}

// Equal compares patches by what they say, and not by how their JSON is written.
func (r Recipe) Equal(other Recipe) bool {
	meaning := func(recipe Recipe) (decoded any) {
		text, _ := json.Marshal(recipe) // What was decoded from JSON encodes, and decodes again.
		_ = json.Unmarshal(text, &decoded)
		return decoded
	}
	return reflect.DeepEqual(r, other) || reflect.DeepEqual(meaning(r), meaning(other))
}

// VariantName is the name of a variant, as in `-f VARIANT=PATH`.
// +kubebuilder:validation:MaxLength=63
// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`
type VariantName string

// Variant is a group of clusters that gets its own manifests.
type Variant struct {
	// The name of the variant, as used in `slipway release -f VARIANT=PATH`.
	Name VariantName `json:"name"`
	// Selects the variant's clusters by the labels of their MemberClusters.
	ClusterSelector metav1.LabelSelector `json:"clusterSelector"`
}

// Target matches objects of a release, as they are before any override. An omitted field matches all objects.
type Target struct {
	// The API group of the objects, or "" for the core group. Defaults to any group.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	Group *string `json:"group,omitempty"`
	// The kind of the objects. Defaults to any kind.
	// +optional
	// +kubebuilder:validation:MaxLength=63
	Kind string `json:"kind,omitempty"`
	// The namespace of the objects. Defaults to any namespace.
	// +optional
	// +kubebuilder:validation:MaxLength=63
	Namespace string `json:"namespace,omitempty"`
	// The name of the objects. Defaults to any name.
	// +optional
	// +kubebuilder:validation:MaxLength=317
	Name string `json:"name,omitempty"`
	// Labels that the objects must have.
	// +optional
	LabelSelector *metav1.LabelSelector `json:"labelSelector,omitempty"`
}

// Override patches or omits objects on some clusters.
//
// +kubebuilder:validation:XValidation:rule="[has(self.jsonPatch), has(self.mergePatch), has(self.delete) && self.delete].exists_one(given, given)",message="give one of jsonPatch, mergePatch and delete: true"
type Override struct {
	// A name that identifies the override in messages, along with its position in the list.
	// +optional
	// +kubebuilder:validation:MaxLength=63
	Name string `json:"name,omitempty"`

	// Selects the clusters that get the override. Defaults to all clusters.
	// +optional
	ClusterSelector *metav1.LabelSelector `json:"clusterSelector,omitempty"`

	// Selects the objects to change, as they are before any override. {} selects all objects.
	Target Target `json:"target"`

	// A JSON patch, as defined by RFC 6902.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=50
	JSONPatch []PatchOperation `json:"jsonPatch,omitempty"`

	// A JSON merge patch, as defined by RFC 7386.
	// +optional
	MergePatch *runtime.RawExtension `json:"mergePatch,omitempty"`

	// If true, the selected clusters do not get the objects.
	// +optional
	Delete bool `json:"delete,omitempty"`
}

// PatchOperation is one step of a JSON patch.
type PatchOperation struct {
	// The JSON patch operation.
	// +kubebuilder:validation:Enum=add;remove;replace;move;copy;test
	Op string `json:"op"`
	// A JSON pointer to the field to operate on, such as /spec/replicas.
	// +kubebuilder:validation:MaxLength=1024
	// +kubebuilder:validation:Pattern=`^/`
	Path string `json:"path"`
	// A JSON pointer to the source field, for move and copy.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	// +kubebuilder:validation:Pattern=`^/`
	From string `json:"from,omitempty"`
	// The value, for add, replace and test.
	// +optional
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:pruning:PreserveUnknownFields
	Value *runtime.RawExtension `json:"value,omitempty"`
}

// ApplyOptions say how agents apply a release's objects and check their health.
type ApplyOptions struct {
	ApplyPolicy `json:",inline"`

	// Fields that the agent sets only when it creates an object. Others may then change them.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=32
	IgnoreFields []IgnoreRule `json:"ignoreFields,omitempty"`

	// Custom health checks, which replace the built-in ones. The first rule that matches an object is used.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=32
	HealthRules []HealthRule `json:"healthRules,omitempty"`
}

// ApplyType is whether an agent applies objects, or only reports differences.
// +kubebuilder:validation:Enum=ServerSideApply;ReportDiff
type ApplyType string

// The apply types.
const (
	ServerSideApply ApplyType = "ServerSideApply"
	// ReportDiff changes nothing, and reports what would change.
	ReportDiff ApplyType = "ReportDiff"
)

// TakeOver is when an agent takes over an existing object that no placement manages.
// +kubebuilder:validation:Enum=Always;IfNoDiff;Never
type TakeOver string

// The policies for taking over.
const (
	TakeOverAlways   TakeOver = "Always"
	TakeOverIfNoDiff TakeOver = "IfNoDiff"
	TakeOverNever    TakeOver = "Never"
)

// WhenToApply is whether an agent repairs an object that was edited on the cluster.
// +kubebuilder:validation:Enum=Always;IfNotDrifted
type WhenToApply string

// The policies for edits.
const (
	ApplyAlways WhenToApply = "Always"
	// ApplyIfNotDrifted reports an edit, and leaves it until the object's manifest changes.
	ApplyIfNotDrifted WhenToApply = "IfNotDrifted"
)

// ApplyPolicy holds the options that apply to all of a release's objects.
type ApplyPolicy struct {
	// ServerSideApply, the default, applies the objects. ReportDiff changes nothing, and reports what would change.
	// +optional
	Type ApplyType `json:"type,omitempty"`
	// Whether the agent takes over an existing object that no placement manages. With IfNoDiff, the default, it does if applying
	// would change nothing, or if the release has `--adopt`. With Always it needs no `--adopt`. With Never it refuses even then.
	// +optional
	WhenToTakeOver TakeOver `json:"whenToTakeOver,omitempty"`
	// What happens when an object is edited on a cluster. Always, the default, reverts the edit.
	// IfNotDrifted reports the edit, and keeps it until the object's manifest changes.
	// +optional
	WhenToApply WhenToApply `json:"whenToApply,omitempty"`
}

// ReportsOnly reports whether nothing is to be written.
func (p ApplyPolicy) ReportsOnly() bool { return p.Type == ReportDiff }

// IgnoreRule names fields that the agent does not repair.
type IgnoreRule struct {
	// Selects the objects that the rule applies to.
	Target Target `json:"target"`

	// JSON pointers to the fields, such as /spec/replicas. Refer to a list element by its index, by its name, or with * for all.
	// +listType=atomic
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=32
	// +kubebuilder:validation:items:MaxLength=512
	// +kubebuilder:validation:items:Pattern=`^/[^,]+$`
	Paths []string `json:"paths"`
}

// HealthRule checks the health of objects with CEL expressions.
type HealthRule struct {
	// Selects the objects that the rule applies to.
	Target Target `json:"target"`

	// A CEL expression that is true when the object is healthy. `self` is the live object.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=1024
	Healthy string `json:"healthy"`

	// A CEL expression that is true when the object has failed. The cluster then fails without waiting for the progress deadline.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	Failed string `json:"failed,omitempty"`
}
