package sim

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/slipway/slipway/api/v1alpha1"
	agentobject "github.com/slipway/slipway/internal/agent/object"
	"github.com/slipway/slipway/internal/sim/engine"
	"github.com/slipway/slipway/internal/sim/store"
	"github.com/slipway/slipway/internal/sim/world"
)

func (f *fleet) seenCluster(c commit, name string) *v1alpha1.MemberCluster {
	return seen[v1alpha1.MemberCluster](c.Call, f.hub, "", name)
}

// wasStale reports whether the reconcile's view of an object had been replaced before it began.
func (f *fleet) wasStale(c commit, address engine.Address) bool {
	version := c.seen(address)
	at, replaced := f.history.replacedAt[version]
	return version != nil && replaced && at < c.Began
}

// previousChoice returns the Schedule that a write of one updates or follows, or nil.
func (f *fleet) previousChoice(c commit) *v1alpha1.Schedule {
	return cmp.Or(store.As[v1alpha1.Schedule](c.Before), seenSchedule(c, placementOf(c.After.Typed())))
}

func (f *fleet) checkChoice(c commit) error {
	after := store.As[v1alpha1.Schedule](c.After)
	if after == nil {
		return nil
	}
	policy, chosen, previous := after.Spec.Policy, after.Status.Clusters, f.previousChoice(c)
	if policy.NumberOfClusters != nil && len(chosen) > int(*policy.NumberOfClusters) {
		return fmt.Errorf("it chose %v, and was to pick %d", chosen, *policy.NumberOfClusters)
	}
	for _, name := range chosen {
		switch spec := f.seenCluster(c, name).Spec; {
		case spec.Drain, len(policy.ClusterNames) > 0 && !slices.Contains(policy.ClusterNames, name):
			return fmt.Errorf("it chose %s", name)
		case len(spec.Taints) > 0 && len(policy.Tolerations)+len(policy.ClusterNames) == 0 && previous != nil && !slices.Contains(previous.Status.Clusters, name):
			return fmt.Errorf("it chose %s, which is tainted", name)
		}
	}
	return nil
}

// checkStaysChosen allows a cluster to be dropped only if it is drained or has left the tenant, or if the
// policy has changed in more than its tolerations and a higher numberOfClusters.
func (f *fleet) checkStaysChosen(c commit) error {
	after := store.As[v1alpha1.Schedule](c.After)
	if after == nil || f.previousChoice(c) == nil {
		return nil
	}
	previous := f.previousChoice(c)
	was, now := previous.Spec.Policy, after.Spec.Policy
	if was.NumberOfClusters != nil && now.NumberOfClusters != nil && *was.NumberOfClusters < *now.NumberOfClusters {
		was.NumberOfClusters = now.NumberOfClusters
	}
	was.Tolerations = now.Tolerations
	for _, name := range previous.Status.Clusters {
		switch cluster := f.seenCluster(c, name); {
		case slices.Contains(after.Status.Clusters, name):
		case f.wasStale(c, f.hub.address("MemberCluster", "", name)):
			return fmt.Errorf("it dropped %s on a stale view", name)
		case cluster != nil && !cluster.Spec.Drain && f.isInTenant(c, cluster) && equality.Semantic.DeepEqual(was, now):
			return fmt.Errorf("it dropped %s, which is neither drained nor gone", name)
		}
	}
	return nil
}

func (f *fleet) checkRendering(c commit) error {
	release := store.As[v1alpha1.Release](c.After)
	if release == nil || c.Before != nil {
		return nil
	}
	placement := seen[v1alpha1.Placement](c.Call, f.hub, tenant, placementOf(release))
	if placement.Spec.Suspend {
		return fmt.Errorf("%s was made during a suspension", release.Name)
	}
	planned, pins := release.DeepCopy(), f.pinsOf(release)
	planned.Status.Strategy = placement.Spec.Strategy
	for _, cluster := range f.seenFleet(c, planned).Staged() {
		if release.Renders() && f.contents[pins[cluster.Name]] == nil && !f.hadSecondWriter(c) {
			return fmt.Errorf("%s has nothing for %s", release.Name, cluster.Name)
		}
	}
	return nil
}

func (f *fleet) isApproved(release *v1alpha1.Release, stage string) bool {
	spec := v1alpha1.ApprovalSpec{Placement: placementOf(release), Release: attemptOf(release), Stage: stage}
	return f.history.approved.Has(spec) || f.isExpedited(spec.Placement, spec.Release)
}

