package apply

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/agent/object"
	"github.com/slipway/slipway/internal/controller/wiring"
	"github.com/slipway/slipway/internal/objects/steering"
)

// handleInvalid deals with an update that was refused as invalid. The wording of such
// refusals varies by field and version, so none is read. Instead the manifest
// is tried as a create: the server validates before it checks the name, so
// AlreadyExists proves that the manifest is valid and the old object is at fault.
func (a Applier) handleInvalid(ctx context.Context, request Request, refusal error) (Result, error) {
	live := request.Live
	if live.GetDeletionTimestamp() != nil {
		return Result{}, &TerminatingError{Live: live, Refusal: refusal}
	}
	switch err := a.tryCreate(ctx, request); {
	case err == nil:
		return Result{}, fmt.Errorf("it was deleted meanwhile: %w", wiring.ErrStale)
	case failsValidation(err):
		return Result{}, err
	case apierrors.IsAlreadyExists(err):
	case Classify(err) == Transient: // It says nothing about the object, so a rollback must not settle for keeping its fields.
		return Result{}, err
	default:
		return a.keep(ctx, request, refusal, fmt.Errorf("%s; nor can it be created anew: %w", refusal.Error(), err))
	}

	switch cleared, err := a.clearClashes(ctx, request, refusal); {
	case err != nil:
		return Result{}, err
	case cleared != nil:
		request.Live, request.Verify = cleared, false
		result, err := a.update(ctx, request)
		if !failsValidation(err) {
			return result, err
		}
		refusal = err
	}
	if err := permitRecreation(request, refusal); err != nil {
		return a.keep(ctx, request, refusal, err)
	}
	return a.recreate(ctx, request, refusal)
}

// keep applies all but the fields that were refused, if the request allows. Otherwise it returns failure.
func (a Applier) keep(ctx context.Context, request Request, refusal, failure error) (Result, error) {
	request.Wanted = request.Wanted.DeepCopy()
	var kept []string
	for _, cause := range causesOf(refusal) {
		path := strings.Split(cause.Field, ".")
		if cause.Field == "<nil>" { // A CRD's validation adds a remark without a field.
			continue
		}
		if request.MayKeep == nil || len(path) < 2 || path[0] != "spec" || strings.Contains(cause.Field, "[") || !request.MayKeep(cause.Field) {
			return Result{}, failure
		}
		unstructured.RemoveNestedField(request.Wanted.Object, path...)
		if value, found, _ := unstructured.NestedFieldNoCopy(request.Live.Object, path...); found && unstructured.SetNestedField(request.Wanted.Object, value, path...) != nil {
			return Result{}, failure
		}
		kept = append(kept, cause.Field)
	}
	if len(kept) == 0 {
		return Result{}, failure
	}
	result, err := a.update(ctx, request)
	if failsValidation(err) {
		return Result{}, failure
	}
	result.Kept = slices.Compact(slices.Sorted(slices.Values(kept)))
	return result, err
}

// rerun replaces a Job or a Pod that has failed, unless the manifest is not valid.
func (a Applier) rerun(ctx context.Context, request Request) (Result, error) {
	if err := a.tryCreate(ctx, request); failsValidation(err) {
		return Result{}, err
	}
	return a.recreate(ctx, request, nil)
}

func (a Applier) tryCreate(ctx context.Context, request Request) error {
	return a.Client.Create(ctx, request.Wanted.DeepCopy(), client.DryRunAll, client.FieldValidation(metav1.FieldValidationStrict))
}

// permitRecreation also takes consent from the live object, so that a rollback
// to a manifest from before the annotation can undo what the annotation allowed.
func permitRecreation(request Request, refusal error) error {
	consents := func(object *unstructured.Unstructured) bool {
		return object.GetAnnotations()[v1alpha1.RecreateAnnotation] == "true"
	}
	switch kind := request.Wanted.GroupVersionKind().GroupKind(); object.PolicyOf(kind).Recreation {
	case object.RecreateNever:
		return fmt.Errorf("%w (a %s is never deleted and created again)", refusal, kind.Kind)
	case object.RecreateOnRequest:
		if !consents(request.Wanted) && !consents(request.Live) && !request.Disposable {
			return fmt.Errorf("%w (to have it deleted and created again, annotate it %s: \"true\")", refusal, v1alpha1.RecreateAnnotation)
		}
	case object.RecreateFreely:
	}
	return nil
}

func (a Applier) recreate(ctx context.Context, request Request, refusal error) (Result, error) {
	if err := a.delete(ctx, request.Live, propagationFor(request)); err != nil {
		return Result{}, err
	}
	remaining, err := a.Read(ctx, request.Live.GroupVersionKind(), client.ObjectKeyFromObject(request.Live))
	switch {
	case err != nil:
		return Result{}, err
	case remaining != nil:
		return Result{}, &TerminatingError{Live: remaining, Refusal: refusal, JustDeleted: true}
	}
	anew := request.Wanted.DeepCopy()
	steering.Overlay(anew, request.Live, request.Earlier)
	object.SharePullSecrets(anew, nil, a.Work)
	created, err := a.send(ctx, anew)
	return Result{Object: created, Written: true, Replaced: refusal}, err
}

// propagationFor keeps a StatefulSet's pods running if its replacement will adopt them.
func propagationFor(request Request) metav1.DeletionPropagation {
	selector := func(object *unstructured.Unstructured) map[string]any {
		fields, _, _ := unstructured.NestedMap(object.Object, "spec", "selector")
		return fields
	}
	if request.Live.GetKind() == "StatefulSet" && equality.Semantic.DeepEqual(selector(request.Live), selector(request.Wanted)) {
		return metav1.DeletePropagationOrphan
	}
	return metav1.DeletePropagationBackground
}
