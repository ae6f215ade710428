package webtest

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
)

// Visitor makes a browser's requests to a shared dashboard, and keeps its cookies.
type Visitor struct {
	// Origin is the dashboard's URL. The requests go to each of Replicas in turn, which are IP:PORT.
	Origin   string
	Replicas []string
	Cookies  map[string]*http.Cookie
	requests int
}

// NewVisitor is not signed in.
func NewVisitor(origin string, replicas ...string) *Visitor {
	return &Visitor{Origin: origin, Replicas: replicas, Cookies: map[string]*http.Cookie{}}
}

// Answer has the status 0 if there was none, and then the error as its text.
type Answer struct {
	Status int
	Header http.Header
	Text   string
	// Size is that of the body as it was sent.
	Size int
}

// Is returns an error unless the answer has that status, and each of words.
func (a Answer) Is(status int, words ...string) error {
	for _, word := range append(words, "") {
		if a.Status != status || !strings.Contains(a.Text, word) {
			return fmt.Errorf("got %d %.2000s, want %d with %q", a.Status, a.Text, status, words)
		}
	}
	return nil
}

// Get follows no redirect.
func (v *Visitor) Get(ctx context.Context, path string) Answer {
	return v.send(ctx, http.MethodGet, path, "")
}

// Post sends JSON.
func (v *Visitor) Post(ctx context.Context, path, body string) Answer {
	return v.send(ctx, http.MethodPost, path, body)
}

func (v *Visitor) send(ctx context.Context, method, path, body string) Answer {
	v.requests++
	request, err := http.NewRequestWithContext(ctx, method, "http://"+v.Replicas[v.requests%len(v.Replicas)]+path, strings.NewReader(body))
	if err != nil {
		return Answer{Text: err.Error()}
	}
	request.Header = http.Header{"Origin": {v.Origin}, "Accept-Encoding": {"gzip"}}
	for _, cookie := range v.Cookies {
		request.AddCookie(cookie)
	}
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request) // It uses no proxy.
	if err != nil {
		return Answer{Text: err.Error()}
	}
	text, err := io.ReadAll(response.Body)
	size := len(text)
	if err == nil && response.Header.Get("Content-Encoding") == "gzip" {
		text, err = gunzip(text)
	}
	if err := cmp.Or(err, response.Body.Close()); err != nil {
		return Answer{Text: err.Error()}
	}
	for _, cookie := range response.Cookies() {
		if v.Cookies[cookie.Name] = cookie; cookie.MaxAge < 0 {
			delete(v.Cookies, cookie.Name)
		}
	}
	return Answer{response.StatusCode, response.Header, string(text), size}
}

func gunzip(packed []byte) ([]byte, error) {
	reader, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(reader)
}

// Begin returns the query with which the dashboard sends the browser to the provider. It is empty if the dashboard refuses.
func (v *Visitor) Begin(ctx context.Context, page string) url.Values {
	_, query, _ := strings.Cut(v.Get(ctx, "/auth/login?return="+url.QueryEscape(page)).Header.Get("Location"), "?")
	values, _ := url.ParseQuery(query)
	return values
}

// Finish comes back from the provider.
func (v *Visitor) Finish(ctx context.Context, query url.Values) Answer {
	return v.Get(ctx, "/auth/callback?"+query.Encode())
}

// SignIn goes the whole way. The answer is a redirect if all went well.
func (v *Visitor) SignIn(ctx context.Context, issuer *Issuer, claims Claims) Answer {
	return v.Finish(ctx, issuer.Grant(v.Begin(ctx, ""), claims))
}
