//go:build cluster

// Package cluster_test installs Slipway on the stock Kubernetes cluster in
// KUBECONFIG, as a member of itself or of another hub, and uses it as a platform team would.
// docs/internals/testing.md says what the cluster must offer.
package cluster_test

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/config"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/wiring"
	"github.com/slipway/slipway/internal/verify"
	"github.com/slipway/slipway/internal/web/webtest"
)

var (
	programs      = flag.String("programs", "", "folder with what `make cluster-test-files` built")
	image         = flag.String("image", "", "Slipway's image, which the cluster must have")
	podinfo       = flag.String("podinfo", "", "folder of podinfo's chart, which is not in this repository")
	hubContext    = flag.String("hub-context", "", "context of a control plane without nodes to use as the hub")
	released      = flag.String("released", "", "folder with the released commit's files and its program")
	releasedImage = flag.String("released-image", "", "the released commit's image")
	gatewayAPI    = flag.String("gateway-api", "", "folder of the module sigs.k8s.io/gateway-api")
)

const (
	// waitTimeout bounds every wait. Only a failing test reaches it.
	waitTimeout = 4 * time.Minute
	system      = v1alpha1.SystemNamespace
	member      = "self"
)

var must, eventually = verify.NoError, verify.Within(waitTimeout)

// site is the member cluster, the hub, and what runs beside it on this machine.
type site struct {
	client.Client
	hub       client.Client
	hubConfig *rest.Config
	// host is this machine's address, as pods reach it.
	host       string
	relay      *relay
	receiver   *receiver
	issuer     *webtest.Issuer
	traefik    string
	prometheus string
}

// TestSlipway is one scenario, and each part needs those before it.
func TestSlipway(t *testing.T) {
	s := connect(t)
	s.relay, s.receiver = newRelay(t, s), newReceiver(t, s.host)
	var err error
	s.issuer, err = webtest.StartIssuer(s.host)
	must(t, err)
	defer s.issuer.Close()
	whole := t
	for _, part := range []struct {
		name string
		run  func(*testing.T)
		// needed is whether the scenario ends if it fails.
		needed bool
	}{
		{"the chart installs, and upgrades its CRDs", s.installs, true},
		{"the cluster joins", s.joins, true},
		{"the gateway conforms", s.conforms, false},
		{"a first version is released", func(t *testing.T) { s.startTraefik(t, whole); s.startPrometheus(t, whole); s.releasesFirst(t) }, true},
		{"a good canary fails no request", func(t *testing.T) { s.promotes(t, "v2", undisturbed) }, true},
		{"a bad canary is rolled back", func(t *testing.T) { s.rejects(t, "v3", "v2", undisturbed) }, true},
		{"a good canary outlives the leaders", func(t *testing.T) { s.promotes(t, "v4", s.killLeaders) }, true},
		{"a bad canary outlives the leaders", func(t *testing.T) { s.rejects(t, "v5", "v4", s.killLeaders) }, true},
		{"a canary ends, and drift is repaired, without the hub", func(t *testing.T) { s.promotes(t, "v6", s.loseHub) }, true},
		{"a person signs in to the dashboard", s.servesDashboard, false},
		{"the webhook was notified", s.notified, false},
		{"the builder has no token", s.builderHasNoToken, false},
		{"a push is released through each replica's receiver", s.releasesFromGit, false},
		{"each alert has its metrics", s.alertsHaveMetrics, false},
		{"the cluster renders a chart", rendersChart, false},
		{"a public chart gets a canary, and loses it", s.givesAChartACanary, false},
		{"the credential renews itself", s.renews, false},
		{"a member reaches only its own, until it leaves", s.confinesMembers, false},
		{"a revoked agent says how to recover", s.recovers, false},
		{"leaving and uninstalling keep the workloads", s.uninstalls, false},
	} {
		if !t.Run(part.name, part.run) {
			if s.describe(t); part.needed {
				return
			}
		}
	}
}

