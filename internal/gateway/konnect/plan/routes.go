package plan

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/slipway/slipway/internal/gateway/plugin"
	"github.com/slipway/slipway/internal/gateway/table"
)

// Konnect's bounds.
const (
	priorityBits = 46
	maxWeight    = 65535
	maxTimeout   = 2147483646 * time.Millisecond
)

// listenerEntry is an entry on one listener.
type listenerEntry struct {
	*table.Entry
	listener *table.Listener
}

func (p listenerEntry) protocol() string {
	if p.listener.IsTLS() {
		return "https"
	}
	return "http"
}

// addRoutes makes a Kong route of each entry, and a Kong service and upstream of each rule.
func (t *translator) addRoutes(plane *table.Plane) {
	var entries []listenerEntry
	for _, listener := range plane.Listeners {
		for _, entry := range listener.Entries {
			entries = append(entries, listenerEntry{entry, listener})
		}
	}
	slices.SortStableFunc(entries, func(a, b listenerEntry) int { return table.CompareEntries(a.Entry, b.Entry) })

	// A priority depends only on the entry and those that tie with it, so a new route changes no other priority.
	const tieBits = priorityBits - table.SpecificityBits
	type tie struct {
		specificity              int64
		protocol, hostname, path string
	}
	ahead := map[tie]int64{}
	for _, entry := range entries {
		equals := tie{entry.Specificity(), entry.protocol(), entry.Hostname, entry.Match.Path.Value}
		if entry.Match.PathType == gatewayv1.PathMatchRegularExpression {
			equals.path = "" // Any two may match the same path.
		}
		t.addRoute(entry, equals.specificity<<tieBits|max(0, 1<<tieBits-1-ahead[equals]))
		ahead[equals]++
	}
}

func (t *translator) addRoute(entry listenerEntry, priority int64) {
	rule := entry.Rule
	source := Source{"HTTPRoute", rule.Route}
	expression, unsupported := expressionOf(entry)
	if unsupported != nil { // Keep the route. Otherwise its requests would reach a broader route, without its plugins.
		t.refuse(source, fmt.Sprintf("rule %d: %v", rule.Index, unsupported))
	}
	ref := t.ref(Routes, rule.Route.String(), expression)
	if t.added.Has(ref) {
		return // An earlier rule takes the same requests.
	}
	body := routeBody{Name: nameOf(rule.Route, ref), Expression: expression, Priority: priority, Protocols: []string{entry.protocol()}, PreserveHost: true}
	placeholder := body
	placeholder.Expression = matchesNothing
	blocked := t.entity(ref, source, fieldsOf(body), "")

	backends := weightedBackends(rule)
	filters, err := filterPlugins(entry)
	if err = cmp.Or(err, t.checkBackends(rule.Route, backends)); err != nil {
		t.refuse(source, fmt.Sprintf("rule %d: %v", rule.Index, err))
	}
	var needs []Ref
	if err != nil || unsupported != nil || t.fails(rule, backends) {
		filters = []pluginBody{{Name: "request-termination", Config: encode(terminationConfig{StatusCode: 500})}}
	} else {
		service, parts := t.addService(rule, backends)
		body.Service.ID = service.ID
		needs = slices.Concat(parts, t.addBound(rule.Route, backends, ref, service), t.refuseOutsiders(rule, ref, service))
	}
	for _, filter := range filters {
		filter.Route.ID = ref.ID
		needs = append(needs, t.addPlugin(source, filter))
	}
	route := t.entity(ref, source, fieldsOf(body), "")
	route.Placeholder, route.Blocked = t.entity(ref, source, fieldsOf(placeholder), ""), blocked
	t.add(route, needs...)
}

func weightedBackends(rule *table.Rule) []table.Backend {
	return slices.DeleteFunc(slices.Clone(rule.Backends), func(b table.Backend) bool { return b.Weight == 0 })
}

// fails reports whether the built-in data plane would answer any of a rule's requests
// with 500. Kong cannot do that for a share of them, so it does for all.
func (t *translator) fails(rule *table.Rule, backends []table.Backend) bool {
	redirects := slices.ContainsFunc(rule.Filters, func(f gatewayv1.HTTPRouteFilter) bool { return f.RequestRedirect != nil })
	return rule.Invalid != "" || len(backends) == 0 && !redirects || t.table.Plugins.Closed(rule.Route, types.NamespacedName{}) != "" ||
		slices.ContainsFunc(backends, func(b table.Backend) bool {
			return !b.Unresolved.IsZero() || t.table.Plugins.Closed(rule.Route, b.Service) != ""
		})
}

