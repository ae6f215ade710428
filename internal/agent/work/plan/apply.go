package plan

import (
	"slices"
	"time"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/agent/object"
	"github.com/slipway/slipway/internal/control"
)

// schemaLag is how long after a CRD's change its old schema may still be in use.
const schemaLag = 10 * time.Second

// reads asks the server about every object that the cache does not show to be
// at rest. An object that left the release is read only when something may
// have to be done with it before the prune.
func (p *planner) reads() []Action {
	return p.each(func(item *Item) (Action, bool) {
		var doubted bool
		switch {
		case item.Fresh:
		case item.Manifest != nil:
			// A Job that has run may rightly be gone, but an empty cache is no proof that it is.
			doubted = item.Live == nil || !p.inSync(item) || p.cacheIsBehind(item) || item.Entry.Pending || item.awaitsTTL() && item.hasEnded() || p.needsCommand(item)
		case !p.Work.Spec.Mode.Places() && object.IsJob(item.GroupKind()):
			doubted = true
		default:
			doubted = item.awaitsTTL() && item.hasEnded() || p.heir(item) != ""
		}
		return Action{Verb: Read}, doubted
	})
}

// isStrangers reports whether a wanted object exists, and is neither ours nor
// another placement's. A Namespace that any placement has applied is everyone's.
func (p *planner) isStrangers(item *Item) bool {
	if item.Manifest == nil || item.Live == nil || p.inSync(item) || p.isOurs(item) || item.Holder != "" {
		return false
	}
	return !object.IsNamespace(item.GroupKind()) || len(item.Live.Fields) == 0
}

func (p *planner) comparisons() []Action {
	if policy := p.Work.Spec.Apply.WhenToTakeOver; policy == v1alpha1.TakeOverAlways || p.Work.Spec.Adopt && policy != v1alpha1.TakeOverNever {
		return nil
	}
	return p.each(func(item *Item) (Action, bool) {
		return Action{Verb: Compare}, p.isStrangers(item) && !item.Matches && !item.Live.Terminating
	})
}

// obstacle is why a wanted object cannot be applied now, if it cannot.
func (p *planner) obstacle(item *Item) control.Finding {
	if !item.Problem.IsZero() || p.inSync(item) {
		return item.Problem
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
			return control.Findf(v1alpha1.ReasonWaitingForKind, "waits for %s", definition.CRD.Describe())
		}
	}
	return control.Finding{}
}

// holder is the other Work that holds the object. One that it placed is still
// its own while missing: it is about to be repaired, or is a Job that has run.
func (p *planner) holder(item *Item) string {
	if item.Live == nil && item.Entry.UID == "" && !object.IsNamespace(item.GroupKind()) {
		if i := slices.IndexFunc(item.Claims, func(claim Claim) bool { return claim.Placed }); i >= 0 {
			return item.Claims[i].Work
		}
	}
	return item.Holder
}

// Conflict is the finding for an object that one Work wants and another holds.
func Conflict(work, holder string) control.Finding {
	name := func(work string) string {
		tenant, placement := v1alpha1.SplitWorkName(work)
		return tenant + "/" + placement
	}
	return control.Findf(v1alpha1.ReasonConflict, "conflict: placement %s wants it, and placement %s holds it; take it out of one of them", name(work), name(holder))
}

// Terminating is the finding for a wanted object that is being deleted.
func Terminating(live *object.Live) control.Finding {
	if len(live.Finalizers) == 0 {
		return control.Findf(v1alpha1.ReasonWaitingForDeletion, "is being deleted, and will then be created again")
	}
	return control.Findf(v1alpha1.ReasonWaitingForDeletion, "is being deleted, held by %s, and will then be created again", control.Names(live.Finalizers))
}

// applies returns the lowest tier that has something to apply.
func (p *planner) applies() []Action {
	ceiling := p.ceiling()
	actions := p.ofTier(p.each(func(item *Item) (Action, bool) {
		if item.Manifest == nil || p.inSync(item) || !p.obstacle(item).IsZero() || p.isChange(item) && p.tier(item) > ceiling {
			return Action{}, false
		}
		return p.apply(item), true
	}), func(a, b object.Tier) object.Tier { return min(a, b) })

	if !p.NamespaceEnsured && !p.wantsNamespace(p.Bundle.Namespace) {
		for _, action := range actions {
			if action.Item.Live == nil && action.Item.Namespace == p.Bundle.Namespace {
				return []Action{{Verb: EnsureNamespace, Item: action.Item, Reason: "Created the release's namespace"}}
			}
		}
	}
	return actions
}

// ceiling is the highest tier in which changes may be made. An obstacle holds
// back the tiers above it, and one that shows the release does not belong here
// holds back all. Repairs are never held back, and only hooks hold back a rollback.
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
			item.Unresolved && obstacle.Standing() == control.Terminal:
			return none
		default:
			ceiling = min(ceiling, p.tier(item))
		}
	}
	return ceiling
}

func (p *planner) apply(item *Item) Action {
	entry, live := &item.Entry, item.Live
	action := Action{Verb: Apply, Expected: p.expected(item)}
	switch {
	case live == nil && p.isChange(item):
		action.Reason = "Created"
	case live == nil:
		action.Reason = "Created again what was deleted"
	case !p.isOurs(item):
		action.Reason = "Took over"
	case p.isChange(item):
		action.Reason = "Updated"
	default:
		action.Reason = "Repaired an edit"
	}
	action.Verify = live != nil && p.isOurs(item) && (item.Resumed || live.UID != entry.UID || live.Terminating || live.Steered && !p.isChange(item))
	return action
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

// jobReleases lets go of the Jobs whose outcome is about to be recorded, or will never be needed.
func (p *planner) jobReleases() []Action {
	var actions []Action
	for _, item := range p.Items {
		if !item.Fresh || item.Released || item.LetGo || !item.awaitsTTL() || !p.isOurs(item) {
			continue
		}
		identified := item.Applied || item.Live.UID == item.Entry.UID
		if !p.Work.Spec.Mode.Places() || item.hasEnded() && (identified || item.Manifest == nil) {
			actions = append(actions, Action{Verb: LetJobGo, Item: item})
		}
	}
	return actions
}
