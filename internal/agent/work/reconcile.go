package work

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/agent/apply"
	"github.com/slipway/slipway/internal/agent/inventory"
	"github.com/slipway/slipway/internal/agent/work/plan"
	"github.com/slipway/slipway/internal/controller/planning"
	"github.com/slipway/slipway/internal/controller/wiring"
)

// watchSyncTimeout is how long a Work waits for a new watch of its objects.
const watchSyncTimeout = 3 * time.Second

type reconciler struct {
	Environment
	memories memories
	seen     *seenWorks
}

// pass is one reconcile of one Work.
type pass struct {
	*reconciler
	memory    *memory
	state     *plan.State
	inventory *inventory.Inventory
	applier   apply.Applier
	// reads has an element for each item. Only that item's actions touch it.
	reads     map[*plan.Item]*read
	confirmed bool
	// hasNewRender is set until the Inventory records the render that the memory holds.
	hasNewRender bool
}

// Reconcile calls the planner and carries out its step, again and again, until a step has a Conclusion.
func (r *reconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	work, err := r.findWork(ctx, request.Name)
	if err != nil {
		return reconcile.Result{}, err
	}
	if work == nil { // A vanished Work deletes none of its objects.
		r.memories.Delete(request.Name)
		return reconcile.Result{}, errors.Join(r.Placed.Track(request.Name, nil), r.deleteStrayRenders(ctx, request.Name), r.deleteRuns(ctx, request.Name))
	}
	// A watch that is still syncing wakes the Work when it is done. Waiting for it saves a read of every object.
	if syncedBy := r.Placed.FillingSince(work.Name).Add(watchSyncTimeout); r.Clock.Now().Before(syncedBy) {
		return wiring.WakeAt(syncedBy, r.Clock), nil
	}
	p, err := r.observe(ctx, work)
	if err != nil {
		return reconcile.Result{}, err
	}
	for {
		plan.Repin(p.state, r.Clock.Now())
		step := plan.Plan(p.state, r.Clock.Now())
		if err := p.take(ctx, step); err != nil {
			return reconcile.Result{}, err
		}
		if step.Conclusion != nil {
			return p.conclude(ctx, step.Conclusion)
		}
	}
}

func (r *reconciler) findWork(ctx context.Context, name string) (*v1alpha1.Work, error) {
	return wiring.Find[v1alpha1.Work](ctx, r.Hub, client.ObjectKey{Namespace: v1alpha1.MemberNamespace(r.Cluster), Name: name})
}

func (p *pass) take(ctx context.Context, step plan.Step) error {
	var writes []planning.Action
	if step.Record != nil {
		writes = p.inventory.Writes(*step.Record)
	}
	if len(writes) > 0 || len(step.Actions) > 0 && step.Actions[0].Verb.Writes() {
		if err := p.confirm(ctx); err != nil {
			return err
		}
	} else {
		p.confirmed = false
	}
	if step.Record != nil {
		if err := p.store(ctx, *step.Record, writes); err != nil {
			return err
		}
	}
	actions := p.readByListing(ctx, step.Actions)
	defer p.rememberRepairs(actions)
	return p.Runner.Each(ctx, len(actions), func(ctx context.Context, i int) error { return p.act(ctx, actions[i]) })
}

// rememberRepairs keeps the repairs that the actions made, even if the pass then fails.
func (p *pass) rememberRepairs(actions []plan.Action) {
	for _, action := range actions {
		if item := action.Item; action.Repairs && !item.Repairs.At.Before(p.state.StartedAt) {
			p.memory.unreported = plan.WithRepairs(p.memory.unreported, item.LastRepair())
		}
	}
	p.state.Unreported = p.memory.unreported
}

