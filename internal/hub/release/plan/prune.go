package plan

import (
	"slices"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/content/pruning"
	"github.com/slipway/slipway/internal/controller/conditions"
	"github.com/slipway/slipway/internal/hub/queue"
	"github.com/slipway/slipway/internal/hub/stage"
)

// This file works out whether a release would prune enough to need consent.

// Change is a move from one content to another.
type Change struct{ Before, After v1alpha1.Digest }

// ClusterChange is the Change that a release would make on one cluster.
type ClusterChange struct {
	Change
	cluster string
}

// changes are those that the gates of a stage check: with Supersede, of all stages at once.
func (in stageInput) changes() []ClusterChange {
	if in.isQueued() {
		return changesToCheck(in.fleet, in.attempt, in.stage().Clusters)
	}
	return changesToCheck(in.fleet, in.attempt, in.stages.Staged())
}

// pendingChanges are those whose losses the gates of an attempt need to know. A queued attempt asks only once it has reached those gates.
func pendingChanges(f fleet, a attempt) []ClusterChange {
	next, reason := queue.NextStage(a.release), conditions.CauseOf(a.release.Status.Observation).Reason
	isAtGates := next == 0
	if a.isQueued() {
		isAtGates = reason == v1alpha1.ReasonWaitingForPruneApproval || reason == v1alpha1.ReasonWaitingForContent
	}
	if !isAtGates || !a.isWaitingFor(next) {
		return nil
	}
	return changesToCheck(f, a, stage.Fleet{Stages: a.stages.Stages[next:]}.Staged())
}

// changesToCheck lists what an attempt would change on some clusters, if it needs consent to prune much.
// A cluster that only reports differences is taken to have the stable release.
func changesToCheck(f fleet, a attempt, clusters []*v1alpha1.MemberCluster) (changes []ClusterChange) {
	if mayPrune(a.release, f.placement.Spec) {
		return nil
	}
	for _, cluster := range slices.DeleteFunc(filter(clusters, f.hasRelease), f.isAheadOf(a.release)) {
		change := Change{After: f.contentOf(a.release, cluster)}
		if work := f.works[cluster.Name]; !work.Spec.Apply.ReportsOnly() {
			change.Before = work.Spec.Content
		} else if a.stable != nil {
			change.Before = f.contentOf(a.stable, cluster)
		}
		if change.Before != "" && change.After != "" && change.Before != change.After {
			changes = append(changes, ClusterChange{change, cluster.Name})
		}
	}
	return changes
}

// mayPrune reports whether a release came with consent to prune, was submitted again with it, or only reports.
func mayPrune(release *v1alpha1.Release, placement v1alpha1.PlacementSpec) bool {
	spec, submitted := release.Spec, placement.Content
	return spec.Recipe.Apply.ReportsOnly() || spec.Content.AllowPruneUpTo >= spec.Number ||
		submitted != nil && submitted.AllowPruneUpTo >= spec.Number && release.Repeats(*submitted, placement.Recipe)
}

// largeLoss describes the first cluster on which the release would prune enough to need consent, if any.
func largeLoss(changes []ClusterChange, losses map[Change]pruning.Loss) string {
	for _, change := range changes {
		if loss, isKnown := losses[change.Change]; !isKnown {
			return "may prune most of its objects on " + change.cluster + ", but the content cannot be read to check"
		} else if loss.NeedsConsent() {
			return "would prune " + loss.String() + " on " + change.cluster
		}
	}
	return ""
}
