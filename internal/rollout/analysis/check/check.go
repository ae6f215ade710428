// Package check turns the metrics of an AnalysisRun into checks: with args
// filled in, defaults applied and conditions compiled. It refuses what could
// not run, and what could not fail. It is pure.
package check

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"time"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/rollout/analysis/condition"
	"github.com/slipway/slipway/internal/rollout/analysis/substitute"
)

const (
	defaultErrorLimit    = 4
	defaultNoDataTimeout = 5 * time.Minute
	defaultRetention     = 10
	// NoFailureLimit leaves the verdict to ConsecutiveSuccessLimit.
	NoFailureLimit = -1
)

// Check is a metric that is ready to be measured.
type Check struct {
	Name string
	// DryRun and Retention are set by All.
	DryRun    bool
	Retention int

	InitialDelay, Interval, NoDataTimeout time.Duration
	// Count is 0 if there is no end to the measurements.
	Count                                          int32
	FailureLimit, InconclusiveLimit                int32
	ConsecutiveErrorLimit, ConsecutiveSuccessLimit int32
	OnNoData                                       v1alpha1.AnalysisPhase
	Conditions                                     condition.Pair

	// Secrets names the secret args that the provider needs.
	Secrets []string
	// One of these is set.
	Prometheus *Prometheus
	Web        *Web
	Job        *Job
	Gateway    *Gateway
	// Comparison is set for the providers that count requests: Gateway, and Prometheus with Counts.
	Comparison *Comparison
}

// Ends reports whether the check finishes by itself.
func (c Check) Ends() bool { return c.Count > 0 || c.ConsecutiveSuccessLimit > 0 }

// Args are the values of a run's args, with its secrets unread.
func Args(declared []v1alpha1.AnalysisArg) (substitute.Args, error) {
	args := substitute.Args{}
	for _, arg := range declared {
		switch {
		case arg.Value != nil:
			args[arg.Name] = substitute.Arg{Text: *arg.Value}
		case arg.ValueFrom != nil:
			args[arg.Name] = substitute.Arg{Secret: true, Unread: true}
		default:
			return nil, fmt.Errorf("arg %q has no value", arg.Name)
		}
	}
	return args, nil
}

// All returns the checks of a run, in the order of its metrics, with secrets unread.
func All(spec v1alpha1.AnalysisRunSpec) ([]Check, error) {
	args, err := Args(spec.Args)
	if err != nil {
		return nil, err
	}
	if len(spec.Metrics) == 0 {
		return nil, errors.New("there are no metrics, so this analysis cannot fail")
	}
	checks, names := make([]Check, len(spec.Metrics)), make([]string, len(spec.Metrics))
	for i, metric := range spec.Metrics {
		if checks[i], err = Parse(metric, args); err != nil {
			return nil, err
		}
		names[i] = metric.Name
	}
	chosen, err := Choose(spec.MetricOptions, names)
	if err != nil {
		return nil, err
	}
	for i := range checks {
		checks[i].DryRun = chosen[names[i]].DryRun
		if checks[i].DryRun && checks[i].Comparison != nil {
			checks[i].Comparison.Rules.Scope = v1alpha1.ScopeCluster // It must not make the hub reject the release.
		}
		checks[i].Retention = int(cmp.Or(chosen[names[i]].Retention, defaultRetention))
	}
	return checks, nil
}

// Options are how one metric is treated.
type Options struct {
	DryRun bool
	// Retention is 0 if no option sets it.
	Retention int32
}

// Choose returns the options of each metric. An option that matches no metric is an error.
func Choose(options v1alpha1.MetricOptions, metrics []string) (map[string]Options, error) {
	chosen := map[string]Options{}
	choose := func(field, pattern string, edit func(*Options)) error {
		matching := []string{pattern}
		if !slices.Contains(metrics, pattern) {
			whole, err := regexp.Compile("^(?:" + pattern + ")$")
			if err != nil {
				return fmt.Errorf("%s: %q is neither a metric nor a regular expression", field, pattern)
			}
			matching = slices.DeleteFunc(slices.Clone(metrics), func(name string) bool { return !whole.MatchString(name) })
		}
		if len(matching) == 0 {
			return fmt.Errorf("%s: %q matches no metric", field, pattern)
		}
		for _, name := range matching {
			edited := chosen[name]
			edit(&edited)
			chosen[name] = edited
		}
		return nil
	}
	for _, dry := range options.DryRun {
		if err := choose("dryRun", dry.MetricName, func(o *Options) { o.DryRun = true }); err != nil {
			return nil, err
		}
	}
	for _, keep := range options.MeasurementRetention {
		if err := choose("measurementRetention", keep.MetricName, func(o *Options) { o.Retention = cmp.Or(o.Retention, keep.Limit) }); err != nil {
			return nil, err
		}
	}
	return chosen, nil
}