func (t *translator) checkBackends(route types.NamespacedName, backends []table.Backend) error {
	pluginsOf := func(backend table.Backend) (described []string) {
		for _, scope := range []plugin.Scope{{Service: backend.Service}, {Route: route, Service: backend.Service}} {
			for _, instance := range t.bound[scope] {
				described = append(described, scope.Route.Name+" "+describe(instance))
			}
		}
		return described
	}
	for _, backend := range backends {
		switch {
		case backend.Object == nil:
			return nil // The rule already fails for this backend.
		case backend.IsHTTP2:
			return fmt.Errorf("the Service %s speaks HTTP/2, which is not supported with Kong", backend.Service)
		case len(backend.Filters) > 0:
			return errors.New("filters on a backend are not supported with Kong")
		case backend.Object.Spec.ClusterIP == corev1.ClusterIPNone:
			return fmt.Errorf("the Service %s is headless, which is not supported with Kong", backend.Service)
		case !slices.Equal(pluginsOf(backend), pluginsOf(backends[0])):
			return fmt.Errorf("the Services %s and %s have different plugins, and Kong runs plugins before it chooses a backend", backends[0].Service, backend.Service)
		}
	}
	return nil
}

// addService also returns the parts that a route to it must wait for.
func (t *translator) addService(rule *table.Rule, backends []table.Backend) (service Ref, parts []Ref) {
	// A rule is known by its matches, not its index: putting a new rule first must
	// not send the old first rule's requests to the new rule's backends.
	source, identity := Source{"HTTPRoute", rule.Route}, []string{rule.Route.String()}
	for _, match := range rule.Matches {
		terms, _ := termsOf(match) // A match that cannot be expressed gets no service.
		identity = append(append(identity, terms...), "||")
	}
	upstream, service := t.ref(Upstreams, identity...), t.ref(Services, identity...)
	host := upstream.ID + ".slipway.invalid"
	t.add(t.entity(upstream, source, fieldsOf(namedBody{Name: host}), ""))

	timeout, retries := time.Minute, 2
	if rule.Timeout != nil {
		timeout, retries = min(cmp.Or(*rule.Timeout, maxTimeout), maxTimeout), 0
	}
	parts = append(parts, t.add(t.entity(service, source, fieldsOf(serviceBody{
		Name: nameOf(rule.Route, service), Protocol: "http", Host: host, Retries: retries, ReadTimeout: timeout.Milliseconds(), WriteTimeout: timeout.Milliseconds(),
	}), ""), upstream))

	weights, heaviest := map[string]int64{}, int64(maxWeight)
	for _, backend := range backends {
		target := fmt.Sprintf("%s.%s.svc:%d", backend.Service.Name, backend.Service.Namespace, backend.Port.Port)
		weights[target] += int64(backend.Weight)
		heaviest = max(heaviest, weights[target])
	}
	for _, target := range slices.Sorted(maps.Keys(weights)) {
		ref := Ref{Targets, upstream.ID, t.ref(Targets, upstream.ID, target).ID}
		parts = append(parts, t.add(t.entity(ref, source, fieldsOf(targetBody{target, max(1, weights[target]*maxWeight/heaviest)}), ""), upstream))
	}
	return service, parts
}

// addBound attaches each binding's plugin to the same targets in Kong, so that Kong's
// precedence chooses among them. It returns the plugins that the route must wait for.
func (t *translator) addBound(key types.NamespacedName, backends []table.Backend, route, service Ref) []Ref {
	type attachment struct {
		scope plugin.Scope
		at    pluginBody
	}
	onRoute, onService := foreignKey{route.ID}, foreignKey{service.ID}
	attachments := []attachment{{plugin.Scope{Route: key}, pluginBody{Route: onRoute}}}
	if len(backends) > 0 {
		attachments = append(attachments,
			attachment{plugin.Scope{Route: key, Service: backends[0].Service}, pluginBody{Route: onRoute, Service: onService}},
			attachment{plugin.Scope{Service: backends[0].Service}, pluginBody{Service: onService}})
	}
	// Global plugins go on the service, unless it has its own. Kong's global
	// plugins would reach routes of the control plane that are not ours.
	attachments = append(attachments, attachment{plugin.Scope{Namespace: key.Namespace}, pluginBody{Service: onService}}, attachment{plugin.Scope{}, pluginBody{Service: onService}})
	var needs []Ref
	for _, attachment := range attachments {
		for _, instance := range t.bound[attachment.scope] {
			if attachment.scope != (plugin.Scope{}) || !instance.Scope.ForCaller() {
				needs = append(needs, t.addInstance(instance, attachment.at)...)
			}
		}
	}
	return needs
}
