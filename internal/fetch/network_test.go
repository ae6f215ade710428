package fetch_test

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"syscall"
	"testing"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/fetch/dial"
	"github.com/slipway/slipway/internal/fetch/fetchtest"
	"github.com/slipway/slipway/internal/verify"
)

// withOnlyPublic treats one of the test's servers as public, for a tenant that may reach no private address, such as its other servers.
func (s source) withOnlyPublic(public *fetchtest.Server) source {
	s.dialer = dial.Dialer(false)
	check := s.dialer.Control
	s.dialer.Control = func(network, address string, connection syscall.RawConn) error {
		if address == public.Host() {
			return nil
		}
		return check(network, address, connection)
	}
	return s
}

// redirect sends the requests whose path has a text to the same path on another server.
func redirect(from *fetchtest.Server, inPath, to string) {
	from.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
		matches := strings.Contains(r.URL.Path, inPath)
		if matches {
			http.Redirect(w, r, to+r.URL.RequestURI(), http.StatusTemporaryRedirect)
		}
		return matches
	})
}

func gotNoCredentials(t *testing.T, server *fetchtest.Server) {
	t.Helper()
	if len(server.Requests("")) == 0 {
		t.Error("the other server got no request")
	}
	for _, request := range server.Requests("") {
		if request.Authorization != "" {
			t.Errorf("another server got credentials for %s", request.Path)
		}
	}
}

func TestAForbiddenServerGetsNoConnection(t *testing.T) {
	t.Parallel()
	forbidden, public := fetchtest.Serve(t, http.NotFoundHandler()), newHelmRepository(t)
	refused := func(t *testing.T, s source, public *fetchtest.Server) {
		t.Helper()
		s.withOnlyPublic(public).fails(t, v1alpha1.ReasonAddressRefused, "needs allowPrivateSources")
		verify.Equal(t, "connections", forbidden.Connections(), 0)
	}
	for _, host := range []string{forbidden.Host(), strings.Replace(forbidden.Host(), "127.0.0.1", "localhost", 1)} {
		for _, spec := range []string{"git: {url: 'https://%s/a'}", "oci: {url: 'oci://%s/a'}", "helm: {url: 'https://%s', chart: a}", "helm: {url: 'oci://%s', chart: a}"} {
			refused(t, sourceOf(t, forbidden, fmt.Sprintf(spec, host)), public.Server)
		}
	}
	public.list(t, forbidden.URL+"/1.0.0")
	refused(t, public.source(t, ""), public.Server)
	public.index.Store("entries: {shop: [{version: 1.0.0, urls: ['oci://" + forbidden.Host() + "/shop:1.0.0']}]}")
	refused(t, public.source(t, ""), public.Server)
	redirect(public.Server, "", forbidden.URL)
	refused(t, public.source(t, ""), public.Server)
	refused(t, sourceOf(t, forbidden, "git: {url: "+public.URL+"/a}"), public.Server)

	t.Run("SSH", func(t *testing.T) {
		key := fetchtest.NewSSHKey(t, "ed25519", "")
		refused(t, sourceOf(t, nil, "git: {url: 'ssh://"+forbidden.Host()+"/a'}").with(secret{"identity": key.Private, "known_hosts": append([]byte("* "), key.Public...)}), public.Server)
	})
	t.Run("a registry", func(t *testing.T) {
		registry := fetchtest.NewRegistry(t)
		registry.PushArtifact("shop:latest", "", files{"a": "a"})
		redirect(registry.Server, "/blobs/", forbidden.URL)
		refused(t, artifactSource(t, registry, ""), registry.Server)
		requireToken(registry, forbidden.URL)
		refused(t, artifactSource(t, registry, ""), registry.Server)
	})
}

func TestPlainHTTPNeedsInsecure(t *testing.T) {
	t.Parallel()
	plain := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a request went out without TLS") }))
	defer plain.Close()
	secure := newHelmRepository(t)
	redirect(secure.Server, "", plain.URL)
	secure.source(t, "").fails(t, v1alpha1.ReasonAddressRefused, "does not have insecure: true")
	sourceOf(t, nil, "git: {url: "+plain.URL+"}").fails(t, v1alpha1.ReasonAddressRefused, "does not have insecure: true")
}

