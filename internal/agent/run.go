package agent

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"time"

	"github.com/go-logr/logr"
	"github.com/prometheus/client_golang/prometheus"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/rest"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/agent/credential"
	"github.com/slipway/slipway/internal/agent/mirror"
	"github.com/slipway/slipway/internal/agent/work/plan"
	"github.com/slipway/slipway/internal/controller/monitor"
	"github.com/slipway/slipway/internal/controller/wiring"
)

// Options configure a replica of an agent.
type Options struct {
	// Cluster is the name of its MemberCluster.
	Cluster string
	// Hub is nil for a cluster that has none. Only what Beside adds is then run.
	Hub, Member *rest.Config
	// Joined takes Cluster and Hub from the cluster's credential, whenever it has one.
	Joined        bool
	LeaseDuration time.Duration
	// Lease, if set, is the one on the member that replicas contend for.
	Lease string
	// Metrics, if valid, is where it serves metrics and probes.
	Metrics netip.AddrPort
	// Beside adds the controllers that need no hub.
	Beside func(context.Context, manager.Manager) error
	// AnalysisMetrics comes from the analysis controller, which is among those.
	AnalysisMetrics plan.Metrics
}

// process is what outlasts joining and leaving.
type process struct {
	Options
	log         logr.Logger
	credentials *credential.Source
	ready       wiring.Readiness
}

// Run runs an agent until ctx ends, or it loses the lead.
func Run(ctx context.Context, options Options, log logr.Logger) (err error) {
	p := &process{Options: options, log: log, credentials: credential.NewSource(log)}
	registry := prometheus.NewRegistry()
	registry.MustRegister(credential.NewMetrics(p.credentials))
	monitored, err := monitor.Start(options.Metrics, registry, p.ready.Load, log)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, monitored.Close()) }()
	go returnMemory(ctx)
	if !options.Joined {
		return p.run(ctx, credential.Membership{})
	}

	if err := p.credentials.Follow(ctx, options.Member); err != nil {
		return err
	}
	for err == nil && ctx.Err() == nil {
		membership, during, end := p.credentials.During(ctx)
		if p.Cluster, p.Hub = membership.Cluster, nil; p.Cluster == "" {
			log.Info("This cluster has joined no hub, so only its Rollouts are run; see `slipway join --help`")
		} else {
			log.Info("Following the hub", "server", membership.Server, "cluster", membership.Cluster)
			p.Hub = p.credentials.Config(membership)
		}
		if err = p.run(during, membership); during.Err() != nil {
			err = nil
		}
		end()
	}
	return err
}

// run starts again with empty caches whenever the hub is restored from a backup. membership is zero unless there is a credential to renew.
func (p *process) run(ctx context.Context, membership credential.Membership) error {
	for {
		untilRestored, restored := context.WithCancel(ctx)
		err := p.manage(untilRestored, membership, restored)
		isRestored := untilRestored.Err() != nil && ctx.Err() == nil
		if restored(); !isRestored {
			return err
		}
		p.log.Info("Starting again with empty caches, since the hub has been restored from a backup")
	}
}

// manage runs one manager.
func (p *process) manage(ctx context.Context, membership credential.Membership, hubRestored func()) error {
	copies, err := mirror.Caching()
	if err != nil {
		return err
	}
	ofStages, err := labels.Parse(v1alpha1.SequenceLabel)
	if err != nil {
		return fmt.Errorf("selecting the AnalysisRuns of stages: %w", err)
	}
	mgr, err := wiring.NewElectedManager(p.Member, cache.Options{
		DefaultTransform: cache.TransformStripManagedFields(),
		ByObject:         map[client.Object]cache.ByObject{&corev1.Secret{}: copies, &v1alpha1.AnalysisRun{}: {Label: ofStages}},
	}, p.Lease, p.log)
	if err != nil {
		return err
	}
	if err := p.Beside(ctx, mgr); err != nil {
		return err
	}

	member := wiring.Environment{API: wiring.APIOf(mgr), Clock: clock.RealClock{}, Runner: wiring.Parallel(4)}
	caches := map[wiring.Side]cache.Cache{wiring.Member: mgr.GetCache()}
	var hub wiring.API
	var controllers []wiring.Controller
	if p.Hub != nil {
		if hub, caches[wiring.Hub], err = addHub(mgr, p.Options); err != nil {
			return err
		}
		if controllers, err = controllersOn(mgr, hub, p.Options, hubRestored); err != nil {
			return err
		}
	}
	if p.Hub != nil || p.Joined {
		controllers = append(controllers, mirror.Controller(member, hub, p.Cluster))
	}
	if membership.Cluster != "" {
		controllers = append(controllers, credential.Renewal{Source: p.credentials, Membership: membership, Hub: hub, Member: member.API, Clock: member.Clock}.Controller())
	}
	if err := wiring.Register(ctx, mgr, caches, controllers); err != nil {
		return err
	}
	if err = mgr.Add(&p.ready); err == nil {
		err = mgr.Start(ctx)
	}
	if err != nil {
		return fmt.Errorf("running the agent: %w", err)
	}
	return nil
}
