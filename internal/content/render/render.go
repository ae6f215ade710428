// Package render makes what each cluster gets of a release: its variant's
// content, with the overrides and canaries that match it and the annotations of the apply options. It is pure.
package render

import (
	"cmp"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/content"
	"github.com/slipway/slipway/internal/controller/speccheck"
	"github.com/slipway/slipway/internal/objects/scope"
)

// Renderer renders one release. It is not safe for concurrent use.
type Renderer struct {
	recipe  *recipe
	content v1alpha1.Content
	sources map[v1alpha1.Digest]*source
	packer  content.Packer
}

// source is one stored content, split by whether any override or canary may change an
// object. Those that none does are packed once, and shared by all renderings.
type source struct {
	namespace string
	format    int
	// chart is nil for plain manifests, and chartFiles until its files are packed.
	chart      *content.Chart
	chartFiles *content.Chunks
	// variables are those that the chart's values use.
	variables       []string
	shared          []*unstructured.Unstructured
	chunks          *content.Chunks
	targeted        []targeted
	annotationRules []*annotationRule
}

type targeted struct {
	object          *unstructured.Unstructured
	overrides       []*override
	annotationRules []*annotationRule
}

// New makes a Renderer. stored has what each of released's digests names, and is
// not changed. An error is a *speccheck.InvalidError.
func New(spec v1alpha1.Recipe, released v1alpha1.Content, stored map[v1alpha1.Digest]content.Content) (*Renderer, error) {
	recipe, err := compile(spec)
	if err != nil {
		return nil, err
	}
	r := &Renderer{recipe: recipe, content: released, sources: map[v1alpha1.Digest]*source{}}
	for i, variant := range recipe.variants {
		if r.digestOf(variant.name) == "" {
			return nil, speccheck.Invalid(fmt.Errorf("variant %s has no content; release it with -f %[1]s=PATH", variant.name), "spec.variants[%d]", i)
		}
	}
	for digest, stored := range stored {
		r.sources[digest] = recipe.split(stored)
	}
	r.packer, err = content.NewPacker()
	return r, err
}

func (r *recipe) split(stored content.Content) *source {
	s := &source{namespace: stored.Namespace, format: stored.Format, chart: stored.Chart}
	if stored.Chart != nil {
		s.shared = stored.Objects
		_, _ = substituteValues(s.chart, func(variable string) (string, error) { // Rendering reports any error.
			s.variables = append(s.variables, variable)
			return "", nil
		})
		return s
	}
	for _, object := range stored.Objects {
		found := targeted{object: object}
		for _, override := range r.overrides {
			if override.matches(object, s.namespace) {
				found.overrides = append(found.overrides, override)
			}
		}
		for _, rule := range r.annotationRules {
			if rule.matches(object, s.namespace) {
				found.annotationRules = append(found.annotationRules, rule)
				if !slices.Contains(s.annotationRules, rule) {
					s.annotationRules = append(s.annotationRules, rule)
				}
			}
		}
		switch {
		case len(found.overrides) > 0, len(r.canaries) > 0 && concernsCanaries(object):
			s.targeted = append(s.targeted, found)
			continue
		case len(found.annotationRules) > 0:
			object = object.DeepCopy()
			annotate(object, found.annotationRules)
		}
		s.shared = append(s.shared, object)
	}
	slices.SortFunc(s.targeted, func(a, b targeted) int { return v1alpha1.ReferenceTo(a.object).Compare(v1alpha1.ReferenceTo(b.object)) })
	return s
}

func (r *Renderer) digestOf(name v1alpha1.VariantName) v1alpha1.Digest {
	if i := slices.IndexFunc(r.content.Variants, func(v v1alpha1.VariantContent) bool { return v.Name == name }); i >= 0 {
		return r.content.Variants[i].Digest
	}
	return ""
}

// sourceOf is empty for a cluster that no content is for.
func (r *Renderer) sourceOf(cluster *v1alpha1.MemberCluster) v1alpha1.Digest {
	for _, variant := range r.recipe.variants {
		if variant.clusters.Matches(labels.Set(cluster.Labels)) {
			return r.digestOf(variant.name)
		}
	}
	return r.content.Digest
}

// Groups gathers the clusters that get the same, so that each rendering is made
// once. Groups and their clusters keep the order given.
func (r *Renderer) Groups(clusters []*v1alpha1.MemberCluster) [][]*v1alpha1.MemberCluster {
	var groups [][]*v1alpha1.MemberCluster
	groupOf := map[string]int{}
	for _, cluster := range clusters {
		key := []byte(r.sourceOf(cluster))
		if source := r.sources[r.sourceOf(cluster)]; source != nil {
			for _, variable := range source.variables {
				value, err := valueOf(variable, cluster)
				key = fmt.Appendf(key, "%q%t", value, err == nil)
			}
		}
		for i, override := range r.recipe.overrides {
			if override.clusters.Matches(labels.Set(cluster.Labels)) {
				key = fmt.Appendf(key, " %d", i)
				for _, variable := range override.variables {
					value, err := valueOf(variable, cluster)
					key = fmt.Appendf(key, "%q%t", value, err == nil)
				}
			}
		}
		for _, canary := range r.recipe.canaries {
			key = fmt.Appendf(key, " %t", canary.selects(cluster))
		}
		if _, known := groupOf[string(key)]; !known {
			groupOf[string(key)], groups = len(groups), append(groups, nil)
		}
		index := groupOf[string(key)]
		groups[index] = append(groups[index], cluster)
	}
	return groups
}

