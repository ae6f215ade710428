package sim

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/content"
	"github.com/slipway/slipway/internal/sim/store"
	"github.com/slipway/slipway/internal/sim/world"
)

// checkLeaseAtRest requires the usual Lease of a cluster that is in a release.
func (f *fleet) checkLeaseAtRest(cluster *v1alpha1.MemberCluster) error {
	for _, placement := range every[v1alpha1.Placement](f.hub) {
		if !cluster.Reachable() || !placement.Status.HasReleaseInFlight() || f.work(cluster.Name, placement.Name) == nil {
			continue
		}
		lease := stored[coordinationv1.Lease](f.hub, v1alpha1.MemberNamespace(cluster.Name), v1alpha1.LeaseName)
		if duration := time.Duration(*lease.Spec.LeaseDurationSeconds) * time.Second; duration > leaseDuration {
			return fmt.Errorf("cluster %s is in a release of %s, and has a Lease of %s", cluster.Name, placement.Name, duration)
		}
	}
	return nil
}

// checkAtRest compares every status with the real state, once nothing changes any more.
func (f *fleet) checkAtRest() error {
	var errs []error
	for _, cluster := range every[v1alpha1.MemberCluster](f.hub) {
		if cluster.Reachable() == f.site(cluster.Name).Down {
			errs = append(errs, fmt.Errorf("cluster %s is wrongly %s", cluster.Name, reasonOf(cluster.Status.Observation)))
		}
		errs = append(errs, f.checkLeaseAtRest(cluster))
	}
	for _, placement := range every[v1alpha1.Placement](f.hub) {
		if err := f.checkPlacementAtRest(placement); err != nil {
			errs = append(errs, fmt.Errorf("placement %s %w; it says: %s", placement.Name, err, placement.Status.Ready().Message))
		}
	}
	for _, work := range every[v1alpha1.Work](f.hub) {
		if err := f.checkWorkAtRest(work); err != nil {
			errs = append(errs, fmt.Errorf("work %s/%s %w; it says: %s", clusterOf(work), placementOf(work), err, work.Status.Ready().Message))
		}
	}
	for _, p := range f.programs {
		switch {
		case p.site.Down:
		case p.role == agentRole:
			errs = append(errs, f.checkChartsAtRest(p.site))
		case p.role == gatewayRole:
			errs = append(errs, p.site.checkBindingsAtRest())
		case p.role == rolloutRole:
			errs = append(errs, p.site.shop.checkAtRest())
		case p.role == analysisRole:
			errs = append(errs, f.checkRunsAtRest(p.site))
		case p.role == announcerRole:
			errs = append(errs, f.checkAnnounced())
		case p.role == diffRole:
			errs = append(errs, f.checkDiffsAnswered())
		case p.role == sourceRole:
			errs = append(errs, f.checkSourcesAtRest())
		case p.role == reporterRole:
			errs = append(errs, f.checkStatusesAtRest())
		case p.role == mirrorRole:
			errs = append(errs, f.checkMirrored(p.site))
		case p.role == addressRole:
			errs = append(errs, p.site.checkAddresses())
		}
	}
	return errors.Join(append(errs, f.checkLeaks(), f.checkGrants())...)
}

