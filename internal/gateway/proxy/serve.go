package proxy

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"io"
	"maps"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/slipway/slipway/internal/gateway/plugin"
	"github.com/slipway/slipway/internal/gateway/table"
	"github.com/slipway/slipway/internal/gateway/urlpath"
)

// call is one request.
type call struct {
	*plugin.Exchange
	proxy      *Proxy
	config     *config
	writer     http.ResponseWriter
	connection *connection
	// socket is the local port that received it. port is the listener's port, which the client used.
	socket, port int32
	// host is in lower case, without a port.
	host string
	// isGRPC is set for a gRPC call over HTTP/2.
	isGRPC bool

	entry *table.Entry
	// filters are the rule's, then the backend's.
	filters []gatewayv1.HTTPRouteFilter

	// response is the backend's, once it is being passed on.
	response   *http.Response
	status     int
	answeredAt time.Time
	// forwarded is whether the plugins and filters let it through to its backend.
	forwarded bool
}

func (p *Proxy) serve(w http.ResponseWriter, r *http.Request, socket int32) {
	var id [16]byte
	rand.Read(id[:])
	client, _ := netip.ParseAddrPort(r.RemoteAddr)
	// The server has read what it needs of the header, so only the rest is copied.
	request := r.WithContext(r.Context())
	request.URL = new(*r.URL)
	isGRPC := r.ProtoMajor == 2 && table.IsGRPC(r)
	connection := newConnection(w, request, isGRPC)
	defer connection.abandonUpload()
	c := &call{
		Exchange: &plugin.Exchange{
			Request: request, ID: hex.EncodeToString(id[:]), Client: client.Addr().Unmap().WithZone(""), Now: p.Clock.Now(), Counters: p.counters,
			Buffers: p.bodies, Connection: connection,
		},
		proxy: p, config: p.current.Load(), writer: w, connection: connection, socket: socket, host: hostname(r.Host), isGRPC: isGRPC,
	}
	defer c.Close()
	// Deferred, because a response that breaks off ends in a panic.
	defer p.metrics.record(c)
	if reply := c.handle(); reply != nil {
		c.reply(reply)
	}
}

func hostname(hostAndPort string) string {
	host, _, err := net.SplitHostPort(hostAndPort)
	if err != nil {
		host = strings.Trim(hostAndPort, "[]")
	}
	return strings.ToLower(strings.TrimSuffix(host, "."))
}

// handle returns the gateway's own answer, or nil once a backend's is sent.
func (c *call) handle() *plugin.Reply {
	if refusal := c.route(); refusal != nil {
		return refusal
	}
	rule := c.entry.Rule
	if rule.Invalid != "" {
		return c.Unexpected()
	}
	// The backend is chosen first, since its Service may have plugins.
	backend := c.config.splits[keyOf(rule)].next()
	if c.filters = rule.Filters; backend != nil {
		c.Service, c.filters = backend.Service, slices.Concat(rule.Filters, backend.Filters)
	}
	if rule.Timeout != nil && *rule.Timeout > 0 {
		ctx, cancel := context.WithTimeout(c.Request.Context(), *rule.Timeout)
		defer cancel()
		c.Request = c.Request.WithContext(ctx)
	}
	c.replaceGatewayHeaders()
	if reply := c.config.plugins.Request(c.Exchange); reply != nil {
		return reply
	}
	if reply := c.filterRequest(); reply != nil {
		return reply
	}
	if backend == nil || !backend.Unresolved.IsZero() {
		return c.Unexpected()
	}
	c.forwarded = true
	pool := c.config.pools[DestinationOf(backend)]
	if pool == nil {
		return c.Reject(http.StatusServiceUnavailable, "The service has no endpoint that is ready")
	}
	return c.forward(backend, pool.next())
}

