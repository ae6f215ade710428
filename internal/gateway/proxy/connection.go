package proxy

import (
	"errors"
	"io"
	"net/http"
	"os"
	"sync"
	"time"

	"github.com/slipway/slipway/internal/gateway/plugin"
)

// connection wraps a request's body, and fails the read when the client stalls.
// The server's own timeouts would also end a long upload that is making progress.
type connection struct {
	io.ReadCloser
	controller *http.ResponseController
	isHTTP2    bool

	// mu is needed since the transport may go on reading after the handler has returned.
	mu    sync.Mutex
	pause time.Duration
	// until is zero if the upload may take any time.
	until time.Time
	// ended is set once the body has been read, or the request answered.
	ended, stalled bool
}

// newConnection replaces the request's body with the connection. A gRPC stream may pause for any time, unless a plugin reads it.
func newConnection(w http.ResponseWriter, request *http.Request, isGRPC bool) *connection {
	c := &connection{ReadCloser: request.Body, controller: http.NewResponseController(w), isHTTP2: request.ProtoMajor == 2, pause: UploadPause, ended: request.ContentLength == 0}
	if isGRPC {
		c.pause = 0
	}
	if !c.ended {
		request.Body = c
	}
	return c
}

func (c *connection) Read(into []byte) (int, error) {
	c.mu.Lock()
	deadline := time.Now().Add(c.pause)
	if !c.until.IsZero() && c.until.Before(deadline) {
		deadline = c.until
	}
	if c.pause > 0 {
		c.setReadDeadline(deadline)
	}
	c.mu.Unlock()

	n, err := c.ReadCloser.Read(into)

	c.mu.Lock()
	defer c.mu.Unlock()
	// The time until the next read does not count against the client.
	if c.stalled = c.stalled || errors.Is(err, os.ErrDeadlineExceeded); !c.stalled {
		c.setReadDeadline(time.Time{})
	}
	c.ended = c.ended || err != nil
	return n, err
}

func (c *connection) setReadDeadline(deadline time.Time) {
	if !c.ended {
		_ = c.controller.SetReadDeadline(deadline) // It fails only once the client has gone.
	}
}

// LimitUpload implements plugin.Connection.
func (c *connection) LimitUpload(pause, total time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.pause, c.until = pause, time.Now().Add(total)
}

// LimitDownload implements plugin.Connection.
func (c *connection) LimitDownload(total time.Duration) {
	_ = c.controller.SetWriteDeadline(time.Now().Add(total)) // It fails only once the client has gone.
}

// interruptUpload ends a read that waits for the client. With HTTP/1.1, closing the body would itself wait for that read.
func (c *connection) interruptUpload() {
	if c.isHTTP2 {
		_ = c.Close() // It never fails.
	}
}

// abandonUpload limits how long the server may spend discarding the rest of a body, which it does before and after a response.
func (c *connection) abandonUpload() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.setReadDeadline(time.Now().Add(plugin.MaxBodyPause))
	c.ended = true
}

func (c *connection) hasStalled() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.stalled
}
