package sim

import (
	"fmt"
	"strings"

	"github.com/slipway/slipway/internal/sim/world"
)

// GenerateAnalyses writes the script of a seed whose stages have analysis, along with some of Generate's disruptions.
func GenerateAnalyses(seed uint64) Script {
	g := newGenerator(seed, 22)
	g.clusters = []string{"staging", "prod-eu", "prod-us"}[:2+g.rand.IntN(2)]
	g.write("given join %s", strings.Join(g.clusters, " "))
	g.write("given analyse %s", strings.Join(g.clusters, " "))
	g.write("given %s", g.release("shop"))
	g.write("given %s", g.analysedStrategy())
	if cluster := g.cluster(); g.oneIn(6) {
		g.write("given agent %s old", cluster)
		g.undo = append(g.undo, "agent "+cluster+" new")
	}
	g.chaos(some(g, append(Faults(), lag, lag), 4))

	// release comes with time for a soak to begin, so that the next disruption often falls into one.
	release := func() { g.releaseGood(); g.write("wait %s", pick(g, "3s", "8s", "15s")) }
	measured := func() {
		cluster, answer := g.cluster(), pick(g, "bad", "bad", "silent", "silent", "down")
		g.do("measure %s %d %s", cluster, g.version+1, answer)
		g.undo = append(g.undo, fmt.Sprintf("measure %s %d good", cluster, g.version+1), pick(g, "retry shop", "promote shop"))
		release()
	}
	interrupt := func(cluster string) {
		g.do("delete %s Deployment web", cluster)
		g.write("wait %s", pick(g, "1s", "5s"))
	}
	release()
	g.disrupt(4+g.rand.IntN(7), append(append(some(g, g.disruptions(), 6), some(g, []func(){
		func() { g.do("promote %s %s", pick(g, "shop", "shop~1"), pick(g, "", "", "full")) },
		func() { g.do("approve shop %s", pick(g, "expediting", "skipping=staging", "skipping=prod")) },
		func() { g.do("%s", g.analysedStrategy()) },
		func() { g.do("measure %s %d %s", g.cluster(), g.version, pick(g, "bad", "silent")) },
		func() { interrupt(g.cluster()) },
		func() { // The run fails while the hub cannot be told, and the soak starts again.
			cluster := g.cluster()
			release()
			g.do("partition %s", cluster)
			g.do("measure %s %d bad", cluster, g.version)
			g.write("wait 12s")
			interrupt(g.cluster())
			g.do("measure %s %d good", cluster, g.version)
			g.do("heal %s", cluster)
		},
		func() { g.do("forget-runs %s", g.cluster()) },
		func() { g.do("crash %s.analysis", g.cluster()) },
		func() { g.doUndoable("freeze", "thaw", g.cluster(), "AnalysisRun", fmt.Sprint(g.rand.IntN(8))) },
		func() {
			cluster := g.cluster()
			g.do("delete %s AnalysisTemplate %s", cluster, pick(g, world.Once, world.Endless))
			g.undo = append(g.undo, "templates "+cluster)
		},
	}, 3)...), release, measured))
	g.write("end %s", pick(g, "", "", "", g.cluster()))
	return g.script
}

func (g *generator) analysedStrategy() string {
	settings := func() string {
		analysis := "analysis=" + pick(g, world.Once, world.Thrice, world.Endless, world.Endless, world.Thrice+"+"+world.Endless)
		return strings.Join(append(some(g, []string{pick(g, "soak=5s", "soak=40s", "soak=40s"), "max=100%", "away=1"}, 2), analysis), ",")
	}
	stages := pick(g, "staging,"+settings()+" prod", "staging prod,"+settings(), "staging,"+settings()+" prod,"+settings(), "all,"+settings())
	return fmt.Sprintf("strategy shop %s deadline=1m %s %s", stages, pick(g, "", "", "", "halt"), pick(g, "", "queue"))
}
