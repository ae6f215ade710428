package plan

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/agent/inventory"
	"github.com/slipway/slipway/internal/agent/object"
	"github.com/slipway/slipway/internal/control"
)

// Verb is what to do with an object.
type Verb string

// The verbs. Read, Compare and Diff write nothing.
const (
	// Read sets Live, Fresh and Holder.
	Read Verb = "read"
	// Compare sets Matches, or the Problem NotOurs.
	Compare Verb = "compare"
	// Diff sets Diffed and Differences.
	Diff Verb = "diff"
	// EnsureNamespace creates the item's namespace if it is missing, and sets NamespaceEnsured.
	EnsureNamespace Verb = "ensure namespace"
	// Apply sets Live and Applied.
	Apply Verb = "apply"
	// LetJobGo gives a Job its time to live, and sets LetGo.
	LetJobGo Verb = "let go"
	// Command gives a Rollout the Commands, and sets Live.
	Command Verb = "command"
	// HandOver names the Work To as the owner, and sets Released.
	HandOver Verb = "hand over"
	// Prune deletes, and sets Released.
	Prune Verb = "prune"
)

// Writes reports whether the verb changes the cluster.
func (v Verb) Writes() bool { return v != Read && v != Compare && v != Diff }

// Action is one thing to do to one object. If it fails it sets the item's Problem.
type Action struct {
	Verb   Verb
	Item   *Item
	Reason string

	// Verify asks Apply to write only if a dry run shows a difference.
	Verify bool
	// Expected tells Apply which refusals the release itself is about to mend.
	Expected Expected
	// To is the Work that HandOver is for.
	To string
	// Commands are what Command gives.
	Commands v1alpha1.RolloutCommands
}

// Expected is what a release provides for one of its objects.
type Expected struct {
	Namespace bool
	Kind      bool
	// Schema is set just after the kind's CRD has changed, when the server may
	// still be validating against the old one.
	Schema bool
}

// Step is what to do next.
type Step struct {
	// Record, if set, is to be stored before anything else.
	Record *inventory.Record
	// Actions are independent. Plan is called again after them.
	Actions []Action
	// Conclusion ends the pass. It is set if and only if there are no actions.
	Conclusion *Conclusion
}

// Conclusion is the end of a pass.
type Conclusion struct {
	// Forget asks for the Inventory to be deleted, before the status is written.
	Forget bool
	Status v1alpha1.WorkStatus
	// Wake is when to look again even if nothing changes, if at all.
	Wake time.Time
}

type planner struct {
	*State
	now time.Time
	// wantedUIDs is made on first use.
	wantedUIDs sets.Set[types.UID]
}

// Plan returns the next step of a pass. It does not change state.
func Plan(state *State, now time.Time) Step {
	p := &planner{State: state, now: now}
	switch {
	case p.Work.Spec.Sequence < p.Record.Sequence:
		return p.standStill(control.Findf(v1alpha1.ReasonStaleSequence,
			"This cluster has had a later order than the hub knows of, as when the hub is restored from a backup; it keeps what it has until the next `slipway release %s`",
			p.placement()))
	case p.PausedBy != "":
		return p.standStill(control.Findf(v1alpha1.ReasonPaused,
			"Inventory %s is paused; remove %s from it to go on", p.PausedBy, v1alpha1.PausedAnnotation))
	case !p.Unreadable.IsZero():
		return p.conclude(p.Unreadable)
	case p.reportsOnly():
		return p.report()
	}

	for _, next := range []func() []Action{p.reads, p.comparisons, p.drifts, p.jobReleases, p.handovers, p.applies, p.commands} {
		if actions := next(); len(actions) > 0 {
			return p.act(actions)
		}
	}
	finding := p.assess()
	if finding.Standing() == control.Settled {
		if actions := p.prunes(); len(actions) > 0 {
			return p.act(actions)
		}
	}
	return p.conclude(finding)
}

// act records the intent first, if the actions write and it is not yet recorded.
func (p *planner) act(actions []Action) Step {
	step := Step{Actions: actions}
	if actions[0].Verb.Writes() {
		if record := p.record(); p.changesIntent(record) {
			step.Record = &record
		}
	}
	return step
}

// item is nil if there is none.
func (p *planner) item(reference v1alpha1.ObjectReference) *Item {
	if i, found := slices.BinarySearchFunc(p.Items, reference, (*Item).Compare); found {
		return p.Items[i]
	}
	return nil
}

// each gathers the actions that choose returns for items that have no problem.
func (p *planner) each(choose func(*Item) (Action, bool)) []Action {
	var actions []Action
	for _, item := range p.Items {
		if !item.Problem.IsZero() || item.Released {
			continue
		}
		if action, ok := choose(item); ok {
			action.Item = item
			actions = append(actions, action)
		}
	}
	return actions
}

// ofTier keeps the actions of the one tier that pick (min or max) chooses.
func (p *planner) ofTier(actions []Action, pick func(a, b object.Tier) object.Tier) []Action {
	if len(actions) == 0 {
		return nil
	}
	tier := p.tier(actions[0].Item)
	for _, action := range actions {
		tier = pick(tier, p.tier(action.Item))
	}
	var chosen []Action
	for _, action := range actions {
		if p.tier(action.Item) == tier {
			chosen = append(chosen, action)
		}
	}
	return chosen
}

func (p *planner) tier(item *Item) object.Tier {
	switch item.hook() {
	case v1alpha1.HookPre:
		return object.TierPreHooks
	case v1alpha1.HookPost:
		return object.TierPostHooks
	}
	return p.Bundle.TierOf(item.GroupKind())
}

func (p *planner) placement() string {
	_, placement := v1alpha1.SplitWorkName(p.Work.Name)
	return placement
}
