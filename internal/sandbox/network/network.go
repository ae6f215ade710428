// Package network is the address plan of a cluster. Only the addresses of
// Processes are ever bound or dialled. The others are not loopback addresses
// because EndpointSlices refuse those.
package network

import "net/netip"

// NodeIP is the address of a member's node, and of the pods on its host network.
const NodeIP = "10.240.0.2"

// NodePort is where the API server calls the node, as it would a kubelet.
const NodePort = 10250

// Services is the range of cluster IPs.
func Services() netip.Prefix { return netip.MustParsePrefix("10.96.0.0/16") }

// Pods is the range of the IPs of simulated pods.
func Pods() netip.Prefix { return netip.MustParsePrefix("10.244.0.0/16") }

// Processes is the range of the IPs of pods with processes, for the member whose
// API server has the given port. No two running members have the same port, even in
// different sandboxes, so their ranges differ too, if their ports are less than 16,384 apart.
func Processes(apiServerPort int) netip.Prefix {
	const hostBits = 10
	first := apiServerPort << hostBits
	return netip.PrefixFrom(netip.AddrFrom4([4]byte{127, byte(first >> 16), byte(first >> 8), 0}), 32-hostBits)
}

// LoadBalancer returns the external address of the Service with a cluster IP.
// It lies in 198.18.0.0/16, which is reserved for tests, and is as unique as the
// cluster IP, so nothing has to be allocated.
func LoadBalancer(clusterIP netip.Addr) netip.Addr {
	bytes := clusterIP.As16()
	return netip.AddrFrom4([4]byte{198, 18, bytes[14], bytes[15]})
}
