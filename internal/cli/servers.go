package cli

import (
	"context"
	"io"
	"log/slog"
	"net/netip"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/go-logr/logr"
	"github.com/spf13/cobra"
	"k8s.io/klog/v2"
	"k8s.io/utils/clock"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/agent"
	"github.com/slipway/slipway/internal/builder"
	"github.com/slipway/slipway/internal/errkind"
	"github.com/slipway/slipway/internal/gateway"
	"github.com/slipway/slipway/internal/gateway/dataplane"
	"github.com/slipway/slipway/internal/hub"
	"github.com/slipway/slipway/internal/hub/link"
	"github.com/slipway/slipway/internal/hub/webhook"
	"github.com/slipway/slipway/internal/placement/diff"
	"github.com/slipway/slipway/internal/rollout"
	"github.com/slipway/slipway/internal/rollout/analysis/compose"
	"github.com/slipway/slipway/internal/version"
)

// serverFlags are those of the hub, the agent and the gateway alike.
type serverFlags struct {
	metrics   netip.AddrPort
	logFormat string
	elect     bool
}

func (f *serverFlags) addTo(cmd *cobra.Command) {
	f.logFormat = "text"
	cmd.Flags().Var(listenAddress(&f.metrics), "metrics-address", "where to serve /metrics, /healthz and /readyz; port 0 takes any free port")
	cmd.Flags().Var(oneOf(&f.logFormat, "FORMAT", "text", "json"), "log-format", "text or json")
}

func (f *serverFlags) addElectTo(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.elect, "leader-elect", false, "work only while holding a Lease in slipway-system, so that several replicas may run")
}

// lease is the name of the Lease to hold, if any.
func (f *serverFlags) lease(name string) string {
	if f.elect {
		return name
	}
	return ""
}

// log also takes over the logs of the libraries.
func (f *serverFlags) log(w io.Writer) logr.Logger {
	var handler slog.Handler = slog.NewTextHandler(w, nil)
	if f.logFormat == "json" {
		handler = slog.NewJSONHandler(w, nil)
	}
	logger := logr.FromSlogHandler(handler)
	ctrllog.SetLogger(logger)
	klog.SetLogger(logger)
	logger.Info("Starting", "version", version.Get().Version)
	return logger
}

// exitGrace is how long a server has to stop its controllers and hand over the lead.
const exitGrace = 5 * time.Second

// runServer abandons a server that outlasts exitGrace, as one does that is
// dialling an API server without a context. Its controllers lose nothing in a crash.
func runServer(ctx context.Context, logger logr.Logger, serve func() error) error {
	ended := make(chan error, 1)
	go func() { ended <- serve() }()
	select {
	case err := <-ended:
		return err
	case <-ctx.Done():
	}
	select {
	case err := <-ended:
		if err != nil {
			logger.Info("Stopped", "error", err.Error())
		}
	case <-time.After(exitGrace):
		logger.Info("Exiting without waiting for an API server")
	}
	return nil
}

// hubGCPercent trades processor time, of which the hub uses far less than its API server, for memory, most of which is its cache.
const hubGCPercent = 50

func (p *program) hubCommand() *cobra.Command {
	var server serverFlags
	var webhookDir, webhookFormat, builderSocket string
	var receiver netip.AddrPort
	var dashboard link.Dashboard
	cmd := &cobra.Command{
		Use:  "hub",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			options := hub.Options{Metrics: server.metrics, Lease: server.lease("slipway-hub"), Builder: builder.NewClient(builderSocket), Receiver: receiver, Diff: diff.Answer, Dashboard: dashboard}
			if webhookDir != "" {
				if options.Webhook, err = webhook.New(webhookDir, webhook.Format(webhookFormat), clock.RealClock{}); err != nil {
					return errkind.BadInput.Wrap(err)
				}
			} else if cmd.Flag("webhook-format").Changed {
				return errkind.BadInput.Errorf("--webhook-format has no meaning without --webhook-dir")
			}
			if options.Cluster, err = loadConfig(p.kubeconfig, p.context); err != nil {
				return err
			}
			if os.Getenv("GOGC") == "" {
				debug.SetGCPercent(hubGCPercent)
			}
			logger := server.log(p.ErrOut)
			return runServer(cmd.Context(), logger, func() error { return hub.Run(cmd.Context(), options, logger) })
		},
	}
	server.addTo(cmd)
	server.addElectTo(cmd)
	cmd.Flags().StringVar(&builderSocket, "builder-socket", "/run/slipway/builder.sock", "`PATH` of the Unix socket of the builder, which fetches and builds Sources")
	cmd.Flags().Var(listenAddress(&receiver), "receiver-address", "where to take the push webhooks of Sources, over plain HTTP (default: nowhere)")
	cmd.Flags().Var(dashboardURL(&dashboard), "dashboard-url", "address of the shared dashboard, which Events, the webhook and commit statuses link to")
	cmd.Flags().StringVar(&webhookDir, "webhook-dir", "", "`FOLDER` with the files url and key of a webhook that is notified of releases")
	cmd.Flags().StringVar(&webhookFormat, "webhook-format", string(webhook.JSON), "json or slack")
	return cmd
}

