package plan

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/conditions"
	"github.com/slipway/slipway/internal/objects/route"
	"github.com/slipway/slipway/internal/objects/steering"
)

// selectorDelay is how long a changed selector is given to reach every proxy, since no proxy confirms it.
const selectorDelay = 2 * time.Second

// routeDelay is how long a changed route is given to take effect, if its gateway does not say which generation it has accepted.
const routeDelay = 10 * time.Second

// traffic is a Rollout's Services and routes, as observed. It is read-only.
type traffic struct {
	// For blue-green, stable is the active Service and canary the preview Service.
	stable, canary service
	routes         []steeredRoute
}

// service is zero if the Rollout has no such Service, or cannot steer it.
type service struct {
	object *unstructured.Unstructured
	// selects is nil unless the Service selects exactly one of the Rollout's versions.
	selects *version
	// since is when the Rollout set the selector. It is zero if someone else did.
	since time.Time
	// takenOver is set while the Service is still steered by a Rollout that this one replaces.
	takenOver bool
}

type steeredRoute struct {
	name   v1alpha1.RouteName
	object *unstructured.Unstructured
	// Split is the last that was written. If the route has lost it, it has the weight in the Rollout's status.
	steering.Split
	// unconfirmed says why the gateway may not be serving that split. It is nil if it is.
	unconfirmed error
	// isTimed is set if only routeDelay can confirm it.
	isTimed bool
	// changedAt is when the split was written, if it is timed.
	changedAt time.Time
}

// readTraffic also returns what is wrong with the Services and routes. It leaves out those that cannot be steered.
func readTraffic(observed Observed, s state) (t traffic, invalid v1alpha1.Cause) {
	strategy := observed.Rollout.Spec.Strategy
	stable, canary := strategy.Services()
	var ofStable, ofCanary, ofRoutes v1alpha1.Cause
	t.stable, ofStable = readService(observed, s, stable)
	t.canary, ofCanary = readService(observed, s, canary)
	split := steering.Split{Stable: stable, Canary: canary, Weight: ptr.Deref(observed.Rollout.Status.Weight, 0)}
	var unsteered []*unstructured.Unstructured
	for _, name := range strategy.Steered().Routes() {
		object := observed.Routes[name]
		if object == nil {
			ofRoutes = cmp.Or(ofRoutes, conditions.Causef(v1alpha1.ReasonRefNotFound, "There is no %s; create it", name))
			continue
		}
		released := object.DeepCopy()
		steering.Release(released, s.name)
		if err := split.Check(released); err != nil {
			ofRoutes = cmp.Or(ofRoutes, conditions.Causef(v1alpha1.ReasonRefNotValid, "The %s cannot be steered: %v", name, err))
		} else {
			t.routes, unsteered = append(t.routes, readRoute(observed, name, s, split)), append(unsteered, released)
		}
	}
	if ofRoutes.IsZero() && s.stable != nil && s.updating() && !s.aborted {
		ofRoutes = checkRulesOfSteps(s, unsteered, split)
	}
	return t, conditions.Worst([]v1alpha1.Cause{cmp.Or(ofStable, ofCanary), ofRoutes})
}

// checkRulesOfSteps keeps an update from starting if the API server would refuse the rules of a step, or a mirror route would copy nothing.
func checkRulesOfSteps(s state, routes []*unstructured.Unstructured, split steering.Split) v1alpha1.Cause {
	for _, step := range s.steps {
		if step.rules.IsEmpty() || equality.Semantic.DeepEqual(step.rules, split.Rules) {
			continue
		}
		split.Rules = step.rules
		for _, route := range routes {
			if err := split.CheckRoom(route, s.name); err != nil {
				return conditions.Causef(v1alpha1.ReasonRefNotValid, "The %s %s cannot take the rules of %s: %v", route.GetKind(), route.GetName(), step.name, err)
			}
		}
		for _, mirror := range step.rules.Mirrors {
			if !slices.ContainsFunc(routes, func(route *unstructured.Unstructured) bool { return split.HasRequestsFor(route, mirror) }) {
				return conditions.Causef(v1alpha1.ReasonRefNotValid,
					"The mirror route %s of %s matches no request of a steered rule, or only together with requests of another rule; change its match", mirror.Name, step.name)
			}
		}
	}
	return v1alpha1.Cause{}
}

// changedAt is when a change was written. The object only records when it was planned, and the request may have been slow.
func (o Observed) changedAt(object *unstructured.Unstructured, planned time.Time) time.Time {
	if answered := o.PatchedAt[object.GetUID()]; !planned.IsZero() && answered.After(planned) {
		return answered
	}
	return planned
}

