package object

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/slipway/slipway/api/v1alpha1"
)

// IsWorkload reports whether objects of a kind keep pods running. A Job does not.
func IsWorkload(kind schema.GroupKind) bool {
	return slices.Contains([]string{deploymentKind, statefulSetKind, daemonSetKind, replicaSetKind, controllerKind, rolloutKind, "Rollout.argoproj.io"}, kind.String())
}

// RunsOnce reports whether an object of a kind stays failed once it has failed.
func RunsOnce(kind schema.GroupKind) bool { return IsJob(kind) || kind.String() == podKind }

// Workload is the state of the pods of a workload or a Job, according to its status.
type Workload struct {
	// Selector picks its pods. It is empty if it has none of its own.
	Selector string
	// Wanted, Made and Ready count pods. A Job wants one until it has ended.
	Wanted, Made, Ready int64
	// LacksPods is set while its controller should have made a pod, and has not, as when a quota refuses it.
	LacksPods bool
	// RetriedAt is when that controller was last made to try again, if ever.
	RetriedAt time.Time
	// HoldsData is true of a StatefulSet that takes its claims with it.
	HoldsData bool
	// ScalesDown is the Deployment that a Rollout scales down, and scales up again when it is deleted.
	ScalesDown string
	// Usage is what one pod takes of a ResourceQuota.
	Usage corev1.ResourceList
	// Update is nil unless a pod that is not ready may be of an earlier template, and its controller would leave it so.
	Update *Update
}

// Update tells a workload's outdated pods from the others.
type Update struct {
	// Rolling is set if the controller replaces pods, once all are ready.
	Rolling bool
	// Label on a pod is to have the value Revision, or on a StatefulSet's pods below
	// the Partition, Earlier. Without a Label, a pod is outdated if it is older than Since.
	Label, Revision, Earlier string
	Partition                int64
	Since                    time.Time
}

// Outdates reports whether deleting a pod would have it made from another template.
func (u *Update) Outdates(pod Pod) bool {
	if u.Label == "" {
		return pod.CreatedAt.Before(u.Since)
	}
	ordinal, _ := strconv.ParseInt(pod.Name[strings.LastIndex(pod.Name, "-")+1:], 10, 64) // Only a StatefulSet has a Partition.
	if ordinal < u.Partition {
		return pod.Labels[u.Label] != u.Earlier
	}
	return pod.Labels[u.Label] != u.Revision
}

