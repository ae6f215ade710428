package sim

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/hub/stage"
)

// calendarHorizon is how far ahead `end` looks for windows and Freezes that begin or end. It does not wait for later ones.
const calendarHorizon = 20 * time.Minute

func (f *fleet) hubNow() time.Time { return f.program(f.hub.Name).Now() }

// calendarWait is how long it takes until the windows and Freezes within the horizon have stopped changing, and their timers have fired.
func (f *fleet) calendarWait() time.Duration {
	var windows []v1alpha1.Window
	for _, release := range every[v1alpha1.Release](f.hub) {
		for _, stage := range release.Status.Strategy.Stages {
			windows = append(windows, stage.Windows...)
		}
	}
	now, all := f.hubNow(), every[v1alpha1.Freeze](f.hub)
	if len(windows)+len(all) == 0 {
		return 0
	}
	var wait time.Duration
	consider := func(change time.Time) {
		if ahead := change.Sub(now); ahead <= calendarHorizon {
			wait = max(wait, ahead)
		}
	}
	for _, freeze := range all {
		if consider(freeze.Spec.Until.Time); freeze.Spec.From != nil {
			consider(freeze.Spec.From.Time)
		}
	}
	for t := now.Truncate(time.Minute); t.Sub(now) <= calendarHorizon; t = t.Add(time.Minute) {
		for i := range windows {
			if f.isInWindow(windows[i:i+1], t) != f.isInWindow(windows[i:i+1], t.Add(-time.Minute)) {
				consider(t)
			}
		}
	}
	return wait + f.history.clockSetForward // A timer that was set before the clock is late by that much.
}

// holdsOn returns the reasons for which a cluster may not start on a release now.
func (f *fleet) holdsOn(placement *v1alpha1.Placement, release *v1alpha1.Release, windows []v1alpha1.Window, cluster *v1alpha1.MemberCluster) (reasons []v1alpha1.Reason) {
	if !f.isInWindow(windows, f.hubNow()) && (release.Status.Expedited == "" || release.Status.Phase != v1alpha1.PhaseProgressing) {
		reasons = append(reasons, v1alpha1.ReasonOutsideWindow)
	}
	for _, freeze := range every[v1alpha1.Freeze](f.hub) {
		isPassed := slices.ContainsFunc(every[v1alpha1.Approval](f.hub), func(a *v1alpha1.Approval) bool { return withoutName(a.Spec) == passOf(release, freeze) })
		if freezes(freeze, cluster, f.hubNow()) && !isPassed {
			reasons = append(reasons, v1alpha1.ReasonFrozen)
		}
	}
	for _, requirement := range requirementsOf(placement, release) {
		other, chosen := stored[v1alpha1.Placement](f.hub, tenant, requirement.Placement), f.schedule(requirement.Placement)
		if other == nil || other.DeletionTimestamp != nil || !f.isMet(requirement, cluster.Name, current) {
			reasons = append(reasons, v1alpha1.ReasonWaitingForDependency)
		}
		if other == nil || other.DeletionTimestamp != nil || chosen == nil || !f.isStaged(other, cluster.Name) {
			reasons = append(reasons, v1alpha1.ReasonDependencyNotPlaced)
		}
		if f.dependsOn(requirement.Placement, placement.Name) {
			reasons = append(reasons, v1alpha1.ReasonDependencyCycle)
		}
	}
	return reasons
}

// isStaged reports whether a placement has chosen a cluster, and has a stage for it.
func (f *fleet) isStaged(placement *v1alpha1.Placement, cluster string) bool {
	if latest := f.latest(placement.Name); latest != nil && latest.Status.Attempt > 0 && stageOf(f.trueFleet(latest).Stages, cluster) < 0 {
		return false
	}
	return stageOf(f.plannedFleet(placement).Stages, cluster) >= 0
}

// isTrulyHeld reports whether a release waits for a window, a Freeze or a dependency that does hold up a cluster of its next stage.
func (f *fleet) isTrulyHeld(placement *v1alpha1.Placement, release *v1alpha1.Release) bool {
	reason, until, stages := reasonOf(release.Status.Observation), causeOf(release.Status.Observation).Until, f.trueFleet(release).Stages
	for i, stage := range stages[:min(nextStage(release)+1, len(stages))] {
		windows := stageSpec(release, i).Windows
		for _, cluster := range stage.Clusters {
			if isOn(f.work(cluster.Name, placement.Name), attemptOf(release)) || !slices.Contains(f.holdsOn(placement, release, windows, cluster), reason) {
				continue
			}
			if reason != v1alpha1.ReasonOutsideWindow && reason != v1alpha1.ReasonFrozen ||
				until.After(f.hubNow()) && (release.Status.Expedited != "" || f.isInWindow(windows, until.Time)) {
				return true
			}
		}
	}
	return false
}

