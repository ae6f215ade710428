package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/slipway/slipway/internal/cli/view"
	"github.com/slipway/slipway/internal/errkind"
	"github.com/slipway/slipway/internal/phrase"
	"github.com/slipway/slipway/internal/placement"
)

func (p *program) planCommand() *cobra.Command {
	var inputs inputFlags
	folders := checkouts{}
	cmd := &cobra.Command{Use: "plan NAME [-f PATH... | -k DIR | --chart REF]", Args: placementArgument, RunE: func(cmd *cobra.Command, args []string) (err error) {
		var c *placement.Client
		var warnings []string
		switch {
		case !inputs.namesInputs(cmd):
			c, warnings, err = inputs.loadCheckout(cmd, p, args[0], folders)
		case len(folders) > 0:
			err = errkind.BadInput.Errorf("--checkout has no meaning with -f, -k or --chart")
		default:
			c, err = inputs.load(cmd, p, args[0])
		}
		if err != nil {
			return err
		}
		plan, err := c.Plan(cmd.Context(), inputs.submission)
		if err != nil {
			return err
		}
		if plan.Warnings = append(plan.Warnings, warnings...); plan.Release != 0 && len(plan.NeedConsent) > 0 {
			consent := "`slipway release` would need confirmation or --allow-prune"
			if inputs.submission.FromSource {
				consent = "the release would wait for `slipway approve " + args[0] + " --prune`"
			}
			plan.Warnings = append(plan.Warnings, fmt.Sprintf("This prunes %s, which is more than half, so %s", plan.NeedConsent[0].Loss, consent))
		}
		return p.print(plan, func() { view.Plan(p.Out, plan) })
	}}
	cmd.Flags().Var(folders.flag(), "checkout", "`DIR` with the files of the Placement's Source, or SOURCE=DIR (default: the Git working tree of the current folder)")
	return p.withOutput(inputs.addTo(cmd))
}

func (p *program) releaseCommand() *cobra.Command {
	var inputs inputFlags
	var yes bool
	submission := &inputs.submission
	cmd := &cobra.Command{Use: "release NAME (-f PATH... | -k DIR | --chart REF)", Args: placementArgument, RunE: func(cmd *cobra.Command, args []string) error {
		if submission.WaitFor != "" && !p.wait {
			return errkind.BadInput.Errorf("--wait-for has no meaning with --wait=false")
		}
		if err := cmp.Or(refuseEmpty(cmd, "wait-for"), checkExpedite(cmd, submission.Expedite)); err != nil {
			return err
		}
		c, err := inputs.load(cmd, p, args[0])
		if err != nil {
			return err
		}
		return p.release(cmd.Context(), c, *submission, yes)
	}}
	addWaitForFlag(cmd, &submission.WaitFor)
	cmd.Flags().BoolVar(&submission.AllowPrune, "allow-prune", false, "consent to pruning more than half of a cluster's objects")
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "at a terminal, do not ask about the stages of a new placement")
	addExpediteFlag(cmd, &submission.Expedite)
	return p.withWait(inputs.addTo(cmd))
}

func (p *program) release(ctx context.Context, c *placement.Client, submission placement.Submission, yes bool) error {
	shown := sets.New[string]()
	submitted, err := c.Submit(ctx, submission, func(review placement.Review) error { return p.review(ctx, review, yes, shown) })
	if err != nil {
		return err
	}
	if submitted.Warning != "" && !p.wait { // While waiting, the hub's warning about the same thing is shown.
		view.Warn(p.commentary(), submitted.Warning)
	}
	switch name := submission.Name; {
	case submitted.IsNew:
		what := phrase.Count(submitted.Objects, "object")
		if submitted.Objects == 0 {
			what = "the chart"
		}
		p.sayf("%s", strings.TrimSuffix(fmt.Sprintf("Releasing %s to %s: %s", what, name, view.Tally(submitted.Changes)), ": "))
	case submitted.IsEdited:
		p.sayf("The Placement %s was updated. Its content is unchanged, so there is no new release. A new policy applies now, and a new strategy from the next release or retry", name)
	default:
		p.sayf("The content of %s is unchanged, so there is no new release", name)
	}
	follower := p.follower()
	if submission.Expedite != "" {
		if err := c.Expedite(ctx, submitted, submission.Expedite, follower); err != nil {
			return err
		}
	}
	return p.follow(ctx, c, submitted.Operation, follower)
}

// review shows what a release is about to do, and asks for the consent that it needs.
// It skips what is in shown, so that a submission which is tried again does not ask twice.
func (p *program) review(ctx context.Context, review placement.Review, yes bool, shown sets.Set[string]) error {
	if review.Incomplete != nil {
		p.sayf("Warning: Cannot work out what this changes: %v", review.Incomplete)
	}
	for _, warning := range review.OwnWarnings {
		if !shown.Has(warning) {
			view.Warn(p.commentary(), warning)
		}
		shown.Insert(warning)
	}
	stages, losses := view.Stages(review.Plan), view.Losses(review.NeedConsent)
	defer shown.Insert(stages, losses)
	if review.IsFirst && !shown.Has(stages) {
		view.Printf(p.commentary(), "%s is a new placement, with these stages:\n\n%s\n", review.Name, stages)
		if !yes && p.isAtTerminal() {
			if err := p.confirm(ctx, "Release "+review.Name+" with these stages?", "--yes", "nothing was released"); err != nil {
				return err
			}
		}
	}
	if len(review.NeedConsent) == 0 || shown.Has(losses) {
		return nil
	}
	view.Printf(p.commentary(), "%s", losses)
	if !p.isAtTerminal() {
		return errkind.BadInput.Errorf("this would prune more than half of %s, so nothing was released; check the paths and -n, or pass --allow-prune", review.Name)
	}
	return p.confirm(ctx, "Prune these?", "--allow-prune", "nothing was released")
}
