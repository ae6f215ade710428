package v1alpha1

import (
	"cmp"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Release is one version of a Placement's manifests, and its progress through the clusters. The hub creates
// it in the Placement's namespace. Commands such as `slipway abort` work by setting fields of its spec.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:categories=slipway
// +kubebuilder:subresource:status
// +kubebuilder:validation:XValidation:rule="self.spec.attempt == oldSelf.spec.attempt || has(oldSelf.status) && has(oldSelf.status.rejection)",message="only a rejected release can be retried"
// +kubebuilder:printcolumn:name="Phase",type=string,JSONPath=`.status.phase`
// +kubebuilder:printcolumn:name="Revision",type=string,JSONPath=`.spec.content.revision`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="Status",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
type Release struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// What is released, and the commands given since. Promote, abort and rollback work on any
	// release in flight, and remove on any release. Only the latest release can be retried or held.
	Spec ReleaseSpec `json:"spec"`
	// The progress of the current attempt. The hub writes it.
	// +optional
	// +kubebuilder:default={"observedGeneration":-1}
	Status ReleaseStatus `json:"status,omitzero"`
}

// PlacementName is the inverse of ReleaseName.
func (r *Release) PlacementName() (string, bool) {
	return strings.CutSuffix(r.Name, ReleaseName("", r.Spec.Number))
}

// StableAfter is the number of the release that the next one would roll back to, or 0.
func (r *Release) StableAfter() int64 {
	if r.CanBeStable() {
		return r.Spec.Number
	}
	return r.Status.Stable
}

// CanBeStable reports whether clusters can roll back to the release. A ReportDiff release
// would leave them as they are.
func (r *Release) CanBeStable() bool {
	return r.Status.Phase == PhaseSucceeded && !r.Spec.Recipe.Apply.ReportsOnly()
}

// Repeats reports whether a content and a recipe are the same as this release's, and so need no new release.
func (r *Release) Repeats(content Content, recipe Recipe) bool {
	return !content.Supersedes(r.Spec.Content) && recipe.Equal(r.Spec.Recipe)
}

// Renders reports whether the hub has to make content for each cluster.
func (r *Release) Renders() bool { return r.Spec.Recipe.Renders() || r.Spec.Content.UsesVariables }

// Pins is the digest of the table of what each cluster gets. It is empty if the recipe needs no rendering.
func (r *Release) Pins() Digest { return cmp.Or(r.Status.Pins, r.Spec.Pins) }

// Reference names the release's current attempt.
func (r *Release) Reference() ReleaseReference {
	return ReleaseReference{Number: r.Spec.Number, UID: r.UID, Attempt: r.Status.Attempt}
}

// ReleaseSpec is what is released, which cannot change, and the commands given since.
//
// +kubebuilder:validation:XValidation:rule="has(self.recipe) == has(oldSelf.recipe) && has(self.pins) == has(oldSelf.pins)",message="recipe and pins are immutable"
type ReleaseSpec struct {
	// The number of this release within its Placement, starting at 1.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="number is immutable"
	Number int64 `json:"number"`

	// The generation of the Placement that this release was made from.
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="placementGeneration is immutable"
	PlacementGeneration int64 `json:"placementGeneration"`

	// The manifests of this release.
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="content is immutable"
	Content Content `json:"content"`

	// A copy of the Placement's variants, overrides and apply options.
	// +optional
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="recipe is immutable"
	Recipe Recipe `json:"recipe,omitzero"`

	// The digest of a stored table that says which manifests each cluster gets. It is set if the
	// hub had to render the recipe for each cluster.
	// +optional
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="pins is immutable"
	Pins Digest `json:"pins,omitempty"`

	// The number of the attempt: one run of the release through the stages. `slipway retry`
	// raises it to start a rejected release again from the first stage.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:XValidation:rule="self >= oldSelf",message="attempt cannot go down"
	Attempt int32 `json:"attempt"`

	// Who last raised attempt.
	// +optional
	AttemptBy Username `json:"attemptBy,omitempty"`

	// Lets the release's paused Rollouts continue, and accepts inconclusive analysis. `slipway promote` sets it.
	// +optional
	Promote *PromoteCommand `json:"promote,omitempty"`

	// Rejects an attempt that is in progress or halted, and rolls its clusters back. `slipway abort` sets it.
	// +optional
	Abort *AbortCommand `json:"abort,omitempty"`

	// Rejects an attempt, even one that succeeded, and rolls every cluster back to an earlier release. `slipway rollback` sets it.
	// +optional
	Rollback *RollbackCommand `json:"rollback,omitempty"`

	// If true, the Placement makes no new release, and this release cannot be retried. `slipway
	// rollback` sets it, and `slipway resume` clears it.
	// +optional
	Hold bool `json:"hold,omitempty"`

	// Who last set or cleared hold.
	// +optional
	HoldBy Username `json:"holdBy,omitempty"`

	// Deletes the Placement, using this value instead of its deletionPolicy. `slipway remove` sets it.
	// +optional
	Remove DeletionPolicy `json:"remove,omitempty"`
}

