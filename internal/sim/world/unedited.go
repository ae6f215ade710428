package world

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/slipway/slipway/api/v1alpha1"
)

// releaseLabel on an unedited workload is its ShopVersion. Its Rollout gets that label too.
const releaseLabel = "release"

// Unedited is the application as written by someone who has never heard of Rollouts, with a workload of some kind,
// and the canary that gives it the spec's strategy.
func (v ShopVersion) Unedited(spec v1alpha1.RolloutSpec, kind string) ([]*unstructured.Unstructured, v1alpha1.WorkloadCanary) {
	spec.WorkloadRef = &v1alpha1.WorkloadReference{}
	manifests := slices.DeleteFunc(v.Manifests(spec), func(manifest *unstructured.Unstructured) bool {
		return manifest.GetKind() == "Rollout" || manifest.GetName() == ShopCanary
	})
	for _, manifest := range manifests {
		switch fields, _ := manifest.Object["spec"].(map[string]any); manifest.GetKind() {
		case "HTTPRoute":
			rule := fields["rules"].([]any)[0].(map[string]any)
			rule["backendRefs"] = rule["backendRefs"].([]any)[:1]
		case "HorizontalPodAutoscaler":
			fields["scaleTargetRef"] = map[string]any{"apiVersion": "apps/v1", "kind": kind, "name": Shop}
		case v1alpha1.KindDeployment:
			manifest.SetKind(kind)
			manifest.SetLabels(map[string]string{releaseLabel: strings.ReplaceAll(string(v), "+", ".")})
			if kind == v1alpha1.KindDaemonSet {
				delete(fields, "replicas")
			}
		}
	}
	canary := v1alpha1.WorkloadCanary{
		Target: v1alpha1.CanaryTarget{Kind: kind, Name: Shop}, CanaryStrategy: *spec.Strategy.Canary, ProgressDeadlineSeconds: spec.ProgressDeadlineSeconds,
	}
	if canary.TrafficRouting != nil {
		canary.StableService, canary.CanaryService = "", ""
	}
	return manifests, canary
}

// ReleasedAs is the version that an unedited workload, or its Rollout, was released as.
func ReleasedAs(labels map[string]string) ShopVersion {
	return ShopVersion(strings.ReplaceAll(labels[releaseLabel], ".", "+"))
}
