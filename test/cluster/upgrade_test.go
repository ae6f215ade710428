//go:build cluster

package cluster_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
)

// TestUpgrade installs the released chart, and upgrades the hub and then the member, each while a canary has some of the requests.
func TestUpgrade(t *testing.T) {
	if *released == "" || !isApart() {
		t.Skip("it needs -released and -hub-context")
	}
	s := connect(t)
	defer func() {
		if t.Failed() {
			s.describe(t)
		}
	}()
	oldChart, oldCommand := filepath.Join(*released, chart), filepath.Join(*released, "slipway")
	s.helmOnHub(t, "install", oldChart, "--create-namespace", "--set", "hub.enabled=true,image="+*releasedImage)
	helm(t, "install", oldChart, "--create-namespace", "--wait", "--set", "agent.enabled=true,gateway.enabled=true,gateway.serviceType=ClusterIP,gatewayAPI.install=true,image="+*releasedImage).exits(0)
	start(t, "", oldCommand, "join", member, "--context", *hubContext, "--member-kubeconfig", os.Getenv("KUBECONFIG"), "--label", "env=prod").exits(0, "self has joined")
	addGatewayAPIKind(t, "grpcroutes") // Traefik needs it, and the released chart lacks it.
	s.startTraefik(t, t)
	s.startPrometheus(t, t)

	// release pauses at the canary's first weight, until it is promoted.
	release := func(program, version string) {
		manifests := strings.Replace(testdata(t, "shop.yaml", "VERSION", version, "ERROR_RATE", "0", "PROMETHEUS", s.prometheus), "{duration: 5s}", "{}", 1)
		start(t, manifests, program, "release", "shop", "--context", *hubContext, "-f", "-", "-n", "shop", "--placement", "test/cluster/testdata/placement.yaml", "--wait=false").exits(0)
	}
	release(oldCommand, "v1")
	s.settlesOn(t, "v1")
	s.awaitHealthy(t)
	load := s.startLoad(t, "")
	for _, step := range []struct {
		program, version string
		upgrade          func()
	}{
		{oldCommand, "v2", func() { s.helmOnHub(t, "upgrade", chart, "--reset-then-reuse-values"); s.awaitPods(t, "hub", 2) }},
		{filepath.Join(*programs, "slipway"), "v3", func() {
			helm(t, "upgrade", chart, "--reset-then-reuse-values", "--take-ownership", "--force-conflicts", "--wait").exits(0)
			s.awaitPods(t, "agent", 2)
		}},
	} {
		release(step.program, step.version)
		s.awaitSplit(t, load, step.version)
		s.awaitPause(t)
		before := s.shopPods(t)
		step.upgrade()
		s.awaitSplit(t, load, step.version)
		slipway(t, "promote", "shop", "--release", step.version[1:]).exits(0)
		slipway(t, "wait", "shop").exits(0, "succeeded")
		s.settlesOn(t, step.version)
		if after := s.shopPods(t); !slices.ContainsFunc(after, func(pod string) bool { return slices.Contains(before, pod) }) {
			t.Errorf("the canary's pod of %s was replaced: the pods were %v, and are %v", step.version, before, after)
		}
	}
	for answer, count := range load.stop(t) {
		if answer.status != http.StatusOK {
			t.Errorf("%d requests failed with %+v", count, answer)
		}
	}
	s.rejects(t, "v4", "v3", undisturbed)
}

// awaitPause waits until the hub knows that the canary waits for a person.
func (s *site) awaitPause(t *testing.T) {
	t.Helper()
	eventually(t, func() error {
		var work v1alpha1.Work
		must(t, s.hub.Get(t.Context(), client.ObjectKey{Namespace: v1alpha1.MemberNamespace(member), Name: "slipway.shop"}, &work))
		if ready := work.Status.Ready(); ready.Reason != string(v1alpha1.ReasonWaitingForPromotion) {
			return fmt.Errorf("the Work says %s: %s", ready.Reason, ready.Message)
		}
		return nil
	})
}
