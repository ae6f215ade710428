package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

func addAnalysisKinds(scheme *runtime.Scheme) {
	scheme.AddKnownTypes(GroupVersion,
		&AnalysisRun{}, &AnalysisRunList{},
		&AnalysisTemplate{}, &AnalysisTemplateList{},
		&ClusterAnalysisTemplate{}, &ClusterAnalysisTemplateList{},
	)
}

// AnalysisTemplate defines the metrics that decide whether a new revision is good. Rollouts
// in the same namespace of a member cluster can use it, and so can a stage.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:categories=slipway
type AnalysisTemplate struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// The metrics and their args.
	Spec AnalysisTemplateSpec `json:"spec"`
}

// ClusterAnalysisTemplate is an AnalysisTemplate that Rollouts in every namespace can use.
// It reads Secrets and runs Jobs in the namespace of the Rollout.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster,categories=slipway
type ClusterAnalysisTemplate struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// The metrics and their args.
	// +kubebuilder:validation:XValidation:rule="!has(self.templates) || self.templates.all(t, has(t.clusterScope) && t.clusterScope)",message="a ClusterAnalysisTemplate can include only templates with clusterScope: true"
	Spec AnalysisTemplateSpec `json:"spec"`
}

// AnalysisTemplateSpec holds metrics, and the args that they need.
//
// +kubebuilder:validation:XValidation:rule="has(self.metrics) && size(self.metrics) > 0 || has(self.templates) && size(self.templates) > 0",message="give metrics or templates: an analysis of nothing cannot fail"
type AnalysisTemplateSpec struct {
	// The metrics. They are measured in parallel, and all must pass. A count, limit or duration in a metric may be an arg.
	// +optional
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=20
	Metrics []Metric `json:"metrics,omitempty"`

	// Values that the metrics refer to as {{args.NAME}}. The Rollout must supply each arg that has no value here.
	// +optional
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=50
	Args []AnalysisArg `json:"args,omitempty"`

	// Other templates, whose metrics and args are included.
	// +optional
	// +kubebuilder:validation:MaxItems=20
	Templates []AnalysisTemplateReference `json:"templates,omitempty"`

	MetricOptions `json:",inline"`
}

// MetricOptions are settings for metrics that are selected by name.
type MetricOptions struct {
	// Selects metrics that are measured, but do not affect the result.
	// +optional
	// +kubebuilder:validation:MaxItems=20
	DryRun []DryRun `json:"dryRun,omitempty"`

	// How many measurements of a metric are kept. The first entry that matches is used. Defaults to 10.
	// +optional
	// +kubebuilder:validation:MaxItems=20
	MeasurementRetention []MeasurementRetention `json:"measurementRetention,omitempty"`
}

// DryRun selects metrics that do not affect the result.
type DryRun struct {
	// The name of a metric, or a regular expression that matches whole names.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	MetricName string `json:"metricName"`
}

// MeasurementRetention says how many measurements of some metrics are kept.
type MeasurementRetention struct {
	// The name of a metric, or a regular expression that matches whole names.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	MetricName string `json:"metricName"`
	// How many measurements to keep.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=50
	Limit int32 `json:"limit"`
}

// AnalysisTemplateReference names a template.
type AnalysisTemplateReference struct {
	// The name of the template.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	TemplateName string `json:"templateName"`
	// If true, the template is a ClusterAnalysisTemplate.
	// +optional
	ClusterScope bool `json:"clusterScope,omitempty"`
}

// AnalysisArg is a named value that metrics can refer to.
//
// +kubebuilder:validation:XValidation:rule="!has(self.value) || !has(self.valueFrom)",message="give value or valueFrom, not both"
type AnalysisArg struct {
	// The name of the arg.
	// +kubebuilder:validation:Pattern=`^[A-Za-z0-9_.-]+$`
	// +kubebuilder:validation:MaxLength=63
	Name string `json:"name"`
	// The value. A value from the Rollout takes precedence.
	// +optional
	// +kubebuilder:validation:MaxLength=4096
	Value *string `json:"value,omitempty"`
	// Reads the value from a Secret, at each measurement.
	// +optional
	ValueFrom *AnalysisArgSource `json:"valueFrom,omitempty"`
}

