// Package plan decides everything that the hub does for one Placement: which
// Release exists, its status, and the spec of each cluster's Work. It is pure.
//
// Each step is a function that reads a fleet (the clusters and their Works) and returns effects (the changes that it wants).
// No step changes its inputs. A later step sees the Works that an earlier step changed through fleet.after.
package plan

import (
	"slices"
	"time"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/content"
	"github.com/slipway/slipway/internal/content/pruning"
	"github.com/slipway/slipway/internal/controller/conditions"
	"github.com/slipway/slipway/internal/controller/planning"
	"github.com/slipway/slipway/internal/controller/speccheck"
	"github.com/slipway/slipway/internal/hub/queue"
	"github.com/slipway/slipway/internal/hub/schedule"
)

// Observed is the hub's view of one Placement. Any part of it may be stale,
// and its lists are not sorted. Plan does not change it.
type Observed struct {
	Key types.NamespacedName
	// Placement and Tenant are nil if there is none.
	Placement *v1alpha1.Placement
	Tenant    *v1alpha1.Tenant
	// Clusters are all member clusters of the hub.
	Clusters []v1alpha1.MemberCluster
	// Renewed names the clusters that have renewed their Lease since this hub process started.
	Renewed sets.Set[string]
	// WrittenAt is about when the Placement, or a queued Release in flight, was last written.
	WrittenAt time.Time
	// These lists have the objects of any Placement that has had this name.
	Releases  []v1alpha1.Release
	Schedules []v1alpha1.Schedule
	Approvals []v1alpha1.Approval
	Works     []v1alpha1.Work
	Roles     []rbacv1.Role
	Bindings  []rbacv1.RoleBinding
	// Freezes are the tenant's.
	Freezes []v1alpha1.Freeze
	// Related has the Placements that depend on this one, and those that it or its Releases depend on, directly or not.
	Related []Related
	// Selection is what the Placement's resourceSelectors have picked, if it has any.
	Selection Selection
	// Source is that of the Placement's spec.source, or nil.
	Source *v1alpha1.Source
	StoredContent
	// Losses has the objects that each Change of an earlier Result would prune. A Change whose content cannot be read has no entry.
	Losses map[Change]pruning.Loss
}

// StoredContent is what the hub has stored for a Placement.
type StoredContent struct {
	// Pins has those of PinsInUse that exist.
	Pins map[v1alpha1.Digest]content.Pins
	// Rendered has the results of the RenderJobs that have finished.
	Rendered map[RenderID]Rendering
	// Chunks lists the chunks of each content that is named anywhere, and is stored.
	Chunks map[v1alpha1.Digest][]v1alpha1.Digest
	// Incomplete has the digests that are referred to, but for which a Secret is missing from the cache.
	Incomplete sets.Set[v1alpha1.Digest]
}

// Result is the writes to make, and the slow jobs to run beside them.
type Result struct {
	planning.Plan
	Jobs
	// Changes must be checked for how much they prune before a release may start. The caller puts the answers in Observed.Losses, and plans again.
	Changes []ClusterChange
	// StartsClusters is set if the plan relies on there being no Freeze but those observed. The caller checks that with the API server.
	StartsClusters bool
	// RollsBack is set if the plan tells a cluster to roll back.
	RollsBack bool
}

// Jobs store content. A plan asks for a job for as long as it needs the result.
type Jobs struct {
	Renders []RenderJob
	// ReadSelection asks for the selected objects to be read and stored. AwaitsJob is set if any job has not finished.
	ReadSelection, AwaitsJob bool
}

// Plan returns the next writes for a Placement. It returns none if everything is up to date.
func Plan(observed Observed, now time.Time) Result {
	if cleanup := deleteOrphans(observed); len(cleanup.Steps) > 0 || observed.Placement == nil {
		return Result{Plan: cleanup}
	}
	releases := historyOf(observed)
	d := decide(observed, releases, now)
	return Result{d.toPlan(observed, releases, now), d.fleet.planned.Jobs, d.changes, d.fleet.planned.startsClusters, d.fleet.startsRollback()}
}

