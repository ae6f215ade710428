package convert

import (
	"encoding/json"
	"io/fs"
	"maps"
	"path"
	"slices"

	jsonpatch "github.com/evanphx/json-patch/v5"
	kubejson "k8s.io/apimachinery/pkg/util/json"

	"github.com/slipway/slipway/internal/source/manifest"
)

// sharedSourceFile has options for every Application of its folder, and sourceFileOf names the file for one of them.
const sharedSourceFile = ".argocd-source.yaml"

func sourceFileOf(application string) string { return ".argocd-source-" + application + ".yaml" }

// mergeSourceFiles merges the folder's files into the source, as Argo CD does, if they are the same for all clusters.
func (a *application) mergeSourceFiles() {
	s, folder := a.template.source, fromRoot(a.main.get("path").text())
	if a.files == nil || parameter.MatchString(folder) {
		return
	}
	a.mergeSourceFile(path.Join(folder, sharedSourceFile))
	if s.kind.Kind != "Application" {
		return
	}
	name := sourceFileOf(s.namespace + "_" + s.name) // That is its name if it is not in Argo CD's namespace.
	if !hasFile(a.files, folder, name) {
		name = sourceFileOf(s.name)
	}
	a.mergeSourceFile(path.Join(folder, name))
}

func (a *application) mergeSourceFile(name string) {
	if info, err := fs.Stat(a.files, name); err != nil || info.IsDir() {
		return
	}
	a.merged = append(a.merged, name)
	text, err := manifest.ReadText(a.files, name)
	decoded, isValid := decodeYAML(string(text))
	patch, isMapping := decoded.(map[string]any)
	if err != nil || !isValid || !isMapping && decoded != nil {
		a.main.get("path").commentOut("%s cannot be read as a YAML mapping", name)
		return
	}
	// Argo CD lets no file change where the source is.
	maps.DeleteFunc(patch, func(key string, _ any) bool {
		return slices.Contains([]string{"repoURL", "path", "chart", "targetRevision", "ref", "name"}, key)
	})
	if len(patch) == 0 {
		return
	}
	before, _ := json.Marshal(a.main.value) // What was parsed encodes.
	change, _ := json.Marshal(patch)
	var merged map[string]any
	if after, err := jsonpatch.MergePatch(before, change); err != nil || kubejson.Unmarshal(after, &merged) != nil {
		a.main.get("path").commentOut("%s cannot be merged into the source", name)
		return
	}
	a.main.value = merged
	for key := range patch {
		delete(a.main.children, key)
	}
	a.main.note("%s is merged into %s; later changes to that file have no effect", name, a.main.path)
}

// refuseSourceFiles comments out an ApplicationSet if the folders have files for only some of its Applications.
func (a *application) refuseSourceFiles() {
	if a.files == nil {
		return
	}
	at := a.main.get("path")
	for _, group := range a.groups {
		name := parameter.ReplaceAllString(group.replace(a.template.get("metadata", "name").text()), "*")
		for _, pattern := range []string{sharedSourceFile, sourceFileOf(name), sourceFileOf("*_" + name)} {
			found, _ := fs.Glob(a.files, path.Join(fromRoot(group.text(at)), pattern)) // A bad pattern matches nothing.
			for _, file := range found {
				if !slices.Contains(a.merged, file) {
					at.commentOut("Argo CD merges %s into the source of some clusters; write spec.variants for it", file)
				}
			}
		}
	}
}
