package world

import (
	"fmt"
	"strings"
	"time"
)

// Load is the requests to one Service in each second, and the share of them that fails.
type Load struct{ PerSecond, ErrorRate float64 }

// Traffic stands in for the counters of one replica of the built-in gateway. Requests arrive evenly, so its counts are exact.
type Traffic struct {
	// Restarts counts how often the replica has lost its counters.
	Restarts int

	loads        map[string]Load
	since        time.Time
	served       map[string]float64
	good, errors map[string]float64
}

// Follow changes the load of each Service, from now on.
func (t *Traffic) Follow(loads map[string]Load, now time.Time) {
	if t.served == nil {
		t.served, t.good, t.errors = map[string]float64{}, map[string]float64{}, map[string]float64{}
	}
	for service, load := range t.loads {
		requests := load.PerSecond * now.Sub(t.since).Seconds()
		t.served[service] += requests
		t.good[service] += requests * (1 - load.ErrorRate)
		t.errors[service] += requests * load.ErrorRate
	}
	t.loads, t.since = loads, now
}

// Restart sets the counters to zero.
func (t *Traffic) Restart(now time.Time) {
	t.Follow(t.loads, now)
	t.Restarts++
	clear(t.good)
	clear(t.errors)
}

// Served is how many requests a Service has ever had.
func (t *Traffic) Served(service string, now time.Time) float64 {
	t.Follow(t.loads, now)
	return t.served[service]
}

// Page is the replica's metrics. Every request takes 10 ms.
func (t *Traffic) Page(now time.Time) string {
	t.Follow(t.loads, now)
	var page strings.Builder
	for _, service := range []string{Shop, ShopCanary} {
		backend, errors, good := Namespace+"/"+service, int64(t.errors[service]), int64(t.good[service])
		fmt.Fprintf(&page, "slipway_gateway_requests_total{backend=%q,status=\"200\"} %d\n", backend, good)
		fmt.Fprintf(&page, "slipway_gateway_requests_total{backend=%q,status=\"500\"} %d\n", backend, errors)
		fmt.Fprintf(&page, "slipway_gateway_request_duration_seconds_bucket{backend=%q,le=\"0.01\"} %d\n", backend, good+errors)
	}
	return page.String()
}

// countingMetrics are the metrics that count requests, by the name of their template.
func countingMetrics() map[string]string {
	pooled := func(more string) string {
		return `provider: {gateway: {maxErrorRateIncrease: 5%, evidence: {warmUp: 5s, minDuration: 10s, maxDuration: 2m` + more + `}}}`
	}
	return map[string]string{
		"counted": `noDataTimeout: 3m, provider: {gateway: {}}`,
		"pooled":  pooled(""), "lenient": pooled(", onInconclusive: Pass"), "strict": pooled(", onInconclusive: Fail"), "alone": pooled(", scope: Cluster"),
	}
}
