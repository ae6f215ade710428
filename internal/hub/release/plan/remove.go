package plan

import (
	"cmp"
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/conditions"
	"github.com/slipway/slipway/internal/controller/planning"
	"github.com/slipway/slipway/internal/controller/speccheck"
	"github.com/slipway/slipway/internal/hub/stage"
)

// addFinalizerOrDelete gives a new Placement its finalizer, and deletes one whose removal was asked for.
func addFinalizerOrDelete(placement *v1alpha1.Placement, releases history) []planning.Action {
	switch {
	case !slices.Contains(placement.Finalizers, v1alpha1.PlacementFinalizer):
		return step(planning.AddFinalizer(placement, v1alpha1.PlacementFinalizer, ""))
	case removeCommand(releases) != "":
		return step(planning.Action{Verb: planning.Delete, Object: placement.DeepCopy(), Reason: "Removal was asked for"})
	}
	return nil
}

// removeCommand is the newest one, if any. It counts on any Release, so that it is
// not lost when another is made at the same moment.
func removeCommand(releases history) (policy v1alpha1.DeletionPolicy) {
	for _, release := range releases.all {
		policy = cmp.Or(release.Spec.Remove, policy)
	}
	return policy
}

// remove takes a deleted Placement off its clusters, and then removes its finalizer.
// Deleting workloads needs a Tenant, and tenantBlocker says why there is no usable one.
func remove(f fleet, releases history, related dependencies, tenantBlocker v1alpha1.Cause) decisions {
	switch placement := f.placement; {
	case !slices.Contains(placement.Finalizers, v1alpha1.PlacementFinalizer):
		return decisions{}
	case len(f.works) == 0:
		return decisions{writes: step(planning.RemoveFinalizer(placement, v1alpha1.PlacementFinalizer, "No cluster has it any more"))}
	case cmp.Or(removeCommand(releases), placement.Spec.DeletionPolicy) != v1alpha1.DeletionDelete:
		return decisions{fleet: f.after(orphanWorkloads(f)), cause: conditions.Causef(v1alpha1.ReasonRemoving, "The agents stop managing the objects, which keep running")}
	case !tenantBlocker.IsZero():
		return decisions{cause: tenantBlocker}
	}
	strategy := f.placement.Spec.Strategy
	if latest := releases.latest; latest != nil && latest.Status.Attempt > 0 {
		strategy = latest.Status.Strategy
	}
	f = f.after(dropClustersOutsideTenant(f))
	cause, e := deleteWorkloads(f, strategy, related)
	return decisions{fleet: f.after(e), cause: cause}
}

// orphanWorkloads has every agent forget its Inventory. It does not wait for unreachable ones.
func orphanWorkloads(f fleet) effects {
	var all []effects
	for _, cluster := range f.named(slices.Sorted(maps.Keys(f.works))) {
		switch work, only := f.works[cluster.Name], []*v1alpha1.MemberCluster{cluster}; {
		case !cluster.Reachable():
			all = append(all, deleteWorks(only, "The cluster is unreachable, and has nothing to delete"))
		case work.Spec.Mode != v1alpha1.ModeOrphan:
			all = append(all, startRemoval(f, only, v1alpha1.ModeOrphan))
		case work.CurrentVerdict() != "":
			all = append(all, deleteWorks(only, "The cluster has orphaned its workloads"))
		}
	}
	return merge(all...)
}

