package fetch_test

import (
	"archive/tar"
	"fmt"
	"net/http"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/fetch/fetchtest"
	"github.com/slipway/slipway/internal/verify"
)

func artifactSource(t *testing.T, registry *fetchtest.Registry, fields string) source {
	t.Helper()
	return sourceOf(t, registry.Server, fmt.Sprintf("oci: {url: 'oci://%s/shop', %s}", registry.Host(), fields))
}

func dockerConfig(server string) secret {
	return secret{".dockerconfigjson": fmt.Appendf(nil, `{"auths": {%q: {"username": "deploy", "password": %q}}}`, server, password)}
}

func TestARefChoosesTheArtifact(t *testing.T) {
	t.Parallel()
	registry, digests, commit := fetchtest.NewRegistry(t), files{}, strings.Repeat("ab", 20)
	for _, tag := range []string{"1.9.0", "1.10.0", "1.11.0-rc.1", "latest"} {
		digests[tag] = registry.PushArtifact("shop:"+tag, "main@sha1:"+commit, files{"./deploy/version": tag})
	}
	_, err := artifactSource(t, registry, "ref: {semver: 1.x}").fetcher().Resolve(t.Context())
	must(t, err)
	verify.Equal(t, "the requests of a poll", append(registry.Requests("/manifests/"), registry.Requests("/blobs/")...), []fetchtest.Request{{Method: http.MethodHead, Path: "/v2/shop/manifests/1.10.0"}})

	for ref, want := range (files{"": "latest", "tag: 1.9.0": "1.9.0", "semver: 1.x": "1.10.0"}) {
		snapshot := artifactSource(t, registry, "ref: {"+ref+"}").gives(t, want+"@"+digests[want])
		has(t, snapshot, "deploy/version", want)
		verify.Equal(t, "commit", snapshot.Commit, &v1alpha1.Commit{Source: "shop", SHA: commit})
	}
	has(t, artifactSource(t, registry, "ref: {digest: '"+digests["1.9.0"]+"'}").gives(t, digests["1.9.0"]), "deploy/version", "1.9.0")
	for ref, want := range (files{"tag: gone": "shop:gone: not found", "tag: ../other": "not a valid tag", "semver: 2.x": "no tag is a version", "digest: 'sha256:" + strings.Repeat("0", 64) + "'": "not found"}) {
		artifactSource(t, registry, "ref: {"+ref+"}").fails(t, v1alpha1.ReasonRevisionNotFound, want)
	}

	// What was resolved is pulled, although the tag has moved.
	latest := artifactSource(t, registry, "")
	revision, err := latest.fetcher().Resolve(t.Context())
	must(t, err)
	layered := registry.Push("shop:latest", "application/x.config", nil, fetchtest.Layer{MediaType: "text/plain", Data: []byte("notes")}, fetchtest.Layer{MediaType: "application/x.files", Data: fetchtest.Archive(t, files{"a": "second"})})
	snapshot, err := latest.fetcher().Fetch(t.Context(), revision)
	must(t, err)
	has(t, snapshot, "deploy/version", "latest")

	latest.fails(t, v1alpha1.ReasonBuildFailed, "choose another with layerSelector")
	artifactSource(t, registry, "layerSelector: {mediaType: other}").fails(t, v1alpha1.ReasonBuildFailed, "no layer of the type other")
	snapshot = artifactSource(t, registry, "layerSelector: {mediaType: application/x.files}").gives(t, "latest@"+layered)
	has(t, snapshot, "a", "second")
	verify.Equal(t, "commit", snapshot.Commit, nil)

	plain := sourceOf(t, nil, "oci: {url: 'oci://"+registry.PlainHost+"/shop', ref: {tag: 1.9.0}}")
	plain.fails(t, v1alpha1.ReasonSourceUnreachable, "HTTP response to HTTPS client")
	plain.Spec.Insecure = true
	plain.gives(t, "1.9.0@"+digests["1.9.0"])
}

