package sim

import (
	"errors"
	"fmt"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/objects/steering"
	"github.com/slipway/slipway/internal/sim/store"
	"github.com/slipway/slipway/internal/sim/world"
)

// rolloutRules are the invariants of docs/concepts/rollouts.md that a single write can break.
// They count pods, and not what a status says of them.
func rolloutRules() []rule {
	// A rule that ties one object to another is waived if someone else changed either during the reconcile.
	across := func(check func(*shopSite, *v1alpha1.Rollout, commit) error) func(*fleet, commit) error {
		return func(f *fleet, c commit) error {
			s := c.site.shop
			if rollout := s.rollout(); rollout != nil && rollout.DeletionTimestamp == nil && !rollout.Spec.WorkloadRef.IsInPlace() && !f.hadSecondWriter(c) && s.disturbedAtStep < c.Began {
				return check(s, rollout, c)
			}
			return nil
		}
	}
	return []rule{
		{"capacity comes before traffic, and no route leads to nothing", rolloutRole, across((*shopSite).checkCapacity)},
		{"traffic is off before pods are", rolloutRole, across((*shopSite).checkDrain)},
		{"an experiment's pods have traffic only while they run", rolloutRole, across((*shopSite).checkExperimentTraffic)},
		{"budgets hold", rolloutRole, across((*shopSite).checkBudgets)},
		{"a rejected version gains neither pods nor traffic", rolloutRole, across((*shopSite).checkRejectedGainsNothing)},
		{"the last good version is kept, and each version has its own config", rolloutRole, across((*shopSite).checkKept)},
		{"a step is done only when it is seen to be", rolloutRole, across((*shopSite).checkStepsDone)},
		{"a Deployment is emptied only as it is replaced", rolloutRole, across((*shopSite).checkTakeOver)},
		{"an abort wins, and lasts until a retry", rolloutRole, onStatus((*shopSite).checkAbort)},
		{"passing needs evidence, or a command that names the attempt", rolloutRole, onStatus((*shopSite).checkGates)},
		{"the autoscaler owns replicas", rolloutRole, (*fleet).checkReplicas},
		{"a ReplicaSet has one size in each pass", rolloutRole, (*fleet).checkOneSize},
		{"a status says why", rolloutRole, (*fleet).checkConditions},
		{"the applier undoes no steering, and sees none as drift", agentRole, (*fleet).checkSteeringKept},
	}
}

func replicasOf(rollout *v1alpha1.Rollout) int32 { return *rollout.Spec.Replicas }

func podsFor(rollout *v1alpha1.Rollout, share int32) int32 {
	return (replicasOf(rollout)*share + 99) / 100
}

func canaryOf(rollout *v1alpha1.Rollout) v1alpha1.CanaryStrategy {
	return ptr.Deref(rollout.Spec.Strategy.Canary, v1alpha1.CanaryStrategy{})
}

func isByRatio(rollout *v1alpha1.Rollout) bool {
	return rollout.Status.StableRS == "" || rollout.Spec.Strategy.Canary != nil && canaryOf(rollout).TrafficRouting == nil
}

func budgetOf(rollout *v1alpha1.Rollout) (surge, unavailable int32) {
	resolve := func(value *intstr.IntOrString, up bool) int32 {
		count, _ := intstr.GetScaledValueFromIntOrPercent(intstr.ValueOrDefault(value, intstr.FromString("25%")), int(replicasOf(rollout)), up)
		return int32(count)
	}
	if surge, unavailable = resolve(canaryOf(rollout).MaxSurge, true), resolve(canaryOf(rollout).MaxUnavailable, false); surge+unavailable == 0 {
		return 0, 1
	}
	return surge, unavailable
}

// hasWaitedLong reports whether stable has had half the progress deadline to bring up its pods.
func hasWaitedLong(rollout *v1alpha1.Rollout) bool {
	unmet := rollout.Status.Unmet
	return unmet != nil && time.Since(unmet.Since.Time) >= time.Duration(*rollout.Spec.ProgressDeadlineSeconds)*time.Second/2
}

func setsItsOwnScale(rollout *v1alpha1.Rollout, hash string) bool {
	return hash == rollout.Status.CurrentPodHash && slices.ContainsFunc(canaryOf(rollout).Steps, func(step v1alpha1.CanaryStep) bool { return step.SetCanaryScale != nil })
}