func (c *call) route() *plugin.Reply {
	request := c.Request
	if request.Method == http.MethodConnect {
		return c.Reject(http.StatusMethodNotAllowed, "Method not allowed")
	}
	if err := urlpath.Set(request.URL, urlpath.Normalise(urlpath.Of(request.URL))); err != nil {
		return c.Reject(http.StatusBadRequest, "Bad request: "+err.Error())
	}
	listeners := c.config.listeners[c.socket]
	listener := table.ListenerFor(listeners, c.host)
	if listener != nil {
		// The connection was made for another listener, or before this one replaced it.
		if listener.IsTLS() != (request.TLS != nil) || request.TLS != nil && table.ListenerFor(listeners, strings.ToLower(request.TLS.ServerName)) != listener {
			return c.Reject(http.StatusMisdirectedRequest, "Misdirected request")
		}
		c.entry, c.port = listener.Find(c.host, request), listener.Spec.Port
	}
	if c.entry == nil {
		return c.Reject(http.StatusNotFound, "no Route matched with those values")
	}
	c.Route, c.Captures = c.entry.Rule.Route, c.entry.Match.Captures(request.URL.EscapedPath())
	return nil
}

// replaceGatewayHeaders removes the headers that only the gateway may set, and sets them from the connection.
func (c *call) replaceGatewayHeaders() {
	header := c.Request.Header
	// Any other upgrade would be a tunnel for requests that no route has seen.
	isWebSocket := httpguts.HeaderValuesContainsToken(header["Connection"], "upgrade") && strings.EqualFold(header.Get("Upgrade"), "websocket")
	// Remove the hop-by-hop headers now. Later, a client could use Connection to remove what plugins and filters add.
	for name := range strings.SplitSeq(strings.Join(header["Connection"], ","), ",") {
		header.Del(strings.TrimSpace(name))
	}
	header.Del("Connection")
	if isWebSocket {
		header.Set("Connection", "Upgrade")
		header.Set("Upgrade", "websocket")
	}
	plugin.DropIdentity(header)
	maps.DeleteFunc(header, func(name string, _ []string) bool { return isForwarding(name) })
	client := c.Client.String()
	header.Set("X-Forwarded-For", client)
	header.Set("X-Real-Ip", client)
	header.Set("X-Forwarded-Host", c.Request.Host)
	header.Set("X-Forwarded-Proto", c.scheme())
}

func isForwarding(header string) bool {
	return header == "Forwarded" || strings.HasPrefix(header, "X-Forwarded-")
}

func (c *call) scheme() string {
	if c.Request.TLS != nil {
		return "https"
	}
	return "http"
}

// finish passes a response, the gateway's or a backend's, through the filters and plugins.
func (c *call) finish(response *http.Response) error {
	c.filterResponse(response)
	if err := c.Respond(response); err != nil {
		return err
	}
	sent := c.writer.Header()
	sent["Content-Type"] = nil // The server would otherwise guess one.
	for name, values := range response.Header {
		// Use Kong's capitalisation, for clients that depend on it. Copying the header would canonicalise it.
		if before, after, found := strings.Cut(name, "Ratelimit-"); found {
			sent[before+"RateLimit-"+after] = values
			delete(response.Header, name)
		}
	}
	c.answered(response.StatusCode)
	return nil
}

func (c *call) answered(status int) { c.status, c.answeredAt = status, c.proxy.Clock.Now() }

func (c *call) reply(reply *plugin.Reply) {
	c.connection.abandonUpload()
	response := reply.Response() //nolint:bodyclose // Its body is in memory.
	if err := c.finish(response); err != nil {
		c.proxy.Log.Error(err, "Withholding a response", "route", c.Route, "request", c.ID)
		response = c.Unexpected().Response() //nolint:bodyclose // Its body is in memory.
		c.answered(response.StatusCode)
	}
	if c.isGRPC {
		asGRPC(response, reply)
	}
	maps.Copy(c.writer.Header(), response.Header)
	c.writer.WriteHeader(response.StatusCode)
	_, _ = io.Copy(c.writer, response.Body) // A client that has gone needs no answer.
}
