package plan

import (
	"cmp"
	"slices"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/agent/inventory"
	"github.com/slipway/slipway/internal/agent/object"
	"github.com/slipway/slipway/internal/controller/conditions"
)

// Step is what to do next.
type Step struct {
	// Record, if set, is to be stored before anything else.
	Record *inventory.Record
	// Actions are independent. Plan is called again after them.
	Actions []Action
	// Conclusion ends the pass. A step without one has a Record or Actions.
	Conclusion *Conclusion
}

// Conclusion is the end of a pass.
type Conclusion struct {
	// Forget asks for the Inventory to be deleted, before the status is written.
	Forget bool
	Status v1alpha1.WorkStatus
	// Repairs are to be remembered for the next pass.
	Repairs map[v1alpha1.ObjectReference]Repairs
	// Unreported are the State's that Status does not list yet.
	Unreported []v1alpha1.Repair
	// HooksRechecked says that the State's RecheckHooksAt has been dealt with.
	HooksRechecked bool
	// Wake is when to look again even if nothing changes, if at all.
	Wake time.Time
}

// planner lasts for one call of Plan. Its function fields compute their value on first use, and cache it.
type planner struct {
	*State
	now time.Time

	wantedUIDs                          func() sets.Set[types.UID]
	leaving, holders, startingWorkloads func() []*Item
	openWave                            func() int
	lastWave, firstToPrune              func() *Item
	users                               func() map[*Item][]user
	nextVersion                         func() int64
	scalings                            func() map[v1alpha1.ObjectReference]object.Scaling
	gatewayWaits                        func() gatewayWaits
	pruneIsDelayed                      func() bool
	unblockedAt                         func() *metav1.MicroTime
}

func newPlanner(state *State, now time.Time) *planner {
	p := &planner{State: state, now: now}
	p.wantedUIDs, p.leaving, p.holders = sync.OnceValue(p.findWantedUIDs), sync.OnceValue(p.findLeaving), sync.OnceValue(p.findHolders)
	p.startingWorkloads, p.firstToPrune, p.users = sync.OnceValue(p.findStartingWorkloads), sync.OnceValue(p.findFirstToPrune), sync.OnceValue(p.findUsers)
	p.nextVersion, p.scalings = sync.OnceValue(p.findNextVersion), sync.OnceValue(p.findScalings)
	p.gatewayWaits, p.unblockedAt, p.pruneIsDelayed = sync.OnceValue(p.findGatewayWaits), sync.OnceValue(p.findUnblockedAt), sync.OnceValue(p.findPruneIsDelayed)
	p.openWave, p.lastWave = sync.OnceValue(p.findOpenWave), sync.OnceValue(p.findLastWave)
	return p
}

// Plan returns the next step of a pass. It does not change state.
func Plan(state *State, now time.Time) Step {
	p := newPlanner(state, now)
	switch {
	case p.Work.Spec.Sequence < p.Record.Sequence:
		return p.changeNothing(conditions.Causef(v1alpha1.ReasonStaleSequence,
			"This cluster has a later release than the hub knows of, as happens when the hub is restored from a backup. It keeps what it has until the next release",
		).WithRemedy(v1alpha1.Remedy{Action: v1alpha1.RemedyRelease, Name: p.placement()}))
	case p.PausedBy != "":
		return p.changeNothing(conditions.Causef(v1alpha1.ReasonPaused,
			"Inventory %s is paused; remove %s from it to go on", p.PausedBy, v1alpha1.PausedAnnotation))
	case !p.Unreadable.IsZero():
		return p.conclude(p.Unreadable)
	case p.reportsOnly():
		return p.report()
	}

	if reads := p.reads(); len(reads) > 0 {
		return p.act(reads)
	}
	if wait := p.pruneConsent(); !wait.IsZero() {
		return p.changeNothing(wait)
	}
	// These are in order of priority. The first that has anything to do is the step, and the next call starts from the top.
	for _, next := range []func() []Action{
		p.autoscalerSearches, p.comparisons, p.drifts, p.jobTTLs, p.handovers, p.marks, p.restrictionPrunes,
		p.restores, p.applies, p.commands, p.claimInspections, p.blockerPrunes, p.replacements, p.retries, p.lateHooks,
	} {
		if actions := next(); len(actions) > 0 {
			return p.act(actions)
		}
	}
	if step := p.hookStep(); !step.isZero() {
		return step
	}
	cause := p.withHooks(p.objectsHealth())
	if actions := p.prunes(cause.Reason.IsSettled()); len(actions) > 0 {
		return p.act(actions)
	}
	if step := p.helmStep(); !step.isZero() {
		return step
	}
	if cause.Reason.IsSettled() && p.Work.Spec.Mode == v1alpha1.ModeForward {
		cause = cmp.Or(p.steeredAway(), cause)
	}
	step := p.conclude(cause)
	if step.Conclusion != nil {
		step.Conclusion.HooksRechecked = p.isHookRecheckDue()
	}
	if step.Conclusion != nil && !cause.Reason.IsSettled() && !p.Work.Spec.Mode.Removes() {
		step.Conclusion.Status.Unhealthy, step.Conclusion.Status.UnhealthyCount = p.unhealthy()
	}
	return step
}

func (s Step) isZero() bool { return s.Record == nil && len(s.Actions) == 0 && s.Conclusion == nil }

// act returns a step with the actions. If they write, and the Inventory does not yet show that intent, the step stores the Inventory first.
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
func (p *planner) each(choose func(*Item) (Action, bool)) []Action { return gather(p.Items, choose) }

func gather(items []*Item, choose func(*Item) (Action, bool)) []Action {
	var actions []Action
	for _, item := range items {
		if !item.Problem.IsZero() || item.Gone {
			continue
		}
		if action, ok := choose(item); ok {
			action.Item = item
			actions = append(actions, action)
		}
	}
	return actions
}

// onFresh returns the actions if their objects have been read from the server, and otherwise those reads.
func (p *planner) onFresh(actions []Action) []Action {
	var reads []Action
	for _, action := range actions {
		if !action.Item.Fresh {
			reads = append(reads, Action{Verb: Read, Item: action.Item})
		}
	}
	if len(reads) > 0 {
		return reads
	}
	return actions
}

func (p *planner) lowestTier(actions []Action) []Action {
	return p.ofTier(actions, func(a, b object.Tier) object.Tier { return min(a, b) })
}

func (p *planner) highestTier(actions []Action) []Action {
	return p.ofTier(actions, func(a, b object.Tier) object.Tier { return max(a, b) })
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
