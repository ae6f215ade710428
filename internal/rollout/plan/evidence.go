package plan

import (
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/utils/ptr"

	"github.com/slipway/slipway/api/v1alpha1"
)

// This file carries counts of requests from the AnalysisRuns to the Rollout's status, and the stage's verdicts back to the runs.

func (a analysis) countsRequests() bool {
	spec := a.wanted.Spec
	if a.run != nil { // Its templates may have been edited since.
		spec = a.run.Spec
	}
	return slices.ContainsFunc(spec.Metrics, func(metric v1alpha1.Metric) bool { return metric.Provider.CountsRequests() })
}

func (a analysis) metric(name string) v1alpha1.AnalysisMetric {
	if a.background {
		return v1alpha1.AnalysisMetric{Background: true, Metric: name}
	}
	return v1alpha1.AnalysisMetric{StepIndex: a.step, Metric: name}
}

// runContext is what an analysis is told, given the analyses before it.
func runContext(rollout *v1alpha1.Rollout, status v1alpha1.RolloutStatus, a analysis, earlier analyses) v1alpha1.RunContext {
	context := v1alpha1.RunContext{Weight: ptr.Deref(status.Weight, 0), Background: a.background || a.endsWithExperiment}
	for _, other := range earlier {
		if !other.background && other.countsRequests() {
			context.EarlierSteps++
		}
	}
	if stage := rollout.Spec.Commands.Stage; stage != nil && stage.Is(status.Current()) {
		context.Clusters, context.Pooled = stage.Clusters, stage.Pooled
		for _, verdict := range stage.Verdicts {
			if verdict.AnalysisMetric == a.metric(verdict.Metric) {
				context.Verdicts = append(context.Verdicts, verdict)
			}
		}
	}
	return context
}

// informRuns keeps the context of the running analyses up to date.
func informRuns(s state, status v1alpha1.RolloutStatus, analyses analyses, weight int32) (r result) {
	for _, a := range analyses {
		if !s.progressing || status.Shortcut != "" || a.run == nil || a.run.Status.Phase.Ended() || !a.countsRequests() {
			continue
		}
		context := a.wanted.Spec.Rollout
		if context.Weight = weight; !equality.Semantic.DeepEqual(context, a.run.Spec.Rollout) {
			r.actions = append(r.actions, patch(a.run, "Its weight or its stage has changed", func(run *v1alpha1.AnalysisRun) { run.Spec.Rollout = context }))
		}
	}
	return r
}

// gatherEvidence copies the totals of the attempt's runs. Once the revision is stable they stay as they are, since the runs may then be deleted.
func gatherEvidence(status v1alpha1.RolloutStatus, analyses analyses) (all []v1alpha1.RolloutEvidence) {
	if !status.Updating() {
		all = status.Evidence
		for i := range all {
			all[i].Ended, all[i].SecondsLeft = true, 0
		}
		return all
	}
	for _, a := range analyses {
		if a.run == nil {
			continue
		}
		for _, result := range a.run.Status.MetricResults {
			if result.Evidence != nil {
				all = append(all, v1alpha1.RolloutEvidence{AnalysisMetric: a.metric(result.Name), Evidence: *result.Evidence.DeepCopy()})
			}
		}
	}
	for len(all) > v1alpha1.MaxEvidence { // At most two runs of 20 metrics have not ended.
		oldest := max(0, slices.IndexFunc(all, func(e v1alpha1.RolloutEvidence) bool { return e.Ended }))
		all = slices.Delete(all, oldest, oldest+1)
	}
	return all
}
