package plan

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/agent/object"
	"github.com/slipway/slipway/internal/content/pruning"
)

// nextOwner is the other Work that waits for an object which has left this release, if any.
func (p *planner) nextOwner(item *Item) string {
	if item.Manifest != nil || len(item.Claims) == 0 || object.IsShared(item.GroupKind()) || p.Work.Spec.Mode == v1alpha1.ModeOrphan {
		return ""
	}
	return item.Claims[0].Work
}

// handovers give objects that have left this release to the Work that waits for them. Unlike prunes, they do not wait
// for health: nothing is deleted, and two placements that swap objects would wait for each other.
func (p *planner) handovers() []Action {
	if slices.ContainsFunc(p.Items, func(item *Item) bool { return item.Unresolved }) {
		return nil // What looks unwanted may be one of those.
	}
	return p.each(func(item *Item) (Action, bool) {
		nextOwner := p.nextOwner(item)
		return Action{Verb: HandOver, To: nextOwner, Reason: "Handed over to " + nextOwner}, nextOwner != "" && item.Fresh && !p.isGoneOrTerminating(item)
	})
}

// findLeaving lists the objects that have left the release, and are still ours and in use.
func (p *planner) findLeaving() []*Item {
	var leaving, unresolved []*Item
	for _, item := range p.Items {
		if item.Unresolved {
			unresolved = append(unresolved, item)
		} else if item.Manifest == nil && !p.isGoneOrTerminating(item) && !p.isPastHook(item) {
			leaving = append(leaving, item)
		}
	}
	// The namespace of an unresolved object is a guess, so it may be one that looks unwanted.
	return slices.DeleteFunc(leaving, func(item *Item) bool {
		return slices.ContainsFunc(unresolved, func(other *Item) bool { return other.Kind == item.Kind && other.Name == item.Name })
	})
}

func (p *planner) eachLeaving(choose func(*Item) (Action, bool)) []Action {
	return gather(p.leaving(), choose)
}

// eachPrunable is eachLeaving for the objects that nothing protects from pruning.
func (p *planner) eachPrunable(choose func(*Item) (Action, bool)) []Action {
	return p.eachLeaving(func(item *Item) (Action, bool) {
		if item.Pruned || p.whyNotPruned(item) != "" || p.nextOwner(item) != "" {
			return Action{}, false
		}
		return choose(item)
	})
}

// prunes reads the objects that have left the release, and then deletes them, highest tier first. It waits until the cluster is
// healthy, except in a rollback, where an object that the rejected release added may be what keeps the cluster unhealthy.
func (p *planner) prunes(isHealthy bool) []Action {
	if next := p.nextHook(); p.Work.Spec.Mode == v1alpha1.ModeOrphan || next != nil && next.Event.IsPre() || !isHealthy && !p.mayPruneEarly() {
		return nil
	}
	reads := p.each(func(item *Item) (Action, bool) {
		atRest := item.Manifest == nil && item.Entry.Left && item.Live != nil && p.whyNotPruned(item) != ""
		return Action{Verb: Read}, item.Manifest == nil && !item.Fresh && !atRest
	})
	if len(reads) > 0 {
		return reads
	}
	var needed sets.Set[v1alpha1.ObjectReference]
	if !isHealthy {
		var lists []Action
		if needed, lists = p.neededByPods(); len(lists) > 0 {
			return lists
		}
	}
	return p.highestTier(p.eachPrunable(func(item *Item) (Action, bool) {
		holdsData := pruning.HoldsData(item.GroupKind()) || item.Live.Workload != nil && item.Live.Workload.HoldsData
		return Action{Verb: Prune, Reason: "Pruned"}, item.Fresh && p.outlives(item) == nil && (isHealthy || !holdsData && !needed.Has(item.ObjectReference))
	}))
}

// mayPruneEarly reports whether a rollback has applied what it can, and would take no traffic from pods whose replacements are starting.
func (p *planner) mayPruneEarly() bool {
	return p.Work.Spec.Mode.RollsBack() && len(p.startingWorkloads()) == 0 && (p.isLate() || !slices.ContainsFunc(p.Items, p.isYetToApply))
}

