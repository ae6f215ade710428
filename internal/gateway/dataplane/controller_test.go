package dataplane

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"testing"

	"github.com/go-logr/logr"
	"github.com/prometheus/client_golang/prometheus"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/slipway/slipway/internal/controller/wiring"
	"github.com/slipway/slipway/internal/gateway/gatewaytest"
	"github.com/slipway/slipway/internal/gateway/latest"
	"github.com/slipway/slipway/internal/gateway/proxy"
	"github.com/slipway/slipway/internal/gateway/table"
	"github.com/slipway/slipway/internal/verify"
)

func TestOnlyVersionsThatGatewayAPI14ServesAreWatched(t *testing.T) {
	var watched []string
	for _, watch := range Controller(wiring.Environment{}, table.SharedAddress, EndpointSlices(), nil, nil).Watches {
		kinds, _, err := wiring.NewScheme().ObjectKinds(watch.Kind)
		if verify.NoError(t, err); kinds[0].Group == "gateway.networking.k8s.io" {
			watched = append(watched, kinds[0].Version+" "+kinds[0].Kind)
		}
	}
	verify.Equal(t, "the kinds", watched, []string{"v1 GatewayClass", "v1 Gateway", "v1 HTTPRoute", "v1 GRPCRoute", "v1beta1 ReferenceGrant"})
}

// An API server refuses loopback addresses in an EndpointSlice, so a fake client stands for the cache.
func TestRequestsReachTheAddressesInTheirServicesSlices(t *testing.T) {
	slice := func(namespace, service string) client.Object {
		backend := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, namespace+"/"+service) }))
		t.Cleanup(backend.Close)
		return verify.YAML[*discoveryv1.EndpointSlice](t, fmt.Sprintf(
			"{metadata: {namespace: %s, name: %s-1, labels: {kubernetes.io/service-name: %[2]s}}, ports: [{port: %d}], endpoints: [{addresses: [127.0.0.1]}]}",
			namespace, service, netip.MustParseAddrPort(backend.Listener.Addr().String()).Port()))
	}
	port := gatewaytest.FreePort(t)
	objects := gatewaytest.Objects(t, gatewaytest.Class, "Service a", gatewaytest.Route("web", gatewaytest.To("a")),
		fmt.Sprintf("Gateway edge {spec: {gatewayClassName: slipway, listeners: [{name: http, protocol: HTTP, port: %d}]}}", port))
	index := EndpointSlices().indexes[0]
	cache := fake.NewClientBuilder().WithScheme(wiring.NewScheme()).WithIndex(index.Kind, index.Name, index.Values).
		WithObjects(&objects.Classes[0], &objects.Gateways[0], &objects.Routes[0], &objects.Services[0], slice("shop", "a"), slice("shop", "b"), slice("other", "a")).Build()

	server := proxy.New(proxy.Options{Address: netip.MustParseAddr("127.0.0.1"), Clock: clock.RealClock{}, Metrics: prometheus.NewRegistry(), Log: logr.Discard()})
	t.Cleanup(func() { server.Close()() })
	controller := Controller(wiring.Environment{API: wiring.API{Client: cache}}, table.SharedAddress, EndpointSlices(), server, &latest.Value[Served]{})
	_, err := controller.Reconciler.Reconcile(t.Context(), reconcile.Request{})
	verify.NoError(t, err)
	for range 3 {
		response, err := http.Get(fmt.Sprint("http://127.0.0.1:", port))
		verify.NoError(t, err)
		if body, err := io.ReadAll(response.Body); err != nil || response.Body.Close() != nil || string(body) != "shop/a" {
			t.Errorf("got %q, %v", body, err)
		}
	}
}
