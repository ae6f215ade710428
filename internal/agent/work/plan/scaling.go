package plan

import (
	"slices"
	"time"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/agent/object"
	"github.com/slipway/slipway/internal/controller/conditions"
)

// scaledObjectPoll is how often a workload that a ScaledObject holds is looked at. Those are not watched.
const scaledObjectPoll = time.Minute

// findScalings says who scales each workload. An autoscaler that has been pruned does not, whatever a cache says.
func (p *planner) findScalings() map[v1alpha1.ObjectReference]object.Scaling {
	scalings := map[v1alpha1.ObjectReference]object.Scaling{}
	note := func(autoscalers ...object.Autoscaler) {
		for _, autoscaler := range autoscalers {
			if item := p.item(autoscaler.ObjectReference); item == nil || !item.Gone {
				scalings[autoscaler.Target] = max(scalings[autoscaler.Target], autoscaler.Scaling)
			}
		}
	}
	note(p.Bundle.Autoscalers...)
	note(p.Autoscalers...)
	for _, item := range p.Items {
		note(item.ScaledObjects...)
		if emptied := item.scalesDown(); emptied != "" && p.handsBack(item) == nil {
			note(object.Autoscaler{ObjectReference: item.ObjectReference, Target: object.DeploymentNamed(item.Namespace, emptied), Scaling: object.ScaledToZero})
		}
	}
	return scalings
}

// scalesDown is the Deployment whose replicas a Rollout on the cluster sets, if any.
func (i *Item) scalesDown() string {
	if i.Live == nil || i.Live.Workload == nil {
		return ""
	}
	return i.Live.Workload.ScalesDown
}

func (p *planner) scaling(item *Item) object.Scaling { return p.scalings()[item.ObjectReference] }

// hasItsReplicas reports whether a live object's count is the manifest's, or rightly another.
func (p *planner) hasItsReplicas(item *Item) bool {
	wanted, live := item.Manifest.Replicas, item.Live.Replicas
	switch {
	case wanted == nil || live != nil && *live == *wanted:
		return true
	case p.scaling(item) == object.Scaled:
		return live == nil || *live > 0
	}
	return p.scaling(item) == object.ScaledToZero
}

// autoscalerSearches look for a ScaledObject before an apply changes a count. A paused one has no HorizontalPodAutoscaler.
func (p *planner) autoscalerSearches() []Action {
	return p.each(func(item *Item) (Action, bool) {
		if item.Manifest == nil || item.Live == nil || item.Live.Replicas == nil || item.Searched || p.inSync(item) {
			return Action{}, false
		}
		return Action{Verb: FindScaledObjects}, p.scaling(item) != object.ScaledToZero && (*item.Live.Replicas == 0 || !p.hasItsReplicas(item))
	})
}

// predecessor is the workload whose count an autoscaled one starts from, if any.
func (p *planner) predecessor(item *Item) v1alpha1.ObjectReference {
	if !object.IsWorkload(item.GroupKind()) || !p.isChange(item) {
		return v1alpha1.ObjectReference{}
	}
	for _, wanted := range p.Bundle.Autoscalers {
		i := slices.IndexFunc(p.Autoscalers, func(live object.Autoscaler) bool { return live.ObjectReference == wanted.ObjectReference })
		if wanted.Target == item.ObjectReference && i >= 0 && p.Autoscalers[i].Target != wanted.Target {
			return p.Autoscalers[i].Target
		}
	}
	isScaled := p.scaling(item) != object.NotScaled
	for _, other := range p.leaving() {
		if p.handsBack(other) == item && (isScaled || item.Manifest.Replicas == nil) {
			return other.ObjectReference
		}
	}
	template, hasTemplate := p.Bundle.Templates[item.ObjectReference]
	switch {
	case item.Live != nil:
	case hasTemplate && (isScaled || item.Manifest.Replicas == nil && p.scalings()[template] != object.NotScaled):
		return template
	case isScaled:
		for _, other := range p.leaving() {
			if other.Name == item.Name && other.Namespace == item.Namespace && object.IsWorkload(other.GroupKind()) {
				return other.ObjectReference
			}
		}
	}
	return v1alpha1.ObjectReference{}
}

// isScaling reports whether a workload that was healthy has lost no pod, and only has another count to reach.
func (p *planner) isScaling(item *Item) bool {
	workload, had := item.Live.Workload, item.Entry.Replicas
	return object.IsWorkload(item.GroupKind()) && workload != nil && p.hasBeenHealthy() && !item.PodProblem.PreventsRunning() &&
		workload.Wanted != had && workload.Ready >= min(workload.Wanted, had)
}

// scaleUpWait is the wait for a Rollout that is being deleted, and first scales its Deployment up again.
func (p *planner) scaleUpWait(item *Item) v1alpha1.Cause {
	if item.scalesDown() == "" || !item.Live.Terminating {
		return v1alpha1.Cause{}
	}
	return conditions.Causef(v1alpha1.ReasonWaitingForDeletion, "is being deleted, and waits for the Deployment %s to have its pods again", item.scalesDown())
}

// noteReplicas records the counts at which the cluster is healthy.
func (p *planner) noteReplicas(entries map[v1alpha1.ObjectReference]v1alpha1.InventoryEntry) {
	for _, item := range p.Items {
		if entry, listed := entries[item.ObjectReference]; listed && item.Manifest != nil && item.Live != nil && item.Live.Workload != nil && object.IsWorkload(item.GroupKind()) {
			entry.Replicas = item.Live.Workload.Wanted
			entries[item.ObjectReference] = entry
		}
	}
}
