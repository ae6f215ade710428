// Package placed watches the objects that an agent has placed, of whatever kinds
// its Works come to have, and keeps a summary of each.
package placed

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/dynamic/dynamicinformer"
	"k8s.io/client-go/tools/cache"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/agent/object"
)

// Cache runs one informer for each kind that some Work has. It never blocks.
type Cache struct {
	client dynamic.Interface
	mapper meta.RESTMapper

	mu      sync.Mutex
	watches map[schema.GroupVersionKind]*watch
	// Set by Start.
	stopped <-chan struct{}
	changed func(v1alpha1.ObjectReference)
	synced  func(work string)
}

type watch struct {
	informer cache.SharedIndexInformer
	stop     context.CancelFunc
	works    sets.Set[string]
	started  time.Time
}

// summary is what an informer stores in place of an object.
type summary struct {
	metav1.PartialObjectMetadata
	live *object.Live
}

// New makes a Cache, which must be started before use.
func New(client dynamic.Interface, mapper meta.RESTMapper) *Cache {
	return &Cache{client: client, mapper: mapper, watches: map[schema.GroupVersionKind]*watch{}}
}

// Start has changed called for every change to a placed object. synced is called
// when one of a Work's watches has caught up, as it missed what came before.
func (c *Cache) Start(ctx context.Context, changed func(v1alpha1.ObjectReference), synced func(work string)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.stopped, c.changed, c.synced = ctx.Done(), changed, synced
}

// Get returns the summary of an object, or nil if none is cached.
func (c *Cache) Get(reference v1alpha1.ObjectReference, version string) *object.Live {
	c.mu.Lock()
	watch := c.watches[reference.GroupKind().WithVersion(version)]
	c.mu.Unlock()
	if watch == nil {
		return nil
	}
	stored, _, _ := watch.informer.GetStore().GetByKey(cache.NewObjectName(reference.Namespace, reference.Name).String())
	if found, ok := stored.(*summary); ok {
		return found.live
	}
	return nil
}

// FillingSince is when the latest of a Work's watches that has yet to catch up was started, or zero.
func (c *Cache) FillingSince(work string) (since time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, watch := range c.watches {
		if watch.works.Has(work) && !watch.informer.HasSynced() && watch.started.After(since) {
			since = watch.started
		}
	}
	return since
}

// Track replaces the kinds that are watched for a Work.
func (c *Cache) Track(work string, kinds []schema.GroupVersionKind) error {
	resources := make(map[schema.GroupVersionKind]schema.GroupVersionResource, len(kinds))
	for _, kind := range kinds {
		mapping, err := c.mapper.RESTMapping(kind.GroupKind(), kind.Version)
		if err != nil {
			return fmt.Errorf("watching %s: %w", kind, err)
		}
		resources[kind] = mapping.Resource
	}

	c.mu.Lock()
	defer c.mu.Unlock()
	for kind, resource := range resources {
		watch := c.watches[kind]
		switch {
		case watch == nil:
			var err error
			if watch, err = c.watch(kind, resource); err != nil {
				return fmt.Errorf("watching %s: %w", kind, err)
			}
			c.watches[kind] = watch
		case !watch.works.Has(work) && watch.informer.HasSynced():
			c.synced(work)
		}
		watch.works.Insert(work)
	}
	maps.DeleteFunc(c.watches, func(kind schema.GroupVersionKind, watch *watch) bool {
		if !slices.Contains(kinds, kind) && watch.works.Delete(work).Len() == 0 {
			watch.stop()
			return true
		}
		return false
	})
	return nil
}

func (c *Cache) watch(kind schema.GroupVersionKind, resource schema.GroupVersionResource) (*watch, error) {
	informer := dynamicinformer.NewFilteredDynamicInformer(c.client, resource, metav1.NamespaceAll, 0, nil, func(options *metav1.ListOptions) {
		options.LabelSelector = v1alpha1.ManagedLabel + "=true"
	}).Informer()
	if err := informer.SetTransform(summarise); err != nil {
		return nil, err
	}
	notify := func(stored any) {
		if name, err := cache.DeletionHandlingObjectToName(stored); err == nil {
			c.changed(v1alpha1.ObjectReference{Group: kind.Group, Kind: kind.Kind, Namespace: name.Namespace, Name: name.Name})
		}
	}
	_, err := informer.AddEventHandler(cache.ResourceEventHandlerDetailedFuncs{
		AddFunc: func(stored any, isInInitialList bool) {
			if !isInInitialList {
				notify(stored)
			}
		},
		UpdateFunc: func(_, stored any) { notify(stored) },
		DeleteFunc: notify,
	})
	if err != nil {
		return nil, err
	}

	ctx, stop := context.WithCancel(wait.ContextForChannel(c.stopped))
	watch := &watch{informer: informer, stop: stop, works: sets.New[string](), started: time.Now()}
	go informer.RunWithContext(ctx)
	go func() {
		if cache.WaitFor(ctx, "", informer.HasSyncedChecker()) {
			c.mu.Lock()
			defer c.mu.Unlock()
			for work := range watch.works {
				c.synced(work)
			}
		}
	}()
	return watch, nil
}

func summarise(stored any) (any, error) {
	whole, ok := stored.(*unstructured.Unstructured)
	if !ok {
		return stored, nil
	}
	identity := metav1.ObjectMeta{Namespace: whole.GetNamespace(), Name: whole.GetName(), ResourceVersion: whole.GetResourceVersion()}
	return &summary{metav1.PartialObjectMetadata{ObjectMeta: identity}, object.Summarise(whole)}, nil
}
