package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"slices"
	"syscall"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/sandbox/folder"
	"github.com/slipway/slipway/internal/sandbox/sandboxtest"
)

const (
	placements      = 20
	objectsEach     = 10
	defaultStrategy = `{apiVersion: slipway.dev/v1alpha1, kind: Placement, spec: {}}`
	// byCluster gives every cluster its own content, which is the most expensive case for the hub.
	byCluster = `
apiVersion: slipway.dev/v1alpha1
kind: Placement
spec:
  overrides:
    - target: {kind: ConfigMap, name: map-00000}
      jsonPatch: [{op: add, path: /data/cluster, value: "${cluster.name}"}]`
)

// hubCost is what a hub spends on a fleet of one size.
type hubCost struct {
	clusters int
	// empty and peak are its memory in MiB, before any cluster joined and at its highest.
	empty, peak float64
	// server is the memory of its API server.
	server float64
	// hubIdle and serverIdle are in cores.
	hubIdle, serverIdle float64

	shared, distinct releaseCost
	afterRestart     writes
}

type releaseCost struct {
	writes writes
	took   time.Duration
}

func (c hubCost) perCluster(release releaseCost) float64 {
	return float64(release.writes.total()) / float64(c.clusters)
}

// scale puts 20 placements on 100 and on 1,000 stand-ins.
func (b *bench) scale(ctx context.Context) {
	small, large := hubCost{clusters: 100}, hubCost{clusters: 1000}
	for _, cost := range []*hubCost{&small, &large} {
		mustDo(attempt(func() {
			b.onFleet(ctx, sandboxtest.Options{Members: []string{"unused"}}, func(f *fleet) {
				cost.empty = f.usage(folder.SlipwayHub, f.hub).peak
				withStandIns(ctx, f, cost.clusters, func(ctx context.Context) { cost.measure(ctx, f) })
			})
		}), "with %d clusters", cost.clusters)
	}
	b.atMost("Hub memory, 20,000 pairs (1,000 stand-ins)", large.peak, 400, "%.0f MiB", fmt.Sprintf("its API server: %.0f", large.server))
	b.atMost("Its growth against 2,000 pairs (100)", (large.peak-large.empty)/(small.peak-small.empty), 10, "%.1f ×",
		fmt.Sprintf("%.0f MiB there, and %.0f empty", small.peak, small.empty))
	b.atMost("Hub writes per cluster per release, 1,000 against 100", large.perCluster(large.shared), small.perCluster(small.shared), "%.2f",
		fmt.Sprintf("in %.1f s, and %.1f at 100", large.shared.took.Seconds(), small.shared.took.Seconds()))
	b.atMost("The same, each cluster with its own content", large.perCluster(large.distinct), small.perCluster(small.distinct), "%.2f",
		fmt.Sprintf("in %.1f s, and %.1f at 100", large.distinct.took.Seconds(), small.distinct.took.Seconds()))
	b.note("Cores at rest, with 1,000", "hub %.2f, its API server %.2f (%.2f and %.2f with 100)", large.hubIdle, large.serverIdle, small.hubIdle, small.serverIdle)
	b.atMost("Writes of a restarted hub, at 100 and 1,000", float64(small.afterRestart.total()+large.afterRestart.total()), 0, "%.0f",
		small.afterRestart.String()+large.afterRestart.String())
}

// withStandIns replaces the fleet's member with stand-ins, and calls use once they are ready.
func withStandIns(ctx context.Context, f *fleet, count int, use func(context.Context)) {
	unused := f.members[0].name
	f.members = nil
	mustDo(errors.Join(f.Stop(ctx, unused), f.hub.Delete(ctx, &v1alpha1.MemberCluster{ObjectMeta: metav1.ObjectMeta{Name: unused}})), "taking the member away")
	alongside(ctx, standIns{f.hub, count}.run, func(ctx context.Context) {
		pollUntil(ctx, "the stand-ins to be ready", func() bool {
			var clusters v1alpha1.MemberClusterList
			must(f.hub.List(ctx, &clusters))
			return len(slices.DeleteFunc(clusters.Items, func(cluster v1alpha1.MemberCluster) bool { return !cluster.Reachable() })) == count
		})
		use(ctx)
	})
}

