package plan

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/agent/object"
	"github.com/slipway/slipway/internal/content/pruning"
	"github.com/slipway/slipway/internal/controller/conditions"
	"github.com/slipway/slipway/internal/controller/planning"
	"github.com/slipway/slipway/internal/objects/hook"
	"github.com/slipway/slipway/internal/objects/podconfig"
	"github.com/slipway/slipway/internal/phrase"
)

// This file runs Helm's and Argo CD's hooks, one at a time. Their objects are not in the Inventory, so they are never
// repaired or pruned. The Lifecycle counts how many have run, and each object has an annotation that names its run.

const (
	// maxRollbackHookWait is the most that a rollback waits for the hooks of one event.
	maxRollbackHookWait = time.Minute
	// deleteHookRetry is how long a failed delete hook stays before its event is run again.
	deleteHookRetry = time.Minute
	maxHookFailure  = 1024
	// MaxRequestAge is how long after it was sent a request may still take effect. It is the API server's default timeout.
	MaxRequestAge = time.Minute
)

// Hook is one object at one event.
type Hook struct {
	*Item
	Event hook.Event
	Spec  *hook.Hook
}

// EventsOf lists the events of an operation, in order.
func EventsOf(operation v1alpha1.Operation) []hook.Event {
	return map[v1alpha1.Operation][]hook.Event{
		v1alpha1.OperationInstall:  {hook.PreInstall, hook.Sync, hook.PostInstall, hook.Test},
		v1alpha1.OperationUpgrade:  {hook.PreUpgrade, hook.Sync, hook.PostUpgrade, hook.Test},
		v1alpha1.OperationRollback: {hook.PreRollback, hook.PostRollback},
		v1alpha1.OperationDelete:   {hook.PreDelete, hook.PostDelete},
	}[operation]
}

func (p *planner) progress() v1alpha1.HookProgress { return p.Lifecycle.Hooks }

// runOf is the value of a hook's HookRunAnnotation.
func (p *planner) runOf(h *Hook) string {
	progress := p.progress()
	return fmt.Sprintf("%s/%s/%d/%d", h.Event, progress.Release.UID, progress.Sequence, progress.Retries)
}

func (p *planner) isOfThisRun(h *Hook) bool { return h.Live != nil && h.Live.HookRun == p.runOf(h) }

// nextHook is the first hook whose event is not over, or nil.
func (p *planner) nextHook() *Hook {
	if len(p.Hooks) == 0 || int(p.progress().Cleaned) >= len(p.Hooks) {
		return nil
	}
	return p.Hooks[p.progress().Cleaned]
}

// eventEnd is the index after the last hook of the current event. Each wave of Sync hooks counts as an event.
func (p *planner) eventEnd() int32 {
	first, end := p.nextHook(), p.progress().Cleaned
	for int(end) < len(p.Hooks) && p.Hooks[end].Event == first.Event && (first.Event != hook.Sync || p.Hooks[end].Spec.Weight == first.Spec.Weight) {
		end++
	}
	return end
}

// isEventDue reports whether the current event may start, or has started.
func (p *planner) isEventDue() bool {
	event := p.nextHook().Event
	switch {
	case p.progress().Since != nil, event == hook.PreDelete:
		return true
	case event == hook.PostDelete:
		return !slices.ContainsFunc(p.Items, func(item *Item) bool {
			return !item.Problem.IsZero() || !item.Fresh && !item.Gone && !item.Entry.Left || !p.isGone(item) && (item.Live.Terminating || p.whyNotPruned(item) == "")
		})
	case event.IsPre():
		return p.ceiling() >= object.TierDefinitions && (event == hook.PreRollback || p.areApplied(func(item *Item) bool { return !p.isHeld(item) }))
	case event == hook.Sync:
		wave := p.nextHook().Spec.Weight
		return p.openWave() >= wave && p.areApplied(func(item *Item) bool { return item.Manifest.Wave <= wave })
	case event == hook.Test, p.postHooksWait():
		return p.objectsHealth().Reason.IsSettled()
	}
	return p.areApplied(func(*Item) bool { return true })
}

