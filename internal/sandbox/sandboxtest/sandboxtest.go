// Package sandboxtest gives tests a running sandbox.
//
// It drives the built slipway-sandbox program instead of linking it, so a test
// binary stays small. The sandbox lives in a temporary folder, and is shut down
// and deleted even if the test binary is killed or times out.
package sandboxtest

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/slipway/slipway/internal/controller/wiring"
	"github.com/slipway/slipway/internal/sandbox/folder"
	"github.com/slipway/slipway/internal/verify"
)

// Options say what sandbox to make.
type Options struct {
	// Members are values of --member, such as "a:env=prod". None means the default three.
	Members []string
	// CRDs are values of --crds.
	CRDs []string
	// Programs are values of --program, such as "shell=/bin/sh".
	Programs []string
	// Slipway is the value of --slipway.
	Slipway string
}

// Sandbox is a sandbox that a test owns.
type Sandbox struct {
	// Dir is the sandbox's folder.
	Dir string

	binary   string
	upArgs   []string
	cleanup  *exec.Cmd
	lifeline io.Closer
	// writes holds the Write of each audit line that has been parsed, since tests read a growing log often.
	writes sync.Map
}

// New returns a ready sandbox that is closed when the test ends.
func New(t testing.TB, opts Options) *Sandbox {
	t.Helper()
	s, err := Launch(t.Context(), opts)
	verify.NoError(t, err)
	t.Cleanup(func() { verify.NoError(t, s.Close()) })
	return s
}

// Main is the TestMain of a suite whose tests share one sandbox, which it passes to setUp.
// Such tests mostly wait, so it runs more of them in parallel than there are cores.
func Main(m *testing.M, opts Options, parallel int, setUp func(*Sandbox) error) {
	log.SetLogger(logr.Discard())
	s, err := Launch(context.Background(), opts)
	if err == nil {
		if err = errors.Join(flag.Set("test.parallel", strconv.Itoa(parallel)), setUp(s)); err == nil {
			m.Run() // Its status is the program's when TestMain returns.
		}
		err = errors.Join(err, s.Close())
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// Launch returns a ready sandbox, which the caller must close.
func Launch(ctx context.Context, opts Options) (*Sandbox, error) {
	s, err := Prepare(ctx, opts)
	if err != nil {
		return nil, err
	}
	if err := s.Up(ctx); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// cleanupScript cleans up when its standard input closes, which it does however
// the test binary ends. Before the first `up`, the folder is empty and `down` has nothing to do.
const cleanupScript = `read -r _; [ ! -e "$1/sandbox.json" ] || "$0" down --dir "$1"; status=$?; rm -rf "$1" && exit $status`

// Prepare is Launch without the first Up.
func Prepare(ctx context.Context, opts Options) (*Sandbox, error) {
	binary, err := Binary(ctx)
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "slipway-sandbox-")
	if err != nil {
		return nil, fmt.Errorf("making the sandbox's folder: %w", err)
	}
	s := &Sandbox{Dir: dir, binary: binary, upArgs: []string{"up"}}
	for name, values := range map[string][]string{"--member": opts.Members, "--crds": opts.CRDs, "--program": opts.Programs, "--slipway": {opts.Slipway}} {
		for _, value := range values {
			s.upArgs = append(s.upArgs, name, value)
		}
	}
	s.cleanup = exec.Command("/bin/sh", "-c", cleanupScript, binary, dir)
	// A session of its own, so that what kills the tests spares it.
	s.cleanup.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if s.lifeline, err = s.cleanup.StdinPipe(); err == nil {
		err = s.cleanup.Start()
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("starting the cleanup process: %w", err), os.Remove(dir))
	}
	return s, nil
}

// Close shuts the sandbox down and deletes its folder.
func (s *Sandbox) Close() error {
	if err := errors.Join(s.lifeline.Close(), s.cleanup.Wait()); err != nil {
		return fmt.Errorf("removing the sandbox in %s: %w", s.Dir, err)
	}
	return nil
}

// Up starts or resumes the sandbox, and returns when it is ready. A port may
// change if it was taken meanwhile, so ask for a new Config afterwards.
func (s *Sandbox) Up(ctx context.Context) error { return s.run(ctx, s.upArgs...) }

// Down ends every process, and keeps the data.
func (s *Sandbox) Down(ctx context.Context) error { return s.run(ctx, "down") }

// Stop takes a member, or the hub, away.
func (s *Sandbox) Stop(ctx context.Context, cluster string) error { return s.run(ctx, "stop", cluster) }

// Start brings a cluster back, and returns when it is ready.
func (s *Sandbox) Start(ctx context.Context, cluster string) error {
	return s.run(ctx, "start", cluster)
}

// Command returns a slipway-sandbox command line for this sandbox.
func (s *Sandbox) Command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, s.binary, args...)
	cmd.Args = append(cmd.Args, "--dir", s.Dir)
	return cmd
}

