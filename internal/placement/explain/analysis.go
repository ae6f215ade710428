package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/phrase"
	"github.com/slipway/slipway/internal/placement/report"
)

// noteAnalysis says where the analysis of a stage that soaks is still running, and names a measurement that has not passed.
func (e *explainer) noteAnalysis(clusters []report.Cluster) {
	running := slices.DeleteFunc(slices.Clone(clusters), func(cluster report.Cluster) bool { return cluster.Analysis == nil || cluster.Analysis.Phase.Ended() })
	if len(running) == 0 {
		return
	}
	e.Notes = append(e.Notes, "The stage's analysis must pass too. It is running on "+phrase.Names(namesOf(running)))
	for _, cluster := range running {
		if analysis, m := cluster.Analysis, cluster.Analysis.Measurement; m != nil && m.Phase != v1alpha1.AnalysisSuccessful {
			e.Notes = append(e.Notes, strings.TrimSuffix(fmt.Sprintf("On %s, the last measurement of %s is %s: %s", cluster.Name, m.Metric, m.Phase, m.Value), ": "))
			e.inspect(cluster.Name, v1alpha1.Cause{AnalysisRun: v1alpha1.AnalysisRunCause{Namespace: analysis.Namespace, Name: analysis.Run}}, false)
			return
		}
	}
}
