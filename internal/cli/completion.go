package cli

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/placement"
	"github.com/slipway/slipway/internal/placement/report"
)

// completionTimeout is how long a shell may wait for a cluster that does not answer.
const completionTimeout = 5 * time.Second

// lister lists what may come next, given the arguments so far.
type lister func(ctx context.Context, cmd *cobra.Command, args []string) ([]string, error)

// complete recognises a command's arguments by its usage line, and its flags by their names.
func (p *program) complete(cmd *cobra.Command) {
	var arguments []lister
	switch usage := append(strings.Fields(cmd.Use), ""); {
	case cmd.HasParent() && cmd.Parent().Name() == "rollout":
		arguments = []lister{p.rolloutNames}
	case cmd.Name() == "approve":
		arguments = []lister{p.namesOf("Placement"), p.ofPlacement(stagesToApprove)}
	case cmd.GroupID == "sources":
		arguments = []lister{p.namesOf("Source")}
	case usage[1] == "NAME", usage[1] == "[NAME]":
		arguments = []lister{p.namesOf("Placement")}
	case usage[1] == "CLUSTER" && cmd.Name() != "join":
		arguments = []lister{p.namesOf("MemberCluster")}
	}
	if cmd.ValidArgsFunction == nil && !cmd.HasSubCommands() {
		cmd.ValidArgsFunction = completion(func(ctx context.Context, cmd *cobra.Command, args []string) ([]string, error) {
			if len(args) >= len(arguments) {
				return nil, nil
			}
			return arguments[len(args)](ctx, cmd, args)
		})
	}
	completeFlag(cmd, "output", func(context.Context, *cobra.Command, []string) ([]string, error) {
		return []string{"json", "yaml"}, nil
	})
	completeFlag(cmd, "member-context", p.contextNames)
	completeFlag(cmd, "tenant", p.namesOf("Tenant"))
	completeFlag(cmd, "wait-for", p.ofPlacement(stageNames))
	completeFlag(cmd, "release", p.ofPlacement(latestNumber))
	if cmd.Name() == "rollback" {
		completeFlag(cmd, "to", p.ofPlacement(rollbackTargets))
	}
}

func completeFlag(cmd *cobra.Command, name string, list lister) {
	_ = cmd.RegisterFlagCompletionFunc(name, completion(list)) // It fails for a command without the flag.
}

// completion offers nothing if it cannot ask, since an error would garble the line that is being typed.
func completion(list lister) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		ctx, cancel := context.WithTimeout(cmd.Root().Context(), completionTimeout)
		defer cancel()
		names, _ := interruptibly(ctx, func() ([]string, error) { return list(ctx, cmd, args) })
		return slices.DeleteFunc(names, func(name string) bool { return !strings.HasPrefix(name, typed) }), cobra.ShellCompDirectiveNoFileComp
	}
}

func (p *program) contextNames(context.Context, *cobra.Command, []string) ([]string, error) {
	config, err := kubeconfigAt(p.kubeconfig, "").RawConfig()
	return slices.Sorted(maps.Keys(config.Contexts)), err
}

// namesOf lists a kind on the hub, in the tenant's namespace if it has one.
func (p *program) namesOf(kind string) lister {
	return func(ctx context.Context, _ *cobra.Command, _ []string) ([]string, error) {
		c, err := p.connect(ctx)
		if err != nil {
			return nil, err
		}
		return listNames(ctx, c.Hub, kind, c.Tenant)
	}
}

func (p *program) rolloutNames(ctx context.Context, cmd *cobra.Command, _ []string) ([]string, error) {
	c, err := p.connectToRollout(ctx, client.ObjectKey{Namespace: cmd.Flag("namespace").Value.String()})
	if err != nil {
		return nil, err
	}
	return listNames(ctx, c.Cluster, "Rollout", c.Key.Namespace)
}

func listNames(ctx context.Context, cluster client.Reader, kind, namespace string) ([]string, error) {
	list := &metav1.PartialObjectMetadataList{}
	list.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind(kind + "List"))
	err := cluster.List(ctx, list, client.InNamespace(namespace))
	var names []string
	for _, item := range list.Items {
		names = append(names, item.Name)
	}
	return names, err
}

// ofPlacement lists something of the Placement that the first argument names.
func (p *program) ofPlacement(list func(*report.Snapshot) []string) lister {
	return func(ctx context.Context, _ *cobra.Command, args []string) ([]string, error) {
		c, err := p.connect(ctx)
		if err != nil || len(args) == 0 {
			return nil, err
		}
		snapshot, err := report.Read(ctx, c.Hub, client.ObjectKey{Namespace: c.Tenant, Name: args[0]}, false)
		if err != nil || snapshot.Latest() == nil {
			return nil, err
		}
		return list(snapshot), nil
	}
}

func stagesToApprove(snapshot *report.Snapshot) []string {
	return placement.GatedStages(snapshot.Latest().Status.Strategy)
}

func stageNames(snapshot *report.Snapshot) []string {
	names, _ := placement.StageNames(snapshot.Placement.Spec.Strategy) // An invalid strategy has none.
	return names
}

func latestNumber(snapshot *report.Snapshot) []string {
	return []string{strconv.FormatInt(snapshot.Latest().Spec.Number, 10)}
}

func rollbackTargets(snapshot *report.Snapshot) (numbers []string) {
	for _, number := range snapshot.RollbackTargets() {
		numbers = append(numbers, strconv.FormatInt(number, 10))
	}
	return numbers
}