// steer is the weight and the two selectors.
type steer struct {
	weight         int32
	headers        bool
	stable, canary string
}

func (t steer) shares() map[string]int32 { return sharesOf(t.weight, t.stable, t.canary) }

// steers returns the steering before and after a commit, if that changes it: as written, and as the gateway serves.
func (s *shopSite) steers(c commit) [][2]steer {
	now := steer{weightOf(s.route()), hasHeaderRule(s.route()), s.selected(world.Shop), s.selected(world.ShopCanary)}
	was := now
	if route := store.As[gatewayv1.HTTPRoute](c.Before); route != nil {
		was.weight, was.headers = weightOf(route), hasHeaderRule(route)
		return [][2]steer{{was, now}}
	}
	service := store.As[corev1.Service](c.Before)
	if service == nil || isOfExperiment(service) {
		return nil
	}
	if hash := service.Spec.Selector[v1alpha1.RevisionLabel]; service.Name == world.Shop {
		was.stable = hash
	} else {
		was.canary = hash
	}
	wasServed, served := was, now
	wasServed.weight, served.weight = weightOf(s.gateway.Served), weightOf(s.gateway.Served)
	return [][2]steer{{was, now}, {wasServed, served}}
}

func (s *shopSite) checkCapacity(rollout *v1alpha1.Rollout, c commit) error {
	if replicasOf(rollout) == 0 {
		return nil
	}
	_, unavailable := budgetOf(rollout)
	for _, change := range s.steers(c) {
		was, now := change[0], change[1]
		for _, given := range [][2]string{{was.stable, now.stable}, {was.canary, now.canary}} {
			if given[0] != given[1] && given[1] != "" && s.available(s.set(given[1])) == 0 {
				return fmt.Errorf("a Service selects %s, which has no pod", s.name(given[1]))
			}
		}
		if now.headers && !was.headers && (now.canary != rollout.Status.CurrentPodHash || s.available(s.set(now.canary)) == 0) {
			return fmt.Errorf("a header rule leads to %s", s.name(now.canary))
		}
		if isByRatio(rollout) {
			continue
		}
		// Traffic that went to no single version, or to one without pods, cannot get worse.
		wasLost := false
		for hash, share := range was.shares() {
			wasLost = wasLost || share > now.shares()[hash] && s.available(s.set(hash)) == 0
		}
		for hash, share := range now.shares() {
			set := s.set(hash)
			switch available := s.available(set); {
			case share <= was.shares()[hash] || hash == "" || available >= podsFor(rollout, share):
			case available > 0 && setsItsOwnScale(rollout, hash):
			case available > 0 && hash == rollout.Status.StableRS && (wasLost || hasWaitedLong(rollout) ||
				!canaryOf(rollout).DynamicStableScale && available >= replicasOf(rollout)-max(1, unavailable)):
			default:
				return fmt.Errorf("%s goes from %d%% to %d%%, with %d of %d pods", s.name(hash), was.shares()[hash], share, available, replicasOf(rollout))
			}
		}
	}
	return nil
}

// resized returns the sizes of a revision's ReplicaSet before and after a commit. They are equal for any other object.
func resized(c commit) (set *appsv1.ReplicaSet, from, to int32) {
	if isOfExperiment(c.Latest().Object) {
		return nil, 0, 0
	}
	if before := store.As[appsv1.ReplicaSet](c.Before); before != nil {
		set, from = before, *before.Spec.Replicas
	}
	if after := store.As[appsv1.ReplicaSet](c.After); after != nil {
		set, to = after, *after.Spec.Replicas
	}
	return set, from, to
}

