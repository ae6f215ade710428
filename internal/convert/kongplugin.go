package convert

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/gateway/plugin"
)

const failsClosed = "its targets answer 500 until the plugin exists"

func (in *input) plugin(s *source, namespace string) {
	kongMetadata(s)
	name, config := s.get("plugin"), s.get("config")
	for _, key := range []string{"configFrom", "configPatches"} {
		if secret := s.get(key); secret.isSet() {
			secret.commentOut("a plugin's config cannot come from a Secret, and %s", failsClosed)
		}
	}
	if protocols := s.get("protocols"); hasText(protocols, "http") && hasText(protocols, "https") {
		protocols.drop()
	}
	switch kind, known := plugin.KindOf(v1alpha1.PluginName(name.text())); {
	case !known:
		s.markUsed()
		s.dropAndReport("the gateway has no plugin %q, and a route or Service that names it answers 500", name.text())
		return
	case kind.Authenticates && slices.ContainsFunc(in.ofKind(kongGroup, "KongConsumer"), func(c *source) bool { return !mayBeSameNamespace(c.namespace, namespace) }):
		name.note("it recognises only the consumers of its own namespace, and the input has others")
	case kind.Name == "rate-limiting":
		if policy := config.get("policy"); policy.text() != "local" {
			policy.dropAndReport("each replica of the gateway counts for itself")
		}
	}
	checkConfig(v1alpha1.PluginName(name.text()), config)
	s.convertTo("GatewayPlugin", namespace, tree{"spec": tree{"plugin": name, "config": config, "disabled": s.get("disabled")}})
}

func hasText(list *field, text string) bool {
	return slices.ContainsFunc(list.items(), func(item *field) bool { return item.text() == text })
}

// checkConfig asks the gateway, since a CRD does not describe a plugin's config.
func checkConfig(name v1alpha1.PluginName, config *field) {
	dropNulls(config)
	refusal := func() error {
		resolved, _ := origins{}.resolve(config, nil, "config")
		text, _ := json.Marshal(resolved) // It came from JSON.
		_, err := plugin.New(v1alpha1.GatewayPluginSpec{Plugin: name, Config: runtime.RawExtension{Raw: text}})
		return err
	}
	err := refusal()
	if keys, ok := errors.AsType[plugin.UnknownKeysError](err); ok {
		for _, key := range keys {
			config.get(strings.Split(key, ".")...).dropAndReport("the gateway's %s has no such setting", name)
		}
		err = refusal()
	}
	if invalid, ok := errors.AsType[*plugin.ValueError](err); ok { // A config may hold a token.
		err = errors.New(invalid.Redacted())
	}
	if err != nil {
		config.commentOut("the gateway would refuse it (%v), and %s", err, failsClosed)
	}
}

// dropNulls takes out what Kong reads as unset.
func dropNulls(config *field) {
	if !config.isSet() {
		config.drop()
	}
	for _, key := range config.keys() {
		dropNulls(config.get(key))
	}
}

// clusterPlugin makes a GatewayPlugin in each namespace that uses it, because an annotation cannot refer to another namespace.
func (in *input) clusterPlugin(s *source) {
	var namespaces []string
	for _, user := range in.all {
		reference := user.get("spec", "pluginRef")
		isBound := user.kind.Kind == "KongPluginBinding" && reference.get("kind").text() == s.kind.Kind && reference.get("name").text() == s.name
		if isBound || slices.Contains(pluginsOf(user), s.name) && in.lookUp(kongGroup, "KongPlugin", user.namespace, s.name) == nil {
			namespaces = append(namespaces, user.namespace)
		}
	}
	global := s.get("metadata", "labels", "global")
	isGlobal := global.dropIf("true")
	if isGlobal || len(namespaces) == 0 {
		namespaces = append(namespaces, v1alpha1.GatewayNamespace)
	}
	slices.Sort(namespaces)
	for _, namespace := range slices.Compact(namespaces) {
		in.plugin(s, namespace)
	}
	if isGlobal && (len(s.drafts) == 0 || s.commentedOut) {
		global.report("routes that do not name the plugin are served without it")
	}
	if len(s.drafts) == 0 {
		return
	}
	if isGlobal {
		s.convertTo("PluginBinding", v1alpha1.GatewayNamespace, tree{"spec": tree{"pluginRef": tree{"name": s.name}, "scope": string(v1alpha1.ScopeGlobal)}})
	}
	s.note("a GatewayPlugin has a namespace, so each namespace that names it needs a copy; those of the input have one")
}

func (in *input) pluginBinding(s *source) {
	for _, owner := range s.document.Object.GetOwnerReferences() {
		if owner.Kind == "KongPlugin" {
			s.note("it was skipped: Kong generated it from annotations, and the gateway generates its own")
			s.drop()
			return
		}
	}
	kongMetadata(s)
	spec := s.get("spec")
	spec.get("pluginRef", "kind").dropIf("KongPlugin", "KongClusterPlugin")
	if scope := spec.get("scope"); scope.text() == string(v1alpha1.ScopeGlobal) && s.namespace != v1alpha1.GatewayNamespace {
		scope.note("it binds the routes of its own namespace; in %s it would bind all", v1alpha1.GatewayNamespace)
	}
	route, service := spec.get("targets", "routeRef"), spec.get("targets", "serviceRef")
	if route.get("kind").dropIf("GRPCRoute") {
		spec.get("targets", "grpcRouteRef").replace(tree{"name": route.get("name").consumeText()})
		route.dropped = true
	} else if route.isSet() && !route.get("kind").dropIf("KongRoute", "HTTPRoute") {
		route.commentOut("the gateway serves only HTTPRoutes and GRPCRoutes")
	}
	if service.get("kind").dropIf("KongService") {
		in.bindBackend(service)
	}
	service.get("kind").dropIf("Service")
	route.get("group").dropIf(kongGroup, gatewayGroup)
	service.get("group").dropIf(kongGroup, "core", "")
	s.convertTo("PluginBinding", s.namespace, tree{"spec": spec})
}

// bindBackend changes a binding's reference from a KongService to the Service behind it.
func (in *input) bindBackend(reference *field) {
	namespace := reference.source.namespace
	service := in.lookUp(kongGroup, "KongService", namespace, reference.get("name").text())
	if service == nil {
		reference.commentOut("the input lacks that KongService; import them together")
		return
	}
	if behind := backendOf(service); behind.namespace != "" && !mayBeSameNamespace(behind.namespace, namespace) {
		reference.commentOut("its Service is in another namespace, which a binding cannot reach")
	} else {
		reference.get("name").replace(behind.name)
	}
}
