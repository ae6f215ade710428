package table

import (
	"cmp"
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/conditions"
	"github.com/slipway/slipway/internal/gateway/annotated"
	"github.com/slipway/slipway/internal/gateway/plugin"
)

// Binding is the result of evaluating a PluginBinding.
type Binding struct {
	Object *v1alpha1.PluginBinding
	// Plugin is nil if there is none, or the binding may not use it.
	Plugin *v1alpha1.GatewayPlugin
	Scope  plugin.Scope
	// Cause says why the binding is not in effect. It is zero otherwise.
	Cause v1alpha1.Cause
}

type parsedPlugin struct {
	source *v1alpha1.GatewayPlugin
	plugin plugin.Plugin
	err    error
}

// addBindings follows the annotations, and not the managed bindings that record
// them. So a route is never unprotected while a managed binding is missing.
func (b *builder) addBindings() {
	plugins := map[types.NamespacedName]parsedPlugin{}
	for key, source := range ByKey(b.objects.Plugins) {
		made, err := plugin.New(source.Spec)
		plugins[key] = parsedPlugin{source, made, err}
	}
	stored := ByKey(b.objects.Bindings)
	bindings := b.annotatedBindings()
	for _, binding := range notDeleted(b.objects.Bindings) {
		if !binding.Managed() {
			bindings = append(bindings, binding)
		}
	}
	bindings = append(bindings, b.bindingsOfCopies(bindings)...)
	isLeaving := func(binding *v1alpha1.PluginBinding) bool {
		source := plugins[binding.Plugin()].source
		return v1alpha1.IsLeaving(binding) || source != nil && v1alpha1.IsLeaving(source)
	}
	for _, binding := range leavingLast(append(bindings, formerBindings(bindings)...), isLeaving) {
		result := b.bind(binding, plugins[binding.Plugin()])
		switch {
		case result.Cause.IsZero():
			result.Cause = b.missingTarget(binding, result.Scope)
		case result.Cause.Reason == v1alpha1.ReasonConflict && isLeaving(binding): // Its replacement is in effect.
		default:
			b.Plugins.Close(result.Scope, result.Cause.Message)
		}
		if object := stored[KeyOf(binding)]; object != nil && object.Managed() == binding.Managed() && object.Spec == binding.Spec {
			result.Object = object
			b.Bindings = append(b.Bindings, result)
		}
	}
}

// bindingsOfCopies gives an experiment's Service the bindings of the Service that it is a copy of. It has the annotation of its own.
func (b *builder) bindingsOfCopies(bindings []*v1alpha1.PluginBinding) (added []*v1alpha1.PluginBinding) {
	for _, service := range notDeleted(b.objects.Services) {
		original := service.Annotations[v1alpha1.CopyOfAnnotation]
		for i := 0; original != "" && i < len(bindings); i++ {
			if binding := bindings[i]; !binding.Managed() && binding.Namespace == service.Namespace && binding.Spec.Targets.ServiceRef.Name == original {
				copied := &v1alpha1.PluginBinding{ObjectMeta: metav1.ObjectMeta{Namespace: binding.Namespace}, Spec: binding.Spec}
				if copied.Spec.Targets.ServiceRef.Name = service.Name; v1alpha1.IsLeaving(binding) {
					copied.Annotations = map[string]string{v1alpha1.LeavingAnnotation: "true"}
				}
				added = append(added, copied)
			}
		}
	}
	return added
}

// formerBindings returns a binding, marked as leaving, for each former target of the bindings.
func formerBindings(bindings []*v1alpha1.PluginBinding) []*v1alpha1.PluginBinding {
	var former []*v1alpha1.PluginBinding
	for _, binding := range bindings {
		for _, targets := range binding.FormerTargets() {
			former = append(former, &v1alpha1.PluginBinding{
				ObjectMeta: metav1.ObjectMeta{Namespace: binding.Namespace, Annotations: map[string]string{v1alpha1.LeavingAnnotation: "true"}},
				Spec:       v1alpha1.PluginBindingSpec{PluginRef: binding.Spec.PluginRef, Targets: targets},
			})
		}
	}
	return slices.DeleteFunc(former, func(binding *v1alpha1.PluginBinding) bool { return binding.Spec.Targets == v1alpha1.BindingTargets{} })
}

