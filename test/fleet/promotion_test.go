package fleet_test

import (
	"context"
	"fmt"
	"slices"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/cli"
	"github.com/slipway/slipway/internal/placement/explain"
	"github.com/slipway/slipway/internal/placement/report"
)

const queueToProduction = `{strategy: {onNewRelease: Queue, stages: [` + stagingStage + `, {name: production, approval: Required, maxConcurrency: 100%}]}}`

// team is an app in a tenant of its own, with a pipeline and an approver.
type team struct {
	*app
	ci, approver person
}

// newTeam has released v1 everywhere.
func newTeam(t *testing.T, spec string) team {
	t.Helper()
	a := newApp(t, spec)
	a.tenant = newTenant(t, nil)
	a.release(plain("v1"), "--expedite", "to begin with").exits(cli.ExitDone)
	return team{a, newPerson(t, a.tenant, "releaser"), newPerson(t, a.tenant, "approver")}
}

// hasRecords waits until history says who did what to a release.
func (a *app) hasRecords(number int, want ...string) report.Release {
	a.t.Helper()
	var release report.Release
	eventually(a.t, func() error {
		release = decode[[]report.Release](a.run("history", "--release", fmt.Sprint(number), "-o", "json").exits(cli.ExitDone))[0]
		var got []string
		for _, record := range release.Records {
			got = append(got, fmt.Sprint(record.Action, " ", record.By))
		}
		if !slices.Equal(got, want) {
			return fmt.Errorf("release %d has the records %q, want %q", number, got, want)
		}
		return nil
	})
	return release
}

func TestEachCommandFindsItsReleaseInAQueue(t *testing.T) {
	t.Parallel()
	a := newTeam(t, queueToProduction)
	ci, approver := a.ci.flag, a.approver.flag
	second := a.release(plain("v2"), ci, "-o", "json")
	second.says("needs an approval")
	third := decode[report.Placement](a.release(plain("v3"), ci, "--wait-for", "staging", "-o", "json").exits(cli.ExitDone))
	same(t, "the third release", fmt.Sprintln(third.Release, third.Reason, third.Stages[0].Passed, third.Stages[1].Waiting), "3 WaitingForApproval true [2 3]\n")
	a.release(plain("v3"), "--wait=false").exits(cli.ExitDone, "no new release")

	slipwayReading(t, "y\n", "approve", a.name, "production", "--tenant", a.tenant, approver).exits(cli.ExitBadInput, "name one with --release")
	a.run("abort", ci).exits(cli.ExitBadInput, "name one with --release")
	a.run("approve", "production", "--release=2", approver).exits(cli.ExitDone)
	done := decode[report.Placement](second.exits(cli.ExitDone))
	same(t, "the second release", fmt.Sprintln(done.Release, done.Latest, done.Phase), "2 3 Succeeded\n")
	a.runs("v3", "v2", "v2")
	recorded := a.hasRecords(2, "Release "+a.ci.name, "Approve "+a.approver.name)
	same(t, "who released and approved", fmt.Sprint(recorded.By, " ", recorded.Approvals[0].By), a.ci.name+" "+a.approver.name)

	// A release that overtakes another supersedes it, and its abort blocks the next.
	a.release(gated("v4"), ci, "--wait=false").exits(cli.ExitDone)
	a.pass("v4", staging)
	a.run("approve", "production", "--release=4", approver).exits(cli.ExitDone)
	a.run("wait", "--release=3", approver).exits(cli.ExitSuperseded, "superseded by release 4")
	a.arrives("v4", prodEU, prodUS)
	fifth := a.release(plain("v5"), ci)
	fifth.says("needs an approval")
	var states []string
	for _, cluster := range a.status().Clusters() {
		states = append(states, fmt.Sprint(cluster.State, " ", cluster.Release))
	}
	same(t, "the clusters", states, []string{"Healthy 5", "Updating 4", "Updating 4"})
	a.run("abort", "--release=4", ci).exits(cli.ExitDone, "Stage staging rolls back to release 3", "Stage production rolls back to release 2", "the same fault: 5")
	fifth.exits(cli.ExitFailed, "Release 5 is blocked")
	a.runs("v3", "v2", "v2")
	a.hasRecords(4, "Release "+a.ci.name, "Approve "+a.approver.name, "Abort "+a.ci.name)

	a.run("retry", ci, "--wait=false").exits(cli.ExitDone, "Retrying release 5")
	a.run("wait", "--wait-for=staging", approver).exits(cli.ExitDone)
	a.run("rollback", ci).exits(cli.ExitDone, "Stage production stays on release 2", "slipway rollback "+a.name+" --release 2")
	a.runs("v2", "v2", "v2")
	a.run("rollback", "--release=2", ci).exits(cli.ExitDone, "Stage production goes from release 2 to release 1")
	a.runs("v1", "v1", "v1")
	held := decode[report.Placement](a.release(plain("v6"), ci, "-o", "json").exits(cli.ExitFailed))
	same(t, "the refusal", fmt.Sprintln(held.Held, held.Error.Reason), "true Failed\n")
	a.run("resume", ci).exits(cli.ExitDone)
	a.hasRecords(5, "Release "+a.ci.name, "Retry "+a.ci.name, "Rollback "+a.ci.name, "Rollback "+a.ci.name, "Resume "+a.ci.name)
}

