package store

import (
	"context"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/crdserverscheme"
	"k8s.io/apimachinery/pkg/api/equality"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/registry/rest"
	"k8s.io/apiserver/pkg/storage/names"
	"k8s.io/client-go/applyconfigurations"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
)

// NamespaceFinalizer holds a Namespace until something has emptied it. A real
// server keeps it in the spec.
const NamespaceFinalizer = "kubernetes"

// builtin is the part of a built-in kind's behaviour that controllers here can tell.
type builtin struct {
	apiVersion, kind, resource string
	clusterScoped              bool
	// anyName is for kinds whose names need only be path segments.
	anyName bool
	// workload kinds have a generation and a status subresource.
	workload bool
	// defaults are by path.
	defaults map[string]int64
	// immutable fields cannot change, and sealed ones cannot once `immutable` is set.
	immutable, sealed []string
}

func builtinKinds(scheme *runtime.Scheme) ([]*Kind, error) {
	const rbac = "rbac.authorization.k8s.io/v1"
	types := applyconfigurations.NewTypeConverter(scheme)
	var kinds []*Kind
	for _, b := range []builtin{
		{apiVersion: "v1", kind: "Namespace", resource: "namespaces", clusterScoped: true},
		{apiVersion: "v1", kind: "ServiceAccount", resource: "serviceaccounts"},
		{apiVersion: "v1", kind: "ConfigMap", resource: "configmaps", sealed: []string{"data", "immutable"}},
		{apiVersion: "v1", kind: "Secret", resource: "secrets", sealed: []string{"data", "immutable"}},
		{apiVersion: "v1", kind: "PersistentVolumeClaim", resource: "persistentvolumeclaims"},
		{apiVersion: "v1", kind: "Service", resource: "services"},
		{apiVersion: "v1", kind: "ResourceQuota", resource: "resourcequotas"},
		{apiVersion: "v1", kind: "Event", resource: "events"},
		{apiVersion: rbac, kind: "Role", resource: "roles", anyName: true},
		{apiVersion: rbac, kind: "RoleBinding", resource: "rolebindings", anyName: true, immutable: []string{"roleRef"}},
		{apiVersion: "coordination.k8s.io/v1", kind: "Lease", resource: "leases"},
		{apiVersion: "autoscaling/v2", kind: "HorizontalPodAutoscaler", resource: "horizontalpodautoscalers"},
		{apiVersion: "v1", kind: "Pod", resource: "pods", workload: true},
		{apiVersion: "apps/v1", kind: "ReplicaSet", resource: "replicasets", workload: true, immutable: []string{"spec.selector"}},
		{apiVersion: "apps/v1", kind: "StatefulSet", resource: "statefulsets", workload: true, immutable: []string{"spec.selector"}},
		{apiVersion: "apps/v1", kind: "DaemonSet", resource: "daemonsets", workload: true, immutable: []string{"spec.selector"}},
		{apiVersion: "apps/v1", kind: "ControllerRevision", resource: "controllerrevisions"},
		{apiVersion: "batch/v1", kind: "Job", resource: "jobs", workload: true, immutable: []string{"spec.template"}},
		{
			apiVersion: "apps/v1", kind: "Deployment", resource: "deployments", workload: true, immutable: []string{"spec.selector"},
			defaults: map[string]int64{"spec.replicas": 1, "spec.progressDeadlineSeconds": 600},
		},
	} {
		name := schema.FromAPIVersionAndKind(b.apiVersion, b.kind)
		strategy := builtinStrategy{ObjectTyper: crdserverscheme.NewUnstructuredObjectTyper(), NameGenerator: names.SimpleNameGenerator, builtin: b}
		kind := &Kind{
			GroupVersionKind: name, Resource: schema.GroupResource{Group: name.Group, Resource: b.resource},
			Namespaced: !b.clusterScoped, complete: b.complete, create: strategy,
		}
		updates := map[string]updateStrategy{"": strategy}
		if b.workload {
			strategy.status = true
			updates["status"] = strategy
		}
		if err := kind.serve(types, updates); err != nil {
			return nil, err
		}
		kinds = append(kinds, kind)
	}
	return kinds, nil
}

func (b builtin) complete(object *unstructured.Unstructured) {
	for path, value := range b.defaults {
		if at(object, path) == nil {
			_ = unstructured.SetNestedField(object.Object, value, strings.Split(path, ".")...) // A spec that is no map fails the schema.
		}
	}
	// A Go struct does not tell an empty map from none.
	if data, ok := object.Object["data"].(map[string]any); ok && len(data) == 0 || object.Object["data"] == nil {
		delete(object.Object, "data")
	}
}

