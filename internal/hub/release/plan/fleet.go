package plan

import (
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/conditions"
	"github.com/slipway/slipway/internal/controller/speccheck"
	"github.com/slipway/slipway/internal/hub/stage"
)

// fleet is a read-only view of a Placement's clusters and their Works.
type fleet struct {
	placement *v1alpha1.Placement
	tenant    *v1alpha1.Tenant
	all       []v1alpha1.MemberCluster
	// allowed are the Tenant's clusters, in release order. chosen are the allowed clusters that are in the Schedule.
	// active are the chosen clusters, plus the allowed ones that are not chosen but still run a release.
	allowed, chosen, active []*v1alpha1.MemberCluster
	scheduling
	// from is what the Placement has from its Source.
	from       fromSource
	renderings map[int64]Rendering
	// Both maps are keyed by cluster name. observedWorks has the Works as they were read, and works has them with planned applied.
	observedWorks, works map[string]*v1alpha1.Work
	planned              effects
}

// fleetOf builds the fleet. The Cause is set if the Tenant is missing or invalid, so that the Placement may use no cluster.
func fleetOf(observed Observed) (fleet, v1alpha1.Cause) {
	works := worksByCluster(observed.Works)
	f := fleet{placement: observed.Placement, tenant: observed.Tenant, all: observed.Clusters, observedWorks: works, works: works}
	f.from = sourceOf(observed)
	if f.tenant == nil {
		return f, conditions.Causef(v1alpha1.ReasonNoTenant, "Namespace %s has no Tenant; an administrator must create the Tenant %[1]s", f.placement.Namespace)
	}
	var err error
	f.allowed, err = stage.ClustersOf(f.tenant, f.all)
	return f, speccheck.CauseOf(err)
}

func worksByCluster(all []v1alpha1.Work) map[string]*v1alpha1.Work {
	works := make(map[string]*v1alpha1.Work, len(all))
	for i := range all {
		if cluster, ok := v1alpha1.ClusterOfNamespace(all[i].Namespace); ok {
			works[cluster] = &all[i]
		}
	}
	return works
}

// after returns a copy of the fleet with a step's effects added to planned, and applied to works.
func (f fleet) after(e effects) fleet {
	if f.planned = merge(f.planned, e); len(e.works) > 0 {
		f.works = maps.Clone(f.works)
	}
	for _, change := range e.works {
		if change.spec == nil {
			delete(f.works, change.cluster)
			continue
		}
		work := *f.observedWork(change.cluster)
		work.Spec, work.Generation = *change.spec, work.Generation+1
		f.works[change.cluster] = &work
	}
	return f
}

// observedWork is the cluster's Work, or one with only its name and labels if it has none.
func (f fleet) observedWork(cluster string) *v1alpha1.Work {
	if work := f.observedWorks[cluster]; work != nil {
		return work
	}
	return &v1alpha1.Work{ObjectMeta: metav1.ObjectMeta{
		Namespace: v1alpha1.MemberNamespace(cluster),
		Name:      v1alpha1.WorkName(f.placement.Namespace, f.placement.Name),
		Labels:    map[string]string{v1alpha1.TenantLabel: f.placement.Namespace, v1alpha1.PlacementLabel: f.placement.Name, v1alpha1.ClusterLabel: cluster},
	}}
}

// named returns the clusters of these names. One that does not exist has only its name.
func (f fleet) named(names []string) []*v1alpha1.MemberCluster {
	all := byName(f.all)
	clusters := make([]*v1alpha1.MemberCluster, len(names))
	for i, name := range names {
		if clusters[i] = all[name]; clusters[i] == nil {
			clusters[i] = &v1alpha1.MemberCluster{ObjectMeta: metav1.ObjectMeta{Name: name}}
		}
	}
	return clusters
}

// hasRelease reports whether the cluster's Work tells it to run any release. The agent may not have applied it yet.
func (f fleet) hasRelease(cluster *v1alpha1.MemberCluster) bool {
	work := f.works[cluster.Name]
	return work != nil && work.Spec.Mode.Applies()
}

// isOn reports whether the cluster's Work tells it to run the release's current attempt. The agent may not have applied it yet.
func (f fleet) isOn(cluster *v1alpha1.MemberCluster, release *v1alpha1.Release) bool {
	return f.hasRelease(cluster) && f.works[cluster.Name].Spec.Release == release.Reference()
}

