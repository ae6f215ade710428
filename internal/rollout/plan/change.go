package plan

import (
	"slices"

	"k8s.io/utils/ptr"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/objects/steering"
)

// target is the traffic and the sizes that a step asks for. Old versions get no traffic and no pods.
type target struct {
	// weight and rules are the canary's traffic.
	weight int32
	rules  steering.Rules
	// experiment has the backends of the step's experiment that can take their traffic.
	experiment []steering.Backend
	// canary and stable are numbers of pods.
	canary, stable int32
}

func targetOf(s state, step setting) target {
	t := target{weight: step.weight, rules: step.rules, stable: s.replicas}
	if s.mode == byPodRatio || s.stable == nil {
		t.canary, t.stable = splitPods(s.replicas, step.weight, s.maxSurge > 0)
		return t
	}
	t.canary = ptr.Deref(step.scale.Replicas, s.podsFor(ptr.Deref(step.scale.Weight, step.weight)))
	if step.wantsPods() {
		t.canary = max(t.canary, s.minPods, 1)
	}
	if s.replicas == 0 {
		t.canary = 0
	}
	if s.dynamicStableScale {
		if t.stable = s.podsFor(100 - step.weight); t.stable > 0 {
			t.stable = max(t.stable, s.minPods)
		}
	}
	return t
}

// splitPods returns the ratio of pods that is closest to a weight. It uses one more pod than
// replicas if that is allowed and comes closer. Both versions keep a pod if they can.
func splitPods(replicas, weight int32, maySurge bool) (canary, stable int32) {
	if replicas == 0 || weight == 0 || weight == 100 {
		return weight / 100 * replicas, (100 - weight) / 100 * replicas
	}
	r, w := int64(replicas), int64(weight)
	totals := []int64{r}
	if maySurge {
		totals = append(totals, r+1)
	}
	// A candidate misses by |100c - wt| / t, which is compared without dividing.
	var bestCanary, bestTotal, bestMiss int64
	for _, t := range totals {
		for _, c := range []int64{r * w / 100, (r*w + 99) / 100} {
			if (c == 0 || c == t) && slices.Max(totals) > 1 {
				continue
			}
			miss := max(100*c-w*t, w*t-100*c)
			if bestTotal == 0 || miss*bestTotal < bestMiss*t || miss*bestTotal == bestMiss*t && c > bestCanary {
				bestCanary, bestTotal, bestMiss = c, t, miss
			}
		}
	}
	return int32(bestCanary), int32(bestTotal - bestCanary)
}

func (t target) sizeOf(v *version, s state) int32 {
	switch v {
	case s.stable:
		return t.stable
	case s.latest:
		return t.canary
	}
	return 0
}

// podCounts is a number of pods for each version.
type podCounts map[*version]int32

// change goes as far towards a target as is safe now. Its actions steer
// the traffic, and its wait is the first thing that is not yet at the target.
type change struct {
	result
	// sizes has the next size of every version.
	sizes    podCounts
	draining []v1alpha1.Drain
	// selected are the versions that a Service selects, or is about to.
	selected []*version
	// weight is the percentage of traffic that the canary was observed to have.
	weight int32
	// steering is what a StatefulSet or DaemonSet is asked for. It is zero to ask for nothing new.
	steering v1alpha1.WorkloadSteering
}

// planChange plans the traffic first, and then the sizes, because traffic decides how far a version may be scaled down.
func planChange(s state, t target, observed traffic, draining []v1alpha1.Drain) change {
	if s.podSet != nil {
		return replaceInPlace(s, t)
	}
	wanted := s.stable
	if s.progressing {
		wanted = s.latest
	}
	if wanted == nil { // A first version that is blocked or aborted stays as it is.
		return change{sizes: currentSizes(s.versions)}
	}
	pods, traffic := result{wait: checkPods(wanted, t.sizeOf(wanted, s), s)}, observed.steerable(s)

	var steered trafficChange
	switch {
	case s.stable == nil:
		steered = steerFirstVersion(s, t, traffic)
	case s.mode == byPodRatio:
		steered = steerByPodRatio(s, t, traffic)
	case s.mode == byRoute:
		t = sizedForRoutes(s, t, traffic)
		steered = steerByRoute(s, t, traffic)
	default:
		steered = steerBlueGreen(s, t, traffic)
	}

	var next change
	if s.stable == nil || s.mode == byPodRatio {
		next = scaleWithinBudget(s, t, steered.needs)
	} else {
		next = scaleAfterTraffic(s, t, steered.needs, traffic.stable, draining)
	}
	next.result, next.selected, next.weight = chain(pods, steered.result, next.result), steered.selected, canaryWeight(s, traffic)
	return next
}
