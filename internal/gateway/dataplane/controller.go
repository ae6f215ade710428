// Package dataplane is the controller, in every replica, that keeps the proxy
// serving the cluster's routing table. It writes nothing to the cluster.
package dataplane

import (
	"context"
	"fmt"
	"maps"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"
	gatewayv1beta1 "sigs.k8s.io/gateway-api/apis/v1beta1"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/wiring"
	"github.com/slipway/slipway/internal/gateway/latest"
	"github.com/slipway/slipway/internal/gateway/proxy"
	"github.com/slipway/slipway/internal/gateway/table"
)

// Served is what a replica serves.
type Served struct {
	// Table is nil until the first is loaded.
	Table *table.Table
	// Unavailable has the error for each port that could not be opened.
	Unavailable map[int32]string
}

// The controller's two keys. Pods come and go far more often than routes, and need no new table.
const (
	tableKey     = "table"
	endpointsKey = "endpoints"
)

// portRetry is how often a port that could not be opened is tried again.
const portRetry = 2 * time.Second

// Controller declares the controller, which sets served after each change.
func Controller(env wiring.Environment, addressing table.Addressing, backends Backends, server *proxy.Proxy, served *latest.Value[Served]) wiring.Controller {
	controller := wiring.Controller{
		Name:       "dataplane",
		Reconciler: &reconciler{env.API, addressing, backends, server, served},
		Watches:    []wiring.Watch{{Side: wiring.Member, Kind: backends.kind, Keys: wiring.Always(client.ObjectKey{Name: endpointsKey})}},
		Indexes:    backends.indexes,
	}
	for _, kind := range []client.Object{
		&gatewayv1.GatewayClass{}, &gatewayv1.Gateway{}, &gatewayv1.HTTPRoute{}, &gatewayv1.GRPCRoute{}, &gatewayv1beta1.ReferenceGrant{},
		&corev1.Namespace{}, &corev1.Service{}, &corev1.Secret{},
		&v1alpha1.GatewayPlugin{}, &v1alpha1.PluginBinding{}, &v1alpha1.Consumer{}, &v1alpha1.ConsumerGroup{}, &v1alpha1.KonnectControlPlane{},
	} {
		controller.Watches = append(controller.Watches, wiring.Watch{Side: wiring.Member, Kind: kind, Keys: wiring.Always(client.ObjectKey{Name: tableKey})})
	}
	return controller
}

type reconciler struct {
	cache      client.Reader
	addressing table.Addressing
	backends   Backends
	server     *proxy.Proxy
	served     *latest.Value[Served]
}

func (r *reconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	before := r.served.Get()
	routing := before.Table
	if routing == nil || request.Name == tableKey {
		objects, err := observe(ctx, r.cache)
		if err != nil {
			return reconcile.Result{}, err
		}
		routing = table.Build(r.addressing, objects)
	}
	endpoints, err := r.backends.endpointsOf(ctx, r.cache, routing.Builtin)
	if err != nil {
		return reconcile.Result{}, err
	}
	unavailable := r.server.Load(routing, endpoints)
	if routing != before.Table || !maps.Equal(unavailable, before.Unavailable) {
		r.served.Set(Served{Table: routing, Unavailable: unavailable})
	}
	if len(unavailable) > 0 {
		return reconcile.Result{RequeueAfter: portRetry}, nil
	}
	return reconcile.Result{}, nil
}

func observe(ctx context.Context, cache client.Reader) (table.Objects, error) {
	var (
		classes       gatewayv1.GatewayClassList
		gateways      gatewayv1.GatewayList
		routes        gatewayv1.HTTPRouteList
		grpcRoutes    gatewayv1.GRPCRouteList
		grants        gatewayv1beta1.ReferenceGrantList
		namespaces    corev1.NamespaceList
		services      corev1.ServiceList
		secrets       corev1.SecretList
		plugins       v1alpha1.GatewayPluginList
		bindings      v1alpha1.PluginBindingList
		consumers     v1alpha1.ConsumerList
		groups        v1alpha1.ConsumerGroupList
		controlPlanes v1alpha1.KonnectControlPlaneList
	)
	for _, list := range []client.ObjectList{
		&classes, &gateways, &routes, &grpcRoutes, &grants, &namespaces, &services, &secrets, &plugins, &bindings, &consumers, &groups, &controlPlanes,
	} {
		if err := cache.List(ctx, list, client.UnsafeDisableDeepCopy); err != nil {
			return table.Objects{}, fmt.Errorf("reading the %T: %w", list, err)
		}
	}
	return table.Objects{
		Classes: classes.Items, Gateways: gateways.Items, Routes: routes.Items, GRPCRoutes: grpcRoutes.Items, Grants: grants.Items,
		Namespaces: namespaces.Items, Services: services.Items, Secrets: secrets.Items,
		Plugins: plugins.Items, Bindings: bindings.Items, Consumers: consumers.Items, Groups: groups.Items, ControlPlanes: controlPlanes.Items,
	}, nil
}
