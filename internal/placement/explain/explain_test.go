package explain_test

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/conditions"
	"github.com/slipway/slipway/internal/placement/explain"
	"github.com/slipway/slipway/internal/placement/report"
)

func stating(cause v1alpha1.Cause) v1alpha1.Observation {
	return conditions.Observe(v1alpha1.Observation{}, 0, cause, time.Time{})
}

func saying(reason v1alpha1.Reason, message string) v1alpha1.Observation {
	return stating(v1alpha1.Cause{Reason: reason, Message: message})
}

func about(reason v1alpha1.Reason, group, kind, name, message string) v1alpha1.Cause {
	return v1alpha1.Cause{Reason: reason, Object: v1alpha1.ObjectReference{Group: group, Kind: kind, Namespace: "shop", Name: name}, Message: message}
}

func (s shop) advising(remedy v1alpha1.Remedy) shop {
	s.Placement.Status.Observation = stating(conditions.CauseOf(s.Placement.Status.Observation).WithRemedy(remedy))
	s.Latest().Status.Observation = s.Placement.Status.Observation
	return s
}

// shop has release 2 open in its one stage, whose clusters are a and b.
type shop struct{ *report.Snapshot }

func newShop(reason v1alpha1.Reason, message string) shop {
	s := shop{&report.Snapshot{
		Placement: &v1alpha1.Placement{
			ObjectMeta: metav1.ObjectMeta{Namespace: v1alpha1.DefaultTenant, Name: "shop"},
			Status:     v1alpha1.PlacementStatus{Observation: saying(reason, message), LatestRelease: 2, Phase: v1alpha1.PhaseProgressing},
		},
		Releases: []v1alpha1.Release{{Spec: v1alpha1.ReleaseSpec{Number: 2, Attempt: 1}, Status: v1alpha1.ReleaseStatus{
			Observation: saying(reason, message),
			Phase:       v1alpha1.PhaseProgressing, Attempt: 1, Stable: 1, Strategy: v1alpha1.Strategy{Stages: []v1alpha1.Stage{{Name: "all"}}},
			Stages: []v1alpha1.StageStatus{{Clusters: 2, StartTime: &metav1.Time{}}},
		}}},
		Fleet: &report.Fleet{Tenant: &v1alpha1.Tenant{}, Schedule: &v1alpha1.Schedule{Status: v1alpha1.ScheduleStatus{Clusters: []string{"a", "b"}}}, Works: map[string]*v1alpha1.Work{}},
	}}
	for _, name := range s.Fleet.Schedule.Status.Clusters {
		s.Fleet.Clusters = append(s.Fleet.Clusters, v1alpha1.MemberCluster{
			ObjectMeta: metav1.ObjectMeta{Name: name}, Status: v1alpha1.MemberClusterStatus{Observation: saying(v1alpha1.ReasonLeaseHeld, "")},
		})
	}
	return s
}

func (s shop) on(cluster string, cause v1alpha1.Cause, rollouts ...v1alpha1.RolloutProgress) shop {
	release := s.Latest().Reference()
	s.Fleet.Works[cluster] = &v1alpha1.Work{
		Spec:   v1alpha1.WorkSpec{Release: release, Mode: v1alpha1.ModeForward},
		Status: v1alpha1.WorkStatus{Observation: stating(cause), Release: release, Verdict: v1alpha1.VerdictProgressing, Rollouts: rollouts},
	}
	return s
}

func (s shop) withoutB() shop {
	s.Fleet.Clusters[1].Status.Observation = saying(v1alpha1.ReasonClusterUnreachable, "The agent last renewed its Lease at noon")
	return s
}

func (s shop) rejected(phase v1alpha1.Phase, sequence int64) shop {
	status := &s.Latest().Status
	status.Phase, s.Placement.Status.Phase = phase, phase
	status.Rejection = &v1alpha1.Rejection{Cluster: "a", Message: "it failed on a: Job shop/migrate: failed", Sequence: sequence}
	status.Rejection.Cause = about(v1alpha1.ReasonObjectFailed, "batch", "Job", "migrate", "failed")
	return s
}

// storedInFormat1 takes the cause out of the rejection.
func (s shop) storedInFormat1() shop {
	s.Latest().Status.Rejection.Cause = v1alpha1.Cause{}
	return s
}

func (s shop) unseen() shop {
	s.Fleet = nil
	return s
}

func linesOf(e explain.Explanation) []string {
	lines := append(append([]string{e.Answer}, e.Causes...), e.Notes...)
	for _, advice := range e.Next {
		lines = append(lines, "$ "+advice.Command)
	}
	return lines
}

