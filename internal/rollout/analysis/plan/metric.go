package plan

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/phrase"
	"github.com/slipway/slipway/internal/rollout/analysis/check"
)

// retryAfter is the longest wait after an error, or a measurement without data.
const retryAfter = 10 * time.Second

// The schema's limits.
const (
	maxValueLength              = 160
	maxMeasurementMessageLength = 400
	maxMetricMessageLength      = 1024
)

// metric is the status of one check while it is being updated.
type metric struct {
	v1alpha1.MetricResult
	check    check.Check
	observed Observed
	now      time.Time
}

func metricsOf(observed Observed, checks []check.Check, now time.Time) []*metric {
	metrics, results := make([]*metric, len(checks)), observed.Run.Status.MetricResults
	for i, c := range checks {
		m := &metric{check: c, observed: observed, now: now}
		if at := slices.IndexFunc(results, func(result v1alpha1.MetricResult) bool { return result.Name == c.Name }); at >= 0 {
			m.MetricResult = *results[at].DeepCopy()
		} else {
			m.MetricResult = v1alpha1.MetricResult{Name: c.Name, Phase: v1alpha1.AnalysisPending, DryRun: c.DryRun}
			m.askAfter(0)
			if c.InitialDelay > 0 { // A status holds whole seconds, and the delay must not be cut short.
				m.askAfter(c.InitialDelay + time.Second - 1)
			}
		}
		metrics[i] = m
	}
	return metrics
}

func (m *metric) askAfter(wait time.Duration) { m.NextAt = new(v1alpha1.Timestamp(m.now.Add(wait))) }

func (m *metric) isDue() bool {
	switch {
	case m.Phase.Ended():
		return false
	case m.check.Job != nil && m.running() != nil:
		return m.findJob() == nil
	case m.Gateway != nil && m.hasNewSpec():
		return true
	}
	return m.NextAt == nil || !m.now.Before(m.NextAt.Time)
}

func (m *metric) advance() {
	if m.Phase.Ended() {
		return
	}
	answer, answered := m.observed.Answers[m.Name]
	switch {
	case answered && m.check.Comparison != nil:
		m.countTraffic(answer)
	case answered && answer.Phase.Ended():
		m.finish(answer)
	case m.check.Job != nil && (answered || m.running() != nil):
		m.followJob()
	}
	if m.Phase.Ended() {
		return
	}
	if phase, message := m.assess(); phase.Ended() {
		m.end(phase, message)
	} else {
		m.Phase, m.Message = phase, phrase.Shorten(message, maxMetricMessageLength)
	}
}

// running is the measurement under way, if there is one.
func (m *metric) running() *v1alpha1.Measurement {
	if n := len(m.Measurements); n > 0 && !m.Measurements[n-1].Phase.Ended() {
		return &m.Measurements[n-1]
	}
	return nil
}

// latest is the last measurement that has ended, and is empty if none has.
func (m *metric) latest() v1alpha1.Measurement {
	for _, measurement := range slices.Backward(m.Measurements) {
		if measurement.Phase.Ended() {
			return measurement
		}
	}
	return v1alpha1.Measurement{}
}

// record puts an answer in the measurement under way, and begins one if there is none.
func (m *metric) record(answer Answer) *v1alpha1.Measurement {
	if m.running() == nil {
		m.Measurements = append(m.Measurements, v1alpha1.Measurement{StartedAt: new(v1alpha1.Timestamp(m.now))})
	}
	measurement := m.running()
	measurement.Phase, measurement.Reading = answer.Phase, answer.Reading
	measurement.Value, measurement.Message = phrase.Shorten(answer.Value, maxValueLength), phrase.Shorten(answer.Message, maxMeasurementMessageLength)
	return measurement
}

// finish ends a measurement, counts it, and says when to take the next.
func (m *metric) finish(answer Answer) {
	m.record(answer).FinishedAt = new(v1alpha1.Timestamp(m.now))
	m.Measurements = m.Measurements[max(len(m.Measurements)-m.check.Retention, 0):]
	retry := min(cmp.Or(m.check.Interval, retryAfter), retryAfter)
	switch answer.Phase {
	case v1alpha1.AnalysisCancelled:
		return
	case v1alpha1.AnalysisSuccessful:
		m.Successful++
		m.ConsecutiveSuccess++
	case v1alpha1.AnalysisFailed:
		m.Failed++
		m.ConsecutiveSuccess = 0
	case v1alpha1.AnalysisInconclusive:
		m.Inconclusive++
		m.ConsecutiveSuccess = 0
	case v1alpha1.AnalysisNoData:
		m.NoData++
		m.ConsecutiveError = 0
		m.awaitData(retry)
		return
	default:
		m.Error++
		m.ConsecutiveError++
		m.askAfter(retry)
		return
	}
	m.Count++
	m.ConsecutiveError, m.NoDataSince = 0, nil
	m.askAfter(m.check.Interval)
}

