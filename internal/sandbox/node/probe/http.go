package probe

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

const maxRedirects = 10

// get succeeds on a status from 200 to 399. Its errors leave out the URL and
// headers, which may hold a token, since they become events.
func (t Target) get(ctx context.Context, action *corev1.HTTPGetAction) error {
	address, err := t.resolve(action.Host, action.Port)
	if err != nil {
		return err
	}
	path := "/" + strings.TrimPrefix(action.Path, "/")
	given, err := url.ParseRequestURI(path)
	if err != nil {
		given = &url.URL{Path: path}
	}
	target := url.URL{
		Scheme: strings.ToLower(string(cmp.Or(action.Scheme, corev1.URISchemeHTTP))), Host: address,
		Path: given.Path, RawPath: given.RawPath, RawQuery: given.RawQuery,
	}
	request := (&http.Request{Method: http.MethodGet, URL: &target, Header: headers(action.HTTPHeaders)}).WithContext(ctx)
	request.Host = request.Header.Get("Host")

	client := http.Client{
		// As with the kubelet, a pod's certificate is not verified.
		Transport:     &http.Transport{DisableKeepAlives: true, TLSClientConfig: &tls.Config{InsecureSkipVerify: true}},
		CheckRedirect: stayInPod,
	}
	response, err := client.Do(request)
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return failed.Err
	} else if err != nil {
		return err
	}
	// The status is the answer.
	_ = response.Body.Close()
	if response.StatusCode < http.StatusOK || response.StatusCode >= http.StatusBadRequest {
		return fmt.Errorf("HTTP status %d", response.StatusCode)
	}
	return nil
}

func headers(given []corev1.HTTPHeader) http.Header {
	header := http.Header{}
	for _, h := range given {
		header.Add(h.Name, h.Value)
	}
	for name, value := range map[string]string{"User-Agent": "kube-probe/sandbox", "Accept": "*/*"} {
		if header.Values(name) == nil {
			header.Set(name, value)
		}
	}
	return header
}

// stayInPod leaves a redirect to another host unfollowed, so that it counts as a success.
func stayInPod(next *http.Request, earlier []*http.Request) error {
	switch {
	case next.URL.Hostname() != earlier[0].URL.Hostname():
		return http.ErrUseLastResponse
	case len(earlier) >= maxRedirects:
		return fmt.Errorf("stopped after %d redirects", maxRedirects)
	default:
		return nil
	}
}
