package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"time"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	toolswatch "k8s.io/client-go/tools/watch"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/cli/view"
	"github.com/slipway/slipway/internal/errkind"
	"github.com/slipway/slipway/internal/phrase"
	"github.com/slipway/slipway/internal/placement"
	"github.com/slipway/slipway/internal/source/manifest"
)

const (
	defaultBootstrapName = "fleet"
	maxCredentialSize    = 256 << 10
)

// credentialsInURL matches a URL with a password or a token, which an error of the API server could quote.
var credentialsInURL = regexp.MustCompile(`^(https?://|ssh://[^/]*:)[^/]*@`)

type bootstrapFlags struct {
	git                    v1alpha1.GitSource
	path, username         string
	interval               time.Duration
	insecure, allowSources bool
	// These name files.
	password, privateKey, knownHosts, authority, ageKey string
}

func (p *program) bootstrapCommand() *cobra.Command {
	var f bootstrapFlags
	cmd := p.withWait(&cobra.Command{Use: "bootstrap [NAME] --url URL --path FOLDER", Args: sourceArgument, RunE: func(cmd *cobra.Command, args []string) error {
		if err := refuseEmpty(cmd, "url", "path", "branch", "username", "password-file", "private-key-file", "known-hosts-file", "ca-file", "age-key-file"); err != nil {
			return err
		}
		bootstrap, err := interruptibly(cmd.Context(), func() (placement.Bootstrap, error) {
			bootstrap, err := f.read(cmd, p.In)
			return bootstrap, errkind.BadInput.Wrap(err)
		})
		if err != nil {
			return err
		}
		bootstrap.Name = cmp.Or(cmp.Or(args...), defaultBootstrapName)
		return p.bootstrap(cmd.Context(), bootstrap)
	}})
	flags := cmd.Flags()
	flags.StringVar(&f.git.URL, "url", "", "`URL` of the Git repository: https://HOST/PATH or ssh://USER@HOST/PATH")
	flags.StringVar(&f.git.Ref.Branch, "branch", "", "`NAME` of the branch to follow (default: the repository's default branch)")
	flags.StringVar(&f.path, "path", "", "`FOLDER` of the repository that has the Placements")
	flags.DurationVar(&f.interval, "interval", v1alpha1.DefaultSourceInterval, "how often the hub checks for a new commit")
	flags.StringVar(&f.username, "username", "git", "user `NAME` for HTTPS")
	flags.StringVar(&f.password, "password-file", "", "`FILE` with the password or token for HTTPS, or the passphrase of the SSH key; - is standard input")
	flags.StringVar(&f.privateKey, "private-key-file", "", "`FILE` with the private key for SSH")
	flags.StringVar(&f.knownHosts, "known-hosts-file", "", "`FILE` with the server's SSH host keys, in the format of known_hosts")
	flags.StringVar(&f.authority, "ca-file", "", "`FILE` with the certificate authority of the HTTPS server")
	flags.StringVar(&f.ageKey, "age-key-file", "", "`FILE` with the age identities that decrypt the repository's SOPS files")
	flags.BoolVar(&f.insecure, "insecure", false, "allow an http:// URL")
	flags.BoolVar(&f.allowSources, "allow-sources", false, "also apply the folder's Sources; whoever can push can then use all of the tenant's credentials")
	return cmd
}

func (f *bootstrapFlags) check(cmd *cobra.Command) error {
	switch isSSH := strings.HasPrefix(f.git.URL, "ssh://"); {
	case f.git.URL == "" || f.path == "":
		return errors.New("name the repository with --url, and its folder of Placements with --path")
	case credentialsInURL.MatchString(f.git.URL):
		return errors.New("--url must hold no credentials; use --username and --password-file")
	case strings.HasPrefix(f.git.URL, "http://") && !f.insecure:
		return errors.New("an http:// URL needs --insecure")
	case isSSH && (f.authority != "" || cmd.Flag("username").Changed):
		return errors.New("--username and --ca-file are for HTTPS; an ssh:// URL names its user")
	case !isSSH && (f.privateKey != "" || f.knownHosts != ""):
		return errors.New("--private-key-file and --known-hosts-file need an ssh:// URL")
	case isSSH && (f.privateKey == "" || f.knownHosts == ""):
		return errors.New("an ssh:// URL needs --private-key-file and --known-hosts-file")
	case cmd.Flag("username").Changed && f.password == "":
		return errors.New("--username needs --password-file")
	}
	return nil
}

