package plan

import (
	"cmp"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/content/pruning"
	"github.com/slipway/slipway/internal/controller/conditions"
	"github.com/slipway/slipway/internal/hub/stage"
	"github.com/slipway/slipway/internal/hub/window"
)

// gateFacts is what the gates need to know beside the fleet. Observed describes the fields.
type gateFacts struct {
	approvals    []v1alpha1.Approval
	renewed      sets.Set[string]
	incomplete   sets.Set[v1alpha1.Digest]
	losses       map[Change]pruning.Loss
	freezes      window.Freezes
	dependencies dependencies
}

func gateFactsOf(observed Observed, now time.Time) gateFacts {
	return gateFacts{observed.Approvals, observed.Renewed, observed.Incomplete, observed.Losses, window.FreezesAt(observed.Freezes, now), dependenciesOf(observed)}
}

// A gate reports whether a stage must wait, and the cause if so. Its name says when it blocks.
type gate func(stageInput) (cause v1alpha1.Cause, blocks bool)

// chain is a list of gates. The first that blocks is the cause of the wait.
type chain []gate

func (c chain) firstBlocker(in stageInput) v1alpha1.Cause {
	for _, gate := range c {
		if cause, blocks := gate(in); blocks {
			return cause
		}
	}
	return v1alpha1.Cause{}
}

// gatesOf returns the gates to check for a stage. Most are no longer checked once the stage has started. clusterGates has those of each cluster.
func gatesOf(in stageInput) chain {
	always := chain{noClusterIsChosen, noClusterIsInAStage}
	ofContent := chain{releaseIsBeingRendered, stableContentIsMissing, newContentIsMissing, pruningIsNotApproved}
	beforeEachStage := chain{placementIsSuspended, stageIsNotApproved}
	switch {
	case in.progress[in.index].StartTime != nil:
		return always
	case in.isQueued(): // What a stage runs can change while the release waits for it, so the content is checked for each stage.
		return slices.Concat(always, beforeEachStage, chain{stageHasAnotherRelease, stageIsRollingBack}, ofContent)
	case in.index > 0:
		return slices.Concat(always, beforeEachStage)
	}
	return slices.Concat(always, ofContent, beforeEachStage)
}

func noClusterIsChosen(in stageInput) (v1alpha1.Cause, bool) {
	f := in.fleet
	cause := v1alpha1.Cause{Reason: v1alpha1.ReasonNoClusters, Message: f.schedule.Status.Summary, Remedy: f.remedy(v1alpha1.RemedyListClusters), Alternative: f.remedy(v1alpha1.RemedyAbort)}
	return cause, len(f.chosen) == 0 && len(f.allowed) > 0
}

func noClusterIsInAStage(in stageInput) (v1alpha1.Cause, bool) {
	cause := conditions.Causef(v1alpha1.ReasonNoClusters, "No cluster of Tenant %s is in any stage%s; label or join one",
		in.fleet.placement.Namespace, note(unstagedNote, in.stages.Unstaged)).WithRemedy(in.fleet.remedy(v1alpha1.RemedyAbort))
	return cause, len(in.stages.Staged()) == 0
}

// releaseIsBeingRendered blocks because the gates after it must know what each cluster gets.
func releaseIsBeingRendered(in stageInput) (v1alpha1.Cause, bool) {
	return aboutToRender(in.release.Spec.Number), in.fleet.renderings[in.release.Spec.Number].isPending
}

func stableContentIsMissing(in stageInput) (v1alpha1.Cause, bool) {
	missing := missingStableContent(in.fleet, in.targets[in.index], in.incomplete)
	return conditions.Causef(v1alpha1.ReasonStableContentMissing, "Release %d does not start, since it could not be rolled back. %s", in.release.Spec.Number, missing), missing != ""
}

// newContentIsMissing blocks only if the content is needed to work out what the release would prune.
func newContentIsMissing(in stageInput) (v1alpha1.Cause, bool) {
	for _, change := range in.changes() {
		if _, isKnown := in.losses[change.Change]; !isKnown && in.incomplete.Has(change.After) {
			return conditions.Causef(v1alpha1.ReasonWaitingForContent, "Some of content %s is not stored", change.After).WithRemedy(in.fleet.remedy(v1alpha1.RemedyRelease)), true
		}
	}
	return v1alpha1.Cause{}, false
}

