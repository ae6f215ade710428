package table

import (
	"cmp"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/gateway/plugin"
)

// Route is the result of evaluating an HTTPRoute or a GRPCRoute. Slipway does not serve a route without Parents.
type Route struct {
	Object  metav1.Object
	Kind    string
	Parents []Parent
	// Unresolved describes the first backend or plugin that cannot be used. Dropped describes the first invalid rule.
	Unresolved, Dropped Problem

	// key names it in plugins' scopes and in metrics. spec is a GRPCRoute's in the terms of an HTTPRoute.
	key  types.NamespacedName
	spec gatewayv1.HTTPRouteSpec
}

// Parent is the result of evaluating one of a route's references to one of Slipway's Gateways.
type Parent struct {
	Ref gatewayv1.ParentReference
	// Plane is nil if the Gateway is refused.
	Plane   *Plane
	Refused Problem
}

// ReasonPluginNotUsable is the reason of ResolvedRefs when one of a route's plugins cannot run.
const ReasonPluginNotUsable = "PluginNotUsable"

func (b *builder) addRoutes() {
	for _, object := range notDeleted(b.objects.Routes) {
		b.Routes = append(b.Routes, &Route{Object: object, Kind: v1alpha1.KindHTTPRoute, key: KeyOf(object), spec: object.Spec})
	}
	for _, object := range notDeleted(b.objects.GRPCRoutes) {
		b.Routes = append(b.Routes, routeOfGRPC(object))
	}
	for ageRank, route := range b.Routes {
		if !slices.ContainsFunc(route.spec.ParentRefs, func(ref gatewayv1.ParentReference) bool { return b.gatewayOf(route, ref) != nil }) {
			continue
		}
		rules := b.rulesOf(route, ageRank)
		b.checkRules(route, rules)
		allDropped := !slices.ContainsFunc(rules, func(rule *Rule) bool { return rule.Invalid == "" })
		var attached []*Listener
		for _, ref := range route.spec.ParentRefs {
			gateway := b.gatewayOf(route, ref)
			if gateway == nil {
				continue
			}
			listeners, refused := b.listenersFor(route, ref, gateway)
			if refused.IsZero() && allDropped {
				refused = route.Dropped
			}
			route.Parents = append(route.Parents, Parent{Ref: ref, Plane: gateway.Plane, Refused: refused})
			for _, listener := range listeners {
				if !slices.Contains(attached, listener) {
					attached = append(attached, listener)
					attach(gateway.Plane, listener, route, rules)
					if !allDropped {
						listener.AttachedRoutes++
					}
				}
			}
		}
	}
}

func (b *builder) checkRules(route *Route, rules []*Rule) {
	key := route.key
	for _, rule := range rules {
		if rule.Invalid != "" {
			route.Dropped = cmp.Or(route.Dropped, problemf(gatewayv1.RouteReasonUnsupportedValue, "Dropped Rule %d: %s", rule.Index, rule.Invalid))
		}
		closed := b.Plugins.Closed(key, types.NamespacedName{})
		for _, backend := range rule.Backends {
			route.Unresolved = cmp.Or(route.Unresolved, backend.Unresolved)
			for _, mirror := range backend.Mirrors {
				route.Unresolved = cmp.Or(route.Unresolved, mirror.Unresolved)
			}
			closed = cmp.Or(closed, b.Plugins.Closed(key, backend.Service))
		}
		if closed != "" {
			route.Unresolved = cmp.Or(route.Unresolved, problemf(ReasonPluginNotUsable, "%s; requests get 500", closed))
		}
	}
}

func (b *builder) gatewayOf(route *Route, ref gatewayv1.ParentReference) *Gateway {
	if valueOr(ref.Group, gatewayv1.GroupName) != gatewayv1.GroupName || valueOr(ref.Kind, "Gateway") != "Gateway" {
		return nil
	}
	return b.gateways[types.NamespacedName{Namespace: valueOr(ref.Namespace, route.key.Namespace), Name: string(ref.Name)}]
}

func (b *builder) listenersFor(route *Route, ref gatewayv1.ParentReference, gateway *Gateway) ([]*Listener, Problem) {
	key := KeyOf(gateway.Object)
	if !gateway.Refused.IsZero() {
		return nil, problemf(gatewayv1.RouteReasonNoMatchingParent, "The Gateway %s is not accepted: %s", key, gateway.Refused.Message)
	}
	listeners := slices.Clone(gateway.Listeners)
	for _, test := range []struct {
		fails   func(*Listener) bool
		problem Problem
	}{
		{func(l *Listener) bool {
			return ref.SectionName != nil && *ref.SectionName != l.Spec.Name || ref.Port != nil && *ref.Port != l.Spec.Port
		}, problemf(gatewayv1.RouteReasonNoMatchingParent, "The Gateway %s has no listener with that name and port", key)},
		{func(l *Listener) bool { return !b.allows(l, route) },
			problemf(gatewayv1.RouteReasonNotAllowedByListeners, "No such listener of the Gateway %s allows %ss from %s", key, route.Kind, route.key.Namespace)},
		{func(l *Listener) bool { return len(l.hostnamesFor(route)) == 0 },
			problemf(gatewayv1.RouteReasonNoMatchingListenerHostname, "No such listener of the Gateway %s serves any of the route's hostnames", key)},
	} {
		if listeners = slices.DeleteFunc(listeners, test.fails); len(listeners) == 0 {
			return nil, test.problem
		}
	}
	return listeners, Problem{}
}

// attach adds invalid rules too. They answer 500, so that a broader route does not admit their requests.
func attach(plane *Plane, listener *Listener, route *Route, rules []*Rule) {
	server := cmp.Or(listener.replacement, listener)
	if !server.Unusable().IsZero() {
		return
	}
	key := route.key
	plane.scopes.Insert(plugin.Scope{}, plugin.Scope{Namespace: key.Namespace}, plugin.Scope{Route: key})
	for _, rule := range rules {
		for _, backend := range rule.Backends {
			plane.scopes.Insert(plugin.Scope{Service: backend.Service}, plugin.Scope{Route: key, Service: backend.Service})
		}
		for _, hostname := range listener.hostnamesFor(route) {
			for _, match := range rule.Matches {
				server.Entries = append(server.Entries, &Entry{Hostname: hostname, Match: match, Rule: rule})
			}
		}
	}
}
