package report

import (
	"cmp"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/conditions"
	"github.com/slipway/slipway/internal/hub/queue"
	"github.com/slipway/slipway/internal/hub/stage"
)

// Summary is a Placement's state, in one line.
type Summary struct {
	Name   string `json:"name"`
	Tenant string `json:"tenant"`
	// Release is the number of the release that is described, which by default is the latest. Phase is its phase.
	Release int64          `json:"release,omitempty"`
	Phase   v1alpha1.Phase `json:"phase,omitempty"`
	// Stable is the release that a failure rolls back to.
	Stable  int64           `json:"stable,omitempty"`
	Ready   bool            `json:"ready"`
	Reason  v1alpha1.Reason `json:"reason,omitempty"`
	Message string          `json:"message,omitempty"`
	// Cause has the parts of Message.
	Cause v1alpha1.Cause `json:"cause,omitzero"`
	// InFlight has the numbers of the releases in flight, oldest first. It is set only with onNewRelease: Queue.
	InFlight []int64 `json:"inFlight,omitempty"`
	// Source is nil unless the Placement has one.
	Source *SourceState `json:"source,omitempty"`
}

// Placement is a Placement's state, by stage and cluster.
type Placement struct {
	Summary
	Attempt   int32   `json:"attempt,omitempty"`
	Revision  string  `json:"revision,omitempty"`
	Held      bool    `json:"held"`
	Removing  bool    `json:"removing"`
	Stages    []Stage `json:"stages"`
	Suspended bool    `json:"suspended,omitempty"`
	// Expedited is the reason for which the attempt skips its gates, if it does.
	Expedited string   `json:"expedited,omitempty"`
	Warnings  []string `json:"warnings,omitempty"`
	// Commit is the latest release's, if that came from a Source.
	Commit *v1alpha1.Commit `json:"commit,omitempty"`
	// Unstaged are the chosen clusters that no stage matches.
	Unstaged []Cluster `json:"unstaged,omitempty"`
	// Leaving are the clusters that are chosen no longer, and have yet to be emptied.
	Leaving []Cluster `json:"leaving,omitempty"`
	// Latest is the number of the latest release, if that is not the one described.
	Latest int64 `json:"latest,omitempty"`
	// By is who released it, and Records who has done what to it.
	By      v1alpha1.Username `json:"by,omitempty"`
	Records []Record          `json:"records,omitempty"`
	// Queue is set only with onNewRelease: Queue.
	Queue []Queued `json:"queue,omitempty"`
	// Freezes select some of its clusters, and have not ended.
	Freezes []Freeze `json:"freezes,omitempty"`
	// Error is set if the command that prints this has failed.
	Error *Failure `json:"error,omitempty"`
	// Subject is as a Cluster's, and also changes whenever another cluster becomes healthy.
	Subject string `json:"-"`
}

// Stage is one stage of the release that is described.
type Stage struct {
	Name string `json:"name"`
	// Started and Passed stay as they are during a rollback.
	Started bool `json:"started"`
	Passed  bool `json:"passed"`
	// Release is the one that the stage has, and Waiting are those that wait to start it. They are set only with onNewRelease: Queue.
	Release int64   `json:"release,omitempty"`
	Waiting []int64 `json:"waiting,omitempty"`
	// Evidence is what its canaries have counted.
	Evidence []Evidence `json:"evidence,omitempty"`
	// Clusters is empty if the user may not see the fleet.
	Clusters []Cluster `json:"clusters"`
}

// State is a cluster's part in a release, in one word.
type State string

// The states of a cluster.
const (
	Unreachable State = "Unreachable"
	Waiting     State = "Waiting"
	Updating    State = "Updating"
	RollingBack State = "RollingBack"
	Removing    State = "Removing"
	Removed     State = "Removed"
	Restored    State = "Restored"
	Healthy     State = "Healthy"
	Failed      State = "Failed"
	// Empty is a cluster that has nothing of the Placement, and is not about to.
	Empty State = "Empty"
)

