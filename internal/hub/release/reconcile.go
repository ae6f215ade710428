package release

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/content/pruning"
	"github.com/slipway/slipway/internal/controller/wiring"
	"github.com/slipway/slipway/internal/hub/release/plan"
	"github.com/slipway/slipway/internal/hub/schedule"
)

type reconciler struct {
	wiring.Environment
	objects   HubObjects
	memory    *memory
	rollbacks *rollbacks
	writes    *wiring.FirstSeen[plan.Observed, string]
	// rollbackJobs render the releases that clusters roll back to, so that those never queue behind other jobs.
	jobs, rollbackJobs *jobQueue
	// wake asks for another pass of a Placement.
	wake func(client.ObjectKey)
}

// Reconcile is one pass: observe, plan, and act. It starts the slow jobs that the plan asks for, but does not wait for them.
func (r *reconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	key := request.NamespacedName
	mayRollBack := r.rollbacks.begin(key)
	defer r.rollbacks.set(key, false)
	placement, err := wiring.Find[v1alpha1.Placement](ctx, r.API, key)
	if err != nil {
		return reconcile.Result{}, err
	}
	kept := r.memory.of(key, placement != nil)
	if !mayRollBack && r.rollbacks.any() && r.Clock.Since(kept.yieldedAt).Abs() < replanWhileYielding {
		return reconcile.Result{}, wiring.ErrStale
	}
	kept.yieldedAt = time.Time{}
	observed, err := r.observe(ctx, key, placement, kept)
	if err != nil {
		return reconcile.Result{}, err
	}
	planned := plan.Plan(observed, r.Clock.Now())
	if kept.losses, err = readLosses(ctx, pruning.NewStored(r.API.Live, key.Namespace), planned.Changes, kept.losses); err != nil {
		return reconcile.Result{}, err
	} else if observed.Losses = kept.losses; len(kept.losses) > 0 {
		planned = plan.Plan(observed, r.Clock.Now())
	}
	runner := r.Runner
	if r.rollbacks.set(key, planned.RollsBack); planned.StartsClusters && !planned.RollsBack {
		if runner = (yielding{runner, r.rollbacks}); r.rollbacks.any() {
			kept.yieldedAt = r.Clock.Now()
			return reconcile.Result{}, wiring.ErrStale
		}
	}
	if planned.StartsClusters {
		// A Freeze acts at once, so the cache is not enough.
		var freezes v1alpha1.FreezeList
		if err := r.API.Live.List(ctx, &freezes, client.InNamespace(key.Namespace)); err != nil {
			return reconcile.Result{}, fmt.Errorf("listing Freezes: %w", err)
		}
		if len(freezes.Items) > 0 {
			observed.Freezes = freezes.Items
			planned = plan.Plan(observed, r.Clock.Now())
		}
	}

	r.startRenders(key, kept, planned.Renders)
	if planned.ReadSelection {
		r.startReading(observed, kept.selection)
	}
	for i := 0; err == nil && i < len(planned.Steps); i++ {
		err = r.API.DoAll(ctx, runner, planned.Steps[i])
	}
	if observed.Selection.Fresh && !planned.AwaitsJob && !wiring.IsStale(err) {
		r.finishReading(key, kept.selection)
	}
	if err != nil {
		return reconcile.Result{}, err
	}
	return wiring.WakeAt(planned.Wake, r.Clock), nil
}

