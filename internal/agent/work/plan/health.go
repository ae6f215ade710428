package plan

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/agent/object"
	"github.com/slipway/slipway/internal/controller/conditions"
	"github.com/slipway/slipway/internal/phrase"
)

// objectsHealth is the health of all the wanted objects together.
func (p *planner) objectsHealth() v1alpha1.Cause {
	if p.Work.Spec.Mode.Removes() {
		return conditions.Causef(v1alpha1.ReasonRemoved, "Removed")
	}
	causes := p.objectCauses()
	worst := conditions.Worst(append([]v1alpha1.Cause{p.NamespaceProblem}, causes...))
	switch drifted := p.differing(); {
	case worst.IsZero() && p.Work.Spec.Mode == v1alpha1.ModeRestore:
		return conditions.Causef(v1alpha1.ReasonRestored, "What was adopted is as it was before")
	case worst.IsZero() && p.repairConflict() != "":
		return conditions.Causef(v1alpha1.ReasonDrifted, "Healthy, but %s", p.repairConflict())
	case worst.IsZero() && len(drifted) > 0:
		return conditions.Causef(v1alpha1.ReasonDrifted, "Healthy, with edits left on %s, since whenToApply is IfNotDrifted", phrase.Names(drifted))
	case worst.IsZero():
		return conditions.Causef(v1alpha1.ReasonHealthy, "%s in place and healthy", phrase.Count(len(p.Bundle.Manifests), "object"))
	case worst.Reason == v1alpha1.ReasonNotReady && len(causes) > 1:
		worst.Message += fmt.Sprintf(" (and %d more)", len(causes)-1)
	}
	return worst
}

// objectCauses has one for each object that is not healthy.
func (p *planner) objectCauses() []v1alpha1.Cause {
	// The groups of causes are in order of priority. What blocks an apply comes first, since it often causes the other problems.
	var obstacles, others, canaries, last, scaling []v1alpha1.Cause
	for _, item := range p.Items {
		var cause v1alpha1.Cause
		causes := &others
		if item.Manifest == nil {
			cause = cmp.Or(p.restoreWait(item), p.scaleUpWait(item))
		} else if cause = p.obstacle(item); cause.Reason == v1alpha1.ReasonNotReady || cause.Reason == v1alpha1.ReasonWaitingForKind && p.isHeld(item) {
			causes = &last // It waits for another object, whose cause is more useful.
		} else if !cause.IsZero() {
			causes = &obstacles
		} else {
			switch cause = p.health(item); {
			case isCanaryWait(cause.Reason):
				causes = &canaries
			case cause.Reason == v1alpha1.ReasonScaling:
				causes = &scaling
			// A route that a Rollout steers is briefly unready at each change of weight, and the Rollout's own cause is more useful.
			case item.hook() != v1alpha1.HookPre && !p.inSync(item), item.Live != nil && item.Live.Steered:
				causes = &last
			case item.hook() == v1alpha1.HookPre:
				causes = &obstacles
			}
		}
		if !cause.IsZero() {
			*causes = append(*causes, about(item, cause))
		}
	}
	return slices.Concat(obstacles, others, canaries, last, scaling)
}

// unhealthy lists the objects that are not healthy, and counts them.
func (p *planner) unhealthy() (listed []v1alpha1.UnhealthyObject, count int32) {
	const maxMessageLength = 256
	causes := p.objectCauses()
	for _, cause := range causes[:min(len(causes), v1alpha1.MaxUnhealthy)] {
		cause = conditions.Bounded(cause)
		entry := v1alpha1.UnhealthyObject{ObjectReference: cause.Object, Reason: cause.Reason, PodReason: cause.Pod.Reason}
		if cause.Reason != v1alpha1.ReasonNotReady && cause.Reason != v1alpha1.ReasonScaling && !object.IsRollout(cause.Object.GroupKind()) {
			entry.Message = phrase.Shorten(cause.Message, maxMessageLength)
		}
		for _, previous := range p.Work.Status.Unhealthy {
			if previous.ObjectReference == entry.ObjectReference && previous.Reason == entry.Reason && sameError(previous.Message, entry.Message) {
				entry.Message = previous.Message
			}
		}
		listed = append(listed, entry)
	}
	return listed, int32(len(causes))
}

// about makes a cause name its object.
func about(item *Item, cause v1alpha1.Cause) v1alpha1.Cause {
	cause.Object, cause.Hook = item.ObjectReference, item.hook()
	return cause
}

func (p *planner) health(item *Item) v1alpha1.Cause {
	live := item.Live
	switch {
	case p.repairWaits(item) && (live == nil || item.Repairs.changesPods()):
		return v1alpha1.Cause{Reason: v1alpha1.ReasonNotReady, Message: item.Repairs.describe()}
	case !p.inSync(item) && !p.repairWaits(item):
		return cmp.Or(p.trafficWait(item), conditions.Causef(v1alpha1.ReasonNotReady, "not yet applied"))
	case live == nil: // a Job that has run and removed itself
		if item.Entry.Outcome == v1alpha1.JobFailed && !item.Manifest.Ignored {
			return conditions.Causef(v1alpha1.ReasonObjectFailed, "failed, and has since removed itself")
		}
		return v1alpha1.Cause{}
	case live.Terminating && (!item.Manifest.RemovesItself || live.Outcome == ""):
		return Terminating(live)
	case live.UnusedClass != "" && item.BindsLate:
		return v1alpha1.Cause{}
	}
	cause := cmp.Or(p.rolloutHealth(item), live.Health, live.Reported.Lacks(item.Columns))
	switch {
	case cause.Reason == v1alpha1.ReasonObjectFailed && p.failedEarlier(item):
		cause.Reason = v1alpha1.ReasonNotReady
	case cause.Reason == v1alpha1.ReasonNotReady && p.isScaling(item):
		cause.Reason = v1alpha1.ReasonScaling
	}
	if !cause.IsZero() && item.Repairs.Count > immediateRepairs {
		cause.Message += "; " + item.Repairs.describe()
	}
	return p.withPodProblem(cause, item)
}

// withPodProblem adds to a cause the pod that explains it. A pod that has not passed a probe
// is named only once it has had time to start, or half of the progress deadline has passed.
func (p *planner) withPodProblem(cause v1alpha1.Cause, item *Item) v1alpha1.Cause {
	if problem := item.PodProblem; !cause.IsZero() && problem.Reason != "" && (!p.now.Before(problem.From) || p.isLate()) {
		cause.Pod = problem.PodCause
	}
	return cause
}

// claimInspections find out whether a pending claim's class waits for a pod.
func (p *planner) claimInspections() []Action {
	return p.each(func(item *Item) (Action, bool) {
		return Action{Verb: Inspect}, item.Manifest != nil && item.Live != nil && item.Live.UnusedClass != "" && !item.Live.Health.IsZero() && !item.Inspected
	})
}
