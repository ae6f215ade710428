// Package gatewaytest lets tests write a cluster's objects in a line each.
package gatewaytest

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/yaml"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/gateway/table"
)

// Namespace is that of an object whose line names none.
const Namespace = "shop"

// Class is the line of the built-in data plane's class.
const Class = "GatewayClass /slipway {spec: {controllerName: slipway.dev/gateway}}"

// Objects reads lines of the form
//
//	Kind [namespace/]name [+plugin,plugin] [{fields in YAML}]
//
// where a line that starts with a space continues the last. Each object is a
// second younger, and a version newer, than the one before.
func Objects(t testing.TB, lines ...string) table.Objects {
	t.Helper()
	var o table.Objects
	add := map[string]func() metav1.Object{
		"GatewayClass": adder(&o.Classes), "Gateway": adder(&o.Gateways), "HTTPRoute": adder(&o.Routes), "GRPCRoute": adder(&o.GRPCRoutes), "ReferenceGrant": adder(&o.Grants),
		"Namespace": adder(&o.Namespaces), "Service": adder(&o.Services), "Secret": adder(&o.Secrets),
		"GatewayPlugin": adder(&o.Plugins), "PluginBinding": adder(&o.Bindings), "Consumer": adder(&o.Consumers), "ConsumerGroup": adder(&o.Groups),
		"KonnectControlPlane": adder(&o.ControlPlanes),
	}
	text := strings.ReplaceAll(strings.ReplaceAll(strings.Join(lines, "\n"), "\t", ""), "\n ", " ")
	for i, line := range strings.FieldsFunc(text, func(r rune) bool { return r == '\n' }) {
		head, fields, _ := strings.Cut(line, "{")
		kind, name, _ := strings.Cut(strings.TrimSpace(head), " ")
		if add[kind] == nil {
			t.Fatalf("no such kind in %q", line)
		}
		object := add[kind]()
		if fields != "" {
			if err := yaml.UnmarshalStrict([]byte("{"+fields), object); err != nil {
				t.Fatalf("%s: %v", line, err)
			}
		}
		identify(object, kind, name, i+1)
		complete(object)
	}
	return o
}

// adder returns a function that appends an empty object to list, and returns that object.
func adder[T any](list *[]T) func() metav1.Object {
	return func() metav1.Object {
		*list = append(*list, *new(T))
		return any(&(*list)[len(*list)-1]).(metav1.Object)
	}
}

func identify(object metav1.Object, kind, words string, number int) {
	name, plugins, isAnnotated := strings.Cut(words, " +")
	if isAnnotated {
		object.SetAnnotations(map[string]string{v1alpha1.PluginsAnnotation: plugins})
	}
	namespace := Namespace
	if before, after, ok := strings.Cut(name, "/"); ok {
		namespace, name = before, after
	}
	object.SetNamespace(namespace)
	object.SetName(name)
	object.SetUID(types.UID(fmt.Sprintf("%s-%s-uid", strings.ToLower(kind), name)))
	object.SetGeneration(max(1, object.GetGeneration()))
	object.SetCreationTimestamp(metav1.NewTime(time.Unix(int64(number), 0)))
	if object.GetResourceVersion() == "" {
		object.SetResourceVersion(strconv.Itoa(number))
	}
}

// complete does what an API server would, and gives a Service without ports the port 80.
func complete(object metav1.Object) {
	switch o := object.(type) {
	case *corev1.Service:
		if len(o.Spec.Ports) == 0 {
			o.Spec.Ports = []corev1.ServicePort{{Port: 80}}
		}
	case *corev1.Secret:
		o.Data = map[string][]byte{}
		for key, value := range o.StringData {
			o.Data[key] = []byte(value)
		}
	case *v1alpha1.PluginBinding:
		o.Spec.Scope = cmp.Or(o.Spec.Scope, v1alpha1.ScopeOnlyTargets)
	}
}

// Credential is the line of a Secret with a credential.
func Credential(name string, kind v1alpha1.CredentialType, data string) string {
	return fmt.Sprintf("Secret %s {metadata: {labels: {%s: %s}}, stringData: {%s}}", name, v1alpha1.CredentialLabel, kind, data)
}

// Route is the line of a route on the Gateway edge. name may be followed by its plugins.
func Route(name string, rules ...string) string {
	return fmt.Sprintf("HTTPRoute %s {spec: {parentRefs: [{name: edge, namespace: shop}], rules: [{%s}]}}", name, strings.Join(rules, "}, {"))
}

// To is the part of a rule that sends all to port 80 of a Service.
func To(service string) string { return fmt.Sprintf("backendRefs: [{name: %s, port: 80}]", service) }

// Plugin is the line of a GatewayPlugin.
func Plugin(name, kind, config string) string {
	return fmt.Sprintf("GatewayPlugin %s {spec: {plugin: %s, config: {%s}}}", name, kind, config)
}

// Binding is the line of a user's binding. A target is such as "route=web".
func Binding(name, plugin string, targets ...string) string {
	if len(targets) == 0 {
		return fmt.Sprintf("PluginBinding %s {spec: {pluginRef: {name: %s}, scope: GlobalInControlPlane}}", name, plugin)
	}
	var refs []string
	for _, target := range targets {
		kind, name, _ := strings.Cut(target, "=")
		refs = append(refs, fmt.Sprintf("%sRef: {name: %s}", strings.Replace(kind, "group", "consumerGroup", 1), name))
	}
	return fmt.Sprintf("PluginBinding %s {spec: {pluginRef: {name: %s}, targets: {%s}}}", name, plugin, strings.Join(refs, ", "))
}