// awaitData asks again after a while, and at the latest when noDataTimeout ends.
func (m *metric) awaitData(wait time.Duration) {
	if m.NoDataSince == nil {
		m.NoDataSince = new(v1alpha1.Timestamp(m.now))
	}
	m.askAfter(min(wait, m.noDataDeadline().Sub(m.now)))
}

func (m *metric) noDataDeadline() time.Time {
	return v1alpha1.Timestamp(m.NoDataSince.Add(m.check.NoDataTimeout)).Time
}

func (m *metric) noDataTimedOut() bool {
	return m.NoDataSince != nil && !m.now.Before(m.noDataDeadline())
}

func (m *metric) end(phase v1alpha1.AnalysisPhase, message string) {
	if running := m.running(); running != nil {
		m.finish(Answer{Phase: v1alpha1.AnalysisCancelled, Value: running.Value, Reading: running.Reading, Message: "the metric ended first"})
	}
	m.Phase, m.Message = phase, phrase.Shorten(message, maxMetricMessageLength)
	m.NextAt, m.NoDataSince, m.Gateway = nil, nil, nil
	if m.Evidence != nil {
		m.Evidence.Ended, m.Evidence.SecondsLeft = true, 0
	}
}

// assess returns the phase and message that follow from the measurements so far. Nothing passes without a good one.
func (m *metric) assess() (v1alpha1.AnalysisPhase, string) {
	c, latest := m.check, m.latest()
	allTaken := c.Count > 0 && m.Count >= c.Count
	summary := func(n int32, were string) string {
		return fmt.Sprintf("%d of %s %s", n, phrase.Count(m.Count, "measurement"), were)
	}
	switch {
	case c.FailureLimit != check.NoFailureLimit && m.Failed > c.FailureLimit:
		return v1alpha1.AnalysisFailed, summary(m.Failed, "failed") + details(latest)
	case m.Inconclusive > c.InconclusiveLimit:
		return v1alpha1.AnalysisInconclusive, summary(m.Inconclusive, "met neither condition") + details(latest)
	case m.ConsecutiveError > c.ConsecutiveErrorLimit:
		return v1alpha1.AnalysisError, phrase.Count(m.ConsecutiveError, "error") + " in a row" + details(latest)
	case latest.Phase == v1alpha1.AnalysisNoData && m.NoDataSince != nil && !latest.FinishedAt.Time.Before(m.noDataDeadline()):
		return c.OnNoData, fmt.Sprintf("nothing to judge for %s", c.NoDataTimeout) + details(latest)
	case c.ConsecutiveSuccessLimit > 0 && m.ConsecutiveSuccess >= c.ConsecutiveSuccessLimit:
		return v1alpha1.AnalysisSuccessful, summary(m.Successful, "passed")
	case c.ConsecutiveSuccessLimit > 0 && allTaken:
		return v1alpha1.AnalysisFailed, summary(m.Successful, "passed") + fmt.Sprintf(", but not %d in a row", c.ConsecutiveSuccessLimit)
	case allTaken && m.Successful == 0 && m.Failed > 0:
		return v1alpha1.AnalysisFailed, summary(0, "passed") + details(latest)
	case allTaken && m.Successful == 0:
		return v1alpha1.AnalysisInconclusive, summary(0, "passed") + details(latest)
	case allTaken, m.observed.Run.Spec.Conclude && c.ConsecutiveSuccessLimit == 0 && latest.Phase == v1alpha1.AnalysisSuccessful && !m.trafficIsOverLimit():
		return v1alpha1.AnalysisSuccessful, summary(m.Successful, "passed")
	case len(m.Measurements) == 0:
		return v1alpha1.AnalysisPending, "the first measurement is at " + clockTime(m.NextAt.Time)
	case m.NoDataSince != nil:
		return v1alpha1.AnalysisRunning, "waiting for data until " + clockTime(m.noDataDeadline()) + ": " + m.Measurements[len(m.Measurements)-1].Message
	case m.running() != nil:
		return v1alpha1.AnalysisRunning, m.running().Message
	case latest.Phase == v1alpha1.AnalysisError:
		return v1alpha1.AnalysisRunning, "trying again at " + clockTime(m.NextAt.Time) + details(latest)
	}
	return v1alpha1.AnalysisRunning, summary(m.Successful, "passed") + ", and the next is at " + clockTime(m.NextAt.Time)
}

// details is a measurement's message and value, for the end of a message.
func details(measurement v1alpha1.Measurement) (text string) {
	if measurement.Message != "" {
		text = ": " + measurement.Message
	}
	if measurement.Value != "" {
		text += " (" + measurement.Value + ")"
	}
	return text
}

func clockTime(t time.Time) string { return t.UTC().Format(time.RFC3339) }
