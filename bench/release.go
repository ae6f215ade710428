package main

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/sandbox/folder"
	"github.com/slipway/slipway/internal/sandbox/sandboxtest"
)

const (
	objects = 1000
	rounds  = 5
	tenant  = "slipway"
)

// releaseBench is a payload on a fleet, and the baseline that was measured there.
type releaseBench struct {
	*table
	*fleet
	*payload
	baseline time.Duration
}

// release measures the life of one placement of 1,000 objects.
func (b *bench) release(ctx context.Context) {
	b.onFleet(ctx, sandboxtest.Options{Members: threeMembers()}, func(f *fleet) {
		p := &releaseBench{table: &b.table, fleet: f}
		for _, measure := range []func(context.Context){p.firstRelease, p.footprint, p.oneChange, p.repair, p.rollback} {
			measure(ctx)
		}
	})
}

// firstRelease compares each release with the baseline just before it, since a machine's speed drifts.
// It leaves the last one placed.
func (p *releaseBench) firstRelease(ctx context.Context) {
	var baselines, releases []time.Duration
	var ratios []float64
	for round := range rounds {
		if p.payload != nil {
			p.slipway(ctx, "remove", p.name, "--yes")
		}
		plain := newPayload(fmt.Sprintf("baseline-%d", round), objects)
		baseline := plain.baseline(ctx, p.fleet)
		p.onMembers(ctx, func(ctx context.Context, member cluster) {
			must(member.DeleteAllOf(ctx, &corev1.ConfigMap{}, client.InNamespace(plain.name)))
		})
		p.payload = newPayload(fmt.Sprintf("maps-%d", round), objects)
		took := p.release(ctx, p.fleet)
		baselines, releases, ratios = append(baselines, baseline), append(releases, took), append(ratios, took.Seconds()/baseline.Seconds())
	}
	p.baseline = median(baselines)
	p.note("Baseline: apply 1,000 objects to 3 members", "%s", spread(baselines))
	p.atMost("Release 1,000 objects", median(ratios), 1.2, timesBaseline, spread(releases))
}

func (p *releaseBench) footprint(ctx context.Context) {
	must(sleep(ctx, 10*time.Second))
	agents := p.usage(folder.SlipwayAgent, p.members...)
	p.atMost("Agent memory with 1,000 placed", agents.resident, 80, "%.0f MiB", fmt.Sprintf("%.0f of it the program's file; peak %.0f", agents.file, agents.peak))

	// Count all objects that name a member cluster, and so grow with the fleet. Then divide by the number of members.
	stored := 0
	for _, list := range []client.ObjectList{&v1alpha1.WorkList{}, &v1alpha1.ScheduleList{}, &rbacv1.RoleBindingList{}} {
		mustDo(p.hub.List(ctx, list, client.MatchingLabels{v1alpha1.PlacementLabel: p.name}), "measuring the hub's storage")
		stored += len(mustGet(json.Marshal(list)))
	}
	p.atMost("Hub storage per member", float64(stored)/float64(len(p.members))/1000, 4, "%.1f KB", "")
}

// oneChange times the release of one changed object, and reports the round with the most writes.
func (p *releaseBench) oneChange(ctx context.Context) {
	whole, fromHub := make([]time.Duration, rounds), make([]time.Duration, rounds)
	onMembers, onHub := make([]writes, rounds), make([]writes, rounds)
	for round := range rounds {
		change := func() { whole[round], fromHub[round] = p.changeOne(ctx, round*objects/rounds) }
		onMembers[round] = p.countWrites(ctx, p.members, func() { onHub[round] = p.countWrites(ctx, []cluster{p.hub}, change) })
	}
	p.atMostOfBaseline("Change 1: from the command to all members", whole, p.baseline, 0.07)
	p.atMostOfBaseline("Change 1: from its write on the hub", fromHub, p.baseline, 0.1)
	byTotal := func(a, b writes) int { return a.total() - b.total() }
	members, hub := slices.MaxFunc(onMembers, byTotal), slices.MaxFunc(onHub, byTotal)
	p.atMost("Change 1: Inventory writes on members", float64(members["inventories"]), 6, "%.0f", "")
	delete(members, "inventories")
	p.atMost("Change 1: other writes on members", float64(members.total()), 3, "%.0f", members.String())
	p.atMost("Change 1: writes on the hub", float64(hub.total()), 14, "%.0f", hub.String())
}