func (p *program) agentCommand() *cobra.Command {
	const shortestLease, longestLease = 4 * time.Second, time.Hour
	options := agent.Options{Beside: rollout.AddTo, AnalysisMetrics: compose.Stages{}}
	var server serverFlags
	var hubKubeconfig, hubContext string
	var standalone bool
	cmd := &cobra.Command{
		Use:  "agent --joined | --cluster NAME --hub-kubeconfig FILE | --standalone",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			err := checkName("cluster", options.Cluster, v1alpha1.MaxClusterNameLength)
			namesHub := slices.ContainsFunc([]string{"cluster", "hub-kubeconfig", "hub-context"}, cmd.Flags().Changed)
			switch lease := options.LeaseDuration; {
			case standalone && (namesHub || options.Joined || cmd.Flags().Changed("lease-duration")):
				return errkind.BadInput.Errorf("--standalone takes none of the flags that concern a hub")
			case options.Joined && namesHub:
				return errkind.BadInput.Errorf("--joined takes the cluster's name and its hub from the credential that `slipway join` made")
			case lease < shortestLease || lease > longestLease || lease%time.Second != 0:
				return errkind.BadInput.Errorf("--lease-duration must be whole seconds from %s to %s", shortestLease, longestLease)
			case standalone, options.Joined:
			case err != nil:
				return err
			case hubKubeconfig == "":
				return errkind.BadInput.Errorf("name the hub with --hub-kubeconfig FILE")
			}
			if options.Member, err = loadConfig(p.kubeconfig, p.context); err != nil {
				return err
			}
			if namesHub {
				if options.Hub, err = loadConfig(hubKubeconfig, hubContext); err != nil {
					return err
				}
			}
			options.Metrics, options.Lease = server.metrics, server.lease("slipway-agent")
			logger := server.log(p.ErrOut)
			return runServer(cmd.Context(), logger, func() error { return agent.Run(cmd.Context(), options, logger) })
		},
	}
	server.addTo(cmd)
	server.addElectTo(cmd)
	cmd.Flags().BoolVar(&options.Joined, "joined", false, "use the credential that slipway join stored in the cluster, once there is one")
	cmd.Flags().StringVar(&options.Cluster, "cluster", "", "name of this cluster's MemberCluster on the hub")
	cmd.Flags().BoolVar(&standalone, "standalone", false, "run only Rollouts, in a cluster that has no hub")
	cmd.Flags().StringVar(&hubKubeconfig, "hub-kubeconfig", "", "kubeconfig file for the hub")
	cmd.Flags().StringVar(&hubContext, "hub-context", "", "context of the hub in that kubeconfig file")
	cmd.Flags().DurationVar(&options.LeaseDuration, "lease-duration", 40*time.Second, "how long the agent may be silent before its cluster counts as unreachable; tripled while the cluster is in no release")
	return cmd
}

func (p *program) gatewayCommand() *cobra.Command {
	const longestName = 63
	var options gateway.Options
	loopback := netip.AddrFrom4([4]byte{127, 0, 0, 1})
	server := serverFlags{metrics: netip.AddrPortFrom(loopback, 9464)}
	backends := "endpoint-slices"
	cmd := &cobra.Command{
		Use:  "gateway",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if options.Backends = dataplane.EndpointSlices(); backends == "loopback-pods" {
				options.Backends = dataplane.LoopbackPods()
			}
			if options.ServiceType != "" && options.Advertise.IsValid() {
				return errkind.BadInput.Errorf("--advertise-address has no meaning with --service-type, which gives each Gateway an address")
			}
			if options.Replica == "" {
				host, _ := os.Hostname() // Without one, the check below asks for the flag.
				options.Replica, _, _ = strings.Cut(strings.ToLower(host), ".")
			}
			if err := checkName("replica", options.Replica, longestName); err != nil {
				return errkind.BadInput.Errorf("--replica: %w", err)
			}
			if options.Metrics = server.metrics; !options.Bind.IsValid() || !options.Metrics.IsValid() {
				return errkind.BadInput.Errorf("--bind-address and --metrics-address cannot be empty")
			}
			if !options.Advertise.IsValid() && !options.Bind.IsUnspecified() {
				options.Advertise = options.Bind
			}
			if options.Cluster, err = loadConfig(p.kubeconfig, p.context); err != nil {
				return err
			}
			return gateway.Run(cmd.Context(), options, server.log(p.ErrOut))
		},
	}
	server.addTo(cmd)
	flags := cmd.Flags()
	flags.TextVar(&options.Bind, "bind-address", loopback, "`IP` address on which to open the Gateways' ports")
	flags.TextVar(&options.Advertise, "advertise-address", netip.Addr{}, "`IP` address that Gateways report (default: the bind address, if that is one address)")
	flags.Var(oneOf(&options.ServiceType, "TYPE", "LoadBalancer", "ClusterIP"), "service-type", "give each Gateway a Service of this type, LoadBalancer or ClusterIP (default: all share one address)")
	flags.StringVar(&options.Replica, "replica", "", "`NAME` of this replica, which no other may have (default: the host's name)")
	flags.Var(oneOf(&backends, "SOURCE", "endpoint-slices", "loopback-pods"), "backends", "where to find a Service's addresses: endpoint-slices, or in a sandbox loopback-pods")
	return cmd
}