// Cluster is one cluster's part.
type Cluster struct {
	Name  string `json:"name"`
	State State  `json:"state"`
	// Release is the one in its Work.
	Release         int64                      `json:"release,omitempty"`
	Reason          v1alpha1.Reason            `json:"reason,omitempty"`
	Message         string                     `json:"message,omitempty"`
	Rollouts        []v1alpha1.RolloutProgress `json:"rollouts,omitempty"`
	Leftovers       []v1alpha1.Leftover        `json:"leftovers,omitempty"`
	LeftoverCount   int32                      `json:"leftoverCount,omitempty"`
	Differences     []v1alpha1.Difference      `json:"differences,omitempty"`
	DifferenceCount int32                      `json:"differenceCount,omitempty"`
	Repairs         []v1alpha1.Repair          `json:"repairs,omitempty"`
	Unhealthy       []v1alpha1.UnhealthyObject `json:"unhealthy,omitempty"`
	UnhealthyCount  int32                      `json:"unhealthyCount,omitempty"`
	// Analysis is that of the cluster's stage, if it has begun.
	Analysis *Analysis `json:"analysis,omitempty"`
	// Cause has the parts of Message.
	Cause v1alpha1.Cause `json:"cause,omitzero"`
	// Subject changes when the cause names another object, step or problem of a pod. It is empty if it names no object.
	Subject string `json:"-"`
}

// Summarise needs only the Placement.
func Summarise(placement *v1alpha1.Placement) Summary {
	status := placement.Status
	cause := conditions.CauseOf(status.Observation)
	if status.ObservedGeneration < placement.Generation {
		cause = v1alpha1.Cause{Message: "Waiting for the hub to see the last change"}
	}
	return Summary{
		Name: placement.Name, Tenant: placement.Namespace,
		Release: status.LatestRelease, Phase: status.Phase, Stable: status.StableRelease,
		Ready:  cause.Reason != "" && status.Ready().Status == metav1.ConditionTrue,
		Reason: cause.Reason, Message: conditions.Message(cause), Cause: cause, InFlight: status.InFlight, Source: sourceStateOf(placement),
	}
}

// summarise takes all that it says of a release from that Release. The hub writes the Placement's status after it, so the two can disagree.
func (s *Snapshot) summarise(release *v1alpha1.Release) Summary {
	summary := Summarise(s.Placement)
	if !s.takesPlacementsCause(summary, release) {
		cause := conditions.CauseOf(release.Status.Observation)
		summary.Ready, summary.Reason, summary.Message, summary.Cause = cause.Reason.IsSettled(), cause.Reason, conditions.Message(cause), cause
	}
	summary.Release, summary.Phase, summary.Stable, summary.InFlight = release.Spec.Number, release.Status.Phase, s.stable(), nil
	for _, active := range s.Active() {
		if IsQueued(active) && active.Status.Phase.InFlight() {
			summary.InFlight = append(summary.InFlight, active.Spec.Number)
		}
	}
	return summary
}

// takesPlacementsCause reports whether the Placement's status says something that the Release's cannot, and that is not out of date.
func (s *Snapshot) takesPlacementsCause(placement Summary, release *v1alpha1.Release) bool {
	isAboutPlacement := slices.Contains([]v1alpha1.Reason{
		"", v1alpha1.ReasonInvalidSpec, v1alpha1.ReasonNoTenant, v1alpha1.ReasonNoContent, v1alpha1.ReasonCollectingEdits,
		v1alpha1.ReasonRetrying, v1alpha1.ReasonSuspended, v1alpha1.ReasonClusterFailed, v1alpha1.ReasonDependencyCycle,
	}, placement.Reason)
	switch phase := release.Status.Phase; {
	case s.Placement.DeletionTimestamp != nil:
		return true
	case release != s.Latest(), placement.Release != release.Spec.Number, placement.Phase != phase:
		return false
	case isAboutPlacement:
		return true
	case placement.Reason == v1alpha1.ReasonHeld && !release.Spec.Hold, phase.InFlight(), len(placement.InFlight) > 0:
		return false
	}
	return placement.Stable == release.StableAfter() // It adds what has happened since the release ended.
}

