package sources

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/wiring"
	"github.com/slipway/slipway/internal/hub/sources/plan"
)

// accessController keeps each tenant's secrets namespace, and its owners' access to it. Its keys are the names of tenants.
func accessController(env wiring.Environment) wiring.Controller {
	// The label finds a binding whose Tenant is gone. The Tenants find a namespace that someone else created.
	ofSecretsNamespace := func(ctx context.Context, object client.Object, namespace string) ([]client.ObjectKey, error) {
		if !strings.HasPrefix(namespace, v1alpha1.SecretsNamespacePrefix) {
			return nil, nil
		} else if tenant := object.GetLabels()[v1alpha1.TenantLabel]; v1alpha1.SecretsNamespace(tenant) == namespace {
			return []client.ObjectKey{{Name: tenant}}, nil
		}
		var tenants v1alpha1.TenantList
		if err := env.API.List(ctx, &tenants, client.UnsafeDisableDeepCopy); err != nil {
			return nil, fmt.Errorf("listing Tenants: %w", err)
		}
		return slices.DeleteFunc(wiring.KeysOf(tenants.Items), func(key client.ObjectKey) bool { return v1alpha1.SecretsNamespace(key.Name) != namespace }), nil
	}
	return wiring.Controller{
		Name:       "source-secrets",
		Reconciler: wiring.Planned(env, observeAccess, plan.GrantAccess),
		Watches: []wiring.Watch{
			{Side: wiring.Hub, Kind: &v1alpha1.Tenant{}, Keys: wiring.Itself},
			{Side: wiring.Hub, Kind: &corev1.Namespace{}, Keys: func(ctx context.Context, namespace client.Object) ([]client.ObjectKey, error) {
				return ofSecretsNamespace(ctx, namespace, namespace.GetName())
			}},
			{Side: wiring.Hub, Kind: &rbacv1.RoleBinding{}, Keys: func(ctx context.Context, binding client.Object) ([]client.ObjectKey, error) {
				if binding.(*rbacv1.RoleBinding).RoleRef.Name == plan.OwnerRole {
					return []client.ObjectKey{{Name: binding.GetNamespace()}}, nil
				}
				return ofSecretsNamespace(ctx, binding, binding.GetNamespace())
			}},
		},
	}
}

func observeAccess(ctx context.Context, hub wiring.API, key client.ObjectKey) (plan.Access, error) {
	observed, namespace := plan.Access{Name: key.Name}, v1alpha1.SecretsNamespace(key.Name)
	var bindings rbacv1.RoleBindingList
	if err := hub.List(ctx, &bindings, client.InNamespace(key.Name), client.UnsafeDisableDeepCopy); err != nil {
		return observed, fmt.Errorf("listing the RoleBindings of %s: %w", key.Name, err)
	}
	observed.TenantBindings = bindings.Items
	var errs [3]error
	observed.Tenant, errs[0] = wiring.Find[v1alpha1.Tenant](ctx, hub, key)
	observed.Namespace, errs[1] = wiring.Find[corev1.Namespace](ctx, hub, client.ObjectKey{Name: namespace})
	observed.Binding, errs[2] = wiring.Find[rbacv1.RoleBinding](ctx, hub, client.ObjectKey{Namespace: namespace, Name: plan.SecretsRole})
	return observed, errors.Join(errs[:]...)
}
