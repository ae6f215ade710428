package metrics

import (
	"slices"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/hub/queue"
)

// unfinished returns those of a Placement's Releases that are in flight, or are Halted and not replaced yet. all is sorted by number.
func unfinished(all []*v1alpha1.Release) []*v1alpha1.Release {
	q := queue.Of(all)
	return slices.DeleteFunc(slices.Clone(all), func(release *v1alpha1.Release) bool {
		if release.Status.Phase != v1alpha1.PhaseHalted {
			return !release.Status.Phase.InFlight()
		}
		lastPassed := q.LastPassed(queue.NextStage(release))
		return !slices.Contains(q.Releases, release) || lastPassed != nil && lastPassed.Spec.Number > release.Spec.Number
	})
}

// isUnderWay reports whether a release is in flight, and waits for neither its turn, a window nor a Freeze.
func isUnderWay(release *v1alpha1.Release) bool {
	planned := []v1alpha1.Reason{v1alpha1.ReasonQueued, v1alpha1.ReasonOutsideWindow, v1alpha1.ReasonFrozen}
	return release.Status.Phase.InFlight() && release.Status.StartTime != nil && !slices.Contains(planned, v1alpha1.Reason(release.Status.Ready().Reason))
}
