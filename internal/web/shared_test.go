package web_test

import (
	"crypto/rand"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-logr/logr"
	"github.com/go-logr/logr/funcr"
	"k8s.io/client-go/rest"
	runtimelog "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/slipway/slipway/internal/verify"
	"github.com/slipway/slipway/internal/web"
	"github.com/slipway/slipway/internal/web/signin"
	"github.com/slipway/slipway/internal/web/webtest"
)

const sharedURL = "https://slipway.example.com"

// shared is two replicas, in front of a hub that notes as whom each request came, and answers none.
type shared struct {
	issuer   *webtest.Issuer
	replicas []string

	mu      sync.Mutex
	callers []string
	log     strings.Builder
}

func serveShared(t *testing.T, impersonation *signin.Impersonation) *shared {
	t.Helper()
	runtimelog.SetLogger(logr.Discard())
	issuer, err := webtest.StartIssuer("127.0.0.1")
	verify.NoError(t, err)
	t.Cleanup(issuer.Close)
	s := &shared{issuer: issuer}
	hub := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.callers = append(s.callers, fmt.Sprintf("%.10s as %q in %q", r.Header.Get("Authorization"), r.Header.Get("Impersonate-User"), r.Header.Values("Impersonate-Group")))
		w.WriteHeader(http.StatusServiceUnavailable)
	}))
	t.Cleanup(hub.Close)
	log := funcr.New(func(_, line string) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.log.WriteString(line)
	}, funcr.Options{})
	for range 2 {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		verify.NoError(t, err)
		s.replicas = append(s.replicas, listener.Addr().String())
		server := web.Shared{Hub: &rest.Config{Host: hub.URL, BearerToken: "own"}, Impersonation: impersonation, SignIn: signin.Options{
			URL: sharedURL, Issuer: issuer.URL, ClientID: webtest.ClientID, ClientSecret: webtest.ClientSecret, Client: issuer.Client(),
		}}
		ended := make(chan error)
		go func() { ended <- server.Serve(t.Context(), listener, log) }()
		t.Cleanup(func() { verify.NoError(t, <-ended) })
	}
	return s
}

func (s *shared) visitor() *webtest.Visitor { return webtest.NewVisitor(sharedURL, s.replicas...) }

// reachesHubAs asks for a page, and returns the distinct callers that the hub then saw.
func (s *shared) reachesHubAs(t *testing.T, v *webtest.Visitor) []string {
	v.Get(t.Context(), "/api/tenants")
	s.mu.Lock()
	defer s.mu.Unlock()
	callers := slices.Compact(s.callers)
	s.callers = nil
	return callers
}

// refuses requires that a sign-in failed with those words, and left no session.
func (s *shared) refuses(t *testing.T, v *webtest.Visitor, answer webtest.Answer, words string) {
	t.Helper()
	verify.NoError(t, answer.Is(http.StatusBadRequest, words))
	verify.NoError(t, v.Get(t.Context(), "/api/tenants").Is(http.StatusUnauthorized, `"signIn":true`))
	verify.Equal(t, "who reached the hub", s.reachesHubAs(t, v), nil)
	if s.mu.Lock(); strings.Contains(answer.Text+s.log.String(), webtest.ClientSecret) {
		t.Errorf("the client's secret is in the answer or in the log:\n%s\n%s", answer.Text, &s.log)
	}
	s.mu.Unlock()
}

func impersonating() *signin.Impersonation {
	return &signin.Impersonation{Prefix: "oidc:", UsernameClaim: "email", GroupsClaim: "groups", Groups: []string{"approvers"}}
}

func TestATokenThatNamesNobodyNeverReachesTheHub(t *testing.T) {
	s := serveShared(t, impersonating())
	for name, test := range map[string]struct {
		claims webtest.Claims
		want   string
	}{
		"no claims":             {webtest.Claims{}, "no subject"},
		"no name":               {webtest.Claims{"sub": "1", "groups": []string{"approvers"}}, `no name in the claim "email"`},
		"an empty name":         {webtest.Claims{"sub": "1", "email": ""}, "no name"},
		"a name of spaces":      {webtest.Claims{"sub": "1", "email": " "}, "no name"},
		"a name of two lines":   {webtest.Claims{"sub": "1", "email": "a\nb"}, "no name"},
		"a name that is a list": {webtest.Claims{"sub": "1", "email": []string{"a"}}, "no name"},
		"an unverified address": {webtest.Claims{"sub": "1", "email": "a@example.com", "email_verified": false}, "has not verified"},
		"groups left out": {webtest.Claims{"sub": "1", "email": "a@example.com", "email_verified": "true", "_claim_names": webtest.Claims{"groups": "a"},
			"_claim_sources": webtest.Claims{"a": webtest.Claims{"endpoint": "https://example.com"}}}, "left your groups out"},
	} {
		t.Run(name, func(t *testing.T) {
			v := s.visitor()
			s.refuses(t, v, v.SignIn(t.Context(), s.issuer, test.claims), test.want)
		})
	}
}

func TestTheClaimsThatAreNeededAreAskedFor(t *testing.T) {
	s := serveShared(t, impersonating())
	verify.Equal(t, "the claims parameter", s.visitor().Begin(t.Context(), "").Get("claims"), `{"id_token":{"email":null,"email_verified":null,"groups":null}}`)
}

