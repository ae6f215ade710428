package traffic

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/evidence"
	"github.com/slipway/slipway/internal/phrase"
	"github.com/slipway/slipway/internal/rollout/analysis/check"
)

const (
	// minStableRequests is how many requests stable needs before the canary is compared with it.
	minStableRequests = 10
	// minStableShare is the share of the requests below which a stable version without errors can hardly prove a difference.
	minStableShare = 0.02
	// rounding keeps a figure that is exactly at a limit from being over it.
	rounding = 1e-9
)

// Verdict is what a window shows. Its phase is Successful, Failed, or NoData while more requests are needed.
type Verdict struct {
	Phase                   v1alpha1.AnalysisPhase
	Value, Reading, Message string
	// OverLimit is whether the figures are over a limit, however few the requests.
	OverLimit bool
}

// violation is a limit that the canary is over.
type violation struct {
	message string
	// score is the evidence that chance did not put it there.
	score float64
	// relative is set if the limit depends on the stable version.
	relative bool
}

// Judge never passes a canary that is over a limit, and never fails one that may be there by chance, however often it is asked.
// If the metric has the field evidence, it leaves the comparison with the stable version to that.
func Judge(limits check.Comparison, window Window, bar evidence.Bar) Verdict {
	violations := append(errorViolations(limits, window, bar.ErrorBurst), latencyViolations(limits, window, bar.SlowBurst)...)
	violations = slices.DeleteFunc(violations, func(v violation) bool { return v.relative && limits.Evidence != nil })
	verdict := Verdict{Phase: v1alpha1.AnalysisNoData, OverLimit: len(violations) > 0}
	canary := window.Canary
	if canary.Requests > 0 {
		verdict.Value = describe(limits.LatencyPercentile, window.GatewayTraffic)
		verdict.Reading = strconv.FormatFloat(math.Round(errorRate(canary)*1e6)/1e6, 'f', -1, 64)
	}
	proven := slices.IndexFunc(violations, func(v violation) bool { return v.score >= bar.Score })
	switch {
	case proven >= 0 && max(canary.Requests, total(canary.Latencies)) >= limits.MinRequests:
		verdict.Phase, verdict.Message = v1alpha1.AnalysisFailed, violations[proven].message
	case canary.Requests < limits.MinRequests:
		verdict.Message = fmt.Sprintf("%s has answered %d of the %d requests needed", limits.Canary, canary.Requests, limits.MinRequests)
	case verdict.OverLimit:
		verdict.Message = violations[0].message + ", but more requests are needed to rule out chance"
	default:
		verdict.Phase = v1alpha1.AnalysisSuccessful
		if limits.Stable != "" && window.Stable.Requests < minStableRequests {
			verdict.Message = limits.Stable + " answered too few requests to be compared with"
		}
	}
	return verdict
}

func errorViolations(limits check.Comparison, window Window, burst float64) []violation {
	canary, stable := window.Canary, window.Stable
	rate, baseline := errorRate(canary), 0.0
	if stable.Requests >= minStableRequests {
		baseline = errorRate(stable)
	}
	alone := func(limit float64) violation {
		return violation{message: fmt.Sprintf("the error rate of %s is above %s", percent(rate), percent(limit)), score: evidence.Above(canary.Errors, canary.Requests, limit, burst)}
	}
	var violations []violation
	if rate > limits.MaxErrorRate+rounding {
		violations = append(violations, alone(limits.MaxErrorRate))
	}
	if rate <= baseline+limits.MaxErrorRateIncrease+rounding {
		return violations
	}
	// A stable version with no errors and hardly any traffic may never get enough to prove a difference.
	if stable.Errors == 0 && (stable.Requests < minStableRequests || ratio(stable.Requests, stable.Requests+canary.Requests) < minStableShare) {
		violations = append(violations, alone(limits.MaxErrorRateIncrease))
	}
	if stable.Requests > 0 {
		violations = append(violations, violation{
			fmt.Sprintf("the error rate of %s is more than %s above stable's %s", percent(rate), percent(limits.MaxErrorRateIncrease), percent(errorRate(stable))),
			evidence.Worse(window.samples(Errors), limits.MaxErrorRateIncrease, burst), true,
		})
	}
	return violations
}

