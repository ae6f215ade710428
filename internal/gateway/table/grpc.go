package table

import (
	"cmp"
	"net/http"
	"regexp"
	"strings"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/slipway/slipway/api/v1alpha1"
)

// A gRPC call is an HTTP/2 request for the path /SERVICE/METHOD, so a GRPCRoute is served as the HTTPRoute that says the same.

// IsGRPC reports whether a request is a gRPC call.
func IsGRPC(request *http.Request) bool {
	return strings.HasPrefix(request.Header.Get("Content-Type"), "application/grpc")
}

// grpcKey keeps a GRPCRoute's plugins, rate limits and metrics apart from those of an HTTPRoute of the same name.
func grpcKey(key types.NamespacedName) types.NamespacedName {
	if key.Name != "" {
		key.Name += "/grpc"
	}
	return key
}

func routeOfGRPC(object *gatewayv1.GRPCRoute) *Route {
	spec := gatewayv1.HTTPRouteSpec{CommonRouteSpec: object.Spec.CommonRouteSpec, Hostnames: object.Spec.Hostnames}
	for _, given := range object.Spec.Rules {
		rule := gatewayv1.HTTPRouteRule{Filters: filtersOfGRPC(given.Filters), SessionPersistence: given.SessionPersistence}
		for _, match := range given.Matches {
			rule.Matches = append(rule.Matches, matchOfGRPC(match))
		}
		for _, backend := range given.BackendRefs {
			rule.BackendRefs = append(rule.BackendRefs, gatewayv1.HTTPBackendRef{BackendRef: backend.BackendRef, Filters: filtersOfGRPC(backend.Filters)})
		}
		spec.Rules = append(spec.Rules, rule)
	}
	return &Route{Object: object, Kind: v1alpha1.KindGRPCRoute, key: grpcKey(KeyOf(object)), spec: spec}
}

func filtersOfGRPC(given []gatewayv1.GRPCRouteFilter) (filters []gatewayv1.HTTPRouteFilter) {
	for _, filter := range given {
		filters = append(filters, gatewayv1.HTTPRouteFilter{
			Type: gatewayv1.HTTPRouteFilterType(filter.Type), RequestMirror: filter.RequestMirror,
			RequestHeaderModifier: filter.RequestHeaderModifier, ResponseHeaderModifier: filter.ResponseHeaderModifier,
		})
	}
	return filters
}

// anyName is the pattern for a service or method that a match leaves open.
const anyName = "[^/]+"

func matchOfGRPC(given gatewayv1.GRPCRouteMatch) (match gatewayv1.HTTPRouteMatch) {
	for _, header := range given.Headers {
		match.Headers = append(match.Headers, gatewayv1.HTTPHeaderMatch{Type: (*gatewayv1.HeaderMatchType)(header.Type), Name: gatewayv1.HTTPHeaderName(header.Name), Value: header.Value})
	}
	if given.Method == nil {
		return match
	}
	service, method := ptr.Deref(given.Method.Service, ""), ptr.Deref(given.Method.Method, "")
	kind, value := gatewayv1.PathMatchRegularExpression, ""
	switch {
	case ptr.Deref(given.Method.Type, "") == gatewayv1.GRPCMethodMatchRegularExpression:
		group := func(pattern string) string {
			if pattern == "" {
				return anyName
			}
			return "(?:" + strings.TrimSuffix(strings.TrimPrefix(pattern, "^"), "$") + ")"
		}
		value = "/" + group(service) + "/" + group(method)
	case service == "":
		value = "/" + anyName + "/" + cmp.Or(regexp.QuoteMeta(method), anyName)
	case method == "":
		kind, value = gatewayv1.PathMatchPathPrefix, "/"+strings.TrimPrefix(service, ".")
	default:
		kind, value = gatewayv1.PathMatchExact, "/"+strings.TrimPrefix(service, ".")+"/"+method
	}
	match.Path = &gatewayv1.HTTPPathMatch{Type: &kind, Value: &value}
	return match
}
