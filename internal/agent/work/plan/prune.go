package plan

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/agent/object"
)

// heir is the other Work that waits for an object which has left this release, if any.
func (p *planner) heir(item *Item) string {
	if item.Manifest != nil || len(item.Claims) == 0 || object.IsNamespace(item.GroupKind()) || p.Work.Spec.Mode == v1alpha1.ModeOrphan {
		return ""
	}
	return item.Claims[0].Work
}

// handovers do not wait for health, as a prune does: nothing is deleted, and two
// placements that swap objects would wait for each other.
func (p *planner) handovers() []Action {
	if slices.ContainsFunc(p.Items, func(item *Item) bool { return item.Unresolved }) {
		return nil // What looks unwanted may be one of those.
	}
	return p.each(func(item *Item) (Action, bool) {
		heir := p.heir(item)
		return Action{Verb: HandOver, To: heir, Reason: "Handed over to " + heir}, heir != "" && item.Fresh && !p.isBeyondUs(item)
	})
}

// prunes reads what has left the release, and then deletes it, highest tier first.
func (p *planner) prunes() []Action {
	if p.Work.Spec.Mode == v1alpha1.ModeOrphan {
		return nil
	}
	reads := p.each(func(item *Item) (Action, bool) {
		atRest := item.Manifest == nil && item.Entry.Left && item.Live != nil && p.spared(item) != ""
		return Action{Verb: Read}, item.Manifest == nil && !item.Fresh && !atRest
	})
	if len(reads) > 0 {
		return reads
	}
	return p.ofTier(p.each(func(item *Item) (Action, bool) {
		return Action{Verb: Prune, Reason: "Pruned"}, item.Manifest == nil && item.Fresh && !p.isBeyondUs(item) && p.spared(item) == "" && !p.isPastHook(item)
	}), func(a, b object.Tier) object.Tier { return max(a, b) })
}

// isBeyondUs reports whether an object that left the release needs nothing more:
// it is gone or going, is someone else's, or is a wanted one under another API group.
func (p *planner) isBeyondUs(item *Item) bool {
	if item.Released || item.Live == nil || item.Live.Terminating || !p.isOurs(item) {
		return true
	}
	if p.wantedUIDs == nil {
		p.wantedUIDs = sets.New[types.UID]()
		for _, other := range p.Items {
			if other.Manifest != nil && other.Live != nil {
				p.wantedUIDs.Insert(other.Live.UID)
			}
		}
	}
	return p.wantedUIDs.Has(item.Live.UID)
}

// spared says why an object that left the release is not to be deleted, if it is not.
func (p *planner) spared(item *Item) string {
	entry, consent := item.Entry, item.Live.Prune == object.PruneConsented
	switch protection := object.Protection(item.GroupKind(), item.Live.Prune); {
	case protection != "":
		return protection
	case !consent && entry.AdoptedAt != 0 && (entry.Left || p.Work.Spec.Mode == v1alpha1.ModeRollback && entry.AdoptedAt > p.Work.Spec.Release.Number):
		return fmt.Sprintf("it was there before release %d took it over", entry.AdoptedAt)
	case object.IsNamespace(item.GroupKind()) && len(item.Claims) > 0:
		return "it is shared with " + item.Claims[0].Work
	case object.PolicyOf(item.GroupKind()).Tier == object.TierDefinitions:
		return p.stillInUse(item)
	}
	return ""
}

// stillInUse names a remaining object that would go with a Namespace or a CRD.
func (p *planner) stillInUse(container *Item) string {
	for _, item := range p.Items {
		inside := item.Namespace == container.Name
		if !object.IsNamespace(container.GroupKind()) {
			inside = item.CRD == container.Name
		}
		if inside && (item.Manifest != nil || !p.isBeyondUs(item)) {
			return "deleting it would delete " + item.Describe()
		}
	}
	return ""
}
