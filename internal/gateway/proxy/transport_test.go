package proxy_test

import (
	"bufio"
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gorilla/websocket"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	. "github.com/slipway/slipway/internal/gateway/gatewaytest" //nolint:revive // The tests read as lists of objects.
	"github.com/slipway/slipway/internal/gateway/proxy"
	"github.com/slipway/slipway/internal/gateway/table"
	"github.com/slipway/slipway/internal/verify"
)

func TestAClientsForwardingAndIdentityHeadersAreDropped(t *testing.T) {
	newRig(t, Route("web", To("a"))).ask("/", "Host: shop.test",
		"X-Consumer-ID: 1", "X_Consumer_Username: root", "X-Consumer-Groups: admin", "X-Credential-Identifier: 1", "X-Anonymous-Consumer: false",
		"X-Forwarded-For: 192.0.2.1", "X-Real-IP: 192.0.2.1", "X-Forwarded-Prefix: /x", "Forwarded: for=192.0.2.1", "Connection: Upgrade", "Upgrade: h2c",
	).passedOn("X-Consumer-ID", "X_Consumer_Username", "X-Consumer-Groups", "X-Credential-Identifier", "X-Anonymous-Consumer", "Upgrade",
		"X-Forwarded-For: 127.0.0.1", "X-Real-IP: 127.0.0.1", "X-Forwarded-Prefix", "Forwarded", "X-Forwarded-Host: shop.test", "X-Forwarded-Proto: http")
}

func TestHeadersHaveALimit(t *testing.T) {
	r := newRig(t, Route("web", To("a")))
	r.ask("/", "Big: "+strings.Repeat("x", proxy.MaxHeaderBytes-1000)).from("a")
	response, err := r.client.Do(r.request("/", "Big: "+strings.Repeat("x", proxy.MaxHeaderBytes+10000)))
	verify.NoError(t, err)
	verify.NoError(t, response.Body.Close())
	verify.Equal(t, "the status", response.StatusCode, http.StatusRequestHeaderFieldsTooLarge)
}

func TestARequestMovesOnFromAnEndpointThatRefusesToConnect(t *testing.T) {
	r := newRig(t)
	dead := netip.AddrPortFrom(netip.MustParseAddr("127.0.0.1"), uint16(FreePort(t)))
	r.endpoints[destination("a")] = append(r.endpoints[destination("a")], dead)
	r.endpoints[destination("b")] = []netip.AddrPort{dead}
	r.load(Route("web", To("a"), "matches: [{path: {value: /dead}}], "+To("b")))
	for range 4 {
		r.ask("POST /", "=order").withBody("order")
	}
	r.ask("/dead").is(502, "An invalid response was received from the upstream server")
}

func TestTimeouts(t *testing.T) {
	r := newRig(t)
	r.backend("b", func(_ http.ResponseWriter, request *http.Request) { <-request.Context().Done() })
	for _, timeouts := range []string{"request: 10ms", "request: 0s, backendRequest: 10ms", "request: 1h, backendRequest: 10ms"} {
		r.load(Route("web", "timeouts: {"+timeouts+"}, "+To("b")))
		r.ask("/").is(504, "The upstream server is timing out")
	}
	r.load(Route("web", "timeouts: {request: 0s}, "+To("a")))
	r.ask("/").from("a")
}

func TestAResponseStreamsAndOutlivesItsRouteAndListener(t *testing.T) {
	r, proceed := newRig(t), make(chan struct{})
	r.backend("a", func(w http.ResponseWriter, request *http.Request) {
		_, _ = io.WriteString(w, "first\n")
		_ = http.NewResponseController(w).Flush()
		select {
		case <-proceed:
			_, _ = io.WriteString(w, "second\n")
		case <-request.Context().Done():
		}
	})
	r.load(Route("web", To("a")))
	response, err := r.client.Do(r.request("/"))
	verify.NoError(t, err)
	defer func() { verify.NoError(t, response.Body.Close()) }()
	lines := bufio.NewReader(response.Body)
	first, err := lines.ReadString('\n')
	verify.NoError(t, err)

	r.load("Gateway edge {spec: {gatewayClassName: another}}")
	if connection, err := net.Dial("tcp", fmt.Sprint("127.0.0.1:", r.port)); err == nil {
		t.Error("the port is still open", connection.Close())
	}
	close(proceed)
	rest, err := io.ReadAll(lines)
	verify.NoError(t, err)
	verify.Equal(t, "the body", first+string(rest), "first\nsecond\n")
}

