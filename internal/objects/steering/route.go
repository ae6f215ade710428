package steering

import (
	"errors"
	"fmt"
	"maps"
	"slices"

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
	Weight int32 `json:"weight"`
	Rules
	// Experiment has more backends, whose weights the stable Service loses.
	Experiment []Backend `json:"experiment,omitempty"`
	// Since is when it was written. It is set only if a gateway does not say which generation it has accepted.
	Since metav1.MicroTime `json:"since,omitzero"`
}

// Rules send requests to the canary Service, whatever its weight.
type Rules struct {
	Headers []v1alpha1.HeaderRoute `json:"headers,omitempty"`
	Mirrors []v1alpha1.MirrorRoute `json:"mirrors,omitempty"`
}

// IsEmpty reports whether there are none.
func (r Rules) IsEmpty() bool { return len(r.Headers)+len(r.Mirrors) == 0 }

// Backend is an experiment's Service. It gets the port and filters of the stable or the canary Service.
type Backend struct {
	Service string           `json:"service"`
	Like    v1alpha1.SpecRef `json:"like"`
	Weight  int32            `json:"weight"`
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

// CheckRoom says why a route that is not steered cannot take the split's rules, if it cannot.
func (s Split) CheckRoom(route *unstructured.Unstructured, rollout string) error {
	const maxRules, maxMatches, maxHeaders = 16, 128, 16
	if len(s.Mirrors) > 0 && slices.ContainsFunc(elements(route.Object["spec"], "rules"), func(rule fields) bool { return s.mirrorsToCanary(rule, route) }) {
		return fmt.Errorf("it has a filter of its own that mirrors to %s; remove that", s.Canary)
	}
	steered := route.DeepCopy()
	Steer(steered, rollout, s)
	rules, matches, headers := elements(steered.Object["spec"], "rules"), 0, 0
	for _, rule := range rules {
		for _, match := range elements(rule, "matches") {
			matches, headers = matches+1, max(headers, len(elements(match, "headers")))
		}
	}
	const exceeds = "it would have %d %s, and Gateway API allows %d; split the route"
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

// addTo sets the weights and the experiment's backends. A steered rule's mirror rules go before it, since
// they may match just what it does. For each of those rules and each header route, a rule that matches both goes last.
func (s Split) addTo(route *unstructured.Unstructured) {
	var rules, byHeader []fields
	for _, rule := range elements(route.Object["spec"], "rules") {
		if stable, canary := s.backendsOf(rule, route); stable != nil && canary != nil {
			s.setWeights(rule, stable, canary)
			unmirrored := []fields{rule}
			for _, mirror := range s.Mirrors {
				if added := mirrorRule(route, rule, canary, mirror); added != nil {
					// A header rule needs the mirror rule's matches too, or that would take precedence over it.
					plain := maps.Clone(rule)
					plain["matches"] = added["matches"]
					rules, unmirrored = append(rules, added), append(unmirrored, plain)
				}
			}
			for _, base := range unmirrored {
				for _, headers := range s.Headers {
					if added := headerRule(route, base, canary, headers); added != nil {
						byHeader = append(byHeader, added)
					}
				}
			}
		}
		rules = append(rules, rule)
	}
	setRules(route, append(rules, byHeader...))
}

func (s Split) setWeights(rule, stable, canary fields) {
	left := 100 - s.Weight
	for _, backend := range s.Experiment {
		added := runtime.DeepCopyJSON(map[v1alpha1.SpecRef]fields{v1alpha1.SpecRefStable: stable, v1alpha1.SpecRefCanary: canary}[backend.Like])
		added["name"], added["weight"], left = backend.Service, int64(backend.Weight), left-backend.Weight
		rule["backendRefs"] = append(rule["backendRefs"].([]any), added)
	}
	stable["weight"], canary["weight"] = int64(left), int64(s.Weight)
}

// removeFrom knows the added rules by their shape, since older CRDs drop a rule's name.
func (s Split) removeFrom(route *unstructured.Unstructured) {
	rules := slices.DeleteFunc(elements(route.Object["spec"], "rules"), func(rule fields) bool {
		backends := elements(rule, "backendRefs")
		return len(s.Mirrors) > 0 && s.mirrorsToCanary(rule, route) || len(backends) == 1 && isService(backends[0], s.Canary, route) &&
			slices.ContainsFunc(s.Headers, func(headers v1alpha1.HeaderRoute) bool { return asksFor(rule, headers) })
	})
	for _, rule := range rules {
		if backends, ok := rule["backendRefs"].([]any); ok {
			rule["backendRefs"] = slices.DeleteFunc(backends, func(backend any) bool {
				listed, _ := backend.(fields)
				return slices.ContainsFunc(s.Experiment, func(added Backend) bool { return isService(listed, added.Service, route) })
			})
		}
	}
	setRules(route, rules)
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

// matchesOf has a match for every request if the rule has none.
func matchesOf(route *unstructured.Unstructured, rule fields) []fields {
	switch matches := elements(rule, "matches"); {
	case len(matches) > 0:
		return matches
	case route.GetKind() == v1alpha1.KindGRPCRoute:
		return []fields{{}}
	}
	return []fields{{"path": fields{"type": "PathPrefix", "value": "/"}}}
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
