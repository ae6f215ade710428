// Package annotated says which bindings the annotation slipway.dev/plugins asks
// for. It is pure. The binding controller records its answer as PluginBindings,
// and the routing table serves the same answer without waiting for them.
package annotated

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/slipway/slipway/api/v1alpha1"
)

// Plugins returns the distinct names in an object's annotation, sorted. An
// object that is being deleted asks for none.
func Plugins(object metav1.Object) []string {
	if object.GetDeletionTimestamp() != nil {
		return nil
	}
	var names []string
	for item := range strings.SplitSeq(object.GetAnnotations()[v1alpha1.PluginsAnnotation], ",") {
		if name := strings.TrimSpace(item); name != "" {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Users are the sorted names of the objects whose annotations name one plugin.
type Users struct {
	Routes, Services, Consumers, Groups []string
}

// Describe names each user with its kind.
func (u Users) Describe() []string { return append(u.DescribePlaces(), u.DescribeCallers()...) }

// DescribePlaces names the routes and services.
func (u Users) DescribePlaces() []string {
	return append(withKind("HTTPRoute", u.Routes), withKind("Service", u.Services)...)
}

// DescribeCallers names the consumers and groups.
func (u Users) DescribeCallers() []string {
	return append(withKind("Consumer", u.Consumers), withKind("ConsumerGroup", u.Groups)...)
}

func withKind(kind string, names []string) []string {
	described := make([]string, len(names))
	for i, name := range names {
		described[i] = kind + " " + name
	}
	return described
}

// Restricted reports whether annotated consumers or groups keep the plugin from
// the other callers of annotated routes or services.
func (u Users) Restricted() bool {
	return len(u.Routes)+len(u.Services) > 0 && len(u.Consumers)+len(u.Groups) > 0
}

// Targets pairs each consumer and group with each route and service. Where one
// side is empty, the members of the other stand alone.
func (u Users) Targets() []v1alpha1.BindingTargets {
	var places, callers []v1alpha1.BindingTargets
	for _, name := range u.Routes {
		places = append(places, v1alpha1.BindingTargets{RouteRef: v1alpha1.LocalReference{Name: name}})
	}
	for _, name := range u.Services {
		places = append(places, v1alpha1.BindingTargets{ServiceRef: v1alpha1.LocalReference{Name: name}})
	}
	for _, name := range u.Consumers {
		callers = append(callers, v1alpha1.BindingTargets{ConsumerRef: v1alpha1.LocalReference{Name: name}})
	}
	for _, name := range u.Groups {
		callers = append(callers, v1alpha1.BindingTargets{ConsumerGroupRef: v1alpha1.LocalReference{Name: name}})
	}
	if !u.Restricted() {
		return append(places, callers...)
	}
	var pairs []v1alpha1.BindingTargets
	for _, pair := range callers {
		for _, place := range places {
			pair.RouteRef, pair.ServiceRef = place.RouteRef, place.ServiceRef
			pairs = append(pairs, pair)
		}
	}
	return pairs
}

// Bindings are the managed bindings that a plugin's users ask for.
func (u Users) Bindings(plugin types.NamespacedName) []*v1alpha1.PluginBinding {
	var bindings []*v1alpha1.PluginBinding
	for _, targets := range u.Targets() {
		bindings = append(bindings, &v1alpha1.PluginBinding{
			ObjectMeta: metav1.ObjectMeta{
				Namespace: plugin.Namespace, Name: BindingName(plugin.Name, targets),
				Labels: map[string]string{v1alpha1.ManagedBindingLabel: "true"},
			},
			Spec: v1alpha1.PluginBindingSpec{PluginRef: v1alpha1.PluginReference{Name: plugin.Name}, Scope: v1alpha1.ScopeOnlyTargets, Targets: targets},
		})
	}
	return bindings
}

// BindingName is the name of a managed binding. Since it is derived, the API
// server refuses a duplicate, however stale the cache that asked for one.
func BindingName(plugin string, targets v1alpha1.BindingTargets) string {
	identity := []string{targets.RouteRef.Name, targets.ServiceRef.Name, targets.ConsumerRef.Name, targets.ConsumerGroupRef.Name}
	sum := sha256.Sum256([]byte(strings.Join(identity, "/")))
	return fmt.Sprintf("%s-%x", plugin, sum[:8])
}

var bindingName = regexp.MustCompile(`^(.+)-[0-9a-f]{16}$`)

// PluginOfBindingName returns the plugin that could want a binding of this name.
func PluginOfBindingName(name string) (plugin string, ok bool) {
	if parts := bindingName.FindStringSubmatch(name); parts != nil {
		return parts[1], true
	}
	return "", false
}
