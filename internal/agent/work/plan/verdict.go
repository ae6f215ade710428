package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/conditions"
	"github.com/slipway/slipway/internal/controller/planning"
	"github.com/slipway/slipway/internal/phrase"
)

const (
	// reconnectGracePeriod is how long after regaining contact the agent waits before the progress deadline can fail the cluster.
	// The time in which the agent could not watch is no evidence that the cluster was unhealthy.
	reconnectGracePeriod = 2 * time.Minute

	minRetry = 50 * time.Millisecond
	maxRetry = 30 * time.Second
)

// changeNothing concludes without touching any object. No deadline runs meanwhile.
func (p *planner) changeNothing(cause v1alpha1.Cause) Step {
	step := Step{Conclusion: p.reportRepairs(&Conclusion{Status: p.status(cause, nil, false)})}
	if cause.Reason == v1alpha1.ReasonPaused && p.Record.ProgressingSince != nil {
		record := p.Record
		record.ProgressingSince = nil
		step.Record = &record
	}
	return step
}

func (p *planner) conclude(cause v1alpha1.Cause) Step {
	record := p.record()
	var timers planning.Plan
	var leftovers []v1alpha1.Leftover
	if cause.Reason.IsSettled() && p.Work.Spec.Mode != v1alpha1.ModeOrphan && !p.reportsOnly() {
		var problem v1alpha1.Cause
		leftovers, problem = p.leftovers(record.Entries, &timers)
		p.noteReplicas(record.Entries)
		record.Lifecycle = p.noteHealth(record.Lifecycle)
		// A failed prune does not fail a release. It does fail a removal, which consists only of pruning.
		if !problem.IsZero() && p.Work.Spec.Mode == v1alpha1.ModeRemove {
			cause = problem
		}
	}

	// The text of an error may differ at each try. The text of these reasons changes only when the object does.
	quotesError := !cause.Reason.IsSettled() && !isCanaryWait(cause.Reason) &&
		!slices.Contains([]v1alpha1.Reason{v1alpha1.ReasonNotReady, v1alpha1.ReasonScaling, v1alpha1.ReasonObjectFailed, v1alpha1.ReasonAborted}, cause.Reason)
	since := p.Work.Status.Ready().LastTransitionTime.Time
	if cause.Reason.IsSettled() || isCanaryWait(cause.Reason) {
		record.ProgressingSince = nil
	} else {
		record.ProgressingSince = cmp.Or(record.ProgressingSince, new(v1alpha1.MicroTimestamp(p.StartedAt)))
		since = record.ProgressingSince.Time
	}
	if cause.Reason.IsInProgress() && !isCanaryWait(cause.Reason) {
		if expiry := p.expiry(since); p.now.Before(expiry) {
			timers.WakeBy(expiry)
		} else {
			cause = p.pastDeadline(cause)
		}
	}
	if p.Unreadable.IsZero() && !p.reportsOnly() {
		if step := p.syncFailStep(cause); !step.isZero() {
			return step
		}
		p.wakeForHooks(&timers)
		p.wakeForActions(&timers, record.ProgressingSince != nil)
	}
	// No watch shows when a refused request would be accepted, so it is tried
	// again, after about as long as it has been failing.
	if cause.Reason == v1alpha1.ReasonReported {
		timers.WakeBy(p.now.Add(reportEvery))
	} else if !p.Unreadable.IsZero() || p.hasProblem() {
		timers.WakeBy(p.now.Add(min(max(p.now.Sub(since), minRetry), maxRetry)))
	}

	repairs := p.repairs(&timers)
	conclusion := p.reportRepairs(&Conclusion{Status: p.status(cause, leftovers, quotesError), Repairs: repairs, Wake: timers.Wake})
	conclusion.Status.Adopted = hasAdopted(record.Entries)
	if cause.Reason != v1alpha1.ReasonRemoved {
		return Step{Record: &record, Conclusion: conclusion}
	}
	conclusion.Forget = true
	if previous := p.Work.Status; len(p.Items) == 0 && p.Work.CurrentVerdict() != "" {
		// The Inventory is gone, and the status is all that remembers what was left.
		conclusion.Status.Leftovers, conclusion.Status.LeftoverCount = previous.Leftovers, previous.LeftoverCount
	}
	return Step{Conclusion: conclusion}
}

