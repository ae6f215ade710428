package analysis_test

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/sim/store"
	"github.com/slipway/slipway/internal/verify"
)

func withEvidence(limits, evidence string) string {
	return fmt.Sprintf(`provider: {gateway: {canaryService: web-canary, stableService: web, %s evidence: {%s}}}`, limits, evidence)
}

// split has each version answer some requests a second, of which some fail.
func split(canary, canaryErrors, stable, stableErrors int) func(*replica) {
	return func(r *replica) {
		r.serve(canary-canaryErrors, "shop/web-canary", "200", time.Millisecond)
		r.serve(canaryErrors, "shop/web-canary", "500", time.Millisecond)
		r.serve(stable-stableErrors, "shop/web", "200", time.Millisecond)
		r.serve(stableErrors, "shop/web", "500", time.Millisecond)
	}
}

func (r *rig) errorCounts() v1alpha1.SampleCounts {
	return r.run().Status.MetricResults[0].Evidence.Counts[0].Errors
}

func TestWithEvidenceAColdStartIsIgnoredAndAPassTakesEnoughRequests(t *testing.T) {
	f := newFleet(t, badLoad(), "a")
	f.startMetric(withEvidence("", "")).wait(30 * time.Second)
	f.load = split(10, 0, 90, 0)
	f.wait(100 * time.Second)
	f.is(running, "1000 canary requests, error rate 0% against stable (likely -0.28% to +2.16%), slow requests 0% (likely -0.28% to +2.16%); about 2m until a verdict")
	result := f.ends(successful, "the canary has passed: 2200 canary requests").MetricResults[0]
	verify.Equal(t, "what is slow", result.Evidence.SlowOver, "100ms")
}

func TestWithEvidenceABadCanaryFails(t *testing.T) {
	for want, c := range map[string]struct {
		limits string
		load   func(*replica)
	}{
		"the canary is worse than stable: 50 canary requests, error rate +100%": {"", badLoad()},
		"slow requests +100%":                 {"", canaryAnswers(5, "200", 300*time.Millisecond)},
		"the error rate of 50% is above 10%":  {"maxErrorRate: 10%,", split(10, 5, 90, 45)},
		"the error rate of 100% is above 1%":  {"", split(10, 10, 0, 0)},
		"100% of requests took over 5ms, and": {"maxLatency: 5ms,", goodLoad()},
	} {
		f := newFleet(t, c.load, "a")
		f.startMetric(withEvidence(c.limits, "")).ends(failed, want)
		f.took(40 * time.Second)
	}
}

func TestAStagesPassDoesNotCarryACanaryThatIsOverALimit(t *testing.T) {
	const passed = `rollout: {clusters: 50, pooled: true, verdicts: [{namespace: shop, name: web, metric: m, phase: Successful}]}, `
	for limit, want := range map[string]v1alpha1.AnalysisPhase{"maxErrorRate: 9%,": inconclusive, "minRequests: 5000,": inconclusive, "maxErrorRate: 11%,": successful} {
		f := newFleet(t, split(10, 1, 90, 9), "a")
		f.start(passed+"metrics: [{name: m, "+withEvidence(limit, "maxDuration: 3m")+"}]").ends(want, "")
	}
}

func TestAnOutageOfBothVersionsAtAHigherWeightIsNotTheCanarys(t *testing.T) {
	for _, metric := range []string{"interval: 3m, " + gateway, withEvidence("", "")} {
		f := newFleet(t, split(10, 0, 90, 0), "a")
		f.start("rollout: {weight: 10, background: true}, metrics: [{name: m, " + metric + "}]").wait(2 * time.Minute)
		verify.NoError(t, f.patch(`{"rollout": {"weight": 50}}`))
		f.settle()
		f.load = split(50, 20, 50, 20)
		f.wait(2 * time.Minute)
		verify.Equal(t, "the weights", len(f.is(running, "").MetricResults[0].Evidence.Counts), 2)
	}
}

func TestALongGoodPastDoesNotHideACanaryThatBreaks(t *testing.T) {
	f := newFleet(t, goodLoad(), "a")
	f.start("rollout: {clusters: 50, pooled: true}, metrics: [{name: m, interval: 20s, " + gateway + "}]").wait(10 * time.Minute)
	f.load = badLoad()
	f.ends(failed, "1 of 31 measurements failed")
}

func TestOnlyAMetricWhoseFailureIsFinalIsLeftToTheHub(t *testing.T) {
	for spec, want := range map[string]v1alpha1.EvidenceScope{
		"metrics: [{name: m, " + gateway + "}]":                                          v1alpha1.ScopeStage,
		"metrics: [{name: m, interval: 1m, count: 3, failureLimit: 1, " + gateway + "}]": v1alpha1.ScopeCluster,
		"dryRun: [{metricName: m}], metrics: [{name: m, " + withEvidence("", "") + "}]":  v1alpha1.ScopeCluster,
	} {
		verify.Equal(t, spec, newFleet(t, goodLoad(), "a").start(spec).is(running, "").MetricResults[0].Evidence.Rules.Scope, want)
	}
}