// postHooksWait reports whether the current event is a post event that starts only when the release is healthy.
func (p *planner) postHooksWait() bool {
	return p.Bundle.PostHooksWait || slices.ContainsFunc(p.Hooks[p.progress().Cleaned:p.eventEnd()], func(h *Hook) bool { return h.Spec.IsArgos })
}

// areApplied reports whether the chosen objects are applied. One that waits for pods counts, since those may wait for a hook.
func (p *planner) areApplied(isChosen func(*Item) bool) bool {
	return !slices.ContainsFunc(p.Items, func(item *Item) bool {
		return item.Manifest != nil && item.hook() != v1alpha1.HookPost && isChosen(item) && p.isChange(item) && !p.inSync(item) && p.trafficWait(item).IsZero()
	})
}

// hookStep is the next thing to do for the hooks. It is zero if there is nothing to do now.
func (p *planner) hookStep() Step {
	if p.nextHook() == nil || !p.isEventDue() {
		return Step{}
	}
	progress := p.progress()
	if progress.Done >= p.eventEnd() || progress.Failure != "" {
		return p.endEvent()
	}
	h := p.Hooks[progress.Done]
	if progress.Since == nil || progress.Running != h.ObjectReference {
		progress.Since, progress.Running = cmp.Or(progress.Since, new(v1alpha1.MicroTimestamp(p.now))), h.ObjectReference
		return p.advance(progress)
	}
	if action, ok := p.startHook(h); ok {
		return p.act([]Action{action})
	}
	switch cause := p.hookState(h); {
	case cause.IsZero():
		progress.Done, progress.Running = progress.Done+1, v1alpha1.ObjectReference{}
	case cause.Reason == v1alpha1.ReasonObjectFailed, progress.Operation == v1alpha1.OperationRollback && cause.Reason.IsTerminal():
		progress.Failure, progress.Since = phrase.Shorten(cause.Message, maxHookFailure), new(v1alpha1.MicroTimestamp(p.now))
	case progress.Operation == v1alpha1.OperationRollback && !p.now.Before(p.rollbackHookDeadline()):
		progress.Failure = phrase.Shorten("it was not done in time: "+cause.Message, maxHookFailure)
	default:
		return Step{}
	}
	return p.advance(progress)
}

func (p *planner) rollbackHookDeadline() time.Time {
	return p.progress().Since.Add(min(maxRollbackHookWait, p.Work.Spec.ProgressDeadline.Duration/4))
}

// advance records progress, before anything follows from it.
func (p *planner) advance(progress v1alpha1.HookProgress) Step {
	record := p.record()
	record.Lifecycle = p.Lifecycle.DeepCopy()
	record.Lifecycle.Hooks = progress
	return Step{Record: &record}
}

// startHook is the next action that it takes to create a hook's object, if one can be taken now.
func (p *planner) startHook(h *Hook) (Action, bool) {
	action := Action{Item: h.Item, HookRun: p.runOf(h), Expected: Expected{Kind: true, Namespace: h.Namespace == p.Bundle.Namespace && p.NamespaceProblem.IsZero()}}
	switch live := h.Live; {
	case !h.Problem.IsZero():
		return action, false
	case !h.Fresh:
		action.Verb = Read
	case p.isOfThisRun(h), p.keepsSecret(h), live != nil && (live.Terminating || !p.mayReplace(h)):
		return action, false
	case live == nil && h.Namespace == p.Bundle.Namespace && !p.NamespaceEnsured:
		action.Verb, action.Reason = EnsureNamespace, "Created the release's namespace"
	case live != nil && isDeletable(h) && (h.Spec.DeleteBeforeCreation || object.RunsOnce(h.GroupKind())):
		action.Verb, action.Reason = DeleteHook, "Deleted what an earlier run of the hook left"
	default:
		action.Verb, action.Reason = RunHook, fmt.Sprintf("Created, as a %s hook", h.Event)
	}
	return action, true
}

// keepsSecret reports whether an install finds a hook's Secret from an earlier install. Data may be encrypted with it.
// Helm would keep it too, since to Helm a repeated install is an upgrade; unless it is also a hook of upgrades.
func (p *planner) keepsSecret(h *Hook) bool {
	return p.progress().Operation == v1alpha1.OperationInstall && h.Event.IsPre() && !h.Spec.On(hook.PreUpgrade) &&
		h.GroupKind().String() == podconfig.Secret && h.Live != nil && h.Live.IsHook && !h.Live.Terminating
}

