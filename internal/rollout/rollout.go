// Package rollout runs a member cluster's Rollouts and their analysis. It needs no hub.
package rollout

import (
	"context"
	"fmt"
	"maps"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/wiring"
	"github.com/slipway/slipway/internal/objects/podstatus"
	"github.com/slipway/slipway/internal/rollout/plan"
)

// byReference indexes Rollouts by the objects that they name, as KIND/NAME.
const byReference = "reference"

// byRollout indexes the objects that Rollouts create by the Rollout's name.
const byRollout = "rollout"

// anyTemplate is the key for every analysis template, since one may include others.
const anyTemplate = "AnalysisTemplate/*"

// Controller declares the Rollout controller.
func Controller(env wiring.Environment) wiring.Controller {
	naming := func(kind string) wiring.KeysFunc {
		return func(ctx context.Context, object client.Object) ([]client.ObjectKey, error) {
			return rolloutsNaming(ctx, env.API, object.GetNamespace(), kind+"/"+object.GetName())
		}
	}
	analysed := func(ctx context.Context, template client.Object) ([]client.ObjectKey, error) {
		return rolloutsNaming(ctx, env.API, template.GetNamespace(), anyTemplate)
	}
	sharingServices := func(ctx context.Context, rollout client.Object) (keys []client.ObjectKey, _ error) {
		for _, service := range plan.Steered(rollout.(*v1alpha1.Rollout)).Services {
			naming, err := rolloutsNaming(ctx, env.API, rollout.GetNamespace(), "Service/"+service)
			if err != nil {
				return nil, err
			}
			keys = append(keys, naming...)
		}
		return keys, nil
	}
	labelled := wiring.Keys(func(object client.Object) (client.ObjectKey, bool) {
		name := object.GetLabels()[v1alpha1.RolloutLabel]
		return client.ObjectKey{Namespace: object.GetNamespace(), Name: name}, name != ""
	})
	indexes := []wiring.Index{{Side: wiring.Member, Kind: &v1alpha1.Rollout{}, Name: byReference, Values: references}}
	for _, kind := range []client.Object{&appsv1.ReplicaSet{}, &corev1.Pod{}, &corev1.ConfigMap{}, &corev1.Secret{}, &v1alpha1.AnalysisRun{}} {
		indexes = append(indexes, wiring.Index{Side: wiring.Member, Kind: kind, Name: byRollout, Values: ownerName})
	}
	return wiring.Controller{
		Name:       "rollout",
		Reconciler: reconciler{env, &patches{at: map[types.UID]time.Time{}}},
		Workers:    8,
		Indexes:    indexes,
		Watches: []wiring.Watch{
			{Side: wiring.Member, Kind: &v1alpha1.Rollout{}, Keys: wiring.Itself, Matters: isMoreThanARefusal},
			{Side: wiring.Member, Kind: &v1alpha1.Rollout{}, Keys: sharingServices, Matters: func(before, after client.Object) bool {
				return v1alpha1.IsLeaving(before) != v1alpha1.IsLeaving(after)
			}},
			{Side: wiring.Member, Kind: &appsv1.ReplicaSet{}, Keys: labelled},
			{Side: wiring.Member, Kind: &corev1.Pod{}, Keys: labelled, Matters: podMatters},
			{Side: wiring.Member, Kind: &corev1.ConfigMap{}, Keys: labelled},
			{Side: wiring.Member, Kind: &corev1.Secret{}, Keys: labelled},
			{Side: wiring.Member, Kind: &v1alpha1.AnalysisRun{}, Keys: labelled},
			{Side: wiring.Member, Kind: &v1alpha1.AnalysisTemplate{}, Keys: analysed},
			{Side: wiring.Member, Kind: &v1alpha1.ClusterAnalysisTemplate{}, Keys: analysed},
			{Side: wiring.Member, Kind: &appsv1.Deployment{}, Keys: naming("Deployment")},
			{Side: wiring.Member, Kind: &appsv1.StatefulSet{}, Keys: naming("StatefulSet")},
			{Side: wiring.Member, Kind: &appsv1.DaemonSet{}, Keys: naming("DaemonSet")},
			{Side: wiring.Member, Kind: &corev1.Service{}, Keys: naming("Service")},
			{Side: wiring.Member, Kind: &gatewayv1.HTTPRoute{}, Keys: naming(v1alpha1.KindHTTPRoute), Optional: true},
			{Side: wiring.Member, Kind: &gatewayv1.GRPCRoute{}, Keys: naming(v1alpha1.KindGRPCRoute), Optional: true},
			{Side: wiring.Member, Kind: &corev1.Service{}, Keys: labelled},
		},
	}
}

func ownerName(object client.Object) []string {
	return []string{object.GetLabels()[v1alpha1.RolloutLabel]}
}

func references(object client.Object) []string {
	rollout := object.(*v1alpha1.Rollout)
	var keys []string
	steered := plan.Steered(rollout)
	for _, name := range steered.Services {
		keys = append(keys, "Service/"+name)
	}
	for _, route := range steered.Routes() {
		keys = append(keys, route.Kind+"/"+route.Name)
	}
	if workload := rollout.Spec.WorkloadRef; workload != nil {
		keys = append(keys, workload.Kind+"/"+workload.Name)
	}
	if isAnalysed(rollout) {
		keys = append(keys, anyTemplate)
	}
	return keys
}

func isAnalysed(rollout *v1alpha1.Rollout) bool { return len(rollout.Spec.Strategy.Analyses()) > 0 }

func rolloutsNaming(ctx context.Context, cache client.Reader, namespace, reference string) ([]client.ObjectKey, error) {
	var rollouts v1alpha1.RolloutList
	if err := cache.List(ctx, &rollouts, client.InNamespace(namespace), client.MatchingFields{byReference: reference}, client.UnsafeDisableDeepCopy); err != nil {
		return nil, fmt.Errorf("listing the Rollouts that name %s: %w", reference, err)
	}
	return wiring.KeysOf(rollouts.Items), nil
}

// isMoreThanARefusal leaves the retry of a refused write to the back-off, since the API server's message may differ each time.
func isMoreThanARefusal(before, after client.Object) bool {
	a, b := before.(*v1alpha1.Rollout), after.(*v1alpha1.Rollout)
	return a.Generation != b.Generation || a.Status.Refusal == "" || b.Status.Refusal == ""
}

// podMatters skips changes that the pod's ReplicaSet also reports, such as readiness.
func podMatters(before, after client.Object) bool {
	a, b := before.(*corev1.Pod), after.(*corev1.Pod)
	return podstatus.ProblemOf(a) != podstatus.ProblemOf(b) || !maps.Equal(a.Labels, b.Labels) || !maps.Equal(a.Annotations, b.Annotations) || !a.DeletionTimestamp.Equal(b.DeletionTimestamp)
}
