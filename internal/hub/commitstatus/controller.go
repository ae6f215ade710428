// Package commitstatus is the hub's controller that shows the outcome of each release on its commit. It has workers
// of its own, and writes to no Source, Placement or Release, so a Git host that fails or hangs delays no release.
//
// Its key is a Source, so one host gets one request at a time, and can occupy only one worker for each Source.
package commitstatus

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/planning"
	"github.com/slipway/slipway/internal/controller/wiring"
	"github.com/slipway/slipway/internal/hub/commitstatus/plan"
	"github.com/slipway/slipway/internal/hub/githost"
	"github.com/slipway/slipway/internal/hub/link"
)

// bySource indexes Releases and records.
const bySource = "commit-status-source"

// Host is githost.Client, or a stand-in.
type Host interface {
	Post(context.Context, githost.Request) (pipeline int64, err error)
}

// Controller declares the controller. Its cache of ConfigMaps needs only those with plan.RecordLabel.
func Controller(env wiring.Environment, host Host, dashboard link.Dashboard) wiring.Controller {
	index := func(kind client.Object, sourceOf func(client.Object) (client.ObjectKey, bool)) wiring.Index {
		return wiring.Index{Side: wiring.Hub, Kind: kind, Name: bySource, Values: func(object client.Object) []string {
			if source, ok := sourceOf(object); ok {
				return []string{source.String()}
			}
			return nil
		}}
	}
	return wiring.Controller{
		Name:       "commit-status",
		Reconciler: &reconciler{Environment: env, host: host, dashboard: dashboard, retries: map[client.ObjectKey]*retries{}},
		Workers:    8,
		Watches: []wiring.Watch{
			{Side: wiring.Hub, Kind: &v1alpha1.Source{}, Keys: wiring.Itself},
			{Side: wiring.Hub, Kind: &corev1.ConfigMap{}, Keys: wiring.Keys(sourceOfRecord)},
			{Side: wiring.Hub, Kind: &v1alpha1.Release{}, Keys: wiring.Keys(sourceOfRelease), Matters: func(before, after client.Object) bool {
				was, is := before.(*v1alpha1.Release).Status, after.(*v1alpha1.Release).Status
				return was.Phase != is.Phase || was.Attempt != is.Attempt || !equality.Semantic.DeepEqual(was.Rejection, is.Rejection)
			}},
		},
		Indexes: []wiring.Index{index(&v1alpha1.Release{}, sourceOfRelease), index(&corev1.ConfigMap{}, sourceOfRecord)},
	}
}

func sourceOfRelease(release client.Object) (client.ObjectKey, bool) {
	commit := release.(*v1alpha1.Release).Spec.Content.Commit
	if commit == nil {
		return client.ObjectKey{}, false
	}
	return client.ObjectKey{Namespace: release.GetNamespace(), Name: commit.Source}, true
}

// sourceOfRecord ignores a ConfigMap that has a record's labels, but not its name and namespace.
func sourceOfRecord(record client.Object) (client.ObjectKey, bool) {
	source := plan.SourceOf(record)
	return source, plan.RecordKey(source, record.GetLabels()[v1alpha1.PlacementLabel]) == client.ObjectKeyFromObject(record)
}

type reconciler struct {
	wiring.Environment
	host      Host
	dashboard link.Dashboard

	mu      sync.Mutex
	retries map[client.ObjectKey]*retries
}

func (r *reconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	source, err := wiring.Find[v1alpha1.Source](ctx, r.API, request.NamespacedName)
	if err != nil {
		return reconcile.Result{}, err
	}
	cached, err := r.observeCache(ctx, request.NamespacedName, source)
	if err != nil {
		return reconcile.Result{}, err
	}
	retries := r.retriesOf(request.NamespacedName, source, len(cached) > 0)
	var wanted []plan.Post
	var failures error
	for _, observed := range cached {
		posts, isObsolete := plan.Plan(observed, r.Clock.Now())
		if isObsolete || retries.anyIsDue(posts, r.Clock.Now()) {
			made, err := r.report(ctx, observed.Key, observed.Placement, retries)
			posts, failures = append(posts, made...), errors.Join(failures, err)
		}
		wanted = append(wanted, posts...)
	}
	wake := retries.keep(wanted)
	if failures != nil {
		return reconcile.Result{}, failures
	}
	return wiring.WakeAt(wake, r.Clock), nil
}