func (f *fleet) isExpedited(placement string, attempt v1alpha1.ReleaseReference) bool {
	return f.history.approved.Has(v1alpha1.ApprovalSpec{Placement: placement, Release: attempt, Expedite: expediteReason})
}

func (f *fleet) checkGates(c commit) error {
	if work := store.As[v1alpha1.Work](c.After); work != nil && work.Spec.Expedited && !f.isExpedited(placementOf(work), work.Spec.Release) {
		return fmt.Errorf("%s is expedited, and nobody asked for that", clusterOf(work))
	}
	before, after := c.releaseStatus()
	for i := 0; after != nil && i < len(after.Status.Stages); i++ {
		if earlierProgress(before, after, i).StartTime != nil || after.Status.Stages[i].StartTime == nil {
			continue
		}
		switch stage := f.seenFleet(c, after).Stages[i]; {
		case seen[v1alpha1.Placement](c.Call, f.hub, tenant, placementOf(after)).Spec.Suspend:
			return fmt.Errorf("stage %s started during a suspension", stage.Name)
		case stage.NeedsApproval && !f.isApproved(after, stage.Name):
			return fmt.Errorf("stage %s started without an Approval for this attempt", stage.Name)
		}
	}
	return nil
}

// serves reports whether a Work, which may be nil, has applied a release and is healthy.
func serves(work *v1alpha1.Work) bool {
	return work != nil && work.Spec.Mode.Applies() && !work.Spec.Apply.ReportsOnly() && verdictOn(work, work.Spec.Release) == v1alpha1.VerdictHealthy
}

// isMove reports whether a removal empties one cluster of a Placement that is not being deleted.
func (f *fleet) isMove(c commit, work *v1alpha1.Work) bool {
	return seen[v1alpha1.Placement](c.Call, f.hub, tenant, placementOf(work)).DeletionTimestamp == nil
}

func (f *fleet) hasOnlyReported(placement string) bool {
	return !slices.ContainsFunc(f.releases(placement), func(release *v1alpha1.Release) bool { return !release.Spec.Recipe.Apply.ReportsOnly() })
}

func (f *fleet) checkEmptying(c commit) error {
	work := c.newAssignment(v1alpha1.ModeRemove)
	if work == nil || !f.isMove(c, work) {
		return nil
	}
	name, cluster := placementOf(work), f.seenCluster(c, clusterOf(work))
	chosen, latest := seenSchedule(c, name), f.latest(name)
	if slices.Contains(chosen.Status.Clusters, cluster.Name) {
		return fmt.Errorf("%s is chosen", cluster.Name)
	}
	if f.hadSecondWriter(c) || latest == nil {
		return nil
	}
	// A cluster counts as available if its verdict was current when the reconcile began, and it is not being emptied.
	counts := func(other string) bool {
		now := f.work(other, name)
		return serves(f.seenWork(c, other, name)) && (now == nil || now.Spec.Mode.Applies()) && !f.wasStale(c, f.workAddress(other, name))
	}
	if !cluster.Spec.Drain || chosen.Spec.Policy.NumberOfClusters != nil {
		for _, replacement := range f.seenFleet(c, latest).Staged() {
			if !counts(replacement.Name) && !f.hasOnlyReported(name) {
				return fmt.Errorf("%s is emptied before %s is healthy", cluster.Name, replacement.Name)
			}
		}
	}
	var left, dropped, all int
	for _, member := range f.members {
		other, itsWork := f.seenCluster(c, member.Name), f.seenWork(c, member.Name, name)
		if itsWork == nil || other == nil {
			continue
		}
		if all++; other.Reachable() && counts(other.Name) {
			left++
		}
		if !itsWork.Spec.Mode.Removes() && !other.Spec.Drain && !slices.Contains(chosen.Status.Clusters, other.Name) && f.isInTenant(c, other) {
			dropped++
		}
	}
	approval := v1alpha1.ApprovalSpec{Placement: name, Schedule: v1alpha1.ScheduleReference{Number: chosen.Spec.Number, UID: chosen.UID}}
	switch least := minAvailable(seen[v1alpha1.Placement](c.Call, f.hub, tenant, name)); {
	case cluster.Spec.Drain && left < least && !f.hasOnlyReported(name):
		return fmt.Errorf("draining %s leaves %d, and minAvailable is %d", cluster.Name, left, least)
	case !cluster.Spec.Drain && (dropped > max(1, all/4) || len(chosen.Status.Clusters) == 0) && !f.history.approved.Has(approval):
		return fmt.Errorf("%d of %d are emptied without an Approval", dropped, all)
	}
	return nil
}

