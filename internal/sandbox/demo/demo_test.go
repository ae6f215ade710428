package demo_test

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/slipway/slipway/internal/sandbox/demoservice"
	"github.com/slipway/slipway/internal/sandbox/sandboxtest"
	"github.com/slipway/slipway/internal/verify"
)

var must = verify.NoError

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

func TestTheDemoRunsAndKeepsTheFleet(t *testing.T) {
	s := prepare(t)
	cmd := s.Command(t.Context(), "demo", "--keep")
	cmd.Dir = t.TempDir() // It needs no checkout.
	expectExit(t, cmd, 0,
		"$ slipway release shop -f examples/shop/v1", "Release 1 succeeded on 3 clusters",
		"$ slipway release shop -f examples/shop/v2", "Release 2 succeeded on 3 clusters", "Not one of ",
		"$ slipway release shop -f examples/shop/v3", "failed on prod-us", "back on release 2", "In prod-us, analysis stopped version 3.0",
		"$ slipway history shop", "requests failed, all at the canary in prod-us", "its dashboard is at http://127.0.0.1:", "export KUBECONFIG=", s.Kubeconfig())
	expectDashboard(t, s, `"phase":"RolledBack"`, `"metric":"traffic","phase":"Failed"`)
	expectExit(t, s.Command(t.Context(), "demo"), 2, "holds a sandbox already")

	for _, member := range []string{"staging", "prod-eu", "prod-us"} {
		gateway, err := s.Gateway(member)
		must(t, err)
		response, err := http.Get(gateway)
		must(t, err)
		var answer demoservice.Answer
		if must(t, errors.Join(json.NewDecoder(response.Body).Decode(&answer), response.Body.Close())); answer.Version != "2.0" {
			t.Errorf("%s serves %+v", member, answer)
		}
	}
}

// interrupt presses Ctrl-C once the demo has said a line that starts so.
func interrupt(t *testing.T, cmd *exec.Cmd, line string) {
	t.Helper()
	pipe, err := cmd.StdoutPipe()
	must(t, err)
	cmd.Stderr = cmd.Stdout
	must(t, cmd.Start())
	var said strings.Builder
	output := io.TeeReader(pipe, &said)
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if strings.HasPrefix(lines.Text(), line) {
			must(t, cmd.Process.Signal(os.Interrupt))
			break
		}
	}
	_, err = io.Copy(io.Discard, output)
	must(t, err)
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != 1 || !strings.HasSuffix(said.String(), "slipway-sandbox: interrupted\n") {
		t.Errorf("got %v:\n%s", err, said.String())
	}
}

// expectDashboard asks it about the shop, as its page would.
func expectDashboard(t *testing.T, s *sandboxtest.Sandbox, words ...string) {
	t.Helper()
	address, err := os.ReadFile(s.ClusterDir("hub").DashboardURL())
	must(t, err)
	origin, token, _ := strings.Cut(strings.TrimSpace(string(address)), "/#token=")
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, origin+"/api/tenants/slipway/placements/shop", nil)
	must(t, err)
	request.Header.Set("Authorization", "Bearer "+token)
	response, err := http.DefaultClient.Do(request)
	must(t, err)
	page, err := io.ReadAll(response.Body)
	must(t, err)
	must(t, response.Body.Close())
	for _, word := range words {
		if !strings.Contains(string(page), word) {
			t.Errorf("the dashboard does not show %s:\n%s", word, page)
		}
	}
}

func TestCtrlCLeavesNoProcessEvenWithKeep(t *testing.T) {
	s := prepare(t)
	interrupt(t, s.Command(t.Context(), "demo", "--keep"), "Releasing")
	expectNoProcessIn(t, s.Dir)
}

func TestCtrlCUnderLoadLeavesNoProcessAndNoFolder(t *testing.T) {
	binary, err := sandboxtest.Binary(t.Context())
	must(t, err)
	cmd := exec.CommandContext(t.Context(), binary, "demo")
	cmd.Dir = t.TempDir()
	cmd.Env = append(os.Environ(), "TMPDIR="+cmd.Dir)
	interrupt(t, cmd, "From now on")

	expectNoProcessIn(t, cmd.Dir)
	if entries, err := os.ReadDir(cmd.Dir); err != nil || len(entries) > 0 {
		t.Errorf("the demo left %v (%v)", entries, err)
	}
}
