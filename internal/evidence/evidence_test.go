package evidence

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/verify"
)

func counted(canary, stable, canaryBad, stableBad v1alpha1.RequestTotal) *v1alpha1.Evidence {
	return &v1alpha1.Evidence{
		Rules:  v1alpha1.EvidenceRules{Scope: v1alpha1.ScopeStage, ErrorMargin: 10000, FalseAlarm: 50000, FalsePass: 50000, Burst: 5, OnInconclusive: v1alpha1.InconclusiveWait},
		Counts: []v1alpha1.WeightCounts{{Errors: v1alpha1.SampleCounts{Canary: canary, Stable: stable, CanaryBad: canaryBad, StableBad: stableBad}}},
	}
}

func poolOf(size int, clusters ...*v1alpha1.Evidence) *Pool {
	var reports []Report
	for i, own := range clusters {
		reports = append(reports, Report{string(rune('a' + i)), []*v1alpha1.Evidence{own}})
	}
	return NewPool(reports, size)
}

func fails(p *Pool) bool {
	_, fails := p.Fails()
	return fails
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if math.Abs(got-want) > tolerance {
		t.Errorf("%s is %g, want %g", what, got, want)
	}
}

func TestTheFormulasGiveTheKnownScores(t *testing.T) {
	p := poolOf(2, counted(1000, 9000, 30, 45), counted(500, 500, 6, 2))
	combined, worst := p.worse()
	near(t, "the stage's harm", p.errors.stage.worse(5), 44.543, 0.0005)
	near(t, "the combined score", combined, 32.195, 0.0005)
	near(t, "the safety", p.errors.stage.within(5), 0.2316, 0.00005)
	verify.Equal(t, "the worst cluster", worst, "a")
	for i, ratio := range ratios() {
		near(t, "a ratio's logarithm", logRatios()[i], math.Log(ratio), 1e-15)
		near(t, "a stake's logarithm", logsKept()[i], math.Log(1-stakes()[i]), 1e-14)
	}
}

// A score is valid if its mean is at most 1 at the edge of the claim that it bets against. These sums cover every outcome.
func TestEachScoreIsAFairBet(t *testing.T) {
	binomial := func(k, n int, p float64) float64 {
		logFactorial := func(n int) float64 { value, _ := math.Lgamma(float64(n + 1)); return value }
		return math.Exp(logFactorial(n) - logFactorial(k) - logFactorial(n-k) + float64(k)*math.Log(p) + float64(n-k)*math.Log1p(-p))
	}
	for _, size := range [][2]int{{20, 180}, {100, 100}, {180, 20}} {
		for _, rate := range []float64{0.005, 0.1, 0.6} {
			var harm, safety, above float64
			for ec := range size[0] + 1 {
				above += binomial(ec, size[0], rate) * Above(int64(ec), int64(size[0]), rate, 1)
				for es := range size[1] + 1 {
					var sum tally
					sum.add(counted(v1alpha1.RequestTotal(size[0]), v1alpha1.RequestTotal(size[1]), v1alpha1.RequestTotal(ec), v1alpha1.RequestTotal(es)).Counts[0].Errors, 0.01)
					harm += binomial(ec, size[0], rate) * binomial(es, size[1], rate) * sum.harm.score(1)
					safety += binomial(ec, size[0], rate+0.01) * binomial(es, size[1], rate) * sum.within(1)
				}
			}
			if max(harm, safety, above) > 1+1e-9 {
				t.Errorf("with %v requests at a rate of %g the means are %g, %g and %g", size, rate, harm, safety, above)
			}
		}
	}
}

func TestThresholds(t *testing.T) {
	verify.Equal(t, "a pass on 2,160 and 2,170 good requests", []bool{poolOf(1, counted(2160, 9000, 0, 0)).passes(), poolOf(1, counted(2170, 9000, 0, 0)).passes()}, []bool{false, true})
	for errors, want := range map[v1alpha1.RequestTotal]bool{23: false, 24: true} {
		own := counted(errors, 9*errors, errors, 0)
		alone := Cluster{Own: own, RunContext: v1alpha1.RunContext{StageContext: v1alpha1.StageContext{Clusters: 50, Pooled: true}}}
		verify.Equal(t, "whether one of 50 clusters fails by itself", alone.Judge(0) == Failed, want)
		if want && !fails(poolOf(50, own, counted(1e7, 9e7, 5e4, 45e4))) {
			t.Error("a large good cluster dilutes a bad one")
		}
	}
	if fails(poolOf(1, counted(1e7, 9e7, 4e4, 9e4))) {
		t.Error("heavy traffic fails a difference of 0.3%")
	}
	if fails(poolOf(2, counted(5e4, 5e4, 2500, 2500), counted(1e4, 9e4, 10, 90))) {
		t.Error("an unhealthy cluster with a high weight fails the canary")
	}
}

