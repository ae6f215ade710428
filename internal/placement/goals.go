package placement

import (
	"errors"
	"fmt"
	"slices"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/conditions"
	"github.com/slipway/slipway/internal/errkind"
	"github.com/slipway/slipway/internal/placement/report"
)

// goal says whether a snapshot shows the end of an operation.
type goal func(*report.Snapshot) outcome

// outcome is what a goal makes of a snapshot. The zero outcome is too early
// to say anything: the hub, or the cache, has not caught up with the command.
type outcome struct {
	current, ended bool
	// message is the closing sentence of a success.
	message string
	err     error
	// release is the number of the release that the outcome is about, or 0 for the latest.
	release int64
}

func inProgress() outcome         { return outcome{current: true} }
func done(message string) outcome { return outcome{current: true, ended: true, message: message} }
func endedWith(err error) outcome { return outcome{current: true, ended: true, err: err} }
func failure(text string) outcome { return endedWith(errors.New(text)) }

// releaseGoal applies check to the Release that a command wrote, once the hub has seen the command.
func releaseGoal(written *v1alpha1.Release, check func(*v1alpha1.Release) outcome) goal {
	return func(snapshot *report.Snapshot) outcome {
		release, latest := snapshot.Release(written.Spec.Number), snapshot.Latest()
		var result outcome
		if release != nil && release.Status.ObservedGeneration >= written.Generation && release.Status.Attempt >= written.Spec.Attempt {
			result = check(release)
		}
		switch {
		case result.ended, latest == nil, latest.Spec.Number <= written.Spec.Number:
		case release != nil && report.IsQueued(release) && release.Status.Phase == v1alpha1.PhaseSuperseded:
			if release.Status.ObservedGeneration >= written.Generation {
				result = endedWith(supersededInQueue(release, latest))
			}
		case !outlastsLaterReleases(snapshot, release):
			return endedWith(superseded(written.Spec.Number, latest.Spec.Number))
		}
		if !result.ended {
			result = unlessBlocked(snapshot, result)
		}
		result.release = written.Spec.Number
		return result
	}
}

// outlastsLaterReleases reports whether a release is in a queue, or is about to be. release may be nil.
func outlastsLaterReleases(snapshot *report.Snapshot, release *v1alpha1.Release) bool {
	switch {
	case release == nil:
		return false
	case release.Status.Attempt == 0:
		return snapshot.Placement.Spec.Queues() && release.Status.Phase == ""
	}
	return report.IsQueued(release) && release.Status.Attempt == release.Spec.Attempt
}

// unlessBlocked ends a wait that only an administrator or a new spec can end.
func unlessBlocked(snapshot *report.Snapshot, otherwise outcome) outcome {
	if summary := report.Summarise(snapshot.Placement); summary.Reason == v1alpha1.ReasonNoTenant || summary.Reason == v1alpha1.ReasonInvalidSpec {
		return failure(summary.Message)
	}
	return otherwise
}

// released ends when the release has, or with waitFor once that stage is passed.
func released(waitFor string) func(*v1alpha1.Release) outcome {
	return func(release *v1alpha1.Release) outcome {
		cause := conditions.CauseOf(release.Status.Observation)
		hasPassed := slices.ContainsFunc(release.Status.Stages, func(s v1alpha1.StageStatus) bool { return s.Name == waitFor && s.CompletionTime != nil })
		switch release.Status.Phase {
		case v1alpha1.PhaseSucceeded:
			return done(conditions.Message(cause))
		case v1alpha1.PhaseRolledBack, v1alpha1.PhaseHalted, v1alpha1.PhaseBlocked:
			return failure(conditions.Message(cause))
		case v1alpha1.PhaseRollingBack:
			// The release has failed for certain, and an offline cluster follows by itself.
			if cause.Reason == v1alpha1.ReasonClusterUnreachable {
				return failure(conditions.Message(cause))
			}
		case v1alpha1.PhaseProgressing:
			if hasPassed {
				return done(fmt.Sprintf("Release %d has passed stage %s, and continues", release.Spec.Number, waitFor))
			}
			switch cause.Reason {
			case v1alpha1.ReasonStableContentMissing:
				return failure(conditions.Message(cause))
			case v1alpha1.ReasonDependencyCycle, v1alpha1.ReasonDependencyNotPlaced:
				return failure(fmt.Sprintf("%s. Release %d goes on once that is fixed, unless you abort it", conditions.Message(cause), release.Spec.Number))
			default:
			}
		case v1alpha1.PhaseSuperseded:
			if hasPassed && release.Status.Rejection == nil {
				return done(fmt.Sprintf("Release %d has passed stage %s, and was superseded after that", release.Spec.Number, waitFor))
			}
		}
		return inProgress()
	}
}

// rolledBack ends when the release's clusters have rolled back, or there is no stable release.
func rolledBack(release *v1alpha1.Release) outcome {
	switch cause := conditions.CauseOf(release.Status.Observation); {
	case release.Status.Phase == v1alpha1.PhaseRolledBack, release.Status.Phase == v1alpha1.PhaseBlocked, cause.Reason == v1alpha1.ReasonNoStableRelease:
		return done(conditions.Message(cause))
	case release.Status.Phase == v1alpha1.PhaseHalted:
		return failure(conditions.Message(cause))
	case release.Status.Phase == v1alpha1.PhaseSucceeded:
		return failure(conditions.Message(cause) + "; `slipway rollback` undoes that")
	}
	return inProgress()
}

// submissionGoal finds the Release that carries what was written to a Placement, and applies its goal.
func submissionGoal(written *v1alpha1.Placement, goalOf func(*v1alpha1.Release) goal) goal {
	wanted, recipe := *written.Spec.Content, written.Spec.Recipe
	return func(snapshot *report.Snapshot) outcome {
		placement := snapshot.Placement
		if placement.Status.ObservedGeneration < written.Generation || snapshot.Release(placement.Status.LatestRelease) == nil && len(snapshot.Releases) > 0 {
			return outcome{}
		}
		// The Release to follow is the newest that was made from the written generation or an earlier one. If there is none, it is the oldest.
		after := slices.IndexFunc(snapshot.Releases, func(r v1alpha1.Release) bool { return r.Spec.PlacementGeneration > written.Generation })
		if after < 0 {
			after = len(snapshot.Releases)
		}
		for _, release := range snapshot.Releases[max(0, after-1):min(after+1, len(snapshot.Releases))] {
			if release.Repeats(wanted, recipe) {
				return goalOf(&release)(snapshot)
			}
		}
		switch latest := snapshot.Latest(); {
		case placement.Spec.Content == nil || wanted.Supersedes(*placement.Spec.Content) || !recipe.Equal(placement.Spec.Recipe):
			return endedWith(errkind.Superseded.Errorf("other content was submitted before this was released"))
		case latest != nil && latest.Spec.Hold:
			return failure(fmt.Sprintf("%s was held meanwhile; this content is released on `slipway resume %[1]s`", placement.Name))
		case placement.Spec.Suspend:
			return failure(fmt.Sprintf("%s was suspended meanwhile; this content is released when the suspension ends", placement.Name))
		}
		return unlessBlocked(snapshot, outcome{})
	}
}
