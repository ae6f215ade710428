// Package plan decides what an agent does for one Work, a step at a time: what
// to read, record, apply and prune, and in the end its verdict. It is pure.
//
// The planner trusts the cache only to show that an object needs no write. Before
// it writes an object, it reads that object from the API server.
package plan

import (
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/resourceversion"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/agent/health"
	"github.com/slipway/slipway/internal/agent/inventory"
	"github.com/slipway/slipway/internal/agent/object"
	"github.com/slipway/slipway/internal/objects/podstatus"
)

// State is what one pass over a Work knows so far.
type State struct {
	Work *v1alpha1.Work
	// Record is the Inventory as it is stored. Stored sets it.
	Record inventory.Record
	// PausedBy is the name of a paused Inventory, if any.
	PausedBy string
	// Bundle is the Work's content. It is empty for a removal, or if Unreadable says why.
	Bundle     *object.Bundle
	Unreadable v1alpha1.Cause
	// Items are the objects that are in the release ("wanted"), in the Inventory ("listed") or both, sorted by reference.
	Items []*Item

	// Lifecycle is what the Inventory is to record. It is nil unless the placement has had a chart, hooks or waves.
	Lifecycle *v1alpha1.Lifecycle
	// Hooks are those of the Lifecycle's operation, in order. SyncFailHooks run if it fails.
	Hooks, SyncFailHooks []*Hook
	// RecheckHooksAt, unless zero, is when to look for hook objects that their policy should have deleted.
	RecheckHooksAt time.Time
	// HelmRecords stands for the records of the Lifecycle's HelmRelease, if it has one.
	HelmRecords *Item

	// Autoscalers are the cluster's HorizontalPodAutoscalers.
	Autoscalers []object.Autoscaler

	// NamespaceEnsured is set once the bundle's default namespace has been found or created. NamespaceProblem says if creating it was refused.
	NamespaceEnsured bool
	NamespaceProblem v1alpha1.Cause

	// Interruptions is the count of the last pass. It is ahead of the Work's status while the hub is unreachable.
	Interruptions int32

	// Unreported are the repairs that have not been written to the Work's status.
	Unreported []v1alpha1.Repair

	// StartedAt is when the pass began.
	StartedAt time.Time
	// ContactSince is when the agent's unbroken contact with both its cluster and the
	// hub began. It is zero while the agent cannot reach one of them.
	ContactSince time.Time
}

// Stored records the Inventory as it now is. The Items must be there by then.
func (s *State) Stored(record inventory.Record) {
	s.Record = record
	for _, item := range s.Items {
		item.Entry, item.Listed = record.Entries[item.ObjectReference]
	}
}

// Item is one object.
type Item struct {
	v1alpha1.ObjectReference
	Version string
	// CRD is the name that the kind's CRD would have.
	CRD string
	// Manifest is nil if the object has left the release.
	Manifest *object.Manifest
	// pinned is a Rollout's manifest before Repin.
	pinned *object.Manifest
	// Entry is the Record's, if it is Listed, and otherwise zero.
	Entry  v1alpha1.InventoryEntry
	Listed bool
	// Unresolved is set if the cluster does not know the kind, and so the
	// reference is a guess. Problem then says so.
	Unresolved bool
	// Resumed is set if an earlier pass may have applied the manifest already.
	Resumed bool
	// Columns are those of a custom resource's CRD that show its health.
	Columns []health.Column
	// Repairs are the recent ones, at the Work's current sequence.
	Repairs Repairs
	// Claims are the entries that other existing Works have for this object, sorted by Work name.
	Claims []Claim

	// Live is nil if the object is not there, as far as is known.
	Live *object.Live
	// PodProblem says what is wrong with one of its pods, if that is known.
	PodProblem podstatus.Problem
	// Fresh is set once Live has been read from the server, and not from the cache.
	Fresh bool
	// Holder is the other Work that holds the fresh object, if any.
	Holder string
	// Matches is set once an unmanaged object has been compared with the manifest, and may be taken over.
	Matches bool
	// Diffed is set once Differences are known. An object that has any is left as it is.
	Diffed      bool
	Differences []v1alpha1.Difference
	// Inspected is set once these are known: a workload's Pods and its namespace's Quotas; for
	// config or an account, the Pods of its namespace; and for a claim, whether its class BindsLate.
	Inspected bool
	Pods      []object.Pod
	Quotas    []corev1.ResourceQuota
	BindsLate bool
	// Searched is set once the ScaledObjects of its namespace are known.
	Searched      bool
	ScaledObjects []object.Autoscaler
	// Applied is set once Live is known to be the result of applying the manifest, except for the Kept fields.
	Applied bool
	Kept    []string
	// ConfigVersion is the highest that a workload was applied with in this pass.
	ConfigVersion int64
	// These are set once the action of that name has been taken.
	Saved, Restored, Replaced, Retried, Pruned bool
	// Unblocked is set once it has been pruned or changed because it blocked another object.
	Unblocked bool
	// TTLSet is set once the agent has tried to give a Job its time to live.
	TTLSet bool
	// Gone is set once the object was pruned and is gone, or was handed over.
	Gone bool
	// Problem is why an action on this object failed. The pass then takes no further action on the object.
	Problem v1alpha1.Cause
}

