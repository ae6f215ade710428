// Package work is the agent's controller: it makes its cluster match each Work,
// keeps it so, and reports a verdict.
package work

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/agent/object"
	"github.com/slipway/slipway/internal/agent/work/plan"
	"github.com/slipway/slipway/internal/controller/wiring"
	"github.com/slipway/slipway/internal/objects/podstatus"
)

// Environment is all that the controller is built from.
type Environment struct {
	Cluster string
	// Hub and Member have the agent's own identity.
	Hub, Member wiring.API
	// As returns an uncached client of the member that acts as a user.
	As     func(user string) (client.Client, error)
	Placed Placed
	// Pods says what is wrong with a workload's pods. It may be nil.
	Pods   Pods
	Charts Charts
	// Metrics serves the analysis of stages.
	Metrics plan.Metrics
	// Kinds are all that the member serves, and that can be placed.
	Kinds  func() ([]schema.GroupVersionKind, error)
	Clock  clock.PassiveClock
	Runner wiring.Runner
	// ContactSince is the heartbeat's.
	ContactSince func() time.Time
}

// Placed is a cache of the objects that carry the managed label. Package placed has its contract.
type Placed interface {
	Start(ctx context.Context, changed func(v1alpha1.ObjectReference), synced func(work string))
	Track(work string, kinds []schema.GroupVersionKind) error
	FillingSince(work string) time.Time
	Get(reference v1alpha1.ObjectReference, version string) *object.Live
}

// Pods says what is wrong with the pods of a workload, which the workload's own status does not.
type Pods interface {
	PodProblem(workload v1alpha1.ObjectReference) podstatus.Problem
	OnPodProblem(changed func(workload v1alpha1.ObjectReference)) error
}

// workers is enough for each Work to have its own. A worker that waits for a hanging webhook uses no CPU, and must not
// keep another's rollback waiting.
const workers = 1000

// The indexes of Inventories.
const (
	byWork   = "work"
	byObject = "object"
)

// Controller declares the controller. Its keys are the names of Works.
func Controller(env Environment) wiring.Controller {
	r := &reconciler{Environment: env, seen: &seenWorks{managers: sets.New[string]()}}
	index := func(name string, values func(*v1alpha1.Inventory) []string) wiring.Index {
		return wiring.Index{Side: wiring.Member, Kind: &v1alpha1.Inventory{}, Name: name, Values: func(shard client.Object) []string {
			return values(shard.(*v1alpha1.Inventory))
		}}
	}
	return wiring.Controller{
		Name:       "work",
		Reconciler: r,
		Workers:    workers,
		Feed:       r,
		Watches: []wiring.Watch{
			{Side: wiring.Hub, Kind: &v1alpha1.Work{}, Keys: r.workAndOverlapping},
			{Side: wiring.Member, Kind: &v1alpha1.Inventory{}, Keys: r.inventoryAndOverlapping},
			{Side: wiring.Member, Kind: &corev1.Secret{}, Keys: wiring.Keys(workOfRender)},
			{Side: wiring.Member, Kind: &v1alpha1.AnalysisRun{}, Keys: wiring.Keys(workOfRun)},
			{
				Side: wiring.Member, Kind: &autoscalingv2.HorizontalPodAutoscaler{},
				Keys: func(ctx context.Context, autoscaler client.Object) ([]client.ObjectKey, error) {
					return r.worksListing(ctx, autoscalerOf(autoscaler).Target)
				},
				Matters: func(before, after client.Object) bool { return autoscalerOf(before) != autoscalerOf(after) },
			},
		},
		Indexes: []wiring.Index{
			index(byWork, func(shard *v1alpha1.Inventory) []string { return []string{shard.Spec.Work} }),
			index(byObject, func(shard *v1alpha1.Inventory) []string {
				keys := make([]string, len(shard.Status.Entries))
				for i, entry := range shard.Status.Entries {
					keys[i] = entry.Key()
				}
				if lifecycle := shard.Status.Lifecycle; lifecycle != nil && lifecycle.Hooks.Running.Name != "" {
					keys = append(keys, lifecycle.Hooks.Running.Key())
				}
				return keys
			}),
		},
	}
}

