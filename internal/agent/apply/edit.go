package apply

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/agent/object"
	"github.com/slipway/slipway/internal/controller/wiring"
)

// CreateNamespace creates a namespace that belongs to no placement.
func (a Applier) CreateNamespace(ctx context.Context, name string) error {
	return client.IgnoreAlreadyExists(a.Client.Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}}, client.FieldOwner("slipway")))
}

// HandOver names another Work as the object's owner.
func (a Applier) HandOver(ctx context.Context, live *unstructured.Unstructured, nextOwner string) error {
	_, err := a.Annotate(ctx, live, v1alpha1.OwnerAnnotation, nextOwner)
	return err
}

// Annotate sets an annotation, or removes it if value is empty, and returns the object.
func (a Applier) Annotate(ctx context.Context, live *unstructured.Unstructured, key, value string) (*unstructured.Unstructured, error) {
	return a.patch(ctx, live, func(edited *unstructured.Unstructured) {
		if unstructured.RemoveNestedField(edited.Object, "metadata", "annotations", key); value != "" {
			_ = unstructured.SetNestedField(edited.Object, value, "metadata", "annotations", key) // A stored object's metadata is a map.
		}
	})
}

// MakeInternal takes a Service's node ports and load balancer, and returns the Service.
func (a Applier) MakeInternal(ctx context.Context, live *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	return a.patch(ctx, live, object.MakeInternal)
}

// ReplacePods deletes these very versions of a workload's pods, so that its controller makes them from its template.
func (a Applier) ReplacePods(ctx context.Context, workload *unstructured.Unstructured, pods []object.Pod) error {
	if object.HasImplicitPartition(workload) {
		if _, err := a.patch(ctx, workload, func(edited *unstructured.Unstructured) {
			_ = unstructured.SetNestedField(edited.Object, int64(0), "spec", "updateStrategy", "rollingUpdate", "partition") // A stored strategy is a map.
		}); err != nil {
			return err
		}
	}
	for _, pod := range pods {
		stuck := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: workload.GetNamespace(), Name: pod.Name, UID: pod.UID, ResourceVersion: pod.ResourceVersion}}
		if err := wiring.DeleteExactly(ctx, a.Client, stuck); client.IgnoreNotFound(err) != nil {
			return fmt.Errorf("deleting its pod %s, which is stuck on an earlier template: %w", pod.Name, err)
		}
	}
	return nil
}

// SetJobTTL gives a Job its time to live, and returns the Job.
func (a Applier) SetJobTTL(ctx context.Context, live *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	return a.patch(ctx, live, object.GrantTTL)
}

// Command gives a Rollout commands, and returns the Rollout.
func (a Applier) Command(ctx context.Context, live *unstructured.Unstructured, commands v1alpha1.RolloutCommands) (*unstructured.Unstructured, error) {
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(&commands)
	if err != nil {
		return nil, fmt.Errorf("encoding commands: %w", err)
	}
	return a.patch(ctx, live, func(edited *unstructured.Unstructured) {
		_ = unstructured.SetNestedMap(edited.Object, fields, "spec", "commands") // A stored Rollout's spec is a map.
	})
}

// RunHook creates or updates a hook's object, and returns it. Its field manager is not the Work's, since the object is in no Inventory.
func (a Applier) RunHook(ctx context.Context, request Request) (*unstructured.Unstructured, error) {
	payload, options := request.Wanted.DeepCopy(), []client.PatchOption{client.FieldOwner("slipway-hook")}
	if live := request.Live; live != nil {
		payload.SetUID(live.GetUID())
		payload.SetResourceVersion(live.GetResourceVersion())
		options = append(options, client.ForceOwnership)
	}
	applied, err := a.send(ctx, payload, options...)
	// An earlier run's request can land after the read, and a Job cannot be changed.
	if request.Live == nil && failsValidation(err) && apierrors.IsAlreadyExists(a.tryCreate(ctx, request)) {
		return nil, fmt.Errorf("it was created meanwhile: %w", wiring.ErrStale)
	}
	return applied, err
}

// Prune deletes this very version of an object, and does not wait for it to go.
func (a Applier) Prune(ctx context.Context, live *unstructured.Unstructured) error {
	return a.delete(ctx, live, metav1.DeletePropagationBackground)
}

func (a Applier) delete(ctx context.Context, live *unstructured.Unstructured, propagation metav1.DeletionPropagation) error {
	return wiring.DeleteExactly(ctx, a.Client, live.DeepCopy(), client.PropagationPolicy(propagation))
}
