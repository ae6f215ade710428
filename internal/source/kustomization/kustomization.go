// Package kustomization builds a kustomization as `kubectl kustomize` does.
package kustomization

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"

	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/kyaml/filesys"
	"sigs.k8s.io/kustomize/kyaml/openapi"

	"github.com/slipway/slipway/internal/content"
	"github.com/slipway/slipway/internal/phrase"
	"github.com/slipway/slipway/internal/source/manifest"
	"github.com/slipway/slipway/internal/source/sops"
	"github.com/slipway/slipway/internal/source/tree"
)

// Build returns the objects of the kustomization in a folder. Their lines are those of kubectl's output. Plugins and
// Helm charts are off, as they are there. If trusted is nil, Kustomize reads only files, and remote references are
// refused. Otherwise it reads trusted, and fetches remote references itself, with HTTP and git.
// Files are decrypted before Kustomize reads them. Kustomize has global state, so only one Build may run at a time.
func Build(files tree.FS, trusted filesys.FileSystem, decrypter *sops.Decrypter, folder string) (manifest.Source, error) {
	if info, err := fs.Stat(files, folder); err == nil && !info.IsDir() {
		return manifest.Source{}, fmt.Errorf("%s: expected the folder that has the kustomization, and this is a file", folder)
	} else if err != nil && trusted == nil {
		return manifest.Source{}, tree.PathError(folder, err)
	}
	guard := func(decrypt manifest.Filter) (*guardedFiles, string) {
		if trusted == nil { // Kustomize never takes an absolute path for a URL.
			return newGuardedFiles(confinedFiles{filesys.MakeFsInMemory(), files}, true, decrypt), path.Join(mount, folder)
		}
		return newGuardedFiles(trusted, false, decrypt), folder
	}
	guarded, root := guard(decrypter.Decrypt)
	text, err := run(guarded, root)
	if err != nil && guarded.refusal == nil && len(guarded.decrypted) > 0 {
		// Kustomize quotes what it cannot use. Its error is safe to show only if it is the same without the decrypted values.
		if _, masked := run(guard(decrypter.Mask)); masked == nil || masked.Error() != err.Error() {
			err = fmt.Errorf("it fails with an error that is not shown, because it may quote a value of %s; to see it, decrypt a copy with sops, and run `kubectl kustomize`",
				phrase.Names(guarded.decrypted))
		}
	}
	if err != nil {
		return manifest.Source{}, fmt.Errorf("building the kustomization %s: %w", folder, err)
	}
	documents, err := manifest.Parse(folder+" (built)", text)
	if err == nil && len(documents) == 0 {
		err = fmt.Errorf("%s: the kustomization gives no Kubernetes objects", folder)
	}
	guarded.markSensitive(documents)
	return manifest.Source{Documents: documents}, err
}

func run(files *guardedFiles, root string) ([]byte, error) {
	options := krusty.MakeDefaultOptions()
	options.Reorder = krusty.ReorderOptionUnspecified
	resources, err := krusty.MakeKustomizer(options).Run(files, root)
	if files.setsSchema { // Kustomize would use it for later builds too.
		openapi.ResetOpenAPI()
	}
	// Kustomize takes a file that it cannot read for a missing one, or for a folder.
	if err = cmp.Or(files.refusal, err); err != nil {
		return nil, err
	}
	text, err := resources.AsYaml()
	return text, cmp.Or(err, content.CheckLimits(resources.Size(), len(text)))
}
