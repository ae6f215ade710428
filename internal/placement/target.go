package placement

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/conditions"
	"github.com/slipway/slipway/internal/errkind"
	"github.com/slipway/slipway/internal/hub/queue"
	"github.com/slipway/slipway/internal/placement/report"
)

// Target is the release that a command is for.
type Target struct {
	Name string
	// Release is its number. With 0 it is the latest, or in a queue the one release that the command can be meant for.
	Release int64
	// offered, unless nil, is a command that must still be on offer.
	offered *Command
}

// chooser returns the active releases of a queue that a command without a number can be meant for.
// A command whose chooser is nil works only on the latest release.
type chooser func(*report.Snapshot) []*v1alpha1.Release

// preferring chooses the releases in progress that pass the first test which any of them passes.
func preferring(tests ...func(*v1alpha1.Release) bool) chooser {
	return func(snapshot *report.Snapshot) []*v1alpha1.Release {
		inProgress := slices.DeleteFunc(snapshot.Active(), func(release *v1alpha1.Release) bool { return release.Status.Phase.Rejected() })
		for _, test := range tests {
			if passed := slices.DeleteFunc(slices.Clone(inProgress), func(release *v1alpha1.Release) bool { return !test(release) }); len(passed) > 0 {
				return passed
			}
		}
		return inProgress
	}
}

// read returns a snapshot, and the target in it.
func (c *Client) read(ctx context.Context, target Target, choose chooser) (*report.Snapshot, *v1alpha1.Release, error) {
	snapshot, err := c.Get(ctx, target.Name)
	if err != nil {
		return nil, nil, err
	}
	release, err := target.findOnOffer(snapshot, choose)
	return snapshot, release, err
}

// findOnOffer is find, and also checks that a command that was offered still is.
func (t Target) findOnOffer(snapshot *report.Snapshot, choose chooser) (*v1alpha1.Release, error) {
	release, err := t.find(snapshot, choose)
	if err == nil && t.offered != nil {
		err = t.offered.checkAgainst(snapshot, release)
	}
	return release, err
}

func (t Target) find(snapshot *report.Snapshot, choose chooser) (*v1alpha1.Release, error) {
	switch latest, release := snapshot.Latest(), snapshot.Release(t.Release); {
	case latest == nil:
		return nil, fmt.Errorf("%s has no release yet", t.Name)
	case t.Release == 0 && choose != nil && snapshot.Queues():
		return t.only(choose(snapshot), latest)
	case t.Release == 0, release == latest:
		return latest, nil
	case t.Release > latest.Spec.Number:
		return nil, noRelease(snapshot, t.Release)
	case release == nil || !report.IsQueued(release):
		return nil, superseded(t.Release, latest.Spec.Number)
	case release.Status.Phase == v1alpha1.PhaseSuperseded && !isInAStage(snapshot, release):
		return nil, supersededInQueue(release, latest)
	case choose == nil:
		return nil, errkind.Superseded.Errorf("this works only on the latest release, which is %d and not %d", latest.Spec.Number, t.Release)
	default:
		return release, nil
	}
}

// only never guesses between several releases. With none, the latest is there to say why the command does not apply.
func (t Target) only(candidates []*v1alpha1.Release, latest *v1alpha1.Release) (*v1alpha1.Release, error) {
	if len(candidates) <= 1 {
		return cmp.Or(append(candidates, latest)...), nil
	}
	var choices []string
	for _, release := range candidates {
		choices = append(choices, fmt.Sprintf("%s %s", titleOf(release), whereIs(release)))
	}
	return nil, errkind.BadInput.Errorf("%s has several releases that this could mean, so name one with --release N: %s", t.Name, strings.Join(choices, "; "))
}

func whereIs(release *v1alpha1.Release) string {
	switch stage := report.NextStage(release); {
	case release.Status.Phase == "":
		return "is about to start"
	case release.Status.Phase != v1alpha1.PhaseProgressing || stage == "":
		return "is " + string(release.Status.Phase)
	case queue.HasStarted(release, queue.NextStage(release)):
		return "is in stage " + stage
	default:
		return "waits for stage " + stage
	}
}

// isInAStage is true of a superseded release too, once a stage has rolled back to it.
func isInAStage(snapshot *report.Snapshot, release *v1alpha1.Release) bool {
	q := snapshot.Queue()
	for stage := range release.Status.Stages {
		if report.StageRelease(q, stage) == release {
			return true
		}
	}
	return false
}

// Find returns the release of some number, if the hub keeps it.
func Find(snapshot *report.Snapshot, number int64) (*v1alpha1.Release, error) {
	if release := snapshot.Release(number); release != nil {
		return release, nil
	}
	return nil, noRelease(snapshot, number)
}

func noRelease(snapshot *report.Snapshot, number int64) error {
	if latest := snapshot.Latest(); latest != nil && number > latest.Spec.Number {
		return errkind.BadInput.Errorf("%s has no release %d; the latest is %d", snapshot.Key.Name, number, latest.Spec.Number)
	}
	return errkind.BadInput.Errorf("%s has no release %d; `slipway history %[1]s` lists those that are kept", snapshot.Key.Name, number)
}

func superseded(number, by int64) error {
	return errkind.Superseded.Errorf("release %d was superseded by release %d", number, by)
}

func supersededInQueue(release, latest *v1alpha1.Release) error {
	return superseded(release.Spec.Number, cmp.Or(conditions.CauseOf(release.Status.Observation).Release, latest.Spec.Number))
}