// Claim is another Work's entry for the same object.
type Claim struct {
	Work string
	// Placed is false if that Work only waits for the object.
	Placed bool
}

// GroupVersionKind is the version in which the object is read.
func (i *Item) GroupVersionKind() schema.GroupVersionKind {
	return i.GroupKind().WithVersion(i.Version)
}

func (i *Item) awaitsTTL() bool { return i.Live != nil && i.Live.AwaitsTTL }

// hasEnded reports whether the item is a hook or a Job that is to remove itself, and has an outcome.
func (i *Item) hasEnded() bool { return i.Live != nil && i.Live.Outcome != "" }

// isOurs trusts the owner annotation, and without one the recorded UID. A copy
// of the annotation on some other object does no harm: that object is in no Inventory.
func (p *planner) isOurs(item *Item) bool {
	live := item.Live
	if live.Owner != "" && !object.IsShared(item.GroupKind()) {
		return live.Owner == p.Work.Name || p.ownerWasEdited(item)
	}
	_, applied := live.Fields[p.Work.Name]
	return applied || live.UID == item.Entry.UID
}

// ownerWasEdited reports whether a wanted object that we placed names an owner
// which neither holds it nor has applied it. That is drift like any other.
func (p *planner) ownerWasEdited(item *Item) bool {
	entry := &item.Entry
	_, applied := item.Live.Fields[item.Live.Owner]
	return item.Manifest != nil && item.Fresh && item.Holder == "" && !applied && !entry.Left && item.Live.UID == entry.UID
}

// isChange reports whether the manifest is other than the one last applied. If
// it is the same, applying it is a repair.
func (p *planner) isChange(item *Item) bool {
	entry := &item.Entry
	return entry.Pending || entry.Left || entry.Manifest != item.Manifest.Hash || p.needsRerun(item) || len(p.configChanges(item)) > 0
}

// inSync reports whether a wanted object needs no apply.
func (p *planner) inSync(item *Item) bool {
	entry, live := &item.Entry, item.Live
	switch {
	case item.Applied:
		return len(p.configChanges(item)) == 0
	case p.hasRun(item) || len(item.Differences) > 0 || p.keepsRejectedValues(item):
		return true
	case p.isChange(item) || live == nil || live.UID != entry.UID:
		return false
	case live.Fields[p.Work.Name] != entry.Fields:
		// A CRD that another placement has upgraded is left so. Repairing it would start a fight, or after
		// that placement's removal would take fields and versions from objects that are already stored.
		return object.IsDefinition(item.GroupKind()) && slices.ContainsFunc(slices.Collect(maps.Keys(live.Fields)), func(work string) bool { return work != p.Work.Name })
	}
	return p.hasItsReplicas(item) && !p.hasStaleOverlay(item)
}

// hasRun reports whether the item is a Job that removes itself, and has had its run.
func (p *planner) hasRun(item *Item) bool {
	entry := &item.Entry
	switch {
	case !item.Manifest.RemovesItself || entry.Outcome == "" || entry.Manifest != item.Manifest.Hash:
		return false
	case item.Live != nil:
		return item.Live.UID == entry.UID && !p.needsRerun(item)
	}
	return entry.Outcome == v1alpha1.JobComplete || entry.OutcomeAt >= p.Work.Spec.Sequence
}

// cacheIsBehind reports whether the cached object is older than our last apply,
// and so shows the health of an earlier version.
func (p *planner) cacheIsBehind(item *Item) bool {
	if item.Live == nil {
		return false
	}
	order, err := resourceversion.CompareResourceVersion(item.Live.ResourceVersion, item.Entry.ResourceVersion)
	return err != nil || order < 0
}
