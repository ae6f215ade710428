package work

import (
	"context"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/agent/apply"
	"github.com/slipway/slipway/internal/agent/object"
	"github.com/slipway/slipway/internal/agent/work/plan"
	"github.com/slipway/slipway/internal/control"
	"github.com/slipway/slipway/internal/control/wiring"
)

// maxReads is how often one pass reads an object that keeps changing under it.
const maxReads = 5

// read is the whole of a fresh object, which the planner does not need.
type read struct {
	object *unstructured.Unstructured
	count  int
}

// act takes one action and notes its result in the item. What goes wrong with
// an object is that item's Problem; an error ends the pass.
func (p *pass) act(ctx context.Context, action plan.Action) error {
	item := action.Item
	var wanted *unstructured.Unstructured
	if action.Verb == plan.Compare || action.Verb == plan.Diff || action.Verb == plan.Apply {
		wanted = item.Manifest.Render(p.state.Work.Name, item.Namespace)
		wanted.SetName(item.Name) // A hook's is not its manifest's.
	}
	live := p.reads[item].object

	var err error
	switch action.Verb {
	case plan.EnsureNamespace:
		return p.ensureNamespace(ctx, action)
	case plan.Read:
		err = p.read(ctx, item)
	case plan.Compare:
		err = p.compare(ctx, item, apply.Request{Wanted: wanted, Live: live, Autoscaled: item.Autoscaled})
	case plan.Diff:
		err = p.diff(ctx, item, apply.Request{Wanted: wanted, Live: live, Autoscaled: item.Autoscaled})
	case plan.Apply:
		err = p.apply(ctx, action, wanted)
	case plan.LetJobGo:
		err = p.letJobGo(ctx, item)
	case plan.Command:
		err = p.command(ctx, action)
	case plan.HandOver:
		err = p.release(ctx, action, p.applier.HandOver(ctx, live, action.To))
	case plan.Prune:
		err = p.release(ctx, action, p.applier.Prune(ctx, live))
	}

	switch {
	case ctx.Err() != nil:
		return fmt.Errorf("trying to %s %s: %w", action.Verb, item.Describe(), ctx.Err())
	case err == nil:
	case wiring.IsStale(err) && p.reads[item].count < maxReads:
		item.Fresh, item.Matches, item.Applied, item.LetGo, item.Resumed = false, false, false, false, true
		item.Problem, item.Live, item.Diffed = control.Finding{}, nil, false
	default:
		refused := v1alpha1.ReasonApplyRefused
		if item.Manifest == nil {
			refused = v1alpha1.ReasonPruneRefused
		}
		item.Problem = problemOf(err, refused, action.Expected)
	}
	item.Problem.Message = apply.Redact(item.Problem.Message, wanted, live)
	return nil
}

func (p *pass) note(item *plan.Item, live *unstructured.Unstructured) {
	p.reads[item].object, item.Live = live, nil
	if live != nil {
		item.Live = object.Summarise(live)
	}
}

func (p *pass) read(ctx context.Context, item *plan.Item) error {
	p.reads[item].count++
	live, err := p.applier.Read(ctx, item.GroupVersionKind(), client.ObjectKey{Namespace: item.Namespace, Name: item.Name})
	if err != nil {
		return err
	}
	p.note(item, live)
	item.Holder = ""
	if live := item.Live; live != nil && live.Owner != "" && live.Owner != p.state.Work.Name && !object.IsNamespace(item.GroupKind()) {
		held, err := p.holds(ctx, live.Owner, item.ObjectReference)
		if err != nil {
			return err
		}
		if held {
			item.Holder = live.Owner
		}
	}
	item.Fresh = true
	return nil
}

func (p *pass) compare(ctx context.Context, item *plan.Item, request apply.Request) error {
	if p.state.Work.Spec.Apply.WhenToTakeOver == v1alpha1.TakeOverNever {
		item.Problem = control.Findf(v1alpha1.ReasonNotOurs, "exists, and is not this placement's; whenToTakeOver is Never, so delete it or take it out of the release")
		return nil
	}
	var err error
	if item.Matches, err = p.applier.Matches(ctx, request); err == nil && !item.Matches {
		item.Problem = control.Findf(v1alpha1.ReasonNotOurs, "exists, differs from the manifest, and is not this placement's; to take it over, release with --adopt")
	}
	return err
}

