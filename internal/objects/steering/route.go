package steering

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/slipway/slipway/api/v1alpha1"
)

// fields is a part of a route. Routes are not decoded, since writing one back
// would drop what a later Gateway API has added.
type fields = map[string]any

// Split is how a route is steered.
type Split struct {
	// Stable and Canary are Services.
	Stable string `json:"stable"`
	Canary string `json:"canary"`
	// Weight is the canary's, of 100.
	Weight  int32                  `json:"weight"`
	Headers []v1alpha1.HeaderRoute `json:"headers,omitempty"`
	// Since is when it was written. It is set only if a gateway does not say which generation it has accepted.
	Since metav1.MicroTime `json:"since,omitzero"`
}

// SplitOf is the last that a Rollout made, if it has made one. Someone may since have changed the rules.
func SplitOf(route *unstructured.Unstructured, rollout string) (Split, bool) {
	if split := read(route, rollout).Split; split != nil {
		return *split, true
	}
	return Split{}, false
}

// Steer gives a route a split. The rules of all its Rollouts are made anew, so their order is always the same.
func Steer(route *unstructured.Unstructured, rollout string, split Split) {
	Release(route, rollout)
	write(route, rollout, steering{Split: &split})
	Overlay(route, route, nil)
}

// Check says why a route cannot be steered between the split's Services, if it cannot.
func (s Split) Check(route *unstructured.Unstructured) error {
	if len(elements(route.Object["spec"], "parentRefs")) == 0 {
		return errors.New("it has no parentRefs, so no gateway would accept it")
	}
	steered := false
	for i, rule := range elements(route.Object["spec"], "rules") {
		stable, canary := s.backendsOf(rule, route)
		if stable == nil || canary == nil {
			continue
		}
		steered = true
		weighty := slices.DeleteFunc(elements(rule, "backendRefs"), func(backend fields) bool {
			return backend["weight"] == int64(0) && !isService(backend, s.Stable, route) && !isService(backend, s.Canary, route)
		})
		if len(weighty) > 2 {
			return fmt.Errorf("rules[%d] gives weight to a third backend", i)
		}
	}
	if !steered {
		return fmt.Errorf("none of its rules lists both the Services %s and %s in backendRefs", s.Stable, s.Canary)
	}
	return nil
}

// CheckRoom says which of Gateway API's limits a route would exceed with the split, if any.
func (s Split) CheckRoom(route *unstructured.Unstructured, rollout string) error {
	const maxRules, maxMatches, maxHeaders = 16, 128, 16
	steered := route.DeepCopy()
	Steer(steered, rollout, s)
	rules, matches, headers := elements(steered.Object["spec"], "rules"), 0, 0
	for _, rule := range rules {
		for _, match := range elements(rule, "matches") {
			matches, headers = matches+1, max(headers, len(elements(match, "headers")))
		}
	}
	const exceeds = "it would have %d %s, and Gateway API allows %d"
	switch {
	case len(rules) > maxRules:
		return fmt.Errorf(exceeds, len(rules), "rules", maxRules)
	case matches > maxMatches:
		return fmt.Errorf(exceeds, matches, "matches", maxMatches)
	case headers > maxHeaders:
		return fmt.Errorf(exceeds, headers, "headers in one match", maxHeaders)
	}
	return nil
}

// HasBackend reports whether a route lists a Service of its own namespace.
func HasBackend(route *unstructured.Unstructured, service string) bool {
	return slices.ContainsFunc(elements(route.Object["spec"], "rules"), func(rule fields) bool {
		stable, _ := Split{Stable: service}.backendsOf(rule, route)
		return stable != nil
	})
}

// AddCanary lists the canary Service, without weight, in each rule of a manifest that has the stable Service. It then returns what Check does.
func (s Split) AddCanary(route *unstructured.Unstructured) error {
	for _, rule := range elements(route.Object["spec"], "rules") {
		if stable, canary := s.backendsOf(rule, route); stable != nil && canary == nil {
			canary = runtime.DeepCopyJSON(stable)
			canary["name"], canary["weight"] = s.Canary, int64(0)
			rule["backendRefs"] = append(rule["backendRefs"].([]any), canary)
		}
	}
	return s.Check(route)
}

