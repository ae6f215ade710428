package cli

import (
	"cmp"
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/slipway/slipway/internal/cli/view"
	"github.com/slipway/slipway/internal/errkind"
	"github.com/slipway/slipway/internal/placement"
	"github.com/slipway/slipway/internal/placement/report"
)

// withWait adds --wait, --timeout and -o.
func (p *program) withWait(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().BoolVar(&p.wait, "wait", true, "wait for the result; with --wait=false, return once the hub has the request")
	return p.withTimeout(cmd)
}

// withTimeout adds --timeout and -o.
func (p *program) withTimeout(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().DurationVar(&p.timeout, "timeout", 0, "stop waiting after this long, with exit status 3, while the hub goes on (default: never)")
	cmd.PreRunE = func(*cobra.Command, []string) error {
		switch {
		case p.timeout < 0:
			return errkind.BadInput.Errorf("--timeout cannot be negative")
		case p.timeout > 0 && cmd.Flag("wait") != nil && !p.wait:
			return errkind.BadInput.Errorf("--timeout has no meaning with --wait=false")
		}
		return nil
	}
	return p.withOutput(cmd)
}

func (p *program) follower() *placement.Follower {
	return &placement.Follower{Timeout: p.timeout, Progress: view.NewProgress(p.commentary()), Done: func(message string) { p.sayf("%s", message) }}
}

// follow follows an operation unless --wait=false, and then prints the Placement as the result.
func (p *program) follow(ctx context.Context, c *placement.Client, operation placement.Operation, follower *placement.Follower) error {
	if p.wait {
		return p.followToEnd(ctx, c, operation, follower)
	}
	var number int64
	if operation.Release != nil {
		number = operation.Release.Spec.Number
	}
	return p.printPlacement(ctx, c, operation.Name, number)
}

func (p *program) followToEnd(ctx context.Context, c *placement.Client, operation placement.Operation, follower *placement.Follower) error {
	last, err := c.Follow(ctx, operation, follower)
	if last == nil {
		return err
	}
	last.Error = report.FailureOf(err)
	return errors.Join(err, p.print(last, func() { view.Remarks(p.Out, last.Clusters()) }))
}

// printPlacement prints the result of a command that follows nothing, if -o asks for one. number is that of the command's release, or 0 for the latest.
func (p *program) printPlacement(ctx context.Context, c *placement.Client, name string, number int64) error {
	if p.output == "" {
		return nil
	}
	snapshot, err := c.Get(ctx, name)
	if err != nil {
		return err
	}
	return p.print(snapshot.DescribeRelease(number), nil)
}

func (p *program) waitCommand() *cobra.Command {
	var number int64
	var stage string
	args := func(cmd *cobra.Command, args []string) error {
		return cmp.Or(placementArgument(cmd, args), refuseEmpty(cmd, "wait-for"))
	}
	cmd := p.onHub("wait NAME", args, func(ctx context.Context, c *placement.Client, name string) error {
		operation, err := c.Wait(ctx, placement.Target{Name: name, Release: number}, stage)
		if err != nil {
			return err
		}
		return p.followToEnd(ctx, c, operation, p.follower())
	})
	addWaitForFlag(cmd, &stage)
	return p.withTimeout(withRelease(cmd, &number, "the release to follow (default: the latest)"))
}

func addWaitForFlag(cmd *cobra.Command, stage *string) {
	cmd.Flags().StringVar(stage, "wait-for", "", "exit with 0 once this `STAGE` is passed, including its soak")
}
