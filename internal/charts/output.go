package charts

import (
	"cmp"
	"maps"
	"slices"
	"sort"
	"strings"

	helmchart "helm.sh/helm/v4/pkg/chart/v2"
	releaseutil "helm.sh/helm/v4/pkg/release/v1/util"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/content"
	"github.com/slipway/slipway/internal/objects/hook"
	"github.com/slipway/slipway/internal/objects/pointer"
	"github.com/slipway/slipway/internal/source/manifest"
)

// renderedSuffix follows a template's name where a line is one of its output.
const renderedSuffix = " (rendered)"

const definitionKind = "CustomResourceDefinition.apiextensions.k8s.io"

// parse cuts text into documents by Helm's rule, which accepts a template that has trimmed the line break after a marker.
func parse(file, text string) (documents []manifest.Document, _ error) {
	pieces := releaseutil.SplitManifests(text)
	order := releaseutil.BySplitManifestsOrder(slices.Collect(maps.Keys(pieces)))
	sort.Sort(order)
	lines := 0
	for _, key := range order {
		before, after, _ := strings.Cut(text, pieces[key])
		lines += strings.Count(before, "\n")
		parsed, err := manifest.ParseRendered(file, []byte(pieces[key]+"\n"), lines)
		documents = append(documents, parsed...)
		if err = cmp.Or(err, content.CheckLimits(len(documents), 0)); err != nil {
			return nil, err
		}
		text, lines = after, lines+strings.Count(pieces[key], "\n")
	}
	return documents, nil
}

// parseCRDs reads the crds/ folders, and notes the kinds that they define. Helm installs those before it renders.
func (c *child) parseCRDs(loaded *helmchart.Chart) (objects []*unstructured.Unstructured, _ error) {
	if c.chart.SkipCRDs {
		return nil, nil
	}
	files := loaded.CRDObjects()
	slices.SortFunc(files, func(a, b helmchart.CRD) int { return cmp.Compare(a.Filename, b.Filename) })
	for _, file := range files {
		documents, err := parse(file.Filename, string(file.File.Data))
		if err != nil {
			return nil, err
		}
		for _, document := range documents {
			// Charts that also served Helm 2 have crd-install here, which means nothing in this folder.
			unstructured.RemoveNestedField(document.Object.Object, "metadata", "annotations", hook.HelmAnnotation)
			object, err := document.Normalised()
			if err != nil {
				return nil, err
			}
			objects, c.OwnKinds = append(objects, object), append(c.OwnKinds, kindsDefinedBy(object)...)
		}
	}
	return objects, nil
}

func kindsDefinedBy(object *unstructured.Unstructured) (kinds []string) {
	if object.GroupVersionKind().GroupKind().String() != definitionKind {
		return nil
	}
	group, _, _ := unstructured.NestedString(object.Object, "spec", "group")
	kind, _, _ := unstructured.NestedString(object.Object, "spec", "names", "kind")
	listed, _, _ := unstructured.NestedFieldNoCopy(object.Object, "spec", "versions")
	versions, _ := listed.([]any)
	for _, version := range versions {
		fields, _ := version.(map[string]any)
		if name, _ := fields["name"].(string); fields["served"] == true {
			kinds = append(kinds, group+"/"+name, group+"/"+name+"/"+kind)
		}
	}
	return kinds
}

// parseOutput returns the definitions and the objects of the templates, normalised and distinct.
func (c *child) parseOutput(definitions []*unstructured.Unstructured, texts map[string]string) (manifest.Set, error) {
	found := distinct{namespace: c.Namespace, isUpgrade: c.IsUpgrade, places: map[v1alpha1.ObjectReference]int{}}
	for _, definition := range definitions {
		found.add(definition)
	}
	size := 0
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		c.current, size = name, size+len(texts[name])
		if err := cmp.Or(c.parent.Encode(message{Template: name}), content.CheckLimits(len(found.Objects), size)); err != nil {
			return manifest.Set{}, err
		}
		if err := c.parseTemplate(name, texts[name], &found); err != nil {
			c.MayDependOnCluster = c.askedCluster[name]
			return manifest.Set{}, c.conceal(err, name)
		}
	}
	return found.Set, c.parent.Encode(message{})
}

func (c *child) parseTemplate(name, text string, found *distinct) error {
	documents, err := parse(name+renderedSuffix, text)
	if err != nil {
		return err
	}
	// Nearly every chart has tests, so that they are left out needs no warning.
	withTests := manifest.DropIdleHooks(manifest.Source{Documents: documents}, true)
	c.Warnings = append(c.Warnings, withTests.Notes...)
	for _, document := range manifest.DropIdleHooks(withTests, c.chart.Test).Documents {
		object, err := document.Normalised()
		if err != nil {
			return err
		}
		if hook.Of(object) == nil {
			c.markAsHelms(object)
		}
		if c.chart.Sensitive {
			content.MarkSensitive(object)
		}
		if c.askedCluster[name] {
			c.Uncertain = append(c.Uncertain, object.GetKind()+"/"+object.GetName())
		}
		if !found.add(object) {
			return document.Errorf("", "%s appears twice, as hooks that differ or as a hook and an ordinary object; rename one", v1alpha1.ReferenceTo(object).Describe())
		}
	}
	return nil
}

// markAsHelms adds the label and the annotations that Helm does, since charts look them up.
func (c *child) markAsHelms(object *unstructured.Unstructured) {
	annotations := map[string]string{content.HelmNameAnnotation: c.chart.ReleaseName, content.HelmNamespaceAnnotation: c.Namespace}
	// Placements share these kinds, and would conflict over whose release it is.
	if kind := object.GroupVersionKind().GroupKind().String(); kind == definitionKind || kind == "Namespace" {
		ignored := object.GetAnnotations()[v1alpha1.IgnoreFieldsAnnotation]
		for _, key := range slices.Sorted(maps.Keys(annotations)) {
			ignored += ",/metadata/annotations/" + pointer.Escape(key)
		}
		annotations[v1alpha1.IgnoreFieldsAnnotation] = strings.TrimPrefix(ignored, ",")
	}
	// These cannot fail on a normalised object.
	_ = unstructured.SetNestedField(object.Object, "Helm", "metadata", "labels", "app.kubernetes.io/managed-by")
	for key, value := range annotations {
		_ = unstructured.SetNestedField(object.Object, value, "metadata", "annotations", key)
	}
}
