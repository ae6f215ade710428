package fetchtest

import (
	"io"
	"log"
	"net/http/cgi"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/slipway/slipway/internal/verify"
)

// Author is the name on a Repository's commits.
const Author = "Test Author"

// Repository is a Git repository with a working tree. It is served as it is, so a commit is also a push. Its default branch is main.
type Repository struct {
	Dir string

	t   testing.TB
	env []string
	// gpgHome has the latest PGP key.
	gpgHome string
}

// NewRepository makes an empty Repository.
func NewRepository(t testing.TB) *Repository {
	t.Helper()
	r := &Repository{Dir: filepath.Join(t.TempDir(), "shop.git"), t: t, env: []string{
		"GIT_AUTHOR_NAME=" + Author, "GIT_AUTHOR_EMAIL=author@example.com", "GIT_COMMITTER_NAME=" + Author, "GIT_COMMITTER_EMAIL=author@example.com",
	}}
	verify.NoError(t, os.Mkdir(r.Dir, 0o700))
	r.Git("init", "--quiet", "--template=", "--initial-branch=main")
	return r
}

// Git runs git in the working tree, and returns its output.
func (r *Repository) Git(args ...string) string {
	r.t.Helper()
	return run(r.t, r.Dir, r.env, "git", append([]string{"-c", "core.fsync=none", "-c", "gc.auto=0", "-c", "maintenance.auto=false"}, args...)...)
}

// Commit writes files, deletes those files and folders whose text is empty, and commits the whole working tree. It returns the hash.
func (r *Repository) Commit(message string, files map[string]string) string {
	r.t.Helper()
	for name, text := range files {
		if text == "" {
			verify.NoError(r.t, os.RemoveAll(filepath.Join(r.Dir, name)))
		} else {
			write(r.t, filepath.Join(r.Dir, name), text)
		}
	}
	r.Git("add", "--all")
	r.Git("commit", "--quiet", "--allow-empty", "--message", message)
	return r.Git("rev-parse", "HEAD")
}

// Link makes a symbolic link for the next Commit.
func (r *Repository) Link(name, target string) {
	r.t.Helper()
	name = filepath.Join(r.Dir, name)
	verify.NoError(r.t, os.MkdirAll(filepath.Dir(name), 0o700))
	verify.NoError(r.t, os.Symlink(target, name))
}

// GitServer is `git http-backend`.
type GitServer struct {
	*Server
	// RepositoryURL is for a Source's spec.git.url.
	RepositoryURL string
}

// ServeHTTPS serves the repository until the test ends.
func (r *Repository) ServeHTTPS() GitServer {
	root := filepath.Dir(r.Dir)
	server := Serve(r.t, &cgi.Handler{
		Path: Program(r.t, "git"), Args: []string{"http-backend"}, Dir: root, Stderr: io.Discard, Logger: log.New(io.Discard, "", 0),
		Env: environment(root, "GIT_PROJECT_ROOT="+root, "GIT_HTTP_EXPORT_ALL=1"),
	})
	return GitServer{server, server.URL + "/" + filepath.Base(r.Dir)}
}

// Fetches is how often objects were asked for.
func (s GitServer) Fetches() int { return len(s.Requests("/git-upload-pack")) }

// SignWithPGP makes a key with gpg, with which later commits and annotated tags are signed. It returns the public key, for *.asc.
func (r *Repository) SignWithPGP() []byte {
	r.t.Helper()
	gpg, home := Program(r.t, "gpg"), SocketFolder(r.t)
	env := "GNUPGHOME=" + home
	r.t.Cleanup(func() { run(r.t, home, []string{env}, "gpgconf", "--kill", "gpg-agent") }) // It stops only the agent of this home.
	run(r.t, home, []string{env}, "gpg", "--batch", "--pinentry-mode=loopback", "--passphrase=", "--quick-generate-key", "author@example.com", "ed25519", "sign", "never")
	r.env, r.gpgHome = append(r.env, env), home
	r.Git("config", "gpg.openpgp.program", gpg)
	r.signWith("openpgp", "author@example.com")
	return []byte(run(r.t, home, []string{env}, "gpg", "--export", "--armor"))
}

// RevokePGP revokes the latest key of SignWithPGP, and returns its public key again.
func (r *Repository) RevokePGP() []byte {
	r.t.Helper()
	prepared, err := filepath.Glob(filepath.Join(r.gpgHome, "openpgp-revocs.d", "*.rev"))
	verify.NoError(r.t, err)
	_, revocation, _ := strings.Cut(string(read(r.t, prepared[0])), "\n:") // gpg disarms it with that colon.
	run(r.t, r.gpgHome, r.env, "gpg", "--batch", "--import", write(r.t, prepared[0], revocation))
	return []byte(run(r.t, r.gpgHome, r.env, "gpg", "--export", "--armor"))
}

// SignWithSSH is SignWithPGP with ssh-keygen, for *.sshpub.
func (r *Repository) SignWithSSH() []byte {
	r.t.Helper()
	key := NewSSHKey(r.t, "ed25519", "")
	r.signWith("ssh", key.path)
	return key.Public
}

func (r *Repository) signWith(format, key string) {
	r.t.Helper()
	for name, value := range map[string]string{"gpg.format": format, "user.signingKey": key, "commit.gpgSign": "true", "tag.forceSignAnnotated": "true"} {
		r.Git("config", name, value)
	}
}
