// Package fetchtest runs real servers on loopback for the tests of Sources, and makes their inputs with the real tools.
// .ci/install-programs installs them. Without one, a test is skipped, or fails if SLIPWAY_REQUIRE_PROGRAMS is set.
package fetchtest

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strings"
	"testing"

	"github.com/slipway/slipway/internal/verify"
)

// Need is a program, and the tests that need it.
type Need struct{ Program, Tests string }

// Needs lists those of `make test`.
func Needs() []Need {
	return []Need{
		{"git", "Git repositories"},
		{"sshd", "Git over SSH"},
		{"ssh-keygen", "Git over SSH, and SSH signatures"},
		{"gpg", "PGP signatures"},
		{"docker-registry", "OCI artifacts, and charts in a registry"},
		{"cosign", "cosign signatures"},
		{"sops", "files that sops has just written"},
		{"gitea", "webhooks and commit statuses with Gitea"},
	}
}

// Find returns the path of a program in the module's bin/tools/programs, or else on PATH.
func Find(name string) (string, error) {
	if _, err := user.Lookup("sshd"); name == "sshd" && os.Geteuid() == 0 {
		if _, errFolder := os.Stat("/run/sshd"); err != nil || errFolder != nil {
			return "", errors.New("sshd runs as root only with the user sshd and the folder /run/sshd")
		}
	}
	folder, err := os.Getwd()
	for ; err == nil && folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if _, err := os.Stat(filepath.Join(folder, "go.mod")); err == nil {
			break
		}
	}
	for _, candidate := range []string{filepath.Join(folder, "bin", "tools", "programs", name), name, filepath.Join("/usr/sbin", name)} {
		if path, err := exec.LookPath(candidate); err == nil {
			return path, nil
		}
	}
	return "", errors.New(name + " is not installed")
}

// Program returns the path of a program that .ci/install-programs installs, or ends the test.
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := Find(name)
	if err != nil && os.Getenv("SLIPWAY_REQUIRE_PROGRAMS") != "" {
		t.Fatal(err)
	} else if err != nil {
		t.Skipf("%v; run .ci/install-programs", err)
	}
	return path
}

// environment has none of the user's settings.
func environment(home string, more ...string) []string {
	return append([]string{"PATH=" + os.Getenv("PATH"), "HOME=" + home, "GIT_CONFIG_NOSYSTEM=1"}, more...)
}

// run runs a program in a folder, which is also its home, and returns its output without the spaces around it.
func run(t testing.TB, folder string, env []string, name string, args ...string) string {
	t.Helper()
	var stderr bytes.Buffer
	cmd := exec.Command(Program(t, name), args...)
	cmd.Dir, cmd.Env, cmd.Stderr = folder, environment(folder, env...), &stderr
	output, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s %s: %v\n%s", name, strings.Join(args, " "), err, &stderr)
	}
	return strings.TrimSpace(string(output))
}

// SocketFolder is a temporary folder whose path is short enough for a Unix socket.
func SocketFolder(t testing.TB) string {
	t.Helper()
	folder, err := os.MkdirTemp("", "fetchtest")
	verify.NoError(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(folder) })
	return folder
}

func read(t testing.TB, parts ...string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(parts...))
	verify.NoError(t, err)
	return data
}

func write(t testing.TB, name, text string) string {
	t.Helper()
	verify.NoError(t, os.MkdirAll(filepath.Dir(name), 0o700))
	verify.NoError(t, os.WriteFile(name, []byte(text), 0o600))
	return name
}