// AbortCommand names the attempt to abort.
type AbortCommand struct {
	// The attempt to abort.
	// +kubebuilder:validation:Minimum=1
	Attempt int32 `json:"attempt"`

	// Who gave the command.
	// +optional
	By Username `json:"by,omitempty"`
}

// RollbackCommand names the attempt to reject, and the release to roll back to.
// +structType=atomic
type RollbackCommand struct {
	// The attempt to reject.
	// +kubebuilder:validation:Minimum=1
	Attempt int32 `json:"attempt"`

	// The number of the release to roll back to. It must be an earlier release that succeeded.
	// +kubebuilder:validation:Minimum=1
	To int64 `json:"to"`

	// A counter. Raising it repeats a rollback that failed.
	// +optional
	// +kubebuilder:validation:Minimum=0
	Serial int32 `json:"serial,omitempty"`

	// Who gave the command.
	// +optional
	By Username `json:"by,omitempty"`
}

// Repeats reports whether both ask for the same rollback, whoever gave them. other may be nil.
func (c RollbackCommand) Repeats(other *RollbackCommand) bool {
	return other != nil && c.Attempt == other.Attempt && c.To == other.To && c.Serial == other.Serial
}

// Phase is the overall state of a release.
// +kubebuilder:validation:Enum=Progressing;Succeeded;RollingBack;RolledBack;Halted;Superseded;Blocked
type Phase string

// The phases of a release.
const (
	PhaseProgressing Phase = "Progressing"
	PhaseSucceeded   Phase = "Succeeded"
	PhaseRollingBack Phase = "RollingBack"
	PhaseRolledBack  Phase = "RolledBack"
	PhaseHalted      Phase = "Halted"
	PhaseSuperseded  Phase = "Superseded"
	PhaseBlocked     Phase = "Blocked"
)

// InFlight reports whether clusters are still being moved.
func (p Phase) InFlight() bool { return p == PhaseProgressing || p == PhaseRollingBack }

// Rejected reports whether the release failed, was aborted or rolled back, or is blocked because another was.
func (p Phase) Rejected() bool {
	return p == PhaseRollingBack || p == PhaseRolledBack || p == PhaseHalted || p == PhaseBlocked
}

// ReleaseStatus is the hub's record of the current attempt. The hub writes it before any Work that follows from it.
type ReleaseStatus struct {
	Observation `json:",inline"`

	// The overall state of the release. Halted means that it was rejected and clusters still run
	// it. Superseded means that a later release replaced it before it finished. Blocked means that
	// another release was rejected, whose fault this one probably has too.
	// +optional
	Phase Phase `json:"phase,omitempty"`

	// The attempt that this status describes.
	// +optional
	Attempt int32 `json:"attempt,omitempty"`

	// The spec.sequence of the Works that apply this attempt.
	// +optional
	Sequence int64 `json:"sequence,omitempty"`

	// With onNewRelease: Queue, identifies the attempts that move through the same stages together. It is the sequence of the first of them.
	// +optional
	Queue int64 `json:"queue,omitempty"`

	// A copy of the Placement's strategy, taken when the attempt began.
	// +optional
	Strategy Strategy `json:"strategy,omitzero"`

	// The number of the stable release, which a rollback returns to. It is absent if there is none.
	// +optional
	Stable int64 `json:"fallback,omitempty"`

	// Replaces spec.pins once the hub has rendered the release for clusters that joined later.
	// +optional
	Pins Digest `json:"pins,omitempty"`

	// If the attempt skips soaks, approvals, windows and canary pauses, the reason that was given for that.
	// +optional
	// +kubebuilder:validation:MaxLength=256
	Expedited string `json:"expedited,omitempty"`

	// Why the attempt was rejected. It is set if the attempt failed, was aborted or was rolled back.
	// +optional
	Rejection *Rejection `json:"rejection,omitempty"`

	// The progress of each stage.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=32
	Stages []StageStatus `json:"stages,omitempty"`

	// A hash of the names of the clusters that lack a release which their stage has passed, and wait for their turn to get it.
	// +optional
	// +kubebuilder:validation:MaxLength=16
	Behind string `json:"behind,omitempty"`

	// Who did what to the release, in all its attempts, oldest first.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=100
	Records []Record `json:"records,omitempty"`

	// The last measurements on the cluster that failed, and on one cluster of each stage. The dashboard plots them.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=6
	Measurements []KeptMeasurements `json:"measurements,omitempty"`

	// When the attempt began.
	// +optional
	StartTime *metav1.Time `json:"startTime,omitempty"`
	// When the attempt ended.
	// +optional
	CompletionTime *metav1.Time `json:"completionTime,omitempty"`
}

