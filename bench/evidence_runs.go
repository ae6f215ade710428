package main

import (
	"time"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/evidence"
	"github.com/slipway/slipway/internal/rollout/analysis/check"
	"github.com/slipway/slipway/internal/rollout/analysis/traffic"
)

// outcome is how one run of a scenario ended. Its times are seconds since the warm-up, and 0 for never.
type outcome struct {
	rejectedAt, passedAt int
	// lost counts the canary's bad requests until the rejection, in the clusters where it is worse.
	lost int
	// escaped is set if such a cluster went on before the rejection.
	escaped, inconclusive bool
}

// judges are the hub and the agents of one run, which decide with the product's code.
type judges struct {
	metric   *check.Comparison
	slow     bool
	clusters []evidence.Cluster
	reports  []evidence.Report
	verdict  v1alpha1.EvidenceVerdict
}

func newJudges(s *scenario, spec *v1alpha1.EvidenceSpec) *judges {
	gateway := &v1alpha1.GatewayMetric{CanaryService: "canary", StableService: "stable", ErrorLimits: v1alpha1.ErrorLimits{Evidence: spec}}
	parsed := mustGet(check.Parse(v1alpha1.Metric{Provider: v1alpha1.MetricProvider{Gateway: gateway}}, nil))
	j := &judges{metric: parsed.Comparison, slow: s.slow}
	for range s.sites {
		own := &v1alpha1.Evidence{Rules: j.metric.Rules, Counts: make([]v1alpha1.WeightCounts, 1)}
		if !s.slow {
			own.Rules.SlowMargin = 0
		}
		context := v1alpha1.RunContext{StageContext: v1alpha1.StageContext{Clusters: int32(len(s.sites)), Pooled: true}}
		j.clusters, j.reports = append(j.clusters, evidence.Cluster{Own: own, RunContext: context}), append(j.reports, evidence.Report{Steps: []*v1alpha1.Evidence{own}})
	}
	return j
}

func (j *judges) count(cluster int, reading v1alpha1.SampleCounts) {
	own := j.clusters[cluster].Own
	own.Seconds += readingSeconds
	counts := &own.Counts[0]
	if j.slow {
		counts.Slow = evidence.Add(counts.Slow, reading)
		reading.CanaryBad, reading.StableBad = 0, 0
	}
	counts.Errors = evidence.Add(counts.Errors, reading)
}

// pool is one pass of the hub. It reports whether the hub rejects the release.
func (j *judges) pool() bool {
	pool := evidence.NewPool(j.reports, len(j.reports))
	j.verdict = pool.Verdict(j.verdict)
	for i := range j.clusters {
		j.clusters[i].Stage = j.verdict
	}
	_, fails := pool.Fails()
	return fails
}

// withEvidence runs a metric that has the field evidence. A cluster that has gone on still counts, so a false alarm has the whole time to happen.
func withEvidence(r *requests, scope v1alpha1.EvidenceScope, limit time.Duration) (o outcome) {
	j := newJudges(r.scenario, &v1alpha1.EvidenceSpec{Scope: scope})
	timing, wentOn := j.metric.Evidence, make([]bool, len(r.sites))
	for now := readingSeconds; now <= int(limit.Seconds()); now += readingSeconds {
		for i, cluster := range j.clusters {
			j.count(i, r.read(i))
			cluster.Own.Expired = now >= int(timing.MaxDuration.Seconds())
		}
		fails, waiting := scope == v1alpha1.ScopeStage && j.pool(), 0
		for i, cluster := range j.clusters {
			if wentOn[i] && scope == v1alpha1.ScopeStage {
				continue
			}
			switch cluster.Judge(timing.MinDuration) {
			case evidence.Failed:
				fails = true
			case evidence.Passed, evidence.PassedInDoubt:
				wentOn[i], o.escaped = true, o.escaped || r.sites[i].isBad() && !fails
			case evidence.Inconclusive:
				o.inconclusive = true
				waiting++
			default:
				waiting++
			}
		}
		if fails {
			o.rejectedAt, o.lost = now, r.lost
			return o
		}
		if o.passedAt == 0 && j.verdict.Phase == v1alpha1.AnalysisSuccessful && waiting < len(r.sites) {
			o.passedAt = now
		}
	}
	return o
}

// measure runs a metric without the field evidence: once, or with an interval until the time is over.
// judge ends a cluster's measurement, and hub, which may be nil, is given each reading and can reject.
func measure(r *requests, interval time.Duration, judge func(cluster int, earlier int32, window v1alpha1.SampleCounts) v1alpha1.AnalysisPhase, hub *judges) outcome {
	type measurement struct {
		window  v1alpha1.SampleCounts
		since   int
		earlier int32
	}
	measurements, running := make([]measurement, len(r.sites)), len(r.sites)
	for now := readingSeconds; now <= int(runLength.Seconds()) && running > 0; now += readingSeconds {
		fails := false
		for i := range measurements {
			m := &measurements[i]
			if interval == 0 && m.earlier > 0 {
				continue
			}
			reading := r.read(i)
			if m.window = evidence.Add(m.window, reading); hub != nil {
				hub.count(i, reading)
			}
			if now-m.since < int(interval.Seconds()) || m.window.Canary < minRequests {
				continue
			}
			phase := judge(i, m.earlier, m.window)
			if fails = fails || phase == v1alpha1.AnalysisFailed; phase == v1alpha1.AnalysisSuccessful {
				if *m = (measurement{since: now, earlier: m.earlier + 1}); interval == 0 {
					running--
				}
			}
		}
		if fails || hub != nil && hub.pool() {
			return outcome{rejectedAt: now, lost: r.lost}
		}
	}
	return outcome{}
}

func byEarlierRule(r *requests, interval time.Duration) outcome {
	return measure(r, interval, func(_ int, _ int32, window v1alpha1.SampleCounts) v1alpha1.AnalysisPhase {
		return judgeAsEarlier(window, r.slow)
	}, nil)
}

func byDefault(r *requests, interval time.Duration) outcome {
	j := newJudges(r.scenario, nil)
	return measure(r, interval, func(cluster int, earlier int32, window v1alpha1.SampleCounts) v1alpha1.AnalysisPhase {
		return traffic.Judge(*j.metric, traffic.Window{GatewayTraffic: asTraffic(window, r.slow)}, j.clusters[cluster].Bar(earlier)).Phase
	}, j)
}

// asTraffic gives a good request 10 ms, and a slow one half a second.
func asTraffic(window v1alpha1.SampleCounts, slow bool) v1alpha1.GatewayTraffic {
	side := func(all, bad v1alpha1.RequestTotal) v1alpha1.RequestCounts {
		if slow {
			return v1alpha1.RequestCounts{Requests: int64(all), Latencies: []int64{3: int64(all - bad), 8: int64(bad)}}
		}
		return v1alpha1.RequestCounts{Requests: int64(all), Errors: int64(bad)}
	}
	return v1alpha1.GatewayTraffic{Canary: side(window.Canary, window.CanaryBad), Stable: side(window.Stable, window.StableBad)}
}
