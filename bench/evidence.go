package main

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/slipway/slipway/api/v1alpha1"
)

const (
	evidenceRuns = 1000
	runLength    = 30 * time.Minute
	// longRunLength lets a bad release be rejected in the end, so that its cost can be counted.
	longRunLength = 6 * time.Hour
)

// goodRelease has its targets: the most seconds to pass, or 0 for none, and whether it must be inconclusive instead.
type goodRelease struct {
	scenario
	passBy       float64
	inconclusive bool
}

func goodReleases() []goodRelease {
	uneven := stageOf(50, 0.001, 0.001)
	for i := 1; i < len(uneven); i += 2 {
		uneven[i].weight, uneven[i].canaryRate, uneven[i].stableRate = 0.5, 0.03, 0.03
	}
	return []goodRelease{
		{scenario: scenario{name: "1. Both err 0.5%", seed: 1, sites: stageOf(50, 0.005, 0.005)}, passBy: 260},
		{scenario: scenario{name: "2. Both err 2%", seed: 2, sites: stageOf(50, 0.02, 0.02)}, passBy: 700},
		{scenario: scenario{name: "3. Both err 2%, in fives", seed: 3, sites: stageOf(50, 0.02, 0.02), burst: 5}, passBy: 900},
		{scenario: scenario{name: "4. Both err 2%, in random bursts", seed: 4, sites: stageOf(50, 0.02, 0.02), burst: 5, randomBursts: true}},
		{scenario: scenario{name: "5. Uneven weights and rates", seed: 5, sites: uneven}},
		{scenario: scenario{name: "6. No errors", seed: 21, sites: stageOf(50, 0, 0)}, passBy: 120},
		{scenario: scenario{name: "7. 12 clusters", seed: 13, sites: stageOf(12, 0.005, 0.005)}, passBy: 950},
		{scenario: scenario{name: "8. 3 quiet clusters", seed: 14, sites: slices.Repeat([]site{{0.2, 0.1, 0.005, 0.005}}, 3)}, inconclusive: true},
	}
}

// badRelease has its targets, each 0 for none. Two are shares of what it takes clusters that judge alone.
type badRelease struct {
	scenario
	mostLost, mostLostOfAlone, mostTimeOfAlone, mostEscaped float64
}

func badReleases() []badRelease {
	oneBad := func(cluster int, rate float64) []site {
		sites := stageOf(50, 0.005, 0.005)
		sites[cluster].canaryRate = rate
		return sites
	}
	return []badRelease{
		{scenario: scenario{name: "9. Canary errs 1.5%", seed: 6, sites: stageOf(50, 0.015, 0.005)}, mostLost: 100, mostLostOfAlone: 0.1},
		{scenario: scenario{name: "10. Canary errs 5%", seed: 7, sites: stageOf(50, 0.05, 0.005)}, mostLost: 40, mostLostOfAlone: 0.1},
		{scenario: scenario{name: "11. Canary errs 1.5%, in fives", seed: 10, sites: stageOf(50, 0.015, 0.005), burst: 5}, mostLost: 140, mostEscaped: 5},
		{scenario: scenario{name: "12. 5% in the largest cluster", seed: 8, sites: oneBad(49, 0.05)}, mostTimeOfAlone: 1.25},
		{scenario: scenario{name: "13. 20% in a middle cluster", seed: 9, sites: oneBad(25, 0.2)}, mostTimeOfAlone: 1.25, mostEscaped: 10},
		{scenario: scenario{name: "14. 10% slow against 1%", seed: 15, sites: stageOf(50, 0.1, 0.01), slow: true}, mostLost: 50},
	}
}

// evidence runs simulated traffic through the code that judges canaries. It needs no sandbox.
func (b *bench) evidence(ctx context.Context) { b.judgeScenarios(ctx, evidenceRuns) }

// judgeScenarios gives the slower comparisons a fifth of the runs.
func (t *table) judgeScenarios(ctx context.Context, runs int) {
	for _, release := range goodReleases() {
		t.judgeGood(ctx, release, runs)
		t.compareRules(ctx, &release.scenario, runs, func(all outcomes) string { return fmt.Sprintf("%.1f%% rejected", all.percent(outcome.isRejected)) })
	}
	for _, release := range badReleases() {
		t.judgeBad(ctx, release, runs)
		t.compareRules(ctx, &release.scenario, runs, func(all outcomes) string {
			lost, seconds := all.cost()
			return fmt.Sprintf("%.0f bad requests in %.0f s, %.1f%% missed", lost, seconds, 100-all.percent(outcome.isRejected))
		})
	}
}

