package plan

import (
	"time"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/conditions"
	"github.com/slipway/slipway/internal/controller/speccheck"
	"github.com/slipway/slipway/internal/hub/queue"
	"github.com/slipway/slipway/internal/hub/stage"
	"github.com/slipway/slipway/internal/phrase"
)

// attempt is one run of a release through the stages. A retry starts a new attempt. The steps
// that update clusters take an attempt, and do not know whether its release is the latest.
type attempt struct {
	release *v1alpha1.Release
	// stable is the last release that succeeded before it, or nil.
	stable *v1alpha1.Release
	stages stage.Fleet
	// targets has the release that each stage rolls back to, or nil. Only in a queue can that be another than stable.
	targets []*v1alpha1.Release
	// isOvertaken says for each stage whether a later release that is not rejected has started it.
	isOvertaken []bool
}

// isQueued reports whether other releases can be in flight beside this attempt.
func (a attempt) isQueued() bool { return queue.IsOpen(a.release) }

// result is what a step returns if it advances an attempt: the release's new status, the cause of that status, and the effects.
type result struct {
	status v1alpha1.ReleaseStatus
	cause  v1alpha1.Cause
	effects
}

// withStatus returns the attempt with another status.
func (a attempt) withStatus(status v1alpha1.ReleaseStatus) attempt {
	a.release = new(*a.release)
	a.release.Status = status
	return a
}

// startAttempt returns the latest release's current attempt. If the release is new or was retried, it starts an attempt with the
// Placement's current strategy. blocker says why a strategy is invalid. canRun can still be true, since an attempt keeps its own copy.
func startAttempt(f fleet, releases history, now time.Time) (a attempt, blocker v1alpha1.Cause, canRun bool) {
	a.release = releases.latest
	spec, status, stable := a.release.Spec, a.release.Status, releases.stableOf(a.release)
	if status.Attempt == 0 || spec.Attempt > status.Attempt && status.Phase.Rejected() && !spec.Hold && !rollbackIsPending(f, a.release, releases) {
		stages, err := assignStages(f.placement.Spec.Strategy, f.chosen)
		if blocker = speccheck.CauseOf(err); err == nil {
			sequence, strategy := newSequence(f, releases, now), f.placement.Spec.Strategy
			if f.placement.Spec.Queues() { // It may be the default that comes with a source.
				strategy.OnNewRelease = v1alpha1.NewReleaseQueue
			}
			a = a.withStatus(v1alpha1.ReleaseStatus{
				Queue:       queueOf(f.placement.Spec, releases.lastStarted(), sequence),
				Records:     status.Records,
				Observation: status.Observation,
				Stable:      stable,
				Pins:        status.Pins,
				Phase:       v1alpha1.PhaseProgressing,
				Attempt:     spec.Attempt,
				Sequence:    sequence,
				Strategy:    strategy,
				StartTime:   new(v1alpha1.Timestamp(now)),
			})
		} else if status.Attempt == 0 {
			return attempt{release: a.release, stages: stages}, blocker, false
		}
	}
	var err error
	if a.stages, err = stage.OfAttempt(a.release.Status, f.chosen); err != nil {
		blocker = conditions.Causef(v1alpha1.ReasonInvalidSpec, "Cannot use the strategy of release %d: %v", spec.Number, err)
	}
	a.stable = releases.get(stable)
	return a, blocker, err == nil
}

// maxClockLead is how far an earlier hub's clock may have been ahead of this one's.
const maxClockLead = 10 * 365 * 24 * time.Hour

