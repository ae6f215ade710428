// Package store is an API server in memory, for the simulator. Field
// management, pruning, defaulting, validation and generations of custom
// resources are the real server's code. Routing, preconditions, finalizers and
// the few built-in kinds are written here, and compared with a real server in tests.
package store

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apiextensions-apiserver/pkg/controller/openapi/builder"
	"k8s.io/apiextensions-apiserver/pkg/crdserverscheme"
	"k8s.io/apiextensions-apiserver/pkg/registry/customresource"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/managedfields"
	"k8s.io/apiserver/pkg/registry/rest"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
)

// Kind is a kind that a Store serves.
type Kind struct {
	schema.GroupVersionKind
	Resource   schema.GroupResource
	Namespaced bool

	custom bool
	// untracked objects have no managed fields.
	untracked bool
	// complete prunes and defaults.
	complete func(*unstructured.Unstructured)
	create   rest.RESTCreateStrategy
	// endpoints are by subresource.
	endpoints map[string]endpoint
}

type endpoint struct {
	update rest.RESTUpdateStrategy
	fields *managedfields.FieldManager
}

// Kinds is what any number of Stores serve. It is slow to make, and safe for concurrent use.
type Kinds struct {
	// All are in a fixed order.
	All    []*Kind
	Mapper meta.RESTMapper
	Scheme *runtime.Scheme

	byKind     map[schema.GroupVersionKind]*Kind
	byResource map[schema.GroupResource]*Kind
}

// NewKinds serves the modelled built-in kinds, and those of the CRDs.
func NewKinds(scheme *runtime.Scheme, crds []apiextensionsv1.CustomResourceDefinition) (*Kinds, error) {
	all, err := builtinKinds(scheme)
	if err != nil {
		return nil, err
	}
	for _, crd := range crds {
		kind, err := customKind(crd)
		if err != nil {
			return nil, fmt.Errorf("serving %s: %w", crd.Name, err)
		}
		all = append(all, kind)
	}

	mapper := meta.NewDefaultRESTMapper(scheme.PrioritizedVersionsAllGroups())
	kinds := &Kinds{All: all, Mapper: mapper, Scheme: scheme, byKind: map[schema.GroupVersionKind]*Kind{}, byResource: map[schema.GroupResource]*Kind{}}
	for _, kind := range all {
		scope := meta.RESTScopeRoot
		if kind.Namespaced {
			scope = meta.RESTScopeNamespace
		}
		resource := kind.Resource.WithVersion(kind.Version)
		mapper.AddSpecific(kind.GroupVersionKind, resource, resource, scope)
		kinds.byKind[kind.GroupVersionKind], kinds.byResource[kind.Resource] = kind, kind
	}
	return kinds, nil
}

// Untrack does without managed fields for some kinds, which halves the cost of
// a write. Nobody can tell but by applying one, and that is then not served.
// It must be called before any use.
func (k *Kinds) Untrack(names ...string) {
	for _, name := range names {
		k.Named(name).untracked = true
	}
}

// Of returns the kind of an object or a list. It panics if that is not served,
// which is a fault in the simulation.
func (k *Kinds) Of(object runtime.Object) *Kind {
	names, _, err := k.Scheme.ObjectKinds(object)
	if err != nil {
		panic(err)
	}
	name := names[0]
	name.Kind = strings.TrimSuffix(name.Kind, "List")
	if k.byKind[name] == nil {
		panic("the store does not serve " + name.String())
	}
	return k.byKind[name]
}

// Named is nil if no kind of that name is served.
func (k *Kinds) Named(name string) *Kind {
	if i := slices.IndexFunc(k.All, func(kind *Kind) bool { return kind.Kind == name }); i >= 0 {
		return k.All[i]
	}
	return nil
}

