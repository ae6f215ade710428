package command

import (
	"context"
	"fmt"
	"log/slog"

	"github.com/spf13/cobra"
	"k8s.io/cli-runtime/pkg/genericiooptions"

	"github.com/slipway/slipway/internal/cli"
	"github.com/slipway/slipway/internal/sandbox/folder"
	"github.com/slipway/slipway/internal/sandbox/supervisor"
)

// ControlPlane is Kubernetes itself. It is an interface so that only main links it.
type ControlPlane interface {
	Version() string
	APIServer(context.Context, folder.ClusterDir, folder.Cluster) error
	ControllerManager(context.Context, folder.ClusterDir, folder.Cluster) error
	Scheduler(context.Context, folder.ClusterDir) error
}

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

func newRun(kubernetes ControlPlane) *cobra.Command {
	return &cobra.Command{
		Use:    supervisor.RunCommand + " FOLDER CLUSTER COMPONENT",
		Short:  "Be one component of a cluster, until standard input closes",
		Hidden: true,
		Args:   cobra.ExactArgs(3),
		RunE: func(cmd *cobra.Command, args []string) error {
			at := folder.Folder(args[0])
			record, err := at.Read()
			if err != nil {
				return err
			}
			cluster, ok := record.Cluster(args[1])
			if !ok {
				return fmt.Errorf("the sandbox has no cluster %q", args[1])
			}
			p := process{
				kubernetes: kubernetes, sandbox: at, cluster: cluster, dir: at.ClusterDir(cluster.Name), record: record,
				streams: genericiooptions.IOStreams{Out: cmd.OutOrStdout(), ErrOut: cmd.ErrOrStderr()},
			}
			return supervisor.Tether(cmd.Context(), cmd.InOrStdin(), func(ctx context.Context) error {
				return p.run(ctx, folder.Component(args[2]))
			})
		},
	}
}

// builderSocket is relative to the hub's folder, where its processes run. A whole path could be too long for a socket.
const builderSocket = "builder.sock"

// process is a child of the supervisor.
type process struct {
	kubernetes ControlPlane
	sandbox    folder.Folder
	cluster    folder.Cluster
	dir        folder.ClusterDir
	streams    genericiooptions.IOStreams
	record     folder.Record
}

func (p process) run(ctx context.Context, component folder.Component) error {
	switch component {
	case folder.APIServer:
		return p.kubernetes.APIServer(ctx, p.dir, p.cluster)
	case folder.ControllerManager:
		return p.kubernetes.ControllerManager(ctx, p.dir, p.cluster)
	case folder.Scheduler:
		return p.kubernetes.Scheduler(ctx, p.dir)
	case folder.Node:
		return p.node(ctx)
	case folder.SlipwayHub:
		return p.slipway(ctx, "hub", "--kubeconfig", p.dir.Kubeconfig(component), "--builder-socket", builderSocket, "--receiver-address", p.record.ReceiverAddress())
	case folder.SlipwayBuilder:
		return p.slipway(ctx, "builder", "--socket", builderSocket)
	case folder.GitServer:
		return p.serveGit(ctx)
	case folder.SlipwayAgent:
		return p.slipway(ctx, "agent", "--cluster", p.cluster.Name, "--kubeconfig", p.dir.Kubeconfig(component),
			"--hub-kubeconfig", p.dir.HubKubeconfig(), "--lease-duration", "15s")
	case folder.SlipwayGateway:
		return p.slipway(ctx, "gateway", "--replica", p.cluster.Name, "--kubeconfig", p.dir.Kubeconfig(component),
			"--backends", "loopback-pods", "--metrics-address", "127.0.0.1:0")
	case folder.SlipwayUI:
		return p.slipway(ctx, "ui", "--kubeconfig", p.sandbox.Kubeconfig(), "--context", folder.Hub, "--url-file", p.dir.DashboardURL())
	default:
		return fmt.Errorf("there is no component %q", component)
	}
}

func (p process) slipway(ctx context.Context, args ...string) error {
	if p.record.Slipway != "" {
		return supervisor.Become(p.record.Slipway, args...)
	}
	if status := cli.Main(ctx, args, p.streams); status != 0 {
		return fmt.Errorf("slipway %s ended with status %d", args[0], status)
	}
	return nil
}