// isTrulyQueued reports whether a release waits behind another that has its next stage, or rolls back. That one's wait is checked too.
func (f *fleet) isTrulyQueued(release *v1alpha1.Release) bool {
	other := f.release(placementOf(release), causeOf(release.Status.Observation).Release)
	return other != nil && other != release && sharesQueue(other, release) && heldStage(release) < 0 &&
		(heldStage(other) == nextStage(release) || other.Status.Phase == v1alpha1.PhaseRollingBack)
}

// hasDependent reports whether a placement that depends on this one is still on one of its clusters, and not in a cycle with it.
func (f *fleet) hasDependent(placement *v1alpha1.Placement) bool {
	return slices.ContainsFunc(every[v1alpha1.Work](f.hub), func(work *v1alpha1.Work) bool {
		other := stored[v1alpha1.Placement](f.hub, tenant, placementOf(work))
		return other != nil && f.work(clusterOf(work), placement.Name) != nil && slices.Contains(f.dependenciesOf(other.Name), placement.Name) &&
			(other.DeletionTimestamp == nil || !f.dependsOn(placement.Name, other.Name) || f.site(clusterOf(work)).Down)
	})
}

// mustWaitFor reports whether something keeps a cluster from getting a release that its stage has passed:
// a window, a Freeze, a dependency, or other clusters that use up the stage's concurrency.
func (f *fleet) mustWaitFor(placement *v1alpha1.Placement, release *v1alpha1.Release, cluster *v1alpha1.MemberCluster) bool {
	if release == nil {
		return false
	}
	owner := strategyOwner(release, f.latest(placement.Name))
	stages := f.trueFleet(owner).Stages
	i, updating := stageOf(stages, cluster.Name), 0
	if i < 0 {
		return true
	}
	for _, other := range stages[i].Clusters {
		if work := f.work(other.Name, placement.Name); isOn(work, attemptOf(release)) && (verdictOn(work, work.Spec.Release) != v1alpha1.VerdictHealthy || !other.Reachable()) {
			updating++
		}
	}
	return updating >= stages[i].Concurrency || len(f.holdsOn(placement, release, stageSpec(owner, i).Windows, cluster)) > 0
}

// checkQueueAtRest requires every release in flight to wait for a real reason, and every cluster to have its stage's release.
func (f *fleet) checkQueueAtRest(placement *v1alpha1.Placement, latest *v1alpha1.Release) error {
	var inFlight []int64
	waiting := map[int]int{}
	for _, release := range f.queueOf(latest) {
		if !release.Status.Phase.InFlight() {
			continue
		}
		inFlight = append(inFlight, release.Spec.Number)
		stage := nextStage(release)
		if isWaitingFor(release, stage) {
			waiting[stage]++
		}
		switch {
		case release.Status.Phase == v1alpha1.PhaseProgressing && (isAborted(release) || f.history.blocked.Has(attemptOf(release))):
			return fmt.Errorf("has not rejected %s", release.Name)
		case waiting[stage] > maxWaiting:
			return fmt.Errorf("lets %d releases wait for one stage", waiting[stage])
		}
		if err := f.requireTrueBlocker(placement, release); err != nil {
			return fmt.Errorf("has %s, which %w (%s)", release.Name, err, release.Status.Ready().Message)
		}
	}
	if !slices.Equal(inFlight, placement.Status.InFlight) {
		return fmt.Errorf("lists %v as in flight, and not %v", placement.Status.InFlight, inFlight)
	}
	return f.checkStagesAtRest(placement, latest, f.trueFleet(latest).Stages)
}

func (f *fleet) checkStagesAtRest(placement *v1alpha1.Placement, latest *v1alpha1.Release, stages []stage.Stage) error {
	for i, stage := range stages {
		for _, cluster := range stage.Clusters {
			if err := f.checkQueuedClusterAtRest(placement, latest, i, cluster); err != nil {
				return fmt.Errorf("has %s in stage %s, which %w", cluster.Name, stage.Name, err)
			}
		}
	}
	return nil
}

