package plugin

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/slipway/slipway/internal/gateway/urlpath"
)

type requestLists struct {
	Headers     []string `json:"headers"`
	Querystring []string `json:"querystring"`
	Body        []string `json:"body"`
}

// requestTransformer changes a request's method, path, headers, query and body.
type requestTransformer struct {
	requestOnly
	HTTPMethod string       `json:"http_method"`
	Remove     requestLists `json:"remove"`
	Rename     requestLists `json:"rename"`
	Replace    struct {
		requestLists
		URI string `json:"uri"`
	} `json:"replace"`
	Add    requestLists `json:"add"`
	Append requestLists `json:"append"`

	headers, query, body []edit
}

func parseRequestTransformer(config []byte) (Plugin, error) {
	p := &requestTransformer{}
	if err := decode(config, p); err != nil {
		return nil, err
	}
	var headersErr, queryErr, bodyErr error
	p.headers, headersErr = lists{p.Remove.Headers, p.Rename.Headers, p.Replace.Headers, p.Add.Headers, p.Append.Headers}.parseHeaders()
	p.query, queryErr = lists{p.Remove.Querystring, p.Rename.Querystring, p.Replace.Querystring, p.Add.Querystring, p.Append.Querystring}.parse("querystring")
	p.body, bodyErr = lists{p.Remove.Body, p.Rename.Body, p.Replace.Body, p.Add.Body, p.Append.Body}.parse("body")
	return p, cmp.Or(headersErr, queryErr, bodyErr, p.check())
}

func (p *requestTransformer) check() error {
	if strings.Trim(p.HTTPMethod, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") != "" {
		return &ValueError{"http_method is", p.HTTPMethod, ", and must be in capital letters"}
	}
	if path := placeholder.ReplaceAllString(p.Replace.URI, "/x"); p.Replace.URI != "" && (path[0] != '/' || strings.ContainsAny(path, "?#")) {
		return errors.New("replace.uri must be a path that starts with /, without a query")
	}
	for _, e := range p.headers {
		if e.operation != opReplace && strings.EqualFold(e.name, "host") || e.operation == opRename && strings.EqualFold(e.value, "host") {
			return fmt.Errorf("%s.headers: Host can only be replaced", e.operation)
		}
	}
	for _, e := range slices.Concat(p.headers, p.query, p.body) {
		if err := checkTemplate(fmt.Sprintf("the value to %s for %s", e.operation, e.name), e.value); err != nil {
			return err
		}
	}
	return checkTemplate("replace.uri", p.Replace.URI)
}

func (p *requestTransformer) Request(e *Exchange) *Reply {
	request := e.Request
	// Every template reads the request as it was before the first change.
	headers, query, body, uri := e.expandAll(p.headers), e.expandAll(p.query), e.expandAll(p.body), e.expand(p.Replace.URI, url.PathEscape)
	for _, edit := range headers {
		isHost := strings.EqualFold(edit.name, "host")
		switch {
		case !httpguts.ValidHeaderFieldValue(edit.value), isHost && !httpguts.ValidHostHeader(edit.value):
			return e.Reject(http.StatusBadRequest, "The request has text that cannot go into a header")
		case isHost:
			request.Host = edit.value
		default:
			edit.apply(headerFields(request.Header))
		}
	}
	if slices.Contains([]string{http.MethodGet, http.MethodHead, http.MethodTrace}, p.HTTPMethod) && hasMediaType(request.Header, isForm) {
		if rejection := e.copyFormToQuery(); rejection != nil {
			return rejection
		}
	}
	applyAll(query, params{&request.URL.RawQuery})
	if p.Replace.URI != "" && urlpath.Set(request.URL, uri) != nil {
		return e.Reject(http.StatusBadRequest, "The request has text that cannot go into a path")
	}
	request.Method = cmp.Or(p.HTTPMethod, request.Method)
	if len(body) == 0 {
		return nil
	}
	if hasMediaType(request.Header, isMultipart) {
		return e.Reject(http.StatusUnsupportedMediaType, "A multipart body is not supported here")
	}
	return e.editBody(func(f fields) bool { return applyAll(body, f) })
}

// copyFormToQuery is for a request that gets a method whose body a backend would not read.
func (e *Exchange) copyFormToQuery() (rejection *Reply) {
	const maxForm = 64 << 10
	unreadable := e.editBody(func(body fields) bool {
		if form, isForm := body.(params); isForm && len(*form.encoded) > maxForm {
			rejection = e.TooLarge()
		} else if isForm {
			params{&e.Request.URL.RawQuery}.addAll(form)
		}
		return false
	})
	return cmp.Or(unreadable, rejection)
}

func (e *Exchange) expandAll(edits []edit) []edit {
	expanded := slices.Clone(edits)
	for i, edit := range edits {
		if edit.operation != opRemove && edit.operation != opRename {
			expanded[i].value = e.expand(edit.value, func(text string) string { return text })
		}
	}
	return expanded
}
