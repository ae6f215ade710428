package command

import (
	"github.com/spf13/cobra"
	"k8s.io/cli-runtime/pkg/genericiooptions"

	"github.com/slipway/slipway/internal/sandbox"
	"github.com/slipway/slipway/internal/sandbox/demo"
)

func newDemo() *cobra.Command {
	var opts demo.Options
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Show a release that succeeds, and one that is rolled back everywhere",
		Long: `Start a new fleet, and release a version to staging and then production. Then
release one that passes staging and that production refuses, and check that every
cluster, staging included, is back on the first.

The manifests are those of examples/shop. The folder must be missing or empty.`,
		Example: "  slipway-sandbox demo\n  slipway-sandbox demo --keep",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return demo.Run(cmd.Context(), opts, genericiooptions.IOStreams{In: cmd.InOrStdin(), Out: cmd.OutOrStdout(), ErrOut: cmd.ErrOrStderr()})
		},
	}
	cmd.Flags().StringVar(&opts.Dir, "dir", "", "the sandbox's `folder` (default: a temporary one, or with --keep "+sandbox.DefaultDir+")")
	cmd.Flags().BoolVar(&opts.Keep, "keep", false, "leave the fleet running afterwards")
	return cmd
}
