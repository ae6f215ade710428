package sim

import (
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/sim/store"
)

// clusterStart returns the Work and its Release if the commit starts a cluster: it sends the cluster forward to another
// attempt, or gives a release to a cluster that had none. Otherwise it returns nils.
func (f *fleet) clusterStart(c commit) (*v1alpha1.Work, *v1alpha1.Release) {
	work, release := f.assignment(c)
	before := store.As[v1alpha1.Work](c.Before)
	if work == nil || before != nil && before.Spec.Mode.Applies() && (work.Spec.Mode == v1alpha1.ModeRollback || before.Spec.Release == work.Spec.Release) {
		return nil, nil
	}
	return work, release
}

// strategyOwner returns the release whose strategy a cluster follows on its way to a release. That
// is the release itself while it is in progress, and afterwards the latest that has begun.
func strategyOwner(release, active *v1alpha1.Release) *v1alpha1.Release {
	if release.Status.Phase == v1alpha1.PhaseProgressing {
		return release
	}
	return active
}

// heldDuringReconcile reports whether something was true at some time in the reconcile behind
// a commit, on its program's clock. If that clock was set meanwhile, it may have read anything.
func (f *fleet) heldDuringReconcile(c commit, holds func(time.Time) bool) bool {
	for t := c.BeganAt; t.Before(time.Now()); t = t.Add(time.Second) {
		if holds(t.Add(c.by.Skew)) {
			return true
		}
	}
	return holds(c.by.Now()) || !f.history.of(c.by).clockSetAt.Before(c.BeganAt)
}

// predates reports whether a version was stored before the reconcile behind a commit began.
func (f *fleet) predates(version *store.Version, c commit) bool {
	return version != nil && f.history.storedAt[version] < c.Began
}

// seemedHeld reports whether the reconcile had reason to think that a window, a Freeze or a dependency kept a cluster from starting.
func (f *fleet) seemedHeld(c commit, release *v1alpha1.Release, stage int, cluster *v1alpha1.MemberCluster) bool {
	placement, all := seen[v1alpha1.Placement](c.Call, f.hub, tenant, placementOf(release)), append(everySeen[v1alpha1.Freeze](c), every[v1alpha1.Freeze](f.hub)...)
	isUnmet := func(requirement v1alpha1.Requirement) bool {
		other := seen[v1alpha1.Placement](c.Call, f.hub, tenant, requirement.Placement)
		return other == nil || other.DeletionTimestamp != nil || !f.isMet(requirement, cluster.Name, c.seen) || f.dependsOn(other.Name, placement.Name)
	}
	windows := stageSpec(release, stage).Windows
	return slices.ContainsFunc(requirementsOf(placement, release), isUnmet) || len(windows)+len(all) > 0 && f.heldDuringReconcile(c, func(t time.Time) bool {
		return !f.isInWindow(windows, t) || slices.ContainsFunc(all, func(freeze *v1alpha1.Freeze) bool { return freezes(freeze, cluster, t) })
	})
}

func (f *fleet) checkWindow(c commit) error {
	work, release := f.clusterStart(c)
	if work == nil || f.hadSecondWriter(c) || f.isExpedited(placementOf(work), work.Spec.Release) {
		return nil
	}
	owner := strategyOwner(release, f.activeRelease(work))
	stage := stageSpec(owner, f.stageOfWork(c, work, owner))
	if !f.heldDuringReconcile(c, func(t time.Time) bool { return f.isInWindow(stage.Windows, t) }) {
		return fmt.Errorf("%s started on %s at %s, and stage %s has the windows %v", clusterOf(work), release.Name, c.by.Now().UTC().Format("Mon 15:04:05"), stage.Name, stage.Windows)
	}
	return nil
}

// checkFreezes goes by the store, since a Freeze takes effect at once, however stale the hub's cache is.
func (f *fleet) checkFreezes(c commit) error {
	work, release := f.clusterStart(c)
	if work == nil || f.hadSecondWriter(c) {
		return nil
	}
	cluster := f.seenCluster(c, clusterOf(work))
	for _, version := range f.hub.Objects(f.Kinds.Named("Freeze")).Sorted() {
		freeze := store.As[v1alpha1.Freeze](version)
		if f.predates(version, c) && !f.history.approved.Has(passOf(release, freeze)) &&
			!f.heldDuringReconcile(c, func(t time.Time) bool { return !freezes(freeze, cluster, t) }) {
			return fmt.Errorf("%s started on %s during Freeze %s", cluster.Name, release.Name, freeze.Name)
		}
	}
	return nil
}

