package web

import (
	"slices"
	"strconv"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/conditions"
	"github.com/slipway/slipway/internal/placement"
	"github.com/slipway/slipway/internal/placement/explain"
	"github.com/slipway/slipway/internal/placement/report"
)

// releasePage is one release that the hub keeps. It shows what the Release records, so it stays the same once that has ended.
type releasePage struct {
	report.Release
	Tenant    string `json:"tenant"`
	Placement string `json:"placement"`
	// Previous is the release before it that is kept, or 0.
	Previous int64    `json:"previous"`
	Failure  *failure `json:"failure,omitempty"`
	// Why is nil unless the release is the latest, or still active.
	Why    *explain.Explanation `json:"why,omitempty"`
	Stages []releaseStage       `json:"stages"`
	Offers []placement.Offer    `json:"offers"`
}

type releaseStage struct {
	Name           string                      `json:"name"`
	Clusters       int32                       `json:"clusters"`
	Healthy        int32                       `json:"healthy"`
	StartTime      *metav1.Time                `json:"startTime,omitempty"`
	CompletionTime *metav1.Time                `json:"completionTime,omitempty"`
	Evidence       []report.Evidence           `json:"evidence,omitempty"`
	Measured       []v1alpha1.KeptMeasurements `json:"measured,omitempty"`
}

// failure is why a release was rejected.
type failure struct {
	Release int64 `json:"release"`
	// Cluster is empty if a person, or another release, rejected it.
	Cluster string `json:"cluster,omitempty"`
	// Each of Causes explains the one before.
	Causes []string `json:"causes"`
	// Measured are the cluster's.
	Measured []v1alpha1.KeptMeasurements `json:"measured,omitempty"`
}

// failureOf is nil unless the release is rejected.
func failureOf(release *v1alpha1.Release) *failure {
	rejection := release.Status.Rejection
	if rejection == nil {
		return nil
	}
	found := &failure{Release: release.Spec.Number, Cluster: rejection.Cluster, Causes: conditions.Chain(rejection.Cause)}
	if rejection.Cause.IsZero() {
		found.Causes = []string{"It was rejected because " + rejection.Message}
	}
	found.Measured = slices.DeleteFunc(slices.Clone(release.Status.Measurements), func(m v1alpha1.KeptMeasurements) bool { return m.Cluster != found.Cluster })
	return found
}

func (s *server) releasePage(r request) (any, error) {
	snapshot, isComplete, err := readPlacement(r)
	if snapshot == nil || err != nil {
		return nil, err
	}
	number, _ := strconv.ParseInt(r.PathValue("number"), 10, 64) // No release has the number 0.
	i := slices.IndexFunc(snapshot.Releases, func(release v1alpha1.Release) bool { return release.Spec.Number == number })
	if i < 0 {
		return nil, nil
	}
	release := &snapshot.Releases[i]
	page := releasePage{
		Release: snapshot.History()[i], Tenant: snapshot.Key.Namespace, Placement: snapshot.Key.Name, Failure: failureOf(release),
		Stages: stagesOf(release), Offers: []placement.Offer{},
	}
	if i > 0 {
		page.Previous = snapshot.Releases[i-1].Spec.Number
	}
	if release == snapshot.Latest() || slices.Contains(snapshot.Active(), release) {
		page.Why = new(explain.Release(snapshot, number, time.Now(), s.Invocation))
	}
	if isComplete {
		page.Offers = slices.DeleteFunc(placement.Offers(snapshot), func(offer placement.Offer) bool {
			if offer.Command.Verb == placement.VerbRollback {
				return offer.Command.To != number
			}
			return offer.Command.Release.Number != number
		})
	}
	return page, nil
}

func stagesOf(release *v1alpha1.Release) []releaseStage {
	stages := make([]releaseStage, len(release.Status.Stages))
	for i, status := range release.Status.Stages {
		stages[i] = releaseStage{
			Name: status.Name, Clusters: status.Clusters, Healthy: status.Healthy, StartTime: status.StartTime, CompletionTime: status.CompletionTime,
			Evidence: report.EvidenceOf(release, i),
			Measured: slices.DeleteFunc(slices.Clone(release.Status.Measurements), func(m v1alpha1.KeptMeasurements) bool { return m.Stage != status.Name }),
		}
	}
	return stages
}
