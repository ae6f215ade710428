package fetch_test

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"path"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/fetch/fetchtest"
	"github.com/slipway/slipway/internal/verify"
)

func chartArchive(t *testing.T, version string) []byte {
	t.Helper()
	return fetchtest.Archive(t, files{"shop/Chart.yaml": "{apiVersion: v2, name: shop, version: " + version + "}"})
}

func chartRevision(t *testing.T, version string) string {
	t.Helper()
	return fmt.Sprintf("%s@sha256:%x", version, sha256.Sum256(chartArchive(t, version)))
}

// helmRepository serves an index, and the chart of any version at a path that ends with the version.
type helmRepository struct {
	*fetchtest.Server
	index     atomic.Value
	downloads atomic.Int64
}

func newHelmRepository(t *testing.T) *helmRepository {
	h := &helmRepository{}
	h.Server = fetchtest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/charts/index.yaml" {
			if strings.Contains(r.Header.Get("Accept"), "application/octet-stream") {
				_, _ = w.Write(chartArchive(t, path.Base(r.URL.Path)))
			}
			return
		}
		index := h.index.Load().(string)
		tag := fmt.Sprintf(`"%x"`, sha256.Sum256([]byte(index)))
		if w.Header().Set("ETag", tag); r.Header.Get("If-None-Match") != tag {
			h.downloads.Add(1)
		}
		http.ServeContent(w, r, "", time.Time{}, strings.NewReader(index))
	}))
	return h
}

// list lists the chart at some URLs, as Helm lays an index out.
func (h *helmRepository) list(t *testing.T, urls ...string) {
	index := "apiVersion: v1\nentries:\n  other:\n  - description: |\n      shop:\n    version: 9.0.0\n  shop:\n"
	for _, address := range urls {
		version := path.Base(address)
		index += fmt.Sprintf("  - digest: %x\n\n    urls:\n    - %s\n    version: %s\n", sha256.Sum256(chartArchive(t, version)), address, version)
	}
	h.index.Store(index + "  shop-admin:\n  - {urls: [9.0.0], version: 9.0.0}\ngenerated: now\n")
}

func (h *helmRepository) source(t *testing.T, version string) source {
	t.Helper()
	return sourceOf(t, h.Server, fmt.Sprintf("helm: {url: %s/charts, chart: shop, version: %q}", h.URL, version))
}

func TestAChartComesFromARepository(t *testing.T) {
	t.Parallel()
	repository := newHelmRepository(t)
	repository.list(t, "1.9.0", "/elsewhere/1.10.0", "1.11.0-rc.1")
	for version, want := range (files{"": "1.10.0", "1.x": "1.10.0", "1.9.0": "1.9.0", "1.11.0-rc.1": "1.11.0-rc.1"}) {
		verify.Equal(t, "archive", repository.source(t, version).gives(t, chartRevision(t, want)).Archive, chartArchive(t, want))
	}
	repository.source(t, "2.x").fails(t, v1alpha1.ReasonRevisionNotFound, "no version of shop matches 2.x")
	misspelt := repository.source(t, "")
	misspelt.Spec.Helm.Chart = "sho"
	misspelt.fails(t, v1alpha1.ReasonRevisionNotFound, "has no chart sho")

	shop, before := repository.source(t, "1.x"), repository.downloads.Load()
	shop.cache = mapCache{}
	shop.gives(t, chartRevision(t, "1.10.0"))
	shop.gives(t, chartRevision(t, "1.10.0"))
	verify.Equal(t, "downloads of an unchanged index", repository.downloads.Load()-before, 1)
	repository.list(t, "1.12.0")
	revision, err := shop.fetcher().Resolve(t.Context())
	must(t, err)
	verify.Equal(t, "revision", revision.Name(), chartRevision(t, "1.12.0"))

	shop.cache = nil
	for _, index := range []string{
		"entries:\n  other: [this is not a list of versions\n  'shop':\n  - {version: 1.0.0, urls: [1.0.0]}\n", // Only the chart's own part is parsed.
		`{"entries": {"shop": [{"version": "1.0.0", "urls": ["\/1.0.0"]}]}}`,
		"apiVersion: v1\nentries:\n  other:\n  - urls: &same [1.0.0]\n  shop:\n  - urls: *same\n    version: 1.0.0\n",
	} {
		repository.index.Store(index)
		shop.gives(t, "1.0.0")
	}
	repository.index.Store("entries: {shop: [{version: 1.0.0+f, created: 2026-01-01T00:00:00Z, urls: [1.0.0]}, {version: 1.0.0+a, created: 2026-01-02T00:00:00.5Z, urls: [1.0.0]}]}")
	shop.gives(t, "1.0.0+a")
	repository.index.Store("entries: {shop: [{version: 1.0.0, digest: abc, urls: [1.0.0]}]}")
	shop.fails(t, v1alpha1.ReasonVerificationFailed, "does not have the digest")
	repository.index.Store("entries: {shop: [{version: 1.0.0, urls: [empty]}]}")
	repository.Intercept(func(_ http.ResponseWriter, r *http.Request) bool { return path.Base(r.URL.Path) == "empty" })
	shop.fails(t, v1alpha1.ReasonBuildFailed, "archive is empty")
	repository.index.Store("<html>")
	shop.fails(t, v1alpha1.ReasonRevisionNotFound, "not a Helm repository")
	repository.index.Store(strings.Repeat("#", 2<<20))
	shop.fails(t, v1alpha1.ReasonSourceTooLarge, "more than 1 MiB")
}

