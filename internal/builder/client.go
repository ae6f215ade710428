package builder

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net"
	"net/http"

	"github.com/slipway/slipway/api/v1alpha1"
)

// The paths to which the client posts JSON. The hub and its builder run the same image, so they need no version.
const (
	ResolvePath = "/resolve"
	BuildPath   = "/build"
)

// Reply is the body of the builder's answer.
type Reply[T any] struct {
	Value   T
	Failure *Failure
}

type client struct{ http *http.Client }

// NewClient returns the Builder that listens on a Unix socket. It connects for each call, so the builder may start later.
func NewClient(socket string) Builder {
	return client{&http.Client{Transport: &http.Transport{
		DisableKeepAlives: true,
		DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, "unix", socket)
		},
	}}}
}

func (c client) Resolve(ctx context.Context, source Source) (Revision, error) {
	return call[Revision](ctx, c, ResolvePath, source)
}

func (c client) Build(ctx context.Context, request Request) (Response, error) {
	return call[Response](ctx, c, BuildPath, request)
}

func call[T any](ctx context.Context, c client, path string, request any) (T, error) {
	var reply Reply[T]
	switch err := c.post(ctx, path, request, &reply); {
	case err != nil && ctx.Err() != nil:
		return reply.Value, context.Cause(ctx)
	case err != nil:
		return reply.Value, Failf(v1alpha1.ReasonBuilderUnavailable, "calling the builder: %v", err)
	case reply.Failure != nil:
		return reply.Value, reply.Failure
	}
	return reply.Value, nil
}

func (c client) post(ctx context.Context, path string, body, reply any) error {
	text, err := json.Marshal(body)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, "http://builder"+path, bytes.NewReader(text))
	if err != nil {
		return err
	}
	response, err := c.http.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close() //nolint:errcheck // It was only read.
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("it answered %s", response.Status)
	}
	return json.NewDecoder(response.Body).Decode(reply)
}
