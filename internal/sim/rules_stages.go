package sim

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/hub/stage"
	"github.com/slipway/slipway/internal/sim/engine"
	"github.com/slipway/slipway/internal/sim/store"
)

// seenVerdict returns a cluster's verdict on a release, if it counts according to what the reconcile read.
func (f *fleet) seenVerdict(c commit, cluster *v1alpha1.MemberCluster, release *v1alpha1.Release) v1alpha1.Verdict {
	if work := f.seenWork(c, cluster.Name, placementOf(release)); cluster.Reachable() && isOn(work, attemptOf(release)) {
		return verdictOn(work, attemptOf(release))
	}
	return ""
}

// awaited returns the clusters that a stage must wait for. It may skip those that cannot be rendered for, those that
// joined during the attempt and have not reported, those that keep a later release of the queue, and up to
// maxUnreachable unreachable ones, or all of them with an Approval.
func (f *fleet) awaited(c commit, stage stage.Stage, release *v1alpha1.Release) []*v1alpha1.MemberCluster {
	var reachable, unreachable []*v1alpha1.MemberCluster
	for _, cluster := range stage.Clusters {
		isNew := f.seenWork(c, cluster.Name, placementOf(release)) == nil && cluster.CreationTimestamp.After(release.Status.StartTime.Time)
		switch {
		case cluster.Reachable() && f.lacksRendering(release, cluster), f.hasLaterInQueue(c, cluster, release):
		case cluster.Reachable():
			reachable = append(reachable, cluster)
		case !isNew || reasonOf(cluster.Status.Observation) == v1alpha1.ReasonClusterUnreachable:
			unreachable = append(unreachable, cluster)
		}
	}
	if len(unreachable) > stage.MaxUnreachable && !f.skipsUnreachable(release, stage.Name) {
		return append(reachable, unreachable...)
	}
	return reachable
}

// hasLaterInQueue reports whether the reconcile saw a cluster on a later release of a release's queue.
func (f *fleet) hasLaterInQueue(c commit, cluster *v1alpha1.MemberCluster, release *v1alpha1.Release) bool {
	work := f.seenWork(c, cluster.Name, placementOf(release))
	return isQueued(release) && work != nil && work.Spec.Mode.Applies() &&
		slices.ContainsFunc(f.laterInQueue(release), func(later *v1alpha1.Release) bool { return later.UID == work.Spec.Release.UID })
}

// isReplacedIn reports whether a release has passed a stage, and a later release of its queue has started there since.
func (f *fleet) isReplacedIn(release *v1alpha1.Release, stage int) bool {
	return hasPassed(release, stage) && slices.ContainsFunc(f.laterInQueue(release), func(later *v1alpha1.Release) bool { return hasStarted(later, stage) })
}

// stagesOf returns a release's stages as the reconcile saw them. One in which the release has been replaced has no
// clusters. One that it passed before this commit lacks the clusters that came later, and may not start yet.
func (f *fleet) stagesOf(c commit, release *v1alpha1.Release) []stage.Stage {
	stages, before := f.seenFleet(c, release).Stages, cmp.Or(store.As[v1alpha1.Release](c.Before), release)
	for i := range stages {
		if f.isReplacedIn(release, i) {
			stages[i].Clusters = nil
		} else if hasPassed(before, i) && before.Status.Attempt == release.Status.Attempt {
			stages[i].Clusters = slices.DeleteFunc(slices.Clone(stages[i].Clusters), func(cluster *v1alpha1.MemberCluster) bool {
				return !isOn(f.seenWork(c, cluster.Name, placementOf(release)), attemptOf(release)) && f.seemedHeld(c, release, i, cluster)
			})
		}
	}
	return stages
}

func (f *fleet) requireHealthy(c commit, stages []stage.Stage, release *v1alpha1.Release) error {
	for _, stage := range stages {
		for _, cluster := range f.awaited(c, stage, release) {
			if verdict := f.seenVerdict(c, cluster, release); verdict != v1alpha1.VerdictHealthy {
				return fmt.Errorf("it went past stage %s of %s while the verdict of %s was %q", stage.Name, release.Name, cluster.Name, verdict)
			}
		}
	}
	return nil
}

