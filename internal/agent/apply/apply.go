// Package apply makes the requests that change one placed object. It decides
// nothing about which objects to change, and never waits.
package apply

import (
	"context"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/agent/object"
	"github.com/slipway/slipway/internal/controller/wiring"
	"github.com/slipway/slipway/internal/objects/steering"
)

// Applier acts for one Work.
type Applier struct {
	// Client is not cached, and has the identity of the Work's tenant.
	Client client.Client
	Work   string
}

// Request is one object to apply.
type Request struct {
	// Wanted is the rendered manifest.
	Wanted *unstructured.Unstructured
	// Live is the object as just read, or nil. No other version of it is written to.
	Live *unstructured.Unstructured
	// Verify writes only if a dry run shows a difference.
	Verify bool
	// Rerun deletes the live object first. Disposable lets it be recreated without consent.
	Rerun, Disposable bool
	// MayKeep, unless nil, says which fields may keep their values if the server refuses to change them.
	MayKeep func(field string) bool

	Scaling object.Scaling
	// Predecessor, unless nil, is a workload whose count this one is to have at least.
	Predecessor *unstructured.Unstructured
	// Config restarts the pods that use any of it.
	Config []object.ConfigChange
	// Earlier are the revisions for which a steered Service keeps its selector and ports.
	Earlier []string
	// Steering is, by Rollout, the annotation that a Service or route had before it was deleted.
	Steering map[string]string
	// Pods, unless nil, is how a StatefulSet or DaemonSet is steered.
	Pods *object.PodSteering
	// Sharers are the other Works that hold a Namespace or a CRD too.
	Sharers []string
}

// Result is what an apply did.
type Result struct {
	Object *unstructured.Unstructured
	// Written is false if the object already matched.
	Written bool
	// Replaced is the refusal that had the object deleted and created again, if any.
	Replaced error
	// Kept are the fields that the server would not change.
	Kept []string
}

// Read returns an object, or nil if it or its kind is not there.
func (a Applier) Read(ctx context.Context, kind schema.GroupVersionKind, key client.ObjectKey) (*unstructured.Unstructured, error) {
	live := &unstructured.Unstructured{}
	live.SetGroupVersionKind(kind)
	switch err := a.Client.Get(ctx, key, live); {
	case apierrors.IsNotFound(err) || meta.IsNoMatchError(err):
		return nil, nil
	case err != nil:
		return nil, err
	}
	return live, nil
}

// Names lists the objects of a kind in a namespace. whole is false if that fails, or there are more than limit.
func (a Applier) Names(ctx context.Context, kind schema.GroupVersionKind, namespace string, limit int) (names sets.Set[string], whole bool) {
	list := &metav1.PartialObjectMetadataList{}
	list.SetGroupVersionKind(kind.GroupVersion().WithKind(kind.Kind + "List"))
	if err := a.Client.List(ctx, list, client.InNamespace(namespace), client.Limit(limit)); err != nil || list.Continue != "" {
		return nil, false
	}
	names = make(sets.Set[string], len(list.Items))
	for i := range list.Items {
		names.Insert(list.Items[i].Name)
	}
	return names, true
}

// ReplacedValues lists the keys of a Secret that applying would give other values.
func (a Applier) ReplacedValues(request Request) []string {
	return object.ReplacedValues(a.payload(request), request.Live)
}

// Differences lists what applying would change, but for Slipway's marks.
func (a Applier) Differences(ctx context.Context, request Request) ([]v1alpha1.Difference, error) {
	result, err := a.try(ctx, request)
	if err != nil {
		return nil, err
	}
	return object.Differences(request.Live, result), nil
}

// Apply makes the object match. Errors for which wiring.IsStale holds ask for a new read.
// If one comes after the write, the Result still describes that write.
func (a Applier) Apply(ctx context.Context, request Request) (Result, error) {
	if request.Rerun {
		return a.rerun(ctx, request)
	}
	result, err := a.update(ctx, request)
	if hasOlderManagers(request, err) {
		if request.Live, err = a.moveManagers(ctx, request); err == nil {
			result, err = a.update(ctx, request)
		}
	}
	if request.Live != nil && failsValidation(err) {
		result, err = a.handleInvalid(ctx, request, err)
	}
	if err != nil {
		return Result{}, err
	}
	return a.own(ctx, result)
}

