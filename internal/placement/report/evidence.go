package report

import (
	"fmt"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/evidence"
	"github.com/slipway/slipway/internal/hub/queue"
)

// Evidence is what a stage's canaries have counted for one metric.
type Evidence struct {
	v1alpha1.StageEvidence
	// Subject names the Rollout, the step and the metric. Message has the verdict and the figures.
	Subject string `json:"subject"`
	Message string `json:"message"`
}

// EvidenceOf returns that of a stage of a release, which may be nil. It leaves out what has nothing to say, since it passed within its warm-up.
func EvidenceOf(release *v1alpha1.Release, stage int) (all []Evidence) {
	if release == nil || !queue.HasStarted(release, stage) {
		return nil
	}
	for _, record := range release.Status.Stages[stage].Evidence {
		if !queue.Holds(release, stage) {
			record.SecondsLeft, record.MayExpire = 0, false
		}
		if record.CanaryRequests > 0 || record.Phase != "" || record.SecondsLeft > 0 {
			subject := fmt.Sprintf("%s/%s, %s, metric %s", record.Namespace, record.Name, evidence.Step(record.AnalysisMetric), record.Metric)
			all = append(all, Evidence{record, subject, evidence.Describe(record)})
		}
	}
	return all
}
