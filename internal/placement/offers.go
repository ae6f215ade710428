package placement

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/conditions"
	"github.com/slipway/slipway/internal/hub/queue"
	"github.com/slipway/slipway/internal/phrase"
	"github.com/slipway/slipway/internal/placement/report"
)

// Offer is a command that applies now, with the text that asks for its confirmation.
type Offer struct {
	Command  Command  `json:"command"`
	Label    string   `json:"label"`
	Question string   `json:"question"`
	Effects  []string `json:"effects"`
	// NeedsReason is set if the person must fill in the command's Reason.
	NeedsReason bool `json:"needsReason,omitempty"`
}

// Offers lists the commands that apply to a snapshot's latest release, and to the others that are active.
func Offers(snapshot *report.Snapshot) []Offer {
	offers, latest := []Offer{}, snapshot.Latest()
	if latest == nil || snapshot.Placement.DeletionTimestamp != nil {
		return offers
	}
	for _, release := range activeAndLatest(snapshot) {
		if release.Status.Attempt != release.Spec.Attempt {
			continue
		}
		p := snapshot.DescribeRelease(release.Spec.Number)
		own := slices.Concat(offerToApprove(snapshot, release, p), offerToPromote(release, p), offersToGoOn(release, p), offerToAbort(snapshot, release, p))
		if release == latest {
			own = slices.Concat(own, offerToEmpty(snapshot), offerToRestart(release, p), offersToRollBack(snapshot))
		}
		for _, offer := range own {
			text, _ := json.Marshal([]any{offer.Question, offer.Effects, release.Spec.Abort, latest.Spec.Rollback, latest.Spec.Hold}) // They are API types and strings.
			offer.Command.Release, offer.Command.Seen = release.Reference(), fmt.Sprintf("%.12x", sha256.Sum256(text))
			offers = append(offers, offer)
		}
	}
	return offers
}

func offerToApprove(snapshot *report.Snapshot, release *v1alpha1.Release, p report.Placement) []Offer {
	next := slices.IndexFunc(p.Stages, func(stage report.Stage) bool { return !stage.Started })
	if next < 0 || release.Status.Phase != v1alpha1.PhaseProgressing {
		return nil
	}
	stage, strategy := p.Stages[next], release.Status.Strategy
	// The release's cause names only one of the things that it waits for.
	needsOne := next == queue.NextStage(release) && slices.Contains(GatedStages(strategy), stage.Name) && release.Status.Expedited == "" &&
		!report.HasRecord(release, func(r v1alpha1.Record) bool { return r.Action == v1alpha1.RecordApprove && r.Stage == stage.Name })
	isAwaited := conditions.CauseOf(release.Status.Observation).Reason == v1alpha1.ReasonWaitingForApproval
	if !needsOne && !isAwaited {
		return nil
	}
	effect := "The stage starts at once."
	hasOtherGates := len(p.Freezes) > 0 || len(snapshot.Placement.Spec.DependsOn)+len(release.Spec.Content.Requires) > 0 ||
		next < len(strategy.Stages) && len(strategy.Stages[next].Windows) > 0
	if !isAwaited || hasOtherGates || report.IsQueued(release) {
		effect = "The stage starts as soon as nothing else holds it up."
	}
	if len(stage.Clusters) > 0 {
		effect += fmt.Sprintf(" It has %s.", phrase.Count(len(stage.Clusters), "cluster"))
	}
	return []Offer{{
		Command: Command{Verb: VerbApprove, Stage: stage.Name}, Label: "Approve " + stage.Name,
		Question: fmt.Sprintf("Approve stage %s of %s of %s?", stage.Name, titleOf(release), p.Name), Effects: []string{effect},
	}}
}

func offerToPromote(release *v1alpha1.Release, p report.Placement) []Offer {
	promotions := p.Promotions()
	if len(promotions) == 0 || release.Status.Phase.Rejected() {
		return nil
	}
	promote := Offer{Command: Command{Verb: VerbPromote}, Label: "Promote", Question: fmt.Sprintf("Promote %s of %s?", titleOf(release), p.Name)}
	for _, promotion := range promotions {
		if promotion.Run != "" {
			promote.Command.Analyses = append(promote.Command.Analyses, v1alpha1.AcceptedAnalysis{Run: promotion.Run, Clusters: promotion.Clusters})
			promote.Effects = append(promote.Effects, fmt.Sprintf("Stage %s may pass, although its analysis is inconclusive on %s.", promotion.Stage, phrase.Names(promotion.Clusters)))
			continue
		}
		effect := fmt.Sprintf("Rollout %s/%s goes past %s on %s", promotion.Namespace, promotion.Name, promotion.Step, phrase.Names(promotion.Clusters))
		if promotion.Stage == "" {
			effect += ", although its analysis is inconclusive."
		} else {
			effect += fmt.Sprintf(", and on any cluster of stage %s that comes to it later.", promotion.Stage)
		}
		promote.Command.Steps, promote.Effects = append(promote.Command.Steps, promotion.PromotedStep), append(promote.Effects, effect)
	}
	return []Offer{promote}
}

