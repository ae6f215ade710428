package plan

import (
	"fmt"
	"slices"
	"time"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/conditions"
	"github.com/slipway/slipway/internal/hub/queue"
	"github.com/slipway/slipway/internal/hub/stage"
)

// This file has the rules between the releases of a queue. With Supersede there is only one, and none of them applies.

// maxWaiting is how many releases may wait for one stage.
const maxWaiting = 10

// attempts are those of the latest release's queue, oldest first. The last is the latest release's.
type attempts []attempt

// queuedWith returns the latest release's attempt, after those of the earlier releases in its queue.
func queuedWith(f fleet, latest attempt, releases history) (all attempts) {
	q := queue.Of(append(slices.Clone(releases.before(latest.release)), latest.release))
	for _, release := range q.Releases[:len(q.Releases)-1] {
		if stages, err := stage.OfAttempt(release.Status, f.chosen); err == nil {
			all = append(all, attempt{release: release, stable: latest.stable, stages: stages})
		}
	}
	return append(all, latest)
}

func (all attempts) latest() attempt { return all[len(all)-1] }

func (all attempts) queue() queue.Queue {
	q := queue.Queue{Stable: all.latest().stable}
	for _, a := range all {
		q.Releases = append(q.Releases, a.release)
	}
	return q
}

// withStable adds the stable release, if clusters can be catching up with it.
func (all attempts) withStable() attempts {
	if latest := all.latest(); latest.isQueued() && latest.stable != nil {
		return append(attempts{{release: latest.stable, stages: latest.stages}}, all...)
	}
	return all
}

func (all attempts) has(release *v1alpha1.Release) bool {
	return slices.ContainsFunc(all, func(a attempt) bool { return a.release.Spec.Number == release.Spec.Number })
}

// turns returns the attempts' indexes in the order in which they move. Rollbacks come first, since a stage is free once its rollback has
// ended. The newest release is the first to take a free stage, unless an approver has expedited another, or let it skip that stage's clusters.
func (all attempts) turns() []int {
	var rejected, approved, others []int
	for i, a := range slices.Backward(all) {
		switch status, next := a.release.Status, queue.NextStage(a.release); {
		case status.Rejection != nil:
			rejected = append(rejected, i)
		case status.Expedited != "", next < len(status.Stages) && status.Stages[next].SkipsUnreachable:
			approved = append(approved, i)
		default:
			others = append(others, i)
		}
	}
	return slices.Concat(rejected, approved, others)
}

// lastToStart returns the newest attempt that has started a stage. It reports false if none has.
func (all attempts) lastToStart(stage int) (attempt, bool) {
	for _, a := range slices.Backward(all) {
		if queue.HasStarted(a.release, stage) {
			return a, true
		}
	}
	return attempt{}, false
}

// queueOf returns status.queue for an attempt that starts with this sequence. previous is the attempt before it, or nil.
func queueOf(placement v1alpha1.PlacementSpec, previous *v1alpha1.Release, sequence int64) int64 {
	switch {
	case !placement.Queues():
		return 0
	case previous != nil && queue.CanFollow(previous, placement.Strategy):
		return previous.Status.Queue
	}
	return sequence
}

// rejectReleases carries out aborts, rejects the attempts that have failed, and blocks the later ones that probably have the same fault.
func rejectReleases(f fleet, all attempts, now time.Time) attempts {
	all = slices.Clone(all)
	for i, a := range all {
		q, before := all.queue(), a.release.Status.Rejection
		a = rejectOnFailure(f, applyAbort(a.withTargets(q), now), q, now)
		a = judgeStages(f, a, now)
		rejection := a.release.Status.Rejection
		// To abort a release that is Blocked only takes it out of its stage. It shows no new fault, so a fix that came after it goes on.
		if isNew := rejection != nil && (before == nil || before.BlockedBy != rejection.BlockedBy && rejection.Cluster != ""); isNew && i < len(all)-1 && queue.HasPassed(a.release, 0) {
			a = a.editRejection(func(rejection *v1alpha1.Rejection) { rejection.BlocksUpTo = all.latest().release.Reference() })
		}
		for _, earlier := range all[:i] {
			a = blockBehind(a, earlier.release, now)
		}
		all[i] = a
	}
	return all
}

