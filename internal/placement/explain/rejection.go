package explain

import (
	"fmt"
	"slices"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/hub/queue"
	"github.com/slipway/slipway/internal/placement/report"
)

// rejection explains why the release was rejected, or what holds up its rollback.
func (e *explainer) rejection() {
	p, status := e.placement, e.release.Status
	rejection, isQueued := status.Rejection, queue.IsOpen(e.release)
	if status.Phase == v1alpha1.PhaseBlocked {
		e.blockedByAnother()
		return
	}
	isRolledBack := status.Phase == v1alpha1.PhaseRolledBack
	isRollingBack := !isRolledBack && (rejection.Sequence != 0 || status.Phase == v1alpha1.PhaseRollingBack || p.Reason == v1alpha1.ReasonRollbackFailed)
	e.Answer = e.title() + " was rejected, and " + aftermath(status.Stable, p.Reason, isRolledBack, isRollingBack)
	others := slices.DeleteFunc(slices.Clone(p.Stages), func(stage report.Stage) bool { return stage.Release == status.Stable })
	if isQueued && status.Stable != 0 && (isRolledBack || isRollingBack) && len(others) > 0 { // Each stage has its own release to roll back to.
		e.Answer = e.title() + " was rejected, and " + map[bool]string{true: "has been rolled back", false: "is not yet rolled back"}[isRolledBack]
		for _, stage := range p.Stages {
			e.Notes = append(e.Notes, fmt.Sprintf("Stage %s has release %d", stage.Name, stage.Release))
		}
	}

	switch {
	case isRollingBack:
		e.Notes = append(e.Notes, "It was rejected because "+rejection.Message)
		if e.awaits("The rollback", slices.DeleteFunc(e.clusters(), func(cluster report.Cluster) bool { return isQueued && cluster.State == report.Updating })) && status.Phase == v1alpha1.PhaseHalted && status.Stable != 0 {
			e.follow(v1alpha1.Cause{Remedy: v1alpha1.Remedy{Action: v1alpha1.RemedyRollback, Name: e.Name}})
		}
		return
	case e.failedInStage():
	case rejection.Cause.IsZero():
		e.Cluster = rejection.Cluster
		e.because("It was rejected because %s", rejection.Message)
	default:
		e.Cluster = rejection.Cluster
		e.because("It failed on %s", rejection.Cluster)
		e.causeOn(rejection.Cluster, rejection.Cause, isRolledBack)
	}
	for _, cluster := range e.clusters() {
		if isRolledBack && cluster.Release == status.Stable && (cluster.State == report.Failed || cluster.State == report.RollingBack) {
			e.Notes = append(e.Notes, fmt.Sprintf("Release %d is now not healthy on %s: %s", status.Stable, cluster.Name, cluster.Message))
			break
		}
	}
	if !isRolledBack && (status.Stable != 0 || p.Reason == v1alpha1.ReasonHalted) {
		e.remedy(v1alpha1.RemedyAbort)
	}
	e.offerToGoOn()
}

// blockedByAnother explains a release that is rejected only because another one is.
func (e *explainer) blockedByAnother() {
	rejection := e.release.Status.Rejection
	e.Answer = e.title() + " is blocked"
	e.because("It is rejected because %s", rejection.Message)
	e.slipway(fmt.Sprintf("see what became of release %d", rejection.BlockedBy), "why", e.Name, "--release", fmt.Sprint(rejection.BlockedBy))
	for _, stage := range e.placement.Stages {
		if stage.Release == e.Release {
			e.Notes = append(e.Notes, fmt.Sprintf("Stage %s still runs it", stage.Name))
			e.slipway("roll it back there too", "abort", e.Name, "--release", fmt.Sprint(e.Release))
		}
	}
	e.offerToGoOn()
}

// offerToGoOn advises what follows a rejection. Only the latest release can be retried.
func (e *explainer) offerToGoOn() {
	if e.placement.Held {
		e.follow(v1alpha1.Cause{Remedy: v1alpha1.Remedy{Action: v1alpha1.RemedyResume, Name: e.Name}})
	} else if e.placement.Latest == 0 {
		e.remedy(v1alpha1.RemedyRetry)
	}
}

// aftermath says what has become of the fleet since a rejection.
func aftermath(stable int64, reason v1alpha1.Reason, isRolledBack, isRollingBack bool) string {
	switch {
	case isRolledBack && stable == 0:
		return "what it adopted is as it was before"
	case isRollingBack && stable == 0:
		return "what it adopted is not yet as it was before"
	case isRolledBack:
		return fmt.Sprintf("the fleet is back on release %d", stable)
	case isRollingBack:
		return fmt.Sprintf("the fleet is not yet back on release %d", stable)
	case stable == 0 && reason != v1alpha1.ReasonHalted:
		return "there is no stable release to roll back to"
	}
	return "is halted, as onFailure asks"
}
