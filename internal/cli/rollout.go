package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/cli/view"
	"github.com/slipway/slipway/internal/errkind"
	"github.com/slipway/slipway/internal/placement/report"
	"github.com/slipway/slipway/internal/rolloutctl"
)

func (p *program) rolloutCommand() *cobra.Command {
	var full bool
	var to string
	promote := p.steeringCommand("promote", func(c *rolloutctl.Client, ctx context.Context) (string, error) { return c.Promote(ctx, full) })
	promote.Flags().BoolVar(&full, "full", false, "skip every remaining step and analysis")
	undo := p.steeringCommand("undo", func(c *rolloutctl.Client, ctx context.Context) (string, error) { return c.Undo(ctx, to) })
	undo.Flags().StringVar(&to, "to", "", "`REVISION` to roll back to")

	cmd := &cobra.Command{Use: "rollout", Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() }}
	cmd.AddCommand(p.rolloutStatusCommand(), promote, undo, p.steeringCommand("abort", (*rolloutctl.Client).Abort),
		p.steeringCommand("retry", (*rolloutctl.Client).Retry), p.steeringCommand("restart", (*rolloutctl.Client).Restart))
	return cmd
}

// onRollout makes a command whose one argument is the name of a Rollout.
func (p *program) onRollout(verb string, run func(context.Context, *rolloutctl.Client) error) *cobra.Command {
	var namespace string
	cmd := &cobra.Command{Use: verb + " NAME", RunE: func(cmd *cobra.Command, args []string) error {
		c, err := p.connectToRollout(cmd.Context(), client.ObjectKey{Namespace: namespace, Name: args[0]})
		if err != nil {
			return err
		}
		return run(cmd.Context(), c)
	}}
	cmd.Flags().StringVarP(&namespace, "namespace", "n", "", "`NAMESPACE` of the Rollout (default: the context's)")
	cmd.Args = func(_ *cobra.Command, args []string) error {
		switch err := oneArgument("NAME", args); {
		case err != nil:
			return err
		case len(validation.IsDNS1123Subdomain(args[0])) > 0:
			return fmt.Errorf("%q cannot be the name of a Rollout", args[0])
		case namespace != "":
			return checkName("namespace", namespace, validation.DNS1123LabelMaxLength)
		}
		return nil
	}
	return cmd
}

func (p *program) connectToRollout(ctx context.Context, key client.ObjectKey) (*rolloutctl.Client, error) {
	cluster, _, err := p.connectTo(ctx, "Rollout", "does not run Slipway's Rollouts; choose a member with --context")
	if err == nil && key.Namespace == "" {
		if key.Namespace, _, err = kubeconfigAt(p.kubeconfig, p.context).Namespace(); err != nil {
			err = errkind.BadInput.Errorf("finding the context's namespace: %w", err)
		}
	}
	return &rolloutctl.Client{Cluster: cluster, Key: key}, err
}

// steeringCommand makes a command that edits a Rollout at one revision.
func (p *program) steeringCommand(verb string, steer func(*rolloutctl.Client, context.Context) (string, error)) *cobra.Command {
	var revision string
	cmd := p.onRollout(verb, func(ctx context.Context, c *rolloutctl.Client) error {
		c.Revision = revision
		done, err := steer(c, ctx)
		if err == nil {
			p.sayf("%s", done)
		}
		return err
	})
	cmd.Flags().StringVar(&revision, "revision", "", "act only if the Rollout is at this `REVISION`, as status shows it")
	return cmd
}

func (p *program) rolloutStatusCommand() *cobra.Command {
	var wait bool
	cmd := p.onRollout("status", func(ctx context.Context, c *rolloutctl.Client) error {
		if p.timeout < 0 || p.timeout > 0 && !wait {
			return errkind.BadInput.Errorf("--timeout needs --wait, and cannot be negative")
		}
		rollout, err := c.Get(ctx)
		if err != nil {
			return err
		}
		var outcome error
		if shown := ""; wait {
			rollout, outcome = c.Await(ctx, rollout, p.timeout, func(status v1alpha1.RolloutStatus) {
				if status.Message != shown {
					shown = status.Message
					p.sayf("%s: %s", status.Phase, shown)
				}
			})
		}
		result, err := c.Describe(ctx, rollout)
		if err != nil {
			return cmp.Or(outcome, err)
		}
		result.Error = report.FailureOf(outcome)
		return errors.Join(outcome, p.print(result, func() { view.Rollout(p.Out, result) }))
	})
	cmd.Flags().BoolVar(&wait, "wait", false, "wait until the current revision is healthy or degraded")
	cmd.Flags().DurationVar(&p.timeout, "timeout", 0, "how long to wait (default: no limit)")
	return p.withOutput(cmd)
}
