package convert

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
)

// virtualService makes an HTTPRoute of its rules, except those that Argo Rollouts has added for the managed routes.
func (in *input) virtualService(s *source, managed *field) {
	var rules []tree
	for _, rule := range s.get("spec", "http").items() {
		if name := rule.get("name").consumeText(); slices.ContainsFunc(managed.items(), func(route *field) bool { return route.get("name").text() == name }) {
			rule.dropAndReport("Argo Rollouts added it for a step, and so will Slipway")
		} else {
			rules = append(rules, in.istioRule(rule))
		}
	}
	if len(rules) > 1 {
		s.get("spec", "http").note("in an HTTPRoute the most specific match wins, and not the first")
	}
	s.addRoute(s.name, istioParents(s.get("spec")), rules)
}

// istioParents returns the parentRefs and hostnames. Within the mesh, a route's parents are the Services that clients call.
func istioParents(spec *field) tree {
	var parents, hostnames []any
	gateways := spec.get("gateways").items()
	isForMesh := len(gateways) == 0
	for _, gateway := range gateways {
		switch namespace, name, hasNamespace := strings.Cut(gateway.consumeText(), "/"); {
		case gateway.text() == "mesh":
			isForMesh = true
		case hasNamespace:
			parents = append(parents, tree{"namespace": namespace, "name": name})
		default:
			parents = append(parents, tree{"name": gateway.text()})
		}
	}
	hasGateways := len(parents) > 0
	if hasGateways {
		spec.get("gateways").note("the HTTPRoute needs Gateways of Gateway API with these names; Istio's own Gateways are not converted")
	}
	isForAnyHost := false
	for _, host := range spec.get("hosts").items() {
		isForAnyHost = isForAnyHost || host.consumeText() == "*"
		hostnames = append(hostnames, host.text())
		if name, namespace := serviceOfHost(host.text(), spec.source.namespace); isForMesh && name != "" && namespace == "" {
			parents = append(parents, tree{"group": "", "kind": "Service", "name": name})
		} else if !hasGateways {
			host.report("within the mesh, an HTTPRoute takes only the requests to Services of its own namespace")
		}
	}
	if len(parents) == 0 {
		spec.get("hosts").commentOut("the HTTPRoute would have no parent")
	}
	if !hasGateways || isForAnyHost {
		return tree{"parentRefs": parents}
	}
	return tree{"parentRefs": parents, "hostnames": hostnames}
}

func (in *input) istioRule(given *field) tree {
	rule := tree{}
	var matches, backends []any
	for _, match := range given.get("match").items() {
		matches = append(matches, istioMatch(match))
	}
	for _, route := range given.get("route").items() {
		backends = append(backends, in.istioBackend(route, len(given.get("route").items()) == 1))
	}
	if len(backends) == 0 {
		given.commentOut("only rules that route to Services are converted")
	}
	for key, list := range map[string][]any{"matches": matches, "backendRefs": backends, "filters": append(headerFilters(given), istioRewrite(given)...)} {
		if len(list) > 0 {
			rule[key] = list
		}
	}
	if timeout, err := time.ParseDuration(given.get("timeout").text()); err == nil {
		given.get("timeout").consumeText()
		if rule["timeouts"] = (tree{"request": fmt.Sprint(timeout.Milliseconds(), "ms")}); timeout%time.Second == 0 {
			rule["timeouts"] = tree{"request": timeout.String()}
		}
	}
	return rule
}

