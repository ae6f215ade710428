package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/distribution/reference"
	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"
	toolswatch "k8s.io/client-go/tools/watch"
	"sigs.k8s.io/yaml"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/agent/credential"
	"github.com/slipway/slipway/internal/cli/view"
	"github.com/slipway/slipway/internal/errkind"
	"github.com/slipway/slipway/internal/membercluster"
	"github.com/slipway/slipway/internal/placement"
	"github.com/slipway/slipway/internal/placement/report"
)

// memberFlags name the cluster that joins or leaves.
type memberFlags struct{ kubeconfig, context string }

func (f *memberFlags) addTo(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().StringVar(&f.context, "member-context", "", "kubeconfig `CONTEXT` of the member cluster")
	cmd.Flags().StringVar(&f.kubeconfig, "member-kubeconfig", "", "kubeconfig `FILE` of the member cluster (default: the hub's)")
	return cmd
}

// inspect returns nil if the flags name no cluster.
func (f *memberFlags) inspect(ctx context.Context, p *program, name string) (*membercluster.Member, error) {
	if *f == (memberFlags{}) {
		return nil, nil
	}
	cluster, _, err := newClient(cmp.Or(f.kubeconfig, p.kubeconfig), f.context, nil)
	if err != nil {
		return nil, err
	}
	return membercluster.Inspect(ctx, cluster, name)
}

// onCluster makes a command whose one argument is the name of a member cluster.
func (p *program) onCluster(use string, run func(ctx context.Context, c *membercluster.Client, name string) error) *cobra.Command {
	return p.onHub(use, clusterArgument, func(ctx context.Context, c *placement.Client, name string) error {
		return run(ctx, &membercluster.Client{Hub: c.Hub, Config: c.Config}, name)
	})
}

type joinFlags struct {
	membercluster.Join
	member  memberFlags
	print   bool
	timeout time.Duration
}

func (p *program) joinCommand() *cobra.Command {
	var f joinFlags
	cmd := p.onCluster("join CLUSTER (--member-context CONTEXT | --print)", func(ctx context.Context, c *membercluster.Client, name string) error {
		return p.join(ctx, c, name, f)
	})
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error { return errkind.BadInput.Wrap(f.check(cmd)) }
	flags := cmd.Flags()
	flags.BoolVar(&f.print, "print", false, "print the cluster's manifests, which hold its credential, instead of applying them")
	flags.BoolVar(&f.CredentialOnly, "credential-only", false, "do not install the agent")
	flags.BoolVar(&f.Rotate, "rotate", false, "revoke the cluster's earlier credentials")
	flags.StringToStringVar(&f.Labels, "label", nil, "`KEY=VALUE` to set on the MemberCluster; may be repeated")
	flags.StringVar(&f.Image, "image", "", "`IMAGE` of the agent (default: the hub's)")
	flags.StringArrayVar(&f.PullSecrets, "image-pull-secret", nil, "`NAME` of a Secret in the member cluster's slipway-system; may be repeated")
	flags.StringVar(&f.Server, "hub-server", "", "`URL` at which the cluster's pods reach the hub's API server (default: the kubeconfig's)")
	flags.StringVar(&f.AuthorityFile, "hub-ca", "", "`FILE` with the certificate authority of that URL (default: the kubeconfig's)")
	flags.DurationVar(&f.Lifetime, "credential-lifetime", 0, "how long each token lasts; the agent survives a hub outage of three quarters of that (default: the cluster's current lifetime, or 24h)")
	flags.DurationVar(&f.timeout, "timeout", 5*time.Minute, "how long to wait for the hub and the agent")
	return f.member.addTo(cmd)
}

func (f *joinFlags) check(cmd *cobra.Command) error {
	switch {
	case f.print == (f.member != memberFlags{}):
		return errors.New("either name the member with --member-context, or ask for its manifests with --print")
	case cmd.Flag("credential-lifetime").Changed && (f.Lifetime < credential.MinLifetime || f.Lifetime > credential.MaxLifetime):
		return fmt.Errorf("--credential-lifetime must be from %s to %s", credential.MinLifetime, credential.MaxLifetime)
	case f.timeout <= 0:
		return errors.New("--timeout must be positive")
	case f.CredentialOnly && (f.Image != "" || len(f.PullSecrets) > 0):
		return errors.New("--image and --image-pull-secret have no meaning with --credential-only")
	}
	if _, err := reference.ParseNormalizedNamed(f.Image); f.Image != "" && err != nil {
		return fmt.Errorf("--image: %w", err)
	}
	return metavalidation.ValidateLabels(f.Labels, field.NewPath("--label")).ToAggregate()
}

