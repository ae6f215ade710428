package rollout

import (
	"context"
	"fmt"
	"net/http"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/rest"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/cluster"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/wiring"
	"github.com/slipway/slipway/internal/rollout/analysis"
	"github.com/slipway/slipway/internal/rollout/analysis/provider"
)

// Controllers declares the Rollout and AnalysisRun controllers.
func Controllers(env wiring.Environment, transports provider.Transports) []wiring.Controller {
	return []wiring.Controller{Controller(env), analysis.Controller(env, transports)}
}

// AddTo adds the controllers to a member cluster's manager. They have a cache of their own,
// which holds the objects that they create, and only the names of other objects.
func AddTo(ctx context.Context, mgr manager.Manager) error {
	owned, err := labels.Parse(v1alpha1.RolloutLabel)
	if err != nil {
		return fmt.Errorf("selecting what Rollouts make: %w", err)
	}
	member, err := cluster.New(mgr.GetConfig(), func(o *cluster.Options) {
		o.Scheme, o.Logger, o.HTTPClient = mgr.GetScheme(), mgr.GetLogger(), mgr.GetHTTPClient()
		o.MapperProvider = func(*rest.Config, *http.Client) (meta.RESTMapper, error) { return mgr.GetRESTMapper(), nil }
		o.Cache = wiring.Strict(cache.Options{
			DefaultTransform: trim,
			ByObject: map[client.Object]cache.ByObject{
				&appsv1.ReplicaSet{}: {Label: owned},
				&corev1.Pod{}:        {Label: owned},
				&corev1.ConfigMap{}:  {Label: owned},
				&corev1.Secret{}:     {Label: owned},
				&batchv1.Job{}:       {Label: labels.SelectorFromSet(labels.Set{v1alpha1.AnalysisJobLabel: "true"})},
			},
		})
	})
	if err == nil {
		err = mgr.Add(member)
	}
	if err != nil {
		return fmt.Errorf("connecting to the cluster for Rollouts: %w", err)
	}
	env := wiring.Environment{API: wiring.APIOf(member), Clock: clock.RealClock{}, Runner: wiring.Parallel(8)}
	return wiring.Register(ctx, mgr, map[wiring.Side]cache.Cache{wiring.Member: member.GetCache()}, Controllers(env, provider.NewTransports()))
}

// trim drops what no planner reads from the cache.
func trim(cached any) (any, error) {
	object, ok := cached.(client.Object)
	if !ok {
		return cached, nil
	}
	object.SetManagedFields(nil)
	name := metav1.ObjectMeta{Namespace: object.GetNamespace(), Name: object.GetName(), UID: object.GetUID(), ResourceVersion: object.GetResourceVersion()}
	switch object := object.(type) {
	case *appsv1.Deployment:
		*object = appsv1.Deployment{ObjectMeta: name}
	case *appsv1.StatefulSet:
		*object = appsv1.StatefulSet{ObjectMeta: name}
	case *appsv1.DaemonSet:
		*object = appsv1.DaemonSet{ObjectMeta: name}
	case *corev1.Service:
		if object.Labels[v1alpha1.ExperimentLabel] != "" {
			name.Labels = object.Labels
		}
		*object = corev1.Service{ObjectMeta: name}
	case *gatewayv1.GRPCRoute:
		*object = gatewayv1.GRPCRoute{ObjectMeta: name}
	case *gatewayv1.HTTPRoute:
		*object = gatewayv1.HTTPRoute{ObjectMeta: name}
	case *appsv1.ReplicaSet:
		object.Annotations, object.Spec.Template.Spec = nil, corev1.PodSpec{}
	case *corev1.Pod:
		object.Spec = corev1.PodSpec{}
	case *corev1.ConfigMap:
		object.Data, object.BinaryData = nil, nil
	case *corev1.Secret:
		object.Data = nil
	}
	return object, nil
}
