package provider

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"syscall"
	"time"

	"github.com/slipway/slipway/api/v1alpha1"
)

var errLinkLocal = errors.New("link-local addresses are refused")

// Transports carry the providers' requests. Deadlines, redirects and the size
// of answers are limited by the caller, so the limits hold for any transport.
type Transports struct {
	Verified http.RoundTripper
	// WithTLS makes a transport for one request of a metric that has its own TLS settings. If it is nil, those use Verified too.
	WithTLS func(*tls.Config) http.RoundTripper
}

// transportFor fails with a *providerError that quotes no key.
func (t Transports) transportFor(access v1alpha1.MetricAccess) (http.RoundTripper, error) {
	if t.WithTLS == nil || !access.Insecure && access.TLS == (v1alpha1.MetricTLS{}) {
		return t.Verified, nil
	}
	config := &tls.Config{MinVersion: tls.VersionTLS12, InsecureSkipVerify: access.Insecure}
	if access.TLS.CA != "" {
		var err error
		if config.RootCAs, err = x509.SystemCertPool(); err != nil {
			return nil, &providerError{"the public certificate authorities cannot be read", err.Error()}
		}
		if !config.RootCAs.AppendCertsFromPEM([]byte(access.TLS.CA)) {
			return nil, &providerError{summary: "tls.ca has no certificate in PEM"}
		}
	}
	if access.TLS.Cert != "" || access.TLS.Key != "" {
		pair, err := tls.X509KeyPair([]byte(access.TLS.Cert), []byte(access.TLS.Key))
		if err != nil {
			return nil, &providerError{summary: "tls.cert and tls.key are not a certificate and its key in PEM"}
		}
		config.Certificates = []tls.Certificate{pair}
	}
	return t.WithTLS(config), nil
}

// NewTransports returns transports for the real network. They use no proxy, which would hide the address from CheckAddress.
func NewTransports() Transports {
	dialer := &net.Dialer{Timeout: 10 * time.Second, Control: func(_, address string, _ syscall.RawConn) error { return CheckAddress(address) }}
	transport := func(config *tls.Config) *http.Transport {
		return &http.Transport{
			DialContext:            dialer.DialContext,
			TLSClientConfig:        config,
			TLSHandshakeTimeout:    10 * time.Second,
			ForceAttemptHTTP2:      true,
			MaxIdleConns:           64,
			IdleConnTimeout:        time.Minute,
			MaxResponseHeaderBytes: 64 << 10,
		}
	}
	return Transports{Verified: transport(&tls.Config{MinVersion: tls.VersionTLS12}), WithTLS: func(config *tls.Config) http.RoundTripper {
		once := transport(config)
		once.DisableKeepAlives = true
		return once
	}}
}

// CheckAddress refuses an IP and port that is link-local, where clouds hand
// out a node's credentials. It sees what a name has resolved to.
func CheckAddress(address string) error {
	parsed, err := netip.ParseAddrPort(address)
	if err != nil {
		return fmt.Errorf("checking the address: %w", err)
	}
	if ip := parsed.Addr().Unmap(); ip.IsLinkLocalUnicast() || ip.IsLinkLocalMulticast() {
		return errLinkLocal
	}
	return nil
}
