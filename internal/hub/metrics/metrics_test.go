package metrics_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/wiring"
	"github.com/slipway/slipway/internal/hub/metrics"
	"github.com/slipway/slipway/internal/verify"
)

// scrape returns the metrics of a queue of releases, each given as "PHASE REASON PASSED-STAGES". Release N began at second N.
func scrape(t *testing.T, releases []string) (states []string, since float64) {
	hub := fake.NewClientBuilder().WithScheme(wiring.NewScheme()).WithObjects(&v1alpha1.Placement{ObjectMeta: metav1.ObjectMeta{Name: "shop"}})
	for i, text := range releases {
		number, words := int64(i+1), strings.Fields(text)
		began := new(metav1.NewTime(time.Unix(number, 0)))
		status := v1alpha1.ReleaseStatus{Phase: v1alpha1.Phase(words[0]), Attempt: 1, Queue: 1, StartTime: began}
		if status.Conditions = []metav1.Condition{{Type: v1alpha1.ConditionReady, Reason: words[1]}}; status.Phase.Rejected() {
			status.Rejection = &v1alpha1.Rejection{}
		}
		for _, stage := range words[2:] {
			status.Stages = append(status.Stages, v1alpha1.StageStatus{Name: stage, StartTime: began, CompletionTime: began})
		}
		hub.WithObjects(&v1alpha1.Release{ObjectMeta: metav1.ObjectMeta{Name: v1alpha1.ReleaseName("shop", number)}, Spec: v1alpha1.ReleaseSpec{Number: number}, Status: status})
	}
	registry := prometheus.NewRegistry()
	registry.MustRegister(metrics.New(hub.Build(), func() bool { return true }))
	families, err := registry.Gather()
	verify.NoError(t, err)
	for _, family := range families {
		for _, metric := range family.GetMetric() {
			labels := map[string]string{}
			for _, label := range metric.GetLabel() {
				labels[label.GetName()] = label.GetValue()
			}
			switch family.GetName() {
			case "slipway_release_state":
				states = append(states, fmt.Sprint(labels["release"], " ", labels["phase"], " ", labels["reason"]))
			case "slipway_release_in_flight_since_seconds":
				since = metric.GetGauge().GetValue()
			}
		}
	}
	return states, since
}

func TestEveryUnfinishedReleaseIsReported(t *testing.T) {
	for name, c := range map[string]struct {
		releases, states []string
		since            float64
	}{
		"several in flight": {
			[]string{"Succeeded Succeeded staging prod", "Progressing WaitingForCluster staging", "Superseded Superseded", "Progressing Soaking"},
			[]string{"4 Progressing Soaking", "2 Progressing WaitingForCluster"}, 2,
		},
		"all wait as planned": {
			[]string{"Progressing Frozen staging", "Progressing OutsideWindow", "Progressing Queued"},
			[]string{"1 Progressing Frozen", "2 Progressing OutsideWindow", "3 Progressing Queued"}, 0,
		},
		"an earlier one is halted": {
			[]string{"Halted Halted staging", "Blocked Blocked staging", "Progressing Queued staging"},
			[]string{"1 Halted Halted", "3 Progressing Queued"}, 0,
		},
		"a halted one has been replaced": {
			[]string{"Halted Halted", "Progressing WaitingForApproval staging"},
			[]string{"2 Progressing WaitingForApproval"}, 2,
		},
		"a later one has succeeded": {[]string{"Halted Halted staging", "Succeeded Succeeded staging prod"}, nil, 0},
	} {
		states, since := scrape(t, c.releases)
		verify.Equal(t, name, states, c.states)
		verify.Equal(t, name+": in flight since", since, c.since)
	}
}