// isYetToApply reports whether a wanted object will be applied without a prune. One that is being deleted will be created
// again, but a claim may first need the pods that use it to go.
func (p *planner) isYetToApply(item *Item) bool {
	switch {
	case item.Manifest == nil:
		return false
	case item.Live != nil && item.Live.Terminating && !item.Manifest.RemovesItself && !pruning.HoldsData(item.GroupKind()):
		return true
	}
	return !p.inSync(item) && p.obstacle(item).Reason.IsInProgress()
}

// neededByPods is the leaving config and accounts that pods still use, or else the actions that find out.
func (p *planner) neededByPods() (sets.Set[v1alpha1.ObjectReference], []Action) {
	needed, listed := sets.New[v1alpha1.ObjectReference](), sets.New[string]()
	for _, item := range p.Items {
		if item.Inspected && object.IsNeededByPods(item.GroupKind()) {
			listed.Insert(item.Namespace)
			for _, pod := range item.Pods {
				needed.Insert(pod.Needs...)
			}
		}
	}
	return needed, p.eachPrunable(func(item *Item) (Action, bool) {
		isFirst := object.IsNeededByPods(item.GroupKind()) && !listed.Has(item.Namespace)
		if isFirst {
			listed.Insert(item.Namespace)
		}
		return Action{Verb: Inspect}, isFirst
	})
}

// isGone reports whether an object that left the release need be listed no more:
// it is not there, is someone else's, or is a wanted one under another API group.
func (p *planner) isGone(item *Item) bool {
	return item.Gone || item.Live == nil || !p.isOurs(item) || p.wantedUIDs().Has(item.Live.UID)
}

// isGoneOrTerminating reports whether such an object needs nothing more, being gone or going.
func (p *planner) isGoneOrTerminating(item *Item) bool {
	return p.isGone(item) || item.Live.Terminating
}

func (p *planner) findWantedUIDs() sets.Set[types.UID] {
	uids := sets.New[types.UID]()
	for _, item := range p.Items {
		if item.Manifest != nil && item.Live != nil {
			uids.Insert(item.Live.UID)
		}
	}
	return uids
}

// whyNotPruned says why an object that left the release is not to be deleted, if it is not.
func (p *planner) whyNotPruned(item *Item) string {
	if protection := p.protection(item); protection != "" || object.PolicyOf(item.GroupKind()).Tier != object.TierDefinitions {
		return protection
	}
	return p.stillInUse(item)
}

// protection returns a reason to keep the object that holds however many other objects are pruned, or "".
func (p *planner) protection(item *Item) string {
	entry, consent := item.Entry, item.Live.Prune == pruning.Consented
	switch protection := pruning.Protection(item.GroupKind(), item.Live.Prune); {
	case protection != "":
		return protection
	case p.optsOut(item):
		return "it is annotated " + v1alpha1.RollbackAnnotation + `: "false"`
	case p.waitsForFleet(item):
		return "it belongs to the Helm release that is being taken over, and is pruned once a release has succeeded on every cluster"
	case p.needsRestore(item), !consent && entry.AdoptedAt != 0 && (entry.Left || p.wasAdoptedSince(item)):
		return fmt.Sprintf("it was there before release %d took it over", entry.AdoptedAt)
	case !consent && entry.Found:
		return "an earlier placement of this name placed it, or its Inventory was deleted; deleted only if annotated " + v1alpha1.PruneAnnotation + `: "true"`
	case object.IsShared(item.GroupKind()) && len(item.Claims) > 0:
		return "it is shared with " + item.Claims[0].Work
	case !consent && p.requiredBy(item) != nil:
		return p.requiredBy(item).Describe() + " still uses it"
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
		if inside && (item.Manifest != nil || !p.isGoneOrTerminating(item)) {
			return "deleting it would delete " + item.Describe()
		}
	}
	return ""
}