// stable is the number of the stable release, or 0.
func (s *Snapshot) stable() int64 {
	if begun := s.begun(); len(begun) > 0 {
		return begun[len(begun)-1].StableAfter()
	}
	return s.Placement.Status.StableRelease
}

// Describe reports a snapshot whose Placement exists, and its latest release.
func (s *Snapshot) Describe() Placement { return s.DescribeRelease(0) }

// DescribeRelease is Describe for the release of some number. If there is none, it takes the latest.
func (s *Snapshot) DescribeRelease(number int64) Placement {
	described := Placement{Summary: Summarise(s.Placement), Removing: s.Placement.DeletionTimestamp != nil, Stages: []Stage{}}
	described.Suspended, described.Warnings = s.Placement.Spec.Suspend, s.Placement.Status.Warnings
	chosen, leaving := s.Fleet.partition()
	described.Freezes = s.Freezes.Describe(chosen...)
	latest := s.Latest()
	release := cmp.Or(s.Release(number), latest)
	if number == 0 && s.Queues() && latest.Status.Attempt == 0 {
		release = cmp.Or(s.Release(described.Release), latest) // The stages keep their releases until the hub starts the latest.
	}
	switch {
	case release == nil, release.Status.Attempt == 0 && (number == 0 || number == described.Release):
		return described
	case release.Status.Attempt == 0: // The Placement's status is about another release.
		described.Summary, described.Revision, described.Warnings = s.summarise(release), release.Spec.Content.Revision, nil
		described.Commit = release.Spec.Content.Commit
		described.Message = cmp.Or(described.Message, fmt.Sprintf("Waiting for the hub to start release %d", number))
		return described
	}
	if described.Release != release.Spec.Number {
		described.Warnings = nil // They are about another one.
	}
	if release != latest {
		described.Latest = latest.Spec.Number
	}
	described.Summary, described.Expedited = s.summarise(release), release.Status.Expedited
	described.Attempt, described.Revision, described.Held = release.Status.Attempt, release.Spec.Content.Revision, latest.Spec.Hold
	described.Commit = release.Spec.Content.Commit
	described.By, described.Records = releasedBy(release), recordsOf(release)
	described.Subject = subjectOf(release.Status.Observation, release.Status.Stages...)
	if s.Queues() && !described.Removing {
		described.Queue = s.queued()
	}

	fleet, _ := stage.OfAttempt(release.Status, chosen) // The Placement's message reports any error.
	described.Stages = s.stages(release, fleet.Stages)
	never := func(*v1alpha1.Work) bool { return false }
	described.Unstaged, described.Leaving = s.clusters(fleet.Unstaged, never), s.clusters(leaving, never)
	return described
}

func (s *Snapshot) stages(release *v1alpha1.Release, assigned []stage.Stage) []Stage {
	stages, q, latest := []Stage{}, s.Queue(), s.Latest().Status
	isQueued := IsQueued(release) && release.Status.Queue == q.Releases[len(q.Releases)-1].Status.Queue
	// After a success, the clusters that came later can be waiting for their turn.
	isMoving := latest.Phase == v1alpha1.PhaseProgressing || latest.Phase == v1alpha1.PhaseSucceeded && !Summarise(s.Placement).Ready
	for i, stage := range assigned {
		reported := Stage{Name: stage.Name, Started: queue.HasStarted(release, i), Passed: queue.HasPassed(release, i)}
		if isQueued {
			reported = s.queuedStage(reported, q, i, stage.Clusters)
		} else {
			reported.Clusters = s.clusters(stage.Clusters, func(work *v1alpha1.Work) bool {
				return isMoving && (work == nil || work.Spec.Sequence < latest.Sequence)
			})
		}
		if isQueued {
			reported.Evidence = EvidenceOf(s.Release(reported.Release), i)
		} else {
			reported.Evidence = EvidenceOf(release, i)
		}
		stages = append(stages, reported)
	}
	return stages
}

