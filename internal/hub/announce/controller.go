// Package announce has the hub's controllers that report releases, Freezes and repaired drift
// with Events and a webhook. They write nothing but Events, so they can never delay a release.
package announce

import (
	"context"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/wiring"
	"github.com/slipway/slipway/internal/hub/announce/plan"
	"github.com/slipway/slipway/internal/hub/link"
)

// byPausedRelease indexes Works.
const byPausedRelease = "paused-release"

// Deliver sends a Moment to the webhook. It may be called again for the same one.
type Deliver func(context.Context, plan.Moment) error

// Controllers declares the controllers. deliver is nil if there is no webhook.
func Controllers(env wiring.Environment, deliver Deliver, dashboard link.Dashboard) []wiring.Controller {
	releases := reconciler{env, deliver, dashboard, plan.ReleaseKind, observeRelease}.controller("announce", &v1alpha1.Release{})
	releases.Workers = 4
	releases.Watches = append(releases.Watches, wiring.Watch{Side: wiring.Hub, Kind: &v1alpha1.Work{}, Keys: wiring.Keys(pausedRelease)})
	releases.Indexes = append(releases.Indexes, wiring.Index{Side: wiring.Hub, Kind: &v1alpha1.Work{}, Name: byPausedRelease, Values: indexBy(pausedRelease)})
	freezes := reconciler{env, deliver, dashboard, plan.FreezeKind, observeFreeze}.controller("announce-freezes", &v1alpha1.Freeze{})
	return []wiring.Controller{releases, freezes, repairController(env, dashboard)}
}

func indexBy(keyOf func(client.Object) (client.ObjectKey, bool)) client.IndexerFunc {
	return func(object client.Object) []string {
		if key, ok := keyOf(object); ok {
			return []string{key.String()}
		}
		return nil
	}
}

func pausedRelease(object client.Object) (client.ObjectKey, bool) {
	work := object.(*v1alpha1.Work)
	tenant, placement := v1alpha1.SplitWorkName(work.Name)
	return client.ObjectKey{Namespace: tenant, Name: v1alpha1.ReleaseName(placement, work.Spec.Release.Number)}, plan.NeedsPerson(work)
}

func observeRelease(ctx context.Context, api wiring.API, key client.ObjectKey) (observed plan.Observed, err error) {
	var paused v1alpha1.WorkList
	if err := api.List(ctx, &paused, client.MatchingFields{byPausedRelease: key.String()}, client.UnsafeDisableDeepCopy); err != nil {
		return observed, fmt.Errorf("listing Works: %w", err)
	}
	observed.Paused = paused.Items
	observed.Release, err = wiring.Find[v1alpha1.Release](ctx, api, key)
	return observed, err
}

// observeFreeze asks the server, because the cache drops the managed fields, which say when the Freeze was changed.
func observeFreeze(ctx context.Context, api wiring.API, key client.ObjectKey) (observed plan.Observed, err error) {
	observed.Freeze, err = wiring.Find[v1alpha1.Freeze](ctx, api.Live, key)
	return observed, err
}

// reconciler reports on the objects of one kind.
type reconciler struct {
	wiring.Environment
	deliver   Deliver
	dashboard link.Dashboard
	// kind is also the name of the index of their Events.
	kind    string
	observe func(context.Context, wiring.API, client.ObjectKey) (plan.Observed, error)
}

func (r reconciler) controller(name string, watched client.Object) wiring.Controller {
	return wiring.Controller{
		Name:       name,
		Reconciler: r,
		Watches: []wiring.Watch{
			{Side: wiring.Hub, Kind: watched, Keys: wiring.Itself},
			{Side: wiring.Hub, Kind: &corev1.Event{}, Keys: wiring.Keys(func(event client.Object) (client.ObjectKey, bool) {
				// An Event matters only until it is delivered, so one that expires wakes nothing.
				_, isDelivered := event.GetAnnotations()[v1alpha1.DeliveredAnnotation]
				key, ok := r.subjectOf(event)
				return key, ok && r.deliver != nil && !isDelivered
			})},
		},
		Indexes: []wiring.Index{{Side: wiring.Hub, Kind: &corev1.Event{}, Name: r.kind, Values: indexBy(r.subjectOf)}},
	}
}

// subjectOf returns the object that an Event was made from, if that is of the reconciler's kind.
func (r reconciler) subjectOf(event client.Object) (client.ObjectKey, bool) {
	related := event.(*corev1.Event).Related
	if related == nil || related.Kind != r.kind {
		return client.ObjectKey{}, false
	}
	return client.ObjectKey{Namespace: event.GetNamespace(), Name: related.Name}, true
}

func (r reconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	observed, err := r.observe(ctx, r.API, request.NamespacedName)
	if err != nil {
		return reconcile.Result{}, err
	}
	var recorded corev1.EventList
	if err := r.API.List(ctx, &recorded, client.MatchingFields{r.kind: request.String()}); err != nil {
		return reconcile.Result{}, fmt.Errorf("listing Events: %w", err)
	}
	observed.Events, observed.Dashboard = recorded.Items, r.dashboard
	events, deliveries := plan.Plan(observed, r.Clock.Now())
	for _, event := range events {
		if err := r.API.Do(ctx, event); err != nil && !wiring.IsStale(err) { // It exists already.
			return reconcile.Result{}, err
		}
	}
	if r.deliver == nil {
		return reconcile.Result{}, nil
	}
	for _, delivery := range deliveries {
		// The cache may not yet show that it was delivered.
		if err := r.API.Confirm(ctx, delivery.Record.Before); err != nil {
			return reconcile.Result{}, err
		}
		if err := r.deliver(ctx, delivery.Moment); err != nil {
			if postponed, ok := errors.AsType[*plan.PostponedError](err); ok {
				return wiring.WakeAt(postponed.Until, r.Clock), nil
			}
			return reconcile.Result{}, err
		}
		if err := r.API.Do(ctx, delivery.Record); err != nil {
			return reconcile.Result{}, err
		}
	}
	return reconcile.Result{}, nil
}
