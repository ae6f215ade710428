package steering_test

import (
	"testing"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/objects/steering"
	"github.com/slipway/slipway/internal/verify"
)

const (
	both    = `backendRefs: [{name: shop, port: 80, weight: 100}, {name: shop-next, port: 81, weight: 0}]`
	copying = `filters: [{type: RequestMirror, requestMirror: {backendRef: {name: shop-next, port: 81}}}], `
)

func mirroring(t *testing.T, match string) steering.Split {
	made := split("shop", 0)
	made.Mirrors = []v1alpha1.MirrorRoute{verify.YAML[v1alpha1.MirrorRoute](t, "{name: copies, match: ["+match+"]}")}
	return made
}

func TestAMirrorRuleTakesOnlyRequestsOfItsOwnRule(t *testing.T) {
	const (
		api   = `{path: {type: PathPrefix, value: /api}}`
		users = `, {matches: [{path: {type: PathPrefix, value: /api/users}}], backendRefs: [{name: users}]}`
		beta  = `, {matches: [{path: {type: PathPrefix, value: /api}, headers: [{name: beta, value: x}]}], backendRefs: [{name: beta}]}`
	)
	for _, test := range []struct{ match, others, want string }{
		{`{}`, users, api},
		{`{path: {prefix: /}}`, beta, api},
		{`{path: {prefix: /api/}}`, "", api},
		{`{path: {prefix: /api/cart}, method: {exact: GET}}`, users, `{path: {type: PathPrefix, value: /api/cart}, method: GET}`},
		{`{path: {exact: /api}, headers: {x-a: {exact: b}}}`, "", `{path: {type: Exact, value: /api}, headers: [{name: x-a, type: Exact, value: b}]}`},
		{`{path: {prefix: /apiary}}`, "", ""},
		{`{path: {prefix: /api/users/me}}`, users, ""},
		{`{method: {exact: GET}}`, beta, ""},
	} {
		rules := `{matches: [` + api + `], ` + both + `}` + test.others
		got, steered, want := route(t, rules), mirroring(t, test.match), rules
		verify.Equal(t, test.match+" has requests", steered.HasRequestsFor(got, steered.Mirrors[0]), test.want != "")
		if steering.Steer(got, "shop", steered); test.want != "" {
			want = `{matches: [` + test.want + `], ` + copying + both + `}, ` + rules
		}
		sameSpec(t, got, route(t, want))
		sameSpec(t, steering.Bare(got), route(t, rules))
	}
}

func TestAHeaderRuleOutranksAMirrorRule(t *testing.T) {
	const everything, tester = `path: {type: PathPrefix, value: /}`, `headers: [{name: X-User, type: Exact, value: ann}]}], backendRefs: [{name: shop-next, port: 81, weight: 100}]}`
	got, steered := route(t, `{`+both+`}`), mirroring(t, `{method: {exact: GET}}`)
	steered.Headers = split("shop", 0, v1alpha1.HeaderValue{Exact: "ann"}).Headers
	steering.Steer(got, "shop", steered)
	sameSpec(t, got, route(t, `{matches: [{`+everything+`, method: GET}], `+copying+both+`}, {`+both+`},
  {matches: [{`+everything+`, `+tester+`, {matches: [{`+everything+`, method: GET, `+tester))
	sameSpec(t, steering.Bare(got), route(t, `{`+both+`}`))
}

func TestARouteThatAlreadyMirrorsToTheCanaryTakesNoMirrorRule(t *testing.T) {
	if mirroring(t, `{}`).CheckRoom(route(t, `{`+copying+both+`}`), "shop") == nil {
		t.Error("its own rule would be taken for an added one, and removed")
	}
}

func TestAGRPCRouteGetsNoPathAndNoMethod(t *testing.T) {
	got, steered := route(t, `{`+both+`}`), mirroring(t, `{method: {exact: GET}}, {headers: {x-a: {exact: b}}}`)
	got.SetKind(v1alpha1.KindGRPCRoute)
	steering.Steer(got, "shop", steered)
	sameSpec(t, got, route(t, `{matches: [{headers: [{name: x-a, type: Exact, value: b}]}], `+copying+both+`}, {`+both+`}`))
	verify.Equal(t, "the steered field", steering.Field(got), "rules")
}

func TestAnExperimentTakesItsWeightsFromStable(t *testing.T) {
	got, steered := route(t, `{`+both+`}`), split("shop", 20)
	steered.Experiment = []steering.Backend{{Service: "old", Like: v1alpha1.SpecRefStable, Weight: 5}, {Service: "new", Like: v1alpha1.SpecRefCanary, Weight: 6}}
	steering.Steer(got, "shop", steered)
	want := route(t, `{backendRefs: [{name: shop, port: 80, weight: 69}, {name: shop-next, port: 81, weight: 20}, {name: old, port: 80, weight: 5}, {name: new, port: 81, weight: 6}]}`)
	sameSpec(t, got, want)
	applied := route(t, `{`+both+`}`)
	steering.Overlay(applied, got, nil)
	sameSpec(t, applied, want)
	sameSpec(t, steering.Bare(got), route(t, `{`+both+`}`))
}
