package evidence

import (
	"fmt"
	"strings"
	"time"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/phrase"
)

// Figures is like "1200 canary requests in 3 clusters, error rate +0.12% against stable (likely -0.9% to +1.4%)".
func Figures(summary v1alpha1.EvidenceSummary) string {
	if summary.CanaryRequests == 0 {
		return "no requests compared yet"
	}
	text := phrase.Count(int(summary.CanaryRequests), "canary request")
	if summary.Clusters > 1 {
		text += " in " + phrase.Count(summary.Clusters, "cluster")
	}
	text += fmt.Sprintf(", error rate %s against stable (likely %s to %s)", summary.Errors.Measured, summary.Errors.Low, summary.Errors.High)
	if slow := summary.Slow; slow.Measured != "" {
		text += fmt.Sprintf(", slow requests %s (likely %s to %s)", slow.Measured, slow.Low, slow.High)
	}
	return text
}

// Forecast is like "about 4m until a verdict". It is empty if there is no estimate.
func Forecast(summary v1alpha1.EvidenceSummary) string {
	switch {
	case summary.SecondsLeft == 0:
		return ""
	case summary.MayExpire:
		return "no verdict is expected before maxDuration ends, in " + About(summary.SecondsLeft)
	}
	return About(summary.SecondsLeft) + " until a verdict"
}

// About is like "about 45s" or "about 1h5m".
func About(seconds int32) string {
	wait := time.Duration(seconds) * time.Second
	if wait < time.Minute {
		return "about " + wait.String()
	}
	return "about " + strings.TrimSuffix(wait.Round(time.Minute).String(), "0s")
}

// Step is like "step 2".
func Step(metric v1alpha1.AnalysisMetric) string {
	if metric.Background {
		return "background analysis"
	}
	return fmt.Sprint("step ", metric.StepIndex+1)
}

// Describe states a stage's verdict on a metric, and its figures.
func Describe(stage v1alpha1.StageEvidence) string {
	text := Figures(stage.EvidenceSummary)
	switch {
	case stage.Phase == v1alpha1.AnalysisSuccessful && stage.WithoutEvidence:
		text = "passed without evidence, as onInconclusive asks: " + text
	case stage.Phase == v1alpha1.AnalysisSuccessful:
		text = "passed: " + text
	case stage.Phase == v1alpha1.AnalysisFailed && stage.WithoutEvidence:
		text = "no verdict by maxDuration, and onInconclusive is Fail: " + text
	case stage.Phase == v1alpha1.AnalysisFailed:
		text = "the canary is worse than stable: " + text
	case stage.Phase == v1alpha1.AnalysisInconclusive:
		text = "no verdict by maxDuration: " + text
	case stage.SecondsLeft > 0:
		text += "; " + Forecast(stage.EvidenceSummary)
	}
	if len(stage.Doubtful) > 0 {
		text += "; it looked worse on " + phrase.Names(stage.Doubtful) + ", which went on at maxDuration"
	}
	return text
}
