package provider

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"syscall"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"github.com/slipway/slipway/internal/phrase"
	"github.com/slipway/slipway/internal/rollout/analysis/check"
)

const (
	maxAnswerMiB = 1
	maxRedirects = 5
	// maxQuoteLength is how much of an error response is quoted.
	maxQuoteLength = 300
)

var errRedirect = errors.New("the server redirects to another host or scheme, or too often")

// request is one exchange with a server.
type request struct {
	check.Server
	method, body string
	maxMiB       int64
}

// send returns the body of a 2xx answer. Every error is a *providerError.
func (p Providers) send(ctx context.Context, r request) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, r.Timeout)
	defer cancel()
	transport, err := p.HTTP.transportFor(r.MetricAccess)
	if err != nil {
		return nil, err
	}
	client := &http.Client{Transport: transport, CheckRedirect: checkRedirect}
	outgoing, err := http.NewRequestWithContext(ctx, r.method, r.URL, strings.NewReader(r.body))
	if err != nil {
		return nil, &providerError{"the request cannot be made", err.Error()}
	}
	for _, header := range r.Headers {
		if strings.EqualFold(header.Key, "Host") {
			outgoing.Host = header.Value
		} else {
			outgoing.Header.Add(header.Key, header.Value)
		}
	}
	if err := authenticate(client, outgoing, r.Server); err != nil {
		return nil, err
	}
	response, err := client.Do(outgoing)
	if err != nil {
		return nil, transportError(err, r.Server)
	}
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(io.LimitReader(response.Body, r.maxMiB<<20+1))
	switch {
	case response.StatusCode/100 != 2:
		return nil, &providerError{fmt.Sprintf("the server answered %d %s", response.StatusCode, http.StatusText(response.StatusCode)), phrase.Shorten(string(body), maxQuoteLength)}
	case err != nil:
		return nil, transportError(err, r.Server)
	case int64(len(body)) > r.maxMiB<<20:
		return nil, &providerError{summary: fmt.Sprintf("the answer is larger than %d MiB", r.maxMiB)}
	}
	return body, nil
}

// checkRedirect keeps credentials from following a redirect. They may be in any header, or in the body.
func checkRedirect(next *http.Request, via []*http.Request) error {
	if first := via[0].URL; next.URL.Scheme != first.Scheme || next.URL.Host != first.Host || len(via) > maxRedirects {
		return errRedirect
	}
	return nil
}

func authenticate(client *http.Client, outgoing *http.Request, server check.Server) error {
	if basic := server.Authentication.BasicAuth; basic != nil {
		outgoing.SetBasicAuth(basic.Username, basic.Password)
	}
	grant := server.Authentication.OAuth2
	if grant == nil {
		return nil
	}
	config := clientcredentials.Config{TokenURL: grant.TokenURL, ClientID: grant.ClientID, ClientSecret: grant.ClientSecret, Scopes: grant.Scopes}
	token, err := config.Token(context.WithValue(outgoing.Context(), oauth2.HTTPClient, client))
	if refusal, refused := errors.AsType[*oauth2.RetrieveError](err); refused {
		return &providerError{summary: fmt.Sprintf("getting an OAuth2 token: the server answered %d", refusal.Response.StatusCode)}
	} else if err != nil {
		return &providerError{summary: "getting an OAuth2 token: " + transportError(err, server).summary}
	}
	token.SetAuthHeader(outgoing)
	return nil
}

// transportError summarizes the kind of failure, since the error's own text may quote a secret URL.
func transportError(err error, server check.Server) *providerError {
	if wrapper, ok := errors.AsType[*url.Error](err); ok {
		err = wrapper.Err
	}
	_, unresolved := errors.AsType[*net.DNSError](err)
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case errors.Is(err, errRedirect):
		return &providerError{summary: errRedirect.Error()}
	case errors.Is(err, errLinkLocal):
		return &providerError{summary: errLinkLocal.Error()}
	case errors.Is(err, context.DeadlineExceeded):
		return &providerError{summary: fmt.Sprintf("no answer within %s", server.Timeout)}
	case unresolved:
		return &providerError{"the host's name does not resolve", err.Error()}
	case untrusted:
		return &providerError{"the server's certificate is not trusted", err.Error()}
	case errors.Is(err, syscall.ECONNREFUSED):
		return &providerError{"the connection was refused", err.Error()}
	}
	return &providerError{"the request failed", err.Error()}
}
