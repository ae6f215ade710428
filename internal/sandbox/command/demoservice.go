package command

import (
	"fmt"
	"log/slog"
	"net"
	"os"

	"github.com/spf13/cobra"

	"github.com/slipway/slipway/internal/sandbox"
	"github.com/slipway/slipway/internal/sandbox/demoservice"
)

func newDemoService() *cobra.Command {
	return &cobra.Command{
		Use:    demoservice.Command,
		Short:  "Be the program of the image " + demoservice.Image,
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			config, err := demoservice.FromEnvironment(os.Getenv)
			if err != nil {
				return sandbox.InputError{Err: err}
			}
			listener, err := net.Listen("tcp", config.Address.String())
			if err != nil {
				return fmt.Errorf("opening the service's port: %w", err)
			}
			return demoservice.Serve(cmd.Context(), listener, config, slog.New(slog.NewTextHandler(cmd.OutOrStdout(), nil)))
		},
	}
}
