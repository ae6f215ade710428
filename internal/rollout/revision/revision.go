// Package revision says what a Rollout's spec asks to run, and names it. It is pure.
package revision

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation"
	strictjson "sigs.k8s.io/json"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/objects/podconfig"
)

// format is the version of the hash. Changing what goes into one restarts every user's pods.
const format = 1

const hashLength = 10

// Revision is one version of a Rollout's pods.
type Revision struct {
	Hash string
	// Text is the template as it was written, without nulls and with sorted keys.
	Text []byte
	// Copies are the config that its pods get copies of.
	Copies []Copy

	// Invalid says why it cannot be run, if it cannot. The fields below are then incomplete.
	Invalid  error
	Selector *metav1.LabelSelector
	// Template names the copies, and has the labels that identify the revision's pods.
	Template corev1.PodTemplateSpec
}

// Copy is the immutable copy of one version of a ConfigMap or Secret.
type Copy struct {
	Source v1alpha1.RolloutInput
	Name   string
}

// Of returns a Rollout's revision. workload is the object of its workloadRef,
// or nil. An error says what must be waited for before the revision is known.
func Of(rollout *v1alpha1.Rollout, workload *unstructured.Unstructured) (*Revision, error) {
	if rollout.Spec.WorkloadRef.IsInPlace() {
		return ofInPlace(rollout, workload)
	}
	template, selector, err := sourceOf(rollout, workload)
	if err != nil {
		return nil, err
	}
	config := slices.DeleteFunc(slices.Clone(rollout.Spec.Inputs), func(input v1alpha1.RolloutInput) bool {
		return input.Kind != podconfig.ConfigMap && input.Kind != podconfig.Secret
	})
	slices.SortFunc(config, func(a, b v1alpha1.RolloutInput) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name))
	})
	revision := &Revision{Selector: selector}
	revision.Text, _ = json.Marshal(withoutNulls(template)) // What was decoded from JSON encodes.
	identity := fmt.Appendf(nil, "%d\n%s\n%s\n", format, rollout.Name, revision.Text)
	for _, input := range config {
		identity = fmt.Appendf(identity, "%s %s %s\n", input.Kind, input.Name, input.Digest)
	}
	revision.Hash = Hash(identity)
	for _, input := range config {
		revision.Copies = append(revision.Copies, Copy{input, copyName(input.Name, revision.Hash)})
	}
	revision.Invalid = revision.decode(rollout.Name)
	return revision, nil
}

// Hash is short enough for names and labels.
func Hash(text []byte) string {
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:])[:hashLength]
}

// IsInput reports whether an object is the version that an input names.
func IsInput(object metav1.Object, input v1alpha1.RolloutInput) bool {
	return object.GetAnnotations()[v1alpha1.DigestAnnotation] == input.Digest
}

// sourceOf returns the template as plain JSON. It uses no Go type, so a newer Kubernetes client changes no hash.
func sourceOf(rollout *v1alpha1.Rollout, workload *unstructured.Unstructured) (any, *metav1.LabelSelector, error) {
	spec := rollout.Spec
	if spec.WorkloadRef == nil {
		var template any
		decoder := json.NewDecoder(bytes.NewReader(spec.Template.Raw))
		decoder.UseNumber()
		if err := decoder.Decode(&template); err != nil {
			return nil, nil, fmt.Errorf("a template that can be read: %w", err)
		}
		return template, spec.Selector, nil
	}
	if workload == nil {
		return nil, nil, fmt.Errorf("the Deployment %s, which does not exist", spec.WorkloadRef.Name)
	}
	for _, input := range spec.Inputs {
		if input.Kind == "Deployment" && !IsInput(workload, input) {
			return nil, nil, fmt.Errorf("the Deployment %s to be the version that spec.inputs names", input.Name)
		}
	}
	template, _, _ := unstructured.NestedFieldCopy(workload.Object, "spec", "template")
	selector := spec.Selector
	if selector == nil {
		selector = &metav1.LabelSelector{}
		fields, _, _ := unstructured.NestedMap(workload.Object, "spec", "selector")
		if err := runtime.DefaultUnstructuredConverter.FromUnstructured(fields, selector); err != nil {
			return nil, nil, fmt.Errorf("a selector that can be read in the Deployment %s: %w", workload.GetName(), err)
		}
	}
	return template, selector, nil
}