func (p *program) join(ctx context.Context, c *membercluster.Client, name string, f joinFlags) (err error) {
	ctx, cancel := context.WithTimeout(ctx, f.timeout)
	defer cancel()
	f.Name = name
	if f.Member, err = f.member.inspect(ctx, p, name); err != nil {
		return err
	}
	manifests, expires, err := c.Join(ctx, f.Join)
	if err != nil {
		return err
	}
	if f.print {
		view.Linef(p.ErrOut, "Registered %s. Apply these manifests there, with `kubectl apply --server-side --force-conflicts`, before %s. They hold its credential.",
			name, expires.Format(time.RFC3339))
		return p.printObjects(manifests)
	}
	p.sayf("Registered %s, and gave it its credential. Waiting for its agent", name)
	if err = c.AwaitAgent(ctx, name); err == nil {
		p.sayf("%s has joined", name)
	}
	return err
}

func (p *program) printObjects(objects []*unstructured.Unstructured) error {
	for _, object := range objects {
		text, err := yaml.Marshal(object.Object)
		if err == nil {
			_, err = fmt.Fprintf(p.Out, "---\n%s", text)
		}
		if err != nil {
			return fmt.Errorf("printing the manifests: %w", err)
		}
	}
	return nil
}

func (p *program) leaveCommand() *cobra.Command {
	var flags memberFlags
	var uninstall bool
	cmd := p.onCluster("leave CLUSTER [--member-context CONTEXT [--uninstall]]", func(ctx context.Context, c *membercluster.Client, name string) error {
		member, err := flags.inspect(ctx, p, name)
		if err != nil {
			return err
		}
		hasLeft, err := c.Leave(ctx, name, member, uninstall)
		if hasLeft {
			p.sayf("%s has left, and its credentials are revoked. Its workloads keep running", name)
		}
		if err == nil && member == nil {
			p.sayf("To stop its agent from calling the hub, run there: kubectl -n %s delete secret %s", v1alpha1.SystemNamespace, credential.SecretName)
		} else if err == nil && uninstall {
			p.sayf("Its agent is uninstalled")
		}
		return err
	})
	cmd.Flags().BoolVar(&uninstall, "uninstall", false, "also delete the agent that join installed, and its roles; CRDs stay")
	return flags.addTo(cmd)
}

func (p *program) drainCommand() *cobra.Command {
	return p.withWait(p.onCluster("drain CLUSTER", func(ctx context.Context, c *membercluster.Client, name string) error {
		if err := c.SetDrain(ctx, name, true); err != nil {
			return err
		}
		p.sayf("Draining %s", name)
		shown := sets.New[report.Remaining]()
		ctx, cancel := toolswatch.ContextWithOptionalTimeout(ctx, p.timeout)
		defer cancel()
		last, err := c.FollowDrain(ctx, name, p.wait, func(remaining report.Remaining) {
			if remaining.Message != "" && !shown.Has(remaining) {
				shown.Insert(remaining)
				p.sayf("  %s/%s: %s", remaining.Tenant, remaining.Name, remaining.Message)
			}
		})
		if err == nil && p.wait {
			p.sayf("%s is drained, until `slipway uncordon %[1]s`", name)
		}
		last.Error = report.FailureOf(err)
		return errors.Join(err, p.print(last, nil))
	}))
}

func (p *program) uncordonCommand() *cobra.Command {
	return p.withOutput(p.onCluster("uncordon CLUSTER", func(ctx context.Context, c *membercluster.Client, name string) error {
		if err := c.SetDrain(ctx, name, false); err != nil {
			return err
		}
		p.sayf("%s is open to placements", name)
		return p.print(report.Drain{Name: name, Remaining: []report.Remaining{}}, nil)
	}))
}
