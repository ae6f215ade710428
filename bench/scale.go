package main

import (
	"context"
	"fmt"
	"log"
	"slices"
	"syscall"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/content"
	"github.com/slipway/slipway/internal/sandbox/folder"
	"github.com/slipway/slipway/internal/sandbox/sandboxtest"
)

const (
	objectsEach     = 10
	hubMemory       = 600 // MiB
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

// scaleBench is a hub with many stand-ins.
type scaleBench struct {
	*table
	*standIns
	payloads []*payload
}

func (b *bench) onStandIns(ctx context.Context, count int, lease time.Duration, use func(context.Context, *scaleBench)) {
	b.onFleet(ctx, sandboxtest.Options{Members: []string{"unused"}}, func(f *fleet) {
		withStandIns(ctx, f, count, lease, func(ctx context.Context, s *standIns) {
			use(ctx, &scaleBench{table: &b.table, standIns: s})
			b.atMost(fmt.Sprintf("%d clusters: renewals that failed", count), float64(s.lapses.Load()), 0, "%.0f", "")
			b.note(fmt.Sprintf("%d clusters: other requests that failed", count), "%d", s.failures.Load())
		})
	})
}

// scale measures 1,000 clusters with 21 placements, and then with 100. A run with 100 clusters shows what grows with the fleet.
func (b *bench) scale(ctx context.Context) {
	var writes, writesByCluster float64
	b.onStandIns(ctx, 100, defaultLease, func(ctx context.Context, s *scaleBench) {
		releaseToAll(ctx, s.fleet, defaultStrategy, s.add(21)...)
		writes = s.releaseAgain(ctx, s.payloads[2], defaultStrategy, "a release", 0)
		s.readContent(ctx)
		s.memory()
		writesByCluster = s.releaseAgain(ctx, s.payloads[3], byCluster, "a release with each cluster's own content", 0)
	})
	b.onStandIns(ctx, 1000, defaultLease, func(ctx context.Context, s *scaleBench) {
		s.rollBackUnderLoad(ctx)
		s.releaseAgain(ctx, s.payloads[2], defaultStrategy, "a release", writes)
		s.readContent(ctx)
		hub, server := s.atRest(ctx)
		s.atMost(s.label("cores of the API server at rest"), server, 0.12, "%.3f", fmt.Sprintf("the hub: %.3f", hub))
		s.memory()
		s.releaseAgain(ctx, s.payloads[3], byCluster, "a release with each cluster's own content", writesByCluster)

		s.timed(ctx, "79 more placements", func() { releaseToAll(ctx, s.fleet, defaultStrategy, s.add(79)...) })
		s.readContent(ctx)
		s.memory()
		s.restartHub(ctx)
	})
}

// largestFleet measures 10,000 clusters with 3 placements. At the default Lease duration, their renewals would leave two cores little time for anything else.
func (b *bench) largestFleet(ctx context.Context) {
	b.onStandIns(ctx, 10_000, 2*time.Minute, func(ctx context.Context, s *scaleBench) {
		took := s.timedAtOnce("3 placements", func() { releaseToAll(ctx, s.fleet, defaultStrategy, s.add(3)...) })
		s.note(s.label("time for their first releases"), "%.0f s", took.Seconds())
		s.readContent(ctx)
		hub, server := s.atRest(ctx)
		s.note(s.label("cores at rest"), "the API server %.2f, the hub %.2f", server, hub)
		s.memory()
		s.atLeast(s.label("reachable at the end"), float64(s.reachable(ctx)), float64(s.count), "%.0f", "")
	})
}

func (s *scaleBench) label(what string) string {
	return fmt.Sprintf("%d clusters, %d placements: %s", s.count, len(s.payloads), what)
}

// add returns the payloads of more placements.
func (s *scaleBench) add(count int) []*payload {
	for range count {
		s.payloads = append(s.payloads, newPayload(fmt.Sprintf("app-%d", len(s.payloads)), objectsEach))
	}
	return s.payloads[len(s.payloads)-count:]
}

func (s *scaleBench) memory() {
	s.atMost(s.label("the hub's peak memory"), s.usage(folder.SlipwayHub, s.hub).peak, hubMemory, "%.0f MiB",
		fmt.Sprintf("its API server: %.0f", s.usage(folder.APIServer, s.hub).peak))
}

// rollBackUnderLoad rolls back one placement alone, and an equal one while 19 others release to all clusters at once.
func (s *scaleBench) rollBackUnderLoad(ctx context.Context) {
	pair := s.add(2)
	releaseToAll(ctx, s.fleet, allAtOnce, pair...)
	for _, p := range pair {
		p.change(0)
	}
	releaseToAll(ctx, s.fleet, allAtOnce, pair...)
	// rollBack ends when every cluster has been told.
	rollBack := func(p *payload) {
		told := s.rollbacks.Load() + int64(s.count)
		s.slipway(ctx, "rollback", p.name, "--wait=false")
		mustDo(wait.PollUntilContextCancel(ctx, 10*time.Millisecond, true, func(context.Context) (bool, error) { return s.rollbacks.Load() >= told, nil }), "waiting for the rollback")
	}
	alone := s.timed(ctx, "A rollback alone", func() { rollBack(pair[0]) })
	others := s.add(19)
	forEach(ctx, len(others), func(ctx context.Context, i int) { others[i].submit(ctx, s.fleet, allAtOnce) })
	loaded := s.timedAtOnce("A rollback beside 19 releases", func() { rollBack(pair[1]) })
	s.atMost(s.label("a rollback's orders beside 19 releases"), loaded.Seconds()/alone.Seconds(), 2, "%.2f × alone", fmt.Sprintf("%.1f s, and %.1f alone", loaded.Seconds(), alone.Seconds()))
	awaitReleases(ctx, s.fleet, others)
}

// readContent times an agent's read of one Secret. The administrator's is the baseline, since RBAC does not check that.
func (s *scaleBench) readContent(ctx context.Context) {
	const readers, reads = 20, 25
	var placement v1alpha1.Placement
	var byAgents, byAdministrator []time.Duration
	for i := range readers {
		agent := s.connectAs(ctx, standInName(i*s.count/readers))
		for j := range reads {
			// The first placements have been rolled back, or give each cluster its own content.
			must(s.hub.Get(ctx, client.ObjectKey{Namespace: tenant, Name: s.payloads[len(s.payloads)-1-j%3].name}, &placement))
			read := func(reader client.Reader) time.Duration {
				began := time.Now()
				must(reader.Get(ctx, client.ObjectKey{Namespace: tenant, Name: content.SecretName(placement.Spec.Content.Digest)}, &corev1.Secret{}))
				return time.Since(began)
			}
			byAgents, byAdministrator = append(byAgents, read(agent)), append(byAdministrator, read(s.hub))
		}
	}
	s.note(s.label("an agent's read of content"), "%.2f ms; the administrator's %.2f ms", median(byAgents).Seconds()*1000, median(byAdministrator).Seconds()*1000)
}

// releaseToAll submits the payloads, and waits until their releases have succeeded.
func releaseToAll(ctx context.Context, f *fleet, placement string, payloads ...*payload) {
	for _, p := range payloads {
		p.submit(ctx, f, placement)
	}
	awaitReleases(ctx, f, payloads)
}

func awaitReleases(ctx context.Context, f *fleet, payloads []*payload) {
	pollUntil(ctx, "the releases", func() bool {
		return !slices.ContainsFunc(payloads, func(p *payload) bool {
			var placement v1alpha1.Placement
			must(f.hub.Get(ctx, client.ObjectKey{Namespace: tenant, Name: p.name}, &placement))
			return placement.Status.ObservedGeneration != placement.Generation || placement.Status.Phase != v1alpha1.PhaseSucceeded
		})
	})
}

// releaseAgain counts the writes of the command, the hub and the stand-ins for a change of one object. A limit of zero is none.
func (s *scaleBench) releaseAgain(ctx context.Context, p *payload, placement, what string, limit float64) (perCluster float64) {
	waitUntilIdle(ctx)
	p.change(1)
	var took time.Duration
	counted := s.countWrites(ctx, []cluster{s.hub}, func() {
		took = s.timed(ctx, "A second release of "+p.name, func() { releaseToAll(ctx, s.fleet, placement, p) })
		waitUntilIdle(ctx)
	})
	log.Printf("Its writes: %s", counted)
	perCluster = float64(counted.total()) / float64(s.count)
	if label := s.label("writes per cluster for " + what); limit == 0 {
		s.note(label, "%.2f, in %.1f s", perCluster, took.Seconds())
	} else {
		s.atMost(label, perCluster, limit, "%.2f", fmt.Sprintf("in %.1f s", took.Seconds()))
	}
	return perCluster
}

// restartHub kills the hub, and counts writes for long enough that a Lease would expire if the new hub missed its renewals.
func (s *scaleBench) restartHub(ctx context.Context) {
	counted := s.countWrites(ctx, []cluster{s.hub}, func() {
		mustDo(syscall.Kill(mustGet(s.Pid(folder.Hub, folder.SlipwayHub)), syscall.SIGKILL), "killing the hub")
		must(sleep(ctx, v1alpha1.LeaseExtension*s.lease*5/4))
	})
	s.atMost(s.label("writes of a restarted hub"), float64(counted.total()), 0, "%.0f", counted.String())
	// Check that the hub restarted. A dead hub would also have written nothing.
	s.payloads[2].change(2)
	releaseToAll(ctx, s.fleet, defaultStrategy, s.payloads[2])
	s.atMost(s.label("the restarted hub's peak memory"), s.usage(folder.SlipwayHub, s.hub).peak, hubMemory, "%.0f MiB", "")
}
