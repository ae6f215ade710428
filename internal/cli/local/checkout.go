package local

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/slipway/slipway/internal/source/sourceignore"
)

// WorkingTree returns the root of the Git working tree that the current folder is in, or else the current folder.
func WorkingTree() (string, error) {
	current, err := os.Getwd()
	if err != nil {
		return "", fmt.Errorf("finding the checkout: %w", err)
	}
	for folder := current; ; folder = filepath.Dir(folder) {
		if _, err := os.Lstat(filepath.Join(folder, ".git")); err == nil {
			return folder, nil
		} else if folder == filepath.Dir(folder) {
			return current, nil
		}
	}
}

// Checkout returns a folder's files as a Source has them. ignore is the Source's spec.ignore.
func Checkout(folder, ignore string) (fs.FS, error) {
	if info, err := os.Stat(folder); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("%s: there is no such folder", folder)
	}
	return sourceignore.Apply(os.DirFS(folder), ignore+"\n/.git"), nil
}
