package supervisor

import (
	"context"
	"fmt"
	"io"
	"os"
	"syscall"
	"time"
)

// grace is how long a component may take to end by itself.
const grace = 3 * time.Second

// Tether runs a component until ctx is cancelled or its lifeline, the standard
// input, closes. It returns soon after that even if run does not, because a dead
// supervisor cannot kill; so the caller must then exit.
func Tether(ctx context.Context, lifeline io.Reader, run func(context.Context) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		// A failed read means the same as the end of the pipe.
		_, _ = io.Copy(io.Discard, lifeline)
		cancel()
	}()
	done := make(chan error, 1)
	go func() { done <- run(ctx) }()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
	}
	select {
	case err := <-done:
		return err
	case <-time.After(grace):
		return fmt.Errorf("still running %s after being told to stop", grace)
	}
}

// tetherScript leaves behind a shell that ends the process group when standard input closes.
const tetherScript = `exec 9<&0; (read -r _ <&9; kill 0) & exec "$0" "$@"`

// Become replaces a component with a program that knows nothing of its lifeline, and
// keeps its process id. It returns only if it fails.
func Become(program string, args ...string) error {
	err := syscall.Exec("/bin/sh", append([]string{"sh", "-c", tetherScript, program}, args...), os.Environ())
	return fmt.Errorf("running %s: %w", program, err)
}
