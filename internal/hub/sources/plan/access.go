package plan

import (
	"cmp"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/planning"
	"github.com/slipway/slipway/internal/hub/rbac"
)

const (
	// OwnerRole is the ClusterRole of a tenant's owners.
	OwnerRole = "slipway:owner"
	// SecretsRole is the ClusterRole that they get in the tenant's secrets namespace, and the name of its binding.
	SecretsRole = "slipway:source-secrets"
)

// Access is what decides who may use a tenant's secrets namespace. Each pointer is nil if there is no such object.
type Access struct {
	Name   string
	Tenant *v1alpha1.Tenant
	// TenantBindings are the RoleBindings in the tenant's own namespace.
	TenantBindings []rbacv1.RoleBinding
	Namespace      *corev1.Namespace
	Binding        *rbacv1.RoleBinding
}

// GrantAccess creates a tenant's secrets namespace, and gives the tenant's owners access to it. Deleting
// the Tenant ends that access, but keeps the namespace, since a lost key may not be replaceable.
func GrantAccess(observed Access, _ time.Time) (plan planning.Plan) {
	namespace, labels := v1alpha1.SecretsNamespace(observed.Name), map[string]string{v1alpha1.TenantLabel: observed.Name}
	owners := ownersOf(observed.TenantBindings)
	switch {
	case observed.Namespace == nil && observed.Tenant != nil:
		plan.Then(planning.Action{
			Verb: planning.Create, Object: &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: namespace, Labels: labels}},
			Reason: "The tenant's Sources keep their Secrets there",
		})
	case observed.Namespace == nil || observed.Namespace.DeletionTimestamp != nil:
	case observed.Tenant != nil && len(owners) > 0:
		plan.Then(rbac.EnsureBinding(observed.Binding, &rbacv1.RoleBinding{
			ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: SecretsRole, Labels: labels},
			RoleRef:    clusterRole(SecretsRole),
			Subjects:   owners,
		}, "The tenant's owners manage the Secrets of its Sources")...)
	case observed.Binding != nil:
		plan.Then(planning.Action{Verb: planning.Delete, Object: observed.Binding, Reason: "The tenant has no owners"})
	}
	return plan
}

// ownersOf returns the subjects that have OwnerRole, sorted.
func ownersOf(bindings []rbacv1.RoleBinding) (owners []rbacv1.Subject) {
	for _, binding := range bindings {
		if binding.RoleRef != clusterRole(OwnerRole) {
			continue
		}
		for _, subject := range binding.Subjects {
			if subject.Kind == rbacv1.ServiceAccountKind {
				subject.Namespace = cmp.Or(subject.Namespace, binding.Namespace)
			}
			owners = append(owners, subject)
		}
	}
	slices.SortFunc(owners, func(a, b rbacv1.Subject) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
	})
	return slices.Compact(owners)
}

func clusterRole(name string) rbacv1.RoleRef {
	return rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "ClusterRole", Name: name}
}
