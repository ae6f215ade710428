package plan

import (
	"cmp"
	"slices"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/agent/object"
	"github.com/slipway/slipway/internal/controller/conditions"
	"github.com/slipway/slipway/internal/objects/route"
)

// This file keeps requests served, and protected, while objects replace each other.

// marks tell the gateway and the Rollout controller which objects have left the release,
// so that those give way to their replacements. Nothing is unmarked before all is marked.
func (p *planner) marks() []Action {
	if p.Work.Spec.Mode.Removes() {
		return nil
	}
	if marks := p.eachLeaving(func(item *Item) (Action, bool) {
		return Action{Verb: MarkLeaving, Reason: "Marked as leaving"}, object.HeedsLeaving(item.GroupKind()) && !item.Live.Leaving && !p.wasAdoptedSince(item)
	}); len(marks) > 0 {
		return p.onFresh(marks)
	}
	return p.onFresh(p.each(func(item *Item) (Action, bool) {
		return Action{Verb: UnmarkLeaving, Reason: "Is no longer leaving"}, item.Live != nil && item.Live.Leaving && (item.Manifest != nil || p.wasAdoptedSince(item)) && p.isOurs(item)
	}))
}

// gatewayWaits are the first objects that the gateway has not yet accepted. Each is nil if there is none.
type gatewayWaits struct{ plugin, binding, gateway *Item }

func (p *planner) findGatewayWaits() (waits gatewayWaits) {
	replacesGateway := false
	for _, item := range p.leaving() {
		replacesGateway = replacesGateway || object.IsGateway(item.GroupKind())
		if object.HeedsLeaving(item.GroupKind()) && !item.Live.Leaving && item.Problem.Reason.IsInProgress() {
			waits.plugin = item
		}
	}
	for _, item := range p.Items {
		kind := item.GroupKind()
		// A release that defines these kinds may bring the gateway too, in a later tier.
		if _, defined := p.Bundle.Definitions[kind]; item.Manifest == nil || item.Manifest.Ignored || defined || !object.HeedsLeaving(kind) {
			continue
		}
		isHealthy := p.isApplied(item) && item.Live.Health.IsZero()
		isSeen := isHealthy || p.isApplied(item) && item.Live.Observed
		switch {
		case object.IsPlugin(kind) && (!isSeen || item.Live.Health.Reason == v1alpha1.ReasonObjectFailed):
			waits.plugin = item
		case object.IsBinding(kind) && !isSeen:
			waits.binding = item
		case object.IsGateway(kind) && !isHealthy && replacesGateway && !p.isLate():
			waits.gateway = item
		}
	}
	return waits
}

func (p *planner) isApplied(item *Item) bool { return item.Live != nil && p.inSync(item) }

// gatewayWait holds back what names a plugin until the gateway can run it, and a route until its bindings are in force.
func (p *planner) gatewayWait(item *Item) v1alpha1.Cause {
	var awaited *Item
	switch kind := item.GroupKind(); {
	case route.Is(kind):
		awaited = cmp.Or(p.gatewayWaits().plugin, p.gatewayWaits().binding, p.gatewayWaits().gateway)
	case object.IsBinding(kind), item.Manifest.NamesPlugins:
		awaited = p.gatewayWaits().plugin
	}
	if awaited == nil || awaited == item {
		return v1alpha1.Cause{}
	}
	return conditions.Causef(v1alpha1.ReasonNotReady, "waits for the gateway to accept %s", awaited.Describe())
}

// startingWorkloads are the wanted workloads that have yet to be created, or are not healthy and are younger
// than a leaving one that still serves. They are waited for during half of the deadline.
func (p *planner) findStartingWorkloads() []*Item {
	var serving []*Item
	for _, item := range p.leaving() {
		if object.IsWorkload(item.GroupKind()) && item.Live.Workload.Ready > 0 {
			serving = append(serving, item)
		}
	}
	if len(serving) == 0 || p.isLate() {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(p.Items), func(item *Item) bool {
		if item.Manifest == nil || !object.IsWorkload(item.GroupKind()) {
			return true
		}
		return item.Live != nil && !item.Live.Terminating && (item.Live.Health.IsZero() || p.arePodsRefused(item) ||
			!slices.ContainsFunc(serving, func(old *Item) bool { return !item.Live.CreatedAt.Before(old.Live.CreatedAt) }))
	})
}