func customKind(crd apiextensionsv1.CustomResourceDefinition) (*Kind, error) {
	version := crd.Spec.Versions[slices.IndexFunc(crd.Spec.Versions, func(v apiextensionsv1.CustomResourceDefinitionVersion) bool { return v.Storage })]
	var props apiextensions.JSONSchemaProps
	if err := apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(version.Schema.OpenAPIV3Schema, &props, nil); err != nil {
		return nil, err
	}
	shape, shapeErr := structural.NewStructural(&props)
	validator, _, validatorErr := validation.NewSchemaValidator(&props)
	statusValidator, _, statusErr := validation.NewSchemaValidator(new(props.Properties["status"]))
	document, documentErr := builder.BuildOpenAPIV3(&crd, version.Name, builder.Options{})
	if err := errors.Join(shapeErr, validatorErr, statusErr, documentErr); err != nil {
		return nil, err
	}
	types, err := managedfields.NewTypeConverter(document.Components.Schemas, false)
	if err != nil {
		return nil, err
	}

	kind := &Kind{
		GroupVersionKind: schema.GroupVersionKind{Group: crd.Spec.Group, Version: version.Name, Kind: crd.Spec.Names.Kind},
		Resource:         schema.GroupResource{Group: crd.Spec.Group, Resource: crd.Spec.Names.Plural},
		Namespaced:       crd.Spec.Scope == apiextensionsv1.NamespaceScoped,
		custom:           true,
		complete: func(object *unstructured.Unstructured) {
			pruning.Prune(object.Object, shape, true)
			defaulting.PruneNonNullableNullsWithoutDefaults(object.Object, shape)
			defaulting.Default(object.Object, shape)
		},
	}
	var status *apiextensions.CustomResourceSubresourceStatus
	if version.Subresources != nil && version.Subresources.Status != nil {
		status = &apiextensions.CustomResourceSubresourceStatus{}
	}
	strategy := customresource.NewStrategy(crdserverscheme.NewUnstructuredObjectTyper(), kind.Namespaced, kind.GroupVersionKind, validator, statusValidator, shape, status, nil, nil)
	kind.create = strategy
	updates := map[string]updateStrategy{"": strategy}
	if status != nil {
		updates["status"] = customresource.NewStatusStrategy(strategy)
	}
	return kind, kind.serve(types, updates)
}

type updateStrategy interface {
	rest.RESTUpdateStrategy
	rest.ResetFieldsStrategy
}

func (k *Kind) serve(types managedfields.TypeConverter, updates map[string]updateStrategy) error {
	k.endpoints = map[string]endpoint{}
	for subresource, strategy := range updates {
		handling := oneVersion{k}
		fields, err := managedfields.NewDefaultCRDFieldManager(types, handling, handling, handling,
			k.GroupVersionKind, k.GroupVersion(), subresource, fieldpath.NewExcludeFilterSetMap(strategy.GetResetFields()))
		if err != nil {
			return fmt.Errorf("making a field manager for %s: %w", k.Kind, err)
		}
		k.endpoints[subresource] = endpoint{strategy, fields}
	}
	return nil
}

func (k *Kind) empty() *unstructured.Unstructured {
	object := &unstructured.Unstructured{}
	object.SetGroupVersionKind(k.GroupVersionKind)
	return object
}

// oneVersion is what a field manager needs of a scheme, for a kind that has one version.
type oneVersion struct{ kind *Kind }

func (o oneVersion) New(schema.GroupVersionKind) (runtime.Object, error) { return o.kind.empty(), nil }

func (o oneVersion) Default(object runtime.Object) {
	o.kind.complete(object.(*unstructured.Unstructured))
}

func (oneVersion) ConvertToVersion(in runtime.Object, _ runtime.GroupVersioner) (runtime.Object, error) {
	return in, nil
}

func (oneVersion) Convert(_, _, _ any) error { return errors.ErrUnsupported }

func (oneVersion) ConvertFieldLabel(schema.GroupVersionKind, string, string) (string, string, error) {
	return "", "", errors.ErrUnsupported
}
