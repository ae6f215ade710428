package v1alpha1

import (
	"math"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// The kinds of workload that can have a canary.
const (
	KindDeployment  = "Deployment"
	KindStatefulSet = "StatefulSet"
	KindDaemonSet   = "DaemonSet"
)

// WorkloadCanary gives steps and analysis to a Deployment, StatefulSet or DaemonSet of a release, whose manifest needs no change.
// Slipway adds a Rollout for it. With trafficRouting it also adds canaryService, which defaults to stableService with the suffix
// -canary, and lists that in the routes. stableService defaults to the routes' backend that selects the Deployment's pods.
//
// +kubebuilder:validation:XValidation:rule="has(self.steps) || has(self.analysis)",message="give steps or analysis"
// +kubebuilder:validation:XValidation:rule="self.target.kind == 'Deployment' || !has(self.steps) || !self.steps.exists(s, has(s.experiment))",message="a StatefulSet or DaemonSet takes no experiment step"
type WorkloadCanary struct {
	// The workload. It must be in the release of every selected cluster.
	Target CanaryTarget `json:"target"`
	// Selects the clusters that get the canary. Defaults to all clusters.
	// +optional
	ClusterSelector *metav1.LabelSelector `json:"clusterSelector,omitempty"`

	CanaryStrategy `json:",inline"`

	// How long a step may wait without one more pod becoming available, before the update is aborted. Pauses
	// and analysis do not count. Defaults to a Deployment's own progressDeadlineSeconds, or else to 600.
	// +optional
	// +kubebuilder:validation:Minimum=1
	ProgressDeadlineSeconds *int32 `json:"progressDeadlineSeconds,omitempty"`
}

// CanaryTarget names one workload of a release.
type CanaryTarget struct {
	// The kind of the workload.
	// +kubebuilder:validation:Enum=Deployment;StatefulSet;DaemonSet
	Kind string `json:"kind"`
	// The name of the workload.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`
	// The namespace of the workload. It is needed only if the release has that name in several.
	// +optional
	// +kubebuilder:validation:MaxLength=63
	Namespace string `json:"namespace,omitempty"`
}

// HoldAllPods is the partition that lets a StatefulSet update no pod, however it is scaled.
const HoldAllPods = math.MaxInt32

// WorkloadSteering is what a Rollout asks of its StatefulSet or DaemonSet. The agent applies the workload accordingly.
type WorkloadSteering struct {
	// The version of the workload that this is for, as in spec.inputs. Any other version updates no pod.
	// +kubebuilder:validation:MaxLength=64
	Digest string `json:"digest"`
	// The partition of a StatefulSet.
	// +optional
	Partition int32 `json:"partition,omitempty"`
	// If true, the workload is to have the pod template in status.stable, because the update was aborted.
	// +optional
	Restore bool `json:"restore,omitempty"`
}

// IsInPlace reports whether the workload keeps its own pods, so that the Rollout only decides when they are replaced.
func (w *WorkloadReference) IsInPlace() bool { return w != nil && w.Kind != KindDeployment }

// HasCanary reports whether a workload has a canary from a Placement's spec.canaries, or a Rollout was made for one.
func HasCanary(object metav1.Object) bool { return object.GetAnnotations()[CanaryAnnotation] != "" }
