package fetchtest

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/static"
	"github.com/google/go-containerregistry/pkg/v1/types"

	"github.com/slipway/slipway/internal/verify"
)

// Registry is docker-registry behind a Server.
type Registry struct {
	*Server
	// PlainHost is HOST:PORT of the same registry without TLS. It records and intercepts nothing, and the test pushes through it.
	PlainHost string

	t testing.TB
}

// NewRegistry starts a Registry, which ends with the test.
func NewRegistry(t testing.TB) *Registry {
	t.Helper()
	folder := SocketFolder(t)
	socket := filepath.Join(folder, "socket")
	cmd := exec.CommandContext(t.Context(), Program(t, "docker-registry"), "serve", write(t, filepath.Join(folder, "config.yaml"),
		fmt.Sprintf("{version: '0.1', storage: {inmemory: {}}, http: {net: unix, addr: %q, relativeurls: true}, log: {level: error}}", socket)))
	cmd.Env = []string{}
	verify.NoError(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() }) // The test's context has killed it.
	dial := func(ctx context.Context, _, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, "unix", socket)
	}
	verify.Within(time.Minute)(t, func() error {
		connection, err := dial(t.Context(), "", "")
		if err != nil {
			return err
		}
		return connection.Close()
	})
	proxy := &httputil.ReverseProxy{
		Rewrite:   func(r *httputil.ProxyRequest) { r.Out.URL.Scheme, r.Out.URL.Host = "http", "registry" },
		Transport: &http.Transport{DialContext: dial}, ErrorLog: log.New(io.Discard, "", 0),
	}
	plain := httptest.NewServer(proxy)
	t.Cleanup(plain.Close)
	return &Registry{Serve(t, proxy), plain.Listener.Addr().String(), t}
}

// Layer is a layer to push.
type Layer struct {
	MediaType string
	Data      []byte
}

// Push pushes a manifest to a reference such as shop:v1, and returns its digest.
func (r *Registry) Push(reference, configType string, annotations map[string]string, layers ...Layer) string {
	r.t.Helper()
	image := mutate.ConfigMediaType(mutate.MediaType(empty.Image, types.OCIManifestSchema1), types.MediaType(configType))
	for _, layer := range layers {
		var err error
		image, err = mutate.AppendLayers(image, static.NewLayer(layer.Data, types.MediaType(layer.MediaType)))
		verify.NoError(r.t, err)
	}
	image = mutate.Annotations(image, annotations).(v1.Image)
	verify.NoError(r.t, remote.Write(r.reference(reference), image))
	digest, err := image.Digest()
	verify.NoError(r.t, err)
	return digest.String()
}

// PushArtifact pushes files in the format of `flux push artifact`. revision is that of its --revision.
func (r *Registry) PushArtifact(reference, revision string, files map[string]string) string {
	r.t.Helper()
	return r.Push(reference, "application/vnd.cncf.flux.config.v1+json", map[string]string{"org.opencontainers.image.revision": revision},
		Layer{"application/vnd.cncf.flux.content.v1.tar+gzip", Archive(r.t, files)})
}

// PushChart pushes a chart's archive in the format of `helm push`.
func (r *Registry) PushChart(reference string, archive []byte) string {
	r.t.Helper()
	return r.Push(reference, "application/vnd.cncf.helm.config.v1+json", nil, Layer{"application/vnd.cncf.helm.chart.content.v1.tar+gzip", archive})
}

// PushIndex pushes an index of manifests of the same repository, which are given as a tag for each artifact type. It returns its digest.
func (r *Registry) PushIndex(reference string, tags map[string]string) string {
	r.t.Helper()
	index := v1.IndexManifest{SchemaVersion: 2, MediaType: types.OCIImageIndex}
	for artifactType, tag := range tags {
		entry, err := remote.Head(r.reference(reference).Context().Tag(tag))
		verify.NoError(r.t, err)
		entry.ArtifactType = artifactType
		index.Manifests = append(index.Manifests, *entry)
	}
	text, err := json.Marshal(index)
	verify.NoError(r.t, err)
	verify.NoError(r.t, remote.Put(r.reference(reference), &remote.Descriptor{Descriptor: v1.Descriptor{MediaType: types.OCIImageIndex}, Manifest: text}))
	return fmt.Sprintf("sha256:%x", sha256.Sum256(text))
}

