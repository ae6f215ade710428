// Package queue reads from a Placement's Releases which of them move through the stages together, and which release each stage has. It is pure.
package queue

import (
	"math"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/slipway/slipway/api/v1alpha1"
)

// Queue is the latest release and, with onNewRelease: Queue, the releases between it and the stable release. All of them have the
// same stages, so a stage is known by its index. With Supersede, and after a requested rollback, the latest release is alone.
type Queue struct {
	// Releases is sorted by number, and includes those that have ended.
	Releases []*v1alpha1.Release
	// Stable is the release that was stable before the latest, or nil.
	Stable *v1alpha1.Release
}

// Of returns the Queue of the last of a Placement's Releases, which must be sorted by number.
func Of(all []*v1alpha1.Release) Queue {
	if len(all) == 0 {
		return Queue{}
	}
	var q Queue
	latest := all[len(all)-1]
	stable := StableOf(all, latest)
	for _, release := range all {
		switch number := release.Spec.Number; {
		case number == stable:
			q.Stable = release
		case release == latest, number > stable && isQueuedBehind(latest, release) && !latest.CanBeStable():
			q.Releases = append(q.Releases, release)
		}
	}
	return q
}

// StableOf returns the number of the last release that succeeded before this one and was not rolled back, or 0. all is sorted by number.
func StableOf(all []*v1alpha1.Release, release *v1alpha1.Release) int64 {
	for _, earlier := range slices.Backward(all) {
		switch {
		case earlier.Spec.Number >= release.Spec.Number || earlier.Status.Attempt == 0:
		case release.Status.Attempt == 0 && earlier.CanBeStable():
			return earlier.Spec.Number
		case release.Status.Attempt == 0:
			return StableOf(all, earlier)
		case earlier.CanBeStable() && isQueuedBehind(release, earlier):
			return max(earlier.Spec.Number, release.Status.Stable)
		}
	}
	return release.Status.Stable
}

func isQueuedBehind(later, earlier *v1alpha1.Release) bool {
	return IsOpen(later) && later.Status.Queue == earlier.Status.Queue
}

// IsOpen reports whether a release is in a queue that no requested rollback has ended.
func IsOpen(release *v1alpha1.Release) bool {
	rejection := release.Status.Rejection
	return release.Status.Queue != 0 && (rejection == nil || rejection.Rollback == nil)
}

// CanFollow reports whether an attempt with this strategy may join the queue of the attempt before it. It must have the same stages, in name and selector.
func CanFollow(previous *v1alpha1.Release, strategy v1alpha1.Strategy) bool {
	return IsOpen(previous) && slices.EqualFunc(previous.Status.Strategy.Stages, strategy.Stages, func(a, b v1alpha1.Stage) bool {
		return a.Name == b.Name && equality.Semantic.DeepEqual(a.LabelSelector, b.LabelSelector)
	})
}

// Holder returns the release in progress that has started a stage and not passed it, or nil.
func (q Queue) Holder(stage int) *v1alpha1.Release {
	for _, release := range slices.Backward(q.Releases) {
		if release.Status.Phase == v1alpha1.PhaseProgressing && HasStarted(release, stage) && !HasPassed(release, stage) {
			return release
		}
	}
	return nil
}

// LastPassed returns the newest release that has passed a stage and may stay there, or else the stable release, or nil.
func (q Queue) LastPassed(stage int) *v1alpha1.Release {
	return q.lastPassed(stage, math.MaxInt64, true)
}

// RollbackTarget returns the release that a stage rolls back to from the release of this number, or nil.
func (q Queue) RollbackTarget(stage int, from int64) *v1alpha1.Release {
	return q.lastPassed(stage, from, false)
}

func (q Queue) lastPassed(stage int, before int64, mayOnlyReport bool) *v1alpha1.Release {
	for _, release := range slices.Backward(q.Releases) {
		if release.Spec.Number < before && MayStay(release, stage) && (mayOnlyReport || !release.Spec.Recipe.Apply.ReportsOnly()) {
			return release
		}
	}
	return q.Stable
}

// MayStay reports whether a release has passed a stage, and is not rejected or is kept there.
func MayStay(release *v1alpha1.Release, stage int) bool {
	return HasPassed(release, stage) && (release.Status.Rejection == nil || IsKept(release, stage))
}

// IsKept reports whether a release is Blocked by an earlier one, and stays in a stage because of keepNewer.
func IsKept(release *v1alpha1.Release, stage int) bool {
	status := release.Status
	return status.Phase == v1alpha1.PhaseBlocked && status.Rejection.BlockedBy < release.Spec.Number &&
		0 <= stage && stage < len(status.Strategy.Stages) && status.Strategy.Stages[stage].KeepNewer
}

// HasStarted reports whether the release's current attempt has started a stage. It may have passed it since.
func HasStarted(release *v1alpha1.Release, stage int) bool {
	return 0 <= stage && stage < len(release.Status.Stages) && release.Status.Stages[stage].StartTime != nil
}

// HasPassed reports whether the release's current attempt has passed a stage.
func HasPassed(release *v1alpha1.Release, stage int) bool {
	return HasStarted(release, stage) && release.Status.Stages[stage].CompletionTime != nil
}

// NextStage is the index of the first stage that the release has not passed. That is also how many it has passed.
func NextStage(release *v1alpha1.Release) int {
	stage := 0
	for HasPassed(release, stage) {
		stage++
	}
	return stage
}
