package table

import (
	"cmp"
	"crypto/tls"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/slipway/slipway/api/v1alpha1"
)

// Listener is one listener of a Gateway, and the routes attached to it.
type Listener struct {
	Gateway *gatewayv1.Gateway
	Spec    gatewayv1.Listener
	// Socket is the port that the data plane opens for it. It is zero while the Gateway's Service lacks one.
	Socket int32
	// Hostname is exact, starts with "*.", or is empty for any.
	Hostname     string
	Certificates []Certificate
	// Entries are in order of precedence.
	Entries []*Entry

	Refused, Conflict, Unresolved Problem
	// Kinds are the kinds of route that it allows, and that its data plane supports.
	Kinds          []string
	AttachedRoutes int32

	// replacement serves this listener's routes, if this Gateway has left its release and another Gateway has its port and hostname.
	replacement *Listener
	// byHost are the Entries of each exact hostname; wildcards are the rest.
	byHost    map[string][]*Entry
	wildcards []*Entry
}

// Certificate is a listener's certificate, and the Secret that it came from.
type Certificate struct {
	tls.Certificate
	Secret *corev1.Secret
}

// IsTLS reports whether the listener is for HTTPS.
func (l *Listener) IsTLS() bool { return l.Spec.Protocol == gatewayv1.HTTPSProtocolType }

// Unusable says why the listener cannot be served, if it cannot.
func (l *Listener) Unusable() Problem {
	if l.IsTLS() && len(l.Certificates) == 0 || len(l.Kinds) == 0 {
		return cmp.Or(l.Refused, l.Conflict, l.Unresolved)
	}
	return cmp.Or(l.Refused, l.Conflict)
}

func (b *builder) addListeners(gateway *Gateway) {
	for _, spec := range gateway.Object.Spec.Listeners {
		listener := &Listener{Gateway: gateway.Object, Spec: spec, Socket: spec.Port, Hostname: valueOr(spec.Hostname, ""), Refused: unsupportedInListener(spec)}
		if gateway.NeedsService {
			listener.Socket = b.sockets.Of(gateway.Service, spec.Port)
		}
		if listener.Refused.IsZero() {
			listener.Kinds, listener.Unresolved = routeKinds(spec.AllowedRoutes, gateway.Plane == b.Builtin)
		}
		if listener.Refused.IsZero() && listener.IsTLS() {
			listener.Unresolved = cmp.Or(b.addCertificates(listener), listener.Unresolved)
		}
		gateway.Listeners = append(gateway.Listeners, listener)
	}
	// Conflicting listeners of one Gateway both lose. Between Gateways that share an address, the older wins.
	others := gateway.Listeners
	if !gateway.NeedsService {
		others = slices.Concat(gateway.Plane.Listeners, others)
	}
	for _, listener := range gateway.Listeners {
		for _, other := range others {
			conflict := listener.conflictWith(other)
			if v1alpha1.IsLeaving(gateway.Object) && other.Gateway != gateway.Object && conflict.Reason == string(gatewayv1.ListenerReasonHostnameConflict) {
				listener.replacement = other
			}
			listener.Conflict = cmp.Or(listener.Conflict, conflict)
		}
		if listener.Unusable().IsZero() && listener.Socket != 0 {
			gateway.Plane.Listeners = append(gateway.Plane.Listeners, listener)
		}
	}
}

func (l *Listener) conflictWith(other *Listener) Problem {
	switch {
	case l == other || l.Spec.Port != other.Spec.Port || !l.Refused.IsZero() || !other.Refused.IsZero():
	case l.Spec.Protocol != other.Spec.Protocol:
		return problemf(gatewayv1.ListenerReasonProtocolConflict, "The listener %s of the Gateway %s has port %d for %s", other.Spec.Name, KeyOf(other.Gateway), l.Spec.Port, other.Spec.Protocol)
	case l.Hostname == other.Hostname:
		return problemf(gatewayv1.ListenerReasonHostnameConflict, "The listener %s of the Gateway %s has the same port and hostname", other.Spec.Name, KeyOf(other.Gateway))
	}
	return Problem{}
}

// IsHTTP reports whether a listener's protocol is supported.
func IsHTTP(spec gatewayv1.Listener) bool {
	return spec.Protocol == gatewayv1.HTTPProtocolType || spec.Protocol == gatewayv1.HTTPSProtocolType
}

func unsupportedInListener(spec gatewayv1.Listener) Problem {
	const unsupportedValue = "UnsupportedValue"
	switch {
	case !IsHTTP(spec):
		return problemf(gatewayv1.ListenerReasonUnsupportedProtocol, "The protocol %s is not supported; use HTTP or HTTPS", spec.Protocol)
	case spec.TLS != nil && len(spec.TLS.Options) > 0:
		return problemf(unsupportedValue, "tls.options is not supported")
	}
	if _, err := namespaceSelector(spec); err != nil {
		return problemf(unsupportedValue, "The selector of allowedRoutes is not valid: %v", err)
	}
	return Problem{}
}

