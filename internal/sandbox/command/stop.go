package command

import (
	"github.com/spf13/cobra"

	"github.com/slipway/slipway/internal/sandbox"
)

func newStop() *cobra.Command {
	var dir string
	cmd := &cobra.Command{
		Use:   "stop NAME",
		Short: "Take one cluster away",
		Long: `End every process of one cluster, Slipway's included, as an outage would.

NAME is a member, or hub. "start" brings the cluster back with its data.`,
		Example: "  slipway-sandbox stop prod-eu\n  slipway-sandbox stop hub",
		Args:    oneCluster,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := sandbox.Stop(cmd.Context(), dir, args[0]); err != nil {
				return err
			}
			cmd.Printf("%s is stopped.\n", args[0])
			return nil
		},
	}
	dirFlag(cmd, &dir)
	return cmd
}
