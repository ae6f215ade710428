package standin

import "testing"

// route opens no connection, so it can be asked about any address.
func TestOnlyLoopbackIsDialled(t *testing.T) {
	for address, want := range map[string]destination{
		"127.0.0.1:8443":            toLoopback,
		"127.8.0.1:8443":            toLoopback,
		"[::1]:8443":                toLoopback,
		"LocalHost:8443":            toLoopback,
		"10.96.3.4:443":             toStandIn,
		"10.244.0.7:443":            nowhere,
		"10.240.0.2:10250":          toNode,
		"10.240.0.2:443":            nowhere,
		"0.0.0.0:443":               nowhere,
		"hook.invalid:443":          nowhere,
		"localhost.example.test:80": nowhere,
		"127.0.0.1":                 nowhere,
	} {
		if got := route(address); got != want {
			t.Errorf("route(%q) = %d, want %d", address, got, want)
		}
	}
}
