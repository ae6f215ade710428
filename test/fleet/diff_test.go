package fleet_test

import (
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/cli"
	"github.com/slipway/slipway/internal/placement/diff"
	"github.com/slipway/slipway/internal/verify"
)

func TestAnApproverSeesWhatTheyApprove(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	a := newApp(t, `{overrides: [{target: {name: settings}, mergePatch: {data: {site: "${cluster.name}"}}}],
		strategy: {stages: [`+stagingStage+`, {name: production, approval: Required, maxConcurrency: 100%}]}}`)
	a.tenant = newTenant(t, nil)
	approver, viewer, releaser := newPerson(t, a.tenant, "approver"), newPerson(t, a.tenant, "viewer"), newPerson(t, a.tenant, "releaser")
	release := func(version string) {
		a.release(plain(version)+passwordSecret("password-"+version)+configMap("copy", "password-"+version), "--wait=false").exits(cli.ExitDone)
	}
	release("v1")
	a.reaches(v1alpha1.ReasonWaitingForApproval, "")
	var requests v1alpha1.DiffRequestList
	must(t, admin[hub].List(ctx, &requests, client.InNamespace(a.tenant)))
	verify.Equal(t, "requests before anyone has asked", len(requests.Items), 0)
	a.run("approve", "production", "--release=1", approver.flag).exits(cli.ExitDone, "3 to create")
	a.reaches(v1alpha1.ReasonSucceeded, "")
	release("v2")
	a.reaches(v1alpha1.ReasonWaitingForApproval, "")

	shown := a.run("diff", approver.flag).exits(cli.ExitDone).said()
	must(t, inOrder(shown, "in stage production, compared with release 1", "prod-eu: 3 to change", "site: prod-eu", "-   version: v1", "+   version: v2", "(hidden, changed)", "prod-us"))
	keepsSecrets(t, shown, "password-v1", "password-v2")
	result := decode[diff.Diff](a.run("diff", "--release=1", "--from=2", "--stage=staging", "-o", "json", approver.flag).exits(cli.ExitDone))
	verify.Equal(t, "the clusters", result.Groups[0].Clusters, []string{staging})
	a.run("diff", "--stage=prod", approver.flag).exits(cli.ExitBadInput, "its stages are: staging, production")
	keepsSecrets(t, a.dashboard(approver.flag).shows("placements/"+a.name+"/diff?from=0&to=1", "version: v1", "(hidden)"), "password-v1")

	a.run("diff", releaser.flag).exits(cli.ExitDone, "+   version: password-v2")
	a.run("diff", viewer.flag).exits(cli.ExitFailed, "needs an approver's or a releaser's rights")
	must(t, admin[hub].List(ctx, &requests, client.InNamespace(a.tenant)))
	request := &requests.Items[0]
	for role, p := range map[string]person{"a viewer": viewer, "a releaser": releaser} {
		forbidden(t, role, map[string]error{
			"read an answer": p.Get(ctx, client.ObjectKeyFromObject(request), &v1alpha1.DiffRequest{}),
			"make a request": p.Create(ctx, &v1alpha1.DiffRequest{ObjectMeta: metav1.ObjectMeta{Namespace: a.tenant, Name: "mine"}, Spec: request.Spec}),
		})
	}
	for role, p := range map[string]person{"an approver": approver, "a releaser": releaser} {
		forbidden(t, role, map[string]error{"forge an answer": p.Status().Update(ctx, request.DeepCopy())})
	}

	asked := slipwayReading(t, "y\n", "approve", a.name, "production", "--tenant", a.tenant, approver.flag).exits(cli.ExitDone).said()
	must(t, inOrder(asked, "0 to create, 3 to change, 0 to prune", "Change ConfigMap "+a.name+"/settings", "[y/N]", "Approved"))
	a.reaches(v1alpha1.ReasonSucceeded, "Release 2")
}