func (t *table) judgeGood(ctx context.Context, release goodRelease, runs int) {
	all := repeat(ctx, &release.scenario, runs, func(r *requests) outcome { return withEvidence(r, v1alpha1.ScopeStage, runLength) })
	t.atMost(release.name+": rejected", all.percent(outcome.isRejected), 2.5, "%.1f%%", "")
	undecided := all.percent(func(o outcome) bool { return o.inconclusive })
	if release.inconclusive {
		t.atLeast(release.name+": inconclusive", undecided, 100, "%.1f%%", "")
		return
	}
	times := make([]float64, len(all))
	for i, o := range all {
		if times[i] = float64(o.passedAt); o.passedAt == 0 {
			times[i] = math.Inf(1)
		}
	}
	if work, detail := release.name+": median time to pass", fmt.Sprintf("%.1f%% inconclusive", undecided); release.passBy > 0 {
		t.atMost(work, median(times), release.passBy, "%.0f s", detail)
	} else {
		t.note(work, "%.0f s (%s)", median(times), detail)
	}
}

func (t *table) judgeBad(ctx context.Context, release badRelease, runs int) {
	run := func(runs int, scope v1alpha1.EvidenceScope) outcomes {
		return repeat(ctx, &release.scenario, runs, func(r *requests) outcome { return withEvidence(r, scope, longRunLength) })
	}
	all := run(runs, v1alpha1.ScopeStage)
	lost, seconds := all.cost()
	inTime := func(o outcome) bool { return o.isRejected() && o.rejectedAt <= int(runLength.Seconds()) }
	t.atLeast(release.name+": rejected", all.percent(inTime), 99, "%.1f%%", "")
	if work, detail := release.name+": bad requests", fmt.Sprintf("in %.0f s", seconds); release.mostLost > 0 {
		t.atMost(work, lost, release.mostLost, "%.0f", detail)
	} else {
		t.note(work, "%.0f (%s)", lost, detail)
	}
	if work, escaped := release.name+": a bad cluster went on first", all.percent(func(o outcome) bool { return o.escaped }); release.mostEscaped > 0 {
		t.atMost(work, escaped, release.mostEscaped, "%.1f%%", "")
	} else {
		t.note(work, "%.1f%%", escaped)
	}
	if release.mostLostOfAlone+release.mostTimeOfAlone == 0 {
		return
	}
	aloneLost, aloneSeconds := run(runs/5, v1alpha1.ScopeCluster).cost()
	if detail := fmt.Sprintf("alone: %.0f in %.0f s", aloneLost, aloneSeconds); release.mostLostOfAlone > 0 {
		t.atMost(release.name+": bad requests, against scope Cluster", lost/aloneLost, release.mostLostOfAlone, "%.3g ×", detail)
	} else {
		t.atMost(release.name+": time, against scope Cluster", seconds/aloneSeconds, release.mostTimeOfAlone, "%.3g ×", detail)
	}
}

// compareRules notes how a metric without the field evidence does, measured once and every minute, and how the earlier rule did.
func (t *table) compareRules(ctx context.Context, s *scenario, runs int, describe func(outcomes) string) {
	note := func(name string, runs int, rule func(*requests, time.Duration) outcome) {
		at := func(interval time.Duration) string {
			return describe(repeat(ctx, s, runs, func(r *requests) outcome { return rule(r, interval) }))
		}
		t.note(s.name+": "+name, "once: %s; every minute: %s", at(0), at(time.Minute))
	}
	note("default", runs/5, byDefault)
	note("earlier rule", runs, byEarlierRule)
}

type outcomes []outcome

func repeat(ctx context.Context, s *scenario, runs int, run func(*requests) outcome) outcomes {
	all := make(outcomes, runs)
	for i := range all {
		must(ctx.Err())
		all[i] = run(s.start(i))
	}
	return all
}

func (o outcome) isRejected() bool { return o.rejectedAt > 0 }

func (all outcomes) percent(holds func(outcome) bool) float64 {
	return 100 * float64(len(slices.DeleteFunc(slices.Clone(all), func(o outcome) bool { return !holds(o) }))) / float64(len(all))
}

// cost is the mean over the runs that were rejected.
func (all outcomes) cost() (lost, seconds float64) {
	var rejected float64
	for _, o := range all {
		if o.isRejected() {
			lost, seconds, rejected = lost+float64(o.lost), seconds+float64(o.rejectedAt), rejected+1
		}
	}
	return lost / max(rejected, 1), seconds / max(rejected, 1)
}
