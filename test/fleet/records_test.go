package fleet_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/cli"
	"github.com/slipway/slipway/internal/sandbox"
	"github.com/slipway/slipway/internal/verify"
)

// newRestorer may create and change Slipway's objects in a tenant, and has the verb restore on them.
func newRestorer(t *testing.T, tenant string) person {
	t.Helper()
	role := unique("restorer")
	must(t, admin[hub].Create(t.Context(), &rbacv1.ClusterRole{
		ObjectMeta: metav1.ObjectMeta{Name: "slipway:" + role},
		Rules:      []rbacv1.PolicyRule{{APIGroups: []string{v1alpha1.Group}, Resources: []string{"*"}, Verbs: []string{"list", "create", "patch", "restore"}}},
	}))
	return newPerson(t, tenant, role)
}

func newFreeze(tenant string, by v1alpha1.Username) *v1alpha1.Freeze {
	return &v1alpha1.Freeze{
		ObjectMeta: metav1.ObjectMeta{Namespace: tenant, Name: unique("freeze")},
		Spec:       v1alpha1.FreezeSpec{Until: metav1.NewTime(time.Now().Add(time.Hour)), Reason: "year end", By: by},
	}
}

// signedByAlice creates an object of each kind, with her name wherever one can be.
// The hub acts on none: the namespace has no Tenant, and the Release no Placement in its name.
func signedByAlice(t *testing.T) (placement *v1alpha1.Placement, release *v1alpha1.Release, approval *v1alpha1.Approval, freeze *v1alpha1.Freeze) {
	t.Helper()
	namespace := unique("records")
	must(t, admin[hub].Create(t.Context(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: namespace}}))
	content := fmt.Sprintf(`{digest: "sha256:%064d", revision: one, by: alice}`, 0)
	placement = new(verify.YAML[v1alpha1.Placement](t, `{metadata: {name: shop}, spec: {content: `+content+`}}`))
	release = new(verify.YAML[v1alpha1.Release](t, `{metadata: {name: other}, spec: {number: 2, placementGeneration: 1, content: `+content+`,
		attempt: 1, attemptBy: alice, hold: true, holdBy: alice, abort: {attempt: 1, by: alice}, rollback: {attempt: 1, to: 1, by: alice}, promote: {attempt: 1, by: alice}}}`))
	approval = new(verify.YAML[v1alpha1.Approval](t, `{metadata: {name: approval}, spec: {placement: other, release: {number: 2, uid: u, attempt: 1}, stage: all, by: alice}}`))
	freeze = newFreeze(namespace, "alice")
	for _, object := range []client.Object{placement, release, approval, freeze} {
		object.SetNamespace(namespace)
		must(t, admin[hub].Create(t.Context(), object))
	}
	must(t, admin[hub].Status().Patch(t.Context(), release, mergePatch(`{"status":{"rejection":{"message":"so that it can be retried"}}}`)))
	return placement, release, approval, freeze
}

// answers checks that a request was accepted, or if words are given, that it was forbidden with them.
func answers(t *testing.T, what string, err error, words string) {
	t.Helper()
	if words == "" && err != nil || words != "" && (!apierrors.IsForbidden(err) || !strings.Contains(err.Error(), words)) {
		t.Errorf("%s: got %v, want %q", what, err, words)
	}
}

func TestNobodyWritesAnothersName(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	placement, release, approval, freeze := signedByAlice(t)
	tenant := placement.Namespace
	releaser, approver, owner, restorer := newPerson(t, tenant, "releaser"), newPerson(t, tenant, "approver"), newPerson(t, tenant, "owner"), newRestorer(t, tenant)
	administrator := person{Client: client.NewDryRunClient(admin[hub]), name: sandbox.AdminUser}
	patch := func(who person, object client.Object, spec string) error {
		return who.Patch(ctx, object.DeepCopyObject().(client.Object), mergePatch(`{"spec":`+spec+`}`))
	}

	// In each shape, the first %s is a change and the second a name.
	for path, c := range map[string]struct {
		who           person
		object        client.Object
		shape, change string
	}{
		"spec.content.by":  {releaser, placement, `{"content":{%s"by":%s}}`, `"revision":"two",`},
		"spec.abort.by":    {releaser, release, `{"abort":{%s"by":%s}}`, `"attempt":2,`},
		"spec.rollback.by": {releaser, release, `{"rollback":{%s"by":%s}}`, `"serial":1,`},
		"spec.promote.by":  {releaser, release, `{"promote":{%s"by":%s}}`, `"full":true,`},
		"spec.attemptBy":   {releaser, release, `{%s"attemptBy":%s}`, `"attempt":2,`},
		"spec.holdBy":      {releaser, release, `{%s"holdBy":%s}`, `"hold":null,`},
		"spec.by":          {approver, freeze, `{%s"by":%s}`, `"reason":"sale",`},
	} {
		for _, who := range []person{c.who, administrator} {
			for _, try := range []struct{ change, name, refusal string }{
				{c.change, `"` + who.name + `"`, ""},
				{c.change, "null", ""},
				{"", `"alice"`, ""},
				{c.change, `"alice"`, path + " would name alice for a change that " + who.name + " makes"},
				{"", `"carol"`, path + " would name carol"},
				{"", "null", path + " cannot be removed by itself"},
				{"", `""`, path + " cannot be removed by itself"},
			} {
				spec := fmt.Sprintf(c.shape, try.change, try.name)
				answers(t, who.name+" patches "+spec, patch(who, c.object, spec), try.refusal)
				answers(t, "a restorer patches "+spec, patch(restorer, c.object, spec), "")
			}
		}
	}
	answers(t, "removing a field and keeping the name", patch(releaser, placement, `{"content":{"revision":null}}`), "would name alice")
	answers(t, "configuring a Placement", patch(owner, placement, `{"suspend":true}`), "")
	answers(t, "configuring it with a client that drops the name", patch(owner, placement, `{"suspend":true,"content":{"by":null}}`), "")
	answers(t, "withdrawing a whole command", patch(releaser, release, `{"promote":null}`), "")

	create := func(who person, object client.Object) error {
		object = object.DeepCopyObject().(client.Object)
		object.SetName("copy")
		object.SetResourceVersion("")
		return who.Create(ctx, object)
	}
	answers(t, "copying a Placement", create(owner, placement), "spec.content.by would name alice")
	answers(t, "copying a Freeze", create(approver, freeze), "spec.by would name alice")
	answers(t, "copying an Approval", create(approver, approval), "spec.by would name alice")
	for _, object := range []client.Object{placement, release, approval, freeze} {
		answers(t, fmt.Sprintf("restoring a %T", object), errors.Join(create(restorer, object), create(administrator, object)), "")
	}
	for _, approval.Spec.By = range []v1alpha1.Username{"", v1alpha1.Username(approver.name)} {
		answers(t, "approving", create(approver, approval), "")
	}

	must(t, admin[hub].Create(ctx, &rbacv1.ClusterRole{
		ObjectMeta: metav1.ObjectMeta{Name: "slipway:" + tenant},
		Rules:      []rbacv1.PolicyRule{{APIGroups: []string{v1alpha1.Group}, Resources: []string{"*"}, Verbs: []string{"list", "create"}}},
	}))
	answers(t, "copying a Release", create(newPerson(t, tenant, tenant), release), "spec.content.by would name alice")
}

