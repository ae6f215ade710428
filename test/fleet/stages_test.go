package fleet_test

import (
	"testing"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/cli"
)

func TestStagesGoInOrderWithinTheirConcurrency(t *testing.T) {
	t.Parallel()
	a := newApp(t, twoStages)
	release := a.release(gated("v1"))
	a.reaches(v1alpha1.ReasonWaitingForCluster, "Stage staging waits for staging: Gate")
	a.runs("v1", nothing, nothing)
	release.says("staging/staging: Updating")

	a.pass("v1", staging)
	a.reaches(v1alpha1.ReasonWaitingForCluster, "Stage production waits for prod-eu: Gate")
	a.runs("v1", "v1", nothing)

	a.pass("v1", prodEU, prodUS)
	release.exits(cli.ExitDone, "production/prod-us: Healthy", "Release 1 succeeded on 3 clusters")
	a.runs("v1", "v1", "v1")
}

func TestWithoutStagesTheFirstClusterGoesAlone(t *testing.T) {
	t.Parallel()
	a := newApp(t, "")
	release := slipwayReading(t, gated("v1"), "release", a.name, "-f", "-", "-n", a.name)
	a.reaches(v1alpha1.ReasonWaitingForCluster, "Stage first waits for staging: Gate")
	a.runs("v1", nothing, nothing)
	a.pass("v1", members...)
	release.exits(cli.ExitDone)
}

func soaking(duration string) string {
	return `{strategy: {stages: [{name: staging, labelSelector: {matchLabels: {env: staging}}, soak: ` + duration + `}, {name: production, maxConcurrency: 2}]}}`
}

func TestASoakHoldsTheNextStageUntilItsTimerEnds(t *testing.T) {
	t.Parallel()
	a := newApp(t, soaking("1h"))
	long := a.release(plain("v1"))
	long.says("Stage staging soaks for 1h")
	a.runs("v1", nothing, nothing)

	a.spec = soaking("1s")
	short := a.release(gated("v2"))
	a.pass("v2", staging)
	a.reaches(v1alpha1.ReasonWaitingForCluster, "Stage production waits for prod-eu, prod-us")
	a.pass("v2", prodUS, prodEU)
	short.exits(cli.ExitDone)
}

func TestANewReleaseSupersedesOneInFlight(t *testing.T) {
	t.Parallel()
	a := newApp(t, twoStages).on("v1")
	older := a.release(gated("v2"))
	a.pass("v2", staging)
	a.arrives("v2", prodEU)

	newer := a.release(gated("v3"))
	older.exits(cli.ExitSuperseded, "release 2 was superseded by release 3")
	a.arrives("v3", staging)
	a.runs("v3", "v2", "v1")
	a.run("abort", "--release", "2").exits(cli.ExitSuperseded)

	a.pass("v3", members...)
	newer.exits(cli.ExitDone)
	a.hasHistory(v1alpha1.PhaseSucceeded, v1alpha1.PhaseSuperseded, v1alpha1.PhaseSucceeded)
}

func TestWaitingCanEndBeforeTheReleaseDoes(t *testing.T) {
	t.Parallel()
	a := newApp(t, twoStages)
	a.release(gated("v1"), "--wait=false").exits(cli.ExitDone)
	a.reaches(v1alpha1.ReasonWaitingForCluster, "waits for staging: Gate")

	// The same files again follow the release that is in flight.
	a.release(gated("v1"), "--timeout", "300ms").exits(cli.ExitInProgress, "timed out after 300ms", "waits for staging: Gate")
	untilStaging := a.release(gated("v1"), "--wait-for", "staging")
	a.pass("v1", staging)
	untilStaging.exits(cli.ExitDone, "Release 1 has passed stage staging")
	same(t, "the phase", a.status().Phase, v1alpha1.PhaseProgressing)

	a.pass("v1", prodEU, prodUS)
	a.reaches(v1alpha1.ReasonSucceeded, "Release 1")
}