// decide runs the steps of one pass. A step that writes a spec, such as creating a Release, ends the pass. The next pass observes that write.
func decide(observed Observed, releases history, now time.Time) decisions {
	f, blocker := fleetOf(observed)
	facts := gateFactsOf(observed, now)
	if observed.Placement.DeletionTimestamp != nil {
		return remove(f, releases, facts.dependencies, blocker)
	}
	if write := addFinalizerOrDelete(observed.Placement, releases); write != nil {
		return decisions{writes: write}
	}
	if blocker.IsZero() {
		f, blocker = chooseClusters(f, observed.Schedules)
	}
	if !blocker.IsZero() {
		return decisions{cause: blocker}
	}
	if write, confirmed := carryOverRollback(releases); write != nil {
		return decisions{fleet: f.after(confirmed), writes: write}
	}
	f = loadRenderings(f, releases, observed.StoredContent, now)
	next, blocker, e := nextRelease(f, releases, observed.Selection, observed.StoredContent, now)
	switch f = f.after(e); {
	case next != nil:
		return decisions{fleet: f, writes: step(planning.Action{Verb: planning.Create, Object: next, Reason: "The content changed"})}
	case releases.latest == nil:
		return decisions{fleet: f, cause: conditions.Worst([]v1alpha1.Cause{blocker, facts.dependencies.cycle(f.placement)}), scheduled: f.scheduled(), cleanup: trimSchedules(observed.Schedules, f.schedule)}
	}

	a, cause, canRun := startAttempt(f, releases, now)
	all := attempts{a}
	if canRun {
		var progress v1alpha1.Cause
		f, all, progress = runAttempts(f, a, releases, facts, now)
		a, cause = all.latest(), conditions.Worst([]v1alpha1.Cause{cause, progress})
	}
	if mustAwaitRenderings(f, all) {
		return decisions{fleet: fleet{planned: effects{Jobs: f.planned.Jobs}}}
	}
	emptying, e := emptyDroppedClusters(f, a.stages, releases, facts)
	f = f.after(e)
	for _, running := range all.withStable() {
		f = f.after(commandRollouts(f, running))
		f = f.after(passOnPruneConsent(f, running.release, observed.Approvals))
		f = f.after(reportSuccess(f, running.release))
	}
	f = f.after(shareVerdicts(f, all))
	f = f.after(assignAnalyses(f, all))
	f = f.after(syncServiceAccount(f))
	f = f.after(dropClustersOutsideTenant(f))

	d := decisions{
		fleet:     f,
		writes:    endEarlierReleases(releases, all, f.renderings, facts, now),
		scheduled: conditions.Worst([]v1alpha1.Cause{emptying, f.scheduled()}),
		warnings:  warnings(f, a, releases, facts),
		grants:    grantContent(f, all, observed.Roles, observed.Bindings, observed.Chunks),
		cleanup:   slices.Concat(trimHistory(releases, all, observed.Works), trimSchedules(observed.Schedules, f.schedule)),
	}
	d.cause = conditions.Worst([]v1alpha1.Cause{speccheck.CauseOf(schedule.Check(f.placement.Spec.Policy)), blocker, cause, facts.dependencies.cycle(f.placement), d.scheduled})
	for _, a := range all {
		d.queue, d.changes = append(d.queue, recordWhoDidWhat(recordPins(keepMeasurements(f, a).release, f.renderings), facts, now)), append(d.changes, pendingChanges(f, a)...)
	}
	return d
}

// runAttempts moves the latest release's attempt, and those queued before it, through their stages or rolls them back,
// as far as it can now. The Cause is for the Placement's status.
func runAttempts(f fleet, latest attempt, releases history, facts gateFacts, now time.Time) (fleet, attempts, v1alpha1.Cause) {
	latest, refusal := applyRollback(f, latest, releases, now)
	all := rejectReleases(f, queuedWith(f, latest, releases), now)
	for i, a := range all {
		var e effects
		all[i], e = applyApprovals(f, a, facts.approvals)
		f = f.after(e)
	}
	all = supersedeReleases(f, all, facts.approvals, now)
	// A superseded release's status is written last. So if it had a stage, those that waited go on only in the next pass.
	freesStage := slices.ContainsFunc(all, func(a attempt) bool {
		stored := releases.get(a.release.Spec.Number)
		return a.release.Status.Phase == v1alpha1.PhaseSuperseded && stored.Status.Phase == v1alpha1.PhaseProgressing && queue.HasStarted(stored, queue.NextStage(stored))
	})

	var caughtUp result
	catchUpNow := func() {
		caughtUp = catchUp(f, all, facts, now)
		f, all[len(all)-1] = f.after(caughtUp.effects), all.latest().withStatus(caughtUp.status)
	}
	// With Supersede a rollback waits for the clusters that catch up with it, so those start first.
	startsFirst := !latest.isQueued() && hasStartedRollback(all.latest().release)
	if startsFirst {
		catchUpNow()
	}
	for i, a := range all {
		if a.isQueued() {
			f = f.after(rollBackStages(f, a, all[:i]))
		}
	}
	// Once a release has started a stage, earlier ones no longer wait for that stage's clusters. Their
	// statuses are written first, so they go on only in the next pass, when the start is stored.
	newestToStart := -1
	for _, i := range all.turns() {
		a := all[i]
		wasProgressing := releases.get(a.release.Spec.Number).Status.Phase == v1alpha1.PhaseProgressing
		moved := moveAttempt(f, all, i, i < newestToStart || freesStage && wasProgressing, facts, now)
		f, all[i] = f.after(moved.effects), a.withStatus(moved.status)
		if stagesStarted(all[i]) > stagesStarted(a) {
			all, newestToStart = supersedeReleases(f, all, facts.approvals, now), max(newestToStart, i)
		}
	}
	f = f.after(rollBackEarlierReleases(f, all, releases))
	if !startsFirst {
		catchUpNow()
	}
	cause := placementCause(f, all, caughtUp.cause)
	return f, recordStable(all, releases), conditions.Worst([]v1alpha1.Cause{refusal, cause})
}

// moveAttempt moves one of the attempts, and states its cause. One that has ended keeps its status, unless it is the latest or has just been rejected.
func moveAttempt(f fleet, all attempts, index int, awaitsNextPass bool, facts gateFacts, now time.Time) result {
	a, isLatest := all[index], index == len(all)-1
	status := a.release.Status
	moved := result{status: status, cause: conditions.CauseOf(status.Observation)}
	switch {
	case status.Phase == v1alpha1.PhaseProgressing && !awaitsNextPass:
		moved = moveForward(f, a, all, facts, now)
	case status.Rejection == nil:
	case !a.isQueued():
		moved = handleRejection(f, a, now)
	case isLatest || status.Phase.InFlight() || status.Phase == v1alpha1.PhaseBlocked || !hasStartedRollback(a.release):
		moved = followStageRollback(f, a, all[:index], now)
	}
	if a.isQueued() {
		moved.cause = forRelease(moved.cause, a.release, isLatest)
	}
	moved.status.Observation = conditions.Observe(moved.status.Observation, a.release.Generation, moved.cause, now)
	return moved
}