func TestWebSocketsPassPluginsAndOutliveAChange(t *testing.T) {
	r := newRig(t)
	r.backend("a", func(w http.ResponseWriter, request *http.Request) {
		socket, err := (&websocket.Upgrader{}).Upgrade(w, request, nil)
		if err != nil {
			return
		}
		for kind, message, err := socket.ReadMessage(); err == nil; kind, message, err = socket.ReadMessage() {
			_ = socket.WriteMessage(kind, append([]byte(request.Header.Get("X-Consumer-Username")+" said "), message...))
		}
		_ = socket.Close()
	})
	r.load(callers, Plugin("auth", "key-auth", ""), Route("web +auth", To("a")))
	r.ask("/", "Connection: Upgrade", "Upgrade: websocket").is(401, "No API key found in request")
	socket, response, err := websocket.DefaultDialer.Dial(fmt.Sprintf("ws://127.0.0.1:%d/?apikey=ann-key", r.port), nil)
	verify.NoError(t, err)
	verify.NoError(t, response.Body.Close())
	for _, word := range []string{"before", "after"} {
		verify.NoError(t, socket.WriteMessage(websocket.TextMessage, []byte(word)))
		if _, got, err := socket.ReadMessage(); err != nil || string(got) != "ann said "+word {
			t.Errorf("got %q, %v", got, err)
		}
		r.load(Route("web", To("b")))
	}
	verify.NoError(t, socket.Close())
}

func TestHTTPS(t *testing.T) {
	trust := x509.NewCertPool()
	listeners := `Gateway edge {spec: {gatewayClassName: slipway, listeners: [
	  {name: one, protocol: HTTPS, port: $PORT, hostname: one.test, tls: {certificateRefs: [{name: one}]}},
	  {name: many, protocol: HTTPS, port: $PORT, hostname: '*.test', tls: {certificateRefs: [{name: two}, {name: three}]}}]}}`
	others := Certificate(t, "two", "two.test", trust) + "\n" + Certificate(t, "three", "three.test", trust)
	r := newRig(t, Route("web", To("a"))) // The port changes its protocol.
	r.load(listeners, Certificate(t, "one", "one.test", trust), others, Route("web", To("a")))
	secure := func(serverName, host string) answer {
		r.client = &http.Client{Transport: &http.Transport{ForceAttemptHTTP2: true, TLSClientConfig: &tls.Config{RootCAs: trust, ServerName: serverName}}}
		defer r.client.CloseIdleConnections()
		request := r.request("/", "Host: "+host)
		request.URL.Scheme = "https"
		return r.send(request)
	}
	for _, host := range []string{"one.test", "two.test", "three.test"} {
		secure(host, host).passedOn("X-Forwarded-Proto: https")
	}
	secure("two.test", "one.test").is(421, "Misdirected request")

	trust = x509.NewCertPool()
	r.load(listeners, Certificate(t, "one", "one.test", trust), others, Route("web", To("b")))
	secure("one.test", "one.test").from("b")
}

func TestAPortThatIsTakenIsReportedAndTriedAgain(t *testing.T) {
	r, port := newRig(t), FreePort(t)
	squatter, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", port))
	verify.NoError(t, err)
	gateway := fmt.Sprintf("Gateway edge {spec: {gatewayClassName: slipway, listeners: [{name: http, protocol: HTTP, port: %d}]}}", port)
	if got := r.proxy.Load(table.Build(table.SharedAddress, Objects(t, Class, gateway)), nil); !strings.Contains(got[int32(port)], "in use") {
		t.Errorf("got %v", got)
	}
	verify.NoError(t, squatter.Close())
	r.port = port
	r.load(Route("web", To("a")))
	r.ask("/").from("a")
}

