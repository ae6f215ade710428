package sources_test

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/fetch/fetchtest"
	"github.com/slipway/slipway/internal/verify"
)

// giteaSettings keep Gitea on loopback, and turn off all that would contact anything else.
const giteaSettings = `RUN_USER = %[1]s
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = %[2]d
ROOT_URL = http://127.0.0.1:%[2]d/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
[security]
INSTALL_LOCK = true
[webhook]
ALLOWED_HOST_LIST = loopback
[cron.update_checker]
ENABLED = false
[oauth2]
ENABLED = false
[actions]
ENABLED = false
[indexer]
ISSUE_INDEXER_TYPE = db
[log]
LEVEL = Warn
`

// gitea is a real Gitea, with the user acme and a token of that user.
type gitea struct {
	t          *testing.T
	url, token string
}

func startGitea(t *testing.T) gitea {
	program := fetchtest.Program(t, "gitea")
	folder, err := os.MkdirTemp("", "gitea")
	must(t, err)
	t.Cleanup(func() { must(t, os.RemoveAll(folder)) })
	account, err := user.Current()
	must(t, err)
	var credential *syscall.Credential
	if os.Geteuid() == 0 { // Gitea is not meant to run as root.
		account, err = user.Lookup("nobody")
		must(t, err)
		credential = &syscall.Credential{}
		_, err = fmt.Sscan(account.Uid+" "+account.Gid, &credential.Uid, &credential.Gid)
		must(t, errors.Join(err, os.Chown(folder, int(credential.Uid), int(credential.Gid))))
	}
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	must(t, err)
	must(t, listener.Close())
	settings := filepath.Join(folder, "app.ini")
	command := func(program string, args ...string) *exec.Cmd {
		cmd := exec.CommandContext(t.Context(), program, args...)
		cmd.Dir, cmd.Env = folder, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + folder, "USER=" + account.Username, "GITEA_WORK_DIR=" + folder}
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: credential}
		return cmd
	}
	run := func(cmd *exec.Cmd) string {
		output, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v\n%s", cmd, err, output)
		}
		return string(output)
	}
	write := command("tee", settings) // Gitea must own the file, since it adds its secrets.
	write.Stdin = strings.NewReader(fmt.Sprintf(giteaSettings, account.Username, listener.Addr().(*net.TCPAddr).Port))
	run(write)
	run(command(program, "--config", settings, "migrate"))
	run(command(program, "--config", settings, "admin", "user", "create", "--username=acme", "--email=acme@example.com", "--password="+rand.Text(), "--must-change-password=false"))
	words := strings.Fields(run(command(program, "--config", settings, "admin", "user", "generate-access-token", "--username=acme", "--scopes=write:repository,write:user", "--raw")))

	var log strings.Builder
	server := command(program, "--config", settings, "web")
	server.Stdout, server.Stderr = &log, &log
	must(t, server.Start())
	t.Cleanup(func() {
		if _ = server.Wait(); t.Failed() { // It is killed when the test ends.
			t.Logf("Gitea's log:\n%s", &log)
		}
	})
	g := gitea{t, "http://" + listener.Addr().String(), words[len(words)-1]}
	eventually(t, func() error { return g.call(http.MethodGet, "/version", "", new(any)) })
	return g
}

func (g gitea) call(method, path, body string, answer any) error {
	request, err := http.NewRequestWithContext(g.t.Context(), method, g.url+"/api/v1"+path, strings.NewReader(body))
	must(g.t, err)
	request.Header = http.Header{"Authorization": {"token " + g.token}, "Content-Type": {"application/json"}}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close() //nolint:errcheck // It is only read.
	if response.StatusCode/100 != 2 {
		return fmt.Errorf("%s %s: %s", method, path, response.Status)
	}
	return json.NewDecoder(response.Body).Decode(answer)
}

