package demo

import (
	"context"
	"fmt"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/manifest"
)

// holding is what tells the versions of the shop apart.
type holding struct {
	images, configMaps string
	ready, replicas    int32
}

func holdingOf(deployment *appsv1.Deployment, configMaps []corev1.ConfigMap) holding {
	var images, settings []string
	for _, container := range deployment.Spec.Template.Spec.Containers {
		images = append(images, container.Image)
	}
	for _, configMap := range configMaps {
		settings = append(settings, fmt.Sprintf("%s (%s)", configMap.Name, labels.Set(configMap.Data)))
	}
	slices.Sort(settings)
	return holding{images: strings.Join(images, ", "), configMaps: strings.Join(settings, ", "), replicas: *deployment.Spec.Replicas}
}

// holdingOfFiles is that of a cluster that runs the manifests at path, with every pod ready.
func holdingOfFiles(path string) (holding, error) {
	set, err := manifest.Load([]string{path}, manifest.Options{})
	if err != nil {
		return holding{}, err
	}
	var deployment appsv1.Deployment
	var configMaps []corev1.ConfigMap
	for _, object := range set.Objects {
		switch object.GetKind() {
		case "Deployment":
			err = runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, &deployment)
		case "ConfigMap":
			var configMap corev1.ConfigMap
			err = runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, &configMap)
			configMaps = append(configMaps, configMap)
		}
		if err != nil {
			return holding{}, fmt.Errorf("reading %s: %w", path, err)
		}
	}
	want := holdingOf(&deployment, configMaps)
	want.ready = want.replicas
	return want, nil
}

// awaitHolding returns what the member holds, once that is what is wanted.
func (m member) awaitHolding(ctx context.Context, want holding) (holding, error) {
	var got holding
	err := await(ctx, func(ctx context.Context) error {
		var deployment appsv1.Deployment
		if err := m.client.Get(ctx, client.ObjectKey{Namespace: shop, Name: shop}, &deployment); err != nil {
			return fmt.Errorf("reading the Deployment: %w", err)
		}
		var configMaps corev1.ConfigMapList
		if err := m.client.List(ctx, &configMaps, client.InNamespace(shop), client.HasLabels{v1alpha1.ManagedLabel}); err != nil {
			return fmt.Errorf("listing ConfigMaps: %w", err)
		}
		got = holdingOf(&deployment, configMaps.Items)
		// Ready pods count only once none is of another version.
		if status := deployment.Status; status.ObservedGeneration == deployment.Generation && status.UpdatedReplicas == status.Replicas {
			got.ready = status.ReadyReplicas
		}
		if got != want {
			return fmt.Errorf("it has %+v, and not %+v", got, want)
		}
		return nil
	})
	return got, err
}
