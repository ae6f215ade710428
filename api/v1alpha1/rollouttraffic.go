package v1alpha1

// The kinds of route that a Rollout steers, and that the gateway serves.
const (
	KindHTTPRoute = "HTTPRoute"
	KindGRPCRoute = "GRPCRoute"
)

// TrafficRouting says how traffic is split.
type TrafficRouting struct {
	// Splits traffic by setting the weights of backendRefs in Gateway API routes.
	GatewayAPI GatewayAPIRouting `json:"gatewayAPI"`
}

// GatewayAPIRouting splits traffic by the weights of backendRefs.
// +kubebuilder:validation:MinProperties=1
type GatewayAPIRouting struct {
	// HTTPRoutes in the Rollout's namespace. The controller sets the weights in every rule that lists both Services.
	// +optional
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=16
	HTTPRoutes []RouteReference `json:"httpRoutes,omitempty"`
	// GRPCRoutes in the Rollout's namespace, which are steered in the same way.
	// +optional
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=16
	GRPCRoutes []RouteReference `json:"grpcRoutes,omitempty"`
}

// RouteReference names a route.
type RouteReference struct {
	// The name of the route.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`
}

// HeaderRoute sends matching requests to the new revision.
type HeaderRoute struct {
	// The name of the header route. A later step with the same name replaces or removes it.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=63
	Name string `json:"name"`

	// The headers that a request must all have. An empty list removes the header route.
	// +optional
	// +listType=map
	// +listMapKey=headerName
	// +kubebuilder:validation:MaxItems=8
	Match []HeaderMatch `json:"match,omitempty"`
}

// HeaderMatch matches one request header.
type HeaderMatch struct {
	// The name of the header.
	// +kubebuilder:validation:MaxLength=256
	// +kubebuilder:validation:Pattern=`^[A-Za-z0-9!#$%&'*+.^_|~-]+$`
	HeaderName string `json:"headerName"`
	// How to match the header's value. Set exactly one field.
	HeaderValue HeaderValue `json:"headerValue"`
}

// HeaderValue matches the value of a header in one of three ways.
// +kubebuilder:validation:MinProperties=1
// +kubebuilder:validation:MaxProperties=1
type HeaderValue struct {
	// The value must equal this text.
	// +optional
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=256
	Exact string `json:"exact,omitempty"`
	// The value must start with this text.
	// +optional
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=256
	Prefix string `json:"prefix,omitempty"`
	// The value must match this regular expression.
	// +optional
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=256
	Regex string `json:"regex,omitempty"`
}

// RouteName identifies a route in a Rollout's namespace.
// +kubebuilder:object:generate=false
type RouteName struct{ Kind, Name string }

func (r RouteName) String() string { return r.Kind + " " + r.Name }

// Routes lists the HTTPRoutes, and then the GRPCRoutes.
func (s SteeredObjects) Routes() (routes []RouteName) {
	for _, name := range s.HTTPRoutes {
		routes = append(routes, RouteName{KindHTTPRoute, name})
	}
	for _, name := range s.GRPCRoutes {
		routes = append(routes, RouteName{KindGRPCRoute, name})
	}
	return routes
}

// SetRoutes is the inverse of Routes.
func (s *SteeredObjects) SetRoutes(routes []RouteName) {
	s.HTTPRoutes, s.GRPCRoutes = nil, nil
	for _, route := range routes {
		if route.Kind == KindGRPCRoute {
			s.GRPCRoutes = append(s.GRPCRoutes, route.Name)
		} else {
			s.HTTPRoutes = append(s.HTTPRoutes, route.Name)
		}
	}
}

// MirrorRoute sends copies of matching requests to the new revision. Its responses are discarded.
type MirrorRoute struct {
	// The name of the mirror route. A later step with the same name replaces or removes it.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=63
	Name string `json:"name"`

	// The percentage of the matching requests that are copied. Defaults to 100.
	// +optional
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=100
	Percentage *int32 `json:"percentage,omitempty"`

	// A request must meet one of these. An empty list removes the mirror route, and an empty item matches every request.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=8
	Match []MirrorMatch `json:"match,omitempty"`
}

// MirrorMatch has conditions that a request must all meet. One with a method or a path applies only to HTTPRoutes.
type MirrorMatch struct {
	// The request's method.
	// +optional
	Method MethodMatch `json:"method,omitzero"`
	// The request's path. Set exactly one field.
	// +optional
	Path PathMatch `json:"path,omitzero"`
	// The request's headers, by name.
	// +optional
	// +kubebuilder:validation:MaxProperties=8
	Headers map[string]HeaderValue `json:"headers,omitempty"`
}

// MethodMatch matches the method of a request.
type MethodMatch struct {
	// The method must equal this one.
	// +kubebuilder:validation:Enum=GET;HEAD;POST;PUT;DELETE;OPTIONS;TRACE;PATCH
	Exact string `json:"exact"`
}

// PathMatch matches the path of a request in one of two ways.
// +kubebuilder:validation:MinProperties=1
// +kubebuilder:validation:MaxProperties=1
type PathMatch struct {
	// The path must equal this one.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	// +kubebuilder:validation:Pattern=`^/`
	Exact string `json:"exact,omitempty"`
	// The path must be this one or below it. So /api matches /api/users, and not /apiary.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	// +kubebuilder:validation:Pattern=`^/`
	Prefix string `json:"prefix,omitempty"`
}
