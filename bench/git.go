package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/prometheus/procfs"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/internal/sandbox/folder"
	"github.com/slipway/slipway/internal/sandbox/sandboxtest"
)

// push compares a push with `slipway release` of the same folder. They take turns, since a machine's speed drifts.
func (b *bench) push(ctx context.Context) {
	b.onFleet(ctx, sandboxtest.Options{Members: threeMembers()}, func(f *fleet) {
		f.withRepository(ctx, "push", func(r *repository) {
			pushed := newPayload("pushed", objects)
			released := &payload{name: "released", values: pushed.values}
			release := func() {
				f.slipway(ctx, "release", released.name, "-n", released.name, "-f", r.checkout+"/"+pushed.name, "--placement", f.file("placement.yaml", allAtOnce))
			}
			r.commit(ctx, pushed)
			r.place(ctx, pushed, false)
			r.push(ctx)
			release()
			r.awaitReleases(ctx, 1, pushed)

			var byCommand, byPush, byWebhook []time.Duration
			var ratios []float64
			for round := range rounds {
				i := round * objects / rounds
				pushed.change(i)
				r.commit(ctx, pushed)
				_, commandTook := f.untilFirstWrite(ctx, "Change of 1 by command", released, i, release)
				var called time.Time
				written, pushTook := f.untilFirstWrite(ctx, "Change of 1 by push", pushed, i, func() { called = r.push(ctx) })
				r.awaitReleases(ctx, int64(round+2), pushed)
				byCommand, byPush, byWebhook = append(byCommand, commandTook), append(byPush, pushTook), append(byWebhook, written.Sub(called))
				ratios = append(ratios, pushTook.Seconds()/commandTook.Seconds())
			}
			b.note("Change 1: from `slipway release` to the first member", "%s", spread(byCommand))
			b.atMost("Change 1: from `git push` to the first member", median(ratios), 1.5, "%.3g × the command", spread(byPush))
			b.note("Change 1: from the webhook to the first member", "%s", spread(byWebhook))
		})
	})
}

// untilFirstWrite returns when a changed object first reached a member, and how long after the start of work that was.
func (f *fleet) untilFirstWrite(ctx context.Context, what string, p *payload, i int, work func()) (written time.Time, took time.Duration) {
	var arrivals []seenAt
	for _, member := range f.members {
		arrivals = append(arrivals, p.arrival(ctx, i, member))
	}
	f.timed(ctx, what, func() {
		began := time.Now()
		work()
		var times []time.Time
		for _, arrival := range arrivals {
			times = append(times, arrival())
		}
		written = slices.MinFunc(times, time.Time.Compare)
		took = written.Sub(began)
	})
	return written, took
}

// monorepo counts what 100 Placements on one repository cost for a commit, and for a poll that finds none.
func (b *bench) monorepo(ctx context.Context) {
	const placements, idlePolls = 100, 20
	b.onFleet(ctx, sandboxtest.Options{Members: []string{"one"}}, func(f *fleet) {
		f.withRepository(ctx, "monorepo", func(r *repository) {
			var apps []*payload
			for i := range placements {
				apps = append(apps, newPayload(fmt.Sprintf("app-%d", i), objects/placements))
				r.place(ctx, apps[i], false)
			}
			r.commit(ctx, apps...)
			r.push(ctx)
			r.awaitReleases(ctx, 1, apps...)

			var fetches []int64
			var times []time.Duration
			for round, changed := range [][]*payload{apps, apps[:1], apps[:1], apps[:1], apps[:1]} {
				for _, app := range changed {
					app.change(0)
				}
				built, before := r.built(ctx, r.commit(ctx, changed...), placements), r.fetches.Load()
				f.timed(ctx, fmt.Sprintf("Commit for %d of %d", len(changed), placements), func() {
					called := r.push(ctx)
					times = append(times, built().Sub(called))
				})
				r.awaitReleases(ctx, int64(round+2), changed...)
				fetches = append(fetches, r.fetches.Load()-before)
			}
			if slices.Min(fetches) == 0 {
				must(errors.New("the Git server has not counted a fetch"))
			}
			b.atMost("100 placements: fetches for a commit", float64(slices.Max(fetches)), 1, "%.0f", "")
			b.note("100 placements: from the webhook until all are built", "%s", spread(times))

			awaitPolls := func(n int64) {
				enough := r.polls.Load() + n
				pollUntil(ctx, "polls", func() bool { return r.polls.Load() >= enough })
			}
			must(f.hub.Patch(ctx, r.source(), client.RawPatch(types.MergePatchType, []byte(`{"spec": {"interval": "1s"}}`))))
			awaitPolls(3) // The hub reports that it has seen the change.
			waitUntilIdle(ctx)
			before := r.fetches.Load()
			counted := f.countWrites(ctx, append(f.members, f.hub), func() { awaitPolls(idlePolls) })
			b.atMost("Fetches of objects in 20 unchanged polls", float64(r.fetches.Load()-before), 0, "%.0f", "")
			b.atMost("Writes in 20 unchanged polls", float64(counted.total()), 0, "%.0f", counted.String())
		})
	})
}

// largeRepository measures fetching, building and storing a commit, at the usual size and at 10 times that. Nothing is released.
func (b *bench) largeRepository(ctx context.Context) {
	for _, files := range []int{objects, 10 * objects} {
		b.onFleet(ctx, sandboxtest.Options{Members: []string{"one"}}, func(f *fleet) {
			f.withRepository(ctx, "large", func(r *repository) {
				p := newPayload("maps", files)
				r.place(ctx, p, true)
				first := r.built(ctx, r.commit(ctx, p), 1)
				job := f.peakOfBuilderJobs(ctx, func() { r.push(ctx); first() })
				times := timeRounds(func(round int) (took time.Duration) {
					p.change(round)
					built := r.built(ctx, r.commit(ctx, p), 1)
					f.timed(ctx, fmt.Sprintf("Commit among %d files", files), func() {
						called := r.push(ctx)
						took = built().Sub(called)
					})
					return took
				})
				b.note(fmt.Sprintf("Repository of %d files: from the webhook until it is built", files), "%s", spread(times))
				b.note(fmt.Sprintf("Repository of %d files: peak memory", files), "the job %.0f MiB, the builder %.0f, the hub %.0f",
					job, f.usage(folder.SlipwayBuilder, f.hub).peak, f.usage(folder.SlipwayHub, f.hub).peak)
			})
		})
	}
}

// peakOfBuilderJobs samples the builder's child processes while work runs, and returns the highest VmHWM, in MiB.
func (f *fleet) peakOfBuilderJobs(ctx context.Context, work func()) (peak float64) {
	builder := mustGet(f.Pid(folder.Hub, folder.SlipwayBuilder))
	alongside(ctx, func(ctx context.Context) {
		for sleep(ctx, 10*time.Millisecond) == nil {
			for _, process := range mustGet(procfs.AllProcs()) {
				// A process may end at any moment.
				if stat, err := process.Stat(); err == nil && stat.PPID == builder {
					status, _ := process.NewStatus()
					peak = max(peak, float64(status.VmHWM)/mebibyte)
				}
			}
		}
	}, func(context.Context) { work() })
	return peak
}
