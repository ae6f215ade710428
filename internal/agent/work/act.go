package work

import (
	"context"
	"errors"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/agent/apply"
	"github.com/slipway/slipway/internal/agent/object"
	"github.com/slipway/slipway/internal/agent/work/plan"
	"github.com/slipway/slipway/internal/controller/wiring"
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
	if action.Verb == plan.Compare || action.Verb == plan.Diff || action.Verb == plan.Apply || action.Verb == plan.RunHook {
		wanted = item.Manifest.Render(p.state.Work.Name, item.Namespace)
		wanted.SetName(item.Name) // A hook's is not its manifest's.
		object.SetFormerTargets(wanted, action.Overlay.FormerTargets)
	}
	live := p.reads[item].object
	request := apply.Request{Wanted: wanted, Live: live, Scaling: action.Overlay.Scaling, Earlier: action.Overlay.Earlier, Pods: action.Overlay.Pods}

	// Only some refusals fail the release. The other actions only help it along, so their refusal is a wait.
	var err error
	refused := v1alpha1.ReasonRetrying
	switch action.Verb {
	case plan.EnsureNamespace:
		return p.ensureNamespace(ctx, action)
	case plan.Inspect:
		err = p.inspect(ctx, item)
	case plan.FindScaledObjects:
		err = p.findScaledObjects(ctx, item)
	case plan.ReplacePods:
		err = p.replacePods(ctx, action)
	case plan.Retry:
		item.Retried = true
		err = p.annotate(ctx, action, v1alpha1.RetriedAtAnnotation, p.Clock.Now().UTC().Format(time.RFC3339))
	default:
		if refused = v1alpha1.ReasonApplyRefused; item.Manifest == nil && action.Verb != plan.Restore {
			refused = v1alpha1.ReasonPruneRefused
		}
		err = p.actOnObject(ctx, action, request)
	}

	switch {
	case ctx.Err() != nil:
		return fmt.Errorf("trying to %s %s: %w", action.Verb, item.Describe(), ctx.Err())
	case err == nil:
	case wiring.IsStale(err) && p.reads[item].count < maxReads:
		item.Fresh, item.Matches, item.Applied, item.TTLSet, item.Resumed = false, false, false, false, true
		item.Problem, item.Live, item.Diffed, item.Inspected, item.Replaced = v1alpha1.Cause{}, nil, false, false, false
	default:
		item.Problem = problemOf(err, refused, action.Expected)
		p.noteHookProblem(item)
	}
	item.Problem.Message = apply.Redact(item.Problem.Message, wanted, live)
	return nil
}

