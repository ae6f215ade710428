// Package gitserver serves a folder of bare Git repositories over HTTP, with the git that is installed.
package gitserver

import (
	"context"
	"crypto/subtle"
	"fmt"
	"net/http"
	"net/http/cgi"
	"os/exec"
	"path/filepath"
	"strings"
)

// Create makes the empty repository NAME.git in root, unless it exists. Its default branch is main.
func Create(ctx context.Context, root, name string) error {
	output, err := exec.CommandContext(ctx, "git", "init", "--quiet", "--bare", "--initial-branch=main", filepath.Join(root, name+".git")).CombinedOutput()
	if err != nil {
		return fmt.Errorf("running git init: %w\n%s", err, output)
	}
	return nil
}

// Handler serves the repositories in root for fetching and pushing, at /TOKEN/NAME.git. A push can
// become a release, so the token keeps out the machine's other users, and web pages.
func Handler(root, token string) (http.Handler, error) {
	git, err := exec.LookPath("git")
	if err != nil {
		return nil, fmt.Errorf("finding git: %w", err)
	}
	backend := &cgi.Handler{
		Path: git, Args: []string{"-c", "uploadpack.allowAnySHA1InWant=true", "-c", "http.receivepack=true", "http-backend"}, Root: "/" + token,
		Dir: root, Env: []string{"GIT_PROJECT_ROOT=" + root, "GIT_HTTP_EXPORT_ALL=1"},
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		given, _, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
		if subtle.ConstantTimeCompare([]byte(given), []byte(token)) != 1 {
			http.NotFound(w, r)
			return
		}
		// Git sends a large push in chunks. Package cgi refuses those, although git reads a body of unknown length.
		r.TransferEncoding = nil
		backend.ServeHTTP(w, r)
	}), nil
}
