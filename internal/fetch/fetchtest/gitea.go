package fetchtest

import (
	"cmp"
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
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/slipway/slipway/internal/verify"
)

// giteaSettings keep Gitea on loopback, and turn off all that would contact anything else.
const giteaSettings = `RUN_USER = %[1]s
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = %[2]d
ROOT_URL = %[3]s/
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
ENABLED = %[4]t
JWT_SIGNING_ALGORITHM = ES256
[actions]
ENABLED = false
[indexer]
ISSUE_INDEXER_TYPE = db
[log]
LEVEL = Warn
`

// Gitea is a real Gitea, with the administrator acme and a token of that user.
type Gitea struct {
	t          *testing.T
	URL, Token string
}

// StartGitea returns once it answers. Given the URL of a proxy in front of it, it is also an OpenID Connect provider there.
func StartGitea(t *testing.T, proxy string) Gitea {
	program := Program(t, "gitea")
	folder, err := os.MkdirTemp("", "gitea")
	verify.NoError(t, err)
	t.Cleanup(func() { verify.NoError(t, os.RemoveAll(folder)) })
	account, err := user.Current()
	verify.NoError(t, err)
	var credential *syscall.Credential
	if os.Geteuid() == 0 { // Gitea is not meant to run as root.
		account, err = user.Lookup("nobody")
		verify.NoError(t, err)
		credential = &syscall.Credential{}
		_, err = fmt.Sscan(account.Uid+" "+account.Gid, &credential.Uid, &credential.Gid)
		verify.NoError(t, errors.Join(err, os.Chown(folder, int(credential.Uid), int(credential.Gid))))
	}
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	verify.NoError(t, err)
	verify.NoError(t, listener.Close())
	settings, url := filepath.Join(folder, "app.ini"), "http://"+listener.Addr().String()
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
	write.Stdin = strings.NewReader(fmt.Sprintf(giteaSettings, account.Username, listener.Addr().(*net.TCPAddr).Port, cmp.Or(proxy, url), proxy != ""))
	run(write)
	run(command(program, "--config", settings, "migrate"))
	run(command(program, "--config", settings, "admin", "user", "create", "--admin", "--username=acme", "--email=acme@example.com", "--password="+rand.Text(), "--must-change-password=false"))
	words := strings.Fields(run(command(program, "--config", settings, "admin", "user", "generate-access-token", "--username=acme", "--scopes=write:repository,write:user,write:admin", "--raw")))

	var log strings.Builder
	server := command(program, "--config", settings, "web")
	server.Stdout, server.Stderr = &log, &log
	verify.NoError(t, server.Start())
	t.Cleanup(func() {
		if _ = server.Wait(); t.Failed() { // It is killed when the test ends.
			t.Logf("Gitea's log:\n%s", &log)
		}
	})
	g := Gitea{t, url, words[len(words)-1]}
	verify.Within(3*time.Minute)(t, func() error { return g.Call(http.MethodGet, "/version", "", new(any)) })
	return g
}

// Call makes a request to its API, as acme.
func (g Gitea) Call(method, path, body string, answer any) error {
	request, err := http.NewRequestWithContext(g.t.Context(), method, g.URL+"/api/v1"+path, strings.NewReader(body))
	verify.NoError(g.t, err)
	request.Header = http.Header{"Authorization": {"token " + g.Token}, "Content-Type": {"application/json"}}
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
