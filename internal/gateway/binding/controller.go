// Package binding is the controller that keeps a PluginBinding for each
// combination of objects that are annotated with a GatewayPlugin.
package binding

import (
	"context"
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"
	gatewayv1beta1 "sigs.k8s.io/gateway-api/apis/v1beta1"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/wiring"
	"github.com/slipway/slipway/internal/gateway/annotated"
	"github.com/slipway/slipway/internal/gateway/binding/plan"
	"github.com/slipway/slipway/internal/gateway/table"
)

// byPlugin indexes objects by the namespace and name of each plugin that they concern.
const byPlugin = "plugin"

// Controller declares the controller. Its keys are those of GatewayPlugins, which need not exist.
func Controller(env wiring.Environment) wiring.Controller {
	controller := wiring.Controller{
		Name:       "binding",
		Reconciler: wiring.Planned(env, observe, plan.Plan),
		Workers:    4,
		Watches: []wiring.Watch{
			{Side: wiring.Member, Kind: &v1alpha1.GatewayPlugin{}, Keys: wiring.Itself},
			{Side: wiring.Member, Kind: &gatewayv1beta1.ReferenceGrant{}, Keys: func(ctx context.Context, grant client.Object) ([]client.ObjectKey, error) {
				var plugins v1alpha1.GatewayPluginList
				if err := env.API.List(ctx, &plugins, client.InNamespace(grant.GetNamespace())); err != nil {
					return nil, fmt.Errorf("listing the plugins of %s: %w", grant.GetNamespace(), err)
				}
				return wiring.KeysOf(plugins.Items), nil
			}},
		},
	}
	for _, kind := range []client.Object{
		&v1alpha1.PluginBinding{}, &gatewayv1.HTTPRoute{}, &gatewayv1.GRPCRoute{}, &corev1.Service{}, &v1alpha1.Consumer{}, &v1alpha1.ConsumerGroup{},
	} {
		controller.Watches = append(controller.Watches, wiring.Watch{
			Side: wiring.Member, Kind: kind, Matters: matters,
			Keys: func(_ context.Context, object client.Object) ([]client.ObjectKey, error) {
				return pluginsOf(object), nil
			},
		})
		controller.Indexes = append(controller.Indexes, wiring.Index{Side: wiring.Member, Kind: kind, Name: byPlugin, Values: indexValues})
	}
	return controller
}

func pluginsOf(object client.Object) []client.ObjectKey {
	if binding, ok := object.(*v1alpha1.PluginBinding); ok {
		return slices.Compact([]client.ObjectKey{binding.Plugin(), plan.ManagingPlugin(binding)})
	}
	var keys []client.ObjectKey
	for _, name := range annotated.Plugins(object) {
		keys = append(keys, client.ObjectKey{Namespace: object.GetNamespace(), Name: name})
	}
	return keys
}

func indexValues(object client.Object) []string {
	var values []string
	for _, key := range pluginsOf(object) {
		values = append(values, key.String())
	}
	return values
}

func matters(before, after client.Object) bool {
	_, isBinding := after.(*v1alpha1.PluginBinding)
	return isBinding || !slices.Equal(annotated.Plugins(before), annotated.Plugins(after))
}

func observe(ctx context.Context, api wiring.API, key client.ObjectKey) (plan.Observed, error) {
	observed := plan.Observed{Key: key}
	var err error
	if observed.Plugin, err = wiring.Find[v1alpha1.GatewayPlugin](ctx, api, key); err != nil {
		return observed, err
	}
	concerned := client.MatchingFields{byPlugin: key.String()}
	if observed.Users, err = usersOf(ctx, api, key, concerned); err != nil {
		return observed, err
	}
	var bindings v1alpha1.PluginBindingList
	var grants gatewayv1beta1.ReferenceGrantList
	if err := errors.Join(api.List(ctx, &bindings, concerned), api.List(ctx, &grants, client.InNamespace(key.Namespace))); err != nil {
		return observed, fmt.Errorf("listing the bindings and grants of %s: %w", key, err)
	}
	observed.Bindings, observed.Grants = bindings.Items, grants.Items
	slices.SortFunc(observed.Bindings, func(a, b v1alpha1.PluginBinding) int { return table.CompareKeys(table.KeyOf(&a), table.KeyOf(&b)) })
	if observed.WritesMoreThanStatus() {
		err = confirmUsers(ctx, api, observed)
	}
	if err == nil && observed.RemovesFinalizer() {
		err = confirmUnbound(ctx, api, observed)
	}
	return observed, err
}

// confirmUsers returns ErrStale unless the server has the same plugin and users as the cache.
// The plan depends on which objects do not exist, and no precondition can check that.
func confirmUsers(ctx context.Context, api wiring.API, observed plan.Observed) error {
	key := observed.Key
	plugin, err := wiring.Find[v1alpha1.GatewayPlugin](ctx, api.Live, key)
	if err != nil {
		return err
	}
	users, err := usersOf(ctx, api.Live, key, client.InNamespace(key.Namespace))
	if err != nil {
		return err
	}
	isSame := plugin == nil && observed.Plugin == nil || plugin != nil && observed.Plugin != nil && plugin.UID == observed.Plugin.UID
	if !isSame || !slices.Equal(users.All(), observed.Users.All()) {
		return fmt.Errorf("%s or its users have changed: %w", key, wiring.ErrStale)
	}
	return nil
}

// confirmUnbound returns ErrStale if the server has a binding that uses the plugin.
func confirmUnbound(ctx context.Context, api wiring.API, observed plan.Observed) error {
	var bindings v1alpha1.PluginBindingList
	var among []client.ListOption
	if len(observed.Grants) == 0 {
		among = append(among, client.InNamespace(observed.Key.Namespace))
	}
	if err := api.Live.List(ctx, &bindings, among...); err != nil {
		return fmt.Errorf("confirming the bindings of %s: %w", observed.Key, err)
	}
	if observed.Bindings = bindings.Items; !observed.RemovesFinalizer() {
		return fmt.Errorf("%s still has a binding: %w", observed.Key, wiring.ErrStale)
	}
	return nil
}

func usersOf(ctx context.Context, reader client.Reader, plugin client.ObjectKey, among client.ListOption) (users annotated.Users, err error) {
	for _, of := range []struct {
		kind string
		list client.ObjectList
	}{
		{annotated.Route, &gatewayv1.HTTPRouteList{}}, {annotated.GRPCRoute, &gatewayv1.GRPCRouteList{}}, {annotated.Service, &corev1.ServiceList{}},
		{annotated.Consumer, &v1alpha1.ConsumerList{}}, {annotated.Group, &v1alpha1.ConsumerGroupList{}},
	} {
		if err := reader.List(ctx, of.list, among, client.UnsafeDisableDeepCopy); err != nil {
			return users, fmt.Errorf("listing the users of %s: %w", plugin, err)
		}
		_ = meta.EachListItem(of.list, func(item runtime.Object) error { // It fails only for what is not a list.
			if object := item.(client.Object); slices.Contains(pluginsOf(object), plugin) {
				users.Add(annotated.User{Kind: of.kind, Name: object.GetName()})
			}
			return nil
		})
	}
	return users, nil
}