func TestBurstsAreMeasuredWhateverTheLengthOfAReading(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, burst := range []v1alpha1.RequestTotal{1, 10} {
		var totals v1alpha1.SampleCounts
		for range 500 {
			var reading v1alpha1.SampleCounts
			for range []int{50, 500, 5000}[random.IntN(3)] {
				if reading.Stable++; random.Float64() < 0.02/float64(burst) {
					reading.Stable, reading.StableBad = reading.Stable+burst-1, reading.StableBad+burst
				}
			}
			totals = Add(totals, reading)
		}
		near(t, "the burst", float64(totals.Scatter)/scatterUnit/float64(totals.StableBad), float64(burst), 0.2*float64(burst))
	}
}

func TestAVerdictAtMaxDuration(t *testing.T) {
	for _, c := range []struct {
		policy v1alpha1.InconclusivePolicy
		errors v1alpha1.RequestTotal
		want   Outcome
	}{
		{v1alpha1.InconclusiveWait, 0, Inconclusive}, {v1alpha1.InconclusiveFail, 0, FailedWithoutEvidence},
		{v1alpha1.InconclusivePass, 1, PassedWithoutEvidence}, {v1alpha1.InconclusivePass, 2, Inconclusive},
	} {
		cluster := Cluster{Own: counted(100, 900, c.errors, 0)}
		cluster.Own.Rules.OnInconclusive = c.policy
		verify.Equal(t, "the outcome before maxDuration", cluster.Judge(0), AwaitsVerdict)
		cluster.Own.Expired = true
		verify.Equal(t, string(c.policy), cluster.Judge(0), c.want)
		cluster.Pooled = true
		verify.Equal(t, "the outcome while the hub is silent", cluster.Judge(0), AwaitsVerdict)
	}
}

func TestAClusterThatLooksWorseDoesNotLeanOnItsStage(t *testing.T) {
	cluster := Cluster{Own: counted(10, 90, 0, 0), Stage: v1alpha1.EvidenceVerdict{Phase: v1alpha1.AnalysisSuccessful}}
	cluster.Clusters, cluster.Pooled, cluster.Own.Seconds = 50, true, 60
	verify.Equal(t, "the outcomes", []Outcome{cluster.Judge(2 * time.Minute), cluster.Judge(time.Minute)}, []Outcome{AwaitsMinDuration, Passed})
	cluster.Own.Counts[0].Errors.CanaryBad = 8
	verify.Equal(t, "the outcome with errors", cluster.Judge(time.Minute), AwaitsOwnRequests)
	cluster.Own.Expired = true
	verify.Equal(t, "the outcome at maxDuration", cluster.Judge(time.Minute), PassedInDoubt)
}

func TestTheSummary(t *testing.T) {
	describe := func(secondsLeft int32, clusters ...*v1alpha1.Evidence) string {
		for _, own := range clusters {
			own.Seconds, own.SecondsLeft, own.Rules.SlowMargin = 100, secondsLeft, 50000 // No slow requests are counted yet.
		}
		return Describe(v1alpha1.StageEvidence{EvidenceSummary: poolOf(2, clusters...).Summary()})
	}
	for got, want := range map[string][]string{
		describe(1700, counted(500, 4500, 0, 0), counted(500, 4500, 0, 0)): {"1000 canary requests in 2 clusters, error rate 0% against stable (likely -0.28% to +2.16%); about 2m until a verdict"},
		describe(1700, counted(10, 90, 0, 0)):                              {"no verdict is expected before maxDuration ends, in about 28m"},
		describe(1700, counted(300, 2700, 15, 13)):                         {"error rate +4.52%", "s until a verdict"},
		describe(1700, counted(0, 900, 0, 0)):                              {"no requests compared yet"},
	} {
		if slices.ContainsFunc(want, func(part string) bool { return !strings.Contains(got, part) }) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	large := poolOf(1, counted(1e5, 9e5, 3000, 9000)).Summary().Errors
	if large.Measured != "+2%" || !strings.HasPrefix(large.Low, "+1.") || !strings.HasPrefix(large.High, "+2.") {
		t.Errorf("a difference of 2%% in 100,000 requests is %+v", large)
	}
}

// A member cluster can report any counts that the schema allows.
func TestAbsurdCountsGiveFiguresThatAStatusCanHold(t *testing.T) {
	values := []v1alpha1.RequestTotal{0, 1, v1alpha1.MaxRequestTotal}
	for i := range 81 {
		own := counted(values[i%3], values[i/3%3], values[i/9%3], values[i/27])
		own.Seconds = 1
		p := poolOf(1, own)
		score, _ := p.worse()
		if summary := p.Summary(); math.IsNaN(score) || summary.SecondsLeft < 0 || max(len(summary.Errors.Measured), len(summary.Errors.Low), len(summary.Errors.High)) > 8 {
			t.Errorf("%+v gives %g and %+v", own.Counts, score, summary)
		}
	}
}
