// Package demoservice is a small HTTP service to release: it says which version
// it is, fails as often as it is told to, and drains before it ends.
package demoservice

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync/atomic"
	"time"
)

const (
	// Image is the image that every sandbox maps to the service, whatever its tag.
	Image = "sandbox.slipway.dev/demo"
	// Command is the subcommand of slipway-sandbox that is the service.
	Command = "demo-service"
)

// Answer is the body of the service's answers.
type Answer struct {
	Version string `json:"version"`
	Pod     string `json:"pod"`
}

// Serve answers until ctx is cancelled. It then reports that it is not ready,
// goes on answering for the drain time, and returns when the last request is done.
func Serve(ctx context.Context, listener net.Listener, config Config, log *slog.Logger) error {
	s := &service{config: config, draining: ctx.Done()}
	mux := http.NewServeMux()
	mux.HandleFunc("/healthz", func(http.ResponseWriter, *http.Request) {})
	mux.HandleFunc("/readyz", s.readiness)
	mux.HandleFunc("/", s.answer)
	server := &http.Server{Handler: mux, ReadHeaderTimeout: 10 * time.Second}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	log.Info("Serving", "version", config.Version, "errorRate", config.ErrorRate, "address", listener.Addr())
	select {
	case err := <-failed:
		return fmt.Errorf("serving: %w", err)
	case <-ctx.Done():
	}

	// A proxy may take a moment to hear that the pod is going.
	log.Info("Draining", "for", config.Drain)
	time.Sleep(config.Drain)
	if err := server.Shutdown(context.WithoutCancel(ctx)); err != nil && !errors.Is(err, net.ErrClosed) {
		return fmt.Errorf("draining: %w", err)
	}
	log.Info("Drained", "requests", s.requests.Load())
	return nil
}

type service struct {
	config   Config
	draining <-chan struct{}
	requests atomic.Int64
}

func (s *service) readiness(w http.ResponseWriter, _ *http.Request) {
	select {
	case <-s.draining:
		http.Error(w, "draining", http.StatusServiceUnavailable)
	default:
	}
}

func (s *service) answer(w http.ResponseWriter, r *http.Request) {
	if text := r.URL.Query().Get("delay"); text != "" {
		delay, err := time.ParseDuration(text)
		if err != nil {
			http.Error(w, "delay must be a duration such as 2s", http.StatusBadRequest)
			return
		}
		select {
		case <-r.Context().Done():
			return
		case <-time.After(delay):
		}
	}
	w.Header().Set("Content-Type", "application/json")
	// Failures are evenly spaced, so that a few requests already show the rate.
	if n := float64(s.requests.Add(1)); int64(n*s.config.ErrorRate) > int64((n-1)*s.config.ErrorRate) {
		w.WriteHeader(http.StatusInternalServerError)
	}
	// It fails only for a client that has gone.
	_ = json.NewEncoder(w).Encode(Answer{Version: s.config.Version, Pod: s.config.Pod})
}
