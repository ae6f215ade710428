package traffic_test

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/evidence"
	"github.com/slipway/slipway/internal/rollout/analysis/check"
	"github.com/slipway/slipway/internal/rollout/analysis/traffic"
	"github.com/slipway/slipway/internal/verify"
)

const ms = time.Millisecond

func limits(t *testing.T, metric v1alpha1.GatewayMetric) check.Comparison {
	metric.CanaryService = "canary"
	parsed, err := check.Parse(v1alpha1.Metric{Provider: v1alpha1.MetricProvider{Gateway: &metric}}, nil)
	verify.NoError(t, err)
	return *parsed.Comparison
}

// judge is for the first measurement of a cluster that is in no fleet.
func judge(limits check.Comparison, window v1alpha1.GatewayTraffic) v1alpha1.AnalysisPhase {
	return traffic.Judge(limits, traffic.Window{GatewayTraffic: window}, evidence.Cluster{Own: &v1alpha1.Evidence{Rules: limits.Rules}}.Bar(0)).Phase
}

func atMost(rate v1alpha1.AnalysisPercent) v1alpha1.GatewayMetric {
	return v1alpha1.GatewayMetric{ErrorLimits: v1alpha1.ErrorLimits{MaxErrorRate: rate}}
}

func serve(counts *v1alpha1.RequestCounts, requests, errors int64, latency time.Duration) {
	if counts.Latencies == nil {
		counts.Latencies = make([]int64, len(traffic.Bounds())+1)
	}
	bucket, _ := slices.BinarySearch(traffic.Bounds(), latency.Seconds())
	counts.Requests += requests
	counts.Errors += errors
	counts.Latencies[bucket] += requests
}

func served(requests, errors int64, latency time.Duration) (counts v1alpha1.RequestCounts) {
	serve(&counts, requests, errors, latency)
	return counts
}

func TestJudge(t *testing.T) {
	var (
		defaults v1alpha1.GatewayMetric
		none     v1alpha1.RequestCounts
	)
	for name, c := range map[string]struct {
		metric         v1alpha1.GatewayMetric
		canary, stable v1alpha1.RequestCounts
		want           v1alpha1.AnalysisPhase
	}{
		"too few good requests":            {defaults, served(49, 0, ms), served(500, 0, ms), "NoData"},
		"too few bad requests":             {defaults, served(49, 49, ms), served(500, 0, ms), "NoData"},
		"just enough":                      {defaults, served(50, 0, ms), served(500, 0, ms), "Successful"},
		"one error may be chance":          {defaults, served(50, 1, ms), served(450, 0, ms), "NoData"},
		"and then is within the limit":     {defaults, served(100, 1, ms), served(900, 0, ms), "Successful"},
		"five may be one client's retries": {defaults, served(50, 5, ms), served(450, 0, ms), "NoData"},
		"fifteen are not":                  {defaults, served(50, 15, ms), served(450, 0, ms), "Failed"},
		"a few stragglers do not save it":  {defaults, served(1000, 1000, ms), served(12, 0, ms), "Failed"},
		"an outage that both share":        {defaults, served(100, 30, ms), served(900, 270, ms), "Successful"},
		"unless there is a limit":          {atMost("5%"), served(100, 30, ms), served(900, 270, ms), "Failed"},
		"no errors are allowed":            {atMost("0%"), served(1000, 1, ms), none, "Failed"},
		"errors, and no stable":            {defaults, served(50, 15, ms), none, "Failed"},
		"no errors, and no stable":         {defaults, served(50, 0, time.Second), none, "Successful"},
		"a straggler does not save it":     {defaults, served(500, 500, ms), served(1, 0, ms), "Failed"},
		"nor does its error excuse it":     {defaults, served(50, 25, ms), served(1, 1, ms), "NoData"},
		"twenty times as slow, by 19 ms":   {defaults, served(500, 0, 20*ms), served(500, 0, ms), "Successful"},
		"2 ms slower, across a bound":      {defaults, served(500, 0, 251*ms), served(500, 0, 249*ms), "Successful"},
		"much slower":                      {defaults, served(50, 0, 101*ms), served(500, 0, ms), "Failed"},
		"a tolerance that is tight":        {v1alpha1.GatewayMetric{LatencyTolerance: "1ms"}, served(50, 0, 20*ms), served(500, 0, ms), "Failed"},
		"both are slow, against a limit":   {v1alpha1.GatewayMetric{MaxLatency: "500ms"}, served(50, 0, 600*ms), served(500, 0, 600*ms), "Failed"},
		"exactly at the limit":             {v1alpha1.GatewayMetric{MaxLatency: "500ms"}, served(50, 0, 500*ms), none, "Successful"},
		"both are beyond the last bucket":  {defaults, served(50, 0, time.Hour), served(500, 0, time.Hour), "Successful"},
	} {
		verify.Equal(t, name, judge(limits(t, c.metric), v1alpha1.GatewayTraffic{Canary: c.canary, Stable: c.stable}), c.want)
	}
}

