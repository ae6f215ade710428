package convert

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/slipway/slipway/api/v1alpha1"
)

// clusterGroup is clusters for which an ApplicationSet's template has the same parameters.
type clusterGroup struct {
	name     string
	selector tree
	// parameters has their values, by names such as values.tier. It is nil for an Application, whose text is no template.
	parameters map[string]string
}

// parameter matches a placeholder of a template, with or without goTemplate.
var (
	parameter = regexp.MustCompile(`{{.*?}}`)
	indexCall = regexp.MustCompile(`^index \.(\S+) "(.+)"$`)
)

const labelParameter = "metadata.labels."

func nameOfParameter(placeholder string) string {
	return strings.TrimPrefix(indexCall.ReplaceAllString(strings.Trim(placeholder, "{} "), "$1.$2"), ".")
}

// replace replaces the parameters that all of the group's clusters share.
func (g clusterGroup) replace(text string) string {
	return parameter.ReplaceAllStringFunc(text, func(placeholder string) string {
		if value, isKnown := g.parameters[nameOfParameter(placeholder)]; isKnown {
			return value
		}
		return placeholder
	})
}

// text returns a string that must be the same for all of the group's clusters.
func (g clusterGroup) text(at *field) string {
	text := g.replace(g.replace(at.consumeText())) // A generator's values may use labels.
	if g.parameters != nil && parameter.MatchString(text) {
		at.commentOut("%s differs from cluster to cluster; write spec.variants for it", parameter.FindString(text))
	}
	return text
}

// withVariables converts a string of a chart's values, in which each cluster's name and labels are Slipway's variables.
func (g clusterGroup) withVariables(at *field, text string) string {
	if g.parameters == nil {
		return text
	}
	return parameter.ReplaceAllStringFunc(g.replace(g.replace(text)), func(placeholder string) string {
		name := nameOfParameter(placeholder)
		if key, isLabel := strings.CutPrefix(name, labelParameter); isLabel && !strings.Contains(key, " ") {
			return "${cluster.labels." + key + "}"
		} else if name != "name" && name != "nameNormalized" {
			at.commentOut("of a template's parameters, a chart's values can use only the cluster's name and labels")
			return placeholder
		}
		return "${cluster.name}"
	})
}

var labelVariable = regexp.MustCompile(`\$\{cluster\.labels\.([^}]+)}`)

// reportTypedLabels reports the labels in a result of withVariables that may be numbers or booleans in Argo CD,
// which fills them in before decode reads the text. Slipway fills them in afterwards.
func (g clusterGroup) reportTypedLabels(at *field, text, remedy string, decode func(string) any) {
	if g.parameters == nil {
		return
	}
	stringsWith := func(variable, value string) int {
		return countStrings(decode(labelVariable.ReplaceAllString(strings.ReplaceAll(text, variable, value), "text")))
	}
	for _, match := range labelVariable.FindAllStringSubmatch(text, -1) {
		variable, key := match[0], match[1]
		possible := g.valuesOf(key)
		if len(possible) == 0 {
			possible = []string{"1"}
		}
		if slices.ContainsFunc(possible, func(value string) bool { return stringsWith(variable, value) < stringsWith(variable, "text") }) {
			at.report("the label %s is always a string here, and in Argo CD it may be a number or a boolean; write spec.variants for it, or %s if it is text", key, remedy)
		}
	}
}

func countStrings(value any) (n int) {
	switch value := value.(type) {
	case string:
		return 1
	case map[string]any:
		return countStrings(slices.Collect(maps.Values(value)))
	case []any:
		for _, element := range value {
			n += countStrings(element)
		}
	}
	return n
}

// values is withVariables for all strings of a value.
func (g clusterGroup) values(at *field, value any) any {
	switch value := value.(type) {
	case string:
		return g.withVariables(at, value)
	case []any:
		list := make([]any, len(value))
		for i, element := range value {
			list[i] = g.values(at, element)
		}
		return list
	case map[string]any:
		mapping := tree{}
		for key, element := range value {
			mapping[key] = g.values(at, element)
		}
		return mapping
	}
	return value
}