func (a Applier) update(ctx context.Context, request Request) (Result, error) {
	payload := a.payload(request)
	if request.Verify {
		trial, err := a.send(ctx, payload, client.ForceOwnership, client.DryRunAll)
		if err != nil {
			return Result{}, err
		}
		if object.SameButForMarks(request.Live, trial) && object.Summarise(trial).Fields[a.Work] == object.Summarise(request.Live).Fields[a.Work] {
			return Result{Object: request.Live}, nil
		}
	}
	if request.Live != nil && request.Live.GetDeletionTimestamp() != nil {
		return Result{}, &TerminatingError{Live: request.Live}
	}
	// A create is not forced, so that it cannot take what another has just made;
	// nor is the first try at a shared Namespace.
	if request.Live == nil || len(request.Sharers) > 0 {
		applied, err := a.send(ctx, payload)
		if sharer := conflictingSharer(err, request.Sharers); sharer != "" {
			return Result{}, &SharedFieldError{Work: sharer, Cause: err}
		}
		if request.Live == nil || !apierrors.IsConflict(err) {
			return Result{Object: applied, Written: true}, err
		}
	}
	applied, err := a.send(ctx, payload, client.ForceOwnership)
	return Result{Object: applied, Written: true}, err
}

// payload adds preconditions, steering and the config's version, and settles who has spec.replicas and the ignored fields.
func (a Applier) payload(request Request) *unstructured.Unstructured {
	payload, live := request.Wanted.DeepCopy(), request.Live
	if live != nil {
		payload.SetUID(live.GetUID())
		payload.SetResourceVersion(live.GetResourceVersion())
		steering.Overlay(payload, live, request.Earlier)
		object.YieldIgnored(payload, live, a.Work)
		object.YieldReplicas(payload, live, a.Work, request.Scaling)
		object.SetConfigVersion(payload, live, request.Config)
	} else {
		steering.Resume(payload, request.Steering)
		object.StartEmpty(payload)
	}
	if request.Pods != nil {
		object.SteerPods(payload, *request.Pods)
	}
	object.SharePullSecrets(payload, live, a.Work)
	if request.Predecessor != nil {
		object.InheritReplicas(payload, live, request.Predecessor)
	}
	return payload
}

func (a Applier) send(ctx context.Context, payload *unstructured.Unstructured, options ...client.PatchOption) (*unstructured.Unstructured, error) {
	text, err := payload.MarshalJSON()
	if err != nil {
		return nil, fmt.Errorf("encoding the manifest: %w", err)
	}
	answer := &unstructured.Unstructured{}
	answer.SetGroupVersionKind(payload.GroupVersionKind())
	answer.SetNamespace(payload.GetNamespace())
	answer.SetName(payload.GetName())
	// An apply refuses unknown fields anyway. Otherwise the server parses it a second time, for warnings that are dropped.
	err = a.Client.Patch(ctx, answer, client.RawPatch(types.ApplyPatchType, text), append([]client.PatchOption{a.manager(), client.FieldValidation(metav1.FieldValidationIgnore)}, options...)...)
	if isStaleUID(err) {
		return nil, fmt.Errorf("it was replaced meanwhile: %w", wiring.ErrStale)
	}
	return answer, err
}

// own makes the Work the only owner of what it applied.
func (a Applier) own(ctx context.Context, result Result) (Result, error) {
	entries, changed, err := object.SoleOwnership(result.Object, a.Work)
	if err != nil || !changed {
		return result, err
	}
	result.Object, err = a.patch(ctx, result.Object, func(edited *unstructured.Unstructured) { edited.SetManagedFields(entries) })
	return result, err
}

// patch makes an edit to this very version of an object.
func (a Applier) patch(ctx context.Context, live *unstructured.Unstructured, edit func(*unstructured.Unstructured)) (*unstructured.Unstructured, error) {
	edited := live.DeepCopy()
	edit(edited)
	err := a.Client.Patch(ctx, edited, client.MergeFromWithOptions(live, client.MergeFromWithOptimisticLock{}), a.manager())
	if apierrors.IsNotFound(err) {
		return nil, fmt.Errorf("it was deleted meanwhile: %w", wiring.ErrStale)
	}
	return edited, err
}

func (a Applier) manager() client.FieldOwner { return client.FieldOwner(object.Manager(a.Work)) }
