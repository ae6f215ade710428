// Package local gives package source what it does not touch by itself: this machine's
// disk and links, standard input, remote bases, and chart repositories and registries.
package local

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/slipway/slipway/internal/source"
	"github.com/slipway/slipway/internal/source/manifest"
)

// stdinName is the path of standard input on a disk, and so its name in messages.
const stdinName = "standard input"

// Path turns a command-line argument, in which "-" means standard input, into a path for Build.
func Path(argument string) string {
	return cmp.Or(map[string]string{"-": stdinName, stdinName: "./" + stdinName}[argument], argument)
}

// disk follows links. Unlike other implementations of fs.FS, it takes any path that a user can type: absolute, or with "..".
type disk struct{ stdin io.Reader }

func (d disk) Open(name string) (fs.File, error) {
	if name == stdinName {
		return stream{io.NopCloser(d.stdin)}, nil
	}
	return os.Open(name)
}

// Stat does not open the file, which would block on a named pipe.
func (d disk) Stat(name string) (fs.FileInfo, error) {
	if name == stdinName {
		return stream{}.Stat()
	}
	return os.Stat(name)
}

func (disk) RealPath(name string) (string, error) {
	absolute, err := filepath.Abs(name)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(absolute)
}

type stream struct{ io.ReadCloser }

func (stream) Stat() (fs.FileInfo, error) { return nil, errors.ErrUnsupported }

// Build is source.Build on this machine, with the user's own rights. A chart must have been through Charts.Find.
func Build(ctx context.Context, request source.Request, stdin io.Reader) ([]source.Variant, []string, error) {
	request.TrustedKustomize, request.Decrypter = filesys.MakeFsOnDisk(), Decrypter()
	return source.Build(ctx, disk{stdin}, request)
}

// Gather reads the manifests of files, folders and "-". filter may be nil.
func Gather(arguments []string, stdin io.Reader, filter manifest.Filter) (manifest.Source, error) {
	paths := make([]string, len(arguments))
	for i, argument := range arguments {
		paths[i] = Path(argument)
	}
	return manifest.Gather(disk{stdin}, paths, "", filter)
}

// Load checks and normalises what Gather reads.
func Load(arguments []string, stdin io.Reader) (manifest.Set, error) {
	read, err := Gather(arguments, stdin, nil)
	if err != nil {
		return manifest.Set{}, err
	}
	return manifest.NewSet("", read)
}

// Read parses one file or "-", without normalising it.
func Read(argument string, stdin io.Reader) ([]manifest.Document, error) {
	text, err := manifest.ReadText(disk{stdin}, Path(argument))
	if err != nil {
		return nil, err
	}
	return manifest.Parse(Path(argument), text)
}