func (p *planner) hasProblem() bool {
	has := func(item *Item) bool { return item != nil && !item.Problem.IsZero() }
	// A hook's name may be taken by an object that is not watched.
	isHookBlocked := func(h *Hook) bool {
		return has(h.Item) || h.Live != nil && h.ObjectReference == p.progress().Running && !p.isOfThisRun(h)
	}
	return slices.ContainsFunc(p.Items, has) || has(p.HelmRecords) || slices.ContainsFunc(p.Hooks, isHookBlocked)
}

// pastDeadline turns a wait that has lasted longer than the progress deadline into a failure.
func (p *planner) pastDeadline(cause v1alpha1.Cause) v1alpha1.Cause {
	spec, goal := p.Work.Spec, "healthy"
	if spec.Mode.Removes() {
		goal = "gone"
	}
	if cause.Reason == v1alpha1.ReasonNotReady && spec.Mode == v1alpha1.ModeForward && cause.Pod.Name == "" {
		cause.Message += fmt.Sprintf(" (if it is fine as it is, give it a rule in the Placement's spec.apply.healthRules, or annotate it %s: ignore)", v1alpha1.HealthAnnotation)
	}
	cause.Reason, cause.Summary = v1alpha1.ReasonProgressDeadlineExceeded, fmt.Sprintf("Not %s within %s", goal, spec.ProgressDeadline.Duration)
	return cause
}

// expiry is when the progress deadline passes. It keeps moving later while the agent cannot reach the hub or its cluster.
func (p *planner) expiry(since time.Time) time.Time {
	deadline := p.Work.Spec.ProgressDeadline.Duration
	expiry := since.Add(deadline)
	if p.Work.CurrentVerdict() == v1alpha1.VerdictFailed && conditions.CauseOf(p.Work.Status.Observation).Reason == v1alpha1.ReasonProgressDeadlineExceeded {
		return expiry
	}
	contact := p.ContactSince
	if contact.IsZero() {
		contact = p.now
	}
	if grace := contact.Add(min(deadline, reconnectGracePeriod)); grace.After(expiry) {
		return grace
	}
	return expiry
}

// progressingSince is where the progress deadline runs from.
func (p *planner) progressingSince() time.Time {
	if since := p.Record.ProgressingSince; since != nil && p.Record.Sequence == p.Work.Spec.Sequence {
		return since.Time
	}
	return p.StartedAt
}

// lateAt is half way to the deadline. Actions that are a last resort are taken from then on.
func (p *planner) lateAt() time.Time {
	return p.progressingSince().Add(p.Work.Spec.ProgressDeadline.Duration / 2)
}

func (p *planner) isLate() bool { return !p.now.Before(p.lateAt()) }

// wakeForActions sets the timers of the actions that time alone makes due.
func (p *planner) wakeForActions(timers *planning.Plan, isProgressing bool) {
	wake := func(at time.Time) {
		if isProgressing && at.After(p.now) {
			timers.WakeBy(at)
		}
	}
	for _, item := range p.Items {
		if len(item.ScaledObjects) > 0 {
			timers.WakeBy(p.now.Add(scaledObjectPoll))
		}
		if item.PodProblem.From.After(p.now) {
			wake(item.PodProblem.From)
			wake(p.lateAt())
		}
		if workload := p.unhealthyWorkload(item); workload != nil {
			wake(p.podsRefusedAt(item))
			wake(p.retryAt(item))
			if workload.Update != nil {
				wake(p.lateAt())
			}
		}
	}
	if len(p.leaving()) > 0 {
		wake(p.lateAt())
	}
}

// previous is the Work's status if that is about the current release and sequence, and is otherwise empty.
func (p *planner) previous() v1alpha1.WorkStatus {
	if status, spec := p.Work.Status, p.Work.Spec; status.Release == spec.Release && status.Sequence == spec.Sequence {
		return status
	}
	return v1alpha1.WorkStatus{}
}

