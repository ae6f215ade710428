package plugin

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// cors answers preflight requests, and tells browsers who may read a response.
type cors struct {
	Origins           []string `json:"origins"`
	Methods           []string `json:"methods"`
	Headers           []string `json:"headers"`
	ExposedHeaders    []string `json:"exposed_headers"`
	MaxAge            *int     `json:"max_age"`
	Credentials       bool     `json:"credentials"`
	PrivateNetwork    bool     `json:"private_network"`
	PreflightContinue bool     `json:"preflight_continue"`
	AllowOriginAbsent bool     `json:"allow_origin_absent"`

	patterns []*regexp.Regexp
}

// literalOrigin is an origin that is not taken for a regular expression.
var literalOrigin = regexp.MustCompile(`^[A-Za-z0-9.:/-]+$`)

func parseCORS(config []byte) (Plugin, error) {
	methods := []string{"GET", "HEAD", "PUT", "PATCH", "POST", "DELETE", "OPTIONS", "TRACE", "CONNECT"}
	p := &cors{Methods: slices.Clone(methods), AllowOriginAbsent: true}
	if err := decode(config, p); err != nil {
		return nil, err
	}
	for _, method := range p.Methods {
		if err := checkOneOf("an entry of methods", method, methods...); err != nil {
			return nil, err
		}
	}
	if p.MaxAge != nil && *p.MaxAge < 0 {
		return nil, errors.New("max_age cannot be negative")
	}
	if slices.Contains(p.Origins, "*") {
		p.Origins = nil
	}
	for _, origin := range p.Origins {
		expression := origin
		if literalOrigin.MatchString(origin) {
			expression = regexp.QuoteMeta(withoutDefaultPort(origin))
		}
		pattern, err := CompileWhole(expression)
		if err != nil {
			return nil, fmt.Errorf("origins: %w", err)
		}
		p.patterns = append(p.patterns, pattern)
	}
	return p, cmp.Or(checkHeaderNames("headers", p.Headers...), checkHeaderNames("exposed_headers", p.ExposedHeaders...))
}

// CompileWhole compiles a regular expression that must match all of a text.
func CompileWhole(expression string) (*regexp.Regexp, error) {
	// Compile it alone first, or "a)|(b" would escape the anchors.
	if _, err := regexp.Compile(expression); err != nil {
		return nil, err
	}
	return regexp.Compile("^(?:" + expression + ")$")
}

func withoutDefaultPort(origin string) string {
	if strings.HasPrefix(origin, "https://") {
		return strings.TrimSuffix(origin, ":443")
	}
	return strings.TrimSuffix(origin, ":80")
}

func (p *cors) Request(e *Exchange) *Reply {
	asked := e.Request.Header
	e.origin = asked.Get("Origin")
	e.preflight = e.Request.Method == http.MethodOptions && e.origin != "" && asked.Get("Access-Control-Request-Method") != ""
	if !e.preflight || p.PreflightContinue {
		return nil
	}
	header := http.Header{"Access-Control-Allow-Methods": {strings.Join(p.Methods, ",")}}
	p.allow(header, e.origin)
	if allowed := cmp.Or(strings.Join(p.Headers, ","), asked.Get("Access-Control-Request-Headers")); allowed != "" {
		header.Set("Access-Control-Allow-Headers", allowed)
	}
	if p.MaxAge != nil {
		header.Set("Access-Control-Max-Age", strconv.Itoa(*p.MaxAge))
	}
	if p.PrivateNetwork && asked.Get("Access-Control-Request-Private-Network") == "true" {
		header.Set("Access-Control-Allow-Private-Network", "true")
	}
	return &Reply{Status: http.StatusOK, Header: header}
}

func (p *cors) Response(e *Exchange, response *http.Response) error {
	if e.preflight || e.origin == "" && !p.AllowOriginAbsent {
		return nil
	}
	p.allow(response.Header, e.origin)
	if len(p.ExposedHeaders) > 0 {
		response.Header.Set("Access-Control-Expose-Headers", strings.Join(p.ExposedHeaders, ","))
	}
	return nil
}

func (p *cors) allow(header http.Header, origin string) {
	allowed := p.allowedOrigin(origin)
	if len(p.Origins) > 0 || p.Credentials {
		header.Add("Vary", "Origin")
	}
	if allowed == "" {
		header.Del("Access-Control-Allow-Origin")
		return
	}
	header.Set("Access-Control-Allow-Origin", allowed)
	if p.Credentials && allowed != "*" {
		header.Set("Access-Control-Allow-Credentials", "true")
	}
}

func (p *cors) allowedOrigin(origin string) string {
	switch {
	case len(p.Origins) == 0 && p.Credentials:
		return cmp.Or(origin, "*")
	case len(p.Origins) == 0:
		return "*"
	case len(p.Origins) == 1 && literalOrigin.MatchString(p.Origins[0]):
		return p.Origins[0]
	}
	origin = withoutDefaultPort(origin)
	host := origin
	if parsed, err := url.Parse(origin); err == nil && parsed.Host != "" {
		host = parsed.Hostname()
	}
	for i, pattern := range p.patterns {
		subject := origin
		if given := p.Origins[i]; !strings.Contains(given, ":") && !literalOrigin.MatchString(given) {
			subject = host
		}
		if pattern.MatchString(subject) {
			return origin
		}
	}
	return ""
}
