package proxy

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httputil"
	"net/netip"
	"os"
	"sync"
	"sync/atomic"

	"github.com/slipway/slipway/internal/gateway/plugin"
	"github.com/slipway/slipway/internal/gateway/table"
)

// statusClientGone is nginx's status for a client that left before the answer. Only metrics see it.
const statusClientGone = 499

// forward returns the gateway's own answer if the backend gave none that can be passed on.
func (c *call) forward(backend *table.Backend, addresses []netip.AddrPort) (reply *plugin.Reply) {
	// A gRPC stream may be silent for as long as it likes. Its client sets the deadline.
	transport := c.proxy.transports.choose(backend, c.entry.Rule.Timeout == nil && !c.isGRPC)
	if len(backend.Mirrors) > 0 {
		defer c.mirror(backend.Mirrors)()
	}
	(&httputil.ReverseProxy{
		Transport:  failover{transport, addresses, c.connection.interruptUpload},
		BufferPool: &c.proxy.buffers,
		ErrorLog:   c.proxy.discardLog,
		Rewrite:    restoreRequest,
		ModifyResponse: func(response *http.Response) error {
			if err := c.finish(response); err != nil {
				return err
			}
			c.response = response
			return nil
		},
		ErrorHandler: func(_ http.ResponseWriter, _ *http.Request, err error) { reply = c.failure(err) },
	}).ServeHTTP(c.writer, c.Request)
	return reply
}

// restoreRequest puts back the query and the forwarding headers, which ReverseProxy removes as untrusted.
func restoreRequest(r *httputil.ProxyRequest) {
	r.Out.URL.Scheme, r.Out.URL.User, r.Out.URL.RawQuery = "http", nil, r.In.URL.RawQuery
	for name, values := range r.In.Header {
		if isForwarding(name) {
			r.Out.Header[name] = values
		}
	}
}

func (c *call) failure(err error) *plugin.Reply {
	_, tooLarge := errors.AsType[*http.MaxBytesError](err)
	timeout, isNet := errors.AsType[net.Error](err)
	switch {
	case c.status != 0:
		return nil // An upgrade failed after its answer began.
	case tooLarge:
		return c.TooLarge()
	case c.connection.hasStalled():
		return c.Unreadable(os.ErrDeadlineExceeded)
	case errors.Is(c.Request.Context().Err(), context.Canceled):
		return &plugin.Reply{Status: statusClientGone}
	case isNet && timeout.Timeout():
		return c.Reject(http.StatusGatewayTimeout, "The upstream server is timing out")
	}
	c.proxy.failures.Do(func() {
		c.proxy.Log.Error(err, "A backend gave no usable response", "route", c.Route, "backend", c.Service, "request", c.ID)
	})
	return c.Reject(http.StatusBadGateway, "An invalid response was received from the upstream server")
}

// failover moves on to the next address when it cannot connect. Nothing has been
// sent by then, so that is safe for any request.
type failover struct {
	transport http.RoundTripper
	addresses []netip.AddrPort
	// interrupt ends a read of the request's body.
	interrupt func()
}

func (f failover) RoundTrip(request *http.Request) (response *http.Response, err error) {
	for _, address := range f.addresses {
		attempt, target := *request, *request.URL
		attempt.URL, target.Host = &target, address.String()
		if request.Body != nil {
			attempt.Body = &attemptBody{Reader: request.Body, interrupt: f.interrupt}
		}
		response, err = f.transport.RoundTrip(&attempt)
		if failed, ok := errors.AsType[*net.OpError](err); !ok || failed.Op != "dial" {
			break
		}
	}
	return response, err
}

// attemptBody outlasts an attempt that has not read from it. Otherwise closing it ends the read, since HTTP/2's transport waits for that.
type attemptBody struct {
	io.Reader
	interrupt         func()
	wasRead, isClosed atomic.Bool
}

func (b *attemptBody) Read(into []byte) (int, error) {
	if b.wasRead.Store(true); b.isClosed.Load() {
		return 0, http.ErrBodyReadAfterClose
	}
	return b.Reader.Read(into)
}

func (b *attemptBody) Close() error {
	if b.isClosed.Store(true); b.wasRead.Load() {
		b.interrupt()
	}
	return nil
}

type bufferPool struct{ pool sync.Pool }

const bufferSize = 32 << 10

func (b *bufferPool) Get() []byte {
	if buffer, ok := b.pool.Get().(*[bufferSize]byte); ok {
		return buffer[:]
	}
	return make([]byte, bufferSize)
}

func (b *bufferPool) Put(buffer []byte) { b.pool.Put((*[bufferSize]byte)(buffer)) }
