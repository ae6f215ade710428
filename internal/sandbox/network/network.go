// Package network is the address plan of a simulated cluster. None of these
// addresses is ever bound or dialled. They are not loopback addresses because
// EndpointSlices refuse those.
package network

import "net/netip"

// NodeIP is the address of a member's node, and of the pods on its host network.
const NodeIP = "10.240.0.2"

// Services is the range of cluster IPs.
func Services() netip.Prefix { return netip.MustParsePrefix("10.96.0.0/16") }

// Pods is the range of pod IPs.
func Pods() netip.Prefix { return netip.MustParsePrefix("10.244.0.0/16") }

// LoadBalancer returns the external address of the Service with a cluster IP.
// It lies in 198.18.0.0/16, which is reserved for tests, and is as unique as the
// cluster IP, so nothing has to be allocated.
func LoadBalancer(clusterIP netip.Addr) netip.Addr {
	bytes := clusterIP.As16()
	return netip.AddrFrom4([4]byte{198, 18, bytes[14], bytes[15]})
}