// trafficWait keeps a route or a Service on the pods that it has, until their replacements are ready. It holds back no
// later tier, since those pods are in one.
func (p *planner) trafficWait(item *Item) v1alpha1.Cause {
	live := item.Live
	if live == nil || !p.isChange(item) || !route.Is(item.GroupKind()) && (live.Steered || live.Selector == "" || live.Selector == item.Manifest.Selector) {
		return v1alpha1.Cause{}
	}
	for _, workload := range p.startingWorkloads() {
		if live := workload.Live; live == nil || live.Terminating || live.Workload.Ready < max(1, live.Workload.Wanted) {
			return conditions.Causef(v1alpha1.ReasonNotReady, "waits for the pods of %s", workload.Describe())
		}
	}
	return v1alpha1.Cause{}
}

// steeredAway is the wait for a Service that still selects the pods of a Rollout which is being pruned. The release's own pods get no requests until that ends.
func (p *planner) steeredAway() v1alpha1.Cause {
	for _, item := range p.Items {
		if item.Manifest == nil {
			continue
		}
		if rollout := p.steererOfService(item); rollout != nil && rollout.Manifest == nil && !p.isGone(rollout) && p.whyNotPruned(rollout) == "" {
			return about(rollout, cmp.Or(rollout.Problem, conditions.Causef(v1alpha1.ReasonNotReady, "is being pruned, and still steers %s", item.Describe())))
		}
	}
	return v1alpha1.Cause{}
}

// steererOfService is the Rollout that steers a Service, if it is one of this Work's.
func (p *planner) steererOfService(item *Item) *Item {
	if item.Live == nil || item.Live.SteeredBy == "" {
		return nil
	}
	return p.item(v1alpha1.ObjectReference{Group: v1alpha1.Group, Kind: "Rollout", Namespace: item.Namespace, Name: item.Live.SteeredBy})
}

// formerTargets are those that a PluginBinding must go on protecting: they have left the release, and still serve.
func (p *planner) formerTargets(item *Item) []v1alpha1.BindingTargets {
	if item.Live == nil || item.Live.Binding == nil {
		return nil
	}
	var former []v1alpha1.BindingTargets
	for _, targets := range append(slices.Clone(item.Live.Binding.Former), item.Live.Binding.Targets) {
		if p.namesLeaving(item, targets) && !slices.Contains(former, targets) {
			former = append(former, targets)
		}
	}
	return former
}

func (p *planner) namesLeaving(binding *Item, targets v1alpha1.BindingTargets) bool {
	return slices.ContainsFunc(object.TargetsIn(binding.Namespace, targets), func(reference v1alpha1.ObjectReference) bool {
		target := p.item(reference)
		return target != nil && target.Manifest == nil && (!target.Fresh || !p.isGoneOrTerminating(target))
	})
}

// earlierRevisions are those for which a steered Service keeps the selector and ports that
// it has. A change of its manifest is for no revision that came before, until
// the Rollout shows that the same release has left its pods as they are.
func (p *planner) earlierRevisions(item *Item, changing bool) []string {
	steerer := p.steererOfService(item)
	if steerer == nil {
		return nil
	}
	revisions := slices.Clone(item.Live.Earlier)
	if changing && steerer.Live != nil {
		revisions = append(revisions, steerer.Live.Revisions...)
	}
	switch rollout := p.rollout(steerer); {
	case rollout == nil || rollout.Reason == v1alpha1.ReasonWaitingForInput:
		return revisions
	case rollout.Phase == v1alpha1.RolloutHealthy && !slices.ContainsFunc(p.Items, p.isUnappliedRoute):
		return nil
	default:
		return slices.DeleteFunc(revisions, func(revision string) bool { return revision == rollout.Attempt.Revision })
	}
}

// steerers are the Rollouts beside a Service or route that is gone, and that they may have steered.
func (p *planner) steerers(item *Item) []string {
	if item.Live != nil || !object.IsService(item.GroupKind()) && !route.Is(item.GroupKind()) {
		return nil
	}
	var names []string
	for _, other := range p.Items {
		// One that was pruned has lost its entry, but its Rollout may have outlasted it.
		wasPlaced := item.Entry.UID != "" || other.Live != nil && slices.Contains(other.Live.SavedSteering, item.Name)
		if wasPlaced && object.IsRollout(other.GroupKind()) && other.Namespace == item.Namespace {
			names = append(names, other.Name)
		}
	}
	return names
}

func (p *planner) isUnappliedRoute(item *Item) bool {
	return item.Manifest != nil && route.Is(item.GroupKind()) && !p.inSync(item)
}

// hasStaleOverlay reports whether an object still has targets, revisions or a partition that it needs no more.
func (p *planner) hasStaleOverlay(item *Item) bool {
	live := item.Live
	if live.Binding != nil {
		return slices.ContainsFunc(live.Binding.Former, func(targets v1alpha1.BindingTargets) bool { return !p.namesLeaving(item, targets) })
	}
	return p.lacksPodSteering(item) || len(live.Earlier) > 0 && len(p.earlierRevisions(item, false)) < len(live.Earlier)
}