func TestAWindowAndAFreezeHoldAReleaseUntilAnApproverActs(t *testing.T) {
	t.Parallel()
	opens := time.Now().UTC().Truncate(24*time.Hour).AddDate(0, 0, 3)
	a := newTeam(t, fmt.Sprintf(`{strategy: {stages: [%s, {name: production, windows: [{days: [%.3s], from: "00:00", to: "01:00", timeZone: UTC}]}]}}`, stagingStage, opens.Weekday()))
	ci, approver := a.ci.flag, a.approver.flag
	inTenant := func(args ...string) *command { return slipway(t, append(args, "--tenant", a.tenant)...) }
	a.run("plan", "-f", file(t, "app.yaml", plain("v2"))).exits(cli.ExitDone, "Stage production cannot start before "+opens.Format("Mon 2006-01-02 15:04 UTC"))
	release := a.release(plain("v2"), ci)
	a.reaches(v1alpha1.ReasonOutsideWindow, "")
	if until := decode[explain.Explanation](a.run("why", "-o", "json").exits(cli.ExitDone)).Until; !until.Time.Equal(opens) {
		t.Errorf("why says that it goes on at %s, want %s", until, opens)
	}

	freeze := []string{"freeze", "move", "--until", "1w", "--reason", "a new\x1b[2J region", "--selector", "env!=staging,region=us"}
	inTenant(append(freeze, ci)...).exits(cli.ExitFailed, "needs an approver's or an owner's rights")
	inTenant(append(freeze, approver)...).exits(cli.ExitDone, "is frozen")
	inTenant("unfreeze", "move", ci).exits(cli.ExitFailed, "forbidden")
	a.run("status", ci).exits(cli.ExitDone, "in force", a.approver.name, "a new [2J region")
	a.run("approve", "--expedite", "a fix", "--release=2", approver).exits(cli.ExitDone)
	a.reaches(v1alpha1.ReasonFrozen, prodUS)
	a.runs("v2", "v2", "v1")
	a.run("why", ci).exits(cli.ExitDone, "--freeze move --reason REASON --release 2")

	a.run("approve", "--freeze=other", "--reason=a fix", "--release=2", approver).exits(cli.ExitBadInput, `no Freeze "other"`)
	a.run("approve", "--freeze=move", "--reason=a fix", "--release=2", ci).exits(cli.ExitFailed, "needs an approver's rights")
	a.run("approve", "--freeze=move", "--reason=a fix", "--release=2", approver).exits(cli.ExitDone)
	release.exits(cli.ExitDone)
	a.hasRecords(2, "Release "+a.ci.name, "Expedite "+a.approver.name, "Freeze "+a.approver.name, "PassFreeze "+a.approver.name)

	inTenant("freeze", "move", "--until", "2h", "--reason", "everywhere").exits(cli.ExitDone, "Replaced Freeze move")
	a.run("rollback", ci).exits(cli.ExitDone)
	a.runs("v1", "v1", "v1")
	same(t, "the Freezes", len(decode[[]report.Freeze](inTenant("freezes", "-o", "json", ci).exits(cli.ExitDone))), 1)
	inTenant("unfreeze", "move", approver).exits(cli.ExitDone)
	inTenant("freezes").exits(cli.ExitDone, "has no Freeze")
}

