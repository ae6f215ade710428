package report

import (
	"slices"

	"github.com/slipway/slipway/api/v1alpha1"
)

// Analysis is the state of a stage's own analysis on one cluster.
type Analysis struct {
	v1alpha1.AnalysisProgress `json:",inline"`
	// Accepted is true if the result was inconclusive, and `slipway promote` has accepted it.
	Accepted bool `json:"accepted,omitempty"`
}

// AnalysisOf is nil unless a cluster's Work has a stage's analysis. release is the one that the Work names, or nil.
func AnalysisOf(cluster string, work *v1alpha1.Work, release *v1alpha1.Release) *Analysis {
	progress := work.Status.Analysis
	if progress == nil || work.Spec.Analysis == nil || work.Status.Release != work.Spec.Release {
		return nil
	}
	return &Analysis{*progress, release != nil && release.Spec.Promote.Accepts(progress.Run, cluster)}
}

// TemplateNames lists the templates of a stage's analysis, which may be nil.
func TemplateNames(analysis *v1alpha1.StageAnalysis) (names []string) {
	if analysis != nil {
		for _, template := range analysis.Templates {
			names = append(names, template.TemplateName)
		}
	}
	return names
}

// inconclusiveAnalyses has a Promotion for each run of a stage's analysis that waits for a person.
func (p Placement) inconclusiveAnalyses() (promotions []Promotion) {
	for _, stage := range p.Stages {
		for _, cluster := range stage.Clusters {
			analysis := cluster.Analysis
			if stage.Passed || cluster.Release != p.Release || analysis == nil || analysis.Accepted || !analysis.Phase.NeedsJudgement() {
				continue
			}
			i := slices.IndexFunc(promotions, func(other Promotion) bool { return other.Run == analysis.Run })
			if i < 0 {
				i, promotions = len(promotions), append(promotions, Promotion{PromotedStep: v1alpha1.PromotedStep{Stage: stage.Name}, Run: analysis.Run})
			}
			promotions[i].Clusters = append(promotions[i].Clusters, cluster.Name)
		}
	}
	return promotions
}

// accept adds the clusters of a Promotion that has a Run to a command.
func accept(command *v1alpha1.PromoteCommand, promotion Promotion) {
	i := slices.IndexFunc(command.Analyses, func(accepted v1alpha1.AcceptedAnalysis) bool { return accepted.Run == promotion.Run })
	if i < 0 {
		i, command.Analyses = len(command.Analyses), append(command.Analyses, v1alpha1.AcceptedAnalysis{Run: promotion.Run})
	}
	accepted := &command.Analyses[i]
	accepted.Clusters = slices.Compact(slices.Sorted(slices.Values(slices.Concat(accepted.Clusters, promotion.Clusters))))
}
