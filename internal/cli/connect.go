package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/go-logr/logr"
	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/util/validation"
	_ "k8s.io/client-go/plugin/pkg/client/auth/oidc" // For a kubeconfig with `auth-provider: oidc`.
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/wiring"
	"github.com/slipway/slipway/internal/errkind"
	"github.com/slipway/slipway/internal/placement"
)

// kubeconfigAt finds a kubeconfig by kubectl's rules. Either argument may be empty.
func kubeconfigAt(path, context string) clientcmd.ClientConfig {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath = path
	return clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, &clientcmd.ConfigOverrides{CurrentContext: context})
}

// loadConfig reads a kubeconfig, and inside a pod falls back on its service account.
func loadConfig(path, context string) (*rest.Config, error) {
	config, err := kubeconfigAt(path, context).ClientConfig()
	switch {
	case clientcmd.IsEmptyConfig(err):
		return nil, errkind.BadInput.Errorf("no kubeconfig was found; set KUBECONFIG or pass --kubeconfig")
	case err != nil:
		return nil, errkind.BadInput.Errorf("loading the kubeconfig: %w", err)
	}
	config.QPS = -1 // The server has its own fairness.
	return config, nil
}

func newClient(path, context string, warnings rest.WarningHandler) (client.WithWatch, *rest.Config, error) {
	config, err := loadConfig(path, context)
	if err != nil {
		return nil, nil, err
	}
	ctrllog.SetLogger(logr.Discard())
	config.WarningHandler = warnings
	cluster, err := client.NewWithWatch(config, client.Options{Scheme: wiring.NewScheme(), FieldOwner: "slipway"})
	if err != nil {
		err = fmt.Errorf("connecting to the cluster at %s: %w", config.Host, err)
	}
	return cluster, config, err
}

// connectTo connects to the cluster that --context names. problem completes "the cluster" if that does not serve the kind.
func (p *program) connectTo(ctx context.Context, kind, problem string) (client.WithWatch, *rest.Config, error) {
	cluster, config, err := newClient(p.kubeconfig, p.context, rest.NewWarningWriter(p.ErrOut, rest.WarningWriterOptions{Deduplicate: true}))
	if err != nil {
		return nil, nil, err
	}
	switch _, err = interruptibly(ctx, func() (*meta.RESTMapping, error) {
		return cluster.RESTMapper().RESTMapping(v1alpha1.GroupVersion.WithKind(kind).GroupKind(), v1alpha1.GroupVersion.Version)
	}); {
	case meta.IsNoMatchError(err):
		err = errkind.BadInput.Errorf("the cluster at %s %s", config.Host, problem)
	case err != nil && !errors.Is(err, errInterrupted):
		err = fmt.Errorf("connecting to the cluster at %s: %w", config.Host, err)
	}
	return cluster, config, err
}

func (p *program) connect(ctx context.Context) (*placement.Client, error) {
	if err := checkName("tenant", p.tenant, validation.DNS1123LabelMaxLength); err != nil {
		return nil, err
	}
	cluster, config, err := p.connectTo(ctx, "Placement", "is not a Slipway hub; choose the hub with --context")
	return &placement.Client{Hub: cluster, Config: config, Tenant: p.tenant}, err
}

// onHub makes a command that needs the hub. run gets the first argument, if there is one.
func (p *program) onHub(use string, args cobra.PositionalArgs, run func(ctx context.Context, c *placement.Client, name string) error) *cobra.Command {
	return &cobra.Command{Use: use, Args: args, RunE: func(cmd *cobra.Command, _ []string) error {
		c, err := p.connect(cmd.Context())
		if err != nil {
			return err
		}
		return run(cmd.Context(), c, cmd.Flags().Arg(0))
	}}
}
