package convert_test

import (
	"fmt"
	"testing"

	"github.com/slipway/slipway/internal/verify"
)

func TestFluxsOptionsOnAFoldersObjectsAreReported(t *testing.T) {
	files := map[string]string{}
	for name, metadata := range map[string]string{
		"once":     "annotations: {kustomize.toolkit.fluxcd.io/ssa: IfNotPresent}",
		"ignored":  "labels: {kustomize.toolkit.fluxcd.io/ssa: ignore}",
		"paused":   "annotations: {kustomize.toolkit.fluxcd.io/reconcile: disabled}",
		"forced":   "annotations: {kustomize.toolkit.fluxcd.io/force: Enabled}",
		"prepared": "annotations: {kustomize.toolkit.fluxcd.io/force: enabled, slipway.dev/recreate: 'true'}",
		"kept":     "annotations: {kustomize.toolkit.fluxcd.io/prune: disabled, kustomize.toolkit.fluxcd.io/ssa: Merge}",
	} {
		files["app/"+name+".yaml"] = fmt.Sprintf("{apiVersion: v1, kind: ConfigMap, metadata: {name: %s, %s}}", name, metadata)
	}
	_, findings := withCheckout(t, files, gitRepository, kustomization("app", "path: app, commonMetadata: {labels: {kustomize.toolkit.fluxcd.io/force: enabled}}"))
	const lost = "lost Kustomization flux/app: kustomize.toolkit.fluxcd.io/"
	says(t, findings, lost+"ssa: IfNotPresent of ConfigMap once", lost+"ssa: Ignore of ConfigMap ignored", lost+"reconcile: disabled of ConfigMap paused",
		lost+"force: enabled of ConfigMap forced", lost+"force: enabled of every object")
	neverSays(t, findings, "prepared", "kept")
}

func TestReplaceSetsAnAbsentKeyAsInKustomize(t *testing.T) {
	placements, findings := withCheckout(t, map[string]string{"app/a.yaml": settings}, gitRepository,
		kustomization("app", "path: app, patches: [{target: {kind: Pod}, patch: '[{op: replace, path: /spec/args/0/a, value: 1}, {op: replace, path: /spec/args/10, value: 2}]'}]"),
		kustomization("last", "path: app, patches: [{target: {kind: Pod}, patch: '[{op: remove, path: /spec/args/-1}]'}]"))
	hasSpecs(t, placements, `
app:
  source: {name: git, files: {path: app}}
  overrides: [{target: {kind: Pod}, jsonPatch: [{op: add, path: /spec/args/0/a, value: 1}, {op: replace, path: /spec/args/10, value: 2}]}]`)
	says(t, findings, "takes no negative index")
}

func helmRelease(name, spec string) string {
	return fmt.Sprintf("{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: %s, namespace: flux}, "+
		"spec: {chart: {spec: {chart: chart, sourceRef: {kind: GitRepository, name: git}}}, %s}}", name, spec)
}

func TestAKustomizationsPatchesReachItsHelmReleases(t *testing.T) {
	placements, findings := withCheckout(t, map[string]string{"app/inner/db.yaml": helmRelease("db", "values: {zones: [a]}") + "\n---\n" + settings, "chart/Chart.yaml": emptyChart},
		gitRepository, kustomization("app", `path: app, patches: [
 {target: {kind: HelmRelease}, patch: '{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: all}, spec: {values: {zones: [b]}}}'},
 {patch: '{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {a: b}}'}]`))
	hasSpecs(t, placements, `
app:
  source: {name: git, files: {path: app}}
  overrides: [{target: {group: "", kind: ConfigMap, name: settings}, mergePatch: {data: {a: b}}}, {target: {group: helm.toolkit.fluxcd.io, kind: HelmRelease}, delete: true}]
db: {source: {name: git, namespace: flux, chart: {path: chart, waitBeforeHooks: true, values: {zones: [b]}}}, dependsOn: [{placement: app}]}`)
	neverSays(t, findings, "lost ")
}

func TestImportAddsNoDependencyThatCouldDeadlock(t *testing.T) {
	placements, findings := withCheckout(t, map[string]string{
		"chart/Chart.yaml": emptyChart,
		"plain/a.yaml":     settings,
		"shop/db.yaml":     helmRelease("db", ""),
		"shop/web.yaml":    "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}}",
		"team/a.yaml":      settings,
		"team/one.yaml":    kustomization("one", "path: plain, dependsOn: [{name: team}]"),
		"team/two.yaml":    kustomization("two", "path: plain, dependsOn: [{name: team}, {name: middle}]"),
	}, gitRepository, kustomization("first", "path: plain"), kustomization("shop", "path: shop, dependsOn: [{name: first}]"),
		kustomization("team", "path: team"), kustomization("middle", "path: plain, dependsOn: [{name: team}]"))
	got := map[string]string{}
	for name, spec := range placements {
		for _, dependency := range spec.DependsOn {
			got[name] += " " + dependency.Placement
		}
	}
	verify.Equal(t, "the dependencies", got, map[string]string{"shop": " first", "db": " first", "one": " team", "middle": " one team", "two": " middle team"})
	says(t, findings, "note HelmRelease flux/db: import adds first to", "flux/middle: import adds one to", "flux/middle: it does not wait for two")
}

func TestWhatAPlacementDoesBeyondAHelmReleaseIsSaidOnce(t *testing.T) {
	files := map[string]string{"chart/Chart.yaml": emptyChart}
	_, findings := withCheckout(t, files, gitRepository, helmRelease("a", ""), helmRelease("b", "upgrade: {crds: Create}"))
	says(t, findings, "note HelmRelease flux/a: Flux repairs no drift", "note HelmRelease flux/a: Flux updates no CRDs")
	neverSays(t, findings, "flux/b: Flux", "lost ")

	_, findings = withCheckout(t, files, gitRepository, helmRelease("a", "driftDetection: {mode: enabled}, upgrade: {crds: CreateReplace}"),
		helmRelease("b", "driftDetection: {mode: enabled}, install: {crds: Skip}, upgrade: {crds: CreateReplace}"))
	says(t, findings, "lost HelmRelease flux/b: spec.upgrade.crds is not carried")
	neverSays(t, findings, "Flux repairs", "Flux updates", "lost HelmRelease flux/a")
}
