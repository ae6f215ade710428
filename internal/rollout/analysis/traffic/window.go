package traffic

import "github.com/slipway/slipway/api/v1alpha1"

// Window is the requests of one measurement.
type Window struct {
	v1alpha1.GatewayTraffic
	// Splits are what it held each time that the canary's weight changed.
	Splits []v1alpha1.GatewayTraffic
}

// samples has one for each weight. Summed, an outage of both versions at a high weight would look like the canary's.
func (w Window) samples(of func(v1alpha1.GatewayTraffic) v1alpha1.SampleCounts) (samples []v1alpha1.SampleCounts) {
	var before v1alpha1.GatewayTraffic
	for _, split := range w.Splits {
		samples, before = append(samples, of(less(split, before))), split
	}
	return append(samples, of(less(w.GatewayTraffic, before)))
}

// Errors counts the requests, and those that failed.
func Errors(traffic v1alpha1.GatewayTraffic) v1alpha1.SampleCounts {
	return sample(traffic.Canary.Requests, traffic.Canary.Errors, traffic.Stable.Requests, traffic.Stable.Errors)
}

// Slow counts the requests, and those above a bucket.
func Slow(traffic v1alpha1.GatewayTraffic, lastFast int) v1alpha1.SampleCounts {
	above := func(latencies []int64) int64 { return total(latencies[min(lastFast+1, len(latencies)):]) }
	canary, stable := traffic.Canary.Latencies, traffic.Stable.Latencies
	return sample(total(canary), above(canary), total(stable), above(stable))
}

func sample(canary, canaryBad, stable, stableBad int64) v1alpha1.SampleCounts {
	return v1alpha1.SampleCounts{
		Canary: v1alpha1.RequestTotal(canary), CanaryBad: v1alpha1.RequestTotal(canaryBad), Stable: v1alpha1.RequestTotal(stable), StableBad: v1alpha1.RequestTotal(stableBad),
	}
}
