package plan

import (
	"cmp"
	"slices"
	"time"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/agent/object"
	"github.com/slipway/slipway/internal/controller/conditions"
)

// schemaLag is how long after a CRD's change its old schema may still be in use.
const schemaLag = 10 * time.Second

// reads reads from the API server every object that the cache does not show to be up to date. An object
// that has left the release is read only if it may need an action before it is pruned.
func (p *planner) reads() []Action {
	wasServing := p.previous().IsServing()
	return p.each(func(item *Item) (Action, bool) {
		var needsRead bool
		switch {
		case item.Fresh:
		case item.Manifest != nil:
			// A Job that has run may rightly be gone, but an empty cache is no proof that it is.
			needsRead = item.Live == nil || !p.inSync(item) || p.cacheIsBehind(item) || item.Entry.Pending || item.awaitsTTL() && item.hasEnded() || p.needsCommand(item) || p.steersUnapplied(item) ||
				wasServing && !item.Live.Health.IsZero() // It may be older than what was last read.
		case !p.Work.Spec.Mode.Applies() && object.IsJob(item.GroupKind()):
			needsRead = true
		default:
			// The entry of a Job that has removed itself must last until the prune, or a rollback would run it again.
			isUnknown := item.Live == nil && (item.Entry.UID != "" || item.Entry.Pending) && !object.IsJob(item.GroupKind()) && !p.Work.Spec.Mode.Removes()
			needsRead = item.awaitsTTL() && item.hasEnded() || p.nextOwner(item) != "" || isUnknown || p.isBeingRestored(item)
		}
		return Action{Verb: Read}, needsRead
	})
}

// obstacle is why a wanted object cannot be applied now, if it cannot.
func (p *planner) obstacle(item *Item) v1alpha1.Cause {
	switch {
	case p.keepsRejectedValues(item):
		return v1alpha1.Cause{}
	case !item.Problem.IsZero() || p.inSync(item):
		return p.problem(item)
	}
	if holder := p.holder(item); holder != "" {
		return Conflict(p.Work.Name, holder)
	}
	// One of ours is left to Apply, which can tell whether it is the version that was wanted.
	if live := item.Live; live != nil && live.Terminating && !p.isOurs(item) {
		return Terminating(live)
	}
	if definition, defined := p.Bundle.Definitions[item.GroupKind()]; defined {
		if crd := p.item(definition.CRD); crd.Live == nil || !p.inSync(crd) || !crd.Live.Health.IsZero() {
			return conditions.Causef(v1alpha1.ReasonWaitingForKind, "waits for %s", definition.CRD.Describe())
		}
	}
	if cause := p.canaryObstacle(item); !cause.IsZero() || !p.isChange(item) {
		return cause
	}
	return cmp.Or(p.configWait(item), p.gatewayWait(item))
}

// holder is the other Work that holds the object. One that it placed is still
// its own while missing: it is about to be repaired, or is a Job that has run.
func (p *planner) holder(item *Item) string {
	if item.Live == nil && item.Entry.UID == "" && !object.IsShared(item.GroupKind()) {
		if i := slices.IndexFunc(item.Claims, func(claim Claim) bool { return claim.Placed }); i >= 0 {
			return item.Claims[i].Work
		}
	}
	return item.Holder
}

// Conflict is the cause for an object that one Work wants and another holds.
func Conflict(work, holder string) v1alpha1.Cause {
	name := func(work string) string {
		tenant, placement := v1alpha1.SplitWorkName(work)
		return tenant + "/" + placement
	}
	return conditions.Causef(v1alpha1.ReasonConflict, "conflict: placement %s wants it, and placement %s holds it; take it out of one of them", name(work), name(holder))
}

// Terminating is the cause for a wanted object that is being deleted.
func Terminating(live *object.Live) v1alpha1.Cause {
	cause := deleting(live)
	cause.Message += ", and will then be created again"
	return cause
}

// applies returns the lowest tier that has something to apply.
func (p *planner) applies() []Action {
	ceiling := p.ceiling()
	actions := p.lowestTier(p.each(func(item *Item) (Action, bool) {
		if item.Manifest == nil || p.inSync(item) || !p.obstacle(item).IsZero() || p.isChange(item) && (p.tier(item) > ceiling || p.isHeld(item)) ||
			!p.trafficWait(item).IsZero() || p.repairWaits(item) {
			return Action{}, false
		}
		return p.apply(item), true
	}))

	var saves []Action
	for _, action := range actions {
		if p.needsSaving(action.Item) {
			saves = append(saves, Action{Verb: Save, Item: action.Item})
		}
	}
	if len(saves) > 0 {
		return saves
	}

	if !p.NamespaceEnsured && !p.wantsNamespace(p.Bundle.Namespace) {
		for _, action := range actions {
			if action.Item.Live == nil && action.Item.Namespace == p.Bundle.Namespace {
				return []Action{{Verb: EnsureNamespace, Item: action.Item, Reason: "Created the release's namespace"}}
			}
		}
	}
	return actions
}

