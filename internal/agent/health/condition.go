package health

import (
	"cmp"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// condition is read leniently, since any controller may have written it.
// The zero condition is one that is absent.
type condition struct {
	status, reason, message string
	generation              int64
	updatedAt               time.Time
}

func conditionOf(object *unstructured.Unstructured, kind string) condition {
	return conditionIn(mappings(object.Object, "status", "conditions"), kind)
}

func conditionIn(conditions []map[string]any, kind string) condition {
	for _, fields := range conditions {
		if text(fields, "type") == kind {
			generation, _, _ := unstructured.NestedInt64(fields, "observedGeneration")
			updatedAt, _ := time.Parse(time.RFC3339, text(fields, "lastUpdateTime"))
			return condition{text(fields, "status"), text(fields, "reason"), text(fields, "message"), generation, updatedAt}
		}
	}
	return condition{}
}

func (c condition) isTrue() bool { return c.status == "True" }

func (c condition) isCurrent(object *unstructured.Unstructured) bool {
	return c.generation == 0 || c.generation == object.GetGeneration()
}

// explain adds the controller's own words to a summary.
func (c condition) explain(summary string) string {
	if words := cmp.Or(c.message, c.reason); words != "" {
		return summary + ": " + words
	}
	return summary
}

func text(fields map[string]any, path ...string) string {
	value, _, _ := unstructured.NestedString(fields, path...)
	return value
}

func mappings(fields map[string]any, path ...string) []map[string]any {
	value, _, _ := unstructured.NestedFieldNoCopy(fields, path...)
	items, _ := value.([]any)
	var found []map[string]any
	for _, item := range items {
		if mapping, ok := item.(map[string]any); ok {
			found = append(found, mapping)
		}
	}
	return found
}
