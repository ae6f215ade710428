package rollout

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/planning"
	"github.com/slipway/slipway/internal/controller/wiring"
	"github.com/slipway/slipway/internal/phrase"
	"github.com/slipway/slipway/internal/rollout/plan"
)

const maxRefusal = 1024

type reconciler struct {
	wiring.Environment
	patches *patches
}

// Reconcile trusts the cache only if there is nothing to do, and otherwise plans again from the API
// server. maxSurge and maxUnavailable span several ReplicaSets, so no precondition could guard them.
func (r reconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	observed, err := observe(ctx, r.API, fromCache(r.API), request.NamespacedName)
	if observed.Rollout == nil {
		return reconcile.Result{}, err
	}
	r.patches.addTo(&observed)
	decision := plan.Plan(observed, r.Clock.Now())
	if len(decision.Actions) == 0 && equality.Semantic.DeepEqual(decision.Status, observed.Rollout.Status) {
		return wiring.WakeAt(decision.Wake, r.Clock), nil
	}

	if observed, err = observe(ctx, r.API, fromServer(r.API), request.NamespacedName); observed.Rollout == nil {
		return reconcile.Result{}, err
	}
	r.patches.addTo(&observed)
	decision = plan.Plan(observed, r.Clock.Now())
	if err := r.updateStatus(ctx, observed.Rollout, decision.Status); err != nil {
		return reconcile.Result{}, err
	}
	refusals := make([]plan.Refusal, len(decision.Actions))
	failure := r.Runner.Each(ctx, len(decision.Actions), func(ctx context.Context, i int) (err error) {
		refusals[i], err = r.do(ctx, decision.Actions[i])
		return err
	})
	if refusal := cmp.Or(refusals...); refusal.Message != observed.Rollout.Status.Refusal && (refusal.Message != "" || failure == nil) {
		observed.Refusal = &refusal
		if err := r.updateStatus(ctx, observed.Rollout, plan.Plan(observed, r.Clock.Now()).Status); err != nil {
			return reconcile.Result{}, cmp.Or(failure, err)
		}
	}
	if failure != nil {
		return reconcile.Result{}, failure
	}
	return wiring.WakeAt(decision.Wake, r.Clock), nil
}

// updateStatus stores a status, and leaves the server's answer in rollout.
func (r reconciler) updateStatus(ctx context.Context, rollout *v1alpha1.Rollout, status v1alpha1.RolloutStatus) error {
	if equality.Semantic.DeepEqual(rollout.Status, status) {
		return nil
	}
	action := planning.Action{Verb: planning.UpdateStatus, Object: rollout}
	if was := rollout.Status; was.Phase != status.Phase || was.Step != status.Step {
		action.Reason = string(status.Phase) + ": " + status.Message
	}
	rollout.Status = status
	return r.API.Do(ctx, action)
}

// do also returns a Refusal if the API server rejected the action, rather than failed to answer.
func (r reconciler) do(ctx context.Context, action planning.Action) (plan.Refusal, error) {
	err := r.API.Do(ctx, action)
	if _, isSteered := action.Object.(*unstructured.Unstructured); isSteered && action.Verb == planning.Patch {
		r.patches.note(action.Object.GetUID(), r.Clock.Now())
	}
	refused := apierrors.IsInvalid(err) || apierrors.IsForbidden(err) || apierrors.IsBadRequest(err) ||
		action.Verb == planning.Evict && apierrors.IsTooManyRequests(err)
	if _, isSecret := action.Object.(*corev1.Secret); isSecret && !wiring.IsStale(err) && errors.As(err, new(apierrors.APIStatus)) {
		// An admission webhook may quote the Secret's data in its message.
		err = fmt.Errorf("trying to %s Secret %s: the server answered %q", action.Verb, action.Object.GetName(), apierrors.ReasonForError(err))
		return plan.Refusal{Message: phrase.Shorten(err.Error(), maxRefusal)}, err
	}
	if !refused {
		return plan.Refusal{}, err
	}
	set, isSet := action.Object.(*appsv1.ReplicaSet)
	isSet = isSet && !plan.IsOfExperiment(set)
	return plan.Refusal{Message: phrase.Shorten(err.Error(), maxRefusal), OfTemplate: isSet && action.Verb == planning.Create && apierrors.IsInvalid(err)}, err
}
