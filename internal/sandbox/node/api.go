package node

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	typedcorev1 "k8s.io/client-go/kubernetes/typed/core/v1"
)

// api is the API server as the node's packages ask for it, which keeps them free of client-go.
type api struct {
	core typedcorev1.CoreV1Interface
	node string
}

func (a api) Get(ctx context.Context, pod types.NamespacedName) (*corev1.Pod, error) {
	return a.core.Pods(pod.Namespace).Get(ctx, pod.Name, metav1.GetOptions{})
}

func (a api) PatchStatus(ctx context.Context, pod types.NamespacedName, patch []byte) (*corev1.Pod, error) {
	return a.core.Pods(pod.Namespace).Patch(ctx, pod.Name, types.StrategicMergePatchType, patch, metav1.PatchOptions{}, "status")
}

func (a api) Delete(ctx context.Context, pod types.NamespacedName, options metav1.DeleteOptions) error {
	return a.core.Pods(pod.Namespace).Delete(ctx, pod.Name, options)
}

// CreateMirror makes the node the mirror's owner, as a kubelet does.
func (a api) CreateMirror(ctx context.Context, mirror *corev1.Pod) error {
	node, err := a.core.Nodes().Get(ctx, a.node, metav1.GetOptions{})
	if err != nil {
		return fmt.Errorf("reading the node: %w", err)
	}
	mirror.OwnerReferences = []metav1.OwnerReference{{APIVersion: "v1", Kind: "Node", Name: node.Name, UID: node.UID, Controller: new(true)}}
	_, err = a.core.Pods(mirror.Namespace).Create(ctx, mirror, metav1.CreateOptions{})
	return err
}

func (a api) ConfigMap(ctx context.Context, name types.NamespacedName) (*corev1.ConfigMap, error) {
	return a.core.ConfigMaps(name.Namespace).Get(ctx, name.Name, metav1.GetOptions{})
}

func (a api) Secret(ctx context.Context, name types.NamespacedName) (*corev1.Secret, error) {
	return a.core.Secrets(name.Namespace).Get(ctx, name.Name, metav1.GetOptions{})
}
