package fetch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/url"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/pktline"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp"
	"golang.org/x/crypto/ssh"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/builder"
)

// sshSession runs git-upload-pack on an SSH server.
type sshSession struct {
	in       io.Writer
	out      io.Reader
	stderr   io.Reader
	hangUp   func()
	hasAsked bool
}

func (f *Fetcher) identity() (ssh.Signer, error) {
	key := f.source.Credentials["identity"]
	if len(key) == 0 {
		return nil, invalidSecret("an ssh:// URL needs a spec.secretRef whose Secret has identity and known_hosts")
	}
	signer, err := ssh.ParsePrivateKey(key)
	if _, isLocked := errors.AsType[*ssh.PassphraseMissingError](err); isLocked {
		if signer, err = ssh.ParsePrivateKeyWithPassphrase(key, []byte(f.credential("password"))); err != nil {
			return nil, invalidSecret("identity is encrypted, and the Secret's password does not decrypt it")
		}
	} else if err != nil {
		return nil, invalidSecret("identity is not a private SSH key")
	}
	return signer, nil
}

func (f *Fetcher) openSSH(ctx context.Context, location string) (_ gitSession, err error) {
	address, err := url.Parse(location)
	if err != nil || address.Hostname() == "" || address.Path == "" {
		return nil, notFound("the URL is not of the form ssh://USER@HOST[:PORT]/PATH")
	}
	server := net.JoinHostPort(address.Hostname(), cmp.Or(address.Port(), "22"))
	signer, err := f.identity()
	if err != nil {
		return nil, err
	}
	known, err := hostKeysOf(f.source.Credentials["known_hosts"], server)
	if err != nil {
		return nil, err
	}
	connection, err := f.dialer.DialContext(ctx, "tcp", server)
	if err != nil {
		return nil, err
	}
	hangUp := func() { _ = connection.Close() } // Nothing is left to send.
	stop := context.AfterFunc(ctx, hangUp)
	session := &sshSession{hangUp: func() { stop(); hangUp() }}
	defer func() {
		if err != nil {
			session.hangUp()
		}
	}()

	user, hasOffered := cmp.Or(address.User.Username(), "git"), false
	secured, channels, requests, err := ssh.NewClientConn(connection, server, &ssh.ClientConfig{
		User: user, HostKeyCallback: known.check, HostKeyAlgorithms: known.algorithms(),
		Auth: []ssh.AuthMethod{ssh.PublicKeysCallback(func() ([]ssh.Signer, error) {
			hasOffered = true
			return []ssh.Signer{signer}, nil
		})},
	})
	if _, isOfNetwork := errors.AsType[net.Error](err); err != nil && hasOffered && !isOfNetwork && !errors.Is(err, io.EOF) {
		return nil, builder.Failf(v1alpha1.ReasonAuthenticationFailed, "%s does not accept the key %s for the user %s", server, ssh.FingerprintSHA256(signer.PublicKey()), user)
	} else if err != nil {
		return nil, err
	}
	command, err := ssh.NewClient(secured, channels, requests).NewSession()
	if err != nil {
		return nil, fmt.Errorf("opening an SSH session: %w", err)
	}
	in, errIn := command.StdinPipe()
	out, errOut := command.StdoutPipe()
	stderr, errStderr := command.StderrPipe()
	path := address.Path
	if strings.HasPrefix(path, "/~") { // As in Git, it starts in a home folder.
		path = path[1:]
	}
	if err := cmp.Or(errIn, errOut, errStderr, command.Start(uploadPack+" '"+strings.ReplaceAll(path, "'", `'\''`)+"'")); err != nil {
		return nil, fmt.Errorf("starting %s: %w", uploadPack, err)
	}
	session.in, session.out, session.stderr = in, counted{io.NopCloser(out), f}, stderr
	return session, nil
}

func (s *sshSession) advertisement() (*packp.AdvRefs, error) {
	refs, err := decodeRefs(s.out)
	if errors.Is(err, packp.ErrEmptyInput) { // The command has ended, or the connection has.
		if said, _ := io.ReadAll(io.LimitReader(s.stderr, 300)); len(said) > 0 {
			return nil, notFound("the server answered: %s", strings.TrimSpace(string(said)))
		}
		return nil, builder.Failf(v1alpha1.ReasonSourceUnreachable, "the server ended the session without an answer")
	}
	return refs, err
}

func (s *sshSession) send(request []byte) (io.Reader, error) {
	s.hasAsked = true
	if _, err := s.in.Write(request); err != nil {
		return nil, fmt.Errorf("sending the request: %w", err)
	}
	return s.out, nil
}

func (s *sshSession) close() {
	if !s.hasAsked {
		_, _ = s.in.Write(pktline.FlushPkt) // It only keeps an error out of the server's log.
	}
	s.hangUp()
}
