package check

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"
	"k8s.io/client-go/util/jsonpath"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/rollout/analysis/condition"
	"github.com/slipway/slipway/internal/rollout/analysis/substitute"
)

const (
	defaultPrometheusTimeout = 30
	defaultWebTimeout        = 10
	contentType              = "Content-Type"
)

// Server is a URL, with its timeout and credentials.
type Server struct {
	URL     string
	Timeout time.Duration
	v1alpha1.MetricAccess
}

// Prometheus is a query, or those of Counts.
type Prometheus struct {
	Server
	Query string
	// Counts are the queries for the canary's requests and errors, and then the stable version's.
	Counts []CountQuery
	// Range is nil for an instant query.
	Range          *Range
	AcceptWarnings bool
}

// CountQuery is one query of prometheus.counts.
type CountQuery struct{ Field, Query string }

// Range is the times of a query. Start and End are for condition.Time.
type Range struct {
	Start, End string
	Step       time.Duration
}

// Web is a request, and the part of its answer that is judged.
type Web struct {
	Server
	Method, Body, JSONPath string
}

func (f *fields) prometheus(metric *v1alpha1.PrometheusMetric) *Prometheus {
	const at = "provider.prometheus."
	parsed := &Prometheus{
		Server:         f.server(at, f.url(at+"address", metric.Address), cmp.Or(metric.Timeout, defaultPrometheusTimeout), metric.MetricAccess),
		Query:          f.sent(at+"query", metric.Query, substitute.PromQL),
		AcceptWarnings: metric.AcceptWarnings,
	}
	if counts := metric.Counts; counts != nil {
		parsed.Counts = []CountQuery{
			{"canaryRequests", counts.CanaryRequests}, {"canaryErrors", counts.CanaryErrors}, {"stableRequests", counts.StableRequests}, {"stableErrors", counts.StableErrors},
		}
		for i, count := range parsed.Counts {
			parsed.Counts[i].Query = f.sent(at+"counts."+count.Field, count.Query, substitute.PromQL)
		}
		if counts.CanaryRequests == counts.StableRequests || counts.CanaryErrors == counts.StableErrors {
			f.refuse(at+"counts", "this check cannot fail: the canary and the stable version have the same query")
		}
		if counts.CanaryRequests == counts.CanaryErrors || counts.StableRequests == counts.StableErrors {
			f.refuse(at+"counts", "requests and errors have the same query")
		}
	}
	if span := metric.RangeQuery; span != nil {
		parsed.Range = &Range{
			Start: f.timeExpression(at+"rangeQuery.start", span.Start),
			End:   f.timeExpression(at+"rangeQuery.end", span.End),
			Step:  f.duration(at+"rangeQuery.step", span.Step, time.Minute, time.Millisecond),
		}
	}
	return parsed
}

func (f *fields) timeExpression(field, template string) string {
	source := f.public(field, template, substitute.Expression)
	_, err := condition.Time(source, time.Time{})
	f.record(field, err)
	return source
}

func (f *fields) web(metric *v1alpha1.WebMetric) *Web {
	const at = "provider.web."
	parsed := &Web{
		Server:   f.server(at, f.url(at+"url", metric.URL), cmp.Or(metric.TimeoutSeconds, defaultWebTimeout), metric.MetricAccess),
		Method:   cmp.Or(metric.Method, http.MethodGet),
		JSONPath: f.public(at+"jsonPath", metric.JSONPath, substitute.JSONPath),
	}
	if parsed.JSONPath != "" && !strings.HasPrefix(parsed.JSONPath, "{") {
		f.refuse(at+"jsonPath", "%q is not in braces, as in {$.data.ok}", parsed.JSONPath)
	}
	f.record(at+"jsonPath", jsonpath.New("").Parse(parsed.JSONPath))
	parsed.Body = f.sent(at+"body", metric.Body, substitute.Body(metric.Body, parsed.header(contentType)))
	if metric.JSONBody != nil {
		body, err := substitute.InJSON(metric.JSONBody.Raw, func(_, template string) (string, error) {
			return f.args.Expand(template, substitute.Verbatim)
		})
		f.record(at+"jsonBody", err)
		parsed.Body = string(body)
		if parsed.header(contentType) == "" {
			parsed.Headers = append(parsed.Headers, v1alpha1.MetricHeader{Key: contentType, Value: "application/json"})
		}
	}
	if parsed.Body != "" && parsed.Method == http.MethodGet {
		f.refuse(at+"method", "a body needs POST or PUT")
	}
	return parsed
}

func (s Server) header(key string) string {
	for _, header := range s.Headers {
		if strings.EqualFold(header.Key, key) {
			return header.Value
		}
	}
	return ""
}

func (f *fields) url(field, template string) string {
	text := f.sent(field, template, substitute.URL)
	if !f.args.Complete(template) {
		return text
	}
	if parsed, err := url.Parse(text); err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.Hostname() == "" {
		f.refuse(field, "%q does not make an http:// or https:// URL", template)
	}
	return text
}

func (f *fields) server(at, address string, timeoutSeconds int32, access v1alpha1.MetricAccess) Server {
	filled := *access.DeepCopy()
	for i, header := range filled.Headers {
		field := fmt.Sprintf("%sheaders[%d]", at, i)
		if !httpguts.ValidHeaderFieldName(header.Key) {
			f.refuse(field, "%q is not the name of a header", header.Key)
		}
		value, err := f.args.Expand(header.Value, substitute.Header)
		f.record(field, err)
		if !httpguts.ValidHeaderFieldValue(value) {
			f.refuse(field, "the value has a line break or control character")
		}
		filled.Headers[i].Value = value
	}
	switch given := access.TLS; {
	case (given.Cert == "") != (given.Key == ""):
		f.refuse(at+"tls", "give both cert and key, or neither")
	case given.CA != "" && access.Insecure:
		f.refuse(at+"tls.ca", "it has no effect with insecure; remove one of them")
	}
	filled.TLS = v1alpha1.MetricTLS{
		CA:   f.sent(at+"tls.ca", access.TLS.CA, substitute.Verbatim),
		Cert: f.sent(at+"tls.cert", access.TLS.Cert, substitute.Verbatim),
		Key:  f.sent(at+"tls.key", access.TLS.Key, substitute.Verbatim),
	}
	at += "authentication."
	if basic := filled.Authentication.BasicAuth; basic != nil {
		basic.Username = f.sent(at+"basicAuth.username", basic.Username, substitute.Verbatim)
		basic.Password = f.sent(at+"basicAuth.password", basic.Password, substitute.Verbatim)
	}
	if oauth := filled.Authentication.OAuth2; oauth != nil {
		oauth.TokenURL = f.url(at+"oauth2.tokenUrl", oauth.TokenURL)
		oauth.ClientID = f.sent(at+"oauth2.clientId", oauth.ClientID, substitute.Verbatim)
		oauth.ClientSecret = f.sent(at+"oauth2.clientSecret", oauth.ClientSecret, substitute.Verbatim)
		for i, scope := range oauth.Scopes {
			oauth.Scopes[i] = f.sent(at+"oauth2.scopes", scope, substitute.Verbatim)
		}
	}
	return Server{URL: address, Timeout: time.Duration(timeoutSeconds) * time.Second, MetricAccess: filled}
}