func (p *pass) actOnObject(ctx context.Context, action plan.Action, request apply.Request) error {
	switch item := action.Item; action.Verb {
	case plan.Read:
		return p.read(ctx, item)
	case plan.Compare:
		return p.compare(ctx, action, request)
	case plan.Diff:
		return p.diff(ctx, item, request)
	case plan.Save:
		return p.save(ctx, item)
	case plan.Restore:
		return p.restore(ctx, action)
	case plan.Apply:
		return p.apply(ctx, action, request)
	case plan.SetJobTTL:
		return p.setJobTTL(ctx, item)
	case plan.Command:
		return p.edit(ctx, action)(p.applier.Command(ctx, request.Live, action.Commands))
	case plan.MarkLeaving:
		return p.annotate(ctx, action, v1alpha1.LeavingAnnotation, "true")
	case plan.UnmarkLeaving:
		return p.annotate(ctx, action, v1alpha1.LeavingAnnotation, "")
	case plan.MakeInternal:
		return p.makeInternal(ctx, action)
	case plan.HandOver:
		return p.handOver(ctx, action)
	case plan.RunHook:
		return p.runHook(ctx, action, request)
	case plan.DeleteHook:
		return p.deleteHook(ctx, action)
	case plan.DeleteHelmRecords:
		return p.deleteHelmRecords(ctx, action)
	case plan.Prune:
		return p.prune(ctx, action)
	default:
		return errors.ErrUnsupported
	}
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
	if live := item.Live; live != nil && live.Owner != "" && live.Owner != p.state.Work.Name && !object.IsShared(item.GroupKind()) {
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

// diff reports a manifest that does not fit the live object as a difference, not as an error.
func (p *pass) diff(ctx context.Context, item *plan.Item, request apply.Request) error {
	differences, err := p.applier.Differences(ctx, request)
	if err != nil && apply.Classify(err) == apply.Invalid {
		differences, err = []v1alpha1.Difference{plan.Unappliable(item, apply.Redact(err.Error(), request.Wanted, request.Live))}, nil
	}
	item.Differences, item.Diffed = differences, err == nil
	return err
}

func (p *pass) apply(ctx context.Context, action plan.Action, request apply.Request) (err error) {
	item := action.Item
	request.Verify, request.Rerun, request.Disposable, request.MayKeep = action.Verify, action.Rerun, action.Disposable, action.MayKeep
	request.Config = action.Overlay.Config
	if request.Predecessor, err = p.findPredecessor(ctx, action.Overlay.Predecessor); err != nil {
		return err
	}
	if request.Steering, err = p.findSteering(ctx, item, action.Overlay.Steerers); err != nil {
		return err
	}
	if request.Live, err = p.inheritHelmFields(ctx, request.Live); err != nil {
		return err
	}
	// Placements that share a CRD upgrade it one after another, so only the first apply has to agree with the others.
	if object.IsNamespace(item.GroupKind()) || object.IsDefinition(item.GroupKind()) && item.Entry.UID == "" {
		for _, claim := range item.Claims {
			request.Sharers = append(request.Sharers, claim.Work)
		}
	}
	explain := func(refusal error) string { return apply.Redact(refusal.Error(), request.Wanted, request.Live) }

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
		if terminating.JustDeleted && terminating.Refusal != nil {
			logChange(ctx, "Deleted, to create it again", item, "refusal", explain(terminating.Refusal))
		}
		return nil
	}
	if err != nil {
		return err
	}
	if action.Repairs && result.Written {
		item.Repairs = item.Repairs.After(object.EditOf(request.Live, result.Object), p.Clock.Now())
	}
	p.note(item, result.Object)
	item.Applied, item.Kept, item.Inspected = true, result.Kept, false
	for _, change := range request.Config {
		item.ConfigVersion = max(item.ConfigVersion, change.Version)
	}
	if item.Live.Workload == nil && !object.HeedsLeaving(item.GroupKind()) {
		p.reads[item].object = nil // Nothing more is done to it, and a pass may apply thousands.
	}
	return nil
}

// findPredecessor is nil if there is none, or it is not there.
func (p *pass) findPredecessor(ctx context.Context, reference v1alpha1.ObjectReference) (*unstructured.Unstructured, error) {
	if reference.Name == "" {
		return nil, nil
	}
	mapping, err := p.Member.RESTMapper().RESTMapping(reference.GroupKind())
	if meta.IsNoMatchError(err) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("looking for %s: %w", reference.Describe(), err)
	}
	return p.applier.Read(ctx, mapping.GroupVersionKind, client.ObjectKey{Namespace: reference.Namespace, Name: reference.Name})
}

// findSteering reads, by Rollout, how an object was steered before it was deleted.
func (p *pass) findSteering(ctx context.Context, item *plan.Item, rollouts []string) (map[string]string, error) {
	found := map[string]string{}
	for _, name := range rollouts {
		rollout, err := wiring.Find[v1alpha1.Rollout](ctx, p.Member.Live, client.ObjectKey{Namespace: item.Namespace, Name: name})
		if err != nil {
			return nil, err
		}
		if rollout == nil {
			continue
		}
		for _, kept := range rollout.Status.Steering {
			if kept.Kind == item.Kind && kept.Name == item.Name {
				found[name] = kept.Annotation
			}
		}
	}
	return found, nil
}

