package steering

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/ptr"

	"github.com/slipway/slipway/api/v1alpha1"
)

// HasRequestsFor reports whether a mirror route matches any request of a route's steered rules.
func (s Split) HasRequestsFor(route *unstructured.Unstructured, mirror v1alpha1.MirrorRoute) bool {
	return slices.ContainsFunc(elements(route.Object["spec"], "rules"), func(rule fields) bool {
		stable, canary := s.backendsOf(rule, route)
		return stable != nil && canary != nil && mirrorRule(route, rule, canary, mirror) != nil
	})
}

// mirrorRule is a copy of a rule that takes only the requests to mirror. It is nil if the rule has none of those.
func mirrorRule(route *unstructured.Unstructured, rule, canary fields, mirror v1alpha1.MirrorRoute) fields {
	var matches []any
	for _, base := range matchesOf(route, rule) {
		for _, wanted := range mirror.Match {
			if match := narrowed(route, base, wanted); match != nil {
				matches = append(matches, match)
			}
		}
	}
	if len(matches) == 0 {
		return nil
	}
	added, backend := runtime.DeepCopyJSON(rule), runtime.DeepCopyJSON(canary)
	delete(added, "name")
	delete(backend, "weight")
	delete(backend, "filters")
	config := fields{"backendRef": backend}
	if percent := ptr.Deref(mirror.Percentage, 100); percent < 100 {
		config["percent"] = int64(percent)
	}
	filters, _ := added["filters"].([]any)
	added["matches"], added["filters"] = matches, append(filters, fields{"type": "RequestMirror", "requestMirror": config})
	return added
}

// mirrorsToCanary is how a mirror rule is known, since older CRDs drop a rule's name.
func (s Split) mirrorsToCanary(rule fields, route *unstructured.Unstructured) bool {
	return slices.ContainsFunc(elements(rule, "filters"), func(filter fields) bool {
		config, _ := filter["requestMirror"].(fields)
		backend, _ := config["backendRef"].(fields)
		return isService(backend, s.Canary, route)
	})
}

// narrowed is the match for the requests that meet both, or nil. It is also nil if that would take requests from another match of the route.
func narrowed(route *unstructured.Unstructured, base fields, wanted v1alpha1.MirrorMatch) fields {
	match := runtime.DeepCopyJSON(base)
	if route.GetKind() == v1alpha1.KindGRPCRoute && (wanted.Method != v1alpha1.MethodMatch{} || wanted.Path != v1alpha1.PathMatch{}) {
		return nil
	}
	if method := wanted.Method.Exact; method != "" {
		if own, isSet := match["method"]; isSet && own != method {
			return nil
		}
		match["method"] = method
	}
	own, asked := pathOf(base), path{wanted.Path.Exact != "", cmp.Or(wanted.Path.Exact, wanted.Path.Prefix, "/")}
	switch {
	case asked.covers(own):
	case !own.covers(asked):
		return nil
	case asked.isExact:
		match["path"] = fields{"type": "Exact", "value": asked.value}
	default:
		match["path"] = fields{"type": "PathPrefix", "value": asked.value}
	}
	for _, name := range slices.Sorted(maps.Keys(wanted.Headers)) {
		if hasHeader(match, name) {
			return nil
		}
		headers, _ := match["headers"].([]any)
		match["headers"] = append(headers, headerMatch(name, wanted.Headers[name]))
	}
	if takesFromAnother(route, base, match) {
		return nil
	}
	return match
}

// takesFromAnother reports whether narrowing a match would give it precedence over one that now has some of its requests.
func takesFromAnother(route *unstructured.Unstructured, base, narrow fields) bool {
	for _, rule := range elements(route.Object["spec"], "rules") {
		for _, other := range matchesOf(route, rule) {
			methodsDiffer := other["method"] != nil && narrow["method"] != nil && other["method"] != narrow["method"]
			if !methodsDiffer && pathOf(other).covers(pathOf(narrow)) && comparePrecedence(other, base) > 0 && comparePrecedence(narrow, other) >= 0 {
				return true
			}
		}
	}
	return false
}

// comparePrecedence is positive if Gateway API gives a request that meets both matches to the first.
func comparePrecedence(a, b fields) int {
	rank := func(match fields) []int {
		path := pathOf(match)
		ranks := []int{0, len(strings.TrimSuffix(path.value, "/")), 0, len(elements(match, "headers")), len(elements(match, "queryParams"))}
		if path.isExact {
			ranks[0] = 1
		}
		if match["method"] != nil {
			ranks[2] = 1
		}
		return ranks
	}
	return slices.Compare(rank(a), rank(b))
}

// path is an exact path or a prefix. Its value is empty for a regular expression, which only the prefix / is known to cover.
type path struct {
	isExact bool
	value   string
}

func pathOf(match fields) path {
	given, _ := match["path"].(fields)
	value, _ := given["value"].(string)
	if given["type"] == "RegularExpression" {
		return path{}
	}
	return path{given["type"] == "Exact", cmp.Or(value, "/")}
}

// covers reports whether p matches every path that other does.
func (p path) covers(other path) bool {
	if p.isExact || p.value == "" {
		return p.isExact && p == other
	}
	return strings.HasPrefix(other.value+"/", strings.TrimSuffix(p.value, "/")+"/")
}
