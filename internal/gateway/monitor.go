package gateway

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"

	"github.com/go-logr/logr"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/slipway/slipway/internal/gateway/proxy"
)

// monitor serves /metrics and /readyz, apart from the traffic.
type monitor struct {
	*http.Server
	address *net.TCPAddr
}

func startMonitor(address netip.AddrPort, registry prometheus.Gatherer, ready func() bool, log logr.Logger) (*monitor, error) {
	socket, err := net.ListenTCP("tcp", net.TCPAddrFromAddrPort(address))
	if err != nil {
		return nil, fmt.Errorf("opening the address for metrics: %w", err)
	}
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(registry, promhttp.HandlerOpts{}))
	mux.HandleFunc("GET /readyz", func(w http.ResponseWriter, _ *http.Request) {
		if !ready() {
			http.Error(w, "not serving", http.StatusServiceUnavailable)
		}
	})
	m := &monitor{Server: &http.Server{Handler: mux, ReadHeaderTimeout: proxy.HeaderTimeout}, address: socket.Addr().(*net.TCPAddr)}
	go func() {
		if err := m.Serve(socket); !errors.Is(err, http.ErrServerClosed) {
			log.Error(err, "Stopped serving metrics")
		}
	}()
	log.Info("Serving metrics", "address", m.address)
	return m, nil
}

// metricsURL is empty if the monitor listens everywhere, and so has no one address to give.
func (m *monitor) metricsURL() string {
	if m.address.IP.IsUnspecified() {
		return ""
	}
	return "http://" + m.address.String() + "/metrics"
}
