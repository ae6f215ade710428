package placement

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/conditions"
	hubplan "github.com/slipway/slipway/internal/hub/release/plan"
	"github.com/slipway/slipway/internal/hub/stage"
	"github.com/slipway/slipway/internal/placement/report"
)

// planDependencies names the placements that the draft depends on, and says which it would wait for. The plan must have its stages.
func (d *draft) planDependencies(ctx context.Context, hub client.Reader) error {
	if len(hubplan.DependenciesOf(d.placement.Spec)) == 0 {
		return nil
	}
	all, err := report.ReadAll(ctx, hub, d.placement.Namespace, d.snapshot.Fleet != nil)
	if err != nil {
		return err
	}
	var allowed []*v1alpha1.MemberCluster
	if fleet := d.snapshot.Fleet; fleet != nil {
		allowed, _ = stage.ClustersOf(fleet.Tenant, fleet.Clusters) // Choosing the clusters has reported any error.
	}
	staged := slices.DeleteFunc(slices.Clone(allowed), func(cluster *v1alpha1.MemberCluster) bool {
		return !slices.ContainsFunc(d.plan.Stages, func(s report.PlannedStage) bool { return slices.Contains(s.Clusters, cluster.Name) })
	})
	waits, cycle := hubplan.PreviewDependencies(d.placement, relatedOf(all), allowed, staged)
	if !cycle.IsZero() {
		d.warn("The release would not start. %s", conditions.Message(cycle))
	}
	for _, wait := range waits {
		dependency := report.Dependency{Placement: wait.Placement, MinRelease: wait.MinRelease, Reason: wait.Cause.Reason, Message: "It depends on " + wait.Placement}
		if wait.MinRelease > 0 {
			dependency.Message = fmt.Sprintf("It requires release %d or later of %s", wait.MinRelease, wait.Placement)
		}
		if wait.Cause.Summary = strings.TrimSpace(wait.Cause.Summary); !wait.Cause.IsZero() {
			dependency.Message = "As things are now, it " + conditions.Message(wait.Cause)
		} else if len(staged) > 0 {
			dependency.Message += ", which is healthy on all its clusters"
		}
		d.plan.Dependencies = append(d.plan.Dependencies, dependency)
	}
	return nil
}

func relatedOf(all *report.All) []hubplan.Related {
	related := make([]hubplan.Related, len(all.Snapshots))
	for i, snapshot := range all.Snapshots {
		if related[i].Placement = snapshot.Placement; snapshot.Fleet == nil {
			continue
		}
		if snapshot.Fleet.Schedule != nil {
			related[i].Schedules = []v1alpha1.Schedule{*snapshot.Fleet.Schedule}
		}
		for _, work := range snapshot.Fleet.Works {
			related[i].Works = append(related[i].Works, *work)
		}
	}
	return related
}

// dependentsOf names the placements that depend on one, in order.
func (c *Client) dependentsOf(ctx context.Context, name string) (dependents []string, err error) {
	var placements v1alpha1.PlacementList
	if err := c.Hub.List(ctx, &placements, client.InNamespace(c.Tenant)); err != nil {
		return nil, fmt.Errorf("listing placements: %w", err)
	}
	for _, placement := range placements.Items {
		if placement.Name != name && slices.Contains(hubplan.DependenciesOf(placement.Spec), name) {
			dependents = append(dependents, placement.Name)
		}
	}
	slices.Sort(dependents)
	return dependents, nil
}
