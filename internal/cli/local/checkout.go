package local

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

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
	files, err := Folder(folder)
	if err != nil {
		return nil, err
	}
	return sourceignore.Apply(files, ignore+"\n/.git"), nil
}

// Folder returns all of a folder's files.
func Folder(folder string) (fs.FS, error) {
	if info, err := os.Stat(folder); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("%s: there is no such folder", folder)
	}
	return os.DirFS(folder), nil
}

// Remotes returns the URLs of a working tree's remotes. Any other folder has none, and so has a machine without git.
func Remotes(ctx context.Context, folder string) (urls []string) {
	listed, _ := exec.CommandContext(ctx, "git", "--git-dir="+filepath.Join(folder, ".git"), "config", "--local", "--get-regexp", `^remote\..*\.url$`).Output()
	for line := range strings.Lines(string(listed)) {
		if _, url, found := strings.Cut(strings.TrimSpace(line), " "); found {
			urls = append(urls, url)
		}
	}
	return urls
}
