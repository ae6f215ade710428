package fetch

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/builder"
)

// kind is what an entry of a tree is.
type kind uint8

const (
	regularFile kind = iota
	folder
	link
	submodule
)

const maxPathLength = 4096

// entry is a file, folder, link or submodule. It is its own fs.FileInfo.
type entry struct {
	path string
	kind kind
	// data is the content of a file, or the target of a link.
	data     []byte
	children []fs.DirEntry
}

func (e *entry) Name() string       { return path.Base(e.path) }
func (e *entry) Size() int64        { return int64(len(e.data)) }
func (e *entry) ModTime() time.Time { return time.Time{} }
func (e *entry) IsDir() bool        { return e.Mode().IsDir() }
func (e *entry) Sys() any           { return nil }

func (e *entry) Mode() fs.FileMode {
	return [...]fs.FileMode{regularFile: 0o444, folder: fs.ModeDir | 0o555, link: fs.ModeSymlink | 0o777, submodule: fs.ModeDir | 0o555}[e.kind]
}

// files is a tree in memory. It follows no link; tree.Of does that.
type files struct {
	byPath map[string]*entry
	// added has the entries in the order in which they came, without the root.
	added  []*entry
	size   int64
	limits Limits
}

func newFiles(limits Limits) *files {
	return &files{byPath: map[string]*entry{".": {path: ".", kind: folder}}, limits: limits}
}

// add adds an entry, and the folders above it. A name that appears twice is refused, since tools disagree on which one counts.
func (f *files) add(name string, kind kind, data []byte) error {
	refuse := func(why string) error {
		return builder.Failf(v1alpha1.ReasonBuildFailed, "%q %s", name[:min(len(name), 200)], why)
	}
	switch existing := f.byPath[name]; {
	case existing != nil && existing.kind == folder && kind == folder:
		return nil
	case existing != nil:
		return refuse("appears twice, or is both a folder and something else")
	case len(name) > maxPathLength:
		return refuse(fmt.Sprintf("starts a path of more than %d bytes", maxPathLength))
	case slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool { return part == "" || part == "." || part == ".." }):
		return refuse("is outside the source")
	}
	if err := f.add(path.Dir(name), folder, nil); err != nil {
		return err
	}
	added := &entry{path: name, kind: kind, data: data}
	parent := f.byPath[path.Dir(name)]
	f.byPath[name], f.added, parent.children = added, append(f.added, added), append(parent.children, fs.FileInfoToDirEntry(added))
	f.size += int64(len(name) + len(data))
	return f.limits.check(len(f.added), f.size)
}

var (
	errSubmodule = errors.New("a Git submodule, which is not fetched; give that repository a Source of its own, or leave it out with spec.ignore")
	errLFS       = errors.New("it is a Git LFS pointer, and LFS files are not fetched; commit the file itself")
)

func (f *files) find(operation, name string) (*entry, error) {
	if found := f.byPath[name]; found != nil {
		return found, nil
	}
	cause := fs.ErrNotExist
	if above := f.byPath[path.Dir(name)]; above != nil && above.kind == submodule {
		cause = fmt.Errorf("%s is %w", above.path, errSubmodule)
	}
	return nil, &fs.PathError{Op: operation, Path: name, Err: cause}
}

func (f *files) Lstat(name string) (fs.FileInfo, error) {
	found, err := f.find("lstat", name)
	if err != nil {
		return nil, err
	}
	return found, nil
}

func (f *files) ReadLink(name string) (string, error) {
	found, err := f.find("readlink", name)
	if err != nil {
		return "", err
	} else if found.kind != link {
		return "", &fs.PathError{Op: "readlink", Path: name, Err: fs.ErrInvalid}
	}
	return string(found.data), nil
}

func (f *files) Open(name string) (fs.File, error) {
	found, err := f.find("open", name)
	switch {
	case err != nil:
		return nil, err
	case found.kind == link:
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrInvalid}
	case found.kind == submodule:
		return nil, &fs.PathError{Op: "open", Path: name, Err: fmt.Errorf("it is %w", errSubmodule)}
	}
	return &openFile{found, bytes.NewReader(found.data), found.children}, nil
}

type openFile struct {
	entry  *entry
	reader *bytes.Reader
	unread []fs.DirEntry
}

func (o *openFile) Stat() (fs.FileInfo, error) { return o.entry, nil }
func (o *openFile) Close() error               { return nil }

func (o *openFile) Read(into []byte) (int, error) {
	const maxPointerSize = 1024
	switch data := o.entry.data; {
	case o.entry.kind == folder:
		return 0, &fs.PathError{Op: "read", Path: o.entry.path, Err: errors.New("is a directory")}
	case len(data) < maxPointerSize && bytes.HasPrefix(data, []byte("version https://git-lfs.github.com/spec/v1\n")):
		return 0, &fs.PathError{Op: "read", Path: o.entry.path, Err: errLFS}
	}
	return o.reader.Read(into)
}

func (o *openFile) ReadDir(n int) (entries []fs.DirEntry, _ error) {
	switch {
	case o.entry.kind != folder:
		return nil, &fs.PathError{Op: "readdir", Path: o.entry.path, Err: errors.New("not a directory")}
	case n > 0 && len(o.unread) == 0:
		return nil, io.EOF
	case n <= 0 || n > len(o.unread):
		n = len(o.unread)
	}
	entries, o.unread = slices.Clone(o.unread[:n]), o.unread[n:]
	return entries, nil
}