func (b *builder) annotatedBindings() (bindings []*v1alpha1.PluginBinding) {
	users := map[types.NamespacedName]*annotated.Users{}
	addUsers(users, annotated.Route, b.routes)
	addUsers(users, annotated.GRPCRoute, b.grpcRoutes)
	addUsers(users, annotated.Service, b.services)
	addUsers(users, annotated.Consumer, b.consumers)
	addUsers(users, annotated.Group, b.groups)
	for _, key := range slices.SortedFunc(maps.Keys(users), CompareKeys) {
		bindings = append(bindings, users[key].Bindings(key)...)
	}
	return bindings
}

// addUsers adds each object to the users of the plugins that its annotation names.
func addUsers[T metav1.Object](users map[types.NamespacedName]*annotated.Users, kind string, objects map[types.NamespacedName]T) {
	for _, object := range objects {
		for _, name := range annotated.Plugins(object) {
			key := types.NamespacedName{Namespace: object.GetNamespace(), Name: name}
			users[key] = cmp.Or(users[key], &annotated.Users{})
			users[key].Add(annotated.User{Kind: kind, Name: object.GetName()})
		}
	}
}

func (b *builder) bind(binding *v1alpha1.PluginBinding, parsed parsedPlugin) Binding {
	key, result := binding.Plugin(), Binding{Scope: scopeOf(binding)}
	if !MayUsePlugin(b.objects.Grants, binding) {
		result.Cause = conditions.Causef(v1alpha1.ReasonRefNotPermitted, "No ReferenceGrant lets PluginBindings in %s use the GatewayPlugin %s", binding.Namespace, key)
		return result
	}
	if result.Plugin = parsed.source; result.Plugin == nil {
		result.Cause = conditions.Causef(v1alpha1.ReasonRefNotFound, "There is no GatewayPlugin %s", key)
		return result
	}
	switch kind, _ := plugin.KindOf(parsed.source.Spec.Plugin); {
	case parsed.source.Spec.Disabled:
	case parsed.err != nil:
		result.Cause = conditions.Causef(v1alpha1.ReasonRefNotValid, "The config of the GatewayPlugin %s is not valid: %v", key, parsed.err)
	case result.Scope.ForCaller() && !kind.ForCallers:
		result.Cause = conditions.Causef(v1alpha1.ReasonRefNotValid, "The GatewayPlugin %s is bound to a consumer or group, which %s cannot be", key, kind.Name)
	default:
		instance := &plugin.Instance{Plugin: parsed.plugin, Source: parsed.source, Scope: result.Scope, Consumers: b.directory(key.Namespace)}
		if err := b.Plugins.Bind(instance); err != nil {
			result.Cause = conditions.Causef(v1alpha1.ReasonConflict, "Only one may apply, but %v", err)
		}
	}
	return result
}

func scopeOf(binding *v1alpha1.PluginBinding) plugin.Scope {
	if binding.Spec.Scope == v1alpha1.ScopeGlobal && binding.Namespace != v1alpha1.GatewayNamespace {
		return plugin.Scope{Namespace: binding.Namespace}
	}
	key := func(target v1alpha1.LocalReference) types.NamespacedName {
		if target.Name == "" {
			return types.NamespacedName{}
		}
		return types.NamespacedName{Namespace: binding.Namespace, Name: target.Name}
	}
	targets := binding.Spec.Targets
	return plugin.Scope{
		Route: cmp.Or(key(targets.RouteRef), grpcKey(key(targets.GRPCRouteRef))), Service: key(targets.ServiceRef), Consumer: key(targets.ConsumerRef), Group: key(targets.ConsumerGroupRef),
	}
}

func (b *builder) missingTarget(binding *v1alpha1.PluginBinding, scope plugin.Scope) v1alpha1.Cause {
	route := types.NamespacedName{Namespace: binding.Namespace, Name: binding.Spec.Targets.RouteRef.Name}
	grpcRoute := types.NamespacedName{Namespace: binding.Namespace, Name: binding.Spec.Targets.GRPCRouteRef.Name}
	for _, target := range []struct {
		kind   string
		key    types.NamespacedName
		exists bool
	}{
		{v1alpha1.KindHTTPRoute, route, b.routes[route] != nil},
		{v1alpha1.KindGRPCRoute, grpcRoute, b.grpcRoutes[grpcRoute] != nil},
		{"Service", scope.Service, b.services[scope.Service] != nil},
		{"Consumer", scope.Consumer, b.consumers[scope.Consumer] != nil},
		{"ConsumerGroup", scope.Group, b.groups[scope.Group] != nil},
	} {
		if target.key.Name != "" && !target.exists {
			return conditions.Causef(v1alpha1.ReasonRefNotFound, "There is no %s %s", target.kind, target.key)
		}
	}
	return v1alpha1.Cause{}
}