func withoutNulls(value any) any {
	switch value := value.(type) {
	case []any:
		for _, element := range value {
			withoutNulls(element)
		}
	case map[string]any:
		for name, field := range value {
			if withoutNulls(field) == nil {
				delete(value, name)
			}
		}
	}
	return value
}

func (r *Revision) decode(rollout string) error {
	unknown, err := strictjson.UnmarshalStrict(r.Text, &r.Template)
	if err := cmp.Or(err, errors.Join(unknown...)); err != nil {
		return fmt.Errorf("spec.template: %s", strings.ReplaceAll(err.Error(), "\n", "; "))
	}
	selector, err := metav1.LabelSelectorAsSelector(r.Selector)
	switch {
	case err != nil:
		return fmt.Errorf("spec.selector: %w", err)
	case selector.Empty():
		return errors.New("spec.selector is empty")
	case !selector.Matches(labels.Set(r.Template.Labels)):
		return errors.New("spec.selector does not match the template's labels")
	case len(r.Template.Spec.Containers) == 0:
		return errors.New("spec.template has no containers")
	}
	r.Template.Labels = labels.Merge(r.Template.Labels, labels.Set{v1alpha1.RevisionLabel: r.Hash, v1alpha1.RolloutLabel: rollout})
	for _, reference := range podconfig.References(&r.Template.Spec) {
		i := slices.IndexFunc(r.Copies, func(c Copy) bool { return c.Source.Kind == reference.Kind && c.Source.Name == *reference.Name })
		if i >= 0 {
			*reference.Name = r.Copies[i].Name
		}
	}
	return nil
}

func copyName(source, hash string) string {
	if room := validation.DNS1123SubdomainMaxLength - len(hash) - 1; len(source) > room {
		source = source[:room-hashLength] + Hash([]byte(source))
	}
	return source + "-" + hash
}

// Save returns what is needed to create a revision's ReplicaSet again.
func Save(set *appsv1.ReplicaSet) v1alpha1.SavedRevision {
	saved := v1alpha1.SavedRevision{Revision: set.Labels[v1alpha1.RevisionLabel], Template: set.Annotations[v1alpha1.TemplateAnnotation], Selector: set.Spec.Selector.DeepCopy()}
	delete(saved.Selector.MatchLabels, v1alpha1.RevisionLabel)
	if len(saved.Selector.MatchLabels) == 0 { // The API server drops an empty map.
		saved.Selector.MatchLabels = nil
	}
	var written corev1.PodTemplateSpec
	_ = json.Unmarshal([]byte(saved.Template), &written) // Restore reports a template that cannot be read.
	used := podconfig.References(&set.Spec.Template.Spec)
	for _, source := range podconfig.References(&written.Spec) {
		if slices.ContainsFunc(used, func(r podconfig.Reference) bool {
			return r.Kind == source.Kind && *r.Name == copyName(*source.Name, saved.Revision)
		}) {
			saved.Copied = append(saved.Copied, source.Kind+"/"+*source.Name)
		}
	}
	saved.Copied = slices.Compact(slices.Sorted(slices.Values(saved.Copied)))
	return saved
}

// Restore is the inverse of Save. Its Copies lack their sources' digests.
func Restore(rollout string, saved v1alpha1.SavedRevision) *Revision {
	revision := &Revision{Hash: saved.Revision, Text: []byte(saved.Template), Selector: saved.Selector}
	for _, copied := range saved.Copied {
		kind, name, _ := strings.Cut(copied, "/")
		revision.Copies = append(revision.Copies, Copy{v1alpha1.RolloutInput{Kind: kind, Name: name}, copyName(name, saved.Revision)})
	}
	revision.Invalid = revision.decode(rollout)
	return revision
}
