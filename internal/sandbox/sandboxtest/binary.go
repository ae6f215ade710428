package sandboxtest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// Binary returns the path of slipway-sandbox: $SLIPWAY_SANDBOX, or else
// bin/slipway-sandbox in the module, after bringing it up to date. A relative
// $SLIPWAY_SANDBOX is taken from the module's root too.
func Binary(ctx context.Context) (string, error) {
	path := os.Getenv("SLIPWAY_SANDBOX")
	if filepath.IsAbs(path) {
		return path, nil
	}
	goMod, err := exec.CommandContext(ctx, "go", "env", "GOMOD").Output()
	if err != nil {
		return "", fmt.Errorf("finding the module's root: %w", err)
	}
	root := filepath.Dir(string(bytes.TrimSpace(goMod)))
	if path != "" {
		return filepath.Join(root, path), nil
	}
	return build(ctx, root)
}

func build(ctx context.Context, root string) (_ string, err error) {
	path := filepath.Join(root, "bin", "slipway-sandbox")
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return "", err
	}
	// Packages are tested in parallel. One links; the others then find nothing to do.
	lock := flock.New(path + ".lock")
	if _, err := lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return "", fmt.Errorf("waiting to build slipway-sandbox: %w", err)
	}
	defer func() { err = errors.Join(err, lock.Close()) }()
	cmd := exec.CommandContext(ctx, "go", "build", "-o", path, "./cmd/slipway-sandbox")
	cmd.Dir = root
	if output, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building slipway-sandbox: %w\n%s", err, output)
	}
	return path, nil
}
