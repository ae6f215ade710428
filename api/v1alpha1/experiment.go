package v1alpha1

import "k8s.io/apimachinery/pkg/util/intstr"

// Experiment runs extra pods of the stable and the new revision side by side, so that an analysis can compare pods of the same
// age and load. It ends when its duration is over and its analyses have passed. With neither, it waits for a promotion.
type Experiment struct {
	// The groups of pods to run. Each gets a ReplicaSet, which is deleted after the step.
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=8
	Templates []ExperimentTemplate `json:"templates"`

	// How long the pods run once they are all available: a number of seconds, or a duration such as 30s, 5m or 1h30m.
	// +optional
	// +kubebuilder:validation:XIntOrString
	// +kubebuilder:validation:XValidation:rule="self >= 0 || self.size() > 0",message="cannot be negative"
	// +kubebuilder:validation:Pattern=`^([0-9]{1,7}|([0-9]{1,5}[smh]){1,3})$`
	Duration *intstr.IntOrString `json:"duration,omitempty"`

	// The analyses that start once the pods are all available. If one fails, the update is aborted.
	// +optional
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=4
	Analyses []ExperimentAnalysis `json:"analyses,omitempty"`
}

// SpecRef says which revision's pod template an experiment uses.
// +kubebuilder:validation:Enum=stable;canary
type SpecRef string

// The revisions of an experiment.
const (
	SpecRefStable SpecRef = "stable"
	SpecRefCanary SpecRef = "canary"
)

// ExperimentTemplate is one group of an experiment's pods.
type ExperimentTemplate struct {
	// The name of the group, such as baseline.
	// +kubebuilder:validation:MaxLength=30
	// +kubebuilder:validation:Pattern=`^[a-z]([-a-z0-9]*[a-z0-9])?$`
	Name string `json:"name"`
	// Whose pod template and config the pods have: the stable revision's, or the canary's.
	SpecRef SpecRef `json:"specRef"`
	// The number of pods. Defaults to 1.
	// +optional
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=1000000
	Replicas *int32 `json:"replicas,omitempty"`
	// Labels and annotations to add to the pods. They replace the pod template's of the same key.
	// +optional
	Metadata RoleMetadata `json:"metadata,omitzero"`
	// Gives the pods a Service with their ReplicaSet's name, and this percentage of the traffic, which the stable
	// revision loses. It needs trafficRouting. Without it, the pods are reached only by Services that are not steered.
	// +optional
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=100
	Weight *int32 `json:"weight,omitempty"`
}

// ExperimentAnalysis is one analysis of an experiment.
type ExperimentAnalysis struct {
	// The name of the analysis.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=63
	Name string `json:"name"`

	AnalysisTemplateReference `json:",inline"`

	// Values for the template's args. In a value, {{templates.NAME.podTemplateHash}} is the rollouts-pod-template-hash
	// of that group's pods, and {{templates.NAME.replicaset.name}} is the name of its ReplicaSet and Service.
	// +optional
	// +kubebuilder:validation:MaxItems=50
	Args []RolloutAnalysisArg `json:"args,omitempty"`

	// If true, the experiment waits for every measurement of this analysis. Otherwise the analysis is judged by its
	// measurements so far, once the duration is over and the required analyses have passed. With neither of those, every analysis is required.
	// +optional
	RequiredForCompletion bool `json:"requiredForCompletion,omitempty"`
}

// Analysis is the same in the terms of an analysis step. It shares the args.
func (e ExperimentAnalysis) Analysis() *RolloutAnalysis {
	return &RolloutAnalysis{Templates: []AnalysisTemplateReference{e.AnalysisTemplateReference}, Args: e.Args}
}
