package explain_test

import (
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/placement/explain"
	"github.com/slipway/slipway/internal/placement/placementtest"
	"github.com/slipway/slipway/internal/verify"
)

func TestEveryReleaseInFlightIsExplained(t *testing.T) {
	e := explain.Placement(placementtest.NewQueue().Snapshot, placementtest.Now(), explain.Invocation{Program: "slipway"})
	got := map[int64]v1alpha1.Reason{e.Release: e.Reason}
	for _, earlier := range e.Earlier {
		got[earlier.Release] = earlier.Reason
	}
	verify.Equal(t, "the reasons", got, map[int64]v1alpha1.Reason{
		6: v1alpha1.ReasonQueued, 5: v1alpha1.ReasonSoaking, 4: v1alpha1.ReasonWaitingForApproval, 3: v1alpha1.ReasonWaitingForApproval,
	})
}

func TestWhatHoldsUpAQueuedRelease(t *testing.T) {
	const notDone = "Release 4 of shop (1.4) is not done"
	newQueue, now := placementtest.NewQueue, placementtest.Now()
	waiting := func(cause v1alpha1.Cause) placementtest.Queue {
		return newQueue().Is(4, v1alpha1.PhaseProgressing, cause)
	}
	for name, test := range map[string]struct {
		queue placementtest.Queue
		want  []string
	}{
		"an earlier release": {waiting(v1alpha1.Cause{Reason: v1alpha1.ReasonQueued, Message: "It is behind 3", Release: 3}), []string{
			notDone, "It is behind 3", "Release 3: Stage production needs an approval", "$ slipway why shop --release 3",
		}},
		"an approval, and then a Freeze": {newQueue().Frozen("move", "a new region", 2*time.Hour, nil), []string{
			notDone, "Stage production needs an approval", "Stage production cannot start before Fri 2027-01-01 14:00 UTC, because of Freeze move (a new region)",
			"$ slipway approve shop production --release 4",
		}},
		"a Freeze": {
			waiting(v1alpha1.Cause{Reason: v1alpha1.ReasonFrozen, Message: "It is frozen", Freeze: "move", Until: metav1.NewTime(now.Add(5 * time.Hour))}).Frozen("move", "", 5*time.Hour, nil),
			[]string{notDone, "It is frozen", "It goes on by itself in 5h", "$ slipway unfreeze move"},
		},
		"a dependency": {waiting(v1alpha1.Cause{Reason: v1alpha1.ReasonWaitingForDependency, Message: "It waits for database", Placement: "database"}), []string{
			notDone, "It waits for database", "$ slipway why database",
		}},
		"a cluster, while staging has gone on": {
			waiting(v1alpha1.Cause{Reason: v1alpha1.ReasonWaitingForCluster}).At(4, 2, 1).Runs("prod-eu", 4, v1alpha1.VerdictProgressing).Runs("staging", 5, v1alpha1.VerdictProgressing),
			[]string{notDone, "Stage production, with 0 of 2 clusters healthy, waits for prod-eu", "On prod-eu, Available: 0/2", "$ slipway abort shop --release 4"},
		},
		"the failure of another": {newQueue().UpTo(4).Is(4, v1alpha1.PhaseBlocked, v1alpha1.Cause{Reason: v1alpha1.ReasonBlocked, Release: 3}), []string{
			"Release 4 of shop (1.4) is blocked", "It is rejected because it failed", "Stage staging still runs it",
			"$ slipway why shop --release 3", "$ slipway abort shop --release 4", "$ slipway retry shop --release 4",
		}},
	} {
		verify.Equal(t, name, linesOf(explain.Release(test.queue.Snapshot, 4, now, explain.Invocation{Program: "slipway"})), test.want)
	}
}
