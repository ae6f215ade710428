package change

import "slices"

// What is shown in place of a Secret's value. Neither reveals its length or anything else about it.
const (
	hidden        = "(hidden)"
	hiddenChanged = "(hidden, changed)"
)

// conceal copies a manifest without the values of any Secret in it, however
// deep: an Envelope, for one, holds whole manifests. earlier is the same place
// in the version before, or nil.
func conceal(value, earlier any) any {
	switch value := value.(type) {
	case map[string]any:
		copied, isSecret := make(map[string]any, len(value)), value["kind"] == "Secret"
		for key, field := range value {
			switch before := at(earlier, key); {
			case isSecret && key == "metadata":
				copied[key] = concealAnnotations(field, before)
			case isSecret && !isPlainField(key):
				copied[key] = hide(field, before)
			default:
				copied[key] = conceal(field, before)
			}
		}
		return copied
	case []any:
		copied := counterparts(value, earlier) // Each is replaced below.
		for i, element := range value {
			copied[i] = conceal(element, copied[i])
		}
		return copied
	}
	return value
}

// counterparts has, for each element of a list, the earlier one of the same name. For one without a name it has the one at the same index, or nil.
func counterparts(list []any, earlier any) []any {
	before, _ := earlier.([]any)
	named := map[string]any{}
	for _, element := range before {
		if name, ok := at(element, "name").(string); ok {
			named[name] = element
		}
	}
	found := make([]any, len(list))
	copy(found, before)
	for i, element := range list {
		if name, ok := at(element, "name").(string); ok && at(found[i], "name") != name {
			found[i] = named[name]
		}
	}
	return found
}

// isPlainField is true of what may be shown of a Secret, or of a reference to one.
// All else is hidden, so that a misspelt stringData is too.
func isPlainField(key string) bool {
	return slices.Contains([]string{"apiVersion", "kind", "type", "immutable", "group", "apiGroup", "namespace", "name"}, key)
}

// concealAnnotations hides those of a Secret, where tools keep copies of it.
func concealAnnotations(metadata, earlier any) any {
	fields, ok := conceal(metadata, earlier).(map[string]any)
	if !ok {
		return hide(metadata, earlier)
	}
	if annotations := at(metadata, "annotations"); annotations != nil {
		fields["annotations"] = hide(annotations, at(earlier, "annotations"))
	}
	return fields
}

// hide keeps the keys of a mapping, and no more.
func hide(value, earlier any) any {
	mark := func(value, earlier any) string {
		if earlier != nil && !same(value, earlier) {
			return hiddenChanged
		}
		return hidden
	}
	fields, ok := value.(map[string]any)
	if !ok {
		return mark(value, earlier)
	}
	marks := make(map[string]any, len(fields))
	for key, field := range fields {
		marks[key] = mark(field, at(earlier, key))
	}
	return marks
}

func at(mapping any, key string) any {
	fields, _ := mapping.(map[string]any)
	return fields[key]
}
