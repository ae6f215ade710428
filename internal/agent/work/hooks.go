package work

import (
	"cmp"
	"context"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/agent/apply"
	"github.com/slipway/slipway/internal/agent/object"
	"github.com/slipway/slipway/internal/agent/work/plan"
	"github.com/slipway/slipway/internal/objects/hook"
)

// addHooks lists the hooks of the Work's operation, in the order in which they run.
func (p *pass) addHooks() {
	state := p.state
	if state.Lifecycle == nil || !state.Unreadable.IsZero() || !state.Work.Spec.Mode.Applies() && state.Work.Spec.Mode != v1alpha1.ModeRemove {
		return
	}
	resolver := newResolver(p.Member.RESTMapper(), state.Bundle)
	items := map[*object.Manifest]*plan.Item{} // An object may be a hook of several events.
	on := func(event hook.Event) (hooks []*plan.Hook) {
		for _, manifest := range state.Bundle.Hooks {
			if !manifest.ForeignHook.On(event) || event == hook.Test && !state.Bundle.RunsTests {
				continue
			}
			if items[manifest] == nil {
				items[manifest] = resolver.wanted(manifest)
				p.reads[items[manifest]] = &read{}
			}
			hooks = append(hooks, &plan.Hook{Item: items[manifest], Event: event, Spec: manifest.ForeignHook})
		}
		slices.SortStableFunc(hooks, func(a, b *plan.Hook) int {
			return cmp.Or(cmp.Compare(a.Spec.Weight, b.Spec.Weight), object.CompareHooks(a.Manifest, b.Manifest))
		})
		return hooks
	}
	state.RecheckHooksAt = p.memory.recheckHooksAt
	operation := state.Lifecycle.Hooks.Operation
	for _, event := range plan.EventsOf(operation) {
		state.Hooks = append(state.Hooks, on(event)...)
	}
	if operation == v1alpha1.OperationInstall || operation == v1alpha1.OperationUpgrade {
		state.SyncFailHooks = on(hook.SyncFail)
	}
	for _, h := range state.Hooks {
		if p.Pods != nil && h.ObjectReference == state.Lifecycle.Hooks.Running {
			h.PodProblem = p.Pods.PodProblem(h.ObjectReference)
		}
	}
}

func (p *pass) runHook(ctx context.Context, action plan.Action, request apply.Request) error {
	object.MarkHook(request.Wanted, action.HookRun)
	return p.edit(ctx, action)(p.applier.RunHook(ctx, request))
}

// noteHookProblem has the hooks looked at again later, if a request about one has failed. It may yet take effect, or a rollback may go on without it.
func (p *pass) noteHookProblem(item *plan.Item) {
	if item.Problem.Reason == v1alpha1.ReasonRetrying && slices.ContainsFunc(p.state.Hooks, func(h *plan.Hook) bool { return h.Item == item }) {
		p.memory.recheckHooksAt = p.Clock.Now().Add(plan.MaxRequestAge)
		p.state.RecheckHooksAt = p.memory.recheckHooksAt
	}
}

// deleteHook reads the object again, since it may have a finalizer or a grace period.
func (p *pass) deleteHook(ctx context.Context, action plan.Action) error {
	if err := client.IgnoreNotFound(p.applier.Prune(ctx, p.reads[action.Item].object)); err != nil {
		return err
	}
	logChange(ctx, action.Reason, action.Item)
	return p.read(ctx, action.Item)
}
