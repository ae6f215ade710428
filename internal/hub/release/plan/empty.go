package plan

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/conditions"
	"github.com/slipway/slipway/internal/controller/speccheck"
	"github.com/slipway/slipway/internal/hub/stage"
	"github.com/slipway/slipway/internal/phrase"
)

// Without an Approval, a policy may empty one in massEmptying of its clusters, and always one.
const massEmptying = 4

// emptyDroppedClusters removes the Placement from the clusters that are no longer chosen, once that is safe.
// The Cause says what it waits for. It starts no release: their replacements get what the fleet has.
func emptyDroppedClusters(f fleet, stages stage.Fleet, releases history, facts gateFacts) (v1alpha1.Cause, effects) {
	var deselected, drained, emptying, emptied []*v1alpha1.MemberCluster
	for _, cluster := range f.allowed {
		switch {
		case f.isRemoving(cluster) && f.lastReportedHealthy(cluster):
			emptied = append(emptied, cluster)
		case f.isRemoving(cluster):
			emptying = append(emptying, cluster)
		case f.works[cluster.Name] == nil || f.isChosen(cluster.Name):
		case cluster.Spec.Drain:
			drained = append(drained, cluster)
		default:
			deselected = append(deselected, cluster)
		}
	}
	e := merge(deleteWorks(emptied, "The cluster has been emptied"), raiseRefusedSequences(f, emptying, releases.latest))
	f = f.after(e)
	// A Placement that has only ever reported differences has no workloads to keep available.
	hasWorkloads := slices.ContainsFunc(releases.all, func(r *v1alpha1.Release) bool { return !r.Spec.Recipe.Apply.ReportsOnly() })

	var deselectedWait, drainWait v1alpha1.Cause
	var approved effects
	if len(deselected) > 0 {
		if deselectedWait, approved = checkPolicyChange(f, stages, deselected, facts.approvals); deselectedWait.IsZero() && hasWorkloads {
			deselectedWait = awaitReplacements(f, stages, deselected)
		}
	}
	if !deselectedWait.IsZero() {
		deselected = nil
	}
	if len(drained) > 0 && hasWorkloads {
		drained, drainWait = drainable(f, stages, drained, reachable(deselected))
	}
	free, dependentWait := facts.dependencies.checkRemoval(f, slices.Concat(deselected, drained))
	if !dependentWait.IsZero() {
		dependentWait = withSubject(dependentWait, "Emptying")
	}
	starting := reachable(free)
	if len(starting) > 0 {
		// The sequence stays, so that the cluster can be chosen again for the same release.
		removals := f.editWorks(starting, "The cluster is chosen no longer", func(spec *v1alpha1.WorkSpec) { spec.Mode = v1alpha1.ModeRemove })
		f, e = f.after(removals), merge(e, approved, f.confirmHealth(f.active), confirm(f.tenant), facts.dependencies.confirmRemoval(f, starting), removals)
	}
	return conditions.Worst([]v1alpha1.Cause{deselectedWait, drainWait, awaitEmptying(f, slices.Concat(emptying, free)), dependentWait}), e
}

// raiseRefusedSequences is for a cluster that joined again, and so has a Work with a lower sequence than it has seen.
// One that is ahead of the latest release goes on refusing, since the hub may have been restored from a backup.
func raiseRefusedSequences(f fleet, emptying []*v1alpha1.MemberCluster, latest *v1alpha1.Release) (e effects) {
	known := max(latest.Status.Sequence, ptr.Deref(latest.Status.Rejection, v1alpha1.Rejection{}).Sequence)
	for i, cluster := range emptying {
		if seen := f.works[cluster.Name].Status.Sequence; f.refusesSequence(cluster) && seen <= known {
			e = merge(e, f.editWorks(emptying[i:i+1], "The cluster is chosen no longer", func(spec *v1alpha1.WorkSpec) { spec.Sequence = seen }))
		}
	}
	return e
}

