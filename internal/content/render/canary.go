package render

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/content"
	"github.com/slipway/slipway/internal/controller/speccheck"
	"github.com/slipway/slipway/internal/objects/hook"
	"github.com/slipway/slipway/internal/phrase"
)

// canary is one of a Placement's spec.canaries. It adds a Rollout that refers to its workload.
type canary struct {
	path     string
	spec     v1alpha1.WorkloadCanary
	clusters labels.Selector
	// reached is set once it has matched some cluster.
	reached bool
}

func compileCanary(spec v1alpha1.WorkloadCanary, path string) (*canary, error) {
	clusters, err := speccheck.Selector(spec.ClusterSelector)
	if err != nil {
		return nil, speccheck.Invalid(err, "%s.clusterSelector", path)
	}
	if spec.Target.Kind != v1alpha1.KindDeployment {
		err = checkInPlace(spec, path)
	}
	return &canary{path: path, spec: spec, clusters: clusters}, err
}

func (c *canary) selects(cluster *v1alpha1.MemberCluster) bool {
	return c.clusters.Matches(labels.Set(cluster.Labels))
}

func (r *recipe) hasCanaries(cluster *v1alpha1.MemberCluster) bool {
	return slices.ContainsFunc(r.canaries, func(c *canary) bool { return c.selects(cluster) })
}

// concernsCanaries reports whether a canary may read or change an object.
func concernsCanaries(object *unstructured.Unstructured) bool {
	return len(policyTargets(object)) > 0 || slices.Contains([]string{
		v1alpha1.KindDeployment, v1alpha1.KindStatefulSet, v1alpha1.KindDaemonSet, "Rollout", "Service", v1alpha1.KindHTTPRoute, v1alpha1.KindGRPCRoute, "PluginBinding",
		"HorizontalPodAutoscaler", "ScaledObject", "VerticalPodAutoscaler",
	}, object.GetKind())
}

// addCanaries changes a cluster's objects, and returns them with those that its canaries add.
func (r *recipe) addCanaries(objects []*unstructured.Unstructured, from *source, cluster *v1alpha1.MemberCluster) ([]*unstructured.Unstructured, error) {
	all := &release{objects, from.namespace, from.format != content.FormatPlain}
	for _, c := range r.canaries {
		if !c.selects(cluster) {
			continue
		}
		c.reached = true
		if err := c.addTo(all); err != nil {
			target := v1alpha1.ObjectReference{Group: appsv1.GroupName, Kind: c.spec.Target.Kind, Namespace: c.spec.Target.Namespace, Name: c.spec.Target.Name}
			return nil, &Error{Field: c.path, Rule: c.path, Cluster: cluster.Name, Object: target, Cause: err, IsOfCanary: true}
		}
	}
	return all.objects, nil
}

func (c *canary) addTo(all *release) error {
	workload, err := all.findTarget(c.spec.Target)
	switch {
	case err != nil:
		return err
	case v1alpha1.HasCanary(workload):
		return errors.New("it has a canary already; give the canaries clusterSelectors that do not overlap")
	case hook.Of(workload) != nil && all.runsHooks:
		return errors.New("it is a hook")
	}
	if slices.ContainsFunc(all.beside(workload, v1alpha1.Group, "Rollout"), func(rollout *unstructured.Unstructured) bool {
		return textAt(rollout.Object, "spec", "workloadRef", "kind") == workload.GetKind() && textAt(rollout.Object, "spec", "workloadRef", "name") == workload.GetName()
	}) {
		return errors.New("a Rollout of the release refers to it already")
	}

	name := suffixed(workload.GetName(), "")
	spec := v1alpha1.RolloutSpec{
		WorkloadRef: &v1alpha1.WorkloadReference{APIVersion: "apps/v1", Kind: workload.GetKind(), Name: workload.GetName()},
		Strategy:    v1alpha1.RolloutStrategy{Canary: c.spec.CanaryStrategy.DeepCopy()},

		ProgressDeadlineSeconds: c.spec.ProgressDeadlineSeconds,
	}
	var steered []*unstructured.Unstructured
	if spec.WorkloadRef.IsInPlace() {
		name = suffixed(workload.GetName(), "-"+strings.ToLower(workload.GetKind()))
		err = holdPods(workload, spec.Strategy.Canary)
	} else if err = inheritFromDeployment(&spec, workload); err == nil {
		all.retargetAutoscalers(workload, name)
		steered, err = all.addTraffic(workload, spec.Strategy.Canary)
	}
	if err != nil {
		return err
	}
	annotateWith(workload, v1alpha1.CanaryAnnotation, name)
	rollout, err := newRollout(name, spec, workload, steered)
	if err != nil {
		return err
	}
	return all.add(rollout)
}

// newRollout has the workload's labels, and those of its annotations that say how it is released.
func newRollout(name string, spec v1alpha1.RolloutSpec, workload *unstructured.Unstructured, steered []*unstructured.Unstructured) (*unstructured.Unstructured, error) {
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(&spec)
	if err != nil {
		return nil, fmt.Errorf("encoding its Rollout: %w", err)
	}
	rollout := derive(workload, v1alpha1.GroupVersion.String(), "Rollout", name, func(annotation string) bool {
		return slices.Contains([]string{v1alpha1.CanaryAnnotation, v1alpha1.RollbackAnnotation, v1alpha1.SensitiveAnnotation}, annotation)
	})
	rollout.Object["spec"] = fields
	if slices.Contains(strings.Split(strings.ReplaceAll(workload.GetAnnotations()[v1alpha1.IgnoreFieldsAnnotation], " ", ""), ","), "/spec/replicas") {
		annotateWith(rollout, v1alpha1.IgnoreFieldsAnnotation, "/spec/replicas")
	}
	// In an earlier wave than what it steers, it would wait for that, and that for it.
	joinLastWave(rollout, append(steered, workload)...)
	return rollout, nil
}

