package plan

import (
	"cmp"
	"math"
	"slices"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/evidence"
	"github.com/slipway/slipway/internal/rollout/analysis/traffic"
)

// minUsualRequests is how many requests the stable version must answer before its latency says which requests are slow.
const minUsualRequests = 100

// takeReading adds the requests since the last reading to the window and, after the warm-up, to the totals.
func (m *metric) takeReading(answer Answer) {
	limits, now, weight := m.check.Comparison, v1alpha1.Timestamp(m.now), m.observed.Run.Spec.Rollout.Weight
	if m.Gateway == nil || len(m.Gateway.Baselines)+len(m.Gateway.Series) == 0 && m.Gateway.Window.Canary.Requests == 0 {
		m.Gateway = &v1alpha1.GatewayCounters{Since: now}
		if answer.Scrape.Series != nil {
			m.NoDataSince = nil
		}
	}
	m.Evidence = cmp.Or(m.Evidence, &v1alpha1.Evidence{Rules: limits.Rules})
	ledger, reading := traffic.Advance(*m.Gateway, answer.Scrape)
	isFirst := ledger.ReadAt == nil || ledger.WarmUntil == nil
	isWarm := !isFirst && !ledger.ReadAt.Before(ledger.WarmUntil)
	if isWarm || limits.Evidence == nil {
		ledger.Window = traffic.Sum(ledger.Window, reading)
	}
	if isWarm {
		m.addToTotals(ledger, reading)
		if answer.Phase != v1alpha1.AnalysisError {
			m.Evidence.Seconds = int32(min(float64(m.Evidence.Seconds)+max(0, now.Sub(ledger.ReadAt.Time).Seconds()), math.MaxInt32))
		}
	}
	if ledger.LastFastBucket == nil && limits.LatencyPercentile > 0 {
		ledger.Usual = traffic.Sum(v1alpha1.GatewayTraffic{Stable: ledger.Usual}, reading).Stable
		if !isFirst && !now.Before(ledger.WarmUntil) && ledger.Usual.Requests >= minUsualRequests {
			bucket := traffic.LastFastBucket(*limits, ledger.Usual.Latencies)
			ledger.LastFastBucket, ledger.Usual, m.Evidence.SlowOver = new(int32(bucket)), v1alpha1.RequestCounts{}, traffic.Bound(bucket)
		}
	}

	// A weight that falls and rises again, as when a pod keeps crashing, gets no new warm-up.
	if isFirst || weight > ledger.HighestWeight {
		ledger.HighestWeight, ledger.WarmUntil = weight, new(v1alpha1.Timestamp(now.Add(limits.WarmUp)))
	}
	if !isFirst && weight != ledger.Weight && len(ledger.Splits) < v1alpha1.MaxWeights {
		ledger.Splits = append(ledger.Splits, ledger.Window)
	}
	ledger.Weight, ledger.ReadAt = weight, &now
	m.Gateway = &ledger
}

// addToTotals makes room for another weight by dropping the one with the fewest requests to the canary.
func (m *metric) addToTotals(ledger v1alpha1.GatewayCounters, reading v1alpha1.GatewayTraffic) {
	all := m.Evidence.Counts
	i := slices.IndexFunc(all, func(counts v1alpha1.WeightCounts) bool { return counts.Weight == ledger.Weight })
	if i < 0 {
		if len(all) >= v1alpha1.MaxWeights {
			least := slices.MinFunc(all, func(a, b v1alpha1.WeightCounts) int { return cmp.Compare(a.Errors.Canary, b.Errors.Canary) })
			all = slices.DeleteFunc(all, func(counts v1alpha1.WeightCounts) bool { return counts == least })
		}
		i, all = len(all), append(all, v1alpha1.WeightCounts{Weight: ledger.Weight})
	}
	all[i].Errors = evidence.Add(all[i].Errors, traffic.Errors(reading))
	if bucket := ledger.LastFastBucket; bucket != nil {
		all[i].Slow = evidence.Add(all[i].Slow, traffic.Slow(reading, int(*bucket)))
	}
	m.Evidence.Counts = all
}

// cluster is the metric's totals, and what the Rollout has said of its stage.
func (m *metric) cluster() evidence.Cluster {
	// A run that was under way during an upgrade has counters, and no totals yet.
	c := evidence.Cluster{Own: cmp.Or(m.Evidence, &v1alpha1.Evidence{Rules: m.check.Comparison.Rules}), RunContext: m.observed.Run.Spec.Rollout}
	for _, verdict := range c.Verdicts {
		if verdict.Metric == m.Name && c.Own.Rules.Scope == v1alpha1.ScopeStage {
			c.Stage = verdict.EvidenceVerdict
		}
	}
	return c
}
