package command

import (
	"github.com/spf13/cobra"

	"github.com/slipway/slipway/internal/sandbox"
)

func newStart() *cobra.Command {
	var dir string
	cmd := &cobra.Command{
		Use:   "start NAME",
		Short: "Bring a stopped cluster back",
		Long: `Start a cluster that "stop" took away, with its data and at its address, and
return when it is ready. NAME is a member, or hub.`,
		Example: "  slipway-sandbox start prod-eu",
		Args:    oneCluster,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := sandbox.Start(cmd.Context(), dir, args[0], cmd.OutOrStdout()); err != nil {
				return err
			}
			cmd.Printf("%s is running.\n", args[0])
			return nil
		},
	}
	dirFlag(cmd, &dir)
	return cmd
}
