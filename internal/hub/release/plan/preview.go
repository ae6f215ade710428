package plan

import (
	"maps"
	"slices"

	"github.com/slipway/slipway/api/v1alpha1"
)

// DependencyWait is what a release would wait for because of one dependency: "waits for ...".
type DependencyWait struct {
	v1alpha1.Requirement
	// Cause is zero if the dependency is healthy on all the clusters.
	Cause v1alpha1.Cause
}

// PreviewDependencies applies the hub's rules to a release of a Placement's content that has not been made. It returns a wait for each
// dependency, and the Cause of a cycle if there is one. allowed are the tenant's clusters, and clusters those that the release would go to.
func PreviewDependencies(placement *v1alpha1.Placement, related []Related, allowed, clusters []*v1alpha1.MemberCluster) (waits []DependencyWait, cycle v1alpha1.Cause) {
	d, f := dependenciesOf(Observed{Related: related}), fleet{placement: placement, allowed: allowed}
	lowest := minReleases(placement.Spec, placement.Spec.Content)
	for _, name := range slices.Sorted(maps.Keys(lowest)) {
		wait := DependencyWait{Requirement: v1alpha1.Requirement{Dependency: v1alpha1.Dependency{Placement: name}, MinRelease: lowest[name]}}
		waiting := filter(clusters, func(cluster *v1alpha1.MemberCluster) bool { return !d[name].isReady(f, cluster, lowest[name]) })
		if len(waiting) > 0 || d[name].Placement == nil {
			wait.Cause = d[name].waitFor(f, name, lowest[name], waiting)
		}
		waits = append(waits, wait)
	}
	return waits, d.cycle(placement)
}
