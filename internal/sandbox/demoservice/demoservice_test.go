package demoservice_test

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/slipway/slipway/internal/sandbox/demoservice"
)

// pipes is a listener without a network, so that a test's clock can be a fake one.
type pipes struct {
	net.Listener
	incoming chan net.Conn
	closed   chan struct{}
}

func (p pipes) Addr() net.Addr { return &net.TCPAddr{} }
func (p pipes) Close() error   { close(p.closed); return nil }

func (p pipes) Accept() (net.Conn, error) {
	select {
	case connection := <-p.incoming:
		return connection, nil
	case <-p.closed:
		return nil, net.ErrClosed
	}
}

func (p pipes) dial(context.Context, string, string) (net.Conn, error) {
	near, far := net.Pipe()
	select {
	case p.incoming <- far:
		return near, nil
	case <-p.closed:
		return nil, net.ErrClosed
	}
}

// get returns the status, which is zero if there is no answer, and the version.
func (p pipes) get(path string) (int, string) {
	client := http.Client{Transport: &http.Transport{DialContext: p.dial, DisableKeepAlives: true}}
	response, err := client.Get("http://localhost" + path)
	if err != nil {
		return 0, ""
	}
	var answer demoservice.Answer
	if errors.Join(json.NewDecoder(response.Body).Decode(&answer), response.Body.Close()) != nil {
		return response.StatusCode, ""
	}
	return response.StatusCode, answer.Version
}

func TestFailsAtItsRateAndDrains(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		config, err := demoservice.FromEnvironment(func(name string) string {
			return map[string]string{"VERSION": "v2", "ERROR_RATE": "0.25", "DRAIN": "5s"}[name]
		})
		if err != nil {
			t.Fatal(err)
		}
		ctx, terminate := context.WithCancel(t.Context())
		service, ended := pipes{incoming: make(chan net.Conn), closed: make(chan struct{})}, make(chan error)
		go func() { ended <- demoservice.Serve(ctx, service, config, slog.New(slog.DiscardHandler)) }()
		expect := func(path string, want int) {
			t.Helper()
			if got, _ := service.get(path); got != want {
				t.Errorf("%s: got status %d, want %d", path, got, want)
			}
		}

		seen := map[int]int{}
		for range 100 {
			if status, version := service.get("/"); version == "v2" {
				seen[status]++
			}
		}
		if seen[http.StatusOK] != 75 || seen[http.StatusInternalServerError] != 25 {
			t.Errorf("the statuses are %v", seen)
		}
		expect("/readyz", http.StatusOK)

		terminate()
		expect("/readyz", http.StatusServiceUnavailable)
		expect("/healthz", http.StatusOK)
		expect("/?delay=1m", http.StatusOK)
		if err := <-ended; err != nil {
			t.Error(err)
		}
		expect("/", 0)
	})
}

func TestBadEnvironmentIsNamed(t *testing.T) {
	for _, variable := range []string{"POD_IP=0.0.0.0", "PORT=http", "ERROR_RATE=1.5", "ERROR_RATE=NaN", "DRAIN=5"} {
		bad, value, _ := strings.Cut(variable, "=")
		_, err := demoservice.FromEnvironment(func(name string) string { return map[string]string{bad: value}[name] })
		if err == nil || !strings.HasPrefix(err.Error(), bad) {
			t.Errorf("%s: got %v", variable, err)
		}
	}
}
