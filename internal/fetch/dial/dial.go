// Package dial makes the connections to servers that a tenant names. It checks each address after the name is resolved,
// so neither a redirect nor a DNS record can lead past the check.
package dial

import (
	"crypto/tls"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"syscall"
	"time"
)

// timeout is how long a server has to accept a connection, and again to finish a TLS handshake.
const timeout = 10 * time.Second

// RefusedError is the error of a connection that was not attempted.
type RefusedError struct {
	Address netip.Addr
	// IsPrivate means that the Tenant's allowPrivateSources would allow the address.
	IsPrivate bool
}

func (e *RefusedError) Error() string {
	if e.IsPrivate {
		return fmt.Sprintf("%s is a private or loopback address, which needs allowPrivateSources on the Tenant", e.Address)
	}
	return fmt.Sprintf("%s is a link-local, metadata, multicast or unspecified address, which is never allowed", e.Address)
}

// Check returns a *RefusedError unless a tenant may connect to the address.
func Check(address netip.Addr, allowPrivate bool) error {
	target := innerIPv4(address.WithZone("").Unmap())
	switch {
	case !target.IsGlobalUnicast() && !target.IsLoopback(),
		// "This network", and the metadata services of Alibaba Cloud, Azure, Oracle Cloud, AWS and Google Cloud that are not link-local.
		within(target, "0.0.0.0/8", "100.100.100.200/32", "168.63.129.16/32", "192.0.0.192/32", "fd00:ec2::/32", "fd20:ce::254/128"):
		return &RefusedError{Address: address}
	case allowPrivate:
		return nil
	case target.IsPrivate(), target.IsLoopback(),
		// The internet does not route these, and clusters use several of them for pods and Services.
		within(target, "100.64.0.0/10", "192.0.0.0/24", "192.0.2.0/24", "198.18.0.0/15", "198.51.100.0/24", "203.0.113.0/24", "240.0.0.0/4", "2001::/32", "2001:db8::/32"),
		target.Is6() && !within(target, "2000::/3"):
		return &RefusedError{Address: address, IsPrivate: true}
	}
	return nil
}

// innerIPv4 returns the address that a NAT64 or 6to4 gateway would connect to, or else the address itself.
func innerIPv4(address netip.Addr) netip.Addr {
	switch raw := address.As16(); {
	case within(address, "64:ff9b::/96"):
		return netip.AddrFrom4([4]byte(raw[12:]))
	case within(address, "2002::/16"):
		return netip.AddrFrom4([4]byte(raw[2:6]))
	}
	return address
}

func within(address netip.Addr, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return netip.MustParsePrefix(prefix).Contains(address) })
}

// Dialer connects only to addresses that pass Check.
func Dialer(allowPrivate bool) *net.Dialer {
	return &net.Dialer{Timeout: timeout, Control: func(_, address string, _ syscall.RawConn) error {
		parsed, err := netip.ParseAddrPort(address)
		if err != nil {
			return fmt.Errorf("checking the address: %w", err)
		}
		return Check(parsed.Addr(), allowPrivate)
	}}
}

// Transport connects with Dialer. config may be nil.
func Transport(allowPrivate bool, config *tls.Config) *http.Transport {
	return Over(Dialer(allowPrivate), config)
}

// Over connects with a dialer. It uses no proxy, since a proxy would resolve names past the dialer's check. config may be nil.
func Over(dialer *net.Dialer, config *tls.Config) *http.Transport {
	return &http.Transport{
		DialContext:            dialer.DialContext,
		TLSClientConfig:        config,
		TLSHandshakeTimeout:    timeout,
		IdleConnTimeout:        time.Minute,
		MaxResponseHeaderBytes: 1 << 20,
	}
}