// constant returns a string that must be the same for all clusters.
func (a *application) constant(at *field) string {
	first := a.groups[0].text(at)
	if slices.ContainsFunc(a.groups, func(group clusterGroup) bool { return group.text(at) != first }) {
		at.commentOut("it differs between the generators, and a Placement has one; split the ApplicationSet")
	}
	return first
}

func (in *input) argoApplicationSet(ctx context.Context, s *source) {
	spec := s.get("spec")
	a := &application{input: in, template: spec.get("template")}
	for _, generator := range spec.get("generators").items() {
		if !slices.Equal(generator.keys(), []string{"clusters"}) {
			s.dropAndReport("only cluster generators are converted; import the Applications that it has generated instead")
			return
		}
		a.groups = append(a.groups, groupOf(generator.get("clusters"), len(a.groups)+1))
	}
	if len(a.groups) == 0 {
		s.dropAndReport("it has no generator")
		return
	}
	a.findSources()
	a.splitGroups()
	a.refuseSourceFiles()
	converted := a.convert(ctx)
	requireIn(spec, "write it into the template", "templatePatch")
	if patches := a.main.get("kustomize", "patches"); parameter.MatchString(fmt.Sprint(patches.value)) {
		patches.commentOut("write its parameters as an override's ${cluster.name} and ${cluster.labels.KEY}")
	}
	destination := a.template.get("spec", "destination")
	for _, key := range []string{"server", "name"} {
		if at := destination.get(key); at.isSet() && nameOfParameter(at.consumeText()) != key {
			at.commentOut("a Placement releases to the clusters that it chooses")
		}
	}
	if !slices.ContainsFunc(a.groups, func(group clusterGroup) bool { return len(group.selector) == 0 }) {
		for _, group := range a.groups {
			required := inner(inner(inner(inner(converted, "policy"), "affinity"), "clusterAffinity"), "requiredDuringSchedulingIgnoredDuringExecution")
			add(required, "clusterSelectorTerms", tree{"labelSelector": group.selector})
		}
		spec.get("generators").note("give the MemberClusters the labels of Argo CD's cluster Secrets")
	}
	a.template.get("metadata", "name").consumeText()
	a.template.get("metadata", "namespace").consumeText()
	spec.get("goTemplate").dropIf(true, false)
	for _, option := range spec.get("goTemplateOptions").items() {
		option.consumeText()
	}
	if spec.get("syncPolicy", "preserveResourcesOnDeletion").dropIf(true) {
		delete(converted, "deletionPolicy")
	}
	a.rollingSync(spec.get("strategy"), converted)
	in.convertToPlacement(s, converted)
}

// groupOf converts a cluster generator, which is the nth.
func groupOf(generator *field, n int) clusterGroup {
	const secretType = "argocd." + argoGroup + "/secret-type" // Every cluster but Argo CD's own has it.
	group := clusterGroup{name: fmt.Sprint("group-", n), selector: tree{}, parameters: map[string]string{}}
	labels := generator.get("selector", "matchLabels")
	for _, key := range labels.keys() {
		if value := labels.get(key).consumeText(); key != secretType {
			inner(group.selector, "matchLabels")[key], group.parameters[labelParameter+key] = value, value
		}
	}
	for _, expression := range generator.get("selector", "matchExpressions").items() {
		add(group.selector, "matchExpressions", expression)
	}
	for _, key := range generator.get("values").keys() {
		if value := generator.get("values", key); strings.Contains(fmt.Sprint(generator.source.get("spec", "template").value), key) {
			group.parameters["values."+key] = value.consumeText()
		} else {
			value.dropAndReport("the template does not use it")
		}
	}
	requireIn(generator, "write it into the ApplicationSet's template", "template", "flatList")
	return group
}

