package placement

import (
	"context"
	"slices"
	"strings"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/errkind"
	"github.com/slipway/slipway/internal/placement/report"
)

// Wait returns the operation that ends as the target's submission does. Without a number, the target
// is the release of what the Placement has now, which the hub may have yet to make. stage is optional.
func (c *Client) Wait(ctx context.Context, target Target, stage string) (Operation, error) {
	snapshot, err := c.Get(ctx, target.Name)
	if err != nil {
		return Operation{}, err
	}
	return Operation{Name: target.Name, goal: waitGoal(snapshot.Placement, target.Release, stage)}, nil
}

func waitGoal(placement *v1alpha1.Placement, number int64, stage string) goal {
	goalOf := func(found *v1alpha1.Release) goal {
		// It has given no command that the hub must see first.
		return releaseGoal(&v1alpha1.Release{Spec: found.Spec}, func(release *v1alpha1.Release) outcome {
			if err := checkStage(release.Status.Strategy, stage, "to wait for"); err != nil {
				return endedWith(err)
			}
			return released(stage)(release)
		})
	}
	if number == 0 && placement.Spec.Content != nil {
		return submissionGoal(placement, goalOf)
	}
	var follow goal
	return func(snapshot *report.Snapshot) outcome {
		status, latest := snapshot.Placement.Status, snapshot.Latest()
		summary := report.Summarise(snapshot.Placement)
		isPending := status.ObservedGeneration < placement.Generation || summary.Reason == v1alpha1.ReasonCollectingEdits ||
			summary.Source != nil && summary.Source.Reason == v1alpha1.ReasonWaitingForSource ||
			summary.Reason == v1alpha1.ReasonRetrying || status.LatestRelease > 0 && snapshot.Release(status.LatestRelease) == nil
		switch {
		case follow != nil:
		case snapshot.Release(number) != nil:
			follow = goalOf(snapshot.Release(number))
		case isPending:
			return outcome{}
		case number != 0:
			return endedWith(noRelease(snapshot, number))
		case latest == nil:
			return failure(summary.Message)
		default:
			follow = goalOf(latest)
		}
		return follow(snapshot)
	}
}

// checkStage accepts "" too. purpose completes "there is no stage".
func checkStage(strategy v1alpha1.Strategy, stage, purpose string) error {
	switch names, err := StageNames(strategy); {
	case err != nil:
		return errkind.BadInput.Errorf("the Placement is invalid: %w", err)
	case stage != "" && !slices.Contains(names, stage):
		return errkind.BadInput.Errorf("there is no stage %q %s; the stages are %s", stage, purpose, strings.Join(names, ", "))
	}
	return nil
}
