package explain

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/duration"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/conditions"
	"github.com/slipway/slipway/internal/placement/report"
)

// gate explains a wait for another release, a window, a Freeze or another placement, if that is what the release waits for.
func (e *explainer) gate() bool {
	switch cause := e.placement.Cause; cause.Reason {
	case v1alpha1.ReasonQueued:
		e.quote()
		if ahead := e.snapshot.Release(cause.Release); ahead != nil {
			e.because("Release %d: %s", cause.Release, conditions.Message(conditions.CauseOf(ahead.Status.Observation).WithoutRemedies()))
		}
		e.slipway(fmt.Sprintf("see what release %d waits for", cause.Release), "why", e.Name, "--release", fmt.Sprint(cause.Release))
	case v1alpha1.ReasonOutsideWindow, v1alpha1.ReasonFrozen:
		e.quote()
		if e.Until = cause.Until; cause.Until.After(e.now) {
			e.Notes = append(e.Notes, "It goes on by itself in "+duration.HumanDuration(cause.Until.Sub(e.now)))
		}
		if cause.Freeze != "" {
			e.slipway("end the Freeze for every placement", "unfreeze", cause.Freeze)
		}
	case v1alpha1.ReasonWaitingForDependency:
		e.quote()
		e.slipway("see what "+cause.Placement+" waits for", "why", cause.Placement)
	case v1alpha1.ReasonDependencyCycle, v1alpha1.ReasonDependencyNotPlaced:
		e.quote()
		e.onHub("change what it depends on", "edit", "placements.slipway.dev", e.Name, "-n", e.Tenant)
	case v1alpha1.ReasonWaitingForDependent:
		e.slipway("remove "+cause.Placement+" too", "remove", cause.Placement)
		e.quote()
	default:
		return false
	}
	return true
}

// forecast notes the windows, Freezes and unreachable clusters that a release in progress has yet to come to.
func (e *explainer) forecast() {
	if e.release == nil || e.release.Status.Phase != v1alpha1.PhaseProgressing {
		return
	}
	for _, delay := range e.snapshot.Delays(e.release, e.now) {
		if delay != nil && !delay.Until.Equal(&e.Until) {
			e.Notes = append(e.Notes, delay.Message)
		}
	}
	// It may wait for an approval or another release first. One command passes those too.
	if stage, isOpen := e.openStage(); isOpen && !stage.Started && slices.Contains([]v1alpha1.Reason{v1alpha1.ReasonWaitingForApproval, v1alpha1.ReasonQueued}, e.placement.Reason) {
		e.offerToSkip(stage)
	}
}

// offerToSkip advises going on without a stage's unreachable clusters, if it waits for any.
func (e *explainer) offerToSkip(stage openStage) {
	unreachable := slices.DeleteFunc(slices.Clone(stage.Clusters), func(cluster report.Cluster) bool { return cluster.State != report.Unreachable })
	if len(unreachable) > int(stage.excused) {
		e.follow(v1alpha1.Cause{Remedy: v1alpha1.Remedy{Action: v1alpha1.RemedySkipUnreachable, Name: e.Name, Stage: stage.Name, Release: e.Release}})
	}
}
