package plan

import (
	"cmp"
	"encoding/hex"
	"fmt"
	"hash/fnv"
	"slices"
	"time"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/conditions"
	"github.com/slipway/slipway/internal/hub/stage"
)

// stageInput is all that moveStage and the gates know: one stage, and the release that is to go through it.
type stageInput struct {
	gateFacts
	fleet fleet
	// attempt has the release, the stable release to roll back to, and all stages.
	attempt
	// others are all attempts of the queue, as this pass has left them so far.
	others attempts
	// index says which stage is meant, and progress has the release's status in each.
	index    int
	progress []v1alpha1.StageStatus
	now      time.Time
}

func (in stageInput) stage() stage.Stage { return in.stages.Stages[in.index] }

func (in stageInput) clusterGates() clusterGates {
	return clusterGates{gateFacts: in.gateFacts, fleet: in.fleet, release: in.release, windows: in.stage().Windows, now: in.now}
}

// moveStage checks a stage's gates, starts updating its clusters, waits for its soak, and marks it passed, as far as it can now.
// It returns the stage's new status, and what the stage waits for. wait is zero once the stage has passed.
func moveStage(in stageInput) (progress v1alpha1.StageStatus, wait v1alpha1.Cause, e effects) {
	if progress, wait = in.progress[in.index], gatesOf(in).firstBlocker(in); !wait.IsZero() {
		return progress, wait, e
	}
	f, s := in.fleet, in.stage()
	awaited := awaitedClusters(f, in.release, s)
	unstarted := without(awaited, f.clustersOn(in.release, awaited))
	open, gateWait, e := in.clusterGates().check(unstarted)
	if !gateWait.IsZero() {
		gateWait = withSubject(gateWait, "Stage %s", s.Name)
	}
	if progress.StartTime == nil {
		// The stage stays free for a newer release until a cluster can start.
		if len(open) == 0 && len(unstarted) > 0 {
			return progress, gateWait, e
		}
		progress.StartTime, e = new(v1alpha1.Timestamp(in.now)), merge(e, confirm(in.approvalsOfRelease()...))
	}
	if lost, blocks := stageLostItsClusters(in); blocks {
		return progress, lost, e
	}
	if progress.SoakingSince != nil && isAnalysed(in.release, s) {
		// The clusters were all serving when they last reported. Those that have just been given the analysis are not worth naming.
		if _, wait, timer := soak(in, awaited, progress); !wait.IsZero() && len(awaited) > 0 {
			return progress, wait, merge(e, timer)
		}
	}
	if progress.Healthy+progress.Excused < progress.Clusters {
		var busy []*v1alpha1.MemberCluster
		var starts effects
		progress, busy, starts = startClusters(in, without(awaited, without(unstarted, open)), progress)
		if e = merge(e, starts); len(busy) > 0 {
			wait = withSubject(f.after(starts).waitFor(busy, f.remedy(v1alpha1.RemedyAbort)), "Stage %s", s.Name)
			if wait.Reason == v1alpha1.ReasonClusterUnreachable {
				wait = wait.WithRemedy(in.remedy(v1alpha1.RemedySkipUnreachable, s.Name))
			}
			return progress, conditions.Worst([]v1alpha1.Cause{wait, gateWait}), e
		} else if progress.CompletionTime == nil {
			return progress, gateWait, e
		}
		// The stage has passed, and its new clusters may not start yet. They catch up later.
	}
	if progress.CompletionTime == nil && len(awaited) > 0 {
		var timer effects
		if progress, wait, timer = soak(in, awaited, progress); !wait.IsZero() {
			return progress, wait, merge(e, timer)
		}
	}
	notRenewed := filter(awaited, func(cluster *v1alpha1.MemberCluster) bool { return !in.renewed.Has(cluster.Name) })
	if progress.CompletionTime == nil && len(notRenewed) > 0 {
		return progress, conditions.Causef(v1alpha1.ReasonWaitingForCluster, "The hub has just started, so stage %s waits until the Lease of %s is renewed or expires", s.Name, listNames(notRenewed)), e
	}
	progress.SoakingSince, progress.CompletionTime = nil, cmp.Or(progress.CompletionTime, new(v1alpha1.Timestamp(in.now)))
	return progress, v1alpha1.Cause{}, e
}

