package rollout

import (
	"context"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/wiring"
)

// podsInPlace reads the pods of a StatefulSet or DaemonSet from the API server, since a new one lacks the label that the cache selects.
func (o *observer) podsInPlace(ctx context.Context) {
	if o.Revision == nil || o.Revision.Invalid != nil {
		return
	}
	var selector metav1.LabelSelector
	fields, _, _ := unstructured.NestedMap(o.Workload.Object, "spec", "selector")
	_ = runtime.DefaultUnstructuredConverter.FromUnstructured(fields, &selector) // The server has validated it.
	matching, _ := metav1.LabelSelectorAsSelector(&selector)
	options := []client.ListOption{client.InNamespace(o.Rollout.Namespace), client.MatchingLabelsSelector{Selector: matching}}

	var history appsv1.ControllerRevisionList
	var pods corev1.PodList
	if o.Workload.GetKind() == v1alpha1.KindDaemonSet {
		o.list(ctx, o.api.Live, "the DaemonSet's revisions", &history, options...)
	}
	o.list(ctx, o.api.Live, "the pods", &pods, options...)
	o.History, o.Pods = history.Items, pods.Items

	// Pods that were made from a later template must not be judged by this one.
	again := o.findUnstructured(ctx, o.Workload.GroupVersionKind(), o.Workload.GetName())
	if o.err == nil && (again == nil || again.GetUID() != o.Workload.GetUID() || again.GetGeneration() != o.Workload.GetGeneration()) {
		o.err = wiring.ErrStale
	}
}
