package cli

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/spf13/cobra"

	"github.com/slipway/slipway/internal/controller/monitor"
	"github.com/slipway/slipway/internal/errkind"
	"github.com/slipway/slipway/internal/hub/link"
	"github.com/slipway/slipway/internal/web"
	"github.com/slipway/slipway/internal/web/signin"
)

const passthrough, impersonate = "Passthrough", "Impersonate"

type dashboardFlags struct {
	serverFlags
	address       netip.AddrPort
	url           link.Dashboard
	signIn        signin.Options
	dir, access   string
	impersonation signin.Impersonation
}

func (p *program) dashboardCommand() *cobra.Command {
	f := dashboardFlags{address: netip.AddrPortFrom(netip.AddrFrom4([4]byte{127, 0, 0, 1}), 8080), access: passthrough}
	cmd := &cobra.Command{
		Use:  "dashboard --url URL --oidc-issuer URL --oidc-client-id ID --oidc-dir FOLDER",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			shared, err := f.shared(cmd)
			if err != nil {
				return errkind.BadInput.Wrap(err)
			}
			if shared.Hub, err = loadConfig(p.kubeconfig, p.context); err != nil {
				return err
			}
			logger := f.log(p.ErrOut)
			listener, err := net.ListenTCP("tcp", net.TCPAddrFromAddrPort(f.address))
			if err != nil {
				return fmt.Errorf("listening for browsers: %w", err)
			}
			defer listener.Close() //nolint:errcheck // Serve may have closed it.
			// It is ready without the hub and the provider, since its pages say which of them is away.
			monitored, err := monitor.Start(f.metrics, prometheus.NewRegistry(), func() bool { return true }, logger)
			if err != nil {
				return err
			}
			logger.Info("Serving the dashboard", "address", listener.Addr().String(), "url", f.url)
			return errors.Join(shared.Serve(cmd.Context(), listener, logger), monitored.Close())
		},
	}
	f.addTo(cmd)
	flags := cmd.Flags()
	flags.Var(listenAddress(&f.address), "address", "where to serve the dashboard, over plain HTTP")
	flags.Var(dashboardURL(&f.url), "url", "address at which people open the dashboard")
	flags.StringVar(&f.signIn.Issuer, "oidc-issuer", "", "`URL` of the OpenID Connect provider, exactly as its tokens name it")
	flags.StringVar(&f.signIn.ClientID, "oidc-client-id", "", "the dashboard's client `ID` at the provider")
	flags.StringVar(&f.dir, "oidc-dir", "", "`FOLDER` with the file clientSecret, and ca.crt if the provider has a private certificate authority")
	flags.StringSliceVar(&f.signIn.Scopes, "oidc-scopes", []string{"email", "profile"}, "`SCOPES` to ask for, beside openid")
	flags.Var(oneOf(&f.access, "MODE", passthrough, impersonate), "access", "Passthrough sends each user's token to the hub; Impersonate is for a hub that does not trust the issuer")
	flags.StringVar(&f.impersonation.Prefix, "impersonate-prefix", "oidc:", "`TEXT` to put before the names of users and groups")
	flags.StringArrayVar(&f.impersonation.Groups, "impersonate-group", nil, "a `GROUP` to pass on if the token names it; repeat for more")
	flags.StringVar(&f.impersonation.UsernameClaim, "impersonate-username-claim", "email", "the `CLAIM` with the user's name")
	flags.StringVar(&f.impersonation.GroupsClaim, "impersonate-groups-claim", "groups", "the `CLAIM` with the user's groups")
	return cmd
}

func (f *dashboardFlags) shared(cmd *cobra.Command) (shared web.Shared, err error) {
	issuer, err := url.Parse(f.signIn.Issuer)
	setsImpersonation := slices.ContainsFunc([]string{"impersonate-prefix", "impersonate-group", "impersonate-username-claim", "impersonate-groups-claim"}, cmd.Flags().Changed)
	switch {
	case f.url == "" || f.signIn.Issuer == "" || f.signIn.ClientID == "" || f.dir == "":
		return shared, errors.New("--url, --oidc-issuer, --oidc-client-id and --oidc-dir are all needed")
	case err != nil || issuer.Scheme != "https" && (issuer.Scheme != "http" || !link.IsLoopback(issuer.Hostname())):
		return shared, errors.New("--oidc-issuer must begin with https://, unless its host is localhost")
	case f.access == passthrough && setsImpersonation:
		return shared, errors.New("the --impersonate flags have no meaning without --access Impersonate")
	case f.access == impersonate:
		if err := f.impersonation.Validate(); err != nil {
			return shared, fmt.Errorf("--impersonate-prefix: %w", err)
		}
		shared.Impersonation = &f.impersonation
	}
	secretFile := filepath.Join(f.dir, "clientSecret")
	secret, err := os.ReadFile(secretFile)
	if err != nil {
		return shared, fmt.Errorf("reading the client's secret: %w", err)
	}
	shared.SignIn = f.signIn
	if shared.SignIn.URL, shared.SignIn.ClientSecret = string(f.url), strings.TrimSpace(string(secret)); shared.SignIn.ClientSecret == "" {
		return shared, fmt.Errorf("%s is empty", secretFile)
	}
	shared.SignIn.Client, err = providerClient(filepath.Join(f.dir, "ca.crt"))
	return shared, err
}

// providerClient trusts the certificate authorities in a file, or without that file the system's.
func providerClient(authorities string) (*http.Client, error) {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	switch text, err := os.ReadFile(authorities); {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return nil, fmt.Errorf("reading the provider's certificate authority: %w", err)
	default:
		transport.TLSClientConfig = &tls.Config{RootCAs: x509.NewCertPool()}
		if !transport.TLSClientConfig.RootCAs.AppendCertsFromPEM(text) {
			return nil, fmt.Errorf("%s has no certificate in PEM format", authorities)
		}
	}
	return &http.Client{Transport: transport, Timeout: 15 * time.Second}, nil
}
