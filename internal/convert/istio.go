package convert

import (
	"slices"
	"strings"

	"github.com/slipway/slipway/api/v1alpha1"
)

const istioGroup = "networking.istio.io"

// subset is one of a DestinationRule's.
type subset struct{ service, name string }

// istioRoutes turns the VirtualServices of a Rollout's istio block into HTTPRoutes, and returns their names.
// It converts nothing unless they all have that form.
func (in *input) istioRoutes(block, canary *field) (names []string) {
	references := slices.Concat([]*field{block.get("virtualService")}, block.get("virtualServices").items())
	references = slices.DeleteFunc(references, func(reference *field) bool { return !reference.isSet() })
	var sources []*source
	for _, reference := range references {
		name := reference.get("name")
		found := in.lookUp(istioGroup, "VirtualService", block.source.namespace, name.consumeText())
		switch {
		case found == nil:
			name.report("the input has no VirtualService %s in the Rollout's namespace to make an HTTPRoute from; import them together", name.text())
			return nil
		case found.get("spec", "tls").isSet() || found.get("spec", "tcp").isSet():
			name.report("the VirtualService %s routes TLS or TCP, which Slipway cannot steer", name.text())
			return nil
		}
		sources = append(sources, found)
	}
	stable, next := canary.get("stableService").text(), canary.get("canaryService").text()
	if rule := block.get("destinationRule"); rule.isSet() && len(sources) > 0 {
		if stable, next = in.servicesForSubsets(rule, canary); stable == "" {
			return nil
		}
	}
	if stable == "" || next == "" {
		return nil
	}
	for i, s := range sources {
		if !s.used {
			in.virtualService(s, canary.get("trafficRouting", "managedRoutes"))
		}
		var chosen []string
		for _, route := range references[i].get("routes").items() {
			chosen = append(chosen, route.consumeText())
		}
		given := slices.DeleteFunc(slices.Clone(s.get("spec", "http").items()), func(rule *field) bool { return rule.dropped })
		for j, rule := range s.routes[0].rules {
			if name := given[j].get("name").text(); len(chosen) == 0 || slices.Contains(chosen, name) {
				addCanary(rule, stable, next)
			} else if backends, _ := rule["backendRefs"].([]any); len(backends) > 1 {
				given[j].note("a Rollout steers every rule that lists both its Services, and not only those in its list of routes")
			}
		}
		names = append(names, s.name)
	}
	return names
}

// servicesForSubsets replaces the two subsets of a Service by two more Services, and returns their names. They are empty if it cannot.
func (in *input) servicesForSubsets(reference, canary *field) (stable, next string) {
	namespace := reference.source.namespace
	rule := in.lookUp(istioGroup, "DestinationRule", namespace, reference.get("name").text())
	var model *source
	if rule != nil {
		name, _ := serviceOfHost(rule.get("spec", "host").text(), namespace)
		model = in.lookUp("", "Service", namespace, name)
	}
	if model == nil {
		reference.report("its subsets become Services, for which the input needs the DestinationRule and the Service that is its host; import them together")
		return "", ""
	}
	reference.get("name").consumeText()
	var replaced []string
	for _, role := range []string{"stable", "canary"} {
		name, service := reference.get(role+"SubsetName").consumeText(), canary.get(role+"Service")
		if !service.isSet() {
			service.replace(model.name + "-" + role)
			reference.source.shared = append(reference.source.shared, copyOfService(model, model.name+"-"+role))
		}
		in.subsets[subset{model.name, name}], replaced = nameOfService(service), append(replaced, name)
	}
	subsets := rule.get("spec", "subsets").items()
	if len(rule.get("spec").keys()) == 2 && !slices.ContainsFunc(subsets, func(s *field) bool {
		return s.get("trafficPolicy").isSet() || !slices.Contains(replaced, s.get("name").text())
	}) {
		rule.markUsed()
		rule.get("spec", "host").consumeText()
		for _, s := range subsets {
			s.get("name").consumeText()
			s.get("labels", v1alpha1.RevisionLabel).drop()
			dropShared(s.get("labels"), model.get("spec", "selector"))
		}
		rule.note("it is left out, since Services take the place of its subsets")
	} else {
		rule.get("spec").report("it is left as it is, and does not apply to the Services that take the place of its subsets")
	}
	return nameOfService(canary.get("stableService")), nameOfService(canary.get("canaryService"))
}

func nameOfService(service *field) string {
	if name, isReplaced := service.replacement.(string); isReplaced {
		return name
	}
	return service.text()
}

func copyOfService(model *source, name string) tree {
	var ports []any
	for _, port := range model.get("spec", "ports").items() {
		copied := tree{}
		for _, key := range []string{"name", "port", "targetPort", "protocol", "appProtocol"} {
			copied[key] = port.get(key)
		}
		ports = append(ports, copied)
	}
	metadata := tree{"name": name, "namespace": model.get("metadata", "namespace"), "labels": model.get("metadata", "labels")}
	return tree{"apiVersion": "v1", "kind": "Service", "metadata": metadata, "spec": tree{"selector": model.get("spec", "selector"), "ports": ports}}
}

// serviceOfHost returns no name if a host is not a Service's. The namespace is empty if it is the object's own.
func serviceOfHost(host, own string) (name, namespace string) {
	switch parts := strings.Split(host, "."); {
	case strings.Contains(host, "*"):
	case len(parts) == 1, len(parts) == 2 && parts[1] == own, len(parts) > 2 && parts[2] == "svc" && parts[1] == own:
		return parts[0], ""
	case len(parts) > 2 && parts[2] == "svc":
		return parts[0], parts[1]
	}
	return "", ""
}
