package sim

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/hub/schedule"
	"github.com/slipway/slipway/internal/hub/stage"
	"github.com/slipway/slipway/internal/sim/world"
)

// checkScheduleAtRest requires the Schedule to match the policy, and every dropped cluster to be empty or to wait for a real reason.
func (f *fleet) checkScheduleAtRest(placement *v1alpha1.Placement) error {
	latest := f.schedule(placement.Name)
	if latest == nil || !schedule.Same(latest.Spec.Policy, placement.Spec.Policy) || latest.Spec.Number != placement.Status.LatestSchedule {
		return errors.New("has a policy that is not scheduled")
	}
	clusters := f.tenantClusters(current)
	choice, err := schedule.Choose(latest.Spec.Policy, clusters, schedule.PastOf(latest))
	if err != nil || !equality.Semantic.DeepEqual(choice.Status(), latest.Status) {
		return errors.Join(err, fmt.Errorf("has chosen %v, and the fleet now calls for %v", latest.Status, choice.Status()))
	}

	var leaving, unhealthy []string
	serving := 0
	for _, cluster := range clusters {
		work, isChosen := f.work(cluster.Name, placement.Name), slices.Contains(latest.Status.Clusters, cluster.Name)
		if work != nil && (!isChosen || work.Spec.Mode.Removes()) {
			leaving = append(leaving, cluster.Name)
		}
		switch {
		case serves(work) && cluster.Reachable():
			serving++
		case isChosen || work != nil && (!cluster.Reachable() || work.Spec.Mode.Removes()):
			unhealthy = append(unhealthy, cluster.Name)
		}
	}
	said := meta.FindStatusCondition(placement.Status.Conditions, v1alpha1.ConditionScheduled)
	var isTrue bool
	switch v1alpha1.Reason(said.Reason) {
	case v1alpha1.ReasonScheduled:
		isTrue = !choice.IsShort() && (len(leaving) == 0 || f.latest(placement.Name) == nil)
	case v1alpha1.ReasonNotEnoughClusters:
		isTrue = choice.IsShort()
	case v1alpha1.ReasonWaitingForApproval:
		isTrue = len(leaving) > 0 && !slices.ContainsFunc(every[v1alpha1.Approval](f.hub), func(a *v1alpha1.Approval) bool { return a.Spec.Schedule.UID == latest.UID })
	case v1alpha1.ReasonWaitingForDependent:
		isTrue = len(leaving) > 0 && f.hasDependent(placement)
	case v1alpha1.ReasonMinAvailable:
		isTrue = len(leaving) > 0 && serving <= minAvailable(placement)+len(leaving)-1
	default:
		isTrue = len(leaving) > 0 && slices.ContainsFunc(unhealthy, func(name string) bool { return strings.Contains(said.Message, name) })
	}
	if !isTrue {
		return fmt.Errorf("has %v to empty, and wrongly says %q", leaving, said.Message)
	}
	return nil
}

// selectedParts returns the parts in the Envelopes, or nil if one is there twice.
func (f *fleet) selectedParts() []world.Part {
	var parts []world.Part
	for _, envelope := range every[v1alpha1.Envelope](f.hub) {
		for _, raw := range envelope.Data {
			manifest := &unstructured.Unstructured{}
			f.Fail(manifest.UnmarshalJSON(raw.Raw))
			part, _ := world.PartOf(manifest)
			if indexOf(parts, part.Name) >= 0 {
				return nil
			}
			parts = append(parts, part)
		}
	}
	return parts
}

// needsRelease reports whether a Placement has something that its latest Release, which may be nil, does not.
func (f *fleet) needsRelease(placement *v1alpha1.Placement, latest *v1alpha1.Release) bool {
	if placement.Spec.Source != nil {
		built := f.builtFor(placement)
		return built != nil && (latest == nil || !latest.Repeats(*built, placement.Spec.Recipe))
	}
	if len(placement.Spec.ResourceSelectors) == 0 {
		return placement.Spec.Content != nil && (latest == nil || !latest.Repeats(*placement.Spec.Content, placement.Spec.Recipe))
	}
	parts := f.selectedParts()
	return parts != nil && (latest == nil || !latest.Spec.Recipe.Equal(placement.Spec.Recipe) || !sets.New(f.contents[latest.Spec.Content.Digest]...).Equal(sets.New(parts...)))
}

// plannedFleet returns the stages that a Placement's next release would have.
func (f *fleet) plannedFleet(placement *v1alpha1.Placement) stage.Fleet {
	planned := &v1alpha1.Release{ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{v1alpha1.PlacementLabel: placement.Name}}}
	planned.Status.Strategy = placement.Spec.Strategy
	return f.trueFleet(planned)
}

// isTrulyRefused reports whether a Placement says that nothing can start, and names a cluster that is the cause.
func (f *fleet) isTrulyRefused(placement *v1alpha1.Placement) bool {
	fleet := f.plannedFleet(placement)
	causes := slices.DeleteFunc(fleet.Staged(), func(cluster *v1alpha1.MemberCluster) bool {
		return !mayNotRender(placement.Spec.Recipe, cluster) && !strings.Contains(placement.Status.Ready().Message, "no object")
	})
	if placement.Spec.Strategy.OnUnstaged == v1alpha1.UnstagedFail {
		causes = append(causes, fleet.Unstaged...)
	}
	return reasonOf(placement.Status.Observation) == v1alpha1.ReasonInvalidSpec &&
		slices.ContainsFunc(causes, func(cluster *v1alpha1.MemberCluster) bool {
			return strings.Contains(placement.Status.Ready().Message, cluster.Name)
		})
}

