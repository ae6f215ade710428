package sim

import (
	"fmt"
	"math"
	"slices"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/sim/store"
)

// maxWaiting is how many releases may wait for one stage.
const maxWaiting = 10

// assignment returns the Work if the commit sends its cluster to a release, forward or back, and that Release exists. Otherwise it returns nils.
func (f *fleet) assignment(c commit) (*v1alpha1.Work, *v1alpha1.Release) {
	for _, mode := range []v1alpha1.Mode{v1alpha1.ModeForward, v1alpha1.ModeRollback} {
		if work := c.newAssignment(mode); work != nil && f.releaseOf(work) != nil {
			return work, f.releaseOf(work)
		}
	}
	return nil, nil
}

// stageOfWork returns the index of a Work's cluster among the stages of a release, as the reconcile saw them, or -1.
func (f *fleet) stageOfWork(c commit, work *v1alpha1.Work, release *v1alpha1.Release) int {
	return stageOf(f.seenFleet(c, release).Stages, clusterOf(work))
}

func (f *fleet) checkEarlierStagesPassed(c commit) error {
	work, release := f.assignment(c)
	if work == nil || f.hadSecondWriter(c) || release.Status.Phase == v1alpha1.PhaseSucceeded {
		return nil
	}
	if i := f.stageOfWork(c, work, release); i < 0 || nextStage(release) < i || attemptOf(release) != work.Spec.Release {
		return fmt.Errorf("%s was sent to %s, which has passed %d stages, and its stage has the index %d", clusterOf(work), release.Name, nextStage(release), i)
	}
	return nil
}

// checkQueueOrder is checkStageOrder for a queue. A cluster gets the release that has its stage, or else the last one that passed there.
func (f *fleet) checkQueueOrder(c commit, work *v1alpha1.Work, release, active *v1alpha1.Release) error {
	cluster, before, i := clusterOf(work), store.As[v1alpha1.Work](c.Before), f.stageOfWork(c, work, active)
	if release.Status.Phase == v1alpha1.PhaseProgressing {
		i = f.stageOfWork(c, work, release)
	}
	if before != nil && before.Spec.Mode.Applies() && before.Spec.Release.Number > release.Spec.Number {
		if newer := f.releaseOf(before); newer != nil && newer.Status.Rejection == nil && sharesQueue(newer, active) {
			return fmt.Errorf("%s was sent forward from %s to %s", cluster, newer.Name, release.Name)
		}
	}
	switch {
	case i < 0:
		return fmt.Errorf("%s is in no stage", cluster)
	case heldStage(release) == i && sharesQueue(release, active):
		return f.requireHealthy(c, f.stagesOf(c, release)[:i], release)
	case release != f.lastGood(active, i, math.MaxInt64):
		return fmt.Errorf("%s was sent forward to %s, which neither has its stage nor was the last to pass it", cluster, release.Name)
	}
	return nil
}

// checkStageIsFree lets a release of a queue start a stage only once the release before it has left, and no later one has been there.
func (f *fleet) checkStageIsFree(c commit) error {
	before, after := c.releaseStatus()
	if !isQueued(after) || f.hadSecondWriter(c) {
		return nil
	}
	for i, progress := range after.Status.Stages {
		if earlierProgress(before, after, i).StartTime != nil || progress.StartTime == nil {
			continue
		}
		for _, other := range f.queueOf(after) {
			mayOvertake := f.isOvertaken(other, progress.Name) || f.history.refused.Has(attemptOf(other))
			switch isLater := other.Spec.Number > after.Spec.Number; {
			case other.UID == after.UID:
			case isLater && hasStarted(other, i) && other.Status.Rejection == nil:
				return fmt.Errorf("%s started stage %s after %s", after.Name, progress.Name, other.Name)
			case heldStage(other) == i && !mayOvertake:
				return fmt.Errorf("%s started stage %s, which %s has", after.Name, progress.Name, other.Name)
			case other.Status.Phase == v1alpha1.PhaseRollingBack && !mayOvertake:
				if cluster := f.stillRollingBack(c, after, i, other); cluster != "" {
					return fmt.Errorf("%s started stage %s while %s rolls back from %s", after.Name, progress.Name, cluster, other.Name)
				}
			}
		}
	}
	return nil
}

// isOvertaken reports whether a later release has succeeded, or an approver has let it supersede this one in a stage. The hub may write that last.
func (f *fleet) isOvertaken(release *v1alpha1.Release, stage string) bool {
	return slices.ContainsFunc(f.laterInQueue(release), func(later *v1alpha1.Release) bool {
		return later.Status.Phase == v1alpha1.PhaseSucceeded || f.isExpedited(placementOf(later), attemptOf(later)) || release.Status.Rejection == nil && f.skipsUnreachable(later, stage)
	})
}