// checkPolicyChange returns why the clusters that a new policy has dropped may not be emptied, if they may not.
func checkPolicyChange(f fleet, stages stage.Fleet, dropped []*v1alpha1.MemberCluster, approvals []v1alpha1.Approval) (v1alpha1.Cause, effects) {
	if f.choice.IsShort() {
		return withSummary(f.scheduled(), "Emptying "+listNames(dropped)+" waits for clusters to take over"), effects{}
	}
	// Clusters that have joined since the policy changed do not raise the limit.
	changedAt := f.schedule.CreationTimestamp
	joinedSince := filter(f.allowed, func(cluster *v1alpha1.MemberCluster) bool {
		return f.works[cluster.Name] != nil && !changedAt.IsZero() && cluster.CreationTimestamp.After(changedAt.Time)
	})
	if len(dropped) <= max(1, (len(f.works)-len(joinedSince))/massEmptying) && len(stages.Staged()) > 0 {
		return v1alpha1.Cause{}, effects{}
	}
	found := findApprovals(approvals, func(spec v1alpha1.ApprovalSpec) bool {
		return f.schedule.UID != "" && spec.Schedule == v1alpha1.ScheduleReference{Number: f.schedule.Spec.Number, UID: f.schedule.UID}
	})
	if len(found) > 0 {
		return v1alpha1.Cause{}, confirm(found[0])
	}
	return conditions.Causef(v1alpha1.ReasonWaitingForApproval, "The policy would empty %s at once (%s); if that is a mistake, change it back",
		phrase.Count(len(dropped), "cluster"), listNames(dropped),
	).WithRemedy(v1alpha1.Remedy{Action: v1alpha1.RemedyApprove, Name: f.placement.Name, Schedule: f.schedule.Spec.Number}), effects{}
}

// awaitReplacements is the wait of the leaving clusters until every chosen one serves.
func awaitReplacements(f fleet, stages stage.Fleet, leaving []*v1alpha1.MemberCluster) v1alpha1.Cause {
	staged := sets.New(stages.Staged()...)
	var awaited []*v1alpha1.MemberCluster
	for _, cluster := range f.chosen {
		switch {
		case serves(f, cluster):
		case staged.Has(cluster):
			awaited = append(awaited, cluster)
		case cmp.Or(f.schedule.Spec.Policy.PlacementType, v1alpha1.PickAll) != v1alpha1.PickAll:
			return conditions.Causef(v1alpha1.ReasonMoving, "Emptying %s waits for %s, which is in no stage; label it, or add a stage and release", listNames(leaving), cluster.Name)
		}
	}
	if len(awaited) == 0 {
		return v1alpha1.Cause{}
	}
	return moving(f, awaited, "Emptying "+listNames(leaving))
}

// serves reports whether the cluster ran the workloads in good health when it was last reachable.
func serves(f fleet, cluster *v1alpha1.MemberCluster) bool {
	return f.hasRelease(cluster) && !f.works[cluster.Name].Spec.Apply.ReportsOnly() && f.lastReportedHealthy(cluster)
}

// drainable returns the drained clusters that may be emptied in addition to those that are leaving, and why the others may not.
func drainable(f fleet, stages stage.Fleet, drained, leaving []*v1alpha1.MemberCluster) ([]*v1alpha1.MemberCluster, v1alpha1.Cause) {
	if f.schedule.Spec.Policy.PlacementType == v1alpha1.PickN {
		if wait := awaitReplacements(f, stages, drained); !wait.IsZero() {
			return nil, wait
		}
	}
	least, err := intstr.GetScaledValueFromIntOrPercent(cmp.Or(f.placement.Spec.MinAvailable, new(intstr.FromInt32(1))), f.choice.Wanted(), true)
	if err != nil {
		return nil, speccheck.CauseOf(speccheck.Invalid(err, "spec.minAvailable"))
	}
	available := sets.New(filter(reachable(f.active), func(cluster *v1alpha1.MemberCluster) bool { return serves(f, cluster) })...).Delete(leaving...)
	var allowed, blocked []*v1alpha1.MemberCluster
	for _, cluster := range drained {
		left := available.Len()
		if available.Has(cluster) {
			left--
		}
		if left < least {
			blocked = append(blocked, cluster)
			continue
		}
		allowed = append(allowed, cluster)
		available.Delete(cluster)
	}
	if len(blocked) == 0 {
		return allowed, v1alpha1.Cause{}
	}
	return allowed, conditions.Causef(v1alpha1.ReasonMinAvailable, "Emptying %s would leave fewer healthy clusters than minAvailable, which is %d; add a cluster, or lower that",
		listNames(blocked), least).WithRemedy(v1alpha1.Remedy{Action: v1alpha1.RemedyUncordon, Name: blocked[0].Name})
}

func awaitEmptying(f fleet, clusters []*v1alpha1.MemberCluster) v1alpha1.Cause {
	if failed := f.firstFailed(filter(clusters, f.isRemoving)); failed != nil {
		return f.quote(failed, v1alpha1.ReasonClusterFailed, "Emptying is being retried, but fails on "+failed.Name)
	}
	if len(clusters) == 0 {
		return v1alpha1.Cause{}
	}
	return moving(f, clusters, "Emptying")
}

func moving(f fleet, awaited []*v1alpha1.MemberCluster, subject string) v1alpha1.Cause {
	wait := withSubject(f.waitFor(awaited, v1alpha1.Remedy{}), "%s", subject)
	wait.Reason = v1alpha1.ReasonMoving
	return wait
}
