package cloud

import (
	"context"
	"fmt"
	"net/netip"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/internal/sandbox/network"
)

// balance gives a LoadBalancer Service an address, unless it has one. The API
// server takes it away when the Service changes type.
func (c cloud) balance(ctx context.Context, service *corev1.Service) error {
	if service.Spec.Type != corev1.ServiceTypeLoadBalancer || len(service.Status.LoadBalancer.Ingress) > 0 {
		return nil
	}
	clusterIP, err := netip.ParseAddr(service.Spec.ClusterIP)
	if err != nil {
		return fmt.Errorf("reading the Service's cluster IP: %w", err)
	}
	service.Status.LoadBalancer.Ingress = []corev1.LoadBalancerIngress{{IP: network.LoadBalancer(clusterIP).String()}}
	if err := c.client.Status().Update(ctx, service); client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("writing the Service's address: %w", err)
	}
	return nil
}
