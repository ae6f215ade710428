package dashboard_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/slipway/slipway/internal/placement"
	"github.com/slipway/slipway/internal/verify"
	"github.com/slipway/slipway/internal/web/webtest"
)

func settings(version string) string {
	return fmt.Sprintf("{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {version: %s}}", version)
}

// signsIn starts a dashboard with the mock provider, and returns a function that signs someone in to it.
func (s *site) signsIn(t *testing.T, flags ...string) func(webtest.Claims) *webtest.Visitor {
	address := freeAddress(t)
	s.dashboard(t, address, "http://"+address, mock(s.issuer), flags...)
	return func(claims webtest.Claims) *webtest.Visitor {
		v := webtest.NewVisitor("http://"+address, address)
		must(t, v.SignIn(t.Context(), s.issuer, claims).Is(http.StatusSeeOther))
		return v
	}
}

// shows waits until a page has each of words.
func shows(t *testing.T, v *webtest.Visitor, path string, words ...string) (answer webtest.Answer) {
	t.Helper()
	eventually(t, func() error {
		answer = v.Get(t.Context(), path)
		return answer.Is(http.StatusOK, words...)
	})
	return answer
}

// sends waits until a placement's page has a button, and presses it.
func sends(t *testing.T, v *webtest.Visitor, path string, verb placement.Verb) webtest.Answer {
	t.Helper()
	var frame struct {
		Page struct{ Offers []placement.Offer }
	}
	must(t, json.Unmarshal([]byte(shows(t, v, path, fmt.Sprintf(`"verb":%q`, verb)).Text), &frame))
	var body []byte
	for _, offer := range frame.Page.Offers {
		if offer.NeedsReason {
			offer.Command.Reason = "a hotfix"
		}
		if offer.Command.Verb == verb {
			body, _ = json.Marshal(offer.Command) // It was just decoded.
		}
	}
	return v.Post(t.Context(), path+"/commands", string(body))
}

func (s *site) rbacDecides(t *testing.T) {
	const tenant, shop = "/api/tenants/own", "/api/tenants/own/placements/shop"
	for _, name := range []string{"own", "foreign"} {
		s.newTenant(t, name)
		s.release(t, name, settings("v1"))
	}
	for _, role := range []string{"viewer", "approver", "releaser"} {
		s.bind(t, "own", "slipway:"+role, "User", "mock:"+role+"@example.com")
	}
	signIn, ctx := s.signsIn(t), t.Context()
	viewer, approver, releaser := signIn(webtest.Person("viewer")), signIn(webtest.Person("approver")), signIn(webtest.Person("releaser"))

	// Each command is first refused for the viewer, and then taken from the one whose role allows it.
	takes := func(v *webtest.Visitor, verb placement.Verb, then string) {
		t.Helper()
		shows(t, viewer, shop, then)
		must(t, sends(t, viewer, shop, verb).Is(http.StatusForbidden, "mock:viewer@example.com"))
		eventually(t, func() error { return sends(t, v, shop, verb).Is(http.StatusNoContent) }) // Its page may be a moment behind.
	}
	takes(approver, placement.VerbApprove, "WaitingForApproval")
	shows(t, viewer, shop, `"phase":"Succeeded"`, `"by":"mock:approver@example.com"`)
	freeze := fmt.Sprintf(`{"reason": "an incident", "until": %q}`, time.Now().Add(time.Hour).Format(time.RFC3339))
	must(t, viewer.Post(ctx, tenant+"/freeze", freeze).Is(http.StatusForbidden))
	must(t, approver.Post(ctx, tenant+"/freeze", freeze).Is(http.StatusNoContent))
	var frozen struct {
		Page struct{ Freezes []json.RawMessage }
	}
	must(t, json.Unmarshal([]byte(shows(t, viewer, shop, "an incident").Text), &frozen))
	must(t, viewer.Post(ctx, tenant+"/unfreeze", string(frozen.Page.Freezes[0])).Is(http.StatusForbidden))
	s.release(t, "own", settings("v2"))
	takes(approver, placement.VerbPassFreeze, "Frozen")
	takes(releaser, placement.VerbAbort, "WaitingForApproval")
	takes(releaser, placement.VerbRetry, `"phase":"RolledBack"`)
	takes(releaser, placement.VerbRollback, `"attempt":2`)
	takes(releaser, placement.VerbResume, `"reason":"Held"`)
	shows(t, viewer, shop+"/releases/2", `"action":"Resume","by":"mock:releaser@example.com"`)

	must(t, approver.Get(ctx, shop+"/diff?from=1&to=2").Is(http.StatusOK, "version: v2"))
	must(t, viewer.Get(ctx, shop+"/diff?from=1&to=2").Is(http.StatusForbidden))
	if all := shows(t, approver, "/api/tenants", `"tenant":"own"`).Text; strings.Contains(all, "foreign") {
		t.Errorf("another tenant is shown: %s", all)
	}
	const foreign = "/api/tenants/foreign"
	for _, path := range []string{foreign, foreign + "/placements/shop", foreign + "/placements/shop/releases/1", foreign + "/placements/shop/diff?from=0&to=1", tenant + "/clusters", "/api/clusters/prod"} {
		must(t, approver.Get(ctx, path).Is(http.StatusForbidden))
	}
}

