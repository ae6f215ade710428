package plan

import (
	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/agent/inventory"
)

// record is the Inventory as it should now read.
func (p *planner) record() inventory.Record {
	record := inventory.Record{Sequence: p.Work.Spec.Sequence, Entries: p.Record.Entries}
	if p.Record.Sequence == record.Sequence {
		record.ProgressingSince = p.Record.ProgressingSince
	}
	if !p.Unreadable.IsZero() || p.reportsOnly() {
		return record
	}
	record.Entries = make(map[v1alpha1.ObjectReference]v1alpha1.InventoryEntry, len(p.Items))
	for _, item := range p.Items {
		entry, listed := item.Entry, item.Listed
		switch {
		case item.Unresolved:
		case !listed && !item.Fresh && !item.Problem.IsZero():
			// What cannot be read is not written. Listed, it could never be shown to be gone.
		case item.Manifest != nil:
			entry, listed = p.wantedEntry(item), true
		case p.isPastHook(item):
		case item.Released || item.Fresh && item.Problem.IsZero() && p.isBeyondUs(item):
			listed = false
		}
		if listed {
			record.Entries[item.ObjectReference] = p.withAbort(p.withOutcome(entry, item), item)
		}
	}
	return record
}

func (p *planner) wantedEntry(item *Item) v1alpha1.InventoryEntry {
	entry, listed := item.Entry, item.Listed
	entry.ObjectReference, entry.Version, entry.Left = item.ObjectReference, item.Version, false
	if item.hook() != "" {
		entry.HookAt = p.Work.Spec.Sequence
	}
	live := item.Live
	switch {
	case item.Applied:
		if live.UID != entry.UID {
			entry.Outcome, entry.OutcomeAt, entry.AbortedAttempt, entry.AbortedAt = "", 0, 0, 0
		}
		entry.UID, entry.ResourceVersion, entry.Fields = live.UID, live.ResourceVersion, live.Fields[p.Work.Name]
		entry.Manifest, entry.Pending = item.Manifest.Hash, false
	case p.hasRun(item):
		entry.Pending = false
	case p.isChange(item):
		entry.Pending = true
	}
	if item.Fresh && !item.Applied && entry.UID == "" {
		if live == nil {
			entry.AdoptedAt = 0
		} else if entry.AdoptedAt == 0 && (!listed || !p.isOurs(item)) {
			entry.AdoptedAt = p.Work.Spec.Release.Number
		}
	}
	return entry
}

func (p *planner) withOutcome(entry v1alpha1.InventoryEntry, item *Item) v1alpha1.InventoryEntry {
	if item.hasEnded() && item.Live.UID == entry.UID && entry.Outcome == "" {
		entry.Outcome, entry.OutcomeAt = item.Live.Outcome, p.Work.Spec.Sequence
	}
	return entry
}

// changesIntent reports whether a record says something that must be stored
// before the cluster is touched again. Mere results wait for the end of the pass.
func (p *planner) changesIntent(record inventory.Record) bool {
	if record.Sequence != p.Record.Sequence {
		return true
	}
	for reference, entry := range record.Entries {
		stored, listed := p.Record.Entries[reference]
		if !listed || entry.Pending && !stored.Pending || entry.AdoptedAt != stored.AdoptedAt || entry.Outcome != stored.Outcome {
			return true
		}
	}
	return false
}