func (s *Sandbox) run(ctx context.Context, args ...string) error {
	if output, err := s.Command(ctx, args...).CombinedOutput(); err != nil {
		return fmt.Errorf("slipway-sandbox %s: %w\n%s", strings.Join(args, " "), err, output)
	}
	return nil
}

// Kubeconfig is the path of the administrator's kubeconfig. Its contexts are
// named after the clusters, and hub is current.
func (s *Sandbox) Kubeconfig() string { return folder.Folder(s.Dir).Kubeconfig() }

// Config returns the administrator's configuration for a cluster, without a rate limit or warnings.
func (s *Sandbox) Config(cluster string) (*rest.Config, error) {
	return folder.Folder(s.Dir).Config(cluster)
}

// Client returns the administrator's client for a cluster.
func (s *Sandbox) Client(cluster string) (client.Client, error) {
	config, err := s.Config(cluster)
	if err != nil {
		return nil, err
	}
	return client.New(config, client.Options{Scheme: wiring.NewScheme()})
}

// Gateway returns the URL of a member's Gateway.
func (s *Sandbox) Gateway(member string) (string, error) {
	record, err := folder.Folder(s.Dir).Read()
	if err != nil {
		return "", err
	}
	cluster, ok := record.Cluster(member)
	if !ok || cluster.IsHub() {
		return "", fmt.Errorf("the sandbox has no member %q", member)
	}
	return cluster.Gateway(), nil
}

// Repository returns the URL of a Git repository in the sandbox, which it creates if it is missing.
func (s *Sandbox) Repository(ctx context.Context, name string) (string, error) {
	var problem strings.Builder
	cmd := s.Command(ctx, "repo", name)
	cmd.Stderr = &problem
	url, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("slipway-sandbox repo %s: %w\n%s", name, err, &problem)
	}
	return string(bytes.TrimSpace(url)), nil
}

// Receiver returns the URL at which the hub takes push webhooks, without a path.
func (s *Sandbox) Receiver() (string, error) {
	record, err := folder.Folder(s.Dir).Read()
	return "http://" + record.ReceiverAddress(), err
}

// ClusterDir returns the folder with a cluster's logs and its components' kubeconfigs.
func (s *Sandbox) ClusterDir(cluster string) folder.ClusterDir {
	return folder.Folder(s.Dir).ClusterDir(cluster)
}

// Pid returns the process id of a component, such as "hub" or "agent". It fails
// while the component waits to be restarted.
func (s *Sandbox) Pid(cluster string, component folder.Component) (int, error) {
	data, err := os.ReadFile(s.ClusterDir(cluster).Pid(component))
	if err != nil {
		return 0, fmt.Errorf("%s of %s is not running: %w", component, cluster, err)
	}
	return strconv.Atoi(string(bytes.TrimSpace(data)))
}

// Kill sends a component SIGKILL, and returns when the supervisor has started it again.
func (s *Sandbox) Kill(t testing.TB, cluster string, component folder.Component) {
	t.Helper()
	var old int
	eventually := verify.Within(time.Minute)
	eventually(t, func() (err error) {
		old, err = s.Pid(cluster, component)
		return err
	})
	verify.NoError(t, syscall.Kill(old, syscall.SIGKILL))
	eventually(t, func() error {
		if pid, err := s.Pid(cluster, component); err != nil || pid != old {
			return err
		}
		return fmt.Errorf("%s of %s has not been restarted", component, cluster)
	})
}

// Log returns what a component has logged, over all its restarts.
func (s *Sandbox) Log(cluster string, component folder.Component) (string, error) {
	data, err := os.ReadFile(s.ClusterDir(cluster).Log(component))
	return string(data), err
}