func TestADependencyComesFirstAndGoesLast(t *testing.T) {
	t.Parallel()
	database := newTeam(t, allAtOnce)
	shop := newApp(t, fmt.Sprintf(`{dependsOn: [{placement: %s}], strategy: {stages: [{name: all, maxConcurrency: 100%%}]}}`, database.name))
	shop.tenant = database.tenant
	shop.on("v1")
	second, requires := file(t, "app.yaml", plain("v2")), "--requires="+database.name+":2"
	shop.run("plan", "-f", second, requires).exits(cli.ExitDone, "waits for release 2 or later of "+database.name)
	release := shop.run("release", "-f", second, requires, database.ci.flag)
	release.says("waits for release 2 or later of " + database.name)
	shop.run("why").exits(cli.ExitDone, "slipway why "+database.name)
	shop.runs("v1", "v1", "v1")
	database.on("v2")
	release.exits(cli.ExitDone)

	cycle := placementFile(t, "{dependsOn: [{placement: "+shop.name+"}]}")
	database.run("plan", "-f", second, "--placement", cycle).exits(cli.ExitDone, database.name+" -> "+shop.name+" -> "+database.name)

	removal := database.run("remove", "--yes")
	removal.says("waits for " + shop.name + ", which depends on it")
	database.run("why").exits(cli.ExitDone, "slipway remove "+shop.name)
	database.runs("v2", "v2", "v2")
	shop.run("remove", "--yes").exits(cli.ExitDone)
	removal.exits(cli.ExitDone, "These placements depend on it: "+shop.name)
}

// It runs alone, since its cluster without an agent is in every tenant that has all clusters.
func TestOneApprovalTakesAHotfixPastAStageThatIsDown(t *testing.T) {
	a := newTeam(t, `{strategy: {onNewRelease: Queue, stages: [{name: staging, labelSelector: {matchLabels: {env: staging}}, approval: Required}, {name: production}]}}`)
	ghost := &v1alpha1.MemberCluster{ObjectMeta: metav1.ObjectMeta{Name: unique("ghost"), Labels: map[string]string{"env": "staging"}}}
	must(t, admin[hub].Create(t.Context(), ghost))
	t.Cleanup(func() { must(t, admin[hub].Delete(context.WithoutCancel(t.Context()), ghost)) })

	stuck := a.release(plain("v2"), a.ci.flag)
	stuck.says("needs an approval")
	a.run("approve", "staging", "--release=2", a.approver.flag).exits(cli.ExitDone)
	a.reaches(v1alpha1.ReasonClusterUnreachable, ghost.Name)
	hotfix := a.release(plain("v3"), a.ci.flag)
	hotfix.says("needs an approval")
	same(t, "the stage that the dashboard offers to skip", a.dashboard().offers("does not wait for "+ghost.Name).Stage, "staging")
	a.run("why", "--release=3").exits(cli.ExitDone, "slipway approve "+a.name+" staging --skip-unreachable --release 3")

	a.run("approve", "staging", "--skip-unreachable", "--release=3", a.ci.flag).exits(cli.ExitFailed, "needs an approver's rights")
	a.run("approve", "qa", "--skip-unreachable", "--release=3", a.approver.flag).exits(cli.ExitBadInput, `there is no stage "qa"`)
	a.run("approve", "staging", "--skip-unreachable", "--release=3", a.approver.flag).exits(cli.ExitDone)
	hotfix.exits(cli.ExitDone)
	stuck.exits(cli.ExitSuperseded)
	a.runs("v3", "v3", "v3")
}
