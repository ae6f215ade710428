// Package pki issues the certificates of a sandbox. Each cluster has an
// authority of its own, so a credential for one is worthless on another.
package pki

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"net"
	"slices"
	"time"

	"k8s.io/client-go/util/keyutil"
)

const (
	lifetime = 10 * 365 * 24 * time.Hour
	// backdate keeps certificates valid when the clock is stepped back a little.
	backdate = time.Hour
)

// Pair is a certificate and its key, both in PEM.
type Pair struct {
	Cert, Key []byte
}

// Bundle returns the certificate followed by the key.
func (p Pair) Bundle() []byte { return slices.Concat(p.Cert, p.Key) }

// Authority signs certificates.
type Authority struct {
	signer tls.Certificate
}

// NewAuthority makes a self-signed authority, and returns it as a bundle for ParseAuthority.
func NewAuthority(name string) ([]byte, error) {
	pair, err := issue(&x509.Certificate{
		Subject:               pkix.Name{CommonName: name},
		IsCA:                  true,
		BasicConstraintsValid: true,
		KeyUsage:              x509.KeyUsageCertSign,
	}, nil)
	return pair.Bundle(), err
}

// ParseAuthority reads what NewAuthority returned.
func ParseAuthority(bundle []byte) (*Authority, error) {
	signer, err := tls.X509KeyPair(bundle, bundle)
	if err != nil {
		return nil, fmt.Errorf("reading a certificate authority: %w", err)
	}
	return &Authority{signer: signer}, nil
}

// Cert returns the authority's certificate in PEM.
func (a *Authority) Cert() []byte { return encodeCert(a.signer.Leaf.Raw) }

// Client issues the credential of a Kubernetes user.
func (a *Authority) Client(user string, groups ...string) (Pair, error) {
	return issue(&x509.Certificate{
		Subject:     pkix.Name{CommonName: user, Organization: groups},
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth},
	}, &a.signer)
}

// Server issues a serving certificate for a host name and any addresses.
func (a *Authority) Server(host string, addresses ...net.IP) (Pair, error) {
	return issue(&x509.Certificate{
		DNSNames:    []string{host},
		IPAddresses: addresses,
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}, &a.signer)
}

// issue signs the template for a new key; with no signer, by that key itself.
func issue(template *x509.Certificate, signer *tls.Certificate) (Pair, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return Pair{}, fmt.Errorf("generating a key: %w", err)
	}
	template.KeyUsage |= x509.KeyUsageDigitalSignature
	template.NotBefore = time.Now().Add(-backdate)
	template.NotAfter = template.NotBefore.Add(lifetime)
	if signer == nil {
		signer = &tls.Certificate{Leaf: template, PrivateKey: key}
	}
	der, err := x509.CreateCertificate(rand.Reader, template, signer.Leaf, key.Public(), signer.PrivateKey)
	if err != nil {
		return Pair{}, fmt.Errorf("signing a certificate: %w", err)
	}
	keyPEM, err := keyutil.MarshalPrivateKeyToPEM(key)
	if err != nil {
		return Pair{}, fmt.Errorf("encoding a key: %w", err)
	}
	return Pair{Cert: encodeCert(der), Key: keyPEM}, nil
}

func encodeCert(der []byte) []byte {
	return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der})
}
