package render

import (
	"cmp"
	"fmt"
	"maps"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/speccheck"
	"github.com/slipway/slipway/internal/objects/healthrule"
	"github.com/slipway/slipway/internal/objects/pointer"
)

// recipe is a Recipe, ready to be applied to many clusters.
type recipe struct {
	spec            v1alpha1.Recipe
	variants        []variant
	overrides       []*override
	canaries        []*canary
	annotationRules []*annotationRule
}

type variant struct {
	name     v1alpha1.VariantName
	clusters labels.Selector
}

// rule is what overrides, ignore rules and health rules have in common.
type rule struct {
	// path is where it is in the Placement, and title what messages call it.
	path, title string
	target      v1alpha1.Target
	labels      labels.Selector
	// used is set once it has matched an object for some cluster.
	used bool
}

// annotationRule is an ignore rule or a health rule. Agents find it in the annotations of the objects that it matches.
type annotationRule struct {
	rule
	ignore []string
	health v1alpha1.HealthRule
}

// Check returns what is wrong with a recipe whatever it is applied to, as a *speccheck.InvalidError.
func Check(spec v1alpha1.Recipe) error {
	_, err := compile(spec)
	return err
}

func compile(spec v1alpha1.Recipe) (*recipe, error) {
	r := &recipe{spec: spec}
	for i, spec := range spec.Variants {
		clusters, err := speccheck.Selector(&spec.ClusterSelector)
		if err != nil {
			return nil, speccheck.Invalid(err, "spec.variants[%d].clusterSelector", i)
		}
		r.variants = append(r.variants, variant{spec.Name, clusters})
	}
	for i, spec := range spec.Overrides {
		override, err := compileOverride(spec, fmt.Sprintf("spec.overrides[%d]", i))
		if err != nil {
			return nil, err
		}
		r.overrides = append(r.overrides, override)
	}
	for i, spec := range spec.Canaries {
		canary, err := compileCanary(spec, fmt.Sprintf("spec.canaries[%d]", i))
		if err != nil {
			return nil, err
		}
		r.canaries = append(r.canaries, canary)
	}
	for i, spec := range spec.Apply.IgnoreFields {
		rule, err := newRule(spec.Target, fmt.Sprintf("spec.apply.ignoreFields[%d]", i))
		for j, path := range spec.Paths {
			_, bad := pointer.Parse(path)
			err = cmp.Or(err, speccheck.Invalid(bad, "%s.paths[%d]", rule.path, j))
		}
		if err != nil {
			return nil, err
		}
		r.annotationRules = append(r.annotationRules, &annotationRule{rule: rule, ignore: spec.Paths})
	}
	for i, spec := range spec.Apply.HealthRules {
		rule, err := newRule(spec.Target, fmt.Sprintf("spec.apply.healthRules[%d]", i))
		err = cmp.Or(err, speccheck.Invalid(healthrule.Check(spec.Healthy), "%s.healthy", rule.path),
			speccheck.Invalid(healthrule.Check(cmp.Or(spec.Failed, "false")), "%s.failed", rule.path))
		if err != nil {
			return nil, err
		}
		r.annotationRules = append(r.annotationRules, &annotationRule{rule: rule, health: spec})
	}
	return r, nil
}

func newRule(target v1alpha1.Target, path string) (rule, error) {
	selector, err := speccheck.Selector(target.LabelSelector)
	return rule{path: path, title: path, target: target, labels: selector}, speccheck.Invalid(err, "%s.target.labelSelector", path)
}

// matches takes the default namespace, for an object that names none.
func (r *rule) matches(object *unstructured.Unstructured, namespace string) bool {
	reference, target := v1alpha1.ReferenceTo(object), r.target
	is := func(wanted, actual string) bool { return wanted == "" || wanted == actual }
	return is(target.Kind, reference.Kind) && is(target.Name, reference.Name) && is(target.Namespace, cmp.Or(reference.Namespace, namespace)) &&
		(target.Group == nil || *target.Group == reference.Group) && r.labels.Matches(labels.Set(object.GetLabels()))
}

// annotate writes rules into an object. A health rule that it already has comes first.
func annotate(object *unstructured.Unstructured, annotationRules []*annotationRule) {
	if len(annotationRules) == 0 {
		return
	}
	annotations := map[string]string{}
	maps.Copy(annotations, object.GetAnnotations())
	for _, rule := range annotationRules {
		switch {
		case len(rule.ignore) > 0:
			annotations[v1alpha1.IgnoreFieldsAnnotation] = strings.TrimPrefix(annotations[v1alpha1.IgnoreFieldsAnnotation]+","+strings.Join(rule.ignore, ","), ",")
		case annotations[v1alpha1.HealthyWhenAnnotation] == "":
			if annotations[v1alpha1.HealthyWhenAnnotation] = rule.health.Healthy; rule.health.Failed != "" {
				annotations[v1alpha1.FailedWhenAnnotation] = rule.health.Failed
			}
		}
	}
	object.SetAnnotations(annotations)
}