func (f *fleet) checkDependencies(c commit) error {
	work, release := f.clusterStart(c)
	if work == nil || f.hadSecondWriter(c) {
		return nil
	}
	for _, requirement := range requirementsOf(seen[v1alpha1.Placement](c.Call, f.hub, tenant, placementOf(work)), release) {
		switch cluster := clusterOf(work); {
		case !f.isMet(requirement, cluster, c.seen):
			return fmt.Errorf("%s started on %s before %s was healthy there on release %d or later", cluster, release.Name, requirement.Placement, requirement.MinRelease)
		case f.wasStale(c, f.workAddress(cluster, requirement.Placement)):
			return fmt.Errorf("%s started on %s on a stale view of %s", cluster, release.Name, requirement.Placement)
		}
	}
	return nil
}

// checkDependentsGone goes by the store, since a removal cannot be undone. Placements that depend on each other have no order.
func (f *fleet) checkDependentsGone(c commit) error {
	work, before := c.newAssignment(v1alpha1.ModeRemove), store.As[v1alpha1.Work](c.Before)
	if work == nil || before != nil && before.Spec.Mode == v1alpha1.ModeRemove || f.hadSecondWriter(c) {
		return nil
	}
	name, cluster := placementOf(work), clusterOf(work)
	for _, other := range every[v1alpha1.Placement](f.hub) {
		isDependent := slices.Contains(other.Spec.DependsOn, v1alpha1.Dependency{Placement: name}) && !f.dependsOn(name, other.Name)
		if isDependent && f.predates(current(f.hub.address("Placement", tenant, other.Name)), c) &&
			f.predates(current(f.workAddress(cluster, other.Name)), c) && hasWorkloads(other, f.work(cluster, other.Name)) {
			return fmt.Errorf("%s is removed from %s before %s", name, cluster, other.Name)
		}
	}
	return nil
}

// hasWorkloads reports whether a Work, which may be nil, has objects on its cluster that the Placement still manages.
func hasWorkloads(placement *v1alpha1.Placement, work *v1alpha1.Work) bool {
	return work != nil && work.Spec.PlacementUID == placement.UID && work.Spec.Mode != v1alpha1.ModeOrphan &&
		(work.Spec.Mode != v1alpha1.ModeRemove || verdictOn(work, work.Spec.Release) != v1alpha1.VerdictHealthy)
}

// checkLateConcurrency covers the clusters that get a release after their stage has passed it. Each counts until it has been healthy.
func (f *fleet) checkLateConcurrency(c commit) error {
	work, release := f.clusterStart(c)
	if work == nil || f.hadSecondWriter(c) {
		return nil
	}
	owner := strategyOwner(release, f.activeRelease(work))
	stages := f.seenFleet(c, owner).Stages
	i := stageOf(stages, clusterOf(work))
	if i < 0 || heldStage(release) == i {
		return nil
	}
	updating := []string{clusterOf(work)}
	for _, cluster := range f.awaited(c, stages[i], owner) {
		other := f.work(cluster.Name, placementOf(work))
		if other != work && isOn(other, work.Spec.Release) && f.history.updating.Has(sequenceOf(other)) {
			updating = append(updating, cluster.Name)
		}
	}
	if len(updating) > stages[i].Concurrency {
		return fmt.Errorf("%v are updating to %s, and stage %s allows %d", updating, release.Name, stages[i].Name, stages[i].Concurrency)
	}
	return nil
}

// deed is something that a named person did to a placement.
type deed struct {
	action v1alpha1.RecordAction
	by     v1alpha1.Username
}

// did notes who gives the current command, and returns that name.
func (f *fleet) did(action v1alpha1.RecordAction) v1alpha1.Username {
	f.history.deeds.Insert(deed{action, f.user})
	return f.user
}

func (f *fleet) checkRecords(c commit) error {
	before, after := c.releaseStatus()
	if after == nil {
		return nil
	}
	for _, record := range before.Status.Records {
		if !slices.ContainsFunc(after.Status.Records, func(kept v1alpha1.Record) bool { return equality.Semantic.DeepEqual(kept, record) }) {
			return fmt.Errorf("%s lost the record of %s by %q", after.Name, record.Action, record.By)
		}
	}
	for _, record := range after.Status.Records {
		if record.By != "" && !f.history.deeds.Has(deed{record.Action, record.By}) {
			return fmt.Errorf("%s records %s by %s, who did no such thing", after.Name, record.Action, record.By)
		}
	}
	return nil
}
