package report_test

import (
	"fmt"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/placement/placementtest"
	"github.com/slipway/slipway/internal/placement/report"
	"github.com/slipway/slipway/internal/verify"
)

func stagesOf(p report.Placement) (lines []string) {
	for _, stage := range p.Stages {
		line := fmt.Sprint(stage.Name, " has ", stage.Release, ", then ", stage.Waiting)
		for _, cluster := range stage.Clusters {
			line += fmt.Sprint("; ", cluster.State, " ", cluster.Release)
		}
		lines = append(lines, line)
	}
	return lines
}

func TestClustersAreJudgedByTheReleaseOfTheirStage(t *testing.T) {
	newQueue, blocked := placementtest.NewQueue, v1alpha1.Cause{Reason: v1alpha1.ReasonBlocked, Release: 3}
	for name, test := range map[string]struct {
		queue placementtest.Queue
		want  []string
	}{
		"releases wait for both stages": {newQueue(), []string{"staging has 5, then [6]; Healthy 5", "production has 2, then [3 4]; Healthy 2; Healthy 2"}},
		"production updates to an earlier release": {newQueue().At(3, 2, 1).Runs("prod-eu", 3, v1alpha1.VerdictProgressing), []string{
			"staging has 5, then [6]; Healthy 5", "production has 3, then [4]; Updating 3; Waiting 2",
		}},
		"staging has rolled back": {newQueue().UpTo(5).Is(5, v1alpha1.PhaseRolledBack, v1alpha1.Cause{}).Runs("staging", 4, v1alpha1.VerdictHealthy), []string{
			"staging has 4, then []; Healthy 4", "production has 2, then [3 4]; Healthy 2; Healthy 2",
		}},
		"staging keeps a release that was blocked during its soak": {
			newQueue().UpTo(5).Is(3, v1alpha1.PhaseRolledBack, v1alpha1.Cause{}).Is(4, v1alpha1.PhaseBlocked, blocked).Is(5, v1alpha1.PhaseBlocked, blocked),
			[]string{"staging has 5, then []; Healthy 5", "production has 2, then []; Healthy 2; Healthy 2"},
		},
		"production is halted, and staging keeps a blocked release": {
			newQueue().UpTo(4).At(3, 2, 1).Is(3, v1alpha1.PhaseHalted, v1alpha1.Cause{}).Is(4, v1alpha1.PhaseBlocked, blocked).
				Runs("staging", 4, v1alpha1.VerdictHealthy).Runs("prod-eu", 3, v1alpha1.VerdictFailed),
			[]string{"staging has 4, then []; Healthy 4", "production has 3, then []; Failed 3; Healthy 2"},
		},
	} {
		for _, number := range []int64{0, 3} {
			verify.Equal(t, fmt.Sprint(name, ", described for ", number), stagesOf(test.queue.DescribeRelease(number)), test.want)
		}
	}
}

func TestAnEarlierReleaseIsDescribedByItsOwnStatus(t *testing.T) {
	p := placementtest.NewQueue().DescribeRelease(4)
	verify.Equal(t, "the release", fmt.Sprintln(p.Release, p.Latest, p.Stable, p.InFlight, p.Revision, p.Reason, p.Stages[0].Passed, p.Stages[1].Started),
		"4 6 2 [3 4 5 6] 1.4 WaitingForApproval true false\n")
}

func TestAReleaseThatHasNotStartedIsNotDescribedAsAnother(t *testing.T) {
	q := placementtest.NewQueue().UpTo(5)
	q.Releases = append(q.Releases, v1alpha1.Release{Spec: v1alpha1.ReleaseSpec{Number: 6, Attempt: 1}})
	own, whole := q.DescribeRelease(6), q.Describe()
	verify.Equal(t, "the new release", fmt.Sprintln(own.Release, own.Ready, own.Message), "6 false Waiting for the hub to start release 6\n")
	verify.Equal(t, "the placement", fmt.Sprintln(whole.Release, whole.Latest, whole.Stages[0].Release), "5 6 5\n")
}

