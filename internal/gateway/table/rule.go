package table

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/slipway/slipway/api/v1alpha1"
)

// Rule is what to do with the requests that match it.
type Rule struct {
	Route types.NamespacedName
	Index int
	// IsGRPC is set for a GRPCRoute's rule, which takes only gRPC calls.
	IsGRPC bool
	// Invalid, if not empty, says why the rule answers 500.
	Invalid  string
	Matches  []*Match
	Filters  []gatewayv1.HTTPRouteFilter
	Backends []Backend
	// Timeout is nil for the data plane's default, and zero for none.
	Timeout *time.Duration

	ageRank int
}

// Backend is one of a rule's backendRefs.
type Backend struct {
	Weight  int32
	Filters []gatewayv1.HTTPRouteFilter
	// Mirrors are the rule's and the backend's own.
	Mirrors []Mirror
	// Unresolved says why its share of requests gets 500. The fields below are then zero.
	Unresolved Problem
	Service    types.NamespacedName
	Object     *corev1.Service
	Port       corev1.ServicePort
	// IsHTTP2 is set if it speaks HTTP/2 without TLS, and not HTTP/1.1.
	IsHTTP2 bool
}

func (b *builder) rulesOf(route *Route, ageRank int) []*Rule {
	var rules []*Rule
	for index, spec := range route.spec.Rules {
		rule := &Rule{Route: route.key, Index: index, IsGRPC: route.Kind == v1alpha1.KindGRPCRoute, Filters: spec.Filters, ageRank: ageRank}
		var invalid error
		rule.Timeout, invalid = timeoutOf(spec.Timeouts)
		if spec.Retry != nil || spec.SessionPersistence != nil {
			invalid = errors.New("retry and sessionPersistence are not supported")
		}
		matches := spec.Matches
		if len(matches) == 0 {
			matches = []gatewayv1.HTTPRouteMatch{{}}
		}
		for i, wanted := range matches {
			if match, err := newMatch(i, wanted); err != nil {
				invalid = err
			} else {
				rule.Matches = append(rule.Matches, match)
			}
		}
		filters := slices.Clone(spec.Filters)
		for _, ref := range spec.BackendRefs {
			backend := b.backendOf(route, ref.BackendObjectReference)
			backend.Weight, backend.Filters, backend.Mirrors = ptr.Deref(ref.Weight, 1), ref.Filters, b.mirrorsOf(route, backend, slices.Concat(spec.Filters, ref.Filters))
			rule.Backends, filters = append(rule.Backends, backend), append(filters, ref.Filters...)
		}
		for _, filter := range filters {
			invalid = cmp.Or(invalid, checkFilter(filter))
		}
		if invalid != nil {
			rule.Invalid = invalid.Error()
		}
		rules = append(rules, rule)
	}
	return rules
}

// timeoutOf takes the shorter of the two, since a request is sent to one backend once.
func timeoutOf(timeouts *gatewayv1.HTTPRouteTimeouts) (*time.Duration, error) {
	if timeouts == nil {
		return nil, nil
	}
	var shortest *time.Duration
	for _, given := range []*gatewayv1.Duration{timeouts.Request, timeouts.BackendRequest} {
		if given == nil {
			continue
		}
		limit, err := time.ParseDuration(string(*given))
		if err != nil {
			return nil, fmt.Errorf("reading timeouts: %w", err)
		}
		if shortest == nil || *shortest == 0 || limit > 0 && limit < *shortest {
			shortest = &limit
		}
	}
	return shortest, nil
}

func checkFilter(filter gatewayv1.HTTPRouteFilter) error {
	switch {
	case filter.RequestHeaderModifier != nil:
		return checkHeaders(filter.RequestHeaderModifier)
	case filter.ResponseHeaderModifier != nil:
		return checkHeaders(filter.ResponseHeaderModifier)
	case filter.RequestRedirect != nil, filter.URLRewrite != nil, filter.RequestMirror != nil:
		return nil
	}
	return fmt.Errorf("the filter %s is not supported", filter.Type)
}