// read checks the flags, and reads the files that they name.
func (f *bootstrapFlags) read(cmd *cobra.Command, stdin io.Reader) (placement.Bootstrap, error) {
	b := placement.Bootstrap{Credentials: map[string][]byte{}, Certificates: map[string][]byte{}, DecryptionKeys: map[string][]byte{}, Spec: v1alpha1.SourceSpec{
		Git: &f.git, Insecure: f.insecure, Placements: &v1alpha1.SourcePlacements{Path: v1alpha1.SourcePath(f.path), AllowSources: f.allowSources},
	}}
	if err := f.check(cmd); err != nil {
		return b, err
	}
	if cmd.Flag("interval").Changed {
		b.Spec.Interval = &metav1.Duration{Duration: f.interval}
	}
	for _, file := range []struct {
		flag, path, key string
		into            map[string][]byte
	}{
		{"password-file", f.password, "password", b.Credentials},
		{"private-key-file", f.privateKey, "identity", b.Credentials},
		{"known-hosts-file", f.knownHosts, "known_hosts", b.Credentials},
		{"ca-file", f.authority, "ca.crt", b.Certificates},
		{"age-key-file", f.ageKey, "identity.agekey", b.DecryptionKeys},
	} {
		if file.path == "" {
			continue
		}
		var err error
		if file.into[file.key], err = readCredential(file.path, stdin); err != nil {
			return b, fmt.Errorf("--%s: %w", file.flag, err)
		}
	}
	if f.password != "" {
		b.Credentials["password"] = bytes.TrimRight(b.Credentials["password"], "\r\n")
		if f.privateKey == "" {
			b.Credentials["username"] = []byte(f.username)
		}
	}
	return b, nil
}

func readCredential(path string, stdin io.Reader) ([]byte, error) {
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			// A secret that was passed in place of its file must not reach a CI log.
			return nil, fmt.Errorf("cannot open the file: %w", errors.Unwrap(err))
		}
		defer file.Close() //nolint:errcheck // It is only read.
		stdin = file
	}
	data, err := io.ReadAll(io.LimitReader(stdin, maxCredentialSize+1))
	switch {
	case err != nil:
		return nil, err
	case len(data) > maxCredentialSize:
		return nil, fmt.Errorf("the file is over %d KiB", maxCredentialSize>>10)
	case len(bytes.TrimSpace(data)) == 0:
		return nil, errors.New("the file is empty")
	}
	return manifest.DecodeText("the file", data)
}

func (p *program) bootstrap(ctx context.Context, bootstrap placement.Bootstrap) error {
	c, err := p.connect(ctx)
	if err != nil {
		return err
	}
	poll, err := c.Bootstrap(ctx, bootstrap)
	if err != nil {
		return err
	}
	p.sayf("The Source %s follows the Placements in %s", bootstrap.Name, bootstrap.Spec.Placements.Path)
	if !p.wait {
		source, err := c.Source(ctx, bootstrap.Name)
		return errors.Join(err, p.print(source, nil))
	}
	ctx, cancel := toolswatch.ContextWithOptionalTimeout(ctx, p.timeout)
	defer cancel()
	source, err := c.AwaitSource(ctx, bootstrap.Name, poll)
	return errors.Join(err, p.print(source, func() {
		if err == nil {
			view.Linef(p.Out, "%s. `slipway status` shows the Placements", phrase.Revision(source.Message))
		}
	}))
}
