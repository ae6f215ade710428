package sim

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/slipway/slipway/internal/sim/world"
)

// Generate writes the script of a seed. Each seed uses only some kinds of disruption, because all at once would keep any
// release from getting far.
func Generate(seed uint64) Script {
	g := newGenerator(seed, 0)
	g.clusters = []string{"staging", "prod-eu", "prod-us", "prod-ap"}[:2+g.rand.IntN(3)]
	if g.oneIn(5) {
		g.placements = append(g.placements, "blog")
	}
	g.write("given join %s", strings.Join(g.clusters, " "))
	for _, placement := range g.placements {
		g.write("given %s", g.strategy(placement))
	}
	if !g.oneIn(6) {
		g.write("given %s", g.release("shop"))
	}
	g.chaos(some(g, append(Faults(), lag, lag), 3))

	disruptions := append(some(g, g.disruptions(), 4), g.releaseGood, g.releaseBad)
	g.releaseGood()
	g.disrupt(5+g.rand.IntN(10), disruptions)
	if g.oneIn(30) {
		g.write("wait 35m") // Long enough for unused content to be collected.
	}
	if g.oneIn(6) {
		g.write("end %s", g.cluster())
	} else {
		g.write("end")
		if g.oneIn(2) {
			g.write("recover shop web=%d sealed=%[1]d migrate=%[1]d", g.version+1)
		}
	}
	return g.script
}

type generator struct {
	rand                 *rand.Rand
	script               Script
	clusters, placements []string
	// parts are the versions that each placement last released.
	parts   map[string]map[string]int
	version int
	// hooks adds hooks to releases, and gated adds gates to strategies.
	hooks, gated bool
	// promotion is nil unless strategies have queues and windows. Placements then share no part.
	promotion *promotionStyle
	// undo has the commands that end the current disruptions.
	undo []string
}

// newGenerator starts a script. Each kind of seed draws from a stream of its own.
func newGenerator(seed, stream uint64) *generator {
	g := &generator{rand: rand.New(rand.NewPCG(seed, stream)), placements: []string{"shop"}, parts: map[string]map[string]int{}}
	g.write("seed %d", seed)
	return g
}

func (g *generator) chaos(faults []Fault) {
	g.write("chaos %s", strings.Trim(fmt.Sprint(slices.Compact(faults)), "[]"))
}

// disrupt starts or ends a disruption that many times, and lets some time pass in between.
func (g *generator) disrupt(times int, disruptions []func()) {
	for range times {
		g.pass()
		if len(g.undo) > 0 && g.oneIn(3) {
			i := g.rand.IntN(len(g.undo))
			g.do("%s", g.undo[i])
			g.undo = slices.Delete(g.undo, i, i+1)
		} else {
			pick(g, disruptions...)()
		}
	}
	g.pass()
}

func (g *generator) oneIn(n int) bool { return g.rand.IntN(n) == 0 }

func pick[T any](g *generator, choices ...T) T { return choices[g.rand.IntN(len(choices))] }

// some keeps about one choice in n.
func some[T any](g *generator, choices []T, n int) []T {
	return slices.DeleteFunc(choices, func(T) bool { return !g.oneIn(n) })
}

// write adds a line, without the spaces that empty arguments leave.
func (g *generator) write(format string, args ...any) {
	g.script = append(g.script, strings.Join(strings.Fields(fmt.Sprintf(format, args...)), " "))
}

// do gives a command without waiting for what follows from it.
func (g *generator) do(format string, args ...any) { g.write(format+" &", args...) }

// doUndoable is like do, and also records the command that undoes it, with the same arguments.
func (g *generator) doUndoable(verb, opposite, args string, more ...string) {
	g.do("%s", strings.Join(append([]string{verb, args}, more...), " "))
	g.undo = append(g.undo, opposite+" "+args)
}

// pass lets a few steps or some seconds go by.
func (g *generator) pass() {
	if g.oneIn(2) {
		g.write("steps %d", 1+g.rand.IntN(1<<(3+g.rand.IntN(8))))
	} else {
		g.write("wait %s", pick(g, "1s", "2s", "3s", "5s", "10s", "20s", "40s", "90s"))
	}
}

func (g *generator) cluster() string   { return pick(g, g.clusters...) }
func (g *generator) program() string   { return pick(g, "hub", g.cluster()) }
func (g *generator) placement() string { return pick(g, g.placements...) }

func (g *generator) strategy(placement string) string {
	if g.promotion != nil {
		return g.promotionStrategy(placement)
	}
	stages := pick(g, "", "staging prod", "staging prod,max=2", "staging,soak=20s prod,max=100%", "staging,soak=5s prod,soak=80s", "all", "all,max=2")
	if g.gated && !g.oneIn(3) {
		stages = pick(g, "staging prod,approval", "staging,soak=20s prod,approval,away=1", "staging,away=1 prod,away=50%,soak=5s", "all,away=1", "all,approval,max=2", "staging prod strict")
	}
	return fmt.Sprintf("strategy %s %s deadline=%s %s", placement, stages, pick(g, "30s", "1m"), pick(g, "", "", "", "halt"))
}

