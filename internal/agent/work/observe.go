package work

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	autoscalingv2 "k8s.io/api/autoscaling/v2"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/agent/apply"
	"github.com/slipway/slipway/internal/agent/inventory"
	"github.com/slipway/slipway/internal/agent/object"
	"github.com/slipway/slipway/internal/agent/work/plan"
	"github.com/slipway/slipway/internal/controller/wiring"
)

// observe gathers what the caches know of a Work.
func (r *reconciler) observe(ctx context.Context, work *v1alpha1.Work) (*pass, error) {
	p := &pass{reconciler: r, memory: r.memories.of(work, r.Clock.Now()), state: &plan.State{Work: work, Bundle: &object.Bundle{}, StartedAt: r.Clock.Now(), ContactSince: r.ContactSince()}}
	state := p.state

	shards, err := r.shardsBy(ctx, byWork, work.Name)
	if err == nil && !work.Spec.Mode.Applies() {
		// A removal ends when there is no Inventory, which only the server can confirm.
		shards, err = r.liveShards(ctx, work.Name, shards)
	}
	if err != nil {
		return nil, err
	}
	if p.inventory, err = inventory.New(work.Name, work.Spec.PlacementUID, shards); err != nil {
		return nil, err
	}
	record := p.inventory.Record()
	state.PausedBy, state.Interruptions, state.Unreported = p.inventory.PausedBy(), p.memory.interruptions, p.memory.unreported

	tenant, err := r.As(work.Spec.ServiceAccount.User())
	if err != nil {
		return nil, err
	}
	p.applier = apply.Applier{Client: tenant, Work: work.Name}
	unlisted, err := p.findUnlisted(ctx)
	if err != nil {
		return nil, err
	}
	state.Lifecycle = record.Lifecycle
	if err := p.loadContent(ctx, record, unlisted); err != nil {
		return nil, err
	}
	if p.hasNewRender {
		unlisted = append(unlisted, p.memory.render.helm.objects...)
	}
	state.Items = resolve(r.Member.RESTMapper(), work.Spec, state.Bundle, record)
	if addUnlisted(record, state.Items, unlisted) {
		state.Items = resolve(r.Member.RESTMapper(), work.Spec, state.Bundle, record)
	}
	state.Stored(record)
	if err := p.describeItems(ctx); err != nil {
		return nil, err
	}
	p.addHooks()
	if lifecycle := state.Lifecycle; lifecycle != nil && lifecycle.HelmRelease.Name != "" {
		state.HelmRecords = &plan.Item{ObjectReference: lifecycle.HelmRelease}
		p.reads[state.HelmRecords] = &read{}
	}
	return p, nil
}

func (p *pass) describeItems(ctx context.Context) error {
	var autoscalers autoscalingv2.HorizontalPodAutoscalerList
	if err := p.Member.List(ctx, &autoscalers, client.UnsafeDisableDeepCopy); err != nil {
		return fmt.Errorf("listing autoscalers: %w", err)
	}
	for i := range autoscalers.Items {
		p.state.Autoscalers = append(p.state.Autoscalers, autoscalerOf(&autoscalers.Items[i]))
	}
	if err := p.addColumns(ctx); err != nil {
		return err
	}
	claims, err := p.claims(ctx)
	if err != nil {
		return err
	}
	p.reads = make(map[*plan.Item]*read, len(p.state.Items))
	for _, item := range p.state.Items {
		item.Resumed, item.Repairs = item.Entry.Pending, p.memory.repairs[item.ObjectReference]
		item.Claims = claims[item.ObjectReference]
		item.Live = p.Placed.Get(item.ObjectReference, item.Version)
		if p.Pods != nil && item.Live != nil && !item.Live.Health.IsZero() {
			item.PodProblem = p.Pods.PodProblem(item.ObjectReference)
		}
		p.reads[item] = &read{}
	}
	return nil
}

// claims are the entries of the other Works that still place something.
func (p *pass) claims(ctx context.Context) (map[v1alpha1.ObjectReference][]plan.Claim, error) {
	var shards v1alpha1.InventoryList
	if err := p.Member.List(ctx, &shards, client.UnsafeDisableDeepCopy); err != nil {
		return nil, fmt.Errorf("listing Inventories: %w", err)
	}
	slices.SortFunc(shards.Items, func(a, b v1alpha1.Inventory) int { return cmp.Compare(a.Name, b.Name) })
	ours := make(sets.Set[v1alpha1.ObjectReference], len(p.state.Items))
	for _, item := range p.state.Items {
		ours.Insert(item.ObjectReference)
	}
	claims := map[v1alpha1.ObjectReference][]plan.Claim{}
	for _, shard := range shards.Items {
		if shard.Spec.Work == p.state.Work.Name {
			continue
		}
		other, err := p.findWork(ctx, shard.Spec.Work)
		if err != nil {
			return nil, err
		}
		if other == nil || !other.Spec.Mode.Applies() || other.Spec.PlacementUID != shard.Spec.PlacementUID {
			continue
		}
		for _, entry := range shard.Status.Entries {
			if !entry.Left && ours.Has(entry.ObjectReference) {
				claims[entry.ObjectReference] = append(claims[entry.ObjectReference], plan.Claim{Work: other.Name, Placed: entry.UID != ""})
			}
		}
	}
	return claims, nil
}

// holds reports whether another Work holds an object. It asks the server, since
// a wrong no would let the object be taken.
func (p *pass) holds(ctx context.Context, other string, reference v1alpha1.ObjectReference) (bool, error) {
	work, err := p.findWork(ctx, other)
	if work == nil {
		return false, err
	}
	shards, err := p.liveShards(ctx, other, nil)
	if err != nil {
		return false, err
	}
	theirs, err := inventory.New(other, work.Spec.PlacementUID, shards)
	if err != nil {
		return false, err
	}
	entry, listed := theirs.Record().Entries[reference]
	return listed && !entry.Left, nil
}

// liveShards reads from the server the shards that the first one counts, and those that are cached.
func (r *reconciler) liveShards(ctx context.Context, work string, cached []v1alpha1.Inventory) ([]v1alpha1.Inventory, error) {
	count := int32(1)
	for _, shard := range cached {
		count = max(count, shard.Spec.Shard+1)
	}
	var shards []v1alpha1.Inventory
	for i := int32(0); i < count; i++ {
		shard, err := wiring.Find[v1alpha1.Inventory](ctx, r.Member.Live, client.ObjectKey{Name: v1alpha1.InventoryName(work, i)})
		if err != nil {
			return nil, err
		}
		if shard != nil {
			shards, count = append(shards, *shard), max(count, shard.Status.Shards)
		}
	}
	return shards, nil
}