// soak starts the soak of a stage whose clusters are healthy, and waits for its end and for the stage's analysis.
func soak(in stageInput, awaited []*v1alpha1.MemberCluster, progress v1alpha1.StageStatus) (_ v1alpha1.StageStatus, wait v1alpha1.Cause, e effects) {
	s := in.stage()
	length, analysed := soakOf(in.release, s), isAnalysed(in.release, s)
	if length == 0 && !analysed {
		return progress, wait, e
	}
	progress.SoakingSince = cmp.Or(progress.SoakingSince, new(v1alpha1.MicroTimestamp(in.now)))
	progress.FirstSoakTime = cmp.Or(progress.FirstSoakTime, new(v1alpha1.Timestamp(in.now)))
	if analysed {
		wait = analysisWait(in, awaited, progress)
	}
	if end := progress.SoakingSince.Add(length); in.now.Before(end) {
		if e.wake = []time.Time{end}; wait.IsZero() || wait.Reason == v1alpha1.ReasonMeasuring {
			wait = conditions.Causef(v1alpha1.ReasonSoaking, "Stage %s soaks for %s, until %s", s.Name, length, end.UTC().Format(time.RFC3339))
		}
	}
	return progress, wait, e
}

// soakOf is how long a release soaks in a stage.
func soakOf(release *v1alpha1.Release, s stage.Stage) time.Duration {
	if release.Status.Expedited != "" {
		return 0
	}
	return s.Soak
}

// countStage returns a stage's status with its counts brought up to date.
func countStage(f fleet, release *v1alpha1.Release, s stage.Stage, progress v1alpha1.StageStatus) v1alpha1.StageStatus {
	awaited := awaitedClusters(f, release, s)
	progress.Clusters, progress.Excused = int32(len(s.Clusters)), int32(len(s.Clusters)-len(awaited))
	progress.Healthy = int32(len(filter(awaited, func(cluster *v1alpha1.MemberCluster) bool { return f.isHealthyOn(cluster, release) })))
	progress.HadClusters = progress.HadClusters || len(startableClusters(f, release, s)) > 0
	if progress.CompletionTime != nil || s.Soak == 0 && !isAnalysed(release, s) {
		return progress
	}
	return restartInterruptedSoak(f, release, s, awaited, progress)
}

// startClusters starts those of the awaited clusters that the stage has room for. It returns the stage's new status, and the clusters that it then waits for.
func startClusters(in stageInput, awaited []*v1alpha1.MemberCluster, progress v1alpha1.StageStatus) (_ v1alpha1.StageStatus, busy []*v1alpha1.MemberCluster, e effects) {
	f, a, s := in.fleet, in.attempt, in.stage()
	started := func(cluster *v1alpha1.MemberCluster) bool { return f.isOn(cluster, a.release) }
	done := func(cluster *v1alpha1.MemberCluster) bool { return f.isHealthyOn(cluster, a.release) }
	starting, busy := takeTurns(awaited, s.Concurrency, started, done)
	if len(starting) == 0 {
		return progress, busy, e
	}
	unstarted := slices.DeleteFunc(slices.Clone(s.Clusters), started)
	seen, among := int32(len(s.Clusters)-len(unstarted)), hashOfNames(s.Clusters)
	if seen < progress.Started || progress.Started > 0 && among != progress.StartedAmong {
		// Fewer Works show than were started: either a write failed, or the cache is behind and the stage could exceed maxConcurrency. If the stage's
		// clusters have changed, the count cannot reveal that. So confirm the Works, first the starting ones: they are few, and nearly always include the missing one.
		e = merge(f.confirmWorks(starting), f.confirmWorks(unstarted))
	}
	progress.Started, progress.StartedAmong = seen+int32(len(starting)), among
	return progress, busy, merge(e, in.clusterGates().confirm(starting), a.assignRelease(f, starting, a.release, v1alpha1.ModeForward, a.release.Status.Sequence, "Its stage has room"))
}

func hashOfNames(clusters []*v1alpha1.MemberCluster) string {
	hash := fnv.New64a()
	for _, cluster := range clusters {
		hash.Write([]byte(cluster.Name + ","))
	}
	return hex.EncodeToString(hash.Sum(nil))
}

// takeTurns returns the clusters that may start now, and all that the stage then waits for. A started cluster counts towards
// concurrency even while unreachable, since it may be half updated. An unreachable cluster that has not started does not count.
func takeTurns(clusters []*v1alpha1.MemberCluster, concurrency int, started, done func(*v1alpha1.MemberCluster) bool) (starting, busy []*v1alpha1.MemberCluster) {
	var blocked []*v1alpha1.MemberCluster
	busy = slices.DeleteFunc(filter(clusters, started), done)
	for _, cluster := range clusters {
		switch {
		case started(cluster) || done(cluster):
		case !cluster.Reachable():
			blocked = append(blocked, cluster)
		case len(busy) < concurrency:
			starting, busy = append(starting, cluster), append(busy, cluster)
		}
	}
	if len(busy) == 0 {
		return nil, blocked
	}
	return starting, busy
}

