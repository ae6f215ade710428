// Package dashboard_test runs `slipway dashboard` against a sandbox, with people who sign in. `make test-dashboard` builds the programs that it runs.
package dashboard_test

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/internal/sandbox/folder"
	"github.com/slipway/slipway/internal/sandbox/sandboxtest"
	"github.com/slipway/slipway/internal/verify"
	"github.com/slipway/slipway/internal/web/webtest"
)

// waitTimeout bounds every wait. Only a failing test reaches it.
const waitTimeout = 3 * time.Minute

var must, eventually = verify.NoError, verify.Within(waitTimeout)

// site is a sandbox whose hub trusts two providers: a real Gitea, and a mock that signs any claims.
type site struct {
	*sandboxtest.Sandbox
	program string
	hub     client.Client
	gitea   gitea
	issuer  *webtest.Issuer
}

func TestTheSharedDashboard(t *testing.T) {
	s := &site{program: os.Getenv("SLIPWAY")}
	if s.program == "" {
		t.Skip("SLIPWAY names no program; run `make test-dashboard`")
	}
	s.gitea, s.issuer = startGitea(t), startIssuer(t)
	s.Sandbox = sandboxtest.New(t, sandboxtest.Options{Members: []string{"staging:env=staging", "prod:env=prod"}})
	trust := func(p provider, prefix string) string {
		return fmt.Sprintf(`{issuer: {url: %q, audiences: [%q], certificateAuthority: %q}, claimMappings: {username: {claim: email, prefix: %q}}}`, p.issuer, p.clientID, p.authority, prefix)
	}
	must(t, os.WriteFile(s.ClusterDir(folder.Hub).Authentication(), fmt.Appendf(nil, "apiVersion: apiserver.config.k8s.io/v1\nkind: AuthenticationConfiguration\njwt: [%s, %s]",
		trust(mock(s.issuer), "mock:"), trust(s.gitea.provider, "gitea:")), 0o600))
	must(t, s.Stop(t.Context(), folder.Hub))
	must(t, s.Start(t.Context(), folder.Hub))
	var err error
	s.hub, err = s.Client(folder.Hub)
	must(t, err)
	s.create(t, `{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: passing}, rules: [{apiGroups: [slipway.dev], resources: [tenants], verbs: [list, watch]}]}`)
	s.bind(t, "", "passing", "User", "passing")

	t.Run("side by side", func(t *testing.T) {
		for name, test := range map[string]func(*testing.T){
			"the hub's RBAC decides":        s.rbacDecides,
			"a claim grants nothing":        s.claimsGrantNothing,
			"open pages end with the right": s.pagesEnd,
			"a hub distrusts the issuer":    s.distrustsIssuer,
		} {
			t.Run(name, func(t *testing.T) { t.Parallel(); test(t) })
		}
	})
	t.Run("two people release, and the hub goes away", s.twoPeople)
}

func startIssuer(t *testing.T) *webtest.Issuer {
	issuer, err := webtest.StartIssuer("127.0.0.1")
	must(t, err)
	t.Cleanup(issuer.Close)
	return issuer
}

func (s *site) create(t *testing.T, format string, args ...any) client.Object {
	t.Helper()
	object := &unstructured.Unstructured{Object: verify.YAML[map[string]any](t, fmt.Sprintf(format, args...))}
	must(t, s.hub.Create(t.Context(), object))
	return object
}

// bind gives a user or a group a ClusterRole in a tenant, or without one everywhere.
func (s *site) bind(t *testing.T, tenant, role, kind, name string) client.Object {
	t.Helper()
	binding := "RoleBinding"
	if tenant == "" {
		binding = "ClusterRoleBinding"
	}
	return s.create(t, `{apiVersion: rbac.authorization.k8s.io/v1, kind: %s, metadata: {namespace: %q, generateName: test-},
		roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: %q}, subjects: [{apiGroup: rbac.authorization.k8s.io, kind: %s, name: %q}]}`, binding, tenant, role, kind, name)
}

