// Package sourceignore hides the files that a Source's spec.ignore and its .sourceignore files name.
package sourceignore

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"

	"github.com/slipway/slipway/internal/source/tree"
)

const (
	fileName    = ".sourceignore"
	maxFileSize = 1 << 20
)

// Apply returns a view of files without those that are ignored. The patterns come after those of the .sourceignore files.
// As in Flux, and unlike in Git, a later pattern can bring back a file in an ignored folder. The view follows no link by
// itself, so give it to tree.Of. It is not safe for concurrent use.
func Apply(files fs.FS, patterns string) fs.ReadLinkFS {
	return &view{files, parse(patterns, nil), map[string][]gitignore.Pattern{}, map[string]bool{}}
}

type view struct {
	files fs.FS
	last  []gitignore.Pattern
	// byFolder has the patterns of a folder's own file, after those of the folders above it.
	byFolder map[string][]gitignore.Pattern
	// hidden has the answer for each ignored folder that has been searched.
	hidden map[string]bool
}

func parse(text string, folder []string) (patterns []gitignore.Pattern) {
	for line := range strings.Lines(text) {
		if line = strings.TrimRight(line, "\r\n"); strings.TrimSpace(line) != "" && !strings.HasPrefix(line, "#") {
			patterns = append(patterns, gitignore.ParsePattern(line, folder))
		}
	}
	return patterns
}

func (v *view) patternsIn(folder string) ([]gitignore.Pattern, error) {
	patterns, isKnown := v.byFolder[folder]
	if isKnown {
		return patterns, nil
	}
	var parts []string
	var err error
	if folder != "." {
		parts = strings.Split(folder, "/")
		if patterns, err = v.patternsIn(path.Dir(folder)); err != nil {
			return nil, err
		}
	}
	name := path.Join(folder, fileName)
	if info, err := fs.Lstat(v.files, name); err == nil && info.Mode().IsRegular() { // Git follows no link to a .gitignore either.
		text, err := tree.Read(v.files, name, maxFileSize)
		if len(text) > maxFileSize {
			err = errors.New("it has more than 1 MiB")
		}
		if err != nil {
			return nil, tree.PathError(name, err)
		}
		patterns = slices.Concat(patterns, parse(string(text), parts))
	}
	v.byFolder[folder] = patterns
	return patterns, nil
}

// isHidden is true for an ignored file, and for an ignored folder in which nothing is brought back.
func (v *view) isHidden(name string, isDir bool) (bool, error) {
	if name == "." {
		return false, nil
	}
	patterns, err := v.patternsIn(path.Dir(name))
	if err != nil || !gitignore.NewMatcher(slices.Concat(patterns, v.last)).Match(strings.Split(name, "/"), isDir) {
		return false, err
	} else if hidden, isKnown := v.hidden[name]; isKnown || !isDir {
		return hidden || !isDir, nil
	}
	entries, _ := fs.ReadDir(v.files, name) // One that cannot be read, such as a submodule, has nothing to bring back.
	for _, entry := range entries {
		if hidden, err := v.isHidden(path.Join(name, entry.Name()), entry.IsDir()); err != nil {
			return false, err
		} else if !hidden {
			v.hidden[name] = false
			return false, nil
		}
	}
	v.hidden[name] = true
	return true, nil
}

func (v *view) Lstat(name string) (fs.FileInfo, error) {
	info, err := fs.Lstat(v.files, name)
	if err != nil {
		return nil, err
	}
	if hidden, err := v.isHidden(name, info.IsDir()); err != nil {
		return nil, err
	} else if hidden {
		return nil, &fs.PathError{Op: "lstat", Path: name, Err: ignoredError{}}
	}
	return info, nil
}

// ignoredError is fs.ErrNotExist with the cause.
type ignoredError struct{}

func (ignoredError) Error() string {
	return "it is left out by .sourceignore or the Source's spec.ignore"
}

func (ignoredError) Unwrap() error { return fs.ErrNotExist }

func (v *view) ReadLink(name string) (string, error) {
	if _, err := v.Lstat(name); err != nil {
		return "", err
	}
	return fs.ReadLink(v.files, name)
}

func (v *view) Open(name string) (fs.File, error) {
	info, err := v.Lstat(name)
	if err != nil {
		return nil, err
	}
	file, err := v.files.Open(name)
	if listed, ok := file.(fs.ReadDirFile); ok && err == nil && info.IsDir() {
		return folder{listed, v, name}, nil
	}
	return file, err
}

type folder struct {
	fs.ReadDirFile
	view *view
	name string
}

func (f folder) ReadDir(n int) (shown []fs.DirEntry, _ error) {
	for {
		entries, err := f.ReadDirFile.ReadDir(n)
		for _, entry := range entries {
			if hidden, err := f.view.isHidden(path.Join(f.name, entry.Name()), entry.IsDir()); err != nil {
				return shown, err
			} else if !hidden {
				shown = append(shown, entry)
			}
		}
		if err != nil || n <= 0 || len(shown) > 0 {
			return shown, err
		}
	}
}
