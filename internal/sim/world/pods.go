package world

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/planning"
	"github.com/slipway/slipway/internal/controller/wiring"
	"github.com/slipway/slipway/internal/objects/podconfig"
	"github.com/slipway/slipway/internal/sim/store"
)

// Health is how the pods of a version behave.
type Health string

// The values of Health. Stuck pods are never ready, and stop being ready if they were.
const (
	Fine  Health = "fine"
	Slow  Health = "slow"
	Stuck Health = "stuck"
)

const slowStartUp = 15 * time.Second

// Pods stands in for the ReplicaSet controller and the kubelet. Like them, it
// changes pods first and counts them later.
type Pods struct {
	Kinds *store.Kinds
	Store *store.Store
	// Health is by the label "version". It may change while the controllers run.
	Health map[string]Health
	// Unready are the names of single pods that are not ready.
	Unready map[string]bool

	made int
}

// Controllers also declares a garbage collector.
func (w *Pods) Controllers(env wiring.Environment) []wiring.Controller {
	owner := wiring.Keys(func(pod client.Object) (client.ObjectKey, bool) {
		return client.ObjectKey{Namespace: pod.GetNamespace(), Name: metav1.GetControllerOfNoCopy(pod).Name}, true
	})
	watches := []wiring.Watch{{Side: wiring.Member, Kind: &appsv1.ReplicaSet{}, Keys: wiring.Itself}, {Side: wiring.Member, Kind: &corev1.Pod{}, Keys: owner}}
	return []wiring.Controller{
		{Reconciler: wiring.Planned(env, w.find, w.planReplicaSet), Watches: watches},
		{Reconciler: wiring.Planned(env, w.find, w.planReadiness), Watches: watches},
		GarbageCollector(env, w.Kinds, w.Store, wiring.Member, &v1alpha1.Rollout{}, &appsv1.ReplicaSet{}, &v1alpha1.AnalysisRun{}, &corev1.ConfigMap{}),
	}
}

func (w *Pods) find(_ context.Context, _ wiring.API, key client.ObjectKey) (*appsv1.ReplicaSet, error) {
	return store.As[appsv1.ReplicaSet](w.Store.Get("ReplicaSet", key.Namespace, key.Name)), nil
}

// Of returns a ReplicaSet's pods, in the order in which it would delete them.
func (w *Pods) Of(set *appsv1.ReplicaSet) []*corev1.Pod {
	var pods []*corev1.Pod
	for _, version := range w.Store.Objects(w.Kinds.Named("Pod")).Sorted() {
		if pod := version.Typed().(*corev1.Pod); metav1.IsControlledBy(pod, set) {
			pods = append(pods, pod)
		}
	}
	never := time.Now().Add(time.Hour)
	slices.SortStableFunc(pods, func(a, b *corev1.Pod) int { return cmp.Or(ReadySince(b), never).Compare(cmp.Or(ReadySince(a), never)) })
	return pods
}

// ReadySince is zero for a pod that is not ready.
func ReadySince(pod *corev1.Pod) time.Time {
	if conditions := pod.Status.Conditions; len(conditions) > 0 && conditions[0].Status == corev1.ConditionTrue {
		return conditions[0].LastTransitionTime.Time
	}
	return time.Time{}
}

// Count returns the status that matches a ReplicaSet's pods now, and when that will next change by itself.
func (w *Pods) Count(set *appsv1.ReplicaSet, now time.Time) (appsv1.ReplicaSetStatus, time.Time) {
	var timers planning.Plan
	status := appsv1.ReplicaSetStatus{ObservedGeneration: set.Generation}
	for _, pod := range w.Of(set) {
		status.Replicas++
		if since := ReadySince(pod); !since.IsZero() {
			status.ReadyReplicas++
			if available := since.Add(time.Duration(set.Spec.MinReadySeconds) * time.Second); now.Before(available) {
				timers.WakeBy(available)
			} else {
				status.AvailableReplicas++
			}
		}
	}
	return status, timers.Wake
}

func (w *Pods) planReplicaSet(set *appsv1.ReplicaSet, now time.Time) planning.Plan {
	var plan planning.Plan
	if set == nil {
		return plan
	}
	pods, size := w.Of(set), int(*set.Spec.Replicas)
	for _, pod := range pods[:max(0, len(pods)-size)] {
		plan.Then(planning.Action{Verb: planning.Delete, Object: pod.DeepCopy()})
	}
	for range size - len(pods) {
		w.made++
		template := set.Spec.Template.DeepCopy()
		pod := &corev1.Pod{ObjectMeta: template.ObjectMeta, Spec: template.Spec}
		pod.Namespace, pod.Name = set.Namespace, fmt.Sprintf("pod-%03d", w.made)
		pod.OwnerReferences = []metav1.OwnerReference{*metav1.NewControllerRef(set, appsv1.SchemeGroupVersion.WithKind("ReplicaSet"))}
		plan.Then(planning.Action{Verb: planning.Create, Object: pod})
	}
	counted := set.DeepCopy()
	if counted.Status, plan.Wake = w.Count(set, now); !equality.Semantic.DeepEqual(counted.Status, set.Status) {
		plan.Then(planning.Action{Verb: planning.UpdateStatus, Object: counted})
	}
	return plan
}

func (w *Pods) planReadiness(set *appsv1.ReplicaSet, now time.Time) planning.Plan {
	if set == nil {
		return planning.Plan{}
	}
	return w.planReadinessOf(w.Of(set), now)
}

func (w *Pods) planReadinessOf(pods []*corev1.Pod, now time.Time) (plan planning.Plan) {
	for _, pod := range pods {
		health, wasReady := w.Health[pod.Labels["version"]], !ReadySince(pod).IsZero()
		started := pod.CreationTimestamp.Add(startUp)
		if health == Slow {
			started = pod.CreationTimestamp.Add(slowStartUp)
		}
		ready := health != Stuck && !w.Unready[pod.Name] && (wasReady || w.hasConfig(pod))
		if ready && !wasReady && now.Before(started) {
			plan.WakeBy(started)
			continue
		}
		if ready != wasReady {
			plan.Then(setReady(pod, ready, now))
		}
	}
	return plan
}

func setReady(pod *corev1.Pod, ready bool, now time.Time) planning.Action {
	pod, status := pod.DeepCopy(), map[bool]corev1.ConditionStatus{true: corev1.ConditionTrue, false: corev1.ConditionFalse}[ready]
	pod.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: status, LastTransitionTime: v1alpha1.Timestamp(now)}}
	return planning.Action{Verb: planning.UpdateStatus, Object: pod}
}

func (w *Pods) hasConfig(pod *corev1.Pod) bool {
	return !slices.ContainsFunc(podconfig.References(&pod.Spec), func(reference podconfig.Reference) bool {
		return w.Store.Get(reference.Kind, pod.Namespace, *reference.Name) == nil
	})
}
