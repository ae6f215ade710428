package plan

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/conditions"
	"github.com/slipway/slipway/internal/hub/queue"
	"github.com/slipway/slipway/internal/hub/stage"
)

// hasStartedRollback reports whether the release is rejected, and a rollback to the stable release has started. It stays true afterwards.
func hasStartedRollback(release *v1alpha1.Release) bool {
	return release.Status.Rejection != nil && release.Status.Rejection.Sequence != 0
}

// handleRejection rolls a rejected attempt back to the stable release, restores the objects that it adopted, or leaves it halted.
func handleRejection(f fleet, a attempt, now time.Time) result {
	status, retry, abort := a.release.Status, f.remedy(v1alpha1.RemedyRetry), f.remedy(v1alpha1.RemedyAbort)
	rejected := rejectedBecause(a.release)
	if r, isRestoring := restoreAdopted(f, a.release, rejected, now); isRestoring {
		return r
	}
	r := result{status: finish(status, v1alpha1.PhaseHalted, now)}
	switch {
	case status.Stable == 0 && !shouldRestore(a.release) && slices.ContainsFunc(f.allowed, f.hasAdopted):
		r.cause = conditions.Causef(v1alpha1.ReasonHalted, "%s. onFailure is Halt, so what it adopted was not restored; release a fix", rejected).WithRemedy(abort).WithRemedy(retry)
	case a.stable == nil:
		r.cause = conditions.Causef(v1alpha1.ReasonNoStableRelease, "%s. There is no stable release to roll back to, so the clusters keep it; release a fix", rejected).WithRemedy(retry)
	case !hasStartedRollback(a.release):
		r.cause = haltedCause(f, rejected)
	default:
		return rollBackToStable(f, a, f.active, rejected, now)
	}
	return r
}

func rejectedBecause(release *v1alpha1.Release) string {
	return fmt.Sprintf("Release %d is rejected because %s", release.Spec.Number, release.Status.Rejection.Message)
}

func haltedCause(f fleet, rejected string) v1alpha1.Cause {
	return conditions.Causef(v1alpha1.ReasonHalted, "%s. onFailure is Halt, so the clusters keep it; release a fix", rejected).
		WithRemedy(f.remedy(v1alpha1.RemedyAbort)).WithRemedy(f.remedy(v1alpha1.RemedyRetry))
}

// rollBackToStable assigns the stable release to all the clusters at once, even unreachable ones. It finishes when they are all healthy.
func rollBackToStable(f fleet, a attempt, clusters []*v1alpha1.MemberCluster, rejected string, now time.Time) result {
	status, stable, staged := a.release.Status, a.stable.Spec.Number, sets.New(a.stages.Staged()...)
	due := filter(clusters, func(cluster *v1alpha1.MemberCluster) bool { return mustRollBack(f, a, cluster, staged.Has(cluster)) })
	r := result{status: status, effects: a.assignRelease(f, due, a.stable, v1alpha1.ModeRollback, status.Rejection.Sequence, "The release was rejected")}
	f = f.after(r.effects)

	rollingBack := filter(clusters, func(cluster *v1alpha1.MemberCluster) bool {
		return f.hasRelease(cluster) && f.works[cluster.Name].Spec.Sequence > status.Sequence
	})
	wait := conditions.Worst(append(notRendered(f, a.stable, due), f.unhealthy(rollingBack, a.stable)))
	if wait.IsZero() || status.Phase == v1alpha1.PhaseRolledBack {
		return finishRollback(f, r, fmt.Sprintf("%s. The fleet is back on release %d%s", rejected, stable, leftoverNote(f, rollingBack)), now)
	}
	r.status, wait = awaitRollback(f, status, wait, now)
	r.cause = withSubject(wait, "%s. The rollback to release %d", rejected, stable)
	return r
}

// awaitRollback returns the status and the cause of an attempt whose rollback waits for clusters. If one has failed, the attempt is Halted.
func awaitRollback(f fleet, status v1alpha1.ReleaseStatus, wait v1alpha1.Cause, now time.Time) (v1alpha1.ReleaseStatus, v1alpha1.Cause) {
	switch {
	case wait.Reason == v1alpha1.ReasonClusterFailed:
		status, wait.Reason = finish(status, v1alpha1.PhaseHalted, now), v1alpha1.ReasonRollbackFailed
		wait.Remedy = f.remedy(v1alpha1.RemedyRollback)
	case status.Phase == v1alpha1.PhaseHalted:
		wait.Reason = v1alpha1.ReasonRollbackFailed
	case wait.Reason == v1alpha1.ReasonWaitingForCluster:
		wait.Reason = v1alpha1.ReasonRollingBack
	}
	return status, wait
}

// finishRollback sets the phase RolledBack. A stale cache could hide that a cluster got the rejected release,
// so it confirms the Works of the clusters that seem never to have got it.
func finishRollback(f fleet, r result, message string, now time.Time) result {
	if r.status.Phase != v1alpha1.PhaseRolledBack {
		r.effects = merge(r.effects, f.confirmWorks(filter(f.active, func(cluster *v1alpha1.MemberCluster) bool {
			work := f.works[cluster.Name]
			return work == nil || work.Spec.Sequence < r.status.Sequence
		})))
	}
	r.status, r.cause = finish(r.status, v1alpha1.PhaseRolledBack, now), v1alpha1.Cause{Reason: v1alpha1.ReasonRolledBack, Message: message}
	return r
}

