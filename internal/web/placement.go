package web

import (
	"net/http"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/hub/queue"
	"github.com/slipway/slipway/internal/placement"
	"github.com/slipway/slipway/internal/placement/explain"
	"github.com/slipway/slipway/internal/placement/report"
)

// placementPage is one placement, with its releases by stage.
type placementPage struct {
	report.Placement
	// Gates follow Stages.
	Gates   []gate              `json:"gates"`
	Why     explain.Explanation `json:"why"`
	History []report.Release    `json:"history"`
	Offers  []placement.Offer   `json:"offers"`
	// Ended has, by cluster, the canaries of its release, or of one that it rolled back from, that its Work no longer lists.
	Ended map[string][]v1alpha1.RolloutProgress `json:"ended"`
}

// gate is what a stage asks for before it starts, and before it is passed.
type gate struct {
	NeedsApproval bool              `json:"needsApproval"`
	Soak          string            `json:"soak,omitempty"`
	SoakEnd       *time.Time        `json:"soakEnd,omitempty"`
	Windows       []v1alpha1.Window `json:"windows,omitempty"`
	// Analysis names the templates of the stage's own analysis. Analysing is set while the stage waits for nothing else.
	Analysis  []string `json:"analysis,omitempty"`
	Analysing bool     `json:"analysing,omitempty"`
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
		Why: explain.Placement(snapshot, time.Now(), s.options.Invocation), Offers: placement.Offers(snapshot),
		Ended: map[string][]v1alpha1.RolloutProgress{},
	}
	q := snapshot.Queue()
	for i, stage := range described.Stages {
		release := snapshot.Release(described.Release)
		if holder := q.Holder(i); holder != nil && stage.Release != 0 {
			release = holder
		}
		page.Gates[i] = gateOf(release.Status, i, time.Now())
		for _, cluster := range stage.Clusters {
			if ended := s.endedCanaries(snapshot.Key, q, cluster); len(ended) > 0 {
				page.Ended[cluster.Name] = ended
			}
		}
	}
	return page, nil
}

func gateOf(status v1alpha1.ReleaseStatus, stage int, now time.Time) (g gate) {
	if stage >= len(status.Strategy.Stages) {
		return g
	}
	spec := status.Strategy.Stages[stage]
	g.NeedsApproval, g.Windows = spec.Approval == v1alpha1.ApprovalRequired, spec.Windows
	g.Analysis = report.TemplateNames(spec.Analysis)
	isSoaking := status.Phase == v1alpha1.PhaseProgressing && stage < len(status.Stages) && status.Stages[stage].SoakingSince != nil
	g.Analysing = isSoaking && spec.Analysis != nil
	if spec.Soak == nil || spec.Soak.Duration == 0 {
		return g
	}
	g.Soak = spec.Soak.Duration.String()
	if isSoaking {
		g.SoakEnd = new(status.Stages[stage].SoakingSince.Add(spec.Soak.Duration))
		g.Analysing = g.Analysing && (status.Expedited != "" || !now.Before(*g.SoakEnd))
	}
	return g
}

func (s *Server) endedCanaries(key types.NamespacedName, q queue.Queue, cluster report.Cluster) (ended []v1alpha1.RolloutProgress) {
	for _, release := range q.Releases {
		if release.Spec.Number >= cluster.Release {
			ended = append(ended, s.canaries.recall(key, cluster.Name, release.Reference())...)
		}
	}
	return slices.DeleteFunc(ended, func(past v1alpha1.RolloutProgress) bool {
		return slices.ContainsFunc(cluster.Rollouts, func(now v1alpha1.RolloutProgress) bool { return isSameRollout(past, now) && len(now.Readings) > 0 })
	})
}