// failures counts the verdicts of 1,000 canaries, each judged after every 100 requests until it has one.
func failures(t *testing.T, weight, canaryErrors, stableErrors float64) (failed int) {
	random, defaults := rand.New(rand.NewPCG(1, 2)), limits(t, v1alpha1.GatewayMetric{})
	for range 1000 {
		var window v1alpha1.GatewayTraffic
		phase := v1alpha1.AnalysisNoData
		for phase == v1alpha1.AnalysisNoData {
			for range 100 {
				side, rate, errors := &window.Stable, stableErrors, int64(0)
				if random.Float64() < weight {
					side, rate = &window.Canary, canaryErrors
				}
				if random.Float64() < rate {
					errors = 1
				}
				// A loaded machine: a few milliseconds of noise, and now and then a stall.
				latency := time.Duration(random.ExpFloat64() * float64(5*ms))
				if random.IntN(50) == 0 {
					latency += 300 * ms
				}
				serve(side, 1, errors, latency)
			}
			phase = judge(defaults, window)
		}
		if phase == v1alpha1.AnalysisFailed {
			failed++
		}
	}
	return failed
}

func TestChanceSeldomDecides(t *testing.T) {
	for _, c := range []struct {
		weight, canary, stable float64
		least, most            int
	}{
		{0.1, 0, 0, 0, 0},
		{0.5, 0, 0, 0, 0},
		{0.1, 0.02, 0.02, 0, 10},
		{0.5, 0.02, 0.02, 0, 10},
		{0.1, 0.2, 0, 999, 1000},
		{0.5, 0.2, 0.02, 990, 1000},
	} {
		failed := failures(t, c.weight, c.canary, c.stable)
		t.Logf("%+v: %d", c, failed)
		if failed < c.least || failed > c.most {
			t.Errorf("%+v: %d of 1000 failed", c, failed)
		}
	}
}

func TestCountersThatFallAreNotCounted(t *testing.T) {
	at := func(requests, errors int64) traffic.Scrape {
		return traffic.Scrape{Counters: []v1alpha1.GatewayBaseline{{Replica: "a", GatewayTraffic: v1alpha1.GatewayTraffic{Canary: served(requests, errors, ms)}}}}
	}
	var (
		ledger         v1alpha1.GatewayCounters
		reading, total v1alpha1.GatewayTraffic
	)
	// It counts 10, is silent while it counts 10 more, forgets a route, and counts 5 with an error.
	for _, scrape := range []traffic.Scrape{at(900, 800), at(910, 800), {Unreachable: []string{"a"}}, at(920, 800), at(400, 300), at(405, 301)} {
		ledger, reading = traffic.Advance(ledger, scrape)
		total = traffic.Sum(total, reading)
	}
	if got := total.Canary; got.Requests != 25 || got.Errors != 1 || got.Latencies[0] != 25 {
		t.Errorf("the window is %+v", got)
	}
}
