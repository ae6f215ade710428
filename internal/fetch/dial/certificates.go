package dial

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
)

// TLSConfig reads a Secret's data: a certificate authority in ca.crt, which is trusted as well as the public ones, and a client certificate in tls.crt and tls.key.
func TLSConfig(secret map[string][]byte) (*tls.Config, error) {
	config := &tls.Config{}
	if authority := secret["ca.crt"]; len(authority) > 0 {
		var err error
		if config.RootCAs, err = x509.SystemCertPool(); err != nil {
			return nil, fmt.Errorf("reading the public certificate authorities: %w", err)
		}
		if !config.RootCAs.AppendCertsFromPEM(authority) {
			return nil, errors.New("ca.crt has no certificate in PEM format")
		}
	}
	if len(secret["tls.crt"])+len(secret["tls.key"]) > 0 {
		certificate, err := tls.X509KeyPair(secret["tls.crt"], secret["tls.key"])
		if err != nil {
			return nil, fmt.Errorf("reading tls.crt and tls.key: %w", err)
		}
		config.Certificates = []tls.Certificate{certificate}
	}
	return config, nil
}
