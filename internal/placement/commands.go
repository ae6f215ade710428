package placement

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/errkind"
	"github.com/slipway/slipway/internal/placement/report"
)

// RefusedError is a command that the placement does not take in its present state.
type RefusedError struct {
	error
	// Placement is the state that the command was checked against.
	Placement report.Placement
}

// refused adds the state to an error that is about it, and not about the input. It returns nil for nil.
func refused(snapshot *report.Snapshot, number int64, err error) error {
	if err == nil || errkind.Of(err) != errkind.Failed || snapshot.Placement == nil {
		return err
	}
	return &RefusedError{err, snapshot.DescribeRelease(number)}
}

// modifier changes the spec of a Release for a user. It sees the very version that it changes.
// It puts the user's name only on what it changes, so that repeating a command keeps the record of who gave it.
type modifier func(snapshot *report.Snapshot, release *v1alpha1.Release, user v1alpha1.Username) error

// edit changes the spec of the target Release. A large fleet takes longer to read than a Release in flight stays unchanged,
// so it reads the fleet only to check an offer, and that beforehand, or to describe a refusal.
func (c *Client) edit(ctx context.Context, target Target, choose chooser, modify modifier) (release *v1alpha1.Release, err error) {
	user, err := c.WhoAmI(ctx)
	if err != nil {
		return nil, err
	}
	whole := &report.Snapshot{}
	if target.offered != nil {
		if whole, err = c.Get(ctx, target.Name); err != nil {
			return nil, err
		}
	}
	err = retry.RetryOnConflict(ConflictBackoff(), func() error {
		snapshot, err := c.get(ctx, target.Name, false)
		if err != nil {
			return err
		}
		snapshot.Fleet, snapshot.Freezes = whole.Fleet, whole.Freezes
		before, err := target.findOnOffer(snapshot, choose)
		if err != nil {
			return err
		}
		target.Release, release = before.Spec.Number, before.DeepCopy() // A retry must not land on another release.
		if refusal := modify(snapshot, release, user); refusal != nil {
			if whole, err = c.Get(ctx, target.Name); err != nil {
				return errors.Join(refusal, err)
			}
			snapshot.Fleet, snapshot.Freezes = whole.Fleet, whole.Freezes
			return refused(snapshot, target.Release, refusal)
		}
		if equality.Semantic.DeepEqual(release.Spec, before.Spec) {
			return nil
		}
		if err := c.Hub.Patch(ctx, release, client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{})); err != nil {
			return fmt.Errorf("writing to Release %s: %w", release.Name, err)
		}
		return nil
	})
	return release, err
}

// ConflictBackoff outlasts the status writes of a busy controller.
func ConflictBackoff() wait.Backoff {
	return wait.Backoff{Steps: 30, Duration: 10 * time.Millisecond, Factor: 1.2, Jitter: 1}
}

func refuseWhileRemoving(placement *v1alpha1.Placement) error {
	if placement != nil && placement.DeletionTimestamp != nil {
		return fmt.Errorf("%s is being removed; `slipway status %[1]s` shows the progress", placement.Name)
	}
	return nil
}

func held(name string, release *v1alpha1.Release) error {
	return fmt.Errorf("%s is held because release %d was rolled back on request; run `slipway resume %[1]s` first", name, release.Spec.Number)
}

// Abort rejects a release that is in flight, halted or blocked, and rolls its clusters back.
func (c *Client) Abort(ctx context.Context, target Target) (Operation, error) {
	var effects []string
	release, err := c.edit(ctx, target, activeAndLatest, func(snapshot *report.Snapshot, release *v1alpha1.Release, user v1alpha1.Username) error {
		effects = abortEffects(snapshot, snapshot.Release(release.Spec.Number))
		switch spec := &release.Spec; {
		case release.Status.Phase == v1alpha1.PhaseSucceeded && spec.Number < snapshot.Latest().Spec.Number:
			return fmt.Errorf("release %d has already succeeded; `slipway rollback %s --release %[1]d` undoes it", spec.Number, target.Name)
		case release.Status.Phase == v1alpha1.PhaseSucceeded:
			return fmt.Errorf("release %d has already succeeded; `slipway rollback %s` undoes it", spec.Number, target.Name)
		case spec.Abort == nil || spec.Abort.Attempt != spec.Attempt:
			spec.Abort = &v1alpha1.AbortCommand{Attempt: spec.Attempt, By: user}
		}
		return refuseWhileRemoving(snapshot.Placement)
	})
	return Operation{target.Name, release, effects, releaseGoal(release, rolledBack)}, err
}

