package v1alpha1

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/intstr"
)

// RolloutStrategy is how pods and traffic move to a new revision.
// +kubebuilder:validation:XValidation:rule="has(self.canary) != has(self.blueGreen)",message="give either canary or blueGreen"
type RolloutStrategy struct {
	// Gives the new revision more traffic step by step.
	// +optional
	// +kubebuilder:validation:XValidation:rule="!has(self.trafficRouting) || has(self.stableService) && has(self.canaryService)",message="trafficRouting needs stableService and canaryService"
	Canary *CanaryStrategy `json:"canary,omitempty"`
	// Starts the new revision beside the old one, and then switches all traffic at once.
	// +optional
	BlueGreen *BlueGreenStrategy `json:"blueGreen,omitempty"`
}

// CanaryStrategy gives a new revision more traffic step by step.
// +kubebuilder:validation:XValidation:rule="!has(self.stableService) || !has(self.canaryService) || self.stableService != self.canaryService",message="stableService and canaryService must differ"
// +kubebuilder:validation:XValidation:rule="has(self.trafficRouting) || !has(self.steps) || !self.steps.exists(s, has(s.setCanaryScale) || has(s.setHeaderRoute) || has(s.setMirrorRoute))",message="setCanaryScale, setHeaderRoute and setMirrorRoute need trafficRouting"
// +kubebuilder:validation:XValidation:rule="has(self.trafficRouting) || !(has(self.dynamicStableScale) && self.dynamicStableScale || has(self.minPodsPerReplicaSet) || has(self.scaleDownDelaySeconds) || has(self.scaleDownDelayRevisionLimit) || has(self.abortScaleDownDelaySeconds))",message="dynamicStableScale, minPodsPerReplicaSet and the scale-down delays need trafficRouting"
type CanaryStrategy struct {
	// The steps of an update, in order. After the last step, the new revision gets all traffic.
	// A Rollout's first revision skips the steps.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=50
	Steps []CanaryStep `json:"steps,omitempty"`

	// An analysis that runs in the background during the steps. The update finishes only after it has passed.
	// +optional
	Analysis *BackgroundAnalysis `json:"analysis,omitempty"`

	// The name of a Service that the controller points at the stable revision's pods.
	// +optional
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=63
	StableService string `json:"stableService,omitempty"`
	// The name of a Service that the controller points at the new revision's pods during an
	// update, and otherwise at the stable revision's.
	// +optional
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=63
	CanaryService string `json:"canaryService,omitempty"`

	// Splits traffic between stableService and canaryService by route weights. Without it, the
	// controller approximates a weight by the ratio of new to old pods.
	// +optional
	TrafficRouting *TrafficRouting `json:"trafficRouting,omitempty"`

	// How many pods may exist beyond replicas when there is no trafficRouting: a count, or a
	// percentage, rounded up. Defaults to 25%.
	// +optional
	// +kubebuilder:validation:XIntOrString
	// +kubebuilder:validation:Pattern=`^[0-9]{1,3}%$`
	// +kubebuilder:validation:XValidation:rule="type(self) in [string] || self >= 0 && self <= 1000000",message="must be a count from 0 to 1000000, or a percentage"
	MaxSurge *intstr.IntOrString `json:"maxSurge,omitempty"`
	// How far the number of available pods may fall below replicas: a count, or a percentage, rounded down. Defaults to 25%.
	// +optional
	// +kubebuilder:validation:XIntOrString
	// +kubebuilder:validation:Pattern=`^(100|[0-9]{1,2})%$`
	// +kubebuilder:validation:XValidation:rule="type(self) in [string] || self >= 0 && self <= 1000000",message="must be a count from 0 to 1000000, or a percentage"
	MaxUnavailable *intstr.IntOrString `json:"maxUnavailable,omitempty"`

	// If true, the stable revision is scaled down as it loses traffic. By default it keeps all its pods during an update.
	// +optional
	DynamicStableScale bool `json:"dynamicStableScale,omitempty"`
	// The minimum number of pods of a revision that has any pods. It is capped at replicas.
	// +optional
	// +kubebuilder:validation:Minimum=0
	MinPodsPerReplicaSet int32 `json:"minPodsPerReplicaSet,omitempty"`

	ScaleDownDelays `json:",inline"`

	// Labels and annotations for the stable revision's pods. They are set without restarting the pods.
	// +optional
	StableMetadata RoleMetadata `json:"stableMetadata,omitzero"`
	// Labels and annotations for the new revision's pods, until it becomes stable.
	// +optional
	CanaryMetadata RoleMetadata `json:"canaryMetadata,omitzero"`
}

