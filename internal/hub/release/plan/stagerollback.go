package plan

import (
	"fmt"
	"slices"
	"time"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/conditions"
	"github.com/slipway/slipway/internal/hub/queue"
	"github.com/slipway/slipway/internal/phrase"
)

// This file rolls back a queued release, where each stage has its own release to roll back to.

// withTargets returns the attempt with the release that each of its stages would roll back to.
func (a attempt) withTargets(q queue.Queue) attempt {
	a.targets, a.isOvertaken = nil, nil
	for i := range a.stages.Stages {
		a.targets = append(a.targets, q.RollbackTarget(i, a.release.Spec.Number))
		a.isOvertaken = append(a.isOvertaken, slices.ContainsFunc(q.Releases, func(later *v1alpha1.Release) bool {
			return later.Spec.Number > a.release.Spec.Number && (queue.Holds(later, i) || queue.MayStay(later, i))
		}))
	}
	return a
}

// clustersOfStage are a stage's clusters, or with the index -1 the active clusters that are in no stage.
type clustersOfStage struct {
	index    int
	clusters []*v1alpha1.MemberCluster
}

func (a attempt) byStage(f fleet) []clustersOfStage {
	staged := map[*v1alpha1.MemberCluster]bool{}
	var groups []clustersOfStage
	for i, s := range a.stages.Stages {
		groups = append(groups, clustersOfStage{i, s.Clusters})
		for _, cluster := range s.Clusters {
			staged[cluster] = true
		}
	}
	return append(groups, clustersOfStage{-1, filter(f.active, func(cluster *v1alpha1.MemberCluster) bool { return !staged[cluster] })})
}

// targetOf is the release that a stage rolls back to, or nil.
func (a attempt) targetOf(stage int) *v1alpha1.Release {
	if stage < 0 {
		return a.stable
	}
	return a.targets[stage]
}

// rollBackStages moves each stage off a rejected attempt, all at once. A stage with nothing to roll back
// to restores what it adopted, or else keeps the release. earlier are the attempts before this one.
func rollBackStages(f fleet, a attempt, earlier attempts) effects {
	if !hasStartedRollback(a.release) {
		return effects{}
	}
	var all []effects
	sequence := a.release.Status.Rejection.Sequence
	for _, s := range a.byStage(f) {
		due := filter(s.clusters, func(cluster *v1alpha1.MemberCluster) bool { return mustLeave(f, a, earlier, s.index, cluster) })
		if target := a.targetOf(s.index); target != nil {
			all = append(all, a.assignRelease(f, due, target, v1alpha1.ModeRollback, sequence, "The release was rejected"))
		} else if a.release.Status.Stable == 0 {
			all = append(all, restore(f, filter(due, f.hasAdopted), sequence))
		}
	}
	return merge(all...)
}

// mustLeave reports whether a cluster's Work has yet to be changed because the attempt is rejected.
func mustLeave(f fleet, a attempt, earlier attempts, stage int, cluster *v1alpha1.MemberCluster) bool {
	if !f.hasRelease(cluster) || queue.IsKept(a.release, stage) {
		return false
	}
	status, work, target := a.release.Status, f.works[cluster.Name], a.targetOf(stage)
	switch number := work.Spec.Release.Number; {
	case number >= a.release.Spec.Number:
		return number == a.release.Spec.Number
	case f.refusesSequence(cluster):
		// The cluster's Work was deleted, and created again with an earlier release. The agent refused that lower sequence.
		return status.Sequence <= work.Status.Sequence && work.Status.Sequence <= status.Rejection.Sequence
	case stage >= 0 && a.isOvertaken[stage], slices.ContainsFunc(earlier, func(other attempt) bool { return queue.Holds(other.release, stage) }):
		return false // That release updates the stage's clusters in their turn.
	case status.Phase != v1alpha1.PhaseRollingBack || target != nil && number <= target.Spec.Number || work.Spec.Sequence > status.Sequence:
		return false
	}
	// The cluster has an earlier release that has not passed its stage. That stays while it is in progress, or is kept after its own rejection.
	i := slices.IndexFunc(earlier, func(other attempt) bool { return other.release.Spec.Number == work.Spec.Release.Number })
	if i < 0 || earlier[i].release.Status.Phase == v1alpha1.PhaseSuperseded {
		return true
	}
	return earlier[i].release.Status.Rejection != nil && queue.HasStarted(a.release, stage)
}

