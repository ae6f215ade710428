package steering_test

import (
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/objects/steering"
	"github.com/slipway/slipway/internal/verify"
)

func route(t *testing.T, rules string) *unstructured.Unstructured {
	t.Helper()
	text := `{apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {namespace: app}, spec: {parentRefs: [{name: edge}], rules: [` + rules + `]}}`
	return verify.YAML[*unstructured.Unstructured](t, text)
}

func sameSpec(t *testing.T, got, want *unstructured.Unstructured) {
	t.Helper()
	verify.Equal(t, "the spec", got.Object["spec"], want.Object["spec"])
}

func split(name string, weight int32, values ...v1alpha1.HeaderValue) steering.Split {
	made := steering.Split{Stable: name, Canary: name + "-next", Weight: weight}
	for _, value := range values {
		made.Headers = append(made.Headers, v1alpha1.HeaderRoute{Name: "testers", Match: []v1alpha1.HeaderMatch{{HeaderName: "X-User", HeaderValue: value}}})
	}
	return made
}

const (
	shop = `{name: main, later: field, matches: [{method: GET}, {headers: [{name: x-user, value: root}]}], backendRefs: [{name: shop, weight: 100}, {name: shop-next, weight: 0}]}`
	blog = `{backendRefs: [{name: blog, weight: 100}, {name: blog-next, weight: 0}]}`
	// foreign has both names, but not both Services.
	foreign = `{backendRefs: [{name: shop, namespace: other}, {name: shop-next}]}`
)

func TestAHeaderRuleIsItsRuleWithOneMoreMatch(t *testing.T) {
	got := route(t, shop+", "+foreign)
	steering.Steer(got, "shop", split("shop", 30, v1alpha1.HeaderValue{Prefix: "a.b"}))
	sameSpec(t, got, route(t, strings.NewReplacer("weight: 100", "weight: 70", "weight: 0", "weight: 30").Replace(shop)+", "+foreign+
		`, {later: field, matches: [{method: GET, headers: [{name: X-User, type: RegularExpression, value: '^a\.b.*'}]}], backendRefs: [{name: shop-next, weight: 100}]}`))
}

func TestTwoRolloutsAndTheApplierAgreeOnOneRoute(t *testing.T) {
	manifest := route(t, shop+", "+blog)
	live := manifest.DeepCopy()
	for _, value := range []string{"old", "new"} {
		steering.Steer(live, "shop", split("shop", 30, v1alpha1.HeaderValue{Exact: value}))
		steering.Steer(live, "blog", split("blog", 60, v1alpha1.HeaderValue{Exact: value}))
	}
	again := live.DeepCopy()
	steering.Steer(again, "shop", split("shop", 30, v1alpha1.HeaderValue{Exact: "new"}))
	sameSpec(t, again, live)

	applied := manifest.DeepCopy()
	steering.Overlay(applied, live, nil)
	sameSpec(t, applied, live)
	sameSpec(t, steering.Bare(live), manifest)
	verify.Equal(t, "the Rollouts that steer the bare route", steering.Rollouts(steering.Bare(live)), nil)
}

func TestHeaderRulesCountTowardsARoutesLimits(t *testing.T) {
	withMatches := func(matches string) string {
		return "{matches: [" + matches + "], backendRefs: [{name: shop}, {name: shop-next}]},"
	}
	testers := split("shop", 0, v1alpha1.HeaderValue{Exact: "a"})
	for rules, want := range map[string]string{
		strings.Repeat(withMatches(strings.Repeat("{},", 33)), 2):                      "132 matches, and Gateway API allows 128",
		withMatches("{headers: [" + strings.Repeat("{name: a, value: b},", 16) + "]}"): "17 headers in one match",
	} {
		verify.Error(t, want, testers.CheckRoom(route(t, rules), "shop"), want)
	}
	full := route(t, strings.Repeat(withMatches(""), 8))
	steering.Steer(full, "shop", testers)
	verify.NoError(t, testers.CheckRoom(full, "shop"))
}

func TestARouteThatCannotBeSteeredSaysWhy(t *testing.T) {
	for rules, want := range map[string]string{
		blog:    "none of its rules lists both",
		foreign: "none of its rules lists both",
		`{backendRefs: [{name: shop}, {name: shop-next, weight: 0}, {name: legacy}]}`: "rules[0] gives weight to a third backend",
	} {
		verify.Error(t, rules, split("shop", 0).Check(route(t, rules)), want)
	}
	verify.NoError(t, split("shop", 0).Check(route(t, `{backendRefs: [{name: shop}, {name: shop-next}, {name: legacy, weight: 0}]}`)))
}
