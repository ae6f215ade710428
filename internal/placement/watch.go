package placement

import (
	"context"
	"fmt"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/fields"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/placement/report"
)

// Watch is a cache of what snapshots read. It reconnects if the hub goes away. What it returns must not be changed.
type Watch struct {
	cache.Cache
	Stop   context.CancelFunc
	synced []toolscache.InformerSynced
}

// Watch starts to watch a placement. It calls changed with every version of every object,
// and with the last version once it is deleted. The caller must Stop it.
func (c *Client) Watch(ctx context.Context, name string, withFleet bool, changed func(object any, deleted bool)) (*Watch, error) {
	inTenant := func() map[string]cache.Config { return map[string]cache.Config{c.Tenant: {}} }
	owned, works := report.Selectors(c.key(name))
	kinds := map[client.Object]cache.ByObject{
		&v1alpha1.Placement{}: {Namespaces: inTenant(), Field: fields.OneTermEqualSelector("metadata.name", name)},
		&v1alpha1.Release{}:   {Namespaces: inTenant(), Label: owned},
	}
	if withFleet {
		kinds[&v1alpha1.Tenant{}] = cache.ByObject{Field: fields.OneTermEqualSelector("metadata.name", c.Tenant)}
		kinds[&v1alpha1.Schedule{}] = cache.ByObject{Namespaces: inTenant(), Label: owned}
		kinds[&v1alpha1.MemberCluster{}] = cache.ByObject{}
		kinds[&v1alpha1.Work{}] = cache.ByObject{Label: works}
	}
	made, err := cache.New(c.Config, cache.Options{
		Scheme: c.Hub.Scheme(), Mapper: c.Hub.RESTMapper(), ByObject: kinds,
		DefaultTransform: cache.TransformStripManagedFields(), DefaultUnsafeDisableDeepCopy: new(true),
	})
	if err != nil {
		return nil, fmt.Errorf("watching the hub: %w", err)
	}
	handler := toolscache.ResourceEventHandlerFuncs{
		AddFunc:    func(object any) { changed(object, false) },
		UpdateFunc: func(_, object any) { changed(object, false) },
		DeleteFunc: func(object any) {
			if tombstone, ok := object.(toolscache.DeletedFinalStateUnknown); ok {
				object = tombstone.Obj
			}
			changed(object, true)
		},
	}
	w := &Watch{Cache: made}
	for kind := range kinds {
		var registration toolscache.ResourceEventHandlerRegistration
		informer, err := made.GetInformer(ctx, kind)
		if err == nil {
			registration, err = informer.AddEventHandler(handler)
		}
		if err != nil {
			return nil, fmt.Errorf("watching the hub: %w", err)
		}
		w.synced = append(w.synced, registration.HasSynced)
	}
	// The client's log of its retries would garble a terminal.
	ctx, w.Stop = context.WithCancel(logr.NewContext(ctx, logr.Discard()))
	go func() { _ = made.Start(ctx) }() // It fails only if started twice.
	return w, nil
}

// Sync returns once no later change can be missed, or with the error of ctx.
func (w *Watch) Sync(ctx context.Context) error {
	if !w.WaitForCacheSync(ctx) || !toolscache.WaitForCacheSync(ctx.Done(), w.synced...) {
		return ctx.Err()
	}
	return nil
}
