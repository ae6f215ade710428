package plan

import (
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/objects/steering"
	"github.com/slipway/slipway/internal/verify"
)

func routeWith(t *testing.T, rules int, accepted string) *unstructured.Unstructured {
	return verify.YAML[*unstructured.Unstructured](t, `{apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: web, generation: 2},
  spec: {parentRefs: [{name: edge}], rules: [`+strings.Repeat("{backendRefs: [{name: shop}, {name: next, weight: 0}]},", rules)+`]},
  status: {parents: [{parentRef: {name: edge}, conditions: [{type: Accepted, status: 'True', `+accepted+`}]}]}}`)
}

func TestAStatusWithoutAGenerationConfirmsAWeightOnlyAfterAWhile(t *testing.T) {
	const write = 3 * time.Second
	name := v1alpha1.RouteName{Kind: v1alpha1.KindHTTPRoute, Name: "web"}
	for accepted, want := range map[string]time.Duration{"observedGeneration: 2": write, "reason: Accepted": write + routeDelay} {
		s, object := stateFor(4, v1alpha1.CanaryStrategy{}), routeWith(t, 1, accepted)
		s.name, s.latest.available = "shop", 4
		for _, weight := range []int32{25, 50} {
			began, patchedAt := s.now, map[types.UID]time.Time{}
			for range 5 {
				observed := traffic{stable: service{selects: s.stable}, canary: service{selects: s.latest}}
				routes := Observed{Routes: map[v1alpha1.RouteName]*unstructured.Unstructured{name: object}, PatchedAt: patchedAt}
				observed.routes = []steeredRoute{readRoute(routes, name, s, steering.Split{Stable: "shop", Canary: "next"})}
				change := steerByRoute(s, target{weight: weight, stable: 4, canary: 4}, observed)
				if len(change.actions) > 0 {
					object, s.now = change.actions[0].Object.(*unstructured.Unstructured), s.now.Add(write)
					patchedAt[object.GetUID()] = s.now
				} else if !change.wait.IsZero() {
					s.now = earliestAfter(s.now, change.timers)
				}
			}
			verify.Equal(t, "the wait with "+accepted, s.now.Sub(began), want)
		}
	}
}

func TestHeaderRoutesThatWouldOverflowARouteAreRefusedBeforeTheFirstStep(t *testing.T) {
	s := stateFor(4, *verify.YAML[*v1alpha1.CanaryStrategy](t, "steps: [{setWeight: 10}, {setHeaderRoute: {name: beta, match: [{headerName: X-Beta, headerValue: {exact: a}}]}}]"))
	s.progressing = false
	split := steering.Split{Stable: "shop", Canary: "next"}
	verify.Equal(t, "the cause with 8 rules", checkRulesOfSteps(s, []*unstructured.Unstructured{routeWith(t, 8, "")}, split), v1alpha1.Cause{})
	verify.Equal(t, "the cause with 9", checkRulesOfSteps(s, []*unstructured.Unstructured{routeWith(t, 9, "")}, split).Message,
		"The HTTPRoute web cannot take the rules of step 2 of 2: it would have 18 rules, and Gateway API allows 16; split the route")
}
