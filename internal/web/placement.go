package web

import (
	"slices"
	"time"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/placement"
	"github.com/slipway/slipway/internal/placement/explain"
	"github.com/slipway/slipway/internal/placement/report"
)

// placementPage is one placement, with its releases by stage.
type placementPage struct {
	report.Placement
	Urgency  urgency             `json:"urgency"`
	Pipeline []pipelineStage     `json:"pipeline,omitempty"`
	Why      explain.Explanation `json:"why"`
	History  []report.Release    `json:"history"`
	Offers   []placement.Offer   `json:"offers"`
	Failures []failure           `json:"failures,omitempty"`
	// Measured is what the releases that the stages have keep of their measurements.
	Measured map[int64][]v1alpha1.KeptMeasurements `json:"measured"`
	// Loading is set while the clusters are still missing.
	Loading bool `json:"loading,omitempty"`
}

// readPlacement waits for the Placement and its Releases, but only briefly for the rest. The snapshot is nil if there is no Placement.
func readPlacement(r request) (_ *report.Snapshot, isComplete bool, _ error) {
	brief, err := report.Read(r.Context(), r.user.Objects, r.key(), false)
	if err != nil || brief.Placement == nil {
		return nil, false, err
	}
	details, cancel := forDetails(r)
	defer cancel()
	freezesErr := brief.AddFreezes(details, r.user.Objects, time.Now())
	whole, err := report.Read(details, r.user.Objects, r.key(), true)
	switch {
	case isLoading(err), isLoading(freezesErr):
		return brief, false, nil
	case err != nil, whole.Placement == nil:
		return nil, false, err
	}
	whole.Freezes = brief.Freezes
	return whole, true, freezesErr
}

func (s *server) placementPage(r request) (any, error) {
	snapshot, isComplete, err := readPlacement(r)
	if snapshot == nil || err != nil {
		return nil, err
	}
	page := placementPage{
		Placement: snapshot.Describe(), Urgency: summarise(snapshot).Urgency, Pipeline: pipelineOf(snapshot, time.Now()), History: snapshot.History(),
		Why: explain.Placement(snapshot, time.Now(), s.Invocation), Offers: []placement.Offer{}, Failures: failuresOf(snapshot),
		Measured: map[int64][]v1alpha1.KeptMeasurements{}, Loading: !isComplete,
	}
	if isComplete { // Otherwise a question could differ from the one that its command is checked against.
		page.Offers = placement.Offers(snapshot)
	}
	for _, stage := range page.Pipeline {
		if stage.Release != nil {
			page.Measured[stage.Release.Number] = snapshot.Release(stage.Release.Number).Status.Measurements
		}
	}
	for _, stage := range page.Stages {
		for i := range stage.Clusters {
			stage.Clusters[i].Cause = v1alpha1.Cause{} // Its message says the same.
		}
	}
	return page, nil
}

// failuresOf lists the rejections by a cluster that no later release has made good.
func failuresOf(snapshot *report.Snapshot) (failures []failure) {
	q := snapshot.Queue()
	for _, release := range slices.Backward(q.Releases) {
		if release.CanBeStable() {
			break
		}
		if found := failureOf(release); found != nil && found.Cluster != "" {
			failures = append(failures, *found)
		}
	}
	return failures
}
