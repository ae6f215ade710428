package node

import (
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/slipway/slipway/internal/sandbox/network"
)

// The platform that manifests most often select, whatever this machine is.
const (
	operatingSystem = "linux"
	architecture    = "amd64"
)

// registration makes the Node when it is missing, and keeps it Ready. Labels and
// taints are the user's once it exists.
type registration struct {
	client client.Client
	self   Description
}

func addRegistration(mgr manager.Manager, self Description) error {
	atStart := source.Func(func(_ context.Context, queue workqueue.TypedRateLimitingInterface[reconcile.Request]) error {
		queue.Add(reconcile.Request{NamespacedName: client.ObjectKey{Name: self.Name}})
		return nil
	})
	return builder.ControllerManagedBy(mgr).For(&corev1.Node{}).WatchesRawSource(atStart).
		Complete(&registration{client: mgr.GetClient(), self: self})
}

func (r *registration) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	node := &corev1.Node{}
	err := r.client.Get(ctx, request.NamespacedName, node)
	if apierrors.IsNotFound(err) {
		node.ObjectMeta = metav1.ObjectMeta{Name: r.self.Name, Labels: r.self.labels()}
		node.Status = r.self.status(corev1.NodeStatus{}, metav1.Now())
		if err := r.client.Create(ctx, node); client.IgnoreAlreadyExists(err) != nil {
			return reconcile.Result{}, fmt.Errorf("registering the node: %w", err)
		}
		return reconcile.Result{}, nil
	}
	if err != nil {
		return reconcile.Result{}, fmt.Errorf("reading the node: %w", err)
	}
	status := r.self.status(node.Status, metav1.Now())
	if equality.Semantic.DeepEqual(status, node.Status) {
		return reconcile.Result{}, nil
	}
	node.Status = status
	if err := r.client.Status().Update(ctx, node); err != nil && !outdated(err) {
		return reconcile.Result{}, fmt.Errorf("writing the node's status: %w", err)
	}
	return reconcile.Result{}, nil
}

// outdated matches the errors after which an event for the object is sure to come.
func outdated(err error) bool { return apierrors.IsConflict(err) || apierrors.IsNotFound(err) }

func (d Description) labels() map[string]string {
	return map[string]string{
		corev1.LabelHostname:             d.Name,
		corev1.LabelOSStable:             operatingSystem,
		corev1.LabelArchStable:           architecture,
		"beta.kubernetes.io/os":          operatingSystem,
		"beta.kubernetes.io/arch":        architecture,
		corev1.LabelInstanceTypeStable:   "simulated",
		corev1.LabelTopologyRegion:       d.Region,
		corev1.LabelTopologyZone:         fmt.Sprintf("%.61s-a", d.Region),
		"node-role.kubernetes.io/worker": "",
	}
}

func capacity() corev1.ResourceList {
	return corev1.ResourceList{
		corev1.ResourcePods:             resource.MustParse("5000"),
		corev1.ResourceCPU:              resource.MustParse("10000"),
		corev1.ResourceMemory:           resource.MustParse("40Ti"),
		corev1.ResourceEphemeralStorage: resource.MustParse("400Ti"),
	}
}

// status returns the node's status, keeping the times of conditions that hold already.
func (d Description) status(last corev1.NodeStatus, now metav1.Time) corev1.NodeStatus {
	status := *last.DeepCopy()
	status.Capacity, status.Allocatable = capacity(), capacity()
	status.DaemonEndpoints.KubeletEndpoint.Port = network.NodePort
	status.Addresses = []corev1.NodeAddress{
		{Type: corev1.NodeInternalIP, Address: network.NodeIP},
		{Type: corev1.NodeHostName, Address: d.Name},
	}
	status.NodeInfo = corev1.NodeSystemInfo{
		KubeletVersion: d.Version, OperatingSystem: operatingSystem, Architecture: architecture,
		OSImage: "slipway-sandbox", ContainerRuntimeVersion: "simulated://" + d.Version,
	}
	for _, want := range []corev1.NodeCondition{
		{Type: corev1.NodeMemoryPressure, Status: corev1.ConditionFalse},
		{Type: corev1.NodeDiskPressure, Status: corev1.ConditionFalse},
		{Type: corev1.NodePIDPressure, Status: corev1.ConditionFalse},
		{Type: corev1.NodeReady, Status: corev1.ConditionTrue},
	} {
		want.Reason, want.LastHeartbeatTime, want.LastTransitionTime = "Simulated", now, now
		switch i := slices.IndexFunc(status.Conditions, func(c corev1.NodeCondition) bool { return c.Type == want.Type }); {
		case i < 0:
			status.Conditions = append(status.Conditions, want)
		case status.Conditions[i].Status != want.Status:
			status.Conditions[i] = want
		}
	}
	return status
}
