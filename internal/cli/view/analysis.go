package view

import (
	"fmt"
	"strings"

	"github.com/slipway/slipway/internal/placement/report"
)

// analysisPhase is like "Running" or "Inconclusive, accepted". It is empty for a cluster without a stage's analysis.
func analysisPhase(cluster report.Cluster) string {
	switch a := cluster.Analysis; {
	case a == nil:
		return ""
	case a.Accepted:
		return string(a.Phase) + ", accepted"
	default:
		return string(a.Phase)
	}
}

// analysis is like "Running; errors Successful (0.001)".
func analysis(cluster report.Cluster) string {
	if cluster.Analysis == nil || cluster.Analysis.Measurement == nil {
		return analysisPhase(cluster)
	}
	m := cluster.Analysis.Measurement
	return strings.TrimSuffix(fmt.Sprintf("%s; %s %s (%s)", analysisPhase(cluster), m.Metric, m.Phase, m.Value), " ()")
}
