package fleet_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/cli"
)

// analysedStaging is the spec of a Placement whose first stage has the template "check", and some more fields.
func analysedStaging(stage, analysis string) string {
	return fmt.Sprintf(`{strategy: {stages: [{name: staging, labelSelector: {matchLabels: {env: staging}}, %s analysis: {%s templates: [{templateName: check}]}},
  {name: production, maxConcurrency: 100%%}]}}`, stage, analysis)
}

func (a *app) runsOn(cluster string) []v1alpha1.AnalysisRun {
	a.t.Helper()
	var runs v1alpha1.AnalysisRunList
	must(a.t, admin[cluster].List(a.t.Context(), &runs, client.InNamespace(a.name)))
	return runs.Items
}

func TestAStagesAnalysisPassesRejectsOrWaitsForAPerson(t *testing.T) {
	t.Parallel()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		_, _ = fmt.Fprintf(w, `{"rate": %s}`, map[string]string{"/good": "0.001", "/bad": "0.4", "/unsure": "0.03"}[request.URL.Path])
	}))
	defer server.Close()
	version := func(name string) string {
		return plain(name) + ours("AnalysisTemplate", "check", `args: [{name: server}], metrics: [{name: errors, interval: 1s,
  successCondition: "result < 0.01", failureCondition: "result > 0.1", provider: {web: {url: "{{args.server}}/`+name+`", jsonPath: "{$.rate}"}}}]`)
	}
	a := newApp(t, analysedStaging("soak: 2s,", fmt.Sprintf("args: [{name: server, value: %q}],", server.URL)))
	a.run("plan", "-f", file(t, "app.yaml", version("good")), "-n", a.name, "--placement", placementFile(t, a.spec)).exits(cli.ExitDone, "ANALYSIS", "2s    check")
	a.release(version("good")).exits(cli.ExitDone, "[analysis Successful]")
	a.run("status").exits(cli.ExitDone, "Successful; errors Successful (0.001)")

	a.release(version("bad")).exits(cli.ExitFailed, "failed on staging: The stage's analysis failed", "metric errors: 1 of 1 measurement failed (0.4)")
	a.runs("good", "good", "good")
	failed := a.runsOn(staging)[1]
	same(t, "the run that outlasts the rollback", failed.Status.Phase, v1alpha1.AnalysisFailed)
	a.run("why").exits(cli.ExitDone, fmt.Sprintf("kubectl describe analysisruns.slipway.dev %s -n %s --context staging", failed.Name, a.name))

	unsure := a.release(version("unsure"))
	a.reaches(v1alpha1.ReasonWaitingForJudgement, "met neither condition (0.03)")
	a.runs("unsure", "good", "good")
	a.run("why").exits(cli.ExitDone, "slipway promote "+a.name)
	a.run("promote", "--release", "3").exits(cli.ExitDone, "The analysis of stage staging is inconclusive on staging")
	unsure.exits(cli.ExitDone)
	a.runs("unsure", "unsure", "unsure")
	same(t, "the runs on a cluster of the other stage", len(a.runsOn(prodEU)), 0)

	a.run("remove", "--yes").exits(cli.ExitDone)
	same(t, "the runs after the removal", len(a.runsOn(staging)), 0)
}

func TestAStagesAnalysisRefusesWhatNeedsARollout(t *testing.T) {
	t.Parallel()
	a := newApp(t, analysedStaging("", "args: [{name: hash, valueFrom: {podTemplateHashValue: Latest}}],"))
	manifests := plain("v1") + ours("AnalysisTemplate", "check", `metrics: [{name: traffic, provider: {gateway: {}}}]`)
	a.release(manifests).exits(cli.ExitBadInput, "valueFrom needs a Rollout")
	a.spec = analysedStaging("", "")
	a.release(manifests).exits(cli.ExitFailed, `AnalysisTemplate check: metric "traffic": provider.gateway`, "a stage has no canary")
	a.runs("v1", nothing, nothing)
}

func TestAStagesAnalysisHasOnlyTheTenantsRights(t *testing.T) {
	t.Parallel()
	ctx, a := t.Context(), newApp(t, analysedStaging("", ""))
	a.tenant = newTenant(t, map[string]string{"env": "staging"})
	tenant := &v1alpha1.Tenant{}
	must(t, admin[hub].Get(ctx, client.ObjectKey{Name: a.tenant}, tenant))
	confined := tenant.DeepCopy()
	confined.Spec.ServiceAccount = v1alpha1.ServiceAccountReference{Namespace: a.name, Name: "releases"}
	must(t, admin[hub].Patch(ctx, confined, client.MergeFrom(tenant)))
	must(t, admin[staging].Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: a.name}}))
	grant := func(group, resource string) {
		meta := metav1.ObjectMeta{Namespace: a.name, Name: resource}
		must(t, admin[staging].Create(ctx, &rbacv1.Role{ObjectMeta: meta, Rules: []rbacv1.PolicyRule{{APIGroups: []string{group}, Resources: []string{resource}, Verbs: []string{"*"}}}}))
		must(t, admin[staging].Create(ctx, &rbacv1.RoleBinding{
			ObjectMeta: meta, RoleRef: rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "Role", Name: resource},
			Subjects: []rbacv1.Subject{{Kind: rbacv1.ServiceAccountKind, Namespace: a.name, Name: "releases"}},
		}))
	}
	grant("", "namespaces")
	grant("", "configmaps")
	grant(v1alpha1.Group, "analysistemplates")

	release := a.release(plain("v1") + ours("AnalysisTemplate", "check", `args: [{name: token, valueFrom: {secretKeyRef: {name: access, key: token}}}], `+jobMetric("exit=0")))
	for _, lacking := range []struct{ group, resource, message string }{
		{"", "secrets", "may not get secrets/access"}, {"batch", "jobs", "may not create jobs"}, {v1alpha1.Group, "analysisruns", `cannot create resource "analysisruns"`},
	} {
		a.reaches(v1alpha1.ReasonAnalysisNotStarted, lacking.message)
		same(t, "the runs without a right to "+lacking.resource, len(a.runsOn(staging)), 0)
		grant(lacking.group, lacking.resource)
	}
	release.exits(cli.ExitDone)
	if runs := a.runsOn(staging); len(runs) != 1 || !strings.Contains(runs[0].Status.Message, "metric smoke: 1 of 1 measurement passed") {
		t.Errorf("want one run whose Job has passed, got %+v", runs)
	}
}