// blockBehind blocks an attempt if an earlier release's rejection says so. Its clusters roll back as soon as that release's do.
func blockBehind(a attempt, earlier *v1alpha1.Release, now time.Time) attempt {
	status, own := a.release.Status, a.release.Reference()
	if earlier.Status.Rejection == nil {
		return a
	}
	upTo := earlier.Status.Rejection.BlocksUpTo
	existed := own.Number < upTo.Number || own == upTo
	// A superseded release may have passed a stage, which must not roll back to it.
	if existed && status.Rejection == nil && (status.Phase == v1alpha1.PhaseProgressing || status.Phase == v1alpha1.PhaseSuperseded && queue.HasStarted(a.release, 0)) {
		why := fmt.Sprintf("it probably has the fault of release %d, which is rejected because %s", earlier.Spec.Number, earlier.Status.Rejection.Message)
		a = a.withStatus(block(status, earlier, why, now))
	}
	if existed && a.release.Status.Phase == v1alpha1.PhaseBlocked && hasStartedRollback(earlier) {
		return a.editRejection(func(rejection *v1alpha1.Rejection) { rejection.Sequence = status.Sequence + 1 })
	}
	return a
}

func block(status v1alpha1.ReleaseStatus, by *v1alpha1.Release, why string, now time.Time) v1alpha1.ReleaseStatus {
	status = finish(status, v1alpha1.PhaseBlocked, now)
	status.Rejection = &v1alpha1.Rejection{BlockedBy: by.Spec.Number, Message: shortenRejection(why)}
	return status
}

func blockedCause(release *v1alpha1.Release) v1alpha1.Cause {
	cause := conditions.Causef(v1alpha1.ReasonBlocked, "Release %d is blocked because %s", release.Spec.Number, release.Status.Rejection.Message)
	cause.Release = release.Status.Rejection.BlockedBy
	return cause
}

// supersedeReleases ends the attempts in flight that a later one replaces.
func supersedeReleases(f fleet, all attempts, approvals []v1alpha1.Approval, now time.Time) attempts {
	all = slices.Clone(all)
	for i, a := range all[:len(all)-1] {
		if later := replacementOf(f, a, all[i+1:]); later != nil {
			all[i] = a.withStatus(supersede(a.release, later, now))
		}
	}
	for stage := range all.latest().stages.Stages {
		var waiting, unapproved []int
		for i, a := range all {
			if a.isWaitingFor(stage) {
				waiting = append(waiting, i)
				if !isApproved(approvals, a.release, a.stages.Stages[stage].Name) {
					unapproved = append(unapproved, i)
				}
			}
		}
		if len(waiting) > maxWaiting {
			oldest, newest := waiting[0], waiting[len(waiting)-1]
			if len(unapproved) > 0 && unapproved[0] != newest {
				oldest = unapproved[0]
			}
			all[oldest] = all[oldest].withStatus(supersede(all[oldest].release, all[newest].release, now))
		}
	}
	return all
}

// replacementOf returns the first of the later releases that supersedes an attempt, or nil.
func replacementOf(f fleet, a attempt, later attempts) *v1alpha1.Release {
	first := func(matches func(*v1alpha1.Release) bool) *v1alpha1.Release {
		if i := slices.IndexFunc(later, func(other attempt) bool { return matches(other.release) }); i >= 0 {
			return later[i].release
		}
		return nil
	}
	isProgressing := func(release *v1alpha1.Release) bool { return release.Status.Phase == v1alpha1.PhaseProgressing }
	if !a.release.Status.Phase.InFlight() {
		return nil
	}
	expedited := first(func(release *v1alpha1.Release) bool { return isProgressing(release) && release.Status.Expedited != "" })
	next := queue.NextStage(a.release)
	if expedited != nil || !isProgressing(a.release) || next >= len(a.stages.Stages) {
		return expedited
	}

	s := a.stages.Stages[next]
	// If clusters with later releases were relabelled into the stage, no other may be left to try this one.
	allAreAhead := len(s.Clusters) > 0 && len(filter(s.Clusters, f.isAheadOf(a.release))) == len(s.Clusters)
	// After a restore of the hub, a cluster refuses every release that is older than the restore.
	refusing := filter(f.clustersOn(a.release, f.active), f.refusesSequence)
	return first(func(release *v1alpha1.Release) bool {
		if queue.HasStarted(release, next) || allAreAhead && f.isOn(s.Clusters[0], release) {
			return true
		}
		skips := queue.NextStage(release) == next && next < len(release.Status.Stages) && release.Status.Stages[next].SkipsUnreachable
		return isProgressing(release) && (skips && awaitsUnreachable(f, a.release, s) ||
			slices.ContainsFunc(refusing, func(cluster *v1alpha1.MemberCluster) bool {
				return f.works[cluster.Name].Status.Sequence <= release.Status.Sequence
			}))
	})
}

