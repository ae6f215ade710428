package apply

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"k8s.io/cli-runtime/pkg/genericiooptions"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/cli"
	"github.com/slipway/slipway/internal/verify"
)

// waitTimeout bounds every wait, and exceeds the agent's longest pause between
// tries. Only a failing test reaches it.
const waitTimeout = time.Minute

const noWait = "--wait=false"

// app is one placement. In its manifests, $NS stands for its namespace, which
// also makes the names of cluster-scoped objects unique.
type app struct {
	t                       *testing.T
	name, namespace, tenant string
	flags                   []string
}

func newApp(t *testing.T) app {
	name := fmt.Sprintf("app%04d", apps.Add(1))
	a := app{t: t, name: name, namespace: name, tenant: v1alpha1.DefaultTenant}
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("the agent's log:\n%s", a.log())
		}
	})
	return a
}

// neighbour is another placement in the same namespace.
func (a app) neighbour() app {
	b := newApp(a.t)
	b.namespace = a.namespace
	return b
}

// with adds flags to the app's releases.
func (a app) with(flags ...string) app {
	a.flags = append(flags, a.flags...)
	return a
}

func (a app) withStrategy(strategy string) app {
	return a.with("--placement", a.file(fmt.Sprintf(
		"{apiVersion: slipway.dev/v1alpha1, kind: Placement, metadata: {name: %s}, spec: {strategy: %s}}", a.name, strategy)))
}

func (a app) workName() string { return v1alpha1.WorkName(a.tenant, a.name) }

func (a app) expand(text string) string { return strings.ReplaceAll(text, "$NS", a.namespace) }

func (a app) must(err error) {
	a.t.Helper()
	verify.NoError(a.t, err)
}

func (a app) file(documents ...string) string {
	path := filepath.Join(a.t.TempDir(), "manifests.yaml")
	a.must(os.WriteFile(path, []byte(a.expand("---\n"+strings.Join(documents, "\n---\n"))), 0o600))
	return path
}

// slipway runs a command on the placement, and returns all that it printed.
func (a app) slipway(want int, command string, flags ...string) string {
	a.t.Helper()
	args := append([]string{command, a.name, "--kubeconfig", sandbox.Kubeconfig(), "--tenant", a.tenant}, flags...)
	if !slices.Contains([]string{"status", "history", "resume", "promote", "plan", "approve"}, command) && !slices.Contains(flags, noWait) {
		args = append(args, "--timeout", waitTimeout.String())
	}
	var out, errOut bytes.Buffer
	status := cli.Main(a.t.Context(), args, genericiooptions.IOStreams{In: strings.NewReader(""), Out: &out, ErrOut: &errOut})
	printed := out.String() + errOut.String()
	if status != want {
		a.t.Fatalf("slipway %s exited with %d, want %d:\n%s", command, status, want, printed)
	}
	return printed
}

// sentinel is in every release, for awaitReconcile.
func (a app) sentinel() string { return configMap("sentinel-"+a.name, "state: intact") }

func (a app) submit(want int, manifests []string) string {
	a.t.Helper()
	file := a.file(append([]string{a.sentinel()}, manifests...)...)
	return a.slipway(want, "release", append([]string{"-n", a.namespace, "-f", file, "--allow-prune"}, a.flags...)...)
}

// release must succeed.
func (a app) release(manifests ...string) string {
	a.t.Helper()
	return a.submit(cli.ExitDone, manifests)
}

// releaseFails returns once the release is rejected, and rolled back if it can be.
func (a app) releaseFails(manifests ...string) string {
	a.t.Helper()
	return a.submit(cli.ExitFailed, manifests)
}

// start makes a release, and does not follow it.
func (a app) start(manifests ...string) {
	a.t.Helper()
	a.with(noWait).submit(cli.ExitDone, manifests)
}

func (a app) remove(flags ...string) string {
	a.t.Helper()
	return a.slipway(cli.ExitDone, "remove", append(flags, "--yes")...)
}

func (a app) eventually(check func() error) {
	a.t.Helper()
	verify.Within(waitTimeout)(a.t, check)
}

func (a app) work() (*v1alpha1.Work, error) {
	work := &v1alpha1.Work{}
	return work, hub.Get(a.t.Context(), client.ObjectKey{Namespace: v1alpha1.MemberNamespace(cluster), Name: a.workName()}, work)
}

// awaitReason waits until the cluster gives a reason, with these words, for a release.
func (a app) awaitReason(release int64, reason v1alpha1.Reason, words ...string) {
	a.t.Helper()
	a.eventually(func() error {
		work, err := a.work()
		if err != nil {
			return err
		}
		ready := work.Status.Ready()
		if work.CurrentVerdict() == "" || work.Spec.Release.Number != release || ready.Reason != string(reason) {
			return fmt.Errorf("release %d is %s (%s), want release %d %s", work.Status.Release.Number, ready.Reason, ready.Message, release, reason)
		}
		return a.lacks(ready.Message, words)
	})
}

func (a app) status() string {
	a.t.Helper()
	return a.slipway(cli.ExitDone, "status")
}

func (a app) lacks(text string, words []string) error {
	for _, word := range words {
		if !strings.Contains(text, a.expand(word)) {
			return fmt.Errorf("%q is not in:\n%s", a.expand(word), text)
		}
	}
	return nil
}

func (a app) says(text string, words ...string) {
	a.t.Helper()
	if err := a.lacks(text, words); err != nil {
		a.t.Error(err)
	}
}