// The dashboard is the administrator here, so that only its own care keeps a claim from granting anything.
func (s *site) claimsGrantNothing(t *testing.T) {
	s.newTenant(t, "claimed")
	s.bind(t, "claimed", "slipway:approver", "Group", "oidc:approvers")
	s.release(t, "claimed", settings("v1"))
	signIn := s.signsIn(t, "--kubeconfig", s.Kubeconfig(), "--access", "Impersonate", "--impersonate-group", "approvers", "--impersonate-group", "system:masters")
	const shop = "/api/tenants/claimed/placements/shop"
	approver := signIn(webtest.Person("approver", "approvers"))
	shows(t, approver, shop, "WaitingForApproval")
	for _, claims := range []webtest.Claims{webtest.Person("master", "system:masters"), {"sub": "1", "email": "system:kube-controller-manager"}} {
		stranger := signIn(claims)
		must(t, stranger.Get(t.Context(), "/api/tenants").Is(http.StatusOK, `"tenants":[]`))
		must(t, stranger.Get(t.Context(), shop).Is(http.StatusForbidden))
	}
	must(t, sends(t, approver, shop, placement.VerbApprove).Is(http.StatusNoContent))
	shows(t, approver, shop, `"by":"oidc:approver@example.com"`)
}

func (s *site) pagesEnd(t *testing.T) {
	const page = "/api/tenants/ending"
	s.newTenant(t, "ending")
	s.bind(t, "ending", "slipway:viewer", "User", "mock:expiring@example.com")
	binding := s.bind(t, "ending", "slipway:viewer", "User", "mock:leaving@example.com")
	signIn, brief := s.signsIn(t), webtest.Person("expiring")
	leaving := signIn(webtest.Person("leaving"))
	shows(t, leaving, page)
	brief["exp"] = time.Now().Add(20 * time.Second).Unix()
	expiring := signIn(brief)
	shows(t, expiring, page)
	must(t, s.hub.Delete(t.Context(), binding))

	// Each asks as an open page does, for whatever follows the version that it has.
	ends := func(v *webtest.Visitor, status int, words string) {
		var version string
		verify.Within(time.Minute)(t, func() error {
			answer := v.Get(t.Context(), page+"?after="+version)
			if answer.Status == http.StatusOK {
				version = answer.Header.Get("Slipway-Version")
			}
			return answer.Is(status, words)
		})
	}
	ends(leaving, http.StatusForbidden, "cannot list")
	ends(expiring, http.StatusUnauthorized, `"signIn":true`)
}

func (s *site) distrustsIssuer(t *testing.T) {
	issuer, address := startIssuer(t), freeAddress(t)
	s.dashboard(t, address, "http://"+address, mock(issuer))
	b := webtest.StartBrowser(t)
	b.Go("http://" + address)
	b.Shows("main", "the hub does not accept your token", issuer.URL, "Impersonate")
	b.Inspect("sandbox-distrust")
	b.Has("performance.getEntriesByType('resource').filter(({name}) => name.includes('/api/')).length > 1", "true") // It has asked again.
	verify.Equal(t, "the number of sign-ins", issuer.Visits(), 1)
}