func (f *fleet) checkPlacementAtRest(placement *v1alpha1.Placement) error {
	latest := f.latest(placement.Name)
	if placement.DeletionTimestamp == nil {
		if err := f.checkScheduleAtRest(placement); err != nil {
			return err
		}
	}
	switch refused := f.isTrulyRefused(placement); {
	case placement.Status.ObservedGeneration != placement.Generation:
		return errors.New("has not been observed")
	case placement.DeletionTimestamp != nil:
		return f.requireTrueRemovalBlocker(placement)
	case f.needsRelease(placement, latest) && !placement.Spec.Suspend && !refused && (latest == nil || !latest.Spec.Hold):
		return errors.New("has content that is not released")
	case latest == nil, refused && latest.Status.Attempt == 0:
		return nil
	case latest.Spec.Remove != "":
		return errors.New("was to be removed")
	case latest.Status.ObservedGeneration != latest.Generation, latest.Spec.Attempt != latest.Status.Attempt && !latest.Spec.Hold && !refused:
		return fmt.Errorf("has not followed the commands of %s", latest.Name)
	case placement.Status.LatestRelease != latest.Spec.Number || placement.Status.Phase != latest.Status.Phase:
		return fmt.Errorf("does not report %s", latest.Name)
	}
	for _, release := range f.releases(placement.Name) {
		if release != latest && (release.Status.Phase == "" || release.Status.Phase.InFlight()) && (!runsQueue(latest) || !sharesQueue(release, latest)) {
			return fmt.Errorf("has not superseded %s", release.Name)
		}
		if err := checkRecordsAtRest(release); err != nil {
			return err
		}
	}
	if runsQueue(latest) {
		return f.checkQueueAtRest(placement, latest)
	}
	if latest.Status.Phase.InFlight() {
		if err := f.requireTrueBlocker(placement, latest); err != nil {
			return err
		}
	}
	for _, cluster := range f.trueFleet(latest).Staged() {
		if err := f.checkClusterAtRest(placement, latest, cluster); err != nil {
			return fmt.Errorf("is %s, and %s %w", latest.Status.Phase, cluster.Name, err)
		}
	}
	return f.checkNewClustersGetStable(placement, latest)
}

// requireTrueBlocker accepts a release's wait for something that only a person or the calendar can end, if its status names that.
func (f *fleet) requireTrueBlocker(placement *v1alpha1.Placement, release *v1alpha1.Release) error {
	fleet, held := f.trueFleet(release), heldStage(release)
	hasNoClusters := len(fleet.Staged()) == 0 || held >= 0 && release.Status.Stages[held].HadClusters && len(fleet.Stages[held].Clusters) == 0
	if reasonOf(release.Status.Observation) == v1alpha1.ReasonNoClusters && hasNoClusters || f.isTrulyGated(placement, release) || f.trulyAwaitsAnalysis(release) {
		return nil
	}
	return f.requireStuckCluster(placement, release.Status.Observation)
}

func (f *fleet) requireTrueRemovalBlocker(placement *v1alpha1.Placement) error {
	if reasonOf(placement.Status.Observation) == v1alpha1.ReasonWaitingForDependent && f.hasDependent(placement) {
		return nil
	}
	return f.requireStuckCluster(placement, placement.Status.Observation)
}

// requireStuckCluster requires a status to name a cluster that is down, or whose Work cannot go on.
func (f *fleet) requireStuckCluster(placement *v1alpha1.Placement, status v1alpha1.Observation) error {
	for _, member := range f.members {
		blocks := member.Down
		if work := f.work(member.Name, placement.Name); work != nil {
			blocks = blocks || verdictOn(work, work.Spec.Release) == v1alpha1.VerdictProgressing // checkWorkAtRest checks that verdict.
		}
		if blocks && strings.Contains(status.Ready().Message, member.Name) {
			return nil
		}
	}
	return errors.New("is stuck, and names no real cause")
}

func (f *fleet) checkClusterAtRest(placement *v1alpha1.Placement, latest *v1alpha1.Release, cluster *v1alpha1.MemberCluster) error {
	work, status := f.work(cluster.Name, placement.Name), latest.Status
	if f.lacksRendering(latest, cluster) || status.Phase.Rejected() && f.lacksRendering(f.release(placement.Name, status.Stable), cluster) {
		return nil
	}
	if work != nil && !work.Spec.Mode.Applies() {
		work = nil
	}
	if !cluster.Reachable() && (work == nil || status.Phase == v1alpha1.PhaseSucceeded) {
		return nil
	}
	var on int64
	var verdict v1alpha1.Verdict
	if work != nil {
		on, verdict = work.Spec.Release.Number, verdictOn(work, work.Spec.Release)
	}
	commanded := isAborted(latest) || status.Rejection != nil && status.Rejection.Rollback != nil
	switch rollsBack := status.Phase.Rejected() && status.Stable != 0 && (commanded || status.Strategy.OnFailure != v1alpha1.FailureHalt); {
	case f.history.restored && work != nil && f.releaseOf(work) == nil: // A Work for a release that the restore undid stays until the next release.
	case status.Phase == v1alpha1.PhaseSucceeded && on != latest.Spec.Number && reasonOf(placement.Status.Observation) != v1alpha1.ReasonSucceeded &&
		(work == nil || !wasRolledBack(f.releaseOf(work))) && f.mustWaitFor(placement, latest, cluster):
	case rollsBack && work == nil && f.mustWaitFor(placement, f.release(placement.Name, status.Stable), cluster):
	case status.Phase == v1alpha1.PhaseSucceeded && on != latest.Spec.Number, rollsBack && on != status.Stable:
		return fmt.Errorf("is on release %d", on)
	case work != nil && status.Stable != 0 && wasRolledBack(f.releaseOf(work)):
		return fmt.Errorf("is left on release %d, which was rolled back", on)
	case reasonOf(placement.Status.Observation) == v1alpha1.ReasonSucceeded && verdict != v1alpha1.VerdictHealthy:
		return fmt.Errorf("is %q", verdict)
	case verdict != v1alpha1.VerdictFailed || !cluster.Reachable():
	case status.Phase == v1alpha1.PhaseProgressing && work.Spec.Release == attemptOf(latest):
		return errors.New("has failed")
	case status.Stable != 0 && f.releaseOf(work) != nil && f.releaseOf(work).Status.Phase == v1alpha1.PhaseSuperseded && f.releaseOf(work).Status.Strategy.OnFailure != v1alpha1.FailureHalt:
		return errors.New("is left failing on a superseded release")
	}
	return nil
}