// observeCache returns a view for each Placement that the Source has released to.
func (r *reconciler) observeCache(ctx context.Context, key client.ObjectKey, source *v1alpha1.Source) ([]plan.Observed, error) {
	ofSource := client.MatchingFields{bySource: key.String()}
	var records corev1.ConfigMapList
	if err := r.API.List(ctx, &records, ofSource, client.UnsafeDisableDeepCopy); err != nil {
		return nil, fmt.Errorf("listing the records of commit statuses: %w", err)
	}
	var releases v1alpha1.ReleaseList
	if source != nil && source.Spec.CommitStatus != nil {
		if err := r.API.List(ctx, &releases, ofSource, client.UnsafeDisableDeepCopy); err != nil {
			return nil, fmt.Errorf("listing Releases: %w", err)
		}
	}
	return plan.ByPlacement(key, source, releases.Items, records.Items), nil
}

// observeLive reads a Placement's view from the API server. A post has no precondition, so one from a stale cache could replace a newer status.
func (r *reconciler) observeLive(ctx context.Context, key client.ObjectKey, placement string) (observed plan.Observed, err error) {
	observed = plan.Observed{Key: key, Placement: placement}
	if observed.Record, err = wiring.Find[corev1.ConfigMap](ctx, r.API.Live, plan.RecordKey(key, placement)); err != nil {
		return observed, err
	}
	if observed.Source, err = wiring.Find[v1alpha1.Source](ctx, r.API.Live, key); err != nil {
		return observed, err
	}
	var releases v1alpha1.ReleaseList
	if err := r.API.Live.List(ctx, &releases, client.InNamespace(key.Namespace), client.MatchingLabels{v1alpha1.PlacementLabel: placement}); err != nil {
		return observed, fmt.Errorf("listing the Releases of %s: %w", placement, err)
	}
	observed.Releases = releases.Items
	return observed, nil
}

// report posts and records one Placement's statuses that are due, and returns all that it planned.
// A failure of the Git host is no error here: it is retried after its own back-off.
func (r *reconciler) report(ctx context.Context, key client.ObjectKey, placement string, retries *retries) ([]plan.Post, error) {
	observed, err := r.observeLive(ctx, key, placement)
	if err != nil {
		return nil, err
	}
	posts, isObsolete := plan.Plan(observed, r.Clock.Now())
	if isObsolete {
		return nil, r.API.Do(ctx, planning.Action{Verb: planning.Delete, Object: observed.Record})
	}
	for _, post := range posts {
		if !retries.isDue(post, r.Clock.Now()) {
			continue
		}
		if !retries.isDone(post) {
			if err := r.post(ctx, observed, post, retries); err != nil {
				return posts, err
			}
		}
		if retries.isDone(post) {
			record := plan.Record(observed, post, retries.posts[post].pipeline)
			if err := r.API.Do(ctx, record); err != nil {
				return posts, err
			}
			delete(retries.posts, post)
			observed.Record = record.Object.(*corev1.ConfigMap)
		}
	}
	return posts, nil
}

// retriesOf ends the back-offs when the Source's spec changes, since the change may be the fix. The cache may lack a Source that has records.
func (r *reconciler) retriesOf(key client.ObjectKey, source *v1alpha1.Source, hasRecords bool) *retries {
	r.mu.Lock()
	defer r.mu.Unlock()
	known := cmp.Or(r.retries[key], &retries{posts: map[plan.Post]attempts{}})
	if r.retries[key] = known; source == nil && !hasRecords {
		delete(r.retries, key)
	} else if source != nil && known.generation != source.Generation {
		known.generation, known.host = source.Generation, backoff{}
		known.keep(nil)
	}
	return known
}
