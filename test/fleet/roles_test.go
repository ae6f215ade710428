package fleet_test

import (
	"errors"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/cli"
	"github.com/slipway/slipway/internal/controller/wiring"
)

// person holds one of the ready-made roles in one tenant. Its client makes only dry runs.
type person struct {
	client.Client
	// flag makes a command theirs.
	flag string
	name string
}

func newPerson(t *testing.T, tenant, role string) person {
	t.Helper()
	name := unique(role)
	must(t, admin[hub].Create(t.Context(), &rbacv1.RoleBinding{
		ObjectMeta: metav1.ObjectMeta{Namespace: tenant, Name: name},
		RoleRef:    rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "ClusterRole", Name: "slipway:" + role},
		Subjects:   []rbacv1.Subject{{APIGroup: rbacv1.GroupName, Kind: rbacv1.UserKind, Name: name}},
	}))
	kubeconfig := kubeconfigOf(t, name)
	config, err := clientcmd.BuildConfigFromFlags("", kubeconfig)
	must(t, err)
	config.QPS = -1
	as, err := client.New(config, client.Options{Scheme: wiring.NewScheme(), Mapper: admin[hub].RESTMapper(), DryRun: new(true)})
	must(t, err)
	eventually(t, func() error { return as.List(t.Context(), &v1alpha1.PlacementList{}, client.InNamespace(tenant)) })
	return person{as, "--kubeconfig=" + kubeconfig, name}
}

// kubeconfigOf writes a kubeconfig that acts on the hub as a user, and returns its path.
func kubeconfigOf(t *testing.T, user string) string {
	t.Helper()
	kubeconfig, err := clientcmd.LoadFromFile(fleet.Kubeconfig())
	must(t, err)
	kubeconfig.AuthInfos[hub].Impersonate = user
	text, err := clientcmd.Write(*kubeconfig)
	must(t, err)
	return file(t, "kubeconfig", string(text))
}

// asAgent is a client of the hub with a member's credential.
func asAgent(t *testing.T, member string) client.Client {
	t.Helper()
	config, err := clientcmd.BuildConfigFromFlags("", fleet.ClusterDir(member).HubKubeconfig())
	must(t, err)
	agent, err := client.New(config, client.Options{Scheme: wiring.NewScheme()})
	must(t, err)
	return agent
}

func mergePatch(text string) client.Patch { return client.RawPatch(types.MergePatchType, []byte(text)) }

func forbidden(t *testing.T, who string, attempts map[string]error) {
	t.Helper()
	for what, err := range attempts {
		if !apierrors.IsForbidden(err) {
			t.Errorf("%s tried to %s, and got %v, want Forbidden", who, what, err)
		}
	}
}

