package fleet_test

import (
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/cli"
	"github.com/slipway/slipway/internal/content"
)

func TestOverridesAreFrozenWithTheReleaseAndRollBackWithIt(t *testing.T) {
	t.Parallel()
	a := newApp(t, "")
	a.releaseExample("overrides").exits(cli.ExitDone)
	first := func() {
		t.Helper()
		same(t, "staging's settings", a.data(staging, "settings"), map[string]string{"version": "v1", "logLevel": "debug", "site": "staging in eu"})
		same(t, "prod-us's settings", a.data(prodUS, "settings"), map[string]string{"version": "v1", "site": "prod-us in us"})
		same(t, "who has the samples", []int{len(a.data(staging, "sample-data")), len(a.data(prodEU, "sample-data"))}, []int{1, 0})
	}
	first()
	a.releaseExample("overrides").exits(cli.ExitDone, "no new release")

	// Overrides alone make a release.
	a.spec = `{overrides: [{target: {name: settings}, mergePatch: {data: {site: moved}}}, {name: typo, target: {kind: ConfigMapp}, delete: true}]}`
	a.releasePath(example("overrides/app.yaml")).exits(cli.ExitDone, "Warning: spec.overrides[1] (typo) matches no object", "Release 2 succeeded")
	same(t, "the site", a.data(prodUS, "settings")["site"], "moved")

	a.run("rollback").exits(cli.ExitDone)
	first()

	if _, err := content.Fetch(t.Context(), asAgent(t, prodEU), a.tenant, a.work(prodUS).Spec.Content); !apierrors.IsForbidden(err) {
		t.Errorf("prod-eu tried to read what was rendered for prod-us, and got %v, want Forbidden", err)
	}
}

func TestAnOverrideThatFailsOnTheLastClusterTouchesNone(t *testing.T) {
	t.Parallel()
	const overrides = `{"overrides": [{"name": "zone", "clusterSelector": {"matchLabels": {"region": "us"}}, "target": {"kind": "ConfigMap"}, ` +
		`"jsonPatch": [{"op": "add", "path": "/data/zone", "value": "${cluster.labels.zone}"}]}]}`
	a := newApp(t, allAtOnce).on("v1")
	words := "spec.overrides[0] (zone) fails for cluster prod-us on ConfigMap " + a.name + "/settings: the cluster has no label zone"
	a.spec = overrides
	a.release(plain("v2")).exits(cli.ExitBadInput, "placement.yaml:3", words)

	// The hub refuses too, what is written without the command.
	patch(t, hub, a.placement(), `{"spec": `+overrides+`}`)
	a.reaches(v1alpha1.ReasonInvalidSpec, words)
	a.hasHistory(v1alpha1.PhaseSucceeded)
	a.runs("v1", "v1", "v1")
}

func TestVariantsShareOneReleaseAndOneRollback(t *testing.T) {
	t.Parallel()
	a := newApp(t, "").like("variants/placement.yaml")
	common := example("variants/common")
	hosts := func() []string {
		return []string{a.data(staging, "database")["host"], a.data(prodEU, "database")["host"]}
	}
	a.releasePath(common).exits(cli.ExitBadInput, "variant prod has no content")
	a.releasePath(common, "-f", "prd="+common).exits(cli.ExitBadInput, "the variant prd")
	a.releasePath(common, "-f", "prod="+example("variants/prod")).exits(cli.ExitDone)
	a.runs("v1", "v1", "v1")
	same(t, "the hosts", hosts(), []string{"db.staging.example.com", "db.example.com"})

	a.release(plain("v2"), "-f", "prod="+file(t, "prod.yaml", invalid("v2"))).exits(cli.ExitFailed, "failed on prod-eu")
	a.runs("v1", "v1", "v1")
	same(t, "the hosts after the rollback", hosts(), []string{"db.staging.example.com", "db.example.com"})
	a.hasHistory(v1alpha1.PhaseSucceeded, v1alpha1.PhaseRolledBack)
}
