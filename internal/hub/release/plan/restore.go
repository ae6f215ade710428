package plan

import (
	"fmt"
	"time"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/conditions"
)

// restoreAdopted is the rollback of a rejected release when there is no stable one. A cluster on which the
// Placement adopted an application gets that back. Any other has nothing to roll back to, and stays as it is.
// It reports false if no cluster is told to restore, by this attempt or an earlier one.
func restoreAdopted(f fleet, release *v1alpha1.Release, rejected string, now time.Time) (result, bool) {
	r := result{status: release.Status}
	r.effects = restore(f, clustersToRestore(f, release), release.Status.Sequence+1)
	f = f.after(r.effects)
	restoring := filter(f.allowed, func(cluster *v1alpha1.MemberCluster) bool {
		return f.works[cluster.Name] != nil && f.works[cluster.Name].Spec.Mode == v1alpha1.ModeRestore
	})
	if !shouldRestore(release) || len(restoring) == 0 {
		return result{}, false
	}

	restored := fmt.Sprintf("%s. What it adopted on %s is as it was before", rejected, listNames(restoring))
	wait := f.waitFor(filter(restoring, func(cluster *v1alpha1.MemberCluster) bool { return !f.lastReportedHealthy(cluster) }), v1alpha1.Remedy{})
	switch failed, staying := f.firstFailed(restoring), filter(f.active, f.hasRelease); {
	case failed != nil:
		r.status = finish(r.status, v1alpha1.PhaseHalted, now)
		r.cause = f.quote(failed, v1alpha1.ReasonRollbackFailed, rejected+". Restoring what it adopted fails on "+failed.Name)
	case !wait.IsZero():
		r.status.Phase, r.status.CompletionTime = v1alpha1.PhaseRollingBack, nil
		if wait.Reason == v1alpha1.ReasonWaitingForCluster {
			wait.Reason = v1alpha1.ReasonRollingBack
		}
		r.cause = withSubject(wait, "%s. Restoring what it adopted", rejected)
	case len(staying) > 0:
		r.status = finish(r.status, v1alpha1.PhaseHalted, now)
		r.cause = conditions.Causef(v1alpha1.ReasonNoStableRelease, "%s. There is nothing to roll back to on %s; release a fix", restored, listNames(staying)).
			WithRemedy(f.remedy(v1alpha1.RemedyRetry))
	default:
		r = finishRollback(f, r, restored, now)
	}
	return r, true
}

// restore tells clusters to restore what they adopted.
func restore(f fleet, clusters []*v1alpha1.MemberCluster, sequence int64) effects {
	return f.editWorks(clusters, "The release that adopted its objects was rejected", func(spec *v1alpha1.WorkSpec) {
		spec.Mode, spec.Sequence, spec.Rollouts = v1alpha1.ModeRestore, max(sequence, spec.Sequence+1), v1alpha1.WorkRolloutCommands{}
	})
}

func shouldRestore(release *v1alpha1.Release) bool {
	return release.Status.Stable == 0 && (release.Status.Strategy.OnFailure != v1alpha1.FailureHalt || isAborted(release))
}

// clustersToRestore are those that have yet to be told to restore what they adopted.
func clustersToRestore(f fleet, release *v1alpha1.Release) []*v1alpha1.MemberCluster {
	return filter(f.allowed, func(cluster *v1alpha1.MemberCluster) bool {
		return shouldRestore(release) && f.hasAdopted(cluster) && f.works[cluster.Name].Spec.Sequence <= release.Status.Sequence
	})
}
