package main

import (
	"math"
	"math/rand/v2"

	"github.com/slipway/slipway/api/v1alpha1"
)

// readingSeconds is the time between two readings of a canary's counts.
const readingSeconds = 10

// site is the traffic of one simulated cluster. Its rates are the shares of bad requests.
type site struct{ perSecond, weight, canaryRate, stableRate float64 }

// scenario is a stage whose clusters are all in canary at once.
type scenario struct {
	name  string
	seed  uint64
	sites []site
	// burst is how many bad requests come together. With randomBursts it is their mean.
	burst        int
	randomBursts bool
	// slow is set if the bad requests are slow, and do not fail.
	slow bool
}

// stageOf has clusters that serve from 0.2 to 20 requests a second, at a weight of 10%.
func stageOf(clusters int, canaryRate, stableRate float64) []site {
	sites := make([]site, clusters)
	for i := range sites {
		sites[i] = site{0.2 * math.Pow(100, float64(i)/float64(clusters-1)), 0.1, canaryRate, stableRate}
	}
	return sites
}

// isBad reports whether the canary is worse than stable in that cluster.
func (s site) isBad() bool { return s.canaryRate > s.stableRate }

// requests draws the readings of one run of a scenario.
type requests struct {
	*scenario
	random *rand.Rand
	// lost counts the canary's bad requests, in the clusters where it is worse.
	lost int
}

func (s *scenario) start(run int) *requests {
	return &requests{scenario: s, random: rand.New(rand.NewPCG(s.seed, uint64(run)))}
}

func (r *requests) read(cluster int) (counts v1alpha1.SampleCounts) {
	s := r.sites[cluster]
	counts.Canary, counts.CanaryBad = r.side(readingSeconds*s.perSecond*s.weight, s.canaryRate)
	counts.Stable, counts.StableBad = r.side(readingSeconds*s.perSecond*(1-s.weight), s.stableRate)
	if s.isBad() {
		r.lost += int(counts.CanaryBad)
	}
	return counts
}

func (r *requests) side(expected, rate float64) (all, bad v1alpha1.RequestTotal) {
	burst := max(r.burst, 1)
	for range r.poisson(expected * rate / float64(burst)) {
		if !r.randomBursts {
			bad += v1alpha1.RequestTotal(burst)
			continue
		}
		for bad++; r.random.IntN(burst) != 0; {
			bad++
		}
	}
	return v1alpha1.RequestTotal(r.poisson(expected*(1-rate))) + bad, bad
}

// poisson uses the normal approximation above a mean of 30, which only good requests reach.
func (r *requests) poisson(mean float64) (n int) {
	if mean > 30 {
		return max(0, int(math.Round(mean+math.Sqrt(mean)*r.random.NormFloat64())))
	}
	chance := math.Exp(-mean)
	for left := r.random.Float64() - chance; left > 0 && chance > 0; left -= chance {
		n++
		chance *= mean / float64(n)
	}
	return n
}
