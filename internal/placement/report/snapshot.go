// Package report reads the state of Placements, and puts it in the shapes that
// the commands print. Their JSON is a public contract.
package report

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/wiring"
	"github.com/slipway/slipway/internal/hub/schedule"
	"github.com/slipway/slipway/internal/hub/stage"
)

// Snapshot is one Placement's objects on the hub.
type Snapshot struct {
	Key client.ObjectKey
	// Placement is nil if there is none.
	Placement *v1alpha1.Placement
	// Releases are in order of number.
	Releases []v1alpha1.Release
	// Fleet is nil if the user may see only the tenant's own namespace.
	Fleet *Fleet
	// Freezes has none before AddFreezes.
	Freezes Freezes
}

// Fleet is what lies outside the tenant's namespace.
type Fleet struct {
	// Tenant is nil if there is none.
	Tenant   *v1alpha1.Tenant
	Clusters []v1alpha1.MemberCluster
	// Schedule is the latest, or nil if there is none yet.
	Schedule *v1alpha1.Schedule
	// Works are by cluster.
	Works map[string]*v1alpha1.Work
}

// Choose is what the hub will make of a policy, given the fleet and the latest Schedule. There must be a Tenant.
func (f *Fleet) Choose(policy v1alpha1.Policy) (schedule.Choice, error) {
	clusters, err := stage.ClustersOf(f.Tenant, f.Clusters)
	if err != nil {
		return schedule.Choice{}, err
	}
	return schedule.Choose(policy, clusters, schedule.PastOf(f.Schedule))
}

// partition separates the clusters that the Schedule has chosen, and the others that have yet to be emptied.
func (f *Fleet) partition() (chosen, leaving []*v1alpha1.MemberCluster) {
	if f == nil || f.Tenant == nil || f.Schedule == nil {
		return nil, nil
	}
	clusters, _ := stage.ClustersOf(f.Tenant, f.Clusters) // The Placement's message reports any error.
	for _, cluster := range clusters {
		if _, isChosen := slices.BinarySearch(f.Schedule.Status.Clusters, cluster.Name); isChosen {
			chosen = append(chosen, cluster)
		} else if f.Works[cluster.Name] != nil {
			leaving = append(leaving, cluster)
		}
	}
	return chosen, leaving
}

// Latest is nil if there is no release.
func (s *Snapshot) Latest() *v1alpha1.Release {
	if len(s.Releases) == 0 {
		return nil
	}
	return &s.Releases[len(s.Releases)-1]
}

// Release is nil if that number is not kept.
func (s *Snapshot) Release(number int64) *v1alpha1.Release {
	if i := slices.IndexFunc(s.Releases, func(r v1alpha1.Release) bool { return r.Spec.Number == number }); i >= 0 {
		return &s.Releases[i]
	}
	return nil
}

// Current is the release that clusters run, or are moving to. It is nil if there is none.
func (s *Snapshot) Current() *v1alpha1.Release {
	latest := s.Latest()
	if latest == nil {
		return nil
	}
	if s.Queues() && latest.Status.Rejection != nil {
		return cmp.Or(StageRelease(s.Queue(), 0), latest)
	}
	reason := v1alpha1.Reason(latest.Status.Ready().Reason)
	isBlocked := reason == v1alpha1.ReasonWaitingForPruneApproval || reason == v1alpha1.ReasonStableContentMissing
	if rejection := latest.Status.Rejection; isBlocked || rejection != nil && rejection.Sequence != 0 {
		return cmp.Or(s.Release(latest.Status.Stable), latest)
	}
	return latest
}

// RollbackTargets are the numbers of the releases that can be rolled back to, oldest first.
func (s *Snapshot) RollbackTargets() []int64 {
	var numbers []int64
	for _, release := range s.Releases[:max(0, len(s.Releases)-1)] {
		if release.CanBeStable() {
			numbers = append(numbers, release.Spec.Number)
		}
	}
	return numbers
}

// ContentOf is the content in a cluster's Work. It is empty if the cluster has none.
func (f *Fleet) ContentOf(cluster string) v1alpha1.Digest {
	if work := f.Works[cluster]; work != nil && work.Spec.Mode.Applies() && !work.Spec.Apply.ReportsOnly() {
		return work.Spec.Content
	}
	return ""
}

// All is a snapshot of each of a tenant's Placements.
type All struct {
	// Snapshots are in order of name.
	Snapshots []*Snapshot
	// Fleet has only the Tenant and the clusters. It is nil when a Snapshot's is.
	Fleet *Fleet
}

// Read takes a snapshot, with the fleet if that is asked for and allowed.
func Read(ctx context.Context, hub client.Reader, key client.ObjectKey, withFleet bool) (*Snapshot, error) {
	placement, err := wiring.Find[v1alpha1.Placement](ctx, hub, key)
	if err != nil {
		return nil, err
	}
	all := All{Snapshots: []*Snapshot{{Key: key, Placement: placement}}}
	return all.Snapshots[0], all.fill(ctx, hub, key, withFleet)
}

