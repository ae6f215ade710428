package plan

import (
	"slices"
	"time"

	"k8s.io/utils/ptr"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/conditions"
	"github.com/slipway/slipway/internal/objects/steering"
	"github.com/slipway/slipway/internal/phrase"
)

const maxAbortMessage = 1024

// chooseAttempt begins a new attempt for a new revision, for a retry, or when a step that was passed has been edited.
func chooseAttempt(status v1alpha1.RolloutStatus, observed Observed, spec spec, existing versions) v1alpha1.RolloutStatus {
	if status.CurrentPodHash == "" {
		status.StableRS, status.Attempt = recoverStable(observed, existing), lastNamedAttempt(spec.commands)
	}
	switch index := status.CurrentStepIndex; {
	case observed.Revision != nil && observed.Revision.Hash != status.CurrentPodHash:
		status.CurrentPodHash = observed.Revision.Hash
	case status.Abort && spec.commands.Retry.Is(status.Current()):
	case index != nil && !status.Abort && status.Shortcut == "" && (int(*index) >= len(spec.steps) || status.StepsPassed != spec.hashOfPassed(*index)):
	default:
		return status
	}
	status.Attempt++
	status.Evidence = nil
	status.RolloutUpdate, status.Unmet, status.Refusal = v1alpha1.RolloutUpdate{}, nil, ""
	return status
}

// recoverStable is for a Rollout that has ReplicaSets and no status, as after a restore from a backup.
func recoverStable(observed Observed, existing versions) string {
	if name, _ := observed.Rollout.Spec.Strategy.Services(); observed.Services[name] != nil {
		if _, hash := steering.Selector(observed.Services[name]); existing.find(hash) != nil {
			return hash
		}
	}
	largest := &version{}
	for _, v := range existing {
		if v.size > largest.size {
			largest = v
		}
	}
	return largest.hash
}

// lastNamedAttempt is the highest attempt in the commands. If the status is lost, they are the only record of the numbers used.
func lastNamedAttempt(commands v1alpha1.RolloutCommands) int64 {
	last := ptr.Deref(commands.Promote, v1alpha1.PromoteStepCommand{}).Attempt
	for _, named := range []*v1alpha1.RolloutAttempt{commands.Abort, commands.Retry, commands.Expedite, commands.PromoteFull, commands.RollBack} {
		last = max(last, ptr.Deref(named, v1alpha1.RolloutAttempt{}).Attempt)
	}
	return last
}

// applyCommands aborts the update, starts it, or skips its steps. Only an abort works while a precondition blocks it.
func applyCommands(status v1alpha1.RolloutStatus, s state, refusal *Refusal, blocked v1alpha1.Cause) v1alpha1.RolloutStatus {
	switch {
	case !s.updating() || status.Abort:
		return status
	case s.commands.Abort.Is(status.Current()):
		return abort(status, v1alpha1.Cause{Message: "it was aborted on request"}, s.now)
	case refusal != nil && refusal.OfTemplate:
		return abort(status, v1alpha1.Cause{Message: refusal.Message}, s.now)
	case !blocked.IsZero():
		return status
	}
	if status.Shortcut = shortcut(status, s.spec); status.Shortcut != "" {
		return goToStep(status, s.spec, s.promotionIndex())
	}
	return goToStep(status, s.spec, ptr.Deref(status.CurrentStepIndex, 0))
}

// shortcut is the reason to skip the steps, if there is one.
func shortcut(status v1alpha1.RolloutStatus, spec spec) v1alpha1.Shortcut {
	switch former := slices.Index(status.FormerlyStable, status.CurrentPodHash); {
	case status.StableRS == "":
		return v1alpha1.ShortcutFirstVersion
	case spec.commands.RollBack.Is(status.Current()), former >= 0 && former < spec.rollbackWindow:
		return v1alpha1.ShortcutRollback
	case spec.commands.PromoteFull.Is(status.Current()):
		return v1alpha1.ShortcutPromoted
	case spec.replicas == 0 && status.CurrentStepIndex == nil:
		return v1alpha1.ShortcutNoReplicas
	}
	return status.Shortcut
}

func goToStep(status v1alpha1.RolloutStatus, spec spec, index int32) v1alpha1.RolloutStatus {
	if !ptr.Equal(status.CurrentStepIndex, &index) {
		status.StepReachedAt, status.Unmet = nil, nil
	}
	status.CurrentStepIndex, status.Step, status.StepsPassed = &index, spec.steps[index].name, spec.hashOfPassed(index)
	return status
}

func abort(status v1alpha1.RolloutStatus, cause v1alpha1.Cause, now time.Time) v1alpha1.RolloutStatus {
	cause.Reason = v1alpha1.ReasonAborted
	status.Abort, status.AbortedAt = true, new(v1alpha1.Timestamp(now))
	status.AbortCause, status.AbortMessage = conditions.Bounded(cause), phrase.Shorten(conditions.Message(cause), maxAbortMessage)
	status.Unmet, status.Refusal = nil, ""
	return status
}

// promote makes the latest version stable. The versions that a rollback undoes
// leave the rollback window, so they have to pass the steps again.
func promote(status v1alpha1.RolloutStatus) v1alpha1.RolloutStatus {
	if status.Shortcut == v1alpha1.ShortcutRollback {
		status.FormerlyStable = status.FormerlyStable[slices.Index(status.FormerlyStable, status.CurrentPodHash)+1:]
	} else if status.StableRS != "" {
		earlier := slices.DeleteFunc(slices.Clone(status.FormerlyStable), func(hash string) bool { return hash == status.CurrentPodHash })
		status.FormerlyStable = append([]string{status.StableRS}, earlier[:min(len(earlier), v1alpha1.MaxRollbackWindow-1)]...)
	}
	status.StableRS, status.RolloutUpdate, status.Unmet = status.CurrentPodHash, v1alpha1.RolloutUpdate{}, nil
	return status
}
