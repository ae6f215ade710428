//go:build cluster

package cluster_test

import (
	"net/http"
	"testing"

	"github.com/slipway/slipway/internal/web/webtest"
)

// dashboardURL is never looked up. The test asks the pods directly.
const dashboardURL = "https://slipway.example.com"

// dashboardValues creates the Secret that they name.
func (s *site) dashboardValues(t *testing.T) string {
	hubKubectl(t, "create", "secret", "generic", "oidc", "--namespace", system, "--from-literal=clientSecret="+webtest.ClientSecret, "--from-literal=ca.crt="+string(s.issuer.Authority))
	return "dashboard.enabled=true,dashboard.url=" + dashboardURL + ",dashboard.access=Impersonate,dashboard.impersonate.groups={viewers}," +
		"dashboard.oidc.issuer=" + s.issuer.URL + ",dashboard.oidc.clientID=" + webtest.ClientID + ",dashboard.oidc.secretName=oidc"
}

// servesDashboard sends each request to another replica, or to the Service. Release 3 has been rolled back, and both leaders have been killed since.
func (s *site) servesDashboard(t *testing.T) {
	hubKubectl(t, "create", "rolebinding", "viewers", "--namespace=slipway", "--clusterrole=slipway:viewer", "--group=oidc:viewers")
	s.awaitPods(t, "dashboard", 2)
	replicas := []string{kubectl(t, "get", "service/slipway-dashboard", "--namespace", hubPods(), "--output=jsonpath={.spec.clusterIP}") + ":80"}
	for _, pod := range s.pods(t, "dashboard") {
		replicas = append(replicas, pod.Status.PodIP+":8080")
	}
	ctx, viewer, stranger := t.Context(), webtest.NewVisitor(dashboardURL, replicas...), webtest.NewVisitor(dashboardURL, replicas...)
	must(t, viewer.SignIn(ctx, s.issuer, webtest.Person("viewer", "viewers")).Is(http.StatusSeeOther))
	must(t, stranger.SignIn(ctx, s.issuer, webtest.Person("stranger", "system:masters")).Is(http.StatusSeeOther))
	for range replicas {
		eventually(t, func() error {
			return viewer.Get(ctx, "/api/tenants/slipway/placements/shop/releases/3").Is(http.StatusOK, `"user":"oidc:viewer@example.com"`, `"cluster":"self"`, `"readings":[{`)
		})
		must(t, stranger.Get(ctx, "/api/tenants").Is(http.StatusOK, `"placements":[]`))
	}

	const account = "--as=system:serviceaccount:slipway-system:slipway-dashboard"
	for _, request := range [][2]string{{"list", "placements"}, {"list", "secrets"}, {"impersonate", "groups/system:masters"}, {"impersonate", "serviceaccounts"}} {
		start(t, "", "kubectl", "auth", "can-i", request[0], request[1], "--all-namespaces", "--context="+*hubContext, account).exits(1, "no")
	}
}