func latencyViolations(limits check.Comparison, window Window, burst float64) []violation {
	var violations []violation
	// A limit is rounded up to a bound, so that a request counts as slow only if it surely was.
	compare := func(bucket int, relative bool, why string) {
		counts := Slow(window.GatewayTraffic, bucket)
		slow, all := int64(counts.CanaryBad), int64(counts.Canary)
		if ratio(slow, all) <= limits.SlowShare()+rounding {
			return
		}
		found := violation{fmt.Sprintf("%s of requests took over %s, %s", percent(ratio(slow, all)), Bound(bucket), why), 0, relative}
		if relative && ratio(int64(counts.Stable), int64(counts.Stable)+all) >= minStableShare {
			found.score = evidence.Worse(window.samples(func(part v1alpha1.GatewayTraffic) v1alpha1.SampleCounts { return Slow(part, bucket) }), limits.SlowShare(), burst)
		} else {
			found.score = evidence.Above(slow, all, limits.SlowShare(), burst)
		}
		violations = append(violations, found)
	}
	if limits.MaxLatency > 0 {
		compare(bucketOf(limits.MaxLatency.Seconds()), false, fmt.Sprintf("and p%d may be %s", limits.LatencyPercentile, limits.MaxLatency))
	}
	if stable := window.Stable.Latencies; total(stable) >= minStableRequests {
		compare(LastFastBucket(limits, stable), true, fmt.Sprintf("and stable's p%d is %s", limits.LatencyPercentile, upTo(percentile(stable, limits.LatencyPercentile))))
	}
	return violations
}

// LastFastBucket is the index of the highest latencies that the canary may have, given the stable version's.
func LastFastBucket(limits check.Comparison, stable []int64) int {
	usual := percentile(stable, limits.LatencyPercentile)
	return bucketOf(max(usual*(1+limits.MaxLatencyIncrease), usual+limits.LatencyTolerance.Seconds()))
}

func bucketOf(latency float64) int {
	bucket, _ := slices.BinarySearch(Bounds(), latency-rounding)
	return bucket
}

// Bound is the upper bound of a bucket, like "250ms". It is empty for the last, which has none.
func Bound(bucket int) string {
	if bucket >= len(Bounds()) {
		return ""
	}
	return seconds(Bounds()[bucket])
}

// percentile is the upper bound of the bucket that holds it.
func percentile(latencies []int64, rank int32) float64 {
	all := total(latencies)
	for i, bound := range Bounds() {
		if total(latencies[:min(i+1, len(latencies))])*100 >= all*int64(rank) {
			return bound
		}
	}
	return math.Inf(1)
}

func total(counts []int64) (sum int64) {
	for _, count := range counts {
		sum += count
	}
	return sum
}

func ratio(part, whole int64) float64 { return float64(part) / float64(max(whole, 1)) }

func errorRate(counts v1alpha1.RequestCounts) float64 { return ratio(counts.Errors, counts.Requests) }

// describe is "errors 2% vs 0%, p95 ≤5ms vs ≤10ms, 50 requests", with the canary first.
func describe(rank int32, window v1alpha1.GatewayTraffic) string {
	errors, latency := percent(errorRate(window.Canary)), upTo(percentile(window.Canary.Latencies, rank))
	if stable := window.Stable; stable.Requests > 0 {
		errors += " vs " + percent(errorRate(stable))
		latency += " vs " + upTo(percentile(stable.Latencies, rank))
	}
	requests := phrase.Count(int(window.Canary.Requests), "request")
	if rank == 0 {
		return fmt.Sprintf("errors %s, %s", errors, requests)
	}
	return fmt.Sprintf("errors %s, p%d %s, %s", errors, rank, latency, requests)
}

func percent(rate float64) string {
	return strconv.FormatFloat(math.Round(rate*1e4)/100, 'f', -1, 64) + "%"
}

func seconds(s float64) string { return time.Duration(math.Round(s * float64(time.Second))).String() }

func upTo(bound float64) string {
	if math.IsInf(bound, 1) {
		return ">" + seconds(slices.Max(Bounds()))
	}
	return "≤" + seconds(bound)
}
