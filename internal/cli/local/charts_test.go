package local_test

import (
	"crypto/sha256"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	helmchart "helm.sh/helm/v4/pkg/chart/v2"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
	"helm.sh/helm/v4/pkg/registry"

	"github.com/slipway/slipway/internal/cli/local"
	"github.com/slipway/slipway/internal/source"
	"github.com/slipway/slipway/internal/source/chart"
	"github.com/slipway/slipway/internal/verify"
)

var must = verify.NoError

func archiveOf(t *testing.T, version string) []byte {
	t.Helper()
	name, err := chartutil.Save(&helmchart.Chart{Metadata: &helmchart.Metadata{APIVersion: "v2", Name: "shop", Version: version}}, t.TempDir())
	must(t, err)
	archive, err := os.ReadFile(name)
	must(t, err)
	return archive
}

func fileWith(t *testing.T, name, text string) string {
	t.Helper()
	name = filepath.Join(t.TempDir(), name)
	must(t, os.WriteFile(name, []byte(text), 0o600))
	return name
}

// finds checks that the last Chart.yaml of a chart has the version want, or that the error has those words. Neither may have a password.
func finds(t *testing.T, charts local.Charts, reference, want string) {
	t.Helper()
	request, got := source.Request{Chart: &chart.Chart{Path: reference}}, ""
	err := charts.Find(t.Context(), request.Chart)
	if err == nil {
		var variants []source.Variant
		if variants, _, err = local.Build(t.Context(), request, nil); err == nil {
			files := variants[0].Content.Chart.Files
			got = regexp.MustCompile(`version: \S+`).FindString(string(files[len(files)-1].Data))
		}
	}
	if got = fmt.Sprint(got, " ", err, charts.Notes); !strings.Contains(got, want) || strings.Contains(got, "hunter2") {
		t.Errorf("%s, version %q: got %s, want %q and no secret", reference, charts.Version, got, want)
	}
}

func needing(t *testing.T, repository string) string {
	return filepath.Dir(fileWith(t, "Chart.yaml", "{apiVersion: v2, name: parent, version: 0.1.0, dependencies: [{name: shop, version: ~1.9, repository: '"+repository+"'}]}"))
}

// serve is a registry with two versions of charts/shop, for the user ann. It returns the first's digest too.
func serve(t *testing.T) (host, first string) {
	t.Helper()
	const manifestType = "application/vnd.oci.image.manifest.v1+json"
	digestOf := func(text string) string { return fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(text))) }
	stored := map[string]string{"list": `{"tags": ["1.9.0", "1.10.0"]}`}
	describe := func(mediaType, text string) string {
		stored[digestOf(text)] = text
		return fmt.Sprintf(`{"mediaType": %q, "digest": %q, "size": %d}`, mediaType, digestOf(text), len(text))
	}
	for _, version := range []string{"1.9.0", "1.10.0"} {
		stored[version] = fmt.Sprintf(`{"schemaVersion": 2, "mediaType": %q, "config": %s, "layers": [%s]}`, manifestType,
			describe(registry.ConfigMediaType, `{"name": "shop", "version": "`+version+`"}`), describe(registry.ChartLayerMediaType, string(archiveOf(t, version))))
		describe(manifestType, stored[version])
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		text, found := stored[path.Base(r.URL.Path)]
		switch user, password, _ := r.BasicAuth(); {
		case user != "ann" || password != "hunter2":
			w.Header().Set("WWW-Authenticate", `Basic realm="charts"`)
			w.WriteHeader(http.StatusUnauthorized)
		case !found || !strings.HasPrefix(r.URL.Path, "/v2/charts/shop/"):
			http.NotFound(w, r)
		default:
			w.Header().Set("Content-Type", manifestType)
			w.Header().Set("Content-Length", fmt.Sprint(len(text)))
			w.Header().Set("Docker-Content-Digest", digestOf(text))
			_, _ = w.Write([]byte(text))
		}
	}))
	t.Cleanup(server.Close)
	return server.Listener.Addr().String(), digestOf(stored["1.9.0"])
}

func TestAChartComesFromARegistry(t *testing.T) {
	host, digest := serve(t)
	logins := fileWith(t, "config.json", fmt.Sprintf(`{"auths": {%q: {"username": "ann", "password": "hunter2"}}}`, host))
	t.Setenv("HELM_REGISTRY_CONFIG", logins)
	t.Setenv("DOCKER_CONFIG", filepath.Dir(logins))

	shop := "oci://" + host + "/charts/shop"
	for _, c := range []struct{ reference, version, want string }{
		{shop + ":1.9.0", "", "version: 1.9.0"},
		{shop + "@" + digest, "", "version: 1.9.0"},
		{shop, "", "the newest was taken: 1.10.0"},
		{shop, "1.9.0", "version: 1.9.0"},
		{shop, "~1.9", "version: 1.9.0"},
		{needing(t, "oci://"+host+"/charts"), "", "version: 1.9.0"},
		{shop + ":1.9.0", "1.10.0", "mismatch"},
		{shop + ":3.0.0", "", "not found"},
		{"oci://ann:hunter2@" + host + "/charts/shop", "", "helm registry login"},
	} {
		finds(t, local.Charts{Version: c.version, PlainHTTP: true}, c.reference, c.want)
	}

	archive, err := (&local.Charts{PlainHTTP: true}).Download(t.Context(), chart.Reference{Repository: "oci://" + host + "/charts", Name: "shop", Version: "1.9.0"})
	must(t, err)
	for digest, want := range map[[sha256.Size]byte]string{sha256.Sum256(archive): "version: 1.9.0", {}: "does not have the digest"} {
		index := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			_, _ = fmt.Fprintf(w, "entries: {shop: [{version: 1.9.0, digest: '%x', urls: ['%s:1.9.0']}]}", digest, shop)
		}))
		t.Cleanup(index.Close)
		finds(t, local.Charts{PlainHTTP: true}, needing(t, index.URL), want)
	}
}