func routeKinds(allowed *gatewayv1.AllowedRoutes, isBuiltin bool) (kinds []string, problem Problem) {
	supported := []string{v1alpha1.KindHTTPRoute}
	if isBuiltin {
		supported = append(supported, v1alpha1.KindGRPCRoute)
	}
	if allowed == nil || len(allowed.Kinds) == 0 {
		return supported, Problem{}
	}
	for _, kind := range allowed.Kinds {
		if slices.Contains(supported, string(kind.Kind)) && valueOr(kind.Group, gatewayv1.GroupName) == gatewayv1.GroupName {
			kinds = append(kinds, string(kind.Kind))
		} else {
			problem = problemf(gatewayv1.ListenerReasonInvalidRouteKinds, "The kind %s is not supported; use %s", kind.Kind, strings.Join(supported, " or "))
		}
	}
	return kinds, problem
}

// addCertificates adds all of a listener's certificates or none.
func (b *builder) addCertificates(listener *Listener) Problem {
	const invalid = gatewayv1.ListenerReasonInvalidCertificateRef
	if listener.Spec.TLS == nil || len(listener.Spec.TLS.CertificateRefs) == 0 {
		return problemf(invalid, "An HTTPS listener needs tls.certificateRefs")
	}
	var certificates []Certificate
	from := v1alpha1.ObjectReference{Group: gatewayv1.GroupName, Kind: "Gateway", Namespace: listener.Gateway.Namespace}
	for _, ref := range listener.Spec.TLS.CertificateRefs {
		to := v1alpha1.ObjectReference{Group: valueOr(ref.Group, ""), Kind: valueOr(ref.Kind, "Secret"), Namespace: valueOr(ref.Namespace, from.Namespace), Name: string(ref.Name)}
		secret := b.secrets[types.NamespacedName{Namespace: to.Namespace, Name: to.Name}]
		switch {
		case !mayRefer(b.objects.Grants, from, to):
			return problemf(gatewayv1.ListenerReasonRefNotPermitted, "No ReferenceGrant lets Gateways in %s use the %s", from.Namespace, to.Describe())
		case to.Group != "" || to.Kind != "Secret":
			return problemf(invalid, "The %s is not a Secret", to.Describe())
		case secret == nil || secret.Type != corev1.SecretTypeTLS:
			return problemf(invalid, "There is no %s of type %s", to.Describe(), corev1.SecretTypeTLS)
		}
		pair, err := tls.X509KeyPair(secret.Data[corev1.TLSCertKey], secret.Data[corev1.TLSPrivateKeyKey])
		if err != nil {
			// The parser's error can quote the Secret.
			return problemf(invalid, "The %s does not hold a certificate and its key in PEM", to.Describe())
		}
		certificates = append(certificates, Certificate{pair, secret})
	}
	listener.Certificates = certificates
	return Problem{}
}

// namespaceSelector is nil unless the listener chooses namespaces by label.
func namespaceSelector(spec gatewayv1.Listener) (labels.Selector, error) {
	if namespacesFrom(spec) != gatewayv1.NamespacesFromSelector {
		return nil, nil
	}
	return metav1.LabelSelectorAsSelector(spec.AllowedRoutes.Namespaces.Selector)
}

func namespacesFrom(spec gatewayv1.Listener) gatewayv1.FromNamespaces {
	if spec.AllowedRoutes == nil || spec.AllowedRoutes.Namespaces == nil || spec.AllowedRoutes.Namespaces.From == nil {
		return gatewayv1.NamespacesFromSame
	}
	return *spec.AllowedRoutes.Namespaces.From
}

func (b *builder) allows(listener *Listener, route *Route) bool {
	namespace, takesKind := route.key.Namespace, slices.Contains(listener.Kinds, route.Kind)
	if selector, err := namespaceSelector(listener.Spec); selector != nil && err == nil {
		object := b.namespaces[types.NamespacedName{Name: namespace}]
		return takesKind && object != nil && selector.Matches(labels.Set(object.Labels))
	}
	from := namespacesFrom(listener.Spec)
	return takesKind && (from == gatewayv1.NamespacesFromAll || from == gatewayv1.NamespacesFromSame && namespace == listener.Gateway.Namespace)
}

// hostnamesFor returns the hostnames that the listener and a route have in common.
func (l *Listener) hostnamesFor(route *Route) []string {
	if len(route.spec.Hostnames) == 0 {
		return []string{l.Hostname}
	}
	var common []string
	for _, hostname := range route.spec.Hostnames {
		if hostCovers(l.Hostname, string(hostname)) {
			common = append(common, string(hostname))
		} else if hostCovers(string(hostname), l.Hostname) {
			common = append(common, l.Hostname)
		}
	}
	slices.Sort(common)
	return slices.Compact(common)
}

func hostCovers(pattern, host string) bool {
	suffix, isWildcard := strings.CutPrefix(pattern, "*")
	return pattern == "" || pattern == host || isWildcard && len(host) > len(suffix) && strings.HasSuffix(host, suffix)
}

// hostRank is higher for a more specific hostname, and below 512.
func hostRank(pattern string) int {
	if pattern == "" || pattern[0] == '*' {
		return len(pattern)
	}
	return 256 + len(pattern)
}

// ListenerFor returns the listener with the most specific hostname that covers
// host, or nil. Only its routes can serve that host.
func ListenerFor(listeners []*Listener, host string) *Listener {
	var best *Listener
	for _, listener := range listeners {
		if hostCovers(listener.Hostname, host) && (best == nil || hostRank(listener.Hostname) > hostRank(best.Hostname)) {
			best = listener
		}
	}
	return best
}
