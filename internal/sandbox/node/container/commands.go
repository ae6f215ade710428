package container

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/slipway/slipway/internal/sandbox/node/process"
)

// entryPoint returns the container's command, or says why it cannot run.
func (c Config) entryPoint() (process.Command, error) {
	if _, err := os.Stat(c.Program.Path); errors.Is(err, fs.ErrNotExist) {
		return process.Command{}, fmt.Errorf("image %s is mapped to the program %s, which does not exist", c.Container.Image, c.Program.Path)
	}
	for name := range c.Inputs.Env {
		// These have the system's loader run code of the manifest's choosing.
		if c.Program.Sealed && (strings.HasPrefix(name, "LD_") || strings.HasPrefix(name, "DYLD_")) {
			return process.Command{}, fmt.Errorf("image %s takes no variable that begins with LD_ or DYLD_", c.Container.Image)
		}
	}
	return c.command(c.Program.Path, slices.Concat(c.Program.Args, c.Inputs.Args)), nil
}

func (c Config) command(path string, args []string) process.Command {
	return process.Command{Path: path, Args: args, Env: c.Inputs.Env.List(), Dir: c.Inputs.WorkingDir}
}

// exec runs the command of a probe or hook. Its output is dropped: the error
// becomes an event, and the command can read the container's secrets.
func (c Config) exec(ctx context.Context, words []string) error {
	command, err := c.resolve(words[0], words[1:])
	if err != nil {
		return err
	}
	started, err := process.Start(command, io.Discard)
	if err != nil {
		return err
	}
	defer context.AfterFunc(ctx, func() { started.Signal(syscall.SIGKILL) })()
	code, err := started.Wait()
	if err == nil && code != 0 {
		return fmt.Errorf("%s exited with code %d", words[0], code)
	}
	return err
}

// resolve finds what a probe or hook names: the container's program, or else one of this machine.
func (c Config) resolve(name string, args []string) (process.Command, error) {
	switch entry := c.Container.Command; {
	case filepath.Base(name) == c.Program.Name, len(entry) > 0 && name == entry[0]:
		return c.command(c.Program.Path, slices.Concat(c.Program.Args, args)), nil
	case c.Program.Sealed:
		return process.Command{}, fmt.Errorf("image %s holds no program but %s", c.Container.Image, c.Program.Name)
	case strings.Contains(name, "/"):
		return c.command(name, args), nil
	}
	// It is the container's PATH that counts, and not the node's.
	for _, dir := range filepath.SplitList(c.Inputs.Env["PATH"]) {
		if path, err := exec.LookPath(filepath.Join(dir, name)); err == nil && filepath.IsAbs(path) {
			return c.command(path, args), nil
		}
	}
	return process.Command{}, fmt.Errorf("%s is not in the container's PATH", name)
}
