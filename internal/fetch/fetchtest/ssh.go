package fetchtest

import (
	"errors"
	"fmt"
	"net"
	"os/exec"
	"os/user"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/slipway/slipway/internal/verify"
)

// SSHKey is a key from ssh-keygen.
type SSHKey struct {
	Private, Public []byte

	path string
}

// NewSSHKey makes a key of a type such as ed25519. The passphrase may be empty.
func NewSSHKey(t testing.TB, kind, passphrase string) SSHKey {
	t.Helper()
	folder := t.TempDir()
	run(t, folder, nil, "ssh-keygen", "-q", "-t", kind, "-a", "1", "-N", passphrase, "-C", "", "-f", "key")
	return SSHKey{read(t, folder, "key"), read(t, folder, "key.pub"), filepath.Join(folder, "key")}
}

// SSHServer is sshd, which lets one key run git-shell as the test's own user.
type SSHServer struct {
	// RepositoryURL is for a Source's spec.git.url. Name is the server as known_hosts writes it.
	RepositoryURL, Name string
	// HostKeys are an ECDSA key and an Ed25519 key.
	HostKeys []SSHKey
	// Authority has certified the second.
	Authority SSHKey

	t        testing.TB
	log      string
	sessions *sync.WaitGroup
}

// ServeSSH serves the repository until the test ends.
func (r *Repository) ServeSSH(client SSHKey) SSHServer {
	t := r.t
	t.Helper()
	sshd, folder := Program(t, "sshd"), t.TempDir()
	me, err := user.Current()
	verify.NoError(t, err)
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	verify.NoError(t, err)
	s := SSHServer{
		RepositoryURL: fmt.Sprintf("ssh://%s@%s%s", me.Username, listener.Addr(), r.Dir), Name: fmt.Sprintf("[127.0.0.1]:%d", listener.Addr().(*net.TCPAddr).Port),
		HostKeys: []SSHKey{NewSSHKey(t, "ecdsa", ""), NewSSHKey(t, "ed25519", "")}, t: t, log: write(t, filepath.Join(folder, "log"), ""), sessions: &sync.WaitGroup{},
	}
	s.Authority = NewSSHKey(t, "ed25519", "")
	run(t, folder, nil, "ssh-keygen", "-q", "-s", s.Authority.path, "-h", "-I", "server", "-n", "127.0.0.1", s.HostKeys[1].path+".pub")
	config := write(t, filepath.Join(folder, "config"), strings.Join([]string{
		"HostKey " + s.HostKeys[0].path, "HostKey " + s.HostKeys[1].path, "HostCertificate " + s.HostKeys[1].path + "-cert.pub",
		"AuthenticationMethods publickey", "StrictModes no", "LogLevel DEBUG1",
		"AuthorizedKeysFile " + write(t, filepath.Join(folder, "authorized"), "restrict "+string(client.Public)),
		"SetEnv HOME=" + folder, "ForceCommand " + Program(t, "git") + ` shell -c "$SSH_ORIGINAL_COMMAND"`, "",
	}, "\n"))

	// sshd is started for each connection, as inetd would, so that it needs no free port and leaves no daemon.
	var accepting sync.WaitGroup
	accepting.Go(func() {
		for {
			connection, err := listener.AcceptTCP()
			if err != nil {
				return
			}
			s.sessions.Go(func() {
				socket, err := connection.File()
				if err := errors.Join(err, connection.Close()); err != nil {
					t.Error(err)
					return
				}
				defer socket.Close() //nolint:errcheck // sshd has ended.
				cmd := exec.CommandContext(t.Context(), sshd, "-i", "-f", config, "-E", s.log)
				cmd.Stdin, cmd.Stdout, cmd.Env = socket, socket, []string{}
				_ = cmd.Run() // It fails whenever a client hangs up.
			})
		}
	})
	t.Cleanup(func() {
		_ = listener.Close()
		accepting.Wait()
		s.sessions.Wait()
	})
	return s
}

// KnownHosts has one line, which gives the server a key.
func (s SSHServer) KnownHosts(key SSHKey) []byte { return append([]byte(s.Name+" "), key.Public...) }

// Logins waits until no client is connected, and returns how often one has tried to log in.
func (s SSHServer) Logins() int {
	s.sessions.Wait()
	return strings.Count(string(read(s.t, s.log)), "userauth-request for user")
}
