package plan

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/conditions"
	"github.com/slipway/slipway/internal/controller/planning"
	"github.com/slipway/slipway/internal/hub/queue"
)

// progressInterval limits how often a status is written only to update progress: a count
// of healthy clusters, or the message of a wait. Nearly every verdict changes one of those.
const progressInterval = time.Second

// decisions are the results of all steps of one pass. Any field may be empty.
type decisions struct {
	// fleet has the Schedule and the effects of the steps.
	fleet fleet
	// queue has the Releases of the latest one's queue with their new statuses, oldest first.
	queue []*v1alpha1.Release
	// writes are the changes to the Placement's metadata, and all other writes of Releases.
	writes []planning.Action
	// These go in the Placement's status, which is left alone if there is no cause.
	cause, scheduled v1alpha1.Cause
	warnings         []string
	grants           grants
	cleanup          []planning.Action
	changes          []ClusterChange
}

// toPlan puts the writes in a safe order. The Schedule and the Releases' statuses record what the hub has decided. They are
// written, or confirmed to be unchanged, before any Work. So a decision made from a stale cache fails before it reaches a cluster.
func (d decisions) toPlan(observed Observed, releases history, now time.Time) planning.Plan {
	var plan planning.Plan
	for _, t := range d.fleet.planned.wake {
		plan.WakeBy(t)
	}
	if d.queue == nil && releases.latest != nil {
		d.queue = queue.Of(releases.all).Releases
	}
	isRateLimited := slices.ContainsFunc(d.queue, func(release *v1alpha1.Release) bool { return release.Status.Phase.InFlight() }) &&
		now.Sub(observed.WrittenAt).Abs() < progressInterval

	rest := [][]planning.Action{d.grants.roles, d.grants.bindings, d.fleet.workWrites(), d.grants.revoked, d.cleanup}
	releaseWrites, unchangedReleases, isProgress := statusWrites(d.queue, releases)
	decided := !isProgress || len(slices.Concat(d.fleet.scheduleWrite, d.writes, slices.Concat(rest...))) > 0
	if d.fleet.planned.AwaitsJob && !decided {
		return plan // The statuses would change only until the job finishes, as after each restart.
	}
	var placementWrite []planning.Action
	switch placement := d.updatedPlacement(observed, now); {
	case equality.Semantic.DeepEqual(placement.Status, observed.Placement.Status):
	case isRateLimited && conditions.IsPlacementProgress(observed.Placement.Status, placement.Status):
		plan.WakeBy(observed.WrittenAt.Add(progressInterval))
	default:
		placementWrite = step(planning.Action{Verb: planning.UpdateStatus, Object: placement})
	}
	if !decided && placementWrite == nil {
		if len(releaseWrites) == 0 {
			return plan
		} else if isRateLimited {
			plan.WakeBy(observed.WrittenAt.Add(progressInterval))
			return plan
		}
	}

	unchanged := append([]planning.Object{observed.Placement}, unchangedReleases...)
	if d.fleet.scheduleWrite == nil && d.fleet.schedule != nil {
		unchanged = append(unchanged, d.fleet.schedule)
	}
	confirmations := merge(confirm(unchanged...), d.fleet.planned).confirmations
	for _, step := range slices.Concat(confirmations, [][]planning.Action{d.fleet.scheduleWrite}, releaseWrites, [][]planning.Action{d.writes, placementWrite}, rest) {
		plan.Then(step...)
	}
	return plan
}

// statusWrites has a step for each queued Release whose status has changed, and the others that a decision may rest on.
// A failed step leaves the rest undone, so each comes after its reason: the oldest is first, and the superseded are last.
func statusWrites(queued []*v1alpha1.Release, releases history) (steps [][]planning.Action, unchanged []planning.Object, isProgress bool) {
	var last [][]planning.Action
	isProgress = true
	for i, release := range queued {
		before := releases.get(release.Spec.Number)
		if equality.Semantic.DeepEqual(before.Status, release.Status) {
			if i == len(queued)-1 || !hasEnded(release) || queue.HasStarted(release, 0) && release.Status.Phase != v1alpha1.PhaseRolledBack {
				unchanged = append(unchanged, before)
			}
			continue
		}
		isProgress = isProgress && isReleaseProgress(before.Status, release.Status)
		write := step(planning.Action{Verb: planning.UpdateStatus, Object: release.DeepCopy(), Reason: phaseChange(before, release)})
		if release.Status.Phase == v1alpha1.PhaseSuperseded {
			last = append(last, write)
		} else {
			steps = append(steps, write)
		}
	}
	return append(steps, last...), unchanged, isProgress
}

// updatedPlacement is the Placement with its new status.
func (d decisions) updatedPlacement(observed Observed, now time.Time) *v1alpha1.Placement {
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
	status.InFlight = nil
	for _, release := range d.queue {
		if release.Status.Queue != 0 && release.Status.Phase.InFlight() {
			status.InFlight = append(status.InFlight, release.Spec.Number)
		}
	}
	if len(d.queue) > 0 {
		latest := d.queue[len(d.queue)-1]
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
			for j := range status.Stages[i].Evidence {
				status.Stages[i].Evidence[j].EvidenceSummary = v1alpha1.EvidenceSummary{}
			}
		}
		return status
	}
	return equality.Semantic.DeepEqual(withoutProgress(before), withoutProgress(after))
}

func step(actions ...planning.Action) []planning.Action { return actions }
