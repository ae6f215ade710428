package sim

import (
	"fmt"
	"slices"
	"strings"
)

// GeneratePromotions writes the script of a seed with queues, windows, Freezes, dependencies
// and clusters that join late, along with some of the disruptions of Generate and GeneratePlacements.
func GeneratePromotions(seed uint64) Script {
	g := newGenerator(seed, 8)
	g.clusters = []string{"staging", "prod-eu", "prod-us"}[:2+g.rand.IntN(2)]
	g.promotion = &promotionStyle{
		stages:  pick(g, []string{"staging", "prod"}, []string{"staging", "prod"}, []string{"staging", "prod"}, []string{"staging", "qa", "prod"}, []string{"all"}, nil),
		queues:  !g.oneIn(5),
		windows: g.oneIn(2),
	}
	if slices.Contains(g.promotion.stages, "qa") {
		g.clusters[len(g.clusters)-1] = "qa"
	}
	g.write("given join %s", strings.Join(g.clusters, " "))
	if g.oneIn(3) {
		g.placements = append(g.placements, "shop", "base")
		g.write("given strategy base all,max=100%% deadline=30s &")
		g.write("given %s &", g.release("base"))
		g.write("given depend shop base &")
	}
	if !g.oneIn(8) {
		g.write("given strategy shop all,max=100%% deadline=30s &")
		g.write("given %s", g.release("shop"))
	}
	g.write("given %s &", g.strategy("shop"))
	g.chaos(some(g, append(Faults(), lag, lag), 3))

	disruptions := slices.Concat(some(g, g.disruptions(), 6), some(g, g.promotionDisruptions(), 2))
	if len(g.clusters) > 2 {
		disruptions = append(disruptions, some(g, g.placementDisruptions(), 10)...)
	}
	g.releaseGood()
	g.disrupt(5+g.rand.IntN(10), slices.Concat(disruptions,
		[]func(){g.releaseGood, g.releaseSeveral, g.releaseSeveral, g.releaseBad, g.releaseBad, g.approveAny}))
	if g.oneIn(6) {
		g.write("end %s", g.cluster())
	} else if g.write("end"); g.oneIn(3) {
		g.write("unblock shop")
		g.write("commits shop 9 10s")
		g.write("end")
	} else if g.oneIn(4) {
		g.write("override shop &") // One that names a missing label would refuse every release.
		g.write("recover shop web=%d", g.version+1)
	}
	return g.signed()
}

// promotionStyle is what stays the same among a seed's strategies, so that most releases join one queue.
type promotionStyle struct {
	stages          []string
	queues, windows bool
}

func (g *generator) promotionStrategy(placement string) string {
	style := g.promotion
	words, stages := []string{"strategy", placement}, style.stages
	if g.oneIn(10) {
		stages = []string{"staging", "all"}
	}
	queues := style.queues != g.oneIn(12)
	for i, name := range stages {
		settings := some(g, []string{pick(g, "max=2", "max=100%"), pick(g, "soak=5s", "soak=20s", "soak=50s")}, 2)
		settings = append(settings, some(g, []string{"away=1"}, 5)...)
		if queues && i < len(stages)-1 && g.oneIn(2) {
			settings = append(settings, "keep-newer")
		}
		if i > 0 && g.oneIn(4) {
			settings = append(settings, "approval")
		}
		if style.windows && (i > 0 || g.oneIn(4)) {
			// A run starts at midnight UTC on a Saturday.
			settings = append(settings, pick(g,
				"window=00:00-00:01", "window=00:01-00:02,window=00:03-00:05", "window=00:02-24:00", "window=09:00-16:00",
				"window=22:00-00:02,day=Fri", "window=01:01-01:03,zone=Europe/Berlin,window=00:04-12:00"))
		}
		words = append(words, strings.Join(append([]string{name}, settings...), ","))
	}
	if queues {
		words = append(words, "queue")
	}
	return strings.Join(append(words, "deadline="+pick(g, "30s", "1m"), pick(g, "", "", "", "", "", "halt")), " ")
}

// anyRelease names one of a placement's last releases.
func (g *generator) anyRelease() string { return g.placement() + pick(g, "", "~1", "~1", "~2") }

func (g *generator) releaseSeveral() {
	for range 2 + g.rand.IntN(2) {
		pick(g, g.releaseGood, g.releaseGood, g.releaseGood, g.releaseBad)()
		g.write("wait %s", pick(g, "1s", "3s", "6s", "12s"))
	}
}

func (g *generator) approveAny() {
	g.do("approve %s %s", g.anyRelease(), pick(g, "prod", "prod", "prod", "qa", "all"))
}

// joinLate adds up to two clusters to one stage, so that they compete for its concurrency.
func (g *generator) joinLate() {
	env := pick(g, "staging", "prod", "prod")
	for _, name := range []string{env + "-b", env + "-c"} {
		if len(g.clusters) < 5 && !slices.Contains(g.clusters, name) {
			g.clusters = append(g.clusters, name)
			g.do("join %s", name)
		}
	}
}

func (g *generator) promotionDisruptions() []func() {
	setFreeze := func() {
		name := pick(g, "one", "two")
		if g.oneIn(2) { // The hub's cache does not show it.
			g.doUndoable("freeze", "thaw", "hub", "Freeze", "0")
		}
		g.do("set-freeze %s %s %s %s", name, pick(g, "20s", "90s", "48h", "48h"), pick(g, "", "", "in=15s"), pick(g, "", "env=prod", "env=prod"))
		g.undo = append(g.undo, "delete hub Freeze "+name, "approve shop passing="+name)
	}
	disruptions := []func(){
		setFreeze, setFreeze, g.joinLate, g.joinLate,
		func() { g.do("abort %s", g.anyRelease()) },
		func() { g.do("retry %s", g.placement()) },
		func() { g.doUndoable("rollback", "resume", "shop") },
		func() {
			g.do("approve %s %s", g.anyRelease(), pick(g, "expediting", "passing=one", "skipping=staging"))
		},
		func() {
			// A release that has passed staging fails later.
			g.doUndoable("break", "mend", fmt.Sprintf("%s web=%d", g.cluster(), max(1, g.version-g.rand.IntN(3))), pick(g, "fails", "fails", "hangs"))
		},
		func() {
			g.doUndoable("stop", "start", "staging")
			g.releaseGood()
			g.write("wait 70s")
			g.releaseGood()
			g.write("wait 2s")
			g.do("approve shop skipping=staging")
		},
		func() {
			g.doUndoable("freeze", "thaw", "hub", pick(g, "Freeze", "Approval", "Release", "Work", "Placement"), fmt.Sprint(g.rand.IntN(4)))
		},
	}
	if !slices.Contains(g.placements, "base") {
		return disruptions
	}
	return append(disruptions,
		func() { g.do("%s requires=base:%d", g.release("shop"), 1+g.rand.IntN(3)) },
		func() { g.doUndoable("depend", "depend", "base", pick(g, "shop", "missing")) },
		func() { g.do("depend shop %s", pick(g, "", "base")) },
		func() { g.doUndoable("policy", "policy", "base", "env=prod") },
		func() { g.do("remove base"); g.pass(); g.do("%s shop", pick(g, "remove", "remove", "orphan")) },
	)
}

// signed gives most commands of the script a sender.
func (g *generator) signed() Script {
	for i, line := range g.script {
		if verb, _, _ := strings.Cut(line, " "); slices.Contains([]string{"release", "approve", "abort", "retry", "rollback", "resume", "set-freeze"}, verb) && !g.oneIn(4) {
			g.script[i] = fmt.Sprintf("as user-%d %s", i, line)
		}
	}
	return g.script
}
