package convert

import (
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/slipway/slipway/api/v1alpha1"
)

const gatewayPlugin = "argoproj-labs/gatewayAPI"

func (in *input) rollout(s *source) {
	spec := s.get("spec")
	s.dropAnnotationsOf("rollout." + argoGroup)
	s.annotation("notified.notifications." + argoGroup).drop()
	for _, subscription := range s.annotationsOf("notifications." + argoGroup) {
		subscription.dropAndReport("Slipway sends notifications only through the hub's webhook")
	}
	noteDefaults(spec)
	if canary := spec.get("strategy", "canary"); canary.isSet() {
		in.canary(canary)
	}
	if blueGreen := spec.get("strategy", "blueGreen"); blueGreen.isSet() {
		if blueGreen.get("autoPromotionEnabled").value == false {
			blueGreen.get("autoPromotionSeconds").dropAndReport("it has no effect while autoPromotionEnabled is false")
		}
		analysisArgs(blueGreen.get("prePromotionAnalysis"))
		analysisArgs(blueGreen.get("postPromotionAnalysis"))
	}
	s.convertTo("Rollout", s.namespace, tree{"spec": spec})
}

func noteDefaults(spec *field) {
	var changes []string
	if !spec.get("progressDeadlineAbort").isSet() {
		changes = append(changes, "a missed deadline aborts the update (Argo's way is progressDeadlineAbort: false)")
	}
	if !spec.get("rollbackWindow").isSet() {
		changes = append(changes, "going back to the last version skips the steps (Argo's way is rollbackWindow: {revisions: 0})")
	}
	if len(changes) > 0 {
		spec.note("by Slipway's defaults, %s", strings.Join(changes, ", and "))
	}
}

func (in *input) canary(canary *field) {
	routed := in.trafficRouting(canary)
	if !routed {
		canary.get("dynamicStableScale").dropIf(false)
		for _, key := range []string{"dynamicStableScale", "minPodsPerReplicaSet", "scaleDownDelaySeconds", "scaleDownDelayRevisionLimit", "abortScaleDownDelaySeconds"} {
			if setting := canary.get(key); !setting.dropped {
				setting.dropAndReport("it needs trafficRouting by Gateway API")
			}
		}
	}
	background := canary.get("analysis")
	analysisArgs(background)
	start, _ := background.get("startingStep").value.(int64)
	removedBefore := int64(0)
	for i, step := range canary.get("steps").items() {
		if convertStep(step, routed); step.dropped && int64(i) < start {
			removedBefore++
		}
	}
	if removedBefore > 0 {
		background.get("startingStep").replace(start - removedBefore)
	}
}

func convertStep(step *field, routed bool) {
	analysisArgs(step.get("analysis"))
	if gate := step.get("plugin"); gate.isSet() { // It may have tested the new version.
		gate.dropAndReport("Slipway has no such step; a pause for a promotion takes its place")
		step.get("pause").replace(tree{})
	}
	convertExperiment(step.get("experiment"), routed)
	for _, key := range []string{"setCanaryScale", "setHeaderRoute", "setMirrorRoute"} {
		if step.get(key).isSet() && !routed {
			step.dropAndReport("%s needs trafficRouting by Gateway API", key)
		}
	}
	for _, match := range step.get("setMirrorRoute", "match").items() {
		if match.get("path", "regex").isSet() || match.get("method").isSet() && !match.get("method", "exact").isSet() {
			step.dropAndReport("a mirror route matches a method only exactly, and a path exactly or by its prefix")
		}
	}
}

func convertExperiment(experiment *field, routed bool) {
	for _, analysis := range experiment.get("analyses").items() {
		analysisArgs(analysis)
	}
	for _, template := range experiment.get("templates").items() {
		dropShared(template.get("selector", "matchLabels"), template.get("metadata", "labels")) // The pods are selected by their hash.
		weight, service := template.get("weight"), template.get("service")
		switch {
		case !routed:
			weight.dropAndReport("it needs trafficRouting by Gateway API")
			service.dropAndReport("it needs trafficRouting by Gateway API")
		case service.isSet():
			if service.get("name").dropAndReport("the Service has its ReplicaSet's name, which an arg gets from {{templates.NAME.replicaset.name}}"); !weight.isSet() {
				weight.replace(int64(0))
			}
			service.dropped = true
		}
	}
}

// trafficRouting converts that field, and reports whether the Rollout still has routes.
func (in *input) trafficRouting(canary *field) bool {
	routing := canary.get("trafficRouting")
	routing.get("maxTrafficWeight").dropIf(int64(100))
	for _, managed := range routing.get("managedRoutes").items() {
		managed.get("name").consumeText() // Header and mirror routes need no list.
	}
	routes := in.pluginRoutes(routing.get("plugins", gatewayPlugin), canary)
	routes.HTTPRoutes = slices.Concat(routes.HTTPRoutes, in.istioRoutes(routing.get("istio"), canary), in.nginxRoutes(routing.get("nginx"), canary))
	listed := tree{}
	for _, route := range routes.Routes() {
		key := pluginKey(route.Kind) + "s"
		before, _ := listed[key].([]any)
		listed[key] = append(before, tree{"name": route.Name})
	}
	if len(listed) == 0 {
		routing.dropAndReport("Slipway steers only Gateway API's HTTPRoutes and GRPCRoutes; until it is given one, a weight is a ratio of pods, and traffic needs a Service that selects both versions")
		return false
	}
	routing.get("gatewayAPI").replace(listed)
	return true
}