// ScaleDownDelays are how long pods keep running after they have lost their traffic.
type ScaleDownDelays struct {
	// How long pods keep running after they have lost their traffic. Defaults to 30. A value below 2 counts as 2.
	// +optional
	// +kubebuilder:validation:Minimum=0
	ScaleDownDelaySeconds *int32 `json:"scaleDownDelaySeconds,omitempty"`
	// How many old revisions may wait for that delay at once. Older ones are scaled down after 2
	// seconds. By default there is no limit.
	// +optional
	// +kubebuilder:validation:Minimum=0
	ScaleDownDelayRevisionLimit *int32 `json:"scaleDownDelayRevisionLimit,omitempty"`
	// How long the pods of an aborted revision keep running. Defaults to 30. With 0, they run until the next attempt.
	// +optional
	// +kubebuilder:validation:Minimum=0
	AbortScaleDownDelaySeconds *int32 `json:"abortScaleDownDelaySeconds,omitempty"`
}

// RoleMetadata marks the pods of a revision while it has a role, such as canary or stable.
type RoleMetadata struct {
	// Labels to add to the pods. The pod template must not have the same keys.
	// +optional
	// +kubebuilder:validation:MaxProperties=32
	Labels map[string]string `json:"labels,omitempty"`
	// Annotations to add to the pods. The pod template must not have the same keys.
	// +optional
	// +kubebuilder:validation:MaxProperties=32
	Annotations map[string]string `json:"annotations,omitempty"`
}

// BackgroundAnalysis is an analysis that runs during the steps.
type BackgroundAnalysis struct {
	RolloutAnalysis `json:",inline"`

	// The index of the step at which the analysis starts. Defaults to 0, the first step.
	// +optional
	// +kubebuilder:validation:Minimum=0
	StartingStep int32 `json:"startingStep,omitempty"`
}

// CanaryStep is one step of a canary update.
// +kubebuilder:validation:XValidation:rule="[has(self.setWeight), has(self.pause), has(self.analysis), has(self.setCanaryScale), has(self.setHeaderRoute), has(self.setMirrorRoute), has(self.experiment)].exists_one(given, given)",message="a step has exactly one of setWeight, pause, analysis, experiment, setCanaryScale, setHeaderRoute and setMirrorRoute"
type CanaryStep struct {
	// Sends this percentage of traffic to the new revision.
	// +optional
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=100
	SetWeight *int32 `json:"setWeight,omitempty"`
	// Waits for a duration. Without a duration, it waits until someone promotes the Rollout.
	// +optional
	Pause *PauseStep `json:"pause,omitempty"`
	// Runs an analysis, which must pass before the next step.
	// +optional
	Analysis *RolloutAnalysis `json:"analysis,omitempty"`
	// Sets the number of the new revision's pods independently of its traffic, until the next such step.
	// +optional
	SetCanaryScale *CanaryScale `json:"setCanaryScale,omitempty"`
	// Sends requests with certain headers to the new revision.
	// +optional
	SetHeaderRoute *HeaderRoute `json:"setHeaderRoute,omitempty"`
	// Sends copies of certain requests to the new revision, and discards its responses.
	// +optional
	SetMirrorRoute *MirrorRoute `json:"setMirrorRoute,omitempty"`
	// Runs extra pods of both revisions for a while, with analyses that compare them.
	// +optional
	Experiment *Experiment `json:"experiment,omitempty"`
}

// PauseStep waits for a duration, or for a promotion.
type PauseStep struct {
	// How long to wait: a number of seconds, or a duration such as 30s, 5m or 1h30m.
	// +optional
	// +kubebuilder:validation:XIntOrString
	// +kubebuilder:validation:XValidation:rule="self >= 0 || self.size() > 0",message="cannot be negative"
	// +kubebuilder:validation:Pattern=`^([0-9]{1,7}|([0-9]{1,5}[smh]){1,3})$`
	Duration *intstr.IntOrString `json:"duration,omitempty"`
}

// CanaryScale sets the number of the new revision's pods independently of its traffic.
// +kubebuilder:validation:XValidation:rule="[has(self.replicas), has(self.weight), has(self.matchTrafficWeight) && self.matchTrafficWeight].exists_one(given, given)",message="give exactly one of replicas, weight and matchTrafficWeight"
type CanaryScale struct {
	// The number of pods.
	// +optional
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=1000000
	Replicas *int32 `json:"replicas,omitempty"`
	// The number of pods, as a percentage of the Rollout's replicas.
	// +optional
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=100
	Weight *int32 `json:"weight,omitempty"`
	// If true, the number of pods follows the traffic weight again.
	// +optional
	MatchTrafficWeight bool `json:"matchTrafficWeight,omitempty"`
}

