package plan

import (
	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/agent/object"
	"github.com/slipway/slipway/internal/objects/podconfig"
)

// isUnmanaged reports whether a wanted object exists, and is neither ours nor
// another placement's. A Namespace or CRD that any placement has applied is everyone's.
func (p *planner) isUnmanaged(item *Item) bool {
	if item.Manifest == nil || item.Live == nil || p.inSync(item) || p.isOurs(item) || item.Holder != "" {
		return false
	}
	return !object.IsShared(item.GroupKind()) || len(item.Live.Fields) == 0
}

func (p *planner) comparisons() []Action {
	adopts := Adopts(p.Work.Spec)
	return p.each(func(item *Item) (Action, bool) {
		if !p.isUnmanaged(item) || item.Matches || item.Live.Terminating || adopts && item.GroupKind().String() != podconfig.Secret {
			return Action{}, false
		}
		overlay := p.overlay(item)
		overlay.Pods = nil // A partition that only holds back the canary is no difference.
		return Action{Verb: Compare, Adopts: adopts, Overlay: overlay}, true
	})
}

// withAdoption notes that a wanted object, which has yet to be applied, was there before the release.
func (p *planner) withAdoption(entry v1alpha1.InventoryEntry, item *Item) v1alpha1.InventoryEntry {
	switch {
	case item.Entry.Left && (entry.AdoptedAt != 0 || item.Entry.Found): // It was left, and is taken over again.
		entry.AdoptedAt, entry.Saved = p.Work.Spec.Release.Number, false
	case !item.Fresh || entry.UID != "":
	case item.Live == nil, item.Holder != "": // What another placement holds is handed over, not adopted.
		entry.AdoptedAt = 0
	case entry.AdoptedAt == 0 && (!item.Listed || !p.isOurs(item)):
		entry.AdoptedAt = p.Work.Spec.Release.Number
	}
	if item.Saved && item.Live != nil {
		entry.Saved, entry.WasHealthy = true, item.Live.Health.IsZero()
	}
	return entry
}

// needsSaving reports whether an object that is about to be applied is as it was before its adoption.
func (p *planner) needsSaving(item *Item) bool {
	if item.Live == nil || item.Saved || !p.isChange(item) || object.IsShared(item.GroupKind()) && len(item.Live.Fields) > 0 {
		return false
	}
	entry := p.withAdoption(item.Entry, item)
	return entry.AdoptedAt != 0 && (item.Live.Fields[p.Work.Name] == "" || entry.UID == "" && !entry.Saved)
}

// wasAdoptedSince reports whether an object was taken over by a release that is being undone.
func (p *planner) wasAdoptedSince(item *Item) bool {
	spec, at := p.Work.Spec, item.Entry.AdoptedAt
	return item.Manifest == nil && at != 0 && (spec.Mode == v1alpha1.ModeRestore || spec.Mode == v1alpha1.ModeRollback && at > spec.Release.Number)
}

// isBeingRestored reports whether such an object is being restored to what it was before its adoption.
func (p *planner) isBeingRestored(item *Item) bool {
	return p.wasAdoptedSince(item) && item.Entry.Saved && !item.Entry.Left && !p.optsOut(item)
}

// needsRestore reports whether such an object is missing, or still has fields of the Work's and of no other.
func (p *planner) needsRestore(item *Item) bool {
	isMissing := item.Fresh && item.Live == nil && !item.Gone && !item.Pruned && !object.RunsOnce(item.GroupKind())
	return p.isBeingRestored(item) && !item.Restored && (isMissing || p.isPlaced(item) && len(item.Live.Fields) == 1)
}

// restores go lowest tier first.
func (p *planner) restores() []Action {
	return p.lowestTier(p.each(func(item *Item) (Action, bool) {
		if !p.needsRestore(item) {
			return Action{}, false
		}
		return Action{Verb: Restore, Reason: "Restored to what it was before its adoption", Overlay: Overlay{Scaling: p.scaling(item)}}, true
	}))
}

// restoreWait is what an object that is being restored still lacks. It has to become healthy only if it was before.
func (p *planner) restoreWait(item *Item) v1alpha1.Cause {
	switch problem := p.problem(item); {
	case !p.isBeingRestored(item):
	case problem.Reason.IsInProgress(), !problem.IsZero() && object.IsWorkload(item.GroupKind()):
		return problem
	case item.Live != nil && item.Entry.WasHealthy && !item.Live.Health.IsZero():
		// Its status may report a failure from before it was restored.
		return p.withPodProblem(v1alpha1.Cause{Reason: v1alpha1.ReasonNotReady, Message: item.Live.Health.Message}, item)
	}
	return v1alpha1.Cause{}
}

// hasAdopted reports whether there is an adopted application to restore. A Namespace alone does not count.
func hasAdopted(entries map[v1alpha1.ObjectReference]v1alpha1.InventoryEntry) bool {
	for _, entry := range entries {
		if entry.Saved && entry.AdoptedAt != 0 && !entry.Left && !object.IsNamespace(entry.GroupKind()) {
			return true
		}
	}
	return false
}
