package plan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/agent/object"
	"github.com/slipway/slipway/internal/controller/conditions"
)

// rollout is nil unless the item is a Rollout whose status is about the wanted manifest.
func (p *planner) rollout(item *Item) *object.Rollout {
	if item.Manifest == nil || item.Live == nil || !p.inSync(item) {
		return nil
	}
	return item.Live.Rollout
}

// commandFor is the commands that a Rollout should have, and why, if it lacks one that the Work calls for.
func (p *planner) commandFor(item *Item) (commands v1alpha1.RolloutCommands, reason string) {
	rollout := p.rollout(item)
	if rollout == nil || rollout.Reason == v1alpha1.ReasonWaitingForInput { // Its revision may yet change.
		return commands, ""
	}
	spec, attempt := p.Work.Spec, rollout.Attempt
	commands = rollout.Commands
	give := func(command **v1alpha1.RolloutAttempt, why string) {
		if !(*command).Is(attempt) {
			*command, reason = &attempt, why
		}
	}
	if stage := p.stageCommand(rollout); stage != nil {
		commands.Stage, reason = stage, "Told about its stage"
	}
	switch {
	case rollout.Aborted:
		if p.needsRetry(item, rollout) && p.hookCeiling() > object.TierPreHooks && !p.isHeld(item) {
			give(&commands.Retry, "Retried, since the Work has a new sequence")
		}
	case !rollout.Updating:
	case spec.Mode == v1alpha1.ModeRollback:
		give(&commands.RollBack, "Rolled back without steps")
	case spec.Rollouts.Abort:
		give(&commands.Abort, "Aborted, since the release is halted")
	case spec.Rollouts.PromoteFull:
		give(&commands.PromoteFull, "Promoted past all its steps")
	case p.isPromoted(rollout):
		if promote := (v1alpha1.PromoteStepCommand{RolloutAttempt: attempt, StepIndex: *rollout.StepIndex}); commands.Promote == nil || *commands.Promote != promote {
			commands.Promote, reason = &promote, "Promoted past "+rollout.Step
		}
	case spec.Expedited:
		give(&commands.Expedite, "Expedited")
	}
	return commands, reason
}

// needsRetry reports whether a Rollout was aborted at an earlier sequence of the Work. A later sequence asks for another try.
func (p *planner) needsRetry(item *Item, rollout *object.Rollout) bool {
	entry, spec := item.Entry, p.Work.Spec
	return entry.AbortedAttempt == rollout.Attempt.Attempt && entry.AbortedAt < spec.Sequence && !spec.Rollouts.Abort
}

func (p *planner) isPromoted(rollout *object.Rollout) bool {
	if !rollout.Reason.EndsByPromotion() {
		return false
	}
	promoted := p.Work.Spec.Rollouts.Unpause
	if rollout.Reason == v1alpha1.ReasonWaitingForJudgement {
		promoted = p.Work.Spec.Rollouts.Excuse
	}
	return slices.Contains(promoted, v1alpha1.RolloutStep{Namespace: rollout.Namespace, Name: rollout.Name, StepIndex: *rollout.StepIndex})
}

func (p *planner) needsCommand(item *Item) bool {
	_, reason := p.commandFor(item)
	return reason != ""
}

func (p *planner) commands() []Action {
	return p.each(func(item *Item) (Action, bool) {
		commands, reason := p.commandFor(item)
		return Action{Verb: Command, Commands: commands, Reason: reason}, reason != ""
	})
}

// withAbort records the Work's sequence at which an attempt was first seen to be aborted.
func (p *planner) withAbort(entry v1alpha1.InventoryEntry, item *Item) v1alpha1.InventoryEntry {
	if rollout := p.rollout(item); rollout != nil && rollout.Aborted && rollout.Attempt.Attempt > entry.AbortedAttempt {
		entry.AbortedAttempt, entry.AbortedAt = rollout.Attempt.Attempt, p.Work.Spec.Sequence
	}
	return entry
}

// isCanaryWait reports whether a wait is one that a Rollout's steps ask for. No deadline runs during those.
func isCanaryWait(reason v1alpha1.Reason) bool {
	return reason.IsPause() || reason == v1alpha1.ReasonMeasuring
}

// rolloutHealth is the cause that a Rollout gives for not being healthy. It is zero for any other item.
func (p *planner) rolloutHealth(item *Item) v1alpha1.Cause {
	rollout := p.rollout(item)
	if rollout == nil || item.Manifest.Ignored || rollout.Phase == v1alpha1.RolloutHealthy {
		return v1alpha1.Cause{}
	}
	cause := rollout.Cause
	switch {
	case rollout.Aborted && p.needsRetry(item, rollout):
		return conditions.Causef(v1alpha1.ReasonNotReady, "is about to be retried")
	case rollout.Aborted:
		cause.Reason, cause.Step = v1alpha1.ReasonAborted, ""
		cause.Message = strings.TrimSuffix("aborted at "+cmp.Or(rollout.Step, "the start")+": "+cause.Message, ": ")
	case rollout.Reason.EndsByPromotion():
		cause.Remedy = v1alpha1.Remedy{Action: v1alpha1.RemedyPromote, Name: p.placement()}
	case isCanaryWait(rollout.Reason):
	case item.Live.Health.IsZero(): // A health rule accepts it as it is.
		return v1alpha1.Cause{}
	default:
		cause.Reason = item.Live.Health.Reason
	}
	return cause
}

// rollouts lists those that are not healthy, with the ones that wait for a person first.
func (p *planner) rollouts() []v1alpha1.RolloutProgress {
	var progress []v1alpha1.RolloutProgress
	for _, item := range p.Items {
		if rollout := p.rollout(item); rollout != nil && rollout.Phase != v1alpha1.RolloutHealthy {
			progress = append(progress, rollout.RolloutProgress)
		}
	}
	rank := map[v1alpha1.RolloutPhase]int{v1alpha1.RolloutPaused: -2, v1alpha1.RolloutDegraded: -1}
	slices.SortStableFunc(progress, func(a, b v1alpha1.RolloutProgress) int { return cmp.Compare(rank[a.Phase], rank[b.Phase]) })
	return progress[:min(len(progress), v1alpha1.MaxRolloutsReported)]
}
