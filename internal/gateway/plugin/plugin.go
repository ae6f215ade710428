// Package plugin holds the gateway's plugins, a file each, and decides which of
// them a request meets. Their names, config keys, answers and order are Kong's.
package plugin

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"
	"sigs.k8s.io/json"

	"github.com/slipway/slipway/api/v1alpha1"
)

// Plugin is one valid configuration of one kind of plugin. It is shared by
// concurrent requests, so it keeps what it learns of one in the Exchange.
type Plugin interface {
	// Request may change the request, or answer it. After an answer no later
	// plugin sees the request.
	Request(*Exchange) *Reply
	// Response may change any response, even one that an earlier plugin gave
	// before Request could be called. An error withholds the response.
	Response(*Exchange, *http.Response) error
}

// Kind is one of the plugins.
type Kind struct {
	Name v1alpha1.PluginName
	// ForCallers is false if it runs before the consumer is known, or decides who may call.
	ForCallers bool
	// Authenticates is true if it reads credentials.
	Authenticates bool

	parse func(config []byte) (Plugin, error)
}

// kinds are in the order in which they run, on responses too.
var kinds = [...]Kind{
	{Name: "correlation-id", parse: parseCorrelationID},
	{Name: "cors", parse: parseCORS},
	{Name: "key-auth", parse: parseKeyAuth, Authenticates: true},
	{Name: "basic-auth", parse: parseBasicAuth, Authenticates: true},
	{Name: "ip-restriction", parse: parseIPRestriction, ForCallers: true},
	{Name: "request-size-limiting", parse: parseRequestSizeLimiting, ForCallers: true},
	{Name: "acl", parse: parseACL},
	{Name: "rate-limiting", parse: parseRateLimiting, ForCallers: true},
	{Name: "request-transformer", parse: parseRequestTransformer, ForCallers: true},
	{Name: "response-transformer", parse: parseResponseTransformer, ForCallers: true},
	{Name: "request-termination", parse: parseRequestTermination, ForCallers: true},
}

// KindOf returns the kind of that name.
func KindOf(name v1alpha1.PluginName) (Kind, bool) {
	if i := slices.IndexFunc(kinds[:], func(k Kind) bool { return k.Name == name }); i >= 0 {
		return kinds[i], true
	}
	return Kind{}, false
}

// New makes a plugin, or says what is wrong with its config.
func New(spec v1alpha1.GatewayPluginSpec) (Plugin, error) {
	kind, ok := KindOf(spec.Plugin)
	if !ok {
		return nil, fmt.Errorf("there is no plugin %q", spec.Plugin)
	}
	return kind.parse(spec.Config.Raw)
}

// decode fills a struct that holds the defaults, and refuses keys that it lacks.
func decode[T any](config []byte, into *T) error {
	if len(config) == 0 {
		return nil
	}
	unknown, err := json.UnmarshalStrict(config, into, json.DisallowUnknownFields)
	if err != nil {
		return fmt.Errorf("a value has the wrong type: %w", err)
	}
	var keys []string
	for _, err := range unknown {
		if field, ok := errors.AsType[json.FieldError](err); ok {
			keys = append(keys, field.FieldPath())
		}
	}
	if len(keys) > 0 {
		return fmt.Errorf("these keys are unknown or not supported: %s", strings.Join(keys, ", "))
	}
	return nil
}

func checkOneOf(key, value string, allowed ...string) error {
	if !slices.Contains(allowed, value) {
		return fmt.Errorf("%s is %q, and must be one of: %s", key, value, strings.Join(allowed, ", "))
	}
	return nil
}

func checkStatus(key string, status, lowest int) error {
	if status < lowest || status > 599 {
		return fmt.Errorf("%s is %d, and must be from %d to 599", key, status, lowest)
	}
	return nil
}

func checkHeaderNames(key string, names ...string) error {
	for _, name := range names {
		if !httpguts.ValidHeaderFieldName(name) {
			return fmt.Errorf("%s: %q is not the name of a header", key, name)
		}
	}
	return nil
}

func checkHeaderValue(key, value string) error {
	if !httpguts.ValidHeaderFieldValue(value) {
		return fmt.Errorf("%s has a control character, which a header cannot hold", key)
	}
	return nil
}

// requestOnly completes a plugin that leaves responses alone.
type requestOnly struct{}

func (requestOnly) Response(*Exchange, *http.Response) error { return nil }