// hasEvents waits for an Event about an object with each reason and words, given as "Reason: words". There must be only one of each.
func hasEvents(t *testing.T, tenant, name string, want ...string) {
	t.Helper()
	eventually(t, func() error {
		var events corev1.EventList
		if err := admin[hub].List(t.Context(), &events, client.InNamespace(tenant), client.MatchingFields{"involvedObject.name": name}); err != nil {
			return err
		}
		var got []string
		for _, event := range events.Items {
			got = append(got, event.Reason+": "+event.Message)
		}
		for _, wanted := range want {
			reason, words, _ := strings.Cut(wanted, ": ")
			if len(slices.DeleteFunc(slices.Clone(got), func(event string) bool {
				return !strings.HasPrefix(event, reason+": ") || !strings.Contains(event, words)
			})) != 1 {
				return fmt.Errorf("want one Event %q, got %q", wanted, got)
			}
		}
		return nil
	})
}

func TestOnlyAnApproverPassesAFreezeAndTheEventsSayWho(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	a := newApp(t, allAtOnce)
	a.tenant = newTenant(t, map[string]string{"env": "staging"})
	releaser, approver := newPerson(t, a.tenant, "releaser"), newPerson(t, a.tenant, "approver")
	a.on("v1")

	freeze := &v1alpha1.Freeze{ObjectMeta: metav1.ObjectMeta{Namespace: a.tenant, Name: "year-end"}}
	until := "--until=" + time.Now().Add(time.Hour).UTC().Format(time.RFC3339)
	slipway(t, "freeze", freeze.Name, "--tenant", a.tenant, until, "--reason=year end", approver.flag).exits(cli.ExitDone)
	a.release(plain("v2"), releaser.flag, "--wait=false").exits(cli.ExitDone)
	a.reaches(v1alpha1.ReasonFrozen, freeze.Name)
	hasEvents(t, a.tenant, a.name, "Waiting: "+freeze.Name)
	forbidden(t, "a releaser", map[string]error{
		"create a Freeze":  releaser.Create(ctx, newFreeze(a.tenant, "")),
		"shorten a Freeze": releaser.Patch(ctx, freeze, mergePatch(`{"spec":{"until":"2020-01-01T00:00:00Z","by":null}}`)),
		"delete a Freeze":  releaser.Delete(ctx, freeze),
	})
	a.run("approve", "--freeze", freeze.Name, "--reason=haste", "--release=2", releaser.flag).exits(cli.ExitFailed, "forbidden")
	a.runs("v1", nothing, nothing)

	a.run("approve", "--freeze", freeze.Name, "--reason=fixes the checkout", "--release=2", approver.flag).exits(cli.ExitDone)
	a.reaches(v1alpha1.ReasonSucceeded, "Release 2")
	a.run("rollback", releaser.flag).exits(cli.ExitDone)
	a.run("resume").exits(cli.ExitDone)
	hasEvents(t, a.tenant, freeze.Name, "Frozen: created by "+approver.name)
	hasEvents(t, a.tenant, a.name,
		"Started: Release 2 started, released by "+releaser.name,
		"Approved: pass Freeze year-end by "+approver.name+": fixes the checkout",
		"RollbackRequested: release 1 by "+releaser.name,
		"Resumed: by "+sandbox.AdminUser,
	)
	must(t, admin[hub].Patch(ctx, freeze, mergePatch(`{"spec":{"reason":"sale","by":"`+sandbox.AdminUser+`"}}`)))
	hasEvents(t, a.tenant, freeze.Name, "Frozen: changed by "+sandbox.AdminUser)
	slipway(t, "unfreeze", freeze.Name, "--tenant", a.tenant, approver.flag).exits(cli.ExitDone)
}
