package plan

import (
	"cmp"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/conditions"
	"github.com/slipway/slipway/internal/controller/planning"
	"github.com/slipway/slipway/internal/objects/steering"
	"github.com/slipway/slipway/internal/phrase"
)

// sizedForRoutes raises a target's sizes for the traffic that a version has to take before the target can be reached.
func sizedForRoutes(s state, t target, traffic traffic) target {
	if traffic.canary.selects != s.latest || s.latest.available == 0 {
		t.stable = s.replicas // All traffic has to go to stable first.
	}
	// If stable is down, the canary takes over the traffic of the canary that it supersedes.
	if _, weight := maxWeights(traffic.routes); s.progressing && s.stable.available == 0 && s.stableTimedOut && traffic.canary.selects != nil && weight > t.weight {
		t.canary = max(t.canary, s.podsFor(weight))
	}
	return t
}

// steerByRoute switches a Service only if the version that it switches to can serve
// that Service's traffic, and raises a weight only while no Service is switching.
func steerByRoute(s state, t target, traffic traffic) trafficChange {
	stable, canary := traffic.stable, traffic.canary
	toStable, toCanary := maxWeights(traffic.routes)
	confirmed := !slices.ContainsFunc(traffic.routes, func(r steeredRoute) bool { return r.unconfirmed != nil })
	hasRules := slices.ContainsFunc(traffic.routes, func(r steeredRoute) bool { return !r.IsEmpty() })

	stableTakesAll := s.stableCapacity() == 100
	backend, safe := canaryBackend(s, t, canary), confirmed && toCanary == 0 && !hasRules
	if backend == s.stable {
		// A gateway that confirms nothing must not keep an aborted canary in service.
		safe = safe || stableTakesAll || canary.selects == nil
	} else {
		safe = safe || s.stable.available == 0 && s.stableTimedOut && s.latest.available >= s.podsFor(toCanary)
	}
	c := selectVersions(s, t, selection{stable, s.stable, stableTakesAll || stable.selects == nil || confirmed && toStable == 0}, selection{canary, backend, safe})

	// Each version keeps the pods for the higher of its current weight and its next one.
	for _, r := range traffic.routes {
		next := nextSplit(s, t, traffic, r, c.switching)
		toStable, toCanary = max(toStable, 100-next.Weight), max(toCanary, next.Weight)
		if next.Since = r.Since; r.isTimed && r.withSplit(s.name, next) != nil {
			next.Since = v1alpha1.MicroTimestamp(s.now)
		}
		c.timers = append(c.timers, next.Since.Add(routeDelay), r.changedAt.Add(routeDelay))
		if steered := r.withSplit(s.name, next); steered != nil {
			reason := fmt.Sprintf("Gives the canary Service %d%%", next.Weight)
			c.actions = append(c.actions, planning.Action{Verb: planning.Patch, Object: steered, Before: r.object, Reason: reason})
		}
		c.wait = cmp.Or(c.wait, checkRoute(s, t, r, canary))
	}
	for _, v := range c.selected {
		var weight int32
		if v == stable.selects || v == s.stable {
			weight += toStable
		}
		if v == canary.selects {
			weight += toCanary
		}
		switch c.needs[v] = s.podsFor(weight); {
		case v == nil:
		case !confirmed:
			c.needs[v] = max(c.needs[v], v.size)
		case v == s.latest && s.progressing && toCanary <= t.weight:
			c.needs[v] = min(c.needs[v], t.canary) // setCanaryScale takes precedence.
		case v == canary.selects && v != s.stable:
			c.needs[v] = max(c.needs[v], min(1, s.replicas))
		}
	}
	return c
}

// nextSplit moves a route's weight towards the target, as far as the version that gains traffic can serve it.
func nextSplit(s state, t target, traffic traffic, r steeredRoute, switching bool) steering.Split {
	stable, canary := traffic.stable, traffic.canary
	next := steering.Split{Stable: r.Stable, Canary: r.Canary}
	if s.progressing && canary.selects == s.latest && s.latest.available > 0 {
		next.Weight, next.Rules = t.weight, t.rules
	}
	if switching || !canary.isSettled(s.now) {
		next.Weight = min(next.Weight, r.Weight)
		if r.IsEmpty() {
			next.Rules = steering.Rules{}
		}
	}
	switch {
	case next.Weight > r.Weight && s.latest.available < t.canary:
		next.Weight = max(r.Weight, min(next.Weight, s.weightFor(s.latest.available)))
	case next.Weight >= r.Weight:
	case stable.selects != s.stable || !stable.isSettled(s.now):
		next.Weight = r.Weight
	case canary.selects != s.stable && (canary.selects != nil && canary.selects.available > 0 || s.stable.available == 0):
		next.Weight = min(r.Weight, max(next.Weight, 100-s.stableCapacity()))
	}
	if next.Weight <= t.weight { // Otherwise the weights could add up to more than 100.
		next.Experiment = t.experiment
	}
	return next
}

// checkRoute blocks until a route has the target's weights and rules, and the gateway has confirmed them.
func checkRoute(s state, t target, r steeredRoute, canary service) v1alpha1.Cause {
	// A stable version without a pod cannot take traffic back, and an update does not wait for that.
	// With dynamicStableScale it may only have been scaled down, so it first gets time to start.
	stableIsDown := s.progressing && s.stable.available == 0 && (!s.dynamicStableScale || s.stableTimedOut || s.stepWasReached) && r.Weight > t.weight && canary.selects == s.latest
	switch name := r.name; {
	case s.replicas == 0:
	case r.Weight != t.weight && !stableIsDown || !equality.Semantic.DeepEqual(r.Rules, t.rules):
		wait := conditions.Causef(v1alpha1.ReasonWaitingForTraffic, "The %s gives the canary Service %d%%, and is to give it %d%%", name, r.Weight, t.weight)
		return withStablePods(wait, t, s)
	case !slices.Equal(r.Experiment, t.experiment):
		return conditions.Causef(v1alpha1.ReasonWaitingForTraffic, "The %s is to have %s of an experiment, and has %d", name, phrase.Count(len(t.experiment), "backend"), len(r.Experiment))
	case r.unconfirmed != nil:
		return conditions.Causef(v1alpha1.ReasonWaitingForTraffic, "Waiting for the %s: %v", name, r.unconfirmed)
	}
	return v1alpha1.Cause{}
}
