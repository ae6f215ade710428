package explain

import (
	"fmt"
	"slices"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/conditions"
)

// noteEvidence says what the canaries of the open stage have counted.
func (e *explainer) noteEvidence() {
	if stage, isOpen := e.openStage(); isOpen && (stage.Release == 0 || stage.Release == e.Release) {
		for _, counted := range stage.Evidence {
			e.Notes = append(e.Notes, fmt.Sprintf("In stage %s, %s: %s", stage.Name, counted.Subject, counted.Message))
		}
	}
}

// failedInStage explains a rejection by the verdict of a whole stage, if that is what it was.
func (e *explainer) failedInStage() bool {
	for _, stage := range e.release.Status.Stages {
		if slices.ContainsFunc(stage.Evidence, func(record v1alpha1.StageEvidence) bool { return record.Phase == v1alpha1.AnalysisFailed }) {
			rejection := e.release.Status.Rejection
			e.Cluster = rejection.Cluster
			e.because("It failed in stage %s, whose clusters are judged together", stage.Name)
			e.Causes = append(e.Causes, conditions.Chain(rejection.Cause)...)
			return true
		}
	}
	return false
}
