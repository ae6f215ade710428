package sources_test

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/fetch/fetchtest"
	"github.com/slipway/slipway/internal/verify"
)

type gitea struct {
	fetchtest.Gitea
	t *testing.T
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
		must(g.t, g.Call(http.MethodGet, "/repos/acme/shop/commits/"+sha+"/statuses", "", &statuses))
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
	g, secret := gitea{fetchtest.StartGitea(t, ""), t}, rand.Text()
	s := &source{t: t, tenant: v1alpha1.DefaultTenant, name: unique("gitea"), repository: fetchtest.NewRepository(t)}
	must(t, g.Call(http.MethodPost, "/user/repos", `{"name": "shop", "private": true, "default_branch": "main"}`, new(any)))
	must(t, g.Call(http.MethodPost, "/repos/acme/shop/hooks", fmt.Sprintf(
		`{"type": "gitea", "active": true, "events": ["push"], "config": {"url": %q, "content_type": "json", "secret": %q}}`, s.webhookURL(), secret), new(any)))
	s.secret(s.name, "username", "acme", "password", g.Token, "token", g.Token)
	s.secret(s.name+"-webhook", "token", secret)
	create(t, `{apiVersion: slipway.dev/v1alpha1, kind: Source, metadata: {namespace: %s, name: %s}, spec: {git: {url: %q}, insecure: true, interval: 1h,
		secretRef: {name: %[2]s}, webhook: {secretRef: {name: %[2]s-webhook}}, commitStatus: {provider: gitea, secretRef: {name: %[2]s}}}}`, s.tenant, s.name, g.URL+"/acme/shop.git")
	a := s.newApp()
	create(t, "%s", a.manifest(s.name, "strategy: {onNewRelease: Supersede, stages: [{name: all, approval: Required}]}"))
	s.reaches(v1alpha1.ReasonRevisionNotFound, "")
	push := func(files map[string]string) string {
		sha := s.repository.Commit("Change it", files)
		s.repository.Git("-c", "http.extraHeader=Authorization: token "+g.Token, "push", "--quiet", g.URL+"/acme/shop.git", "main")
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
