package readings

import (
	"strconv"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/verify"
)

func TestReadingsAreTheLastOfAllRunsHoweverOftenTheyAreAdded(t *testing.T) {
	runOf := func(metric string, seconds int) *v1alpha1.AnalysisRun {
		result := v1alpha1.MetricResult{Name: metric}
		for i := range seconds {
			result.Measurements = append(result.Measurements, v1alpha1.Measurement{
				Phase: v1alpha1.AnalysisSuccessful, Reading: strconv.Itoa(i), FinishedAt: new(metav1.Unix(int64(i), 0)),
			})
		}
		result.Measurements = append(result.Measurements,
			v1alpha1.Measurement{Phase: v1alpha1.AnalysisCancelled, FinishedAt: new(metav1.Unix(99, 0))}, v1alpha1.Measurement{Phase: v1alpha1.AnalysisRunning})
		return &v1alpha1.AnalysisRun{Status: v1alpha1.AnalysisRunStatus{MetricResults: []v1alpha1.MetricResult{result}}}
	}
	step, background := runOf("errors", 25), runOf("latency", 25)

	_, once := Add(nil, nil, step)
	_, once = Add(nil, once, background)
	if len(once) != v1alpha1.MaxReadings {
		t.Fatalf("%d readings are kept, want %d", len(once), v1alpha1.MaxReadings)
	}
	if first, last := once[0], once[len(once)-1]; first.Metric+first.Number != "errors10" || last.Metric+last.Number != "latency24" {
		t.Errorf("the readings run from %v to %v, want from errors 10 to latency 24", first, last)
	}
	_, twice := Add(nil, once, background)
	_, twice = Add(nil, twice, step)
	verify.Equal(t, "the readings after adding the runs again", twice, once)
}