// wasRolledBack reports whether every cluster must leave a release, which may be nil.
func wasRolledBack(release *v1alpha1.Release) bool {
	if release == nil || release.Status.Phase == v1alpha1.PhaseSucceeded {
		return false
	}
	return isAborted(release) || release.Status.Rejection != nil && release.Status.Rejection.Sequence != 0
}

func (f *fleet) checkWorkAtRest(work *v1alpha1.Work) error {
	member := f.site(clusterOf(work))
	if member.Down {
		return nil
	}
	if shop := f.shopOf(work); shop != nil {
		return f.checkCanaryAtRest(shop, work)
	}
	inventory := stored[v1alpha1.Inventory](member, "", work.Name)
	mismatch := f.mismatchOf(member, work, inventory)
	switch verdict, reason := verdictOn(work, work.Spec.Release), reasonOf(work.Status.Observation); {
	case verdict == v1alpha1.VerdictHealthy && mismatch != "":
		return errors.New("is Healthy, but " + mismatch)
	case verdict == v1alpha1.VerdictFailed && member.hookHasFailed(work):
	case verdict == v1alpha1.VerdictFailed && mismatch == "" && !f.cannotRestore(member, work):
		return errors.New("is Failed, and nothing is wrong")
	case verdict == v1alpha1.VerdictFailed && !f.hasLastingCause(member, work):
		return errors.New("is Failed, and nothing keeps it from recovering: " + mismatch)
	case verdict == v1alpha1.VerdictHealthy, verdict == v1alpha1.VerdictFailed:
	case verdict == "":
		return errors.New("has no verdict")
	case reason == v1alpha1.ReasonPaused && isPaused(inventory):
	case reason == v1alpha1.ReasonStaleSequence && inventory != nil && inventory.Status.Sequence > work.Spec.Sequence && (f.history.restored || f.isStableForNewCluster(work)):
	default:
		return errors.New("is still in progress")
	}
	return nil
}