func checkHeaders(filter *gatewayv1.HTTPHeaderFilter) error {
	for _, header := range slices.Concat(filter.Set, filter.Add) {
		if strings.EqualFold(string(header.Name), "host") {
			return errors.New("a header modifier cannot change Host; use URLRewrite")
		}
		if !httpguts.ValidHeaderFieldValue(header.Value) {
			return fmt.Errorf("the value for the header %s has a control character", header.Name)
		}
	}
	return nil
}

func (b *builder) backendOf(route *Route, ref gatewayv1.BackendObjectReference) Backend {
	from := v1alpha1.ObjectReference{Group: gatewayv1.GroupName, Kind: route.Kind, Namespace: route.key.Namespace}
	to := v1alpha1.ObjectReference{Group: valueOr(ref.Group, ""), Kind: valueOr(ref.Kind, "Service"), Namespace: valueOr(ref.Namespace, from.Namespace), Name: string(ref.Name)}
	refuse := func(reason gatewayv1.RouteConditionReason, format string, args ...any) Backend {
		return Backend{Unresolved: problemf(reason, format, args...)}
	}
	service := b.services[types.NamespacedName{Namespace: to.Namespace, Name: to.Name}]
	switch {
	case to.Group != "" || to.Kind != "Service":
		return refuse(gatewayv1.RouteReasonInvalidKind, "The backend %s is not a Service", to.Describe())
	case !mayRefer(b.objects.Grants, from, to):
		return refuse(gatewayv1.RouteReasonRefNotPermitted, "No ReferenceGrant lets %ss in %s use the %s", from.Kind, from.Namespace, to.Describe())
	case service == nil:
		return refuse(gatewayv1.RouteReasonBackendNotFound, "There is no %s", to.Describe())
	case service.Spec.Type == corev1.ServiceTypeExternalName:
		return refuse(gatewayv1.RouteReasonInvalidKind, "The %s is an ExternalName, which could bypass ReferenceGrants", to.Describe())
	}
	number := ptr.Deref(ref.Port, 0)
	for _, port := range service.Spec.Ports {
		if port.Port != number || cmp.Or(port.Protocol, corev1.ProtocolTCP) != corev1.ProtocolTCP {
			continue
		}
		protocol := strings.ToLower(valueOr(port.AppProtocol, "http"))
		isHTTP2 := slices.Contains([]string{"kubernetes.io/h2c", "h2c", "http2", "grpc"}, protocol)
		if !isHTTP2 && !slices.Contains([]string{"http", "tcp", "kubernetes.io/ws"}, protocol) {
			return refuse(gatewayv1.RouteReasonUnsupportedProtocol, "Port %d of the %s speaks %s, and only HTTP/1.1 and HTTP/2 without TLS are supported", number, to.Describe(), *port.AppProtocol)
		}
		return Backend{Service: KeyOf(service), Object: service, Port: port, IsHTTP2: isHTTP2 || route.Kind == v1alpha1.KindGRPCRoute}
	}
	return refuse(gatewayv1.RouteReasonBackendNotFound, "The %s has no TCP port %d", to.Describe(), number)
}

// RedirectOrigin is the scheme, host and port to which a filter sends a request
// that came for host, on a listener with that scheme and port.
func RedirectOrigin(filter *gatewayv1.HTTPRequestRedirectFilter, scheme, host string, port int32) *url.URL {
	scheme = valueOr(filter.Scheme, scheme)
	wellKnown := int32(80)
	if scheme == "https" {
		wellKnown = 443
	}
	if filter.Scheme != nil {
		port = wellKnown
	}
	address := net.JoinHostPort(valueOr(filter.Hostname, host), strconv.Itoa(int(ptr.Deref(filter.Port, port))))
	return &url.URL{Scheme: scheme, Host: strings.TrimSuffix(address, ":"+strconv.Itoa(int(wellKnown)))}
}
