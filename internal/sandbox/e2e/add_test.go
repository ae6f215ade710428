package e2e_test

import (
	"bytes"
	"slices"
	"strings"
	"sync"
	"testing"

	"k8s.io/cli-runtime/pkg/genericiooptions"

	"github.com/slipway/slipway/internal/cli"
	"github.com/slipway/slipway/internal/sandbox/sandboxtest"
)

// addsMembers adds b and c at once to a sandbox that has one member. They get its release one after the other, once a Freeze has ended.
func addsMembers(t *testing.T, s *sandboxtest.Sandbox) {
	t.Helper()
	onHub := newScope(t, configOf(t, s, hub))
	onHub.namespace = onHub.parse(`{apiVersion: v1, kind: Namespace, metadata: {name: slipway}}`)
	onHub.create(`{apiVersion: slipway.dev/v1alpha1, kind: Placement, metadata: {name: shop}, spec: {strategy: {stages: [{name: all, maxConcurrency: 1}]}}}`)
	var said bytes.Buffer
	manifest := strings.NewReader(`---
{apiVersion: v1, kind: Pod, metadata: {name: web, annotations: {sandbox.slipway.dev/simulate: ready-after=2s}}, spec: {containers: [{name: web, image: web}]}}`)
	args := []string{"release", "shop", "-n", "default", "-f", "-", "--timeout", waitTimeout.String(), "--kubeconfig", s.Kubeconfig()}
	if status := cli.Main(t.Context(), args, genericiooptions.IOStreams{In: manifest, Out: &said, ErrOut: &said}); status != cli.ExitDone {
		t.Fatalf("the release exited with %d:\n%s", status, &said)
	}
	freeze := onHub.create(`{apiVersion: slipway.dev/v1alpha1, kind: Freeze, metadata: {name: sale}, spec: {until: "2100-01-01T00:00:00Z", reason: sale}}`)

	var adding sync.WaitGroup
	adding.Go(func() {
		expectExit(t, s.Command(t.Context(), "add", "b:env=prod", "--crds", "testdata/widgets.yaml"), 0, "b has joined")
	})
	adding.Go(func() { expectExit(t, s.Command(t.Context(), "add", "c"), 0, "c has joined") })
	adding.Wait()
	onHub.expect(onHub.parse(`{apiVersion: slipway.dev/v1alpha1, kind: MemberCluster, metadata: {name: b}}`), "{.metadata.labels.env} "+status("Ready"), "prod True")
	onHub.expect(onHub.parse(`{apiVersion: slipway.dev/v1alpha1, kind: Placement, metadata: {name: shop}}`), "{.status.cause.freeze}", "sale")
	workOf := func(cluster string) *object {
		work := onHub.parse(`{apiVersion: slipway.dev/v1alpha1, kind: Work, metadata: {name: slipway.shop}}`)
		work.SetNamespace("slipway-member-" + cluster)
		return work
	}
	onHub.expectGone(workOf("b"))
	onHub.expectGone(workOf("c"))

	onHub.delete(freeze)
	var created, healthy []string
	for _, cluster := range []string{"b", "c"} {
		onHub.expect(workOf(cluster), "{.status.verdict}", "Healthy")
		created = append(created, onHub.get(workOf(cluster), "{.metadata.creationTimestamp}"))
		healthy = append(healthy, onHub.get(workOf(cluster), `{.status.conditions[?(@.type=="Ready")].lastTransitionTime}`))
	}
	if slices.Max(created) < slices.Min(healthy) {
		t.Errorf("the new clusters started at %v and were healthy at %v, want one after the other", created, healthy)
	}
	must(t, s.Stop(t.Context(), "c"))
}
