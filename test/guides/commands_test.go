package guides_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"sync"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/slipway/slipway/internal/sandbox/sandboxtest"
)

// timeout bounds each step. Only a failing test reaches it.
const timeout = 2 * time.Minute

var (
	// setUp has the commands that the Makefile and the shared sandbox replace.
	setUp = []string{"make build", "slipway-sandbox up", "slipway-sandbox down", "rm -r .slipway-sandbox"}
	// readOnly matches the commands that a reader repeats until the fleet has caught up.
	readOnly = regexp.MustCompile(`^(slipway (why|status|clusters|sources)|kubectl --context \S+ (get|logs))\b`)
)

func TestCommands(t *testing.T) {
	bin := os.Getenv("SLIPWAY_BIN")
	if bin == "" {
		t.Skip("SLIPWAY_BIN does not name the folder with the built programs; run `make test-guides`")
	}
	fleet := sandboxtest.New(t, sandboxtest.Options{})
	// The pages run side by side. One that stops a cluster first waits until it is alone.
	var clusters sync.RWMutex
	for _, page := range []string{
		"docs/tutorial.md", "docs/guides/release-from-ci.md", "docs/guides/add-a-canary.md",
		"docs/guides/take-over-an-application.md", "docs/guides/stuck-release.md",
	} {
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			steps, terminal := stepsOf(t, page), newTerminal(t, bin, fleet)
			if len(steps) == 0 {
				t.Fatal("the page has no commands")
			}
			outage := slices.IndexFunc(steps, func(s step) bool { return s.command == "slipway-sandbox stop prod-us" })
			if outage < 0 {
				outage = len(steps)
			}
			terminal.follow(clusters.RLocker(), steps[:outage])
			if outage < len(steps) {
				terminal.follow(&clusters, steps[outage:])
			}
		})
	}
}

// terminal is a reader's shell, in a folder that looks like a checkout with a running sandbox.
type terminal struct {
	t   *testing.T
	dir string
	env []string
}

func newTerminal(t *testing.T, bin string, fleet *sandboxtest.Sandbox) terminal {
	dir := t.TempDir()
	must(t, os.CopyFS(filepath.Join(dir, "examples"), os.DirFS(filepath.Join(root, "examples"))))
	must(t, os.Symlink(fleet.Dir, filepath.Join(dir, ".slipway-sandbox")))
	must(t, os.WriteFile(filepath.Join(dir, "variables"), nil, 0o600))
	return terminal{t, dir, []string{"HOME=" + dir, "TMPDIR=" + dir, "PATH=" + bin + ":" + os.Getenv("PATH"), "KUBECONFIG=" + fleet.Kubeconfig()}}
}

// follow holds the lock while it runs the steps.
func (term terminal) follow(lock sync.Locker, steps []step) {
	lock.Lock()
	defer lock.Unlock()
	for _, s := range steps {
		if slices.Contains(setUp, s.command) {
			continue
		}
		started := time.Now()
		output, err := term.perform(s)
		if err != nil {
			term.t.Fatalf("$ %s\n%s\n%v", s.command, output, err)
		}
		term.t.Logf("$ %s  # %.1f s\n%s", s.command, time.Since(started).Seconds(), output)
	}
}

// perform returns what a step printed, and an error if that or its exit status is not as the page shows.
func (term terminal) perform(s step) (output []byte, mismatch error) {
	attempt := func() {
		ctx, cancel := context.WithTimeout(term.t.Context(), timeout)
		defer cancel()
		cmd := term.command(ctx, `trap 'export -p > ~/variables' EXIT; `+s.command)
		output, mismatch = cmd.CombinedOutput()
		if status := cmd.ProcessState.ExitCode(); status != s.status {
			mismatch = errors.Join(fmt.Errorf("want exit status %d, got %d", s.status, status), mismatch)
		} else {
			mismatch = s.checkOutput(string(output))
		}
	}
	if s.background {
		log := term.start(s.command)
		attempt = func() {
			if output, mismatch = os.ReadFile(log); mismatch == nil {
				mismatch = s.checkOutput(string(output))
			}
		}
	}
	// A timeout leaves the last mismatch, which says more than the timeout itself.
	_ = wait.PollUntilContextTimeout(term.t.Context(), 500*time.Millisecond, timeout, true, func(context.Context) (bool, error) {
		attempt()
		return mismatch == nil || !s.background && !readOnly.MatchString(s.command), nil
	})
	return output, mismatch
}

// start runs a program until the test ends, and returns the path of its output.
func (term terminal) start(line string) string {
	log, err := os.CreateTemp(term.dir, "output")
	must(term.t, err)
	cmd := term.command(term.t.Context(), "exec "+line)
	cmd.Stdout, cmd.Stderr = log, log
	must(term.t, cmd.Start())
	must(term.t, log.Close())
	term.t.Cleanup(func() {
		if err := cmd.Wait(); cmd.ProcessState.Exited() {
			term.t.Errorf("%s ended before the page did: %v", line, err)
		}
	})
	return log.Name()
}

// command runs a line in a new shell, which has the variables and the working directory that the last one left.
func (term terminal) command(ctx context.Context, line string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "bash", "-c", `source ~/variables; cd "$PWD"; set -o allexport -o pipefail; `+line)
	cmd.Dir, cmd.Env, cmd.WaitDelay = term.dir, term.env, time.Second
	return cmd
}
