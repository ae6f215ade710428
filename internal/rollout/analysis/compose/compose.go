// Package compose makes the spec of an AnalysisRun from a Rollout's or a stage's analysis
// and its templates, or says what is wrong with them. It is pure.
package compose

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/rollout/analysis/check"
)

// The limits of an AnalysisRun's schema.
const (
	maxMetrics   = 20
	maxArgs      = 50
	maxArgLength = 4096
)

const localKind, clusterKind = "AnalysisTemplate", "ClusterAnalysisTemplate"

// ErrNoTemplate means that a template does not exist, though it may be created later.
var ErrNoTemplate = errors.New("not found")

// Templates are those of the Rollout's namespace, and of the cluster.
type Templates struct {
	Local   []v1alpha1.AnalysisTemplate
	Cluster []v1alpha1.ClusterAnalysisTemplate
}

// Subject is what is to be judged.
type Subject struct {
	Rollout                metav1.Object
	StableHash, LatestHash string
	// StableService is empty if there is nothing to compare with.
	StableService, CanaryService string
	// Background allows metrics that go on until the run is concluded.
	Background bool
	// OfStage is set if there is no Rollout.
	OfStage bool
}

// Run composes a run. It changes none of its inputs, and shares no memory with them.
func Run(analysis v1alpha1.RolloutAnalysis, templates Templates, subject Subject) (v1alpha1.AnalysisRunSpec, error) {
	c := composition{templates: templates, included: map[v1alpha1.AnalysisTemplateReference][]string{}, options: map[string]check.Options{}}
	if _, err := c.includeAll(analysis.Templates, analysis.MetricOptions, ""); err != nil {
		return v1alpha1.AnalysisRunSpec{}, err
	}
	if subject.OfStage {
		if err := c.refuseWhatNeedsARollout(analysis.Args); err != nil {
			return v1alpha1.AnalysisRunSpec{}, err
		}
	}
	if err := check.Metadata(analysis.AnalysisRunMetadata); err != nil {
		return v1alpha1.AnalysisRunSpec{}, fmt.Errorf("analysisRunMetadata.%w", err)
	}
	args, err := bind(c.args, analysis.Args, subject)
	if err != nil {
		return v1alpha1.AnalysisRunSpec{}, err
	}
	return c.spec(args, subject)
}

// from is a metric or an arg, and the template that it came from.
type from[T any] struct {
	item     T
	template string
}

type composition struct {
	templates Templates
	// included has the metrics of each template so far; nil for one that is still being read.
	included map[v1alpha1.AnalysisTemplateReference][]string
	metrics  []from[v1alpha1.Metric]
	args     []from[v1alpha1.AnalysisArg]
	options  map[string]check.Options
}

// includeAll returns the metrics of some templates, after own. Options reach
// only those, so that one template's dryRun cannot turn off another's checks.
func (c *composition) includeAll(references []v1alpha1.AnalysisTemplateReference, options v1alpha1.MetricOptions, prefix string, own ...string) ([]string, error) {
	names := own
	for _, reference := range references {
		more, err := c.include(reference)
		if err != nil {
			return nil, err
		}
		names = append(names, more...)
	}
	slices.Sort(names)
	if names = slices.Compact(names); len(names) == 0 {
		return nil, fmt.Errorf("%sthere are no metrics, so this analysis cannot fail", prefix)
	}
	chosen, err := check.Choose(options, names)
	if err != nil {
		return nil, fmt.Errorf("%s%w", prefix, err)
	}
	for name, outer := range chosen {
		inner := c.options[name]
		c.options[name] = check.Options{DryRun: outer.DryRun || inner.DryRun, Retention: cmp.Or(outer.Retention, inner.Retention)}
	}
	return names, nil
}

func (c *composition) include(reference v1alpha1.AnalysisTemplateReference) (names []string, err error) {
	kind := localKind
	if reference.ClusterScope {
		kind = clusterKind
	}
	title := kind + " " + reference.TemplateName
	_, spec := c.templates.Find(kind, reference.TemplateName)
	if spec == nil {
		return nil, fmt.Errorf("%s: %w", title, ErrNoTemplate)
	}
	if names, seen := c.included[reference]; seen && names == nil {
		return nil, fmt.Errorf("%s: templates: it includes itself", title)
	} else if seen {
		return names, nil
	}
	c.included[reference] = nil
	for _, metric := range spec.Metrics {
		if i := slices.IndexFunc(c.metrics, func(other from[v1alpha1.Metric]) bool { return other.item.Name == metric.Name }); i >= 0 {
			return nil, fmt.Errorf("%s: metric %q: name: %s has one of that name too", title, metric.Name, c.metrics[i].template)
		}
		c.metrics, names = append(c.metrics, from[v1alpha1.Metric]{*metric.DeepCopy(), title}), append(names, metric.Name)
	}
	for _, arg := range spec.Args {
		c.args = append(c.args, from[v1alpha1.AnalysisArg]{*arg.DeepCopy(), title})
	}
	names, err = c.includeAll(spec.Templates, spec.MetricOptions, title+": ", names...)
	c.included[reference] = names
	return names, err
}

// Find returns nil if there is no template of that kind and name.
func (t Templates) Find(kind, name string) (metav1.Object, *v1alpha1.AnalysisTemplateSpec) {
	if i := slices.IndexFunc(t.Local, func(t v1alpha1.AnalysisTemplate) bool { return t.Name == name }); i >= 0 && kind == localKind {
		return &t.Local[i], &t.Local[i].Spec
	}
	if i := slices.IndexFunc(t.Cluster, func(t v1alpha1.ClusterAnalysisTemplate) bool { return t.Name == name }); i >= 0 && kind == clusterKind {
		return &t.Cluster[i], &t.Cluster[i].Spec
	}
	return nil, nil
}

func (c *composition) spec(args []v1alpha1.AnalysisArg, subject Subject) (v1alpha1.AnalysisRunSpec, error) {
	if len(c.metrics) > maxMetrics || len(args) > maxArgs {
		return v1alpha1.AnalysisRunSpec{}, fmt.Errorf("the templates have %d metrics and %d args; one analysis may have %d and %d", len(c.metrics), len(args), maxMetrics, maxArgs)
	}
	values, err := check.Args(args)
	if err != nil {
		return v1alpha1.AnalysisRunSpec{}, err
	}
	spec := v1alpha1.AnalysisRunSpec{Args: args}
	for _, source := range c.metrics {
		metric := source.item
		if gateway := metric.Provider.Gateway; gateway != nil {
			gateway.CanaryService = cmp.Or(gateway.CanaryService, subject.CanaryService)
			gateway.StableService = cmp.Or(gateway.StableService, subject.StableService)
		}
		parsed, err := check.Parse(metric, values)
		if err != nil {
			return v1alpha1.AnalysisRunSpec{}, fmt.Errorf("%s: %w", source.template, err)
		}
		if !parsed.Ends() && !subject.Background {
			return v1alpha1.AnalysisRunSpec{}, fmt.Errorf("%s: metric %q: count: an interval without a count never ends, which only background analysis allows", source.template, metric.Name)
		}
		spec.Metrics = append(spec.Metrics, metric)
		options := c.options[metric.Name]
		if options.DryRun {
			spec.DryRun = append(spec.DryRun, v1alpha1.DryRun{MetricName: metric.Name})
		}
		if options.Retention > 0 {
			spec.MeasurementRetention = append(spec.MeasurementRetention, v1alpha1.MeasurementRetention{MetricName: metric.Name, Limit: options.Retention})
		}
	}
	return spec, nil
}
