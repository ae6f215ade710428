package sources_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/cli"
	"github.com/slipway/slipway/internal/fetch/fetchtest"
	"github.com/slipway/slipway/internal/placement/report"
	"github.com/slipway/slipway/internal/verify"
)

func writeFile(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "file")
	must(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

// newFleet is a repository with one Placement, and its files.
func newFleet(t *testing.T) (*source, *app) {
	s := newSource(t, v1alpha1.DefaultTenant, settings("1"))
	a := s.newApp()
	s.repository.Commit("Add an app", map[string]string{"placements/app.yaml": a.manifest(s.name, "")})
	return s, a
}

func TestOneCommandPointsTheHubAtAPrivateRepository(t *testing.T) {
	t.Parallel()
	s, a := newFleet(t)
	s.server.RequireLogin("git", password)
	bootstrap := func(status int, flags ...string) string {
		said := slipway(t, status, append([]string{"bootstrap", s.name, "--url", s.server.RepositoryURL, "--path", "placements"}, flags...)...)
		verify.Equal(t, "whether it printed the password", strings.Contains(said, password), false)
		return said
	}
	contains(t, bootstrap(cli.ExitFailed, "--ca-file", writeFile(t, string(s.server.CA)), "--interval", "1h", "--password-file", writeFile(t, "wrong")), "stored, but not ready")
	contains(t, slipway(t, 0, "sources"), string(v1alpha1.ReasonAuthenticationFailed))
	contains(t, bootstrap(cli.ExitDone, "--password-file", writeFile(t, "\ufeff"+password+"\r\n")), "built it for 1 Placement")
	a.succeeds(1, "1")

	contains(t, bootstrap(cli.ExitBadInput, "--path", "deploy"), "follows another repository, branch or folder")
	contains(t, bootstrap(cli.ExitBadInput, "--password-file", password), "cannot open the file")
	contains(t, bootstrap(cli.ExitBadInput, "--url", "https://git:"+password+"@"+s.server.Host()+"/shop.git"), "must hold no credentials")
	contains(t, bootstrap(cli.ExitBadInput, "--interval", "1ms", "--age-key-file", writeFile(t, "key")), "at least 1s")
	err := hub.Get(t.Context(), client.ObjectKey{Namespace: v1alpha1.SecretsNamespace(s.tenant), Name: s.name + "-age"}, &corev1.Secret{})
	verify.Equal(t, "whether a refused command left no Secret", apierrors.IsNotFound(err), true)

	for _, command := range []string{"status", "history"} {
		contains(t, a.run(0, command), "Add an app (by "+fetchtest.Author+")")
	}
	sha := s.push("Break it", map[string]string{"deploy/settings.yaml": "{"})
	a.reaches(v1alpha1.ConditionSourceReady, v1alpha1.ReasonBuildFailed, "settings.yaml")
	contains(t, a.run(0, "why"), a.name+" gets no new release from its Source")
	for _, said := range []string{a.run(0, "why"), a.run(0, "status"), slipway(t, 0, "sources", s.name)} {
		contains(t, said, "settings.yaml")
	}
	got := verify.YAML[report.Source](t, slipway(t, 0, "sources", s.name, "-o", "json"))
	verify.Equal(t, "the Source", fmt.Sprint(got.Ready, got.Commit.SHA, got.PlacementsPath, got.Builds[0].Placement, got.Builds[0].Reason),
		fmt.Sprint(false, sha, "placements", a.name, v1alpha1.ReasonBuildFailed))
	contains(t, slipway(t, cli.ExitBadInput, "sources", "unknown"), `has no Source "unknown"`)
}

func TestBootstrapTakesADeployKey(t *testing.T) {
	t.Parallel()
	s, a := newFleet(t)
	key := fetchtest.NewSSHKey(t, "ed25519", password)
	server := s.repository.ServeSSH(key)
	slipway(t, cli.ExitDone, "bootstrap", s.name, "--url", server.RepositoryURL, "--branch", "main", "--path", "placements", "--interval", "1h",
		"--private-key-file", writeFile(t, string(key.Private)), "--password-file", writeFile(t, password),
		"--known-hosts-file", writeFile(t, server.Name+" "+string(server.HostKeys[1].Public)))
	a.succeeds(1, "1")
}
