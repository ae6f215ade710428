//go:build cluster

package cluster_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/deploy"
	"github.com/slipway/slipway/internal/source/manifest"
)

const chart = "deploy/chart"

func helm(t *testing.T, verb, chart string, args ...string) *command {
	t.Helper()
	return start(t, "", "helm", append([]string{verb, "slipway", chart, "--namespace", system, "--set", "image=" + *image}, args...)...)
}

func (s *site) installs(t *testing.T) {
	helm(t, "template", chart).exits(1, "nothing is enabled")
	helm(t, "template", chart, "--set", "hub.enable=true").exits(1, "enable")
	helm(t, "template", chart, "--set", "hub.enabled=true", "--namespace", "default").exits(1, "--namespace slipway-system")
	helm(t, "template", chart, "--set", "gateway.enabled=true").exits(1, "gatewayAPI.install")
	helm(t, "template", chart, "--set", "hub.enabled=true,dashboard.enabled=true").exits(1, "set dashboard.")
	rendersAsJoinDoes(t)

	// An earlier version, whose Placements had another field.
	earlier := t.TempDir()
	must(t, os.CopyFS(earlier, os.DirFS(chart)))
	crds, err := os.ReadFile(filepath.Join(earlier, "generated", "hub.yaml"))
	must(t, err)
	must(t, os.WriteFile(filepath.Join(earlier, "generated", "hub.yaml"), bytes.ReplaceAll(crds, []byte("deletionPolicy:"), []byte("formerPolicy:")), 0o600))
	namespace := testdata(t, "system.yaml", "URL", s.receiver.URL, "KEY", s.receiver.key)
	apply(t, namespace)
	apply(t, namespace, "--context="+*hubContext)
	s.helmOnHub(t, "install", earlier, "--set", "hub.enabled=true,hub.webhook.secret=webhook")
	hubKubectl(t, "label", "tenant", "slipway", "edited=yes")

	s.helmOnHub(t, "upgrade", chart, "--reuse-values", "--set", s.dashboardValues(t), "--set", "hub.receiver.enabled=true")
	helm(t, "upgrade", chart, "--install", "--wait", "--reuse-values", "--set", "gateway.enabled=true,gateway.serviceType=ClusterIP,gatewayAPI.install=true").exits(0)
	if crd := hubKubectl(t, "get", "crd", "placements.slipway.dev", "--output=yaml"); strings.Contains(crd, "formerPolicy") || !strings.Contains(crd, "deletionPolicy:") {
		t.Error("the CRD of Placements was not upgraded")
	}
	if tenants := hubKubectl(t, "get", "tenants", "--selector=edited", "--output=name"); tenants == "" {
		t.Error("the upgrade undid an edit of the Tenant")
	}
}

func rendersAsJoinDoes(t *testing.T) {
	text := helm(t, "template", chart, "--set", "agent.enabled=true,imagePullSecrets={pull}", "--show-only", "templates/servers.yaml").exits(0)
	byHelm, err := manifest.Parse("helm", []byte(text))
	must(t, err)
	byJoin, err := deploy.Agent(*image, []string{"pull"})
	must(t, err)
	want, got := map[string]any{}, map[string]any{}
	for _, document := range byHelm {
		want[document.Object.GetKind()] = document.Object.Object
	}
	for _, object := range byJoin {
		got[object.GetKind()] = object.Object
	}
	if diff := cmp.Diff(want, got); diff != "" || len(got) == 0 {
		t.Errorf("join renders another agent than Helm does:\n%s", diff)
	}
}

// join has the agent reach the hub through the relay.
func (s *site) join(t *testing.T, args ...string) *command {
	return slipway(t, append([]string{"join", member, "--kubeconfig", s.relay.kubeconfig, "--member-kubeconfig", os.Getenv("KUBECONFIG")}, args...)...)
}

func (s *site) joins(t *testing.T) {
	s.join(t, "--label", "env=prod", "--credential-lifetime=10m").exits(0, "self has joined")
	slipway(t, "clusters").exits(0, "self  Reachable", "env=prod")
	kubectl(t, "rollout", "status", "--namespace", system, "deployment/slipway-agent")
	slipway(t, "join", "another", "--member-kubeconfig", os.Getenv("KUBECONFIG")).exits(2, `as "self"`)
	slipway(t, "join", member, "--member-kubeconfig", os.Getenv("KUBECONFIG")).exits(2, "--hub-server")
}

func (s *site) conforms(t *testing.T) {
	for line := range strings.Lines(start(t, "", filepath.Join(*programs, "conformance.test"), "-test.v", "-test.parallel=8").exits(0)) {
		if _, count, found := strings.Cut(line, "Conformance: "); found {
			t.Log(strings.TrimSpace(count))
		}
	}
	eventually(t, func() error {
		var services corev1.ServiceList
		if err := s.List(t.Context(), &services, client.HasLabels{v1alpha1.GatewayAddressLabel}); err != nil || len(services.Items) == 0 {
			return err
		}
		return fmt.Errorf("the Service %s has outlived its Gateway", services.Items[0].Name)
	})
}

func (s *site) uninstalls(t *testing.T) {
	before := s.shopPods(t)
	slipway(t, "leave", member, "--member-kubeconfig", os.Getenv("KUBECONFIG"), "--uninstall").exits(0, "uninstalled")
	s.awaitPods(t, "agent", 0)

	// The chart's agent starts with no hub, and takes up its workloads again once it has one.
	helm(t, "upgrade", chart, "--wait", "--reuse-values", "--take-ownership", "--set", "agent.enabled=true").exits(0)
	s.join(t, "--label", "env=prod").exits(0, "self has joined")
	s.awaitHealthy(t)

	start(t, "", "helm", "uninstall", "slipway", "--namespace", system, "--wait").exits(0)
	if isApart() {
		start(t, "", "helm", "uninstall", "slipway", "--namespace", system, "--wait", "--kube-context", *hubContext).exits(0)
		kubectl(t, "delete", "deployments", "--all", "--namespace", hubPods())
	}
	for _, part := range []string{"hub", "agent", "gateway", "dashboard"} {
		s.awaitPods(t, part, 0)
	}
	hubKubectl(t, "get", "--namespace=slipway", "placement/shop", "tenant/slipway", "membercluster/self")
	kubectl(t, "get", "--namespace=shop", "rollout/shop", "httproute/shop")
	if after := s.shopPods(t); len(before) == 0 || !slices.Equal(before, after) {
		t.Errorf("the shop's pods were %v, and are %v", before, after)
	}
	s.serves(t, "v6")
}

func (s *site) pods(t *testing.T, part string) []corev1.Pod {
	t.Helper()
	var pods corev1.PodList
	must(t, s.List(t.Context(), &pods, client.MatchingLabels{"app.kubernetes.io/name": "slipway", "app.kubernetes.io/component": part}))
	return pods.Items
}

func (s *site) awaitPods(t *testing.T, part string, want int) {
	t.Helper()
	eventually(t, func() error {
		if got := len(s.pods(t, part)); got != want {
			return fmt.Errorf("the %s has %d pods, want %d", part, got, want)
		}
		return nil
	})
}