func offerToAbort(snapshot *report.Snapshot, release *v1alpha1.Release, p report.Placement) []Offer {
	status := release.Status
	isKept := status.Phase == v1alpha1.PhaseBlocked && isInAStage(snapshot, release)
	if status.Phase != v1alpha1.PhaseProgressing && !isKept && conditions.CauseOf(status.Observation).Reason != v1alpha1.ReasonHalted {
		return nil
	}
	effects := []string{"It is rejected. There is no stable release to roll back to. Objects that it adopted are restored, and all others stay as they are."}
	if stable := snapshot.Release(status.Stable); report.IsQueued(release) {
		effects = append([]string{"It is rejected."}, abortEffects(snapshot, release)...)
	} else if stable != nil {
		effects = []string{fmt.Sprintf("It is rejected, and its clusters roll back at once to %s.", titleOf(stable))}
	}
	return []Offer{{Command: Command{Verb: VerbAbort}, Label: "Abort", Question: fmt.Sprintf("Abort %s of %s?", titleOf(release), p.Name), Effects: effects}}
}

// offerToRestart is what follows the rejection of the latest release.
func offerToRestart(latest *v1alpha1.Release, p report.Placement) []Offer {
	switch {
	case latest.Spec.Hold:
		return []Offer{{
			Command: Command{Verb: VerbResume}, Label: "Resume", Question: fmt.Sprintf("Resume %s?", p.Name),
			Effects: []string{fmt.Sprintf("Releases are made again, and content that was submitted meanwhile is released at once. Release %d stays rejected.", latest.Spec.Number)},
		}}
	case latest.Status.Phase.Rejected():
		return []Offer{{
			Command: Command{Verb: VerbRetry}, Label: "Retry", Question: fmt.Sprintf("Retry %s of %s?", titleOf(latest), p.Name),
			Effects: []string{fmt.Sprintf("The same content starts again from the first stage, as attempt %d. It needs its approvals again.", latest.Status.Attempt+1)},
		}}
	}
	return nil
}

// offersToRollBack names the release that the clusters run. After a rollback that is not the latest, and a later one is then a step forward.
func offersToRollBack(snapshot *report.Snapshot) (offers []Offer) {
	latest, current, name := snapshot.Latest(), snapshot.Current(), snapshot.Key.Name
	isRolledBack := (latest.Status.Phase == v1alpha1.PhaseRolledBack || latest.Status.Phase == v1alpha1.PhaseRollingBack) && len(activeAndLatest(snapshot)) == 1
	for _, to := range snapshot.RollbackTargets() {
		if to == latest.Status.Stable && isRolledBack {
			continue
		}
		offer, target := Offer{Command: Command{Verb: VerbRollback, To: to}, Label: fmt.Sprintf("Roll back to %d", to)}, titleOf(snapshot.Release(to))
		switch {
		case to < current.Spec.Number:
			offer.Question = fmt.Sprintf("Roll %s back from %s to %s?", name, titleOf(current), target)
		case to == current.Spec.Number:
			offer.Question = fmt.Sprintf("Roll %s back to %s?", name, target)
		default:
			offer.Label, offer.Question = fmt.Sprintf("Move to %d", to), fmt.Sprintf("Move %s from %s to %s?", name, titleOf(current), target)
		}
		effects, _ := rollbackEffects(snapshot, to) // Each release has its own offer.
		offer.Effects = slices.Concat([]string{"Every cluster changes at once, skipping stages and canary steps."}, effects,
			[]string{fmt.Sprintf("No new release is made until someone resumes %s.", name)})
		offers = append(offers, offer)
	}
	return offers
}

func titleOf(release *v1alpha1.Release) string {
	if revision := release.Spec.Content.Revision; revision != "" {
		return fmt.Sprintf("release %d (%s)", release.Spec.Number, revision)
	}
	return fmt.Sprintf("release %d", release.Spec.Number)
}
