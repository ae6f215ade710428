//go:build cluster

package cluster_test

import (
	"fmt"
	"net/http"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// givesAChartACanary releases podinfo's own chart, unedited, under load. Only its values say to run the test's program.
func (s *site) givesAChartACanary(t *testing.T) {
	const host = "podinfo.test"
	if *podinfo == "" {
		t.Skip("-podinfo names no chart")
	}
	on := file(t, "on.yaml", testdata(t, "podinfo-placement.yaml"))
	off := file(t, "off.yaml", "{apiVersion: slipway.dev/v1alpha1, kind: Placement, spec: {}}")
	analysis := file(t, "analysis.yaml", testdata(t, "podinfo-analysis.yaml", "PROMETHEUS", s.prometheus))
	release := func(placement, version, errorRate string) *command {
		values := file(t, "values.yaml", testdata(t, "podinfo-values.yaml", "HOST", host, "VERSION", version, "ERROR_RATE", errorRate))
		return slipway(t, "release", "podinfo", "--namespace=podinfo", "--chart", *podinfo, "--values", values, "-f", analysis, "--placement", placement)
	}
	// The load goes on until the pods that a release replaces are gone.
	settles := func(version string) {
		t.Helper()
		eventually(t, func() error {
			var pods corev1.PodList
			must(t, s.List(t.Context(), &pods, client.InNamespace("podinfo")))
			if got := s.ask(host); len(pods.Items) != 2 || got != (answer{version, http.StatusOK}) {
				return fmt.Errorf("%d pods answer %+v, want two of %s", len(pods.Items), got, version)
			}
			return nil
		})
	}

	release(off, "v1", "0").exits(0, "succeeded")
	settles("v1")
	load := s.startLoad(t, host)
	release(on, "v1", "0").exits(0, "succeeded")
	settles("v1")
	release(on, "v2", "0").exits(0, "weight 20%", "succeeded")
	settles("v2")
	release(on, "v3", "0.5").exits(1, "error-rate", "back on release 3")
	settles("v2")
	release(off, "v2", "0").exits(0, "succeeded")
	settles("v2")

	answers := load.stop(t)
	for answer, count := range answers {
		if answer.status != http.StatusOK && answer.version != "v3" {
			t.Errorf("%d requests that the bad canary did not answer failed with %+v", count, answer)
		}
	}
	if answers[answer{"v3", http.StatusInternalServerError}] == 0 {
		t.Errorf("the bad canary got no request: %v", answers)
	}
	slipway(t, "remove", "podinfo", "--yes").exits(0)
}