// pluginKey is httpRoute or grpcRoute.
func pluginKey(kind string) string {
	return strings.ToLower(strings.TrimSuffix(kind, "Route")) + "Route"
}

// pluginRoutes are those in the Gateway API plugin's block.
func (in *input) pluginRoutes(block, canary *field) (routes v1alpha1.SteeredObjects) {
	rollout := block.source
	namespace := block.get("namespace")
	if !mayBeSameNamespace(namespace.consumeText(), rollout.namespace) {
		namespace.report("a Rollout steers only routes of its own namespace")
		return routes
	}
	if rollout.namespace == "" && namespace.text() != "" {
		namespace.note("a Rollout steers only routes of its own namespace, so release it to %s", namespace.text())
	}
	block.get("disableInProgressLabel").dropIf(true) // Slipway sets none.
	return v1alpha1.SteeredObjects{HTTPRoutes: in.pluginRoutesOfKind(block, canary, v1alpha1.KindHTTPRoute), GRPCRoutes: in.pluginRoutesOfKind(block, canary, v1alpha1.KindGRPCRoute)}
}

func (in *input) pluginRoutesOfKind(block, canary *field, kind string) (names []string) {
	add := func(name string, at *field) {
		if name != "" && !slices.Contains(names, name) {
			names = append(names, name)
			if route := in.lookUp(gatewayGroup, kind, block.source.namespace, name); route != nil && !listsBoth(route, canary) {
				at.report("no rule of %s %s lists both stableService and canaryService; add the canary with weight: 0", kind, name)
			}
		}
	}
	key := pluginKey(kind)
	add(block.get(key).consumeText(), block.get(key))
	setsHeaders := slices.ContainsFunc(canary.get("steps").items(), func(step *field) bool { return step.get("setHeaderRoute").isSet() })
	for _, route := range block.get(key + "s").items() {
		add(route.get("name").consumeText(), route.get("name"))
		if use := route.get("useHeaderRoutes"); !use.dropIf(true) && setsHeaders {
			route.report("setHeaderRoute steers every route of a Rollout, and this one lacks useHeaderRoutes")
		}
		route.get("useHeaderRoutes").dropIf(false)
	}
	if selector := block.get(key + "Selector"); selector.isSet() {
		matched := in.routesMatching(selector, kind)
		for _, name := range matched {
			add(name, selector)
		}
		selector.dropAndReport("routes are listed by name; the input has %d that match", len(matched))
	}
	return names
}

func (in *input) routesMatching(written *field, kind string) []string {
	var parsed metav1.LabelSelector
	fields, _ := written.value.(map[string]any)
	if runtime.DefaultUnstructuredConverter.FromUnstructured(fields, &parsed) != nil {
		return nil
	}
	selector, err := metav1.LabelSelectorAsSelector(&parsed)
	if err != nil {
		return nil
	}
	var names []string
	for _, route := range in.ofKind(gatewayGroup, kind) {
		if mayBeSameNamespace(route.namespace, written.source.namespace) && selector.Matches(labels.Set(route.document.Object.GetLabels())) {
			names = append(names, route.name)
		}
	}
	return names
}

func listsBoth(route *source, canary *field) bool {
	return slices.ContainsFunc(route.get("spec", "rules").items(), func(rule *field) bool {
		lists := func(service string) bool {
			return slices.ContainsFunc(rule.get("backendRefs").items(), func(backend *field) bool {
				return backend.get("name").text() == canary.get(service).text()
			})
		}
		return lists("stableService") && lists("canaryService")
	})
}

// retarget points an autoscaler (horizontal, vertical or KEDA's) at Slipway's Rollout.
func retarget(s *source) {
	for _, key := range []string{"scaleTargetRef", "targetRef"} {
		target := s.get("spec", key)
		if target.get("kind").text() == "Rollout" && strings.HasPrefix(target.get("apiVersion").text(), argoGroup+"/") {
			target.get("apiVersion").replace(v1alpha1.GroupVersion.String())
		}
	}
}

// removeArgoSelector removes the revision that Argo added to an exported Service's selector.
func removeArgoSelector(service *source) {
	if mark := service.annotation("argo-rollouts." + argoGroup + "/managed-by-rollouts"); mark.isSet() {
		mark.drop()
		service.get("spec", "selector", v1alpha1.RevisionLabel).drop()
	}
}
