package sandbox

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/internal/sandbox/folder"
	"github.com/slipway/slipway/internal/sandbox/supervisor"
)

// Options say which sandbox Up brings up.
type Options struct {
	// Dir is the sandbox's folder. It must be missing, empty or a sandbox.
	Dir string
	// Members defaults to those that the sandbox has, or for a new one to folder.DefaultMembers.
	Members []folder.Cluster
	// CRDs are files and folders of manifests to apply to every member.
	CRDs []string
	// Programs are IMAGE=PATH, to add to those that the sandbox has, or IMAGE= to remove one.
	Programs []string
	// Slipway, if set, is a program to run as the hub, the agents and the gateways.
	Slipway string
	// Attached makes a sandbox that Up starts end with the calling process,
	// however that ends, instead of outliving it.
	Attached bool
	// Progress, if set, receives a line for each step.
	Progress io.Writer
}

// Running describes a sandbox that is ready.
type Running struct {
	// Kubeconfig has the contexts hub, which is current, and one per member.
	Kubeconfig string
	// Clusters are the hub, then the members.
	Clusters []folder.Cluster
	// Clients are the administrator's, by the name of the cluster.
	Clients map[string]client.Client
}

// Up makes or resumes a sandbox, and returns when the whole fleet is ready. If
// it fails or is cancelled, no process that it started is left. In a sandbox that
// is running already it starts any stopped cluster, and never shuts down.
func Up(ctx context.Context, opts Options) (Running, error) {
	if opts.Progress == nil {
		opts.Progress = io.Discard
	}
	at, record, err := recordFor(opts)
	if err != nil {
		return Running{}, err
	}
	if opts.Slipway, err = findSlipway(opts.Slipway); err != nil {
		return Running{}, err
	}
	manifests, err := loadManifests(opts.CRDs)
	if err != nil {
		return Running{}, err
	}
	if err := os.MkdirAll(string(at), 0o700); err != nil {
		return Running{}, InputError{err}
	}
	reportPrograms(opts.Progress, record.Programs)
	client, lock, err := supervisor.Find(ctx, at)
	if err != nil {
		return Running{}, err
	}
	if client != nil {
		if opts.Slipway != "" && opts.Slipway != record.Slipway {
			return Running{}, badInput("the sandbox in %s is running with another slipway; run `down` first", at)
		}
		report(opts.Progress, "The sandbox in %s is running already.", at)
		if err := updatePrograms(opts); err != nil {
			return Running{}, err
		}
		return bringUp(ctx, at, client, manifests, opts.Progress)
	}

	launched, err := launch(lock, opts)
	if err != nil {
		return Running{}, err
	}
	var running Running
	if client, lock, err = supervisor.Find(ctx, at); lock != nil {
		err = errors.Join(fmt.Errorf("the supervisor ended as it started%s", logTail(at.SupervisorLog())), lock.Close())
	} else if err == nil {
		running, err = bringUp(ctx, at, client, manifests, opts.Progress)
	}
	if err == nil && !opts.Attached {
		err = launched.Detach()
	}
	if err != nil {
		_, downErr := supervisor.ShutDown(context.WithoutCancel(ctx), at)
		return Running{}, errors.Join(err, downErr)
	}
	return running, nil
}

// recordFor returns the record of the sandbox that the options ask for.
func recordFor(opts Options) (folder.Folder, folder.Record, error) {
	if len(opts.Members) > 0 {
		if err := folder.ValidateMembers(opts.Members); err != nil {
			return "", folder.Record{}, InputError{err}
		}
	}
	at, record, err := open(opts.Dir)
	switch isNew := errors.Is(err, folder.ErrNoSandbox); {
	case isNew && len(opts.Members) == 0:
		record = folder.NewRecord(folder.DefaultMembers())
	case isNew:
		record = folder.NewRecord(opts.Members)
	case err != nil:
		return at, record, err
	case len(opts.Members) > 0 && !folder.SameMembers(opts.Members, record.Members):
		return at, record, badInput("the sandbox in %s has the members %v, not %v; leave out --member to resume it, or use another --dir",
			at, record.Members, opts.Members)
	}
	record.Programs, err = remap(record.Programs, opts.Programs)
	return at, record, err
}

// updatePrograms records the programs of a running sandbox. A node reads them for each new pod.
func updatePrograms(opts Options) error {
	if len(opts.Programs) == 0 {
		return nil
	}
	// Read again: until the supervisor answered, the `up` that started it could write.
	at, record, err := recordFor(opts)
	if err != nil {
		return err
	}
	if err := at.Write(record); err != nil {
		return fmt.Errorf("recording the programs: %w", err)
	}
	return nil
}

// launch prepares the folder, starts a supervisor, and closes the lock.
func launch(lock *supervisor.Lock, opts Options) (_ *supervisor.Launched, err error) {
	defer func() { err = errors.Join(err, lock.Close()) }()
	// Read again: until the lock was ours, another `up` could write.
	at, record, err := recordFor(opts)
	if err != nil {
		return nil, err
	}
	if record.Hub.Port == 0 {
		report(opts.Progress, "Making a sandbox in %s.", at)
	} else {
		report(opts.Progress, "Resuming the sandbox in %s.", at)
	}
	record.Slipway, record.Git.Token = opts.Slipway, cmp.Or(record.Git.Token, rand.Text())
	if err := assignPorts(&record, portIsFree); err != nil {
		return nil, err
	}
	if err := at.Write(record); err != nil {
		return nil, fmt.Errorf("recording the sandbox: %w", err)
	}
	if err := issueCredentials(at, record); err != nil {
		return nil, fmt.Errorf("issuing credentials: %w", err)
	}
	return lock.Launch()
}

func bringUp(ctx context.Context, at folder.Folder, processes *supervisor.Client, m manifests, progress io.Writer) (Running, error) {
	f, err := newFleet(ctx, at, processes, progress)
	if err != nil {
		return Running{}, err
	}
	running := Running{Kubeconfig: at.Kubeconfig(), Clusters: f.record.Clusters(), Clients: map[string]client.Client{}}
	for name, c := range f.clusters {
		running.Clients[name] = c.client
	}
	return running, f.up(ctx, m)
}

// report writes a line of progress. A reader that has gone is no reason to fail.
func report(w io.Writer, format string, args ...any) {
	_, _ = fmt.Fprintf(w, format+"\n", args...)
}
