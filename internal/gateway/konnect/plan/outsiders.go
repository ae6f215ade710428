package plan

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/types"

	"github.com/slipway/slipway/internal/gateway/table"
)

// To Kong, all the consumers of a control plane are alike, but a route recognises only those of its authentication
// plugin's namespace. So the consumers of all other namespaces are put in a group, which the route refuses with one plugin.

// outsiders is the group of the consumers that are not in certain namespaces.
type outsiders struct {
	group      Ref
	namespaces []string
}

// outsidersOf returns the group that a rule refuses, if there is one.
func (t *translator) outsidersOf(rule *table.Rule) (outsiders, bool) {
	var backend types.NamespacedName
	if backends := weightedBackends(rule); len(backends) > 0 {
		backend = backends[0].Service
	}
	own := slices.Compact(slices.Sorted(slices.Values(t.table.Plugins.ConsumerNamespaces(rule.Route, backend))))
	hasOthers := slices.ContainsFunc(t.namespaces, func(namespace string) bool { return !slices.Contains(own, namespace) })
	return outsiders{t.ref(Groups, append([]string{"outsiders"}, own...)...), own}, len(own) > 0 && hasOthers
}

// addOutsiders adds each such group once, and returns them.
func (t *translator) addOutsiders(plane *table.Plane) (all []outsiders) {
	for _, listener := range plane.Listeners {
		for _, entry := range listener.Entries {
			if found, ok := t.outsidersOf(entry.Rule); ok && !t.added.Has(found.group) {
				name := nameOf(types.NamespacedName{Namespace: "outside", Name: strings.Join(found.namespaces, ".")}, found.group)
				t.add(t.entity(found.group, Source{"Namespace", types.NamespacedName{Name: found.namespaces[0]}}, fieldsOf(namedBody{Name: name}), ""))
				all = append(all, found)
			}
		}
	}
	return all
}

// refuseOutsiders returns what the route must wait for.
func (t *translator) refuseOutsiders(rule *table.Rule, route, service Ref) []Ref {
	found, ok := t.outsidersOf(rule)
	if !ok {
		return nil
	}
	return []Ref{MembersOf(found.group.ID), t.addPlugin(Source{"HTTPRoute", rule.Route}, pluginBody{
		Name: "request-termination", Config: encode(terminationConfig{StatusCode: 401}),
		Route: foreignKey{route.ID}, Service: foreignKey{service.ID}, Group: foreignKey{found.group.ID},
	})}
}
