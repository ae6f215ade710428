package plan

import (
	"time"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/agent/object"
	"github.com/slipway/slipway/internal/controller/conditions"
	"github.com/slipway/slipway/internal/phrase"
)

// reportEvery is how often a report is made anew. No watch sees objects that Slipway has not marked.
const reportEvery = time.Minute

func (p *planner) reportsOnly() bool {
	return p.Work.Spec.Mode.Applies() && p.Work.Spec.Apply.ReportsOnly()
}

// report reads and compares everything, and changes nothing.
func (p *planner) report() Step {
	if reads := p.each(func(item *Item) (Action, bool) { return Action{Verb: Read}, !item.Fresh }); len(reads) > 0 {
		return p.act(reads)
	}
	if diffs := p.each(func(item *Item) (Action, bool) {
		return p.diff(item, item.Manifest != nil && item.Live != nil)
	}); len(diffs) > 0 {
		return p.act(diffs)
	}
	for _, item := range p.Items {
		if item.Problem.Reason == v1alpha1.ReasonRetrying {
			return p.conclude(about(item, item.Problem))
		}
	}
	if differing := p.differing(); len(differing) > 0 {
		return p.conclude(conditions.Causef(v1alpha1.ReasonReported, "Nothing was changed, and there are differences in %s", phrase.Names(differing)))
	}
	return p.conclude(conditions.Causef(v1alpha1.ReasonReported, "Nothing was changed, and nothing differs"))
}

// drifts compares the objects that were edited, where edits are to be left.
func (p *planner) drifts() []Action {
	if p.Work.Spec.Apply.WhenToApply != v1alpha1.ApplyIfNotDrifted {
		return nil
	}
	return p.each(func(item *Item) (Action, bool) {
		isEdited := item.Manifest != nil && item.Live != nil && !item.Live.Terminating && !p.isChange(item) && !p.inSync(item) && p.isOurs(item)
		return p.diff(item, isEdited && !p.hasStaleOverlay(item))
	})
}

func (p *planner) diff(item *Item, isDue bool) (Action, bool) {
	if !isDue || item.Diffed {
		return Action{}, false
	}
	overlay := Overlay{Scaling: p.scaling(item), Earlier: item.Live.Earlier, FormerTargets: p.formerTargets(item)}
	if item.Live.InPlace != nil {
		overlay.Pods = p.podSteering(item)
	}
	return Action{Verb: Diff, Overlay: overlay}, true
}

// Unappliable is the difference of an object that the server would refuse the manifest for.
func Unappliable(item *Item, refusal string) v1alpha1.Difference {
	difference := v1alpha1.Difference{ObjectReference: item.ObjectReference, ValueInHub: phrase.Shorten("(refused: "+refusal+")", object.MaxDifferenceText)}
	if item.Live != nil {
		difference.ValueInMember = object.Present
	}
	return difference
}

// differencesOf also has, in a report, the objects that would be refused, created or pruned.
func (p *planner) differencesOf(item *Item) []v1alpha1.Difference {
	switch {
	case !p.reportsOnly():
	case item.Manifest != nil && !item.Problem.IsZero():
		return []v1alpha1.Difference{Unappliable(item, item.Problem.Message)}
	case !item.Fresh:
	case item.Manifest != nil && item.Live == nil && !p.hasRun(item):
		return []v1alpha1.Difference{{ObjectReference: item.ObjectReference, ValueInHub: object.Present}}
	case item.Manifest == nil && item.Entry.HookAt == 0 && !p.isGoneOrTerminating(item) && p.whyNotPruned(item) == "":
		return []v1alpha1.Difference{{ObjectReference: item.ObjectReference, ValueInMember: object.Present}}
	}
	return item.Differences
}

func (p *planner) differences() []v1alpha1.Difference {
	var differences []v1alpha1.Difference
	for _, item := range p.Items {
		differences = append(differences, p.differencesOf(item)...)
	}
	return differences
}

// differing describes the objects that have differences.
func (p *planner) differing() []string {
	var described []string
	for _, item := range p.Items {
		if len(p.differencesOf(item)) > 0 {
			described = append(described, item.Describe())
		}
	}
	return described
}