// earlierProgress returns how far a stage had got in the same attempt before a write of the status.
func earlierProgress(before, after *v1alpha1.Release, stage int) v1alpha1.StageStatus {
	if before.Status.Attempt != after.Status.Attempt || stage >= len(before.Status.Stages) {
		return v1alpha1.StageStatus{}
	}
	return before.Status.Stages[stage]
}

// stagesReliedOn returns the stages that must be healthy for a write of a Release's status: those
// before a stage that it starts, those up to a stage that it passes, and all if the release succeeds.
func (f *fleet) stagesReliedOn(c commit) []stage.Stage {
	before, after := c.releaseStatus()
	if after == nil {
		return nil
	}
	for i, now := range slices.Backward(after.Status.Stages) {
		switch was := earlierProgress(before, after, i); {
		case c.entersPhase(v1alpha1.PhaseSucceeded), was.CompletionTime == nil && now.CompletionTime != nil:
			return f.stagesOf(c, after)[:i+1]
		case was.StartTime == nil && now.StartTime != nil:
			return f.stagesOf(c, after)[:i]
		}
	}
	return nil
}

func (f *fleet) checkVerdictsCounted(c commit) error {
	before, after := c.releaseStatus()
	if after == nil || after.Status.Phase == v1alpha1.PhaseSuperseded || before.Status.Phase != v1alpha1.PhaseProgressing && before.Status.Attempt == after.Status.Attempt {
		return nil
	}
	anyHealthy := false
	for i, progress := range after.Status.Stages {
		anyHealthy = anyHealthy || progress.HadClusters && f.isReplacedIn(after, i)
	}
	for _, cluster := range f.tenantClusters(c.seen) {
		switch verdict, rejection := f.seenVerdict(c, cluster, after), after.Status.Rejection; {
		case verdict == v1alpha1.VerdictFailed && rejection == nil:
			return fmt.Errorf("%s is %s although %s has failed", after.Name, after.Status.Phase, cluster.Name)
		case verdict != v1alpha1.VerdictFailed && rejection != nil && rejection.Cluster == cluster.Name && !f.failsSoak(c, cluster, after) && !f.seenFailedAnalysis(c, cluster.Name, after) && !failsInStage(after):
			return fmt.Errorf("%s is rejected for %s, which has not failed on it", after.Name, cluster.Name)
		case verdict == v1alpha1.VerdictHealthy:
			anyHealthy = true
		}
	}
	if c.entersPhase(v1alpha1.PhaseSucceeded) && !anyHealthy {
		return fmt.Errorf("%s succeeded on no cluster", after.Name)
	}
	return f.requireHealthy(c, f.stagesReliedOn(c), after)
}

// failsSoak reports whether a cluster has interrupted its stage's soak often enough to reject the
// release: ten times, or three times once twice the soak has passed.
func (f *fleet) failsSoak(c commit, cluster *v1alpha1.MemberCluster, release *v1alpha1.Release) bool {
	stages := f.seenFleet(c, release).Stages
	i := stageOf(stages, cluster.Name)
	soaks := i >= 0 && stages[i].Soak > 0 && release.Status.Expedited == ""
	if i < 0 || !soaks && !hasAnalysis(release, i) || f.seenVerdict(c, cluster, release) != v1alpha1.VerdictProgressing {
		return false
	}
	progress, count := release.Status.Stages[i], f.seenWork(c, cluster.Name, placementOf(release)).Status.Interruptions
	soakedTwice := soaks && progress.FirstSoakTime != nil && c.by.Since(progress.FirstSoakTime.Time) >= 2*stages[i].Soak
	return progress.CompletionTime == nil && (count >= 10 || count >= 3 && soakedTwice)
}

// checkEvidence requires that the verdicts and Leases that a decision relies on were current when the reconcile began.
func (f *fleet) checkEvidence(c commit) error {
	for _, cluster := range (stage.Fleet{Stages: f.stagesReliedOn(c)}).Staged() {
		for _, address := range []engine.Address{f.hub.address("MemberCluster", "", cluster.Name), f.workAddress(cluster.Name, placementOf(c.After.Typed()))} {
			if f.wasStale(c, address) {
				return fmt.Errorf("its view of %s %s was stale", address.Kind.Kind, address.Key)
			}
		}
	}
	return nil
}

