package proxy

import (
	"net"
	"net/http"
	"time"

	"github.com/slipway/slipway/internal/gateway/table"
)

const (
	maxIdlePerBackend = 256
	// backendIdleTimeout is shorter than most servers' own, so that a server seldom closes a connection just as it is reused.
	backendIdleTimeout     = 4 * time.Second
	maxResponseHeaderBytes = 1 << 20
)

// transports hold the connections to backends.
type transports map[transportKind]transport

type transport interface {
	http.RoundTripper
	CloseIdleConnections()
}

type transportKind struct {
	isHTTP2 bool
	// isTimed gives a backend DefaultTimeout to start its response.
	isTimed bool
}

func newTransports() transports {
	all := transports{}
	for _, kind := range []transportKind{{false, false}, {false, true}, {true, false}, {true, true}} {
		made := &http.Transport{
			DialContext:            (&net.Dialer{Timeout: ConnectTimeout}).DialContext,
			MaxIdleConnsPerHost:    maxIdlePerBackend,
			IdleConnTimeout:        backendIdleTimeout,
			MaxResponseHeaderBytes: maxResponseHeaderBytes,
			DisableCompression:     true,
		}
		if kind.isTimed {
			made.ResponseHeaderTimeout = DefaultTimeout
		}
		if all[kind] = (&inline{Transport: made, idle: map[string][]*backendConnection{}}); kind.isHTTP2 {
			all[kind] = made
			made.Protocols = &http.Protocols{}
			made.Protocols.SetUnencryptedHTTP2(true)
			// All calls to a pod share a connection, so one that is lost without a word must be found.
			made.HTTP2 = &http.HTTP2Config{SendPingTimeout: 5 * time.Minute}
		}
	}
	return all
}

func (t transports) choose(backend *table.Backend, isTimed bool) transport {
	return t[transportKind{backend.IsHTTP2, isTimed}]
}

func (t transports) closeIdle() {
	for _, one := range t {
		one.CloseIdleConnections()
	}
}
