// Package sources_test releases from real Git and Helm servers to one sandbox. The test that kills
// the hub runs alone. The others run side by side, each with a repository, a Source and Placements of its own.
package sources_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/cli-runtime/pkg/genericiooptions"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/internal/cli"
	"github.com/slipway/slipway/internal/sandbox/sandboxtest"
	"github.com/slipway/slipway/internal/verify"
)

// waitTimeout bounds every wait. Only a failing test reaches it.
const waitTimeout = 3 * time.Minute

var (
	fleet *sandboxtest.Sandbox
	// hub and member are the administrator's clients.
	hub, member client.Client
	names       atomic.Int32
)

var must, eventually = verify.NoError, verify.Within(waitTimeout)

func TestMain(m *testing.M) {
	sandboxtest.Main(m, sandboxtest.Options{Members: []string{"prod:env=prod"}}, 8, func(s *sandboxtest.Sandbox) error {
		var hubErr, memberErr error
		fleet = s
		hub, hubErr = s.Client("hub")
		member, memberErr = s.Client("prod")
		return errors.Join(hubErr, memberErr)
	})
}

// unique makes a name that no test has had, even with -count.
func unique(prefix string) string { return fmt.Sprintf("%s-%03d", prefix, names.Add(1)) }

func manifest(t *testing.T, format string, args ...any) *unstructured.Unstructured {
	t.Helper()
	return &unstructured.Unstructured{Object: verify.YAML[map[string]any](t, fmt.Sprintf(format, args...))}
}

// create creates an object on the hub.
func create(t *testing.T, format string, args ...any) {
	t.Helper()
	must(t, hub.Create(t.Context(), manifest(t, format, args...)))
}

func mergePatch(format string, args ...any) client.Patch {
	return client.RawPatch(types.MergePatchType, fmt.Appendf(nil, format, args...))
}

// slipway runs a command, which must exit with that status, and returns all that it said.
func slipway(t *testing.T, status int, args ...string) string {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), waitTimeout)
	defer cancel()
	var out, errOut strings.Builder
	streams := genericiooptions.IOStreams{In: strings.NewReader(""), Out: &out, ErrOut: &errOut}
	if got := cli.Main(ctx, append([]string{"--kubeconfig", fleet.Kubeconfig()}, args...), streams); got != status {
		t.Fatalf("slipway %s: exit status %d, want %d\n%s%s", strings.Join(args, " "), got, status, &out, &errOut)
	}
	return out.String() + errOut.String()
}

func contains(t *testing.T, text, words string) {
	t.Helper()
	if !strings.Contains(text, words) {
		t.Errorf("%q is not in:\n%s", words, text)
	}
}
