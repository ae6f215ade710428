// Package server is the builder: it answers the hub on a Unix socket, and runs each job in a limited child process.
// This process only schedules jobs and caches bytes. It parses nothing that a tenant's server sends.
package server

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"os"
	"time"

	"github.com/go-logr/logr"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/builder"
	"github.com/slipway/slipway/internal/fetch"
	"github.com/slipway/slipway/internal/limited"
)

// The defaults of Options.
const (
	DefaultJobs    = 4
	DefaultMaxSize = 128 << 20
)

const (
	maxFiles = 100_000
	// maxCPUTime is for one child. A job with many builds starts another child when it is used up.
	maxCPUTime = 20 * time.Second
	// maxResponseSize bounds the packages that one call returns, as JSON, and so the hub's memory.
	maxResponseSize = 48 << 20
)

// Options are those of a builder.
type Options struct {
	// Jobs is how many child processes run at once. It is at least 2.
	Jobs int
	// MaxSize is the most bytes that a revision may have when it is unpacked. Half as many may be downloaded.
	MaxSize int64
}

func (o Options) fetchLimits() fetch.Limits {
	return fetch.Limits{Download: o.MaxSize / 2, Unpacked: o.MaxSize, Files: maxFiles}
}

func (o Options) childLimits(timeout time.Duration) limited.Limits {
	return limited.Limits{CPUTime: maxCPUTime, WallTime: timeout, Memory: 256<<20 + 2*o.MaxSize, Output: 4 * maxResponseSize}
}

// Server is a builder.Builder. The program that it is in is its child process too.
type Server struct {
	options Options
	queue   *queue
	cache   *cache
}

// New makes a Server.
func New(options Options) *Server {
	return &Server{options, newQueue(options.Jobs), newCache(maxCacheSize)}
}

// Serve answers on a Unix socket until the context ends. Only this user may connect.
func (s *Server) Serve(ctx context.Context, socket string, logger logr.Logger) error {
	// A builder that was killed has left its socket behind.
	if info, err := os.Lstat(socket); err == nil && info.Mode().Type() == fs.ModeSocket {
		if other, err := new(net.Dialer).DialContext(ctx, "unix", socket); err == nil {
			return errors.Join(fmt.Errorf("another process listens on %s", socket), other.Close())
		}
		_ = os.Remove(socket) // If this fails, so does listening.
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "unix", socket)
	if err != nil {
		return fmt.Errorf("opening the socket: %w", err)
	} else if err := os.Chmod(socket, 0o600); err != nil {
		return errors.Join(fmt.Errorf("restricting the socket: %w", err), listener.Close())
	}
	routes := http.NewServeMux()
	routes.Handle("POST "+builder.ResolvePath, handler(s.Resolve))
	routes.Handle("POST "+builder.BuildPath, handler(func(ctx context.Context, request builder.Request) (builder.Response, error) {
		started := time.Now()
		response, err := s.Build(ctx, request)
		logger.Info("Finished a job", "tenant", request.Source.Tenant, "source", request.Source.Name, "revision", request.Revision.Name(),
			"placements", len(request.Targets), "fetched", err == nil, "took", time.Since(started).Round(time.Millisecond).String())
		return response, err
	}))
	server := &http.Server{Handler: routes, ReadHeaderTimeout: time.Minute, BaseContext: func(net.Listener) context.Context { return ctx }}
	logger.Info("Listening", "socket", socket)
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return fmt.Errorf("serving the socket: %w", err)
	case <-ctx.Done():
		return server.Shutdown(context.WithoutCancel(ctx)) // The jobs have ended with the context, and this waits until their children have.
	}
}

func handler[Request, Response any](call func(context.Context, Request) (Response, error)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request Request
		// Package http notices that the caller has gone only once the body has been read to its end.
		if text, err := io.ReadAll(r.Body); err != nil || json.Unmarshal(text, &request) != nil {
			http.Error(w, "the request is not valid", http.StatusBadRequest)
			return
		}
		var reply builder.Reply[Response]
		var err error
		if reply.Value, err = call(r.Context(), request); err != nil {
			reply.Failure = builder.FailureOf(err, v1alpha1.ReasonBuilderUnavailable)
		}
		_ = json.NewEncoder(w).Encode(reply) // The caller has gone.
	})
}
