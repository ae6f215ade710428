package placement

import (
	"fmt"
	"strings"
	"testing"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/errkind"
	"github.com/slipway/slipway/internal/placement/placementtest"
	"github.com/slipway/slipway/internal/placement/report"
	"github.com/slipway/slipway/internal/verify"
)

var (
	newQueue = placementtest.NewQueue
	failed   = v1alpha1.Cause{Reason: v1alpha1.ReasonRolledBack, Message: "it failed"}
)

func supersededBy(number int64) v1alpha1.Cause {
	return v1alpha1.Cause{Reason: v1alpha1.ReasonSuperseded, Release: number}
}

func withoutQueue(q placementtest.Queue) placementtest.Queue {
	q.Placement.Spec.Strategy.OnNewRelease = ""
	for i := range q.Releases {
		q.Releases[i].Status.Queue = 0
	}
	return q
}

func TestACommandNeverGuessesBetweenReleases(t *testing.T) {
	production := Approval{Stage: "production"}.candidates
	for name, test := range map[string]struct {
		queue  placementtest.Queue
		number int64
		choose chooser
		want   string
	}{
		"two wait for the stage":            {newQueue(), 0, production, "BadInput: shop has several releases that this could mean, so name one with --release N: release 3 (1.3) waits for stage production; release 4 (1.4) waits for stage production"},
		"one waits, and others are earlier": {newQueue().At(3, 2, 1), 0, production, "4"},
		"none waits, and one is to come":    {newQueue().UpTo(5).At(3, 2, 1).Is(4, v1alpha1.PhaseRolledBack, failed), 0, production, "5"},
		"a named one":                       {newQueue(), 3, production, "3"},
		"expediting one of several":         {newQueue().UpTo(4), 0, Approval{Expedite: "now"}.candidates, "BadInput: shop has several"},
		"aborting one of several":           {newQueue(), 0, activeAndLatest, "BadInput: shop has several"},
		"aborting the only one":             {newQueue().UpTo(3), 0, activeAndLatest, "3"},
		"aborting after the latest failed":  {newQueue().UpTo(4).Is(4, v1alpha1.PhaseRolledBack, failed), 0, activeAndLatest, "BadInput: shop has several"},
		"a superseded one":                  {newQueue().Is(3, v1alpha1.PhaseSuperseded, supersededBy(4)), 3, production, "Superseded: release 3 was superseded by release 4"},
		"retrying an earlier one":           {newQueue(), 5, nil, "Superseded: this works only on the latest release, which is 6"},
		"one that is not made":              {newQueue(), 7, production, "BadInput: shop has no release 7"},
		"without a queue, the latest":       {withoutQueue(newQueue()), 0, production, "6"},
		"and no other":                      {withoutQueue(newQueue()), 5, production, "Superseded: release 5 was superseded by release 6"},
	} {
		release, err := Target{Name: "shop", Release: test.number}.find(test.queue.Snapshot, test.choose)
		var got string
		if failure := report.FailureOf(err); failure != nil {
			got = failure.Reason + ": " + failure.Message
		} else {
			got = fmt.Sprint(release.Spec.Number)
		}
		if !strings.HasPrefix(got, test.want) {
			t.Errorf("%s: got %s, want %s", name, got, test.want)
		}
	}
}

func TestARollbackGoesToTheReleaseThatWasStableBefore(t *testing.T) {
	for from, want := range map[int64]int64{0: 2, 4: 2, 2: 1} {
		command, err := rollbackOf(newQueue().Snapshot, from, 0)
		verify.NoError(t, err)
		verify.Equal(t, fmt.Sprint("the release before ", from), command.To, want)
	}
	for _, wrong := range [][2]int64{{1, 0}, {2, 2}, {9, 0}, {5, 3}} {
		if command, err := rollbackOf(newQueue().Snapshot, wrong[0], wrong[1]); err == nil {
			t.Errorf("from %d to %d gives %+v", wrong[0], wrong[1], command)
		}
	}
}

