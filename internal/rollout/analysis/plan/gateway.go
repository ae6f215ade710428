package plan

import (
	"cmp"
	"math"
	"time"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/rollout/analysis/traffic"
)

const (
	// scrapeInterval bounds what is lost when a replica restarts.
	scrapeInterval = 10 * time.Second
	// shortScrapeInterval applies once the window is long enough, but has too few requests.
	shortScrapeInterval = 2 * time.Second
)

// countTraffic counts what a provider has read, and judges it.
func (m *metric) countTraffic(answer Answer) {
	if answer.Phase == v1alpha1.AnalysisNoData {
		m.finish(answer)
		return
	}
	if m.takeReading(answer); answer.Phase != v1alpha1.AnalysisError {
		m.ConsecutiveError = 0
	}
	if m.check.Comparison.Evidence != nil {
		m.judgeEvidence(answer)
	} else {
		m.judgeWindow(answer)
	}
}

// judgeWindow ends a measurement once its window is long enough and full enough.
func (m *metric) judgeWindow(answer Answer) {
	verdict := m.windowVerdict()
	found := Answer{Phase: verdict.Phase, Value: verdict.Value, Reading: verdict.Reading, Message: verdict.Message}
	// A window lasts one interval, unless the Rollout is waiting for the result.
	length := m.check.Interval
	if m.observed.Run.Spec.Conclude {
		length = 0
	}
	end := v1alpha1.Timestamp(m.Gateway.Since.Add(length)).Time
	defer func() { m.Evidence.SecondsLeft = m.secondsOfWindows(length) }()

	switch open := m.now.Before(end); {
	case answer.Phase == v1alpha1.AnalysisError && (open || found.Phase != v1alpha1.AnalysisFailed):
		// Some of the replicas are enough to show a failure, but a pass needs all of them.
		m.finish(answer)
	case open:
		found.Phase, found.Message = v1alpha1.AnalysisRunning, "counting requests until "+clockTime(end)
		m.record(found)
		m.askAfter(min(end.Sub(m.now), scrapeInterval))
	case found.Phase != v1alpha1.AnalysisNoData:
		m.record(Answer{Phase: v1alpha1.AnalysisRunning}).StartedAt = new(m.Gateway.Since)
		m.finish(found)
		m.Gateway.Since, m.Gateway.Window, m.Gateway.Splits = v1alpha1.Timestamp(m.now), v1alpha1.GatewayTraffic{}, nil
		m.askAfter(min(cmp.Or(length, shortScrapeInterval), scrapeInterval))
	case m.noDataTimedOut():
		m.finish(found)
	default:
		found.Phase = v1alpha1.AnalysisRunning
		m.record(found)
		m.awaitData(shortScrapeInterval)
	}
}

func (m *metric) windowVerdict() traffic.Verdict {
	return traffic.Judge(*m.check.Comparison, traffic.Window{GatewayTraffic: m.Gateway.Window, Splits: m.Gateway.Splits}, m.cluster().Bar(m.Count))
}

// secondsOfWindows estimates the time until the last measurement ends. It is 0 if that cannot be said.
func (m *metric) secondsOfWindows(length time.Duration) int32 {
	left, elapsed, requests := m.check.Count-m.Count, m.now.Sub(m.Gateway.Since.Time).Seconds(), m.Gateway.Window.Canary.Requests
	if left <= 0 || requests == 0 {
		return 0
	}
	window := max(length.Seconds(), elapsed*float64(m.check.Comparison.MinRequests)/float64(requests))
	return int32(min(math.Ceil(max(0, window-elapsed)+window*float64(left-1)), math.MaxInt32))
}

// hasNewSpec reports whether a reading is needed at once: so that the last traffic is not missed, or counted for the wrong weight.
func (m *metric) hasNewSpec() bool {
	return m.observed.Run.Status.ObservedGeneration != m.observed.Run.Generation
}

// trafficIsOverLimit keeps an earlier window from passing a canary that now looks bad.
func (m *metric) trafficIsOverLimit() bool { return m.Gateway != nil && m.windowVerdict().OverLimit }