// deleteWorkloads follows a strategy's stages and their concurrency, but not their soaks or windows. Each cluster waits for the Placements that depend on this one.
func deleteWorkloads(f fleet, strategy v1alpha1.Strategy, related dependencies) (v1alpha1.Cause, effects) {
	stages, err := stage.Assign(strategy, f.allowed)
	if err != nil {
		return speccheck.CauseOf(err), effects{}
	}
	finished := deleteWorks(filter(filter(f.allowed, f.isRemoving), f.lastReportedHealthy), "The cluster has removed its workloads")
	// The hub was restored to the time of this removal, and the name has been released again since.
	isAhead := func(cluster *v1alpha1.MemberCluster) bool {
		return f.works[cluster.Name].CurrentVerdict() != "" && f.refusesSequence(cluster)
	}
	finished = merge(finished, deleteWorks(filter(filter(f.allowed, f.isRemoving), isAhead), "The cluster has a later release, which keeps running"))
	e := merge(finished, syncServiceAccount(f.after(finished)))
	f = f.after(e)

	giveUp := f.remedy(v1alpha1.RemedyOrphan)
	for _, s := range append(stages.Stages, stage.Stage{Clusters: stages.Unstaged, Concurrency: 1}) {
		isDone := func(cluster *v1alpha1.MemberCluster) bool { return f.works[cluster.Name] == nil }
		unstarted := slices.DeleteFunc(slices.DeleteFunc(slices.Clone(s.Clusters), isDone), f.isRemoving)
		free, wait := related.checkRemoval(f, unstarted)
		starting, busy := takeTurns(without(s.Clusters, without(unstarted, free)), s.Concurrency, f.isRemoving, isDone)
		if len(busy) == 0 && !wait.IsZero() {
			return withSubject(wait, "Removal").WithRemedy(giveUp), e
		} else if len(busy) == 0 {
			continue
		}
		starts := merge(related.confirmRemoval(f, starting), startRemoval(f, starting, v1alpha1.ModeRemove))
		f, e = f.after(starts), merge(e, starts)
		if failed := f.firstFailed(busy); failed != nil {
			return f.quote(failed, v1alpha1.ReasonClusterFailed, "Removal is being retried, but fails on "+failed.Name).WithRemedy(giveUp), e
		}
		return withSubject(f.waitFor(busy, giveUp), "Removal"), e
	}
	return conditions.Causef(v1alpha1.ReasonRemoving, "Every cluster has removed its workloads"), e
}

// startRemoval takes the sequence from the time of the deletion, so that a hub
// which is restored to that moment cannot delete what was released since.
func startRemoval(f fleet, clusters []*v1alpha1.MemberCluster, mode v1alpha1.Mode) effects {
	return f.editWorks(clusters, "The Placement is deleted", func(spec *v1alpha1.WorkSpec) {
		spec.Mode, spec.Sequence = mode, max(spec.Sequence+1, f.placement.DeletionTimestamp.UnixMilli())
	})
}

// deleteOrphans deletes the hub objects of earlier Placements that had this name. Their workloads keep running.
func deleteOrphans(observed Observed) (plan planning.Plan) {
	const reason = "Its Placement is gone"
	current := cmp.Or(observed.Placement, &v1alpha1.Placement{ObjectMeta: metav1.ObjectMeta{Namespace: observed.Key.Namespace, Name: observed.Key.Name}})
	var actions []planning.Action
	for i := range observed.Releases {
		if release := &observed.Releases[i]; !metav1.IsControlledBy(release, current) {
			actions = append(actions, deleteRelease(release, reason)...)
		}
	}
	for i := range observed.Schedules {
		if schedule := &observed.Schedules[i]; !metav1.IsControlledBy(schedule, current) && schedule.DeletionTimestamp == nil {
			actions = append(actions, planning.Action{Verb: planning.Delete, Object: schedule, Reason: reason})
		}
	}
	for i := range observed.Works {
		if work := &observed.Works[i]; work.Spec.PlacementUID != current.UID {
			actions = append(actions, planning.Action{Verb: planning.Delete, Object: work, Reason: reason})
		}
	}
	slices.SortStableFunc(actions, func(a, b planning.Action) int {
		return cmp.Or(cmp.Compare(a.Object.GetNamespace(), b.Object.GetNamespace()), cmp.Compare(a.Object.GetName(), b.Object.GetName()))
	})
	if len(actions) > 0 {
		plan.Steps = slices.Concat(confirm(current).confirmations, [][]planning.Action{actions})
	}
	return plan
}
