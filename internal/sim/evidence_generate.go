package sim

import "fmt"

// GenerateEvidence writes the script of a seed for canaries that count requests, in a fleet whose clusters differ in size.
func GenerateEvidence(seed uint64) Script {
	g := newGenerator(seed, 22)
	g.version, g.clusters = 1, []string{"staging", "prod-a", "prod-b"}
	g.write("given join staging prod-a prod-b")
	g.write("given rollouts staging prod-a prod-b")
	for _, cluster := range g.clusters {
		g.write("given traffic %s %s", cluster, pick(g, "0.2", "4", "40", "40"))
	}
	g.write("given strategy shop %s deadline=1m %s", pick(g, "staging prod,max=2", "all,max=3", "all,max=2", "all,max=1"), pick(g, "", "queue", "queue", "halt"))
	template := pick(g, "pooled", "pooled", "pooled", "counted", "lenient", "strict", "alone")
	steps := pick(g, "steps=50,analysis:%s", "steps=50,analysis:%s", "steps=20,analysis:%[1]s,50,analysis:%[1]s", "steps=20,20s,50,20s background=%s")
	g.write("given ship shop 1 routed delay=5 replicas=1 %s", fmt.Sprintf(steps, template))
	g.chaos(append(some(g, Faults(), 4), lag))
	ship := func() {
		if g.version++; g.oneIn(2) {
			percent := pick(g, 10, 30, 100)
			for _, cluster := range append(some(g, []string{"staging", "prod-a", "prod-b"}, 2), g.cluster()) {
				g.do("errors %s %d %d", cluster, g.version, percent)
			}
		}
		g.do("ship shop %d", g.version)
	}
	crash := func() { g.do("crash %s", pick(g, "hub", g.cluster(), g.cluster()+".rollouts")) }
	ship()
	g.disrupt(4+g.rand.IntN(6), append(some(g, []func(){
		ship,
		func() { g.do("promote shop") },
		func() { g.do("retry shop") },
		func() { g.doUndoable("partition", "heal", g.program()) },
		func() { g.doUndoable("depose", "wake", g.cluster()+".rollouts") },
		func() {
			g.doUndoable("freeze", "thaw", g.cluster()+".rollouts", "AnalysisRun", fmt.Sprint(g.rand.IntN(4)))
		},
		func() { g.doUndoable("freeze", "thaw", "hub", pick(g, "Work", "Release"), fmt.Sprint(g.rand.IntN(4))) },
	}, 2), crash, func() { g.do("restart-gateway %s", g.cluster()) }))
	g.write("end")
	return g.script
}