func connect(t *testing.T) *site {
	log.SetLogger(logr.Discard())
	s := &site{host: os.Getenv("NODE_IP")}
	if s.host == "" || os.Getenv("KUBECONFIG") == "" {
		t.Fatal("set KUBECONFIG to a cluster that can be thrown away, and NODE_IP to this machine's address as its pods reach it")
	}
	memberConfig, err := config.GetConfig()
	must(t, err)
	s.Client, err = client.New(memberConfig, client.Options{Scheme: wiring.NewScheme()})
	must(t, err)
	s.hubConfig, err = config.GetConfigWithContext(*hubContext)
	must(t, err)
	s.hub, err = client.New(s.hubConfig, client.Options{Scheme: s.Scheme()})
	must(t, err)
	if err := s.Get(t.Context(), client.ObjectKey{Name: system}, &corev1.Namespace{}); !apierrors.IsNotFound(err) {
		t.Fatalf("the cluster must be one that has never had Slipway, but looking for the namespace %s gave: %v", system, err)
	}
	return s
}

// describe logs what a person would look at first.
func (s *site) describe(t *testing.T) {
	for _, line := range []string{
		"get pods,httproutes --all-namespaces --output=wide",
		"get placements,works --all-namespaces --output=wide --context=" + *hubContext,
		"logs --namespace=hub --selector=app.kubernetes.io/name=slipway --all-containers --prefix --tail=30",
		"get rollouts,analysisruns --all-namespaces",
		"logs --namespace=slipway-system --selector=app.kubernetes.io/name=slipway --all-containers --prefix --tail=30",
	} {
		output, _ := exec.Command("kubectl", strings.Fields(line)...).CombinedOutput()
		lines := slices.DeleteFunc(strings.SplitAfter(string(output), "\n"), func(line string) bool { return strings.Contains(line, `"msg":"Starting `) })
		t.Logf("kubectl %s\n%s", line, strings.Join(lines, ""))
	}
}

// command is a program that has been started.
type command struct {
	*exec.Cmd
	t           *testing.T
	out, errOut bytes.Buffer
}

func start(t *testing.T, stdin, program string, args ...string) *command {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 2*waitTimeout)
	t.Cleanup(cancel)
	c := &command{Cmd: exec.CommandContext(ctx, program, args...), t: t}
	c.Stdin, c.Stdout, c.Stderr = strings.NewReader(stdin), &c.out, &c.errOut
	must(t, c.Start())
	return c
}

// exits waits for the command, which must end with that status and have said each of words. It returns standard output.
func (c *command) exits(status int, words ...string) string {
	c.t.Helper()
	err := c.Wait()
	said := c.out.String() + c.errOut.String()
	if c.ProcessState.ExitCode() != status {
		c.t.Fatalf("%s: %v, want exit status %d\n%s", c, err, status, said)
	}
	for _, word := range words {
		if !strings.Contains(said, word) {
			c.t.Errorf("%s did not say %q:\n%s", c, word, said)
		}
	}
	return c.out.String()
}

func slipway(t *testing.T, args ...string) *command {
	t.Helper()
	return start(t, "", filepath.Join(*programs, "slipway"), append(args, "--context="+*hubContext)...)
}

func kubectl(t *testing.T, args ...string) string {
	t.Helper()
	return start(t, "", "kubectl", args...).exits(0)
}

func apply(t *testing.T, manifests string, flags ...string) {
	t.Helper()
	start(t, manifests, "kubectl", append([]string{"apply", "--server-side", "--force-conflicts", "--filename=-"}, flags...)...).exits(0)
}

// file writes text to a new folder, and returns its path.
func file(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	must(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

// testdata reads a file, and replaces each ${NAME} in it by pairs of names and values.
func testdata(t *testing.T, name string, pairs ...string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("test", "cluster", "testdata", name))
	must(t, err)
	for i := 0; i < len(pairs); i += 2 {
		text = bytes.ReplaceAll(text, fmt.Appendf(nil, "${%s}", pairs[i]), []byte(pairs[i+1]))
	}
	return string(text)
}
