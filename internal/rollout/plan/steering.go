package plan

import (
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/planning"
	"github.com/slipway/slipway/internal/objects/steering"
)

// Steered names the Services and routes that a Rollout's spec steers, and those that an earlier spec did.
func Steered(rollout *v1alpha1.Rollout) v1alpha1.SteeredObjects {
	union := func(a, b []string) []string { return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b)))) }
	wanted, recorded := rollout.Spec.Strategy.Steered(), rollout.Status.Steered
	return v1alpha1.SteeredObjects{Services: union(wanted.Services, recorded.Services), HTTPRoutes: union(wanted.HTTPRoutes, recorded.HTTPRoutes), GRPCRoutes: union(wanted.GRPCRoutes, recorded.GRPCRoutes)}
}

// unsteer removes a Rollout's steering from the named objects, except the wanted ones. It also returns the names that are wanted or still steered.
func unsteer[N comparable](rollout string, names, wanted []N, objects map[N]*unstructured.Unstructured) (remaining []N, r result) {
	for _, name := range names {
		if object := objects[name]; slices.Contains(wanted, name) {
			remaining = append(remaining, name)
		} else if object != nil && slices.Contains(steering.Rollouts(object), rollout) {
			remaining = append(remaining, name)
			r.actions = append(r.actions, patch(object, "It is no longer steered", func(object *unstructured.Unstructured) { steering.Release(object, rollout) }))
		}
	}
	return remaining, r
}

// unsteerRemoved stops steering the Services and routes that the spec no longer names, once stable can serve their traffic.
func unsteerRemoved(observed Observed, s state) (v1alpha1.SteeredObjects, result) {
	wanted, all := observed.Rollout.Spec.Strategy.Steered(), Steered(observed.Rollout)
	var services result
	all.Services, services = unsteer(s.name, all.Services, wanted.Services, observed.Services)
	remaining, routes := unsteer(s.name, all.Routes(), wanted.Routes(), observed.Routes)
	all.SetRoutes(remaining)
	if s.stable != nil && s.stableCapacity() < 100 {
		return all, result{}
	}
	return all, chain(services, routes)
}

// saveSteering copies each steering annotation, as the actions leave it, so that a deleted Service or route can
// be created again already steered. A missing object keeps its copy, which points to stable once the update is over.
func saveSteering(observed Observed, s state, actions []planning.Action) (all []v1alpha1.SavedSteering) {
	earlier, wanted := observed.Rollout.Status.Steering, observed.Rollout.Spec.Strategy.Steered()
	save := func(kind, name string, object *unstructured.Unstructured) {
		saved := v1alpha1.SavedSteering{Kind: kind, Name: name}
		if i := slices.IndexFunc(actions, func(a planning.Action) bool { return a.Before == object }); i >= 0 {
			object = actions[i].Object.(*unstructured.Unstructured)
		}
		if object != nil {
			saved.Annotation = steering.Keep(object, s.name)
		} else if i := slices.IndexFunc(earlier, func(e v1alpha1.SavedSteering) bool { return e.Kind == kind && e.Name == name }); i >= 0 {
			if saved = earlier[i]; !s.progressing && s.stable != nil {
				saved.Annotation = steering.ToStable(saved.Annotation, s.stable.hash)
			}
		}
		if saved.Annotation != "" {
			all = append(all, saved)
		}
	}
	for _, name := range wanted.Services {
		save(steering.ServiceKind().Kind, name, observed.Services[name])
	}
	for _, route := range wanted.Routes() {
		save(route.Kind, route.Name, observed.Routes[route])
	}
	return all
}
