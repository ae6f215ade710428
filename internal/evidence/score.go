// Package evidence judges a canary by its requests and the stable revision's, in one cluster or in a whole stage. It is pure.
//
// Its tests may be looked at after every reading. Each gives a score, an e-value: while the claim that it bets against
// is true, the chance that the score ever reaches x is at most 1/x. docs/internals/evidence.md has the formulas.
package evidence

import (
	"math"

	"github.com/slipway/slipway/api/v1alpha1"
)

const (
	// maxExponent keeps a score finite.
	maxExponent = 200
	maxBurst    = 50
	// burstSafety allows for bursts that are longer than their average.
	burstSafety = 1.5
	// scatterUnit is how many SampleCounts.Scatter make 1.
	scatterUnit = 1000
)

// bets are the logarithms of five scores, each for another size of difference. Those of independent samples add up.
type bets [5]float64

// ratios are how many times as often the canary may fail, and logRatios their logarithms.
func ratios() bets { return bets{1.5, 2, 4, 8, 32} }
func logRatios() bets {
	return bets{0.4054651081081644, math.Ln2, 2 * math.Ln2, 3 * math.Ln2, 5 * math.Ln2}
}

// stakes are the shares of a score that a bad request to the canary loses, and logsKept the logarithms of what it leaves.
func stakes() bets { return bets{0.1, 0.25, 0.5, 0.75, 0.95} }
func logsKept() bets {
	return bets{-0.10536051565782631, -0.2876820724517809, -math.Ln2, -2 * math.Ln2, -2.995732273553991}
}

// score is the mean of the bets, with burst bad requests counting as one.
func (x bets) score(burst float64) (mean float64) {
	for _, exponent := range x {
		mean += math.Exp(min(exponent/burst, maxExponent))
	}
	return mean / float64(len(x))
}

// plus is x + factor*y.
func (x bets) plus(factor float64, y bets) bets {
	for i := range x {
		x[i] += factor * y[i]
	}
	return x
}

// tally sums samples that each have one share of traffic. It adds logarithms, and never
// counts, so that an unhealthy cluster with a high weight cannot make the canary look worse.
type tally struct {
	// harm bets against "the canary is no worse". safety, with a margin added, bets against "it is worse by that margin".
	harm, safety bets
	// excess is how many more of the canary's requests were bad than at the stable rate, and allowed is how many the margin allows.
	canary, stable, excess, allowed float64
	scatter, stableBad              float64
}

// add skips the comparison if one side has had no request.
func (t *tally) add(counts v1alpha1.SampleCounts, margin float64) {
	nc, ns, ec, es := floats(counts)
	t.scatter, t.stableBad = t.scatter+float64(counts.Scatter)/scatterUnit, t.stableBad+es
	if nc == 0 || ns == 0 {
		return
	}
	t.canary, t.stable, t.excess, t.allowed = t.canary+nc, t.stable+ns, t.excess+ec-es*nc/ns, t.allowed+margin*nc
	if ec+es == 0 {
		return
	}
	t.harm, t.safety = t.harm.plus(ec, logRatios()), t.safety.plus(ec, logsKept())
	share := nc / (nc + ns)
	for i, ratio := range ratios() {
		t.harm[i] -= (ec + es) * math.Log(1-share+share*ratio)
	}
	for i, stake := range stakes() {
		t.safety[i] += es * math.Log(1+stake*nc/ns)
	}
}

func (t *tally) merge(other *tally) {
	t.harm, t.safety = t.harm.plus(1, other.harm), t.safety.plus(1, other.safety)
	t.canary, t.stable, t.excess, t.allowed = t.canary+other.canary, t.stable+other.stable, t.excess+other.excess, t.allowed+other.allowed
	t.scatter, t.stableBad = t.scatter+other.scatter, t.stableBad+other.stableBad
}

func floats(counts v1alpha1.SampleCounts) (nc, ns, ec, es float64) {
	return float64(counts.Canary), float64(counts.Stable), float64(min(counts.CanaryBad, counts.Canary)), float64(min(counts.StableBad, counts.Stable))
}

// matters keeps heavy traffic from failing a difference of less than half the margin.
func (t *tally) matters() bool { return t.excess > t.allowed/2 }

// worse is the score against "the canary is no worse", if the difference matters.
func (t *tally) worse(burst float64) float64 {
	if !t.matters() {
		return 0
	}
	return t.harm.score(burst)
}

// within is the score against "the canary is worse by the margin or more".
func (t *tally) within(burst float64) float64 { return t.safety.plus(t.allowed, stakes()).score(burst) }

// burst is how many bad requests count as one. Without bursts, the scatter is about the number of bad requests.
func (t *tally) burst(least int32) float64 {
	return min(max(burstSafety*t.scatter/max(t.stableBad, 1), float64(least), 1), maxBurst)
}

// Add returns the totals after one more reading.
//
// The scatter compares the reading with the rate so far. So it does not grow when readings differ in length, or the traffic swings.
func Add(totals, reading v1alpha1.SampleCounts) v1alpha1.SampleCounts {
	grow := func(total *v1alpha1.RequestTotal, by v1alpha1.RequestTotal) {
		*total = min(*total+by, v1alpha1.MaxRequestTotal)
	}
	if totals.Stable > 0 {
		size := float64(reading.Stable) / float64(totals.Stable)
		deviation := float64(reading.StableBad) - size*float64(totals.StableBad)
		grow(&totals.Scatter, v1alpha1.RequestTotal(min(math.Round(scatterUnit*deviation*deviation/(1+size)), float64(v1alpha1.MaxRequestTotal))))
	}
	grow(&totals.Canary, reading.Canary)
	grow(&totals.CanaryBad, reading.CanaryBad)
	grow(&totals.Stable, reading.Stable)
	grow(&totals.StableBad, reading.StableBad)
	return totals
}

// Worse is the score against "the canary is no worse than stable", for samples that each have one share of traffic.
func Worse(samples []v1alpha1.SampleCounts, margin, burst float64) float64 {
	var t tally
	for _, counts := range samples {
		t.add(counts, margin)
	}
	return t.worse(burst)
}

// Above is the score against "at most this share of the requests is bad".
func Above(bad, requests int64, limit, burst float64) float64 {
	if limit == 0 && bad > 0 {
		return math.Exp(maxExponent)
	}
	harm := bets{}.plus(float64(bad), logRatios())
	for i, ratio := range ratios() {
		harm[i] -= float64(requests) * math.Log(1-limit+limit*ratio)
	}
	return harm.score(burst)
}

// PerMillion converts a rate from 0 to 1.
func PerMillion(rate float64) v1alpha1.PerMillion { return v1alpha1.PerMillion(math.Round(rate * 1e6)) }

func fraction(rate v1alpha1.PerMillion) float64 { return float64(rate) / 1e6 }