// stillRollingBack names a cluster that a release's stage waits for, and whose rollback from a rejected release has not ended.
func (f *fleet) stillRollingBack(c commit, release *v1alpha1.Release, stage int, rejected *v1alpha1.Release) string {
	for _, cluster := range f.awaited(c, f.seenFleet(c, release).Stages[stage], release) {
		work := f.seenWork(c, cluster.Name, placementOf(release))
		if work == nil || work.Spec.Mode != v1alpha1.ModeRollback || !f.rollsBackFrom(work, rejected) || f.history.settled.Has(sequenceOf(work)) {
			continue
		}
		return cluster.Name
	}
	return ""
}

// rollsBackFrom reports whether a Work took its cluster off this attempt.
func (f *fleet) rollsBackFrom(work *v1alpha1.Work, release *v1alpha1.Release) bool {
	return f.history.replaced[sequenceOf(work)] == attemptOf(release)
}

// checkQueueJoined requires an attempt with onNewRelease: Queue to join the queue of the release before it, if it can.
func (f *fleet) checkQueueJoined(c commit) error {
	before, after := c.releaseStatus()
	if after == nil || after.Status.Attempt == before.Status.Attempt || f.hadSecondWriter(c) {
		return nil
	}
	if isQueued(after) != (after.Status.Queue != 0) {
		return fmt.Errorf("%s is in queue %d, and onNewRelease is %q", after.Name, after.Status.Queue, after.Status.Strategy.OnNewRelease)
	}
	for _, earlier := range f.releases(placementOf(after)) {
		canJoin := isQueued(after) && isQueued(earlier) && hasSameStages(earlier.Status.Strategy, after.Status.Strategy)
		switch {
		case earlier.UID == after.UID:
		case sharesQueue(earlier, after) && !canJoin:
			return fmt.Errorf("%s joined the queue of %s, which has other stages", after.Name, earlier.Name)
		case earlier.Spec.Number == after.Spec.Number-1 && before.Status.Attempt == 0 && canJoin && earlier.Status.Phase == v1alpha1.PhaseProgressing &&
			!sharesQueue(earlier, after) && !isRolledBackOnRequest(after):
			return fmt.Errorf("%s did not join the queue of %s", after.Name, earlier.Name)
		}
	}
	return nil
}

// checkSuperseded lists the reasons for which a release of a queue may be superseded.
func (f *fleet) checkSuperseded(c commit) error {
	before, after := c.releaseStatus()
	if !c.entersPhase(v1alpha1.PhaseSuperseded) || !isQueued(before) || isRolledBackOnRequest(before) || f.hadSecondWriter(c) {
		return nil
	}
	name, stage, waiting := placementOf(after), nextStage(before), 1
	for _, later := range f.releases(name) {
		switch isHeld := heldStage(before) >= 0; {
		case later.UID == after.UID || later.Status.Attempt == 0:
		case later.Spec.Number < after.Spec.Number:
			if sharesQueue(later, before) && isWaitingFor(later, stage) {
				waiting++
			}
		case f.history.refused.Has(attemptOf(before)): // After a restore of the hub it can never finish.
			return nil
		case !sharesQueue(later, before), f.isExpedited(name, attemptOf(later)), later.Status.Phase == v1alpha1.PhaseSucceeded:
			return nil
		case before.Status.Rejection != nil && isRolledBackOnRequest(later): // That rollback takes over from this one.
			return nil
		case hasStarted(later, stage) && !isHeld, nextStage(later) >= stage && stage < len(before.Status.Stages) && f.skipsUnreachable(later, before.Status.Stages[stage].Name):
			return nil
		case f.allRunLaterReleases(c, before, stage):
			return nil
		case isWaitingFor(later, stage) && !isHeld:
			waiting++
		}
	}
	if waiting <= maxWaiting {
		return fmt.Errorf("%s was superseded, and no later release has taken the stage with the index %d", after.Name, stage)
	}
	return nil
}

// allRunLaterReleases reports whether no cluster is left in a stage to try a release, since all were relabelled into it with later ones.
func (f *fleet) allRunLaterReleases(c commit, release *v1alpha1.Release, stage int) bool {
	stages := f.seenFleet(c, release).Stages
	return stage < len(stages) && len(stages[stage].Clusters) > 0 && !slices.ContainsFunc(stages[stage].Clusters, func(cluster *v1alpha1.MemberCluster) bool {
		work := f.seenWork(c, cluster.Name, placementOf(release))
		return work == nil || work.Spec.Release.Number <= release.Spec.Number
	})
}

func isWaitingFor(release *v1alpha1.Release, stage int) bool {
	return release.Status.Phase == v1alpha1.PhaseProgressing && nextStage(release) == stage && !hasStarted(release, stage)
}