func (p *pass) setJobTTL(ctx context.Context, item *plan.Item) error {
	item.TTLSet = true
	job, err := p.applier.SetJobTTL(ctx, p.reads[item].object)
	if err == nil {
		p.reads[item].object = job
	}
	return err
}

// edit returns the function that notes the outcome of a request which changes an object.
func (p *pass) edit(ctx context.Context, action plan.Action) func(*unstructured.Unstructured, error) error {
	return func(edited *unstructured.Unstructured, err error) error {
		if err == nil {
			p.note(action.Item, edited)
			action.Item.Unblocked = action.Item.Unblocked || action.Unblocks
			logChange(ctx, action.Reason, action.Item)
		}
		return err
	}
}

func (p *pass) annotate(ctx context.Context, action plan.Action, key, value string) error {
	return p.edit(ctx, action)(p.applier.Annotate(ctx, p.reads[action.Item].object, key, value))
}

// makeInternal prunes a Service that may not be changed.
func (p *pass) makeInternal(ctx context.Context, action plan.Action) error {
	err := p.edit(ctx, action)(p.applier.MakeInternal(ctx, p.reads[action.Item].object))
	if err != nil && apply.Classify(err) != apply.Transient {
		return p.prune(ctx, action)
	}
	return err
}

func (p *pass) replacePods(ctx context.Context, action plan.Action) error {
	action.Item.Replaced = true
	if err := p.applier.ReplacePods(ctx, p.reads[action.Item].object, action.Pods); err != nil {
		return err
	}
	for _, pod := range action.Pods {
		logChange(ctx, action.Reason, action.Item, "pod", pod.Name)
	}
	return nil
}

func (p *pass) handOver(ctx context.Context, action plan.Action) error {
	if err := p.applier.HandOver(ctx, p.reads[action.Item].object, action.To); err != nil {
		return err
	}
	action.Item.Gone = true
	logChange(ctx, action.Reason, action.Item)
	p.discardOriginal(ctx, action.Item)
	return nil
}

// prune looks again at an object that may linger.
func (p *pass) prune(ctx context.Context, action plan.Action) error {
	item := action.Item
	if err := p.applier.Prune(ctx, p.reads[item].object); err != nil {
		return err
	}
	item.Pruned, item.Unblocked = true, item.Unblocked || action.Unblocks
	logChange(ctx, action.Reason, item)
	p.discardOriginal(ctx, item)
	if len(item.Live.Finalizers) > 0 || object.Lingers(item.GroupKind()) {
		return p.read(ctx, item)
	}
	p.note(item, nil)
	item.Gone = true
	return nil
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
		p.state.NamespaceProblem = v1alpha1.Cause{Reason: v1alpha1.ReasonApplyRefused, Object: v1alpha1.ObjectReference{Kind: "Namespace", Name: name}, Message: err.Error()}
	default:
		return fmt.Errorf("creating namespace %s: %w", name, err)
	}
	return nil
}

// problemOf quotes the server's error. It is a refusal, unless the error may be temporary.
func problemOf(err error, refused v1alpha1.Reason, expected plan.Expected) v1alpha1.Cause {
	reason := refused
	switch failure := apply.Classify(err); {
	case failure == apply.Transient, failure == apply.NoNamespace && expected.Namespace:
		reason = v1alpha1.ReasonRetrying
	case failure == apply.NoKind && expected.Kind, failure == apply.Invalid && expected.Schema:
		reason = v1alpha1.ReasonWaitingForKind
	}
	return v1alpha1.Cause{Reason: reason, Message: err.Error()}
}

func logChange(ctx context.Context, what string, item *plan.Item, details ...any) {
	log.FromContext(ctx).Info(what, append([]any{"object", item.Describe()}, details...)...)
}
