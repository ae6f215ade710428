package cli

import (
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/agent"
	"github.com/slipway/slipway/internal/rollout"
)

func (p *program) agentCommand() *cobra.Command {
	const shortestLease, longestLease = 4 * time.Second, time.Hour
	options := agent.Options{Beside: rollout.AddTo}
	var server serverFlags
	var hubKubeconfig, hubContext string
	var standalone, elect bool
	cmd := &cobra.Command{
		Use:     "agent --joined | --cluster NAME --hub-kubeconfig FILE | --standalone",
		Short:   "Run a member cluster's agent",
		Long:    "The agent pulls its cluster's work from the hub, and runs its Rollouts.\n--kubeconfig and --context name its own cluster.",
		Example: "  slipway agent --joined --leader-elect\n  slipway agent --cluster prod-eu --kubeconfig member.kubeconfig --hub-kubeconfig hub.kubeconfig",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			err := checkName("cluster", options.Cluster, v1alpha1.MaxClusterNameLength)
			namesHub := slices.ContainsFunc([]string{"cluster", "hub-kubeconfig", "hub-context"}, cmd.Flags().Changed)
			switch lease := options.LeaseDuration; {
			case standalone && (namesHub || options.Joined || cmd.Flags().Changed("lease-duration")):
				return exitf(ExitBadInput, "--standalone takes none of the flags that concern a hub")
			case options.Joined && namesHub:
				return exitf(ExitBadInput, "--joined takes the cluster's name and its hub from the credential that `slipway join` made")
			case lease < shortestLease || lease > longestLease || lease%time.Second != 0:
				return exitf(ExitBadInput, "--lease-duration must be whole seconds from %s to %s", shortestLease, longestLease)
			case standalone, options.Joined:
			case err != nil:
				return badInput(err)
			case hubKubeconfig == "":
				return exitf(ExitBadInput, "name the hub with --hub-kubeconfig FILE")
			}
			if options.Member, err = loadConfig(p.kubeconfig, p.context); err != nil {
				return err
			}
			if namesHub {
				if options.Hub, err = loadConfig(hubKubeconfig, hubContext); err != nil {
					return err
				}
			}
			options.Metrics, options.Lease = server.metrics.AddrPort, leaseIf(elect, "slipway-agent")
			logger := server.log(p.ErrOut)
			return promptly(cmd.Context(), logger, func() error { return agent.Run(cmd.Context(), options, logger) })
		},
	}
	server.addTo(cmd)
	addElectFlag(cmd, &elect)
	cmd.Flags().BoolVar(&options.Joined, "joined", false, "follow the hub that the cluster has joined, whenever it has joined one")
	cmd.Flags().StringVar(&options.Cluster, "cluster", "", "name of this cluster's MemberCluster on the hub")
	cmd.Flags().BoolVar(&standalone, "standalone", false, "run only Rollouts, in a cluster that has no hub")
	cmd.Flags().StringVar(&hubKubeconfig, "hub-kubeconfig", "", "kubeconfig file for the hub")
	cmd.Flags().StringVar(&hubContext, "hub-context", "", "context in that file")
	cmd.Flags().DurationVar(&options.LeaseDuration, "lease-duration", 40*time.Second, "how long the agent may be silent before its cluster counts as unreachable")
	return cmd
}