// ceiling is the highest tier in which changes may be made. An object that cannot be applied blocks the tiers above its own.
// An ownership problem or an unknown kind blocks all tiers. Repairs are never blocked, and a rollback is blocked
// only by hooks.
func (p *planner) ceiling() object.Tier {
	const none = object.TierDefinitions - 1
	ceiling := p.hookCeiling()
	if p.Work.Spec.Mode == v1alpha1.ModeRollback {
		return ceiling
	}
	for _, item := range p.Items {
		if item.Manifest == nil {
			continue
		}
		switch obstacle := p.obstacle(item); {
		case obstacle.IsZero():
		case obstacle.Reason == v1alpha1.ReasonConflict, obstacle.Reason == v1alpha1.ReasonNotOurs,
			item.Unresolved && obstacle.Reason.IsTerminal():
			return none
		case p.isHeld(item): // Its obstacle may be for a hook or a lower wave to remove.
		default:
			ceiling = min(ceiling, p.tier(item))
		}
	}
	return ceiling
}

func (p *planner) apply(item *Item) Action {
	entry, live := &item.Entry, item.Live
	action := Action{Verb: Apply, Overlay: p.overlay(item), Expected: p.expected(item), MayKeep: p.mayKeep(item), Rerun: p.needsRerun(item)}
	// Recreating it takes away no pod that serves.
	action.Disposable = p.isPlaced(item) && live.IsDown() && !live.Workload.HoldsData && (object.IsWorkload(item.GroupKind()) || item.PodProblem.PreventsRunning())
	switch {
	case live == nil && p.isChange(item):
		action.Reason = "Created"
	case live == nil:
		action.Reason, action.Repairs = "Created again what was deleted", true
	case !p.isOurs(item):
		action.Reason = "Took over"
	case action.Rerun:
		action.Reason = "Deleted what had failed, and created it again"
	case len(action.Overlay.Config) > 0 && entry.Manifest == item.Manifest.Hash:
		action.Reason = "Restarted, since its config changed"
	case p.isChange(item), p.hasStaleOverlay(item):
		action.Reason = "Updated"
	default:
		action.Reason, action.Repairs = "Repaired an edit", true
	}
	action.Verify = live != nil && p.isOurs(item) && (item.Resumed || live.UID != entry.UID || live.Terminating || live.Steered && !p.isChange(item))
	return action
}

func (p *planner) overlay(item *Item) Overlay {
	return Overlay{
		Scaling: p.scaling(item), Predecessor: p.predecessor(item), Config: p.configChanges(item), Pods: p.podSteering(item),
		Earlier: p.earlierRevisions(item, p.isChange(item)), Steerers: p.steerers(item), FormerTargets: p.formerTargets(item),
	}
}

func (p *planner) expected(item *Item) Expected {
	definition, defined := p.Bundle.Definitions[item.GroupKind()]
	expected := Expected{
		Namespace: item.Namespace == p.Bundle.Namespace && p.NamespaceProblem.IsZero() || p.wantsNamespace(item.Namespace),
		Kind:      defined || p.Bundle.Aggregated[item.Group],
	}
	if defined {
		crd := p.item(definition.CRD)
		expected.Schema = crd.Applied || p.now.Sub(crd.Live.AppliedAt).Abs() < schemaLag
	}
	return expected
}

func (p *planner) wantsNamespace(name string) bool {
	item := p.item(v1alpha1.ObjectReference{Kind: "Namespace", Name: name})
	return item != nil && item.Manifest != nil
}

// jobTTLs gives a time to live to the Jobs whose outcome is about to be recorded, or will never be needed.
func (p *planner) jobTTLs() []Action {
	var actions []Action
	for _, item := range p.Items {
		if !item.Fresh || item.Gone || item.TTLSet || !item.awaitsTTL() || !p.isOurs(item) {
			continue
		}
		// One that will be pruned or replaced needs none, and a refusal would prevent that.
		isPruned := slices.Contains(p.leaving(), item) && p.whyNotPruned(item) == "" && p.nextOwner(item) == ""
		isReplaced := item.Manifest != nil && !item.Applied && p.isChange(item) && !p.optsOut(item)
		if p.Work.Spec.Mode.Applies() && (isPruned || isReplaced) {
			continue
		}
		identified := item.Applied || item.Live.UID == item.Entry.UID
		if !p.Work.Spec.Mode.Applies() || item.hasEnded() && (identified || item.Manifest == nil) {
			actions = append(actions, Action{Verb: SetJobTTL, Item: item})
		}
	}
	return actions
}
