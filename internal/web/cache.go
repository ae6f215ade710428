package web

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/placement"
	"github.com/slipway/slipway/internal/placement/report"
)

// cachedHub is a Hub that reads from a cache of the tenant, which is replaced whole after an outage. Left to itself,
// each kind would catch up after a back-off of its own, and the page would mix old and new meanwhile.
type cachedHub struct {
	*placement.Client
	// The user's role may leave out each of these.
	seesFleet, seesFreezes, seesSources bool
	shown                               atomic.Pointer[placement.Watch]
	// start makes another cache, and changed wakes the pages.
	start   func() (*placement.Watch, error)
	changed func()

	// Only Ping uses isStale, and filling, which is to be shown next.
	isStale bool
	filling *placement.Watch
}

// Connect makes a server for a tenant, and returns once its cache is filled. The cache runs until ctx ends.
func Connect(ctx context.Context, placements *placement.Client, options Options) (*Server, error) {
	all, err := report.ReadAll(ctx, placements.Hub, placements.Tenant, true)
	if err != nil {
		return nil, err
	}
	if err := placements.CheckTenant(all.Fleet); err != nil {
		return nil, err
	}
	_, freezesErr := report.ReadFreezes(ctx, placements.Hub, placements.Tenant, time.Now())
	_, sourcesErr := report.ReadSources(ctx, placements.Hub, placements.Tenant)
	for _, err := range []error{freezesErr, sourcesErr} {
		if err != nil && !report.IsHidden(err) {
			return nil, err
		}
	}
	h := &cachedHub{Client: placements, seesFleet: all.Fleet != nil, seesFreezes: freezesErr == nil, seesSources: sourcesErr == nil}
	var more []client.Object
	if h.seesFreezes {
		more = append(more, &v1alpha1.Freeze{})
	}
	if h.seesSources {
		more = append(more, &v1alpha1.Source{})
	}
	server := NewServer(h, options)
	h.changed = server.changes.notify
	h.start = func() (*placement.Watch, error) {
		return placements.Watch(ctx, "", h.seesFleet, server.Changed, more...)
	}
	first, err := h.start()
	if err != nil {
		return nil, err
	}
	h.shown.Store(first)
	return server, first.Sync(ctx)
}

func (h *cachedHub) All(ctx context.Context) (*report.All, error) {
	shown := h.shown.Load()
	all, err := report.ReadAll(ctx, shown, h.Tenant, h.seesFleet)
	if err == nil && h.seesFreezes {
		all.Freezes, err = report.ReadFreezes(ctx, shown, h.Tenant, time.Now())
	}
	if err == nil && h.seesSources {
		all.Sources, err = report.ReadSources(ctx, shown, h.Tenant)
	}
	return all, err
}

func (h *cachedHub) Snapshot(ctx context.Context, name string) (*report.Snapshot, error) {
	snapshot, err := report.Read(ctx, h.shown.Load(), client.ObjectKey{Namespace: h.Tenant, Name: name}, h.seesFleet)
	if err == nil && h.seesFreezes {
		err = snapshot.AddFreezes(ctx, h.shown.Load(), time.Now())
	}
	return snapshot, err
}

func (h *cachedHub) Ping(ctx context.Context) (err error) {
	if err := h.Hub.List(ctx, &v1alpha1.PlacementList{}, client.InNamespace(h.Tenant), client.Limit(1)); err != nil {
		if h.shown.Load().Stop(); h.filling != nil {
			h.filling.Stop()
		}
		h.isStale, h.filling = true, nil
		return err
	}
	if !h.isStale {
		return nil
	}
	if h.filling == nil {
		if h.filling, err = h.start(); err != nil {
			return err
		}
	}
	if h.filling.Sync(ctx) != nil {
		return errors.New("the hub answers again, and the page is still catching up")
	}
	h.shown.Store(h.filling)
	h.isStale, h.filling = false, nil
	h.changed()
	return nil
}
