package plan

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/conditions"
	"github.com/slipway/slipway/internal/hub/schedule"
	"github.com/slipway/slipway/internal/hub/stage"
)

// Related is another Placement of the tenant, which the observed one depends on or which depends on it.
type Related struct {
	Placement *v1alpha1.Placement
	Schedules []v1alpha1.Schedule
	Works     []v1alpha1.Work
}

// DependenciesOf names the Placements in a spec's dependsOn, and in its content's requires.
func DependenciesOf(spec v1alpha1.PlacementSpec) []string {
	return slices.Sorted(maps.Keys(minReleases(spec, spec.Content)))
}

// minReleases has the lowest release of each dependency that a content can run with. content may be nil.
func minReleases(spec v1alpha1.PlacementSpec, content *v1alpha1.Content) map[string]int64 {
	lowest := map[string]int64{}
	for _, dependency := range spec.DependsOn {
		lowest[dependency.Placement] = 0
	}
	if content != nil {
		for _, requirement := range content.Requires {
			lowest[requirement.Placement] = max(lowest[requirement.Placement], requirement.MinRelease)
		}
	}
	return lowest
}

// dependencies are the related Placements by name, and their Works by cluster.
type dependencies map[string]dependency

type dependency struct {
	Related
	works map[string]*v1alpha1.Work
}

func dependenciesOf(observed Observed) dependencies {
	all := dependencies{}
	for _, related := range observed.Related {
		works := worksByCluster(related.Works)
		maps.DeleteFunc(works, func(_ string, work *v1alpha1.Work) bool { return work.Spec.PlacementUID != related.Placement.UID })
		all[related.Placement.Name] = dependency{related, works}
	}
	return all
}

// check returns those of the clusters on which all that a release depends on is healthy, and what the others wait for: "waits for ...".
func (d dependencies) check(f fleet, release *v1alpha1.Release, clusters []*v1alpha1.MemberCluster) (ready []*v1alpha1.MemberCluster, wait v1alpha1.Cause) {
	if cycle := d.cycle(f.placement); !cycle.IsZero() && len(clusters) > 0 {
		return nil, withSummary(cycle, "cannot start")
	}
	ready, lowest := clusters, minReleases(f.placement.Spec, &release.Spec.Content)
	for _, name := range slices.Sorted(maps.Keys(lowest)) {
		waiting := filter(clusters, func(cluster *v1alpha1.MemberCluster) bool { return !d[name].isReady(f, cluster, lowest[name]) })
		if len(waiting) > 0 {
			cause := d[name].waitFor(f, name, lowest[name], waiting)
			if mutual := d.mutualWait(f, name, waiting); !mutual.IsZero() && cause.Reason == v1alpha1.ReasonWaitingForDependency {
				cause = mutual
			}
			cause.Placement = name
			ready, wait = without(ready, waiting), conditions.Worst([]v1alpha1.Cause{wait, cause})
		}
	}
	return ready, wait
}

// isReady needs no Lease, since an unreachable cluster does not start anyway. A
// dependency that is being removed stays only on the clusters that have a dependent already.
func (d dependency) isReady(f fleet, cluster *v1alpha1.MemberCluster, minRelease int64) bool {
	work := d.works[cluster.Name]
	return work != nil && work.Spec.Mode.Applies() && !work.Spec.Apply.ReportsOnly() && work.Spec.Release.Number >= minRelease &&
		work.CurrentVerdict() == v1alpha1.VerdictHealthy && (d.Placement.DeletionTimestamp == nil || f.hasRelease(cluster))
}

func (d dependency) waitFor(f fleet, name string, minRelease int64, clusters []*v1alpha1.MemberCluster) v1alpha1.Cause {
	never := func(clusters []*v1alpha1.MemberCluster, why string) v1alpha1.Cause {
		return v1alpha1.Cause{Reason: v1alpha1.ReasonDependencyNotPlaced, Summary: "cannot start " + listNames(clusters), Message: "it depends on Placement " + name + ", which " + why}
	}
	switch {
	case d.Placement == nil:
		return never(clusters, "does not exist")
	case d.Placement.DeletionTimestamp != nil:
		return never(clusters, "is being removed")
	case d.Placement.Spec.Apply.ReportsOnly():
		return never(clusters, "only reports differences")
	}
	if missing := d.leftOut(f, clusters); len(missing) > 0 {
		return never(missing, "leaves that out by its policy or its stages")
	}
	if minRelease > 0 {
		name = fmt.Sprintf("release %d or later of %s", minRelease, name)
	}
	return v1alpha1.Cause{Reason: v1alpha1.ReasonWaitingForDependency, Summary: fmt.Sprintf("waits for %s to be healthy on %s", name, listNames(clusters))}
}

// leftOut returns those of the clusters that the dependency does not run on, and will not. It makes the
// dependency's choice itself, since the Schedule may not show yet that a cluster has just joined.
func (d dependency) leftOut(f fleet, clusters []*v1alpha1.MemberCluster) []*v1alpha1.MemberCluster {
	absent := filter(reachable(clusters), func(cluster *v1alpha1.MemberCluster) bool { return d.works[cluster.Name] == nil })
	if len(absent) == 0 {
		return nil
	}
	choice, err := schedule.Choose(d.Placement.Spec.Policy, f.allowed, schedule.PastOf(schedule.Latest(d.Placement, d.Schedules)))
	if err != nil {
		return nil // The dependency reports that itself.
	}
	stages, err := stage.Assign(d.Placement.Spec.Strategy, choice.Chosen())
	if err != nil {
		return nil
	}
	return without(absent, stages.Staged())
}

