package world

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/planning"
	"github.com/slipway/slipway/internal/controller/wiring"
	"github.com/slipway/slipway/internal/sim/store"
)

// Nodes is how many pods the shop has as a DaemonSet.
const Nodes = 4

// InPlace stands in for the controller and the kubelet of the shop, when that is a StatefulSet or a DaemonSet.
type InPlace struct {
	*Pods
	// templates are by revision.
	templates map[string]*corev1.PodTemplateSpec
}

// Controller declares it.
func (w *InPlace) Controller(env wiring.Environment) wiring.Controller {
	find := func(context.Context, wiring.API, client.ObjectKey) (*store.Version, error) { return w.Workload(), nil }
	shop := wiring.Keys(func(object client.Object) (client.ObjectKey, bool) {
		return client.ObjectKey{Namespace: Namespace, Name: Shop}, object.GetName() == Shop || object.GetLabels()[appsv1.ControllerRevisionHashLabelKey] != ""
	})
	controller := wiring.Controller{Reconciler: wiring.Planned(env, find, w.plan)}
	for _, kind := range []client.Object{&appsv1.StatefulSet{}, &appsv1.DaemonSet{}, &appsv1.ControllerRevision{}, &corev1.Pod{}} {
		controller.Watches = append(controller.Watches, wiring.Watch{Side: wiring.Member, Kind: kind, Keys: shop})
	}
	return controller
}

// Workload is nil if the shop is neither.
func (w *InPlace) Workload() *store.Version {
	return cmp.Or(w.Store.Get(v1alpha1.KindStatefulSet, Namespace, Shop), w.Store.Get(v1alpha1.KindDaemonSet, Namespace, Shop))
}

// Slots are its pods by ordinal or node, and nil where one is missing.
func (w *InPlace) Slots() []*corev1.Pod {
	size := Nodes
	if set := store.As[appsv1.StatefulSet](w.Workload()); set != nil {
		size = int(*set.Spec.Replicas)
	}
	pods := make([]*corev1.Pod, size)
	for i := range pods {
		pods[i] = store.As[corev1.Pod](w.Store.Get("Pod", Namespace, fmt.Sprint(Shop, "-", i)))
	}
	return pods
}

func (w *InPlace) plan(workload *store.Version, now time.Time) (plan planning.Plan) {
	slots := w.Slots()
	for _, version := range w.Store.Objects(w.Kinds.Named("Pod")).Sorted() {
		pod := version.Typed().(*corev1.Pod)
		if pod.Labels["app"] == Shop && pod.Labels[appsv1.ControllerRevisionHashLabelKey] != "" &&
			(workload == nil || !metav1.IsControlledBy(pod, workload.Object) || !slices.Contains(slots, pod)) {
			plan.Then(planning.Action{Verb: planning.Delete, Object: pod.DeepCopy()})
		}
	}
	if workload == nil || len(plan.Steps) > 0 {
		return plan
	}
	if plan = w.planReadinessOf(slices.DeleteFunc(slices.Clone(slots), isMissing), now); len(plan.Steps) > 0 {
		return plan
	}
	if set := store.As[appsv1.StatefulSet](workload); set != nil {
		plan.Then(w.stepOfStatefulSet(set.DeepCopy(), slots)...)
	} else {
		plan.Then(w.stepOfDaemonSet(store.As[appsv1.DaemonSet](workload).DeepCopy(), slots)...)
	}
	return plan
}

func isMissing(pod *corev1.Pod) bool { return pod == nil }

func isDown(pod *corev1.Pod) bool { return pod == nil || ReadySince(pod).IsZero() }

func (w *InPlace) learn(template corev1.PodTemplateSpec) (revision string) {
	revision = "r" + template.Labels["version"] + "c" + template.Annotations[v1alpha1.ConfigVersionAnnotation]
	if w.templates == nil {
		w.templates = map[string]*corev1.PodTemplateSpec{}
	}
	w.templates[revision] = &template
	return revision
}

func count(pods []*corev1.Pod, revision string) (made, ready, updated int32) {
	for _, pod := range pods {
		if pod == nil {
			continue
		}
		if made++; !isDown(pod) {
			ready++
		}
		if pod.Labels[appsv1.ControllerRevisionHashLabelKey] == revision {
			updated++
		}
	}
	return made, ready, updated
}

