package inputs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

const (
	tempDir = "/tmp"
	private = 0o700
)

// These two are relative to the pod's folder.
func rootOf(c *corev1.Container) string { return filepath.Join("roots", c.Name) }
func volumeDir(name string) string      { return filepath.Join("volumes", name) }

func messagePath(c *corev1.Container) string {
	return cmp.Or(c.TerminationMessagePath, corev1.TerminationMessagePathDefault)
}

// inside returns where a container's path is under its root, which no ".." leaves.
func inside(root, path string) string { return filepath.Join(root, filepath.Clean("/"+path)) }

// makeRoot replaces a container's root, as a restart does a container's file system.
// Mounting takes privileges, so each mount is a link to the pod's copy of the volume.
func (p Pod) makeRoot(ctx context.Context, c *corev1.Container, env Environment) (err error) {
	if err := os.MkdirAll(p.Dir, private); err != nil {
		return err
	}
	dir, err := os.OpenRoot(p.Dir)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, dir.Close()) }()
	root := rootOf(c)
	if err := dir.RemoveAll(root); err != nil {
		return err
	}

	// Outer mounts first: an inner one is a link inside the outer one's volume.
	mounts := slices.SortedFunc(slices.Values(c.VolumeMounts), func(a, b corev1.VolumeMount) int {
		return strings.Compare(inside(root, a.MountPath), inside(root, b.MountPath))
	})
	for _, mount := range mounts {
		if err := p.mount(ctx, dir, inside(root, mount.MountPath), mount.Name, cmp.Or(mount.SubPath, env.Expand(mount.SubPathExpr))); err != nil {
			return fmt.Errorf("volume %s: %w", mount.Name, err)
		}
	}
	return errors.Join(
		dir.MkdirAll(inside(root, tempDir), private),
		dir.MkdirAll(inside(root, c.WorkingDir), private),
		file{path: inside(root, messagePath(c)), mode: 0o600}.write(dir, "."))
}

func (p Pod) mount(ctx context.Context, dir *os.Root, at, volume, subPath string) error {
	if subPath != "" && !filepath.IsLocal(subPath) {
		return errors.New("the subPath leads out of the volume")
	}
	if err := p.fillVolume(ctx, dir, volume); err != nil {
		return err
	}
	target := filepath.Join(volumeDir(volume), subPath)
	if _, err := dir.Lstat(target); errors.Is(err, fs.ErrNotExist) {
		if err := dir.MkdirAll(target, private); err != nil {
			return err
		}
	}
	if err := dir.MkdirAll(filepath.Dir(at), private); err != nil {
		return err
	}
	// The link is relative, because dir follows no other, and so must know where it really is.
	parent, err := filepath.EvalSymlinks(filepath.Join(p.Dir, filepath.Dir(at)))
	if err != nil {
		return err
	}
	top, err := filepath.EvalSymlinks(p.Dir)
	if err != nil {
		return err
	}
	link, err := filepath.Rel(parent, filepath.Join(top, target))
	if err != nil {
		return err
	}
	if err := dir.RemoveAll(at); err != nil {
		return err
	}
	return dir.Symlink(link, at)
}

// file is one that the node writes for a container.
type file struct {
	path string
	data []byte
	mode fs.FileMode
}

// write replaces the file in one step, since another container may be reading it.
func (f file) write(dir *os.Root, under string) error {
	const scratch = "next"
	path := inside(under, f.path)
	if err := errors.Join(dir.MkdirAll(filepath.Dir(path), private), dir.RemoveAll(scratch)); err != nil {
		return err
	}
	if err := dir.WriteFile(scratch, f.data, f.mode); err != nil {
		return err
	}
	return dir.Rename(scratch, path)
}
