package sim

import (
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/sim/store"
	"github.com/slipway/slipway/internal/sim/world"
)

func isOfExperiment(object client.Object) bool {
	return object.GetLabels()[v1alpha1.ExperimentLabel] != ""
}

// experimentBackends are those after the stable and the canary Service. The route may be nil.
func experimentBackends(route *gatewayv1.HTTPRoute) []gatewayv1.HTTPBackendRef {
	if route == nil {
		return nil
	}
	backends := route.Spec.Rules[0].BackendRefs
	return backends[min(2, len(backends)):]
}

func leadsTo(route *gatewayv1.HTTPRoute, service string) bool {
	return slices.ContainsFunc(experimentBackends(route), func(backend gatewayv1.HTTPBackendRef) bool { return string(backend.Name) == service })
}

func (s *shopSite) configIsMissing(set *appsv1.ReplicaSet) bool {
	return len(set.Spec.Template.Spec.Containers[0].EnvFrom) > 0 && s.configOf(set) == nil
}

func (s *shopSite) checkExperimentTraffic(rollout *v1alpha1.Rollout, c commit) error {
	for _, backend := range experimentBackends(store.As[gatewayv1.HTTPRoute](c.After)) {
		name := string(backend.Name)
		switch set := stored[appsv1.ReplicaSet](s.site, world.Namespace, name); {
		case leadsTo(store.As[gatewayv1.HTTPRoute](c.Before), name):
		case rollout.Status.Abort:
			return fmt.Errorf("%s gets traffic after an abort", name)
		case s.available(set) == 0 || stored[corev1.Service](s.site, world.Namespace, name) == nil:
			return fmt.Errorf("%s gets traffic without a pod or a Service", name)
		}
	}
	if set := store.As[appsv1.ReplicaSet](c.After); set != nil && c.Before == nil && isOfExperiment(set) && (rollout.Status.Abort || !rollout.Status.Updating() || s.configIsMissing(set)) {
		return fmt.Errorf("%s is created outside an update, or without its config", set.Name)
	}
	if set := store.As[appsv1.ReplicaSet](c.Before); set != nil && c.After == nil && (leadsTo(s.route(), set.Name) || leadsTo(s.gateway.Served, set.Name)) {
		return fmt.Errorf("%s is deleted while it has traffic", set.Name)
	}
	return nil
}