func (s *shopSite) checkDrain(rollout *v1alpha1.Rollout, c commit) error {
	set, from, to := resized(c)
	if to >= from || replicasOf(rollout) == 0 || rollout.Status.StableRS == "" || s.available(store.As[appsv1.ReplicaSet](c.Before)) <= to {
		return nil
	}
	hash := hashOf(set)
	if isByRatio(rollout) {
		surge, _ := budgetOf(rollout)
		if to == 0 && replicasOf(rollout)+surge > 1 && (s.peakShare(hash, time.Second) > 0 || s.selected(world.ShopCanary) == hash) {
			return fmt.Errorf("%s is emptied behind a Service", s.name(hash))
		}
		return nil
	}
	delays := canaryOf(rollout).ScaleDownDelays
	if blueGreen := rollout.Spec.Strategy.BlueGreen; blueGreen != nil {
		delays = blueGreen.ScaleDownDelays
	}
	delay := time.Duration(ptr.Deref(delays.ScaleDownDelaySeconds, 30)) * time.Second
	if delays.ScaleDownDelayRevisionLimit != nil {
		delay = time.Second
	}
	written := sharesOf(weightOf(s.route()), s.selected(world.Shop), s.selected(world.ShopCanary))
	share := max(s.peakShare(hash, delay), written[hash])
	need := podsFor(rollout, share)
	if setsItsOwnScale(rollout, hash) {
		need = min(need, 1)
	}
	if to < need || to == 0 && hasHeaderRule(s.gateway.Served) && s.selected(world.ShopCanary) == hash {
		return fmt.Errorf("%s goes from %d pods to %d, within %s of having %d%%", s.name(hash), from, to, delay, share)
	}
	return nil
}

func (s *shopSite) checkBudgets(rollout *v1alpha1.Rollout, c commit) error {
	var total, available int32
	for _, set := range every[appsv1.ReplicaSet](s.site) {
		if !isOfExperiment(set) {
			total, available = total+*set.Spec.Replicas, available+s.available(set)
		}
	}
	surge, unavailable := budgetOf(rollout)
	if pod := store.As[corev1.Pod](c.Before); pod != nil && c.After == nil && !world.ReadySince(pod).IsZero() && isByRatio(rollout) && available < replicasOf(rollout)-max(1, unavailable) ||
		pod != nil && c.After == nil && !world.ReadySince(pod).IsZero() && available < total-max(1, unavailable) {
		return fmt.Errorf("an eviction leaves %d pods of %d", available, total)
	}
	switch set, from, to := resized(c); {
	case !isByRatio(rollout) || from == to:
	case to > from && total > replicasOf(rollout)+surge:
		return fmt.Errorf("%s grows to make %d pods, for %d replicas and a surge of %d", s.name(hashOf(set)), total, replicasOf(rollout), surge)
	case to < from && s.available(store.As[appsv1.ReplicaSet](c.Before)) > to && available < replicasOf(rollout)-unavailable && (!rollout.Status.Abort || !hasWaitedLong(rollout) || available == 0):
		return fmt.Errorf("%s shrinks to leave %d pods, for %d replicas of which %d may be unavailable", s.name(hashOf(set)), available, replicasOf(rollout), unavailable)
	}
	return nil
}

func (s *shopSite) checkRejectedGainsNothing(rollout *v1alpha1.Rollout, c commit) error {
	status := rollout.Status
	isUnwanted := func(hash string) bool {
		return hash != "" && hash != status.StableRS && (hash != status.CurrentPodHash || status.Abort)
	}
	if set, from, to := resized(c); to > from && isUnwanted(hashOf(set)) {
		return fmt.Errorf("%s grows from %d pods to %d", s.name(hashOf(set)), from, to)
	}
	for _, change := range s.steers(c) {
		for hash, share := range change[1].shares() {
			if isUnwanted(hash) && share > change[0].shares()[hash] && status.StableRS != "" {
				return fmt.Errorf("%s goes up to %d%%", s.name(hash), share)
			}
		}
	}
	return nil
}

func (s *shopSite) checkKept(rollout *v1alpha1.Rollout, c commit) error {
	set, from, to := resized(c)
	switch {
	case set == nil:
	case c.After == nil && (hashOf(set) == rollout.Status.StableRS || from > 0):
		return fmt.Errorf("it deleted %s", s.name(hashOf(set)))
	case to > from && len(set.Spec.Template.Spec.Containers[0].EnvFrom) > 0:
		config, source := s.configOf(set), stored[corev1.ConfigMap](s.site, world.Namespace, world.ShopConfig)
		if config == nil || config.Name == world.ShopConfig || !ptr.Deref(config.Immutable, false) {
			return fmt.Errorf("%s grows without config of its own", s.name(hashOf(set)))
		}
		isCurrent := slices.ContainsFunc(rollout.Spec.Inputs, func(input v1alpha1.RolloutInput) bool {
			return source != nil && input.Digest == source.Annotations[v1alpha1.DigestAnnotation]
		})
		if hashOf(set) == rollout.Status.CurrentPodHash && isCurrent && config.Data["version"] != source.Data["version"] {
			return fmt.Errorf("%s has the config %s, and not %s", s.name(hashOf(set)), config.Data["version"], source.Data["version"])
		}
	}
	return nil
}

