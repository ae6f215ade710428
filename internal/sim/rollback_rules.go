package sim

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/sim/store"
	"github.com/slipway/slipway/internal/sim/world"
)

// checkStable requires a release's stable release to be the last that succeeded, or the one that a rollback names.
func (f *fleet) checkStable(c commit) error {
	before, after := c.releaseStatus()
	if after == nil || after.Status.Attempt == 0 || f.hadSecondWriter(c) || after.Spec.Rollback != nil && after.Spec.Rollback.To == after.Status.Stable {
		return nil
	}
	want := before.Status.Stable
	for _, earlier := range f.releases(placementOf(after)) {
		switch {
		case earlier.Spec.Number < after.Spec.Number && sharesQueue(earlier, after) && isRollbackTarget(earlier) && before.Status.Attempt > 0:
			want = max(want, earlier.Spec.Number) // It has succeeded since.
		case before.Status.Attempt > 0 || earlier.Spec.Number >= after.Spec.Number || earlier.Status.Attempt == 0:
		case isRollbackTarget(earlier):
			want = earlier.Spec.Number
		case isQueued(earlier) && !isRolledBackOnRequest(earlier) && f.release(placementOf(after), want) != nil && sharesQueue(f.release(placementOf(after), want), earlier):
			// A release ahead of it in its queue has succeeded, which its own status need not show yet.
		default:
			want = earlier.Status.Stable
		}
	}
	// The hub updates it only for the latest release and those in flight.
	hasEnded := before.Status.Attempt > 0 && !after.Status.Phase.InFlight() && len(f.laterInQueue(after)) > 0
	if after.Status.Stable != want && (!hasEnded || after.Status.Stable != before.Status.Stable) {
		return fmt.Errorf("%s would roll back to release %d, and not to %d", after.Name, after.Status.Stable, want)
	}
	return nil
}

func isRollbackTarget(release *v1alpha1.Release) bool {
	return release.Status.Phase == v1alpha1.PhaseSucceeded && !release.Spec.Recipe.Apply.ReportsOnly()
}

func (f *fleet) checkRollbackTarget(c commit) error {
	work := c.newAssignment(v1alpha1.ModeRollback)
	if work == nil || f.hadSecondWriter(c) || f.releaseOf(work) == nil {
		return nil
	}
	if active := f.activeRelease(work); runsQueue(active) {
		return f.checkQueueRollback(c, work, active)
	}
	if target, stable := f.releaseOf(work), f.activeRelease(work).Status.Stable; !isRollbackTarget(target) || target.Spec.Number != stable {
		return fmt.Errorf("%s was sent back to %s, which is %s; the stable release is %d", clusterOf(work), target.Name, target.Status.Phase, stable)
	}
	return nil
}

// checkRolledBack requires every cluster of the tenant to have left the rejected release, and to be healthy after its rollback.
func (f *fleet) checkRolledBack(c commit) error {
	if !c.entersPhase(v1alpha1.PhaseRolledBack) || f.hadSecondWriter(c) {
		return nil
	}
	release := store.As[v1alpha1.Release](c.After)
	for _, cluster := range f.tenantClusters(c.seen) {
		switch work, seen := f.work(cluster.Name, placementOf(release)), f.seenWork(c, cluster.Name, placementOf(release)); {
		case isOn(work, attemptOf(release)):
			return fmt.Errorf("%s is RolledBack while %s is still on it", release.Name, cluster.Name)
		case work == nil || seen == nil || !work.Spec.Mode.RollsBack() || work.Spec.Sequence <= release.Status.Sequence:
		case runsQueue(release) && !f.rollsBackFrom(work, release):
		case verdictOn(seen, seen.Spec.Release) != v1alpha1.VerdictHealthy:
			return fmt.Errorf("%s is RolledBack before %s is healthy", release.Name, cluster.Name)
		case work.Spec.Mode == v1alpha1.ModeRollback && work.Spec.Sequence == release.Status.Rejection.Sequence:
			if err := f.requireWorkloadsReady(f.site(cluster.Name), work); err != nil {
				return fmt.Errorf("on %s, %w", cluster.Name, err)
			}
		}
	}
	return nil
}

