// Package signin signs people in with OpenID Connect. It keeps nothing between requests, so any replica can serve any of them.
//
// A session is the provider's ID token, in an encrypted cookie. The token is verified at every request, so the cookie's key cannot forge one.
package signin

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/go-logr/logr"
	"golang.org/x/oauth2"
)

const (
	sessionCookie = "__Host-slipway-session"
	// attemptCookie is followed by the state, so that several tabs can sign in at once.
	attemptCookie = "__Host-slipway-attempt-"
	attemptLength = 10 * time.Minute
)

// ownPage is a fragment of the dashboard's own address.
var ownPage = regexp.MustCompile(`^(#/[-a-zA-Z0-9_./?=&]{0,500})?$`)

// ErrSignedOut is the error of a request that has no valid session.
var ErrSignedOut = errors.New("you are not signed in")

// Options name the provider, and the dashboard's client there.
type Options struct {
	// URL is the dashboard's, without a path.
	URL                            string
	Issuer, ClientID, ClientSecret string
	// Scopes are asked for beside openid.
	Scopes []string
	// Claims are asked for in the ID token, if the provider takes such a request. Some put a scope's claims there only then.
	Claims []string
	// Client reaches the provider.
	Client *http.Client
	// Check refuses a session that could not be used.
	Check func(Session) error
}

// Session is a verified ID token.
type Session struct {
	*oidc.IDToken
	Raw string
}

// SignIn serves the addresses under /auth/.
type SignIn struct {
	Options
	log      logr.Logger
	cookies  cookies
	provider atomic.Pointer[oidc.Provider]
}

// attempt is what a browser keeps while it is at the provider.
type attempt struct{ Nonce, Verifier, Page string }

// New does not contact the provider, so the dashboard starts while that is down.
func New(options Options, log logr.Logger) (*SignIn, error) {
	cookies, err := newCookies(options.ClientSecret)
	return &SignIn{Options: options, log: log, cookies: cookies}, err
}

// AddTo adds the handlers. The caller must refuse a POST from another origin.
func (s *SignIn) AddTo(mux *http.ServeMux) {
	mux.HandleFunc("GET /auth/login", s.orExplain(s.begin))
	mux.HandleFunc("GET /auth/callback", s.orExplain(s.finish))
	mux.HandleFunc("POST /auth/logout", func(w http.ResponseWriter, r *http.Request) {
		s.cookies.delete(w, r, sessionCookie)
		w.WriteHeader(http.StatusNoContent)
	})
}

// Session returns ErrSignedOut unless the request has a session that is still valid.
func (s *SignIn) Session(r *http.Request) (Session, error) {
	var raw string
	if !s.cookies.read(r, sessionCookie, &raw) {
		return Session{}, ErrSignedOut
	}
	provider, err := s.discover(r.Context())
	if err != nil {
		return Session{}, err
	}
	session, err := s.verify(r.Context(), provider, raw)
	if err != nil {
		return Session{}, fmt.Errorf("%w: %w", ErrSignedOut, err)
	}
	return session, nil
}

func (s *SignIn) discover(ctx context.Context) (*oidc.Provider, error) {
	if known := s.provider.Load(); known != nil {
		return known, nil
	}
	provider, err := oidc.NewProvider(oidc.ClientContext(ctx, s.Client), s.Issuer)
	if err != nil {
		return nil, fmt.Errorf("reading the settings of the identity provider %s: %w", s.Issuer, err)
	}
	s.provider.Store(provider)
	return provider, nil
}

// abilities are the parts of a provider's settings that go-oidc does not use.
type abilities struct {
	AuthMethods     []string `json:"token_endpoint_auth_methods_supported"`
	ClaimsParameter bool     `json:"claims_parameter_supported"`
}

func abilitiesOf(provider *oidc.Provider) (found abilities) {
	_ = provider.Claims(&found) // What it does not state in the standard's form has the standard's default.
	return found
}

func (s *SignIn) client(provider *oidc.Provider) *oauth2.Config {
	return &oauth2.Config{
		ClientID: s.ClientID, ClientSecret: s.ClientSecret, Endpoint: provider.Endpoint(), RedirectURL: s.URL + "/auth/callback",
		Scopes: slices.Compact(slices.Sorted(slices.Values(append([]string{oidc.ScopeOpenID}, s.Scopes...)))),
	}
}

