package convert_test

import (
	"strings"
	"testing"

	"github.com/slipway/slipway/internal/convert"
	"github.com/slipway/slipway/internal/verify"
)

func TestAFolderIsReadWithItsRepositorysIgnore(t *testing.T) {
	files := map[string]string{
		".sourceignore":     "/app/a.yaml",
		"app/a.yaml":        settings,
		"app/values.yaml":   "- no object",
		"app/unwanted.yaml": kustomization("unwanted", "path: app"),
		"sources/git.yaml":  strings.Replace(gitRepository, "spec: {", `spec: {ignore: "values.yaml\nunwanted.yaml\n!/app/a.yaml", `, 1),
	}
	root := strings.NewReplacer("name: git", "name: root")
	placements, findings := withCheckout(t, files, root.Replace(gitRepository), kustomization("app", "path: app"), root.Replace(kustomization("sources", "path: sources")))
	hasSpecs(t, placements, "app: {source: {name: git, files: {path: app}}}")
	neverSays(t, findings, "lost ")
}

func TestTheUnnamedCheckoutIsOfOneRepository(t *testing.T) {
	files := filesOf(map[string]string{"a/Chart.yaml": emptyChart, "b/a.yaml": settings, "c/a.yaml": settings})
	documents := []string{
		strings.Replace(application("a", ""), "example.com/git", "example.com/other", 1),
		application("b", ""),
		strings.Replace(application("c", ""), "https://git.example.com/git", "git@git.example.com:git.git", 1),
	}
	placements, findings := withCheckouts(t, convert.Checkouts{"": {Files: files}}, documents...)
	hasSpecs(t, placements, "{a: {source: {name: other, kustomize: {path: a}}}, b: {source: {name: git, files: {path: b}}}, c: {source: {name: git-2, files: {path: c}}}}")
	says(t, findings, "note Application a: the folders of the Source other were not read")

	placements, findings = withCheckouts(t, convert.Checkouts{"": {Files: files, Remotes: []string{"ssh://git@git.example.com:22/Other.git"}}, "git-2": {Files: files}}, documents...)
	hasSpecs(t, placements, "{a: {source: {name: other, chart: {path: a}}}, b: {source: {name: git, kustomize: {path: b}}}, c: {source: {name: git-2, files: {path: c}}}}")
	says(t, findings, "add --checkout git=DIR")
	neverSays(t, findings, "none of its remotes")

	_, findings = withCheckouts(t, convert.Checkouts{"": {Files: files, Remotes: []string{"https://git.example.com/fork"}}}, documents...)
	says(t, findings, "the Source git, though none of its remotes")
}

func TestANamedCheckoutIsOfTheSourceOfThatName(t *testing.T) {
	files := filesOf(map[string]string{"app/a.yaml": settings})
	elsewhere := strings.NewReplacer("namespace: flux", "namespace: other")
	documents := []string{gitRepository, kustomization("a", "path: app"), elsewhere.Replace(gitRepository), elsewhere.Replace(kustomization("b", "path: app"))}
	placements, _ := withCheckouts(t, convert.Checkouts{"git-2": {Files: files}}, documents...)
	hasSpecs(t, placements, "{a: {source: {name: git, kustomize: {path: app}}}, b: {source: {name: git-2, files: {path: app}}}}")

	c, err := converter()
	verify.NoError(t, err)
	_, err = c.Convert(t.Context(), parse(t, []byte(strings.Join(documents, "\n---\n"))), "slipway", convert.Checkouts{"gti": {Files: files}})
	verify.Error(t, "a misspelt name", err, "--checkout names gti, and import reads no files of such a Source; it reads those of git, git-2")
}
