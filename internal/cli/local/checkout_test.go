package local_test

import (
	"os/exec"
	"testing"

	"github.com/slipway/slipway/internal/cli/local"
	"github.com/slipway/slipway/internal/verify"
)

func TestAWorkingTreeHasRemotes(t *testing.T) {
	folder := t.TempDir()
	verify.Equal(t, "a folder's remotes", local.Remotes(t.Context(), folder), nil)
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	must(t, exec.CommandContext(t.Context(), "git", "init", folder).Run())
	must(t, exec.CommandContext(t.Context(), "git", "-C", folder, "remote", "add", "origin", "git@git.example.com:shop.git").Run())
	verify.Equal(t, "the remotes", local.Remotes(t.Context(), folder), []string{"git@git.example.com:shop.git"})
}