// notRendered returns a Cause for each cluster that the stable release has not been rendered for, because the cluster joined later.
func notRendered(f fleet, stable *v1alpha1.Release, clusters []*v1alpha1.MemberCluster) (causes []v1alpha1.Cause) {
	rendering := f.renderings[stable.Spec.Number]
	for _, cluster := range clusters {
		if problem := rendering.Problems[cluster.Name]; problem != "" {
			causes = append(causes, v1alpha1.Cause{Reason: v1alpha1.ReasonClusterFailed, Summary: "fails on " + cluster.Name, Message: problem})
		} else if f.contentOf(stable, cluster) == "" {
			causes = append(causes, withSummary(conditions.Causef(v1alpha1.ReasonWaitingForCluster, "%v", cmp.Or(rendering.Err, errors.New("it is next"))), "waits to be rendered for "+cluster.Name))
		}
	}
	return causes
}

// mustRollBack reports whether the cluster's Work has yet to be changed for the rollback.
func mustRollBack(f fleet, a attempt, cluster *v1alpha1.MemberCluster, isStaged bool) bool {
	status, work := a.release.Status, f.works[cluster.Name]
	switch {
	case !f.hasRelease(cluster) || work.Spec.Sequence >= status.Rejection.Sequence:
		return false
	case !f.isOn(cluster, a.stable):
		// Only a requested rollback moves a cluster from an even older release. Otherwise it catches up, if it is in a stage.
		return isStaged && status.Rejection.Rollback != nil || work.Spec.Release.Number >= a.stable.Spec.Number || work.Spec.Mode == v1alpha1.ModeRollback && work.Spec.Sequence > status.Sequence
	case f.refusesSequence(cluster) && work.Status.Sequence <= status.Sequence:
		// The cluster's Work was deleted, and created again with the stable release. The agent refused that lower sequence, and still runs this attempt.
		return true
	}
	// The Work already has the stable release. A requested rollback rewrites it unless it is healthy, so that an agent that failed or refused it tries again.
	return status.Rejection.Rollback != nil && work.CurrentVerdict() != v1alpha1.VerdictHealthy
}

// rollbackIsPending reports whether a requested rollback has not started, or any rollback has yet to change some cluster's
// Work. No new release or attempt starts until then, because the hub drives only the latest attempt and would forget the rollback.
func rollbackIsPending(f fleet, release *v1alpha1.Release, releases history) bool {
	if _, to := requestedRollback(release, releases); to != nil {
		return true
	}
	status := release.Status
	if queue.IsOpen(release) {
		stages, err := stage.OfAttempt(status, f.chosen)
		if err != nil || !hasStartedRollback(release) {
			return false
		}
		all := queuedWith(f, attempt{release: release, stable: releases.get(releases.stableOf(release)), stages: stages}, releases)
		return len(rollBackStages(f, all.latest().withTargets(all.queue()), all[:len(all)-1]).works) > 0
	}
	if !hasStartedRollback(release) || releases.get(status.Stable) == nil {
		return status.Rejection != nil && len(clustersToRestore(f, release)) > 0
	}
	problems := f.renderings[status.Stable].Problems
	return slices.ContainsFunc(filter(f.active, f.hasRelease), func(cluster *v1alpha1.MemberCluster) bool {
		spec := f.works[cluster.Name].Spec
		hasQueuedRelease := status.Queue != 0 && spec.Release.Number > status.Stable && spec.Sequence < status.Rejection.Sequence
		return (f.isOn(cluster, release) || hasQueuedRelease) && problems[cluster.Name] == ""
	})
}

// rollBackEarlierReleases rolls back the clusters that still run an earlier release which was rejected, or has failed there.
// They do not wait for the latest release to reach them. The latest release is not rejected, and continues.
func rollBackEarlierReleases(f fleet, all attempts, releases history) effects {
	a, q := all.latest(), all.queue()
	// A queued release that is rejected rolls its own clusters back.
	earlier := slices.Concat(slices.DeleteFunc(slices.Clone(releases.before(a.release)), all.has),
		slices.DeleteFunc(slices.Clone(q.Releases), func(release *v1alpha1.Release) bool { return release.Status.Rejection != nil || isAborted(release) }))
	var moves []effects
	for _, s := range a.byStage(f) {
		for i, cluster := range s.clusters {
			reason := whyLeaveEarlierRelease(f, earlier, cluster)
			if reason == "" {
				continue
			}
			spec := f.works[cluster.Name].Spec
			if target := q.RollbackTarget(s.index, spec.Release.Number); target != nil {
				moves = append(moves, a.assignRelease(f, s.clusters[i:i+1], target, v1alpha1.ModeRollback, spec.Sequence+1, reason))
			}
		}
	}
	return merge(moves...)
}

// whyLeaveEarlierRelease says why a cluster must be rolled back from an earlier release, or returns "" if it may keep that release.
func whyLeaveEarlierRelease(f fleet, earlier []*v1alpha1.Release, cluster *v1alpha1.MemberCluster) string {
	i := slices.IndexFunc(earlier, func(release *v1alpha1.Release) bool { return f.isOn(cluster, release) })
	if i < 0 {
		return ""
	}
	switch status := earlier[i].Status; {
	case status.Phase == v1alpha1.PhaseSucceeded:
	// The abort came together with the next release, or the cluster's Work was written after the rollback.
	case isAborted(earlier[i]) || hasStartedRollback(earlier[i]):
		return "Its release was rejected"
	case status.Phase == v1alpha1.PhaseSuperseded && status.Strategy.OnFailure != v1alpha1.FailureHalt && f.verdict(cluster) == v1alpha1.VerdictFailed:
		return "It failed on a superseded release"
	}
	return ""
}
