package convert

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	kubejson "k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/yaml"
)

// decodeYAML reads the YAML in a string field. It drops the error, which may quote a value.
func decodeYAML(text string) (value any, isValid bool) {
	data, err := yaml.YAMLToJSONStrict([]byte(text))
	isValid = err == nil && !secondDocument.MatchString(strings.TrimSpace(text)) && kubejson.Unmarshal(data, &value) == nil
	return value, isValid
}

var (
	secondDocument = regexp.MustCompile(`\n---(\s|$)`)
	// literal matches what Kustomize, which takes a target's fields for regular expressions, matches with one name.
	literal = regexp.MustCompile(`^[-.:\w]*$`)
	// endsInIndex matches a JSON pointer that may name an element of a list, and fromEnd one that counts from a list's end.
	endsInIndex = regexp.MustCompile(`/(-|-?\d+)$`)
	fromEnd     = regexp.MustCompile(`/-\d+(/|$)`)
)

// addPatches converts Kustomize's inline patches to overrides.
func addPatches(spec tree, patches *field) {
	for _, item := range patches.items() {
		text := item.get("patch")
		patch, _ := decodeYAML(text.consumeText())
		if isOnlyForNested(item, patch) {
			item.drop()
			continue
		}
		override := tree{"target": patchTarget(item.get("target"))}
		switch patch := patch.(type) {
		case []any:
			override["jsonPatch"] = jsonPatchOf(text, patch)
		case map[string]any:
			if object := (unstructured.Unstructured{Object: patch}); !item.get("target").isSet() {
				override["target"] = withText(tree{"group": object.GroupVersionKind().Group, "kind": object.GetKind(), "name": object.GetName()}, "namespace", object.GetNamespace())
			}
			for _, identity := range [][]string{{"apiVersion"}, {"kind"}, {"metadata", "name"}, {"metadata", "namespace"}} {
				unstructured.RemoveNestedField(patch, identity...)
			}
			if metadata, isMapping := patch["metadata"].(map[string]any); isMapping && len(metadata) == 0 {
				delete(patch, "metadata")
			}
			if patch["$patch"] == "delete" {
				override["delete"] = true
			} else if override["mergePatch"] = patch; isStrategic(patch) {
				text.commentOut("an override would replace a list that this patch merges; %s", intoKustomize)
			}
		default:
			text.commentOut("it is not one YAML document with a patch")
			continue
		}
		add(spec, "overrides", override)
	}
}

// jsonPatchOf converts a JSON patch in place. In Kustomize, replace also sets a key that is absent, as only add does in an override.
func jsonPatchOf(at *field, operations []any) []any {
	for _, item := range operations {
		operation, _ := item.(map[string]any)
		path, _ := operation["path"].(string)
		if from, _ := operation["from"].(string); fromEnd.MatchString(path) || fromEnd.MatchString(from) {
			at.commentOut("an override takes no negative index; %s", intoKustomize)
		}
		if operation["op"] == "replace" && path != "" && !endsInIndex.MatchString(path) {
			operation["op"] = "add"
		}
	}
	return operations
}

// isStrategic reports whether a strategic merge patch may do something else than the same JSON merge patch.
func isStrategic(value any) bool {
	switch value := value.(type) {
	case map[string]any:
		return slices.ContainsFunc(slices.Collect(maps.Keys(value)), func(key string) bool { return strings.HasPrefix(key, "$") || isStrategic(value[key]) })
	case []any:
		return true
	}
	return false
}

// patchTarget converts Kustomize's selector of objects.
func patchTarget(selector *field) tree {
	target := tree{}
	selector.get("version").consumeText() // A release has each object in one version.
	for _, key := range []string{"group", "kind", "namespace", "name"} {
		if f := selector.get(key); f.text() == ".*" {
			f.drop()
		} else if withText(target, key, f.consumeText()); !literal.MatchString(f.text()) {
			f.commentOut("a target takes a name, and no regular expression")
		}
	}
	if f := selector.get("labelSelector"); f.consumeText() != "" {
		if parsed, err := metav1.ParseToLabelSelector(f.text()); err != nil {
			f.commentOut("write it as a target's labelSelector")
		} else {
			target["labelSelector"], _ = runtime.DefaultUnstructuredConverter.ToUnstructured(parsed) // A selector always converts.
		}
	}
	requireIn(selector, "a target cannot select by annotations", "annotationSelector")
	return target
}
