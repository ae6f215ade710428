package cli

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"github.com/slipway/slipway/internal/cli/view"
	"github.com/slipway/slipway/internal/placement"
)

// summaryTimeout is how long approve waits for a diff before it asks without one.
const summaryTimeout = 30 * time.Second

func (p *program) diffCommand() *cobra.Command {
	var query placement.DiffQuery
	var from int64
	cmd := p.onHub("diff NAME", placementArgument, func(ctx context.Context, c *placement.Client, name string) error {
		if query.Placement = name; from != 0 {
			query.From = &from
		}
		result, err := c.Diff(ctx, query)
		if err != nil {
			return err
		}
		return show(p, result, view.Diff)
	})
	cmd.Flags().Var(serialNumber(&query.Release), "release", "show this release instead of the latest")
	cmd.Flags().Var(serialNumber(&from), "from", "compare with this release instead of what the clusters run")
	cmd.Flags().StringVar(&query.Stage, "stage", "", "compare for the clusters of this `STAGE`")
	return p.withOutput(cmd)
}

// summariseDiff prints what a release would change in a stage, or without one in all. A failure must not stand in the way of an approval.
func (p *program) summariseDiff(ctx context.Context, c *placement.Client, name string, release int64, stage string) {
	ctx, cancel := context.WithTimeout(ctx, summaryTimeout)
	defer cancel()
	query := placement.DiffQuery{AllStages: true}
	query.Placement, query.Release, query.Stage = name, release, stage
	result, err := c.Diff(ctx, query)
	if err != nil {
		view.Warn(p.commentary(), "The changes cannot be shown: "+err.Error())
		return
	}
	view.DiffSummary(p.commentary(), result, programName())
}