// derive starts an object that goes with another. It has the other's namespace and labels, and the annotations that keeps accepts.
func derive(from *unstructured.Unstructured, apiVersion, kind, name string, keeps func(annotation string) bool) *unstructured.Unstructured {
	object := &unstructured.Unstructured{Object: map[string]any{"apiVersion": apiVersion, "kind": kind}}
	object.SetName(name)
	object.SetNamespace(from.GetNamespace())
	object.SetLabels(from.GetLabels())
	for key, value := range from.GetAnnotations() {
		if keeps(key) {
			annotateWith(object, key, value)
		}
	}
	return object
}

func joinLastWave(object *unstructured.Unstructured, others ...*unstructured.Unstructured) {
	waves := make([]int, len(others))
	for i, other := range others {
		waves[i], _ = hook.WaveOf(other) // What is no number counts as 0.
	}
	if wave := slices.Max(waves); wave != 0 {
		annotateWith(object, v1alpha1.WaveAnnotation, strconv.Itoa(wave))
	}
}

func annotateWith(object *unstructured.Unstructured, key, value string) {
	object.SetAnnotations(labels.Merge(object.GetAnnotations(), labels.Set{key: value}))
}

// suffixed is short enough for a Rollout or a Service. A name that has to be cut gets a hash, so that it stays unique.
func suffixed(name, suffix string) string {
	if room := validation.DNS1123LabelMaxLength - len(suffix); len(name) > room {
		sum := sha256.Sum256([]byte(name))
		name = fmt.Sprintf("%s%x", name[:room-6], sum[:3])
	}
	return name + suffix
}

// release is the objects of one cluster that concern its canaries.
type release struct {
	objects []*unstructured.Unstructured
	// namespace is where objects that name none go.
	namespace string
	runsHooks bool
}

func (r *release) namespaceOf(object metav1.Object) string {
	return cmp.Or(object.GetNamespace(), r.namespace)
}

// beside lists the objects of a kind that are in the same namespace as another.
func (r *release) beside(other metav1.Object, group, kind string) []*unstructured.Unstructured {
	return slices.DeleteFunc(slices.Clone(r.objects), func(object *unstructured.Unstructured) bool {
		return object.GetKind() != kind || object.GroupVersionKind().Group != group || r.namespaceOf(object) != r.namespaceOf(other)
	})
}

// find is nil if there is no such object beside the other.
func (r *release) find(other metav1.Object, group, kind, name string) *unstructured.Unstructured {
	for _, object := range r.beside(other, group, kind) {
		if object.GetName() == name {
			return object
		}
	}
	return nil
}

func (r *release) add(object *unstructured.Unstructured) error {
	if r.find(object, object.GroupVersionKind().Group, object.GetKind(), object.GetName()) != nil {
		return fmt.Errorf("it needs to add the %s %s, and the release has one of that name", object.GetKind(), object.GetName())
	}
	r.objects = append(r.objects, object)
	return content.Normalise(object)
}

func (r *release) findTarget(target v1alpha1.CanaryTarget) (*unstructured.Unstructured, error) {
	var found *unstructured.Unstructured
	var namespaces, others []string
	for _, object := range r.objects {
		switch {
		case object.GroupVersionKind().Group != appsv1.GroupName:
		case object.GetKind() == target.Kind && object.GetName() == target.Name && cmp.Or(target.Namespace, r.namespaceOf(object)) == r.namespaceOf(object):
			found, namespaces = object, append(namespaces, r.namespaceOf(object))
		default:
			others = append(others, object.GetKind()+" "+r.namespaceOf(object)+"/"+object.GetName())
		}
	}
	switch {
	case len(namespaces) > 1:
		return nil, fmt.Errorf("the release has one in each of the namespaces %s; set target.namespace", phrase.Names(namespaces))
	case found == nil:
		return nil, fmt.Errorf("the release has no such workload (it has %s); correct the target, or give the canary a clusterSelector", cmp.Or(phrase.Names(others), "none"))
	}
	return found, nil
}

func textAt(fields map[string]any, path ...string) string {
	text, _, _ := unstructured.NestedString(fields, path...)
	return text
}

// fieldsAt is not a copy. It is nil if there is no mapping at the path.
func fieldsAt(fields map[string]any, path ...string) map[string]any {
	value, _, _ := unstructured.NestedFieldNoCopy(fields, path...)
	found, _ := value.(map[string]any)
	return found
}

// decodeSpec drops the decoder's error, which may quote a value.
func decodeSpec[T any](workload *unstructured.Unstructured) (spec T, _ error) {
	if fields := fieldsAt(workload.Object, "spec"); fields == nil || runtime.DefaultUnstructuredConverter.FromUnstructured(fields, &spec) != nil {
		return spec, errors.New("its spec is missing, or has a field of the wrong type")
	}
	return spec, nil
}