func TestTheHubIsAskedOnlyAsThePerson(t *testing.T) {
	for want, impersonation := range map[string]*signin.Impersonation{
		`Bearer own as "oidc:alice@example.com" in ["oidc:approvers"]`: impersonating(),
		`Bearer eyJ as "" in []`: nil, // Every JWT begins so.
	} {
		s := serveShared(t, impersonation)
		v := s.visitor()
		verify.NoError(t, v.SignIn(t.Context(), s.issuer, webtest.Person("alice", "system:masters", "approvers", "others")).Is(http.StatusSeeOther))
		verify.Equal(t, "who reached the hub", s.reachesHubAs(t, v), []string{want})
	}
}

func TestASignInThatIsNotThisBrowsersOwnIsRefused(t *testing.T) {
	s, ctx := serveShared(t, nil), t.Context()
	for want, claims := range map[string]webtest.Claims{
		"nonce of another sign-in": {"nonce": "another"},
		"expected audience":        {"aud": "another"},
		"issued to another client": {"aud": []string{webtest.ClientID, "another"}, "azp": "another"},
		"different provider":       {"iss": "https://another.example.com"},
		"expired":                  {"exp": time.Now().Add(-time.Minute).Unix()},
	} {
		v := s.visitor()
		claims["sub"] = "alice"
		s.refuses(t, v, v.SignIn(ctx, s.issuer, claims), want)
	}

	v, other := s.visitor(), s.visitor()
	own, foreign := s.issuer.Grant(v.Begin(ctx, ""), webtest.Person("alice")), s.issuer.Grant(other.Begin(ctx, ""), webtest.Person("bob"))
	s.refuses(t, v, v.Finish(ctx, foreign), "did not begin that sign-in")
	own.Set("code", foreign.Get("code")) // Only PKCE ties a code to its browser.
	s.refuses(t, v, v.Finish(ctx, own), "invalid_grant")

	for _, page := range []string{"https://example.com/", "//example.com", "/", "#/\r\nLocation: https://example.com", "@example.com"} {
		verify.Equal(t, "the sign-in that returns to "+page, len(v.Begin(ctx, page)), 0)
	}
	const page = "#/tenants/a/placements/b/releases/3?cluster=c"
	back := v.Finish(ctx, s.issuer.Grant(v.Begin(ctx, page), webtest.Person("alice")))
	verify.Equal(t, "where a sign-in returns", back.Header.Get("Location"), sharedURL+"/"+page)
}

func TestACodeIsSentAgainOnlyIfTheClientWasRefused(t *testing.T) {
	s, ctx := serveShared(t, nil), t.Context()
	v := s.visitor()
	answer := s.issuer.Grant(v.Begin(ctx, ""), webtest.Person("alice"))
	answer.Set("code", "unknown")
	s.refuses(t, v, v.Finish(ctx, answer), "invalid_grant")
	verify.Equal(t, "requests for a token", s.issuer.Exchanges(), 1)

	s.issuer.RequireSecretInForm()
	verify.NoError(t, v.SignIn(ctx, s.issuer, webtest.Person("alice")).Is(http.StatusSeeOther))
}

func TestASessionIsAnEncryptedCookieThatEveryReplicaReads(t *testing.T) {
	s, ctx := serveShared(t, nil), t.Context()
	var groups []string
	for range 200 {
		groups = append(groups, rand.Text())
	}
	v := s.visitor()
	verify.NoError(t, v.SignIn(ctx, s.issuer, webtest.Person("alice", groups...)).Is(http.StatusSeeOther))
	verify.Equal(t, "the number of cookies for a long token", len(v.Cookies), 3)
	for _, cookie := range v.Cookies {
		if !cookie.HttpOnly || !cookie.Secure || cookie.SameSite != http.SameSiteLaxMode || len(cookie.String()) > 4096 || strings.HasPrefix(cookie.Value, "eyJ") {
			t.Errorf("the cookie is %s", cookie)
		}
	}
	for range s.replicas {
		verify.NoError(t, v.Get(ctx, "/api/tenants").Is(http.StatusBadGateway, "asking the hub who you are"))
	}

	v.Origin = "https://example.com"
	verify.NoError(t, v.Post(ctx, "/api/tenants/a/freeze", "{}").Is(http.StatusForbidden, "only its own page"))
	verify.NoError(t, v.Post(ctx, "/auth/logout", "").Is(http.StatusForbidden))
	v.Origin = sharedURL
	first := v.Cookies["__Host-slipway-session.0"]
	first.Value = first.Value[4:] + first.Value[:4]
	verify.NoError(t, v.Get(ctx, "/api/tenants").Is(http.StatusUnauthorized))
	verify.NoError(t, v.Post(ctx, "/auth/logout", "").Is(http.StatusNoContent))
	verify.Equal(t, "the number of cookies after signing out", len(v.Cookies), 0)

	verify.NoError(t, v.SignIn(ctx, s.issuer, webtest.Person("alice", slices.Repeat(groups, 2)...)).Is(http.StatusBadRequest, "list fewer groups"))
}
