package demo_test

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/go-logr/logr"
	appsv1 "k8s.io/api/apps/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/slipway/slipway/internal/sandbox/sandboxtest"
)

func TestMain(m *testing.M) {
	log.SetLogger(logr.Discard())
	m.Run()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func prepare(t *testing.T) *sandboxtest.Sandbox {
	t.Helper()
	s, err := sandboxtest.Prepare(t.Context(), sandboxtest.Options{})
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	return s
}

// expectExit runs a command, which must end with that status and say the words in that order.
func expectExit(t *testing.T, cmd *exec.Cmd, status int, words ...string) {
	t.Helper()
	output, err := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != status {
		t.Fatalf("want exit status %d, got %v:\n%s", status, err, output)
	}
	rest := string(output)
	for _, word := range words {
		var found bool
		if _, rest, found = strings.Cut(rest, word); !found {
			t.Fatalf("%q is missing, or out of order:\n%s", word, output)
		}
	}
}

// expectNoProcessIn asks the system for processes that were started from inside dir.
func expectNoProcessIn(t *testing.T, dir string) {
	t.Helper()
	output, err := exec.Command("ps", "-A", "-ww", "-o", "args=").Output()
	must(t, err)
	for line := range strings.Lines(string(output)) {
		if strings.HasPrefix(line, dir+"/") {
			t.Errorf("a process is left: %s", line)
		}
	}
}

func TestTheDemoTellsItsStoryAndLeavesNothing(t *testing.T) {
	t.Parallel()
	binary, err := sandboxtest.Binary(t.Context())
	must(t, err)
	cmd := exec.CommandContext(t.Context(), binary, "demo")
	cmd.Dir = t.TempDir() // It needs no checkout.
	cmd.Env = append(os.Environ(), "TMPDIR="+cmd.Dir)
	expectExit(t, cmd, 0,
		"$ slipway release shop -f examples/shop/v1", "Release 1 succeeded on 3 clusters",
		"$ slipway release shop -f examples/shop/v2", "failed on prod-eu", "every container needs a memory limit",
		"back on release 1", "passed stage staging, and prod-eu refused it",
		"$ slipway history shop", "staging  2/2    example.com/shop:1.0  settings (theme=plain)\n")

	expectNoProcessIn(t, cmd.Dir)
	if entries, err := os.ReadDir(cmd.Dir); err != nil || len(entries) > 0 {
		t.Errorf("the demo left %v (%v)", entries, err)
	}
}

func TestKeepLeavesTheFleetRunningOnTheFirstVersion(t *testing.T) {
	t.Parallel()
	s := prepare(t)
	expectExit(t, s.Command(t.Context(), "demo", "--keep"), 0, "export KUBECONFIG=", s.Kubeconfig())
	expectExit(t, s.Command(t.Context(), "demo"), 2, "holds a sandbox already")

	// Staging took the second version, and so was written three times.
	for member, generation := range map[string]int64{"staging": 3, "prod-eu": 1, "prod-us": 1} {
		config, err := s.Config(member)
		must(t, err)
		admin, err := client.New(config, client.Options{})
		must(t, err)
		var shop appsv1.Deployment
		must(t, admin.Get(t.Context(), client.ObjectKey{Namespace: "shop", Name: "shop"}, &shop))
		if containers := shop.Spec.Template.Spec.Containers; len(containers) != 1 || containers[0].Image != "example.com/shop:1.0" || shop.Generation < generation {
			t.Errorf("%s runs %+v, in generation %d", member, containers, shop.Generation)
		}
	}
}

func TestCtrlCLeavesNoProcessEvenWithKeep(t *testing.T) {
	t.Parallel()
	s := prepare(t)
	cmd := s.Command(t.Context(), "demo", "--keep")
	pipe, err := cmd.StdoutPipe()
	must(t, err)
	cmd.Stderr = cmd.Stdout
	must(t, cmd.Start())
	var said strings.Builder
	output := io.TeeReader(pipe, &said)
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if strings.HasPrefix(lines.Text(), "Releasing") {
			must(t, cmd.Process.Signal(os.Interrupt))
			break
		}
	}
	_, err = io.Copy(io.Discard, output)
	must(t, err)
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != 1 || !strings.HasSuffix(said.String(), "slipway-sandbox: interrupted\n") {
		t.Errorf("got %v:\n%s", err, said.String())
	}
	expectNoProcessIn(t, s.Dir)
}
