package rollout

import (
	"context"
	"fmt"
	"maps"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/planning"
	"github.com/slipway/slipway/internal/controller/wiring"
	"github.com/slipway/slipway/internal/objects/podconfig"
	"github.com/slipway/slipway/internal/objects/steering"
	"github.com/slipway/slipway/internal/rollout/analysis/compose"
	"github.com/slipway/slipway/internal/rollout/plan"
	"github.com/slipway/slipway/internal/rollout/revision"
)

// observer reads the objects that affect one Rollout.
type observer struct {
	api wiring.API
	// owned is where the Rollout and the objects that it creates are read. Users' objects
	// are always read from the API server, since the cache has only their names.
	owned source
	plan.Observed
	// err is the first error. After it, reads make no request and find nothing.
	err error
}

// source is the cache or the API server.
type source struct {
	client.Reader
	isCache bool
}

func fromCache(api wiring.API) source  { return source{api, true} }
func fromServer(api wiring.API) source { return source{api.Live, false} }

// observe returns no Rollout if there is none.
func observe(ctx context.Context, api wiring.API, owned source, key client.ObjectKey) (plan.Observed, error) {
	o := &observer{api: api, owned: owned}
	if o.Rollout, o.err = wiring.Find[v1alpha1.Rollout](ctx, owned, key); o.Rollout == nil {
		return plan.Observed{}, o.err
	}
	// Pods come last, so that their count is the most recent.
	for _, read := range []func(context.Context){o.revision, o.config, o.copies, o.templates, o.runs, o.steered, o.otherRollouts, o.pods} {
		if read(ctx); o.err != nil {
			return plan.Observed{}, o.err
		}
	}
	return o.Observed, nil
}

func (o *observer) list(ctx context.Context, from client.Reader, what string, list client.ObjectList, options ...client.ListOption) {
	if o.err != nil {
		return
	}
	if err := from.List(ctx, list, options...); err != nil {
		o.err = fmt.Errorf("reading %s: %w", what, err)
	}
}

// listOwned may return the cache's own objects. The plan copies any that it changes.
func (o *observer) listOwned(ctx context.Context, from source, list client.ObjectList) {
	var selector client.ListOption = client.MatchingFields{byRollout: o.Rollout.Name}
	if !from.isCache {
		selector = client.MatchingLabels{v1alpha1.RolloutLabel: o.Rollout.Name}
	}
	o.list(ctx, from, fmt.Sprintf("the %T", list), list, client.InNamespace(o.Rollout.Namespace), selector, client.UnsafeDisableDeepCopy)
}

// find reads into object. It returns false if the object or its kind does not exist.
func (o *observer) find(ctx context.Context, from client.Reader, kind, name string, object client.Object) bool {
	if o.err != nil {
		return false
	}
	err := from.Get(ctx, client.ObjectKey{Namespace: o.Rollout.Namespace, Name: name}, object)
	if client.IgnoreNotFound(err) != nil && !meta.IsNoMatchError(err) {
		o.err = fmt.Errorf("reading the %s %s: %w", kind, name, err)
	}
	return err == nil
}

func (o *observer) findConfig(ctx context.Context, from client.Reader, kind, name string) planning.Object {
	object := map[string]client.Object{podconfig.ConfigMap: &corev1.ConfigMap{}, podconfig.Secret: &corev1.Secret{}}[kind]
	if !o.find(ctx, from, kind, name, object) {
		return nil
	}
	return object
}

// findUnstructured uses no Go type, which could drop fields that it does not know.
func (o *observer) findUnstructured(ctx context.Context, kind schema.GroupVersionKind, name string) *unstructured.Unstructured {
	object := &unstructured.Unstructured{}
	if object.SetGroupVersionKind(kind); !o.find(ctx, o.api.Live, kind.Kind, name, object) {
		return nil
	}
	return object
}

func (o *observer) revision(ctx context.Context) {
	if workload := o.Rollout.Spec.WorkloadRef; workload != nil {
		o.Workload = o.findUnstructured(ctx, appsv1.SchemeGroupVersion.WithKind(workload.Kind), workload.Name)
	}
	o.Revision, o.Awaited = revision.Of(o.Rollout, o.Workload)
}