// The other servers differ only in their port, for which package http would keep the header.
func TestAnotherServerGetsNoCredentials(t *testing.T) {
	t.Parallel()
	t.Run("Git", func(t *testing.T) {
		repository := fetchtest.NewRepository(t)
		commit := repository.Commit("first", files{"a": "a"})
		own, other := repository.ServeHTTPS(), repository.ServeHTTPS()
		redirect(own.Server, "/info/refs", other.URL)
		gitSource(t, own, "").with(login()).gives(t, "main@sha1:"+commit)
		verify.Equal(t, "fetches from the new address", other.Fetches(), 1)
		other.RequireLogin("deploy", password)
		gitSource(t, own, "").with(login()).fails(t, v1alpha1.ReasonAuthenticationFailed, "credentials are sent only to "+own.URL)
		gotNoCredentials(t, other.Server)
	})
	t.Run("a Helm repository", func(t *testing.T) {
		own, other := newHelmRepository(t), newHelmRepository(t)
		own.list(t, other.URL+"/1.0.0", "/moved/2.0.0")
		redirect(own.Server, "/moved/", other.URL)
		for _, version := range []string{"1.0.0", "2.0.0"} {
			own.source(t, version).with(login()).gives(t, chartRevision(t, version))
		}
		gotNoCredentials(t, other.Server)
	})
	t.Run("a registry", func(t *testing.T) {
		registry := fetchtest.NewRegistry(t)
		digest := registry.PushArtifact("shop:latest", "", files{"a": "a"})
		storage := fetchtest.Serve(t, httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: registry.PlainHost}))
		redirect(registry.Server, "/blobs/", storage.URL)
		artifactSource(t, registry, "").with(login()).gives(t, "latest@"+digest)
		gotNoCredentials(t, storage)

		// Only a token service with HTTPS is an exception.
		plainService := httptest.NewServer(http.HandlerFunc(grantToken))
		defer plainService.Close()
		plainRegistry := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("WWW-Authenticate", fmt.Sprintf("Bearer realm=%q", plainService.URL))
			w.WriteHeader(http.StatusUnauthorized)
		}))
		defer plainRegistry.Close()
		sourceOf(t, nil, "{insecure: true, oci: {url: 'oci://"+plainRegistry.Listener.Addr().String()+"/shop'}}").with(login()).fails(t, v1alpha1.ReasonAuthenticationFailed, "logging in")
	})
}

func TestOnlyTheSourcesOwnServerGetsItsClientCertificate(t *testing.T) {
	t.Parallel()
	serve := func(wantsCertificate bool, handler http.HandlerFunc) *httptest.Server {
		server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			verify.Equal(t, "whether "+r.URL.Path+" came with a certificate", len(r.TLS.PeerCertificates) > 0, wantsCertificate)
			handler(w, r)
		}))
		server.TLS = &tls.Config{ClientAuth: tls.RequestClientCert}
		server.StartTLS()
		t.Cleanup(server.Close)
		return server
	}
	other := serve(false, func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(chartArchive(t, "1.0.0")) })
	own := serve(true, func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprintf(w, "entries: {shop: [{version: 1.0.0, urls: ['%s/chart']}]}", other.URL)
	})
	key, err := x509.MarshalPKCS8PrivateKey(own.TLS.Certificates[0].PrivateKey)
	must(t, err)
	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: own.Certificate().Raw})
	shop := sourceOf(t, nil, "helm: {url: "+own.URL+", chart: shop}")
	shop.Certificates = secret{"ca.crt": certificate, "tls.crt": certificate, "tls.key": pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})}
	shop.gives(t, "1.0.0")
	delete(shop.Certificates, "tls.key")
	shop.fails(t, v1alpha1.ReasonSecretInvalid, "tls.crt and tls.key")
}
