package convert_test

import (
	"fmt"
	"strings"
	"testing"
)

const emptyChart = "{apiVersion: v2, name: a, version: 1.0.0}"

func applicationSet(generator, source string) string {
	return fmt.Sprintf(`{apiVersion: argoproj.io/v1alpha1, kind: ApplicationSet, metadata: {name: shop}, spec: {generators: [{clusters: {%s}}], template: {metadata: {name: "shop-{{name}}"}, spec: {
 destination: {server: "{{server}}"}, syncPolicy: {automated: {prune: true, selfHeal: true}}, source: {repoURL: "https://git.example.com/git", %s}}}}}`, generator, source)
}

func TestALabelThatMayNotBeAStringIsReported(t *testing.T) {
	const generator = "selector: {matchExpressions: [{key: env, operator: In, values: [dev, prod]}, {key: ha, operator: In, values: ['false']}]}"
	for helm, isLost := range map[string]bool{
		`values: "a: {{metadata.labels.size}}"`:                                         true,
		`values: "a:\n- {{metadata.labels.ha}}"`:                                        true,
		`parameters: [{name: a, value: "{{metadata.labels.size}}"}]`:                    true,
		`values: "a: '{{metadata.labels.size}}'"`:                                       false,
		`values: "a: size-{{metadata.labels.size}}"`:                                    false,
		`values: "a: {{metadata.labels.env}}"`:                                          false,
		`valuesObject: {a: "{{metadata.labels.size}}"}`:                                 false,
		`parameters: [{name: a, value: "{{metadata.labels.size}}Gi"}]`:                  false,
		`parameters: [{name: a, value: "{{metadata.labels.size}}", forceString: true}]`: false,
	} {
		placements, findings := withCheckout(t, map[string]string{"chart/Chart.yaml": emptyChart}, applicationSet(generator, "path: chart, helm: {releaseName: shop, "+helm+"}"))
		if len(placements) != 1 || strings.Contains(findings, "lost ") != isLost || strings.Contains(findings, "is always a string here") != isLost {
			t.Errorf("%s: got %d Placements, and %s", helm, len(placements), findings)
		}
	}
}

func TestARootApplicationsPatchesReachItsApplications(t *testing.T) {
	files := map[string]string{
		"apps/kustomization.yaml": "{namePrefix: eu-, resources: [a.yaml, b.yaml]}", "apps/a.yaml": application("a", ""), "apps/b.yaml": application("b", ""),
		"a/a.yaml": settings, "b/a.yaml": settings, "prod/a.yaml": settings,
	}
	placements, findings := withCheckout(t, files, application("apps", `kustomize: {patches: [
 {target: {name: a}, patch: '- {op: replace, path: /spec/source/path, value: prod}'},
 {patch: '{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: b}, $patch: delete}'}]}`))
	hasSpecs(t, placements, "eu-a: {source: {name: git, files: {path: prod}}}")
	neverSays(t, findings, "lost ")

	_, findings = withCheckout(t, files, application("apps", "kustomize: {nameSuffix: -a, patches: [{target: {name: a}, patch: '- {op: add, path: /no/parent, value: hunter2}'}]}"))
	says(t, findings, "lost Application apps: spec.source.kustomize.nameSuffix is not carried: it was not applied", "lost Application apps: spec.source.kustomize.patches is not carried: it was not applied")
	neverSays(t, findings, "hunter2")
}

func TestAFoldersSourceFilesAreMergedOrReported(t *testing.T) {
	files := map[string]string{
		"a/Chart.yaml":                    emptyChart,
		"a/.argocd-source.yaml":           "{path: other, helm: {releaseName: shop, parameters: [{name: tag, value: v1}]}}",
		"a/.argocd-source-a.yaml":         "helm: {parameters: [{name: tag, value: v2}]}",
		"a/.argocd-source-unrelated.yaml": "helm: {releaseName: unrelated}",
		"b/kustomization.yaml":            "resources: [a.yaml]",
		"b/a.yaml":                        settings,
		"b/.argocd-source-b.yaml":         "kustomize: {images: ['web:2']}",
		"c/a.yaml":                        settings,
		"c/.argocd-source.yaml":           "[",
		"d/a.yaml":                        settings,
		"d/.argocd-source-shop-prod.yaml": "directory: {recurse: true}",
		"envs/dev/a.yaml":                 settings,
		"envs/dev/.argocd-source.yaml":    "directory: {recurse: true}",
	}
	placements, findings := withCheckout(t, files, application("a", "helm: {skipCrds: true}"), application("b", ""), application("c", ""))
	hasSpecs(t, placements, "shop: {source: {name: git, chart: {path: a, skipCRDs: true, set: [tag=v2]}}}")
	says(t, findings, "note Application a: a/.argocd-source-a.yaml is merged", "lost Application b: spec.source.kustomize.images", "c/.argocd-source.yaml cannot be read")
	neverSays(t, findings, "lost Application a")

	placements, _ = withCheckout(t, files, applicationSet("", "path: a"))
	hasSpecs(t, placements, "shop: {source: {name: git, chart: {path: a, set: [tag=v1]}}}")
	for folder, file := range map[string]string{"d": "d/.argocd-source-shop-prod.yaml", "'envs/{{metadata.labels.env}}'": "envs/dev/.argocd-source.yaml"} {
		placements, findings = withCheckout(t, files, applicationSet("", "path: "+folder))
		hasSpecs(t, placements, "{}")
		says(t, findings, "Argo CD merges "+file)
	}
}