func TestAChartComesFromARegistry(t *testing.T) {
	t.Parallel()
	registry, digests := fetchtest.NewRegistry(t), files{}
	for _, version := range []string{"1.9.0", "1.10.0+build.1", "1.11.0-rc.1"} {
		digests[version] = registry.PushChart("charts/shop:"+strings.Replace(version, "+", "_", 1), chartArchive(t, version))
	}
	at := func(version string) source {
		return sourceOf(t, registry.Server, fmt.Sprintf("helm: {url: 'oci://%s/charts/', chart: shop, version: %q}", registry.Host(), version))
	}
	for version, want := range (files{"": "1.10.0+build.1", "~1.9": "1.9.0", "1.10.0+build.1": "1.10.0+build.1", "1.11.0-rc.1": "1.11.0-rc.1"}) {
		verify.Equal(t, "archive", at(version).gives(t, want+"@"+digests[want]).Archive, chartArchive(t, want))
	}
	registry.PushArtifact("charts/shop:3.0.0", "", files{"a": "a"})
	at("3.0.0").fails(t, v1alpha1.ReasonBuildFailed, "is not a Helm chart")
	registry.PushArtifact("charts/shop:v1.9.0", "", files{"a": "the image"})
	at("~1.9").gives(t, "1.9.0@"+digests["1.9.0"])
	index := registry.PushIndex("charts/shop:4.0.0", map[string]string{"application/vnd.cncf.helm.config.v1+json": "1.9.0", "application/x.other": "3.0.0"})
	verify.Equal(t, "the archive in an index", at("4.0.0").gives(t, "4.0.0@"+index).Archive, chartArchive(t, "1.9.0"))

	repository := newHelmRepository(t)
	repository.index.Store("entries: {shop: [{version: 1.9.0, urls: ['oci://" + registry.Host() + "/charts/shop:1.9.0']}]}")
	verify.Equal(t, "archive", repository.source(t, "").with(login()).gives(t, "1.9.0").Archive, chartArchive(t, "1.9.0"))
	gotNoCredentials(t, registry.Server)

	withDigestOf := func(version string) source {
		repository.index.Store(fmt.Sprintf("entries: {shop: [{version: 1.9.0, digest: '%x', urls: ['oci://%s/charts/shop:1.9.0']}]}", sha256.Sum256(chartArchive(t, version)), registry.Host()))
		return repository.source(t, "")
	}
	withDigestOf("1.9.0").gives(t, chartRevision(t, "1.9.0"))
	withDigestOf("1.8.0").fails(t, v1alpha1.ReasonVerificationFailed, "does not have the digest")
}