func TestAMessageNeverLagsBehindTheStages(t *testing.T) {
	for stale, want := range map[v1alpha1.Reason]v1alpha1.Reason{
		v1alpha1.ReasonWaitingForCluster: v1alpha1.ReasonWaitingForApproval, v1alpha1.ReasonSoaking: v1alpha1.ReasonWaitingForApproval,
		v1alpha1.ReasonFrozen: v1alpha1.ReasonWaitingForApproval, v1alpha1.ReasonInvalidSpec: v1alpha1.ReasonInvalidSpec,
	} {
		snapshot := midRelease()
		status := &snapshot.Latest().Status
		status.Observation, status.Stages = observed(v1alpha1.ReasonWaitingForApproval), []v1alpha1.StageStatus{{StartTime: &metav1.Time{}, CompletionTime: &metav1.Time{}}}
		snapshot.Placement.Status.Observation = observed(stale)
		if got := snapshot.Describe(); !got.Stages[0].Passed || got.Reason != want || got.Message != "about "+string(want) {
			t.Errorf("with a Placement that says %s: %+v, want %s", stale, got.Summary, want)
		}
	}

	// A second rollback, to another release, ends in the same phase as the first.
	snapshot := midRelease()
	snapshot.Latest().Status.Phase, snapshot.Latest().Status.Observation = v1alpha1.PhaseRolledBack, observed(v1alpha1.ReasonRolledBack)
	snapshot.Latest().Spec.Hold = true
	snapshot.Placement.Status = v1alpha1.PlacementStatus{Observation: observed(v1alpha1.ReasonHeld), LatestRelease: 2, Phase: v1alpha1.PhaseRolledBack, StableRelease: 1}
	verify.Equal(t, "the reason of a Placement that has caught up", snapshot.Describe().Reason, v1alpha1.ReasonHeld)
	snapshot.Placement.Status.StableRelease = 7
	verify.Equal(t, "the reason of one that has not", snapshot.Describe().Reason, v1alpha1.ReasonRolledBack)
}

func TestTheForecastAddsSoaksWindowsAndFreezes(t *testing.T) {
	delays := func(q placementtest.Queue) (messages []string) {
		for _, delay := range q.Delays(q.Release(5), placementtest.Now()) {
			if delay != nil {
				messages = append(messages, delay.Message)
			}
		}
		return messages
	}
	q := placementtest.NewQueue().Frozen("lunch", "nobody is there", 30*time.Minute, nil)
	verify.Equal(t, "a Freeze that ends during the soak", delays(q), nil)

	status := &q.Release(5).Status
	status.Strategy.Stages[1].Windows = []v1alpha1.Window{{Days: []v1alpha1.Weekday{"Mon", "Fri"}, From: "09:00", To: "13:30", TimeZone: "Europe/Berlin"}}
	const window = "Stage production cannot start before Mon 2027-01-04 09:00 Europe/Berlin, when its next window opens"
	verify.Equal(t, "a window that closes during the soak", delays(q), []string{window})

	q.Frozen("move", "a new region", 4*24*time.Hour, map[string]string{"name": "prod-us"})
	verify.Equal(t, "a Freeze of one cluster", delays(q), []string{"Stage production cannot start on prod-us before Fri 2027-01-08 09:00 Europe/Berlin, because of Freeze move (a new region)"})

	status.Records = append(status.Records, v1alpha1.Record{Action: v1alpha1.RecordPassFreeze, Attempt: 1, Freeze: "move", Time: metav1.NewTime(placementtest.Now())})
	verify.Equal(t, "after an approval", delays(q), []string{window})

	q = placementtest.NewQueue().At(5, 2, 1).Runs("prod-eu", 5, v1alpha1.VerdictProgressing).Frozen("move", "a new region", time.Hour, nil)
	verify.Equal(t, "a stage that has started", delays(q), []string{"Stage production cannot start on prod-us before Fri 2027-01-01 13:00 UTC, because of Freeze move (a new region)"})
}

func TestOnlyTheFreezesOfAPlacementsClustersAreShown(t *testing.T) {
	q := placementtest.NewQueue().Frozen("lab", "a test", time.Hour, map[string]string{"env": "lab"}).Frozen("prod", "year end", time.Hour, map[string]string{"env": "prod"})
	verify.Equal(t, "the Freezes", q.Describe().Freezes, []report.Freeze{
		{Name: "prod", Active: true, Until: metav1.NewTime(placementtest.Now().Add(time.Hour)), Selector: "env=prod", Reason: "year end", By: "ops"},
	})
}
