package kustomization

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/kustomize/api/konfig"
	kustomize "sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/slipway/slipway/internal/content"
	"github.com/slipway/slipway/internal/source/manifest"
	"github.com/slipway/slipway/internal/source/tree"
)

// guardedFiles decrypts and checks each file before Kustomize, which has no limits of its own, sees it.
type guardedFiles struct {
	filesys.FileSystem
	isConfined bool
	decrypt    manifest.Filter

	// folders has, for the real path of each kustomization file, the folder that it is being read for. A link may give it any name.
	folders map[string]string
	// forConfigMaps has the real paths of the files that a configMapGenerator reads.
	forConfigMaps map[string]bool
	// forSecrets is the same for a secretGenerator.
	forSecrets map[string]bool
	// sensitiveKinds has the kinds of the other decrypted files' objects and patches, and "" for a file that names none.
	sensitiveKinds sets.Set[string]

	decrypted  []string
	setsSchema bool
	refusal    error
}

func newGuardedFiles(files filesys.FileSystem, isConfined bool, decrypt manifest.Filter) *guardedFiles {
	return &guardedFiles{
		FileSystem: files, isConfined: isConfined, decrypt: decrypt,
		folders: map[string]string{}, forConfigMaps: map[string]bool{}, forSecrets: map[string]bool{}, sensitiveKinds: sets.New[string](),
	}
}

// CleanedAbs is what Kustomize calls before it reads any file.
func (f *guardedFiles) CleanedAbs(name string) (filesys.ConfirmedDir, string, error) {
	folder, file, err := f.FileSystem.CleanedAbs(name)
	if errors.Is(err, tree.ErrOutside) && f.refusal == nil {
		f.refusal = err
	} else if err == nil && slices.Contains(konfig.RecognizedKustomizationFileNames(), path.Base(name)) {
		f.folders[folder.Join(file)] = path.Dir(name)
	}
	return folder, file, err
}

func (f *guardedFiles) ReadFile(realPath string) ([]byte, error) {
	data, err := f.FileSystem.ReadFile(realPath)
	if err != nil {
		return nil, err
	}
	if data, err = f.check(realPath, data); err != nil {
		f.refusal = err
		return nil, err
	}
	return data, nil
}

func (f *guardedFiles) check(realPath string, stored []byte) ([]byte, error) {
	name := realPath
	if f.isConfined {
		name = unmounted(realPath)
	}
	data, err := f.decrypt(name, stored)
	switch isDecrypted := !bytes.Equal(data, stored); {
	case err != nil:
		return nil, err
	case isDecrypted && f.forConfigMaps[realPath]:
		return nil, fmt.Errorf("%s is encrypted with SOPS, and a configMapGenerator would put its values in a ConfigMap; use a secretGenerator", name)
	case isDecrypted && !slices.Contains(f.decrypted, name):
		if f.decrypted = append(f.decrypted, name); !f.forSecrets[realPath] {
			f.noteSensitive(name, data)
		}
	}
	folder, isKustomization := f.folders[realPath]
	if err := manifest.CheckSize(name, data); err != nil || !isKustomization {
		return data, err
	}
	var k kustomize.Kustomization
	if err := k.Unmarshal(data); err != nil { // Kustomize fails in the same way.
		return data, nil //nolint:nilerr // Its error is then checked for decrypted values.
	}
	k.FixKustomization()
	f.setsSchema = f.setsSchema || len(k.OpenAPI) > 0
	for _, generator := range k.ConfigMapGenerator {
		f.noteFiles(f.forConfigMaps, folder, generator.KvPairSources)
	}
	for _, generator := range k.SecretGenerator {
		f.noteFiles(f.forSecrets, folder, generator.KvPairSources)
	}
	if f.isConfined {
		if err := f.checkConfined(folder, &k); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	return data, nil
}

func (f *guardedFiles) noteFiles(into map[string]bool, folder string, sources kustomize.KvPairSources) {
	for _, file := range filesOf(sources) {
		if folder, file, err := f.FileSystem.CleanedAbs(within(folder, file)); err == nil {
			into[folder.Join(file)] = true
		}
	}
}

func (f *guardedFiles) noteSensitive(name string, decrypted []byte) {
	documents, err := manifest.Parse(name, decrypted)
	if err != nil {
		f.sensitiveKinds.Insert("")
	}
	for _, document := range documents {
		f.sensitiveKinds.Insert(document.Object.GetKind())
	}
}

// markSensitive marks the objects that a decrypted file may have gone into. If the file's kind is not that of any, it may be all of them.
func (f *guardedFiles) markSensitive(built []manifest.Document) {
	kinds := sets.New("Secret")
	for _, document := range built {
		kinds.Insert(document.Object.GetKind())
	}
	for _, document := range built {
		if f.sensitiveKinds.Has(document.Object.GetKind()) || !kinds.IsSuperset(f.sensitiveKinds) {
			content.MarkSensitive(document.Object)
		}
	}
}

// filesOf lists what a generator may read. A file may be given as KEY=PATH.
func filesOf(sources kustomize.KvPairSources) []string {
	return slices.Concat(sources.EnvSources, strings.Split(strings.Join(sources.FileSources, "="), "="))
}

func within(folder, name string) string {
	if path.IsAbs(name) {
		return name
	}
	return path.Join(folder, name)
}