func readRoute(observed Observed, name v1alpha1.RouteName, s state, split steering.Split) steeredRoute {
	object := observed.Routes[name]
	if written, found := steering.SplitOf(object, s.name); found {
		written.Stable, written.Canary = split.Stable, split.Canary
		split = written
	}
	r := steeredRoute{name: name, object: object, Split: split, isTimed: route.LacksGeneration(object), changedAt: observed.changedAt(object, split.Since.Time), unconfirmed: route.Served(object)}
	if r.withSplit(s.name, split) != nil {
		r.unconfirmed = errors.New("its weights are not yet written")
	} else if r.unconfirmed == nil && r.isTimed && s.now.Before(r.changedAt.Add(routeDelay)) {
		r.unconfirmed = fmt.Errorf("its gateway does not say which generation it has accepted, so a change is given %s", routeDelay)
	}
	return r
}

func readService(observed Observed, s state, name string) (svc service, invalid v1alpha1.Cause) {
	object := observed.Services[name]
	if name == "" {
		return service{}, v1alpha1.Cause{}
	} else if object == nil {
		return service{}, conditions.Causef(v1alpha1.ReasonRefNotFound, "There is no Service %s; create it", name)
	}
	others := slices.DeleteFunc(steering.Rollouts(object), func(other string) bool { return other == s.name })
	if len(others) > 0 && (!slices.Contains(observed.Leaving, others[0]) || v1alpha1.IsLeaving(observed.Rollout)) {
		return service{}, conditions.Causef(v1alpha1.ReasonConflict, "The Service %s is steered by the Rollout %s; take it out of one of them, or if that one is gone, remove the Service's annotation %s",
			name, others[0], v1alpha1.SteeringAnnotationPrefix+others[0])
	}
	selector, hash := steering.Selector(object)
	matches := func(metadata v1alpha1.RoleMetadata) bool {
		return s.latest.revision != nil && labels.SelectorFromSet(selector).Matches(labels.Merge(s.latest.revision.Template.Labels, metadata.Labels))
	}
	if len(selector) == 0 || !matches(s.stableMetadata) && !matches(s.canaryMetadata) {
		invalid = conditions.Causef(v1alpha1.ReasonRefNotValid, "The Service %s does not select this Rollout's pods; fix its selector", name)
	}
	if len(selector) == 0 {
		return service{}, invalid
	}
	svc = service{object: object, selects: s.versions.find(hash), takenOver: len(others) > 0}
	if selection, ok := steering.SelectionOf(object, s.name); ok && selection.Revision == hash {
		svc.since = observed.changedAt(object, selection.Since.Time)
	}
	return svc, invalid
}

// steerable leaves a Service to the Rollout that this one replaces, until stable can serve all its traffic.
func (t traffic) steerable(s state) traffic {
	for _, svc := range []*service{&t.stable, &t.canary} {
		if svc.takenOver && (s.stable == nil || s.stableCapacity() < 100) {
			*svc = service{}
		}
	}
	return t
}

// maxWeights is the highest weight that any one route gives to each Service.
func maxWeights(routes []steeredRoute) (stable, canary int32) {
	if len(routes) == 0 {
		return 100, 0
	}
	for _, r := range routes {
		stable, canary = max(stable, 100-r.Weight), max(canary, r.Weight)
	}
	return stable, canary
}

// canaryWeight is the percentage of traffic that the canary has.
func canaryWeight(s state, t traffic) (weight int32) {
	var available int64
	for _, v := range s.versions {
		available += int64(v.available)
	}
	switch {
	case !s.updating():
	case (s.mode == byPodRatio || s.stable == nil) && available > 0:
		weight = int32((100*int64(s.latest.available) + available/2) / available)
	case s.stable == nil:
	case s.mode == byRoute && t.canary.selects == s.latest:
		_, weight = maxWeights(t.routes)
	case s.mode == blueGreen && t.stable.selects == s.latest:
		weight = 100
	}
	return weight
}

// isSettled reports whether the Service's selector has had time to reach the proxies.
func (svc service) isSettled(now time.Time) bool {
	return svc.object == nil || !svc.since.IsZero() && !now.Before(svc.since.Add(selectorDelay))
}

// withSplit returns a copy of the route with a split, or nil if it already has that split.
func (r steeredRoute) withSplit(rollout string, split steering.Split) *unstructured.Unstructured {
	steered := r.object.DeepCopy()
	if steering.Steer(steered, rollout, split); equality.Semantic.DeepEqual(steered.Object, r.object.Object) {
		return nil
	}
	return steered
}
