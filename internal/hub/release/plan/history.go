package plan

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/conditions"
	"github.com/slipway/slipway/internal/controller/planning"
	"github.com/slipway/slipway/internal/hub/queue"
)

// historyLimit is how many of the last Releases are kept, and how many of the last that
// succeeded, beside those that the fleet needs.
const historyLimit = 10

// history is a Placement's Releases, as observed.
type history struct {
	// all is sorted by number.
	all []*v1alpha1.Release
	// latest is nil if there is none, or if it was deleted by force.
	latest *v1alpha1.Release
	// next is the number of the next Release.
	next int64
}

func historyOf(observed Observed) history {
	h := history{next: observed.Placement.Status.LatestRelease + 1}
	for i := range observed.Releases {
		if metav1.IsControlledBy(&observed.Releases[i], observed.Placement) {
			h.all = append(h.all, &observed.Releases[i])
		}
	}
	slices.SortFunc(h.all, func(a, b *v1alpha1.Release) int { return cmp.Compare(a.Spec.Number, b.Spec.Number) })
	if n := len(h.all); n > 0 && h.all[n-1].Spec.Number >= observed.Placement.Status.LatestRelease {
		h.latest, h.next = h.all[n-1], h.all[n-1].Spec.Number+1
	}
	return h
}

// get is nil if no Release has that number.
func (h history) get(number int64) *v1alpha1.Release {
	if i := slices.IndexFunc(h.all, func(release *v1alpha1.Release) bool { return release.Spec.Number == number }); i >= 0 {
		return h.all[i]
	}
	return nil
}

// before returns the Releases that were made before one of them.
func (h history) before(release *v1alpha1.Release) []*v1alpha1.Release {
	return h.all[:slices.Index(h.all, h.get(release.Spec.Number))]
}

// stableOf is the number of the last release that succeeded before this one, or 0.
func (h history) stableOf(release *v1alpha1.Release) int64 { return queue.StableOf(h.all, release) }

// lastStarted is the newest Release that has had an attempt, or nil.
func (h history) lastStarted() *v1alpha1.Release {
	for _, release := range slices.Backward(h.all) {
		if release.Status.Attempt > 0 {
			return release
		}
	}
	return nil
}

func hasEnded(release *v1alpha1.Release) bool {
	return release.Status.Phase != "" && !release.Status.Phase.InFlight()
}

// endEarlierReleases ends those in flight that are not queued with the latest release, and records their new pins and commands.
func endEarlierReleases(releases history, all attempts, renderings map[int64]Rendering, facts gateFacts, now time.Time) []planning.Action {
	var actions []planning.Action
	latest := all.latest().release
	for _, observed := range slices.DeleteFunc(slices.Clone(releases.before(latest)), all.has) {
		release := recordPins(observed, renderings)
		if !hasEnded(release) || release.Status.ObservedGeneration < release.Generation {
			release = recordWhoDidWhat(release, facts, now)
		}
		if hasEnded(release) && release == observed {
			continue
		}
		release = release.DeepCopy()
		status, cause := release.Status, conditions.CauseOf(release.Status.Observation)
		switch {
		case hasEnded(release):
		case status.Rejection == nil && status.Queue != 0 && status.Queue == latest.Status.Queue && !queue.IsOpen(latest):
			release.Status = block(status, latest, fmt.Sprintf("the placement was rolled back to release %d on request", latest.Status.Stable), now)
			release.Status.Rejection.Sequence = status.Sequence + 1
			cause = blockedCause(release)
		default:
			release.Status = supersede(release, latest, now)
			cause = conditions.CauseOf(release.Status.Observation)
		}
		release.Status.Observation = conditions.Observe(release.Status.Observation, release.Generation, cause, now)
		action := planning.Action{Verb: planning.UpdateStatus, Object: release}
		if !hasEnded(observed) {
			action.Reason = cause.Message
		}
		actions = append(actions, action)
	}
	return actions
}

// trimHistory deletes old Releases, and removes the finalizer of those that someone deleted. One that a cluster is on, or may roll back to, stays.
func trimHistory(releases history, all attempts, works []v1alpha1.Work) []planning.Action {
	latest := all.latest().release
	if latest.Status.Attempt == 0 {
		return nil // Its stable release is still to be read from them.
	}
	needed := map[int64]bool{latest.Status.Stable: true}
	for i := range works {
		needed[works[i].Spec.Release.Number] = true
	}
	// The release that failed explains those that it blocked, however many they are.
	for _, release := range releases.all[max(0, len(releases.all)-historyLimit):] {
		if rejection := release.Status.Rejection; rejection != nil {
			needed[rejection.BlockedBy] = true
		}
	}
	for _, a := range all {
		for _, target := range a.targets {
			if target != nil && (!hasEnded(a.release) || needed[a.release.Spec.Number] || a.release == latest) {
				needed[target.Spec.Number] = true
			}
		}
		// Its status is written in this pass, and what follows from that in the next.
		if a.release != latest && a.release.Status.Phase != releases.get(a.release.Spec.Number).Status.Phase {
			needed[a.release.Spec.Number] = true
		}
	}
	succeeded := slices.DeleteFunc(slices.Clone(releases.all), func(release *v1alpha1.Release) bool {
		return !release.CanBeStable() && (release != releases.latest || !latest.CanBeStable())
	})
	succeeded = succeeded[max(0, len(succeeded)-historyLimit):]
	var actions []planning.Action
	for i, release := range releases.before(latest) {
		isOld := i < len(releases.all)-historyLimit && !slices.Contains(succeeded, release)
		if hasEnded(release) && !needed[release.Spec.Number] && (release.DeletionTimestamp != nil || isOld) {
			actions = append(actions, deleteRelease(release, "It is no longer needed")...)
		}
	}
	return actions
}

// deleteRelease is the next of the two writes that this takes: the deletion, and then the finalizer's removal.
func deleteRelease(release *v1alpha1.Release, reason string) []planning.Action {
	switch {
	case release.DeletionTimestamp == nil:
		return step(planning.Action{Verb: planning.Delete, Object: release.DeepCopy(), Reason: reason})
	case slices.Contains(release.Finalizers, v1alpha1.ReleaseFinalizer):
		return step(planning.RemoveFinalizer(release, v1alpha1.ReleaseFinalizer, ""))
	}
	return nil
}
