package cli

import (
	"context"
	"io"
	"slices"
	"time"

	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/slipway/slipway/internal/cli/view"
	"github.com/slipway/slipway/internal/errkind"
	"github.com/slipway/slipway/internal/phrase"
	"github.com/slipway/slipway/internal/placement"
	"github.com/slipway/slipway/internal/placement/explain"
	"github.com/slipway/slipway/internal/placement/report"
)

// showCommand makes a command that shows one placement, or without NAME calls all.
func (p *program) showCommand(use string, one func(*report.Snapshot) error, all func(context.Context, *placement.Client) error) *cobra.Command {
	args := func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 && all != nil {
			return nil
		}
		return placementArgument(cmd, args)
	}
	return p.withOutput(p.onHub(use, args, func(ctx context.Context, c *placement.Client, name string) error {
		if name == "" {
			return all(ctx, c)
		}
		snapshot, err := c.Get(ctx, name)
		if err != nil {
			return err
		}
		return one(snapshot)
	}))
}

// releaseShowCommand is showCommand with --release. one gets the number of a release that is kept, or 0.
func (p *program) releaseShowCommand(use, usage string, one func(*report.Snapshot, int64) error, all func(context.Context, *placement.Client) error) *cobra.Command {
	var number int64
	cmd := p.showCommand(use, func(snapshot *report.Snapshot) error {
		if _, err := placement.Find(snapshot, number); err != nil && number != 0 {
			return err
		}
		return one(snapshot, number)
	}, all)
	cmd.PreRunE = func(_ *cobra.Command, args []string) error {
		if number != 0 && len(args) == 0 {
			return errkind.BadInput.Errorf("--release needs a NAME")
		}
		return nil
	}
	return withRelease(cmd, &number, usage)
}

func (p *program) statusCommand() *cobra.Command {
	return p.releaseShowCommand("status [NAME]", "the release to show (default: the latest)", func(snapshot *report.Snapshot, number int64) error {
		return show(p, snapshot.DescribeRelease(number), view.Placement)
	}, p.listPlacements)
}

func (p *program) historyCommand() *cobra.Command {
	return p.releaseShowCommand("history NAME", "list only this release", func(snapshot *report.Snapshot, number int64) error {
		return show(p, slices.DeleteFunc(snapshot.History(), func(release report.Release) bool { return number != 0 && release.Number != number }), view.History)
	}, nil)
}

func (p *program) whyCommand() *cobra.Command {
	return p.releaseShowCommand("why NAME", "explain only this release (default: the latest, and all others in flight)", func(snapshot *report.Snapshot, number int64) error {
		if number != 0 {
			return show(p, explain.Release(snapshot, number, time.Now(), p.invocation()), view.Explanation)
		}
		return show(p, explain.Placement(snapshot, time.Now(), p.invocation()), view.Explanation)
	}, nil)
}

func (p *program) clustersCommand() *cobra.Command {
	return p.showCommand("clusters [NAME]", p.explainChoice, func(ctx context.Context, c *placement.Client) error {
		members, err := c.Clusters(ctx)
		if err != nil {
			return err
		}
		return show(p, members, view.Members)
	})
}

// show prints a result as -o says, or as text.
func show[T any](p *program, result T, asText func(io.Writer, T)) error {
	return p.print(result, func() { asText(p.Out, result) })
}

func (p *program) listPlacements(ctx context.Context, c *placement.Client) error {
	summaries, err := c.List(ctx)
	if err != nil {
		return err
	}
	if p.output != "" {
		return p.print(summaries, nil)
	}
	freezes, err := c.Freezes(ctx, time.Now())
	if err != nil && !apierrors.IsForbidden(err) {
		return err
	}
	if len(summaries) == 0 {
		view.Linef(p.ErrOut, "Tenant %s has no placements; `slipway release` makes one", p.tenant)
	} else {
		view.Placements(p.Out, summaries)
	}
	view.FreezesBelow(p.Out, freezes)
	return nil
}

func (p *program) explainChoice(snapshot *report.Snapshot) error {
	choice, err := placement.Choice(snapshot)
	if err != nil {
		return err
	}
	decisions := report.Decisions(choice)
	return p.print(decisions, func() {
		view.Printf(p.Out, "%s\n\n", view.Plain(choice.Status().Summary))
		view.Decisions(p.Out, decisions)
		if others := len(snapshot.Fleet.Clusters) - len(decisions); others > 0 {
			view.Printf(p.Out, "\nTenant %s does not reach the hub's other %s\n", p.tenant, phrase.Count(others, "cluster"))
		}
	})
}

func (p *program) invocation() explain.Invocation {
	invocation := explain.Invocation{Program: programName()}
	if p.kubeconfig != "" {
		invocation.HubFlags = append(invocation.HubFlags, "--kubeconfig", p.kubeconfig)
	}
	if p.context != "" {
		invocation.HubFlags = append(invocation.HubFlags, "--context", p.context)
	}
	return invocation
}
