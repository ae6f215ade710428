package plan

import (
	"time"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/conditions"
	"github.com/slipway/slipway/internal/phrase"
)

// moveForward advances the stages in order, and stops at the first that must wait. It starts from the first stage in every pass, so a stage that
// has passed blocks the release again while one of its clusters is unhealthy or unreachable, until a later release starts that stage.
func moveForward(f fleet, a attempt, all attempts, facts gateFacts, now time.Time) result {
	r, stages := result{status: a.release.Status}, a.stages.Stages
	r.status.Stages = stageStatuses(a)
	var healthy int32
	for i, stage := range stages {
		if !all.hasLeft(a, i) {
			r.status.Stages[i] = countStage(f, a.release, stage, r.status.Stages[i])
		}
		healthy += r.status.Stages[i].Healthy
	}

	// passed is how many leading stages this pass relies on being healthy. Their health is confirmed before any write.
	passed := 0
	for i := 0; i < len(stages) && r.cause.IsZero(); i++ {
		if all.hasLeft(a, i) {
			continue
		}
		before := r.status.Stages[i]
		after, wait, e := moveStage(stageInput{gateFacts: facts, fleet: f, attempt: a, others: all, index: i, progress: r.status.Stages, now: now})
		if before.CompletionTime == nil && after.CompletionTime != nil {
			passed = i + 1
		} else if before.StartTime == nil && after.StartTime != nil {
			passed = i
		}
		r.status.Stages[i], r.cause, r.effects = after, wait, merge(r.effects, e)
	}
	switch {
	case !r.cause.IsZero():
	case healthy == 0:
		r.cause = awaitFirstCluster(f, a, facts, now)
	default:
		_, skipped := awaitedAndSkipped(f, a)
		skipped = without(skipped, filter(skipped, f.isAheadOf(a.release)))
		r.status, passed = finish(r.status, v1alpha1.PhaseSucceeded, now), len(stages)
		r.cause = conditions.Causef(v1alpha1.ReasonSucceeded, "Release %d %s on %s%s%s", a.release.Spec.Number,
			byApplyMode(a.release, "succeeded", "was compared, and changed nothing,"), phrase.Count(healthy, "cluster"), note(unstagedNote, a.stages.Unstaged), note(skippedNote, skipped))
	}
	var reliedOn []*v1alpha1.MemberCluster
	for i, s := range stages[:passed] {
		if !all.hasLeft(a, i) {
			reliedOn = append(reliedOn, s.Clusters...)
		}
	}
	r.effects = merge(r.effects, f.confirmHealth(reliedOn))
	return r
}

// stageStatuses returns a copy of the attempt's, with one for each stage.
func stageStatuses(a attempt) []v1alpha1.StageStatus {
	statuses := make([]v1alpha1.StageStatus, len(a.stages.Stages))
	if len(a.release.Status.Stages) == len(statuses) {
		copy(statuses, a.release.Status.Stages)
	}
	for i, s := range a.stages.Stages {
		statuses[i].Name = s.Name
	}
	return statuses
}

// awaitFirstCluster is the wait of a release that has passed every stage, though no cluster has tried it.
func awaitFirstCluster(f fleet, a attempt, facts gateFacts, now time.Time) v1alpha1.Cause {
	for _, s := range a.stages.Stages {
		gates := clusterGates{gateFacts: facts, fleet: f, release: a.release, windows: s.Windows, now: now}
		if _, wait, _ := gates.check(reachable(s.Clusters)); !wait.IsZero() { // moveStage has set the timers.
			return withSubject(wait, "No cluster has tried the release, and stage %s", s.Name)
		}
	}
	return conditions.Causef(v1alpha1.ReasonClusterUnreachable, "No cluster has tried the release; it waits for one of %s",
		listNames(a.stages.Staged())).WithRemedy(f.remedy(v1alpha1.RemedyAbort))
}