func awaitsUnreachable(f fleet, release *v1alpha1.Release, s stage.Stage) bool {
	awaited := awaitedClusters(f, release, s)
	return len(reachable(awaited)) < len(awaited)
}

func supersede(release, by *v1alpha1.Release, now time.Time) v1alpha1.ReleaseStatus {
	cause := conditions.Causef(v1alpha1.ReasonSuperseded, "Release %d was superseded by release %d", release.Spec.Number, by.Spec.Number)
	if release.Status.Queue != 0 {
		cause.Release = by.Spec.Number
	}
	status := finish(release.Status, v1alpha1.PhaseSuperseded, now)
	status.Observation = conditions.Observe(status.Observation, release.Generation, cause, now)
	return status
}

// isWaitingFor reports whether the attempt has passed every stage before this one, and has not started it.
func (a attempt) isWaitingFor(stage int) bool {
	return a.release.Status.Phase == v1alpha1.PhaseProgressing && queue.NextStage(a.release) == stage && !queue.HasStarted(a.release, stage)
}

// stageHasAnotherRelease blocks while an earlier release has the stage.
func stageHasAnotherRelease(in stageInput) (v1alpha1.Cause, bool) {
	holder := in.others.queue().Holder(in.index)
	if holder == nil {
		return v1alpha1.Cause{}, false
	}
	return in.queuedBehind(holder, "Stage %s has release %d first"), true
}

// stageIsRollingBack blocks until the stage runs the release that it rolls back to, so that the next release is not blamed for
// what the rejected one left behind. An expedited release has superseded the rejected one, and does not wait.
func stageIsRollingBack(in stageInput) (v1alpha1.Cause, bool) {
	f := in.fleet
	isUnfinished := func(cluster *v1alpha1.MemberCluster) bool {
		verdict := f.works[cluster.Name].CurrentVerdict()
		return verdict != v1alpha1.VerdictHealthy && verdict != v1alpha1.VerdictFailed && !f.refusesSequence(cluster)
	}
	for _, other := range in.others {
		if other.release.Status.Phase == v1alpha1.PhaseRollingBack &&
			slices.ContainsFunc(rollingBackFrom(f, other.release, awaitedClusters(f, in.release, in.stage())), isUnfinished) {
			return in.queuedBehind(other.release, "Stage %s first rolls back from release %d"), true
		}
	}
	return v1alpha1.Cause{}, false
}

// queuedBehind is the cause of a wait for another release. The format takes the stage's name and that release's number.
func (in stageInput) queuedBehind(other *v1alpha1.Release, format string) v1alpha1.Cause {
	cause := conditions.Causef(v1alpha1.ReasonQueued, format, in.stage().Name, other.Spec.Number)
	cause.Release = other.Spec.Number
	if awaitsUnreachable(in.fleet, in.release, in.stage()) {
		cause = cause.WithRemedy(in.remedy(v1alpha1.RemedySkipUnreachable, in.stage().Name))
	}
	return cause
}

// recordStable gives the latest attempt, and those that were in flight when the pass began, the release that is now stable before them.
func recordStable(all attempts, releases history) attempts {
	all = slices.Clone(all)
	known := slices.Concat(releases.before(all[0].release), all.queue().Releases)
	for i, a := range all {
		if status := a.release.Status; a.isQueued() && (!hasEnded(releases.get(a.release.Spec.Number)) || i == len(all)-1) {
			status.Stable = queue.StableOf(known, a.release)
			all[i] = a.withStatus(status)
		}
	}
	return all
}

// hasLeft reports whether a later release has started a stage that the attempt has passed. Its clusters then no longer hold the attempt up.
func (all attempts) hasLeft(a attempt, stage int) bool {
	return queue.HasPassed(a.release, stage) && slices.ContainsFunc(all, func(other attempt) bool {
		return other.release.Spec.Number > a.release.Spec.Number && queue.HasStarted(other.release, stage)
	})
}

func stagesStarted(a attempt) (count int) {
	for queue.HasStarted(a.release, count) {
		count++
	}
	return count
}
