package sim

import (
	"fmt"
	"strings"
)

// GenerateSources writes the script of a seed in which Placements follow a repository, which half of the time also declares them.
func GenerateSources(seed uint64) Script {
	g := sourceGenerator{newGenerator(seed, 21)}
	g.clusters, g.placements = []string{"staging", "prod-eu"}, []string{"shop", "blog"}
	g.write("given join staging prod-eu")
	g.write("given statuses repo &")
	disruptions := some(g.generator, g.sourceDisruptions(), 3)
	if g.oneIn(2) {
		g.write("given declare repo shop blog,delete &")
		g.write("given source repo placements &")
		disruptions = append(disruptions, g.declare, g.declare, func() { g.do("%s", g.strategy(g.placement())) })
	} else {
		g.write("given source repo &")
		for _, placement := range g.placements {
			g.write("given %s &", g.strategy(placement))
			g.write("given follow %s repo &", placement)
		}
	}
	g.write("given push repo shop web=0 &")
	g.write("given push repo blog api=0 &")
	g.write("given notify repo")
	g.chaos(some(g.generator, append(Faults(), lag, lag), 3))

	g.pushGood()
	g.disrupt(6+g.rand.IntN(10), append(disruptions, g.pushGood, g.pushGood, g.pushBad))
	if g.oneIn(10) {
		g.write("wait 35m")
	}
	if !g.oneIn(4) {
		g.do("server repo up")
	}
	g.write("end")
	return g.script
}

type sourceGenerator struct{ *generator }

// pushed gives a command that moves the branch, and most often also a webhook.
func (g sourceGenerator) pushed(format string, args ...any) {
	if g.do(format, args...); !g.oneIn(4) {
		g.do("notify repo")
	}
}

func (g sourceGenerator) pushGood() {
	g.version++
	placement := g.placement()
	g.pushed("push repo %s %s=%d", placement, workloadOf(placement), g.version)
}

func (g sourceGenerator) pushBad() {
	g.version++
	placement := g.placement()
	part := fmt.Sprintf("%s=%d", workloadOf(placement), g.version)
	g.doUndoable("break", "mend", g.cluster()+" "+part, pick(g.generator, "fails", "hangs", "refused"))
	g.pushed("push repo %s %s", placement, part)
}

func (g sourceGenerator) declare() {
	entries := []string{
		pick(g.generator, "shop", "shop", "shop,delete", "shop,keep", "shop,take-over", ""),
		pick(g.generator, "blog", "blog,delete", "", ""),
		pick(g.generator, "", "", "", "", "docs", "docs,invalid", "docs,foreign", "docs,approval"),
	}
	g.pushed("declare repo %s", strings.Join(entries, " "))
}

func (g sourceGenerator) sourceDisruptions() []func() {
	program := func() string {
		return pick(g.generator, "hub", string(sourceRole), string(sourceRole), string(reporterRole))
	}
	server := func() {
		g.do("server repo %s", pick(g.generator, "down", "busy", "busy", "slow", "slow", "branchless"))
		g.do("notify repo")
		g.undo = append(g.undo, "server repo up")
	}
	freeze := func() {
		frozen := program()
		g.doUndoable("freeze", "thaw", frozen, pick(g.generator, "Source", "Source", "Placement", "Secret", "Release", "ConfigMap"), fmt.Sprint(g.rand.IntN(8)))
		if g.oneIn(2) {
			g.do("crash %s", frozen)
		}
	}
	// The leader is replaced in the middle of a build, and wakes after its successor has recorded a later commit.
	overtake := func() {
		g.pushGood()
		g.write("steps %d", g.rand.IntN(30))
		g.do("depose %s", sourceRole)
		g.pushGood()
		g.write("wait 20s")
		g.do("wake %s", sourceRole)
	}
	return []func(){
		server, server, freeze, freeze, overtake,
		func() { g.pushed("reset repo %d", 2+g.rand.IntN(g.version+1)) },
		func() { g.pushed("push repo %s", g.placement()) },
		func() { g.pushed("push repo other config=%d", g.version) },
		func() { g.do("notify repo") },
		func() { g.do("source repo suspended"); g.undo = append(g.undo, "source repo") },
		func() { g.do("delete hub Source repo"); g.undo = append(g.undo, "source repo") },
		func() { g.doUndoable("rollback", "resume", g.placement()) },
		func() { g.doUndoable("abort", "retry", g.placement()) },
		func() { g.do("crash %s", program()) },
		func() { g.doUndoable("depose", "wake", program()) },
		func() { g.doUndoable(pick(g.generator, "partition", "deafen"), "heal", program()) },
		func() { g.doUndoable("stop", "start", "hub") },
		func() { g.do("skew %s %s", sourceRole, pick(g.generator, "-2m", "2m")) },
		func() { g.do("backup"); g.undo = append(g.undo, "restore") },
	}
}
