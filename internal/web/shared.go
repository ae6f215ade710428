package web

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/go-logr/logr"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/placement/explain"
	"github.com/slipway/slipway/internal/web/signin"
	"github.com/slipway/slipway/internal/web/watch"
)

// forgetAfter is how long a session's client outlasts its last request. Its watches have ended by then.
const forgetAfter = 5 * time.Minute

// Shared is the dashboard that people sign in to.
type Shared struct {
	// Hub has the dashboard's own account, which only lists the Tenants and, with Impersonation, impersonates.
	Hub    *rest.Config
	SignIn signin.Options
	// Impersonation is nil if each user's own token is passed on to the hub.
	Impersonation *signin.Impersonation
}

// sessions has the User of each session that has been seen lately.
type sessions struct {
	Shared
	// ctx ends all watches.
	ctx    context.Context
	signIn *signin.SignIn

	mu      sync.Mutex
	byToken map[[sha256.Size]byte]seenUser
}

type seenUser struct {
	*User
	at time.Time
}

// Serve answers over plain HTTP until ctx ends. Something in front of it must provide the HTTPS of its URL.
func (s Shared) Serve(ctx context.Context, listener net.Listener, log logr.Logger) error {
	s.SignIn.Check = func(session signin.Session) error { _, err := s.configOf(session); return err }
	// An API server that trusts the issuer is most often set up for these.
	if s.SignIn.Claims = []string{"email", "email_verified", "groups"}; s.Impersonation != nil {
		s.SignIn.Claims = []string{s.Impersonation.UsernameClaim, "email_verified", s.Impersonation.GroupsClaim}
	}
	signIn, err := signin.New(s.SignIn, log)
	if err != nil {
		return err
	}
	own, err := newClient(s.Hub)
	if err != nil {
		return err
	}
	tenants, all := watch.NewReader(ctx, own), &sessions{Shared: s, ctx: ctx, signIn: signIn, byToken: map[[sha256.Size]byte]seenUser{}}
	server := &server{userOf: all.userOf, tenants: func(*User) client.Reader { return tenants }, signsIn: true, Options: Options{
		Tenant: v1alpha1.DefaultTenant, Invocation: explain.Invocation{Program: "slipway"},
		Accepted: func(user, tenant, command string) {
			log.Info("The hub accepted a command", "user", user, "tenant", tenant, "command", command)
		},
	}}
	mux := http.NewServeMux()
	signIn.AddTo(mux)
	return server.serve(ctx, listener, mux, func(*http.Request) (string, error) { return s.SignIn.URL, nil })
}

func (s Shared) configOf(session signin.Session) (config *rest.Config, err error) {
	if s.Impersonation == nil {
		config = rest.AnonymousClientConfig(s.Hub)
		config.BearerToken = session.Raw
		return config, nil
	}
	config = rest.CopyConfig(s.Hub)
	config.Impersonate, err = s.Impersonation.Of(session)
	return config, err
}

func (s *sessions) userOf(r *http.Request) (*User, error) {
	session, err := s.signIn.Session(r)
	if err != nil {
		return nil, err
	}
	key := sha256.Sum256([]byte(session.Raw))
	if known := s.remember(key, nil); known != nil {
		return known, nil
	}
	config, err := s.configOf(session)
	if err != nil {
		return nil, err
	}
	user, err := Connect(s.ctx, config)
	switch {
	case apierrors.IsUnauthorized(err) && s.Impersonation == nil:
		return nil, &refusal{http.StatusForbidden, fmt.Sprintf("you are signed in, but the hub does not accept your token. An administrator must make its API server trust "+
			"the issuer %s with the audience %s, or set the chart's `dashboard.access` to Impersonate. If it does already, the token may lack the claim for the user's name, or have an unverified email address", s.SignIn.Issuer, s.SignIn.ClientID)}
	case err != nil:
		return nil, err
	}
	user.Expiry = session.Expiry
	return s.remember(key, user), nil
}

// remember returns a session's User. If it has none yet, that is the one given, which may be nil.
func (s *sessions) remember(key [sha256.Size]byte, user *User) *User {
	s.mu.Lock()
	defer s.mu.Unlock()
	maps.DeleteFunc(s.byToken, func(_ [sha256.Size]byte, seen seenUser) bool { return time.Since(seen.at) > forgetAfter })
	if seen, isKnown := s.byToken[key]; isKnown {
		user = seen.User
	}
	if user != nil {
		s.byToken[key] = seenUser{user, time.Now()}
	}
	return user
}
