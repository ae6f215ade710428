package gitserver_test

import (
	"crypto/rand"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/slipway/slipway/internal/sandbox/gitserver"
	"github.com/slipway/slipway/internal/verify"
)

func TestALargePushCanBeClonedOnlyWithTheToken(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	root, work := t.TempDir(), t.TempDir()
	verify.NoError(t, gitserver.Create(t.Context(), root, "shop"))
	handler, err := gitserver.Handler(root, "token")
	verify.NoError(t, err)
	server := httptest.NewServer(handler)
	defer server.Close()
	git := func(script string) error {
		cmd := exec.Command("sh", "-ec", script)
		cmd.Dir, cmd.Env = work, []string{"PATH=" + os.Getenv("PATH"), "SERVER=" + server.URL}
		output, err := cmd.CombinedOutput()
		t.Logf("%s", output)
		return err
	}

	large := make([]byte, 2<<20)
	_, _ = rand.Read(large) // It never fails.
	verify.NoError(t, os.WriteFile(filepath.Join(work, "large"), large, 0o600))
	verify.NoError(t, git(`git init -q -b main; git add .; git -c user.name=test -c user.email=test@example.com commit -qm large; git push -q $SERVER/token/shop.git main`))
	verify.NoError(t, gitserver.Create(t.Context(), root, "shop")) // It keeps what is there.
	verify.NoError(t, git(`git clone -q $SERVER/token/shop.git copy; cmp large copy/large`))
	for _, script := range []string{`git ls-remote $SERVER/shop.git`, `git ls-remote $SERVER/tokens/shop.git`, `git push $SERVER/wrong/shop.git main:other`} {
		verify.Error(t, script, git(script), "exit status")
	}
}