// release changes the workload of a placement, and a few of its other parts.
func (g *generator) release(placement string) string {
	g.version++
	if g.parts[placement] == nil {
		g.parts[placement] = map[string]int{}
	}
	parts, others := g.parts[placement], []string{"config", "extra", "sealed", "migrate", "data", "scaler"}
	if placement != "shop" && g.promotion != nil {
		others = nil
	} else if placement != "shop" {
		others = others[:2]
	}
	if parts[workloadOf(placement)] = g.version; g.hooks {
		parts["before"], parts["after"] = g.version, g.version
	}
	for _, name := range some(g, others, 4) {
		if parts[name] = g.version; g.oneIn(3) {
			delete(parts, name)
		}
	}
	line := "release " + placement + formatParts(parts)
	if g.oneIn(8) {
		line += " adopt"
	}
	return line
}

// formatParts returns text like " config=1 web=2".
func formatParts(versions map[string]int) (text string) {
	for _, name := range slices.Sorted(maps.Keys(versions)) {
		text += fmt.Sprintf(" %s=%d", name, versions[name])
	}
	return text
}

func workloadOf(placement string) string {
	if placement == "shop" {
		return "web"
	}
	return "api"
}

// part picks a part of the last release, at its version.
func (g *generator) part() world.Part {
	parts := g.parts["shop"]
	if len(parts) == 0 {
		return world.Part{Name: "web", Version: "1"}
	}
	name := pick(g, slices.DeleteFunc(slices.Sorted(maps.Keys(parts)), func(name string) bool { return world.Part{Name: name}.IsHook() })...)
	return world.Part{Name: name, Version: fmt.Sprint(parts[name])}
}

func (g *generator) releaseGood() { g.do("%s", g.release(g.placement())) }

func (g *generator) releaseBad() {
	placement := g.placement()
	release := g.release(placement)
	g.doUndoable("break", "mend", fmt.Sprintf("%s %s=%d", g.cluster(), workloadOf(placement), g.version), pick(g, "fails", "fails", "hangs", "refused"))
	g.do("%s", release)
}

func (g *generator) disruptions() []func() {
	return []func(){
		func() { g.do("%s %s", pick(g, "abort", "retry"), g.placement()) },
		func() { g.doUndoable("abort", "retry", g.placement()) },
		func() { g.doUndoable("rollback", "resume", g.placement(), pick(g, nil, []string{"1"})...) },
		func() { g.do("%s", g.strategy(g.placement())) },
		func() { g.do("%s %s", pick(g, "remove", "orphan"), g.placement()) },
		func() { g.do("label %s %s", g.cluster(), pick(g, "staging", "prod", "other")) },
		func() { g.do("tenant %s", pick(g, "staging", "prod")); g.undo = append(g.undo, "tenant all") },
		func() { g.doUndoable("pause", "unpause", g.cluster()+" "+g.placement()) },
		func() {
			g.doUndoable("break", "mend", g.cluster()+" "+g.part().String(), pick(g, "fails", "hangs", "refused"))
		},
		g.drift,
		g.deleteOnHub,
		func() { g.do("crash %s", g.program()) },
		func() { g.doUndoable("depose", "wake", g.program()) },
		func() { g.doUndoable(pick(g, "partition", "deafen"), "heal", g.program()) },
		func() { g.doUndoable("stop", "start", g.program()) },
		g.outage,
		g.freeze,
		g.freeze,
		func() { g.do("skew %s %s", g.program(), pick(g, "-2m", "-5s", "5s", "2m")) },
		func() { g.do("backup"); g.undo = append(g.undo, "restore") },
	}
}

// outage disconnects a cluster in the middle of a release, for longer than its Lease lasts.
func (g *generator) outage() {
	g.releaseGood()
	g.write("wait %s", pick(g, "1s", "3s", "5s"))
	g.doUndoable("partition", "heal", g.cluster())
	g.write("wait 100s")
}

func (g *generator) drift() {
	cluster, part := g.cluster(), g.part()
	switch g.rand.IntN(3) {
	case 0:
		g.do("edit %s %s=edited", cluster, part.Name)
	case 1:
		g.do("scale %s web 5", cluster)
	default:
		g.do("delete %s %s %s", cluster, part.Manifest().GetKind(), part.Name)
		if g.oneIn(2) {
			g.do("plant %s %s=%s", cluster, part.Name, pick(g, part.Version, "theirs"))
		}
	}
}

func (g *generator) deleteOnHub() {
	switch cluster, placement := g.cluster(), g.placement(); g.rand.IntN(5) {
	case 0:
		g.do("delete hub Work %s/%s.%s", cluster, tenant, placement)
	case 1:
		g.do("delete hub Release %s-%d", placement, 1+g.rand.IntN(g.version))
	case 2:
		g.do("delete hub MemberCluster %s", cluster)
		g.undo = append(g.undo, "join "+cluster)
	default:
		g.do("delete hub Placement %s%s", placement, pick(g, "", " force"))
		g.pass()
		g.do("%s", g.strategy(placement))
		g.do("%s", g.release(placement))
	}
}

// freeze sometimes restarts the program too, so that it starts from an older view than it had.
func (g *generator) freeze() {
	program, kind := "hub", pick(g, "Work", "Work", "Release", "Release", "Placement", "MemberCluster", "RoleBinding", "Secret")
	if g.oneIn(2) {
		program, kind = g.cluster(), pick(g, "Work", "Inventory", "Inventory", "Deployment", "ConfigMap", "Job")
	}
	g.doUndoable("freeze", "thaw", program, kind, fmt.Sprint(g.rand.IntN(8)))
	if g.oneIn(2) {
		g.do("crash %s", program)
	}
}