// diff takes a manifest that does not fit the live object for a difference, and no fault.
func (p *pass) diff(ctx context.Context, item *plan.Item, request apply.Request) error {
	differences, err := p.applier.Differences(ctx, request)
	if err != nil && apply.Classify(err) == apply.Invalid {
		differences, err = []v1alpha1.Difference{plan.Unappliable(item, apply.Redact(err.Error(), request.Wanted, request.Live))}, nil
	}
	item.Differences, item.Diffed = differences, err == nil
	return err
}

func (p *pass) apply(ctx context.Context, action plan.Action, wanted *unstructured.Unstructured) error {
	item := action.Item
	request := apply.Request{Wanted: wanted, Live: p.reads[item].object, Verify: action.Verify, Autoscaled: item.Autoscaled}
	if object.IsNamespace(item.GroupKind()) {
		for _, claim := range item.Claims {
			request.Sharers = append(request.Sharers, claim.Work)
		}
	}
	explain := func(refusal error) string { return apply.Redact(refusal.Error(), wanted, request.Live) }

	result, err := p.applier.Apply(ctx, request)
	if result.Replaced != nil {
		logChange(ctx, "Deleted and created again", item, "refusal", explain(result.Replaced))
	} else if result.Written {
		logChange(ctx, action.Reason, item)
	}
	if shared, ok := errors.AsType[*apply.SharedFieldError](err); ok {
		item.Problem = plan.Conflict(p.state.Work.Name, shared.Work)
		item.Problem.Message += " (" + shared.Error() + ")"
		return nil
	}
	if terminating, ok := errors.AsType[*apply.TerminatingError](err); ok {
		p.note(item, terminating.Live)
		item.Problem = plan.Terminating(item.Live)
		if terminating.Refusal != nil {
			item.Problem.Message += "; it could not be updated: " + terminating.Refusal.Error()
		}
		if terminating.JustDeleted {
			logChange(ctx, "Deleted, to create it again", item, "refusal", explain(terminating.Refusal))
		}
		return nil
	}
	if err != nil {
		return err
	}
	p.note(item, result.Object)
	item.Applied = true
	if kind := item.GroupKind(); !object.IsJob(kind) && !object.IsRollout(kind) {
		p.reads[item].object = nil // Nothing more is done to it, and a pass may apply thousands.
	}
	return nil
}

func (p *pass) letJobGo(ctx context.Context, item *plan.Item) error {
	item.LetGo = true
	job, err := p.applier.LetJobGo(ctx, p.reads[item].object)
	if err == nil {
		p.reads[item].object = job
	}
	return err
}

func (p *pass) command(ctx context.Context, action plan.Action) error {
	rollout, err := p.applier.Command(ctx, p.reads[action.Item].object, action.Commands)
	if err == nil {
		p.note(action.Item, rollout)
		logChange(ctx, action.Reason, action.Item)
	}
	return err
}

// release notes the outcome of a request that takes an object out of our hands.
func (p *pass) release(ctx context.Context, action plan.Action, err error) error {
	if action.Item.Released = err == nil; err == nil {
		logChange(ctx, action.Reason, action.Item)
	}
	return err
}

// ensureNamespace reads as the agent, since a tenant need have no right to.
func (p *pass) ensureNamespace(ctx context.Context, action plan.Action) error {
	name := action.Item.Namespace
	p.state.NamespaceEnsured = true
	namespace, err := wiring.Find[corev1.Namespace](ctx, p.Member.Live, client.ObjectKey{Name: name})
	if err != nil || namespace != nil {
		return err
	}
	switch err := p.applier.CreateNamespace(ctx, name); {
	case err == nil:
		log.FromContext(ctx).Info(action.Reason, "object", "Namespace "+name)
	case apply.Classify(err) != apply.Transient:
		p.state.NamespaceProblem = control.Findf(v1alpha1.ReasonApplyRefused, "Namespace %s: %v", name, err)
	default:
		return fmt.Errorf("creating namespace %s: %w", name, err)
	}
	return nil
}

// problemOf gives the server's own words, as a refusal unless they may pass.
func problemOf(err error, refused v1alpha1.Reason, expected plan.Expected) control.Finding {
	reason := refused
	switch failure := apply.Classify(err); {
	case failure == apply.Transient, failure == apply.NoNamespace && expected.Namespace:
		reason = v1alpha1.ReasonRetrying
	case failure == apply.NoKind && expected.Kind, failure == apply.Invalid && expected.Schema:
		reason = v1alpha1.ReasonWaitingForKind
	}
	return control.Finding{Reason: reason, Message: err.Error()}
}

func logChange(ctx context.Context, what string, item *plan.Item, details ...any) {
	log.FromContext(ctx).Info(what, append([]any{"object", item.Describe()}, details...)...)
}
