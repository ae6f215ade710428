package cli

import (
	"github.com/spf13/cobra"

	"github.com/slipway/slipway/internal/builder/server"
	"github.com/slipway/slipway/internal/errkind"
)

func (p *program) builderCommand() *cobra.Command {
	const largestMiB = 4096
	flags := serverFlags{logFormat: "text"}
	var options server.Options
	var socket string
	var maxMiB int64
	cmd := &cobra.Command{
		Use:  "builder",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			switch options.MaxSize = maxMiB << 20; {
			case options.Jobs < 2:
				return errkind.BadInput.Errorf("--jobs must be at least 2, since one is always kept for other tenants")
			case maxMiB < 2 || maxMiB > largestMiB:
				return errkind.BadInput.Errorf("--max-source-mib must be from 2 to %d", largestMiB)
			case socket == "":
				return errkind.BadInput.Errorf("--socket cannot be empty")
			}
			logger := flags.log(p.ErrOut)
			return runServer(cmd.Context(), logger, func() error { return server.New(options).Serve(cmd.Context(), socket, logger) })
		},
	}
	cmd.Flags().StringVar(&socket, "socket", "/run/slipway/builder.sock", "`PATH` of the Unix socket on which to answer the hub")
	cmd.Flags().IntVar(&options.Jobs, "jobs", server.DefaultJobs, "`NUMBER` of polls and fetches that run at once")
	cmd.Flags().Int64Var(&maxMiB, "max-source-mib", server.DefaultMaxSize>>20, "the most `MIB` that a revision may have when unpacked; half as many may be downloaded")
	cmd.Flags().Var(oneOf(&flags.logFormat, "FORMAT", "text", "json"), "log-format", "text or json")
	return cmd
}