func pruningIsNotApproved(in stageInput) (v1alpha1.Cause, bool) {
	loss := largeLoss(in.changes(), in.losses)
	cause := conditions.Causef(v1alpha1.ReasonWaitingForPruneApproval, "Release %d %s", in.release.Spec.Number, loss).
		WithRemedy(in.remedy(v1alpha1.RemedyApprovePrune, "")).WithRemedy(in.remedy(v1alpha1.RemedyAbort, ""))
	return cause, loss != "" && !slices.ContainsFunc(in.approvalsOfRelease(), func(approval *v1alpha1.Approval) bool { return approval.Spec.Prune })
}

func placementIsSuspended(in stageInput) (v1alpha1.Cause, bool) {
	cause := conditions.Causef(v1alpha1.ReasonSuspended, "Stage %s waits while the Placement is suspended; set spec.suspend to false", in.stage().Name)
	return cause, in.fleet.placement.Spec.Suspend
}

// stageIsNotApproved blocks an empty stage too, since a cluster that joins it later needs no approval.
func stageIsNotApproved(in stageInput) (v1alpha1.Cause, bool) {
	s := in.stage()
	cause := conditions.Causef(v1alpha1.ReasonWaitingForApproval, "Stage %s needs an approval", s.Name).WithRemedy(in.remedy(v1alpha1.RemedyApprove, s.Name))
	return cause, s.NeedsApproval && !isApproved(in.approvals, in.release, s.Name)
}

func isApproved(approvals []v1alpha1.Approval, release *v1alpha1.Release, stage string) bool {
	return release.Status.Expedited != "" ||
		len(findApprovals(approvals, func(spec v1alpha1.ApprovalSpec) bool {
			return spec.Release == release.Reference() && spec.Stage == stage
		})) > 0
}

// stageLostItsClusters keeps an open stage from passing when no cluster is left to try the release.
// It may pass if the release is healthy in an earlier stage, and no later stage has a cluster.
func stageLostItsClusters(in stageInput) (v1alpha1.Cause, bool) {
	progress := in.progress[in.index]
	isLost := progress.HadClusters && progress.CompletionTime == nil && len(startableClusters(in.fleet, in.release, in.stage())) == 0
	isTried := slices.ContainsFunc(in.progress[:in.index], func(earlier v1alpha1.StageStatus) bool { return earlier.Healthy > 0 })
	isLast := len(stage.Fleet{Stages: in.stages.Stages[in.index+1:]}.Staged()) == 0
	cause := conditions.Causef(v1alpha1.ReasonNoClusters, "Stage %s has lost all its clusters; label or join one, or abort the release and retry it to go on without the stage",
		progress.Name).WithRemedy(in.fleet.remedy(v1alpha1.RemedyAbort))
	return cause, isLost && (!isTried || !isLast)
}

// remedy is a command on this very release.
func (in stageInput) remedy(action v1alpha1.RemedyAction, stage string) v1alpha1.Remedy {
	return v1alpha1.Remedy{Action: action, Name: in.fleet.placement.Name, Stage: stage, Release: in.release.Spec.Number}
}

// approvalsOfRelease are those that name the release's current attempt.
func (in stageInput) approvalsOfRelease() []*v1alpha1.Approval {
	return findApprovals(in.approvals, func(spec v1alpha1.ApprovalSpec) bool { return spec.Release == in.release.Reference() })
}

// findApprovals returns those that match and are not being deleted, sorted by name.
func findApprovals(approvals []v1alpha1.Approval, matches func(v1alpha1.ApprovalSpec) bool) []*v1alpha1.Approval {
	var found []*v1alpha1.Approval
	for i := range approvals {
		if approval := &approvals[i]; approval.DeletionTimestamp == nil && matches(approval.Spec) {
			found = append(found, approval)
		}
	}
	slices.SortFunc(found, func(a, b *v1alpha1.Approval) int { return cmp.Compare(a.Name, b.Name) })
	return found
}