// ReadAll is Read for every Placement of a tenant, with one list of each kind.
func ReadAll(ctx context.Context, hub client.Reader, tenant string, withFleet bool) (*All, error) {
	var placements v1alpha1.PlacementList
	if err := hub.List(ctx, &placements, client.InNamespace(tenant)); err != nil {
		return nil, fmt.Errorf("listing placements: %w", err)
	}
	slices.SortFunc(placements.Items, func(a, b v1alpha1.Placement) int { return cmp.Compare(a.Name, b.Name) })
	all := &All{}
	for i := range placements.Items {
		all.Snapshots = append(all.Snapshots, &Snapshot{Key: client.ObjectKeyFromObject(&placements.Items[i]), Placement: &placements.Items[i]})
	}
	return all, all.fill(ctx, hub, client.ObjectKey{Namespace: tenant}, withFleet)
}

// Selectors select a Placement's objects in the tenant's namespace, and its Works. A key without a name selects those of all.
func Selectors(key client.ObjectKey) (owned, works labels.Selector) {
	set := labels.Set{}
	if key.Name != "" {
		set[v1alpha1.PlacementLabel] = key.Name
	}
	return labels.SelectorFromSet(set), labels.SelectorFromSet(labels.Merge(set, labels.Set{v1alpha1.TenantLabel: key.Namespace}))
}

// fill adds to snapshots that have only their Placement.
func (a *All) fill(ctx context.Context, hub client.Reader, key client.ObjectKey, withFleet bool) error {
	owned, _ := Selectors(key)
	var releases v1alpha1.ReleaseList
	if err := hub.List(ctx, &releases, &client.ListOptions{Namespace: key.Namespace, LabelSelector: owned}); err != nil {
		return fmt.Errorf("listing releases: %w", err)
	}
	slices.SortFunc(releases.Items, func(a, b v1alpha1.Release) int { return cmp.Compare(a.Spec.Number, b.Spec.Number) })
	byOwner := map[types.UID][]v1alpha1.Release{}
	for _, release := range releases.Items {
		if owner := metav1.GetControllerOfNoCopy(&release); owner != nil {
			byOwner[owner.UID] = append(byOwner[owner.UID], release)
		}
	}
	for _, snapshot := range a.Snapshots {
		if snapshot.Placement != nil {
			snapshot.Releases = byOwner[snapshot.Placement.UID]
		}
	}
	if withFleet {
		if err := a.fillFleet(ctx, hub, key); err != nil && !apierrors.IsForbidden(err) {
			return fmt.Errorf("reading the fleet: %w", err)
		}
	}
	return nil
}

func (a *All) fillFleet(ctx context.Context, hub client.Reader, key client.ObjectKey) error {
	tenant, err := wiring.Find[v1alpha1.Tenant](ctx, hub, client.ObjectKey{Name: key.Namespace})
	if err != nil {
		return err
	}
	var clusters v1alpha1.MemberClusterList
	var schedules v1alpha1.ScheduleList
	var works v1alpha1.WorkList
	owned, ofWorks := Selectors(key)
	if err := cmp.Or(hub.List(ctx, &clusters), hub.List(ctx, &works, &client.ListOptions{LabelSelector: ofWorks}),
		hub.List(ctx, &schedules, &client.ListOptions{Namespace: key.Namespace, LabelSelector: owned})); err != nil {
		return err
	}
	a.AddFleet(tenant, clusters.Items, schedules.Items, works.Items)
	return nil
}

// AddFleet gives the snapshots some or all of the clusters, and the tenant's Works on those. tenant may be nil.
func (a *All) AddFleet(tenant *v1alpha1.Tenant, clusters []v1alpha1.MemberCluster, schedules []v1alpha1.Schedule, works []v1alpha1.Work) {
	a.Fleet = &Fleet{Tenant: tenant, Clusters: clusters}
	fleets := map[string]*Fleet{}
	for _, snapshot := range a.Snapshots {
		snapshot.Fleet = &Fleet{Tenant: tenant, Clusters: clusters, Works: map[string]*v1alpha1.Work{}}
		if fleets[snapshot.Key.Name] = snapshot.Fleet; snapshot.Placement != nil {
			snapshot.Fleet.Schedule = schedule.Latest(snapshot.Placement, schedules)
		}
	}
	for i := range works {
		work := &works[i]
		if fleet := fleets[work.Labels[v1alpha1.PlacementLabel]]; fleet != nil {
			cluster, _ := v1alpha1.ClusterOfNamespace(work.Namespace)
			fleet.Works[cluster] = work
		}
	}
}
