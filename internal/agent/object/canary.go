package object

import (
	"cmp"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kubejson "k8s.io/apimachinery/pkg/util/json"

	"github.com/slipway/slipway/api/v1alpha1"
)

// The applier is the only writer of a StatefulSet or DaemonSet that has a canary. It applies what the workload's Rollout
// asks for together with the manifest, so a new template never arrives without the partition that holds it back.

// PodSteering is how such a workload is applied.
type PodSteering struct {
	// Partition is a StatefulSet's.
	Partition int64
	// Template, unless empty, is the JSON of the stable pod template, which takes the place of the manifest's.
	Template string
}

// IsInPlace reports whether an object is a workload that keeps its own pods under a canary.
func IsInPlace(reference v1alpha1.ObjectReference) bool {
	kind := reference.GroupKind().String()
	return kind == statefulSetKind || kind == daemonSetKind
}

// InPlace is the state of a StatefulSet or DaemonSet that has a canary.
type InPlace struct {
	// Partition is nil for a DaemonSet.
	Partition *int64
	// Restored is set while it has the stable template, and Observed once its controller has seen this generation.
	Restored, Observed bool
}

// Follows reports whether the workload was applied with that steering.
func (w *InPlace) Follows(steering PodSteering) bool {
	return w.Restored == (steering.Template != "") && (w.Partition == nil || *w.Partition == steering.Partition)
}

// inPlaceOf is nil for any other object.
func inPlaceOf(object *unstructured.Unstructured) *InPlace {
	if !IsInPlace(v1alpha1.ReferenceTo(object)) || !v1alpha1.HasCanary(object) {
		return nil
	}
	state := &InPlace{
		Restored: object.GetAnnotations()[v1alpha1.RestoredAnnotation] != "",
		Observed: numberAt(object.Object, "status", "observedGeneration") == object.GetGeneration(),
	}
	if object.GetKind() == v1alpha1.KindStatefulSet {
		state.Partition = new(numberAt(object.Object, "spec", "updateStrategy", "rollingUpdate", "partition"))
	}
	return state
}

// Asked is what a Rollout asks of its StatefulSet or DaemonSet.
type Asked struct {
	v1alpha1.WorkloadSteering
	// Stable is the JSON of the stable pod template during an update, and otherwise empty.
	Stable string
}

// askedBy reads even a status that is out of date, since that names the version which it is for.
func askedBy(object *unstructured.Unstructured) (asked Asked) {
	status := fieldsAt(object.Object, "status")
	if IsRollout(object.GroupVersionKind().GroupKind()) && decode(status["workload"], &asked.WorkloadSteering) && status["currentPodHash"] != status["stableRS"] {
		asked.Stable = textAt(status, "stable", "template")
	}
	return asked
}

// SteerPods gives a payload its partition, and the stable template if that is asked for. It comes after SetConfigVersion.
func SteerPods(payload *unstructured.Unstructured, steering PodSteering) {
	spec := fieldsAt(payload.Object, "spec")
	if payload.GetKind() == v1alpha1.KindStatefulSet {
		_ = unstructured.SetNestedField(spec, steering.Partition, "updateStrategy", "rollingUpdate", "partition") // Rendering has checked the spec's shape.
	}
	var stable map[string]any
	if kubejson.Unmarshal([]byte(steering.Template), &stable) != nil {
		return
	}
	// The version of the config is kept for a retry, which must restart pods for it again.
	version := textAt(spec, "template", "metadata", "annotations", v1alpha1.ConfigVersionAnnotation)
	annotations := with(payload.GetAnnotations(), v1alpha1.RestoredAnnotation, "true")
	payload.SetAnnotations(with(annotations, v1alpha1.ConfigVersionAnnotation, cmp.Or(version, "0")))
	// Once applied, kubectl's mark would go with the next manifest, and that would restart every pod.
	unstructured.RemoveNestedField(stable, "metadata", "annotations", "kubectl.kubernetes.io/restartedAt")
	dropNullFields(stable)
	spec["template"] = stable
}

// StartEmpty has a Deployment that is about to be created start no pod, if it has a canary. Its Rollout runs the pods.
func StartEmpty(payload *unstructured.Unstructured) {
	if spec := fieldsAt(payload.Object, "spec"); spec != nil && payload.GroupVersionKind().GroupKind().String() == deploymentKind && v1alpha1.HasCanary(payload) {
		spec["replicas"] = int64(0)
	}
}