// mayReplace reports whether the object that has a hook's name is itself a hook, or the placement may take it.
func (p *planner) mayReplace(h *Hook) bool {
	return h.Holder == "" && (h.Live.IsHook || h.Live.Owner == p.Work.Name || object.IsShared(h.GroupKind()) || Adopts(p.Work.Spec))
}

// isDeletable is false for what pruning would not delete either, such as a CRD or a claim.
func isDeletable(h *Hook) bool {
	return !pruning.HoldsData(h.GroupKind()) || h.Live.Prune == pruning.Consented
}

// hookState is zero once a hook has succeeded. Only a Job and a Pod take time.
func (p *planner) hookState(h *Hook) v1alpha1.Cause {
	switch live := h.Live; {
	case !h.Problem.IsZero():
		return h.Problem
	case p.keepsSecret(h):
		return v1alpha1.Cause{}
	case live == nil:
		return conditions.Causef(v1alpha1.ReasonNotReady, "not yet created")
	case !p.isOfThisRun(h) && live.Terminating:
		return Terminating(live)
	case h.Holder != "":
		return Conflict(p.Work.Name, h.Holder)
	case !p.isOfThisRun(h):
		return conditions.Causef(v1alpha1.ReasonNotOurs, "exists, and is neither a hook nor this placement's; to replace it, release with --adopt or spec.source.adopt")
	case object.IsDefinition(h.GroupKind()):
		return live.Health
	case !object.RunsOnce(h.GroupKind()), live.Outcome == v1alpha1.JobComplete:
		return v1alpha1.Cause{}
	case live.Outcome == v1alpha1.JobFailed:
		return conditions.Causef(v1alpha1.ReasonObjectFailed, "%s", cmp.Or(live.Health.Message, "failed"))
	}
	return p.withPodProblem(conditions.Causef(v1alpha1.ReasonNotReady, "the %s hook is not complete", h.Event), h.Item)
}

// deletionOrder lists the current event's hooks that have run, as Helm deletes them: backwards, or after a failure that hook and then the others forwards.
func (p *planner) deletionOrder() []*Hook {
	progress := p.progress()
	run := slices.Clone(p.Hooks[progress.Cleaned:min(progress.Done, p.eventEnd())])
	if progress.Done < p.eventEnd() {
		return slices.Insert(run, 0, p.Hooks[progress.Done])
	}
	slices.Reverse(run)
	return run
}

// endEvent carries out the deletion policies of the hooks that have run. A failure then ends an install or an upgrade.
func (p *planner) endEvent() Step {
	progress := p.progress()
	hasFailed := progress.Failure != ""
	for i, h := range p.deletionOrder() {
		deletes := h.Spec.DeleteOnSuccess
		if i == 0 && hasFailed {
			deletes = h.Spec.DeleteOnFailure
		}
		action := Action{Item: h.Item, Verb: DeleteHook, Reason: "Deleted, as the hook's policy asks"}
		switch {
		case h.Problem.Reason == v1alpha1.ReasonRetrying && (progress.Operation != v1alpha1.OperationRollback || p.now.Before(p.rollbackHookDeadline())):
			return Step{}
		case !h.Problem.IsZero() || !deletes && !h.Manifest.RemovesItself:
			continue
		case !h.Fresh:
			action.Verb = Read
		case !p.isOfThisRun(h) || h.Live.Terminating || deletes && !isDeletable(h) || !deletes && (!h.awaitsTTL() || h.TTLSet):
			continue
		case !deletes:
			action.Verb = SetJobTTL
		}
		return p.act([]Action{action})
	}

	switch {
	case !hasFailed:
	case progress.Operation == v1alpha1.OperationRollback:
		message := fmt.Sprintf("the rollback went on without this %s hook: %s", p.nextHook().Event, progress.Failure)
		progress.Skipped = v1alpha1.Leftover{ObjectReference: progress.Running, Message: phrase.Shorten(message, maxLeftoverMessage)}
		progress.Done = p.eventEnd()
	case progress.Operation == v1alpha1.OperationDelete && !p.now.Before(progress.Since.Add(deleteHookRetry)):
		progress.Done, progress.Retries = progress.Cleaned, progress.Retries+1
	default:
		return Step{}
	}
	progress.Cleaned, progress.Running, progress.Since, progress.Failure = progress.Done, v1alpha1.ObjectReference{}, nil, ""
	return p.advance(progress)
}

