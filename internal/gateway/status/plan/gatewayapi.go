package plan

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/gateway/table"
	routestatus "github.com/slipway/slipway/internal/objects/route"
)

// The conditions and reasons that Gateway API's kinds have in common.
const (
	accepted     = "Accepted"
	programmed   = "Programmed"
	resolvedRefs = "ResolvedRefs"
	pending      = "Pending"
	invalid      = "Invalid"
)

func (p *planner) class(class *table.Class) {
	c := p.conditions(class.Object.Status.Conditions, class.Object)
	c.trueUnless(accepted, class.Refused)
	write(p, class.Object, func(o *gatewayv1.GatewayClass) *[]metav1.Condition { return &o.Status.Conditions }, c.list)
}

func (p *planner) gateway(gateway *table.Gateway) {
	object, planes := gateway.Object, []*table.Plane{gateway.Plane}
	awaited := p.awaited(planes, func(v table.Versions) bool {
		return v.Gateways.Covers(object) && (gateway.Service == nil || v.Services.Covers(gateway.Service))
	})
	if awaited != "" && isCurrent(object.Status.Conditions, object) {
		return
	}
	status := gatewayv1.GatewayStatus{Addresses: p.addresses(gateway)}
	var usable int
	var firstFailure string
	for _, listener := range gateway.Listeners {
		listed, failure := p.listener(gateway, listener, awaited)
		if status.Listeners = append(status.Listeners, listed); failure == "" {
			usable++
		} else {
			firstFailure = cmp.Or(firstFailure, fmt.Sprintf("Listener %s: %s", listener.Spec.Name, failure))
		}
	}

	c, refused := p.conditions(object.Status.Conditions, object), gateway.Refused
	if refused.IsZero() && usable == 0 {
		refused = table.Problem{Reason: string(gatewayv1.GatewayReasonListenersNotValid), Message: firstFailure}
	}
	if refused.IsZero() && firstFailure != "" {
		c.set(accepted, metav1.ConditionTrue, string(gatewayv1.GatewayReasonListenersNotValid), firstFailure)
	} else {
		c.trueUnless(accepted, refused)
	}
	if refused.IsZero() && lacksAddress(gateway) {
		c.set(programmed, metav1.ConditionFalse, string(gatewayv1.GatewayReasonAddressNotAssigned), waitingForService(gateway))
	} else {
		c.programmed(cmp.Or(refused.Message, p.refusal(planes, "Gateway", object)), awaited)
	}
	status.Conditions = c.list
	write(p, object, func(o *gatewayv1.Gateway) *gatewayv1.GatewayStatus { return &o.Status }, status)
}

func (c *conditionList) programmed(failure, awaited string) {
	switch {
	case failure != "":
		c.set(programmed, metav1.ConditionFalse, invalid, failure)
	case awaited != "":
		c.set(programmed, metav1.ConditionUnknown, pending, awaited)
	default:
		c.trueUnless(programmed, table.Problem{})
	}
}

// listener also returns why it is not served, if it is not.
func (p *planner) listener(gateway *table.Gateway, listener *table.Listener, awaited string) (gatewayv1.ListenerStatus, string) {
	status := gatewayv1.ListenerStatus{Name: listener.Spec.Name, AttachedRoutes: listener.AttachedRoutes}
	for _, kind := range listener.Kinds {
		status.SupportedKinds = append(status.SupportedKinds, gatewayv1.RouteGroupKind{Group: new(gatewayv1.Group(gatewayv1.GroupName)), Kind: gatewayv1.Kind(kind)})
	}
	c := p.conditions(nil, gateway.Object)
	for _, old := range gateway.Object.Status.Listeners {
		if old.Name == status.Name {
			c.previous = old.Conditions
		}
	}
	refused := cmp.Or(listener.Refused, listener.Conflict)
	for _, replica := range p.Replicas {
		if why := replica.Unavailable[listener.Socket]; why != "" && gateway.Plane == p.Table.Builtin {
			refused = cmp.Or(refused, table.Problem{Reason: string(gatewayv1.ListenerReasonPortUnavailable), Message: "On the replica " + replica.Name + ": " + why})
		}
	}
	failure := cmp.Or(refused, listener.Unusable()).Message
	c.trueUnless(accepted, refused)
	c.trueUnless(resolvedRefs, listener.Unresolved)
	if listener.Socket == 0 {
		awaited = waitingForService(gateway)
	}
	c.programmed(failure, awaited)
	if conflict := listener.Conflict; !conflict.IsZero() {
		c.set(string(gatewayv1.ListenerConditionConflicted), metav1.ConditionTrue, conflict.Reason, conflict.Message)
	}
	status.Conditions = c.list
	return status, failure
}

