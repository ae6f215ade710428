package fetch

import (
	"cmp"
	"crypto/tls"
	"net/http"
	"net/url"
	"strings"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/builder"
	"github.com/slipway/slipway/internal/fetch/dial"
	"github.com/slipway/slipway/internal/fetch/download"
)

// transports returns the transport for the Source's own server, which has its client certificate, and the one for all others.
func (f *Fetcher) transports() (own, others http.RoundTripper, err error) {
	// Flux has these keys in the Secret of secretRef for Git, and in that of certSecretRef for the rest.
	config, err := dial.TLSConfig(f.source.Certificates, f.source.Credentials)
	if err != nil {
		return nil, nil, builder.FailureOf(err, v1alpha1.ReasonSecretInvalid)
	} else if f.source.Spec.CertSecretRef != nil && config.RootCAs == nil && config.Certificates == nil {
		return nil, nil, invalidSecret("the Secret of spec.certSecretRef has neither ca.crt, nor tls.crt and tls.key")
	}
	return guarded{dial.Over(f.dialer, config), f}, guarded{dial.Over(f.dialer, &tls.Config{RootCAs: config.RootCAs}), f}, nil
}

// guarded refuses plain HTTP unless the Source allows it, and counts what is downloaded.
type guarded struct {
	transport *http.Transport
	fetcher   *Fetcher
}

func (g guarded) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.URL.Scheme != "https" && !g.fetcher.source.Spec.Insecure {
		return nil, builder.Failf(v1alpha1.ReasonAddressRefused, "%s://%s is not HTTPS, and the Source does not have insecure: true", request.URL.Scheme, request.URL.Host)
	}
	response, err := g.transport.RoundTrip(request)
	if err == nil {
		response.Body = counted{response.Body, g.fetcher}
	}
	return response, err
}

// httpClient has the Source's credentials, for the server of an http:// or https:// URL.
func (f *Fetcher) httpClient(location string) (client download.Client, err error) {
	client.Origin, err = url.Parse(location)
	if err != nil || client.Origin.User != nil || client.Origin.Host == "" || client.Origin.Scheme != "https" && client.Origin.Scheme != "http" {
		return client, notFound("the URL is invalid, or holds credentials")
	}
	username, password, token := f.credential("username"), f.credential("password"), f.credential("bearerToken")
	switch {
	case token != "" && password != "":
		return client, invalidSecret("the Secret of spec.secretRef has both a password and a bearerToken; keep one")
	case token != "":
		client.Authorization = "Bearer " + token
	case (username == "") != (password == ""):
		return client, invalidSecret("the Secret of spec.secretRef needs both username and password")
	case f.source.Spec.SecretRef != nil && username == "" && !f.hasCertificates():
		return client, invalidSecret("the Secret of spec.secretRef has neither username and password, nor bearerToken, nor certificates")
	default:
		client.Authorization = download.Basic(username, password)
	}
	client.Own, client.Others, err = f.transports()
	return client, err
}

func (f *Fetcher) hasCertificates() bool {
	return cmp.Or(f.credential("ca.crt"), f.credential("caFile"), f.credential("tls.crt"), f.credential("certFile")) != ""
}

// credential drops the line break that a value has if it came from a file, or from echo.
func (f *Fetcher) credential(key string) string {
	return strings.TrimRight(string(f.source.Credentials[key]), "\r\n")
}
