package render

import (
	"cmp"
	"errors"
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/speccheck"
)

// This file is about the canaries of StatefulSets and DaemonSets, whose pods are replaced in place.

// checkInPlace refuses what needs a second set of pods, or a way to split traffic.
func checkInPlace(spec v1alpha1.WorkloadCanary, path string) error {
	kind := spec.Target.Kind
	for _, field := range []struct {
		name  string
		isSet bool
	}{
		{"trafficRouting", spec.TrafficRouting != nil}, {"stableService", spec.StableService != ""}, {"canaryService", spec.CanaryService != ""},
		{"maxSurge", spec.MaxSurge != nil}, {"maxUnavailable", spec.MaxUnavailable != nil && kind == v1alpha1.KindStatefulSet},
		{"stableMetadata", len(spec.StableMetadata.Labels)+len(spec.StableMetadata.Annotations) > 0},
		{"canaryMetadata", len(spec.CanaryMetadata.Labels)+len(spec.CanaryMetadata.Annotations) > 0},
	} {
		if field.isSet {
			return speccheck.Invalid(fmt.Errorf("the canary of a %s cannot have this field", kind), "%s.%s", path, field.name)
		}
	}
	var weight int32
	for i, step := range spec.Steps {
		next := ptr.Deref(step.SetWeight, weight)
		if next < weight {
			return speccheck.Invalid(fmt.Errorf("the weight of a %s cannot go down", kind), "%s.steps[%d].setWeight", path, i)
		}
		weight = next
	}
	return nil
}

// holdPods leaves it to the Rollout when a workload's pods are replaced. A StatefulSet gets its partition when it is applied.
func holdPods(workload *unstructured.Unstructured, strategy *v1alpha1.CanaryStrategy) error {
	const onDelete = "its updateStrategy is OnDelete, so something else replaces its pods; if nothing does, change the strategy with an override"
	if workload.GetKind() == v1alpha1.KindStatefulSet {
		spec, err := decodeSpec[appsv1.StatefulSetSpec](workload)
		switch own := spec.UpdateStrategy; {
		case own.Type == appsv1.OnDeleteStatefulSetStrategyType:
			return errors.New(onDelete)
		case own.RollingUpdate != nil && ptr.Deref(own.RollingUpdate.Partition, 0) != 0:
			return errors.New("it sets a partition of its own; remove that")
		}
		return err
	}

	spec, err := decodeSpec[appsv1.DaemonSetSpec](workload)
	own := ptr.Deref(spec.UpdateStrategy.RollingUpdate, appsv1.RollingUpdateDaemonSet{})
	switch surge, _ := intstr.GetScaledValueFromIntOrPercent(own.MaxSurge, 100, true); { // Without one it is 0.
	case err != nil:
		return err
	case spec.UpdateStrategy.Type == appsv1.OnDeleteDaemonSetStrategyType:
		return errors.New(onDelete)
	case surge > 0 && strategy.MaxUnavailable == nil:
		return errors.New("it has a maxSurge, and a canary stops a node's pod before it starts the next; to allow that, give the canary a maxUnavailable")
	}
	strategy.MaxUnavailable = cmp.Or(strategy.MaxUnavailable, own.MaxUnavailable, new(intstr.FromInt32(1)))
	fieldsAt(workload.Object, "spec")["updateStrategy"] = map[string]any{"type": string(appsv1.OnDeleteDaemonSetStrategyType)}
	return nil
}