// isAheadOf tests whether a cluster's Work tells it to run a later release than this one.
func (f fleet) isAheadOf(release *v1alpha1.Release) func(*v1alpha1.MemberCluster) bool {
	return func(cluster *v1alpha1.MemberCluster) bool {
		return f.hasRelease(cluster) && f.works[cluster.Name].Spec.Release.Number > release.Spec.Number
	}
}

// refusesSequence reports whether the agent has seen a higher sequence than its Work has, and so does not apply it.
func (f fleet) refusesSequence(cluster *v1alpha1.MemberCluster) bool {
	return f.works[cluster.Name].Status.Sequence > f.works[cluster.Name].Spec.Sequence
}

// hasBeenHealthy reports whether the cluster has finished updating to its Work's release, whatever its health is now.
func (f fleet) hasBeenHealthy(cluster *v1alpha1.MemberCluster) bool {
	work := f.works[cluster.Name]
	status := work.Status
	return status.Release == work.Spec.Release && status.Sequence == work.Spec.Sequence && (status.IsServing() || status.Interruptions > 0 || status.LastSeenHealthy)
}

// verdict returns the verdict in the cluster's Work. It returns "" if that verdict cannot be
// trusted, because it is about an earlier spec of the Work or the cluster is unreachable.
func (f fleet) verdict(cluster *v1alpha1.MemberCluster) v1alpha1.Verdict {
	work := f.works[cluster.Name]
	if work == nil || !cluster.Reachable() {
		return ""
	}
	return work.CurrentVerdict()
}

func (f fleet) isHealthyOn(cluster *v1alpha1.MemberCluster, release *v1alpha1.Release) bool {
	return f.isOn(cluster, release) && f.verdict(cluster) == v1alpha1.VerdictHealthy
}

// lastReportedHealthy reports whether the cluster's last verdict on its Work is Healthy, even if it is unreachable now.
func (f fleet) lastReportedHealthy(cluster *v1alpha1.MemberCluster) bool {
	return f.works[cluster.Name].CurrentVerdict() == v1alpha1.VerdictHealthy
}

// isRemoving reports whether the cluster's Work takes the Placement off it.
func (f fleet) isRemoving(cluster *v1alpha1.MemberCluster) bool {
	return f.works[cluster.Name] != nil && f.works[cluster.Name].Spec.Mode.Removes()
}

func (f fleet) hasAdopted(cluster *v1alpha1.MemberCluster) bool {
	return f.hasRelease(cluster) && f.works[cluster.Name].Status.Adopted
}

// firstFailed returns the first of the clusters whose verdict is Failed, or nil.
func (f fleet) firstFailed(clusters []*v1alpha1.MemberCluster) *v1alpha1.MemberCluster {
	for _, cluster := range clusters {
		if f.verdict(cluster) == v1alpha1.VerdictFailed {
			return cluster
		}
	}
	return nil
}

// clustersOn returns those of the clusters that are on the release's current attempt.
func (f fleet) clustersOn(release *v1alpha1.Release, clusters []*v1alpha1.MemberCluster) []*v1alpha1.MemberCluster {
	return filter(clusters, func(cluster *v1alpha1.MemberCluster) bool { return f.isOn(cluster, release) })
}

// contentOf is what a cluster gets of a release. It is empty if that has not been rendered.
func (f fleet) contentOf(release *v1alpha1.Release, cluster *v1alpha1.MemberCluster) v1alpha1.Digest {
	if !release.Renders() {
		return release.Spec.Content.Digest
	}
	return f.renderings[release.Spec.Number].Clusters[cluster.Name]
}

func filter(clusters []*v1alpha1.MemberCluster, keep func(*v1alpha1.MemberCluster) bool) []*v1alpha1.MemberCluster {
	return slices.DeleteFunc(slices.Clone(clusters), func(cluster *v1alpha1.MemberCluster) bool { return !keep(cluster) })
}

// without returns the clusters that are not among the others, in their order. It may return clusters itself.
func without(clusters, others []*v1alpha1.MemberCluster) []*v1alpha1.MemberCluster {
	if len(others) == 0 {
		return clusters
	}
	return slices.DeleteFunc(slices.Clone(clusters), sets.New(others...).Has)
}

func reachable(clusters []*v1alpha1.MemberCluster) []*v1alpha1.MemberCluster {
	return filter(clusters, (*v1alpha1.MemberCluster).Reachable)
}