// addTo sets the weights, and appends for each steered rule and header route a rule that matches both.
func (s Split) addTo(route *unstructured.Unstructured) {
	rules := elements(route.Object["spec"], "rules")
	for _, rule := range rules {
		stable, canary := s.backendsOf(rule, route)
		if stable == nil || canary == nil {
			continue
		}
		stable["weight"], canary["weight"] = int64(100-s.Weight), int64(s.Weight)
		for _, headers := range s.Headers {
			if added := headerRule(rule, canary, headers); added != nil {
				rules = append(rules, added)
			}
		}
	}
	setRules(route, rules)
}

// removeFrom knows a header rule by its shape, since older CRDs drop a rule's name.
func (s Split) removeFrom(route *unstructured.Unstructured) {
	setRules(route, slices.DeleteFunc(elements(route.Object["spec"], "rules"), func(rule fields) bool {
		backends := elements(rule, "backendRefs")
		return len(backends) == 1 && isService(backends[0], s.Canary, route) &&
			slices.ContainsFunc(s.Headers, func(headers v1alpha1.HeaderRoute) bool { return asksFor(rule, headers) })
	}))
	Split{Stable: s.Stable, Canary: s.Canary}.addTo(route)
}

func (s Split) backendsOf(rule fields, route *unstructured.Unstructured) (stable, canary fields) {
	for _, backend := range elements(rule, "backendRefs") {
		switch {
		case isService(backend, s.Stable, route):
			stable = backend
		case isService(backend, s.Canary, route):
			canary = backend
		}
	}
	return stable, canary
}

func isService(backend fields, name string, route *unstructured.Unstructured) bool {
	is := func(field, value string) bool { return backend[field] == nil || backend[field] == value }
	return backend["name"] == name && is("group", "") && is("kind", "Service") && is("namespace", route.GetNamespace())
}

// headerRule keeps the rule's filters and timeouts. It is nil if each of the rule's matches has one of the headers already.
func headerRule(rule, canary fields, route v1alpha1.HeaderRoute) fields {
	added, backend := runtime.DeepCopyJSON(rule), runtime.DeepCopyJSON(canary)
	bases := elements(added, "matches")
	if len(bases) == 0 {
		bases = []fields{{"path": fields{"type": "PathPrefix", "value": "/"}}}
	}
	var matches []any
	for _, match := range bases {
		clashes := slices.ContainsFunc(elements(match, "headers"), func(header fields) bool {
			name, _ := header["name"].(string)
			return slices.ContainsFunc(route.Match, func(ours v1alpha1.HeaderMatch) bool { return strings.EqualFold(ours.HeaderName, name) })
		})
		if !clashes {
			own, _ := match["headers"].([]any)
			match["headers"] = append(own, headerMatches(route)...)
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

func headerMatches(route v1alpha1.HeaderRoute) []any {
	var headers []any
	for _, match := range route.Match {
		kind, value := "RegularExpression", match.HeaderValue.Regex
		if exact := match.HeaderValue.Exact; exact != "" {
			kind, value = "Exact", exact
		} else if prefix := match.HeaderValue.Prefix; prefix != "" {
			value = "^" + regexp.QuoteMeta(prefix) + ".*"
		}
		headers = append(headers, fields{"name": match.HeaderName, "type": kind, "value": value})
	}
	return headers
}

// asksFor reports whether each of a rule's matches ends with the headers of a header route.
func asksFor(rule fields, route v1alpha1.HeaderRoute) bool {
	ours, matches := headerMatches(route), elements(rule, "matches")
	return len(matches) > 0 && !slices.ContainsFunc(matches, func(match fields) bool {
		headers, _ := match["headers"].([]any)
		return !equality.Semantic.DeepEqual(headers[max(0, len(headers)-len(ours)):], ours)
	})
}

// elements are the objects in a list, not copies of them.
func elements(parent any, name string) []fields {
	object, _ := parent.(fields)
	list, _ := object[name].([]any)
	var found []fields
	for _, element := range list {
		if object, ok := element.(fields); ok {
			found = append(found, object)
		}
	}
	return found
}

func setRules(route *unstructured.Unstructured, rules []fields) {
	if spec, ok := route.Object["spec"].(fields); ok && len(rules) > 0 {
		list := make([]any, len(rules))
		for i, rule := range rules {
			list[i] = rule
		}
		spec["rules"] = list
	}
}
