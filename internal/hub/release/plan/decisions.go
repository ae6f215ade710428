package plan

import (
	"cmp"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/conditions"
	"github.com/slipway/slipway/internal/controller/planning"
)

// progressInterval limits how often a status is written only to update progress: a count
// of healthy clusters, or the message of a wait. Nearly every verdict changes one of those.
const progressInterval = time.Second

// decisions are the results of all steps of one pass. Any field may be empty.
type decisions struct {
	// fleet has the Schedule and the effects of the steps.
	fleet fleet
	// latest is the latest Release with its new status.
	latest *v1alpha1.Release
	// writes are the changes to the Placement's metadata, and all writes of Releases except the status of latest.
	writes []planning.Action
	// These go in the Placement's status, which is left alone if there is no cause.
	cause, scheduled v1alpha1.Cause
	warnings         []string
	grants           grants
	cleanup          []planning.Action
	changes          []ClusterChange
}

// toPlan puts the writes in a safe order. The Schedule and the latest Release's status record what the hub has decided. They are
// written, or confirmed to be unchanged, before any Work. So a decision made from a stale cache fails before it reaches a cluster.
func (d decisions) toPlan(observed Observed, observedLatest *v1alpha1.Release, now time.Time) planning.Plan {
	var plan planning.Plan
	for _, t := range d.fleet.planned.wake {
		plan.WakeBy(t)
	}
	latest := cmp.Or(d.latest, observedLatest)
	isRateLimited := latest != nil && latest.Status.Phase.InFlight() && now.Sub(observed.WrittenAt).Abs() < progressInterval

	rest := [][]planning.Action{d.grants.roles, d.grants.bindings, d.fleet.workWrites(), d.grants.revoked, d.cleanup}
	releaseChanged := latest != nil && !equality.Semantic.DeepEqual(latest.Status, observedLatest.Status)
	decided := releaseChanged && !isReleaseProgress(observedLatest.Status, latest.Status) || len(slices.Concat(d.fleet.scheduleWrite, d.writes, slices.Concat(rest...))) > 0
	if d.fleet.planned.AwaitsJob && !decided {
		return plan // The statuses would change only until the job finishes, as after each restart.
	}
	var placementWrite, releaseWrite []planning.Action
	switch placement := d.updatedPlacement(observed, latest, now); {
	case equality.Semantic.DeepEqual(placement.Status, observed.Placement.Status):
	case isRateLimited && isPlacementProgress(observed.Placement.Status, placement.Status):
		plan.WakeBy(observed.WrittenAt.Add(progressInterval))
	default:
		placementWrite = step(planning.Action{Verb: planning.UpdateStatus, Object: placement})
	}
	switch {
	case !releaseChanged:
	case isRateLimited && !decided && placementWrite == nil:
		plan.WakeBy(observed.WrittenAt.Add(progressInterval))
	default:
		releaseWrite = step(planning.Action{Verb: planning.UpdateStatus, Object: latest.DeepCopy(), Reason: phaseChange(observedLatest, latest)})
	}
	if !decided && placementWrite == nil && releaseWrite == nil {
		return plan
	}

	unchanged := []planning.Object{observed.Placement}
	if releaseWrite == nil && latest != nil {
		unchanged = append(unchanged, latest)
	}
	if d.fleet.scheduleWrite == nil && d.fleet.schedule != nil {
		unchanged = append(unchanged, d.fleet.schedule)
	}
	confirmations := merge(confirm(unchanged...), d.fleet.planned).confirmations
	for _, step := range slices.Concat(confirmations, [][]planning.Action{d.fleet.scheduleWrite, releaseWrite, d.writes, placementWrite}, rest) {
		plan.Then(step...)
	}
	return plan
}

// updatedPlacement is the Placement with its new status.
func (d decisions) updatedPlacement(observed Observed, latest *v1alpha1.Release, now time.Time) *v1alpha1.Placement {
	if d.cause.IsZero() {
		return observed.Placement
	}
	placement := observed.Placement.DeepCopy()
	status, from := &placement.Status, sourceOf(observed)
	status.Observation = conditions.Observe(status.Observation, placement.Generation, from.placementCause(d.cause), now)
	from.report(status, now)
	if d.fleet.schedule != nil {
		status.LatestSchedule, status.Warnings = d.fleet.schedule.Spec.Number, d.warnings
		status.Observation = conditions.State(status.Observation, v1alpha1.ConditionScheduled, d.scheduled, now)
	}
	if observed.Selection.Digest != "" || len(placement.Spec.ResourceSelectors) == 0 {
		status.Selected = observed.Selection.Digest
	}
	if latest != nil {
		status.LatestRelease, status.Phase = latest.Spec.Number, latest.Status.Phase
		if latest.Status.Attempt > 0 {
			status.StableRelease = latest.StableAfter()
		}
	}
	return placement
}

// phaseChange is the line to log, or empty if the phase stays.
func phaseChange(before, after *v1alpha1.Release) string {
	if before.Status.Phase == after.Status.Phase {
		return ""
	}
	return string(after.Status.Phase) + ": " + after.Status.Ready().Message
}

// isReleaseProgress reports whether two statuses differ only in progress.
func isReleaseProgress(before, after v1alpha1.ReleaseStatus) bool {
	withoutProgress := func(status v1alpha1.ReleaseStatus) v1alpha1.ReleaseStatus {
		status = *status.DeepCopy()
		status.Observation = conditions.Wordless(status.Observation)
		for i := range status.Stages {
			status.Stages[i].Healthy = 0
		}
		return status
	}
	return equality.Semantic.DeepEqual(withoutProgress(before), withoutProgress(after))
}

func isPlacementProgress(before, after v1alpha1.PlacementStatus) bool {
	before.Observation, after.Observation = conditions.Wordless(before.Observation), conditions.Wordless(after.Observation)
	return equality.Semantic.DeepEqual(before, after)
}

func step(actions ...planning.Action) []planning.Action { return actions }
