package fleet_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"syscall"
	"testing"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/cli"
	"github.com/slipway/slipway/internal/placement/report"
	"github.com/slipway/slipway/internal/sandbox/demoservice"
	"github.com/slipway/slipway/internal/sandbox/folder"
)

// judgedTogether is a Rollout whose stage passes on about 220 good requests to its canaries.
func (a *app) judgedTogether(version string) string {
	return service("web") + service("web-canary") + a.site(prodEU).route("web", `{name: web, port: 80}, {name: web-canary, port: 80, weight: 0}`) +
		ours("AnalysisTemplate", "traffic", `metrics: [{name: traffic, interval: 1s, provider: {gateway: {
  maxErrorRateIncrease: 10%, latencyPercentile: 50, latencyTolerance: 10s, evidence: {warmUp: 0s, minDuration: 0s}}}}]`) +
		ours("Rollout", "web", `replicas: 1, strategy: {canary: {`+routed+`steps: [{setWeight: 50}, {analysis: {templates: [{templateName: traffic}]}}]}}, `+podsOf(version, asProcess))
}

// askCanary sends requests through the gateway until v2 has answered that many.
func (s *site) askCanary(requests int) {
	s.t.Helper()
	gateway, err := fleet.Gateway(s.cluster)
	must(s.t, err)
	eventually(s.t, func() error {
		for range 2 * requests {
			request, err := http.NewRequestWithContext(s.t.Context(), http.MethodGet, gateway, nil)
			must(s.t, err)
			request.Host = "web." + s.name + ".test"
			response, err := http.DefaultClient.Do(request)
			if err != nil {
				return err
			}
			var answer demoservice.Answer
			if err := errors.Join(json.NewDecoder(response.Body).Decode(&answer), response.Body.Close()); err != nil {
				return fmt.Errorf("the gateway answers %s: %w", response.Status, err)
			}
			if answer.Version == "v2" {
				if requests--; requests == 0 {
					return nil
				}
			}
		}
		return fmt.Errorf("the canary has %d requests to go", requests)
	})
}

// counts waits until the stage's record satisfies a condition.
func (a *app) counts(what string, holds func(report.Evidence) bool) {
	a.t.Helper()
	eventually(a.t, func() error {
		if got := a.status().Stages; len(got) != 1 || len(got[0].Evidence) != 1 || !holds(got[0].Evidence[0]) {
			return fmt.Errorf("the stages are %+v, want %s", got, what)
		}
		return nil
	})
}

// hasReadGateway waits until a cluster has read all the gateway's replicas twice more, and so has a baseline for each.
func (a *app) hasReadGateway(cluster string) {
	a.t.Helper()
	first := int32(-1)
	eventually(a.t, func() error {
		status := a.work(cluster).Status
		if len(status.Evidence) == 0 {
			return fmt.Errorf("%s counts nothing: %s", cluster, status.Ready().Message)
		}
		if first < 0 {
			first = status.Evidence[0].Seconds
		}
		if status.Evidence[0].Seconds < first+2 {
			return fmt.Errorf("%s has counted for %d s: %s", cluster, status.Evidence[0].Seconds, status.Ready().Message)
		}
		return nil
	})
}

func TestAStagesCountsOutlastAnAgentAGatewayAndTheHub(t *testing.T) {
	a := newApp(t, allAtOnce)
	a.tenant = newTenant(t, map[string]string{"env": "prod"})
	a.release(a.judgedTogether("v1")).exits(cli.ExitDone)
	release := a.release(a.judgedTogether("v2"))
	busy, quiet := a.site(prodEU), a.site(prodUS)
	reaches := func(requests int64) {
		t.Helper()
		a.counts(fmt.Sprint(requests, " requests"), func(got report.Evidence) bool { return got.CanaryRequests == requests })
	}
	a.counts("two clusters", func(got report.Evidence) bool { return got.Clusters == 2 })
	busy.askCanary(20)
	quiet.askCanary(20)
	reaches(40)
	a.run("status").exits(cli.ExitDone, "40 canary requests in 2 clusters, error rate 0% against stable (likely -", "until a verdict")
	a.run("why").says("40 canary requests in 2 clusters")

	// These requests are answered while no agent reads them.
	pid, err := fleet.Pid(prodEU, folder.SlipwayAgent)
	must(t, err)
	must(t, syscall.Kill(pid, syscall.SIGSTOP))
	busy.askCanary(30)
	fleet.Kill(t, hub, folder.SlipwayHub)
	fleet.Kill(t, prodEU, folder.SlipwayAgent)
	reaches(70)

	fleet.Kill(t, prodUS, folder.SlipwayGateway)
	a.hasReadGateway(prodUS)
	quiet.askCanary(10)
	reaches(80)

	busy.askCanary(120)
	reaches(200)
	busy.askCanary(100)
	release.exits(cli.ExitDone)
	a.counts("a pass", func(got report.Evidence) bool {
		return got.Phase == v1alpha1.AnalysisSuccessful && got.CanaryRequests <= 300
	})
}
