package webtest

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"sync"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/coreos/go-oidc/v3/oidc/oidctest"
	"golang.org/x/oauth2"
	"k8s.io/client-go/util/cert"
)

// The Issuer's only client.
const (
	ClientID     = "slipway"
	ClientSecret = "only-a-test-secret"
)

// Claims are those of an ID token, beside or in place of the ones that make it valid. They may be of any shape.
type Claims map[string]any

// Person has the claims of a user and their groups.
func Person(name string, groups ...string) Claims {
	return Claims{"sub": name, "email": name + "@example.com", "groups": groups}
}

// Issuer is an OpenID Connect provider that signs whatever a test asks for.
type Issuer struct {
	*httptest.Server
	// Authority is the certificate to trust, as PEM.
	Authority []byte
	key       *ecdsa.PrivateKey

	mu     sync.Mutex
	grants map[string]grant
	// visits counts the browsers that came to sign in.
	visits int
	// exchanges counts the requests for a token.
	exchanges int
	// wantsForm has the client send its secret in the form, and not in a header.
	wantsForm bool
}

type grant struct{ challenge, token string }

// StartIssuer serves HTTPS at an IP address, until it is closed. A browser is signed in at once, as Person("visitor").
func StartIssuer(host string) (*Issuer, error) {
	key, keyErr := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	chain, private, certErr := cert.GenerateSelfSignedCertKey(host, nil, nil)
	pair, pairErr := tls.X509KeyPair(chain, private)
	listener, listenErr := net.Listen("tcp", net.JoinHostPort(host, "0"))
	if err := errors.Join(keyErr, certErr, pairErr, listenErr); err != nil {
		return nil, fmt.Errorf("starting an issuer: %w", err)
	}
	i, mux := &Issuer{Authority: chain, key: key, grants: map[string]grant{}}, http.NewServeMux()
	discovery := &oidctest.Server{Algorithms: []string{oidc.ES256}, PublicKeys: []oidctest.PublicKey{{PublicKey: key.Public(), KeyID: "1", Algorithm: oidc.ES256}}}
	mux.Handle("/", discovery)
	mux.HandleFunc("GET /.well-known/openid-configuration", func(w http.ResponseWriter, r *http.Request) {
		standard, settings := httptest.NewRecorder(), map[string]any{
			"claims_parameter_supported": true, "token_endpoint_auth_methods_supported": []string{"client_secret_basic", "client_secret_post"},
		}
		discovery.ServeHTTP(standard, r)
		_ = json.Unmarshal(standard.Body.Bytes(), &settings) // Otherwise no client finds the endpoints.
		_ = json.NewEncoder(w).Encode(settings)
	})
	mux.HandleFunc("POST /token", i.exchange)
	mux.HandleFunc("GET /auth", func(w http.ResponseWriter, r *http.Request) {
		i.mu.Lock()
		i.visits++
		i.mu.Unlock()
		http.Redirect(w, r, r.FormValue("redirect_uri")+"?"+i.Grant(r.URL.Query(), Person("visitor")).Encode(), http.StatusSeeOther)
	})
	discovery.SetIssuer("https://" + listener.Addr().String())
	i.Server = &httptest.Server{Listener: listener, Config: &http.Server{Handler: mux}, TLS: &tls.Config{Certificates: []tls.Certificate{pair}}}
	i.StartTLS()
	return i, nil
}

// Visits counts the browsers that have come to sign in.
func (i *Issuer) Visits() int {
	i.mu.Lock()
	defer i.mu.Unlock()
	return i.visits
}

// Exchanges counts the requests for a token.
func (i *Issuer) Exchanges() int {
	i.mu.Lock()
	defer i.mu.Unlock()
	return i.exchanges
}

// RequireSecretInForm registers the client for client_secret_post.
func (i *Issuer) RequireSecretInForm() {
	i.mu.Lock()
	defer i.mu.Unlock()
	i.wantsForm = true
}

// Grant answers the query of a request to sign in, with the query that goes back to the client.
func (i *Issuer) Grant(request url.Values, claims Claims) url.Values {
	all := Claims{"iss": i.URL, "aud": ClientID, "exp": time.Now().Add(time.Hour).Unix(), "nonce": request.Get("nonce")}
	maps.Copy(all, claims)
	text, _ := json.Marshal(all) // Claims that cannot be encoded give a token that nobody accepts.
	code := rand.Text()
	i.mu.Lock()
	defer i.mu.Unlock()
	i.grants[code] = grant{request.Get("code_challenge"), oidctest.SignIDToken(i.key, "1", oidc.ES256, string(text))}
	return url.Values{"code": {code}, "state": {request.Get("state")}}
}

// exchange takes each code once, and only with the client's secret and the PKCE verifier.
func (i *Issuer) exchange(w http.ResponseWriter, r *http.Request) {
	i.mu.Lock()
	defer i.mu.Unlock()
	i.exchanges++
	w.Header().Set("Content-Type", "application/json")
	id, secret, _ := r.BasicAuth()
	if i.wantsForm {
		id, secret = r.FormValue("client_id"), r.FormValue("client_secret")
	}
	if id != ClientID || secret != ClientSecret {
		w.WriteHeader(http.StatusUnauthorized)
		_, _ = fmt.Fprint(w, `{"error": "invalid_client"}`)
		return
	}
	granted := i.grants[r.FormValue("code")]
	if delete(i.grants, r.FormValue("code")); granted.challenge != oauth2.S256ChallengeFromVerifier(r.FormValue("code_verifier")) {
		w.WriteHeader(http.StatusBadRequest)
		_, _ = fmt.Fprintf(w, `{"error": "invalid_grant", "error_description": "not with the secret %s"}`, ClientSecret)
		return
	}
	_, _ = fmt.Fprintf(w, `{"access_token": "unused", "token_type": "Bearer", "id_token": %q}`, granted.token)
}