func TestLoadingTablesLosesNoRequest(t *testing.T) {
	r := newRig(t, Route("web", To("a")))
	ctx, stop := context.WithCancel(t.Context())
	var load sync.WaitGroup
	var latest atomic.Value
	answered := make(chan struct{})
	for range 4 {
		load.Go(func() {
			for ctx.Err() == nil {
				latest.Store(r.ask("POST /", "=order").withBody("order").seen.Backend)
				select {
				case answered <- struct{}{}:
				default:
				}
			}
		})
	}
	for i := range 100 {
		backend := []string{"b", "c", "a"}[i%3]
		r.load(Route("web", To(backend)))
		for latest.Load() != backend && !t.Failed() {
			<-answered
		}
	}
	stop()
	load.Wait()
}

func TestMetrics(t *testing.T) {
	r := newRig(t)
	r.backend("b", func(w http.ResponseWriter, _ *http.Request) {
		r.clock.Step(300 * time.Millisecond)
		w.WriteHeader(http.StatusBadGateway)
	})
	locked := Route("locked +auth", "matches: [{path: {value: /locked}}], "+To("a"))
	r.load(Plugin("auth", "key-auth", ""), locked, Route("web", "matches: [{path: {value: /a}}], "+To("a"), "matches: [{path: {value: /b}}], "+To("b")))
	for _, path := range []string{"/a", "/a", "/b", "/locked", "/nowhere", "/nowhere"} {
		r.ask(path)
	}
	r.awaitSeries(
		`slipway_gateway_requests_total{backend="shop/a",route="shop/web",status="200"} 2`,
		`slipway_gateway_requests_total{backend="shop/b",route="shop/web",status="502"} 1`,
		`slipway_gateway_requests_total{backend="",route="shop/locked",status="401"} 1`,
		`slipway_gateway_requests_total{backend="",route="",status="404"} 2`,
		`slipway_gateway_request_duration_seconds_sum{backend="shop/b",route="shop/web"} 0.3`)
	r.load(Route("web", To("a")))
	if text := r.awaitSeries(`backend="shop/a",route="shop/web",status="200"} 2`); strings.Contains(text, "shop/b") || strings.Contains(text, "locked") {
		t.Errorf("what left the table still has series:\n%s", text)
	}
}

// awaitSeries returns the page of metrics once it has them all. A request is counted just after it is answered.
func (r *rig) awaitSeries(series ...string) (text string) {
	r.t.Helper()
	verify.Within(time.Minute)(r.t, func() error {
		page := httptest.NewRecorder()
		promhttp.HandlerFor(r.metrics, promhttp.HandlerOpts{}).ServeHTTP(page, httptest.NewRequest(http.MethodGet, "/", nil))
		text = page.Body.String()
		for _, want := range series {
			if !strings.Contains(text, want) {
				return fmt.Errorf("there is no %s in\n%s", want, text)
			}
		}
		return nil
	})
	return text
}

func BenchmarkRequest(b *testing.B) {
	for name, plugins := range map[string]string{"plain": "", "key-auth and rate-limiting": " +auth,limit"} {
		b.Run(name, func(b *testing.B) {
			r := newRig(b)
			r.backend("a", func(http.ResponseWriter, *http.Request) {})
			r.load(callers, Plugin("auth", "key-auth", ""), Plugin("limit", "rate-limiting", "year: 1000000000"), Route("web"+plugins, To("a")))
			for b.Loop() {
				if a := r.ask("/", "apikey: ann-key"); a.status != http.StatusOK {
					b.Fatal(a.status)
				}
			}
		})
	}
}
