package report

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/control"
)

// Release is one line of a Placement's history.
type Release struct {
	Number   int64           `json:"number"`
	Phase    v1alpha1.Phase  `json:"phase,omitempty"`
	Attempt  int32           `json:"attempt"`
	Revision string          `json:"revision,omitempty"`
	Digest   v1alpha1.Digest `json:"digest"`
	// Stable is true of the release that a failure returns to.
	Stable         bool            `json:"stable"`
	StartTime      *metav1.Time    `json:"startTime,omitempty"`
	CompletionTime *metav1.Time    `json:"completionTime,omitempty"`
	Reason         v1alpha1.Reason `json:"reason,omitempty"`
	Message        string          `json:"message,omitempty"`
}

// History lists the releases that are kept, oldest first.
func (s *Snapshot) History() []Release {
	history := make([]Release, len(s.Releases))
	stable := s.Describe().Stable
	for i, release := range s.Releases {
		finding := control.FindingOf(release.Status.Observation)
		history[i] = Release{
			Number: release.Spec.Number, Phase: release.Status.Phase, Attempt: release.Status.Attempt,
			Revision: release.Spec.Content.Revision, Digest: release.Spec.Content.Digest, Stable: release.Spec.Number == stable,
			StartTime: release.Status.StartTime, CompletionTime: release.Status.CompletionTime,
			Reason: finding.Reason, Message: finding.Message,
		}
	}
	return history
}

// Member is one cluster of the fleet.
type Member struct {
	Name      string            `json:"name"`
	Reachable bool              `json:"reachable"`
	Labels    map[string]string `json:"labels,omitempty"`
	Reason    v1alpha1.Reason   `json:"reason,omitempty"`
	Message   string            `json:"message,omitempty"`
}

// Members reports clusters in the order given.
func Members(clusters []*v1alpha1.MemberCluster) []Member {
	members := make([]Member, len(clusters))
	for i, cluster := range clusters {
		finding := control.FindingOf(cluster.Status.Observation)
		members[i] = Member{Name: cluster.Name, Reachable: cluster.Reachable(), Labels: cluster.Labels, Reason: finding.Reason, Message: finding.Message}
	}
	return members
}

// Removal is how removing a Placement went.
type Removal struct {
	Name   string `json:"name"`
	Tenant string `json:"tenant"`
	// Orphan is true if the workloads were to be left running.
	Orphan bool `json:"orphan"`
	// Removed is false while the removal is still going on.
	Removed bool `json:"removed"`
	// Clusters are those that reported leftovers.
	Clusters []Cluster `json:"clusters"`
}
