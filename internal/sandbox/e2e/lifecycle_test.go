package e2e_test

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/internal/sandbox/folder"
	"github.com/slipway/slipway/internal/sandbox/sandboxtest"
)

// processes lists the command lines of a sandbox's processes. It asks the
// system, so that it does not depend on the sandbox's own bookkeeping.
func processes(t *testing.T, s *sandboxtest.Sandbox) []string {
	t.Helper()
	output, err := exec.Command("ps", "-A", "-ww", "-o", "args=").Output()
	must(t, err)
	return slices.DeleteFunc(strings.Split(string(output), "\n"), func(line string) bool {
		return !strings.HasPrefix(line, folder.Folder(s.Dir).Executable())
	})
}

func expectNoProcess(t *testing.T, s *sandboxtest.Sandbox) {
	t.Helper()
	eventually(t, func() error {
		if left := processes(t, s); len(left) > 0 {
			return fmt.Errorf("these processes are left:\n%s", strings.Join(left, "\n"))
		}
		return nil
	})
}

// expectExit runs a command, and checks its exit status and that it says certain words.
func expectExit(t *testing.T, cmd *exec.Cmd, status int, words string) {
	t.Helper()
	output, err := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != status || !strings.Contains(string(output), words) {
		t.Errorf("%v: want status %d and %q, got %v:\n%s", cmd.Args[1:], status, words, err, output)
	}
}

func prepare(t *testing.T) *sandboxtest.Sandbox {
	t.Helper()
	s, err := sandboxtest.Prepare(t.Context(), sandboxtest.Options{Members: []string{member}})
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	return s
}

func TestBadInputChangesNothing(t *testing.T) {
	fresh, occupied := prepare(t), prepare(t)
	notes := filepath.Join(occupied.Dir, "notes.yaml")
	must(t, os.WriteFile(notes, []byte("{apiVersion: v1, kind: ConfigMap, metadata: {name: notes}}"), 0o600))
	for _, tc := range []struct {
		sandbox     *sandboxtest.Sandbox
		args, words string
	}{
		{fresh, "up --member a:env", "not key=value"},
		{fresh, "up --member a --member a", "given twice"},
		{fresh, "up --crds missing.yaml", "missing.yaml"},
		{fresh, "up --crds " + notes, "no CustomResourceDefinition"},
		{fresh, "up --program shop", "not IMAGE=PATH"},
		{fresh, "up --program shop=a --program docker.io/shop=b", "given twice"},
		{fresh, "up --slipway " + notes, "permission denied"},
		{fresh, "up --version", "unknown flag"},
		{fresh, "sideways", "unknown command"},
		{fresh, "down", "there is no sandbox"},
		{fresh, "stop", "the name of one cluster"},
		{occupied, "up", "not a sandbox"},
		{shared, "up --member b", "has the members [a:env=test,region=north]"},
		{shared, "up --slipway /bin/sh", "run `down` first"},
		{fresh, "add b", "there is no sandbox"},
		{shared, "add", "takes one member"},
		{shared, "add b:env", "not key=value"},
		{shared, "add hub", "reserved"},
		{shared, "add a:env=other", `already has a cluster "a"`},
		{shared, "add b --crds missing.yaml", "missing.yaml"},
		{shared, "start b", "it has hub, a"},
	} {
		expectExit(t, tc.sandbox.Command(t.Context(), strings.Fields(tc.args)...), 2, tc.words)
	}
	for dir, want := range map[string]int{fresh.Dir: 0, occupied.Dir: 1} {
		if entries, err := os.ReadDir(dir); err != nil || len(entries) != want {
			t.Errorf("%s now holds %v (%v)", dir, entries, err)
		}
	}
}

func TestKilledProcessesComeBackAndTheNodeRewritesNothing(t *testing.T) {
	s := inMember(t)
	s.expect(s.deployment("steady", 3), "{.status.availableReplicas}", "3")
	s.expect(s.pod("unready", "never-ready"), "{.status.phase}", "Running")
	killed := time.Now()

	shared.Kill(t, hub, folder.SlipwayHub)
	shared.Kill(t, member, folder.SlipwayAgent)
	shared.Kill(t, member, folder.Node)
	// By the time this pod is ready, the new node has looked at all the older ones.
	s.expect(s.pod("marker", "ready-after=1s"), status("Ready"), "True")

	writes, err := shared.Writes(member)
	must(t, err)
	for _, w := range writes {
		if w.Time.After(killed) && strings.HasPrefix(w.User, "system:node:") && w.Name != "marker" && w.Code != http.StatusConflict {
			t.Errorf("the restarted node wrote %+v", w)
		}
	}
}

