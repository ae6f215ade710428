package convert

import (
	"cmp"
	"maps"
	"slices"
)

// routeDraft is an HTTPRoute that replaces a VirtualService or an Ingress. Several Rollouts may add their canaries to it.
type routeDraft struct {
	name  string
	rules []tree
}

// addRoute drafts an HTTPRoute in place of another kind of route, which need not be one of a converted tool's.
func (s *source) addRoute(name string, spec tree, rules []tree) {
	s.get("status").drop()
	s.annotation("kubectl.kubernetes.io/last-applied-configuration").drop()
	for _, key := range []string{"uid", "resourceVersion", "generation", "creationTimestamp", "managedFields"} {
		s.get("metadata", key).drop()
	}
	spec["rules"] = listOf(rules)
	s.convertToOther(gatewayGroup+"/v1", "HTTPRoute", s.namespace, tree{"spec": spec})
	if name != s.name {
		s.drafts[len(s.drafts)-1]["metadata"].(tree)["name"] = name
	}
	s.routes = append(s.routes, routeDraft{name, rules})
}

// addCanary lists the canary Service, without weight, in a rule that has the stable Service. It reports whether the rule has that.
func addCanary(rule tree, stable, canary string) bool {
	backends, _ := rule["backendRefs"].([]any)
	indexOf := func(service string) int {
		return slices.IndexFunc(backends, func(backend any) bool { return backend.(tree)["name"] == service && backend.(tree)["namespace"] == nil })
	}
	i := indexOf(stable)
	if i >= 0 && indexOf(canary) < 0 {
		added := maps.Clone(backends[i].(tree)) // It needs the same filters.
		added["name"], added["weight"] = canary, int64(0)
		rule["backendRefs"] = append(backends, added)
	}
	return i >= 0
}

// portOf returns the number of a Service's port with that name, or of its only port if name is empty. If the input does not say, it comments out at's object.
func (in *input) portOf(at *field, namespace, service, name string) int64 {
	if found := in.lookUp("", "Service", cmp.Or(namespace, at.source.namespace), service); found != nil {
		ports := found.get("spec", "ports").items()
		for _, port := range ports {
			if number, ok := port.get("port").value.(int64); ok && (name == "" && len(ports) == 1 || name != "" && port.get("name").text() == name) {
				return number
			}
		}
	}
	at.commentOut("an HTTPRoute needs the number of a port of the Service %s; give one, or import that Service too", service)
	return 1
}
