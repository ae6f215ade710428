package wiring

import (
	"context"
	"fmt"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/rest"
	toolscache "k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/workqueue"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"
	"sigs.k8s.io/controller-runtime/pkg/cluster"
	"sigs.k8s.io/controller-runtime/pkg/config"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"
)

// The bounds of the back-off after an error.
const (
	MinBackoff = 20 * time.Millisecond
	MaxBackoff = 30 * time.Second
)

// reconcileTimeout frees a worker from a request that will never be answered.
const reconcileTimeout = 10 * time.Minute

// NewElectedManager makes a manager that opens no port. Its caches fill at once, and its controllers run while it holds
// the Lease, or always if lease is empty. A process may make one after another, so its controllers' names need not be unique.
func NewElectedManager(apiServer *rest.Config, caching cache.Options, lease string, log logr.Logger) (manager.Manager, error) {
	options := manager.Options{
		Scheme:     NewScheme(),
		Logger:     log,
		Cache:      Strict(caching),
		Metrics:    server.Options{BindAddress: "0"},
		Controller: config.Controller{ReconciliationTimeout: reconcileTimeout, SkipNameValidation: new(true)},
	}
	if err := elect(&options, apiServer, lease); err != nil {
		return nil, err
	}
	// A manager runs beside its API server, where gzip only costs both of them time.
	apiServer = rest.CopyConfig(apiServer)
	apiServer.DisableCompression = true
	mgr, err := manager.New(apiServer, options)
	if err != nil {
		return nil, fmt.Errorf("connecting to %s: %w", apiServer.Host, err)
	}
	return mgr, nil
}

// Strict makes a cache that neither resyncs, which would hide a missing watch,
// nor serves a kind that no controller declared.
func Strict(options cache.Options) cache.Options {
	options.SyncPeriod = new(time.Duration(0))
	options.ReaderFailOnMissingInformer = true
	return options
}

// APIOf is the access to a cluster that a manager runs.
func APIOf(c cluster.Cluster) API { return NewAPI(c.GetClient(), c.GetAPIReader(), clock.RealClock{}) }

// Register adds controllers to a manager, with one cache for each side that they use.
func Register(ctx context.Context, mgr manager.Manager, caches map[Side]cache.Cache, controllers []Controller) error {
	for _, declared := range controllers {
		if err := register(ctx, mgr, caches, declared); err != nil {
			return fmt.Errorf("setting up the %s controller: %w", declared.Name, err)
		}
	}
	return nil
}

func register(ctx context.Context, mgr manager.Manager, caches map[Side]cache.Cache, declared Controller) error {
	for _, index := range declared.Indexes {
		if err := index.addTo(ctx, caches[index.Side]); err != nil {
			return fmt.Errorf("indexing by %s: %w", index.Name, err)
		}
	}
	running, err := controller.New(declared.Name, mgr, controller.Options{
		Reconciler:              QuietWhenStale(declared.Reconciler),
		MaxConcurrentReconciles: declared.Workers,
		LogConstructor: func(request *reconcile.Request) logr.Logger {
			log := mgr.GetLogger().WithValues("controller", declared.Name)
			if request != nil {
				log = log.WithValues("for", KeyText(request.NamespacedName))
			}
			return log
		},
		RateLimiter: workqueue.NewTypedItemExponentialFailureRateLimiter[reconcile.Request](MinBackoff, MaxBackoff),
	})
	if err != nil {
		return err
	}
	for _, watch := range declared.Watches {
		changes := watch.source(caches[watch.Side], mgr.GetLogger())
		if watch.Optional {
			changes = watch.onceServed(mgr, changes)
		} else if _, err := caches[watch.Side].GetInformer(ctx, watch.Kind); err != nil {
			// Asking now has every cache filled before any handler reads from another.
			return fmt.Errorf("watching %T: %w", watch.Kind, err)
		}
		if err := running.Watch(changes); err != nil {
			return fmt.Errorf("watching %T: %w", watch.Kind, err)
		}
	}
	if declared.Feed == nil {
		return nil
	}
	return running.Watch(source.Func(func(ctx context.Context, queue workqueue.TypedRateLimitingInterface[reconcile.Request]) error {
		declared.Feed.Start(ctx, func(key client.ObjectKey) { queue.Add(reconcile.Request{NamespacedName: key}) })
		return nil
	}))
}

func (i Index) addTo(ctx context.Context, objects cache.Cache) error {
	if !i.AcrossNamespaces {
		return objects.IndexField(ctx, i.Kind, i.Name, i.Values)
	}
	informer, err := objects.GetInformer(ctx, i.Kind)
	if err != nil {
		return err
	}
	// These are the names that IndexField uses. It would also index each value under the object's own namespace.
	return informer.AddIndexers(toolscache.Indexers{"field:" + i.Name: func(object any) (keys []string, _ error) {
		for _, value := range i.Values(object.(client.Object)) {
			keys = append(keys, "__all_namespaces/"+value)
		}
		return keys, nil
	}})
}

func (w Watch) source(from cache.Cache, log logr.Logger) source.Source {
	requests := func(ctx context.Context, object client.Object) []reconcile.Request {
		keys, err := w.Keys(ctx, object)
		if err != nil {
			log.Error(err, "Cannot tell what a change affects", "object", client.ObjectKeyFromObject(object))
		}
		requests := make([]reconcile.Request, len(keys))
		for i, key := range keys {
			requests[i].NamespacedName = key
		}
		return requests
	}
	matters := predicate.Funcs{UpdateFunc: func(e event.UpdateEvent) bool { return w.Counts(e.ObjectOld, e.ObjectNew) }}
	return source.Kind(from, w.Kind, handler.EnqueueRequestsFromMapFunc(requests), matters)
}

// staleRetry is when to look again after a failed precondition, should the
// change behind it be one that no watch passes on.
const staleRetry = time.Second

// QuietWhenStale keeps failed preconditions, which are routine, out of the log.
func QuietWhenStale(inner reconcile.Reconciler) reconcile.Reconciler {
	return reconcile.Func(func(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
		result, err := inner.Reconcile(ctx, request)
		if IsStale(err) {
			return reconcile.Result{RequeueAfter: staleRetry}, nil
		}
		return result, err
	})
}

// kindRetry is how often the server is asked about an optional kind that it lacks.
const kindRetry = 15 * time.Second

// onceServed starts a source when the server has its kind, and does not hold up the controller.
func (w Watch) onceServed(mgr manager.Manager, inner source.Source) source.Source {
	return source.Func(func(ctx context.Context, queue workqueue.TypedRateLimitingInterface[reconcile.Request]) error {
		kind, err := apiutil.GVKForObject(w.Kind, mgr.GetScheme())
		if err != nil {
			return err
		}
		go func() {
			err := wait.PollUntilContextCancel(ctx, kindRetry, true, func(ctx context.Context) (bool, error) {
				if _, unserved := mgr.GetRESTMapper().RESTMapping(kind.GroupKind(), kind.Version); unserved == nil {
					return true, inner.Start(ctx, queue)
				}
				return false, nil
			})
			if err != nil && ctx.Err() == nil {
				mgr.GetLogger().Error(err, "Cannot watch", "kind", kind.Kind)
			}
		}()
		return nil
	})
}