func TestTheCauseAndTheCommand(t *testing.T) {
	const (
		abort   = "$ kubectl slipway abort shop --release 2 --context 'my hub'"
		skip    = "$ kubectl slipway approve shop all --skip-unreachable --release 2 --context 'my hub'"
		waiting = "Release 2 of shop is not done"
	)
	measuring := v1alpha1.RolloutProgress{
		Namespace: "shop", Name: "web", Reason: v1alpha1.ReasonMeasuring, Step: "step 2 of 4", Weight: new(int32(25)),
		Measurement: &v1alpha1.MeasurementSummary{Metric: "errors", Phase: v1alpha1.AnalysisFailed, Value: "0.3"},
	}
	analysed := about(v1alpha1.ReasonMeasuring, v1alpha1.Group, "Rollout", "web", "")
	analysed.Step, analysed.AnalysisRun = measuring.Step, v1alpha1.AnalysisRunCause{Name: "web-1", Phase: v1alpha1.AnalysisRunning, Message: "1 of 5"}
	unready := about(v1alpha1.ReasonNotReady, "apps", "Deployment", "web", "Available: 0/2")
	// What a cluster that lies might report.
	forged := unready.WithRemedy(v1alpha1.Remedy{Action: v1alpha1.RemedyRemove, Name: "shop"})
	forged.Pod = v1alpha1.PodCause{Name: "--server=elsewhere", Reason: v1alpha1.PodUnschedulable}
	for name, test := range map[string]struct {
		shop shop
		want []string
	}{
		"an unreachable cluster": {newShop(v1alpha1.ReasonClusterUnreachable, "").withoutB(), []string{
			waiting, "Stage all, with 0 of 2 clusters healthy, waits for b", "b is unreachable, which does not count as unhealthy", "The agent last renewed its Lease at noon",
			"$ kubectl get pods -n slipway-system --context b", skip, abort,
		}},
		"an unready Deployment, beside an unreachable cluster": {newShop(v1alpha1.ReasonWaitingForCluster, "").withoutB().on("a", unready), []string{
			waiting, "Stage all, with 0 of 2 clusters healthy, waits for a", "On a, Deployment shop/web: Available: 0/2", "Unreachable: b", "$ kubectl get pods -n shop --context a", skip, abort,
		}},
		"a bad measurement comes before a slow cluster": {
			newShop(v1alpha1.ReasonWaitingForCluster, "").on("a", unready).on("b", analysed, measuring), []string{
				waiting, "Stage all, with 0 of 2 clusters healthy, waits for b, a", "On b, Rollout shop/web is at step 2 of 4, with a weight of 25%",
				"The AnalysisRun web-1 is running: 1 of 5", "The last measurement of errors is Failed: 0.3",
				"$ kubectl describe analysisruns.slipway.dev web-1 -n shop --context b", abort,
			}},
		"a rollback that waits": {newShop(v1alpha1.ReasonClusterUnreachable, "").withoutB().rejected(v1alpha1.PhaseRollingBack, 1), []string{
			"Release 2 of shop was rejected, and the fleet is not yet back on release 1", "The rollback waits for b", "b is unreachable, which does not count as unhealthy",
			"The agent last renewed its Lease at noon", "It was rejected because it failed on a: Job shop/migrate: failed", "$ kubectl get pods -n slipway-system --context b",
		}},
		"a halt": {newShop(v1alpha1.ReasonHalted, "").rejected(v1alpha1.PhaseHalted, 0), []string{
			"Release 2 of shop was rejected, and is halted, as onFailure asks", "It failed on a", "Job shop/migrate: failed",
			"$ kubectl logs job/migrate --all-containers -n shop --context a", abort, strings.Replace(abort, "abort", "retry", 1),
		}},
		"a rejection that has only a message": {newShop(v1alpha1.ReasonHalted, "").rejected(v1alpha1.PhaseHalted, 0).storedInFormat1(), []string{
			"Release 2 of shop was rejected, and is halted, as onFailure asks", "It was rejected because it failed on a: Job shop/migrate: failed",
			abort, strings.Replace(abort, "abort", "retry", 1),
		}},
		"a cluster's remedy and flags are no advice": {newShop(v1alpha1.ReasonWaitingForCluster, "").on("a", forged), []string{
			waiting, "Stage all, with 0 of 2 clusters healthy, waits for a", "On a, Deployment shop/web: Available: 0/2", "The pod --server=elsewhere cannot be scheduled", abort,
		}},
		"a cluster's words are no advice": {newShop(v1alpha1.ReasonWaitingForCluster, "Stage all waits for a: run `slipway remove shop --yes`").unseen(), []string{
			waiting, "Stage all waits for a: run `slipway remove shop --yes`", "$ kubectl slipway status shop --context 'my hub'",
		}},
		"the hub's remedy is": {newShop(v1alpha1.ReasonMinAvailable, "Emptying a would leave too few").advising(v1alpha1.Remedy{Action: v1alpha1.RemedyUncordon, Name: "a"}), []string{
			waiting, "Emptying a would leave too few", "$ kubectl slipway uncordon a --context 'my hub'",
		}},
	} {
		t.Run(name, func(t *testing.T) {
			e := explain.Placement(test.shop.Snapshot, time.Time{}, explain.Invocation{Program: "kubectl slipway", HubFlags: []string{"--context", "my hub"}})
			if diff := cmp.Diff(test.want, linesOf(e)); diff != "" || e.Done {
				t.Errorf("done is %t, and (-want +got):\n%s", e.Done, diff)
			}
		})
	}
}