func (c *hubCost) measure(ctx context.Context, f *fleet) {
	payloads := make([]*payload, placements)
	for i := range payloads {
		payloads[i] = newPayload(fmt.Sprintf("app-%d", i), objectsEach)
	}
	f.timed(ctx, fmt.Sprintf("%d placements on %d clusters", placements, c.clusters), func() { releaseToAll(ctx, f, defaultStrategy, payloads...) })
	c.shared = releaseAgain(ctx, f, payloads[0], defaultStrategy)
	c.distinct = releaseAgain(ctx, f, payloads[1], byCluster)
	c.measureMemory(f)
	c.measureIdle(ctx, f)
	c.afterRestart = restartHub(ctx, f)
	c.measureMemory(f)
}

// measureIdle measures what the Leases alone cost.
func (c *hubCost) measureIdle(ctx context.Context, f *fleet) {
	const length = 3 * renewEvery
	hub, server := f.usage(folder.SlipwayHub, f.hub), f.usage(folder.APIServer, f.hub)
	must(sleep(ctx, length))
	c.hubIdle = (f.usage(folder.SlipwayHub, f.hub).cpu - hub.cpu) / length.Seconds()
	c.serverIdle = (f.usage(folder.APIServer, f.hub).cpu - server.cpu) / length.Seconds()
}

func (c *hubCost) measureMemory(f *fleet) {
	hub := f.usage(folder.SlipwayHub, f.hub)
	log.Printf("The hub has %.0f MiB, and peaked at %.0f", hub.resident, hub.peak)
	c.peak, c.server = max(c.peak, hub.peak), f.usage(folder.APIServer, f.hub).peak
}

// releaseToAll submits the payloads, and waits until the release of every placement has succeeded.
func releaseToAll(ctx context.Context, f *fleet, placement string, payloads ...*payload) {
	for _, p := range payloads {
		p.submit(ctx, f, placement)
	}
	pollUntil(ctx, "the releases", func() bool {
		var list v1alpha1.PlacementList
		must(f.hub.List(ctx, &list, client.InNamespace(tenant)))
		return !slices.ContainsFunc(list.Items, func(p v1alpha1.Placement) bool {
			return p.Status.ObservedGeneration != p.Generation || p.Status.Phase != v1alpha1.PhaseSucceeded
		})
	})
}

// releaseAgain counts the writes of the command, the hub and the stand-ins for a change of one object.
func releaseAgain(ctx context.Context, f *fleet, p *payload, placement string) (cost releaseCost) {
	waitUntilIdle(ctx)
	p.change(1)
	cost.writes = f.countWrites(ctx, []cluster{f.hub}, func() {
		cost.took = f.timed(ctx, "A second release of "+p.name, func() { releaseToAll(ctx, f, placement, p) })
		waitUntilIdle(ctx)
	})
	log.Printf("Its writes: %s", cost.writes)
	return cost
}

// restartHub kills the hub, and counts writes for long enough that a Lease would expire if the new hub missed its renewals.
func restartHub(ctx context.Context, f *fleet) writes {
	counted := f.countWrites(ctx, []cluster{f.hub}, func() {
		mustDo(syscall.Kill(mustGet(f.Pid(folder.Hub, folder.SlipwayHub)), syscall.SIGKILL), "killing the hub")
		must(sleep(ctx, leaseDuration+2*renewEvery))
	})
	// Check that the hub restarted. A dead hub would also have written nothing.
	releaseToAll(ctx, f, defaultStrategy, newPayload("app-2", objectsEach+1))
	return counted
}
