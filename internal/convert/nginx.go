package convert

import (
	"fmt"
	"slices"
	"strings"

	"github.com/slipway/slipway/api/v1alpha1"
)

const nginxDomain = "ingress.kubernetes.io"

// nginxRoutes turns the Ingresses of a Rollout's nginx block into HTTPRoutes, and returns the names of those to steer.
func (in *input) nginxRoutes(block, canary *field) (names []string) {
	references := slices.Concat([]*field{block.get("stableIngress")}, block.get("stableIngresses").items())
	references = slices.DeleteFunc(references, func(reference *field) bool { return !reference.isSet() })
	var ingresses []*source
	for _, reference := range references {
		ingress := in.lookUp("networking.k8s.io", "Ingress", block.source.namespace, reference.consumeText())
		if ingress == nil {
			reference.report("the input has no Ingress %s to make an HTTPRoute from; import them together", reference.text())
			return nil
		}
		ingresses = append(ingresses, ingress)
	}
	for _, ingress := range ingresses {
		if !ingress.used {
			in.ingress(ingress)
		}
		for _, route := range ingress.routes {
			for _, rule := range route.rules {
				if addCanary(rule, canary.get("stableService").text(), canary.get("canaryService").text()) && !slices.Contains(names, route.name) {
					names = append(names, route.name)
				}
			}
		}
	}
	block.get("annotationPrefix").consumeText()
	return names
}

// ingress makes an HTTPRoute of each rule, since a route's rules all have the same hostnames.
func (in *input) ingress(s *source) {
	s.annotation("kubernetes.io/ingress.class").drop()
	s.get("spec", "ingressClassName").drop()
	for _, annotation := range s.annotationsOf(nginxDomain) {
		// Those that only tune the proxy are the few that a route can safely do without.
		if _, key, _ := strings.Cut(annotation.path, "/"); strings.HasPrefix(key, "proxy-") && !strings.HasPrefix(key, "proxy-ssl") {
			annotation.dropAndReport("only NGINX reads it")
		} else {
			annotation.commentOut("only NGINX reads it, and it may restrict or change requests")
		}
	}
	parent := tree{"name": "slipway", "namespace": v1alpha1.GatewayNamespace}
	if certificates := s.get("spec", "tls"); certificates.isSet() {
		parent["sectionName"] = "https"
		certificates.dropAndReport("certificates belong to a Gateway; the route is served once its Gateway has a listener named https with them")
	}
	s.note("it becomes an HTTPRoute of the Gateway slipway in %s, which has another address than NGINX; change its parentRefs for another Gateway", v1alpha1.GatewayNamespace)
	for i, given := range s.get("spec", "rules").items() {
		var rules []tree
		for _, path := range given.get("http", "paths").items() {
			rules = append(rules, in.ingressPath(path))
		}
		name, spec := s.name, tree{"parentRefs": []any{parent}}
		if i > 0 {
			name = fmt.Sprint(s.name, "-", i+1)
		}
		if host := given.get("host"); host.text() != "" {
			spec["hostnames"] = []any{host}
		}
		s.addRoute(name, spec, rules)
	}
}

func (in *input) ingressPath(path *field) tree {
	match := tree{"type": "PathPrefix", "value": path.get("path")}
	switch kind := path.get("pathType"); kind.consumeText() {
	case "Exact":
		match["type"] = "Exact"
	case "Prefix":
	default:
		kind.note("its path becomes a prefix of whole segments, so /api no longer matches /apiary")
	}
	service := path.get("backend", "service")
	name := service.get("name").consumeText()
	port, isNumber := service.get("port", "number").consumeNumber()
	if name == "" {
		path.get("backend").commentOut("an HTTPRoute's backends are Services")
	} else if !isNumber {
		port = in.portOf(service, "", name, service.get("port", "name").consumeText())
	}
	return tree{"matches": []any{tree{"path": match}}, "backendRefs": []any{tree{"name": name, "port": port}}}
}
