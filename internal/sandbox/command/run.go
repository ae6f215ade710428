package command

import (
	"cmp"
	"context"
	"fmt"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"
	"k8s.io/cli-runtime/pkg/genericiooptions"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/klog/v2"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/slipway/slipway/internal/cli"
	"github.com/slipway/slipway/internal/sandbox/cloud"
	"github.com/slipway/slipway/internal/sandbox/folder"
	"github.com/slipway/slipway/internal/sandbox/node"
	"github.com/slipway/slipway/internal/sandbox/supervisor"
)

// ControlPlane is Kubernetes itself. It is an interface so that only main links it.
type ControlPlane interface {
	Version() string
	APIServer(context.Context, folder.ClusterDir, folder.Cluster) error
	ControllerManager(context.Context, folder.ClusterDir, folder.Cluster) error
	Scheduler(context.Context, folder.ClusterDir) error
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
				kubernetes: kubernetes, cluster: cluster, dir: at.ClusterDir(cluster.Name),
				streams: genericiooptions.IOStreams{Out: cmd.OutOrStdout(), ErrOut: cmd.ErrOrStderr()},
			}
			return supervisor.Tether(cmd.Context(), cmd.InOrStdin(), func(ctx context.Context) error {
				return p.run(ctx, folder.Component(args[2]))
			})
		},
	}
}

// process is a child of the supervisor.
type process struct {
	kubernetes ControlPlane
	cluster    folder.Cluster
	dir        folder.ClusterDir
	streams    genericiooptions.IOStreams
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
		return p.slipway(ctx, "hub", "--kubeconfig", p.dir.Kubeconfig(component))
	case folder.SlipwayAgent:
		return p.slipway(ctx, "agent", "--cluster", p.cluster.Name, "--kubeconfig", p.dir.Kubeconfig(component),
			"--hub-kubeconfig", p.dir.HubKubeconfig(), "--lease-duration", "15s")
	default:
		return fmt.Errorf("there is no component %q", component)
	}
}

func (p process) slipway(ctx context.Context, args ...string) error {
	if status := cli.Main(ctx, args, p.streams); status != 0 {
		return fmt.Errorf("slipway %s ended with status %d", args[0], status)
	}
	return nil
}

// node runs the node and the cloud, which share a process but not a credential.
func (p process) node(ctx context.Context) error {
	ctrllog.SetLogger(klog.Background())
	nodeConfig, err := loadConfig(p.dir.Kubeconfig(folder.Node))
	if err != nil {
		return err
	}
	cloudConfig, err := loadConfig(p.dir.CloudKubeconfig())
	if err != nil {
		return err
	}
	self := node.Description{
		Name:    node.Name(p.cluster.Name),
		Region:  cmp.Or(p.cluster.Labels["region"], "local"),
		Version: p.kubernetes.Version(),
	}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return node.Run(ctx, nodeConfig, self) })
	group.Go(func() error { return cloud.Run(ctx, cloudConfig) })
	return group.Wait()
}

func loadConfig(path string) (*rest.Config, error) {
	config, err := clientcmd.BuildConfigFromFlags("", path)
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", path, err)
	}
	config.QPS = -1
	return config, nil
}