// checkQueuedClusterAtRest is checkClusterAtRest for a queue.
func (f *fleet) checkQueuedClusterAtRest(placement *v1alpha1.Placement, latest *v1alpha1.Release, stage int, cluster *v1alpha1.MemberCluster) error {
	work, good := f.work(cluster.Name, placement.Name), f.lastGood(latest, stage, math.MaxInt64)
	var on *v1alpha1.Release
	if work != nil && work.Spec.Mode.Applies() {
		if on = f.releaseOf(work); on == nil && f.history.restored {
			return nil // A Work for a release that the restore undid stays until the next release.
		}
	}
	if f.lacksRendering(good, cluster) {
		return nil
	}
	if on != nil {
		hasFailed := cluster.Reachable() && verdictOn(work, attemptOf(on)) == v1alpha1.VerdictFailed
		halts := on.Status.Strategy.OnFailure == v1alpha1.FailureHalt
		switch canRollBack := f.lastGood(latest, stage, on.Spec.Number) != nil; {
		case canRollBack && f.mustBeLeft(on, stage):
			return fmt.Errorf("is left on %s, although a rollback is never held up", on.Name)
		case hasFailed && (on.Status.Phase == v1alpha1.PhaseProgressing || isKept(on, stage) && canRollBack && !halts):
			return fmt.Errorf("has failed on %s", on.Name)
		case hasFailed && on.Status.Phase == v1alpha1.PhaseSuperseded && canRollBack && !halts:
			return errors.New("is left failing on a superseded release")
		}
	}
	isHeld := slices.ContainsFunc(f.queueOf(latest), func(release *v1alpha1.Release) bool { return heldStage(release) == stage })
	switch {
	case reasonOf(placement.Status.Observation) == v1alpha1.ReasonSucceeded && cluster.Reachable() && (on != latest || !work.Spec.Mode.Applies() || verdictOn(work, work.Spec.Release) != v1alpha1.VerdictHealthy) && !f.lacksRendering(latest, cluster):
		return errors.New("is not healthy on the latest release")
	case good == nil, isHeld, !cluster.Reachable(), on != nil && on.Spec.Number >= good.Spec.Number, f.mustWaitFor(placement, good, cluster):
		return nil
	}
	return fmt.Errorf("has not been given %s", good.Name)
}

// mustBeLeft reports whether a stage must roll back from a release. A Blocked release follows the one that blocked it.
func (f *fleet) mustBeLeft(release *v1alpha1.Release, stage int) bool {
	status := release.Status
	switch {
	case status.Phase == v1alpha1.PhaseSucceeded || status.Rejection == nil && !isAborted(release):
		return false
	case isAborted(release):
		return true
	case status.Phase == v1alpha1.PhaseBlocked:
		cause := f.release(placementOf(release), status.Rejection.BlockedBy)
		return !isKept(release, stage) && cause != nil && cause.Status.Phase != v1alpha1.PhaseBlocked && f.mustBeLeft(cause, stage)
	}
	return status.Strategy.OnFailure != v1alpha1.FailureHalt || status.Rejection.Sequence != 0
}

// checkRecordsAtRest requires a release to name who made it, and who aborted it.
func checkRecordsAtRest(release *v1alpha1.Release) error {
	wanted := []deed{{v1alpha1.RecordRelease, release.Spec.Content.By}}
	if isAborted(release) && release.Status.Rejection != nil && release.Status.Rejection.Cluster == "" && release.Status.Rejection.BlockedBy == 0 && !isRolledBackOnRequest(release) {
		wanted = append(wanted, deed{v1alpha1.RecordAbort, release.Spec.Abort.By})
	}
	for _, want := range wanted {
		isRecorded := slices.ContainsFunc(release.Status.Records, func(record v1alpha1.Record) bool { return record.Action == want.action })
		if want.by != "" && release.Status.Attempt > 0 && !isRecorded {
			return fmt.Errorf("has no record of %s by %s in %s", want.action, want.by, release.Name)
		}
	}
	return nil
}

func withoutName(spec v1alpha1.ApprovalSpec) v1alpha1.ApprovalSpec {
	spec.By = ""
	return spec
}
