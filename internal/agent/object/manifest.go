package object

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kubejson "k8s.io/apimachinery/pkg/util/json"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/objects/hook"
)

// Manifest is one object of a release, as it will be enforced. It is immutable.
type Manifest struct {
	// Reference has the namespace that the manifest names, if it names one.
	Reference v1alpha1.ObjectReference
	Version   string
	// Hash changes when what is enforced does. Inventories store it.
	Hash string
	// Replicas is spec.replicas, if the manifest has it and it is not ignored.
	Replicas *int64
	// RemovesItself is true of a Job that need not be there once it has run: one
	// with a time to live, or a hook.
	RemovesItself bool
	// Hook is when the Job runs, if it is one.
	Hook v1alpha1.Hook
	// ForeignHook is nil unless it has the hook annotation of Helm or Argo CD, and Wave is that of its annotation.
	ForeignHook *hook.Hook
	Wave        int
	// Confined is true if it may be applied only in a namespace.
	Confined bool
	// Ignored is true if the manifest opts out of health.
	Ignored bool
	// NoRollback is true if it opts out of rollbacks.
	NoRollback bool
	// Versioned is true of config whose change restarts pods, and Config is what a workload's pods use.
	Versioned bool
	Config    []ConfigUse
	// Exclusives are what it asks for.
	Exclusives []Exclusive
	// Selector is a Service's.
	Selector string
	// NamesPlugins is true if its annotation asks for GatewayPlugins.
	NamesPlugins bool

	// Canary names the Rollout that was made for spec.canaries, on that Rollout and on its workload.
	Canary string
	// Digest is the one by which a Rollout names this version of it, if one does.
	Digest string

	// inputs are a Rollout's.
	inputs []v1alpha1.RolloutInput
	text   keptText
}

// NewManifest prepares one of a release's objects, which it changes.
func NewManifest(object *unstructured.Unstructured) (*Manifest, error) {
	manifest := &Manifest{
		Reference: v1alpha1.ReferenceTo(object),
		Version:   object.GroupVersionKind().Version,
		Replicas:  replicasOf(object),
		Ignored:   object.GetAnnotations()[v1alpha1.HealthAnnotation] == "ignore",

		NoRollback:   NoRollback(object),
		Versioned:    isVersioned(object),
		Config:       configUsedBy(object),
		Exclusives:   exclusivesOf(object),
		Selector:     serviceSelectorOf(object),
		Canary:       object.GetAnnotations()[v1alpha1.CanaryAnnotation],
		NamesPlugins: object.GetAnnotations()[v1alpha1.PluginsAnnotation] != "",
	}
	_, hasTTL := ttlOf(object)
	manifest.Hook, manifest.Confined = hookOf(object), object.GetAnnotations()[v1alpha1.ConfinedAnnotation] != ""
	manifest.ForeignHook = hook.Of(object)
	manifest.Wave, _ = hook.WaveOf(object) // As in Argo CD, what is no number counts as 0.
	manifest.RemovesItself = hasTTL || manifest.Hook != ""
	if replicasOf(withoutIgnored(object)) == nil {
		manifest.Replicas = nil
	}

	object.SetNamespace("")
	dropNulls(object)
	yieldToControllers(object)
	json, err := object.MarshalJSON()
	if err != nil {
		return nil, fmt.Errorf("encoding %s: %w", manifest.Reference.Describe(), err)
	}
	manifest.text, manifest.Hash = keepText(json), hash(json)
	return manifest, nil
}

// decode returns a new object, without a namespace.
func (m *Manifest) decode() *unstructured.Unstructured {
	object := &unstructured.Unstructured{}
	_ = kubejson.Unmarshal(m.text.json(), &object.Object) // It was encoded from such an object.
	return object
}

// edited is the manifest with the text of an object that decode gave, and that was then annotated or added to.
func (m *Manifest) edited(object *unstructured.Unstructured) *Manifest {
	edited := *m
	json, _ := object.MarshalJSON() // What was decoded from JSON encodes.
	edited.text, edited.Hash = keepText(json), hash(json)
	return &edited
}

// Render is the object to apply for a Work, in namespace. It carries no release
// number, so an unchanged manifest renders the same in every release.
func (m *Manifest) Render(work, namespace string) *unstructured.Unstructured {
	object := m.decode()
	object.SetNamespace(namespace)
	mark(object, work)
	withholdTTL(object)
	return object
}

// mark adds the label and the annotation by which the agent recognises its own objects.
func mark(object *unstructured.Unstructured, work string) {
	object.SetLabels(with(object.GetLabels(), v1alpha1.ManagedLabel, "true"))
	if IsShared(object.GroupVersionKind().GroupKind()) {
		unstructured.RemoveNestedField(object.Object, "metadata", "annotations", v1alpha1.OwnerAnnotation)
	} else {
		object.SetAnnotations(with(object.GetAnnotations(), v1alpha1.OwnerAnnotation, work))
	}
}

func replicasOf(object *unstructured.Unstructured) *int64 {
	if replicas, found, _ := unstructured.NestedInt64(object.Object, "spec", "replicas"); found {
		return &replicas
	}
	return nil
}

func with(values map[string]string, key, value string) map[string]string {
	if values == nil {
		values = map[string]string{}
	}
	values[key] = value
	return values
}

func hash(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:12])
}
