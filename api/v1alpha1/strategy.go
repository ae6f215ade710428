package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// NewReleasePolicy is what a new release does to the releases in flight.
// +kubebuilder:validation:Enum=Supersede;Queue
type NewReleasePolicy string

// The policies for a new release.
const (
	NewReleaseSupersede NewReleasePolicy = "Supersede"
	NewReleaseQueue     NewReleasePolicy = "Queue"
)

// FailurePolicy is what a release does when a cluster fails.
// +kubebuilder:validation:Enum=Rollback;Halt
type FailurePolicy string

// The failure policies.
const (
	FailureRollback FailurePolicy = "Rollback"
	FailureHalt     FailurePolicy = "Halt"
)

// UnstagedPolicy is what a release does about a chosen cluster that is in no stage.
// +kubebuilder:validation:Enum=Skip;Fail
type UnstagedPolicy string

// The policies for clusters in no stage.
const (
	UnstagedSkip UnstagedPolicy = "Skip"
	UnstagedFail UnstagedPolicy = "Fail"
)

// ApprovalPolicy is whether a stage waits for an Approval.
// +kubebuilder:validation:Enum=Required
type ApprovalPolicy string

// ApprovalRequired makes a stage wait for an Approval.
const ApprovalRequired ApprovalPolicy = "Required"

// Strategy is how a release moves through the clusters.
type Strategy struct {
	// The groups of clusters that a release updates, in order. A cluster belongs to the first stage that matches it. By default
	// the first cluster is updated alone, and then the rest. Clusters are sorted by the label slipway.dev/order, then by name.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=32
	// +kubebuilder:validation:XValidation:rule="self.all(a, self.exists_one(b, a.name == b.name))",message="stage names must be unique"
	Stages []Stage `json:"stages,omitempty"`

	// What a new release does to the releases in flight. With Supersede it ends them, and starts at the first stage. With Queue, a stage keeps its release
	// through its soak, and then takes the newest release that has passed the stage before. Defaults to Queue with a source, and to Supersede without.
	// +optional
	OnNewRelease NewReleasePolicy `json:"onNewRelease,omitempty"`

	// How long one cluster may take to become healthy before it fails the release. Defaults to 10m.
	// +optional
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=32
	// +kubebuilder:validation:XValidation:rule="duration(self) >= duration('1s')",message="must be a duration of at least 1s"
	ProgressDeadline *metav1.Duration `json:"progressDeadline,omitempty"`

	// What happens when a cluster fails. Rollback, the default, rolls every cluster back to the stable
	// release. Halt aborts the canaries that are in progress, and leaves everything else as it is.
	// +optional
	OnFailure FailurePolicy `json:"onFailure,omitempty"`

	// What happens if a chosen cluster is in no stage. Skip, the default, reports the cluster
	// and leaves it out. Fail keeps the release from starting.
	// +optional
	OnUnstaged UnstagedPolicy `json:"onUnstaged,omitempty"`
}

// Stage is a group of clusters that must all be healthy before a release continues.
type Stage struct {
	// The name of the stage, in lower-case letters, digits and inner dashes.
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`
	Name string `json:"name"`

	// Selects the stage's clusters by the labels of their MemberClusters. Defaults to all clusters that are in no earlier stage.
	// +optional
	LabelSelector *metav1.LabelSelector `json:"labelSelector,omitempty"`

	// If Required, the stage starts only after `slipway approve`. Each release and each retry needs its own approval.
	// +optional
	Approval ApprovalPolicy `json:"approval,omitempty"`

	// How many unreachable clusters the stage may skip: a count, or a percentage, rounded down.
	// They get the release when they are reachable again. Defaults to 0.
	// +optional
	// +kubebuilder:validation:XIntOrString
	// +kubebuilder:validation:MaxLength=4
	// +kubebuilder:validation:Pattern=`^([1-9]?[0-9]|100)%$`
	// +kubebuilder:validation:XValidation:rule="type(self) in [string] || self >= 0 && self <= 1000000",message="must be a count from 0 to 1000000, or a percentage"
	MaxUnreachable *intstr.IntOrString `json:"maxUnreachable,omitempty"`

	// How many of the stage's clusters are updated at once: a count, or a percentage, rounded down but at least 1. Defaults to 25%.
	// +optional
	// +kubebuilder:validation:XIntOrString
	// +kubebuilder:validation:MaxLength=4
	// +kubebuilder:validation:Pattern=`^([1-9][0-9]?|100)%$`
	// +kubebuilder:validation:XValidation:rule="type(self) in [string] || self >= 1 && self <= 1000000",message="must be a count from 1 to 1000000, or a percentage"
	MaxConcurrency *intstr.IntOrString `json:"maxConcurrency,omitempty"`

	// How long all of the stage's clusters must stay healthy before the release continues, such
	// as 10m. By default it continues at once.
	// +optional
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=32
	// +kubebuilder:validation:XValidation:rule="duration(self) >= duration('0s')",message="must be a duration that is not negative"
	Soak *metav1.Duration `json:"soak,omitempty"`

	// An analysis that each of the stage's clusters runs during the soak. The stage passes only when it has passed on all of them, and a failure rejects the release.
	// +optional
	Analysis *StageAnalysis `json:"analysis,omitempty"`

	// The times of the week in which the stage's clusters may start to update. One open window is enough. By default they may always start.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=16
	Windows []Window `json:"windows,omitempty"`

	// If true, the stage keeps a release that is Blocked because an earlier release was rejected. By default it rolls back. It needs onNewRelease: Queue.
	// +optional
	KeepNewer bool `json:"keepNewer,omitempty"`
}

// Window is a time of the week in which a stage's clusters may start to update.
//
// +kubebuilder:validation:XValidation:rule="self.from != self.to",message="from and to must differ; for a whole day, write from 00:00 to 24:00"
type Window struct {
	// The days on which the window opens. Defaults to every day.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=7
	Days []Weekday `json:"days,omitempty"`

	// When the window opens, as HH:MM on the time zone's clocks.
	// +kubebuilder:validation:MaxLength=5
	// +kubebuilder:validation:Pattern=`^([01]?[0-9]|2[0-3]):[0-5][0-9]$`
	From string `json:"from"`

	// When the window closes, as HH:MM, up to 24:00. If that is before `from`, it closes on the next day.
	// +kubebuilder:validation:MaxLength=5
	// +kubebuilder:validation:Pattern=`^(([01]?[0-9]|2[0-3]):[0-5][0-9]|24:00)$`
	To string `json:"to"`

	// A name from the IANA time zone database, such as Europe/Berlin or UTC.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=64
	TimeZone string `json:"timeZone"`
}

// Weekday is a day of the week.
// +kubebuilder:validation:Enum=Mon;Tue;Wed;Thu;Fri;Sat;Sun
type Weekday string
