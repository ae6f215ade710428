package proxy

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"math"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/textproto"
	"os"
	"slices"
	"sync"
	"syscall"
	"time"
)

// inline sends a GET or HEAD without a body on the caller's goroutine, and leaves every other request to its Transport.
// That one hands each request to two more goroutines, which is a quarter of the gateway's work.
type inline struct {
	*http.Transport

	mu sync.Mutex
	// idle has each address's connections, the most recently used last. isSwept is set while a timer will look at them.
	idle    map[string][]*backendConnection
	isSwept bool
}

// RoundTrip implements http.RoundTripper.
func (t *inline) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.Body != nil || request.Method != http.MethodGet && request.Method != http.MethodHead || len(request.Header["Upgrade"]) > 0 {
		return t.Transport.RoundTrip(request)
	}
	address := request.URL.Host
	if reused := t.take(address); reused != nil {
		// The backend may have closed it just now. It has then not answered, and such a request may be repeated.
		response, err := t.exchange(reused, request)
		if err == nil || reused.allowance < maxResponseHeaderBytes || request.Context().Err() != nil || errors.Is(err, os.ErrDeadlineExceeded) {
			return response, err
		}
	}
	socket, err := t.DialContext(request.Context(), "tcp", address)
	if err != nil {
		return nil, err
	}
	made := &backendConnection{TCPConn: socket.(*net.TCPConn), address: address, writer: bufio.NewWriter(socket)}
	made.reader = bufio.NewReader(made)
	return t.exchange(made, request)
}

func (t *inline) exchange(c *backendConnection, request *http.Request) (*http.Response, error) {
	ctx := request.Context()
	body := &backendBody{transport: t, connection: c, cause: ctx.Err, detach: context.AfterFunc(ctx, c.drop)}
	response, err := c.ask(request, t.ResponseHeaderTimeout)
	if err != nil {
		body.end(false)
		return nil, cmp.Or(ctx.Err(), err)
	}
	if body.Reader, body.isLast = response.Body, response.Close || request.Close; response.Body == http.NoBody {
		body.end(true)
	} else {
		response.Body = body
	}
	return response, nil
}

// take returns nil if the address has no connection that can be used again.
func (t *inline) take(address string) *backendConnection {
	for {
		t.mu.Lock()
		idle := t.idle[address]
		if len(idle) == 0 {
			t.mu.Unlock()
			return nil
		}
		c := idle[len(idle)-1]
		idle[len(idle)-1], t.idle[address] = nil, idle[:len(idle)-1]
		t.mu.Unlock()
		if time.Since(c.idleSince) < t.IdleConnTimeout && c.isSilent() {
			return c
		}
		c.drop()
	}
}

func (t *inline) put(c *backendConnection) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.idle[c.address]) >= t.MaxIdleConnsPerHost {
		c.drop()
		return
	}
	c.idleSince, t.idle[c.address] = time.Now(), append(t.idle[c.address], c)
	if !t.isSwept {
		t.isSwept = true
		time.AfterFunc(t.IdleConnTimeout, func() { t.sweep(t.IdleConnTimeout) })
	}
}

// sweep closes the connections that have been idle for that long.
func (t *inline) sweep(age time.Duration) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for address, idle := range t.idle {
		for len(idle) > 0 && time.Since(idle[0].idleSince) >= age {
			idle[0].drop()
			idle = slices.Delete(idle, 0, 1)
		}
		if t.idle[address] = idle; len(idle) == 0 {
			delete(t.idle, address)
		}
	}
	if t.isSwept = len(t.idle) > 0; t.isSwept {
		time.AfterFunc(t.IdleConnTimeout, func() { t.sweep(t.IdleConnTimeout) })
	}
}

// CloseIdleConnections closes its own, and its Transport's.
func (t *inline) CloseIdleConnections() {
	t.sweep(0)
	t.Transport.CloseIdleConnections()
}

// backendConnection carries one request at a time.
type backendConnection struct {
	*net.TCPConn
	address string
	reader  *bufio.Reader
	writer  *bufio.Writer
	// allowance is how many more bytes may be read.
	allowance int
	idleSince time.Time
}

var errBadResponse = errors.New("the response's headers are too large, or it switches protocols unasked")

func (c *backendConnection) Read(into []byte) (int, error) {
	if c.allowance <= 0 {
		return 0, errBadResponse
	}
	n, err := c.TCPConn.Read(into)
	c.allowance -= n
	return n, err
}

func (c *backendConnection) drop() { _ = c.Close() } // It fails only if it is closed already.

// isSilent reports whether the backend has neither closed the connection nor sent anything, which the next request would take for its answer.
func (c *backendConnection) isSilent() (silent bool) {
	raw, err := c.SyscallConn()
	return err == nil && c.reader.Buffered() == 0 && raw.Control(func(descriptor uintptr) {
		var one [1]byte
		_, err := syscall.Read(int(descriptor), one[:])
		silent = errors.Is(err, syscall.EAGAIN)
	}) == nil && silent
}

// ask returns the final response, and passes on those that come before it, such as Early Hints.
func (c *backendConnection) ask(request *http.Request, timeout time.Duration) (*http.Response, error) {
	if c.allowance = maxResponseHeaderBytes; timeout > 0 {
		_ = c.SetDeadline(time.Now().Add(timeout)) // If it is closed, the write fails too.
	}
	err := cmp.Or(request.Write(c.writer), c.writer.Flush())
	for err == nil {
		var response *http.Response
		switch response, err = http.ReadResponse(c.reader, request); { // Closing its body would read that to its end.
		case err != nil:
		case response.StatusCode >= http.StatusOK:
			c.allowance, _ = math.MaxInt, c.SetDeadline(time.Time{})
			return response, nil
		case response.StatusCode == http.StatusSwitchingProtocols, response.StatusCode < http.StatusContinue:
			err = errBadResponse
		default:
			if trace := httptrace.ContextClientTrace(request.Context()); trace != nil && trace.Got1xxResponse != nil {
				err = trace.Got1xxResponse(response.StatusCode, textproto.MIMEHeader(response.Header))
			}
		}
	}
	return nil, err
}

// backendBody gives its connection back once it has been read to its end.
type backendBody struct {
	io.Reader
	transport  *inline
	connection *backendConnection
	// cause is why the request was cancelled, if it was. detach keeps that from closing the connection, unless it is too late.
	cause  func() error
	detach func() bool
	isLast bool
	// ended is what every further read returns.
	ended error
}

func (b *backendBody) Read(into []byte) (int, error) {
	if b.ended != nil {
		return 0, b.ended
	}
	n, err := b.Reader.Read(into)
	if err == nil {
		return n, nil
	}
	isWhole := errors.Is(err, io.EOF)
	if b.end(isWhole); !isWhole {
		err = cmp.Or(b.cause(), err)
	}
	b.ended = err
	return n, err
}

func (b *backendBody) Close() error {
	if b.ended == nil {
		b.end(false)
		b.ended = http.ErrBodyReadAfterClose
	}
	return nil
}

func (b *backendBody) end(isWhole bool) {
	if b.detach() && isWhole && !b.isLast {
		b.transport.put(b.connection)
	} else {
		b.connection.drop()
	}
}
