// Package readings summarises the measurements of AnalysisRuns, for the status of a Rollout or a Work. It is pure.
package readings

import (
	"cmp"
	"slices"

	"k8s.io/utils/ptr"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/phrase"
)

// Add adds a run's finished measurements to the status's latest measurement and its last few
// readings. Of two at the same time, an unsuccessful one is the latest. Adding the same run again changes nothing.
func Add(latest *v1alpha1.MeasurementSummary, known []v1alpha1.Reading, run *v1alpha1.AnalysisRun) (*v1alpha1.MeasurementSummary, []v1alpha1.Reading) {
	const maxValueLength = 256
	readings := slices.Clone(known)
	for _, metric := range run.Status.MetricResults {
		for _, taken := range metric.Measurements {
			at, last := taken.FinishedAt, ptr.Deref(latest, v1alpha1.MeasurementSummary{})
			if at == nil || taken.Phase == v1alpha1.AnalysisCancelled {
				continue
			}
			readings = append(readings, v1alpha1.Reading{Metric: metric.Name, Phase: taken.Phase, Number: taken.Reading, At: *at})
			if last.At.Before(at) || last.At.Equal(at) && last.Phase == v1alpha1.AnalysisSuccessful && taken.Phase != last.Phase {
				latest = &v1alpha1.MeasurementSummary{Metric: metric.Name, Phase: taken.Phase, Value: phrase.Shorten(taken.Value, maxValueLength), Reading: taken.Reading, At: *at}
			}
		}
	}
	compare := func(a, b v1alpha1.Reading) int {
		return cmp.Or(a.At.Compare(b.At.Time), cmp.Compare(a.Metric, b.Metric), cmp.Compare(a.Phase, b.Phase), cmp.Compare(a.Number, b.Number))
	}
	slices.SortStableFunc(readings, compare)
	readings = slices.CompactFunc(readings, func(a, b v1alpha1.Reading) bool { return compare(a, b) == 0 })
	return latest, readings[max(0, len(readings)-v1alpha1.MaxReadings):]
}
