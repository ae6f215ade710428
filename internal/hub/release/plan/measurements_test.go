package plan

import (
	"fmt"
	"testing"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/verify"
)

func TestKeptMeasurementsAreBoundedAndHaveTheFailedCluster(t *testing.T) {
	var kept []v1alpha1.KeptMeasurements
	measure := func(stage, cluster, rollout, number string, hasFailed bool) {
		readings := []v1alpha1.Reading{{Number: number}}
		kept = withMeasurements(kept, v1alpha1.KeptMeasurements{Stage: stage, Cluster: cluster, Rollout: rollout, Readings: readings}, hasFailed)
	}
	describe := func() (all []string) {
		for _, entry := range kept {
			all = append(all, fmt.Sprintf("%s %s %s", entry.Cluster, entry.Rollout, entry.Readings[0].Number))
		}
		return all
	}
	for _, stage := range []string{"a", "b", "c", "d"} {
		for cluster := range 100 {
			for _, rollout := range []string{"web", "api", "db"} {
				measure(stage, fmt.Sprint(stage, cluster), rollout, "1", false)
			}
		}
	}
	measure("a", "a0", "api", "2", false)
	verify.Equal(t, "what is kept", describe(), []string{"a0 web 1", "a0 api 2", "b0 web 1", "b0 api 1", "c0 web 1", "c0 api 1"})
	measure("d", "d57", "web", "9", true)
	measure("c", "c0", "api", "3", false)
	verify.Equal(t, "what is kept after a failure", describe(), []string{"d57 web 9", "a0 web 1", "a0 api 2", "b0 web 1", "b0 api 1", "c0 web 1"})
}
