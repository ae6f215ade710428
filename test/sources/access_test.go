package sources_test

import (
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/sandbox/folder"
	"github.com/slipway/slipway/internal/verify"
)

const password = "correct-horse-battery"

// person holds one of the ready-made roles in one tenant. Its client makes only dry runs.
type person struct {
	client.Client
	binding *rbacv1.RoleBinding
}

func newPerson(t *testing.T, tenant, role string) person {
	t.Helper()
	name := unique(role)
	binding := &rbacv1.RoleBinding{
		ObjectMeta: metav1.ObjectMeta{Namespace: tenant, Name: name},
		RoleRef:    rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "ClusterRole", Name: "slipway:" + role},
		Subjects:   []rbacv1.Subject{{APIGroup: rbacv1.GroupName, Kind: rbacv1.UserKind, Name: name}},
	}
	must(t, hub.Create(t.Context(), binding))
	config, err := fleet.Config("hub")
	must(t, err)
	config.Impersonate.UserName = name
	as, err := client.New(config, client.Options{Scheme: hub.Scheme(), Mapper: hub.RESTMapper(), DryRun: new(true)})
	must(t, err)
	eventually(t, func() error { return as.List(t.Context(), &v1alpha1.SourceList{}, client.InNamespace(tenant)) })
	return person{as, binding}
}

func requireForbidden(what string, err error) error {
	if !apierrors.IsForbidden(err) {
		return fmt.Errorf("%s is not forbidden, and gives the error %w", what, err)
	}
	return nil
}

// private returns a Source whose server requires a login, and its Placement.
func private(t *testing.T, tenant string) (*source, *app) {
	t.Helper()
	s := newSource(t, tenant, settings("1"))
	s.server.RequireLogin("git", password)
	s.create("secretRef: {name: login}").reaches(v1alpha1.ReasonSecretInvalid, "there is no Secret login in namespace "+v1alpha1.SecretsNamespace(tenant))
	s.secret("login", "username", "git", "password", password)
	a := s.follow()
	a.succeeds(1, "1")
	return s, a
}

func TestOnlyOwnersReadCredentialsAndChangeSources(t *testing.T) {
	t.Parallel()
	s, a := private(t, newTenant(t, true))
	ctx, login := t.Context(), client.ObjectKey{Namespace: v1alpha1.SecretsNamespace(s.tenant), Name: "login"}
	unverify := mergePatch(`{"spec": {"verify": null, "git": {"ref": {"branch": "mine"}}}}`)

	owner := newPerson(t, s.tenant, "owner")
	eventually(t, func() error { return owner.Get(ctx, login, &corev1.Secret{}) })
	must(t, owner.Patch(ctx, s.get(), unverify))
	for _, p := range []person{newPerson(t, s.tenant, "viewer"), newPerson(t, s.tenant, "approver"), newPerson(t, s.tenant, "releaser"), newPerson(t, newTenant(t, true), "owner")} {
		for what, err := range map[string]error{
			"reading the login":      p.Get(ctx, login, &corev1.Secret{}),
			"adding a key":           p.Create(ctx, &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: login.Namespace, Name: "signers"}}),
			"changing the Source":    p.Patch(ctx, s.get(), unverify),
			"forging a build":        p.Status().Patch(ctx, s.get(), mergePatch(`{"status": {"builds": null}}`)),
			"changing the path":      p.Patch(ctx, a.get(), mergePatch(`{"spec": {"source": {"files": {"path": "."}}}}`)),
			"releasing other things": p.Patch(ctx, a.get(), mergePatch(`{"spec": {"source": null, "content": {"digest": "sha256:%s"}}}`, strings.Repeat("0", 64))),
		} {
			must(t, requireForbidden(what+" as "+p.binding.Name, err))
		}
	}
	must(t, hub.Delete(ctx, owner.binding))
	eventually(t, func() error {
		return requireForbidden("reading as a former owner", owner.Get(ctx, login, &corev1.Secret{}))
	})

	// The default Tenant may select nearly any other object of the hub.
	selector := &app{t, v1alpha1.DefaultTenant, unique("selector")}
	create(t, `{apiVersion: slipway.dev/v1alpha1, kind: Placement, metadata: {namespace: %s, name: %s},
		spec: {resourceSelectors: [{group: "", version: v1, kind: Namespace, name: %s}]}}`, selector.tenant, selector.name, login.Namespace)
	selector.reaches(v1alpha1.ConditionReady, v1alpha1.ReasonInvalidSpec, "nothing of namespace "+login.Namespace+" is ever placed")
	verify.Error(t, "a Tenant of that namespace", hub.Create(ctx, manifest(t, `{apiVersion: slipway.dev/v1alpha1, kind: Tenant, metadata: {name: %s},
		spec: {clusterSelector: {}, serviceAccount: {namespace: a, name: a}}}`, login.Namespace)), "reserved")

	for _, component := range []folder.Component{folder.SlipwayHub, folder.SlipwayBuilder} {
		log, err := fleet.Log("hub", component)
		must(t, err)
		verify.Equal(t, "whether the password is in the log of "+string(component), strings.Contains(log, password), false)
	}
}

func TestAnotherTenantGetsNothingFromAPrivateRepository(t *testing.T) {
	t.Parallel()
	first, _ := private(t, newTenant(t, true))
	second := *first
	second.tenant = newTenant(t, false)
	connections := first.server.Connections()
	a := second.create("").follow()
	a.reaches(v1alpha1.ConditionReady, v1alpha1.ReasonAddressRefused, "allowPrivateSources")
	verify.Equal(t, "the connections of a tenant without allowPrivateSources", first.server.Connections()-connections, 0)

	must(t, hub.Patch(t.Context(), &v1alpha1.Tenant{ObjectMeta: metav1.ObjectMeta{Name: second.tenant}}, mergePatch(`{"spec": {"allowPrivateSources": true}}`)))
	a.reaches(v1alpha1.ConditionReady, v1alpha1.ReasonAuthenticationFailed, "")
	must(t, hub.Patch(t.Context(), second.get(), mergePatch(`{"spec": {"secretRef": {"name": "login"}}}`)))
	a.reaches(v1alpha1.ConditionReady, v1alpha1.ReasonSecretInvalid, v1alpha1.SecretsNamespace(second.tenant))
	verify.Equal(t, "what the second tenant has", second.get().Status.Digests(), nil)
}

func TestAnUnsignedCommitIsNotReleased(t *testing.T) {
	t.Parallel()
	s := newSource(t, v1alpha1.DefaultTenant, settings("0"))
	s.secret(s.name, "author.sshpub", string(s.repository.SignWithSSH()))
	s.repository.Commit("Signed", settings("1"))
	a := s.create("verify: {secretRef: {name: " + s.name + "}}, interval: 1s").follow()
	a.succeeds(1, "1")

	s.repository.Git("config", "commit.gpgSign", "false")
	s.repository.Commit("Unsigned", settings("2"))
	a.reaches(v1alpha1.ConditionReady, v1alpha1.ReasonVerificationFailed, "")
	s.repository.Git("config", "commit.gpgSign", "true")
	s.repository.Commit("Signed again", settings("3"))
	a.succeeds(2, "3")
}