// awaitsHookRecheck reports whether all events are over, and some hook's object has yet to be looked for once more.
func (p *planner) awaitsHookRecheck() bool {
	return !p.RecheckHooksAt.IsZero() && p.nextHook() == nil && slices.ContainsFunc(p.Hooks, func(h *Hook) bool { return h.Spec.DeleteOnSuccess })
}

func (p *planner) isHookRecheckDue() bool {
	return p.awaitsHookRecheck() && !p.StartedAt.Before(p.RecheckHooksAt)
}

// lateHooks deletes, one at a time, the hook objects that have outlasted their policy: a create that timed out has landed late, or a rollback went on without the deletion.
func (p *planner) lateHooks() []Action {
	if !p.isHookRecheckDue() {
		return nil
	}
	for _, h := range p.Hooks {
		switch {
		case !h.Problem.IsZero() || !h.Spec.DeleteOnSuccess:
		case !h.Fresh:
			return []Action{{Item: h.Item, Verb: Read}}
		case p.progress().Skipped.Name != "" && !p.hookState(h).IsZero(): // It may be the one that failed.
		case p.isOfThisRun(h) && !h.Live.Terminating && isDeletable(h):
			return []Action{{Item: h.Item, Verb: DeleteHook, Reason: "Deleted late, as the hook's policy asks"}}
		}
	}
	return nil
}

// withHooks adds to the health of the ordinary objects the hook that is running, has failed, or has yet to start.
func (p *planner) withHooks(objects v1alpha1.Cause) v1alpha1.Cause {
	next := p.nextHook()
	switch {
	case next == nil:
		return objects
	case !p.isEventDue():
		if objects.Reason.IsInProgress() && !next.Event.IsPre() && next.Event != hook.Test {
			objects.Message += fmt.Sprintf("; the %s hook %s has not started, and waits for this", next.Event, next.Describe())
		}
		return objects
	}
	progress := p.progress()
	h := p.Hooks[min(progress.Done, p.eventEnd()-1)]
	cause := conditions.Causef(v1alpha1.ReasonObjectFailed, "%s (a %s hook)", progress.Failure, h.Event)
	if progress.Done >= p.eventEnd() || progress.Failure != "" && progress.Operation == v1alpha1.OperationRollback {
		cause = conditions.Causef(v1alpha1.ReasonRetrying, "the %s hooks cannot be deleted yet", h.Event)
	} else if progress.Failure == "" {
		cause = p.hookState(h)
	}
	if cause.Object = h.ObjectReference; progress.Failure == "" || !h.Spec.DeleteOnFailure {
		cause.Hook = v1alpha1.Hook(h.Event)
	}
	return conditions.Worst([]v1alpha1.Cause{cause, objects})
}

// syncFailStep creates Argo CD's SyncFail hooks, before a failure is reported. A rollback follows at once, so nothing waits for them.
func (p *planner) syncFailStep(cause v1alpha1.Cause) Step {
	if len(p.SyncFailHooks) == 0 || !cause.Reason.IsTerminal() || p.progress().SyncFailed || p.hasBeenHealthy() {
		return Step{}
	}
	for _, h := range p.SyncFailHooks {
		if action, ok := p.startHook(h); ok {
			return p.act([]Action{action})
		}
	}
	progress := p.progress()
	progress.SyncFailed = true
	return p.advance(progress)
}

// wakeForHooks sets the timers of the hooks.
func (p *planner) wakeForHooks(timers *planning.Plan) {
	if p.awaitsHookRecheck() && !p.isHookRecheckDue() {
		timers.WakeBy(p.RecheckHooksAt)
	}
	if p.nextHook() == nil || p.progress().Since == nil {
		return
	}
	switch progress := p.progress(); {
	case progress.Operation == v1alpha1.OperationRollback:
		timers.WakeBy(p.rollbackHookDeadline())
	case progress.Operation == v1alpha1.OperationDelete && progress.Failure != "":
		timers.WakeBy(progress.Since.Add(deleteHookRetry))
	}
}
