package plan

import (
	"cmp"
	"slices"
	"time"

	"k8s.io/utils/ptr"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/conditions"
	"github.com/slipway/slipway/internal/controller/planning"
)

// advance passes each step that is done. It returns the change towards the first step that is
// not, or towards stable alone once the update is over, and what the Rollout is waiting for.
func advance(status v1alpha1.RolloutStatus, s state, traffic traffic, analyses analyses, blocked v1alpha1.Cause) (_ v1alpha1.RolloutStatus, _ change, all result) {
	status.Unmet = recordProgress(status.Unmet, s)
	for s = s.at(status); s.progressing; s = s.at(status) {
		current := currentStepOf(status, s.spec)
		t, groups := targetOf(s, current.setting), groupsOf(s.spec, status, current.index)
		t.experiment = s.experiments.backends(groups, s, traffic.routes)
		next := planChange(s, t, traffic, status.Draining)
		// An experiment's pods start once the Services are steered, since those would otherwise select them.
		next.result = chain(next.result, s.experiments.start(groups, s, traffic, next.wait.IsZero() && blocked.IsZero() && s.replicas > 0))
		var checks result
		status, checks = checkStep(status, s, current, blocked, next.wait, analyses)
		all = chain(all, checks)
		// Each step that is passed may ask to create the same background AnalysisRun.
		all.actions = slices.CompactFunc(all.actions, func(a, b planning.Action) bool { return a.Object.GetName() == b.Object.GetName() })
		switch {
		case status.Abort:
		case !checks.wait.IsZero():
			all.wait.Step = current.name + shortcutNote(status.Shortcut)
			return status, next, all
		case int(current.index) == len(s.steps)-1, status.Shortcut != "":
			status = promote(status)
		default:
			status = goToStep(status, s.spec, current.index+1)
		}
	}

	next := planChange(s, target{stable: s.replicas + restartSurge(s)}, traffic, status.Draining)
	var deadline result
	status.Unmet, deadline = checkDeadline(status.Unmet, s, !status.Abort && !blocked.IsZero(), next.wait)
	aborted := checkAborted(status, s, next.wait)
	if s.latest.revision == nil && blocked.Reason == v1alpha1.ReasonWaitingForInput {
		aborted.wait = blocked // The spec asks for a revision that is not known yet, so the abort says nothing about it.
	}
	return status, next, chain(aborted, result{wait: blocked}, deadline, result{wait: next.wait, actions: all.actions})
}

// currentStep is the step that an update is at.
type currentStep struct {
	step
	index int32
	// promoted is set if a promote command names this step of this attempt.
	promoted bool
	// reached is set if pods and traffic are as the step asks. Its analysis and its pause start then.
	reached bool
	// pauseIsOver is set once the step is reached, and has no pause left.
	pauseIsOver bool
}

func currentStepOf(status v1alpha1.RolloutStatus, spec spec) currentStep {
	index, promote := *status.CurrentStepIndex, spec.commands.Promote
	return currentStep{
		step: spec.steps[min(int(index), len(spec.steps)-1)], index: index,
		promoted: promote != nil && promote.Is(status.Current()) && promote.StepIndex == index,
	}
}

// checkStep runs the checks that can hold a step, in order. The first that blocks is the cause. All
// of them run, because a failed analysis aborts the update whatever else the step is waiting for.
func checkStep(status v1alpha1.RolloutStatus, s state, current currentStep, blocked, podsAndTraffic v1alpha1.Cause, analyses analyses) (v1alpha1.RolloutStatus, result) {
	if blocked.IsZero() && s.replicas == 0 && status.Shortcut == "" {
		blocked = conditions.Causef(v1alpha1.ReasonRolloutPaused, "It has no replicas, so the new version cannot be tested until it is scaled up").
			WithRemedy(s.remedy(v1alpha1.RemedyPromoteRolloutFully))
	}
	if current.reached = blocked.IsZero() && podsAndTraffic.IsZero(); current.reached && status.StepReachedAt == nil {
		status.StepReachedAt = new(v1alpha1.MicroTimestamp(s.now))
	}
	var deadline, analysis result
	status.Unmet, deadline = checkDeadline(status.Unmet, s, !blocked.IsZero(), podsAndTraffic)
	pause := checkPause(status, s, current)
	current.pauseIsOver = current.reached && pause.wait.IsZero()
	status, analysis = checkAnalyses(status, s, current, analyses)
	if !status.Abort && !deadline.wait.IsZero() && s.stable != nil && s.abortAtDeadline {
		podsAndTraffic.Message = "there was no progress for " + s.deadline.String() + ": " + podsAndTraffic.Message
		status = abort(status, podsAndTraffic, s.now)
	}
	if status.Abort {
		return status, result{actions: analysis.actions}
	}
	return status, chain(result{wait: blocked}, deadline, result{wait: podsAndTraffic}, analysis, pause)
}