// newTenant has every cluster.
func (s *site) newTenant(t *testing.T, name string) {
	t.Helper()
	s.create(t, `{apiVersion: v1, kind: Namespace, metadata: {name: %s}}`, name)
	s.create(t, `{apiVersion: slipway.dev/v1alpha1, kind: Tenant, metadata: {name: %s}, spec: {clusterSelector: {}, serviceAccount: {namespace: slipway-system, name: slipway-applier}}}`, name)
}

// slipway runs a command as the administrator, and returns all that it said.
func (s *site) slipway(t *testing.T, args ...string) string {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), waitTimeout)
	defer cancel()
	output, err := exec.CommandContext(ctx, s.program, append(args, "--kubeconfig", s.Kubeconfig())...).CombinedOutput()
	if err != nil {
		t.Fatalf("slipway %s: %v\n%s", strings.Join(args, " "), err, output)
	}
	return string(output)
}

// release starts a release of the placement shop, in a namespace with the tenant's name. Its stage production needs an approval.
func (s *site) release(t *testing.T, tenant, manifests string) {
	t.Helper()
	placement := `{apiVersion: slipway.dev/v1alpha1, kind: Placement, spec: {strategy: {stages: [
		{name: staging, labelSelector: {matchLabels: {env: staging}}}, {name: production, approval: Required}]}}}`
	s.slipway(t, "release", "shop", "--tenant", tenant, "-n", tenant, "-f", file(t, "shop.yaml", manifests), "--placement", file(t, "placement.yaml", placement), "--wait=false")
}

// kubeconfigOf acts on the hub as a user.
func (s *site) kubeconfigOf(t *testing.T, user string) string {
	t.Helper()
	kubeconfig, err := clientcmd.LoadFromFile(s.Kubeconfig())
	must(t, err)
	kubeconfig.AuthInfos[folder.Hub].Impersonate = user
	text, err := clientcmd.Write(*kubeconfig)
	must(t, err)
	return file(t, "kubeconfig", string(text))
}

func file(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	must(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func freeAddress(t *testing.T) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	must(t, listener.Close())
	return listener.Addr().String()
}

// serve runs a program until it is stopped or the test ends, and returns once it listens. Its log is shown if the test fails, and must have no token.
func serve(t *testing.T, address, program string, args ...string) (stop func()) {
	t.Helper()
	var log strings.Builder
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = t.TempDir(), &log, &log
	must(t, cmd.Start())
	stop = func() { _, _ = cmd.Process.Kill(), cmd.Wait() } // It may have been stopped before.
	t.Cleanup(func() {
		if stop(); t.Failed() || strings.Contains(log.String(), "eyJ") {
			t.Errorf("the log of %s:\n%s", filepath.Base(program), &log)
		}
	})
	eventually(t, func() error {
		connection, err := net.Dial("tcp", address)
		if err == nil {
			err = connection.Close()
		}
		return err
	})
	return stop
}

// provider is what the dashboard is told about one.
type provider struct{ issuer, clientID, clientSecret, authority string }

func mock(issuer *webtest.Issuer) provider {
	return provider{issuer.URL, webtest.ClientID, webtest.ClientSecret, string(issuer.Authority)}
}

// dashboard runs one replica. It has the rights that the chart gives it, unless a flag names another kubeconfig.
func (s *site) dashboard(t *testing.T, address, url string, p provider, flags ...string) (stop func()) {
	t.Helper()
	oidc := filepath.Dir(file(t, "clientSecret", p.clientSecret+"\n"))
	must(t, os.WriteFile(filepath.Join(oidc, "ca.crt"), []byte(p.authority), 0o600))
	return serve(t, address, s.program, append([]string{
		"dashboard", "--kubeconfig", s.kubeconfigOf(t, "passing"), "--address", address, "--url", url, "--oidc-issuer", p.issuer, "--oidc-client-id", p.clientID, "--oidc-dir", oidc,
	}, flags...)...)
}
