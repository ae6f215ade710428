package report

import (
	"cmp"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/slipway/slipway/api/v1alpha1"
)

// Rollout is one Rollout in one cluster.
type Rollout struct {
	v1alpha1.RolloutProgress `json:",inline"`

	Attempt   int64      `json:"attempt"`
	Revisions []Revision `json:"revisions"`
	Error     *Failure   `json:"error,omitempty"`
}

// Role is what a revision is to its Rollout.
type Role string

// The roles. An old revision has none.
const (
	RoleStable   Role = "stable"
	RoleNew      Role = "new"
	RoleRejected Role = "rejected"
)

// Revision is one ReplicaSet of a Rollout.
type Revision struct {
	Revision  string      `json:"revision"`
	Role      Role        `json:"role,omitempty"`
	Replicas  int32       `json:"replicas"`
	Available int32       `json:"available"`
	Images    []string    `json:"images"`
	Created   metav1.Time `json:"created"`
}

// OfRollout has the newest revision first.
func OfRollout(rollout *v1alpha1.Rollout, sets []appsv1.ReplicaSet) Rollout {
	status := rollout.Status
	result := Rollout{RolloutProgress: rollout.Progress(), Attempt: status.Attempt, Revisions: []Revision{}}
	for i := range sets {
		set := &sets[i]
		if !metav1.IsControlledBy(set, rollout) {
			continue
		}
		revision := Revision{
			Revision: set.Labels[v1alpha1.RevisionLabel], Created: set.CreationTimestamp,
			Replicas: ptr.Deref(set.Spec.Replicas, 1), Available: set.Status.AvailableReplicas,
		}
		switch {
		case revision.Revision == status.StableRS:
			revision.Role = RoleStable
		case revision.Revision == status.CurrentPodHash && status.Abort:
			revision.Role = RoleRejected
		case revision.Revision == status.CurrentPodHash:
			revision.Role = RoleNew
		}
		for _, container := range set.Spec.Template.Spec.Containers {
			revision.Images = append(revision.Images, container.Image)
		}
		result.Revisions = append(result.Revisions, revision)
	}
	slices.SortFunc(result.Revisions, func(a, b Revision) int {
		return cmp.Or(b.Created.Compare(a.Created.Time), cmp.Compare(a.Revision, b.Revision))
	})
	return result
}
