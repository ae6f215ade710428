package plan

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/agent/object"
)

// stageCommand returns what a Rollout that counts requests has yet to be told about its stage, or nil.
func (p *planner) stageCommand(rollout *object.Rollout) *v1alpha1.StageCommand {
	spec := p.Work.Spec
	if !rollout.Updating || rollout.Aborted || len(rollout.Evidence) == 0 || spec.Mode != v1alpha1.ModeForward || spec.Stage.Clusters == 0 {
		return nil
	}
	command := &v1alpha1.StageCommand{RolloutAttempt: rollout.Attempt, StageContext: spec.Stage, Release: spec.Release}
	command.Verdicts = slices.DeleteFunc(slices.Clone(command.Verdicts), func(verdict v1alpha1.MetricVerdict) bool {
		return verdict.Namespace != rollout.Namespace || verdict.Name != rollout.Name
	})
	if equality.Semantic.DeepEqual(command, rollout.Commands.Stage) {
		return nil
	}
	return command
}

// evidence lists the totals of the attempts that ran in this release. A Rollout that the release did not change still has an earlier release's.
// While a Rollout's status is out of date or cannot be read, its totals stay as they were reported.
func (p *planner) evidence() (all []v1alpha1.WorkEvidence) {
	if p.Work.Spec.Mode != v1alpha1.ModeForward {
		return nil
	}
	if p.Work.Status.Release == p.Work.Spec.Release {
		all = slices.Clone(p.Work.Status.Evidence)
	}
	for _, item := range p.Items {
		rollout := p.rollout(item)
		if rollout == nil {
			continue
		}
		all = slices.DeleteFunc(all, func(e v1alpha1.WorkEvidence) bool { return e.Namespace == rollout.Namespace && e.Name == rollout.Name })
		if stage := rollout.Commands.Stage; stage == nil || !stage.Is(rollout.Attempt) || stage.Release != p.Work.Spec.Release {
			continue
		}
		for _, own := range rollout.Evidence {
			metric := v1alpha1.RolloutMetric{Namespace: rollout.Namespace, Name: rollout.Name, AnalysisMetric: own.AnalysisMetric}
			all = append(all, v1alpha1.WorkEvidence{RolloutMetric: metric, Evidence: own.Evidence})
		}
	}
	// Those that still count come first, since they may be waiting for the hub.
	rank := map[bool]int{true: 1}
	slices.SortStableFunc(all, func(a, b v1alpha1.WorkEvidence) int {
		return cmp.Or(cmp.Compare(rank[a.Ended], rank[b.Ended]), cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
	})
	return all[:min(len(all), v1alpha1.MaxEvidence)]
}
