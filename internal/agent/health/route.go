package health

import (
	"cmp"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/control"
)

const gatewayGroup = "gateway.networking.k8s.io"

func isRoute(kind schema.GroupKind) bool {
	return kind.Group == gatewayGroup && strings.HasSuffix(kind.Kind, "Route")
}

// route is healthy once every parent that it names has accepted this generation,
// and none says that a part of it, or a backend or plugin, cannot be served.
func route(object *unstructured.Unstructured) control.Finding {
	reported := map[parent][]map[string]any{}
	for _, status := range mappings(object.Object, "status", "parents") {
		reference, _ := status["parentRef"].(map[string]any)
		conditions := mappings(status, "conditions")
		knowsPlugins := text(status, "controllerName") != v1alpha1.GatewayController ||
			conditionIn(conditions, v1alpha1.ConditionPluginsObserved).message == control.PluginsMessage(object)
		if knowsPlugins && conditionIn(conditions, "Accepted").isCurrent(object) {
			reported[parentOf(reference, object)] = conditions
		}
	}
	for _, reference := range mappings(object.Object, "spec", "parentRefs") {
		wanted := parentOf(reference, object)
		name, conditions := wanted.kind+" "+wanted.namespace+"/"+wanted.name, reported[wanted]
		if finding := require(conditionIn(conditions, "Accepted"), "not accepted by "+name); !finding.IsZero() {
			return finding
		}
		if resolved := conditionIn(conditions, "ResolvedRefs"); resolved.status == "False" {
			return notReady(resolved.explain("not fully served by " + name))
		}
		if dropped := conditionIn(conditions, "PartiallyInvalid"); dropped.isTrue() {
			return notReady(dropped.explain("not fully served by " + name))
		}
	}
	return control.Finding{}
}

// parent is a parent reference with its defaults filled in.
type parent struct {
	group, kind, namespace, name, section string
	port                                  int64
}

func parentOf(reference map[string]any, route *unstructured.Unstructured) parent {
	group, hasGroup := reference["group"].(string)
	if !hasGroup {
		group = gatewayGroup
	}
	port, _, _ := unstructured.NestedInt64(reference, "port")
	return parent{
		group:     group,
		kind:      cmp.Or(text(reference, "kind"), "Gateway"),
		namespace: cmp.Or(text(reference, "namespace"), route.GetNamespace()),
		name:      text(reference, "name"),
		section:   text(reference, "sectionName"),
		port:      port,
	}
}
