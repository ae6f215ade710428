package sources_test

import (
	"fmt"
	"testing"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/cli"
	"github.com/slipway/slipway/internal/verify"
)

func (a *app) file() string { return "fleet/" + a.name + ".yaml" }

func TestPlacementsFollowTheirFolder(t *testing.T) {
	t.Parallel()
	s := newSource(t, v1alpha1.DefaultTenant, settings("1"))
	stays, deleted, orphaned := s.newApp(), s.newApp(), s.newApp()
	s.repository.Commit("Add Placements", map[string]string{
		stays.file(): stays.manifest(s.name, ""), deleted.file(): deleted.manifest(s.name, "deletionPolicy: Delete"), orphaned.file(): orphaned.manifest(s.name, ""),
	})
	s.create("placements: {path: fleet}")
	for _, a := range []*app{stays, deleted, orphaned} {
		a.succeeds(1, "1")
	}
	contains(t, stays.run(cli.ExitBadInput, "remove", "--yes"), "would create it again")
	must(t, hub.Patch(t.Context(), stays.get(), mergePatch(`{"spec": {"minAvailable": 5}}`)))
	stays.await(func(placement *v1alpha1.Placement) error {
		if placement.Spec.MinAvailable != nil {
			return fmt.Errorf("the edit of %s has not been undone", placement.Name)
		}
		return nil
	})

	// Each of these commits also drops a Placement.
	const object = "{apiVersion: slipway.dev/v1alpha1, kind: %s, metadata: {name: extra, namespace: %s}, spec: {%s}}"
	for _, refused := range []struct{ kind, namespace, spec, words string }{
		{"Approval", s.tenant, "", "fleet/extra.yaml:1: Approval slipway/extra is not a Placement"},
		{"Tenant", "''", "", "Tenant extra is not a Placement"},
		{"Source", s.tenant, "", "allowSources"},
		{"Placement", "payments", "", "payments/extra is not in the Source's namespace"},
		{"Placement", s.tenant, "stratgey: {}", `unknown field "spec.stratgey"`},
		{"Placement", s.tenant, "deletionPolicy: Shred", "Shred"},
	} {
		s.push("Add something else", map[string]string{deleted.file(): "", "fleet/extra.yaml": fmt.Sprintf(object, refused.kind, refused.namespace, refused.spec)})
		s.reaches(v1alpha1.ReasonPlacementsRefused, refused.words)
	}
	s.push("Lose most of them", map[string]string{"fleet/extra.yaml": "", orphaned.file(): ""})
	s.reaches(v1alpha1.ReasonPlacementsRefused, "more than half")
	s.push("Lose the folder", map[string]string{"fleet": ""})
	s.reaches(v1alpha1.ReasonPlacementsRefused, "fleet")
	for _, a := range []*app{stays, deleted, orphaned} {
		verify.Equal(t, "the deletion of "+a.name, a.get().DeletionTimestamp, nil)
	}

	s.push("Drop one", map[string]string{stays.file(): stays.manifest(s.name, ""), orphaned.file(): orphaned.manifest(s.name, "")})
	deleted.isGone()
	s.push("Drop another", map[string]string{orphaned.file(): ""})
	orphaned.isGone()
	verify.Equal(t, "the versions", []string{stays.version(), deleted.version(), orphaned.version()}, []string{"1", "", "1"})
}

func TestAFolderMayHoldTheSourcesOfItsPlacements(t *testing.T) {
	t.Parallel()
	team := newSource(t, v1alpha1.DefaultTenant, settings("1"))
	team.secret(team.name, "ca.crt", string(team.server.CA))
	a := team.newApp()
	newSource(t, team.tenant, map[string]string{
		a.file(): a.manifest(team.name, ""),
		"fleet/source.yaml": fmt.Sprintf("{apiVersion: slipway.dev/v1alpha1, kind: Source, metadata: {name: %s}, spec: {git: {url: %q}, certSecretRef: {name: %[1]s}}}",
			team.name, team.server.RepositoryURL),
	}).create("placements: {path: fleet, allowSources: true}")
	a.succeeds(1, "1")
	team.push("Two", settings("2"))
	a.succeeds(2, "2")
}
