package plan

import (
	"cmp"
	"slices"
	"time"

	"k8s.io/utils/ptr"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/conditions"
	"github.com/slipway/slipway/internal/phrase"
)

func currentSizes(all versions) podCounts {
	sizes := podCounts{}
	for _, v := range all {
		sizes[v] = v.size
	}
	return sizes
}

// mayScaleUp reports whether a version can be given more pods now.
func mayScaleUp(s state, v *version) bool {
	switch {
	case v != s.stable && (v != s.latest || !s.progressing), v.lacksConfig && v.size == 0:
		return false
	case v.set == nil:
		return v.revision != nil
	}
	// Scaling up while the status still counts pods that are being removed would make them look available again.
	return v.set.Status.AvailableReplicas <= v.size
}

// scaleWithinBudget keeps the total within maxSurge, and the available pods within maxUnavailable, as a Deployment does.
func scaleWithinBudget(s state, t target, needs podCounts) change {
	var total, available int32
	for _, v := range s.versions {
		total, available = total+v.total(), available+v.available
	}
	c := change{sizes: scaleDown(s, t, needs, max(0, available-(s.replicas-s.maxUnavailable)))}

	stableIsBroken := s.stable != nil && s.stable.available < t.stable && (s.stable.available == 0 || s.stableTimedOut)
	room, order := s.replicas+s.maxSurge-total, []*version{s.stable, s.latest}
	if stableIsBroken {
		slices.Reverse(order)
	}
	for _, v := range slices.Compact(order) {
		if v != nil && mayScaleUp(s, v) {
			added := max(0, min(t.sizeOf(v, s)-v.size, room))
			c.sizes[v], room = c.sizes[v]+added, room-added
		}
	}
	// A broken stable version gives up the pods that do not start, to make room for the canary's.
	if missing := t.canary - c.sizes[s.latest]; missing > 0 && stableIsBroken && s.progressing && s.latest.set != nil {
		excess := missing - s.replicas - s.maxSurge
		for _, size := range c.sizes {
			excess += size
		}
		c.sizes[s.stable] = max(min(s.stable.available, c.sizes[s.stable]), c.sizes[s.stable]-max(0, excess))
	}

	for _, v := range s.versions {
		// A step does not wait for a scale-down that only a healthy stable version would allow.
		stuck := s.progressing && t.weight < 100 && stableIsBroken && c.sizes[v] == v.size
		if want := t.sizeOf(v, s); v.size > want && !stuck {
			wait := conditions.Causef(v1alpha1.ReasonWaitingForPods, "Revision %s has %s, and is to have %d", v.hash, phrase.Count(v.size, "pod"), want)
			c.wait = cmp.Or(c.wait, withStablePods(wait, t, s))
		}
	}
	return c
}

// scaleDown returns the sizes after removing at most spare available pods: first from old versions, then stable, then the canary.
func scaleDown(s state, t target, needs podCounts, spare int32) podCounts {
	sizes := currentSizes(s.versions)
	if s.latest.set == nil && s.progressing { // The API server may yet refuse the canary's template.
		return sizes
	}
	order := slices.DeleteFunc(slices.Clone(s.versions), func(v *version) bool { return !s.isOld(v) })
	if s.stable != nil && s.updating() {
		order = append(order, s.stable)
	}
	for _, v := range append(order, s.latest) {
		keep := t.sizeOf(v, s)
		// A budget of one pod has no room to keep one for a Service.
		if v.available > 0 && s.replicas > 0 && s.replicas+s.maxSurge > 1 {
			keep = max(keep, needs[v])
		}
		// A ReplicaSet removes its unavailable pods first, and they do not count against the budget.
		surplus := max(0, v.size-keep)
		unavailable := min(surplus, v.size-max(v.available, v.availableByPods))
		available := min(surplus-unavailable, spare)
		if v == s.latest && s.aborted && s.stableTimedOut && s.stable.available > 0 {
			available = surplus - unavailable
		}
		sizes[v], spare = v.size-unavailable-available, max(0, spare-available)
	}
	return sizes
}

// maxDrains is the schema's limit on status.draining.
const maxDrains = 64

// scaleAfterTraffic scales a version up at once, and down only when the scale-down delay has passed since its traffic left.
func scaleAfterTraffic(s state, t target, needs podCounts, stable service, draining []v1alpha1.Drain) change {
	c := change{sizes: currentSizes(s.versions)}
	// A Service that selects every version would send traffic to new pods at once.
	selectsAll := stable.object != nil && stable.selects == nil && s.stable.available > 0
	var oldVersions int32
	for _, v := range slices.Backward(s.versions) {
		want := t.sizeOf(v, s)
		if v == s.stable {
			want = max(want, min(needs[v], s.replicas))
		}
		if want > v.size && mayScaleUp(s, v) && (v == s.stable || !selectsAll) {
			c.sizes[v] = want
		}
		// Pods above spec.replicas go without a delay: the autoscaler has found that the rest can serve the traffic.
		size := min(v.size, max(want, s.replicas))
		keep := max(want, min(size, needs[v]))
		if c.sizes[v] = min(c.sizes[v], max(size, want)); keep >= size {
			continue
		}
		if s.isOld(v) {
			oldVersions++
		}
		delay, scalesDown := scaleDownDelay(s, v, oldVersions)
		if !scalesDown {
			continue
		}
		drain := v1alpha1.Drain{Revision: v.hash, Replicas: keep, Since: v1alpha1.MicroTimestamp(s.now)}
		if i := slices.IndexFunc(draining, func(d v1alpha1.Drain) bool { return d.Revision == v.hash && d.Replicas < size }); i >= 0 {
			drain.Replicas, drain.Since = max(keep, draining[i].Replicas), draining[i].Since
		}
		if len(c.draining) < maxDrains {
			c.draining = append(c.draining, drain)
		}
		if end := drain.Since.Add(max(delay, selectorDelay)); s.now.Before(end) {
			c.timers = append(c.timers, end)
		} else {
			c.sizes[v] = drain.Replicas
		}
	}
	return c
}

// scaleDownDelay is how long a version keeps its pods without traffic. oldVersions
// counts the old versions that are waiting to scale down, from the newest to this one.
func scaleDownDelay(s state, v *version, oldVersions int32) (delay time.Duration, scalesDown bool) {
	delay = seconds(ptr.Deref(s.delays.ScaleDownDelaySeconds, defaultDelaySeconds))
	switch limit := s.delays.ScaleDownDelayRevisionLimit; {
	case v == s.latest && s.aborted:
		if delay = seconds(ptr.Deref(s.delays.AbortScaleDownDelaySeconds, defaultDelaySeconds)); delay == 0 {
			return 0, false
		}
	case s.isOld(v) && limit != nil && oldVersions > *limit:
		return 0, true
	}
	if v.set.Status.ReadyReplicas == 0 && v.set.Status.ObservedGeneration == v.set.Generation {
		return 0, true // It has served no requests recently.
	}
	return delay, true
}
