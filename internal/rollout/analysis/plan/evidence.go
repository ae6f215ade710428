package plan

import (
	"math"
	"time"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/evidence"
)

// judgeEvidence takes the one measurement of a metric that has the field evidence, which lasts until there is a verdict.
func (m *metric) judgeEvidence(answer Answer) {
	timing, spec := m.check.Comparison.Evidence, m.observed.Run.Spec
	if answer.Phase != v1alpha1.AnalysisError {
		m.NoDataSince = nil
	}
	// A background analysis can fail at any time, and otherwise lasts as long as the steps.
	mayEnd := !spec.Rollout.Background || spec.Conclude
	left := timing.MaxDuration - time.Duration(m.Evidence.Seconds)*time.Second
	m.Evidence.Expired, m.Evidence.SecondsLeft = mayEnd && left <= 0, int32(min(math.Ceil(max(0, left.Seconds())), math.MaxInt32))

	cluster, limits := m.cluster(), m.windowVerdict()
	outcome := cluster.Judge(timing.MinDuration)
	found := Answer{Value: limits.Value, Reading: limits.Reading}
	found.Phase, found.Message = m.describeOutcome(cluster, outcome)
	isPass := found.Phase == v1alpha1.AnalysisSuccessful
	switch {
	case found.Phase == v1alpha1.AnalysisFailed:
	case limits.Phase == v1alpha1.AnalysisFailed:
		found.Phase, found.Message = limits.Phase, limits.Message
	case answer.Phase == v1alpha1.AnalysisError: // Some of the replicas are enough to show a failure, but a pass needs all of them.
		m.finish(answer)
		return
	case isPass && !mayEnd:
		found.Phase, found.Message = v1alpha1.AnalysisRunning, "it passes so far, and goes on counting until the steps are over: "+evidence.Figures(cluster.Summary())
	case isPass && limits.Phase != v1alpha1.AnalysisSuccessful && m.Evidence.Expired:
		found.Phase, found.Message = v1alpha1.AnalysisInconclusive, "maxDuration is over, and "+limits.Message
	case isPass && limits.Phase != v1alpha1.AnalysisSuccessful:
		found.Phase, found.Message = v1alpha1.AnalysisRunning, limits.Message
	}
	if found.Phase.Ended() {
		m.Evidence.Doubtful = found.Phase == v1alpha1.AnalysisSuccessful && outcome == evidence.PassedInDoubt
		m.finish(found)
		m.end(found.Phase, found.Message)
		return
	}
	m.record(found)
	wait := timing.ReadEvery
	for _, due := range []time.Duration{m.Gateway.WarmUntil.Sub(m.now), left - timing.MaxDuration + timing.MinDuration, left} {
		if due > 0 {
			wait = min(wait, max(due, time.Second))
		}
	}
	m.askAfter(wait)
}

func (m *metric) describeOutcome(cluster evidence.Cluster, outcome evidence.Outcome) (v1alpha1.AnalysisPhase, string) {
	summary, subject := cluster.Summary(), "the canary"
	figures := evidence.Figures(summary)
	if cluster.IsPooled() || cluster.Stage.Phase == v1alpha1.AnalysisSuccessful {
		subject, figures = "the stage", "in this cluster, "+figures
	}
	switch outcome {
	case evidence.Failed:
		return v1alpha1.AnalysisFailed, "the canary is worse than stable: " + figures
	case evidence.FailedWithoutEvidence:
		return v1alpha1.AnalysisFailed, "there is no verdict by maxDuration, and onInconclusive is Fail: " + figures
	case evidence.Inconclusive:
		return v1alpha1.AnalysisInconclusive, subject + " has no verdict by maxDuration: " + figures
	case evidence.Passed:
		return v1alpha1.AnalysisSuccessful, subject + " has passed: " + figures
	case evidence.PassedWithoutEvidence:
		return v1alpha1.AnalysisSuccessful, subject + " has passed without evidence, as onInconclusive asks: " + figures
	case evidence.PassedInDoubt:
		return v1alpha1.AnalysisSuccessful, subject + " has passed and maxDuration is over, but this canary looks worse than stable: " + figures
	case evidence.AwaitsOwnRequests:
		return v1alpha1.AnalysisRunning, subject + " has passed, but this canary looks worse than stable, and needs more requests: " + figures
	case evidence.AwaitsMinDuration:
		return v1alpha1.AnalysisRunning, subject + " has passed, and counting goes on for the minDuration of " + m.check.Comparison.Evidence.MinDuration.String() + ": " + figures
	case evidence.AwaitsVerdict:
	}
	switch {
	case m.now.Before(m.Gateway.WarmUntil.Time):
		return v1alpha1.AnalysisRunning, "warming up until " + clockTime(m.Gateway.WarmUntil.Time)
	case cluster.IsPooled():
		return v1alpha1.AnalysisRunning, "waiting for the hub's verdict on the stage: " + figures
	case summary.SecondsLeft > 0:
		return v1alpha1.AnalysisRunning, figures + "; " + evidence.Forecast(summary)
	}
	return v1alpha1.AnalysisRunning, figures
}