func at(object *unstructured.Unstructured, path string) any {
	value, _, _ := unstructured.NestedFieldNoCopy(object.Object, strings.Split(path, ".")...)
	return value
}

// differs compares as the server does, for which an empty field is an absent one.
func differs(a, b *unstructured.Unstructured, path string) bool {
	return !equality.Semantic.DeepEqual(withoutEmpties(at(a, path)), withoutEmpties(at(b, path)))
}

func withoutEmpties(value any) any {
	switch value := value.(type) {
	case map[string]any:
		kept := map[string]any{}
		for key, inner := range value {
			if inner = withoutEmpties(inner); inner != nil {
				kept[key] = inner
			}
		}
		if len(kept) == 0 {
			return nil
		}
		return kept
	case []any:
		kept := make([]any, len(value))
		for i, inner := range value {
			kept[i] = withoutEmpties(inner)
		}
		return kept
	}
	return value
}

type builtinStrategy struct {
	runtime.ObjectTyper
	names.NameGenerator
	builtin
	status bool
}

var (
	_ rest.RESTCreateStrategy = builtinStrategy{}
	_ updateStrategy          = builtinStrategy{}
)

func (s builtinStrategy) NamespaceScoped() bool                                   { return !s.clusterScoped }
func (builtinStrategy) AllowCreateOnUpdate(context.Context) bool                  { return false }
func (builtinStrategy) AllowUnconditionalUpdate(context.Context) bool             { return true }
func (builtinStrategy) Canonicalize(runtime.Object)                               {}
func (builtinStrategy) WarningsOnCreate(context.Context, runtime.Object) []string { return nil }

func (builtinStrategy) WarningsOnUpdate(context.Context, runtime.Object, runtime.Object) []string {
	return nil
}

func (s builtinStrategy) GetResetFields() map[fieldpath.APIVersion]*fieldpath.Set {
	reset := fieldpath.NewSet()
	switch {
	case s.status:
		reset.Insert(fieldpath.MakePathOrDie("spec"))
		if s.kind == "Deployment" {
			reset.Insert(fieldpath.MakePathOrDie("metadata", "labels"))
		}
	case s.workload:
		reset.Insert(fieldpath.MakePathOrDie("status"))
	}
	return map[fieldpath.APIVersion]*fieldpath.Set{fieldpath.APIVersion(s.apiVersion): reset}
}

func (s builtinStrategy) PrepareForCreate(_ context.Context, created runtime.Object) {
	switch object := created.(*unstructured.Unstructured); {
	case s.workload:
		object.Object["status"] = map[string]any{}
		object.SetGeneration(1)
	case s.kind == "Namespace":
		object.SetFinalizers([]string{NamespaceFinalizer})
	}
}

func (s builtinStrategy) PrepareForUpdate(_ context.Context, updated, stored runtime.Object) {
	object, old := updated.(*unstructured.Unstructured), stored.(*unstructured.Unstructured)
	switch {
	case s.status:
		object.Object["spec"] = old.Object["spec"]
		if s.kind == "Deployment" {
			object.SetLabels(old.GetLabels())
		}
	case s.workload:
		object.Object["status"] = old.Object["status"]
		if differs(object, old, "spec") || s.kind == "Deployment" && differs(object, old, "metadata.annotations") {
			object.SetGeneration(old.GetGeneration() + 1)
		}
	}
}

func (s builtinStrategy) Validate(_ context.Context, created runtime.Object) field.ErrorList {
	var errs field.ErrorList
	if name := created.(*unstructured.Unstructured).GetName(); !s.anyName {
		for _, message := range apivalidation.NameIsDNSSubdomain(name, false) {
			errs = append(errs, field.Invalid(field.NewPath("metadata", "name"), name, message))
		}
	}
	return errs
}

func (s builtinStrategy) ValidateUpdate(_ context.Context, updated, stored runtime.Object) field.ErrorList {
	object, old := updated.(*unstructured.Unstructured), stored.(*unstructured.Unstructured)
	fixed := s.immutable
	if at(old, "immutable") == true {
		fixed = s.sealed
	}
	var errs field.ErrorList
	for _, path := range fixed {
		if differs(object, old, path) {
			errs = append(errs, field.Forbidden(field.NewPath(path), "field is immutable"))
		}
	}
	return errs
}