func TestAnArchiveStaysWithinItsTreeAndItsLimits(t *testing.T) {
	t.Parallel()
	registry := fetchtest.NewRegistry(t)
	shop := artifactSource(t, registry, "")
	push := func(content files, others ...tar.Header) string {
		return "latest@" + registry.Push("shop:latest", "application/x.config", nil, fetchtest.Layer{MediaType: "application/x.files", Data: fetchtest.Archive(t, content, others...)})
	}
	link := func(kind byte, name, target string) tar.Header {
		return tar.Header{Typeflag: kind, Name: name, Linkname: target}
	}

	snapshot := shop.gives(t, push(files{"base/a": "text"}, link(tar.TypeDir, "./", ""), link(tar.TypeSymlink, "app/soft", "../base/a"), link(tar.TypeLink, "hard", "base/a"), link(tar.TypeSymlink, "out", "../a")))
	has(t, snapshot, "app/soft", "text")
	has(t, snapshot, "hard", "text")
	refuses(t, snapshot, "out", "the link out leads outside")

	for want, entries := range map[string][]tar.Header{
		`"../a" is outside`:    {{Name: "base/../../a"}},
		`"/a" is outside`:      {{Name: "/a"}},
		`"a" is a hard link`:   {link(tar.TypeLink, "a", "../b")},
		`"up" appears twice`:   {link(tar.TypeSymlink, "up", ".."), {Name: "up/a"}},
		`"pipe" is not a file`: {link(tar.TypeFifo, "pipe", "")},
	} {
		push(nil, entries...)
		shop.fails(t, v1alpha1.ReasonBuildFailed, want)
	}

	push(files{"a": noise(3 << 19)})
	shop.fails(t, v1alpha1.ReasonSourceTooLarge, "has more than 1 MiB")
	push(files{"a": strings.Repeat("0", 3<<20)})
	shop.fails(t, v1alpha1.ReasonSourceTooLarge, "more than 2 MiB when it is unpacked")
	push(files{strings.Repeat("a/", 200) + "a": "deep"})
	shop.fails(t, v1alpha1.ReasonSourceTooLarge, "more than 200 files")
	push(nil, slices.Repeat([]tar.Header{link(tar.TypeDir, "a/", "")}, 6000)...)
	shop.fails(t, v1alpha1.ReasonSourceTooLarge, "more than 2 MiB when it is unpacked")

	push(files{"a": "a"})
	registry.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
		if !strings.Contains(r.URL.Path, "/blobs/") {
			return false
		}
		_, _ = w.Write(fetchtest.Archive(t, files{"a": "b"}))
		return true
	})
	if _, _, err := shop.try(t); err == nil {
		t.Error("a layer with another digest was accepted")
	}
}

// requireToken has the registry ask for a token of the service at realm.
func requireToken(registry *fetchtest.Registry, realm string) {
	registry.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
		if r.Header.Get("Authorization") == "Bearer granted" {
			return false
		}
		w.Header().Set("WWW-Authenticate", fmt.Sprintf("Bearer realm=%q,service=\"test\"", realm))
		w.WriteHeader(http.StatusUnauthorized)
		return true
	})
}

func grantToken(w http.ResponseWriter, r *http.Request) {
	if _, given, _ := r.BasicAuth(); given != password || r.FormValue("scope") != "repository:shop:pull" {
		w.WriteHeader(http.StatusUnauthorized)
		return
	}
	_, _ = w.Write([]byte(`{"token": "granted"}`))
}

func TestARegistryTakesALogin(t *testing.T) {
	t.Parallel()
	registry := fetchtest.NewRegistry(t)
	revision := "latest@" + registry.PushArtifact("shop:latest", "", files{"a": "a"})
	shop, service := artifactSource(t, registry, ""), fetchtest.Serve(t, http.HandlerFunc(grantToken))
	byPath := secret{".dockerconfigjson": fmt.Appendf(nil, `{"auths": {"%[1]s": {"username": "all"}, "%[1]s/other": {"username": "other"}, "%[1]s/shop": {"username": "deploy", "password": %q}}}`, registry.Host(), password)}
	for _, require := range []func(){func() { registry.RequireLogin("deploy", password) }, func() { requireToken(registry, service.URL) }} {
		require()
		for _, credentials := range []secret{login(), dockerConfig(registry.Host()), dockerConfig(registry.URL + "/v1/"), dockerConfig(strings.Replace(registry.Host(), "127", "*", 1)), byPath} {
			shop.with(credentials).gives(t, revision)
		}
		shop.fails(t, v1alpha1.ReasonAuthenticationFailed, "401")
	}
	shop.with(dockerConfig("127.0.0.1")).fails(t, v1alpha1.ReasonSecretInvalid, "no login for "+registry.Host())
	shop.with(dockerConfig(registry.Host()+"/sh")).fails(t, v1alpha1.ReasonSecretInvalid, "no login for "+registry.Host()+"/shop")
	shop.with(secret{".dockerconfigjson": []byte(password)}).fails(t, v1alpha1.ReasonSecretInvalid, "not valid")

	service.Intercept(func(w http.ResponseWriter, _ *http.Request) bool {
		_, _ = fmt.Fprintf(w, `{"private": %q}`, password)
		return true
	})
	shop.fails(t, v1alpha1.ReasonAuthenticationFailed, "gave no token")
	registry.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
		if r.URL.Path != "/v2/" {
			w.Header().Set("Retry-After", "30")
			w.WriteHeader(http.StatusTooManyRequests)
		}
		return true
	})
	verify.Equal(t, "Retry-After", shop.fails(t, v1alpha1.ReasonRateLimited, "429"), 30*time.Second)
}