func (f *fleet) isInTenant(c commit, cluster *v1alpha1.MemberCluster) bool {
	reach := seen[v1alpha1.Tenant](c.Call, f.hub, "", tenant).Spec.ClusterSelector.MatchLabels[envLabel]
	return reach == "" || cluster.Labels[envLabel] == reach
}

// minAvailable is a count in every script.
func minAvailable(placement *v1alpha1.Placement) int {
	return cmp.Or(placement.Spec.MinAvailable, new(intstr.FromInt32(1))).IntValue()
}

func (f *fleet) checkRemovalIsCurrent(c commit) error {
	part, ok := c.part()
	if ok && c.deletes() && f.followed(c).Spec.Mode == v1alpha1.ModeRemove && f.wasStale(c, f.workAddress(c.site.Name, placementOf(f.followed(c)))) {
		return fmt.Errorf("it deleted %s on a stale view of its Work", part)
	}
	return nil
}

// requireRuns requires all of a Work's hooks, or only the named one, to have completed.
func (f *fleet) requireRuns(work *v1alpha1.Work, only string) error {
	for run := range f.hooksOf(work) {
		if (only == "" || run.Hook == only) && !f.history.run(clusterOf(work), run).completed {
			return fmt.Errorf("a hook of release %d has not completed", run.Release)
		}
	}
	return nil
}

func (f *fleet) checkHooks(c commit) error {
	work := f.followed(c)
	if work == nil || f.hadSecondWriter(c) {
		return nil
	}
	for _, entry := range c.droppedEntries() {
		if entry.HookAt != 0 && work.Spec.Mode == v1alpha1.ModeRollback && store.As[v1alpha1.Inventory](c.Before).Spec.PlacementUID == work.Spec.PlacementUID {
			return fmt.Errorf("a rollback forgot %s", entry.Name)
		}
	}
	if part, ok := c.part(); ok && c.Verb == "apply" && c.Kind.Kind == "Deployment" {
		if entry := entryOf(c.inventory(), part.Name); entry != nil && entry.Pending {
			return f.requireRuns(work, "before")
		}
	}
	run, isRun := world.RunOf(c.Key.Name)
	if !isRun || c.Before != nil {
		return nil
	}
	switch _, isDue := f.hooksOf(work)[run]; {
	case !isDue:
		return fmt.Errorf("%s is not due under %s %d", run, work.Spec.Mode, work.Spec.Release.Number)
	case f.hasCompletedFor(c.site, run.Hook, work.Spec.Release):
		return fmt.Errorf("%s has already completed", run)
	case run.Hook == "after" && entryOf(c.inventory(), c.Key.Name).Pending:
		return errors.Join(f.requireRuns(work, "before"), f.requireWasReady(c, work))
	}
	return nil
}

// hasCompletedFor reports whether a hook has completed at any attempt of a Release. A number does not identify one: a later Placement
// of the same name, and a restored hub, use numbers again.
func (f *fleet) hasCompletedFor(member *site, hook string, release v1alpha1.ReleaseReference) bool {
	for ; release.Attempt > 0; release.Attempt-- {
		if f.history.part(member.Name, agentobject.HookName(hook, release)).isRecordedComplete {
			return true
		}
	}
	return false
}

func (f *fleet) checkOptions(c commit) error {
	work := f.followed(c)
	if work == nil || c.Key.Namespace != world.Namespace || !work.Spec.Mode.Applies() {
		return nil
	}
	if work.Spec.Apply.ReportsOnly() {
		return fmt.Errorf("it wrote %s %s", c.Kind.Kind, c.Key.Name)
	}
	part, ok := c.part()
	if !ok || work.Spec.Apply.WhenToApply != v1alpha1.ApplyIfNotDrifted || c.Before == nil || c.After == nil || f.hadSecondWriter(c) {
		return nil
	}
	if entry := entryOf(c.inventory(), part.Name); entry != nil && !entry.Pending && ownerOf(c.Before) == work.Name && partOf(c.Before) != part {
		return fmt.Errorf("it overwrote %s", partOf(c.Before))
	}
	return nil
}
