package apply

import (
	"errors"
	"testing"
	"time"

	authorizationv1 "k8s.io/api/authorization/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
)

func TestTenantCanDoOnlyWhatItsAccountMay(t *testing.T) {
	t.Parallel()
	a := newApp(t)
	a.tenant = a.name
	account := v1alpha1.ServiceAccountReference{Namespace: a.namespace, Name: "deployer"}
	a.must(hub.Create(t.Context(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: a.tenant}}))
	a.must(hub.Create(t.Context(), &v1alpha1.Tenant{ObjectMeta: metav1.ObjectMeta{Name: a.tenant}, Spec: v1alpha1.TenantSpec{ServiceAccount: account}}))
	a.create(object("v1", "ServiceAccount", account.Name, ""), roleBinding("deployer", "admin"))
	a.eventually(func() error {
		review := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{
			User:               account.User(),
			ResourceAttributes: &authorizationv1.ResourceAttributes{Namespace: a.namespace, Verb: "patch", Resource: "configmaps"},
		}}
		if err := member.Create(t.Context(), review); err != nil || review.Status.Allowed {
			return err
		}
		return errors.New("the account's binding is not yet in force")
	})
	a.eventually(func() error {
		var tenant v1alpha1.Tenant
		if err := hub.Get(t.Context(), client.ObjectKey{Name: a.tenant}, &tenant); err != nil || tenant.Status.Clusters == 1 {
			return err
		}
		return errors.New("the hub has not yet seen the Tenant")
	})
	settings := configMap("settings", "colour: red")
	a.release(settings)

	for name, manifest := range map[string]string{
		"ConfigMap default/$NS":  withMetadata(configMap("$NS", ""), "namespace: default"),
		"ClusterRoleBinding $NS": change(roleBinding("$NS", "view"), "RoleBinding", "ClusterRoleBinding"),
		"RoleBinding $NS/more":   roleBinding("more", "cluster-admin"),
	} {
		a.says(a.releaseFails(settings, manifest), name, "forbidden", account.User(), "back on release 1")
		a.expectAbsent(manifest)
	}
	for _, request := range a.requests(time.Time{}) {
		if request.Impersonated != account.User() {
			t.Errorf("a request was not made as the tenant: %+v", request)
		}
	}

	// What it was never allowed to place is no leftover, and does not hold up a removal.
	work, err := a.work()
	a.must(err)
	if len(work.Status.Leftovers) > 0 {
		t.Errorf("objects that were never placed are left over: %+v", work.Status.Leftovers)
	}
	a.remove()
	a.expectAbsent(settings)
}