func istioMatch(given *field) tree {
	match := tree{}
	for _, key := range given.keys() {
		switch condition := given.get(key); key {
		case "name":
			condition.drop()
		case "uri":
			if prefix := condition.get("prefix"); prefix.text() != "" {
				if match["path"] = (tree{"type": "PathPrefix", "value": prefix}); !strings.HasSuffix(prefix.text(), "/") {
					prefix.note("an HTTPRoute's prefix has whole segments, so /api no longer matches /apiary")
				}
			} else {
				match["path"] = stringMatch(condition)
			}
		case "method":
			if match[key] = condition.get("exact"); condition.get("exact").text() == "" {
				condition.commentOut("an HTTPRoute matches a method only exactly")
			}
		case "headers", "queryParams":
			var list []any
			for _, name := range condition.keys() {
				one := stringMatch(condition.get(name))
				one["name"], list = name, append(list, one)
			}
			match[key] = list
		default:
			condition.commentOut("an HTTPRoute has no such condition, and would take other requests without it")
		}
	}
	return match
}

// stringMatch converts Istio's choice of exact, prefix and regex. With none, any value matches.
func stringMatch(given *field) tree {
	switch {
	case given.get("exact").isSet():
		return tree{"type": "Exact", "value": given.get("exact")}
	case given.get("regex").isSet():
		return tree{"type": "RegularExpression", "value": given.get("regex")}
	}
	return tree{"type": "RegularExpression", "value": regexp.QuoteMeta(given.get("prefix").consumeText()) + ".*"}
}

func (in *input) istioBackend(route *field, isOnlyOne bool) tree {
	destination := route.get("destination")
	name, namespace := serviceOfHost(destination.get("host").consumeText(), route.source.namespace)
	port, hasPort := destination.get("port", "number").consumeNumber()
	if name == "" {
		destination.get("host").commentOut("an HTTPRoute's backends are Services")
	} else if !hasPort {
		port = in.portOf(destination, namespace, name, "")
	}
	backend := tree{"name": name, "port": port}
	if namespace != "" {
		backend["namespace"] = namespace
		destination.get("host").note("a Gateway reaches the namespace %s only if a ReferenceGrant there allows it", namespace)
	}
	if chosen := destination.get("subset"); chosen.isSet() {
		if backend["name"] = in.subsets[subset{name, chosen.consumeText()}]; backend["name"] == "" {
			chosen.commentOut("an HTTPRoute has no subsets, and only a Rollout's two become Services")
		}
	}
	if weight, _ := route.get("weight").consumeNumber(); !isOnlyOne {
		backend["weight"] = weight
	}
	if filters := headerFilters(route); len(filters) > 0 {
		backend["filters"] = filters
	}
	return backend
}

func headerFilters(given *field) (filters []any) {
	for _, side := range []struct{ key, kind string }{{"request", "RequestHeaderModifier"}, {"response", "ResponseHeaderModifier"}} {
		operations := given.get("headers", side.key)
		if !operations.isSet() {
			continue
		}
		modifier := tree{"remove": operations.get("remove")}
		for _, operation := range []string{"set", "add"} {
			var headers []any
			for _, name := range operations.get(operation).keys() {
				headers = append(headers, tree{"name": name, "value": operations.get(operation, name)})
			}
			if len(headers) > 0 {
				modifier[operation] = headers
			}
		}
		filters = append(filters, tree{"type": side.kind, side.key + "HeaderModifier": modifier})
	}
	return filters
}

func istioRewrite(rule *field) []any {
	given := rule.get("rewrite")
	if !given.isSet() {
		return nil
	} else if pattern := given.get("uriRegexRewrite"); pattern.isSet() {
		pattern.commentOut("an HTTPRoute cannot rewrite a path by a regular expression")
	}
	rewrite := tree{"hostname": given.get("authority")}
	if uri := given.get("uri"); uri.isSet() {
		rewrite["path"] = tree{"type": "ReplacePrefixMatch", "replacePrefixMatch": uri}
		if slices.ContainsFunc(rule.get("match").items(), func(match *field) bool { return match.get("uri").isSet() && !match.get("uri", "prefix").isSet() }) {
			rewrite["path"] = tree{"type": "ReplaceFullPath", "replaceFullPath": uri}
		}
	}
	return []any{tree{"type": "URLRewrite", "urlRewrite": rewrite}}
}
