package local

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// CheckFolder fails unless there is such a folder.
func CheckFolder(name string) error {
	info, err := os.Stat(name)
	if err != nil || !info.IsDir() {
		return errors.New("there is no such folder")
	}
	return nil
}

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
	return os.DirFS(folder), nil
}