// rememberBlocked notes the later releases of a queue when one that has passed a stage is rejected, and all the others after a requested rollback.
func (f *fleet) rememberBlocked(c commit) {
	before, after := c.releaseStatus()
	if !isQueued(after) || after.Status.Rejection == nil || f.hadSecondWriter(c) {
		return
	}
	var blocked []*v1alpha1.Release
	switch {
	case isRolledBackOnRequest(after) && !isRolledBackOnRequest(before):
		blocked = slices.DeleteFunc(f.queueOf(after), func(other *v1alpha1.Release) bool { return other.UID == after.UID })
	case before.Status.Rejection == nil && after.Status.Phase != v1alpha1.PhaseBlocked && hasPassed(after, 0):
		blocked = f.laterInQueue(after)
	}
	for _, release := range blocked {
		if release.Status.Phase == v1alpha1.PhaseProgressing {
			f.history.blocked.Insert(attemptOf(release))
		}
	}
}

// checkBlocked requires a Blocked release to have a cause, and to start nothing from the moment that its cause is stored.
// Only a stage that keeps it may still give it to a cluster that comes later.
func (f *fleet) checkBlocked(c commit) error {
	if f.hadSecondWriter(c) {
		return nil
	}
	if work, release := f.assignment(c); work != nil && (f.history.blocked.Has(work.Spec.Release) || release.Status.Phase == v1alpha1.PhaseBlocked) {
		if i := f.stageOfWork(c, work, release); !stageSpec(release, i).KeepNewer || !hasPassed(release, i) {
			return fmt.Errorf("%s was sent to %s", clusterOf(work), release.Name)
		}
	}
	before, after := c.releaseStatus()
	if after == nil {
		return nil
	}
	for i, progress := range after.Status.Stages {
		was := earlierProgress(before, after, i)
		moved := was.StartTime == nil && progress.StartTime != nil || was.CompletionTime == nil && progress.CompletionTime != nil
		if moved && (f.history.blocked.Has(attemptOf(after)) || after.Status.Phase == v1alpha1.PhaseBlocked) {
			return fmt.Errorf("%s went on in stage %s", after.Name, progress.Name)
		}
	}
	if !c.entersPhase(v1alpha1.PhaseBlocked) {
		return nil
	}
	switch cause := f.release(placementOf(after), after.Status.Rejection.BlockedBy); {
	case cause == nil || cause.Status.Rejection == nil && !f.history.blocked.Has(attemptOf(after)):
		return fmt.Errorf("%s is blocked by release %d, which is not rejected", after.Name, after.Status.Rejection.BlockedBy)
	case isRolledBackOnRequest(cause), f.history.blocked.Has(attemptOf(after)):
	case cause.Spec.Number > after.Spec.Number || !hasPassed(cause, 0) || cause.Status.Rejection.BlocksUpTo.Number < after.Spec.Number:
		return fmt.Errorf("%s is blocked by %s, which had passed no stage or is later", after.Name, cause.Name)
	}
	return nil
}

// isAbandoned reports whether a superseded release is left in a stage that it has not passed, since
// a later release is rolled back and no other has the stage. As with Supersede, it is then rolled back too.
func (f *fleet) isAbandoned(superseded, active *v1alpha1.Release, stage int) bool {
	queue := f.queueOf(active)
	return f.lastGood(active, stage, superseded.Spec.Number+1) != superseded &&
		!slices.ContainsFunc(queue, func(other *v1alpha1.Release) bool { return stage >= 0 && heldStage(other) == stage }) &&
		slices.ContainsFunc(queue, func(other *v1alpha1.Release) bool {
			return other.Spec.Number > superseded.Spec.Number && other.Status.Rejection != nil
		})
}

// checkQueueRollback is checkRollbackTarget for a queue. A cluster leaves only a release that it
// may not keep, and goes to the last good release of its own stage.
func (f *fleet) checkQueueRollback(c commit, work *v1alpha1.Work, active *v1alpha1.Release) error {
	before, target, i := store.As[v1alpha1.Work](c.Before), f.releaseOf(work), f.stageOfWork(c, work, active)
	below := int64(math.MaxInt64)
	if before != nil && before.Spec.Mode.Applies() && before.Spec.Release != work.Spec.Release {
		if left := f.releaseOf(before); left != nil && attemptOf(left) == before.Spec.Release {
			hasFailed := verdictOn(before, before.Spec.Release) == v1alpha1.VerdictFailed
			isRejected := left.Status.Rejection != nil && !isKept(left, i) || isAborted(left)
			if !isRejected && (left.Status.Phase != v1alpha1.PhaseSuperseded || !hasFailed && !f.isAbandoned(left, active, i)) {
				return fmt.Errorf("%s was rolled back from %s, which is %s", clusterOf(work), left.Name, left.Status.Phase)
			}
		}
		below = before.Spec.Release.Number
	}
	want := f.lastGood(active, i, below)
	// A release that only reported was never applied, so it is nothing to go back to.
	for want != nil && want.Spec.Recipe.Apply.ReportsOnly() && want.Spec.Number > active.Status.Stable {
		want = f.lastGood(active, i, want.Spec.Number)
	}
	if target != want {
		return fmt.Errorf("%s was sent back to %s, which is not the last good release of its stage", clusterOf(work), target.Name)
	}
	return nil
}
