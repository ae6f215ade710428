package web

import (
	"net/http"

	"github.com/slipway/slipway/internal/hub/stage"
	"github.com/slipway/slipway/internal/placement/report"
)

// fleetPage is the grid of placements by clusters.
type fleetPage struct {
	// SeesFleet is false if the user may see only the tenant's own namespace.
	SeesFleet  bool     `json:"seesFleet"`
	Clusters   []member `json:"clusters"`
	Placements []column `json:"placements"`
	// Sources is empty if the user may not see them.
	Sources []report.Source `json:"sources,omitempty"`
}

type member struct {
	Name      string            `json:"name"`
	Reachable bool              `json:"reachable"`
	Drained   bool              `json:"drained,omitempty"`
	Labels    map[string]string `json:"labels,omitempty"`
}

// column is a placement. Its lists follow the page's clusters, and are empty where it is not placed.
type column struct {
	report.Summary
	Revision string         `json:"revision,omitempty"`
	States   []report.State `json:"states"`
	Releases []int64        `json:"releases"`
}

func (s *Server) fleetPage(r *http.Request) (any, error) {
	all, err := s.hub.All(r.Context())
	if err != nil {
		return nil, err
	}
	page := fleetPage{SeesFleet: all.Fleet != nil, Clusters: []member{}, Placements: []column{}, Sources: all.Sources}
	rows := map[string]int{}
	if fleet := all.Fleet; fleet != nil && fleet.Tenant != nil {
		clusters, _ := stage.ClustersOf(fleet.Tenant, fleet.Clusters) // Each Placement's message reports any error.
		for i, cluster := range clusters {
			rows[cluster.Name] = i
			page.Clusters = append(page.Clusters, member{cluster.Name, cluster.Reachable(), cluster.Spec.Drain, cluster.Labels})
		}
	}
	for _, snapshot := range all.Snapshots {
		described := snapshot.Describe()
		c := column{Summary: described.Summary, Revision: described.Revision, States: make([]report.State, len(rows)), Releases: make([]int64, len(rows))}
		for _, cluster := range described.Clusters() {
			row := rows[cluster.Name]
			c.States[row], c.Releases[row] = cluster.State, cluster.Release
		}
		page.Placements = append(page.Placements, c)
	}
	return page, nil
}
