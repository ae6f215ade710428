// Package traffic counts the responses of two Services, and judges the
// canary by them. It is pure.
package traffic

import (
	"slices"

	"github.com/slipway/slipway/api/v1alpha1"
)

// MaxReplicas is how many baselines a status can hold.
const MaxReplicas = 64

// Bounds are the upper bounds of RequestCounts.Latencies, in seconds. One more bucket holds the rest.
func Bounds() []float64 {
	return []float64{.001, .0025, .005, .01, .025, .05, .1, .25, .5, 1, 2.5, 5, 10, 30, 60}
}

// Scrape is one reading of all live gateway replicas, or of Prometheus.
type Scrape struct {
	// Counters are those of the replicas that answered.
	Counters []v1alpha1.GatewayBaseline
	// Unreachable are the replicas that did not.
	Unreachable []string
	// Series is nil unless Prometheus has answered all four queries.
	Series *Series
}

// Advance moves the ledger's baselines on to a scrape, and returns what has been counted since them.
//
// A replica that is new, or whose counters have fallen, only gets a baseline.
// It may have restarted, or forgotten one route of several, so what it shows
// may be an earlier version's traffic.
func Advance(ledger v1alpha1.GatewayCounters, scrape Scrape) (next v1alpha1.GatewayCounters, reading v1alpha1.GatewayTraffic) {
	next = ledger
	if scrape.Series != nil {
		next.Series, reading = scrape.Series.since(ledger.Series)
	}
	if len(scrape.Counters)+len(scrape.Unreachable) == 0 { // The replicas could not even be listed.
		return next, reading
	}
	next.Baselines = slices.Clone(scrape.Counters)
	for _, before := range ledger.Baselines {
		if slices.Contains(scrape.Unreachable, before.Replica) {
			next.Baselines = append(next.Baselines, before)
		}
		for _, now := range scrape.Counters {
			if gained := less(now.GatewayTraffic, before.GatewayTraffic); now.Replica == before.Replica && !decreased(gained.Canary) && !decreased(gained.Stable) {
				reading = Sum(reading, gained)
			}
		}
	}
	return next, reading
}

// Sum adds the counts of both versions.
func Sum(a, b v1alpha1.GatewayTraffic) v1alpha1.GatewayTraffic {
	return v1alpha1.GatewayTraffic{Canary: add(a.Canary, 1, b.Canary), Stable: add(a.Stable, 1, b.Stable)}
}

func less(a, b v1alpha1.GatewayTraffic) v1alpha1.GatewayTraffic {
	return v1alpha1.GatewayTraffic{Canary: add(a.Canary, -1, b.Canary), Stable: add(a.Stable, -1, b.Stable)}
}

// add is a + sign*b.
func add(a v1alpha1.RequestCounts, sign int64, b v1alpha1.RequestCounts) v1alpha1.RequestCounts {
	sum := v1alpha1.RequestCounts{Requests: a.Requests + sign*b.Requests, Errors: a.Errors + sign*b.Errors}
	if buckets := max(len(a.Latencies), len(b.Latencies)); buckets > 0 {
		sum.Latencies = make([]int64, buckets)
	}
	copy(sum.Latencies, a.Latencies)
	for i, count := range b.Latencies {
		sum.Latencies[i] += sign * count
	}
	return sum
}

func decreased(change v1alpha1.RequestCounts) bool {
	return change.Errors < 0 || change.Requests < change.Errors || slices.ContainsFunc(change.Latencies, func(n int64) bool { return n < 0 })
}
