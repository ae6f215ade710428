// Package proxy is the built-in data plane. It serves one routing table at a
// time; a request finishes under the table that it began with.
package proxy

import (
	"cmp"
	"io"
	"log"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-logr/logr"
	"github.com/prometheus/client_golang/prometheus"
	"golang.org/x/sync/semaphore"
	"golang.org/x/time/rate"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/clock"

	"github.com/slipway/slipway/internal/gateway/plugin"
	"github.com/slipway/slipway/internal/gateway/table"
)

// The limits that docs/concepts/gateway.md states.
const (
	MaxHeaderBytes    = 32 << 10
	HeaderTimeout     = 10 * time.Second
	UploadPause       = 60 * time.Second
	IdleTimeout       = 75 * time.Second
	ConnectTimeout    = 5 * time.Second
	DefaultTimeout    = 60 * time.Second
	DrainTimeout      = 25 * time.Second
	MaxRateIdentities = 100_000
	MaxMirrored       = 256
	MaxMirroredBody   = 128 << 10
)

// Destination is a port of a Service.
type Destination struct {
	Service types.NamespacedName
	Port    int32
}

// DestinationOf is where a backend's requests go.
func DestinationOf(backend *table.Backend) Destination {
	return Destination{Service: backend.Service, Port: backend.Port.Port}
}

// Endpoints are the addresses that are ready for each destination.
type Endpoints map[Destination][]netip.AddrPort

// Options configure a Proxy.
type Options struct {
	// Address is where listeners are opened.
	Address netip.Addr
	Clock   clock.PassiveClock
	Metrics prometheus.Registerer
	Log     logr.Logger
}

// Proxy serves the listeners of a table.
type Proxy struct {
	Options
	current    atomic.Pointer[config]
	counters   *plugin.Counters
	bodies     *plugin.Buffers
	metrics    *metrics
	transports transports
	// mirrored counts the requests whose copies are in flight.
	mirrored *semaphore.Weighted
	buffers  bufferPool
	// discardLog is for ReverseProxy, which only logs that a client or backend disconnected.
	discardLog *log.Logger
	// failures keeps a broken backend from flooding the log.
	failures rate.Sometimes

	mu       sync.Mutex
	ports    map[int32]*port
	closed   bool
	draining sync.WaitGroup
}

// New makes a proxy that listens nowhere until it is given a table.
func New(options Options) *Proxy {
	p := &Proxy{
		Options: options, bodies: plugin.NewBuffers(), counters: plugin.NewCounters(MaxRateIdentities), metrics: newMetrics(options.Metrics),
		transports: newTransports(), mirrored: semaphore.NewWeighted(MaxMirrored), failures: rate.Sometimes{Interval: time.Second}, ports: map[int32]*port{},
		discardLog: log.New(io.Discard, "", 0),
	}
	p.current.Store(&config{})
	return p
}

// Load serves a table from now on. It returns the error for each port that could not be opened, and the next Load retries those ports.
func (p *Proxy) Load(routing *table.Table, endpoints Endpoints) (unavailable map[int32]string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		return nil
	}
	next := newConfig(routing, endpoints, p.current.Load())
	p.current.Store(next)
	p.metrics.keepOnly(next)
	return p.adjustPorts(next)
}

// Close stops listening at once. The function that it returns waits for the
// requests in flight, which have DrainTimeout to finish.
func (p *Proxy) Close() (wait func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.closed = true
	for number := range p.ports {
		p.closePort(number)
	}
	return func() {
		p.draining.Wait()
		p.transports.closeIdle()
	}
}

// config is a table, with the state for load balancing.
type config struct {
	listeners map[int32][]*table.Listener
	plugins   plugin.Bindings
	splits    map[ruleKey]*split
	pools     map[Destination]*pool
}

type ruleKey struct {
	route types.NamespacedName
	index int
}

func keyOf(rule *table.Rule) ruleKey { return ruleKey{rule.Route, rule.Index} }

// newConfig keeps the previous round-robin counters, so that frequent loads do not distort the weights.
func newConfig(routing *table.Table, endpoints Endpoints, last *config) *config {
	c := &config{listeners: map[int32][]*table.Listener{}, plugins: routing.Plugins, splits: map[ruleKey]*split{}, pools: map[Destination]*pool{}}
	for _, listener := range routing.Builtin.Listeners {
		c.listeners[listener.Socket] = append(c.listeners[listener.Socket], listener)
		for _, entry := range listener.Entries {
			if key := keyOf(entry.Rule); c.splits[key] == nil {
				c.splits[key] = newSplit(entry.Rule.Backends, last.splits[key])
			}
		}
	}
	for destination, addresses := range endpoints {
		if len(addresses) > 0 {
			previous := cmp.Or(last.pools[destination], &pool{counter: &atomic.Uint64{}})
			c.pools[destination] = &pool{addresses, previous.counter}
		}
	}
	return c
}
