package proxy

import (
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/slipway/slipway/internal/gateway/table"
)

// metrics are labelled only with names from the table, so clients cannot make them grow.
type metrics struct {
	requests *prometheus.CounterVec
	latency  *prometheus.HistogramVec
	// known are the series that the current table can have.
	known sets.Set[series]
}

type series struct{ route, backend string }

func label(key types.NamespacedName) string {
	if key.Name == "" {
		return ""
	}
	return key.String()
}

func newMetrics(registry prometheus.Registerer) *metrics {
	m := &metrics{
		requests: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "slipway_gateway_requests_total",
			Help: "Requests answered. backend is empty for those that a plugin or filter answered, and route too for those that matched none.",
		}, []string{"route", "backend", "status"}),
		latency: prometheus.NewHistogramVec(prometheus.HistogramOpts{
			Name:    "slipway_gateway_request_duration_seconds",
			Help:    "Time from the arrival of a request's headers until those of its response were ready.",
			Buckets: []float64{.001, .0025, .005, .01, .025, .05, .1, .25, .5, 1, 2.5, 5, 10, 30, 60},
		}, []string{"route", "backend"}),
	}
	registry.MustRegister(m.requests, m.latency)
	return m
}

// record counts a request against its backend only if the request was forwarded.
func (m *metrics) record(c *call) {
	status, backend := c.status, types.NamespacedName{}
	if c.forwarded {
		backend = c.Service
	}
	if c.isGRPC && c.response != nil {
		status = outcomeOf(c.Request.Context(), c.response)
	}
	if status != 0 {
		m.count(c.Route, backend, status, c.answeredAt.Sub(c.Now))
	}
}

func (m *metrics) count(route, backend types.NamespacedName, status int, took time.Duration) {
	of := series{label(route), label(backend)}
	m.requests.WithLabelValues(of.route, of.backend, strconv.Itoa(status)).Inc()
	m.latency.WithLabelValues(of.route, of.backend).Observe(took.Seconds())
}

// keepOnly forgets the series of routes and backends that have left the table.
func (m *metrics) keepOnly(next *config) {
	known := sets.New[series]()
	for rule, split := range next.splits {
		known.Insert(series{route: label(rule.route)})
		for _, backend := range table.WithMirrors(split.backends) {
			known.Insert(series{label(rule.route), label(backend.Service)})
		}
	}
	for gone := range m.known.Difference(known) {
		labels := prometheus.Labels{"route": gone.route, "backend": gone.backend}
		m.requests.DeletePartialMatch(labels)
		m.latency.DeletePartialMatch(labels)
	}
	m.known = known
}