func (s *shopSite) checkTakeOver(rollout *v1alpha1.Rollout, c commit) error {
	before, after := store.As[appsv1.Deployment](c.Before), store.As[appsv1.Deployment](c.After)
	if before == nil || *after.Spec.Replicas >= *before.Spec.Replicas {
		return nil
	}
	available := *after.Spec.Replicas
	for _, set := range every[appsv1.ReplicaSet](s.site) {
		available += s.available(set)
	}
	if available < replicasOf(rollout) {
		return fmt.Errorf("%d pods are left of %d", available, replicasOf(rollout))
	}
	return nil
}

func (f *fleet) checkReplicas(c commit) error {
	switch before, after := store.As[v1alpha1.Rollout](c.Before), store.As[v1alpha1.Rollout](c.After); {
	case after == nil:
	case !equality.Semantic.DeepEqual(before.Spec, after.Spec):
		return errors.New("it changed the spec")
	case c.Subresource == "status" && after.DeletionTimestamp == nil && after.Status.HPAReplicas > replicasOf(after):
		return fmt.Errorf("it reports %d pods for %d replicas", after.Status.HPAReplicas, replicasOf(after))
	}
	return nil
}

func (f *fleet) checkOneSize(c commit) error {
	if set, from, to := resized(c); from != to && !c.isFromSecondWriter() {
		if c.site.shop.resizedIn[set.Name] == c.Began {
			return fmt.Errorf("%s is resized twice", set.Name)
		}
		c.site.shop.resizedIn[set.Name] = c.Began
	}
	return nil
}

func dropsEarlierRevision(c commit) bool {
	_, before := steering.EarlierRevisions(c.Before.Object)
	_, after := steering.EarlierRevisions(c.After.Object)
	return len(after) < len(before)
}

func (f *fleet) checkSteeringKept(c commit) error {
	if s := c.site.shop; s != nil && c.After != nil {
		if rollout := stored[v1alpha1.Rollout](s.site, world.Namespace, world.Shop); c.Before == nil && rollout != nil && !f.hadSecondWriter(c) &&
			c.After.Object.GetAnnotations()[v1alpha1.SteeringAnnotationPrefix+world.Shop] == "" &&
			slices.ContainsFunc(rollout.Status.Steering, func(kept v1alpha1.SavedSteering) bool { return kept.Kind == c.Kind.Kind && kept.Name == c.Key.Name }) {
			return fmt.Errorf("it made %s %s again without its steering", c.Kind.Kind, c.Key.Name)
		}
		for _, change := range s.steers(c) {
			switch {
			case c.Before.Object.GetAnnotations()[v1alpha1.SteeringAnnotationPrefix+world.Shop] == "":
			case c.Kind.Kind == "HTTPRoute" && (f.withoutCanary.Has(f.followed(c).Spec.Content) || len(store.As[gatewayv1.HTTPRoute](c.Before).Spec.Rules[0].BackendRefs) == 1):
				// The canary is turned off, or on again before its Rollout has gone.
			case change[0] != change[1]:
				return fmt.Errorf("it went from %+v to %+v", change[0], change[1])
			case dropsEarlierRevision(c): // That changes the spec only if no other revision had the same selector and ports.
			case c.Verb == "apply" && equality.Semantic.DeepEqual(c.Before.Object.Object["spec"], c.After.Object.Object["spec"]) && !f.hadSecondWriter(c):
				return fmt.Errorf("it took the steering of %s %s for drift", c.Kind.Kind, c.Key.Name)
			}
		}
		before, after := store.As[v1alpha1.Rollout](c.Before), store.As[v1alpha1.Rollout](c.After)
		if before != nil && len(every[autoscalingv2.HorizontalPodAutoscaler](s.site)) > 0 && replicasOf(before) != replicasOf(after) {
			return errors.New("it reset autoscaled replicas")
		}
	}
	return nil
}
