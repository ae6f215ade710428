package dashboard_test

import (
	"crypto/rand"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"sync/atomic"
	"testing"

	"github.com/slipway/slipway/internal/fetch/fetchtest"
	"github.com/slipway/slipway/internal/web/webtest"
)

// proxy provides HTTPS, and sends each request to the next of its backends.
type proxy struct {
	*httptest.Server
	backends atomic.Pointer[[]string]
}

func startProxy(t *testing.T) *proxy {
	p, requests := &proxy{}, new(atomic.Int32)
	p.Server = httptest.NewTLSServer(&httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) {
			backends := *p.backends.Load()
			r.Out.URL.Scheme, r.Out.URL.Host = "http", backends[int(requests.Add(1))%len(backends)]
			r.SetXForwarded()
		},
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) },
	})
	t.Cleanup(p.Close)
	return p
}

// gitea has the users approver and releaser, and a client for the dashboard that is to run behind front.
type gitea struct {
	provider
	password string
	front    *proxy
}

func startGitea(t *testing.T) gitea {
	g, own := gitea{password: rand.Text(), front: startProxy(t)}, startProxy(t)
	server := fetchtest.StartGitea(t, own.URL)
	own.backends.Store(&[]string{server.URL[len("http://"):]})
	for _, name := range []string{"approver", "releaser"} {
		must(t, server.Call(http.MethodPost, "/admin/users", fmt.Sprintf(`{"username": %q, "email": "%[1]s@example.com", "password": %q, "must_change_password": false}`, name, g.password), new(any)))
	}
	var created struct {
		ID     string `json:"client_id"`
		Secret string `json:"client_secret"`
	}
	must(t, server.Call(http.MethodPost, "/user/applications/oauth2", fmt.Sprintf(`{"name": "Slipway", "confidential_client": true, "redirect_uris": ["%s/auth/callback"]}`, g.front.URL), &created))
	response, err := own.Client().Get(own.URL + "/.well-known/openid-configuration")
	must(t, err)
	defer response.Body.Close() //nolint:errcheck // It is only read.
	var discovered struct{ Issuer string }
	must(t, json.NewDecoder(response.Body).Decode(&discovered))
	g.provider = provider{discovered.Issuer, created.ID, created.Secret, string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: own.Certificate().Raw}))}
	return g
}

// follows opens a link to the dashboard in a new browser, and signs in on Gitea's own pages.
func (g gitea) follows(t *testing.T, user, link string) webtest.Tab {
	t.Helper()
	b := webtest.StartBrowser(t)
	b.Go(link)
	b.Click("#user_name")
	b.Press(user)
	b.Click("#password")
	b.Press(g.password + "\r")
	b.Click("#authorize-app")
	b.Shows("#identity", "gitea:"+user+"@example.com")
	b.Has("location.href", link)
	return b
}
