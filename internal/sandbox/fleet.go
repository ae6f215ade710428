package sandbox

import (
	"context"
	"fmt"
	"io"
	"log"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	coordinationv1 "k8s.io/api/coordination/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/slipway/slipway/internal/sandbox/cloud"
	"github.com/slipway/slipway/internal/sandbox/folder"
	"github.com/slipway/slipway/internal/sandbox/node"
	"github.com/slipway/slipway/internal/sandbox/supervisor"
)

// fleet starts the components of a sandbox in order. Every step can be repeated,
// so the same code makes a fleet, resumes one, and completes one that is running.
type fleet struct {
	dir        folder.Folder
	record     folder.Record
	supervisor *supervisor.Client
	clusters   map[string]*cluster
	// began separates the heartbeats of this start from those in the stored data.
	began time.Time
	// wasRunning names the clusters that had processes by then.
	wasRunning sets.Set[string]
	progress   *log.Logger
}

func newFleet(ctx context.Context, dir folder.Folder, client *supervisor.Client, progress io.Writer) (*fleet, error) {
	record, err := dir.Read()
	if err != nil {
		return nil, err
	}
	processes, err := client.Processes(ctx)
	if err != nil {
		return nil, err
	}
	f := &fleet{
		dir: dir, record: record, supervisor: client, progress: log.New(progress, "", 0),
		clusters: map[string]*cluster{}, began: time.Now(), wasRunning: sets.New[string](),
	}
	for _, p := range processes {
		f.wasRunning.Insert(p.Cluster)
	}
	for _, c := range record.Clusters() {
		if f.clusters[c.Name], err = connect(dir, c); err != nil {
			return nil, fmt.Errorf("making a client for %s: %w", c.Name, err)
		}
	}
	return f, nil
}

// up starts everything, installs the manifests, and waits for the whole fleet.
func (f *fleet) up(ctx context.Context, m manifests) error {
	group, ctx := errgroup.WithContext(ctx)
	hubStarted := sync.OnceValue(func() error { return f.startHub(ctx, m.hub) })
	group.Go(hubStarted)
	for _, member := range f.record.Members {
		group.Go(func() error {
			c := f.clusters[member.Name]
			if err := f.startMember(ctx, c, m.member); err != nil {
				return err
			}
			if err := hubStarted(); err != nil {
				return err
			}
			return f.joinHub(ctx, c)
		})
	}
	return group.Wait()
}

// resume starts one cluster, and waits for what the other running clusters allow.
func (f *fleet) resume(ctx context.Context, stopped folder.Cluster) error {
	if stopped.IsHub() {
		if err := f.startHub(ctx, nil); err != nil {
			return err
		}
		group, ctx := errgroup.WithContext(ctx)
		for _, member := range f.record.Members {
			if f.wasRunning.Has(member.Name) {
				group.Go(func() error { return f.joinHub(ctx, f.clusters[member.Name]) })
			}
		}
		return group.Wait()
	}
	member := f.clusters[stopped.Name]
	if err := f.startMember(ctx, member, nil); err != nil {
		return err
	}
	if f.wasRunning.Has(folder.Hub) {
		return f.joinHub(ctx, member)
	}
	return f.startAgent(ctx, member)
}

func (f *fleet) startHub(ctx context.Context, objects objectList) error {
	hub := f.clusters[folder.Hub]
	if err := f.startControlPlane(ctx, hub, objects); err != nil {
		return err
	}
	if err := f.serveRepositories(ctx); err != nil {
		return err
	}
	return f.supervisor.Run(ctx, hub.Name, folder.SlipwayBuilder, folder.SlipwayHub)
}

func (f *fleet) startMember(ctx context.Context, member *cluster, objects objectList) error {
	if err := f.startControlPlane(ctx, member, objects); err != nil {
		return err
	}
	if err := member.createIfMissing(ctx, cloud.DefaultStorageClass()); err != nil {
		return fmt.Errorf("%s: making the default StorageClass: %w", member.Name, err)
	}
	if err := f.supervisor.Run(ctx, member.Name, folder.Scheduler, folder.Node); err != nil {
		return err
	}
	return f.startGateway(ctx, member)
}

func (f *fleet) startControlPlane(ctx context.Context, c *cluster, objects objectList) error {
	if err := f.supervisor.Run(ctx, c.Name, folder.APIServer); err != nil {
		return err
	}
	if err := f.await(ctx, c, "the API server", c.serving); err != nil {
		return err
	}
	f.report(c, "Kubernetes is serving at "+c.Server())
	if err := f.install(ctx, c, objects); err != nil {
		return err
	}
	// After the CRDs: the garbage collector looks for new kinds only twice a minute.
	return f.supervisor.Run(ctx, c.Name, folder.ControllerManager)
}

// joinHub makes a member known to the hub, runs its agent, and waits until it can take a release.
func (f *fleet) joinHub(ctx context.Context, member *cluster) error {
	hub := f.clusters[folder.Hub]
	if err := hub.register(ctx, member.Cluster); err != nil {
		return fmt.Errorf("making the MemberCluster %s: %w", member.Name, err)
	}
	err := f.await(ctx, member, "the hub to admit it", func(ctx context.Context) error {
		return hub.client.Get(ctx, agentLease(member.Name), &coordinationv1.Lease{})
	})
	if err != nil {
		return err
	}
	if err := f.startAgent(ctx, member); err != nil {
		return err
	}
	err = f.await(ctx, member, "the agent", func(ctx context.Context) error { return hub.seesReady(ctx, member.Name, f.began) })
	if err != nil {
		return err
	}
	f.report(member, "ready")
	return nil
}

// startAgent runs a member's agent, and waits for the parts of the member that do not need the hub.
func (f *fleet) startAgent(ctx context.Context, member *cluster) error {
	if err := f.supervisor.Run(ctx, member.Name, folder.SlipwayAgent); err != nil {
		return err
	}
	since := f.began
	if f.wasRunning.Has(member.Name) {
		// Its next heartbeat may be ten seconds away, and the last will do.
		since = since.Add(-node.LeaseDuration)
	}
	if err := f.await(ctx, member, "the node", func(ctx context.Context) error { return member.runsPods(ctx, since) }); err != nil {
		return err
	}
	return f.awaitGateway(ctx, member)
}

func (f *fleet) report(c *cluster, message string) {
	f.progress.Printf("%5.1fs  %s: %s", time.Since(f.began).Seconds(), c.Name, message)
}
