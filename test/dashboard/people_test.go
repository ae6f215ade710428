package dashboard_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/slipway/slipway/internal/fetch/fetchtest"
	"github.com/slipway/slipway/internal/hub/link"
	"github.com/slipway/slipway/internal/sandbox/folder"
	"github.com/slipway/slipway/internal/web/webtest"
)

// analysedShop takes a version, the addresses of Prometheus and of a server that answers with the number in its path, and an error rate.
const analysedShop = `
apiVersion: slipway.dev/v1alpha1
kind: AnalysisTemplate
metadata: {name: check}
spec:
  metrics:
    - {name: latency, interval: 1s, count: 3, successCondition: "result[0] < 1", provider: {prometheus: {address: "http://%[2]s", query: "vector(0.25)"}}}
    - {name: orders, interval: 1s, count: 3, successCondition: "result > 10", provider: {web: {url: "%[3]s/42", jsonPath: "{$.value}"}}}
    - name: smoke
      provider: {job: {spec: {backoffLimit: 0, template: {metadata: {annotations: {sandbox.slipway.dev/simulate: exit=0}},
        spec: {restartPolicy: Never, containers: [{name: smoke, image: example.com/smoke}]}}}}}
---
apiVersion: slipway.dev/v1alpha1
kind: AnalysisTemplate
metadata: {name: last}
spec:
  metrics: [{name: errors, successCondition: "result < 0.1", provider: {web: {url: "%[3]s/%[4]s", jsonPath: "{$.value}"}}}]
---
apiVersion: slipway.dev/v1alpha1
kind: Rollout
metadata: {name: web}
spec:
  replicas: 2
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: web, image: "example.com/web:%[1]s"}]}
  strategy: {canary: {steps: [{setWeight: 50}, {analysis: {templates: [{templateName: check}]}}, {pause: {}}, {analysis: {templates: [{templateName: last}]}}]}}
`

// twoPeople each have a browser, and share two replicas.
func (s *site) twoPeople(t *testing.T) {
	const tenant = "team"
	prometheus := freeAddress(t)
	serve(t, prometheus, fetchtest.Program(t, "prometheus"), "--web.listen-address", prometheus, "--config.file", file(t, "prometheus.yml", "{}"))
	values := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { _, _ = fmt.Fprintf(w, `{"value": %s}`, r.URL.Path[1:]) }))
	defer values.Close()
	s.newTenant(t, tenant)
	for _, role := range []string{"approver", "releaser"} {
		s.bind(t, tenant, "slipway:"+role, "User", "gitea:"+role+"@example.com")
		s.bind(t, "", "slipway:fleet-viewer", "User", "gitea:"+role+"@example.com")
	}
	front, replicas := s.gitea.front, []string{freeAddress(t), freeAddress(t)}
	front.backends.Store(&replicas)
	start := func() (stop func()) {
		first, second := s.dashboard(t, replicas[0], front.URL, s.gitea.provider), s.dashboard(t, replicas[1], front.URL, s.gitea.provider)
		return func() { first(); second() }
	}
	stop, to := start(), link.Dashboard(front.URL).To

	s.release(t, tenant, fmt.Sprintf(analysedShop, "v1", prometheus, values.URL, "0"))
	releaser := s.gitea.follows(t, "releaser", to(link.Page{Tenant: tenant, Placement: "shop"}))
	approver := s.gitea.follows(t, "approver", to(link.Page{Tenant: tenant, Placement: "shop", Release: 1, Stage: "production"}))
	releaser.Shows(".why", "needs an approval")
	releaser.Click("[data-verb=approve]")
	releaser.Click("#yes")
	releaser.Shows("dialog[open]", "Nothing was done", "needs an approver's rights")
	releaser.Click("#cancel")

	// The releaser's question goes out of date while it is open.
	releaser.Click("[data-verb=abort]")
	approver.Resize(webtest.Narrow)
	approver.Click("[data-verb=approve]")
	approver.Shows("dialog[open] .changes", "Rollout team/web")
	approver.Click("#yes")
	approver.Shows(".heading", "Succeeded")
	releaser.Shows(".records", "Approved stage production · gitea:approver@example.com")
	releaser.Click("#yes")
	releaser.Shows("dialog[open]", "Nothing was done")
	releaser.Click("#cancel")

	const plots = ".plot figcaption"
	s.release(t, tenant, fmt.Sprintf(analysedShop, "v2", prometheus, values.URL, "0.31"))
	releaser.Lists("[data-cluster=staging] "+plots, "latency0.25 · Successful,orders42 · Successful,smokeSuccessful")
	releaser.Counts("[data-verb=promote]", 1)
	releaser.Inspect("sandbox-canary")
	releaser.Confirms("[data-verb=promote]", "goes past step 3 of 4 on staging")
	releaser.Shows(".heading", "Rolled back")
	if history := s.slipway(t, "history", "shop", "--tenant", tenant); !strings.Contains(history, "gitea:releaser@example.com") {
		t.Errorf("the history does not say who promoted:\n%s", history)
	}

	// Nobody signs in again after a restart, and nothing is forgotten.
	stop()
	releaser.Shows("#problem", "may be out of date")
	start()
	approver.Go(to(link.Page{Tenant: tenant, Placement: "shop", Release: 2}))
	approver.Shows(".failure", "It failed on staging", "1 of 1 measurement failed (0.31)")
	approver.Lists(".failure "+plots, "errors0.31 · Failed,latency0.25 · Successful,orders42 · Successful,smokeSuccessful")
	approver.Inspect("sandbox-failure")
	releaser.Has("document.querySelector('#link').textContent", "Live")
	releaser.Shows("[data-cluster=staging]", "Failed, rolled back")

	must(t, s.Stop(t.Context(), folder.Hub))
	releaser.Shows("#problem", "The hub does not answer")
	releaser.Shows("[data-cluster=staging]", "Failed, rolled back")
	must(t, s.Start(t.Context(), folder.Hub))
	releaser.Has("document.querySelector('#link').textContent", "Live")
	releaser.Confirms("[data-verb=retry]", "Retry release 2")
	approver.Shows(".records", "gitea:releaser@example.com")
	approver.Shows(".subtitle", "attempt 2")

	approver.Click("#sign-out")
	approver.Shows("main", "You are not signed in")
}
