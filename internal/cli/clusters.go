package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/cli/report"
	"github.com/slipway/slipway/internal/cli/view"
	"github.com/slipway/slipway/internal/control/wiring"
	"github.com/slipway/slipway/internal/hub/stage"
)

func (p *program) clustersCommand() *cobra.Command {
	var output format
	cmd := &cobra.Command{
		Use:     "clusters",
		Short:   "List the tenant's clusters, in the order that releases reach them",
		Example: "  slipway clusters",
		Args:    cobra.NoArgs,
		RunE: p.connected(func(ctx context.Context, s *session, _ []string) error {
			members, err := s.members(ctx)
			if err != nil {
				return err
			}
			return output.print(s.Out, members, func() {
				rows := [][]string{{"NAME", "STATE", "LABELS", "MESSAGE"}}
				for _, member := range members {
					state := "Reachable"
					if !member.Reachable {
						state = string(report.Unreachable)
					}
					rows = append(rows, []string{member.Name, state, labels.Set(member.Labels).String(), member.Message})
				}
				view.Table(s.Out, rows)
			})
		}),
	}
	output.addTo(cmd)
	return cmd
}

func (s *session) members(ctx context.Context) ([]report.Member, error) {
	tenant, err := wiring.Find[v1alpha1.Tenant](ctx, s.hub, client.ObjectKey{Name: s.tenant})
	if err != nil {
		return nil, err
	}
	if tenant == nil {
		return nil, noTenant(s.tenant)
	}
	var all v1alpha1.MemberClusterList
	if err := s.hub.List(ctx, &all); err != nil {
		return nil, fmt.Errorf("listing clusters: %w", err)
	}
	clusters, err := stage.ClustersOf(tenant, all.Items)
	return report.Members(clusters), err
}