func (p *planner) hasBeenHealthy() bool {
	previous := p.previous()
	return previous.IsServing() || previous.LastSeenHealthy || previous.Interruptions > 0
}

func (p *planner) status(cause v1alpha1.Cause, leftovers []v1alpha1.Leftover, quotesError bool) v1alpha1.WorkStatus {
	previous := p.Work.Status
	status := v1alpha1.WorkStatus{
		Release:       p.Work.Spec.Release,
		Sequence:      max(p.Work.Spec.Sequence, p.Record.Sequence),
		Rollouts:      p.rollouts(),
		Evidence:      p.evidence(),
		Adopted:       hasAdopted(p.Record.Entries),
		Leftovers:     leftovers[:min(len(leftovers), v1alpha1.MaxLeftovers)],
		LeftoverCount: int32(len(leftovers)),
	}
	differences := p.differences()
	status.Differences, status.DifferenceCount = differences[:min(len(differences), v1alpha1.MaxDifferences)], int32(len(differences))
	switch {
	case cause.Reason.IsSettled():
		status.Verdict = v1alpha1.VerdictHealthy
	case cause.Reason.IsInProgress():
		status.Verdict = v1alpha1.VerdictProgressing
	default:
		status.Verdict = v1alpha1.VerdictFailed
	}
	status.TakingOverFromHelm = p.Lifecycle != nil && p.Lifecycle.HelmRelease.Name != ""
	status.Interruptions, status.LastSeenHealthy = p.interruptions(cause)
	if p.hasBeenHealthy() {
		status.Interruptions = max(status.Interruptions, p.Interruptions)
	}
	if p.Work.CurrentVerdict() == status.Verdict {
		if stored := conditions.CauseOf(previous.Observation); quotesError && stored.Reason == cause.Reason && stored.Object == cause.Object && sameError(stored.Message, cause.Message) {
			cause.Message = stored.Message
		}
		if slices.EqualFunc(previous.Leftovers, status.Leftovers, func(a, b v1alpha1.Leftover) bool {
			return a == b || a.ObjectReference == b.ObjectReference && !cmp.Or(p.item(a.ObjectReference), &Item{}).Problem.IsZero() && sameError(a.Message, b.Message)
		}) {
			status.Leftovers = previous.Leftovers
		}
		if slices.EqualFunc(previous.Differences, status.Differences, func(a, b v1alpha1.Difference) bool {
			return a == b || a.ObjectReference == b.ObjectReference && a.Path+b.Path == "" && a.ValueInMember == b.ValueInMember && sameError(a.ValueInHub, b.ValueInHub)
		}) {
			status.Differences = previous.Differences
		}
	}
	status.Observation = conditions.Observe(previous.Observation, p.Work.Generation, cause, p.now)
	return status
}

// interruptions counts how often the cluster stopped being healthy. A cause that hides the objects' health, such as Paused, defers that to a later pass.
func (p *planner) interruptions(cause v1alpha1.Cause) (count int32, lastSeenHealthy bool) {
	previous := p.previous()
	switch {
	case !previous.IsServing() && !previous.LastSeenHealthy, cause.Reason.IsSettled(), cause.Reason == v1alpha1.ReasonScaling, p.Work.Spec.Mode.Removes():
		return previous.Interruptions, false
	case slices.Contains([]v1alpha1.Reason{v1alpha1.ReasonPaused, v1alpha1.ReasonWaitingForContent, v1alpha1.ReasonRetrying}, cause.Reason):
		return previous.Interruptions, true
	}
	return min(previous.Interruptions+1, v1alpha1.MaxInterruptions), false
}

// sameError reports whether two texts of an error differ only in the ports, times and request IDs that errors
// carry. Writing each such difference to the status would wake the agent to try again at once, without end.
func sameError(a, b string) bool {
	words := func(text string) []string {
		return slices.DeleteFunc(strings.Fields(phrase.Shorten(text, conditions.MaxMessageLength)), func(word string) bool {
			return strings.ContainsAny(word, "0123456789")
		})
	}
	return slices.Equal(words(a), words(b))
}
