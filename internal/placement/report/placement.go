package report

import (
	"cmp"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/conditions"
	"github.com/slipway/slipway/internal/hub/stage"
)

// Summary is a Placement's state, in one line.
type Summary struct {
	Name   string `json:"name"`
	Tenant string `json:"tenant"`
	// Release is the number of the latest, and Phase its phase.
	Release int64          `json:"release,omitempty"`
	Phase   v1alpha1.Phase `json:"phase,omitempty"`
	// Stable is the release that a failure rolls back to.
	Stable  int64           `json:"stable,omitempty"`
	Ready   bool            `json:"ready"`
	Reason  v1alpha1.Reason `json:"reason,omitempty"`
	Message string          `json:"message,omitempty"`
	// Cause has the parts of Message.
	Cause v1alpha1.Cause `json:"cause,omitzero"`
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
	// Subject is as a Cluster's, and also changes whenever another cluster becomes healthy.
	Subject string `json:"-"`
}

// Stage is one stage of the latest release.
type Stage struct {
	Name string `json:"name"`
	// Started and Passed stay as they are during a rollback.
	Started bool `json:"started"`
	Passed  bool `json:"passed"`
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
		Reason: cause.Reason, Message: conditions.Message(cause), Cause: cause, Source: sourceStateOf(placement),
	}
}

// Describe reports a snapshot whose Placement exists.
func (s *Snapshot) Describe() Placement {
	described := Placement{Summary: Summarise(s.Placement), Removing: s.Placement.DeletionTimestamp != nil, Stages: []Stage{}}
	described.Suspended, described.Warnings = s.Placement.Spec.Suspend, s.Placement.Status.Warnings
	latest := s.Latest()
	if latest == nil || latest.Status.Attempt == 0 {
		return described
	}
	if described.Release != latest.Spec.Number {
		described.Warnings = nil // They are about an earlier one.
	}
	// The Release is written first, so its status is the newer one.
	if described.Release != latest.Spec.Number || described.Phase != latest.Status.Phase || described.Reason == v1alpha1.ReasonHeld && !latest.Spec.Hold {
		cause := conditions.CauseOf(latest.Status.Observation)
		described.Release, described.Phase = latest.Spec.Number, latest.Status.Phase
		described.Ready, described.Reason, described.Message, described.Cause = cause.Reason.IsSettled(), cause.Reason, conditions.Message(cause), cause
	}
	described.Stable, described.Expedited = latest.StableAfter(), latest.Status.Expedited
	described.Attempt, described.Revision, described.Held = latest.Status.Attempt, latest.Spec.Content.Revision, latest.Spec.Hold
	described.Commit = latest.Spec.Content.Commit
	described.Subject = subjectOf(latest.Status.Observation, latest.Status.Stages...)

	// The Placement's message reports any error.
	chosen, leaving := s.Fleet.partition()
	fleet, _ := stage.OfAttempt(latest.Status, chosen)
	for i, assigned := range fleet.Stages {
		reported := Stage{Name: assigned.Name, Clusters: s.clusters(assigned.Clusters, latest.Status.Phase == v1alpha1.PhaseProgressing)}
		if i < len(latest.Status.Stages) {
			reported.Started, reported.Passed = latest.Status.Stages[i].StartTime != nil, latest.Status.Stages[i].CompletionTime != nil
		}
		described.Stages = append(described.Stages, reported)
	}
	described.Unstaged, described.Leaving = s.clusters(fleet.Unstaged, false), s.clusters(leaving, false)
	return described
}

func subjectOf(observation v1alpha1.Observation, stages ...v1alpha1.StageStatus) string {
	if observation.Cause == nil || observation.Cause.Object.Name == "" {
		return ""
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

func (s *Snapshot) clusters(members []*v1alpha1.MemberCluster, due bool) []Cluster {
	clusters := make([]Cluster, len(members))
	for i, member := range members {
		work := s.Fleet.Works[member.Name]
		cluster := Cluster{Name: member.Name, State: s.state(member, work, due)}
		var cause v1alpha1.Cause
		if work != nil {
			cluster.Release = work.Spec.Release.Number
		}
		switch {
		case cluster.State == Unreachable:
			cause = conditions.CauseOf(member.Status.Observation)
		case work != nil && cluster.State != Waiting && work.CurrentVerdict() != "":
			cause = conditions.CauseOf(work.Status.Observation)
			cluster.Rollouts, cluster.Subject = work.Status.Rollouts, subjectOf(work.Status.Observation)
			cluster.Leftovers, cluster.LeftoverCount = work.Status.Leftovers, work.Status.LeftoverCount
			cluster.Differences, cluster.DifferenceCount = work.Status.Differences, work.Status.DifferenceCount
		}
		cluster.Reason, cluster.Message, cluster.Cause = cause.Reason, conditions.Message(cause), cause
		clusters[i] = cluster
	}
	return clusters
}

// state is given due if the latest release has yet to reach clusters that lack it.
func (s *Snapshot) state(member *v1alpha1.MemberCluster, work *v1alpha1.Work, due bool) State {
	removing := s.Placement.DeletionTimestamp != nil
	switch {
	case removing && work == nil:
		return Removed
	case !member.Reachable():
		return Unreachable
	case removing && !work.Spec.Mode.Removes(), !removing && due && (work == nil || work.Spec.Sequence < s.Latest().Status.Sequence):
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