func (p *planner) route(route *table.Route) {
	switch object := route.Object.(type) {
	case *gatewayv1.HTTPRoute:
		write(p, object, func(o *gatewayv1.HTTPRoute) *[]gatewayv1.RouteParentStatus { return &o.Status.Parents }, p.parents(route, object.Status.Parents))
	case *gatewayv1.GRPCRoute:
		write(p, object, func(o *gatewayv1.GRPCRoute) *[]gatewayv1.RouteParentStatus { return &o.Status.Parents }, p.parents(route, object.Status.Parents))
	}
}

// parents leaves other controllers' entries as they are, and where they are.
func (p *planner) parents(route *table.Route, stored []gatewayv1.RouteParentStatus) []gatewayv1.RouteParentStatus {
	unreported := slices.Clone(route.Parents)
	parents := []gatewayv1.RouteParentStatus{}
	for _, old := range stored {
		i := slices.IndexFunc(unreported, func(parent table.Parent) bool { return equality.Semantic.DeepEqual(parent.Ref, old.ParentRef) })
		if old.ControllerName != v1alpha1.GatewayController {
			parents = append(parents, old)
		} else if i >= 0 {
			parents = append(parents, p.parent(route, unreported[i], old.Conditions))
			unreported = slices.Delete(unreported, i, i+1)
		}
	}
	for _, parent := range unreported {
		parents = append(parents, p.parent(route, parent, nil))
	}
	return parents
}

func (p *planner) parent(route *table.Route, parent table.Parent, previous []metav1.Condition) gatewayv1.RouteParentStatus {
	object, planes := route.Object, []*table.Plane{parent.Plane}
	c := p.conditions(previous, object)
	status := gatewayv1.RouteParentStatus{ParentRef: parent.Ref, ControllerName: v1alpha1.GatewayController, Conditions: previous}
	plugins, observed := routestatus.PluginsMessage(object), cmp.Or(meta.FindStatusCondition(previous, v1alpha1.ConditionPluginsObserved), &metav1.Condition{})
	switch awaited := p.awaited(planes, func(v table.Versions) bool { return v.CoverRoute(route) }); {
	case awaited != "" && isCurrent(previous, object) && observed.Message == plugins:
		return status
	case awaited != "":
		c.set(accepted, metav1.ConditionUnknown, pending, awaited)
	default:
		refused := parent.Refused
		if why := p.refusal(planes, route.Kind, object); why != "" {
			refused = cmp.Or(refused, table.Problem{Reason: string(gatewayv1.RouteReasonUnsupportedValue), Message: why})
		}
		c.trueUnless(accepted, refused)
		c.trueUnless(resolvedRefs, route.Unresolved)
		if refused.IsZero() && !route.Dropped.IsZero() {
			c.set(string(gatewayv1.RouteConditionPartiallyInvalid), metav1.ConditionTrue, route.Dropped.Reason, route.Dropped.Message)
		}
	}
	if plugins != "" {
		c.set(v1alpha1.ConditionPluginsObserved, metav1.ConditionTrue, "Observed", plugins)
	}
	status.Conditions = c.list
	return status
}

// maxAddresses is the most that a Gateway's status takes.
const maxAddresses = 16

func (p *planner) addresses(gateway *table.Gateway) []gatewayv1.GatewayStatusAddress {
	switch {
	case gateway.NeedsService:
		return addressesOf(gateway.Service)
	case gateway.Plane == p.Table.Builtin && p.Address.IsValid():
		return []gatewayv1.GatewayStatusAddress{{Type: new(gatewayv1.IPAddressType), Value: p.Address.String()}}
	}
	return nil
}

func addressesOf(service *corev1.Service) []gatewayv1.GatewayStatusAddress {
	var addresses []gatewayv1.GatewayStatusAddress
	add := func(kind gatewayv1.AddressType, value string) {
		if value != "" && len(addresses) < maxAddresses {
			addresses = append(addresses, gatewayv1.GatewayStatusAddress{Type: &kind, Value: value})
		}
	}
	switch {
	case service == nil:
	case service.Spec.Type == corev1.ServiceTypeLoadBalancer:
		for _, ingress := range service.Status.LoadBalancer.Ingress {
			add(gatewayv1.IPAddressType, ingress.IP)
			add(gatewayv1.HostnameAddressType, ingress.Hostname)
		}
	default:
		for _, ip := range service.Spec.ClusterIPs {
			add(gatewayv1.IPAddressType, ip)
		}
	}
	return addresses
}

// lacksAddress reports whether a Gateway's Service does not yet lead to every listener that can be served.
func lacksAddress(gateway *table.Gateway) bool {
	unreached := func(listener *table.Listener) bool { return listener.Socket == 0 && listener.Unusable().IsZero() }
	return gateway.NeedsService && (len(addressesOf(gateway.Service)) == 0 || slices.ContainsFunc(gateway.Listeners, unreached))
}

func waitingForService(gateway *table.Gateway) string {
	return "Waiting for the Service " + table.ServiceOf(table.KeyOf(gateway.Object)).String() + " to have an address and the Gateway's ports"
}