// rollingBackFrom returns those of the clusters that were told to roll back from a release, or from a later one that it blocked.
func rollingBackFrom(f fleet, release *v1alpha1.Release, clusters []*v1alpha1.MemberCluster) []*v1alpha1.MemberCluster {
	return filter(clusters, func(cluster *v1alpha1.MemberCluster) bool {
		work := f.works[cluster.Name]
		return work != nil && work.Spec.Sequence > release.Status.Sequence &&
			(work.Spec.Mode == v1alpha1.ModeRestore || work.Spec.Mode == v1alpha1.ModeRollback && work.Spec.Release.Number < release.Spec.Number)
	})
}

// followStageRollback returns the status of a rejected attempt, once rollBackStages has changed the Works.
func followStageRollback(f fleet, a attempt, earlier attempts, now time.Time) result {
	status, retry := a.release.Status, f.remedy(v1alpha1.RemedyRetry)
	r, rejected := result{status: status}, rejectedBecause(a.release)
	if status.Phase == v1alpha1.PhaseBlocked {
		r.cause = blockedCause(a.release).WithRemedy(retry)
		return r
	} else if !hasStartedRollback(a.release) {
		r.cause = haltedCause(f, rejected)
		return r
	}

	var waits []v1alpha1.Cause
	var stranded []*v1alpha1.MemberCluster
	for _, s := range a.byStage(f) {
		due := filter(s.clusters, func(cluster *v1alpha1.MemberCluster) bool { return mustLeave(f, a, earlier, s.index, cluster) })
		if target := a.targetOf(s.index); target != nil {
			waits = append(waits, notRendered(f, target, due)...)
		} else {
			stranded = append(stranded, due...)
		}
	}
	rollingBack := rollingBackFrom(f, a.release, f.allowed)
	switch wait := conditions.Worst(append(waits, f.notDone(rollingBack))); {
	case status.Phase == v1alpha1.PhaseRolledBack:
		r.cause = conditions.CauseOf(status.Observation)
	case !wait.IsZero():
		r.status, r.cause = awaitRollback(f, status, wait, now)
		r.cause = withSubject(r.cause, "%s. The rollback", rejected)
	case len(stranded) > 0:
		r.status = finish(status, v1alpha1.PhaseHalted, now)
		r.cause = conditions.Causef(v1alpha1.ReasonNoStableRelease, "%s. There is nothing to roll back to on %s; release a fix", rejected, listNames(stranded)).WithRemedy(retry)
	default:
		r.status, r.effects = finish(status, v1alpha1.PhaseRolledBack, now), f.confirmWorks(f.active)
		r.cause = conditions.Causef(v1alpha1.ReasonRolledBack, "%s. %s%s", rejected, describeStages(f, a, rollingBack), leftoverNote(f, rollingBack))
	}
	return r
}

// describeStages says which release each stage has rolled back to.
func describeStages(f fleet, a attempt, rolledBack []*v1alpha1.MemberCluster) string {
	var parts []string
	for i, s := range a.stages.Stages {
		switch target := a.targets[i]; {
		case len(rollingBackFrom(f, a.release, s.Clusters)) == 0:
		case target == nil:
			parts = append(parts, "what it adopted in "+s.Name)
		default:
			parts = append(parts, fmt.Sprintf("%s to release %d", s.Name, target.Spec.Number))
		}
	}
	if len(parts) == 0 || len(rolledBack) == 0 {
		return "No cluster runs it"
	}
	return "Rolled back: " + phrase.Names(parts)
}
