// Package tree reads the files of a source. It leaves the meaning of symbolic links to whoever supplies the files.
package tree

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
)

// FS is a file system that follows or refuses symbolic links, as its owner sees fit.
type FS interface {
	fs.FS
	// RealPath is the same for all names of one file or folder.
	RealPath(name string) (string, error)
}

// Of returns files if it is an FS. Otherwise it returns a view that follows a link only within the tree.
// It knows a link only if files implements fs.ReadLinkFS.
func Of(files fs.FS) FS {
	if own, ok := files.(FS); ok {
		return own
	}
	return confined{files}
}

// ErrOutside is the cause if a path or a link leads out of a tree.
var ErrOutside = errors.New("outside the source")

type confined struct{ files fs.FS }

func (c confined) Open(name string) (fs.File, error) {
	name, err := c.RealPath(name)
	if err != nil {
		return nil, err
	}
	return c.files.Open(name)
}

func (c confined) RealPath(name string) (string, error) {
	const maxLinks = 40 // as in Linux
	resolved, rest, links := ".", strings.Split(path.Clean(name), "/"), 0
	outside := fmt.Errorf("is %w", ErrOutside)
	if path.IsAbs(name) {
		return "", outside
	}
	for len(rest) > 0 {
		next := path.Join(resolved, rest[0])
		if rest = rest[1:]; !fs.ValidPath(next) {
			return "", outside
		}
		if info, err := fs.Lstat(c.files, next); err != nil {
			return "", err
		} else if info.Mode()&fs.ModeSymlink == 0 {
			resolved = next
			continue
		}
		target, err := fs.ReadLink(c.files, next)
		outside = fmt.Errorf("the link %s leads %w", next, ErrOutside)
		switch links++; {
		case err != nil:
			return "", err
		case path.IsAbs(target):
			return "", outside
		case links > maxLinks:
			return "", fmt.Errorf("the link %s leads through more than %d links, or back to itself", next, maxLinks)
		}
		rest = append(strings.Split(target, "/"), rest...)
	}
	return resolved, nil
}

// Walk visits, in order of name, all that is below a folder and that skip does not leave out. It does not visit folders,
// and fails on a broken link, which may have led to one. Names are relative to the folder.
func Walk(files FS, folder string, skip func(name string, info fs.FileInfo) bool, visit func(name string, info fs.FileInfo) error) error {
	var walk func(inner string, above []string) error
	walk = func(inner string, above []string) error {
		full := path.Join(folder, inner)
		identity, err := files.RealPath(full)
		entries, readErr := fs.ReadDir(files, full)
		if err = cmp.Or(err, readErr); err != nil {
			return PathError(full, err)
		}
		if slices.Contains(above, identity) {
			return fmt.Errorf("%s: links to a folder that contains it", full)
		}
		for _, entry := range entries {
			name := path.Join(inner, entry.Name())
			info, err := fs.Stat(files, path.Join(folder, name))
			if err != nil {
				info, _ = entry.Info() // It describes the link itself.
			}
			switch {
			case info != nil && skip(name, info):
				continue
			case err != nil:
				err = PathError(path.Join(folder, name), err)
			case info.IsDir():
				err = walk(name, append(above, identity))
			default:
				err = visit(name, info)
			}
			if err != nil {
				return err
			}
		}
		return nil
	}
	return walk("", nil)
}

// Read returns a file's first limit+1 bytes, so that the caller can tell whether it is over the limit.
func Read(files fs.FS, name string, limit int) ([]byte, error) {
	file, err := files.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // It was only read.
	return io.ReadAll(io.LimitReader(file, int64(limit)+1))
}

// PathError is "name: cause", without the system call that failed.
func PathError(name string, err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	return fmt.Errorf("%s: %w", name, err)
}
