package sim

import (
	"fmt"
	"strings"
)

// GenerateRollouts writes the script of a seed for a Rollout: in a cluster without a hub, or one time in five in a fleet.
func GenerateRollouts(seed uint64) Script {
	g := newGenerator(seed, 3)
	g.version = 1
	if seed%5 == 0 {
		g.canaries()
	} else {
		g.standaloneRollout()
	}
	g.write("end")
	return g.script
}

func (g *generator) canaries() {
	g.clusters = []string{"staging", "prod"}
	mode, config := pick(g, "routed delay=5", "routed delay=5", "services", "bluegreen manual delay=5"), pick(g, "", "+a")
	g.write("given join staging prod")
	g.write("given rollouts staging prod")
	g.write("given strategy shop %s deadline=1m %s", pick(g, "staging prod", "all,max=2"), pick(g, "", "", "halt"))
	steps := pick(g, "steps=50,pause", "steps=50,analysis", "steps=50,analysis,5s,pause")
	if g.oneIn(2) {
		mode += " rewired"
	}
	g.write("given ship shop 1%s %s %s %s", config, mode, steps, pick(g, "replicas=2", "autoscaled", "replicas=2 workload=onsuccess"))
	g.chaos(append(some(g, Faults(), 4), lag))
	ship := func() {
		if g.version++; config != "" && g.oneIn(2) {
			config = fmt.Sprintf("+%c", 'a'+g.version)
		}
		if g.oneIn(3) {
			g.do("%s", fmt.Sprintf(pick(g, "metrics %s %d bad", "metrics %s %d bad", "pods %s %d stuck"), g.cluster(), g.version))
		}
		g.do("ship shop %d%s", g.version, config)
	}
	promote := func() { g.write("wait 10s"); g.do("promote shop") }
	ship()
	g.disrupt(4+g.rand.IntN(6), append(some(g, []func(){
		func() { g.doUndoable("abort", "retry", "shop") },
		func() { g.doUndoable("rollback", "resume", "shop") },
		func() { g.do("retry shop") },
		func() { g.do("promote shop full") },
		func() { g.do("tell %s abort", g.cluster()) },
		func() { g.do("resize %s 3", g.cluster()) },
		func() { g.do("crash %s", pick(g, "hub", g.cluster(), g.cluster()+".rollouts")) },
		func() { g.doUndoable("partition", "heal", g.cluster()) },
		func() {
			g.doUndoable("freeze", "thaw", g.cluster(), pick(g, "Rollout", "HTTPRoute", "Work"), fmt.Sprint(g.rand.IntN(4)))
		},
	}, 3), ship, promote, promote))
}

func (g *generator) standaloneRollout() {
	const program = "c.rollouts"
	mode, config := pick(g, "routed", "routed", "routed dynamic", "", "services", "bluegreen"), pick(g, "", "", "+a")
	options := g.rolloutOptions(mode)
	g.write("given rollouts c")
	g.write("given rollout c %s %s", options, g.steps(mode))
	g.write("given deploy c 1%s", config)
	g.chaos(append(some(g, Faults(), 4), lag))

	recent := func() int { return max(1, g.version-g.rand.IntN(3)) }
	deploy := func() {
		g.version++
		if config != "" && g.oneIn(2) {
			config = fmt.Sprintf("+%c", 'a'+g.version)
		}
		if g.oneIn(3) {
			g.do("pods c %d %s", g.version, pick(g, "slow", "slow", "stuck"))
		} else if g.oneIn(4) {
			g.do("metrics c %d %s", g.version, pick(g, "bad", "silent", "down"))
		}
		g.do("deploy c %d%s", g.version, config)
	}
	disruptions := append(some(g, []func(){
		func() { g.do("deploy c %d%s", recent(), config) },
		func() { g.do("resize c %d", pick(g, 0, 1, 2, 3, 5, 6)) },
		func() { g.do("autoscale c %s", pick(g, "3 3 3 5 5", "6 6 2 2", "4 4 4 4")) },
		func() { g.do("tell c abort"); g.undo = append(g.undo, "tell c retry") },
		func() {
			g.do("tell c %s%s", pick(g, "abort", "retry", "promote-full", "expedite"), pick(g, "", "", " stale"))
		},
		func() { g.do("tell c hold"); g.undo = append(g.undo, "tell c unhold") },
		func() { g.do("tell c restart") },
		func() { g.do("rollout c %s %s", options, g.steps(mode)) },
		func() {
			version := recent()
			g.do("%s", pick(g, fmt.Sprintf("sicken c %d", version), fmt.Sprintf("pods c %d stuck", version)))
			g.undo = append(g.undo, fmt.Sprintf("pods c %d fine", version))
		},
		func() { g.do("kill c %d", recent()) },
		func() { g.doUndoable("stall", "unstall", "c") },
		func() { g.do("delete c %s", pick(g, "Service shop-canary", "AnalysisTemplate once", "Rollout shop")) },
		func() { g.do("crash %s", program) },
		func() { g.doUndoable("depose", "wake", program) },
		func() { g.doUndoable(pick(g, "partition", "deafen"), "heal", program) },
		func() {
			g.doUndoable("freeze", "thaw", program, pick(g, "Rollout", "ReplicaSet", "ReplicaSet", "Pod", "AnalysisRun"), fmt.Sprint(g.rand.IntN(6)))
		},
	}, 4), deploy, func() { g.do("tell c promote") })
	deploy()
	g.disrupt(4+g.rand.IntN(8), disruptions)
}

func (g *generator) rolloutOptions(mode string) string {
	options := []string{"roles", "minready=3", "history=0", "noabort", "background"}
	switch mode {
	case "bluegreen":
		options = append(options[:4], "manual", "preview=1", "pre", "post")
	case "", "services":
		options = append(options, pick(g, "surge=0", "surge=1 unavailable=0", "surge=0 unavailable=2", "surge=100%"))
	default:
		options = append(options, "minpods=2")
	}
	options = append(some(g, options, 3), mode, fmt.Sprint("replicas=", pick(g, 1, 2, 3, 4, 5)))
	if mode != "" && mode != "services" {
		options = append(options, "delay=5")
	}
	return strings.Join(options, " ")
}

func (g *generator) steps(mode string) string {
	if mode == "bluegreen" || g.oneIn(8) {
		return ""
	}
	var steps []string
	switch isRouted := strings.HasPrefix(mode, "routed"); {
	case !g.oneIn(4):
	case isRouted:
		steps = append(steps, pick(g, "0", "30"), "experiment:10")
	default:
		steps = append(steps, "experiment")
	}
	for range 1 + g.rand.IntN(3) {
		steps = append(steps, pick(g, "10", "30", "50", "50", "90", "100", "0"))
		if strings.HasPrefix(mode, "routed") && g.oneIn(4) {
			steps = append(steps, pick(g, "scale:1", "scale:3", "scale", "header", "header", "noheader", "mirror", "nomirror"))
		}
		steps = append(steps, pick(g, "pause", "5s", "20s", "analysis"))
	}
	return "steps=" + strings.Join(steps, ",")
}
