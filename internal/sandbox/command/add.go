package command

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/slipway/slipway/internal/sandbox"
	"github.com/slipway/slipway/internal/sandbox/folder"
)

func newAdd() *cobra.Command {
	var dir string
	var crds []string
	cmd := &cobra.Command{
		Use:   "add NAME:k=v,k=v",
		Short: "Add a member to a running sandbox",
		Long: `Start one more member with these labels, join it to the hub, and return when it
is ready. Placements that choose it then release to it.

The kubeconfig gains a context of that name. The folder remembers the member, so
"up" resumes it with the others.`,
		Example: "  slipway-sandbox add prod-ap:env=prod,region=ap",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("add takes one member, as NAME or NAME:k=v,k=v")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			member, err := folder.ParseMember(args[0])
			if err != nil {
				return sandbox.InputError{Err: fmt.Errorf("%s: %w", args[0], err)}
			}
			if member, err = sandbox.Add(cmd.Context(), dir, member, crds, cmd.OutOrStdout()); err != nil {
				return err
			}
			cmd.Printf("%s has joined. Its gateway is at %s\n", member.Name, member.Gateway())
			return nil
		},
	}
	dirFlag(cmd, &dir)
	cmd.Flags().StringArrayVar(&crds, "crds", nil, "a file or folder of CRDs at `PATH` to apply to the member; may be repeated")
	return cmd
}
