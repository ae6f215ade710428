package placement

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/conditions"
	"github.com/slipway/slipway/internal/errkind"
	"github.com/slipway/slipway/internal/hub/queue"
	"github.com/slipway/slipway/internal/phrase"
	"github.com/slipway/slipway/internal/placement/report"
)

// Verb is a command that can be offered.
type Verb string

// The verbs.
const (
	VerbApprove  Verb = "approve"
	VerbPromote  Verb = "promote"
	VerbAbort    Verb = "abort"
	VerbRollback Verb = "rollback"
)

// Command is a command that was offered, bound to what the person saw when confirming it.
type Command struct {
	Verb    Verb                      `json:"verb"`
	Release v1alpha1.ReleaseReference `json:"release"`
	// Stage is for approve, Steps and Analyses for promote, and To for rollback.
	Stage    string                      `json:"stage,omitempty"`
	Steps    []v1alpha1.PromotedStep     `json:"steps,omitempty"`
	Analyses []v1alpha1.AcceptedAnalysis `json:"analyses,omitempty"`
	To       int64                       `json:"to,omitempty"`
	// Seen is a hash of the question, and of the commands that the release had been given by then.
	Seen string `json:"seen"`
}

// ErrStale is for a command whose question would no longer be asked as it was.
var ErrStale = errors.New("the placement has changed since the question was asked")

// Do carries out a command, if it is still on offer.
func (c *Client) Do(ctx context.Context, name string, command Command) error {
	target, err := Target{name, command.Release.Number, &command}, command.Validate()
	switch {
	case err != nil:
	case command.Verb == VerbApprove:
		err = c.Approve(ctx, target, Approval{Stage: command.Stage}, func(*v1alpha1.Release) error { return nil })
	case command.Verb == VerbPromote:
		err = c.Promote(ctx, target, false, func(*v1alpha1.Release, []report.Promotion) error { return nil })
	case command.Verb == VerbAbort:
		_, err = c.Abort(ctx, target)
	default:
		_, err = c.RollBack(ctx, target, command.To)
	}
	return err
}

// Validate refuses a command that could never have been offered.
func (c Command) Validate() error {
	switch {
	case !slices.Contains([]Verb{VerbApprove, VerbPromote, VerbAbort, VerbRollback}, c.Verb):
		return errkind.BadInput.Errorf("there is no verb %q", c.Verb)
	case c.Release.Number < 1 || c.Release.Attempt < 1 || c.Release.UID == "":
		return errkind.BadInput.Errorf("the command names no release")
	case (c.Verb == VerbApprove) != (c.Stage != ""), (c.Verb == VerbPromote) != (len(c.Steps)+len(c.Analyses) > 0), (c.Verb == VerbRollback) != (c.To > 0):
		return errkind.BadInput.Errorf("approve takes a stage, promote takes steps, and rollback takes a release")
	}
	return nil
}

func (c Command) checkAgainst(snapshot *report.Snapshot, release *v1alpha1.Release) error {
	switch {
	case release.UID != c.Release.UID || release.Spec.Attempt != c.Release.Attempt:
		return fmt.Errorf("release %d has meanwhile been retried or created again", c.Release.Number)
	case !slices.ContainsFunc(Offers(snapshot), func(offer Offer) bool { return reflect.DeepEqual(offer.Command, c) }):
		return ErrStale
	}
	return nil
}

// Offer is a command that applies now, with the text that asks for its confirmation.
type Offer struct {
	Command  Command  `json:"command"`
	Label    string   `json:"label"`
	Question string   `json:"question"`
	Effects  []string `json:"effects"`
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
		own := slices.Concat(offerToApprove(snapshot, release, p), offerToPromote(release, p), offerToAbort(snapshot, release, p))
		if release == latest {
			own = append(own, offersToRollBack(snapshot)...)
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
		Command{Verb: VerbApprove, Stage: stage.Name}, "Approve " + stage.Name,
		fmt.Sprintf("Approve stage %s of %s of %s?", stage.Name, titleOf(release), p.Name), []string{effect},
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
	return []Offer{{Command{Verb: VerbAbort}, "Abort", fmt.Sprintf("Abort %s of %s?", titleOf(release), p.Name), effects}}
}

func offersToRollBack(snapshot *report.Snapshot) (offers []Offer) {
	latest, name := snapshot.Latest(), snapshot.Key.Name
	isRolledBack := (latest.Status.Phase == v1alpha1.PhaseRolledBack || latest.Status.Phase == v1alpha1.PhaseRollingBack) && len(activeAndLatest(snapshot)) == 1
	for _, to := range snapshot.RollbackTargets() {
		if to == latest.Status.Stable && isRolledBack {
			continue
		}
		effects, _ := rollbackEffects(snapshot, to) // Each release has its own offer.
		offers = append(offers, Offer{
			Command{Verb: VerbRollback, To: to}, fmt.Sprintf("Roll back to %d", to),
			fmt.Sprintf("Roll %s back from %s to %s?", name, titleOf(latest), titleOf(snapshot.Release(to))),
			slices.Concat([]string{"Every cluster rolls back at once, skipping stages and canary steps."}, effects,
				[]string{fmt.Sprintf("No new release is made until `slipway resume %s`.", name)}),
		})
	}
	return offers
}

func titleOf(release *v1alpha1.Release) string {
	if revision := release.Spec.Content.Revision; revision != "" {
		return fmt.Sprintf("release %d (%s)", release.Spec.Number, revision)
	}
	return fmt.Sprintf("release %d", release.Spec.Number)
}
