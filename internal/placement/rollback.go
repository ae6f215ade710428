package placement

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/errkind"
	"github.com/slipway/slipway/internal/objects/podconfig"
	"github.com/slipway/slipway/internal/placement/change"
	"github.com/slipway/slipway/internal/placement/report"
)

// Rollback is a rollback that the hub has accepted.
type Rollback struct {
	Operation
	// To is the number of the release that clusters roll back to.
	To     int64
	before *report.Snapshot
}

// RollBack rolls every cluster back to a release, or given 0 to the one that was stable before the target. It rejects the latest
// release, and holds the placement. If the hub makes another release at the same moment, that one is rolled back too.
func (c *Client) RollBack(ctx context.Context, target Target, to int64) (Rollback, error) {
	var before *report.Snapshot
	from := target.Release
	if target.offered == nil {
		target.Release = 0 // The command belongs on the latest release.
	}
	for isFirst := true; ; {
		release, err := c.edit(ctx, target, nil, func(snapshot *report.Snapshot, release *v1alpha1.Release, user v1alpha1.Username) error {
			if isFirst {
				before = snapshot
			}
			command, err := rollbackOf(snapshot, from, to)
			if err := cmp.Or(refuseWhileRemoving(snapshot.Placement), err); err != nil {
				return err
			}
			if to, command.By = command.To, user; !command.Repeats(release.Spec.Rollback) {
				release.Spec.Rollback = command
			}
			if !release.Spec.Hold {
				release.Spec.Hold, release.Spec.HoldBy = true, user
			}
			return nil
		})
		if errkind.Of(err) == errkind.Superseded && target.Release == 0 {
			continue
		} else if err != nil {
			return Rollback{}, err
		}
		after, err := report.Read(ctx, c.Hub, c.key(target.Name), false)
		if err != nil || after.Latest() == nil || after.Latest().Spec.Number == release.Spec.Number {
			return Rollback{Operation{target.Name, release, rollbackEffects(before, to), rollbackGoal(release)}, to, before}, err
		}
		target, isFirst = Target{Name: target.Name}, false
	}
}

// rollbackOf makes the command that undoes the release numbered from, or given 0 the latest.
func rollbackOf(snapshot *report.Snapshot, from, to int64) (*v1alpha1.RollbackCommand, error) {
	latest := snapshot.Latest()
	undone, err := Find(snapshot, cmp.Or(from, latest.Spec.Number))
	if err != nil {
		return nil, err
	}
	command := &v1alpha1.RollbackCommand{Attempt: cmp.Or(latest.Status.Attempt, latest.Spec.Attempt), To: cmp.Or(to, snapshot.StableBefore(undone))}
	switch target := snapshot.Release(command.To); {
	case command.To == 0:
		return nil, fmt.Errorf("no release of %s succeeded before release %d, so there is none to roll back to", snapshot.Key.Name, undone.Spec.Number)
	case target == nil:
		return nil, noRelease(snapshot, command.To)
	case target == latest:
		return nil, errkind.BadInput.Errorf("release %d is the latest; choose an earlier one", command.To)
	case command.To >= undone.Spec.Number:
		return nil, errkind.BadInput.Errorf("rolling back to release %d would not undo release %d; choose an earlier one", command.To, undone.Spec.Number)
	case target.Status.Phase != v1alpha1.PhaseSucceeded:
		return nil, errkind.BadInput.Errorf("release %d is %s; choose one that succeeded", command.To, target.Status.Phase)
	case !target.CanBeStable():
		return nil, errkind.BadInput.Errorf("release %d only reported differences; choose one that was applied", command.To)
	}
	if previous := latest.Spec.Rollback; previous != nil {
		command.Serial = previous.Serial
		if latest.Status.Phase == v1alpha1.PhaseHalted {
			command.Serial++
		}
	}
	return command, nil
}

