package health

import (
	"cmp"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/slipway/slipway/internal/control"
)

const gatewayGroup = "gateway.networking.k8s.io"

func isRoute(kind schema.GroupKind) bool {
	return kind.Group == gatewayGroup && strings.HasSuffix(kind.Kind, "Route")
}

// route is healthy once every parent that it names has accepted this generation.
func route(object *unstructured.Unstructured) control.Finding {
	accepted := map[parent]condition{}
	for _, status := range mappings(object.Object, "status", "parents") {
		reference, _ := status["parentRef"].(map[string]any)
		if verdict := conditionIn(mappings(status, "conditions"), "Accepted"); verdict.isCurrent(object) {
			accepted[parentOf(reference, object)] = verdict
		}
	}
	for _, reference := range mappings(object.Object, "spec", "parentRefs") {
		wanted := parentOf(reference, object)
		if finding := require(accepted[wanted], "not accepted by "+wanted.kind+" "+wanted.namespace+"/"+wanted.name); !finding.IsZero() {
			return finding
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
