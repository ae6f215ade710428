// Package download has what the clients of Git servers, Helm repositories and registries share: credentials that are
// bound to one server, and the meaning of HTTP statuses and network errors.
package download

import (
	"cmp"
	"crypto/tls"
	"encoding/base64"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/builder"
	"github.com/slipway/slipway/internal/controller/retryafter"
	"github.com/slipway/slipway/internal/fetch/dial"
)

// Client sends credentials only to the scheme, host and port of Origin, wherever a redirect or an index leads.
type Client struct {
	Origin *url.URL
	// Authorization is the value of that header, or empty.
	Authorization string
	// Own carries the requests to Origin, and may have a client certificate. Others carries the rest.
	Own, Others http.RoundTripper
}

// Basic is the Authorization for a user name and a password. It is empty if both are.
func Basic(username, password string) string {
	if username == "" && password == "" {
		return ""
	}
	return "Basic " + base64.StdEncoding.EncodeToString([]byte(username+":"+password))
}

// IsOwn reports whether an address has the scheme, host and port of Origin.
func (c Client) IsOwn(address *url.URL) bool {
	port := func(u *url.URL) string {
		return cmp.Or(u.Port(), map[string]string{"http": "80", "https": "443"}[u.Scheme])
	}
	return address.Scheme == c.Origin.Scheme && strings.EqualFold(address.Hostname(), c.Origin.Hostname()) && port(address) == port(c.Origin)
}

// hop sends one request of a chain of redirects.
type hop struct{ Client }

func (h hop) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Del("Referer") // The previous URL's query may be a signature.
	if !h.IsOwn(request.URL) {
		request.Header.Del("Authorization") // Package http keeps it for another port, and for a subdomain.
		return h.Others.RoundTrip(request)
	}
	if h.Authorization != "" {
		request.Header.Set("Authorization", h.Authorization)
	}
	return h.Own.RoundTrip(request)
}

// Do follows redirects. Any final status but 200 and 304 is a *StatusError. No error has the URL, whose query may be a secret.
func (c Client) Do(request *http.Request) (*http.Response, error) {
	response, err := (&http.Client{Transport: hop{c}}).Do(request)
	if err != nil {
		return nil, Failure(err)
	}
	if response.StatusCode == http.StatusOK || response.StatusCode == http.StatusNotModified {
		return response, nil
	}
	_ = response.Body.Close() // It is not quoted, since it may be anything that the server can reach.
	failure := builder.Failf(v1alpha1.ReasonSourceUnreachable, "%s answered %d %s", response.Request.URL.Host, response.StatusCode, http.StatusText(response.StatusCode))
	failure.RetryAfter = retryafter.Delay(response.Header.Get("Retry-After"), time.Now())
	switch status := response.StatusCode; {
	case status == http.StatusTooManyRequests, status == http.StatusForbidden && failure.RetryAfter > 0:
		failure.Reason = v1alpha1.ReasonRateLimited
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		if failure.Reason = v1alpha1.ReasonAuthenticationFailed; !c.IsOwn(response.Request.URL) {
			failure.Message += "; credentials are sent only to " + c.Origin.Scheme + "://" + c.Origin.Host
		}
	case status == http.StatusNotFound, status == http.StatusGone:
		failure.Reason = v1alpha1.ReasonRevisionNotFound
	}
	return nil, &StatusError{response.StatusCode, response.Header, failure}
}

// StatusError is an answer that is not a success.
type StatusError struct {
	Status  int
	Header  http.Header
	failure *builder.Failure
}

func (e *StatusError) Error() string { return e.failure.Message }

func (e *StatusError) Unwrap() error { return e.failure }

// Failure classifies an error of talking to a server. It drops the URL that package http adds.
func Failure(err error) *builder.Failure {
	for {
		inner, ok := errors.AsType[*url.Error](err)
		if !ok {
			break
		}
		err = inner.Err
	}
	if refused, ok := errors.AsType[*dial.RefusedError](err); ok {
		return builder.FailureOf(refused, v1alpha1.ReasonAddressRefused)
	} else if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return builder.FailureOf(err, v1alpha1.ReasonServerNotTrusted)
	}
	return builder.FailureOf(err, v1alpha1.ReasonSourceUnreachable)
}
