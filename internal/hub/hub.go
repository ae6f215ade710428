// Package hub runs the controllers of the hub cluster. It never connects to a member cluster.
package hub

import (
	"context"
	"errors"
	"fmt"
	"net/netip"

	"github.com/go-logr/logr"
	"github.com/prometheus/client_golang/prometheus"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/rest"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/builder"
	"github.com/slipway/slipway/internal/content"
	"github.com/slipway/slipway/internal/controller/monitor"
	"github.com/slipway/slipway/internal/controller/wiring"
	"github.com/slipway/slipway/internal/hub/announce"
	"github.com/slipway/slipway/internal/hub/collector"
	"github.com/slipway/slipway/internal/hub/commitstatus"
	statuses "github.com/slipway/slipway/internal/hub/commitstatus/plan"
	"github.com/slipway/slipway/internal/hub/diffs"
	"github.com/slipway/slipway/internal/hub/githost"
	"github.com/slipway/slipway/internal/hub/hubwatch"
	"github.com/slipway/slipway/internal/hub/link"
	"github.com/slipway/slipway/internal/hub/membership"
	"github.com/slipway/slipway/internal/hub/metrics"
	"github.com/slipway/slipway/internal/hub/receiver"
	"github.com/slipway/slipway/internal/hub/release"
	"github.com/slipway/slipway/internal/hub/sources"
	"github.com/slipway/slipway/internal/hub/tenancy"
	"github.com/slipway/slipway/internal/hub/webhook"
)

// Controllers declares all of the hub's controllers.
func Controllers(env wiring.Environment, objects release.HubObjects) []wiring.Controller {
	others := []wiring.Controller{membership.Controller(env), tenancy.Controller(env), collector.Controller(env)}
	return append(others, release.Controllers(env, objects)...)
}

// dropChunkData keeps the payload of releases out of the hub's memory.
func dropChunkData(object any) (any, error) {
	if secret, ok := object.(*corev1.Secret); ok {
		secret.ManagedFields = nil
		if secret.Labels[content.RoleLabel] == content.RoleChunk {
			secret.Data = nil
		}
	}
	return object, nil
}

// dropDiffResult keeps answers that were given out of the hub's memory.
func dropDiffResult(object any) (any, error) {
	if request, ok := object.(*v1alpha1.DiffRequest); ok {
		request.ManagedFields, request.Status.Result = nil, nil
	}
	return object, nil
}

// Options configure a replica of the hub.
type Options struct {
	Cluster *rest.Config
	// Lease, if set, is the one that replicas use for leader election.
	Lease string
	// Metrics, if valid, is where it serves metrics and probes.
	Metrics netip.AddrPort
	// Webhook is nil if there is none.
	Webhook *webhook.Webhook
	// Diff answers DiffRequests.
	Diff diffs.Answer
	// Receiver, if valid, is where it takes push webhooks.
	Receiver netip.AddrPort
	// Builder fetches and builds Sources.
	Builder builder.Builder
	// Dashboard is what Events, the webhook and commit statuses link to.
	Dashboard link.Dashboard
}

// Run runs the hub until ctx ends, or it loses the leader election. It restarts whenever its data may have been restored.
func Run(ctx context.Context, options Options, log logr.Logger) error {
	live, err := client.New(options.Cluster, client.Options{Scheme: wiring.NewScheme()})
	if err != nil {
		return fmt.Errorf("connecting to %s: %w", options.Cluster.Host, err)
	}
	for watcher := (restoreWatcher{live}); ctx.Err() == nil; watcher.awaitServer(ctx) {
		if err = run(ctx, options, watcher, log); !errors.Is(err, errMayBeRestored) {
			return err
		}
		log.Info("Dropping all that is cached, to start afresh", "cause", err.Error())
	}
	return nil
}

func run(ctx context.Context, options Options, watcher restoreWatcher, log logr.Logger) (err error) {
	isContent, contentErr := labels.Parse(content.RoleLabel)
	isRecord, recordErr := labels.Parse(statuses.RecordLabel)
	if err := errors.Join(contentErr, recordErr); err != nil {
		return fmt.Errorf("selecting what to cache: %w", err)
	}
	caching := cache.Options{
		DefaultTransform: cache.TransformStripManagedFields(),
		ByObject: map[client.Object]cache.ByObject{
			&corev1.Secret{}:         {Label: isContent, Transform: dropChunkData},
			&v1alpha1.DiffRequest{}:  {Transform: dropDiffResult},
			&corev1.ConfigMap{}:      {Label: isRecord},
			&corev1.Event{}:          {Label: labels.SelectorFromSet(labels.Set{v1alpha1.AnnouncementLabel: "true"})},
			&corev1.ServiceAccount{}: {Field: fields.OneTermEqualSelector("metadata.name", v1alpha1.MemberServiceAccount)},
			&coordinationv1.Lease{}:  {Field: fields.OneTermEqualSelector("metadata.name", v1alpha1.LeaseName)},
		},
	}
	mgr, err := wiring.NewElectedManager(options.Cluster, caching, options.Lease, log)
	if err != nil {
		return err
	}
	objects, metadataErr := metadata.NewForConfigAndClient(mgr.GetConfig(), mgr.GetHTTPClient())
	served, discoveryErr := discovery.NewDiscoveryClientForConfigAndClient(mgr.GetConfig(), mgr.GetHTTPClient())
	if err := errors.Join(metadataErr, discoveryErr); err != nil {
		return fmt.Errorf("connecting to the hub: %w", err)
	}
	env := wiring.Environment{API: wiring.APIOf(mgr), Clock: clock.RealClock{}, Runner: wiring.Parallel(16)}

	var ready wiring.Readiness
	registry := prometheus.NewRegistry()
	registry.MustRegister(metrics.New(mgr.GetCache(), ready.Load))
	var deliver announce.Deliver
	if options.Webhook != nil {
		deliver = options.Webhook.Deliver
		registry.MustRegister(options.Webhook)
	}
	controllers := append(Controllers(env, hubwatch.New(objects, served, mgr.GetRESTMapper())), announce.Controllers(env, deliver, options.Dashboard)...)
	controllers = append(controllers, diffs.Controller(env, options.Diff))
	controllers = append(controllers, sources.Controllers(env, options.Builder)...)
	hosts := githost.New()
	registry.MustRegister(hosts)
	controllers = append(controllers, commitstatus.Controller(env, hosts, options.Dashboard))
	if options.Receiver.IsValid() {
		pushes := receiver.New(ctx, env.API, log)
		registry.MustRegister(pushes)
		if err := mgr.Add(receiver.Server{Address: options.Receiver, Receiver: pushes}); err != nil {
			return fmt.Errorf("setting up the receiver: %w", err)
		}
	}
	if err := wiring.Register(ctx, mgr, map[wiring.Side]cache.Cache{wiring.Hub: mgr.GetCache()}, controllers); err != nil {
		return err
	}

	monitored, err := monitor.Start(options.Metrics, registry, ready.Load, log)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, monitored.Close()) }()
	if err = errors.Join(mgr.Add(&ready), mgr.Add(watcher)); err == nil {
		err = mgr.Start(ctx)
	}
	if err != nil {
		return fmt.Errorf("running the hub: %w", err)
	}
	return nil
}
