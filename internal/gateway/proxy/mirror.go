package proxy

import (
	"bytes"
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"sync"

	"github.com/slipway/slipway/internal/gateway/table"
)

// mirror arranges for copies of the request to be sent, once the backend has been given its whole body. The
// client never waits for a copy. The function that it returns gives up on a body that has not ended.
func (c *call) mirror(mirrors []table.Mirror) (abandon func()) {
	var chosen []*table.Backend
	for i := range mirrors {
		if mirrors[i].Unresolved.IsZero() && rand.Float64() < mirrors[i].Share { //nolint:gosec // It only takes a sample.
			chosen = append(chosen, &mirrors[i].Backend)
		}
	}
	if len(chosen) == 0 || c.Request.Header.Get("Upgrade") != "" || c.Request.ContentLength > MaxMirroredBody || !c.proxy.mirrored.TryAcquire(1) {
		return func() {}
	}
	original := c.Request.Clone(context.WithoutCancel(c.Request.Context()))
	original.RequestURI, original.URL.Scheme, original.URL.User, original.TransferEncoding, original.Close = "", "http", nil, nil, false
	original.Header.Del("Expect")
	body := &recordedBody{ReadCloser: c.Request.Body, ended: func(data []byte, isWhole bool) {
		go func() {
			defer c.proxy.mirrored.Release(1)
			var copies sync.WaitGroup
			for i := 0; isWhole && i < len(chosen); i++ {
				copies.Go(func() { c.sendCopy(original, data, chosen[i]) })
			}
			copies.Wait()
		}()
	}}
	if c.Request.ContentLength == 0 {
		body.end(true)
	} else {
		c.Request.Body = body
	}
	return func() { body.end(false) }
}

// sendCopy counts the copy in the metrics like any request to that backend, so that an analysis can judge it.
func (c *call) sendCopy(original *http.Request, body []byte, backend *table.Backend) {
	ctx, cancel := context.WithTimeout(original.Context(), DefaultTimeout)
	defer cancel()
	request := original.WithContext(ctx)
	if request.Body, request.ContentLength = nil, int64(len(body)); len(body) > 0 {
		request.Body = io.NopCloser(bytes.NewReader(body))
	}
	began, pool := c.proxy.Clock.Now(), c.config.pools[DestinationOf(backend)]
	if pool == nil {
		c.proxy.metrics.count(c.Route, backend.Service, http.StatusServiceUnavailable, 0)
		return
	}
	response, err := failover{c.proxy.transports.choose(backend, false), pool.next(), func() {}}.RoundTrip(request)
	status, took := http.StatusBadGateway, c.proxy.Clock.Since(began)
	if err == nil {
		_, _ = io.Copy(io.Discard, response.Body) // outcomeOf notices a gRPC call that broke off.
		_ = response.Body.Close()
		status = outcomeOf(ctx, response)
	} else if timeout, ok := errors.AsType[net.Error](err); ok && timeout.Timeout() {
		status = http.StatusGatewayTimeout
	}
	c.proxy.metrics.count(c.Route, backend.Service, status, took)
}

// recordedBody keeps what is read from a request's body, and calls ended once.
type recordedBody struct {
	io.ReadCloser
	ended func(data []byte, isWhole bool)

	// mu is needed since the transport may go on reading after the handler has returned.
	mu     sync.Mutex
	data   []byte
	isOver bool
}

func (b *recordedBody) Read(into []byte) (int, error) {
	n, err := b.ReadCloser.Read(into)
	b.mu.Lock()
	fits := len(b.data)+n <= MaxMirroredBody
	if fits && !b.isOver {
		b.data = append(b.data, into[:n]...)
	}
	b.mu.Unlock()
	if !fits || err != nil {
		b.end(fits && errors.Is(err, io.EOF))
	}
	return n, err
}

func (b *recordedBody) end(isWhole bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if !b.isOver {
		b.ended(b.data, isWhole)
		b.data, b.isOver = nil, true
	}
}
