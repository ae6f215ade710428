package plan

import (
	"slices"
	"time"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/conditions"
)

// catchUp gives a stage's last passed release to the clusters that lack it, because they joined later or were unreachable. It leaves
// out the stages that a release in progress is updating. It returns the latest release's status, and what keeps clusters from starting.
func catchUp(f fleet, all attempts, facts gateFacts, now time.Time) result {
	a, q := all.latest(), all.queue()
	r := result{status: a.release.Status}
	var behind, starting []*v1alpha1.MemberCluster
	var isLimited bool
	for i, s := range a.stages.Stages {
		release := q.LastPassed(i)
		if last, isStarted := all.lastToStart(i); release == nil || isStarted && last.release.Status.Phase == v1alpha1.PhaseProgressing {
			continue
		}
		// A release that only reports changes nothing, so it would cancel a rollback, and leave the rejected objects in place.
		if release.Spec.Recipe.Apply.ReportsOnly() && slices.ContainsFunc(all, func(other attempt) bool { return other.release.Status.Phase == v1alpha1.PhaseRollingBack }) {
			continue
		}
		lacking := filter(s.Clusters, func(cluster *v1alpha1.MemberCluster) bool { return a.mustCatchUp(f, cluster, release) })
		if len(lacking) == 0 {
			continue
		}
		updating := filter(f.clustersOn(release, awaitedClusters(f, release, s)), func(cluster *v1alpha1.MemberCluster) bool { return !f.hasBeenHealthy(cluster) })
		rendered := filter(reachable(lacking), func(cluster *v1alpha1.MemberCluster) bool { return f.contentOf(release, cluster) != "" })
		gates := clusterGates{gateFacts: facts, fleet: f, release: release, windows: s.Windows, now: now}
		open, wait, e := gates.check(rendered)
		open = open[:min(len(open), max(0, s.Concurrency-len(updating)))]
		if len(open)+len(updating) == 0 && !wait.IsZero() {
			r.cause = conditions.Worst([]v1alpha1.Cause{r.cause, withSubject(wait, "Release %d has passed stage %s, and now", release.Spec.Number, s.Name)})
		}
		mode, sequence := a.catchUpWith(release)
		r.effects = merge(r.effects, e, gates.confirm(open), a.assignRelease(f, open, release, mode, sequence, "It lacks the release that its stage has passed"))
		behind, starting = append(behind, lacking...), append(starting, open...)
		isLimited = isLimited || len(open) > 0 && len(lacking)+len(updating) > s.Concurrency
	}
	if len(starting) == 0 {
		return r
	}
	// Unless the same clusters are behind as after the last start, the cache may not show that start, and the stage could exceed maxConcurrency.
	if isLimited && hashOfNames(behind) != r.status.Behind {
		r.effects = merge(r.effects, f.confirmWorks(starting), f.confirmWorks(behind))
	}
	if behind, r.status.Behind = without(behind, starting), ""; len(behind) > 0 {
		r.status.Behind = hashOfNames(behind)
	}
	return r
}

// mustCatchUp reports whether a cluster is to get the release that its stage last passed. a is the latest release's attempt.
func (a attempt) mustCatchUp(f fleet, cluster *v1alpha1.MemberCluster, release *v1alpha1.Release) bool {
	switch {
	case !f.hasRelease(cluster):
		return true
	case f.isOn(cluster, release):
		return false
	case a.isQueued() || a.release.Status.Phase == v1alpha1.PhaseSucceeded:
		return !f.isAheadOf(release)(cluster)
	}
	// With Supersede, a cluster with an old release waits for the latest one, unless that is rolled back. A requested rollback moves every cluster itself.
	rejection := a.release.Status.Rejection
	return hasStartedRollback(a.release) && rejection.Rollback == nil && f.works[cluster.Name].Spec.Release.Number < release.Spec.Number
}

// catchUpWith returns the mode and the sequence for a cluster that catches up with a release. a is the latest release's attempt.
func (a attempt) catchUpWith(release *v1alpha1.Release) (v1alpha1.Mode, int64) {
	switch status := a.release.Status; {
	case release.Spec.Number == a.release.Spec.Number:
		return v1alpha1.ModeForward, status.Sequence
	case a.isQueued():
		return v1alpha1.ModeForward, max(release.Status.Sequence, status.Queue-1)
	case hasStartedRollback(a.release):
		return v1alpha1.ModeRollback, status.Rejection.Sequence
	default:
		return v1alpha1.ModeForward, status.Sequence - 1
	}
}