func TestEachRoleReachesOnlyItsOwn(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	a := newApp(t, allAtOnce)
	a.tenant = newTenant(t, map[string]string{"env": "staging"})
	people := map[string]person{}
	for _, role := range []string{"viewer", "approver", "releaser", "owner"} {
		people[role] = newPerson(t, a.tenant, role)
	}
	releaser, owner := people["releaser"], people["owner"]
	in := func(name string) metav1.ObjectMeta { return metav1.ObjectMeta{Namespace: a.tenant, Name: name} }
	release := func() *v1alpha1.Release { return &v1alpha1.Release{ObjectMeta: in(a.name + "-3")} }

	a.release(plain("v1"), releaser.flag).exits(cli.ExitFailed, "forbidden")
	a.release(plain("v1"), owner.flag).exits(cli.ExitDone)
	a.release(plain("v2"), releaser.flag).exits(cli.ExitDone)
	a.run("rollback", releaser.flag).exits(cli.ExitDone)
	a.run("resume", releaser.flag).exits(cli.ExitDone)
	a.runs("v1", nothing, nothing)

	a.spec = `{strategy: {stages: [{name: all, approval: Required}]}}`
	a.release(plain("v3"), owner.flag, "--wait=false").exits(cli.ExitDone)
	a.reaches(v1alpha1.ReasonWaitingForApproval, "")
	for _, role := range []string{"viewer", "releaser", "owner"} {
		a.run("approve", "all", "--release=3", people[role].flag).exits(cli.ExitFailed, "forbidden")
	}
	a.release(plain("v4"), releaser.flag, "--expedite=haste").exits(cli.ExitFailed, "forbidden")
	a.run("approve", "all", "--release=3", people["approver"].flag).exits(cli.ExitDone)
	a.reaches(v1alpha1.ReasonSucceeded, "")

	a.spec = allAtOnce
	a.release(plain("v4"), releaser.flag).exits(cli.ExitFailed, "a releaser may change only spec.content, and not spec.strategy")
	a.run("remove", "--yes", releaser.flag).exits(cli.ExitFailed, "forbidden")
	for _, patch := range []string{
		`{"spec":{"strategy":null}}`,
		`{"spec":{"strategy":{"onFailure":"Halt"}}}`,
		`{"spec":{"strategy":{"stages":[{"name":"all"}]}}}`,
		`{"spec":{"deletionPolicy":"Delete"}}`,
		`{"spec":{"suspend":true}}`,
		`{"spec":{"content":null,"resourceSelectors":[{"group":"","version":"v1","kind":"Secret"}]}}`,
		`{"metadata":{"finalizers":null}}`,
		`{"metadata":{"labels":{"team":"other"}}}`,
		`{"metadata":{"ownerReferences":[{"apiVersion":"v1","kind":"ConfigMap","name":"gone","uid":"1"}]}}`,
	} {
		forbidden(t, "a releaser", map[string]error{"patch " + patch: releaser.Patch(ctx, a.placement(), mergePatch(patch))})
		must(t, owner.Patch(ctx, a.placement(), mergePatch(patch)))
	}
	token := &corev1.Secret{ObjectMeta: in("slipway-content-token"), Type: corev1.SecretTypeServiceAccountToken}
	token.Annotations = map[string]string{corev1.ServiceAccountNameKey: "default"}
	forbidden(t, "a releaser", map[string]error{
		"remove through a Release": releaser.Patch(ctx, release(), mergePatch(`{"spec":{"remove":"Delete"}}`)),
		"get an account's token":   releaser.Create(ctx, token),
	})

	for _, role := range []string{"viewer", "approver"} {
		a.run("status", people[role].flag).exits(cli.ExitDone, "Succeeded")
		a.run("history", people[role].flag).exits(cli.ExitDone)
		forbidden(t, role, map[string]error{
			"read content":   people[role].List(ctx, &corev1.SecretList{}, client.InNamespace(a.tenant)),
			"change content": people[role].Patch(ctx, a.placement(), mergePatch(`{"spec":{"content":{"adopt":true}}}`)),
			"give a command": people[role].Patch(ctx, release(), mergePatch(`{"spec":{"hold":true}}`)),
		})
	}
	for role, p := range people {
		work := a.work(staging)
		forbidden(t, role, map[string]error{
			"see another tenant":        p.List(ctx, &v1alpha1.PlacementList{}, client.InNamespace(v1alpha1.DefaultTenant)),
			"read another's content":    p.List(ctx, &corev1.SecretList{}, client.InNamespace(v1alpha1.DefaultTenant)),
			"widen the Tenant":          p.Patch(ctx, &v1alpha1.Tenant{ObjectMeta: metav1.ObjectMeta{Name: a.tenant}}, mergePatch(`{"spec":{"clusterSelector":{"matchLabels":null}}}`)),
			"relabel a cluster":         p.Patch(ctx, &v1alpha1.MemberCluster{ObjectMeta: metav1.ObjectMeta{Name: prodEU}}, mergePatch(`{"metadata":{"labels":{"env":"staging"}}}`)),
			"write a Work directly":     p.Update(ctx, work.DeepCopy()),
			"report for a cluster":      p.Status().Update(ctx, work.DeepCopy()),
			"rewrite a release's state": p.Status().Patch(ctx, release(), mergePatch(`{"status":{"phase":"Succeeded"}}`)),
		})
	}
}

func TestJoinRefusesBadInputAndChangesNothing(t *testing.T) {
	t.Parallel()
	const reachable = "--hub-server=https://hub.test"
	for line, words := range map[string]string{
		"join Far --print": "cannot be the name of a cluster",
		"join far":         "either name the member",
		"join far --print --member-context staging":           "either name the member",
		"join far --member-context nowhere":                   "nowhere",
		"join far --print":                                    "where no pod can reach it",
		"join far --print --hub-server=http://hub.test":       "must be an https URL",
		"join far --print --credential-lifetime=1y":           "credential-lifetime",
		"join far --print --credential-lifetime=1m":           "must be from 10m",
		"join far --print --label a=b/c":                      "--label",
		"join far --print --image=UPPER":                      "--image",
		"join far --print --credential-only --image=a":        "no meaning",
		"join far --print " + reachable:                       "name it with --image",
		"join far --print --hub-ca=main_test.go " + reachable: "not a certificate",
		"join staging --member-context prod-eu " + reachable:  "another cluster is reporting as staging",
		"leave far":                 "there is no cluster",
		"leave staging --uninstall": "needs --member-context",
	} {
		slipway(t, strings.Fields(line)...).exits(cli.ExitBadInput, words)
	}
	if err := admin[hub].Get(t.Context(), client.ObjectKey{Name: "far"}, &v1alpha1.MemberCluster{}); !apierrors.IsNotFound(err) {
		t.Error(errors.Join(errors.New("a refused join registered its cluster"), err))
	}
}
