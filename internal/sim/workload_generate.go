package sim

import (
	"fmt"

	"github.com/slipway/slipway/api/v1alpha1"
)

// GenerateWorkloads writes the script of a seed for a Placement's canary of a Deployment, a StatefulSet or a DaemonSet.
func GenerateWorkloads(seed uint64) Script {
	g := newGenerator(seed, 22)
	g.version, g.clusters = 1, []string{"prod"}
	kind := []string{v1alpha1.KindDeployment, v1alpha1.KindStatefulSet, v1alpha1.KindDaemonSet}[seed%3]
	size := map[string]string{
		v1alpha1.KindDeployment:  pick(g, "routed delay=5", "routed delay=5", "services") + pick(g, " replicas=2", " autoscaled"),
		v1alpha1.KindStatefulSet: pick(g, "replicas=1", "replicas=3", "replicas=4"),
		v1alpha1.KindDaemonSet:   pick(g, "", "unavailable=2"),
	}[kind]
	// A background analysis measures for as long as a pause lasts, so it gets only pauses that end.
	steps := pick(g, "steps=25,pause", "steps=50,analysis", "steps=25,analysis,75,5s,100,pause", "steps=25,5s,100,20s background")
	options := fmt.Sprintf("unedited=%s %s %s", kind, size, steps)
	config, off := pick(g, "", "+a"), pick(g, "", "", " off")
	g.write("given join prod")
	g.write("given rollouts prod")
	g.write("given strategy shop prod deadline=90s %s", pick(g, "", "halt"))
	again := func() string { return fmt.Sprintf("ship shop %d%s %s%s", g.version, config, options, off) }
	g.write("given %s", again())
	g.chaos(append(some(g, Faults(), 4), lag))

	ship := func() {
		if config != "" && g.oneIn(3) {
			config += "b"
		} else if g.version++; g.oneIn(3) {
			g.do("%s", fmt.Sprintf(pick(g, "metrics prod %d bad", "pods prod %d stuck"), g.version))
		}
		g.do("%s", again())
	}
	toggle := func() {
		off = map[string]string{"": " off"}[off]
		g.do("%s", again())
	}
	promote := func() { g.write("wait 10s"); g.do("promote shop") }
	if off != "" {
		toggle()
	}
	ship()
	g.disrupt(4+g.rand.IntN(6), append(some(g, []func(){
		toggle,
		func() { g.doUndoable("abort", "retry", "shop") },
		func() { g.doUndoable("rollback", "resume", "shop") },
		func() { g.do("retry shop") },
		func() { g.do("promote shop full") },
		func() { g.do("approve shop expediting") },
		func() { g.do("tell prod abort") },
		func() { g.do("meddle prod") },
		func() { g.do("delete prod %s shop", kind) },
		func() { g.do("crash %s", pick(g, "hub", "prod", "prod.rollouts")) },
		func() { g.doUndoable("partition", "heal", "prod") },
		func() {
			g.doUndoable("freeze", "thaw", "prod", pick(g, "Rollout", kind, "Work"), fmt.Sprint(g.rand.IntN(4)))
		},
	}, 3), ship, promote, promote))
	g.write("end")
	return g.script
}
