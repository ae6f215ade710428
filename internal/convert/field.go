package convert

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// tree is a mapping that is being written. Its values are trees, lists, JSON scalars and fields. A field is resolved after all edits.
type tree = map[string]any

// field is one path in an input object, which need not exist there, and records what was done with it. A field
// that is not handled or written out is reported at the end, so converters need no lists of unsupported fields.
type field struct {
	source *source
	parent *field
	path   string
	value  any
	// present distinguishes a null from a missing field.
	present bool

	children map[string]*field
	elements []*field
	// visited is set once its children or elements are tracked separately.
	visited bool
	// handled is set if it needs no report. dropped is set if it is not to be written.
	handled, dropped bool
	replacement      any
	// edited is set if it, or a part of it, was dropped or replaced.
	edited bool
}

// get descends through mappings. It marks nothing as handled.
func (f *field) get(keys ...string) *field {
	for _, key := range keys {
		fields, isMapping := f.value.(map[string]any)
		if f.children == nil {
			f.children = map[string]*field{}
		}
		if f.children[key] == nil {
			value, present := fields[key]
			f.children[key] = &field{source: f.source, parent: f, path: strings.TrimPrefix(f.path+"."+key, "."), value: value, present: present}
		}
		f.visited = f.visited || isMapping
		f = f.children[key]
	}
	return f
}

// keys returns the sorted keys of a mapping.
func (f *field) keys() []string {
	fields, _ := f.value.(map[string]any)
	return slices.Sorted(maps.Keys(fields))
}

// items returns the elements of a list, and nothing for any other value.
func (f *field) items() []*field {
	if list, isList := f.value.([]any); isList && !f.visited {
		f.visited = true
		for i, value := range list {
			f.elements = append(f.elements, &field{source: f.source, parent: f, path: fmt.Sprintf("%s[%d]", f.path, i), value: value, present: true})
		}
	}
	return f.elements
}

func (f *field) isSet() bool { return f.value != nil }

// text returns a string's value, and "" for any other value.
func (f *field) text() string {
	text, _ := f.value.(string)
	return text
}

// consumeText returns a string, and marks it as handled. Any other value is left to be reported.
func (f *field) consumeText() string {
	text, isText := f.value.(string)
	f.handled = f.handled || isText
	return text
}

// consumeNumber returns a whole number, and marks it as handled. Any other value is left to be reported.
func (f *field) consumeNumber() (int64, bool) {
	number, isNumber := f.value.(int64)
	f.handled = f.handled || isNumber
	return number, isNumber
}

// dropIf drops a scalar that has one of the values, such as a default that Slipway shares. Any other value is left to be reported.
func (f *field) dropIf(values ...any) bool {
	if slices.Contains(values, f.value) {
		f.drop()
		return true
	}
	return false
}

// drop leaves out a field that has no effect, or that is converted in another way.
func (f *field) drop() {
	f.handled, f.dropped = true, true
	if f.present {
		f.markEdited()
	}
}

// replace writes another value in the field's place. Children that were visited must still be handled.
func (f *field) replace(value any) {
	f.replacement, f.handled = value, f.handled || !f.visited
	f.markEdited()
}

func (f *field) markEdited() {
	for ; f != nil; f = f.parent {
		f.edited = true
	}
}

// dropAndReport leaves out a field that cannot be converted, if it is set, and says why.
func (f *field) dropAndReport(format string, args ...any) {
	if f.isSet() {
		f.report(format, args...)
		f.drop()
	}
}

// report says that a field is not converted, and leaves it in place.
func (f *field) report(format string, args ...any) {
	f.source.addFinding(f, true, cmp.Or(f.path, "the object")+" is not carried: "+fmt.Sprintf(format, args...))
}

// commentOut comments out the whole object, because it would do harm without this field.
func (f *field) commentOut(format string, args ...any) {
	f.report("%s%s", fmt.Sprintf(format, args...), commentedOutSuffix)
	f.handled, f.source.commentedOut = true, true
}

// note reports something that is converted, but works differently.
func (f *field) note(format string, args ...any) {
	f.source.addFinding(f, false, fmt.Sprintf(format, args...))
}

// reportUnhandled reports the outermost fields that were not handled.
func (f *field) reportUnhandled() {
	switch {
	case !f.isSet() || f.handled:
	case !f.visited:
		f.report("Slipway has nothing like it")
	default:
		for _, key := range f.keys() {
			f.get(key).reportUnhandled()
		}
		for _, item := range f.items() {
			item.reportUnhandled()
		}
	}
}

// dropShared drops the labels that another set has too.
func dropShared(labels, others *field) {
	for _, key := range labels.keys() {
		if value := others.get(key).text(); value != "" {
			labels.get(key).dropIf(value)
		}
	}
}
