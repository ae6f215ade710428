package table

import (
	"cmp"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/resourceversion"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"
	gatewayv1beta1 "sigs.k8s.io/gateway-api/apis/v1beta1"

	"github.com/slipway/slipway/api/v1alpha1"
)

// Objects are what a table is built from, in any order. They are never changed.
type Objects struct {
	Classes       []gatewayv1.GatewayClass
	Gateways      []gatewayv1.Gateway
	Routes        []gatewayv1.HTTPRoute
	GRPCRoutes    []gatewayv1.GRPCRoute
	Grants        []gatewayv1beta1.ReferenceGrant
	Namespaces    []corev1.Namespace
	Services      []corev1.Service
	Secrets       []corev1.Secret
	Plugins       []v1alpha1.GatewayPlugin
	Bindings      []v1alpha1.PluginBinding
	Consumers     []v1alpha1.Consumer
	Groups        []v1alpha1.ConsumerGroup
	ControlPlanes []v1alpha1.KonnectControlPlane
}

// Versions are the highest resourceVersion of each kind in a table. A watch delivers one kind's changes in
// order, so the table includes every change up to that version. A replica publishes them in its Lease.
type Versions struct {
	Gateways   Version `json:"gateways,omitempty"`
	Routes     Version `json:"routes,omitempty"`
	GRPCRoutes Version `json:"grpcRoutes,omitempty"`
	Plugins    Version `json:"plugins,omitempty"`
	Bindings   Version `json:"bindings,omitempty"`
	Consumers  Version `json:"consumers,omitempty"`
	Groups     Version `json:"groups,omitempty"`
	// Services counts only those that are Gateways' addresses.
	Services Version `json:"services,omitempty"`
}

// CoverRoute reports whether a table with these versions includes a route.
func (v Versions) CoverRoute(route *Route) bool {
	if route.Kind == v1alpha1.KindGRPCRoute {
		return v.GRPCRoutes.Covers(route.Object)
	}
	return v.Routes.Covers(route.Object)
}

// Version is a resourceVersion, or empty for none.
type Version string

// Covers reports whether v is at least as new as an object of its kind.
func (v Version) Covers(object metav1.Object) bool {
	order, err := resourceversion.CompareResourceVersion(string(v), object.GetResourceVersion())
	return err == nil && order >= 0
}

func (o Objects) versions() Versions {
	return Versions{newest(o.Gateways), newest(o.Routes), newest(o.GRPCRoutes), newest(o.Plugins), newest(o.Bindings), newest(o.Consumers), newest(o.Groups), newest(o.addressServices())}
}

type pointerTo[T any] interface {
	*T
	metav1.Object
}

func newest[T any, P pointerTo[T]](items []T) Version {
	var version Version
	for i := range items {
		if object := P(&items[i]); !version.Covers(object) {
			version = Version(object.GetResourceVersion())
		}
	}
	return version
}

// byAge is the order in which Gateway API settles conflicts.
func byAge(a, b metav1.Object) int {
	if order := a.GetCreationTimestamp().Compare(b.GetCreationTimestamp().Time); order != 0 {
		return order
	}
	return cmp.Compare(KeyOf(a).String(), KeyOf(b).String())
}

// notDeleted returns the items that are not being deleted, the oldest first. The plugin annotation
// of an object that is being deleted is ignored, so the object must not be served either.
func notDeleted[T any, P pointerTo[T]](items []T) []P {
	var found []P
	for i := range items {
		if object := P(&items[i]); object.GetDeletionTimestamp() == nil {
			found = append(found, object)
		}
	}
	slices.SortFunc(found, func(a, b P) int { return byAge(a, b) })
	return found
}

// inConflictOrder is like notDeleted, but objects that have left their release come last, so that they lose every conflict.
func inConflictOrder[T any, P pointerTo[T]](items []T) []P {
	return leavingLast(notDeleted[T, P](items), func(object P) bool { return v1alpha1.IsLeaving(object) })
}

func leavingLast[T any](items []T, isLeaving func(T) bool) []T {
	leaving := slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !isLeaving(item) })
	return append(slices.DeleteFunc(items, isLeaving), leaving...)
}

func notDeletedByKey[T any, P pointerTo[T]](items []T) map[types.NamespacedName]P {
	found := ByKey[T, P](items)
	maps.DeleteFunc(found, func(_ types.NamespacedName, object P) bool { return object.GetDeletionTimestamp() != nil })
	return found
}

// ByKey indexes objects by namespace and name.
func ByKey[T any, P pointerTo[T]](items []T) map[types.NamespacedName]P {
	found := make(map[types.NamespacedName]P, len(items))
	for i := range items {
		found[KeyOf(P(&items[i]))] = &items[i]
	}
	return found
}

// KeyOf is an object's namespace and name.
func KeyOf(object metav1.Object) types.NamespacedName {
	return types.NamespacedName{Namespace: object.GetNamespace(), Name: object.GetName()}
}

// CompareKeys orders keys by namespace and name.
func CompareKeys(a, b types.NamespacedName) int {
	return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
}

// valueOr returns the value of an optional field, or a default.
func valueOr[T ~string](field *T, otherwise string) string {
	if field == nil {
		return otherwise
	}
	return string(*field)
}
