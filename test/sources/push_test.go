package sources_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/cli"
	"github.com/slipway/slipway/internal/fetch/fetchtest"
	"github.com/slipway/slipway/internal/install"
	"github.com/slipway/slipway/internal/verify"
)

func TestOnlyChangedContentMakesARelease(t *testing.T) {
	t.Parallel()
	s, a := started(t, "")
	s.push("Change another folder", map[string]string{"README.md": "Hello"})
	s.push("Reformat", map[string]string{"deploy/settings.yaml": "# A comment\n" + configMap("1")})
	commit := s.push("Release version 2\n\nWith a body.", settings("2"))
	a.succeeds(2, "2")
	verify.Equal(t, "the commit", a.release(2).Spec.Content.Commit, &v1alpha1.Commit{Source: s.name, SHA: commit, Author: fetchtest.Author, Subject: "Release version 2"})
	verify.Equal(t, "the content in the Placement's status", a.get().Status.Source.Content.Digest, a.release(2).Spec.Content.Digest)
	verify.Equal(t, "onNewRelease", a.release(2).Status.Strategy.OnNewRelease, v1alpha1.NewReleaseQueue)

	s.repository.Git("reset", "--hard", "HEAD~3") // A force-push.
	s.poll()
	a.succeeds(3, "1")
}

func TestARejectedCommitStaysRejected(t *testing.T) {
	t.Parallel()
	s, a := started(t, "")
	s.push("Break it", map[string]string{"deploy/web.yaml": "{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 70000}]}}"})
	a.ends(2, v1alpha1.PhaseRolledBack, "1")
	s.push("Change another folder", map[string]string{"README.md": "Hello"})
	s.push("Fix it", map[string]string{"deploy/web.yaml": "", "deploy/settings.yaml": configMap("2")})
	a.succeeds(3, "2")
	verify.Equal(t, "the attempts of release 2", a.release(2).Status.Attempt, 1)
}

func TestARollbackHoldsUntilResume(t *testing.T) {
	t.Parallel()
	s, a := started(t, "")
	s.push("Two", settings("2"))
	a.succeeds(2, "2")
	a.run(cli.ExitDone, "rollback")
	s.push("Three", settings("3"))
	commit := s.push("Four", settings("4"))
	a.reaches(v1alpha1.ConditionSourceReady, v1alpha1.ReasonFetched, commit)
	a.reaches(v1alpha1.ConditionReady, v1alpha1.ReasonHeld, "")
	a.ends(2, v1alpha1.PhaseRolledBack, "1")
	a.run(cli.ExitDone, "resume")
	a.succeeds(3, "4")
}

func TestACommitIsFetchedOnceAndAnUnchangedPollDoesNothing(t *testing.T) {
	t.Parallel()
	s, first := started(t, "interval: 1s")
	apps := []*app{first, s.follow(), s.follow(), s.follow()}
	for _, a := range apps {
		a.succeeds(1, "1")
	}
	fetches := s.server.Fetches()
	s.repository.Commit("Two", settings("2"))
	for _, a := range apps {
		a.succeeds(2, "2")
	}

	since, polls := time.Now(), len(s.server.Requests("/info/refs"))
	eventually(t, func() error {
		if more := len(s.server.Requests("/info/refs")) - polls; more < 3 {
			return fmt.Errorf("there have been %d more polls", more)
		}
		return nil
	})
	verify.Equal(t, "the fetches", s.server.Fetches()-fetches, 1)
	writes, err := fleet.Writes("hub")
	must(t, err)
	for _, write := range writes {
		if write.User == install.HubUser && write.Name == s.name && write.Time.After(since) {
			t.Errorf("an unchanged poll wrote %+v", write)
		}
	}
}

func TestTheCommandLineCannotReleaseToAPlacementWithASource(t *testing.T) {
	t.Parallel()
	s, a := started(t, "")
	manifests, placement := filepath.Join(s.repository.Dir, "deploy"), filepath.Join(t.TempDir(), "placement.yaml")
	must(t, os.WriteFile(placement, []byte("{apiVersion: slipway.dev/v1alpha1, kind: Placement, spec: {}}"), 0o600))
	contains(t, a.run(cli.ExitBadInput, "release", "-f", manifests), "is released from Source "+s.name)
	contains(t, a.run(cli.ExitBadInput, "release", "-f", manifests, "--placement", placement), "is released from Source "+s.name)
	for _, field := range []string{
		`"content": {"digest": "sha256:` + strings.Repeat("0", 64) + `"}`,
		`"resourceSelectors": [{"group": "", "version": "v1", "kind": "ConfigMap"}]`,
	} {
		verify.Error(t, field, hub.Patch(t.Context(), a.get(), mergePatch(`{"spec": {%s}}`, field)), "source excludes content and resourceSelectors")
	}
}