// store writes the Inventory. The renders that it names are stored before it, and those that it no longer names are deleted after it.
func (p *pass) store(ctx context.Context, record inventory.Record, writes []planning.Action) error {
	before, after := storedDigests(p.inventory.Record().Lifecycle), storedDigests(record.Lifecycle)
	if err := p.storeContent(ctx, record); err != nil {
		return err
	}
	first := min(1, len(writes))
	for _, together := range [][]planning.Action{writes[:first], writes[first:]} {
		if err := p.Member.DoAll(ctx, p.Runner, together); err != nil {
			return err
		}
	}
	for _, write := range writes {
		p.inventory.Stored(write.Object.(*v1alpha1.Inventory))
	}
	if record.Lifecycle != nil && p.inventory.Record().Lifecycle == nil {
		return errors.New("the API server dropped status.lifecycle from the Inventory; upgrade this cluster's CRDs of Slipway")
	}
	p.state.Stored(record)
	p.state.Lifecycle, p.hasNewRender = record.Lifecycle, false
	if before.Equal(after) {
		return nil
	}
	return p.renderStore(p.state.Work.Name).keepOnly(ctx, after)
}

// confirm checks that the Inventory is unchanged on the API server. It runs after objects are read and before they are written.
// The Inventory's sequence stops the agent from following an old Work, and each write is conditional on what was read. So an
// agent that another replica has replaced cannot undo that replica's changes.
// It also confirms the Work with the hub in two cases: when there is no Inventory yet, and before a removal, which the hub
// can cancel without changing the sequence.
func (p *pass) confirm(ctx context.Context) error {
	if p.confirmed {
		return nil
	}
	if !p.inventory.Exists() || p.state.Work.Spec.Mode == v1alpha1.ModeRemove {
		if err := p.Hub.Confirm(ctx, p.state.Work); err != nil {
			return err
		}
	}
	err := p.Member.DoAll(ctx, p.Runner, p.inventory.Confirmations())
	p.confirmed = err == nil
	return err
}

func (p *pass) conclude(ctx context.Context, conclusion *plan.Conclusion) (reconcile.Result, error) {
	work := p.state.Work
	p.memory.repairs, p.memory.interruptions = conclusion.Repairs, conclusion.Status.Interruptions
	if conclusion.HooksRechecked {
		p.memory.recheckHooksAt = time.Time{}
	}
	var kinds []schema.GroupVersionKind
	if conclusion.Forget {
		if err := p.forgetRenders(ctx); err != nil {
			return reconcile.Result{}, err
		}
		for _, deletion := range p.inventory.Deletions() {
			if err := p.Member.Do(ctx, deletion); err != nil {
				return reconcile.Result{}, err
			}
		}
	} else {
		kinds = p.kindsPresent()
	}
	if err := p.Placed.Track(work.Name, kinds); err != nil {
		return reconcile.Result{}, err
	}
	analysisErr := p.analyse(ctx, conclusion)
	if !equality.Semantic.DeepEqual(work.Status, conclusion.Status) {
		action := planning.Action{Verb: planning.UpdateStatus, Object: work}
		if work.CurrentVerdict() != conclusion.Status.Verdict {
			action.Reason = fmt.Sprintf("%s on release %d: %s", conclusion.Status.Verdict, work.Spec.Release.Number, conclusion.Status.Ready().Message)
		}
		work.Status = conclusion.Status
		if err := p.Hub.Do(ctx, action); err != nil {
			return reconcile.Result{}, err
		}
	}
	if p.memory.unreported = conclusion.Unreported; analysisErr != nil {
		return reconcile.Result{}, analysisErr
	}
	return wiring.WakeAt(conclusion.Wake, p.Clock), nil
}

// kindsPresent are those to watch. A kind of which no object is there may not
// be served at all; the Work is then being retried, or waits for a CRD that is watched.
// A Job that has removed itself counts too, since one of its name may yet appear.
func (p *pass) kindsPresent() []schema.GroupVersionKind {
	var kinds []schema.GroupVersionKind
	for _, item := range p.state.Items {
		present := item.Live != nil || item.Manifest != nil && item.Manifest.RemovesItself && !item.Unresolved
		if kind := item.GroupVersionKind(); present && !item.Gone && !slices.Contains(kinds, kind) {
			kinds = append(kinds, kind)
		}
	}
	for _, h := range p.state.Hooks {
		if kind := h.GroupVersionKind(); h.ObjectReference == p.state.Lifecycle.Hooks.Running && !h.Unresolved && !slices.Contains(kinds, kind) {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}
