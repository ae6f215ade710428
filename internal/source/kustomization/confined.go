package kustomization

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/provider"
	"sigs.k8s.io/kustomize/api/resmap"
	kustomize "sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"
	"sigs.k8s.io/yaml"

	"github.com/slipway/slipway/internal/content"
	"github.com/slipway/slipway/internal/source/tree"
)

// mount is where Kustomize sees a tree. It is not "/", where ".." would stay in the tree instead of failing.
const mount = "/source"

// unmounted is the path in the tree. A path that is outside stays absolute, and the tree refuses it.
func unmounted(name string) string {
	if inner, ok := strings.CutPrefix(path.Clean(name)+"/", mount+"/"); ok {
		return path.Clean(inner)
	}
	return path.Join("/", name)
}

// confinedFiles shows Kustomize a tree. A build only resolves paths and reads files;
// any other call goes to the embedded file system, which is empty and in memory.
type confinedFiles struct {
	filesys.FileSystem
	files tree.FS
}

// CleanedAbs resolves links, as it does on a disk.
func (c confinedFiles) CleanedAbs(name string) (filesys.ConfirmedDir, string, error) {
	name = unmounted(name)
	realPath, err := c.files.RealPath(name)
	if err != nil {
		return "", "", tree.PathError(name, err)
	}
	info, err := fs.Stat(c.files, realPath)
	switch realPath = path.Join(mount, realPath); {
	case err != nil:
		return "", "", err
	case info.IsDir():
		return filesys.ConfirmedDir(realPath), "", nil
	}
	return filesys.ConfirmedDir(path.Dir(realPath)), path.Base(realPath), nil
}

func (c confinedFiles) ReadFile(name string) ([]byte, error) {
	data, err := tree.Read(c.files, unmounted(name), content.MaxSize)
	return data, cmp.Or(err, content.CheckLimits(0, len(data)))
}

// remote matches, in lower case, all that Kustomize would download or clone.
var remote = regexp.MustCompile(`^(git::|(https?|ssh|file):|[a-z][a-z0-9-]*@|github\.com[/:])`)

// refuseRemote does not repeat the reference, since it may hold a password.
func refuseRemote(references ...string) error {
	if slices.ContainsFunc(references, func(reference string) bool { return remote.MatchString(strings.ToLower(reference)) }) {
		return errors.New("remote bases and files are not allowed in a Source; copy them into the repository")
	}
	return nil
}

// checkConfined refuses a kustomization that could make Kustomize leave its file system, which no option of Kustomize prevents.
func (f *guardedFiles) checkConfined(folder string, k *kustomize.Kustomization) error {
	if len(k.HelmCharts) > 0 {
		return errors.New("helmCharts is not supported; release the chart with spec.source.chart")
	}
	plugins := slices.Concat(k.Generators, k.Transformers, k.Validators)
	references := slices.Concat(k.Resources, k.Components, k.Crds, k.Configurations, plugins, []string{k.OpenAPI["path"]})
	for _, patch := range slices.Concat(k.Patches, k.PatchesJson6902) { //nolint:staticcheck // Kustomize still reads the deprecated field.
		references = append(references, patch.Path)
	}
	for _, patch := range k.PatchesStrategicMerge { //nolint:staticcheck // The same.
		references = append(references, string(patch))
	}
	for _, replacement := range k.Replacements {
		references = append(references, replacement.Path)
	}
	for _, generator := range k.ConfigMapGenerator {
		references = append(references, filesOf(generator.KvPairSources)...)
	}
	for _, generator := range k.SecretGenerator {
		references = append(references, filesOf(generator.KvPairSources)...)
	}
	if err := refuseRemote(references...); err != nil {
		return err
	}
	for _, plugin := range plugins {
		if err := f.checkPlugin(folder, plugin); err != nil {
			return err
		}
	}
	return nil
}

// checkPlugin checks an entry of generators, transformers or validators, which is a configuration or its file. It reads
// the entry as Kustomize will. A folder is refused, since its kustomization could compute a URL.
func (f *guardedFiles) checkPlugin(folder, entry string) error {
	factory := resmap.NewFactory(provider.NewDefaultDepProvider().GetResourceFactory())
	configurations, err := factory.NewResMapFromBytes([]byte(entry))
	if err != nil {
		inner, file, err := f.FileSystem.CleanedAbs(within(folder, entry))
		if _, isKustomization := f.folders[inner.Join(file)]; err != nil || file == "" || isKustomization {
			return errors.New("each entry of generators, transformers and validators must be a configuration, or a file that has one; a Source cannot use a folder there")
		}
		data, err := f.ReadFile(inner.Join(file))
		if err != nil {
			return err
		}
		if configurations, err = factory.NewResMapFromBytes(data); err != nil { // It may quote a decrypted value.
			return fmt.Errorf("%s is not the configuration of a generator, transformer or validator", entry)
		}
	}
	for _, configuration := range configurations.Resources() {
		if configuration.GetApiVersion() != konfig.BuiltinPluginApiVersion || configuration.GetKind() == "HelmChartInflationGenerator" {
			return fmt.Errorf("%q is a plugin, and a Source runs no program; only Kustomize's built-in generators and transformers are allowed", configuration.GetKind())
		}
		// These are the fields in which the built-in plugins name files.
		var named struct {
			kustomize.KvPairSources
			Path, TargetFilePath string
			Paths                []string
			Replacements         []struct{ Path string }
		}
		text, err := configuration.AsYAML()
		if err != nil || yaml.Unmarshal(text, &named) != nil {
			return fmt.Errorf("the paths in the configuration of %q must be strings", configuration.GetKind())
		}
		references := slices.Concat(named.Paths, filesOf(named.KvPairSources), []string{named.Path, named.TargetFilePath, named.EnvSource})
		for _, replacement := range named.Replacements {
			references = append(references, replacement.Path)
		}
		if err := refuseRemote(references...); err != nil {
			return err
		}
	}
	return nil
}
