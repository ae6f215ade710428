package charts

import (
	"maps"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"k8s.io/apimachinery/pkg/util/sets"
)

// dropExclusions takes away the rules under which a document that was not fetched, and so accepts everything, would refuse a valid value.
func dropExclusions(root *jsonschema.Schema, remote []string) {
	// users has, for each schema, those that contain it or refer to it.
	users := map[*jsonschema.Schema][]*jsonschema.Schema{root: nil}
	var unfetched []*jsonschema.Schema
	for queue := []*jsonschema.Schema{root}; len(queue) > 0; queue = queue[1:] {
		if address, _, _ := strings.Cut(queue[0].Location, "#"); slices.Contains(remote, address) {
			unfetched = append(unfetched, queue[0])
		}
		for _, part := range partsOf(queue[0]) {
			if _, isSeen := users[part]; !isSeen {
				queue = append(queue, part)
			}
			users[part] = append(users[part], queue[0])
		}
	}
	affected := sets.New[*jsonschema.Schema]()
	for queue := unfetched; len(queue) > 0; queue = queue[1:] {
		if !affected.Has(queue[0]) {
			affected.Insert(queue[0])
			queue = append(queue, users[queue[0]]...)
		}
	}
	for schema := range affected {
		if affected.Has(schema.Not) {
			schema.Not = nil
		}
		if affected.Has(schema.If) {
			schema.If = nil
		}
		if affected.HasAny(schema.OneOf...) {
			// The schema may have an anyOf of its own. Only the compiler makes a whole Schema, so this starts from one that accepts everything.
			either := *unfetched[0]
			either.Bool, either.AnyOf = nil, schema.OneOf
			schema.AllOf, schema.OneOf = append(schema.AllOf, &either), nil
		}
	}
}

// partsOf lists the schemas that one contains or refers to.
func partsOf(s *jsonschema.Schema) []*jsonschema.Schema {
	parts := slices.Concat(
		[]*jsonschema.Schema{s.Ref, s.RecursiveRef, s.Not, s.If, s.Then, s.Else, s.PropertyNames, s.UnevaluatedProperties, s.Contains, s.Items2020, s.UnevaluatedItems},
		s.AllOf, s.AnyOf, s.OneOf, s.PrefixItems,
		slices.Collect(maps.Values(s.Properties)), slices.Collect(maps.Values(s.PatternProperties)), slices.Collect(maps.Values(s.DependentSchemas)),
	)
	if s.DynamicRef != nil {
		parts = append(parts, s.DynamicRef.Ref)
	}
	for _, value := range slices.AppendSeq([]any{s.AdditionalProperties, s.Items, s.AdditionalItems}, maps.Values(s.Dependencies)) {
		switch value := value.(type) {
		case *jsonschema.Schema:
			parts = append(parts, value)
		case []*jsonschema.Schema:
			parts = append(parts, value...)
		}
	}
	return slices.DeleteFunc(parts, func(part *jsonschema.Schema) bool { return part == nil })
}
