package steering

import (
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/slipway/slipway/api/v1alpha1"
)

// headerRule keeps the rule's filters and timeouts. It is nil if each of the rule's matches has one of the headers already.
func headerRule(route *unstructured.Unstructured, rule, canary fields, headers v1alpha1.HeaderRoute) fields {
	added, backend := runtime.DeepCopyJSON(rule), runtime.DeepCopyJSON(canary)
	var matches []any
	for _, match := range matchesOf(route, added) {
		if !slices.ContainsFunc(headers.Match, func(ours v1alpha1.HeaderMatch) bool { return hasHeader(match, ours.HeaderName) }) {
			own, _ := match["headers"].([]any)
			match["headers"] = append(own, headerMatches(headers)...)
			matches = append(matches, match)
		}
	}
	if len(matches) == 0 {
		return nil
	}
	delete(added, "name")
	backend["weight"] = int64(100)
	added["matches"], added["backendRefs"] = matches, []any{backend}
	return added
}

func hasHeader(match fields, name string) bool {
	return slices.ContainsFunc(elements(match, "headers"), func(header fields) bool {
		own, _ := header["name"].(string)
		return strings.EqualFold(own, name)
	})
}

func headerMatches(route v1alpha1.HeaderRoute) (headers []any) {
	for _, match := range route.Match {
		headers = append(headers, headerMatch(match.HeaderName, match.HeaderValue))
	}
	return headers
}

func headerMatch(name string, wanted v1alpha1.HeaderValue) fields {
	kind, value := "RegularExpression", wanted.Regex
	if wanted.Exact != "" {
		kind, value = "Exact", wanted.Exact
	} else if wanted.Prefix != "" {
		value = "^" + regexp.QuoteMeta(wanted.Prefix) + ".*"
	}
	return fields{"name": name, "type": kind, "value": value}
}

// asksFor reports whether each of a rule's matches ends with the headers of a header route.
func asksFor(rule fields, route v1alpha1.HeaderRoute) bool {
	ours, matches := headerMatches(route), elements(rule, "matches")
	return len(matches) > 0 && !slices.ContainsFunc(matches, func(match fields) bool {
		headers, _ := match["headers"].([]any)
		return !equality.Semantic.DeepEqual(headers[max(0, len(headers)-len(ours)):], ours)
	})
}
