package fleet_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/cli"
	"github.com/slipway/slipway/internal/placement/report"
)

const stagingThenBoth = `{strategy: {stages: [` + stagingStage + `, {name: production, maxConcurrency: 100%}]}}`

// site is the app's namespace on one member.
func (a *app) site(cluster string) *site {
	return &site{t: a.t, Client: client.NewNamespacedClient(admin[cluster], a.name), cluster: cluster, name: a.name}
}

// canary is a Rollout that pauses at 50%, and whose versions differ only in a ConfigMap.
func (a *app) canary(version string) string {
	return plain(version) + service("web") + service("web-canary") +
		a.site(staging).route("web", `{name: web, port: 80}, {name: web-canary, port: 80, weight: 0}`) +
		ours("Rollout", "web", `replicas: 1, selector: {matchLabels: {app: web}}, strategy: {canary: {`+routed+`steps: [{setWeight: 50}, {pause: {}}]}},
  template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: web, envFrom: [{configMapRef: {name: settings}}]}]}}`)
}

// pausesOn waits until the hub shows the canaries of just these clusters as paused.
func (a *app) pausesOn(clusters ...string) {
	a.t.Helper()
	eventually(a.t, func() error {
		var paused []string
		for _, promotion := range a.status().Promotions() {
			paused = append(paused, promotion.Clusters...)
		}
		if !slices.Equal(paused, clusters) {
			return fmt.Errorf("%s is paused on %v, want %v", a.name, paused, clusters)
		}
		return nil
	})
}

// hasConfig waits until the versions that have pods use these settings.
func (s *site) hasConfig(want ...string) {
	s.t.Helper()
	eventually(s.t, func() error {
		var sets appsv1.ReplicaSetList
		must(s.t, s.List(s.t.Context(), &sets))
		var got []string
		for _, set := range slices.DeleteFunc(sets.Items, func(set appsv1.ReplicaSet) bool { return *set.Spec.Replicas == 0 }) {
			var config corev1.ConfigMap
			must(s.t, s.Get(s.t.Context(), named(set.Spec.Template.Spec.Containers[0].EnvFrom[0].ConfigMapRef.Name), &config))
			got = append(got, config.Data["version"])
		}
		if slices.Sort(got); !slices.Equal(got, want) {
			return fmt.Errorf("the pods on %s use %v, want %v", s.cluster, got, want)
		}
		return nil
	})
}

// applierWrites counts what the applier has written of an app's Services and routes.
func (a *app) applierWrites(cluster string) (count int) {
	writes, err := fleet.Writes(cluster)
	must(a.t, err)
	for _, write := range writes {
		if write.Namespace == a.name && write.Impersonated != "" && !write.DryRun && (write.Resource == "services" || write.Resource == "httproutes") {
			count++
		}
	}
	return count
}

func TestOnePromotionAndOneAbortReachEveryCanary(t *testing.T) {
	t.Parallel()
	a := newApp(t, stagingThenBoth)
	a.release(a.canary("v1")).exits(cli.ExitDone)
	a.run("promote", "--release", "1").exits(cli.ExitFailed, "no Rollout or analysis of release 1 waits")

	release := a.release(a.canary("v2"))
	a.pausesOn(staging)
	a.site(staging).hasConfig("v1", "v2")
	release.says("[step 2 of 2, weight 50%]")
	a.run("status").exits(cli.ExitDone, "CANARY", "step 2 of 2, weight 50%", "`slipway promote "+a.name+"`")
	a.run("promote").exits(cli.ExitBadInput, "--release N")
	a.run("promote", "--release", "1").exits(cli.ExitSuperseded)
	a.run("promote", "--release", "2").exits(cli.ExitDone, "waits at step 2 of 2 on staging")

	a.pausesOn(prodEU, prodUS)
	a.site(staging).hasConfig("v2")
	a.run("abort").exits(cli.ExitDone)
	release.exits(cli.ExitFailed)
	for _, cluster := range members {
		a.site(cluster).hasConfig("v1")
		same(t, "the applier's writes of Services and routes on "+cluster, a.applierWrites(cluster), 3)
	}

	// What was rolled back pauses again, even where it had been promoted.
	retry := a.run("retry")
	a.pausesOn(staging)
	a.run("promote", "--release", "2", "--full").exits(cli.ExitDone)
	retry.exits(cli.ExitDone)
	a.site(prodUS).hasConfig("v2")
}

func TestARouteIsRepairedAndChangedWithoutLosingItsWeights(t *testing.T) {
	t.Parallel()
	a := newApp(t, allAtOnce)
	a.tenant = newTenant(t, map[string]string{"env": "staging"})
	a.release(a.canary("v1")).exits(cli.ExitDone)
	a.release(a.canary("v2"), "--wait=false").exits(cli.ExitDone)
	a.pausesOn(staging)

	s := a.site(staging)
	route := &gatewayv1.HTTPRoute{}
	becomes := func(port gatewayv1.PortNumber, hostname string) {
		t.Helper()
		eventually(t, func() error {
			must(t, s.Get(t.Context(), named("web"), route))
			backends := route.Spec.Rules[0].BackendRefs
			same(t, "the weights", []int32{*backends[0].Weight, *backends[1].Weight}, []int32{50, 50})
			if *backends[0].Port != port || !strings.HasSuffix(string(route.Spec.Hostnames[0]), hostname) {
				return fmt.Errorf("the route is %+v", route.Spec)
			}
			return nil
		})
	}
	becomes(80, ".test")
	must(t, s.Patch(t.Context(), route, client.RawPatch(types.JSONPatchType, []byte(`[{"op": "replace", "path": "/spec/rules/0/backendRefs/0/port", "value": 81}]`))))
	becomes(80, ".test")

	// The next release has the same revision, so its canary stays where it is.
	a.release(strings.Replace(a.canary("v2"), ".test]", ".example]", 1), "--wait=false").exits(cli.ExitDone)
	becomes(80, ".example")
	a.pausesOn(staging)
	same(t, "the Rollout's attempt", s.is(v1alpha1.RolloutPaused, "").Status.Attempt, 2)

	a.run("approve", "--release", "3", "--expedite", "no time to pause").exits(cli.ExitDone)
	a.reaches(v1alpha1.ReasonSucceeded, "Release 3")
	reported := a.status().Stages[0].Clusters[0]
	same(t, "the kind that was repaired", reported.Repairs[0].Kind, "HTTPRoute")
	reported.Repairs = nil
	same(t, "the Rollouts that are still reported", reported, report.Cluster{
		Name: staging, State: report.Healthy, Release: 3, Reason: v1alpha1.ReasonHealthy, Message: "5 objects in place and healthy",
		Cause: v1alpha1.Cause{Reason: v1alpha1.ReasonHealthy, Message: "5 objects in place and healthy"},
	})
}