// BlueGreenStrategy starts a new revision beside the old one, and then switches all traffic at once.
// +kubebuilder:validation:XValidation:rule="!has(self.previewService) || self.previewService != self.activeService",message="activeService and previewService must differ"
// +kubebuilder:validation:XValidation:rule="!has(self.autoPromotionSeconds) || !has(self.autoPromotionEnabled) || self.autoPromotionEnabled",message="autoPromotionSeconds needs autoPromotionEnabled"
type BlueGreenStrategy struct {
	// The name of the Service that carries production traffic. The controller switches it to the new revision on promotion.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=63
	ActiveService string `json:"activeService"`
	// The name of a Service that the controller points at the new revision's pods during an
	// update, and otherwise at the stable revision's.
	// +optional
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=63
	PreviewService string `json:"previewService,omitempty"`

	// How many pods the new revision has until it is promoted. Defaults to replicas.
	// +optional
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=1000000
	PreviewReplicaCount *int32 `json:"previewReplicaCount,omitempty"`

	// If false, traffic is switched only after someone promotes the Rollout. Defaults to true.
	// +optional
	AutoPromotionEnabled *bool `json:"autoPromotionEnabled,omitempty"`
	// How long to wait before switching traffic automatically. Defaults to 0.
	// +optional
	// +kubebuilder:validation:Minimum=0
	AutoPromotionSeconds int32 `json:"autoPromotionSeconds,omitempty"`

	// An analysis that must pass before traffic is switched.
	// +optional
	PrePromotionAnalysis *RolloutAnalysis `json:"prePromotionAnalysis,omitempty"`
	// An analysis that runs after traffic is switched. If it fails, traffic is switched back.
	// +optional
	PostPromotionAnalysis *RolloutAnalysis `json:"postPromotionAnalysis,omitempty"`

	// How many pods a restart may evict at once: a count or a percentage, but at least 1. Defaults to 25%.
	// +optional
	// +kubebuilder:validation:XIntOrString
	// +kubebuilder:validation:Pattern=`^(100|[0-9]{1,2})%$`
	// +kubebuilder:validation:XValidation:rule="type(self) in [string] || self >= 0 && self <= 1000000",message="must be a count from 0 to 1000000, or a percentage"
	MaxUnavailable *intstr.IntOrString `json:"maxUnavailable,omitempty"`

	ScaleDownDelays `json:",inline"`

	// Labels and annotations for the pods behind activeService. They are set without restarting the pods.
	// +optional
	ActiveMetadata RoleMetadata `json:"activeMetadata,omitzero"`
	// Labels and annotations for the new revision's pods, until traffic is switched to them.
	// +optional
	PreviewMetadata RoleMetadata `json:"previewMetadata,omitzero"`
}

// Services are the names of the Services for the stable and the new version. Either may be empty.
func (s RolloutStrategy) Services() (stable, canary string) {
	switch {
	case s.BlueGreen != nil:
		return s.BlueGreen.ActiveService, s.BlueGreen.PreviewService
	case s.Canary != nil:
		return s.Canary.StableService, s.Canary.CanaryService
	}
	return "", ""
}

// Analyses lists every analysis that the strategy runs.
func (s RolloutStrategy) Analyses() []*RolloutAnalysis {
	var analyses []*RolloutAnalysis
	if s.BlueGreen != nil {
		analyses = append(analyses, s.BlueGreen.PrePromotionAnalysis, s.BlueGreen.PostPromotionAnalysis)
	}
	if s.Canary != nil {
		if background := s.Canary.Analysis; background != nil {
			analyses = append(analyses, &background.RolloutAnalysis)
		}
		for _, step := range s.Canary.Steps {
			analyses = append(analyses, step.Analysis)
			for i := 0; step.Experiment != nil && i < len(step.Experiment.Analyses); i++ {
				analyses = append(analyses, step.Experiment.Analyses[i].Analysis())
			}
		}
	}
	return slices.DeleteFunc(analyses, func(analysis *RolloutAnalysis) bool { return analysis == nil })
}

// Steered names the Services and routes that the strategy steers.
func (s RolloutStrategy) Steered() SteeredObjects {
	var steered SteeredObjects
	stable, canary := s.Services()
	for _, name := range []string{stable, canary} {
		if name != "" {
			steered.Services = append(steered.Services, name)
		}
	}
	if s.Canary != nil && s.Canary.TrafficRouting != nil {
		for _, route := range s.Canary.TrafficRouting.GatewayAPI.HTTPRoutes {
			steered.HTTPRoutes = append(steered.HTTPRoutes, route.Name)
		}
		for _, route := range s.Canary.TrafficRouting.GatewayAPI.GRPCRoutes {
			steered.GRPCRoutes = append(steered.GRPCRoutes, route.Name)
		}
	}
	return steered
}
