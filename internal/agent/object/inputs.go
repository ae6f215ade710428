package object

import (
	"cmp"
	"encoding/json"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/objects/podconfig"
)

// pinner ties each Rollout of a release to the objects of that release which it uses.
type pinner struct {
	manifests map[v1alpha1.ObjectReference]*Manifest
	// opened are those that have been decoded, and perhaps changed.
	opened map[*Manifest]*unstructured.Unstructured
	// inputs are those of the Rollout at hand, which is in namespace.
	inputs    []v1alpha1.RolloutInput
	namespace string
}

// pinInputs stamps a digest on each such object, and lists the digests in the
// Rollout's spec. So a change to any of them changes the Rollout too, and its
// controller can tell when all of one release has arrived.
// It returns a new list, with new manifests for those that it changed.
func pinInputs(namespace string, manifests []*Manifest) []*Manifest {
	manifests = slices.Clone(manifests)
	rollouts := slices.DeleteFunc(slices.Clone(manifests), func(manifest *Manifest) bool { return !IsRollout(manifest.Reference.GroupKind()) })
	if len(rollouts) == 0 {
		return manifests
	}
	p := pinner{manifests: make(map[v1alpha1.ObjectReference]*Manifest, len(manifests)), opened: map[*Manifest]*unstructured.Unstructured{}}
	for _, manifest := range manifests {
		reference := manifest.Reference
		if reference.Namespace = cmp.Or(reference.Namespace, namespace); reference.Kind == "ClusterAnalysisTemplate" {
			reference.Namespace = ""
		}
		p.manifests[reference] = manifest
	}
	inputs := map[*Manifest][]v1alpha1.RolloutInput{}
	for _, rollout := range rollouts {
		var spec v1alpha1.RolloutSpec
		object := p.open(rollout)
		if !decode(object.Object["spec"], &spec) { // The server says what is wrong with it.
			continue
		}
		p.inputs, p.namespace = nil, cmp.Or(rollout.Reference.Namespace, namespace)
		p.pinPods(object, spec.WorkloadRef)
		for _, analysis := range spec.Strategy.Analyses() {
			p.pinTemplates(analysis.Templates)
		}
		unstructured.RemoveNestedField(object.Object, "spec", "inputs")
		inputs[rollout] = p.inputs
		if len(p.inputs) > 0 {
			fields, _ := runtime.DefaultUnstructuredConverter.ToUnstructured(&v1alpha1.RolloutSpec{Inputs: p.inputs}) // API types encode.
			object.Object["spec"].(map[string]any)["inputs"] = fields["inputs"]
		}
	}
	for i, manifest := range manifests {
		if object := p.opened[manifest]; object != nil {
			manifests[i] = manifest.edited(object)
			manifests[i].inputs = inputs[manifest]
			manifests[i].Digest = object.GetAnnotations()[v1alpha1.DigestAnnotation]
			if !IsInPlace(manifest.Reference) {
				manifests[i].Config = nil // The Rollout versions the config of its Deployment.
			}
		}
	}
	return manifests
}

// open is nil for nil.
func (p *pinner) open(manifest *Manifest) *unstructured.Unstructured {
	if manifest != nil && p.opened[manifest] == nil {
		p.opened[manifest] = manifest.decode()
	}
	return p.opened[manifest]
}

func (p *pinner) find(group, kind, name string) *unstructured.Unstructured {
	return p.open(p.manifests[v1alpha1.ObjectReference{Group: group, Kind: kind, Namespace: p.namespace, Name: name}])
}

// pin reports false if the object is pinned already.
func (p *pinner) pin(object *unstructured.Unstructured, content ...any) bool {
	text, _ := json.Marshal(append(content, object.GetName())) // What was decoded from JSON encodes.
	input := v1alpha1.RolloutInput{Kind: object.GetKind(), Name: object.GetName(), Digest: hash(text)}
	if slices.Contains(p.inputs, input) {
		return false
	}
	object.SetAnnotations(with(object.GetAnnotations(), v1alpha1.DigestAnnotation, input.Digest))
	p.inputs = append(p.inputs, input)
	return true
}

func (p *pinner) pinPods(rollout *unstructured.Unstructured, workload *v1alpha1.WorkloadReference) {
	if workload.IsInPlace() {
		p.pinInPlace(workload)
		return
	}
	holder := rollout
	if workload != nil {
		if holder = p.find("apps", "Deployment", workload.Name); holder == nil {
			return
		}
	}
	fields, _, _ := unstructured.NestedFieldNoCopy(holder.Object, "spec", "template")
	if workload != nil {
		p.pin(holder, fields)
	}
	var template corev1.PodTemplateSpec
	if !decode(fields, &template) {
		return
	}
	for _, reference := range podconfig.References(&template.Spec) {
		config := p.find("", reference.Kind, *reference.Name)
		if config != nil && isVersioned(config) {
			p.pin(config, config.Object["data"], config.Object["binaryData"])
		}
	}
}

// pinInPlace pins a StatefulSet or DaemonSet together with its config, of which its pods get no copies.
func (p *pinner) pinInPlace(reference *v1alpha1.WorkloadReference) {
	workload := p.find("apps", reference.Kind, reference.Name)
	if workload == nil {
		return
	}
	content := []any{fieldsAt(workload.Object, "spec", "template")}
	for _, use := range configUsedBy(workload) {
		if config := p.manifests[v1alpha1.ObjectReference{Kind: use.Kind, Namespace: p.namespace, Name: use.Name}]; config != nil && config.Versioned {
			content = append(content, dataOf(config.decode()))
		}
	}
	p.pin(workload, content...)
}

func (p *pinner) pinTemplates(references []v1alpha1.AnalysisTemplateReference) {
	for _, reference := range references {
		template := p.find(v1alpha1.Group, "AnalysisTemplate", reference.TemplateName)
		if reference.ClusterScope {
			template = p.open(p.manifests[v1alpha1.ObjectReference{Group: v1alpha1.Group, Kind: "ClusterAnalysisTemplate", Name: reference.TemplateName}])
		}
		var spec v1alpha1.AnalysisTemplateSpec
		if template != nil && p.pin(template, template.Object["spec"]) && decode(template.Object["spec"], &spec) {
			p.pinTemplates(spec.Templates)
		}
	}
}

// Repinned is a Rollout's manifest with other digests for the inputs that digestOf knows.
// An input whose digest is then empty is left out.
func (m *Manifest) Repinned(digestOf func(kind, name string) (string, bool)) *Manifest {
	if !slices.ContainsFunc(m.inputs, func(input v1alpha1.RolloutInput) bool { _, known := digestOf(input.Kind, input.Name); return known }) {
		return m
	}
	rollout := m.decode()
	var inputs []any
	for _, input := range listAt(rollout.Object, "spec", "inputs") {
		if digest, known := digestOf(textAt(input, "kind"), textAt(input, "name")); known {
			input["digest"] = digest
		}
		if input["digest"] != "" {
			inputs = append(inputs, input)
		}
	}
	spec := fieldsAt(rollout.Object, "spec")
	if spec["inputs"] = inputs; len(inputs) == 0 {
		delete(spec, "inputs")
	}
	return m.edited(rollout)
}
