package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/cli/view"
	"github.com/slipway/slipway/internal/phrase"
	"github.com/slipway/slipway/internal/placement"
	"github.com/slipway/slipway/internal/placement/change"
	"github.com/slipway/slipway/internal/placement/report"
)

// askingRelease describes --release for a command that asks before it acts.
const askingRelease = "act on this release, unless it has been superseded, and do not ask"

// withRelease adds --release.
func withRelease(cmd *cobra.Command, number *int64, usage string) *cobra.Command {
	cmd.Flags().Var(serialNumber(number), "release", usage)
	return cmd
}

func (p *program) promoteCommand() *cobra.Command {
	var number int64
	var full bool
	cmd := p.onHub("promote NAME", placementArgument, func(ctx context.Context, c *placement.Client, name string) error {
		var what string
		err := c.Promote(ctx, placement.Target{Name: name, Release: number}, full, func(release *v1alpha1.Release, promotions []report.Promotion) error {
			for _, promotion := range promotions {
				if promotion.Run != "" {
					p.sayf("The analysis of stage %s is inconclusive on %s", promotion.Stage, phrase.Names(promotion.Clusters))
					continue
				}
				p.sayf("Rollout %s/%s waits at %s on %s", promotion.Namespace, promotion.Name, promotion.Step, phrase.Names(promotion.Clusters))
			}
			if what = fmt.Sprintf("release %d of %s", release.Spec.Number, name); full {
				what += " past every step and analysis of its Rollouts"
			}
			if number != 0 {
				return nil
			}
			number = release.Spec.Number
			return p.confirm(ctx, "Promote "+what+"?", "--release N", "nothing was promoted")
		})
		if err != nil {
			return err
		}
		p.sayf("Promoted %s", what)
		return p.printPlacement(ctx, c, name, number)
	})
	cmd.Flags().BoolVar(&full, "full", false, "have every Rollout skip its remaining steps and analysis, in every stage")
	return p.withOutput(withRelease(cmd, &number, askingRelease))
}

func (p *program) abortCommand() *cobra.Command {
	return p.followedCommand("abort NAME", "Aborting", "act on this release, unless it has been superseded", (*placement.Client).Abort)
}

func (p *program) retryCommand() *cobra.Command {
	return p.followedCommand("retry NAME", "Retrying", "act only if this is still the latest release", (*placement.Client).Retry)
}

// followedCommand makes a command that starts an operation on a release, and follows it.
func (p *program) followedCommand(use, doing, releaseUsage string, start func(*placement.Client, context.Context, placement.Target) (placement.Operation, error)) *cobra.Command {
	var number int64
	return p.withWait(withRelease(p.onHub(use, placementArgument, func(ctx context.Context, c *placement.Client, name string) error {
		operation, err := start(c, ctx, placement.Target{Name: name, Release: number})
		if err != nil {
			return err
		}
		p.sayf("%s release %d of %s", doing, operation.Release.Spec.Number, name)
		p.sayEffects(operation)
		return p.follow(ctx, c, operation, p.follower())
	}), &number, releaseUsage))
}

func (p *program) sayEffects(operation placement.Operation) {
	for _, effect := range operation.Effects {
		p.sayf("%s", effect)
	}
}

func (p *program) rollbackCommand() *cobra.Command {
	var number, to int64
	cmd := p.onHub("rollback NAME", placementArgument, func(ctx context.Context, c *placement.Client, name string) error {
		rollback, err := c.RollBack(ctx, placement.Target{Name: name, Release: number}, to)
		if err != nil {
			return err
		}
		p.sayf("Rolling %s back to release %d. It is held until `slipway resume %[1]s`", name, rollback.To)
		p.sayEffects(rollback.Operation)
		secrets, err := c.ChangedSecrets(ctx, rollback)
		if err != nil {
			p.sayf("Warning: Cannot work out which Secrets this changes: %v", err)
		}
		lines, verbs := sets.New[string](), map[change.Action]string{change.Create: "is created again", change.Change: "changes", change.Prune: "is deleted"}
		for _, secret := range secrets {
			lines.Insert(secret.Describe() + " " + verbs[secret.Action])
		}
		for _, line := range sets.List(lines) {
			p.sayf("  %s", line)
		}
		err = p.follow(ctx, c, rollback.Operation, p.follower())
		if rollback.Warning != "" { // It comes last, so that the progress does not hide it.
			view.Warn(p.commentary(), rollback.Warning)
		}
		return err
	})
	cmd.Flags().Var(serialNumber(&to), "to", "an earlier release that succeeded (default: the one that was stable before --release)")
	return p.withWait(withRelease(cmd, &number, "the release to undo, with all later ones, even if it has succeeded (default: the latest)"))
}

func (p *program) resumeCommand() *cobra.Command {
	return p.withOutput(p.onHub("resume NAME", placementArgument, func(ctx context.Context, c *placement.Client, name string) error {
		switch wasHeld, err := c.Resume(ctx, name); {
		case err != nil:
			return err
		case wasHeld:
			p.sayf("%s is no longer held", name)
		default:
			p.sayf("%s was not held", name)
		}
		return p.printPlacement(ctx, c, name, 0)
	}))
}
