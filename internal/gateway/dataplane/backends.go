package dataplane

import (
	"context"
	"fmt"
	"net/netip"
	"slices"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/internal/controller/wiring"
	"github.com/slipway/slipway/internal/gateway/proxy"
	"github.com/slipway/slipway/internal/gateway/table"
	"github.com/slipway/slipway/internal/objects/podstatus"
)

// Backends is a way to find the addresses behind a Service.
type Backends struct {
	kind    client.Object
	indexes []wiring.Index
	find    func(context.Context, client.Reader, *table.Backend) ([]netip.AddrPort, error)
}

const byService = "service"

// EndpointSlices finds backends as kube-proxy does.
func EndpointSlices() Backends {
	return Backends{
		kind: &discoveryv1.EndpointSlice{},
		indexes: []wiring.Index{{
			Side: wiring.Member, Kind: &discoveryv1.EndpointSlice{}, Name: byService,
			Values: func(slice client.Object) []string { return []string{slice.GetLabels()[discoveryv1.LabelServiceName]} },
		}},
		find: func(ctx context.Context, cache client.Reader, backend *table.Backend) ([]netip.AddrPort, error) {
			var list discoveryv1.EndpointSliceList
			err := cache.List(ctx, &list, client.InNamespace(backend.Service.Namespace), client.MatchingFields{byService: backend.Service.Name}, client.UnsafeDisableDeepCopy)
			return addressesInSlices(list.Items, backend.Port), err
		},
	}
}

// LoopbackPods finds backends among the pods that a Service selects, and takes only those with loopback addresses.
// It is for the sandbox, where other pod addresses are simulated. EndpointSlices cannot hold loopback addresses.
func LoopbackPods() Backends {
	return Backends{
		kind: &corev1.Pod{},
		find: func(ctx context.Context, cache client.Reader, backend *table.Backend) ([]netip.AddrPort, error) {
			selector := backend.Object.Spec.Selector
			if len(selector) == 0 {
				return nil, nil
			}
			var list corev1.PodList
			err := cache.List(ctx, &list, client.InNamespace(backend.Service.Namespace), client.MatchingLabels(selector), client.UnsafeDisableDeepCopy)
			return addressesOfPods(list.Items, backend.Port), err
		},
	}
}

func (b Backends) endpointsOf(ctx context.Context, cache client.Reader, plane *table.Plane) (proxy.Endpoints, error) {
	endpoints := proxy.Endpoints{}
	for _, listener := range plane.Listeners {
		for _, entry := range listener.Entries {
			for _, backend := range table.WithMirrors(entry.Rule.Backends) {
				if _, known := endpoints[proxy.DestinationOf(backend)]; known || backend.Object == nil {
					continue
				}
				addresses, err := b.find(ctx, cache, backend)
				if err != nil {
					return nil, fmt.Errorf("finding the endpoints of %s: %w", backend.Service, err)
				}
				slices.SortFunc(addresses, netip.AddrPort.Compare)
				endpoints[proxy.DestinationOf(backend)] = slices.Compact(addresses)
			}
		}
	}
	return endpoints, nil
}

// addressesInSlices falls back on endpoints that are shutting down but still serve, if none is ready.
func addressesInSlices(all []discoveryv1.EndpointSlice, port corev1.ServicePort) []netip.AddrPort {
	var ready, serving []netip.AddrPort
	for _, slice := range all {
		i := slices.IndexFunc(slice.Ports, func(p discoveryv1.EndpointPort) bool { return ptr.Deref(p.Name, "") == port.Name && p.Port != nil })
		for _, endpoint := range slice.Endpoints {
			if i < 0 || len(endpoint.Addresses) == 0 {
				continue
			}
			host, err := netip.ParseAddr(endpoint.Addresses[0])
			switch address := netip.AddrPortFrom(host, uint16(*slice.Ports[i].Port)); {
			case err != nil: // This EndpointSlice holds host names.
			case ptr.Deref(endpoint.Conditions.Ready, true):
				ready = append(ready, address)
			case ptr.Deref(endpoint.Conditions.Serving, false):
				serving = append(serving, address)
			}
		}
	}
	if len(ready) == 0 {
		return serving
	}
	return ready
}

func addressesOfPods(pods []corev1.Pod, port corev1.ServicePort) []netip.AddrPort {
	var addresses []netip.AddrPort
	for i := range pods {
		pod := &pods[i]
		host, err := netip.ParseAddr(pod.Status.PodIP)
		_, isReady := podstatus.ReadySince(pod)
		if number := targetPort(pod, port.TargetPort); err == nil && host.IsLoopback() && isReady && pod.DeletionTimestamp == nil && number != 0 {
			addresses = append(addresses, netip.AddrPortFrom(host, uint16(number)))
		}
	}
	return addresses
}

// targetPort is zero if the pod has no port of that name.
func targetPort(pod *corev1.Pod, target intstr.IntOrString) int32 {
	if target.Type == intstr.Int {
		return target.IntVal
	}
	for _, container := range slices.Concat(pod.Spec.Containers, pod.Spec.InitContainers) {
		for _, port := range container.Ports {
			if port.Name == target.StrVal {
				return port.ContainerPort
			}
		}
	}
	return 0
}