func TestTagsMayNeedTheirOwnScopeAndComeInPages(t *testing.T) {
	t.Parallel()
	registry := fetchtest.NewRegistry(t)
	digest := registry.PushArtifact("shop:1.1.0", "", files{"a": "a"})
	service := fetchtest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = fmt.Fprintf(w, `{"token": %q}`, strings.Join(r.URL.Query()["scope"], "+"))
	}))
	registry.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
		needed := "repository:shop:pull"
		if strings.HasSuffix(r.URL.Path, "/tags/list") {
			needed = "repository:shop:metadata_read"
		}
		switch {
		case !strings.Contains(r.Header.Get("Authorization"), needed):
			w.Header().Set("WWW-Authenticate", fmt.Sprintf(`Bearer realm=%q,service="test",scope=%q`, service.URL, needed))
			w.WriteHeader(http.StatusUnauthorized)
		case strings.HasSuffix(r.URL.Path, "/tags/list") && r.FormValue("last") == "":
			w.Header().Set("Link", `<http://`+registry.Host()+`/v2/shop/tags/list?last=1.0.0>; rel="next"`)
			_, _ = w.Write([]byte(`{"tags": ["1.0.0"]}`))
		default:
			return false
		}
		return true
	})
	artifactSource(t, registry, "ref: {semver: 1.x}").gives(t, "1.1.0@"+digest)
}

func TestArtifactsAndChartsNeedATrustedSignature(t *testing.T) {
	t.Parallel()
	registry, cosign := fetchtest.NewRegistry(t), fetchtest.NewCosign(t)
	keys, otherKeys := secret{"cosign.pub": cosign.PublicKey}, secret{"cosign.pub": fetchtest.NewCosign(t).PublicKey}
	tagOf := func(digest string) string { return strings.Replace(digest, ":", "-", 1) }
	shop := artifactSource(t, registry, "")
	refused := func(s source) { t.Helper(); s.fails(t, v1alpha1.ReasonVerificationFailed, "has no cosign signature") }

	for layout, suffix := range map[fetchtest.Layout]string{fetchtest.SignatureTag: ".sig", fetchtest.Bundle: ""} {
		signed := registry.PushArtifact("shop:latest", string(layout), files{"a": "signed"})
		refused(shop.verifiedBy("", keys))
		cosign.Sign(registry, "shop@"+signed, layout)
		has(t, shop.verifiedBy("", keys).gives(t, "latest@"+signed), "a", "signed")
		refused(shop.verifiedBy("", otherKeys))

		forged := registry.PushArtifact("shop:latest", string(layout), files{"a": "forged"})
		registry.Tag("shop:"+tagOf(signed)+suffix, tagOf(forged)+suffix)
		refused(shop.verifiedBy("", keys))
	}
	cosign.Attest(registry, "shop@"+registry.PushArtifact("shop:latest", "", files{"a": "only scanned"}))
	refused(shop.verifiedBy("", keys))
	shop.verifiedBy("", secret{"cosign.key": cosign.PublicKey}).fails(t, v1alpha1.ReasonSecretInvalid, "ends in .pub")

	digest := registry.PushChart("charts/shop:1.0.0", chartArchive(t, "1.0.0"))
	chart := sourceOf(t, registry.Server, "helm: {url: 'oci://"+registry.Host()+"/charts', chart: shop}").verifiedBy("", keys)
	refused(chart)
	cosign.Sign(registry, "charts/shop@"+digest, fetchtest.Bundle)
	chart.gives(t, "1.0.0@"+digest)

	// This registry has no referrers API, so the list under the fallback tag stands in for one.
	referrers := &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.Out.URL = &url.URL{Scheme: "http", Host: registry.PlainHost, Path: "/v2/charts/shop/manifests/" + tagOf(digest)}
	}}
	registry.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
		switch {
		case strings.Contains(r.URL.Path, "/referrers/"):
			referrers.ServeHTTP(w, r)
		case strings.Contains(r.URL.Path, tagOf(digest)):
			http.NotFound(w, r)
		default:
			return false
		}
		return true
	})
	chart.gives(t, "1.0.0@"+digest)

	// A simple signature may be a referrer too, and then has no tag.
	simple := registry.PushChart("charts/shop:1.1.0", chartArchive(t, "1.1.0"))
	cosign.Sign(registry, "charts/shop@"+simple, fetchtest.SignatureTag)
	registry.PushIndex("charts/shop:"+tagOf(simple), map[string]string{"application/vnd.dev.cosign.artifact.sig.v1+json": tagOf(simple) + ".sig"})
	registry.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
		if strings.HasSuffix(r.URL.Path, ".sig") {
			http.NotFound(w, r)
		}
		return strings.HasSuffix(r.URL.Path, ".sig")
	})
	chart.gives(t, "1.1.0@"+simple)

	registry.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
		isDown := strings.Contains(r.URL.Path, "/blobs/")
		if isDown {
			w.WriteHeader(http.StatusBadGateway)
		}
		return isDown
	})
	chart.fails(t, v1alpha1.ReasonSourceUnreachable, "reading the signatures")
}