func TestAChartComesFromARepository(t *testing.T) {
	archives := map[string][]byte{}
	var index strings.Builder
	serveArchive := func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Encoding", "gzip")
		_, _ = w.Write(archives[path.Base(r.URL.Path)])
	}
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" {
			t.Errorf("another server was sent credentials for %s", r.URL)
		}
		serveArchive(w, r)
	}))
	defer other.Close()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch user, password, _ := r.BasicAuth(); {
		case user != "ann" || password != "hunter2":
			w.WriteHeader(http.StatusUnauthorized)
		case r.URL.Path == "/charts/index.yaml":
			_, _ = fmt.Fprint(w, "entries:\n  shop:\n", index.String())
		case path.Dir(r.URL.Path) == "/charts/moved":
			http.Redirect(w, r, other.URL+r.URL.Path, http.StatusFound)
		case path.Dir(r.URL.Path) == "/charts":
			serveArchive(w, r)
		default:
			http.NotFound(w, r)
		}
	}))
	defer server.Close()
	for version, folder := range map[string]string{"0.1.0": "", "1.7.0": other.URL + "/", "1.8.0": "moved/", "1.9.0": "", "1.10.0": "/charts/", "2.0.0-rc.1": ""} {
		archives[version] = archiveOf(t, version)
		fmt.Fprintf(&index, "  - {version: %s, digest: '%x', urls: ['%s']}\n", version, sha256.Sum256(archives[version]), folder+version)
	}
	archives["0.1.0"] = archives["1.9.0"]
	address := server.URL + "/charts"
	withLogin := strings.Replace(address, "//", "//ann:hunter2@", 1)

	t.Setenv("HELM_REPOSITORY_CONFIG", filepath.Join(t.TempDir(), "absent"))
	for version, want := range map[string]string{
		"": "version: 1.10.0", "~1.9": "that matches ~1.9 was taken: 1.9.0", "1.8.0": "version: 1.8.0", "1.7.0": "version: 1.7.0", "2.0.0-rc.1": "version: 2.0.0-rc.1",
		"0.1.0": "does not have the digest", "3": "no version of shop matches 3", "latest": "neither a version nor a range",
	} {
		finds(t, local.Charts{Repository: withLogin, Version: version}, "shop", want)
	}
	finds(t, local.Charts{Repository: address, Username: "ann", Password: "hunter2"}, "shop", "version: 1.10.0")
	finds(t, local.Charts{Repository: address}, "shop", "401 Unauthorized")
	finds(t, local.Charts{Repository: withLogin}, "other", "has no chart other")
	finds(t, local.Charts{Repository: withLogin + "/wrong"}, "shop", "404 Not Found")
	finds(t, local.Charts{Repository: "ann:hunter2@host"}, "shop", "must start with https://")
	finds(t, local.Charts{}, withLogin+"/1.9.0", "version: 1.9.0")
	finds(t, local.Charts{}, withLogin+"/index.yaml?token=hunter2", "not a gzipped archive")
	finds(t, local.Charts{}, fileWith(t, "shop.tgz", string(archives["1.9.0"])), "version: 1.9.0")
	finds(t, local.Charts{Version: "1"}, t.TempDir(), "--version is for a chart in a repository")
	finds(t, local.Charts{}, "ours/shop", "no such folder or archive")

	t.Setenv("HELM_REPOSITORY_CONFIG", fileWith(t, "repositories.yaml", "repositories: [{name: ours, url: '"+address+"/', username: ann, password: hunter2}]"))
	finds(t, local.Charts{}, "ours/shop", "version: 1.10.0")
	finds(t, local.Charts{}, address+"/1.9.0", "version: 1.9.0")
	finds(t, local.Charts{}, address+"-other/1.9.0", "401 Unauthorized")
	for _, repository := range []string{address, "@ours"} {
		folder := needing(t, repository)
		finds(t, local.Charts{}, folder, "version: 1.9.0")
		if entries, _ := os.ReadDir(folder); len(entries) != 1 {
			t.Errorf("the chart's folder now has %v", entries)
		}
	}
}

func TestASavedAuthorityAlsoCoversTheServerOfTheArchives(t *testing.T) {
	archive := archiveOf(t, "1.9.0")
	archives := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(archive) }))
	defer archives.Close()
	index := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprintf(w, "entries: {shop: [{version: 1.9.0, digest: '%x', urls: ['%s/shop.tgz']}]}", sha256.Sum256(archive), archives.URL)
	}))
	defer index.Close()
	authority := fileWith(t, "ca.crt", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: index.Certificate().Raw})))
	t.Setenv("HELM_REPOSITORY_CONFIG", fileWith(t, "repositories.yaml", fmt.Sprintf("repositories: [{name: ours, url: '%s', caFile: '%s'}]", index.URL, authority)))
	finds(t, local.Charts{}, "ours/shop", "version: 1.9.0")
}
