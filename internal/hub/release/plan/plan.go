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
	// WrittenAt is about when the Placement was last written.
	WrittenAt time.Time
	// These lists have the objects of any Placement that has had this name.
	Releases  []v1alpha1.Release
	Schedules []v1alpha1.Schedule
	Approvals []v1alpha1.Approval
	Works     []v1alpha1.Work
	Roles     []rbacv1.Role
	Bindings  []rbacv1.RoleBinding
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
	return Result{d.toPlan(observed, releases.latest, now), d.fleet.planned.Jobs, d.changes}
}

// decide runs the steps of one pass. A step that writes a spec, such as creating a Release, ends the pass. The next pass observes that write.
func decide(observed Observed, releases history, now time.Time) decisions {
	f, blocker := fleetOf(observed)
	if observed.Placement.DeletionTimestamp != nil {
		return remove(f, releases, blocker)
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
		return decisions{fleet: f, cause: blocker, scheduled: f.scheduled(), cleanup: trimSchedules(observed.Schedules, f.schedule)}
	}

	a, cause, canRun := startAttempt(f, releases, now)
	if canRun {
		var progress v1alpha1.Cause
		f, a, progress = runAttempt(f, a, releases, gateFacts{observed.Approvals, observed.Renewed, observed.Incomplete, observed.Losses}, now)
		cause = conditions.Worst([]v1alpha1.Cause{cause, progress})
	}
	if mustAwaitRenderings(f, a) {
		return decisions{fleet: fleet{planned: effects{Jobs: f.planned.Jobs}}}
	}
	emptying, e := emptyDroppedClusters(f, a.stages, releases, observed.Approvals)
	f = f.after(e)
	f = f.after(commandRollouts(f, a))
	f = f.after(passOnPruneConsent(f, a.release, observed.Approvals))
	f = f.after(reportSuccess(f, a.release))
	f = f.after(syncServiceAccount(f))
	f = f.after(dropClustersOutsideTenant(f))

	latest, scheduled := recordPins(a.release, f.renderings), conditions.Worst([]v1alpha1.Cause{emptying, f.scheduled()})
	return decisions{
		fleet:     f,
		changes:   changesToCheck(f, a),
		latest:    latest,
		writes:    updateEarlierReleases(releases, f.renderings, now),
		cause:     conditions.Worst([]v1alpha1.Cause{speccheck.CauseOf(schedule.Check(f.placement.Spec.Policy)), blocker, cause, scheduled}),
		scheduled: scheduled,
		warnings:  warnings(f, a, releases, observed.Incomplete),
		grants:    grantContent(f, a, observed.Roles, observed.Bindings, observed.Chunks),
		cleanup:   slices.Concat(trimHistory(releases, latest, observed.Works), trimSchedules(observed.Schedules, f.schedule)),
	}
}

// runAttempt moves an attempt through its stages, or rolls it back, as far as it can now. The Cause is for the Placement's status.
func runAttempt(f fleet, a attempt, releases history, facts gateFacts, now time.Time) (fleet, attempt, v1alpha1.Cause) {
	a, refusal := applyCommands(f, a, releases, now)
	a = rejectOnFailure(f, a, now)

	moved := result{status: a.release.Status, cause: conditions.CauseOf(a.release.Status.Observation)}
	switch {
	case a.release.Status.Rejection != nil:
		moved = handleRejection(f, a, now)
	case a.release.Status.Phase == v1alpha1.PhaseProgressing:
		expedited := expedite(f, a.release, facts.approvals)
		f, a = f.after(expedited.effects), a.withStatus(expedited.status)
		moved = moveForward(f, a, facts, now)
	}
	moved.status.Observation = conditions.Observe(moved.status.Observation, a.release.Generation, moved.cause, now)
	f, a = f.after(moved.effects), a.withStatus(moved.status)

	f = f.after(giveStableToEmptyClusters(f, a))
	f = f.after(rollBackEarlierReleases(f, a, releases))
	f = f.after(catchUp(f, a))
	return f, a, conditions.Worst([]v1alpha1.Cause{refusal, placementCause(f, a, moved.cause)})
}
