package convert_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/convert"
	"github.com/slipway/slipway/internal/verify"
)

const (
	settings      = "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}"
	gitRepository = "{apiVersion: source.toolkit.fluxcd.io/v1, kind: GitRepository, metadata: {name: git, namespace: flux}, spec: {url: 'https://git.example.com/a'}}"
)

func filesOf(files map[string]string) fstest.MapFS {
	checkout := fstest.MapFS{}
	for name, text := range files {
		checkout[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return checkout
}

// withCheckout returns the Placements by name, and all findings as text.
func withCheckout(t *testing.T, files map[string]string, documents ...string) (map[string]v1alpha1.PlacementSpec, string) {
	t.Helper()
	return withCheckouts(t, convert.Checkouts{"": {Files: filesOf(files)}}, documents...)
}

func withCheckouts(t *testing.T, checkouts convert.Checkouts, documents ...string) (map[string]v1alpha1.PlacementSpec, string) {
	t.Helper()
	c, err := converter()
	verify.NoError(t, err)
	result, err := c.Convert(t.Context(), parse(t, []byte(strings.Join(documents, "\n---\n"))), "slipway", checkouts)
	verify.NoError(t, err)
	placements := map[string]v1alpha1.PlacementSpec{}
	for _, document := range parse(t, result.YAML) {
		if kind := document.Object.GetKind(); kind == "Placement" {
			placements[document.Object.GetName()] = verify.YAML[v1alpha1.Placement](t, string(document.Text)).Spec
		} else if kind != "Source" {
			t.Errorf("the output has a %s", kind)
		}
	}
	var findings strings.Builder
	for _, finding := range result.Findings {
		findings.WriteString(map[bool]string{true: "lost ", false: "note "}[finding.Lost] + finding.Object + ": " + finding.Message + "\n")
	}
	return placements, findings.String()
}

func hasSpecs(t *testing.T, got map[string]v1alpha1.PlacementSpec, want string) {
	t.Helper()
	verify.Equal(t, "the Placements", got, verify.YAML[map[string]v1alpha1.PlacementSpec](t, want))
}

func says(t *testing.T, findings string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(findings, want) {
			t.Errorf("no finding has %q: %s", want, findings)
		}
	}
}

func neverSays(t *testing.T, findings string, unwanted ...string) {
	t.Helper()
	for _, text := range unwanted {
		if strings.Contains(findings, text) {
			t.Errorf("a finding has %q: %s", text, findings)
		}
	}
}

func kustomization(name, spec string) string {
	return fmt.Sprintf("{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: %s, namespace: flux}, spec: {prune: true, sourceRef: {kind: GitRepository, name: git}, %s}}", name, spec)
}

func TestFluxObjectsInAKustomizationsFolderAreConvertedInOrder(t *testing.T) {
	release := "{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: db}, spec: {install: {disableWait: true}, chart: {spec: {chart: chart, sourceRef: {kind: GitRepository, name: git, namespace: flux}}}}}"
	placements, findings := withCheckout(t, map[string]string{
		"cluster/all.yaml":        kustomization("root", "path: cluster") + "\n---\n" + kustomization("db", "path: db") + "\n---\n" + kustomization("app", "path: ./app, dependsOn: [{name: db}]"),
		"db/kustomization.yaml":   "{namespace: data, resources: [release.yaml, settings.yaml]}",
		"db/release.yaml":         release,
		"db/settings.yaml":        settings,
		"chart/Chart.yaml":        "{apiVersion: v2, name: db, version: 1.0.0}",
		"app/inner/settings.yaml": settings,
	}, gitRepository, kustomization("root", "path: cluster"), settings)
	hasSpecs(t, placements, `
db-2: {source: {name: git, kustomize: {path: db}}, overrides: [{target: {group: helm.toolkit.fluxcd.io, kind: HelmRelease}, delete: true}]}
db: {source: {name: git, namespace: data, chart: {path: chart}}, dependsOn: [{placement: db-2}]}
app: {source: {name: git, files: {path: app}}, dependsOn: [{placement: db}, {placement: db-2}]}`)
	says(t, findings, "flux/root: its folder holds only", "later changes to them have no effect", "ConfigMap settings: this and the file's other ordinary objects are left out")
}

func TestAGeneratedArtifactIsAFolderOfItsRepository(t *testing.T) {
	const generator = `{apiVersion: source.extensions.fluxcd.io/v1beta1, kind: ArtifactGenerator, metadata: {name: a, namespace: flux}, spec: {sources: [{alias: r, kind: GitRepository, name: git}], artifacts: [
 {name: kept, copy: [{from: "@r/apps/base/**", to: "@artifact/base/"}, {from: "@r/apps/prod/**", to: "@artifact/prod/"}]},
 {name: moved, copy: [{from: "@r/apps/base/**", to: "@artifact/base/"}, {from: "@r/other/**", to: "@artifact/prod/"}]}]}}`
	using := func(name string) string {
		return strings.Replace(kustomization(name, "path: ./prod"), "GitRepository, name: git", "ExternalArtifact, name: "+name, 1)
	}
	placements, findings := withCheckout(t, map[string]string{"apps/prod/settings.yaml": settings}, gitRepository, generator, using("kept"), using("moved"))
	hasSpecs(t, placements, "kept: {source: {name: git, files: {path: apps/prod}}}")
	says(t, findings, "flux/moved: spec.sourceRef is not carried")
}

func application(name, source string) string {
	return fmt.Sprintf("{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: %s}, spec: {destination: {name: in-cluster}, syncPolicy: {automated: {prune: true, selfHeal: true}}, "+
		"source: {repoURL: 'https://git.example.com/git', path: %[1]s, %s}}}", name, source)
}

func TestAnApplicationsFolderDecidesHowItIsBuilt(t *testing.T) {
	encrypted, err := os.ReadFile("../source/sops/testdata/encrypted/secrets.yaml")
	verify.NoError(t, err)
	files := map[string]string{
		"plain/a.yaml": settings, "plain/secrets.yaml": string(encrypted), "chart/Chart.yaml": "{apiVersion: v2, name: a, version: 1.0.0}",
		"overlay/kustomization.yaml": "resources: [a.yaml]", "overlay/a.yaml": settings,
		"deep/inner/a.yaml": settings, "jsonnet/a.jsonnet": "{}", "remote/kustomization.yaml": "resources: ['https://git.invalid/a']",
		"mixed/inner/kustomization.yaml": "resources: [a.yaml]", "mixed/inner/a.yaml": settings,
		"needy/Chart.yaml": "{apiVersion: v2, name: a, version: 1.0.0, dependencies: [{name: db, repository: 'https://charts.invalid'}]}",
		"apps/mixed.yaml":  application("mixed", "directory: {recurse: true}"),
	}
	for _, name := range []string{"plain", "chart", "overlay", "deep", "jsonnet", "remote", "needy", "absent"} {
		files["apps/"+name+".yaml"] = application(name, "")
	}
	placements, findings := withCheckout(t, files, application("apps", ""))
	hasSpecs(t, placements, "{plain: {source: {name: git, files: {path: plain}}}, chart: {source: {name: git, chart: {path: chart}}}, overlay: {source: {name: git, kustomize: {path: overlay}}}}")
	says(t, findings, "would also read deep/inner/a.yaml", "does not evaluate Jsonnet", "remote bases and files are not allowed", "a Source downloads no dependency",
		"absent: file does not exist", "mixed/inner/kustomization.yaml is a Kustomization")
}

func TestALabelInAPathBecomesAVariantForEachFolder(t *testing.T) {
	const set = `{apiVersion: argoproj.io/v1alpha1, kind: ApplicationSet, metadata: {name: shop}, spec: {generators: [{clusters: {}}], template: {metadata: {name: "{{name}}"}, spec: {
 destination: {server: "{{server}}"}, syncPolicy: {automated: {prune: true, selfHeal: true}}, source: {repoURL: "https://git.example.com/git", path: "envs/{{metadata.labels.env}}"}}}}}`
	placements, _ := withCheckout(t, map[string]string{"envs/dev/a.yaml": settings, "envs/prod/a.yaml": settings, "envs/README.md": ""}, set)
	hasSpecs(t, placements, `
shop:
  source: {name: git, variants: [{name: dev, files: {path: envs/dev}}, {name: prod, files: {path: envs/prod}}]}
  variants: [{name: dev, clusterSelector: {matchLabels: {env: dev}}}, {name: prod, clusterSelector: {matchLabels: {env: prod}}}]
  policy: {affinity: {clusterAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {clusterSelectorTerms: [{labelSelector: {matchLabels: {env: dev}}}, {labelSelector: {matchLabels: {env: prod}}}]}}}}`)
}

func TestAnObjectIsConvertedAsItsFolderBuildsIt(t *testing.T) {
	base := application("a", "")
	const patch = "{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: a}, spec: {source: {path: prod}}}"
	files := map[string]string{
		"base/kustomization.yaml": "resources: [a.yaml]", "base/a.yaml": base,
		"overlay/kustomization.yaml": "{namespace: argocd, resources: [../base], patches: [{path: patch.yaml}]}", "overlay/patch.yaml": patch,
		"a/a.yaml": settings, "prod/a.yaml": settings,
	}
	overlay := application("overlay", "")
	for _, documents := range [][]string{{base, overlay}, {overlay, base}, {patch, base, overlay}} {
		placements, findings := withCheckout(t, files, documents...)
		hasSpecs(t, placements, "a: {source: {name: git, files: {path: prod}}}")
		says(t, findings, "it is converted as this folder builds it")
		neverSays(t, findings, "lost ", "is also made from")
	}

	placements, findings := withCheckout(t, files, overlay, strings.Replace(base, "{name: a}", "{name: a, namespace: argocd, uid: a}", 1))
	hasSpecs(t, placements, "a: {source: {name: git, files: {path: a}}}")
	says(t, findings, "note Application argocd/a: it is converted as it was exported")

	_, findings = withCheckout(t, files, overlay, application("base", ""))
	says(t, findings, "lost Application base: spec.source.path is not carried: its folder has another version of Application a")
}