// Start implements wiring.Feed: a change to a placed object, or to a problem of its pods, wakes the Works that list it.
func (r *reconciler) Start(ctx context.Context, enqueue func(client.ObjectKey)) {
	wake := func(reference v1alpha1.ObjectReference) {
		keys, err := r.worksListing(ctx, reference)
		if err != nil {
			log.FromContext(ctx).Error(err, "Cannot tell what a change affects", "object", reference.Describe())
		}
		for _, key := range keys {
			enqueue(key)
		}
	}
	if r.Pods != nil {
		if err := r.Pods.OnPodProblem(wake); err != nil {
			log.FromContext(ctx).Error(err, "Statuses will be late to report the problems of pods")
		}
	}
	r.Placed.Start(ctx, wake, func(work string) { enqueue(client.ObjectKey{Name: work}) })
}

// workAndOverlapping wakes a Work, and the other Works that list any of the same objects.
func (r *reconciler) workAndOverlapping(ctx context.Context, work client.Object) ([]client.ObjectKey, error) {
	shards, err := r.shardsBy(ctx, byWork, work.GetName())
	if err != nil {
		return nil, err
	}
	return r.withOverlapping(ctx, work.GetName(), shards...)
}

func (r *reconciler) inventoryAndOverlapping(ctx context.Context, changed client.Object) ([]client.ObjectKey, error) {
	shard := changed.(*v1alpha1.Inventory)
	return r.withOverlapping(ctx, shard.Spec.Work, *shard)
}

// withOverlapping is the key of a Work, and of every other that lists an object of these shards.
func (r *reconciler) withOverlapping(ctx context.Context, work string, shards ...v1alpha1.Inventory) ([]client.ObjectKey, error) {
	keys := []client.ObjectKey{{Name: work}}
	var all v1alpha1.InventoryList
	if err := r.Member.List(ctx, &all, client.UnsafeDisableDeepCopy); err != nil {
		return keys, fmt.Errorf("listing Inventories: %w", err)
	}
	ours := sync.OnceValue(func() sets.Set[v1alpha1.ObjectReference] {
		listed := sets.New[v1alpha1.ObjectReference]()
		for _, shard := range shards {
			for _, entry := range shard.Status.Entries {
				listed.Insert(entry.ObjectReference)
			}
		}
		return listed
	})
	slices.SortFunc(all.Items, func(a, b v1alpha1.Inventory) int { return cmp.Compare(a.Name, b.Name) })
	for _, shard := range all.Items {
		other := client.ObjectKey{Name: shard.Spec.Work}
		if !slices.Contains(keys, other) && slices.ContainsFunc(shard.Status.Entries, func(entry v1alpha1.InventoryEntry) bool { return ours().Has(entry.ObjectReference) }) {
			keys = append(keys, other)
		}
	}
	return keys, nil
}

func (r *reconciler) worksListing(ctx context.Context, reference v1alpha1.ObjectReference) ([]client.ObjectKey, error) {
	shards, err := r.shardsBy(ctx, byObject, reference.Key())
	keys := make([]client.ObjectKey, len(shards))
	for i, shard := range shards {
		keys[i].Name = shard.Spec.Work
	}
	return keys, err
}

// shardsBy returns the cache's own objects, which must not be changed.
func (r *reconciler) shardsBy(ctx context.Context, index, value string) ([]v1alpha1.Inventory, error) {
	var shards v1alpha1.InventoryList
	if err := r.Member.List(ctx, &shards, client.MatchingFields{index: value}, client.UnsafeDisableDeepCopy); err != nil {
		return nil, fmt.Errorf("listing Inventories by %s: %w", index, err)
	}
	return shards.Items, nil
}

func autoscalerOf(autoscaler client.Object) object.Autoscaler {
	return object.HorizontalAutoscaler(autoscaler.(*autoscalingv2.HorizontalPodAutoscaler))
}