func TestCountsOutlastAFailureToListTheReplicas(t *testing.T) {
	f := newFleet(t, goodLoad(), "a")
	f.startMetric(withEvidence("", "warmUp: 0s")).wait(10 * time.Second)
	f.refuse = refusingLeases
	f.wait(20 * time.Second)
	f.refuse = nil
	f.wait(10 * time.Second)
	verify.Equal(t, "the canary's requests", f.errorCounts().Canary, 200)
}

// counters is a Prometheus whose answer to each query is in a map, as words of the form label=value.
type counters map[string]string

func (c counters) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	var series []string
	for word := range strings.FieldsSeq(c[request.FormValue("query")]) {
		label, value, _ := strings.Cut(word, "=")
		series = append(series, fmt.Sprintf(`{"metric":{"pod":%q},"value":[1,%q]}`, label, value))
	}
	says(`{"status":"success","data":{"resultType":"vector","result":[`+strings.Join(series, ",")+`]}}`)(w, nil)
}

func prometheusCounts(more string) string {
	return `provider: {prometheus: {address: "http://prometheus.test", counts: {canaryRequests: cr, canaryErrors: ce, stableRequests: sr, stableErrors: se, ` + more + `}}}`
}

func TestPrometheusCountsAreJudgedAsTheGatewaysAre(t *testing.T) {
	for _, c := range []struct {
		more    string
		errors  int
		phase   v1alpha1.AnalysisPhase
		message string
	}{
		{"", 0, successful, "1 of 1 measurement passed"},
		{"", 5, failed, "(errors 50% vs 0%, 60 requests)"},
		{"evidence: {}", 0, successful, "the canary has passed: 2200 canary requests, error rate 0% against stable"},
		{"evidence: {}", 1, failed, "the canary is worse than stable"},
	} {
		server := counters{}
		r := newRig(t, server.ServeHTTP)
		r.elapse = func(time.Duration) {
			seconds := int(r.elapsed().Seconds())
			server["cr"], server["ce"] = fmt.Sprint("a=", 700+10*seconds), fmt.Sprint("a=", 600+c.errors*seconds)
			server["sr"], server["se"] = fmt.Sprintf("b=%d c=%[1]d", 45*seconds), "none=0"
		}
		r.elapse(0)
		r.startMetric(prometheusCounts(c.more)).ends(c.phase, c.message)
	}
}

func TestPrometheusSeriesMayComeAndGo(t *testing.T) {
	server := counters{"cr": "a=100 b=100", "ce": "none=0", "sr": "s=1000", "se": "none=0"}
	r := newRig(t, server.ServeHTTP).startMetric(prometheusCounts("evidence: {warmUp: 0s}"))
	r.settle()
	for _, step := range []struct {
		what, requests, errors string
		want                   [2]v1alpha1.RequestTotal
	}{
		{"both pods count", "a=110 b=110", "none=0", [2]v1alpha1.RequestTotal{20, 0}},
		{"one is not scraped", "a=120", "none=0", [2]v1alpha1.RequestTotal{30, 0}},
		{"it returns", "a=130 b=130", "none=0", [2]v1alpha1.RequestTotal{60, 0}},
		{"the first errors make a series", "a=138 a500=2 b=130", "a500=2 none=0", [2]v1alpha1.RequestTotal{70, 2}},
		{"a pod with a past is found", "a=148 a500=2 b=130 c=900 c500=800", "a500=2 c500=800 none=0", [2]v1alpha1.RequestTotal{80, 2}},
		{"one restarts", "a=158 a500=2 b=5", "a500=2 none=0", [2]v1alpha1.RequestTotal{80, 2}},
		{"and counts again", "a=158 a500=2 b=15", "a500=2 none=0", [2]v1alpha1.RequestTotal{90, 2}},
	} {
		server["cr"], server["ce"] = step.requests, step.errors
		r.wait(10 * time.Second)
		verify.Equal(t, step.what, [2]v1alpha1.RequestTotal{r.errorCounts().Canary, r.errorCounts().CanaryBad}, step.want)
	}
}

func TestPrometheusCountsThatAreNoCountersNeverPass(t *testing.T) {
	for errors, want := range map[string]struct {
		phase   v1alpha1.AnalysisPhase
		message string
	}{
		"":       {inconclusive, "canaryErrors selects no series"},
		"a=0.25": {errored, "canaryErrors: a value is not a whole number"},
		"a=NaN":  {errored, "canaryErrors: a value is not a whole number"},
	} {
		for _, more := range []string{"", "evidence: {onInconclusive: Pass, maxDuration: 1m}"} {
			server := counters{"cr": "a=100", "ce": errors, "sr": "s=1000", "se": "none=0"}
			newRig(t, server.ServeHTTP).startMetric(prometheusCounts(more)).ends(want.phase, want.message)
		}
	}
}

func refusingLeases(request store.Request) error {
	if request.Kind.Kind == "Lease" {
		return errors.New("the connection was refused")
	}
	return nil
}