func (o *observer) config(ctx context.Context) {
	for _, wanted := range ptr.Deref(o.Revision, revision.Revision{}).Copies {
		config := plan.Config{Copy: wanted, Existing: o.findConfig(ctx, o.owned, wanted.Source.Kind, wanted.Name)}
		if config.Existing == nil {
			config.Original = o.findConfig(ctx, o.api.Live, wanted.Source.Kind, wanted.Source.Name)
		}
		o.Config = append(o.Config, config)
	}
}

// copies may come from the cache, since every write to one is conditional.
func (o *observer) copies(ctx context.Context) {
	var configMaps corev1.ConfigMapList
	var secrets corev1.SecretList
	o.listOwned(ctx, fromCache(o.api), &configMaps)
	o.listOwned(ctx, fromCache(o.api), &secrets)
	for i := range configMaps.Items {
		o.Copies = append(o.Copies, &configMaps.Items[i])
	}
	for i := range secrets.Items {
		o.Copies = append(o.Copies, &secrets.Items[i])
	}
}

func (o *observer) templates(ctx context.Context) {
	if isAnalysed(o.Rollout) {
		var local v1alpha1.AnalysisTemplateList
		var global v1alpha1.ClusterAnalysisTemplateList
		o.list(ctx, o.owned, "AnalysisTemplates", &local, client.InNamespace(o.Rollout.Namespace))
		o.list(ctx, o.owned, "ClusterAnalysisTemplates", &global)
		o.Templates = compose.Templates{Local: local.Items, Cluster: global.Items}
	}
}

func (o *observer) runs(ctx context.Context) {
	from := o.owned
	if !isAnalysed(o.Rollout) { // There are at most old runs to clean up.
		from = fromCache(o.api)
	}
	var runs v1alpha1.AnalysisRunList
	o.listOwned(ctx, from, &runs)
	o.Runs = runs.Items
}

func (o *observer) steered(ctx context.Context) {
	steered := plan.Steered(o.Rollout)
	o.Services, o.Routes = o.findServices(ctx, steered.Services), map[v1alpha1.RouteName]*unstructured.Unstructured{}
	for _, route := range steered.Routes() {
		if object := o.findUnstructured(ctx, steering.RouteKind(route.Kind), route.Name); object != nil {
			o.Routes[route] = object
		}
	}
}

func (o *observer) findServices(ctx context.Context, names []string) map[string]*unstructured.Unstructured {
	found := map[string]*unstructured.Unstructured{}
	for _, name := range names {
		if object := o.findUnstructured(ctx, steering.ServiceKind(), name); object != nil {
			found[name] = object
		}
	}
	return found
}

// otherRollouts reads the Rollouts that share this one's Services or Deployment.
func (o *observer) otherRollouts(ctx context.Context) {
	for _, service := range slices.Sorted(maps.Keys(o.Services)) {
		for _, name := range steering.Rollouts(o.Services[service]) {
			other := &v1alpha1.Rollout{}
			if name != o.Rollout.Name && !slices.Contains(o.Leaving, name) && o.find(ctx, o.owned, "Rollout", name, other) && v1alpha1.IsLeaving(other) {
				o.Leaving = append(o.Leaving, name)
			}
		}
	}
	if workload := o.Rollout.Spec.WorkloadRef; workload.ScalesDown() && o.Rollout.DeletionTimestamp != nil {
		var rollouts v1alpha1.RolloutList
		o.list(ctx, o.owned, "the other Rollouts", &rollouts, client.InNamespace(o.Rollout.Namespace))
		o.SharesWorkload = slices.ContainsFunc(rollouts.Items, func(other v1alpha1.Rollout) bool {
			return other.DeletionTimestamp == nil && other.Spec.WorkloadRef.ScalesDown() && other.Spec.WorkloadRef.Name == workload.Name
		})
	}
}

func (o *observer) pods(ctx context.Context) {
	if o.Rollout.Spec.WorkloadRef.IsInPlace() {
		o.podsInPlace(ctx)
		return
	}
	var sets appsv1.ReplicaSetList
	var pods corev1.PodList
	o.listOwned(ctx, o.owned, &sets)
	var experiments []string
	for i := range sets.Items {
		if plan.IsOfExperiment(&sets.Items[i]) {
			experiments = append(experiments, sets.Items[i].Name)
		}
	}
	slices.Sort(experiments)
	o.ExperimentServices = o.findServices(ctx, experiments)
	from := fromCache(o.api)
	if plan.RestartPending(o.Rollout) {
		from = o.owned
	}
	o.listOwned(ctx, from, &pods)
	o.ReplicaSets, o.Pods = sets.Items, pods.Items
}
