package convert

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
)

// origins say which field of the input each path of an object came from.
type origins map[string]*field

// nearest is the origin of a path, or of its closest ancestor.
func (o origins) nearest(path string, otherwise *field) *field {
	for ; path != ""; path = path[:max(0, strings.LastIndexAny(path, ".["))] {
		if origin := o[path]; origin != nil {
			return origin
		}
	}
	return otherwise
}

// resolve makes an object from a draft, and marks the fields that it uses as handled. Fields
// that the schema lacks are left out, and so get reported. A nil schema allows all fields.
func resolve(draft any, schema *structural.Structural) (*unstructured.Unstructured, origins) {
	found := origins{}
	value, _ := found.resolve(draft, schema, "")
	object := &unstructured.Unstructured{Object: value.(map[string]any)} // A draft is a mapping.
	tidyMetadata(object)
	return object, found
}

func (o origins) resolve(value any, schema *structural.Structural, path string) (resolved any, present bool) {
	switch value := value.(type) {
	case *field:
		return o.resolveField(value, schema, path)
	case tree:
		return o.resolveMapping(value, schema, path), true
	case []any:
		var items *structural.Structural
		if schema != nil {
			items = schema.Items
		}
		list := []any{}
		for _, element := range value {
			if resolved, present := o.resolve(element, items, fmt.Sprintf("%s[%d]", path, len(list))); present {
				list = append(list, resolved)
			}
		}
		return list, true
	}
	return value, true
}

func (o origins) resolveField(f *field, schema *structural.Structural, path string) (resolved any, present bool) {
	if f.dropped || !f.present && !f.edited {
		return nil, false
	}
	o[path] = f
	_, isMapping := f.value.(map[string]any)
	_, isList := f.value.([]any)
	switch {
	case f.replacement != nil:
		return o.resolve(f.replacement, schema, path)
	case schema == nil && !f.edited:
	case isList:
		return o.resolve(listOf(f.items()), schema, path)
	case isMapping || !f.isSet() && f.edited:
		f.visited = true
		parts := tree{}
		for _, key := range slices.Concat(f.keys(), slices.Collect(maps.Keys(f.children))) {
			parts[key] = f.get(key)
		}
		return o.resolveMapping(parts, schema, path), true
	}
	f.handled = true
	return runtime.DeepCopyJSONValue(f.value), f.isSet() || schema == nil
}

func (o origins) resolveMapping(parts tree, schema *structural.Structural, path string) map[string]any {
	mapping := map[string]any{}
	for key, part := range parts {
		inner, isAllowed := schemaOf(schema, key)
		if path == "" && key == "metadata" {
			inner = nil // A CRD does not describe it.
		}
		if _, isInput := part.(*field); isInput && !isAllowed {
			continue
		}
		if resolved, present := o.resolve(part, inner, strings.TrimPrefix(path+"."+key, ".")); present && !meansUnset(resolved, inner) {
			mapping[key] = resolved
		}
	}
	return mapping
}

// schemaOf finds a key's schema, which is nil if any value is allowed. A mapping
// where the schema expects another type is kept whole, so that validation refuses it.
func schemaOf(schema *structural.Structural, key string) (inner *structural.Structural, isAllowed bool) {
	if schema == nil || schema.Type != "object" {
		return nil, true
	}
	if property, found := schema.Properties[key]; found {
		return &property, true
	}
	if schema.AdditionalProperties != nil {
		return schema.AdditionalProperties.Structural, true
	}
	return nil, schema.XPreserveUnknownFields
}

// meansUnset is true of the empty values that the other tools read as absent, and Slipway refuses.
func meansUnset(value any, schema *structural.Structural) bool {
	if schema == nil || schema.ValueValidation == nil {
		return false
	}
	limits := schema.ValueValidation
	if list, isList := value.([]any); isList {
		return len(list) == 0
	}
	if value != "" {
		return false
	}
	fitsPattern, _ := regexp.MatchString(limits.Pattern, "") // The API server accepts only valid patterns.
	return len(limits.Enum) > 0 || limits.MinLength != nil || !fitsPattern
}

func listOf[T any](items []T) []any {
	list := make([]any, len(items))
	for i, item := range items {
		list[i] = item
	}
	return list
}
