package sources

import (
	"context"
	"fmt"
	"sync"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/builder"
	"github.com/slipway/slipway/internal/content"
	"github.com/slipway/slipway/internal/controller/planning"
	"github.com/slipway/slipway/internal/controller/wiring"
	"github.com/slipway/slipway/internal/hub/sources/plan"
)

// busyRetry is when a Source tries again if its tenant already has as many polls as it may.
const busyRetry = 500 * time.Millisecond

type reconciler struct {
	wiring.Environment
	builder builder.Builder

	mu     sync.Mutex
	memory map[client.ObjectKey]*sourceMemory
	// polls counts each tenant's polls in progress.
	polls map[string]int
}

// sourceMemory is used only by the passes of one Source, which never overlap.
type sourceMemory struct {
	plan.Memory
	// folder is the stored folder of Placements that has this digest.
	folder       content.Content
	folderDigest v1alpha1.Digest
}

// Reconcile is one pass: poll if that is due, record what was built, apply the Placements, and report.
func (r *reconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	observed, err := r.observe(ctx, request.NamespacedName)
	if err != nil {
		return reconcile.Result{}, err
	}
	kept := r.memoryOf(request.NamespacedName, observed.Source != nil)
	if observed.Source == nil {
		return reconcile.Result{}, nil
	}
	kept.Memory = kept.For(observed, r.Clock.Now())

	if plan.IsPollDue(observed, kept.Memory, r.Clock.Now()) {
		if !r.beginPoll(request.Namespace) {
			return reconcile.Result{RequeueAfter: busyRetry}, nil
		}
		poll, err := r.poll(ctx, observed, kept.Memory)
		if r.endPoll(request.Namespace); err != nil {
			return reconcile.Result{}, err
		}
		kept.Memory = kept.AfterPoll(observed, poll, r.Clock.Now())
	}
	if kept.HasUnrecorded() {
		if err := r.record(ctx, &observed, kept); err != nil {
			return reconcile.Result{}, err
		}
	}
	cause, err := r.applyFolder(ctx, observed, kept)
	if wiring.IsStale(err) {
		return reconcile.Result{}, err
	} else if err != nil {
		cause = plan.ApplyFailure(observed.Source, err)
	}
	kept.Memory = kept.AfterApplying(cause)
	if err := r.record(ctx, &observed, kept); err != nil {
		return reconcile.Result{}, err
	}
	return wiring.WakeAt(plan.NextPass(observed, kept.Memory, r.Clock.Now()), r.Clock), nil
}

// observe reads the Source from the API server, since a stale status would have a revision fetched twice.
func (r *reconciler) observe(ctx context.Context, key client.ObjectKey) (observed plan.Observed, err error) {
	if observed.Source, err = wiring.Find[v1alpha1.Source](ctx, r.API.Live, key); observed.Source == nil {
		return observed, err
	}
	if observed.Tenant, err = wiring.Find[v1alpha1.Tenant](ctx, r.API, client.ObjectKey{Name: key.Namespace}); err != nil {
		return observed, err
	}
	var placements v1alpha1.PlacementList
	var sources v1alpha1.SourceList
	for _, list := range []client.ObjectList{&placements, &sources} {
		if err := r.API.List(ctx, list, client.InNamespace(key.Namespace), client.UnsafeDisableDeepCopy); err != nil {
			return observed, fmt.Errorf("listing the Placements and Sources of %s: %w", key.Namespace, err)
		}
	}
	observed.Placements, observed.Sources = placements.Items, sources.Items
	return observed, nil
}

// record writes the Source's status if it has changed, and leaves the result in observed.
func (r *reconciler) record(ctx context.Context, observed *plan.Observed, kept *sourceMemory) error {
	if source := plan.Record(*observed, kept.Memory, r.Clock.Now()); source != nil {
		action := planning.Action{Verb: planning.UpdateStatus, Object: source}
		if message := source.Status.Ready().Message; message != observed.Source.Status.Ready().Message {
			action.Reason = message
		}
		if err := r.API.Do(ctx, action); err != nil {
			return err
		}
		observed.Source = source
	}
	kept.Memory = kept.AfterRecording()
	return nil
}

// applyFolder applies the Placements that the Source's status names. So a restart never goes back to an earlier folder.
func (r *reconciler) applyFolder(ctx context.Context, observed plan.Observed, kept *sourceMemory) (cause v1alpha1.Cause, err error) {
	digest := plan.FolderDigest(observed)
	if digest == "" {
		return cause, nil
	} else if digest != kept.folderDigest {
		stored, err := content.Fetch(ctx, r.API.Live, observed.Source.Namespace, digest)
		if err != nil {
			return cause, err
		}
		kept.folder, kept.folderDigest = stored, digest
	}
	planned, cause := plan.Apply(observed, kept.folder.Objects)
	for _, step := range planned.Steps {
		if err := r.API.DoAll(ctx, r.Runner, step); err != nil {
			return cause, err
		}
	}
	return cause, nil
}

// memoryOf forgets a Source that does not exist.
func (r *reconciler) memoryOf(key client.ObjectKey, exists bool) *sourceMemory {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !exists {
		delete(r.memory, key)
	} else if r.memory[key] == nil {
		r.memory[key] = &sourceMemory{}
	}
	return r.memory[key]
}

// beginPoll reports whether the tenant may start another poll.
func (r *reconciler) beginPoll(tenant string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.polls[tenant] == maxPollsPerTenant {
		return false
	}
	r.polls[tenant]++
	return true
}

func (r *reconciler) endPoll(tenant string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.polls[tenant]--; r.polls[tenant] == 0 {
		delete(r.polls, tenant)
	}
}
