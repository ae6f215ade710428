package render

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/objects/steering"
	"github.com/slipway/slipway/internal/phrase"
)

// This file lets a Rollout run a Deployment's pods: it gets the Deployment's settings, autoscalers and traffic.

func inheritFromDeployment(rollout *v1alpha1.RolloutSpec, deployment *unstructured.Unstructured) error {
	spec, err := decodeSpec[appsv1.DeploymentSpec](deployment)
	switch {
	case err != nil:
		return err
	case spec.Strategy.Type == appsv1.RecreateDeploymentStrategyType:
		return errors.New("its strategy is Recreate, and a canary runs two versions at once; if they may, change the strategy with an override")
	case spec.Paused:
		return errors.New("it is paused, and so is to get no update")
	}
	rollout.WorkloadRef.ScaleDown = v1alpha1.ScaleDownOnSuccess
	rollout.Replicas, rollout.MinReadySeconds = spec.Replicas, spec.MinReadySeconds
	rollout.ProgressDeadlineSeconds, rollout.RevisionHistoryLimit = cmp.Or(rollout.ProgressDeadlineSeconds, spec.ProgressDeadlineSeconds), spec.RevisionHistoryLimit
	if strategy, own := rollout.Strategy.Canary, spec.Strategy.RollingUpdate; own != nil {
		strategy.MaxSurge, strategy.MaxUnavailable = cmp.Or(strategy.MaxSurge, own.MaxSurge), cmp.Or(strategy.MaxUnavailable, own.MaxUnavailable)
	}
	return nil
}

func (r *release) retargetAutoscalers(deployment *unstructured.Unstructured, rollout string) {
	for _, autoscaler := range slices.Concat(
		r.beside(deployment, "autoscaling", "HorizontalPodAutoscaler"), r.beside(deployment, "keda.sh", "ScaledObject"),
		r.beside(deployment, "autoscaling.k8s.io", "VerticalPodAutoscaler"),
	) {
		for _, field := range []string{"scaleTargetRef", "targetRef"} {
			target := fieldsAt(autoscaler.Object, "spec", field)
			if textAt(target, "name") == deployment.GetName() && cmp.Or(textAt(target, "kind"), v1alpha1.KindDeployment) == v1alpha1.KindDeployment {
				target["apiVersion"], target["kind"], target["name"] = v1alpha1.GroupVersion.String(), "Rollout", rollout
			}
		}
	}
}

// addTraffic completes the strategy's Services, and adds the canary Service to the release and the routes. It returns the release's objects that are steered.
func (r *release) addTraffic(deployment *unstructured.Unstructured, strategy *v1alpha1.CanaryStrategy) (steered []*unstructured.Unstructured, err error) {
	var routes []*unstructured.Unstructured
	for _, name := range (v1alpha1.RolloutStrategy{Canary: strategy}).Steered().Routes() {
		route := r.find(deployment, steering.RouteKind(name.Kind).Group, name.Kind, name.Name)
		if route == nil {
			return nil, fmt.Errorf("the release has no %s in its namespace; add the route to the release, so that it can be given the canary's backend", name)
		}
		routes = append(routes, route)
	}
	if len(routes) == 0 && strategy.StableService == "" && strategy.CanaryService == "" {
		return nil, nil
	}
	stable, err := r.findStableService(deployment, strategy.StableService, routes)
	if err != nil {
		return nil, err
	}
	if len(routes) > 0 {
		strategy.StableService, strategy.CanaryService = stable.GetName(), cmp.Or(strategy.CanaryService, suffixed(stable.GetName(), "-canary"))
	}
	if strategy.StableService != "" {
		if err := r.checkServesOnly(stable, deployment); err != nil {
			return nil, err
		}
	}
	split := steering.Split{Stable: stable.GetName(), Canary: strategy.CanaryService}
	for _, route := range routes {
		if err := split.AddCanary(r.placed(route)); err != nil {
			return nil, fmt.Errorf("the %s %s cannot be steered: %w", route.GetKind(), route.GetName(), err)
		}
	}
	if strategy.CanaryService != "" {
		err = r.addCanaryService(stable, strategy.CanaryService)
	}
	return append(routes, stable), err
}

// placed is a view of a route that has its namespace, and shares its spec.
func (r *release) placed(route *unstructured.Unstructured) *unstructured.Unstructured {
	return &unstructured.Unstructured{Object: map[string]any{"metadata": map[string]any{"namespace": r.namespaceOf(route)}, "spec": route.Object["spec"]}}
}

