package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/slipway/slipway/internal/cli/view"
	"github.com/slipway/slipway/internal/placement"
)

// sourceArgument accepts at most one argument, the name of a Source.
func sourceArgument(_ *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	return cmp.Or(oneArgument("NAME", args), checkName("Source", args[0], validation.DNS1123LabelMaxLength))
}

func (p *program) sourcesCommand() *cobra.Command {
	return p.withOutput(p.onHub("sources [NAME]", sourceArgument, func(ctx context.Context, c *placement.Client, name string) error {
		if name != "" {
			source, err := c.Source(ctx, name)
			if err != nil {
				return err
			}
			return show(p, source, view.Source)
		}
		sources, err := c.Sources(ctx)
		if err != nil {
			return err
		}
		return p.print(sources, func() {
			if len(sources) == 0 {
				view.Linef(p.ErrOut, "Tenant %s has no Sources; `slipway bootstrap` makes one", p.tenant)
			} else {
				view.Sources(p.Out, sources)
			}
		})
	}))
}