// Error is an override or a canary that cannot be applied for a cluster. It is a user error, and quotes no value.
type Error struct {
	// Field is its path in the Placement, and Rule that with its name.
	Field, Rule string
	Cluster     string
	Object      v1alpha1.ObjectReference
	Cause       error
	// IsOfCanary is set if the cause may also lie in other objects, or in one that is missing.
	IsOfCanary bool
}

func (e *Error) Error() string {
	return fmt.Sprintf("%s fails for cluster %s on %s: %v", e.Rule, e.Cluster, e.Object.Describe(), e.Cause)
}

// Render returns what a cluster gets. The objects must not be changed.
func (r *Renderer) Render(cluster *v1alpha1.MemberCluster) (content.Content, error) {
	source, own, err := r.render(cluster)
	if err != nil {
		return content.Content{}, err
	}
	rendered := content.Content{Namespace: source.namespace, Objects: slices.Concat(source.shared, own), Format: source.format, HasCanaries: r.recipe.hasCanaries(cluster)}
	if source.chart != nil {
		rendered.Chart, err = r.recipe.chartFor(source.chart, cluster)
	}
	return rendered, err
}

// Pack returns what a cluster gets, as it is stored.
func (r *Renderer) Pack(cluster *v1alpha1.MemberCluster) (content.Package, error) {
	source, own, err := r.render(cluster)
	if err != nil {
		return content.Package{}, err
	}
	if source.chunks == nil {
		shared, err := r.packer.Cut(source.shared)
		if err != nil {
			return content.Package{}, fmt.Errorf("for cluster %s, %w", cluster.Name, err)
		}
		source.chunks = &shared
	}
	chunks, err := r.packer.Cut(own)
	if err != nil {
		return content.Package{}, fmt.Errorf("for cluster %s, %w", cluster.Name, err)
	}
	whole := content.Content{Namespace: source.namespace, Format: source.format, HasCanaries: r.recipe.hasCanaries(cluster)}
	if source.chart == nil {
		return r.packer.Index(whole, *source.chunks, chunks)
	}
	if whole.Chart, err = r.recipe.chartFor(source.chart, cluster); err != nil {
		return content.Package{}, err
	}
	if source.chartFiles == nil {
		files, err := r.packer.CutChartFiles(source.chart)
		if err != nil {
			return content.Package{}, err
		}
		source.chartFiles = &files
	}
	values, err := r.packer.CutChartValues(*whole.Chart)
	if err != nil {
		return content.Package{}, fmt.Errorf("for cluster %s, %w", cluster.Name, err)
	}
	return r.packer.Index(whole, *source.chunks, *source.chartFiles, values)
}

// render returns a cluster's source, and what becomes of its targeted objects.
func (r *Renderer) render(cluster *v1alpha1.MemberCluster) (*source, []*unstructured.Unstructured, error) {
	source := r.sources[r.sourceOf(cluster)]
	if source == nil {
		return nil, nil, fmt.Errorf("cluster %s is in no variant, and all of the content is for variants", cluster.Name)
	}
	for _, rule := range source.annotationRules {
		rule.used = true
	}
	applies := map[*override]bool{}
	for _, override := range r.recipe.overrides {
		applies[override] = override.clusters.Matches(labels.Set(cluster.Labels))
		override.reached = override.reached || applies[override]
	}
	var own []*unstructured.Unstructured
	for _, found := range source.targeted {
		object, err := found.render(cluster, applies, source.namespace)
		if err != nil {
			return nil, nil, err
		}
		if object != nil {
			own = append(own, object)
		}
	}
	if len(source.shared)+len(own) == 0 && source.chart == nil {
		return nil, nil, fmt.Errorf("the overrides leave cluster %s no object; to leave a cluster out, use the policy", cluster.Name)
	}
	if source.chart != nil {
		return source, own, nil
	}
	own, err := r.recipe.addCanaries(own, source, cluster)
	return source, own, err
}

// render returns nil if an override deletes the object.
func (t targeted) render(cluster *v1alpha1.MemberCluster, applies map[*override]bool, namespace string) (*unstructured.Unstructured, error) {
	object := t.object.DeepCopy()
	for _, override := range t.overrides {
		if !applies[override] {
			continue
		}
		if override.used = true; override.spec.Delete {
			return nil, nil
		}
		var err error
		if object, err = override.apply(object, cluster); err != nil {
			reference := v1alpha1.ReferenceTo(t.object)
			if !scope.LooksClusterScoped(reference.GroupKind()) {
				reference.Namespace = cmp.Or(reference.Namespace, namespace)
			}
			return nil, &Error{Field: override.path, Rule: override.title, Cluster: cluster.Name, Object: reference, Cause: err}
		}
	}
	annotate(object, t.annotationRules)
	return object, nil
}

// Idle has a warning for each rule that has matched nothing in all that was rendered, by the rule's path.
func (r *Renderer) Idle() map[string]string {
	idle := map[string]string{}
	for _, override := range r.recipe.overrides {
		if !override.reached {
			idle[override.path] = override.title + " matches no cluster"
		} else if !override.used {
			idle[override.path] = override.title + " matches no object"
		}
	}
	for _, canary := range r.recipe.canaries {
		if !canary.reached {
			idle[canary.path] = canary.path + " matches no cluster"
		}
	}
	for _, rule := range r.recipe.annotationRules {
		if !rule.used {
			idle[rule.path] = rule.title + " matches no object"
		}
	}
	return idle
}
