package plan

import (
	"slices"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/agent/object"
	"github.com/slipway/slipway/internal/controller/conditions"
)

// This file is about the workloads of a Placement's spec.canaries, and the Rollouts that were made for them.

// steererOf is the Rollout of a wanted StatefulSet or DaemonSet that has a canary. It is nil for any other item.
func (p *planner) steererOf(item *Item) *Item {
	if item.Manifest == nil || item.Manifest.Canary == "" || !object.IsInPlace(item.ObjectReference) {
		return nil
	}
	return p.item(v1alpha1.ObjectReference{Group: v1alpha1.Group, Kind: "Rollout", Namespace: item.Namespace, Name: item.Manifest.Canary})
}

// podSteering is what such a workload's Rollout asks for. A version that the Rollout has not seen updates no pod.
func (p *planner) podSteering(item *Item) *object.PodSteering {
	rollout := p.steererOf(item)
	switch {
	case rollout == nil:
		return nil
	case rollout.Live == nil || rollout.Live.Asked.Digest != item.Manifest.Digest:
		return &object.PodSteering{Partition: v1alpha1.HoldAllPods}
	}
	asked, live := rollout.Live.Asked, item.Live
	steering := &object.PodSteering{Partition: int64(asked.Partition)}
	// One that was deleted during an update gets all its pods from the stable template first.
	if asked.Restore || live == nil || live.InPlace != nil && live.InPlace.Restored && (!live.InPlace.Observed || live.Workload.Made < live.Workload.Wanted) {
		steering.Template = asked.Stable
	}
	return steering
}

// lacksPodSteering reports whether a workload has yet to be applied as its Rollout asks.
func (p *planner) lacksPodSteering(item *Item) bool {
	steering := p.podSteering(item)
	return steering != nil && item.Live.InPlace != nil && !item.Live.InPlace.Follows(*steering)
}

// steersUnapplied reports whether the item is a Rollout whose workload is about to be applied. A cached one may ask for an earlier step.
func (p *planner) steersUnapplied(item *Item) bool {
	return item.Manifest.Canary != "" && object.IsRollout(item.GroupKind()) &&
		slices.ContainsFunc(p.Items, func(other *Item) bool { return p.steererOf(other) == item && !p.inSync(other) })
}

// canaryObstacle is why an object of a canary cannot be applied now, if it cannot.
func (p *planner) canaryObstacle(item *Item) v1alpha1.Cause {
	if rollout := p.steererOf(item); rollout != nil && !rollout.Fresh {
		return conditions.Causef(v1alpha1.ReasonNotReady, "waits for %s", rollout.Describe())
	}
	// An autoscaler does nothing for a Deployment that has been emptied, and only those of the release are pointed at the Rollout.
	if deployment, found := p.Bundle.Templates[item.ObjectReference]; found && item.Manifest.Canary != "" && item.Live == nil {
		for _, autoscaler := range p.Autoscalers {
			if autoscaler.Target == deployment && autoscaler.Scaling == object.Scaled && p.item(autoscaler.ObjectReference) == nil {
				return conditions.Causef(v1alpha1.ReasonConflict, "%s scales %s, and is not in the release; add it to the release, or point it at this Rollout",
					autoscaler.Describe(), deployment.Describe())
			}
		}
	}
	return v1alpha1.Cause{}
}

// handsBack is the Deployment whose canary is being turned off, if the item is its Rollout. That Deployment gets its pods
// back like any other change. So the Rollout serves until the release is healthy, and is still there if the release fails.
func (p *planner) handsBack(item *Item) *Item {
	if item.Manifest != nil || item.scalesDown() == "" || !item.Live.HasCanary {
		return nil
	}
	if deployment := p.item(object.DeploymentNamed(item.Namespace, item.scalesDown())); deployment != nil && deployment.Manifest != nil {
		return deployment
	}
	return nil
}
