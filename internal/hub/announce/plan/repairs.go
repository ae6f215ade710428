package plan

import (
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/planning"
	"github.com/slipway/slipway/internal/hub/link"
)

// DriftRepaired is the reason of the Event about a cluster's repairs. It is not sent to the webhook.
const DriftRepaired Type = "DriftRepaired"

// Repairs is a Work and the Event about its repairs. Either is nil if there is none.
type Repairs struct {
	Work  *v1alpha1.Work
	Event *corev1.Event
	// Dashboard is what the Event links to.
	Dashboard link.Dashboard
}

// RepairEventOf names the Event about the repairs of a Work.
func RepairEventOf(work types.NamespacedName) types.NamespacedName {
	cluster, _ := v1alpha1.ClusterOfNamespace(work.Namespace)
	tenant, placement := v1alpha1.SplitWorkName(work.Name)
	return types.NamespacedName{Namespace: tenant, Name: placement + "." + cluster + ".repaired"}
}

// ReportRepairs keeps one Event for each Placement and cluster, which lists the recent repairs there.
// So a controller that keeps undoing them raises that Event's count, and causes no others.
func ReportRepairs(observed Repairs, now time.Time) (plan planning.Plan) {
	work := observed.Work
	if work == nil || len(work.Status.Repairs) == 0 {
		return plan
	}
	newest := work.Status.Repairs[0].Time
	if now.Sub(newest.Time).Abs() >= MaxAge {
		return plan
	}
	var drifts []string
	for _, repair := range work.Status.Repairs {
		if newest.Sub(repair.Time.Time) < MaxAge {
			drifts = append(drifts, repair.Drift())
		}
	}
	cluster, _ := v1alpha1.ClusterOfNamespace(work.Namespace)
	tenant, placement := v1alpha1.SplitWorkName(work.Name)
	wanted := newEvent(
		RepairEventOf(types.NamespacedName{Namespace: work.Namespace, Name: work.Name}).Name,
		referenceTo("Placement", tenant, placement, work.Spec.PlacementUID),
		Moment{
			Type: DriftRepaired, Time: newest.Time, Message: "Repaired drift on " + cluster + ". " + strings.Join(drifts, "; "),
			URL: observed.Dashboard.To(link.Page{Tenant: tenant, Placement: placement, Cluster: cluster}),
		},
	)
	switch event := observed.Event; {
	case event == nil:
		plan.Then(planning.Action{Verb: planning.Create, Object: wanted})
	case event.Message != wanted.Message || !event.LastTimestamp.Equal(&wanted.LastTimestamp):
		updated := event.DeepCopy()
		updated.InvolvedObject, updated.Message, updated.LastTimestamp, updated.Count = wanted.InvolvedObject, wanted.Message, wanted.LastTimestamp, event.Count+1
		plan.Then(planning.Action{Verb: planning.Patch, Object: updated, Before: event})
	}
	return plan
}