func checkPause(status v1alpha1.RolloutStatus, s state, current currentStep) result {
	if current.pause == nil || status.StepReachedAt == nil || current.promoted || s.commands.Expedite.Is(status.Current()) {
		return result{}
	}
	if *current.pause == untilPromoted {
		return result{wait: conditions.Causef(v1alpha1.ReasonWaitingForPromotion, "Paused until someone promotes it").WithRemedy(s.remedy(v1alpha1.RemedyPromoteRollout))}
	}
	end := status.StepReachedAt.Add(*current.pause)
	if !s.now.Before(end) {
		return result{}
	}
	state := "Paused"
	if current.experiment != nil {
		state = "The experiment runs"
	}
	wait := conditions.Causef(v1alpha1.ReasonPausedForTime, "%s for %s, until %s", state, *current.pause, end.UTC().Format(time.RFC3339))
	return result{wait: wait, timers: []time.Time{end}}
}

// checkDeadline times a wait for pods or traffic, unless the update is paused. It blocks once the progress deadline has passed.
func checkDeadline(unmet *v1alpha1.UnmetStep, s state, paused bool, wait v1alpha1.Cause) (*v1alpha1.UnmetStep, result) {
	if wait.IsZero() || paused {
		return nil, result{}
	}
	if unmet == nil {
		unmet = recordProgress(&v1alpha1.UnmetStep{Since: v1alpha1.MicroTimestamp(s.now)}, s)
	}
	if end := unmet.Since.Add(s.deadline); s.now.Before(end) {
		return unmet, result{timers: []time.Time{unmet.Since.Add(s.deadline / 2), end}} // The first is for state.stableTimedOut.
	}
	wait.Reason, wait.Summary = v1alpha1.ReasonProgressDeadlineExceeded, "No progress for "+s.deadline.String()
	return unmet, result{wait: wait}
}

// recordProgress restarts the deadline when a version has more available pods than ever before
// in this wait. So a pod that keeps crashing and coming back does not count as progress.
func recordProgress(unmet *v1alpha1.UnmetStep, s state) *v1alpha1.UnmetStep {
	stable, latest := ptr.Deref(s.stable, version{}).available, s.latest.available
	if unmet == nil || stable <= unmet.MostStable && latest <= unmet.MostCurrent {
		return unmet
	}
	return &v1alpha1.UnmetStep{Since: v1alpha1.MicroTimestamp(s.now), MostStable: max(stable, unmet.MostStable), MostCurrent: max(latest, unmet.MostCurrent)}
}

// checkAborted blocks for an aborted attempt. rollback is what the rollback to stable is waiting for, if anything.
func checkAborted(status v1alpha1.RolloutStatus, s state, rollback v1alpha1.Cause) result {
	outcome := "Stable " + status.StableRS + " serves"
	switch {
	case !status.Abort:
		return result{}
	case s.stable == nil:
		outcome = "There is no stable version, so its pods stay"
	case !rollback.IsZero():
		outcome = "Rolling back: " + conditions.Message(rollback)
	}
	return result{wait: conditions.Causef(v1alpha1.ReasonAborted, "Revision %s was rejected at %s: %s. %s. Changing the template starts a new update",
		s.latest.hash, cmp.Or(status.Step, "the start"), status.AbortMessage, outcome).WithRemedy(s.remedy(v1alpha1.RemedyRetryRollout))}
}

func shortcutNote(shortcut v1alpha1.Shortcut) string {
	return map[v1alpha1.Shortcut]string{
		v1alpha1.ShortcutFirstVersion: ", without steps since there is no stable version",
		v1alpha1.ShortcutRollback:     ", without steps since this is a rollback",
		v1alpha1.ShortcutPromoted:     ", without steps on request",
	}[shortcut]
}
