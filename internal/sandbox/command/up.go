package command

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/slipway/slipway/internal/sandbox"
	"github.com/slipway/slipway/internal/sandbox/demoservice"
	"github.com/slipway/slipway/internal/sandbox/folder"
)

func newUp() *cobra.Command {
	var opts sandbox.Options
	var members []string
	cmd := &cobra.Command{
		Use:   "up",
		Short: "Start the fleet, and leave it running",
		Long: `Start a hub and its members, install Slipway, and return when all are ready.

The folder's kubeconfig has the contexts hub (current) and one per member. The
default members are staging, prod-eu and prod-us.

A folder that holds a sandbox is resumed with its members and data. In a sandbox
that is running, any stopped cluster is started.

Pods are simulated, unless --program maps their image to a program. That program,
and the pod's exec probes and hooks, then run on this machine with your rights.
An IMAGE without a tag stands for every tag. The folder remembers a mapping until
--program IMAGE= removes it. The image ` + demoservice.Image + ` is always mapped.`,
		Example: `  slipway-sandbox up
  slipway-sandbox up --dir /tmp/small --member canary:env=staging --member main:env=prod,region=us
  slipway-sandbox up --crds ./config/crd
  slipway-sandbox up --program example.com/shop=./bin/shop`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			for _, text := range members {
				member, err := folder.ParseMember(text)
				if err != nil {
					return sandbox.InputError{Err: fmt.Errorf("--member %s: %w", text, err)}
				}
				opts.Members = append(opts.Members, member)
			}
			opts.Progress = cmd.OutOrStdout()
			running, err := sandbox.Up(cmd.Context(), opts)
			if err != nil {
				return err
			}
			for _, cluster := range running.Clusters {
				if !cluster.IsHub() {
					cmd.Printf("The gateway of %s is at %s\n", cluster.Name, cluster.Gateway())
				}
			}
			cmd.Printf("The fleet is ready. To use it:\n  export KUBECONFIG=%q\n", running.Kubeconfig)
			return nil
		},
	}
	dirFlag(cmd, &opts.Dir)
	cmd.Flags().StringArrayVar(&members, "member", nil, "a member and its labels, as `NAME:k=v,k=v`; repeat for each")
	cmd.Flags().StringArrayVar(&opts.CRDs, "crds", nil, "a file or folder of CRDs at `PATH` to apply to every member; may be repeated")
	cmd.Flags().StringArrayVar(&opts.Programs, "program", nil, "run an image's containers as a local program, given as `IMAGE=PATH`; may be repeated")
	cmd.Flags().StringVar(&opts.Slipway, "slipway", "", "run the hub, agents and gateways as the program at `PATH`, until the sandbox is down (default: the built-in one)")
	return cmd
}
