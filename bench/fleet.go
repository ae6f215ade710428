package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/internal/controller/wiring"
	"github.com/slipway/slipway/internal/sandbox/folder"
	"github.com/slipway/slipway/internal/sandbox/sandboxtest"
)

// concurrency is how many requests the benchmarks have in flight at one server.
const concurrency = 16

// fleet is a sandbox that runs the program under measurement.
type fleet struct {
	*sandboxtest.Sandbox
	program string
	hub     cluster
	members []cluster
	// scratch is a temporary folder that is deleted with the fleet.
	scratch string
}

// cluster is the administrator's access to one API server.
type cluster struct {
	client.WithWatch
	name   string
	config *rest.Config
	// paths reads what is not an object, such as /metrics.
	paths rest.Interface
}

// onFleet starts a new sandbox, and calls use once the sandbox is idle.
func (b *bench) onFleet(ctx context.Context, options sandboxtest.Options, use func(*fleet)) {
	options.Slipway = b.slipway
	f := &fleet{Sandbox: mustGet(sandboxtest.Launch(ctx, options)), program: b.slipway}
	err := attempt(func() {
		f.scratch, f.hub = mustGet(os.MkdirTemp("", "slipway-bench-")), f.connect(folder.Hub)
		for _, name := range options.Members {
			f.members = append(f.members, f.connect(name))
		}
		waitUntilIdle(ctx)
		use(f)
	})
	must(errors.Join(err, f.Close(), os.RemoveAll(f.scratch)))
}

func (f *fleet) connect(name string) cluster {
	config := mustGet(f.Config(name))
	config.WarningHandler = rest.NoWarnings{}
	objects, objectsErr := client.NewWithWatch(config, client.Options{Scheme: wiring.NewScheme(), FieldOwner: "bench"})
	paths, pathsErr := discovery.NewDiscoveryClientForConfig(config)
	mustDo(errors.Join(objectsErr, pathsErr), "connecting to %s", name)
	return cluster{objects, name, config, paths.RESTClient()}
}

// slipway runs a command to its end.
func (f *fleet) slipway(ctx context.Context, args ...string) {
	cmd := exec.CommandContext(ctx, f.program, append(args, "--kubeconfig", f.Kubeconfig())...)
	if output, err := cmd.CombinedOutput(); err != nil {
		must(fmt.Errorf("slipway %s: %w\n%s", args[0], err, output))
	}
}

// file writes a scratch file, and returns its path.
func (f *fleet) file(name, text string) string {
	path := filepath.Join(f.scratch, name)
	must(os.WriteFile(path, []byte(text), 0o600))
	return path
}

// onMembers runs a task on all members at once.
func (f *fleet) onMembers(ctx context.Context, task func(context.Context, cluster)) {
	forEach(ctx, len(f.members), func(ctx context.Context, i int) { task(ctx, f.members[i]) })
}

// forEach runs tasks 0 to n-1 concurrently, until one fails.
func forEach(ctx context.Context, n int, task func(ctx context.Context, i int)) {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(concurrency)
	for i := range n {
		group.Go(func() error { return attempt(func() { task(ctx, i) }) })
	}
	must(group.Wait())
}

// alongside runs background for as long as work takes. If background ends first, work is cancelled and fails with its error.
func alongside(ctx context.Context, background, work func(context.Context)) {
	ctx, stop := context.WithCancelCause(ctx)
	var running sync.WaitGroup
	defer running.Wait()
	defer stop(nil)
	running.Go(func() { stop(attempt(func() { background(ctx) })) })
	must(errors.Join(attempt(func() { work(ctx) }), context.Cause(ctx)))
}

// pollUntil polls once a second, so use it only for what is not timed.
func pollUntil(ctx context.Context, what string, isTrue func() bool) {
	mustDo(wait.PollUntilContextCancel(ctx, time.Second, true, func(context.Context) (bool, error) { return isTrue(), nil }), "waiting for %s", what)
}

func sleep(ctx context.Context, duration time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(duration):
		return nil
	}
}