func subjectOf(observation v1alpha1.Observation, stages ...v1alpha1.StageStatus) string {
	if observation.Cause == nil {
		return ""
	} else if observation.Cause.Object.Name == "" {
		return observation.Cause.AnalysisRun.Name
	}
	subject := fmt.Sprint(observation.Cause.Object, observation.Cause.Step, observation.Cause.Pod.Reason)
	for _, stage := range stages {
		subject += fmt.Sprint(" ", stage.Healthy)
	}
	return subject
}

// Clusters lists all of a Placement's: those of its stages, then the unstaged and the leaving ones.
func (p Placement) Clusters() (clusters []Cluster) {
	for _, stage := range p.Stages {
		clusters = append(clusters, stage.Clusters...)
	}
	return slices.Concat(clusters, p.Unstaged, p.Leaving)
}

// clusters asks isDue whether a release has yet to reach the cluster that has a Work, which may be nil.
func (s *Snapshot) clusters(members []*v1alpha1.MemberCluster, isDue func(*v1alpha1.Work) bool) []Cluster {
	clusters := make([]Cluster, len(members))
	for i, member := range members {
		work := s.Fleet.Works[member.Name]
		cluster := Cluster{Name: member.Name, State: s.state(member, work, isDue(work))}
		var cause v1alpha1.Cause
		if work != nil {
			cluster.Release, cluster.Repairs = work.Spec.Release.Number, work.Status.Repairs
		}
		if work != nil && cluster.State != Waiting && work.Spec.Mode.Applies() {
			cluster.Analysis = AnalysisOf(member.Name, work, s.Release(cluster.Release))
		}
		switch {
		case cluster.State == Unreachable:
			cause = conditions.CauseOf(member.Status.Observation)
		case work != nil && cluster.State != Waiting && work.CurrentVerdict() != "":
			cause = conditions.CauseOf(work.Status.Observation)
			cluster.Rollouts, cluster.Subject = work.Status.Rollouts, subjectOf(work.Status.Observation)
			cluster.Unhealthy, cluster.UnhealthyCount = work.Status.Unhealthy, work.Status.UnhealthyCount
			cluster.Leftovers, cluster.LeftoverCount = work.Status.Leftovers, work.Status.LeftoverCount
			cluster.Differences, cluster.DifferenceCount = work.Status.Differences, work.Status.DifferenceCount
		}
		cluster.Reason, cluster.Message, cluster.Cause = cause.Reason, conditions.Message(cause), cause
		clusters[i] = cluster
	}
	return clusters
}

func (s *Snapshot) state(member *v1alpha1.MemberCluster, work *v1alpha1.Work, isDue bool) State {
	removing := s.Placement.DeletionTimestamp != nil
	switch {
	case removing && work == nil:
		return Removed
	case !member.Reachable():
		return Unreachable
	case removing && !work.Spec.Mode.Removes(), !removing && isDue:
		return Waiting
	case work == nil:
		return Empty
	}
	busy, done := Updating, Healthy
	switch work.Spec.Mode {
	case v1alpha1.ModeForward:
	case v1alpha1.ModeRollback:
		busy = RollingBack
	case v1alpha1.ModeRestore:
		busy, done = RollingBack, Restored
	case v1alpha1.ModeRemove, v1alpha1.ModeOrphan:
		busy, done = Removing, Removed
	}
	return cmp.Or(map[v1alpha1.Verdict]State{v1alpha1.VerdictHealthy: done, v1alpha1.VerdictFailed: Failed}[work.CurrentVerdict()], busy)
}
