package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// Work tells one cluster which release of a Placement to run, and reports the result. The hub creates
// it in the cluster's namespace on the hub, slipway-member-CLUSTER, with the name TENANT.PLACEMENT.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:categories=slipway
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Release",type=integer,JSONPath=`.spec.release.number`
// +kubebuilder:printcolumn:name="Mode",type=string,JSONPath=`.spec.mode`
// +kubebuilder:printcolumn:name="Verdict",type=string,JSONPath=`.status.verdict`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="Status",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
type Work struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// What the cluster should run. The hub writes it.
	Spec WorkSpec `json:"spec"`
	// The result on the cluster. The cluster's agent writes it.
	// +optional
	// +kubebuilder:default={"observedGeneration":-1}
	Status WorkStatus `json:"status,omitzero"`
}

// Mode is what a Work tells an agent to do.
// +kubebuilder:validation:Enum=Forward;Rollback;Restore;Remove;Orphan
type Mode string

// The modes of a Work.
const (
	// ModeForward applies a release.
	ModeForward Mode = "Forward"
	// ModeRollback rolls back to a release, restoring as much of it as possible.
	ModeRollback Mode = "Rollback"
	// ModeRestore rolls back a first release: it restores adopted objects, and deletes the rest.
	ModeRestore Mode = "Restore"
	// ModeRemove deletes the placement's objects.
	ModeRemove Mode = "Remove"
	// ModeOrphan stops managing the placement's objects, and leaves them running.
	ModeOrphan Mode = "Orphan"
)

// Applies reports whether the mode puts content on the cluster.
func (m Mode) Applies() bool { return m == ModeForward || m == ModeRollback }

// RollsBack reports whether the mode undoes a rejected release.
func (m Mode) RollsBack() bool { return m == ModeRollback || m == ModeRestore }

// Removes reports whether the mode removes the Placement from the cluster.
func (m Mode) Removes() bool { return m == ModeRemove || m == ModeOrphan }

// ReleaseReference identifies one attempt at one release.
type ReleaseReference struct {
	// The number of the release.
	Number int64 `json:"number"`
	// The UID of the Release object.
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=64
	UID types.UID `json:"uid"`
	// The number of the attempt.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=2147483647
	Attempt int32 `json:"attempt"`
}

// WorkSpec is what the hub wants a cluster to run.
// +kubebuilder:validation:XValidation:rule="self.sequence >= oldSelf.sequence",message="sequence cannot go down"
type WorkSpec struct {
	// The UID of the Placement. It keeps a new Placement from pruning what an earlier one of the same name left running.
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=64
	PlacementUID types.UID `json:"placementUID"`

	// The release that the cluster should run.
	Release ReleaseReference `json:"release"`

	// A number that grows with each release, retry and rollback of the Placement. The agent refuses a
	// lower number than it has already seen, so a hub restored from a backup cannot undo a release.
	// +kubebuilder:validation:Minimum=1
	Sequence int64 `json:"sequence"`

	// What the agent does. Forward applies the release, and Rollback rolls back to it. Restore undoes a rejected first release: it
	// restores adopted objects and deletes the rest. Remove deletes the objects. Orphan stops managing them and leaves them running.
	Mode Mode `json:"mode"`

	// The digest of the manifests, which are stored in the tenant's namespace.
	Content Digest `json:"content"`

	// If true, the agent may take over existing objects that differ from the manifests.
	// +optional
	Adopt bool `json:"adopt,omitempty"`

	// If true, a chart's render may prune more than half of the placement's objects on the cluster.
	// +optional
	AllowPrune bool `json:"allowPrune,omitempty"`

	// True once the release has succeeded on the whole fleet. The hub sets it only if the status has takingOverFromHelm.
	// +optional
	Succeeded bool `json:"succeeded,omitempty"`

	// How the agent applies the objects.
	// +optional
	Apply ApplyPolicy `json:"apply,omitzero"`

	// If true, canaries skip their pauses.
	// +optional
	Expedited bool `json:"expedited,omitempty"`

	// Commands for the Rollouts in the release.
	// +optional
	Rollouts WorkRolloutCommands `json:"rollouts,omitzero"`

	// The size of the cluster's stage and its verdicts, for the analyses that count requests.
	// +optional
	Stage StageContext `json:"stage,omitzero"`

	// The analysis of the cluster's stage. The hub sets it when the stage's soak begins.
	// +optional
	Analysis *WorkAnalysis `json:"analysis,omitempty"`

	// How long the cluster may take to become healthy.
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=32
	// +kubebuilder:validation:XValidation:rule="duration(self) >= duration('1s')",message="must be a duration of at least 1s"
	ProgressDeadline metav1.Duration `json:"progressDeadline"`

	// The service account that the agent acts as.
	ServiceAccount ServiceAccountReference `json:"serviceAccount"`
}

// Verdict is an agent's overall result for a Work.
// +kubebuilder:validation:Enum=Progressing;Healthy;Failed
type Verdict string

// The verdicts.
const (
	VerdictProgressing Verdict = "Progressing"
	VerdictHealthy     Verdict = "Healthy"
	VerdictFailed      Verdict = "Failed"
)

// Limits of a Work's status.
const (
	MaxLeftovers   = 20
	MaxDifferences = 20
	MaxUnhealthy   = 10
	// MaxInterruptions is the most interruptions that a Work counts.
	MaxInterruptions = 1000
)