// awaitedClusters returns the clusters that a stage waits for. It leaves out those that are not startable or have a later release, and also
// the unreachable ones if there are at most maxUnreachable of them. The clusters that are left out catch up later.
func awaitedClusters(f fleet, release *v1alpha1.Release, s stage.Stage) []*v1alpha1.MemberCluster {
	clusters := slices.DeleteFunc(startableClusters(f, release, s), f.isAheadOf(release))
	inReach := reachable(clusters)
	if len(clusters)-len(inReach) <= s.MaxUnreachable && (len(inReach) > 0 || s.MaySkipAll || !isAnalysed(release, s)) {
		return inReach
	}
	return clusters
}

// startableClusters leaves out those that the release cannot be rendered for, and new ones whose agent has never reported.
func startableClusters(f fleet, release *v1alpha1.Release, s stage.Stage) []*v1alpha1.MemberCluster {
	problems := f.renderings[release.Spec.Number].Problems
	return filter(s.Clusters, func(cluster *v1alpha1.MemberCluster) bool {
		isNew := release.Status.Phase == v1alpha1.PhaseProgressing && f.works[cluster.Name] == nil && stage.JoinedLater(cluster, release.Status)
		hasReported := cluster.Reachable() || conditions.CauseOf(cluster.Status.Observation).Reason == v1alpha1.ReasonClusterUnreachable
		return (!isNew || hasReported) && problems[cluster.Name] == ""
	})
}

// awaitedAndSkipped splits the clusters of all stages into those that are waited for, and those that are to catch up.
func awaitedAndSkipped(f fleet, a attempt) (awaited, skipped []*v1alpha1.MemberCluster) {
	for _, s := range a.stages.Stages {
		awaited = append(awaited, awaitedClusters(f, a.release, s)...)
	}
	return awaited, without(a.stages.Staged(), awaited)
}

// A soak restarts whenever a cluster stops being healthy, and the cluster's progress deadline restarts whenever it recovers.
// So a flapping cluster would wait for ever, and these limits reject the release instead. A bad node can cause a few
// interruptions, so fewInterruptions applies only after twice the soak time. manyInterruptions always applies.
const fewInterruptions, manyInterruptions = 3, 10

// restartInterruptedSoak restarts a stage's soak if a cluster has stopped being healthy, even
// too briefly for the hub to see it. Scaling a workload is no interruption.
func restartInterruptedSoak(f fleet, release *v1alpha1.Release, s stage.Stage, awaited []*v1alpha1.MemberCluster, progress v1alpha1.StageStatus) v1alpha1.StageStatus {
	var sum int32
	for _, cluster := range awaited {
		// Starting an analysis changes the Work. Its next verdict counts any interruption in between.
		isKnown := f.isOn(cluster, release) && (f.verdict(cluster) != "" || isAnalysed(release, s) && cluster.Reachable() && f.hasBeenHealthy(cluster))
		if !isKnown || !f.works[cluster.Name].Status.IsServing() {
			progress.SoakingSince = nil
		}
		sum += interruptions(f, release, cluster)
	}
	if sum > progress.Interruptions {
		progress.SoakingSince = nil
	}
	progress.Interruptions = sum
	return progress
}

func interruptions(f fleet, release *v1alpha1.Release, cluster *v1alpha1.MemberCluster) int32 {
	if work := f.works[cluster.Name]; f.isOn(cluster, release) && work.Status.Release == work.Spec.Release {
		return work.Status.Interruptions
	}
	return 0
}

// flappingCluster returns a cluster that has stopped being healthy too often during its stage's soak, with the cause, or nil.
func flappingCluster(f fleet, a attempt, now time.Time) (*v1alpha1.MemberCluster, v1alpha1.Cause) {
	status := a.release.Status
	if len(status.Stages) != len(a.stages.Stages) {
		return nil, v1alpha1.Cause{}
	}
	for i, stage := range a.stages.Stages {
		progress, length, limit := status.Stages[i], soakOf(a.release, stage), int32(manyInterruptions)
		if length == 0 && !isAnalysed(a.release, stage) || progress.CompletionTime != nil {
			continue
		}
		during := "in a soak of " + length.String()
		if length == 0 {
			during = "during the stage's analysis"
		} else if progress.FirstSoakTime != nil && now.Sub(progress.FirstSoakTime.Time) >= 2*length {
			limit = fewInterruptions
		}
		for _, cluster := range stage.Clusters {
			if count := interruptions(f, a.release, cluster); count >= limit && f.verdict(cluster) != "" && !f.works[cluster.Name].Status.IsServing() {
				return cluster, withSummary(f.reported(cluster), fmt.Sprintf("Stopped being healthy %d times %s", count, during))
			}
		}
	}
	return nil, v1alpha1.Cause{}
}
