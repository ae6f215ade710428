package web

import (
	"net/http"
	"slices"
	"time"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/placement"
	"github.com/slipway/slipway/internal/placement/explain"
	"github.com/slipway/slipway/internal/placement/report"
)

// placementPage is one placement, with its latest release by stage.
type placementPage struct {
	report.Placement
	// Gates follow Stages.
	Gates   []gate              `json:"gates"`
	Why     explain.Explanation `json:"why"`
	History []report.Release    `json:"history"`
	Offers  []placement.Offer   `json:"offers"`
	// Ended has, by cluster, the canaries of this attempt that its Work no longer lists.
	Ended map[string][]v1alpha1.RolloutProgress `json:"ended"`
}

// gate is what a stage asks for before it starts, and before it is passed.
type gate struct {
	NeedsApproval bool       `json:"needsApproval"`
	Soak          string     `json:"soak,omitempty"`
	SoakEnd       *time.Time `json:"soakEnd,omitempty"`
}

// placementPage is nil if there is no such placement, so that the page waits for one.
func (s *Server) placementPage(r *http.Request) (any, error) {
	snapshot, err := s.hub.Snapshot(r.Context(), r.PathValue("name"))
	if err != nil || snapshot.Placement == nil {
		return nil, err
	}
	described := snapshot.Describe()
	page := placementPage{
		Placement: described, Gates: make([]gate, len(described.Stages)), History: snapshot.History(),
		Why: explain.Placement(snapshot, time.Now(), s.options.Invocation), Offers: placement.Offers(snapshot, described),
		Ended: map[string][]v1alpha1.RolloutProgress{},
	}
	latest := snapshot.Latest()
	if latest == nil {
		return page, nil
	}
	status := latest.Status
	for i, spec := range status.Strategy.Stages[:min(len(status.Strategy.Stages), len(page.Gates))] {
		page.Gates[i].NeedsApproval = spec.Approval == v1alpha1.ApprovalRequired
		if spec.Soak == nil || spec.Soak.Duration == 0 {
			continue
		}
		page.Gates[i].Soak = spec.Soak.Duration.String()
		if status.Phase == v1alpha1.PhaseProgressing && i < len(status.Stages) && status.Stages[i].SoakingSince != nil {
			page.Gates[i].SoakEnd = new(status.Stages[i].SoakingSince.Add(spec.Soak.Duration))
		}
	}
	for _, stage := range described.Stages {
		for _, cluster := range stage.Clusters {
			ended := slices.DeleteFunc(s.canaries.recall(snapshot.Key, cluster.Name, latest.Reference()), func(past v1alpha1.RolloutProgress) bool {
				return slices.ContainsFunc(cluster.Rollouts, func(now v1alpha1.RolloutProgress) bool { return isSameRollout(past, now) && len(now.Readings) > 0 })
			})
			if len(ended) > 0 {
				page.Ended[cluster.Name] = ended
			}
		}
	}
	return page, nil
}
