// Package diffs is the hub's controller for DiffRequests. It has a worker of its own and writes nothing else, so it cannot delay a release.
package diffs

import (
	"context"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/planning"
	"github.com/slipway/slipway/internal/controller/wiring"
	"github.com/slipway/slipway/internal/hub/diffs/plan"
)

// Answer compares what a request names.
type Answer func(context.Context, client.Reader, *v1alpha1.DiffRequest) v1alpha1.DiffRequestStatus

// Controller declares the controller. It answers one request at a time, which bounds its memory.
func Controller(env wiring.Environment, answer Answer) wiring.Controller {
	return wiring.Controller{
		Name:       "diff",
		Reconciler: reconciler{env, answer},
		Watches:    []wiring.Watch{{Side: wiring.Hub, Kind: &v1alpha1.DiffRequest{}, Keys: wiring.Itself}},
	}
}

type reconciler struct {
	wiring.Environment
	answer Answer
}

func (r reconciler) Reconcile(ctx context.Context, key reconcile.Request) (reconcile.Result, error) {
	request, err := wiring.Find[v1alpha1.DiffRequest](ctx, r.API, key.NamespacedName)
	if err != nil {
		return reconcile.Result{}, err
	}
	planned, needsAnswer := plan.Plan(request, r.Clock.Now())
	if needsAnswer {
		// The cache may not yet show that it was answered.
		if err := r.API.Confirm(ctx, request); err != nil {
			return reconcile.Result{}, err
		}
		request.Status = r.answer(ctx, r.API.Live, request)
		planned.Then(planning.Action{Verb: planning.UpdateStatus, Object: request})
	}
	if err := r.API.DoAll(ctx, r.Runner, slices.Concat(planned.Steps...)); err != nil {
		return reconcile.Result{}, err
	}
	return wiring.WakeAt(planned.Wake, r.Clock), nil
}