// changeOne returns how long a change took to reach all members: from the command's start, and from its write on the hub.
func (p *releaseBench) changeOne(ctx context.Context, i int) (whole, fromHub time.Duration) {
	p.change(i)
	args := p.command(p.fleet, allAtOnce)
	arrival := p.arrival(ctx, i, p.members...)
	submission := expect(ctx, p.hub, &v1alpha1.PlacementList{}, func(placement *v1alpha1.Placement) bool {
		return placement.Generation > placement.Status.ObservedGeneration
	})
	var began time.Time
	p.timed(ctx, "Change of 1", func() {
		began = time.Now()
		p.slipway(ctx, args...)
	})
	submitted, arrived := submission(), arrival()
	waitUntilIdle(ctx)
	return arrived.Sub(began), arrived.Sub(submitted)
}

func (p *releaseBench) repair(ctx context.Context) {
	times := timeRounds(func(round int) time.Duration {
		member, i := p.members[round%len(p.members)], round*objects/rounds
		arrival := p.arrival(ctx, i, member)
		return p.timed(ctx, "Repair", func() {
			must(member.Delete(ctx, &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: p.name, Name: configMapName(i)}}))
			arrival()
		})
	})
	p.atMostOfBaseline("Repair a deleted object", times, p.baseline, 0.05)
}

func timeRounds(measure func(round int) time.Duration) (times []time.Duration) {
	for round := range rounds {
		times = append(times, measure(round))
	}
	return times
}

// endlessJob keeps a release in flight on every member, and fails when its pod is deleted.
const endlessJob = `
apiVersion: batch/v1
kind: Job
metadata: {name: %s}
spec:
  backoffLimit: 0
  template:
    spec:
      restartPolicy: Never
      terminationGracePeriodSeconds: 0
      containers: [{name: job, image: job}]
    metadata:
      annotations: {sandbox.slipway.dev/simulate: never-ready}`

func (p *releaseBench) rollback(ctx context.Context) {
	times := timeRounds(func(round int) time.Duration {
		return p.failOnce(ctx, round*objects/rounds, fmt.Sprintf("job-%d", round))
	})
	p.atMostOfBaseline("Failed verdict to rollback on all members", times, p.baseline, 0.1)
}

// failOnce releases a changed ConfigMap to every member, makes one member fail, and times the rollback.
func (p *releaseBench) failOnce(ctx context.Context, i int, job string) time.Duration {
	good := p.values[i]
	p.change(i)
	p.submit(ctx, p.fleet, allAtOnce, fmt.Sprintf(endlessJob, job))
	var pods corev1.PodList
	pollUntil(ctx, "the bad release", func() bool {
		for _, member := range p.members {
			if must(member.List(ctx, &pods, client.InNamespace(p.name), client.MatchingLabels{"job-name": job})); len(pods.Items) == 0 {
				return false
			}
		}
		return attempt(func() { p.onMembers(ctx, p.check) }) == nil
	})

	p.values[i] = good
	arrival := p.arrival(ctx, i, p.members...)
	verdict := expect(ctx, p.hub, &v1alpha1.WorkList{}, func(work *v1alpha1.Work) bool { return work.CurrentVerdict() == v1alpha1.VerdictFailed })
	var failed, arrived time.Time
	p.timed(ctx, "Failure and rollback", func() {
		must(p.members[len(p.members)-1].Delete(ctx, &pods.Items[0]))
		failed, arrived = verdict(), arrival()
	})
	pollUntil(ctx, "the rollback to end", func() bool {
		var placement v1alpha1.Placement
		must(p.hub.Get(ctx, client.ObjectKey{Namespace: tenant, Name: p.name}, &placement))
		return placement.Status.Phase == v1alpha1.PhaseRolledBack
	})
	return arrived.Sub(failed)
}