func (f *fleet) checkStageOrder(c commit) error {
	work := c.newAssignment(v1alpha1.ModeForward)
	if work == nil || f.hadSecondWriter(c) || f.releaseOf(work) == nil {
		return nil
	}
	release, active, cluster := f.releaseOf(work), f.activeRelease(work), clusterOf(work)
	if runsQueue(active) {
		return f.checkQueueOrder(c, work, release, active)
	}
	stages := f.seenFleet(c, active).Stages
	switch i, status := stageOf(stages, cluster), active.Status; {
	case attemptOf(release) != work.Spec.Release || release.Status.Phase != v1alpha1.PhaseProgressing && release.Status.Phase != v1alpha1.PhaseSucceeded:
		return fmt.Errorf("%s was sent to attempt %d of %s, which is %q at attempt %d", cluster, work.Spec.Release.Attempt, release.Name, release.Status.Phase, release.Status.Attempt)
	case i < 0:
		return fmt.Errorf("%s is in no stage", cluster)
	case release != active:
		// A cluster that runs nothing gets the stable release while it cannot have the active one.
		before := store.As[v1alpha1.Work](c.Before)
		mustWait := status.Phase == v1alpha1.PhaseHalted || status.Phase == v1alpha1.PhaseProgressing && status.Stages[i].StartTime == nil
		if release.Spec.Number != status.Stable || before != nil && before.Spec.Mode.Applies() || !mustWait {
			return fmt.Errorf("%s was sent forward to %s while %s is %s", cluster, release.Name, active.Name, status.Phase)
		}
		return nil
	case status.Phase == v1alpha1.PhaseSucceeded:
		return nil
	case status.Stages[i].StartTime == nil || slices.ContainsFunc(status.Stages[:i], func(earlier v1alpha1.StageStatus) bool { return earlier.CompletionTime == nil }):
		return fmt.Errorf("%s was sent forward before it was the turn of stage %s", cluster, stages[i].Name)
	default:
		return f.requireHealthy(c, f.stagesOf(c, release)[:i], release)
	}
}

func (f *fleet) checkConcurrency(c commit) error {
	work := c.newAssignment(v1alpha1.ModeForward)
	if work == nil || f.hadSecondWriter(c) || f.releaseOf(work) == nil || f.releaseOf(work).Status.Phase != v1alpha1.PhaseProgressing {
		return nil
	}
	release, attempt := f.releaseOf(work), work.Spec.Release
	stages := f.seenFleet(c, release).Stages
	stage := stages[stageOf(stages, clusterOf(work))]
	// The stage's count of started clusters reveals a Work that the cache lacks, unless a second writer made that Work.
	countIsOff := f.history.of(c.by).secondWriterAt >= f.history.attempts[attempt]
	var updating []string
	for _, cluster := range f.awaited(c, stage, release) {
		now, seen := f.work(cluster.Name, placementOf(work)), f.seenWork(c, cluster.Name, placementOf(work))
		isHealthy := verdictOn(now, attempt) == v1alpha1.VerdictHealthy || verdictOn(seen, attempt) == v1alpha1.VerdictHealthy
		if isOn(now, attempt) && !isHealthy && (now == work || isOn(seen, attempt) || !countIsOff) {
			updating = append(updating, cluster.Name)
		}
	}
	if len(updating) > stage.Concurrency {
		return fmt.Errorf("%v are updating, and stage %s allows %d", updating, stage.Name, stage.Concurrency)
	}
	return nil
}

func (f *fleet) checkSoak(c commit) error {
	before, after := c.releaseStatus()
	for i, stage := range f.stagesReliedOn(c) {
		if earlierProgress(before, after, i).CompletionTime != nil || f.isExpedited(placementOf(after), attemptOf(after)) {
			continue
		}
		for _, cluster := range f.awaited(c, stage, after) {
			work := c.seen(f.workAddress(cluster.Name, placementOf(after)))
			since, assigned := f.history.healthySince[work], f.history.assignedAt[sequenceOf(store.As[v1alpha1.Work](work))]
			if (stage.MaxUnreachable > 0 || f.skipsUnreachable(after, stage.Name)) && !f.history.unreachableAt[cluster.Name].Before(assigned) {
				since = assigned // The stage may have been soaking without this cluster when it became healthy.
			}
			if time.Since(since) < stage.Soak && f.history.of(c.by).clockAdvancedAt.Before(since) {
				return fmt.Errorf("%s has been healthy for %s of %s", cluster.Name, time.Since(since), stage.Soak)
			}
		}
	}
	return nil
}
