package evidence

import (
	"cmp"
	"math"
	"strconv"

	"github.com/slipway/slipway/api/v1alpha1"
)

// Summary returns the pool's figures.
func (p *Pool) Summary() v1alpha1.EvidenceSummary {
	summary := v1alpha1.EvidenceSummary{
		Clusters: int32(len(p.reports)), CanaryRequests: int64(p.errors.stage.canary), StableRequests: int64(p.errors.stage.stable),
		Errors: p.difference(&p.errors, func(counts v1alpha1.WeightCounts) v1alpha1.SampleCounts { return counts.Errors }),
		Slow:   p.difference(&p.slow, func(counts v1alpha1.WeightCounts) v1alpha1.SampleCounts { return counts.Slow }),
	}
	summary.SecondsLeft, summary.MayExpire = p.forecast()
	p.eachStep(func(cluster string, step *v1alpha1.Evidence) {
		if step.Doubtful && len(summary.Doubtful) < v1alpha1.MaxDoubtful {
			summary.Doubtful = append(summary.Doubtful, cluster)
		}
	})
	return summary
}

func (p *Pool) eachStep(visit func(cluster string, step *v1alpha1.Evidence)) {
	for _, report := range p.reports {
		for _, step := range report.Steps {
			visit(report.Cluster, step)
		}
	}
}

// difference has the interval of the differences that the requests do not rule out. The pool passes just when its upper end is within the margin.
func (p *Pool) difference(s *signal, of func(v1alpha1.WeightCounts) v1alpha1.SampleCounts) v1alpha1.RateDifference {
	if s.stage.canary == 0 {
		return v1alpha1.RateDifference{}
	}
	// These bets mirror those for safety, scaled so that no stable request can lose everything. The
	// timid ones suit a small difference, and the bold ones a canary that fails much more often.
	var timid, bold mirrored
	p.eachStep(func(_ string, step *v1alpha1.Evidence) {
		for _, counts := range step.Counts {
			if nc, ns, _, _ := floats(of(counts)); nc > 0 && ns > 0 {
				timid.add(of(counts), min(1, ns/nc))
				bold.add(of(counts), ns/nc)
			}
		}
	})
	bar, measured := 1/fraction(cmp.Or(p.rules.FalsePass, p.rules.FalseAlarm)), s.stage.excess/s.stage.canary
	high := lowestWhere(func(d float64) bool { return s.stage.safety.plus(d*s.stage.canary, stakes()).score(s.burst) >= bar })
	low := lowestWhere(func(d float64) bool { return (timid.score(d, s.burst)+bold.score(d, s.burst))/2 < bar })
	return v1alpha1.RateDifference{Measured: signedPercent(measured), Low: signedPercent(min(low, measured)), High: signedPercent(max(high, measured))}
}

// mirrored bets against "the canary is worse by at most some difference".
type mirrored struct {
	bets   bets
	staked float64
}

func (m *mirrored) add(counts v1alpha1.SampleCounts, scale float64) {
	nc, ns, ec, es := floats(counts)
	m.staked += scale * nc
	for i, stake := range stakes() {
		m.bets[i] += ec*math.Log1p(scale*stake) + es*math.Log1p(-scale*stake*nc/ns)
	}
}

func (m *mirrored) score(difference, burst float64) float64 {
	return m.bets.plus(-difference*m.staked, stakes()).score(burst)
}

// lowestWhere finds the difference, from -1 to 1, from which on holds is true.
func lowestWhere(holds func(difference float64) bool) float64 {
	low, high := -1.0, 1.0
	for range 24 {
		if middle := (low + high) / 2; holds(middle) {
			high = middle
		} else {
			low = middle
		}
	}
	return high
}

func signedPercent(rate float64) string {
	rounded := math.Round(rate*1e4) / 100
	text := strconv.FormatFloat(math.Abs(rounded), 'f', -1, 64) + "%"
	switch {
	case rounded > 0:
		return "+" + text
	case rounded < 0:
		return "-" + text
	}
	return text
}

// forecast estimates the time until a verdict, if the clusters that still count keep their traffic and their rates. It is 0 if nothing can be said.
func (p *Pool) forecast() (seconds int32, mayExpire bool) {
	var perSecond float64
	var soonest, latest int32
	p.eachStep(func(_ string, step *v1alpha1.Evidence) {
		if step.Ended || step.Seconds == 0 {
			return
		}
		for _, counts := range step.Counts {
			perSecond += float64(counts.Errors.Canary) / float64(step.Seconds)
		}
		soonest, latest = min(cmp.Or(soonest, step.SecondsLeft), cmp.Or(step.SecondsLeft, soonest)), max(latest, step.SecondsLeft)
	})
	// The first cluster to reach maxDuration ends the stage's wait. Without that, the last cluster to finish its measurements does.
	end := latest
	if p.rules.FalsePass > 0 {
		end = soonest
	}
	for more := 0.02; more < 1000 && perSecond > 0 && p.errors.stage.canary > 0; more *= 1.2 {
		wait := math.Ceil(more * p.errors.stage.canary / perSecond)
		if wait > float64(cmp.Or(end, math.MaxInt32)) {
			break
		}
		// Slow requests are counted from later on, so the same traffic adds more to them. Before that, they are taken to be no obstacle.
		slowGrowth := 1 + more*p.errors.stage.canary/max(p.slow.stage.canary, 1)
		wouldPass := p.isWithin(&p.errors, 1+more) && (p.slow.stage.canary == 0 || p.isWithin(&p.slow, slowGrowth))
		if wouldPass || p.wouldFail(&p.errors, 1+more) || p.wouldFail(&p.slow, slowGrowth) {
			return int32(wait), false
		}
	}
	return end, end > 0 && p.rules.FalsePass > 0
}

// wouldFail projects only the scores that are high already. Among many clusters, some always look a little worse by chance.
func (p *Pool) wouldFail(s *signal, growth float64) bool {
	var score float64
	if s.stage.worse(s.burst) >= 1 {
		score = s.stage.worse(s.burst/growth) / 2
	}
	for _, suspect := range s.suspects {
		if suspect.harm.score(s.burst) >= doubtAt {
			score += suspect.harm.score(s.burst/growth) / float64(2*p.size)
		}
	}
	return score >= failAt(p.rules)
}