// WorkStatus is the result that an agent reports.
//
// The format date-time allows text that Go cannot parse, and one such Work would stop the
// hub's watch of all Works. The rules below refuse it.
// +kubebuilder:validation:XValidation:rule="!has(self.conditions) || self.conditions.all(c, c.lastTransitionTime > timestamp('0001-01-01T00:00:00Z'))",message="a time cannot be read"
// +kubebuilder:validation:XValidation:rule="!has(self.rollouts) || self.rollouts.all(r, (!has(r.measurement) || r.measurement.at > timestamp('0001-01-01T00:00:00Z')) && (!has(r.readings) || r.readings.all(m, m.at > timestamp('0001-01-01T00:00:00Z'))))",message="a time cannot be read"
type WorkStatus struct {
	Observation `json:",inline"`

	// The release and attempt that this status describes.
	// +optional
	Release ReleaseReference `json:"release,omitzero"`

	// The agent's overall result. The Ready condition has the reason.
	// +optional
	Verdict Verdict `json:"verdict,omitempty"`

	// The highest spec.sequence that the cluster has seen for this Placement.
	// +optional
	// +kubebuilder:validation:Minimum=0
	Sequence int64 `json:"sequence,omitempty"`

	// How often the cluster has stopped being healthy during this sequence. Scaling a workload does not count.
	// +optional
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=1000
	Interruptions int32 `json:"interruptions,omitempty"`

	// True if the cluster was healthy when the agent could last tell. It is set only while the agent cannot, as when it is paused.
	// +optional
	LastSeenHealthy bool `json:"lastSeenHealthy,omitempty"`

	// True if the agent has taken over existing objects, and can restore them.
	// +optional
	Adopted bool `json:"adopted,omitempty"`

	// True while the cluster still has the records of a Helm release that the placement has taken over.
	// +optional
	TakingOverFromHelm bool `json:"takingOverFromHelm,omitempty"`

	// The objects that are not healthy, the most telling first. The list may be truncated.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=10
	Unhealthy []UnhealthyObject `json:"unhealthy,omitempty"`

	// The total number of objects that are not healthy.
	// +optional
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=2147483647
	UnhealthyCount int32 `json:"unhealthyCount,omitempty"`

	// The release's Rollouts that are not healthy. The list may be truncated.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=20
	Rollouts []RolloutProgress `json:"rollouts,omitempty"`

	// The requests that the analyses of the release's Rollouts have counted. The list may be truncated.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=64
	Evidence []WorkEvidence `json:"evidence,omitempty"`

	// The state of spec.analysis. It does not affect the verdict.
	// +optional
	Analysis *AnalysisProgress `json:"analysis,omitempty"`

	// Objects that are no longer in the release but were not pruned, and objects that a rollback
	// did not change back. The list may be truncated.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=20
	Leftovers []Leftover `json:"leftovers,omitempty"`

	// The total number of leftovers.
	// +optional
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=2147483647
	LeftoverCount int32 `json:"leftoverCount,omitempty"`

	// Fields that differ from the manifests and that the apply options say not to repair. The list may be truncated.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=20
	Differences []Difference `json:"differences,omitempty"`

	// The total number of differences.
	// +optional
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=2147483647
	DifferenceCount int32 `json:"differenceCount,omitempty"`

	// The objects whose drift the agent repaired most recently, newest first. A new release drops those older than a day.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=10
	Repairs []Repair `json:"repairs,omitempty"`
}

// UnhealthyObject is an object that keeps its cluster from being healthy.
type UnhealthyObject struct {
	ObjectReference `json:",inline"`

	// Why the object is not healthy.
	Reason Reason `json:"reason"`
	// The problem of one of its pods, if it has one.
	// +optional
	PodReason PodReason `json:"podReason,omitempty"`
	// What is wrong. It is absent for an object that is only making progress, so that not every step of that is a write.
	// +optional
	// +kubebuilder:validation:MaxLength=256
	Message string `json:"message,omitempty"`
}

// Difference is one field in which an object differs from its manifest.
type Difference struct {
	ObjectReference `json:",inline"`

	// A JSON pointer to the field. It is empty if the difference concerns the whole object.
	// +optional
	// +kubebuilder:validation:MaxLength=256
	Path string `json:"path,omitempty"`
	// The value on the cluster, as shortened JSON. It is empty if the field is absent. A Secret's values are hidden.
	// +optional
	// +kubebuilder:validation:MaxLength=256
	ValueInMember string `json:"valueInMember,omitempty"`
	// The value in the manifest, in the same form as valueInMember.
	// +optional
	// +kubebuilder:validation:MaxLength=256
	ValueInHub string `json:"valueInHub,omitempty"`
}

// Leftover is an object that was not pruned, or not rolled back.
type Leftover struct {
	ObjectReference `json:",inline"`

	// Why the object was left in place.
	// +kubebuilder:validation:MaxLength=1024
	Message string `json:"message"`
}

// IsServing reports whether the cluster is healthy, or would be if a workload were not being scaled.
func (s WorkStatus) IsServing() bool {
	return s.Verdict == VerdictHealthy || s.Ready().Reason == string(ReasonScaling)
}

// CurrentVerdict is the verdict if it is about the current spec, and otherwise empty.
func (w *Work) CurrentVerdict() Verdict {
	if w.Status.ObservedGeneration != w.Generation || w.Status.Release != w.Spec.Release {
		return ""
	}
	return w.Status.Verdict
}

// WorkList is a list of Works.
// +kubebuilder:object:root=true
type WorkList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []Work `json:"items"`
}
