package proxy_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/go-logr/logr"
	"github.com/prometheus/client_golang/prometheus"
	"k8s.io/apimachinery/pkg/types"
	clocktesting "k8s.io/utils/clock/testing"

	. "github.com/slipway/slipway/internal/gateway/gatewaytest" //nolint:revive // The tests read as lists of objects.
	"github.com/slipway/slipway/internal/gateway/proxy"
	"github.com/slipway/slipway/internal/gateway/table"
	"github.com/slipway/slipway/internal/verify"
)

// rig is a proxy on loopback, with the Gateway edge and the Services a, b and c.
// Their backends answer with what they saw.
type rig struct {
	t         testing.TB
	proxy     *proxy.Proxy
	port      int
	clock     *clocktesting.FakeClock
	metrics   *prometheus.Registry
	endpoints proxy.Endpoints
	client    *http.Client
}

// seen is a request as a backend got it.
type seen struct {
	Backend, Method, Host, URI, Body string
	Header                           http.Header
}

func newRig(t testing.TB, lines ...string) *rig {
	r := &rig{
		t: t, port: FreePort(t), metrics: prometheus.NewRegistry(), endpoints: proxy.Endpoints{},
		clock: clocktesting.NewFakeClock(time.Date(2030, 1, 31, 10, 20, 15, 0, time.UTC)),
		client: &http.Client{
			Transport:     &http.Transport{DisableCompression: true, MaxIdleConnsPerHost: 64, ExpectContinueTimeout: time.Minute},
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
	}
	for _, name := range []string{"a", "b", "c"} {
		r.backend(name, echo(name))
	}
	r.proxy = proxy.New(proxy.Options{Address: netip.MustParseAddr("127.0.0.1"), Clock: r.clock, Metrics: r.metrics, Log: logr.Discard()})
	t.Cleanup(func() {
		r.client.CloseIdleConnections()
		r.proxy.Close()()
	})
	r.load(lines...)
	return r
}

func echo(name string) http.HandlerFunc {
	return func(w http.ResponseWriter, request *http.Request) {
		body, err := io.ReadAll(request.Body)
		if err != nil {
			panic(http.ErrAbortHandler)
		}
		w.Header().Set("X-Backend", name)
		_ = json.NewEncoder(w).Encode(seen{name, request.Method, request.Host, request.RequestURI, string(body), request.Header})
	}
}

func destination(service string) proxy.Destination {
	return proxy.Destination{Service: types.NamespacedName{Namespace: Namespace, Name: service}, Port: 80}
}

// backend takes effect at the next load.
func (r *rig) backend(service string, handler http.HandlerFunc) {
	server := httptest.NewServer(handler)
	r.t.Cleanup(server.Close)
	r.endpoints[destination(service)] = []netip.AddrPort{netip.MustParseAddrPort(server.Listener.Addr().String())}
}

// load serves these objects. They may replace the rig's own, and $PORT is its port.
func (r *rig) load(lines ...string) {
	r.t.Helper()
	text := strings.Join(lines, "\n")
	for _, standard := range []string{
		"Service a ", "Service b ", "Service c ",
		"Gateway edge {spec: {gatewayClassName: slipway, listeners: [{name: http, protocol: HTTP, port: $PORT, allowedRoutes: {namespaces: {from: All}}}]}}",
	} {
		if words := strings.Fields(standard); !strings.Contains(text, words[0]+" "+words[1]+" ") {
			text = standard + "\n" + text
		}
	}
	if unavailable := r.proxy.Load(table.Build(table.SharedAddress, Objects(r.t, Class, strings.ReplaceAll(text, "$PORT", fmt.Sprint(r.port)))), r.endpoints); len(unavailable) > 0 {
		r.t.Fatal(unavailable)
	}
}

// request makes one of words such as "POST /path", then "Name: value" for each header, and "=body".
func (r *rig) request(line string, rest ...string) *http.Request {
	r.t.Helper()
	method, target, ok := strings.Cut(line, " ")
	if !ok {
		method, target = http.MethodGet, line
	}
	var body io.Reader
	header := http.Header{}
	for _, item := range rest {
		if text, ok := strings.CutPrefix(item, "="); ok {
			body = strings.NewReader(text)
		} else {
			name, value, _ := strings.Cut(item, ": ")
			header.Add(name, value)
		}
	}
	request, err := http.NewRequestWithContext(r.t.Context(), method, fmt.Sprintf("http://127.0.0.1:%d", r.port), body)
	verify.NoError(r.t, err)
	// Opaque is sent as it is spelt.
	request.URL.Opaque, request.URL.RawQuery, _ = strings.Cut(target, "?")
	request.Header, request.Host = header, header.Get("Host")
	return request
}

type answer struct {
	t      testing.TB
	asked  string
	status int
	header http.Header
	body   string
	// seen is zero if no standard backend answered.
	seen    seen
	message string
}

func (r *rig) ask(line string, rest ...string) answer {
	r.t.Helper()
	return r.send(r.request(line, rest...))
}

func (r *rig) send(request *http.Request) answer {
	r.t.Helper()
	a := answer{t: r.t, asked: fmt.Sprint(request.Method, " ", request.Host, request.URL.RequestURI(), " ", request.Header)}
	response, err := r.client.Do(request)
	if err != nil {
		r.t.Errorf("%s: %v", a.asked, err)
		return a
	}
	body, err := io.ReadAll(response.Body)
	if err := cmp.Or(err, response.Body.Close()); err != nil {
		r.t.Errorf("%s: %v", a.asked, err)
	}
	var parsed struct {
		seen
		Message string
	}
	_ = json.Unmarshal(body, &parsed) // Not every answer is JSON.
	a.status, a.header, a.body, a.seen, a.message = response.StatusCode, response.Header, string(body), parsed.seen, parsed.Message
	return a
}

func (a answer) check(what, got, want string) answer {
	a.t.Helper()
	if got != want {
		a.t.Errorf("%s: %s is %q, want %q; the answer is %d %s", a.asked, what, got, want, a.status, a.body)
	}
	return a
}

func (a answer) from(backend string) answer {
	a.t.Helper()
	return a.check("the backend", a.seen.Backend, backend)
}

func (a answer) is(status int, message string) answer {
	a.t.Helper()
	return a.check("the status and message", fmt.Sprint(a.status, " ", a.message), fmt.Sprint(status, " ", message))
}

func (a answer) failsClosed() answer {
	a.t.Helper()
	return a.is(http.StatusInternalServerError, "An unexpected error occurred")
}

// has checks headers of the response, each "Name: value|value". With no value it must be absent.
func (a answer) has(headers ...string) answer {
	a.t.Helper()
	return a.checkHeaders("the response's ", a.header, headers)
}

// passedOn is has for the request that the backend got.
func (a answer) passedOn(headers ...string) answer {
	a.t.Helper()
	if a.seen.Backend == "" {
		a.t.Errorf("%s: no backend got it; the answer is %d %s", a.asked, a.status, a.body)
	}
	return a.checkHeaders("the backend's ", a.seen.Header, headers)
}

func (a answer) checkHeaders(whose string, got http.Header, want []string) answer {
	a.t.Helper()
	for _, header := range want {
		name, value, _ := strings.Cut(header, ": ")
		a.check(whose+name, strings.Join(got.Values(name), "|"), value)
	}
	return a
}

func (a answer) at(uri string) answer {
	a.t.Helper()
	return a.check("the backend's URI", a.seen.URI, uri)
}

func (a answer) withBody(body string) answer {
	a.t.Helper()
	return a.check("the backend's body", a.seen.Body, body)
}
