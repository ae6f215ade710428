package convert

import (
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/slipway/slipway/internal/phrase"
)

// needsNothing is true for the kinds that are healthy as soon as they are applied, whatever else runs.
func needsNothing(kind schema.GroupKind) bool {
	return kind.Group == "rbac.authorization.k8s.io" || slices.Contains([]string{
		"Namespace", "ConfigMap", "Secret", "ServiceAccount", "ResourceQuota", "LimitRange",
		"NetworkPolicy.networking.k8s.io", "PriorityClass.scheduling.k8s.io", "StorageClass.storage.k8s.io", "CustomResourceDefinition.apiextensions.k8s.io",
	}, kind.String())
}

// dependencies has the names of the Placements that each Placement waits for.
type dependencies map[string][]string

func (d dependencies) reaches(from, to string, seen map[string]bool) bool {
	if from == to || seen[from] {
		return from == to
	}
	seen[from] = true
	return slices.ContainsFunc(d[from], func(next string) bool { return d.reaches(next, to, seen) })
}

// orderPlacements sets what each Placement depends on: what its dependsOn names, and what follows from the folders, unless that closes a cycle.
func (in *input) orderPlacements() {
	all := slices.DeleteFunc(slices.Clone(in.all), func(s *source) bool { return s.placement == "" })
	graph, implied := dependencies{}, map[*source][]string{}
	for _, s := range all {
		s.dependsOn, implied[s] = in.dependenciesOf(s)
		graph[s.placement] = append(graph[s.placement], s.dependsOn...)
	}
	for _, s := range all {
		var added, left []string
		for _, name := range slices.Compact(slices.Sorted(slices.Values(implied[s]))) {
			switch {
			case name == s.placement || slices.Contains(s.dependsOn, name):
			case graph.reaches(name, s.placement, map[string]bool{}):
				left = append(left, name)
			default:
				added, graph[s.placement] = append(added, name), append(graph[s.placement], name)
			}
		}
		if len(added) > 0 {
			s.get("spec").note("import adds %s to its dependsOn, for the Kustomization that holds it or that it depends on", phrase.Names(added))
		}
		if len(left) > 0 {
			s.get("spec").note("it does not wait for %s, since they would wait for each other", phrase.Names(left))
		}
		s.dependsOn = slices.Compact(slices.Sorted(slices.Values(slices.Concat(s.dependsOn, added))))
	}
}

// dependenciesOf returns the Placements that an object names, and those that it implies. Depending on a Kustomization includes what was
// found in its folder. An object in a folder waits for the rest of that folder only if that cannot need it: Flux applies both at once.
func (in *input) dependenciesOf(s *source) (named, implied []string) {
	for _, reference := range s.get("spec", "dependsOn").items() {
		needed := in.referredBy(reference, s.kind.Group, s.kind.Kind)
		if name := reference.get("name").text(); needed == nil && name != "" {
			named = append(named, name)
			reference.note("the input lacks %s, so its Placement is taken to have the same name", name)
		}
		if needed != nil && needed != s && needed.placement != "" {
			named = append(named, needed.placement)
		}
		if needed != nil && !s.isWithin(needed) {
			implied = append(implied, needed.nestedPlacements()...)
		}
	}
	switch parent := s.foundBy; {
	case parent == nil:
	case parent.placement != "" && !parent.mayNeedNested:
		implied = append(implied, parent.placement)
	default:
		parentsNamed, parentsImplied := in.dependenciesOf(parent)
		implied = slices.Concat(implied, parentsNamed, parentsImplied)
	}
	return named, implied
}

// nestedPlacements names the Placements of the objects in a folder, at any depth.
func (s *source) nestedPlacements() (names []string) {
	for _, child := range s.nested {
		if child.foundBy != s {
			continue
		}
		if names = append(names, child.nestedPlacements()...); child.placement != "" {
			names = append(names, child.placement)
		}
	}
	return names
}
