package dial

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
)

// TLSConfig reads a Secret's data: a certificate authority in ca.crt, which is trusted as well as the public ones, and a client certificate in tls.crt and tls.key.
// Each key comes from the first Secret that has it, under that name or Flux's older one.
func TLSConfig(secrets ...map[string][]byte) (*tls.Config, error) {
	value := func(names ...string) []byte {
		for _, secret := range secrets {
			for _, name := range names {
				if len(secret[name]) > 0 {
					return secret[name]
				}
			}
		}
		return nil
	}
	config := &tls.Config{}
	if authority := value("ca.crt", "caFile"); authority != nil {
		var err error
		if config.RootCAs, err = x509.SystemCertPool(); err != nil {
			return nil, fmt.Errorf("reading the public certificate authorities: %w", err)
		}
		if !config.RootCAs.AppendCertsFromPEM(authority) {
			return nil, errors.New("ca.crt has no certificate in PEM format")
		}
	}
	if public, private := value("tls.crt", "certFile"), value("tls.key", "keyFile"); public != nil || private != nil {
		certificate, err := tls.X509KeyPair(public, private)
		if err != nil {
			return nil, fmt.Errorf("reading tls.crt and tls.key: %w", err)
		}
		config.Certificates = []tls.Certificate{certificate}
	}
	return config, nil
}