// shows waits until a commit's last status is the last of want, and then requires that it has had exactly those.
func (g gitea) shows(sha string, a *app, want ...string) {
	g.t.Helper()
	type status struct {
		ID                           int
		Status, Context, Description string
	}
	var got []string
	eventually(g.t, func() error {
		var statuses []status
		must(g.t, g.call(http.MethodGet, "/repos/acme/shop/commits/"+sha+"/statuses", "", &statuses))
		slices.SortFunc(statuses, func(a, b status) int { return a.ID - b.ID })
		got = nil
		for _, s := range statuses {
			got = append(got, strings.TrimPrefix(s.Context+" "+s.Status+": "+s.Description, "slipway/"+a.tenant+"/"+a.name+" "))
		}
		if len(got) == 0 || got[len(got)-1] != want[len(want)-1] {
			return fmt.Errorf("the commit has had %q, want %q", got, want)
		}
		return nil
	})
	verify.Equal(g.t, "the statuses", got, want)
}

// Only Gitea's own webhook makes the Source poll. Each release waits for an approval, so that its commit is seen while it is pending.
func TestAPushToGiteaIsReleasedAndItsCommitShowsTheOutcome(t *testing.T) {
	t.Parallel()
	g, secret := startGitea(t), rand.Text()
	s := &source{t: t, tenant: v1alpha1.DefaultTenant, name: unique("gitea"), repository: fetchtest.NewRepository(t)}
	must(t, g.call(http.MethodPost, "/user/repos", `{"name": "shop", "private": true, "default_branch": "main"}`, new(any)))
	must(t, g.call(http.MethodPost, "/repos/acme/shop/hooks", fmt.Sprintf(
		`{"type": "gitea", "active": true, "events": ["push"], "config": {"url": %q, "content_type": "json", "secret": %q}}`, s.webhookURL(), secret), new(any)))
	s.secret(s.name, "username", "acme", "password", g.token, "token", g.token)
	s.secret(s.name+"-webhook", "token", secret)
	create(t, `{apiVersion: slipway.dev/v1alpha1, kind: Source, metadata: {namespace: %s, name: %s}, spec: {git: {url: %q}, insecure: true, interval: 1h,
		secretRef: {name: %[2]s}, webhook: {secretRef: {name: %[2]s-webhook}}, commitStatus: {provider: gitea, secretRef: {name: %[2]s}}}}`, s.tenant, s.name, g.url+"/acme/shop.git")
	a := s.newApp()
	create(t, "%s", a.manifest(s.name, "strategy: {onNewRelease: Supersede, stages: [{name: all, approval: Required}]}"))
	s.reaches(v1alpha1.ReasonRevisionNotFound, "")
	push := func(files map[string]string) string {
		sha := s.repository.Commit("Change it", files)
		s.repository.Git("-c", "http.extraHeader=Authorization: token "+g.token, "push", "--quiet", g.url+"/acme/shop.git", "main")
		return sha
	}

	superseded := push(settings("1"))
	g.shows(superseded, a, "pending: Release 1 is in progress")
	good := push(settings("2"))
	g.shows(good, a, "pending: Release 2 is in progress")
	a.run(0, "approve", "all", "--release", "2")
	a.succeeds(2, "2")
	bad := push(map[string]string{"deploy/web.yaml": "{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 70000}]}}"})
	g.shows(bad, a, "pending: Release 3 is in progress")
	a.run(0, "approve", "all", "--release", "3")
	a.ends(3, v1alpha1.PhaseRolledBack, "2")
	broken := push(map[string]string{"deploy/web.yaml": "{"})

	g.shows(broken, a, "failure: Nothing was released: BuildFailed")
	g.shows(bad, a, "pending: Release 3 is in progress", "failure: Release 3 was rejected because it failed on prod")
	g.shows(good, a, "pending: Release 2 is in progress", "success: Release 2 succeeded")
	g.shows(superseded, a, "pending: Release 1 is in progress", "warning: Release 1 was superseded by a later release")
}
