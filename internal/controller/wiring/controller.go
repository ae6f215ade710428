// Package wiring declares controllers as data, so that a manager and a
// simulator can run the same reconcilers behind the same watches.
package wiring

import (
	"context"
	"errors"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"
	gatewayv1beta1 "sigs.k8s.io/gateway-api/apis/v1beta1"

	"github.com/slipway/slipway/api/v1alpha1"
)

// Side is which of a process's API servers is meant.
type Side string

// The hub has one side; an agent has both.
const (
	Hub    Side = "hub"
	Member Side = "member"
)

// API is a controller's access to one API server.
type API struct {
	// Client writes, and reads from a cache that may be stale in any way.
	client.Client
	// Live reads from the server.
	Live client.Reader

	overwritten *overwritten
}

// NewAPI is the only way to make an API that can write.
func NewAPI(cached client.Client, live client.Reader, clock clock.PassiveClock) API {
	return API{Client: cached, Live: live, overwritten: &overwritten{clock: clock, at: map[version]time.Time{}}}
}

// Controller is a reconciler and all that wakes it.
type Controller struct {
	Name       string
	Reconciler reconcile.Reconciler
	Watches    []Watch
	// Feed, if set, wakes it for kinds that are known only at run time.
	Feed Feed
	// Indexes are those that it declares; controllers of one process share them.
	Indexes []Index
	// Workers is how many keys are reconciled at once. The default is 1.
	Workers int
}

// KeysFunc says what to reconcile because of an object. It reads only caches.
type KeysFunc func(ctx context.Context, object client.Object) ([]client.ObjectKey, error)

// Watch turns the changes of one kind into reconciles.
type Watch struct {
	Side Side
	Kind client.Object
	// Keys is called for the old and the new object of an update.
	Keys KeysFunc
	// Matters, if set, says which updates count. Creations and deletions always do.
	Matters func(before, after client.Object) bool
	// Optional is for a kind that the server may lack. It is watched once it is there, and never read from the cache.
	Optional bool
}

// Counts reports whether an update wakes the controller. One that hides a
// deletion and a creation always does.
func (w Watch) Counts(before, after client.Object) bool {
	return w.Matters == nil || before.GetUID() != after.GetUID() || w.Matters(before, after)
}

// GenerationChanged is a Watch's Matters that ignores changes of status and metadata.
func GenerationChanged(before, after client.Object) bool {
	return before.GetGeneration() != after.GetGeneration()
}

// Feed is a source of reconciles other than a Watch.
type Feed interface {
	// Start must not block. The feed calls enqueue until ctx ends.
	Start(ctx context.Context, enqueue func(client.ObjectKey))
}

// Index lets cached objects be listed by a derived value.
type Index struct {
	Side   Side
	Kind   client.Object
	Name   string
	Values client.IndexerFunc
	// AcrossNamespaces promises that no list by this index names a namespace. That saves a cache 500 bytes for each object.
	AcrossNamespaces bool
}

// Keys adapts a function that needs no cache, and yields at most one key.
func Keys(key func(client.Object) (client.ObjectKey, bool)) KeysFunc {
	return func(_ context.Context, object client.Object) ([]client.ObjectKey, error) {
		if key, ok := key(object); ok {
			return []client.ObjectKey{key}, nil
		}
		return nil, nil
	}
}

// Always reconciles one key, whatever has changed.
func Always(key client.ObjectKey) KeysFunc {
	return Keys(func(client.Object) (client.ObjectKey, bool) { return key, true })
}

// Itself reconciles the object that changed.
func Itself(_ context.Context, object client.Object) ([]client.ObjectKey, error) {
	return []client.ObjectKey{client.ObjectKeyFromObject(object)}, nil
}

// ErrStale means that a plan was made from a view which has since changed.
var ErrStale = errors.New("the cache is behind")

// IsStale reports whether err is a failed precondition: not a real error, but a reason to reconcile again.
func IsStale(err error) bool {
	return errors.Is(err, ErrStale) || apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err)
}

// NewScheme knows the built-in kinds, Gateway API's and Slipway's.
func NewScheme() *runtime.Scheme {
	scheme := runtime.NewScheme()
	utilruntime.Must(clientgoscheme.AddToScheme(scheme))
	utilruntime.Must(gatewayv1.Install(scheme))
	utilruntime.Must(gatewayv1beta1.Install(scheme)) // ReferenceGrants have no v1 before Gateway API 1.5.
	utilruntime.Must(v1alpha1.AddToScheme(scheme))
	return scheme
}

// KeysOf returns the keys of a list's items.
func KeysOf[T any, P interface {
	*T
	client.Object
}](items []T) []client.ObjectKey {
	keys := make([]client.ObjectKey, len(items))
	for i := range items {
		keys[i] = client.ObjectKeyFromObject(P(&items[i]))
	}
	return keys
}
