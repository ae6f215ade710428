package placement

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/content"
	"github.com/slipway/slipway/internal/content/pruning"
	"github.com/slipway/slipway/internal/placement/report"
)

// Removal says how to remove a placement.
type Removal struct {
	Name string
	// Orphan leaves the workloads running.
	Orphan bool
	// Confirm sees what would be removed, and may return an error to stop it. With Orphan the preview is empty.
	Confirm func(RemovalPreview) error
}

// RemovalPreview goes by the manifests, since only the clusters know which objects have been annotated later.
type RemovalPreview struct {
	// Clusters is empty if the user may not see the fleet.
	Clusters      []string
	Deleted, Kept sets.Set[v1alpha1.ObjectReference]
	// Unreadable has an error for each content whose objects are missing from the lists.
	Unreadable []error
}

// Remove deletes a placement, and waits for that unless follower is nil. The result is nil if the removal was not begun.
func (c *Client) Remove(ctx context.Context, removal Removal, follower *Follower) (*report.Removal, error) {
	snapshot, err := c.Get(ctx, removal.Name)
	if err != nil {
		return nil, err
	}
	if err := c.refuseIfApplied(ctx, snapshot.Placement); err != nil {
		return nil, err
	}
	// The hub does the deleting, but only for someone who could.
	if err := c.Hub.Delete(ctx, snapshot.Placement.DeepCopy(), client.DryRunAll); err != nil {
		return nil, fmt.Errorf("deleting Placement %s: %w", removal.Name, err)
	}
	policy, preview := v1alpha1.DeletionOrphan, RemovalPreview{}
	if !removal.Orphan {
		policy, preview = v1alpha1.DeletionDelete, c.previewRemoval(ctx, snapshot)
	}
	if err := removal.Confirm(preview); err != nil {
		return nil, err
	}

	begun, left := false, &leftovers{present: sets.New[string](), byCluster: map[string]report.Cluster{}}
	begin := func() error {
		err := c.beginRemoval(ctx, snapshot, policy)
		begun = err == nil
		return err
	}
	if follower == nil {
		err = begin()
	} else { // A Work is deleted as soon as it has reported its leftovers, so the watch must come first.
		_, err = c.follow(ctx, removal.Name, follower, watchHooks{left.observe, begin}, removalGoal(snapshot.Placement, policy, left))
	}
	if !begun {
		return nil, err
	}
	clusters, _ := left.clusters()
	return &report.Removal{Name: removal.Name, Tenant: c.Tenant, Orphan: removal.Orphan, Removed: follower != nil && err == nil, Clusters: clusters}, err
}

// beginRemoval fails if a release has been made since the snapshot that was listed.
func (c *Client) beginRemoval(ctx context.Context, listed *report.Snapshot, policy v1alpha1.DeletionPolicy) error {
	var err error
	if placement, latest := listed.Placement, listed.Latest(); latest == nil {
		err = c.Hub.Delete(ctx, placement, client.Preconditions{UID: &placement.UID, ResourceVersion: &placement.ResourceVersion})
	} else {
		_, err = c.edit(ctx, Target{Name: placement.Name, Release: latest.Spec.Number}, func(_ *report.Snapshot, release *v1alpha1.Release) error {
			release.Spec.Remove = policy
			return nil
		})
	}
	if err != nil {
		return fmt.Errorf("removing %s: %w", listed.Key.Name, err)
	}
	return nil
}

func (c *Client) previewRemoval(ctx context.Context, snapshot *report.Snapshot) RemovalPreview {
	preview := RemovalPreview{Deleted: sets.New[v1alpha1.ObjectReference](), Kept: sets.New[v1alpha1.ObjectReference]()}
	digests := sets.New[v1alpha1.Digest]()
	if snapshot.Fleet != nil {
		preview.Clusters = slices.Sorted(maps.Keys(snapshot.Fleet.Works))
		for _, work := range snapshot.Fleet.Works {
			digests.Insert(work.Spec.Content)
		}
	} else if latest := snapshot.Latest(); latest != nil {
		stable := cmp.Or(snapshot.Release(latest.StableAfter()), latest)
		digests.Insert(latest.Spec.Content.Digests()...).Insert(stable.Spec.Content.Digests()...)
	}
	for _, digest := range sets.List(digests) {
		fetched, err := content.Fetch(ctx, c.Hub, c.Tenant, digest)
		if err != nil {
			preview.Unreadable = append(preview.Unreadable, err)
		}
		for _, object := range fetched.Objects {
			if reference := v1alpha1.ReferenceTo(object); pruning.Protection(reference.GroupKind(), pruning.ConsentOf(object)) == "" {
				preview.Deleted.Insert(reference)
			} else {
				preview.Kept.Insert(reference)
			}
		}
	}
	return preview
}

func removalGoal(placement *v1alpha1.Placement, policy v1alpha1.DeletionPolicy, left *leftovers) goal {
	return func(snapshot *report.Snapshot) outcome {
		_, isFinal := left.clusters()
		switch current := snapshot.Placement; {
		case current == nil && !isFinal:
			return outcome{}
		case current == nil || current.UID != placement.UID:
			return done("Removed " + placement.Name)
		case current.DeletionTimestamp == nil:
			return outcome{}
		case policy == v1alpha1.DeletionOrphan:
			return inProgress()
		}
		if summary := report.Summarise(snapshot.Placement); summary.Reason == v1alpha1.ReasonClusterFailed {
			return failure(summary.Message)
		}
		return unlessBlocked(snapshot, inProgress())
	}
}

// leftovers keeps what clusters report that a removal left in place, since their Works do not outlive it.
type leftovers struct {
	mu sync.Mutex
	// present are the clusters whose Work has not been seen to be deleted.
	present   sets.Set[string]
	byCluster map[string]report.Cluster
}

func (l *leftovers) observe(work *v1alpha1.Work, deleted bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	cluster, _ := v1alpha1.ClusterOfNamespace(work.Namespace)
	if l.present.Insert(cluster); deleted {
		l.present.Delete(cluster)
	}
	if work.Spec.Mode == v1alpha1.ModeRemove && work.CurrentVerdict() == v1alpha1.VerdictHealthy && work.Status.LeftoverCount > 0 {
		l.byCluster[cluster] = report.Cluster{Name: cluster, State: report.Removed, Leftovers: work.Status.Leftovers, LeftoverCount: work.Status.LeftoverCount}
	}
}

// clusters lists those that reported any, by name. The list is final once every Work is gone.
func (l *leftovers) clusters() (clusters []report.Cluster, isFinal bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	clusters = slices.AppendSeq([]report.Cluster{}, maps.Values(l.byCluster))
	slices.SortFunc(clusters, func(a, b report.Cluster) int { return cmp.Compare(a.Name, b.Name) })
	return clusters, l.present.Len() == 0
}