// Parse makes the check of one metric. Its error names the metric and the field, and never quotes a secret.
func Parse(metric v1alpha1.Metric, args substitute.Args) (Check, error) {
	f := &fields{args: args}
	c := Check{
		Name:                    metric.Name,
		InitialDelay:            f.duration("initialDelay", metric.InitialDelay, 0, 0),
		Interval:                f.duration("interval", metric.Interval, 0, time.Second),
		NoDataTimeout:           f.duration("noDataTimeout", metric.NoDataTimeout, defaultNoDataTimeout, time.Second),
		Count:                   f.integer("count", metric.Count, 0, 0),
		FailureLimit:            f.integer("failureLimit", metric.FailureLimit, 0, NoFailureLimit),
		InconclusiveLimit:       f.integer("inconclusiveLimit", metric.InconclusiveLimit, 0, 0),
		ConsecutiveErrorLimit:   f.integer("consecutiveErrorLimit", metric.ConsecutiveErrorLimit, defaultErrorLimit, 0),
		ConsecutiveSuccessLimit: f.integer("consecutiveSuccessLimit", metric.ConsecutiveSuccessLimit, 0, 0),
		OnNoData:                cmp.Or(metric.OnNoData, v1alpha1.AnalysisInconclusive),
	}
	if c.Interval == 0 && c.Count == 0 {
		c.Count = 1
	}
	c.validateLimits(f)
	c.parseProvider(f, metric)
	c.fitComparison(f, metric)
	c.Secrets = secretsOf(f, metric.Provider)
	if f.err != nil {
		return Check{}, fmt.Errorf("metric %q: %w", metric.Name, f.err)
	}
	return c, nil
}

func (c *Check) validateLimits(f *fields) {
	switch {
	case c.Interval == 0 && c.Count > 1:
		f.refuse("count", "a count above 1 needs an interval")
	case c.Count > 0 && c.ConsecutiveSuccessLimit > c.Count:
		f.refuse("consecutiveSuccessLimit", "this check cannot pass: it needs %d good measurements, and takes %d", c.ConsecutiveSuccessLimit, c.Count)
	case c.FailureLimit == NoFailureLimit && (c.Count == 0 || c.ConsecutiveSuccessLimit == 0):
		f.refuse("failureLimit", "this check cannot fail: -1 needs a consecutiveSuccessLimit and a count")
	case c.Count > 0 && c.FailureLimit >= c.Count && c.ConsecutiveSuccessLimit == 0:
		f.refuse("failureLimit", "this check cannot fail: it takes %d, and forgives %d failed; lower failureLimit, or raise count", c.Count, c.FailureLimit)
	}
}

func (c *Check) parseProvider(f *fields, metric v1alpha1.Metric) {
	given := 0
	if provider := metric.Provider.Prometheus; provider != nil {
		given++
		if c.Prometheus = f.prometheus(provider); provider.Counts != nil {
			c.Comparison = f.comparison("provider.prometheus.counts.", provider.Counts.ErrorLimits, "the canary", "the stable version")
		} else {
			c.Conditions = f.conditions(metric, condition.ForNumbers)
		}
	}
	if provider := metric.Provider.Web; provider != nil {
		given++
		c.Web, c.Conditions = f.web(provider), f.conditions(metric, condition.ForJSON)
	}
	if provider := metric.Provider.Job; provider != nil {
		given++
		c.Job = f.job(provider)
	}
	if provider := metric.Provider.Gateway; provider != nil {
		given++
		c.Gateway, c.Comparison = f.gateway(provider)
	}
	if given != 1 {
		f.refuse("provider", "give exactly one of prometheus, web, job and gateway")
	}
	if (c.Job != nil || c.Gateway != nil) && metric.SuccessCondition+metric.FailureCondition != "" {
		f.refuse("provider", "job and gateway take no successCondition or failureCondition")
	}
	if c.Comparison != nil && metric.SuccessCondition+metric.FailureCondition != "" {
		f.refuse("provider", "prometheus.counts takes no successCondition or failureCondition")
	}
}

func secretsOf(f *fields, provider v1alpha1.MetricProvider) []string {
	text, err := json.Marshal(provider)
	f.record("provider", err)
	names := slices.DeleteFunc(substitute.Names(string(text)), func(name string) bool { return !f.args[name].Secret })
	slices.Sort(names)
	return slices.Compact(names)
}