// MaxKeptMeasurements is for how many analyses a Release keeps measurements.
const MaxKeptMeasurements = 6

// KeptMeasurements are those of one Rollout, or of the stage's own analysis, on one cluster.
type KeptMeasurements struct {
	// The cluster's stage.
	// +kubebuilder:validation:MaxLength=63
	Stage string `json:"stage"`
	// The name of the cluster.
	// +kubebuilder:validation:MaxLength=63
	Cluster string `json:"cluster"`
	// The namespace of the analysis.
	// +optional
	// +kubebuilder:validation:MaxLength=63
	Namespace string `json:"namespace,omitempty"`
	// The name of the Rollout. It is absent for the stage's own analysis.
	// +optional
	// +kubebuilder:validation:MaxLength=63
	Rollout string `json:"rollout,omitempty"`
	// The most recent measurements of all metrics, oldest first.
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=30
	Readings []Reading `json:"readings"`
}

// Rejection says why an attempt was rejected.
type Rejection struct {
	// Describes the cluster's failure, or the command that rejected the attempt.
	// +kubebuilder:validation:MaxLength=4096
	Message string `json:"message"`

	// The cluster that failed. If a stage's canaries failed together, it is the one where that is clearest. It is empty if a person rejected the attempt.
	// +optional
	// +kubebuilder:validation:MaxLength=63
	Cluster string `json:"cluster,omitempty"`

	// The cause that the failed cluster reported.
	// +optional
	Cause Cause `json:"cause,omitzero"`

	// The spec.sequence of the Works that roll the clusters back. It is absent while the clusters are left as they are.
	// +optional
	Sequence int64 `json:"sequence,omitempty"`

	// The rollback command that the hub is carrying out, if any.
	// +optional
	Rollback *RollbackCommand `json:"rollback,omitempty"`

	// The latest release and attempt at the time of the rejection. The releases after this one, up to that one, are Blocked.
	// It is absent if the attempt had passed no stage, or there was no later release.
	// +optional
	BlocksUpTo ReleaseReference `json:"blocksUpTo,omitzero"`

	// If the release is Blocked, the number of the release whose rejection blocked it.
	// +optional
	BlockedBy int64 `json:"blockedBy,omitempty"`
}

// StageStatus counts a stage's clusters. The state of each cluster is in its Work.
type StageStatus struct {
	// The name of the stage.
	// +kubebuilder:validation:MaxLength=63
	Name string `json:"name"`

	// How many clusters belong to the stage.
	Clusters int32 `json:"clusters"`
	// How many clusters have started to update. The hub records this before it changes their Works.
	// +optional
	Started int32 `json:"started,omitempty"`
	// A hash of the names of the stage's clusters, at the time when `started` was counted.
	// +optional
	// +kubebuilder:validation:MaxLength=16
	StartedAmong string `json:"startedAmong,omitempty"`
	// How many clusters are reachable, and healthy on this attempt.
	Healthy int32 `json:"healthy"`
	// How many clusters the stage does not wait for, because they are unreachable or the release cannot be rendered for them.
	// +optional
	Excused int32 `json:"excused,omitempty"`

	// True if an approver has let the attempt go on without the stage's unreachable clusters.
	// +optional
	SkipsUnreachable bool `json:"skipsUnreachable,omitempty"`

	// True once the stage has had a cluster to wait for. If it then loses all its clusters, the
	// release waits instead of passing the stage.
	// +optional
	HadClusters bool `json:"hadClusters,omitempty"`

	// The requests that the stage's canaries have counted, and the verdicts. The hub records a verdict before it tells any cluster.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=64
	Evidence []StageEvidence `json:"evidence,omitempty"`

	// When the stage started.
	// +optional
	StartTime *metav1.Time `json:"startTime,omitempty"`
	// During a soak, the time since which all of the stage's clusters have been healthy.
	// +optional
	SoakingSince *metav1.MicroTime `json:"soakingSince,omitempty"`
	// When the soak first began, before any interruption.
	// +optional
	FirstSoakTime *metav1.Time `json:"firstSoakTime,omitempty"`
	// During a soak, the sum of the interruptions that the stage's Works report. The soak starts again when it grows.
	// +optional
	Interruptions int32 `json:"interruptions,omitempty"`
	// When the release passed the stage.
	// +optional
	CompletionTime *metav1.Time `json:"completionTime,omitempty"`
}

// ReleaseList is a list of Releases.
// +kubebuilder:object:root=true
type ReleaseList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []Release `json:"items"`
}
