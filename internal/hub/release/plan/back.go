package plan

import (
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/control"
)

// retreat sends a rejected attempt's clusters back, all at once and whether or
// not they are reachable, and returns how the release stands.
func (p *planner) retreat() control.Finding {
	status, fallback := &p.latest.Status, p.fallback()
	rejected := fmt.Sprintf("Release %d is rejected because %s", p.latest.Spec.Number, status.Rejection.Message)
	switch {
	case fallback == nil:
		p.conclude(v1alpha1.PhaseHalted)
		return control.Findf(v1alpha1.ReasonNoWayBack, "%s. There is no Succeeded release to return to, so nothing was changed back; release a fix, or run `slipway retry %s`",
			rejected, p.Key.Name)
	case status.Rejection.Sequence == 0:
		return control.Findf(v1alpha1.ReasonHalted, "%s. onFailure is Halt; release a fix, or run `slipway retry %s` or `slipway abort %[2]s`", rejected, p.Key.Name)
	}

	staged := p.stagedNames()
	for _, cluster := range p.clusters {
		if p.mustReturn(cluster, staged[cluster.Name]) {
			p.order(cluster.Name, p.workSpec(fallback, v1alpha1.ModeRollback, status.Rejection.Sequence), "The release was rejected")
		}
	}
	returning := slices.DeleteFunc(slices.Clone(p.clusters), func(cluster *v1alpha1.MemberCluster) bool {
		work := p.works[cluster.Name]
		return work == nil || work.Spec.Sequence <= status.Sequence
	})
	trouble := p.trouble(returning, fallback)
	switch {
	case trouble.IsZero() || status.Phase == v1alpha1.PhaseRolledBack:
		p.conclude(v1alpha1.PhaseRolledBack)
		return control.Findf(v1alpha1.ReasonRolledBack, "%s. The fleet is back on release %d", rejected, fallback.Spec.Number)
	case trouble.Reason == v1alpha1.ReasonClusterFailed:
		p.conclude(v1alpha1.PhaseHalted)
		return control.Findf(v1alpha1.ReasonRollbackFailed, "%s. The way back to release %d %s. Mend that cluster, release a fix, or run `slipway rollback %s`",
			rejected, fallback.Spec.Number, trouble.Message, p.Key.Name)
	case status.Phase == v1alpha1.PhaseHalted:
		trouble.Reason = v1alpha1.ReasonRollbackFailed
	case trouble.Reason == v1alpha1.ReasonWaitingForCluster:
		trouble.Reason = v1alpha1.ReasonRollingBack
	}
	return control.Findf(trouble.Reason, "%s. The way back to release %d %s", rejected, fallback.Spec.Number, trouble.Message)
}

func (p *planner) conclude(phase v1alpha1.Phase) {
	if status := &p.latest.Status; status.Phase != phase {
		status.Phase, status.CompletionTime = phase, p.timestamp()
	}
}

func (p *planner) stagedNames() map[string]bool {
	names := make(map[string]bool, len(p.clusters))
	for _, cluster := range p.fleet.Staged() {
		names[cluster.Name] = true
	}
	return names
}

// mustReturn reports whether the way back has yet to give the cluster its order.
func (p *planner) mustReturn(cluster *v1alpha1.MemberCluster, staged bool) bool {
	status, fallback, work := p.latest.Status, p.fallback(), p.works[cluster.Name]
	switch {
	case work == nil:
		return staged && cluster.Reachable()
	case work.Spec.Sequence >= status.Rejection.Sequence:
		return false
	case !p.isOn(cluster, fallback):
		// A cluster that the stages have been leaving out is not brought forward.
		return staged || work.Spec.Release.Number > fallback.Spec.Number || work.Spec.Mode == v1alpha1.ModeRollback && work.Spec.Sequence > status.Sequence
	}
	// A rollback on request also renews an order that failed or was refused.
	return status.Rejection.Rollback != nil && work.CurrentVerdict() != v1alpha1.VerdictHealthy
}

// owesReturns reports whether a cluster is still ordered onto an attempt that
// was turned back. Nothing new begins until that is put right, since afterwards
// nothing would remember it.
func (p *planner) owesReturns() bool {
	rejection := p.latest.Status.Rejection
	if rejection == nil || rejection.Sequence == 0 || p.fallback() == nil {
		return false
	}
	return slices.ContainsFunc(p.clusters, func(cluster *v1alpha1.MemberCluster) bool { return p.isOn(cluster, p.latest) })
}

// confirmUntouched guards the end of a rollback. A stale view may show a
// cluster as untouched although the attempt's order to it was written.
func (p *planner) confirmUntouched() []control.Action {
	if p.latest == nil || p.latest.Status.Phase != v1alpha1.PhaseRolledBack || p.releases[len(p.releases)-1].Status.Phase == v1alpha1.PhaseRolledBack {
		return nil
	}
	var actions []control.Action
	for _, cluster := range p.clusters {
		switch work := p.works[cluster.Name]; {
		case work == nil:
			actions = append(actions, confirm(&v1alpha1.Work{ObjectMeta: metav1.ObjectMeta{Namespace: v1alpha1.MemberNamespace(cluster.Name), Name: p.workName()}}))
		case work.Spec.Sequence < p.latest.Status.Sequence:
			actions = append(actions, confirm(work))
		}
	}
	return actions
}

// rescueStrays sends back a cluster that fails while it is still on a superseded
// release. That is no fault of the latest one, which goes on.
func (p *planner) rescueStrays() {
	fallback := p.fallback()
	if fallback == nil {
		return
	}
	for _, cluster := range p.clusters {
		if p.verdict(cluster) != v1alpha1.VerdictFailed {
			continue
		}
		work := p.works[cluster.Name]
		on := p.release(work.Spec.Release.Number)
		if on != nil && on.Status.Phase == v1alpha1.PhaseSuperseded && on.Status.Strategy.OnFailure != v1alpha1.FailureHalt {
			p.order(cluster.Name, p.workSpec(fallback, v1alpha1.ModeRollback, work.Spec.Sequence+1), "It failed on a superseded release")
		}
	}
}

// troubleSinceRollback is a sentence to add if the fleet is no longer well on its fallback.
func (p *planner) troubleSinceRollback() string {
	if trouble := p.trouble(p.fleet.Staged(), p.fallback()); !trouble.IsZero() {
		return ", which now " + trouble.Message
	}
	return ""
}