// activeAndLatest counts the latest release even if it has ended. Abort asks no question, and someone who
// has just seen the latest release fail does not mean the earlier one that is still on its way.
func activeAndLatest(snapshot *report.Snapshot) []*v1alpha1.Release {
	releases := snapshot.Active()
	if latest := snapshot.Latest(); !slices.Contains(releases, latest) {
		releases = append(releases, latest)
	}
	return releases
}

// Retry starts the next attempt at the latest release, which must be rejected.
func (c *Client) Retry(ctx context.Context, target Target) (Operation, error) {
	release, err := c.edit(ctx, target, nil, func(snapshot *report.Snapshot, release *v1alpha1.Release, user v1alpha1.Username) error {
		switch {
		case !release.Status.Phase.Rejected() && report.IsQueued(release):
			return fmt.Errorf("release %d is not rejected, and only the latest release can be retried", release.Spec.Number)
		case !release.Status.Phase.Rejected():
			return fmt.Errorf("release %d is not rejected, so there is nothing to retry", release.Spec.Number)
		case release.Spec.Hold:
			return held(target.Name, release)
		case release.Spec.Attempt <= release.Status.Attempt:
			release.Spec.Attempt, release.Spec.AttemptBy = release.Status.Attempt+1, user
		}
		return refuseWhileRemoving(snapshot.Placement)
	})
	return Operation{target.Name, release, nil, releaseGoal(release, released(""))}, err
}

// Resume ends the hold that a rollback put on a placement.
func (c *Client) Resume(ctx context.Context, name string) (wasHeld bool, err error) {
	return c.resume(ctx, Target{Name: name})
}

func (c *Client) resume(ctx context.Context, target Target) (wasHeld bool, err error) {
	_, err = c.edit(ctx, target, nil, func(_ *report.Snapshot, release *v1alpha1.Release, user v1alpha1.Username) error {
		if release.Spec.Hold {
			wasHeld, release.Spec.Hold, release.Spec.HoldBy = true, false, user
		}
		return nil
	})
	return wasHeld, err
}

// Promote ends the pauses that a release's Rollouts are in and accepts inconclusive analysis, or with full skips all the Rollouts' steps. It shows the pauses to confirm,
// which may return an error to stop it, and it ends no pause that begins after that.
func (c *Client) Promote(ctx context.Context, target Target, full bool, confirm func(*v1alpha1.Release, []report.Promotion) error) error {
	choose := func(snapshot *report.Snapshot) []*v1alpha1.Release {
		return preferring(func(release *v1alpha1.Release) bool {
			return !full && len(snapshot.DescribeRelease(release.Spec.Number).Promotions()) > 0
		})(snapshot)
	}
	snapshot, shown, err := c.read(ctx, target, choose)
	if err != nil {
		return err
	}
	target.Release = shown.Spec.Number
	described := snapshot.DescribeRelease(target.Release)
	promotions := described.Promotions()
	switch {
	case shown.Status.Phase == "" || shown.Status.Phase.Rejected():
		return refused(snapshot, target.Release, fmt.Errorf("release %d cannot be promoted. %s", target.Release, described.Message))
	case full:
		promotions = nil
	case snapshot.Fleet == nil:
		return errors.New("this needs the right to read Works, which say where the release's Rollouts are paused")
	case len(promotions) == 0:
		return refused(snapshot, target.Release, fmt.Errorf("no Rollout or analysis of release %d waits for a promotion. %s", target.Release, described.Message))
	}
	if err := confirm(shown, promotions); err != nil {
		return err
	}
	_, err = c.edit(ctx, target, choose, func(snapshot *report.Snapshot, release *v1alpha1.Release, user v1alpha1.Username) error {
		if release.Spec.Attempt != shown.Status.Attempt {
			return errkind.Superseded.Errorf("release %d has meanwhile been retried", release.Spec.Number)
		}
		before := release.Spec.Promote.DeepCopy()
		if report.Promote(release, promotions, full); !equality.Semantic.DeepEqual(before, release.Spec.Promote) {
			release.Spec.Promote.By = user
		}
		return refuseWhileRemoving(snapshot.Placement)
	})
	return err
}