// isTrulyGated reports whether a release waits at a gate that is really closed.
func (f *fleet) isTrulyGated(placement *v1alpha1.Placement, release *v1alpha1.Release) bool {
	hasApproval := func(matches func(v1alpha1.ApprovalSpec) bool) bool {
		return slices.ContainsFunc(every[v1alpha1.Approval](f.hub), func(a *v1alpha1.Approval) bool { return a.Spec.Release == attemptOf(release) && matches(a.Spec) })
	}
	switch reasonOf(release.Status.Observation) {
	case v1alpha1.ReasonQueued:
		return f.isTrulyQueued(release)
	case v1alpha1.ReasonOutsideWindow, v1alpha1.ReasonFrozen, v1alpha1.ReasonWaitingForDependency, v1alpha1.ReasonDependencyCycle, v1alpha1.ReasonDependencyNotPlaced:
		return f.isTrulyHeld(placement, release)
	case v1alpha1.ReasonSuspended:
		return placement.Spec.Suspend
	case v1alpha1.ReasonWaitingForApproval:
		next := slices.IndexFunc(release.Status.Stages, func(stage v1alpha1.StageStatus) bool { return stage.StartTime == nil })
		return next >= 0 && release.Status.Strategy.Stages[next].Approval != "" &&
			!hasApproval(func(spec v1alpha1.ApprovalSpec) bool {
				return spec.Expedite != "" || spec.Stage == release.Status.Stages[next].Name
			})
	case v1alpha1.ReasonWaitingForPruneApproval:
		return release.Spec.Content.AllowPruneUpTo < release.Spec.Number && !hasApproval(func(spec v1alpha1.ApprovalSpec) bool { return spec.Prune }) &&
			slices.ContainsFunc(every[v1alpha1.Work](f.hub), func(work *v1alpha1.Work) bool { return f.prunesMuch(work, release) })
	default:
		// No cluster can take it.
		return !slices.ContainsFunc(f.trueFleet(release).Staged(), func(cluster *v1alpha1.MemberCluster) bool { return !f.lacksRendering(release, cluster) }) && release.Renders()
	}
}

// prunesMuch reports whether a release would prune more than half of a Work's objects, and a workload or at least three objects.
func (f *fleet) prunesMuch(work *v1alpha1.Work, release *v1alpha1.Release) bool {
	next := f.contents[cmp.Or(f.pinsOf(release)[clusterOf(work)], release.Spec.Content.Digest)]
	counted := slices.DeleteFunc(f.wanted(work), func(part world.Part) bool { return holdsData(part.Name) })
	pruned := slices.DeleteFunc(slices.Clone(counted), func(part world.Part) bool { return indexOf(next, part.Name) >= 0 })
	return 2*len(pruned) > len(counted) && (len(pruned) >= 3 || slices.ContainsFunc(pruned, world.Part.IsWorkload))
}

// lacksRendering reports whether a release, which may be nil, has no rendering for a cluster that lacks a label it needs.
func (f *fleet) lacksRendering(release *v1alpha1.Release, cluster *v1alpha1.MemberCluster) bool {
	return release != nil && mayNotRender(release.Spec.Recipe, cluster) && f.pinsOf(release)[cluster.Name] == ""
}

// checkNewClustersGetStable requires a cluster whose stage has not started to have a Work, if there is a stable release that it may start.
func (f *fleet) checkNewClustersGetStable(placement *v1alpha1.Placement, latest *v1alpha1.Release) error {
	stable := f.release(placementOf(latest), latest.Status.Stable)
	if stable == nil || latest.Status.Phase != v1alpha1.PhaseProgressing {
		return nil
	}
	for i, stage := range f.trueFleet(latest).Stages {
		for _, cluster := range stage.Clusters {
			if latest.Status.Stages[i].StartTime == nil && cluster.Reachable() && f.work(cluster.Name, placementOf(latest)) == nil &&
				!f.lacksRendering(stable, cluster) && !f.mustWaitFor(placement, stable, cluster) {
				return fmt.Errorf("has given %s nothing", cluster.Name)
			}
		}
	}
	return nil
}

// isReported reports whether a Work lists a difference in a part.
func isReported(work *v1alpha1.Work, part string) bool {
	return slices.ContainsFunc(work.Status.Differences, func(difference v1alpha1.Difference) bool { return difference.Name == part })
}

// mismatchOfReport says which difference a report-only Work fails to list, if any.
func (f *fleet) mismatchOfReport(member *site, work *v1alpha1.Work) string {
	for _, part := range f.wanted(work) {
		live := member.part(part.Name)
		if differs := live == nil && part.Name != "migrate" || live != nil && partOf(live) != part; differs && !isReported(work, part.Name) {
			return part.String() + " differs, and is not reported"
		}
	}
	return ""
}

// hookIsStuck reports whether one of a Work's hooks has failed or hangs.
func (f *fleet) hookIsStuck(member *site, work *v1alpha1.Work) bool {
	for run, part := range f.hooksOf(work) {
		if f.history.run(member.Name, run).failed || member.defects[part] == world.Hangs {
			return true
		}
	}
	return false
}

// isStableForNewCluster reports whether a Work gives the stable release to a cluster that seemed to run nothing. If only
// its Work had been deleted, the agent refuses that, and keeps what it runs until its stage starts.
func (f *fleet) isStableForNewCluster(work *v1alpha1.Work) bool {
	return work.Spec.Mode == v1alpha1.ModeForward && work.Spec.Release.Number < f.latest(placementOf(work)).Spec.Number
}
