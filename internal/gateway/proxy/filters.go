package proxy

import (
	"cmp"
	"net/http"
	"net/url"
	"strings"

	"k8s.io/utils/ptr"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/slipway/slipway/internal/gateway/plugin"
	"github.com/slipway/slipway/internal/gateway/table"
	"github.com/slipway/slipway/internal/gateway/urlpath"
)

func (c *call) filterRequest() *plugin.Reply {
	for _, filter := range c.filters {
		switch {
		case filter.RequestHeaderModifier != nil:
			modifyHeaders(c.Request.Header, filter.RequestHeaderModifier)
		case filter.RequestRedirect != nil:
			return c.redirect(filter.RequestRedirect)
		case filter.URLRewrite != nil:
			c.Request.Host = string(ptr.Deref(filter.URLRewrite.Hostname, gatewayv1.PreciseHostname(c.Request.Host)))
			if c.modifyPath(c.Request.URL, filter.URLRewrite.Path) != nil {
				return c.Unexpected()
			}
		}
	}
	return nil
}

func (c *call) filterResponse(response *http.Response) {
	for _, filter := range c.filters {
		if filter.ResponseHeaderModifier != nil {
			modifyHeaders(response.Header, filter.ResponseHeaderModifier)
		}
	}
}

func modifyHeaders(header http.Header, filter *gatewayv1.HTTPHeaderFilter) {
	for _, name := range filter.Remove {
		header.Del(name)
	}
	for _, set := range filter.Set {
		header.Set(string(set.Name), set.Value)
	}
	for _, add := range filter.Add {
		header.Add(string(add.Name), add.Value)
	}
}

func (c *call) modifyPath(u *url.URL, modifier *gatewayv1.HTTPPathModifier) error {
	switch {
	case modifier == nil:
		return nil
	case modifier.ReplaceFullPath != nil:
		return urlpath.Set(u, *modifier.ReplaceFullPath)
	}
	rest := strings.TrimPrefix(u.EscapedPath(), c.entry.Match.Path.Value)
	return urlpath.Set(u, cmp.Or(strings.TrimSuffix(ptr.Deref(modifier.ReplacePrefixMatch, ""), "/")+rest, "/"))
}

func (c *call) redirect(filter *gatewayv1.HTTPRequestRedirectFilter) *plugin.Reply {
	asked := c.Request.URL
	location := table.RedirectOrigin(filter, c.scheme(), c.host, c.port)
	location.Path, location.RawPath, location.RawQuery = asked.Path, asked.RawPath, asked.RawQuery
	if c.modifyPath(location, filter.Path) != nil {
		return c.Unexpected()
	}
	return &plugin.Reply{Status: ptr.Deref(filter.StatusCode, http.StatusFound), Header: http.Header{"Location": {location.String()}}}
}
