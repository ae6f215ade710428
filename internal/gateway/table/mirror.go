package table

import (
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"
)

// Mirror is a RequestMirror filter. It copies nothing if its Backend is unresolved.
type Mirror struct {
	Backend
	// Share is the part of the requests that it copies, from 0 to 1.
	Share float64
}

// mirrorsOf returns the mirrors among the filters that a backend's requests pass.
func (b *builder) mirrorsOf(route *Route, backend Backend, filters []gatewayv1.HTTPRouteFilter) (mirrors []Mirror) {
	for _, filter := range filters {
		given := filter.RequestMirror
		if given == nil {
			continue
		}
		mirror := Mirror{Backend: b.backendOf(route, given.BackendRef), Share: float64(ptr.Deref(given.Percent, 100)) / 100}
		if fraction := given.Fraction; fraction != nil {
			mirror.Share = float64(fraction.Numerator) / float64(ptr.Deref(fraction.Denominator, 100))
		}
		// No plugin runs for a copy, so the original must have passed all that protect the mirror's Service.
		if mirror.Object != nil && backend.Object != nil &&
			(b.Plugins.Closed(route.key, mirror.Service) != "" || !b.pluginsOn(route, backend.Service).IsSuperset(b.pluginsOn(route, mirror.Service))) {
			mirror.Backend = Backend{Unresolved: problemf(ReasonPluginNotUsable,
				"Nothing is mirrored to the Service %s, because it has a plugin that cannot run, or that the backend %s lacks", mirror.Service, backend.Service)}
		}
		mirrors = append(mirrors, mirror)
	}
	return mirrors
}

// boundPlugin is a plugin, and the callers that it is bound for.
type boundPlugin struct{ plugin, consumer, group types.NamespacedName }

// pluginsOn are those that are bound to a Service, for a route's requests.
func (b *builder) pluginsOn(route *Route, service types.NamespacedName) sets.Set[boundPlugin] {
	bound := sets.New[boundPlugin]()
	for scope, set := range b.Plugins {
		if scope.Service == service && (scope.Route.Name == "" || scope.Route == route.key) {
			for _, instance := range set.Instances {
				bound.Insert(boundPlugin{KeyOf(instance.Source), scope.Consumer, scope.Group})
			}
		}
	}
	return bound
}

// WithMirrors lists the backends, and those that their requests are mirrored to.
func WithMirrors(backends []Backend) (all []*Backend) {
	for i := range backends {
		all = append(all, &backends[i])
		for j := range backends[i].Mirrors {
			all = append(all, &backends[i].Mirrors[j].Backend)
		}
	}
	return all
}
