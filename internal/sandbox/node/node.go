// Package node is a member's one node. It registers itself, keeps its Lease, and
// publishes the status that package simulate plans for its pods. It executes nothing.
package node

import (
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/component-helpers/apimachinery/lease"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metrics "sigs.k8s.io/controller-runtime/pkg/metrics/server"
)

// LeaseDuration is how long a heartbeat of the node counts, as for a kubelet.
const LeaseDuration = 40 * time.Second

// Name returns the name of a member's node.
func Name(member string) string { return member + "-node" }

// Description is what a node says about itself.
type Description struct {
	Name string
	// Region goes into the topology labels.
	Region string
	// Version is the kubelet version to report.
	Version string
}

// Run is the node, until ctx is cancelled. It needs only the rights of a kubelet.
func Run(ctx context.Context, config *rest.Config, self Description) error {
	mgr, err := manager.New(config, manager.Options{
		Metrics: metrics.Options{BindAddress: "0"},
		Cache: cache.Options{
			DefaultTransform: cache.TransformStripManagedFields(),
			ByObject: map[client.Object]cache.ByObject{
				&corev1.Node{}: {Field: fields.OneTermEqualSelector("metadata.name", self.Name)},
				&corev1.Pod{}:  {Field: fields.OneTermEqualSelector("spec.nodeName", self.Name)},
			},
		},
	})
	if err != nil {
		return fmt.Errorf("making the node's manager: %w", err)
	}
	if err := addRegistration(mgr, self); err != nil {
		return fmt.Errorf("setting up the node's registration: %w", err)
	}
	if err := addPods(ctx, mgr); err != nil {
		return fmt.Errorf("setting up the node's pods: %w", err)
	}
	clientset, err := kubernetes.NewForConfig(config)
	if err != nil {
		return fmt.Errorf("making the client of the node's Lease: %w", err)
	}
	heartbeat := lease.NewController(clock.RealClock{}, clientset, self.Name, int32(LeaseDuration.Seconds()), nil, LeaseDuration/4,
		self.Name, corev1.NamespaceNodeLease, nil)
	go heartbeat.Run(ctx)
	return mgr.Start(ctx)
}