func selectsPodsOf(service, workload *unstructured.Unstructured) bool {
	selector, _, _ := unstructured.NestedStringMap(service.Object, "spec", "selector")
	pods, _, _ := unstructured.NestedStringMap(workload.Object, "spec", "template", "metadata", "labels")
	return len(selector) > 0 && labels.SelectorFromSet(selector).Matches(labels.Set(pods))
}

// findStableService looks among the routes' backends, if there are routes, and only at the name, if that is given.
func (r *release) findStableService(deployment *unstructured.Unstructured, name string, routes []*unstructured.Unstructured) (found *unstructured.Unstructured, _ error) {
	var names []string
	for _, service := range r.beside(deployment, "", "Service") {
		isBackend := len(routes) == 0 || slices.ContainsFunc(routes, func(route *unstructured.Unstructured) bool {
			return steering.HasBackend(r.placed(route), service.GetName())
		})
		if isBackend && selectsPodsOf(service, deployment) && cmp.Or(name, service.GetName()) == service.GetName() {
			found, names = service, append(names, service.GetName())
		}
	}
	switch wanted := strings.TrimSpace("Service " + name); {
	case len(names) > 1:
		return nil, fmt.Errorf("the Services %s all select its pods; name one as stableService", phrase.Names(names))
	case found == nil && len(routes) > 0:
		return nil, fmt.Errorf("the release has no %s that selects its pods and is a backend of the %s %s", wanted, routes[0].GetKind(), routes[0].GetName())
	case found == nil:
		return nil, fmt.Errorf("the release has no %s that selects its pods", wanted)
	}
	return found, nil
}

// checkServesOnly keeps steering from cutting another workload's pods off a Service.
func (r *release) checkServesOnly(service, deployment *unstructured.Unstructured) error {
	for _, other := range r.objects {
		if other != deployment && r.namespaceOf(other) == r.namespaceOf(service) && selectsPodsOf(service, other) {
			return fmt.Errorf("the Service %s also selects the pods of the %s %s, which would get no more traffic; narrow its selector", service.GetName(), other.GetKind(), other.GetName())
		}
	}
	return nil
}

// addCanaryService adds a copy of the stable Service that is reached only within the cluster. The plugins and
// policies of the stable Service apply to the copy too, or the canary's requests would go round them.
func (r *release) addCanaryService(stable *unstructured.Unstructured, name string) error {
	service := derive(stable, "v1", "Service", name, func(annotation string) bool {
		return annotation == v1alpha1.SensitiveAnnotation || steering.ConfiguresGateway(annotation)
	})
	joinLastWave(service, stable)
	own, spec := runtime.DeepCopyJSON(fieldsAt(stable.Object, "spec")), map[string]any{}
	for _, field := range []string{"selector", "ports", "sessionAffinity", "sessionAffinityConfig", "ipFamilies", "ipFamilyPolicy", "trafficDistribution", "internalTrafficPolicy"} {
		if own[field] != nil {
			spec[field] = own[field]
		}
	}
	for _, port := range mappings(spec["ports"]) {
		delete(port, "nodePort")
	}
	service.Object["spec"] = spec

	for _, policy := range r.objects {
		for _, target := range policyTargets(policy) {
			if r.namespaceOf(policy) == r.namespaceOf(stable) && textAt(target, "kind") == "Service" && textAt(target, "name") == stable.GetName() {
				added, fields := runtime.DeepCopyJSON(target), fieldsAt(policy.Object, "spec")
				added["name"] = name
				fields["targetRefs"] = append(fields["targetRefs"].([]any), added)
			}
		}
	}
	for _, binding := range r.beside(stable, v1alpha1.Group, "PluginBinding") {
		if textAt(binding.Object, "spec", "targets", "serviceRef", "name") == stable.GetName() {
			added := binding.DeepCopy()
			added.SetName(suffixed(binding.GetName(), "-canary"))
			fieldsAt(added.Object, "spec", "targets", "serviceRef")["name"] = name
			if err := r.add(added); err != nil {
				return err
			}
		}
	}
	return r.add(service)
}

// policyTargets are what a Gateway API policy, such as a BackendTLSPolicy, is attached to.
func policyTargets(object *unstructured.Unstructured) []map[string]any {
	return mappings(fieldsAt(object.Object, "spec")["targetRefs"])
}

// mappings are those in a list, and not copies of them.
func mappings(list any) (found []map[string]any) {
	elements, _ := list.([]any)
	for _, element := range elements {
		if fields, ok := element.(map[string]any); ok {
			found = append(found, fields)
		}
	}
	return found
}
