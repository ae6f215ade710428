package compose

import (
	"errors"
	"fmt"
	"slices"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/conditions"
	"github.com/slipway/slipway/internal/rollout/analysis/check"
)

// Stages has what the agent needs to know about metrics in order to run a stage's analysis.
type Stages struct{}

// Compose makes the spec of a run that has no Rollout. Otherwise the Cause says why there can be none: RefNotFound or InvalidSpec.
func (Stages) Compose(analysis v1alpha1.StageAnalysis, local []v1alpha1.AnalysisTemplate, cluster []v1alpha1.ClusterAnalysisTemplate) (v1alpha1.AnalysisRunSpec, v1alpha1.Cause) {
	given := v1alpha1.RolloutAnalysis{Templates: analysis.Templates, Args: analysis.Args, MetricOptions: analysis.MetricOptions}
	switch spec, err := Run(given, Templates{local, cluster}, Subject{Background: true, OfStage: true}); {
	case errors.Is(err, ErrNoTemplate):
		return spec, conditions.Causef(v1alpha1.ReasonRefNotFound, "%v", err)
	case err != nil:
		return spec, conditions.Causef(v1alpha1.ReasonInvalidSpec, "%v", err)
	default:
		return spec, v1alpha1.Cause{}
	}
}

// MayConclude reports whether only metrics without an end are still running. Concluding a run any earlier would cut a metric's count short.
func (Stages) MayConclude(run *v1alpha1.AnalysisRun) bool {
	checks, err := check.All(run.Spec)
	return err == nil && !slices.ContainsFunc(checks, func(c check.Check) bool {
		return c.Ends() && !c.DryRun && !slices.ContainsFunc(run.Status.MetricResults, func(result v1alpha1.MetricResult) bool {
			return result.Name == c.Name && result.Phase.Ended()
		})
	})
}

// refuseWhatNeedsARollout is for the analysis of a stage, which has no revisions to name or to compare.
func (c *composition) refuseWhatNeedsARollout(args []v1alpha1.RolloutAnalysisArg) error {
	for _, arg := range args {
		if arg.ValueFrom != nil {
			return fmt.Errorf("args: %q: valueFrom needs a Rollout", arg.Name)
		}
	}
	for _, metric := range c.metrics {
		if provider := metric.item.Provider; provider.CountsRequests() {
			field := "gateway"
			if provider.Gateway == nil {
				field = "prometheus.counts"
			}
			return fmt.Errorf("%s: metric %q: provider.%s: it compares a canary with the stable version, and a stage has no canary; use prometheus.query, web or job", metric.template, metric.item.Name, field)
		}
	}
	return nil
}

// giver is who gives values to the templates' args.
func (s Subject) giver() string {
	if s.OfStage {
		return "stage"
	}
	return "Rollout"
}
