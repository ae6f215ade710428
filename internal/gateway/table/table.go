// Package table turns a cluster's Gateway API objects, plugins and consumers
// into what a data plane serves, and records each object's problems. It is pure.
package table

import (
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/gateway/plugin"
)

// Table is the whole configuration of a cluster's gateways. It is not changed once built.
type Table struct {
	Addressing Addressing
	Versions   Versions
	// Builtin is what `slipway gateway` serves itself.
	Builtin *Plane
	// Konnect is what each control plane that a class names is to serve.
	Konnect map[types.NamespacedName]*Plane
	// ControlPlanes are all KonnectControlPlanes, named or not.
	ControlPlanes []types.NamespacedName
	Plugins       plugin.Bindings
	// Directories hold the valid consumers of each namespace.
	Directories map[string]*plugin.Directory

	// The evaluated objects, in the order in which conflicts were settled.
	Classes   []*Class
	Gateways  []*Gateway
	Routes    []*Route
	Bindings  []Binding
	Consumers []Consumer
	Groups    []*v1alpha1.ConsumerGroup
}

// Plane is one data plane's share of a table.
type Plane struct {
	// ControlPlane is zero for the built-in data plane.
	ControlPlane types.NamespacedName
	// Listeners are those that can be served.
	Listeners []*Listener
	// ConsumerNamespaces are the namespaces whose consumers its plugins recognise.
	ConsumerNamespaces sets.Set[string]

	// scopes are the scopes, without callers, that its requests can have.
	scopes sets.Set[plugin.Scope]
}

func newPlane(controlPlane types.NamespacedName) *Plane {
	return &Plane{ControlPlane: controlPlane, ConsumerNamespaces: sets.New[string](), scopes: sets.New[plugin.Scope]()}
}

// Reaches reports whether any request that the plane serves can be in a scope.
func (p *Plane) Reaches(scope plugin.Scope) bool {
	return p.scopes.Has(scope.WithoutCaller()) && (!scope.ForCaller() || p.ConsumerNamespaces.Has(scope.Consumer.Namespace+scope.Group.Namespace))
}

// Problem is why one of Gateway API's conditions is not met. The zero Problem is none.
type Problem struct{ Reason, Message string }

// IsZero reports whether there is no problem.
func (p Problem) IsZero() bool { return p == Problem{} }

func problemf[R ~string](reason R, format string, args ...any) Problem {
	return Problem{Reason: string(reason), Message: fmt.Sprintf(format, args...)}
}

type builder struct {
	*Table
	objects    Objects
	namespaces map[types.NamespacedName]*corev1.Namespace
	services   map[types.NamespacedName]*corev1.Service
	secrets    map[types.NamespacedName]*corev1.Secret
	routes     map[types.NamespacedName]*gatewayv1.HTTPRoute
	grpcRoutes map[types.NamespacedName]*gatewayv1.GRPCRoute
	consumers  map[types.NamespacedName]*v1alpha1.Consumer
	groups     map[types.NamespacedName]*v1alpha1.ConsumerGroup
	gateways   map[types.NamespacedName]*Gateway
	sockets    Sockets
}

// Build makes a table. It never fails: a problem with one object is recorded for that object, and affects no other.
func Build(addressing Addressing, objects Objects) *Table {
	b := &builder{
		Table: &Table{
			Addressing: addressing, Versions: objects.versions(), Builtin: newPlane(types.NamespacedName{}), Konnect: map[types.NamespacedName]*Plane{},
			Plugins: plugin.Bindings{}, Directories: map[string]*plugin.Directory{}, Groups: notDeleted(objects.Groups),
			ControlPlanes: slices.SortedFunc(maps.Keys(ByKey(objects.ControlPlanes)), CompareKeys),
		},
		objects:    objects,
		namespaces: ByKey(objects.Namespaces),
		services:   notDeletedByKey(objects.Services),
		secrets:    ByKey(objects.Secrets),
		routes:     notDeletedByKey(objects.Routes),
		grpcRoutes: notDeletedByKey(objects.GRPCRoutes),
		consumers:  notDeletedByKey(objects.Consumers),
		groups:     notDeletedByKey(objects.Groups),
		gateways:   map[types.NamespacedName]*Gateway{},
		sockets:    SocketsOf(objects.addressServices()),
	}
	b.addConsumers()
	b.addBindings()
	b.addGateways(b.addClasses())
	b.addRoutes()
	b.finish(b.Builtin)
	for _, plane := range b.Konnect {
		b.finish(plane)
	}
	return b.Table
}

func (b *builder) finish(plane *Plane) {
	for _, listener := range plane.Listeners {
		listener.sortEntries()
	}
	for scope, set := range b.Plugins {
		for name, instance := range set.Instances {
			if kind, _ := plugin.KindOf(name); kind.Authenticates && plane.scopes.Has(scope) {
				plane.ConsumerNamespaces.Insert(instance.Source.Namespace)
			}
		}
	}
}
