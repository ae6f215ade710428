package report

import (
	"slices"

	"github.com/slipway/slipway/api/v1alpha1"
)

// Promotion is a wait that a person can end: a step that Rollouts of a release wait at, or a stage's inconclusive analysis.
type Promotion struct {
	v1alpha1.PromotedStep
	// Step is its name, and Clusters are where it is waited at.
	Step     string
	Clusters []string
	// Run is set for the analysis of a stage. Of the PromotedStep, only Stage is set then.
	Run string
}

// Promotions lists what promoting the described release would end now.
func (p Placement) Promotions() []Promotion {
	var promotions []Promotion
	for _, stage := range p.Stages {
		for _, cluster := range stage.Clusters {
			for _, rollout := range cluster.Rollouts {
				if cluster.Release != p.Release || !rollout.Reason.EndsByPromotion() || rollout.StepIndex == nil {
					continue
				}
				step := v1alpha1.PromotedStep{RolloutStep: v1alpha1.RolloutStep{Namespace: rollout.Namespace, Name: rollout.Name, StepIndex: *rollout.StepIndex}}
				if rollout.Reason == v1alpha1.ReasonWaitingForJudgement {
					step.Cluster = cluster.Name
				} else {
					step.Stage = stage.Name
				}
				i := slices.IndexFunc(promotions, func(other Promotion) bool { return other.PromotedStep == step })
				if i < 0 {
					i, promotions = len(promotions), append(promotions, Promotion{PromotedStep: step, Step: rollout.Step})
				}
				promotions[i].Clusters = append(promotions[i].Clusters, cluster.Name)
			}
		}
	}
	return append(promotions, p.inconclusiveAnalyses()...)
}

// Promote adds promotions to the command for a release's current attempt.
func Promote(release *v1alpha1.Release, promotions []Promotion, full bool) {
	command := release.Spec.Promote
	if command == nil || command.Attempt != release.Status.Attempt {
		command = &v1alpha1.PromoteCommand{Attempt: release.Status.Attempt}
	}
	command.Full = command.Full || full
	for _, promotion := range promotions {
		if promotion.Run != "" {
			accept(command, promotion)
		} else if !slices.Contains(command.Steps, promotion.PromotedStep) {
			command.Steps = append(command.Steps, promotion.PromotedStep)
		}
	}
	release.Spec.Promote = command
}
