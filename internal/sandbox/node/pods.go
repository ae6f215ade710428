package node

import (
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/client-go/util/workqueue"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/slipway/slipway/internal/sandbox/network"
	"github.com/slipway/slipway/internal/sandbox/node/simulate"
)

const podIPIndex = "status.podIP"

// pods publishes the planned status of the node's pods, and finishes their deletion.
type pods struct {
	client    client.Client
	clock     clock.PassiveClock
	addresses *addressPool
}

func addPods(ctx context.Context, mgr manager.Manager) error {
	err := mgr.GetFieldIndexer().IndexField(ctx, &corev1.Pod{}, podIPIndex, func(object client.Object) []string {
		return []string{object.(*corev1.Pod).Status.PodIP}
	})
	if err != nil {
		return err
	}
	return builder.ControllerManagedBy(mgr).For(&corev1.Pod{}).
		WithOptions(controller.Options{
			MaxConcurrentReconciles: 8,
			RateLimiter:             workqueue.NewTypedItemExponentialFailureRateLimiter[reconcile.Request](10*time.Millisecond, 5*time.Second),
		}).
		Complete(&pods{client: mgr.GetClient(), clock: clock.RealClock{}, addresses: &addressPool{prefix: network.Pods()}})
}

func (r *pods) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	pod := &corev1.Pod{}
	if err := r.client.Get(ctx, request.NamespacedName, pod); err != nil {
		return reconcile.Result{}, client.IgnoreNotFound(err)
	}
	var result reconcile.Result
	var err error
	// Nobody would see the last status of a pod that no finalizer holds.
	if pod.DeletionTimestamp == nil || len(pod.Finalizers) > 0 {
		result, err = r.publish(ctx, pod)
	}
	if grace := pod.DeletionGracePeriodSeconds; err == nil && grace != nil && *grace > 0 {
		if err = r.client.Delete(ctx, pod, client.GracePeriodSeconds(0), client.Preconditions{UID: &pod.UID}); err != nil {
			err = fmt.Errorf("finishing the pod's deletion: %w", err)
		}
	}
	if outdated(err) {
		return reconcile.Result{}, nil
	}
	return result, err
}

func (r *pods) publish(ctx context.Context, pod *corev1.Pod) (reconcile.Result, error) {
	address, err := r.addressOf(ctx, pod)
	if err != nil {
		return reconcile.Result{}, fmt.Errorf("finding the pod an address: %w", err)
	}
	now := r.clock.Now()
	outcome := simulate.Plan(pod, simulate.Addresses{Host: network.NodeIP, Pod: address}, now)
	if !equality.Semantic.DeepEqual(outcome.Status, pod.Status) {
		pod.Status = outcome.Status
		if err := r.client.Status().Update(ctx, pod); err != nil {
			return reconcile.Result{}, fmt.Errorf("writing the pod's status: %w", err)
		}
	}
	if outcome.Next.IsZero() {
		return reconcile.Result{}, nil
	}
	return reconcile.Result{RequeueAfter: outcome.Next.Sub(now)}, nil
}

func (r *pods) addressOf(ctx context.Context, pod *corev1.Pod) (string, error) {
	switch {
	case pod.Status.PodIP != "":
		return pod.Status.PodIP, nil
	case pod.Spec.HostNetwork:
		return network.NodeIP, nil
	}
	return r.addresses.next(func(address string) (bool, error) {
		var holders corev1.PodList
		err := r.client.List(ctx, &holders, client.MatchingFields{podIPIndex: address}, client.UnsafeDisableDeepCopy)
		return len(holders.Items) > 0, err
	})
}
