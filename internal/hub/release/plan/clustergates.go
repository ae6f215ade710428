package plan

import (
	"fmt"
	"slices"
	"time"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/conditions"
	"github.com/slipway/slipway/internal/hub/window"
)

// clusterGates are checked before each cluster starts a release: its stage's windows, the Freezes and the dependencies. A rollback never checks them.
type clusterGates struct {
	gateFacts
	fleet   fleet
	release *v1alpha1.Release
	windows window.Windows
	now     time.Time
}

// check returns those of the clusters that may start now, and what the others wait for: "waits for ...".
func (g clusterGates) check(clusters []*v1alpha1.MemberCluster) (open []*v1alpha1.MemberCluster, wait v1alpha1.Cause, e effects) {
	inTime, timeWait, e := g.checkTime(clusters)
	ready, dependencyWait := g.dependencies.check(g.fleet, g.release, clusters)
	return without(inTime, without(clusters, ready)), conditions.Worst([]v1alpha1.Cause{timeWait, dependencyWait}), e
}

// confirm guards the start of these clusters against a stale cache.
func (g clusterGates) confirm(starting []*v1alpha1.MemberCluster) effects {
	if len(starting) == 0 {
		return effects{}
	}
	return merge(effects{startsClusters: true}, confirm(g.freezeApprovals()...), g.dependencies.confirm(g.fleet, g.release, starting))
}

func (g clusterGates) freezeApprovals() []*v1alpha1.Approval {
	return findApprovals(g.approvals, func(spec v1alpha1.ApprovalSpec) bool {
		return spec.Release == g.release.Reference() && spec.Freeze.Name != ""
	})
}

// checkTime applies the windows and the Freezes. The Cause is about the clusters that can start soonest.
func (g clusterGates) checkTime(clusters []*v1alpha1.MemberCluster) (open []*v1alpha1.MemberCluster, wait v1alpha1.Cause, e effects) {
	windows, approvals := g.windows, g.freezeApprovals()
	if status := g.release.Status; status.Expedited != "" && status.Phase == v1alpha1.PhaseProgressing {
		windows = nil
	}
	freezes := slices.DeleteFunc(slices.Clone(g.freezes), func(freeze window.Freeze) bool {
		return slices.ContainsFunc(approvals, func(approval *v1alpha1.Approval) bool { return approval.Spec.Freeze == freeze.Reference() })
	})
	if len(clusters) == 0 {
		return nil, wait, e
	}
	// Clusters that may start can still wait for something else. Their status must change when their time is up.
	e.wake = freezes.Changes(g.now)
	if closes := windows.NextClose(g.now); closes.After(g.now) {
		e.wake = append(e.wake, closes)
	}

	var soonest time.Time
	var first []*v1alpha1.MemberCluster
	starts := map[string]time.Time{} // Clusters with the same Freezes start at the same time.
	for _, cluster := range clusters {
		own := freezes.Of(cluster)
		start, isKnown := starts[own.String()]
		if !isKnown {
			start = window.NextStart(windows, own, g.now)
			starts[own.String()] = start
		}
		switch {
		case start.Equal(g.now):
			open = append(open, cluster)
		case start.Equal(soonest):
			first = append(first, cluster)
		case first == nil || start.Before(soonest):
			soonest, first = start, []*v1alpha1.MemberCluster{cluster}
		}
	}
	if first == nil {
		return open, wait, e
	}
	wait = v1alpha1.Cause{Reason: v1alpha1.ReasonOutsideWindow, Until: v1alpha1.Timestamp(soonest)}
	wait.Summary = fmt.Sprintf("waits until %s to start %s", g.windows.Describe(soonest), listNames(first))
	remedy := v1alpha1.Remedy{Action: v1alpha1.RemedyExpedite, Name: g.fleet.placement.Name, Release: g.release.Spec.Number}
	if freeze := freezes.Of(first[0]).At(g.now); freeze != nil {
		wait.Reason, wait.Freeze, remedy.Action, remedy.Freeze = v1alpha1.ReasonFrozen, freeze.Name, v1alpha1.RemedyPassFreeze, freeze.Name
		wait.Message = fmt.Sprintf("Freeze %s is in force (%s)", freeze.Name, freeze.Spec.Reason)
	} else {
		wait.Message = "no window is open"
	}
	if wait.Reason == v1alpha1.ReasonFrozen || g.release.Status.Phase == v1alpha1.PhaseProgressing {
		wait.Remedy = remedy
	}
	return open, wait, effects{wake: append(e.wake, soonest)}
}
