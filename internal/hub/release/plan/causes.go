package plan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/conditions"
)

// This file makes the causes that are about clusters. Their Summary is a predicate, such as
// "waits for prod", to which withSubject adds who waits. The rest is what a cluster has reported.

// remedy is a command on the Placement.
func (f fleet) remedy(action v1alpha1.RemedyAction) v1alpha1.Remedy {
	return v1alpha1.Remedy{Action: action, Name: f.placement.Name}
}

// reported is the cause in a cluster's Work. Its remedies are dropped, since a cluster must not tell people what to run.
func (f fleet) reported(cluster *v1alpha1.MemberCluster) v1alpha1.Cause {
	return conditions.CauseOf(f.works[cluster.Name].Status.Observation).WithoutRemedies()
}

// quote is the cause that a cluster has reported, after a summary of the hub's.
func (f fleet) quote(cluster *v1alpha1.MemberCluster, reason v1alpha1.Reason, summary string) v1alpha1.Cause {
	cause := withSummary(f.reported(cluster), summary)
	switch {
	case cause.Reason.EndsByPromotion():
		cause.Remedy = f.remedy(v1alpha1.RemedyPromote)
	case cause.Reason == v1alpha1.ReasonWaitingForPruneApproval:
		reason, cause.Remedy, cause.Alternative = cause.Reason, f.remedy(v1alpha1.RemedyApprovePrune), f.remedy(v1alpha1.RemedyAbort)
		cause.Remedy.Release = f.works[cluster.Name].Spec.Release.Number
	case cause.Reason == v1alpha1.ReasonStaleSequence && f.placement.Spec.Source == nil:
		cause.Remedy = f.remedy(v1alpha1.RemedyRelease)
	}
	cause.Reason, cause.Cluster = reason, cluster.Name
	return cause
}

func withSummary(cause v1alpha1.Cause, summary string) v1alpha1.Cause {
	cause.Summary = strings.TrimSuffix(summary+": "+cause.Summary, ": ")
	return cause
}

func withSubject(cause v1alpha1.Cause, format string, args ...any) v1alpha1.Cause {
	cause.Summary = fmt.Sprintf(format, args...) + " " + cause.Summary
	return cause
}

// unhealthy names the clusters that are not healthy on a release, if any: "fails on ..." or "waits for ...".
func (f fleet) unhealthy(clusters []*v1alpha1.MemberCluster, release *v1alpha1.Release) v1alpha1.Cause {
	if failed := f.firstFailed(f.clustersOn(release, clusters)); failed != nil {
		return f.quote(failed, v1alpha1.ReasonClusterFailed, "fails on "+failed.Name)
	}
	return f.waitFor(filter(clusters, func(cluster *v1alpha1.MemberCluster) bool { return !f.isHealthyOn(cluster, release) }), v1alpha1.Remedy{})
}

// notDone is like unhealthy, for whatever each cluster's Work tells it to do.
func (f fleet) notDone(clusters []*v1alpha1.MemberCluster) v1alpha1.Cause {
	if failed := f.firstFailed(clusters); failed != nil {
		return f.quote(failed, v1alpha1.ReasonClusterFailed, "fails on "+failed.Name)
	}
	return f.waitFor(filter(clusters, func(cluster *v1alpha1.MemberCluster) bool { return f.verdict(cluster) != v1alpha1.VerdictHealthy }), v1alpha1.Remedy{})
}

// forRelease makes the remedies of a queued release's cause name that release. Only the latest can be retried.
func forRelease(cause v1alpha1.Cause, release *v1alpha1.Release, isLatest bool) v1alpha1.Cause {
	named := cause.WithoutRemedies()
	for _, remedy := range []v1alpha1.Remedy{cause.Remedy, cause.Alternative} {
		if remedy.Action == v1alpha1.RemedyAbort || remedy.Action == v1alpha1.RemedyPromote {
			remedy.Release = release.Spec.Number
		}
		if isLatest || remedy.Action != v1alpha1.RemedyRetry {
			named = named.WithRemedy(remedy)
		}
	}
	return named
}

// waitFor describes a wait for clusters, if there are any: "waits for ...". It quotes
// the first reachable one. If none is reachable, it gives the remedy.
func (f fleet) waitFor(clusters []*v1alpha1.MemberCluster, ifUnreachable v1alpha1.Remedy) v1alpha1.Cause {
	summary := "waits for " + listNames(clusters)
	switch i := slices.IndexFunc(clusters, (*v1alpha1.MemberCluster).Reachable); {
	case len(clusters) == 0:
		return v1alpha1.Cause{}
	case i < 0:
		return v1alpha1.Cause{Reason: v1alpha1.ReasonClusterUnreachable, Summary: summary + " to be reachable again", Remedy: ifUnreachable}
	case f.verdict(clusters[i]) == "", f.verdict(clusters[i]) == v1alpha1.VerdictHealthy: // It is healthy on another release.
		return v1alpha1.Cause{Reason: v1alpha1.ReasonWaitingForCluster, Summary: summary}
	case len(clusters) > 1:
		return f.quote(clusters[i], v1alpha1.ReasonWaitingForCluster, summary+"; on "+clusters[i].Name)
	}
	return f.quote(clusters[0], v1alpha1.ReasonWaitingForCluster, summary)
}
