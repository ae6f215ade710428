package check

import (
	"cmp"
	"time"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/evidence"
	"github.com/slipway/slipway/internal/rollout/analysis/substitute"
)

// Gateway is the two Services whose requests are counted.
type Gateway struct {
	// StableService is empty if there is nothing to compare with.
	CanaryService, StableService string
}

func (f *fields) gateway(metric *v1alpha1.GatewayMetric) (*Gateway, *Comparison) {
	const at = "provider.gateway."
	parsed := &Gateway{CanaryService: f.service(at+"canaryService", metric.CanaryService), StableService: f.service(at+"stableService", metric.StableService)}
	switch parsed.CanaryService {
	case "":
		f.refuse(at+"canaryService", "no Service is named, here or by the Rollout")
	case parsed.StableService:
		f.refuse(at+"stableService", "this check cannot fail: it compares %s with itself", parsed.CanaryService)
	}
	var stable string
	if parsed.StableService != "" {
		stable = "Service " + parsed.StableService
	}
	limits := f.comparison(at, metric.ErrorLimits, "Service "+parsed.CanaryService, stable)
	limits.LatencyPercentile = cmp.Or(metric.LatencyPercentile, 95)
	limits.MaxLatencyIncrease = f.fraction(at+"maxLatencyIncrease", metric.MaxLatencyIncrease, 0.5)
	limits.LatencyTolerance = f.duration(at+"latencyTolerance", metric.LatencyTolerance, 50*time.Millisecond, 0)
	limits.MaxLatency = f.duration(at+"maxLatency", metric.MaxLatency, 0, time.Millisecond)
	limits.Rules.SlowMargin = evidence.PerMillion(limits.SlowShare())
	return parsed, limits
}

func (f *fields) service(field, template string) string {
	name := f.public(field, template, substitute.Verbatim)
	if name != "" && len(validation.IsDNS1123Label(name)) > 0 {
		f.refuse(field, "%q is not the name of a Service in the run's namespace", name)
	}
	return name
}

func (f *fields) errorRate(field string, value v1alpha1.AnalysisPercent, unset float64) float64 {
	rate := f.fraction(field, value, unset)
	if value != "" && rate >= 1 {
		f.refuse(field, "this check cannot fail: it must be below 100%%")
	}
	return rate
}