// splitGroups makes a group for each value of a label that a path uses, as in overlays/{{metadata.labels.env}}.
func (a *application) splitGroups() {
	paths := append([]*field{a.main.get("path")}, a.main.get("helm", "valueFiles").items()...)
	for i, at := range paths {
		var split []clusterGroup
		for _, group := range a.groups {
			pattern := group.replace(group.replace(at.text()))
			name := nameOfParameter(parameter.FindString(pattern))
			key, isLabel := strings.CutPrefix(name, labelParameter)
			values := group.valuesOf(key)
			if isLabel && len(values) == 0 {
				if files, pattern := a.filesOf(pattern, i > 0); files != nil {
					values = matchesOf(files, pattern)
				}
			}
			if !isLabel || len(values) == 0 {
				split = append(split, group)
				continue
			}
			for _, value := range values {
				own := clusterGroup{value, maps.Clone(group.selector), maps.Clone(group.parameters)}
				if len(a.groups) > 1 {
					own.name = group.name + "-" + value
				}
				labels := tree{key: value}
				maps.Copy(labels, inner(own.selector, "matchLabels"))
				own.name, own.selector["matchLabels"], own.parameters[name] = notInName.ReplaceAllString(strings.ToLower(own.name), "-"), labels, value
				split = append(split, own)
			}
		}
		a.groups = split
	}
}

// filesOf returns the checkout that a path is in, which may be nil, and the path from its root.
func (a *application) filesOf(name string, isValues bool) (fs.FS, string) {
	ref, rest, _ := strings.Cut(name, "/")
	switch source := a.references[strings.TrimPrefix(ref, "$")]; {
	case isValues && source != nil && strings.HasPrefix(ref, "$"):
		return a.argoCheckout(source, rest), rest
	case isValues && !path.IsAbs(name):
		return a.files, fromRoot(a.main.get("path").text(), name)
	}
	return a.files, fromRoot(name)
}

// valuesOf lists the values that the group's selector allows for a label, if it lists them.
func (g clusterGroup) valuesOf(key string) (values []string) {
	expressions, _ := g.selector["matchExpressions"].([]any)
	for _, expression := range expressions {
		if f := expression.(*field); f.get("key").text() == key && f.get("operator").text() == "In" { // groupOf has added it.
			for _, value := range f.get("values").items() {
				values = append(values, value.text())
			}
		}
	}
	return values
}

// matchesOf lists the values of a path's first parameter for which the path exists.
func matchesOf(files fs.FS, pattern string) (values []string) {
	prefix, suffix, _ := strings.Cut(pattern, parameter.FindString(pattern))
	found, _ := fs.Glob(files, prefix+"*"+suffix) // A bad pattern matches nothing.
	for _, name := range found {
		if info, err := fs.Stat(files, name); err == nil && (info.IsDir() || suffix != "") {
			values = append(values, strings.TrimSuffix(strings.TrimPrefix(name, prefix), suffix))
		}
	}
	return values
}

// rollingSync converts steps to stages. A step selects Applications by their labels, which must be those of their clusters.
func (a *application) rollingSync(strategy *field, converted tree) {
	if strategy.get("type").dropIf("AllAtOnce") || !strategy.get("type").dropIf("RollingSync") {
		return
	}
	var stages []any
	for i, step := range strategy.get("rollingSync", "steps").items() {
		stage := tree{"name": fmt.Sprint("step-", i+1), "maxConcurrency": "100%"}
		for _, expression := range step.get("matchExpressions").items() {
			key := expression.get("key")
			label, isLabel := strings.CutPrefix(nameOfParameter(a.template.get("metadata", "labels", key.text()).consumeText()), labelParameter)
			if !isLabel {
				key.commentOut("a stage selects clusters by their labels, and the template does not copy this label from the cluster")
			}
			key.replace(label)
			add(inner(stage, "labelSelector"), "matchExpressions", expression)
		}
		if most := step.get("maxUpdate"); most.dropIf(int64(0), "0", "0%") {
			stage["approval"] = string(v1alpha1.ApprovalRequired)
		} else if most.isSet() {
			stage["maxConcurrency"] = most
		}
		stages = append(stages, stage)
	}
	inner(converted, "strategy")["stages"] = stages
}
