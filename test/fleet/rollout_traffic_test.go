package fleet_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/cli"
	"github.com/slipway/slipway/internal/verify"
)

// countsRequests passes once the canary has answered 50 requests as well as what it is compared with.
var countsRequests = ours("AnalysisTemplate", "traffic", `metrics: [{name: traffic, provider: {gateway: {latencyTolerance: 10s}}}]`)

// sendsUntil sends requests through the gateway until the Rollout has a message that starts so, and counts the answers of each version.
func (s *site) sendsUntil(message string) map[string]int {
	s.t.Helper()
	answers := map[string]int{}
	eventually(s.t, func() error {
		for range 40 {
			version, err := s.ask("web", http.Header{})
			must(s.t, err)
			answers[version]++
		}
		var rollout v1alpha1.Rollout
		if must(s.t, s.Get(s.t.Context(), named("web"), &rollout)); !strings.HasPrefix(rollout.Status.Message, message) {
			return fmt.Errorf("the Rollout says: %s", rollout.Status.Message)
		}
		return nil
	})
	return answers
}

func TestACanaryIsJudgedOnCopiesAndThenBesideABaseline(t *testing.T) {
	t.Parallel()
	s := newSite(t, staging, `replicas: 1, strategy: {canary: {`+routed+`steps: [
  {setMirrorRoute: {name: copies, match: [{method: {exact: GET}}]}}, {analysis: {templates: [{templateName: traffic}]}}, {setMirrorRoute: {name: copies}}, {pause: {}},
  {experiment: {templates: [{name: baseline, specRef: stable, weight: 40}, {name: canary, specRef: canary, weight: 40}], analyses: [{name: compare, templateName: traffic}]}},
  {pause: {}}]}}`).withRoute().apply(countsRequests)
	s.deploy("v1", asProcess)
	s.is(v1alpha1.RolloutHealthy, "")
	s.answers("web", http.Header{}, "v1")

	s.deploy("v2", asProcess)
	verify.Equal(t, "the canary's answers to clients", s.sendsUntil("At step 4 of 6: Paused")["v2"], 0)
	s.run("promote").exits(cli.ExitDone)
	if answers := s.sendsUntil("At step 6 of 6: Paused"); answers["v2"] < 50 {
		t.Errorf("the experiment passed after these answers: %v", answers)
	}
	s.hasPods("v1 1/1, v2 0/0")
	eventually(t, func() error {
		var services corev1.ServiceList
		if must(t, s.List(t.Context(), &services, client.HasLabels{v1alpha1.ExperimentLabel})); len(services.Items) > 0 {
			return fmt.Errorf("the Service %s is left", services.Items[0].Name)
		}
		return nil
	})
}

func TestAGRPCRouteIsSteered(t *testing.T) {
	t.Parallel()
	s := newSite(t, staging, `replicas: 1, strategy: {canary: {stableService: web, canaryService: web-canary, trafficRouting: {gatewayAPI: {grpcRoutes: [{name: web}]}},
  steps: [{setHeaderRoute: {name: beta, match: [{headerName: beta, headerValue: {exact: "1"}}]}}, {setMirrorRoute: {name: copies, percentage: 10, match: [{}]}}, {setWeight: 30}, {pause: {}}]}}`)
	s.apply(service("web"), service("web-canary"), object("gateway.networking.k8s.io/v1", "GRPCRoute", "web",
		`spec: {parentRefs: [{name: slipway, namespace: slipway-system}], hostnames: [`+s.name+`.test], rules: [{backendRefs: [{name: web, port: 80}, {name: web-canary, port: 80, weight: 0}]}]}`))
	weights := func() (all []int32) {
		var route gatewayv1.GRPCRoute
		must(t, s.Get(t.Context(), named("web"), &route))
		for _, rule := range route.Spec.Rules {
			for _, backend := range rule.BackendRefs {
				all = append(all, *backend.Weight)
			}
		}
		return all
	}
	s.deploy("v1", simulated)
	s.is(v1alpha1.RolloutHealthy, "")
	s.deploy("v2", simulated)
	s.is(v1alpha1.RolloutPaused, "step 4")
	verify.Equal(t, "the weights of the mirror rule, the rule and the header rules", weights(), []int32{70, 30, 70, 30, 100, 100})
	s.run("abort").exits(cli.ExitDone)
	s.is(v1alpha1.RolloutDegraded, "serves")
	verify.Equal(t, "the weights after an abort", weights(), []int32{100, 0})
}
