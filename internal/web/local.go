package web

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"fmt"
	"net"
	"net/http"
	"net/url"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/internal/hub/link"
)

// Local is the dashboard of one user, on that user's machine.
type Local struct {
	user    *User
	options Options
	token   string
}

// NewLocal makes one with a new token.
func NewLocal(user *User, options Options) *Local { return &Local{user, options, rand.Text()} }

// URL has the token in its fragment, which a browser sends to nobody.
func (l *Local) URL(listener net.Listener) string {
	return fmt.Sprintf("http://%s/#token=%s", listener.Addr(), l.token)
}

// Serve answers on a loopback listener until ctx ends.
func (l *Local) Serve(ctx context.Context, listener net.Listener) error {
	s := &server{Options: l.options, userOf: l.userOf, tenants: func(user *User) client.Reader { return user.Objects }}
	return s.serve(ctx, listener, http.NewServeMux(), loopbackOrigin)
}

// userOf takes the token from a header. A cookie would also go to every other port on loopback.
func (l *Local) userOf(r *http.Request) (*User, error) {
	if subtle.ConstantTimeCompare([]byte(r.Header.Get("Authorization")), []byte("Bearer "+l.token)) != 1 {
		return nil, &refusal{http.StatusUnauthorized, "open the whole address that `slipway ui` printed, which is new at each start"}
	}
	return l.user, nil
}

// loopbackOrigin allows any port, so that a tunnel works. It is the name that DNS rebinding would change.
func loopbackOrigin(r *http.Request) (string, error) {
	if !link.IsLoopback((&url.URL{Host: r.Host}).Hostname()) {
		return "", &refusal{http.StatusForbidden, "the dashboard answers only as 127.0.0.1 or localhost"}
	}
	return "http://" + r.Host, nil
}