// observe writes nothing, and waits for no job.
func (r *reconciler) observe(ctx context.Context, key client.ObjectKey, placement *v1alpha1.Placement, kept *placementMemory) (observed plan.Observed, err error) {
	observed = plan.Observed{Key: key, Placement: placement}
	observed.Rendered = kept.finishedRenders(r.Clock.Now())
	if observed.Tenant, err = wiring.Find[v1alpha1.Tenant](ctx, r.API, client.ObjectKey{Name: key.Namespace}); err != nil {
		return observed, err
	}
	var (
		clusters  v1alpha1.MemberClusterList
		releases  v1alpha1.ReleaseList
		schedules v1alpha1.ScheduleList
		approvals v1alpha1.ApprovalList
		works     v1alpha1.WorkList
		roles     rbacv1.RoleList
		bindings  rbacv1.RoleBindingList
	)
	if err := r.API.List(ctx, &clusters, client.UnsafeDisableDeepCopy); err != nil {
		return observed, fmt.Errorf("listing clusters: %w", err)
	}
	// The plan copies what it changes.
	for _, list := range []client.ObjectList{&releases, &schedules, &approvals, &works, &roles, &bindings} {
		if err := r.API.List(ctx, list, client.MatchingFields{byPlacement: key.String()}, client.UnsafeDisableDeepCopy); err != nil {
			return observed, fmt.Errorf("listing the objects of Placement %s: %w", key, err)
		}
	}
	observed.Clusters, observed.Releases, observed.Works = clusters.Items, releases.Items, works.Items
	observed.Roles, observed.Bindings = roles.Items, bindings.Items
	observed.Schedules, observed.Approvals = schedules.Items, approvals.Items
	r.memory.locked(func() {
		observed.Renewed, observed.Selection = r.memory.renewed.Clone(), r.observeSelection(observed, kept)
	})
	if placement == nil {
		r.writes.Note(key, nil)
		return observed, nil
	}
	observed.WrittenAt = r.writes.Note(key, &observed)
	var freezes v1alpha1.FreezeList
	if err := r.API.List(ctx, &freezes, client.InNamespace(key.Namespace), client.UnsafeDisableDeepCopy); err != nil {
		return observed, fmt.Errorf("listing Freezes: %w", err)
	}
	observed.Freezes = freezes.Items
	if observed.Related, err = observeRelated(ctx, r.API, placement, observed.Releases); err != nil {
		return observed, err
	}
	if observed.Source, err = findSource(ctx, r.API, placement); err != nil {
		return observed, err
	}
	if err := verifyAbsences(ctx, r.API.Live, &observed); err != nil {
		return observed, err
	}
	err = r.observeContent(ctx, kept, &observed)
	return observed, err
}

// verifyAbsences lists objects from the API server where the cache lacks one and the plan would act on that, since the cache may be behind.
func verifyAbsences(ctx context.Context, live client.Reader, observed *plan.Observed) error {
	placement := observed.Placement
	itsOwn := []client.ListOption{client.InNamespace(placement.Namespace), client.MatchingLabels{v1alpha1.PlacementLabel: placement.Name}}
	if schedule.Latest(placement, observed.Schedules) == nil && placement.Status.LatestSchedule > 0 {
		var schedules v1alpha1.ScheduleList
		if err := live.List(ctx, &schedules, itsOwn...); err != nil {
			return fmt.Errorf("looking for Schedule %d: %w", placement.Status.LatestSchedule, err)
		}
		observed.Schedules = schedules.Items
	}
	counter := placement.Status.LatestRelease
	if counter > 0 && !slices.ContainsFunc(observed.Releases, func(r v1alpha1.Release) bool { return r.Spec.Number >= counter && metav1.IsControlledBy(&r, placement) }) {
		var releases v1alpha1.ReleaseList
		if err := live.List(ctx, &releases, itsOwn...); err != nil {
			return fmt.Errorf("looking for release %d: %w", counter, err)
		}
		observed.Releases = releases.Items
	}
	if placement.DeletionTimestamp != nil && len(observed.Works) == 0 {
		var works v1alpha1.WorkList
		if err := live.List(ctx, &works, client.MatchingFields{"metadata.name": v1alpha1.WorkName(placement.Namespace, placement.Name)}); err != nil {
			return fmt.Errorf("looking for remaining Works: %w", err)
		}
		observed.Works = works.Items
	}
	return nil
}

// statusVersions changes whenever the Placement is written, or a queued Release in flight, whose progress the Placement may not show.
func statusVersions(observed *plan.Observed) string {
	versions := []string{observed.Placement.ResourceVersion}
	for i := range observed.Releases {
		if release := &observed.Releases[i]; release.Status.Queue != 0 && release.Status.Phase.InFlight() {
			versions = append(versions, release.ResourceVersion)
		}
	}
	slices.Sort(versions)
	return strings.Join(versions, " ")
}