func TestAbortAndRollbackSayWhatEachStageWillRun(t *testing.T) {
	q := newQueue()
	effects, warning := rollbackEffects(q.Snapshot, 2)
	verify.Equal(t, "a plain rollback", append(effects, warning), []string{
		"Stage staging goes from release 5 (1.5) to release 2 (1.2).", "Stage production stays on release 2 (1.2).", "This ends the releases in flight: 3, 4, 5, 6.",
		"This does not change what stage production runs. To roll that back to release 1, run `slipway rollback shop --release 2`.",
	})
	effects, warning = rollbackEffects(q.Snapshot, 1)
	verify.Equal(t, "undoing the stable release", []string{effects[1], warning}, []string{"Stage production goes from release 2 (1.2) to release 1 (1.1).", ""})
	verify.Equal(t, "aborting 5", abortEffects(q.Snapshot, q.Release(5)), []string{"Stage staging rolls back to release 4 (1.4)."})
	verify.Equal(t, "aborting 4", abortEffects(q.Snapshot, q.Release(4)), []string{"Stage staging keeps release 5 (1.5).", "This blocks the later releases, which probably have the same fault: 5, 6."})
}

func TestAReleaseIsFollowedToItsOwnEnd(t *testing.T) {
	blocked := v1alpha1.Cause{Reason: v1alpha1.ReasonBlocked, Message: "blocked", Release: 3}
	for name, test := range map[string]struct {
		queue  placementtest.Queue
		number int64
		stage  string
		want   string
	}{
		"newer ones have arrived":  {newQueue(), 4, "", "goes on"},
		"it has passed the stage":  {newQueue(), 4, "staging", "done"},
		"only another one has":     {newQueue(), 5, "staging", "goes on"},
		"it succeeded long ago":    {newQueue(), 1, "", "done"},
		"it is blocked":            {newQueue().Is(4, v1alpha1.PhaseBlocked, blocked), 4, "staging", "Failed"},
		"it is superseded":         {newQueue().Is(3, v1alpha1.PhaseSuperseded, supersededBy(4)), 3, "", "Superseded"},
		"it was superseded later":  {newQueue().Is(3, v1alpha1.PhaseSuperseded, supersededBy(4)), 3, "staging", "done"},
		"it is in a cycle":         {newQueue().Is(4, v1alpha1.PhaseProgressing, v1alpha1.Cause{Reason: v1alpha1.ReasonDependencyCycle}), 4, "", "Failed"},
		"there is no such stage":   {newQueue(), 4, "qa", "BadInput"},
		"there is no such release": {newQueue(), 7, "", "BadInput"},
		"there is no queue":        {withoutQueue(newQueue()), 5, "", "Superseded"},
	} {
		result, got := waitGoal(test.queue.Placement, test.number, test.stage)(test.queue.Snapshot), "goes on"
		if result.err != nil {
			got = report.FailureOf(result.err).Reason
		} else if result.ended {
			got = "done"
		}
		if got != test.want || result.err == nil && result.release != test.number {
			t.Errorf("%s: %s for release %d (%v), want %s", name, got, result.release, result.err, test.want)
		}
	}
}

func TestWaitStaysWithTheReleaseThatWasTheLatest(t *testing.T) {
	before := newQueue().UpTo(4)
	goal := waitGoal(before.Placement, 0, "")
	verify.Equal(t, "the release at first", goal(before.Snapshot).release, 4)
	verify.Equal(t, "the release later", goal(newQueue().Snapshot).release, 4)

	building := newQueue().UpTo(2)
	building.Placement.Spec.Source = &v1alpha1.PlacementSource{Name: "git"}
	building.Placement.Status.Source = &v1alpha1.PlacementSourceStatus{Cause: &v1alpha1.Cause{Reason: v1alpha1.ReasonWaitingForSource}}
	verify.Equal(t, "whether it ends while the Source builds", waitGoal(building.Placement, 0, "")(building.Snapshot).ended, false)

	// The release may be about to be made.
	before.Placement.Generation++
	if result := waitGoal(before.Placement, 5, "")(before.Snapshot); result.ended {
		t.Errorf("before the hub has seen the change: %v, of kind %d", result.err, errkind.Of(result.err))
	}
}

func TestEveryReleaseInFlightHasItsOwnOffers(t *testing.T) {
	var got []string
	for _, offer := range Offers(newQueue().Snapshot) {
		got = append(got, fmt.Sprint(offer.Command.Release.Number, " ", offer.Label))
	}
	verify.Equal(t, "the offers", got, []string{
		"3 Approve production", "3 Abort", "4 Approve production", "4 Abort", "5 Expedite", "5 Abort", "6 Expedite", "6 Abort", "6 Roll back to 1", "6 Roll back to 2",
	})
}
