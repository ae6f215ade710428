package plan

import (
	"cmp"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/conditions"
	"github.com/slipway/slipway/internal/controller/planning"
	"github.com/slipway/slipway/internal/hub/queue"
	"github.com/slipway/slipway/internal/hub/stage"
)

// applyRollback carries out the rollback in the latest Release's spec, if it names this attempt. The Cause says why it is refused.
func applyRollback(f fleet, a attempt, releases history, now time.Time) (attempt, v1alpha1.Cause) {
	switch command, to := requestedRollback(a.release, releases); {
	case to != nil:
		status := *a.reject(v1alpha1.Rejection{Message: "it was rolled back on request"}, now).release.Status.DeepCopy()
		status.Stable, status.Rejection.Rollback, a.stable = command.To, new(*command), to
		a = a.withStatus(status).startRollback(max(newSequence(f, releases, now), status.Sequence+2))
	case command != nil:
		return a, conditions.Causef(v1alpha1.ReasonInvalidSpec, "Cannot roll back to release %d, which is not an earlier Succeeded release", command.To)
	}
	return a, v1alpha1.Cause{}
}

// applyAbort carries out the abort in the Release's spec, if it names this attempt.
func applyAbort(a attempt, now time.Time) attempt {
	if isAborted(a.release) && a.release.Status.Phase != v1alpha1.PhaseSucceeded {
		if a = a.reject(v1alpha1.Rejection{Message: "it was aborted"}, now); !hasStartedRollback(a.release) {
			a = a.startRollback(a.release.Status.Sequence + 1)
		}
	}
	return a
}

func isAborted(release *v1alpha1.Release) bool {
	return release.Spec.Abort != nil && release.Spec.Abort.Attempt == release.Status.Attempt
}

// requestedRollback returns the rollback command that has not been carried out yet, if any.
// to is the release that the command names, or nil if clusters cannot roll back to that release.
func requestedRollback(release *v1alpha1.Release, releases history) (command *v1alpha1.RollbackCommand, to *v1alpha1.Release) {
	command, rejection := release.Spec.Rollback, release.Status.Rejection
	if command == nil || command.Attempt != release.Status.Attempt || rejection != nil && command.Repeats(rejection.Rollback) {
		return nil, nil
	}
	if to = releases.get(command.To); to == nil || command.To >= release.Spec.Number || !to.CanBeStable() {
		return command, nil
	}
	return command, to
}

// carryOverRollback copies a rollback and its hold to the latest release: from the release before, if the latest was
// made just as the rollback was asked for, or from a queued release that is in flight.
func carryOverRollback(releases history) ([]planning.Action, effects) {
	latest := releases.latest
	if latest == nil {
		return nil, effects{}
	}
	attempt := cmp.Or(latest.Status.Attempt, latest.Spec.Attempt)
	if own := latest.Spec.Rollback; own != nil && own.Attempt == attempt {
		return nil, effects{}
	}
	for _, earlier := range slices.Backward(releases.before(latest)) {
		command := earlier.Spec.Rollback
		_, to := requestedRollback(earlier, releases)
		isRaced := latest.Status.Attempt == 0 && earlier.Spec.Number == latest.Spec.Number-1 && earlier.Spec.Hold && command != nil
		if isRaced || to != nil && earlier.Status.Queue != 0 && earlier.Status.Phase.InFlight() {
			held := latest.DeepCopy()
			held.Spec.Hold, held.Spec.HoldBy, held.Spec.Rollback = true, command.By, &v1alpha1.RollbackCommand{Attempt: attempt, To: command.To, By: command.By}
			return step(planning.Action{Verb: planning.Patch, Object: held, Before: latest, Reason: "A rollback was asked for as this release was made"}), confirm(earlier)
		}
	}
	return nil, effects{}
}

// applyApprovals records in the status of an attempt in progress that it is expedited, or may skip a stage's unreachable clusters.
func applyApprovals(f fleet, a attempt, approvals []v1alpha1.Approval) (attempt, effects) {
	if a.release.Status.Phase != v1alpha1.PhaseProgressing {
		return a, effects{}
	}
	r := expedite(f, a.release, approvals)
	r.status.Stages, a.stages.Stages = stageStatuses(a), slices.Clone(a.stages.Stages)
	for i, s := range a.stages.Stages {
		found := findApprovals(approvals, func(spec v1alpha1.ApprovalSpec) bool {
			return spec.SkipUnreachable == s.Name && spec.Release == a.release.Reference()
		})
		if len(found) > 0 && !r.status.Stages[i].SkipsUnreachable {
			r.status.Stages[i].SkipsUnreachable, a.stages.Stages[i].MaxUnreachable, a.stages.Stages[i].MaySkipAll = true, len(s.Clusters), true
			r.effects = merge(r.effects, confirm(found[0]))
		}
	}
	return a.withStatus(r.status), r.effects
}

// expedite records an Approval to skip the attempt's gates, and passes it on to the clusters that have started.
func expedite(f fleet, release *v1alpha1.Release, approvals []v1alpha1.Approval) result {
	r := result{status: release.Status}
	if r.status.Expedited == "" {
		found := findApprovals(approvals, func(spec v1alpha1.ApprovalSpec) bool {
			return spec.Expedite != "" && spec.Release == release.Reference()
		})
		if len(found) == 0 {
			return r
		}
		r.status.Expedited, r.effects = found[0].Spec.Expedite, confirm(found[0])
	}
	started := filter(f.clustersOn(release, f.active), func(cluster *v1alpha1.MemberCluster) bool { return !f.works[cluster.Name].Spec.Expedited })
	r.effects = merge(r.effects, f.editWorks(started, "The release is expedited", func(spec *v1alpha1.WorkSpec) { spec.Expedited = true }))
	return r
}

// commandRollouts passes promotions on to the clusters that report an unfinished Rollout. If the release
// is rejected, it aborts those Rollouts, even in a cluster that is no longer in a stage, but not where keepNewer keeps it.
func commandRollouts(f fleet, a attempt) (e effects) {
	stages := a.stages.Stages
	if a.release.Status.Rejection != nil {
		aborted := f.active
		for i, s := range stages {
			if queue.IsKept(a.release, i) {
				aborted = without(aborted, s.Clusters)
			}
		}
		stages = []stage.Stage{{Clusters: aborted}}
	}
	for _, s := range stages {
		for _, cluster := range f.clustersOn(a.release, s.Clusters) {
			work, commands := f.works[cluster.Name], rolloutCommands(a.release, s.Name, cluster.Name)
			if spec := work.Spec; len(work.Status.Rollouts) > 0 && !equality.Semantic.DeepEqual(commands, spec.Rollouts) {
				spec.Rollouts = commands
				e.works = append(e.works, workChange{cluster.Name, new(spec), "Its Rollouts have a command"})
			}
		}
	}
	return e
}

func rolloutCommands(release *v1alpha1.Release, stage, cluster string) v1alpha1.WorkRolloutCommands {
	promote, isRejected := release.Spec.Promote, release.Status.Rejection != nil
	if isRejected || promote == nil || promote.Attempt != release.Status.Attempt {
		return v1alpha1.WorkRolloutCommands{Abort: isRejected}
	}
	commands := v1alpha1.WorkRolloutCommands{PromoteFull: promote.Full}
	for _, step := range promote.Steps {
		if step.Stage == stage {
			commands.Unpause = append(commands.Unpause, step.RolloutStep)
		} else if step.Cluster == cluster {
			commands.Excuse = append(commands.Excuse, step.RolloutStep)
		}
	}
	return commands
}