// mismatchOf says how a cluster differs from what a Work asks, if it does.
func (f *fleet) mismatchOf(member *site, work *v1alpha1.Work, inventory *v1alpha1.Inventory) string {
	if work.Spec.Mode.Applies() && work.Spec.Apply.ReportsOnly() {
		return f.mismatchOfReport(member, work)
	}
	if err := f.requireRuns(work, ""); err != nil {
		return err.Error()
	}
	wanted := f.wanted(work)
	for _, part := range wanted {
		live, entry := member.part(part.Name), entryOf(inventory, part.Name)
		switch deployment := store.As[appsv1.Deployment](live); {
		case live == nil && entry != nil && entry.Outcome == v1alpha1.JobComplete && f.history.part(member.Name, part.Name).wasReady.Has(part.Version):
		case live != nil && isReported(work, part.Name) && world.StateOf(live) == world.Ready:
		case live != nil && isLeftover(work, part.Name) && f.mayStay(member, work, part):
		case live == nil, partOf(live) != part, ownerOf(live) != work.Name, entry == nil, live.Object.GetDeletionTimestamp() != nil:
			return part.String() + " is not in place"
		case world.StateOf(live) != world.Ready:
			return fmt.Sprintf("%s is %s", part, world.StateOf(live))
		case live.Kind.Kind == "Service" && world.NodePortOf(live.Object) == 0:
			return part.String() + " has no node port"
		case part.Name == world.DB && f.mismatchOfPods(member, work, part) != "":
			return f.mismatchOfPods(member, work, part)
		case live.Kind.Kind == "Job":
			return part.String() + " has outlived its time to live"
		case deployment != nil && *deployment.Spec.Replicas != world.Replicas && deployment.Annotations[v1alpha1.IgnoreFieldsAnnotation] == "" && (part.Name != "web" || member.part("scaler") == nil):
			return part.String() + " has other replicas"
		}
	}
	for _, live := range member.parts() {
		entry := entryOf(inventory, live.Key.Name)
		spared := entry != nil && entry.Left && (holdsData(entry.Name) || entry.AdoptedAt != 0 || entry.Found && isLeftover(work, entry.Name))
		spared = spared || entry != nil && entry.Saved && isLeftover(work, entry.Name) && f.cannotRestore(member, work)
		if entry != nil && !spared && ownerOf(live) == work.Name && indexOf(wanted, entry.Name) < 0 {
			return partOf(live).String() + " was not pruned"
		}
		if original := f.history.part(member.Name, live.Key.Name).original; spared && work.Spec.Mode == v1alpha1.ModeRestore && original != "" && partOf(live).Version != original {
			return partOf(live).String() + " was not restored"
		}
	}
	return ""
}

// hasLastingCause reports whether a Work is blocked by something that the agent cannot fix.
func (f *fleet) hasLastingCause(member *site, work *v1alpha1.Work) bool {
	return f.hookIsStuck(member, work) || f.cannotRestore(member, work) || slices.ContainsFunc(f.wanted(work), func(part world.Part) bool {
		live := member.part(part.Name)
		return member.defects[part] != "" || part.Name == world.Quota || part.Name == world.Disk && f.history.part(member.Name, part.Name).refused.Has(part.Version) || live != nil && ownerOf(live) != work.Name || f.isShared(part.Name) ||
			part.Name == "migrate" && f.history.part(member.Name, part.Name).failed.Has(part.Version) // It runs again only for a new sequence.
	})
}

func (f *fleet) checkLeaks() error {
	var errs []error
	for _, kind := range []string{"Release", "Schedule", "Approval", "Work", "Role", "RoleBinding"} {
		for _, version := range f.hub.Objects(f.Kinds.Named(kind)).Sorted() {
			if name := placementOf(version.Typed()); name != "" && stored[v1alpha1.Placement](f.hub, tenant, name) == nil {
				errs = append(errs, fmt.Errorf("%s %s has outlived its Placement", kind, version.Key))
			}
		}
	}
	for _, member := range f.members {
		for _, live := range member.parts() {
			if live.Object.GetDeletionTimestamp() != nil {
				errs = append(errs, fmt.Errorf("%s on %s is held by %v", partOf(live), member.Name, live.Object.GetFinalizers()))
			}
		}
	}
	return errors.Join(errs...)
}

// checkGrants requires that a cluster can read only the content that it runs, once no release is in flight.
func (f *fleet) checkGrants() error {
	var errs []error
	for _, binding := range every[rbacv1.RoleBinding](f.hub) {
		placement, role := stored[v1alpha1.Placement](f.hub, tenant, placementOf(binding)), stored[rbacv1.Role](f.hub, tenant, binding.RoleRef.Name)
		if placement == nil || role == nil || placement.DeletionTimestamp != nil || placement.Status.HasReleaseInFlight() {
			continue
		}
		for _, subject := range binding.Subjects {
			cluster, _ := v1alpha1.ClusterOfNamespace(subject.Namespace)
			if work := f.work(cluster, placement.Name); work == nil || len(role.Rules) != 1 || !slices.Contains(role.Rules[0].ResourceNames, content.SecretName(work.Spec.Content)) {
				errs = append(errs, fmt.Errorf("%s may read content of %s that it is not on", cluster, placement.Name))
			}
		}
	}
	return errors.Join(errs...)
}