// rollbackEffects says what each stage of a queue will run. The last stage often runs the stable release
// already, and then someone who means to undo what production runs must learn that this does not.
func rollbackEffects(snapshot *report.Snapshot, to int64) (effects []string) {
	if !snapshot.Queues() {
		return nil
	}
	q, target, lastStays := snapshot.Queue(), snapshot.Release(to), false
	stages, _ := StageNames(q.Releases[len(q.Releases)-1].Status.Strategy) // The hub starts no attempt with an invalid strategy.
	for i, name := range stages {
		switch release := report.StageRelease(q, i); {
		case release == target:
			effects, lastStays = append(effects, fmt.Sprintf("Stage %s stays on %s.", name, titleOf(target))), true
		case release != nil:
			effects, lastStays = append(effects, fmt.Sprintf("Stage %s goes from %s to %s.", name, titleOf(release), titleOf(target))), false
		}
	}
	var ended []string
	for _, release := range snapshot.Active() {
		if !release.Status.Phase.Rejected() {
			ended = append(ended, fmt.Sprint(release.Spec.Number))
		}
	}
	if len(ended) > 0 {
		effects = append(effects, fmt.Sprintf("This ends the releases in flight: %s.", strings.Join(ended, ", ")))
	}
	if earlier := snapshot.StableBefore(target); lastStays && snapshot.Release(earlier) != nil {
		effects = append(effects, fmt.Sprintf("This does not change what stage %s runs. To roll that back to release %d, run `slipway rollback %s --release %d`.",
			stages[len(stages)-1], earlier, snapshot.Key.Name, to))
	}
	return effects
}

// rollbackGoal follows a rollback to the next release, where the hub has carried it over.
func rollbackGoal(written *v1alpha1.Release) goal {
	return func(snapshot *report.Snapshot) outcome {
		switch next := snapshot.Release(written.Spec.Number + 1); {
		case next != nil && next.Status.Attempt == 0:
			return unlessBlocked(snapshot, inProgress())
		case next != nil && next.Spec.Rollback != nil && next.Spec.Rollback.To == written.Spec.Rollback.To:
			return releaseGoal(next, rolledBack)(snapshot)
		}
		return releaseGoal(written, rolledBack)(snapshot)
	}
}

// ChangedSecrets lists the Secrets that a rollback creates, changes or deletes. Something outside
// the cluster, such as a database, may still expect their newer values.
func (c *Client) ChangedSecrets(ctx context.Context, rollback Rollback) (secrets []change.Object, err error) {
	changes, latest, target := change.NewFleet(c.Hub, c.Tenant), rollback.before.Latest(), rollback.before.Release(rollback.To)
	if latest.Status.Phase != v1alpha1.PhaseRolledBack {
		changes.AddReleases(ctx, latest, target)
	}
	if stable := rollback.before.Release(latest.StableAfter()); stable != nil && stable != latest {
		changes.AddReleases(ctx, stable, target)
	}
	for _, active := range rollback.before.Active() {
		if active != latest {
			changes.AddReleases(ctx, active, target)
		}
	}
	groups, err := changes.Groups()
	for _, group := range groups {
		for _, changed := range group.Objects {
			if changed.GroupKind().String() == podconfig.Secret && changed.Action != change.Keep && !changed.NoRollback && !changed.IsHook {
				secrets = append(secrets, changed)
			}
		}
	}
	// Each render of a chart generates a Secret anew, unless it looks the Secret up.
	chart := cmp.Or(changes.Charts.Approximation, &change.Approximation{})
	for _, unknown := range chart.Unknown {
		isLookedUp := slices.Contains(chart.Lookups, change.Lookup{APIVersion: "v1", Kind: unknown.Kind, Namespace: unknown.Namespace, Name: unknown.Name})
		if unknown.GroupKind().String() == podconfig.Secret && !unknown.IsHook && !isLookedUp &&
			!slices.ContainsFunc(secrets, func(listed change.Object) bool { return listed.ObjectReference == unknown.ObjectReference }) {
			secrets = append(secrets, change.Object{ObjectReference: unknown.ObjectReference, Action: change.Change})
		}
	}
	return secrets, cmp.Or(err, changes.Charts.Unpreviewed)
}