// stepOfStatefulSet goes in order, and waits forever for a pod that is not ready. A pod below the partition is made from the current revision.
func (w *InPlace) stepOfStatefulSet(set *appsv1.StatefulSet, pods []*corev1.Pod) []planning.Action {
	status := appsv1.StatefulSetStatus{ObservedGeneration: set.Generation, UpdateRevision: w.learn(set.Spec.Template)}
	status.Replicas, status.ReadyReplicas, status.UpdatedReplicas = count(pods, status.UpdateRevision)
	status.AvailableReplicas, status.CurrentRevision = status.ReadyReplicas, cmp.Or(set.Status.CurrentRevision, status.UpdateRevision)
	if int(min(status.ReadyReplicas, status.UpdatedReplicas)) == len(pods) {
		status.CurrentRevision = status.UpdateRevision
	}
	if !equality.Semantic.DeepEqual(status, set.Status) {
		set.Status = status
		return []planning.Action{{Verb: planning.UpdateStatus, Object: set}}
	}
	partition := int(Partition(set))
	switch next := slices.IndexFunc(pods, isDown); {
	case next < 0:
	case pods[next] != nil:
		return nil
	case next < partition:
		return w.create(set, v1alpha1.KindStatefulSet, next, status.CurrentRevision)
	default:
		return w.create(set, v1alpha1.KindStatefulSet, next, status.UpdateRevision)
	}
	for i, pod := range slices.Backward(pods) {
		if i >= partition && pod.Labels[appsv1.ControllerRevisionHashLabelKey] != status.UpdateRevision {
			return []planning.Action{{Verb: planning.Delete, Object: pod.DeepCopy()}}
		}
	}
	return nil
}

// Partition is 0 for a StatefulSet that has none.
func Partition(set *appsv1.StatefulSet) int32 {
	return ptr.Deref(ptr.Deref(set.Spec.UpdateStrategy.RollingUpdate, appsv1.RollingUpdateStatefulSetStrategy{}).Partition, 0)
}

// stepOfDaemonSet records its revision before it observes a generation, and unless it is OnDelete replaces one pod at a time.
func (w *InPlace) stepOfDaemonSet(set *appsv1.DaemonSet, pods []*corev1.Pod) []planning.Action {
	revision := w.learn(set.Spec.Template)
	name := fmt.Sprint(Shop, "-", set.UID, "-", set.Generation)
	if w.Store.Get("ControllerRevision", Namespace, name) == nil {
		return []planning.Action{{Verb: planning.Create, Object: &appsv1.ControllerRevision{Revision: set.Generation, ObjectMeta: metav1.ObjectMeta{
			Namespace: Namespace, Name: name, Labels: map[string]string{"app": Shop, appsv1.ControllerRevisionHashLabelKey: revision},
			OwnerReferences: []metav1.OwnerReference{*metav1.NewControllerRef(set, appsv1.SchemeGroupVersion.WithKind(v1alpha1.KindDaemonSet))},
		}}}}
	}
	status := appsv1.DaemonSetStatus{ObservedGeneration: set.Generation, DesiredNumberScheduled: Nodes}
	status.CurrentNumberScheduled, status.NumberReady, status.UpdatedNumberScheduled = count(pods, revision)
	if status.NumberAvailable = status.NumberReady; !equality.Semantic.DeepEqual(status, set.Status) {
		set.Status = status
		return []planning.Action{{Verb: planning.UpdateStatus, Object: set}}
	}
	if node := slices.IndexFunc(pods, isMissing); node >= 0 {
		return w.create(set, v1alpha1.KindDaemonSet, node, revision)
	}
	for _, pod := range pods {
		if set.Spec.UpdateStrategy.Type != appsv1.OnDeleteDaemonSetStrategyType && pod.Labels[appsv1.ControllerRevisionHashLabelKey] != revision && (isDown(pod) || status.NumberReady == Nodes) {
			return []planning.Action{{Verb: planning.Delete, Object: pod.DeepCopy()}}
		}
	}
	return nil
}

func (w *InPlace) create(owner metav1.Object, kind string, slot int, revision string) []planning.Action {
	template := w.templates[revision].DeepCopy()
	pod := &corev1.Pod{ObjectMeta: template.ObjectMeta, Spec: template.Spec}
	pod.Namespace, pod.Name, pod.Spec.NodeName = Namespace, fmt.Sprint(Shop, "-", slot), "node-"+strconv.Itoa(slot)
	pod.Labels[appsv1.ControllerRevisionHashLabelKey] = revision
	pod.OwnerReferences = []metav1.OwnerReference{*metav1.NewControllerRef(owner, appsv1.SchemeGroupVersion.WithKind(kind))}
	if config := store.As[corev1.ConfigMap](w.Store.Get("ConfigMap", Namespace, ShopConfig)); config != nil {
		metav1.SetMetaDataAnnotation(&pod.ObjectMeta, LoadedAnnotation, config.Data["version"])
	}
	return []planning.Action{{Verb: planning.Create, Object: pod}}
}
