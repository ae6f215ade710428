// Package annotated computes the bindings that the annotation slipway.dev/plugins asks for. It is pure. The binding controller
// stores the result as PluginBindings. The routing table uses the same result, and does not wait for those objects.
package annotated

import (
	"cmp"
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

// User is an object whose annotation names a plugin.
type User struct{ Kind, Name string }

// The kinds of User.
const (
	Route     = v1alpha1.KindHTTPRoute
	GRPCRoute = v1alpha1.KindGRPCRoute
	Service   = "Service"
	Consumer  = "Consumer"
	Group     = "ConsumerGroup"
)

// addTo returns the targets with this user as one of them.
func (u User) addTo(targets v1alpha1.BindingTargets) v1alpha1.BindingTargets {
	references := map[string]*v1alpha1.LocalReference{
		Route: &targets.RouteRef, GRPCRoute: &targets.GRPCRouteRef, Service: &targets.ServiceRef, Consumer: &targets.ConsumerRef, Group: &targets.ConsumerGroupRef,
	}
	references[u.Kind].Name = u.Name
	return targets
}

// Users are the users of one plugin. Each list is sorted by kind and name.
type Users struct {
	// Destinations are routes and Services. Callers are consumers and groups.
	Destinations, Callers []User
}

// Add adds a user.
func (u *Users) Add(user User) {
	list := &u.Destinations
	if user.Kind == Consumer || user.Kind == Group {
		list = &u.Callers
	}
	i, _ := slices.BinarySearchFunc(*list, user, func(a, b User) int { return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name)) })
	*list = slices.Insert(*list, i, user)
}

// All returns the destinations, and then the callers.
func (u Users) All() []User { return slices.Concat(u.Destinations, u.Callers) }

// Describe returns each user's kind and name.
func Describe(users []User) (described []string) {
	for _, user := range users {
		described = append(described, user.Kind+" "+user.Name)
	}
	return described
}

// Restricted reports whether the plugin has both kinds of user. It then applies only to those callers, at those destinations.
func (u Users) Restricted() bool { return len(u.Destinations) > 0 && len(u.Callers) > 0 }

// Targets pairs each caller with each destination. If there are only callers or only destinations, each is a target by itself.
func (u Users) Targets() (targets []v1alpha1.BindingTargets) {
	if !u.Restricted() {
		for _, user := range u.All() {
			targets = append(targets, user.addTo(v1alpha1.BindingTargets{}))
		}
	}
	for _, caller := range u.Callers {
		for _, destination := range u.Destinations {
			targets = append(targets, destination.addTo(caller.addTo(v1alpha1.BindingTargets{})))
		}
	}
	return targets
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

// BindingName derives the name of a managed binding, so the API server refuses a duplicate that a stale cache asks for.
func BindingName(plugin string, targets v1alpha1.BindingTargets) string {
	identity := []string{targets.RouteRef.Name, targets.ServiceRef.Name, targets.ConsumerRef.Name, targets.ConsumerGroupRef.Name}
	if name := targets.GRPCRouteRef.Name; name != "" { // Stored bindings have names that were derived without it.
		identity = append(identity, name)
	}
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
