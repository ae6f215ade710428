package web

import (
	"fmt"
	"maps"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/wiring"
	"github.com/slipway/slipway/internal/placement/report"
)

// clusterPage is one cluster, with its placements in the tenants that the user may see.
type clusterPage struct {
	report.Member
	Placements []placed `json:"placements"`
}

// placed is a placement's part on one cluster.
type placed struct {
	Tenant    string         `json:"tenant"`
	Placement string         `json:"placement"`
	Cluster   report.Cluster `json:"cluster"`
	// Failures are those that happened on this cluster.
	Failures []failure `json:"failures,omitempty"`
}

func (s *server) clusterPage(r request) (any, error) {
	hub, name := r.user.Objects, r.PathValue("cluster")
	cluster, err := wiring.Find[v1alpha1.MemberCluster](r.Context(), hub, client.ObjectKey{Name: name})
	if cluster == nil {
		return nil, err
	}
	var works v1alpha1.WorkList
	if err := hub.List(r.Context(), &works, client.InNamespace(v1alpha1.MemberNamespace(name))); err != nil {
		return nil, fmt.Errorf("listing Works: %w", err)
	}
	byTenant := map[string][]v1alpha1.Work{}
	for _, work := range works.Items {
		if tenant, _ := v1alpha1.SplitWorkName(work.Name); s.shows(tenant) {
			byTenant[tenant] = append(byTenant[tenant], work)
		}
	}
	page := clusterPage{Member: report.Members([]*v1alpha1.MemberCluster{cluster})[0], Placements: []placed{}}
	for _, tenant := range slices.Sorted(maps.Keys(byTenant)) {
		g, err := readGrid(r.Context(), hub, tenant)
		if apierrors.IsForbidden(err) {
			continue
		} else if err != nil {
			return nil, err
		}
		g.AddFleet(g.tenant, []v1alpha1.MemberCluster{*cluster}, g.schedules, byTenant[tenant])
		for _, snapshot := range g.Snapshots {
			for _, part := range snapshot.Describe().Clusters() {
				failures := slices.DeleteFunc(failuresOf(snapshot), func(f failure) bool { return f.Cluster != name })
				page.Placements = append(page.Placements, placed{tenant, snapshot.Key.Name, part, failures})
			}
		}
	}
	return page, nil
}
