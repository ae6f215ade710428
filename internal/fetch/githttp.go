package fetch

import (
	"bytes"
	"context"
	"io"
	"mime"
	"net/http"
	"net/url"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/protocol/packp"

	"github.com/slipway/slipway/internal/fetch/download"
)

const uploadPack = "git-upload-pack"

// httpSession speaks Git's smart HTTP protocol.
type httpSession struct {
	ctx    context.Context
	client download.Client
	// base is the repository's URL, after any redirect of the first request.
	base *url.URL
	// body is that of the latest response.
	body io.ReadCloser
}

func (f *Fetcher) openHTTP(ctx context.Context, location string) (gitSession, error) {
	client, err := f.httpClient(location)
	return &httpSession{ctx: ctx, client: client, base: client.Origin, body: http.NoBody}, err
}

func (s *httpSession) do(method string, address *url.URL, body []byte) (*http.Response, error) {
	request, err := http.NewRequestWithContext(s.ctx, method, address.String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("User-Agent", "git/slipway") // Some servers speak the protocol only to a client whose name starts so.
	if body != nil {
		request.Header.Set("Content-Type", "application/x-"+uploadPack+"-request")
		request.Header.Set("Accept", "application/x-"+uploadPack+"-result")
	}
	response, err := s.client.Do(request)
	if err == nil {
		s.close()
		s.body = response.Body
	}
	return response, err
}

func (s *httpSession) advertisement() (*packp.AdvRefs, error) {
	const suffix = "/info/refs"
	address := s.base.JoinPath(suffix)
	address.RawQuery = "service=" + uploadPack
	response, err := s.do(http.MethodGet, address, nil) //nolint:bodyclose // The session closes it.
	if err != nil {
		return nil, err
	}
	final := response.Request.URL
	path, isRepository := strings.CutSuffix(final.Path, suffix)
	if kind, _, _ := mime.ParseMediaType(response.Header.Get("Content-Type")); !isRepository || kind != "application/x-"+uploadPack+"-advertisement" {
		return nil, notFound("%s did not answer as a Git repository does; check the URL, and whether it leads to a login page", final.Host)
	}
	s.base = &url.URL{Scheme: final.Scheme, Host: final.Host, Path: path}
	return decodeRefs(s.body)
}

func (s *httpSession) send(request []byte) (io.Reader, error) {
	_, err := s.do(http.MethodPost, s.base.JoinPath(uploadPack), request) //nolint:bodyclose // The session closes it.
	return s.body, err
}

func (s *httpSession) close() { _ = s.body.Close() } // It was only read.