// requireWorkloadsReady looks at the workloads themselves, and at the StatefulSet's pods.
// It skips a cluster on which someone else may have changed them since the Work was assigned.
func (f *fleet) requireWorkloadsReady(member *site, work *v1alpha1.Work) error {
	wasDisturbed := !member.disturbedAt.Before(f.history.assignedAt[sequenceOf(work)].Add(-settleTime))
	if wasDisturbed || f.history.of(f.program(member.Name)).secondWriterAt > 0 || work.Spec.Apply.WhenToApply == v1alpha1.ApplyIfNotDrifted {
		return nil
	}
	for _, part := range f.wanted(work) {
		switch live := member.part(part.Name); {
		case !part.IsWorkload() || f.isShared(part.Name):
		case live == nil || partOf(live) != part || world.StateOf(live) != world.Ready:
			return fmt.Errorf("%s is not ready", part)
		case part.Name == world.DB && f.mismatchOfPods(member, work, part) != "":
			return errors.New(f.mismatchOfPods(member, work, part))
		}
	}
	return nil
}

// mismatchOfPods says how the pods of the StatefulSet differ from a Work's version and config, if they do.
func (f *fleet) mismatchOfPods(member *site, work *v1alpha1.Work, db world.Part) string {
	tuning := world.Part{Name: world.Tuning}
	if live := member.part(world.Tuning); live != nil {
		tuning = partOf(live)
	}
	isCertain := f.history.of(f.program(member.Name)).secondWriterAt == 0 && !work.Spec.Apply.ReportsOnly()
	for i, pod := range member.statefulSets().Pods() {
		switch {
		case pod == nil || world.ReadySince(pod).IsZero() || pod.Labels["version"] != db.Version:
			return fmt.Sprintf("pod %d of %s is not ready", i, db)
		case pod.Annotations[world.LoadedAnnotation] != tuning.Version && isCertain:
			return fmt.Sprintf("pod %d of %s has not loaded %s", i, db, tuning)
		}
	}
	return ""
}

func (f *fleet) checkPodDeletion(c commit) error {
	if pod := store.As[corev1.Pod](c.Before); pod != nil && !world.ReadySince(pod).IsZero() {
		return fmt.Errorf("%s was ready", pod.Name)
	}
	return nil
}

// mayStay reports whether a part may keep a rejected release's version: it is not a workload, and the server has refused
// the wanted version. Only a rollback may be the first to accept that.
func (f *fleet) mayStay(member *site, work *v1alpha1.Work, part world.Part) bool {
	entry := entryOf(stored[v1alpha1.Inventory](member, "", work.Name), part.Name)
	return !part.IsWorkload() && f.history.part(member.Name, part.Name).refused.Has(part.Version) &&
		(work.Spec.Mode == v1alpha1.ModeRollback || entry != nil && entry.Kept+entry.Refused != "")
}

// isLeftover reports whether a Work's status lists a part as left over from another release.
func isLeftover(work *v1alpha1.Work, part string) bool {
	return slices.ContainsFunc(work.Status.Leftovers, func(leftover v1alpha1.Leftover) bool { return leftover.Name == part })
}

// mayBlockRelease reports whether an object may be deleted before the cluster is healthy: a Service that cannot be edited
// to free its node port, a quota, optional config, or a workload that is not ready.
func mayBlockRelease(c commit) bool {
	part, _ := c.part()
	keepsPort := world.NodePortOf(c.Before.Object) != 0 && c.site.defects[part] == world.Refused
	return keepsPort || part.Name == world.Quota || part.Name == world.Tuning || part.IsWorkload() && world.StateOf(c.Before) != world.Ready
}

// cannotRestore reports whether an adopted part is refused, or does not work, as it was before.
func (f *fleet) cannotRestore(member *site, work *v1alpha1.Work) bool {
	inventory := stored[v1alpha1.Inventory](member, "", work.Name)
	return work.Spec.Mode.RollsBack() && inventory != nil && slices.ContainsFunc(inventory.Status.Entries, func(entry v1alpha1.InventoryEntry) bool {
		return entry.Saved && !entry.Left && indexOf(slices.Collect(maps.Keys(member.defects)), entry.Name) >= 0
	})
}
