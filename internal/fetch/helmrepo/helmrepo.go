// Package helmrepo reads a Helm repository on an HTTP server, for the command line and for the builder.
package helmrepo

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/builder"
	"github.com/slipway/slipway/internal/fetch/download"
	"github.com/slipway/slipway/internal/source/chart"
)

const maxIndexSize = 64 << 20

// Repository is the Helm repository at its client's Origin.
type Repository struct{ download.Client }

func (r Repository) String() string { return withoutSecrets(r.Origin) }

func withoutSecrets(address *url.URL) string {
	return address.Scheme + "://" + address.Host + address.Path
}

// get returns the response, whose body is closed, and what the body had.
func (r Repository) get(ctx context.Context, address *url.URL, header http.Header, limit int) (_ *http.Response, data []byte, err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("downloading %s: %w", withoutSecrets(address), download.Failure(err))
		}
	}()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return nil, nil, err
	}
	request.Header = header
	response, err := r.Do(request)
	if err != nil {
		return nil, nil, err
	}
	defer response.Body.Close() //nolint:errcheck // It was only read.
	if response.ContentLength <= int64(limit) {
		data, err = io.ReadAll(io.LimitReader(response.Body, int64(limit)+1))
	}
	if max(response.ContentLength, int64(len(data))) > int64(limit) {
		return nil, nil, builder.Failf(v1alpha1.ReasonSourceTooLarge, "it has more than %d MiB", limit>>20)
	}
	return response, data, err
}

// Locate returns the address of an entry's archive, which may be in a registry. It keeps the
// repository's query for a relative URL, as Helm does, since that may be a signature.
func (r Repository) Locate(entry Entry) (*url.URL, error) {
	relative, err := url.Parse(entry.URLs[0])
	if err != nil {
		return nil, builder.Failf(v1alpha1.ReasonRevisionNotFound, "the index of %s has an invalid URL", r)
	}
	address := r.Origin.JoinPath("/").ResolveReference(relative)
	if relative.Host == "" {
		address.RawQuery = cmp.Or(address.RawQuery, r.Origin.RawQuery)
	}
	return address, nil
}

// Archive downloads a chart, and checks its digest unless that is empty.
func (r Repository) Archive(ctx context.Context, address *url.URL, digest string) ([]byte, error) {
	// Some servers call an archive's own compression an encoding, which Go would then undo.
	// Without Accept, GitHub's API describes a release's file, and does not send it.
	header := http.Header{"Accept-Encoding": {"identity"}, "Accept": {"application/gzip,application/octet-stream"}}
	_, data, err := r.get(ctx, address, header, chart.MaxArchiveSize) //nolint:bodyclose // get closes it.
	if err != nil {
		return nil, err
	}
	return Checked(data, address, digest)
}

// Checked returns an archive if it has the digest that an index gives, or if that is empty. For a chart in a
// registry too, that is the archive's digest and not the manifest's, since `helm repo index` computes it.
func Checked(archive []byte, address *url.URL, digest string) ([]byte, error) {
	if digest != "" && !strings.EqualFold(strings.TrimPrefix(digest, "sha256:"), fmt.Sprintf("%x", sha256.Sum256(archive))) {
		return nil, builder.Failf(v1alpha1.ReasonVerificationFailed, "%s does not have the digest that the repository's index gives", withoutSecrets(address))
	}
	return archive, nil
}