// newSequence returns a sequence higher than any that a cluster has seen. An agent refuses a Work with a lower sequence than its last.
// The number comes from the clock, since a hub that is restored from a backup has lost its count. Only a release, a retry or a
// requested rollback gets a new sequence. An automatic rollback or an abort uses the attempt's sequence plus one, which is why
// this adds two. So a restored hub cannot move a cluster to an older release by itself.
func newSequence(f fleet, releases history, now time.Time) int64 {
	var highest int64
	for _, release := range releases.all {
		highest = max(highest, release.Status.Sequence)
		if rejection := release.Status.Rejection; rejection != nil {
			highest = max(highest, rejection.Sequence)
		}
	}
	for _, work := range f.observedWorks {
		// A sequence that an agent reports counts only if some hub's clock can have reached it.
		if highest = max(highest, work.Spec.Sequence); work.Status.Sequence < now.Add(maxClockLead).UnixMilli() {
			highest = max(highest, work.Status.Sequence)
		}
	}
	// An earlier Placement of this name leaves no count either. If the hub's clock is behind, the API server's still comes after that one.
	return max(now.UnixMilli(), f.placement.CreationTimestamp.UnixMilli(), highest+2)
}

// rejectOnFailure rejects an attempt in progress if a cluster that runs it has failed, in any stage, has failed its analysis, or keeps interrupting its soak. It also
// starts the rollback, unless onFailure is Halt. A Superseded or Blocked release is rejected too, if it fails in a stage that is meant to run it.
func rejectOnFailure(f fleet, a attempt, q queue.Queue, now time.Time) attempt {
	status := a.release.Status
	var failed *v1alpha1.MemberCluster
	var why v1alpha1.Cause
	var judges []*v1alpha1.MemberCluster
	if status.Phase == v1alpha1.PhaseProgressing {
		judges = f.active
		if failed, why = failedAnalysis(f, a); failed == nil {
			failed, why = flappingCluster(f, a, now)
		}
	}
	for i, s := range a.stages.Stages {
		if queue.IsKept(a.release, i) || status.Phase == v1alpha1.PhaseSuperseded && q.LastPassed(i) == a.release {
			judges = append(judges, s.Clusters...)
		}
	}
	if cluster := f.firstFailed(f.clustersOn(a.release, judges)); cluster != nil {
		failed, why = cluster, f.reported(cluster)
	}
	if failed == nil {
		return a
	}
	a = a.reject(v1alpha1.Rejection{Cluster: failed.Name, Cause: conditions.Bounded(why), Message: "it failed on " + failed.Name + ": " + conditions.Message(why)}, now)
	if status.Strategy.OnFailure == v1alpha1.FailureHalt {
		return a
	}
	return a.startRollback(status.Sequence + 1)
}

// reject records the rejection and sets the phase Halted, which startRollback may then change. An earlier rejection is kept, unless it was another release's.
func (a attempt) reject(rejection v1alpha1.Rejection, now time.Time) attempt {
	if a.release.Status.Rejection != nil && a.release.Status.Phase != v1alpha1.PhaseBlocked {
		return a
	}
	status := finish(a.release.Status, v1alpha1.PhaseHalted, now)
	rejection.Message = shortenRejection(rejection.Message)
	status.Rejection = &rejection
	return a.withStatus(status)
}

// shortenRejection leaves half the length of a message for the sentences around it.
func shortenRejection(message string) string {
	return phrase.Shorten(message, conditions.MaxMessageLength/2)
}

// editRejection returns a rejected attempt with its rejection changed.
func (a attempt) editRejection(edit func(*v1alpha1.Rejection)) attempt {
	status := *a.release.Status.DeepCopy()
	edit(status.Rejection)
	return a.withStatus(status)
}

// startRollback sets a rejected attempt's phase to RollingBack, and the sequence for its Works. With Supersede and no stable release, it does nothing.
func (a attempt) startRollback(sequence int64) attempt {
	if a.stable == nil && !a.isQueued() {
		return a
	}
	status := *a.release.Status.DeepCopy()
	status.Phase, status.CompletionTime, status.Rejection.Sequence = v1alpha1.PhaseRollingBack, nil, sequence
	return a.withStatus(status)
}

// finish returns the status in a final phase. If it is already in that phase, it keeps its completion time.
func finish(status v1alpha1.ReleaseStatus, phase v1alpha1.Phase, now time.Time) v1alpha1.ReleaseStatus {
	if status.Phase != phase {
		status.Phase, status.CompletionTime = phase, new(v1alpha1.Timestamp(now))
	}
	return status
}
