package main

import (
	"math"

	"github.com/slipway/slipway/api/v1alpha1"
)

// This file is the baseline: the gateway provider's earlier rule, with its defaults. Each
// cluster judges each measurement alone, and fails it at a significance of 1 in 200.

const (
	earlierSignificance = 0.005
	minRequests         = 50
	minStableRequests   = 10
	errorMargin         = 0.01
	slowMargin          = 0.05
	rounding            = 1e-9
)

// judgeAsEarlier returns NoData while the measurement goes on.
func judgeAsEarlier(window v1alpha1.SampleCounts, slow bool) v1alpha1.AnalysisPhase {
	nc, ns, ec, es := float64(window.Canary), float64(window.Stable), float64(window.CanaryBad), float64(window.StableBad)
	if nc < minRequests {
		return v1alpha1.AnalysisNoData
	}
	var baseline, chance float64
	if ns >= minStableRequests {
		baseline = es / ns
	}
	switch {
	case slow && (ns < minStableRequests || baseline > slowMargin || ec/nc <= slowMargin+rounding), !slow && ec/nc <= baseline+errorMargin+rounding:
		return v1alpha1.AnalysisSuccessful
	case slow:
		chance = tail(ec, nc, slowMargin)
	case es == 0:
		chance = min(tail(ec, ec, nc/(nc+ns)), tail(ec, nc, errorMargin))
	default:
		chance = tail(ec, ec+es, nc/(nc+ns))
	}
	if chance <= earlierSignificance {
		return v1alpha1.AnalysisFailed
	}
	return v1alpha1.AnalysisNoData
}

// tail is Chernoff's bound on the probability of k or more events in n trials, each of probability p.
func tail(k, n, p float64) float64 {
	seen := k / n
	if seen <= p {
		return 1
	}
	divergence := seen * math.Log(seen/p)
	if seen < 1 {
		divergence += (1 - seen) * math.Log((1-seen)/(1-p))
	}
	return math.Exp(-n * divergence)
}