// Tag gives the manifest at a reference another tag in its repository.
func (r *Registry) Tag(reference, tag string) {
	r.t.Helper()
	found, err := remote.Get(r.reference(reference))
	verify.NoError(r.t, err)
	verify.NoError(r.t, remote.Tag(r.reference(reference).Context().Tag(tag), found))
}

func (r *Registry) reference(text string) name.Reference {
	parsed, err := name.ParseReference(r.PlainHost + "/" + text)
	verify.NoError(r.t, err)
	return parsed
}

// Archive is a tar archive of files and then of other entries, compressed with gzip.
func Archive(t testing.TB, files map[string]string, others ...tar.Header) []byte {
	t.Helper()
	var archive bytes.Buffer
	zipped := gzip.NewWriter(&archive)
	entries := tar.NewWriter(zipped)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		verify.NoError(t, entries.WriteHeader(&tar.Header{Name: name, Mode: 0o644, Size: int64(len(files[name]))}))
		_, err := io.WriteString(entries, files[name])
		verify.NoError(t, err)
	}
	for _, header := range others {
		verify.NoError(t, entries.WriteHeader(&header))
	}
	verify.NoError(t, entries.Close())
	verify.NoError(t, zipped.Close())
	return archive.Bytes()
}

// Cosign signs with a key, offline and without a transparency log.
type Cosign struct {
	// PublicKey is for *.pub.
	PublicKey []byte

	t      testing.TB
	folder string
	env    []string
}

// NewCosign makes a key.
func NewCosign(t testing.TB) Cosign {
	t.Helper()
	// Whatever is not for loopback goes to this proxy, and no further.
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		t.Errorf("cosign tried to reach %s", r.Host)
		w.WriteHeader(http.StatusForbidden)
	}))
	t.Cleanup(proxy.Close)
	c := Cosign{t: t, folder: t.TempDir(), env: []string{"COSIGN_PASSWORD=", "HTTPS_PROXY=" + proxy.URL, "HTTP_PROXY=" + proxy.URL}}
	run(t, c.folder, c.env, "cosign", "generate-key-pair")
	c.PublicKey = read(t, c.folder, "cosign.pub")
	return c
}

// Layout is where and how cosign stores a signature.
type Layout string

// The layouts, as flags.
const (
	// SignatureTag is the tag sha256-HASH.sig.
	SignatureTag Layout = "--new-bundle-format=false"
	// Bundle is a referrer. This registry lacks that API, so cosign lists it under the tag sha256-HASH.
	Bundle Layout = "--new-bundle-format=true"
)

// Sign signs a reference such as shop@sha256:HASH.
func (c Cosign) Sign(registry *Registry, reference string, layout Layout) {
	c.t.Helper()
	c.run(registry, reference, "sign", string(layout))
}

// Attest attaches a signed statement that is not a signature, as a Bundle.
func (c Cosign) Attest(registry *Registry, reference string) {
	c.t.Helper()
	c.run(registry, reference, "attest", string(Bundle), "--type=custom", "--predicate="+write(c.t, filepath.Join(c.folder, "report"), "{}"))
}

func (c Cosign) run(registry *Registry, reference string, args ...string) {
	c.t.Helper()
	offline := strings.Fields("--key=cosign.key --yes --allow-http-registry --use-signing-config=false --tlog-upload=false")
	run(c.t, c.folder, c.env, "cosign", slices.Concat(args, offline, []string{registry.PlainHost + "/" + reference})...)
}