// AnalysisArgSource is where the value of a secret arg is read.
type AnalysisArgSource struct {
	// A key of a Secret in the namespace of the AnalysisRun.
	SecretKeyRef AnalysisSecretKey `json:"secretKeyRef"`
}

// AnalysisSecretKey is one key of a Secret in the namespace of the run.
type AnalysisSecretKey struct {
	// The name of the Secret.
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$`
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`
	// The key in the Secret's data.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	Key string `json:"key"`
}

// RolloutAnalysis is a set of templates that a Rollout runs as one analysis.
type RolloutAnalysis struct {
	// The templates whose metrics are measured.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=20
	Templates []AnalysisTemplateReference `json:"templates"`

	// Values for the templates' args.
	// +optional
	// +kubebuilder:validation:MaxItems=50
	Args []RolloutAnalysisArg `json:"args,omitempty"`

	MetricOptions `json:",inline"`

	// Labels and annotations for each AnalysisRun.
	// +optional
	AnalysisRunMetadata AnalysisRunMetadata `json:"analysisRunMetadata,omitzero"`
}

// RolloutAnalysisArg is a value that a Rollout gives to a template's arg.
type RolloutAnalysisArg struct {
	// The name of the arg.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=63
	Name string `json:"name"`
	// The value.
	// +optional
	// +kubebuilder:validation:MaxLength=4096
	Value string `json:"value,omitempty"`
	// Takes the value from the Rollout. Set exactly one field.
	// +optional
	ValueFrom *RolloutAnalysisArgSource `json:"valueFrom,omitempty"`
}

// RolloutAnalysisArgSource takes the value of an arg from the Rollout.
//
// +kubebuilder:validation:MinProperties=1
// +kubebuilder:validation:MaxProperties=1
type RolloutAnalysisArgSource struct {
	// Uses the hash of the stable revision (Stable) or of the new revision (Latest).
	// +optional
	PodTemplateHashValue PodTemplateHashValue `json:"podTemplateHashValue,omitempty"`
	// Uses a field of the Rollout's metadata.
	// +optional
	FieldRef *RolloutFieldReference `json:"fieldRef,omitempty"`
}

// PodTemplateHashValue is one of the two versions in an update.
// +kubebuilder:validation:Enum=Stable;Latest
type PodTemplateHashValue string

// The versions.
const (
	StablePodTemplateHash PodTemplateHashValue = "Stable"
	LatestPodTemplateHash PodTemplateHashValue = "Latest"
)

// RolloutFieldReference is a field of the Rollout's metadata.
type RolloutFieldReference struct {
	// One of metadata.name, metadata.namespace, metadata.uid, metadata.labels['KEY'] and metadata.annotations['KEY'].
	// +kubebuilder:validation:MaxLength=400
	FieldPath string `json:"fieldPath"`
}

// AnalysisRunMetadata holds labels and annotations.
type AnalysisRunMetadata struct {
	// Labels to add.
	// +optional
	// +kubebuilder:validation:MaxProperties=32
	Labels map[string]string `json:"labels,omitempty"`
	// Annotations to add.
	// +optional
	// +kubebuilder:validation:MaxProperties=32
	Annotations map[string]string `json:"annotations,omitempty"`
}

// AnalysisTemplateList is a list of AnalysisTemplates.
// +kubebuilder:object:root=true
type AnalysisTemplateList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []AnalysisTemplate `json:"items"`
}

// ClusterAnalysisTemplateList is a list of ClusterAnalysisTemplates.
// +kubebuilder:object:root=true
type ClusterAnalysisTemplateList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []ClusterAnalysisTemplate `json:"items"`
}