func workloadOf(object *unstructured.Unstructured, appliedAt time.Time) *Workload {
	kind := object.GroupVersionKind().GroupKind()
	if !IsWorkload(kind) && !IsJob(kind) {
		return nil
	}
	spec, status := fieldsAt(object.Object, "spec"), fieldsAt(object.Object, "status")
	w := &Workload{
		Selector: selectorOf(object), Wanted: numberAt(spec, "replicas"), Made: numberAt(status, "replicas"), Ready: numberAt(status, "readyReplicas"),
		HoldsData: textAt(spec, "persistentVolumeClaimRetentionPolicy", "whenDeleted") == string(appsv1.DeletePersistentVolumeClaimRetentionPolicyType),
		Usage:     usageOf(templateOf(object)),
	}
	w.RetriedAt, _ = time.Parse(time.RFC3339, object.GetAnnotations()[v1alpha1.RetriedAtAnnotation])
	observed := numberAt(status, "observedGeneration") == object.GetGeneration()
	onDelete := textAt(spec, "updateStrategy", "type") == "OnDelete"
	w.LacksPods = w.Made < w.Wanted
	switch kind.String() {
	case jobKind:
		w.Ready, w.Made = numberAt(status, "ready"), numberAt(status, "active")+numberAt(status, "failed")+numberAt(status, "succeeded")
		w.Wanted, w.LacksPods = 1, w.Made == 0 && status["startTime"] != nil && len(listAt(status, "conditions")) == 0
	case deploymentKind:
		w.LacksPods = slices.ContainsFunc(listAt(status, "conditions"), func(condition map[string]any) bool {
			return condition["type"] == string(appsv1.DeploymentReplicaFailure) && condition["status"] == "True"
		})
	case statefulSetKind:
		// It makes no pod while one is not ready.
		w.LacksPods = w.LacksPods && w.Ready == w.Made
		if numberAt(status, "updatedReplicas") < w.Made {
			w.Update = &Update{
				Rolling: !onDelete, Label: appsv1.StatefulSetRevisionLabel, Revision: textAt(status, "updateRevision"), Earlier: textAt(status, "currentRevision"),
				Partition: numberAt(spec, "ordinals", "start") + numberAt(spec, "updateStrategy", "rollingUpdate", "partition"),
			}
		}
	case daemonSetKind:
		w.Wanted, w.Made, w.Ready = numberAt(status, "desiredNumberScheduled"), numberAt(status, "currentNumberScheduled"), numberAt(status, "numberReady")
		w.LacksPods = w.Made < w.Wanted
		// With a canary, its Rollout decides which nodes get the template.
		if onDelete && !v1alpha1.HasCanary(object) && numberAt(status, "updatedNumberScheduled") < w.Made {
			w.Update = &Update{Label: "pod-template-generation", Revision: object.GetAnnotations()[appsv1.DeprecatedTemplateGeneration]}
		}
	case replicaSetKind, controllerKind:
		w.Update = &Update{Since: appliedAt}
	case rolloutKind:
		if reference := (&v1alpha1.WorkloadReference{ScaleDown: v1alpha1.WorkloadScaleDown(textAt(spec, "workloadRef", "scaleDown"))}); reference.ScalesDown() {
			w.ScalesDown = textAt(spec, "workloadRef", "name")
		}
		w.Selector = labels.Set{v1alpha1.RolloutLabel: object.GetName()}.String()
		w.LacksPods = w.LacksPods && slices.ContainsFunc(listAt(status, "conditions"), func(condition map[string]any) bool {
			return condition["reason"] == string(v1alpha1.ReasonWaitingForPods) || condition["reason"] == string(v1alpha1.ReasonProgressDeadlineExceeded)
		})
	}
	if !observed || w.Ready >= w.Made {
		w.Update = nil
	}
	return w
}

func selectorOf(object *unstructured.Unstructured) string {
	var selector metav1.LabelSelector
	if object.GroupVersionKind().GroupKind().String() == controllerKind {
		selector.MatchLabels, _, _ = unstructured.NestedStringMap(object.Object, "spec", "selector")
	} else if !decode(fieldsAt(object.Object, "spec", "selector"), &selector) {
		return ""
	}
	compiled, err := metav1.LabelSelectorAsSelector(&selector)
	if err != nil {
		return ""
	}
	return compiled.String()
}

// templateOf is the spec of an object's pods. It is empty if it has none that can be read.
func templateOf(object *unstructured.Unstructured) *corev1.PodSpec {
	path := []string{"spec", "template", "spec"}
	if object.GroupVersionKind().GroupKind().String() == podKind {
		path = path[:1]
	}
	var spec corev1.PodSpec
	if !decode(fieldsAt(object.Object, path...), &spec) {
		return &corev1.PodSpec{}
	}
	return &spec
}

// HasImplicitPartition reports whether a StatefulSet would make a deleted pod from its earlier
// template. Its controller does that unless it has rollingUpdate, of which the partition is 0 by default.
func HasImplicitPartition(object *unstructured.Unstructured) bool {
	strategy := fieldsAt(object.Object, "spec", "updateStrategy")
	return object.GroupVersionKind().GroupKind().String() == statefulSetKind && cmp.Or(textAt(strategy, "type"), "RollingUpdate") == "RollingUpdate" && strategy["rollingUpdate"] == nil
}