func TestStopAndStart(t *testing.T) {
	s := inMember(t)
	kept := s.create(`{apiVersion: v1, kind: ConfigMap, metadata: {name: kept}}`)
	all := len(processes(t, shared))

	must(t, shared.Stop(t.Context(), member))
	if left := processes(t, shared); len(left) != 5 {
		t.Errorf("want the supervisor and the hub's four processes, got:\n%s", strings.Join(left, "\n"))
	}
	if _, err := s.read(kept, ""); err == nil {
		t.Error("a stopped member answers")
	}

	// A member starts without the hub, and the hub then finds it.
	must(t, shared.Stop(t.Context(), hub))
	expectExit(t, shared.Command(t.Context(), "add", "b"), 1, "the hub is stopped")
	must(t, shared.Start(t.Context(), member))
	s.get(kept, "")
	s.expect(s.pod("after", "ready-after=0s"), status("Ready"), "True")
	must(t, shared.Start(t.Context(), hub))
	if now := processes(t, shared); len(now) != all {
		t.Errorf("want %d processes again, got:\n%s", all, strings.Join(now, "\n"))
	}
	expectExit(t, shared.Command(t.Context(), "up"), 0, "running already")
}

func TestUpResumesAfterTheSupervisorIsKilled(t *testing.T) {
	s, onHub := inMember(t), newScope(t, configOf(t, shared, hub))
	kept := s.create(`{apiVersion: v1, kind: ConfigMap, metadata: {name: kept}}`)
	cluster := onHub.parse(`{apiVersion: slipway.dev/v1alpha1, kind: MemberCluster, metadata: {name: %s}}`, member)
	must(t, onHub.client.Patch(t.Context(), cluster, client.RawPatch(types.MergePatchType, []byte(`{"metadata":{"labels":{"env":"edited"}}}`))))
	hubAddress := strings.TrimPrefix(configOf(t, shared, hub).Host, "https://")

	text, err := os.ReadFile(folder.Folder(shared.Dir).SupervisorPid())
	must(t, err)
	pid, err := strconv.Atoi(strings.TrimSpace(string(text)))
	must(t, err)
	must(t, syscall.Kill(pid, syscall.SIGKILL))
	expectNoProcess(t, shared)
	expectExit(t, shared.Command(t.Context(), "start", member), 1, "is down")

	var otherProgram net.Listener
	eventually(t, func() (err error) {
		otherProgram, err = net.Listen("tcp", hubAddress)
		return err
	})
	defer func() { must(t, otherProgram.Close()) }()
	expectExit(t, shared.Command(t.Context(), "up"), 0, "Resuming")

	s.get(kept, "") // with the old credential, at the old port
	onHub = newScope(t, configOf(t, shared, hub))
	if got, want := onHub.get(cluster, "{.metadata.labels.env} {.metadata.labels.region} "+status("Ready")), "edited north True"; got != want {
		t.Errorf("the MemberCluster has %q, want %q", got, want)
	}
}

func TestSecondSandboxFromAProgramThatIsDeleted(t *testing.T) {
	second := prepare(t)
	up := second.Command(t.Context(), "up", "--member", member)
	program := filepath.Join(t.TempDir(), "go-run")
	must(t, exec.Command("cp", up.Path, program).Run())
	up.Path = program
	expectExit(t, up, 0, "The fleet is ready")
	must(t, os.Remove(program))

	addsMembers(t, second)
	mine := newScope(t, configOf(t, second, "b"))
	if _, err := inMember(t).read(mine.namespace.DeepCopy(), ""); err == nil {
		t.Error("the two sandboxes share a namespace")
	}
	must(t, second.Stop(t.Context(), "b"))
	must(t, second.Start(t.Context(), "b"))
	mine.get(mine.namespace, "")

	must(t, second.Down(t.Context()))
	if left := processes(t, second); len(left) > 0 {
		t.Errorf("after down, these are left:\n%s", strings.Join(left, "\n"))
	}
	expectExit(t, second.Command(t.Context(), "down"), 0, "down already")

	t.Run("a failed start says why and leaves nothing", func(t *testing.T) {
		must(t, os.WriteFile(second.ClusterDir(member).ServiceAccountKey(), []byte("damaged"), 0o600))
		expectExit(t, second.Command(t.Context(), "up"), 1, "service-account.key")
		if left := processes(t, second); len(left) > 0 {
			t.Errorf("these are left:\n%s", strings.Join(left, "\n"))
		}
	})
}

func TestEndingUpEarlyLeavesNothing(t *testing.T) {
	for _, signal := range []os.Signal{os.Interrupt, os.Kill} {
		t.Run(signal.String(), func(t *testing.T) {
			s := prepare(t)
			up := s.Command(t.Context(), "up", "--member", member)
			must(t, up.Start())
			eventually(t, func() error {
				_, err := s.Pid(member, folder.APIServer)
				return err
			})
			must(t, up.Process.Signal(signal))
			if _, failed := errors.AsType[*exec.ExitError](up.Wait()); !failed {
				t.Error("up reported success")
			}
			expectNoProcess(t, s)
		})
	}
}

func TestDeletingTheFolderEndsTheSandbox(t *testing.T) {
	s := prepare(t)
	up := s.Command(t.Context(), "up", "--member", member)
	must(t, up.Start())
	eventually(t, func() error {
		_, err := s.Pid(member, folder.APIServer)
		return err
	})
	// Suspended, so that it is not `up` that notices.
	must(t, up.Process.Signal(syscall.SIGSTOP))
	eventually(t, func() error { return os.RemoveAll(s.Dir) })
	expectNoProcess(t, s)
	must(t, up.Process.Signal(syscall.SIGCONT))
	if err := up.Wait(); err == nil {
		t.Error("up reported success")
	}
}
