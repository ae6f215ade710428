package dial

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
)

// TLSConfig reads the data of a Source's Secrets: a certificate authority, which is trusted as well as the public ones, and a client certificate.
func TLSConfig(certificates, credentials map[string][]byte) (*tls.Config, error) {
	// Flux has these keys in the Secret of secretRef for Git, and in that of certSecretRef for the rest. The second names are its older ones.
	value := func(names ...string) []byte {
		for _, secret := range []map[string][]byte{certificates, credentials} {
			for _, name := range names {
				if len(secret[name]) > 0 {
					return secret[name]
				}
			}
		}
		return nil
	}
	authority, certificate, key := value("ca.crt", "caFile"), value("tls.crt", "certFile"), value("tls.key", "keyFile")
	config := &tls.Config{}
	if authority != nil {
		var err error
		if config.RootCAs, err = x509.SystemCertPool(); err != nil {
			return nil, fmt.Errorf("reading the public certificate authorities: %w", err)
		} else if !config.RootCAs.AppendCertsFromPEM(authority) {
			return nil, errors.New("ca.crt has no certificate in PEM format")
		}
	}
	if certificate != nil || key != nil {
		pair, err := tls.X509KeyPair(certificate, key)
		if err != nil {
			return nil, errors.New("tls.crt and tls.key are not a certificate and its key in PEM format")
		}
		config.Certificates = []tls.Certificate{pair}
	}
	return config, nil
}
