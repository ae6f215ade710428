package explain_test

import (
	"testing"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/placement/explain"
	"github.com/slipway/slipway/internal/placement/placementtest"
	"github.com/slipway/slipway/internal/verify"
)

func TestAStagesFailureIsNotBlamedOnOneCluster(t *testing.T) {
	s := newShop(v1alpha1.ReasonRolledBack, "")
	status := &s.Latest().Status
	cause := about(v1alpha1.ReasonAnalysisFailed, v1alpha1.Group, "Rollout", "web", "metric traffic: the canary is worse than stable")
	status.Phase, status.Rejection = v1alpha1.PhaseRolledBack, &v1alpha1.Rejection{Cluster: "b", Cause: cause}
	status.Stages[0].Name, status.Stages[0].Evidence = "all", make([]v1alpha1.StageEvidence, 1)
	status.Stages[0].Evidence[0].Phase = v1alpha1.AnalysisFailed
	verify.Equal(t, "the causes", explain.Placement(s.Snapshot, placementtest.Now(), explain.Invocation{}).Causes, []string{
		"It failed in stage all, whose clusters are judged together", "Rollout shop/web: metric traffic: the canary is worse than stable",
	})
}

func TestAQueuedReleaseIsNotExplainedByAnothersCounts(t *testing.T) {
	q := placementtest.NewQueue()
	q.Release(5).Status.Stages[0].Evidence = []v1alpha1.StageEvidence{{
		MetricVerdict:   v1alpha1.MetricVerdict{RolloutMetric: v1alpha1.RolloutMetric{Namespace: "shop", Name: "web", AnalysisMetric: v1alpha1.AnalysisMetric{StepIndex: 1, Metric: "traffic"}}},
		EvidenceSummary: v1alpha1.EvidenceSummary{CanaryRequests: 900, Errors: v1alpha1.RateDifference{Measured: "0%", Low: "-1%", High: "+2%"}, SecondsLeft: 45},
	}}
	notes := func(release int64) []string {
		return explain.Release(q.Snapshot, release, placementtest.Now(), explain.Invocation{}).Notes
	}
	verify.Equal(t, "the notes of release 5", notes(5), []string{
		"In stage staging, shop/web, step 2, metric traffic: 900 canary requests, error rate 0% against stable (likely -1% to +2%); about 45s until a verdict",
	})
	verify.Equal(t, "how many notes release 6 has", len(notes(6)), 0)
}
