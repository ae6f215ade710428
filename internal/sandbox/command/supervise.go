package command

import (
	"log/slog"

	"github.com/spf13/cobra"

	"github.com/slipway/slipway/internal/sandbox/folder"
	"github.com/slipway/slipway/internal/sandbox/supervisor"
)

func newSupervise() *cobra.Command {
	return &cobra.Command{
		Use:    supervisor.ServeCommand + " FOLDER",
		Short:  "Be the supervisor of a sandbox",
		Hidden: true,
		Args:   cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			log := slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), nil))
			return supervisor.Serve(cmd.Context(), folder.Folder(args[0]), cmd.InOrStdin(), log)
		},
	}
}
