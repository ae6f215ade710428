package manifest

import (
	"bytes"
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"

	"github.com/slipway/slipway/internal/content"
	"github.com/slipway/slipway/internal/source/tree"
)

// Filter decrypts a file before it is parsed, or returns it as it is. A nil Filter changes nothing.
type Filter func(name string, data []byte) ([]byte, error)

// Apply calls the filter, if there is one.
func (f Filter) Apply(name string, data []byte) ([]byte, error) {
	if f == nil {
		return data, nil
	}
	return f(name, data)
}

// Gather reads files, and folders recursively. except, unless empty, is a file to skip in folders, such as the Placement's.
// A path that yields no object is an error: releasing less than was meant would prune the rest.
func Gather(files tree.FS, paths []string, except string, filter Filter) (Source, error) {
	loader := loader{files: files, filter: filter}
	if except != "" {
		loader.except, _ = files.RealPath(except) // If it does not exist, there is nothing to skip.
	}
	for _, name := range paths {
		before := len(loader.found.Documents)
		if err := loader.path(name); err != nil {
			return Source{}, err
		}
		if len(loader.found.Documents) == before {
			return Source{}, fmt.Errorf("%s: holds no Kubernetes objects", name)
		}
	}
	return loader.found, nil
}

// ReadText returns one file as UTF-8 with line feeds.
func ReadText(files fs.FS, name string) ([]byte, error) {
	data, err := readBounded(files, name, 0)
	if err != nil {
		return nil, err
	}
	return DecodeText(name, data)
}

// readBounded fails if the file, after that many bytes of other files, is more than a release may hold.
func readBounded(files fs.FS, name string, before int) ([]byte, error) {
	data, err := tree.Read(files, name, content.MaxSize-before)
	if err = cmp.Or(err, content.CheckLimits(0, before+len(data))); err != nil {
		return nil, tree.PathError(name, err)
	}
	return data, nil
}

type loader struct {
	files  tree.FS
	filter Filter
	except string // a real path
	found  Source
	size   int // of the files so far
	values ValueCount
}

func (l *loader) path(given string) error {
	if info, err := fs.Stat(l.files, given); err != nil || !info.IsDir() {
		return l.file(given)
	}
	isHidden := func(name string, _ fs.FileInfo) bool { return strings.HasPrefix(path.Base(name), ".") }
	return tree.Walk(l.files, given, isHidden, func(name string, _ fs.FileInfo) error {
		name = path.Join(given, name)
		switch identity, err := l.files.RealPath(name); {
		case err == nil && identity == l.except:
		case slices.Contains(konfig.RecognizedKustomizationFileNames(), path.Base(name)):
			l.skipKustomization(name)
		case slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(path.Ext(name))):
			return l.file(name)
		}
		return nil
	})
}

func (l *loader) file(name string) error {
	data, err := readBounded(l.files, name, l.size)
	if err != nil {
		return err
	}
	l.size += len(data)
	text, err := l.filter.Apply(name, data)
	if err != nil {
		return err
	}
	documents, err := Parse(name, text)
	if err = cmp.Or(err, l.values.Add(documents)); err != nil {
		return err
	}
	isDecrypted := !bytes.Equal(text, data)
	for _, document := range documents {
		if isDecrypted {
			content.MarkSensitive(document.Object)
		}
		if document.Object.GroupVersionKind().Group == "kustomize.config.k8s.io" {
			l.skipKustomization(document.File)
		} else {
			l.found.Documents = append(l.found.Documents, document)
		}
	}
	if err := content.CheckLimits(len(l.found.Documents), l.size); err != nil {
		return tree.PathError(name, err)
	}
	return nil
}

func (l *loader) skipKustomization(file string) {
	l.found.Kustomizations = append(l.found.Kustomizations, file)
	l.found.Notes = append(l.found.Notes, file+" is a Kustomization, and was skipped")
}