// confirm confirms the dependencies' verdicts on the clusters that start.
func (d dependencies) confirm(f fleet, release *v1alpha1.Release, starting []*v1alpha1.MemberCluster) (e effects) {
	for _, name := range slices.Sorted(maps.Keys(minReleases(f.placement.Spec, &release.Spec.Content))) {
		e = merge(e, d[name].confirmWorks(starting))
	}
	return e
}

func (d dependency) confirmWorks(clusters []*v1alpha1.MemberCluster) effects {
	works := make([]*v1alpha1.Work, len(clusters))
	for i, cluster := range clusters {
		if works[i] = d.works[cluster.Name]; works[i] == nil {
			works[i] = &v1alpha1.Work{ObjectMeta: metav1.ObjectMeta{Namespace: v1alpha1.MemberNamespace(cluster.Name), Name: v1alpha1.WorkName(d.Placement.Namespace, d.Placement.Name)}}
		}
	}
	return confirm(works...)
}

// cycle names the Placements through which one depends on itself, if it does. A content's
// requires are no part of a cycle, since each of two placements may need an earlier release of the other.
func (d dependencies) cycle(placement *v1alpha1.Placement) v1alpha1.Cause {
	dependsOn := func(spec v1alpha1.PlacementSpec) []string { return slices.Sorted(maps.Keys(minReleases(spec, nil))) }
	path := d.path(placement, placement.Name, dependsOn)
	if path == nil {
		return v1alpha1.Cause{}
	}
	cause := conditions.Causef(v1alpha1.ReasonDependencyCycle, "The Placements depend on each other (%s); remove one from dependsOn", strings.Join(path, " -> "))
	cause.Placement = path[1]
	return cause
}

// mutualWait names a cycle through requires, on those of the clusters that have no earlier release of either Placement to break it.
func (d dependencies) mutualWait(f fleet, name string, clusters []*v1alpha1.MemberCluster) v1alpha1.Cause {
	if d[name].Placement == nil {
		return v1alpha1.Cause{}
	}
	path := d.path(d[name].Placement, f.placement.Name, DependenciesOf)
	empty := filter(clusters, func(cluster *v1alpha1.MemberCluster) bool {
		return !f.hasRelease(cluster) && !slices.ContainsFunc(path, func(other string) bool { return d[other].works[cluster.Name] != nil })
	})
	if path == nil || len(empty) == 0 {
		return v1alpha1.Cause{}
	}
	return v1alpha1.Cause{
		Reason: v1alpha1.ReasonDependencyCycle, Summary: "cannot start " + listNames(empty),
		Message: fmt.Sprintf("the Placements require each other (%s -> %s), and none runs there yet; release one without --requires", f.placement.Name, strings.Join(path, " -> ")),
	}
}

// path is the shortest chain of dependencies from a Placement to the one of this name, with both ends, or nil.
func (d dependencies) path(from *v1alpha1.Placement, to string, edges func(v1alpha1.PlacementSpec) []string) []string {
	seen, specs := map[string]bool{}, map[string]v1alpha1.PlacementSpec{from.Name: from.Spec}
	for paths := [][]string{{from.Name}}; len(paths) > 0; paths = paths[1:] {
		for _, name := range edges(specs[paths[0][len(paths[0])-1]]) {
			path := append(slices.Clone(paths[0]), name)
			if name == to {
				return path
			} else if next := d[name].Placement; next != nil && !seen[name] {
				seen[name], specs[name], paths = true, next.Spec, append(paths, path)
			}
		}
	}
	return nil
}

// checkRemoval returns those of the clusters on which no Placement is left that depends on this one, and what the others wait for: "waits for ...".
// Placements that depend on each other do not wait for each other.
func (d dependencies) checkRemoval(f fleet, clusters []*v1alpha1.MemberCluster) (free []*v1alpha1.MemberCluster, wait v1alpha1.Cause) {
	free = clusters
	for _, dependent := range d.dependents(f.placement) {
		waiting := filter(clusters, func(cluster *v1alpha1.MemberCluster) bool { return dependent.works[cluster.Name] != nil })
		if name := dependent.Placement.Name; len(waiting) > 0 && wait.IsZero() {
			wait = v1alpha1.Cause{Reason: v1alpha1.ReasonWaitingForDependent, Placement: name, Summary: fmt.Sprintf("waits for %s, which depends on it, to be removed from %s", name, listNames(waiting))}
		}
		free = without(free, waiting)
	}
	return free, wait
}

// confirmRemoval confirms that no dependent has a Work on the clusters.
func (d dependencies) confirmRemoval(f fleet, clusters []*v1alpha1.MemberCluster) (e effects) {
	for _, dependent := range d.dependents(f.placement) {
		e = merge(e, dependent.confirmWorks(clusters))
	}
	return e
}

func (d dependencies) dependents(placement *v1alpha1.Placement) (dependents []dependency) {
	for _, name := range slices.Sorted(maps.Keys(d)) {
		if slices.Contains(DependenciesOf(d[name].Placement.Spec), placement.Name) && d.path(placement, name, DependenciesOf) == nil {
			dependents = append(dependents, d[name])
		}
	}
	return dependents
}

// warnings name the dependencies that have rolled back below what a cluster's release requires.
func (d dependencies) warnings(f fleet, releases history) (list []string) {
	for _, release := range releases.all {
		for _, required := range release.Spec.Content.Requires {
			below := filter(f.clustersOn(release, f.active), func(cluster *v1alpha1.MemberCluster) bool {
				work := d[required.Placement].works[cluster.Name]
				return work != nil && work.Spec.Release.Number < required.MinRelease
			})
			if len(below) > 0 {
				list = append(list, fmt.Sprintf("Release %d requires release %d or later of %s, which has rolled back below that on %s",
					release.Spec.Number, required.MinRelease, required.Placement, listNames(below)))
			}
		}
	}
	return list
}