// exchange trades a code for tokens. A provider that lists two ways to send the client's secret may have registered the client for either, so
// the second is tried if the first refuses the client. Left to guess, package oauth2 would send any refused code again.
func (s *SignIn) exchange(ctx context.Context, provider *oidc.Provider, code, verifier string) (*oauth2.Token, error) {
	config, methods := s.client(provider), abilitiesOf(provider).AuthMethods
	send := func(style oauth2.AuthStyle) (*oauth2.Token, error) {
		config.Endpoint.AuthStyle = style
		return config.Exchange(oidc.ClientContext(ctx, s.Client), code, oauth2.VerifierOption(verifier))
	}
	takesForm := slices.Contains(methods, "client_secret_post")
	if takesForm && !slices.Contains(methods, "client_secret_basic") {
		return send(oauth2.AuthStyleInParams)
	}
	tokens, err := send(oauth2.AuthStyleInHeader)
	if refusal, ok := errors.AsType[*oauth2.RetrieveError](err); ok && takesForm && (refusal.ErrorCode == "invalid_client" || refusal.Response.StatusCode == http.StatusUnauthorized) {
		return send(oauth2.AuthStyleInParams)
	}
	return tokens, err
}

func (s *SignIn) begin(w http.ResponseWriter, r *http.Request) error {
	state, begun := rand.Text(), attempt{Nonce: rand.Text(), Verifier: oauth2.GenerateVerifier(), Page: r.FormValue("return")}
	if !ownPage.MatchString(begun.Page) {
		return errors.New("the address to return to is not one of the dashboard's")
	}
	provider, err := s.discover(r.Context())
	if err != nil {
		return err
	}
	if err := s.cookies.write(w, r, attemptCookie+state, begun, attemptLength); err != nil {
		return err
	}
	options := []oauth2.AuthCodeOption{oidc.Nonce(begun.Nonce), oauth2.S256ChallengeOption(begun.Verifier)}
	if abilitiesOf(provider).ClaimsParameter {
		wanted := map[string]*struct{}{}
		for _, claim := range s.Claims {
			wanted[claim] = nil // That makes it optional.
		}
		text, _ := json.Marshal(wanted) // It has only names.
		options = append(options, oauth2.SetAuthURLParam("claims", fmt.Sprintf(`{"id_token":%s}`, text)))
	}
	http.Redirect(w, r, s.client(provider).AuthCodeURL(state, options...), http.StatusSeeOther)
	return nil
}

func (s *SignIn) finish(w http.ResponseWriter, r *http.Request) error {
	var begun attempt
	if !s.cookies.read(r, attemptCookie+r.FormValue("state"), &begun) {
		return errors.New("this browser did not begin that sign-in, or began it over ten minutes ago")
	}
	s.cookies.delete(w, r, attemptCookie+r.FormValue("state"))
	if refusal := r.FormValue("error"); refusal != "" {
		return fmt.Errorf("the identity provider answered %.300q", strings.TrimSpace(refusal+" "+r.FormValue("error_description")))
	}
	provider, err := s.discover(r.Context())
	if err != nil {
		return err
	}
	tokens, err := s.exchange(r.Context(), provider, r.FormValue("code"), begun.Verifier)
	if refusal, ok := errors.AsType[*oauth2.RetrieveError](err); ok { // Its text may repeat the request, with the client's secret.
		return fmt.Errorf("the identity provider gave no token: %s", strings.TrimSpace(refusal.Response.Status+" "+refusal.ErrorCode))
	} else if err != nil {
		return fmt.Errorf("asking the identity provider for a token: %w", err)
	}
	raw, _ := tokens.Extra("id_token").(string)
	session, err := s.verify(r.Context(), provider, raw)
	switch {
	case err != nil:
		return err
	case session.Nonce != begun.Nonce:
		return errors.New("the ID token has the nonce of another sign-in")
	}
	if err := s.cookies.write(w, r, sessionCookie, raw, time.Until(session.Expiry)); err != nil {
		return err
	}
	http.Redirect(w, r, s.URL+"/"+begun.Page, http.StatusSeeOther)
	return nil
}

// verify adds the checks that go-oidc leaves to its caller, other than the nonce.
func (s *SignIn) verify(ctx context.Context, provider *oidc.Provider, raw string) (Session, error) {
	token, err := provider.Verifier(&oidc.Config{ClientID: s.ClientID}).Verify(ctx, raw)
	var claims struct {
		AuthorizedParty string `json:"azp"`
	}
	if err == nil {
		err = token.Claims(&claims)
	}
	switch {
	case err != nil:
		return Session{}, fmt.Errorf("verifying the ID token: %w", err)
	case token.Subject == "":
		return Session{}, errors.New("the ID token has no subject")
	case claims.AuthorizedParty != s.ClientID && (claims.AuthorizedParty != "" || len(token.Audience) > 1):
		return Session{}, errors.New("the ID token was issued to another client")
	}
	session := Session{token, raw}
	return session, s.Check(session)
}

// orExplain answers a failure in plain text, and with no redirect, so that a browser cannot loop.
func (s *SignIn) orExplain(handle func(http.ResponseWriter, *http.Request) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if err := handle(w, r); err != nil {
			s.log.Info("A sign-in failed", "error", err.Error())
			http.Error(w, fmt.Sprintf("Cannot sign you in: %v.\n\nTo try again, open %s", err, s.URL), http.StatusBadRequest)
		}
	}
}
