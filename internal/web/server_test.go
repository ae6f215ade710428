package web_test

import (
	"cmp"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/slipway/slipway/internal/verify"
)

func TestOnlyItsOwnPageWithTheTokenIsAnswered(t *testing.T) {
	h := serve(t, 1)
	h.publish(h.newApp("shop"))
	origin, token, _ := strings.Cut(h.url, "/#token=")
	if !strings.HasPrefix(origin, "http://127.0.0.1:") {
		t.Fatalf("it listens on %s", origin)
	}
	const (
		commands = "/api/tenants/slipway/placements/shop/commands"
		release  = `"release": {"number": 3, "uid": "shop-3", "attempt": 1}`
		abort    = `{"verb": "abort", ` + release + `}`
	)
	for name, test := range map[string]struct {
		path, host, origin, token, command string
		want                               int
	}{
		"the page needs no token":    {path: "/", want: http.StatusOK},
		"its data":                   {path: "/api/tenants", token: token, want: http.StatusOK},
		"through a tunnel":           {path: "/api/tenants", host: "localhost:9", origin: "http://localhost:9", token: token, want: http.StatusOK},
		"a command":                  {path: commands, origin: origin, token: token, command: abort, want: http.StatusNoContent},
		"no token":                   {path: "/api/tenants", want: http.StatusUnauthorized},
		"a token in the query":       {path: "/api/tenants?token=" + token, want: http.StatusUnauthorized},
		"another token":              {path: commands, origin: origin, token: token + "A", command: abort, want: http.StatusUnauthorized},
		"another host":               {path: "/api/tenants", host: "localhost.example.com", token: token, want: http.StatusForbidden},
		"the page as another host":   {path: "/", host: "example.com", want: http.StatusForbidden},
		"another origin":             {path: "/api/tenants", origin: "http://example.com", token: token, want: http.StatusForbidden},
		"another port's page":        {path: commands, origin: "http://127.0.0.1:9", token: token, command: abort, want: http.StatusForbidden},
		"a command from no origin":   {path: commands, token: token, command: abort, want: http.StatusForbidden},
		"a command by GET":           {path: commands, token: token, want: http.StatusMethodNotAllowed},
		"a command for no release":   {path: commands, origin: origin, token: token, command: `{"verb": "abort"}`, want: http.StatusBadRequest},
		"an approval of no stage":    {path: commands, origin: origin, token: token, command: `{"verb": "approve", ` + release + `}`, want: http.StatusBadRequest},
		"an unknown verb":            {path: commands, origin: origin, token: token, command: `{"verb": "remove", ` + release + `}`, want: http.StatusBadRequest},
		"a name that is none":        {path: "/api/tenants/a,b", token: token, want: http.StatusBadRequest},
		"a diff of what is not kept": {path: "/api/tenants/slipway/placements/shop/diff?from=9&to=3", token: token, want: http.StatusNotFound},
	} {
		t.Run(name, func(t *testing.T) {
			method := http.MethodGet
			if test.command != "" {
				method = http.MethodPost
			}
			request, err := http.NewRequestWithContext(t.Context(), method, origin+test.path, strings.NewReader(test.command))
			verify.NoError(t, err)
			request.Host = cmp.Or(test.host, request.Host)
			request.Header.Set("Origin", test.origin)
			request.Header.Set("Authorization", "Bearer "+test.token)
			response, err := http.DefaultClient.Do(request)
			verify.NoError(t, err)
			body, err := io.ReadAll(response.Body)
			verify.NoError(t, cmp.Or(err, response.Body.Close()))
			if response.StatusCode != test.want || strings.Contains(string(body), token) {
				t.Errorf("status %d, want %d and no token: %s", response.StatusCode, test.want, body)
			}
			if policy := response.Header.Get("Content-Security-Policy"); !strings.HasPrefix(policy, "default-src 'none';") {
				t.Errorf("the Content-Security-Policy is %q", policy)
			}
		})
	}
	verify.Equal(t, "the number of commands that the hub was given", len(h.given()), 1)
}
