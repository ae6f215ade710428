package placement

import (
	"fmt"
	"slices"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/conditions"
	"github.com/slipway/slipway/internal/hub/queue"
	"github.com/slipway/slipway/internal/phrase"
	"github.com/slipway/slipway/internal/placement/report"
)

// offersToGoOn are an approver's ways past what holds up a release, other than a stage's own approval.
func offersToGoOn(release *v1alpha1.Release, p report.Placement) (offers []Offer) {
	if release.Status.Phase != v1alpha1.PhaseProgressing {
		return nil
	}
	cause, title := conditions.CauseOf(release.Status.Observation), titleOf(release)+" of "+p.Name
	switch cause.Reason {
	case v1alpha1.ReasonWaitingForPruneApproval:
		offers = append(offers, Offer{
			Command: Command{Verb: VerbApprovePrune}, Label: "Allow pruning", Question: fmt.Sprintf("Let %s prune?", title),
			Effects: []string{conditions.Message(cause.WithoutRemedies()) + ".", "A rollback creates pruned objects again, but not the data that they held."},
		})
	case v1alpha1.ReasonFrozen:
		offers = append(offers, Offer{
			Command: Command{Verb: VerbPassFreeze, Freeze: cause.Freeze}, Label: "Pass the Freeze", NeedsReason: true,
			Question: fmt.Sprintf("Let %s pass Freeze %s?", title, cause.Freeze), Effects: []string{"The Freeze goes on for every other release."},
		})
	case v1alpha1.ReasonSoaking, v1alpha1.ReasonOutsideWindow, v1alpha1.ReasonQueued:
		expedite := Offer{
			Command: Command{Verb: VerbExpedite}, Label: "Expedite", Question: fmt.Sprintf("Expedite %s?", title), NeedsReason: true,
			Effects: []string{"It skips every soak, approval, window and canary pause that is left. Health checks, analysis and Freezes still apply."},
		}
		if report.IsQueued(release) {
			expedite.Effects = append(expedite.Effects, "It supersedes the earlier releases that are in flight.")
		}
		if release.Status.Expedited == "" {
			offers = append(offers, expedite)
		}
	default:
	}
	return append(offers, offerToSkip(release, p, title)...)
}

// offerToSkip applies if the release's next stage waits for unreachable clusters.
func offerToSkip(release *v1alpha1.Release, p report.Placement, title string) []Offer {
	next := queue.NextStage(release)
	if next >= min(len(p.Stages), len(release.Status.Stages)) || release.Status.Stages[next].SkipsUnreachable {
		return nil
	}
	stage := p.Stages[next]
	var unreachable []string
	for _, cluster := range stage.Clusters {
		if cluster.State == report.Unreachable {
			unreachable = append(unreachable, cluster.Name)
		}
	}
	if len(unreachable) <= int(release.Status.Stages[next].Excused) {
		return nil
	}
	effects := []string{fmt.Sprintf("The stage does not wait for %s. Such a cluster gets the release when it is back.", phrase.Names(unreachable))}
	if !stage.Started && slices.Contains(GatedStages(release.Status.Strategy), stage.Name) {
		effects = append(effects, "This also approves the stage.")
	}
	return []Offer{{
		Command: Command{Verb: VerbSkipUnreachable, Stage: stage.Name}, Label: "Skip unreachable",
		Question: fmt.Sprintf("Let %s go on without the unreachable clusters of stage %s?", title, stage.Name), Effects: effects,
	}}
}

// offerToEmpty applies if a change of the policy would take the placement off many clusters.
func offerToEmpty(snapshot *report.Snapshot) []Offer {
	cause := conditions.CauseOf(snapshot.Placement.Status.Observation)
	if cause.Remedy.Action != v1alpha1.RemedyApprove || cause.Remedy.Schedule == 0 {
		return nil
	}
	return []Offer{{
		Command: Command{Verb: VerbApproveSchedule, Schedule: cause.Remedy.Schedule}, Label: "Allow emptying",
		Question: fmt.Sprintf("Delete %s from the clusters that it no longer selects?", snapshot.Key.Name), Effects: []string{cause.Message + "."},
	}}
}
