package fetchtest

import (
	"encoding/pem"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

// Server is an HTTPS server that records its requests.
type Server struct {
	// URL is https://HOST:PORT. CA is for the key ca.crt, and is the same for all Servers.
	URL string
	CA  []byte

	connections atomic.Int64
	mutex       sync.Mutex
	requests    []Request
	intercept   func(http.ResponseWriter, *http.Request) bool
}

// Request is what a Server was asked.
type Request struct{ Method, Path, Authorization string }

// Serve starts a Server, which ends with the test.
func Serve(t testing.TB, handler http.Handler) *Server {
	s := &Server{}
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mutex.Lock()
		s.requests = append(s.requests, Request{r.Method, r.URL.Path, r.Header.Get("Authorization")})
		intercept := s.intercept
		s.mutex.Unlock()
		if intercept == nil || !intercept(w, r) {
			handler.ServeHTTP(w, r)
		}
	}))
	server.Config.ErrorLog = log.New(io.Discard, "", 0) // Tests make handshakes fail on purpose.
	server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			s.connections.Add(1)
		}
	}
	server.StartTLS()
	t.Cleanup(server.Close)
	s.URL, s.CA = server.URL, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	return s
}

// Host is HOST:PORT.
func (s *Server) Host() string { return strings.TrimPrefix(s.URL, "https://") }

// Intercept has a function see each request first, and return whether it has answered. nil ends that.
func (s *Server) Intercept(answer func(http.ResponseWriter, *http.Request) bool) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.intercept = answer
}

// RequireLogin intercepts the requests that lack this login.
func (s *Server) RequireLogin(username, password string) {
	s.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
		if gotUsername, gotPassword, _ := r.BasicAuth(); gotUsername == username && gotPassword == password {
			return false
		}
		w.Header().Set("WWW-Authenticate", `Basic realm="test"`)
		w.WriteHeader(http.StatusUnauthorized)
		return true
	})
}

// Requests returns the requests so far whose path has a text.
func (s *Server) Requests(inPath string) []Request {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.DeleteFunc(slices.Clone(s.requests), func(r Request) bool { return !strings.Contains(r.Path, inPath) })
}

// Connections is how many it has accepted.
func (s *Server) Connections() int { return int(s.connections.Load()) }
