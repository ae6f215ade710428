package check

import (
	"cmp"
	"time"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/evidence"
)

const (
	defaultChance      = 0.05
	defaultBurst       = 5
	defaultWarmUp      = 30 * time.Second
	defaultMinDuration = 2 * time.Minute
	defaultMaxDuration = 30 * time.Minute
	defaultReadEvery   = 10 * time.Second
)

// Comparison is how much worse the canary may be than stable. Rates are from 0 to 1.
type Comparison struct {
	// Canary and Stable name the two in messages. Stable is empty if there is nothing to compare with.
	Canary, Stable string
	MinRequests    int64

	MaxErrorRateIncrease, MaxErrorRate float64

	// LatencyPercentile is 0 if latency is not measured.
	LatencyPercentile  int32
	MaxLatencyIncrease float64
	// MaxLatency is 0 if there is none.
	LatencyTolerance, MaxLatency time.Duration

	Rules  v1alpha1.EvidenceRules
	WarmUp time.Duration
	// Evidence is nil if the metric passes by MinRequests.
	Evidence *Evidence
}

// Evidence is the timing of a metric that passes only on evidence.
type Evidence struct{ ReadEvery, MinDuration, MaxDuration time.Duration }

// SlowShare is the share of the canary's requests that may be slow.
func (c Comparison) SlowShare() float64 { return 1 - float64(c.LatencyPercentile)/100 }

func (f *fields) comparison(at string, limits v1alpha1.ErrorLimits, canary, stable string) *Comparison {
	c := &Comparison{
		Canary: canary, Stable: stable, WarmUp: defaultWarmUp,
		MinRequests:          int64(f.integer(at+"minRequests", limits.MinRequests, 50, 1)),
		MaxErrorRateIncrease: f.errorRate(at+"maxErrorRateIncrease", limits.MaxErrorRateIncrease, 0.01),
		MaxErrorRate:         f.errorRate(at+"maxErrorRate", limits.MaxErrorRate, 1),
	}
	c.Rules = v1alpha1.EvidenceRules{
		Scope: v1alpha1.ScopeStage, ErrorMargin: evidence.PerMillion(c.MaxErrorRateIncrease), FalseAlarm: evidence.PerMillion(defaultChance), Burst: defaultBurst,
	}
	spec := limits.Evidence
	if spec == nil {
		return c
	}
	if limits.MinRequests == nil {
		c.MinRequests = 0
	}
	if c.Rules.ErrorMargin == 0 {
		f.refuse(at+"maxErrorRateIncrease", "this check cannot pass: no number of requests shows that there is no increase at all")
	}
	if stable == "" {
		f.refuse(at+"evidence", "this check cannot pass: there is no stable Service to compare with")
	}
	at += "evidence."
	c.Rules.Scope, c.Rules.Burst = cmp.Or(spec.Scope, v1alpha1.ScopeStage), cmp.Or(spec.Burst, defaultBurst)
	c.Rules.FalseAlarm, c.Rules.FalsePass = f.chance(at+"falseAlarm", spec.FalseAlarm), f.chance(at+"falsePass", spec.FalsePass)
	c.Rules.OnInconclusive = cmp.Or(spec.OnInconclusive, v1alpha1.InconclusiveWait)
	c.WarmUp = f.duration(at+"warmUp", spec.WarmUp, defaultWarmUp, 0)
	c.Evidence = &Evidence{MaxDuration: f.duration(at+"maxDuration", spec.MaxDuration, defaultMaxDuration, time.Second)}
	c.Evidence.MinDuration = f.duration(at+"minDuration", spec.MinDuration, min(defaultMinDuration, c.Evidence.MaxDuration), 0)
	if c.Evidence.MinDuration > c.Evidence.MaxDuration {
		f.refuse(at+"minDuration", "%s is longer than maxDuration, which is %s", c.Evidence.MinDuration, c.Evidence.MaxDuration)
	}
	return c
}

func (f *fields) chance(field string, value v1alpha1.AnalysisPercent) v1alpha1.PerMillion {
	chance := f.fraction(field, value, defaultChance)
	if chance > 0.5 || evidence.PerMillion(chance) == 0 {
		f.refuse(field, "it must be from 0.0001%% to 50%%")
	}
	return evidence.PerMillion(chance)
}

// fitComparison reconciles a comparison with the fields that count measurements.
func (c *Check) fitComparison(f *fields, metric v1alpha1.Metric) {
	switch {
	case c.Comparison == nil:
		return
	case c.Comparison.Evidence == nil:
		if c.FailureLimit != 0 { // The hub's verdict would be final, and this metric is to forgive failures.
			c.Comparison.Rules.Scope = v1alpha1.ScopeCluster
		}
		return
	}
	for _, unused := range []struct {
		field string
		isSet bool
	}{
		{"count", metric.Count != nil}, {"failureLimit", metric.FailureLimit != nil}, {"inconclusiveLimit", metric.InconclusiveLimit != nil},
		{"consecutiveSuccessLimit", metric.ConsecutiveSuccessLimit != nil},
		{"noDataTimeout", c.Gateway != nil && metric.NoDataTimeout != ""}, {"onNoData", c.Gateway != nil && metric.OnNoData != ""},
	} {
		if unused.isSet {
			f.refuse(unused.field, "a metric with evidence takes one measurement, which evidence.maxDuration and evidence.onInconclusive limit; remove this field")
		}
	}
	c.Comparison.Evidence.ReadEvery = cmp.Or(c.Interval, defaultReadEvery)
	c.Count, c.Interval = 1, 0
}
