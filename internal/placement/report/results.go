package report

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/conditions"
	"github.com/slipway/slipway/internal/hub/schedule"
	"github.com/slipway/slipway/internal/placement/change"
)

// Release is one line of a Placement's history.
type Release struct {
	Number   int64                     `json:"number"`
	Phase    v1alpha1.Phase            `json:"phase,omitempty"`
	Attempt  int32                     `json:"attempt"`
	Revision string                    `json:"revision,omitempty"`
	Digest   v1alpha1.Digest           `json:"digest,omitempty"`
	Variants []v1alpha1.VariantContent `json:"variants,omitempty"`
	// Commit is set if the release came from a Source.
	Commit *v1alpha1.Commit `json:"commit,omitempty"`
	// Expedited is the reason for which the attempt skipped its gates, if it did.
	Expedited string `json:"expedited,omitempty"`
	// Stable is true of the release that a failure rolls back to.
	Stable         bool            `json:"stable"`
	StartTime      *metav1.Time    `json:"startTime,omitempty"`
	CompletionTime *metav1.Time    `json:"completionTime,omitempty"`
	Reason         v1alpha1.Reason `json:"reason,omitempty"`
	Message        string          `json:"message,omitempty"`
	// By is who released it. Records say who did what to it, and Approvals are those of them that took an approver.
	By        v1alpha1.Username `json:"by,omitempty"`
	Approvals []Record          `json:"approvals"`
	Records   []Record          `json:"records"`
}

// History lists the releases that are kept, oldest first.
func (s *Snapshot) History() []Release {
	history := make([]Release, len(s.Releases))
	stable := s.stable()
	for i, release := range s.Releases {
		cause := conditions.CauseOf(release.Status.Observation)
		history[i] = Release{
			Number: release.Spec.Number, Phase: release.Status.Phase, Attempt: release.Status.Attempt,
			Revision: release.Spec.Content.Revision, Digest: release.Spec.Content.Digest, Stable: release.Spec.Number == stable,
			Variants: release.Spec.Content.Variants, Commit: release.Spec.Content.Commit, Expedited: release.Status.Expedited,
			StartTime: release.Status.StartTime, CompletionTime: release.Status.CompletionTime,
			Reason: cause.Reason, Message: conditions.Message(cause), By: releasedBy(&release), Records: recordsOf(&release),
			Approvals: slices.DeleteFunc(recordsOf(&release), func(record Record) bool { return !record.IsApproval() }),
		}
	}
	return history
}

// Member is one cluster of the fleet.
type Member struct {
	Name       string              `json:"name"`
	Reachable  bool                `json:"reachable"`
	Labels     map[string]string   `json:"labels,omitempty"`
	Drained    bool                `json:"drained,omitempty"`
	Taints     []v1alpha1.Taint    `json:"taints,omitempty"`
	Properties v1alpha1.Properties `json:"properties,omitempty"`
	Reason     v1alpha1.Reason     `json:"reason,omitempty"`
	Message    string              `json:"message,omitempty"`
}

// Members reports clusters in the order given.
func Members(clusters []*v1alpha1.MemberCluster) []Member {
	members := make([]Member, len(clusters))
	for i, cluster := range clusters {
		cause := conditions.CauseOf(cluster.Status.Observation)
		members[i] = Member{
			Name: cluster.Name, Reachable: cluster.Reachable(), Labels: cluster.Labels, Reason: cause.Reason, Message: conditions.Message(cause),
			Drained: cluster.Spec.Drain, Taints: cluster.Spec.Taints, Properties: cluster.Status.Properties,
		}
	}
	return members
}

// Removal is the result of removing a Placement.
type Removal struct {
	Name   string `json:"name"`
	Tenant string `json:"tenant"`
	// Orphan is true if the workloads were to be left running.
	Orphan bool `json:"orphan"`
	// Removed is false while the removal is still going on.
	Removed bool `json:"removed"`
	// Clusters are those that reported leftovers.
	Clusters []Cluster `json:"clusters"`
	Error    *Failure  `json:"error,omitempty"`
}

// Decision is why a Placement has or has not chosen one cluster.
type Decision struct {
	Name    string          `json:"name"`
	Chosen  bool            `json:"chosen"`
	Reason  v1alpha1.Reason `json:"reason"`
	Message string          `json:"message"`
}

// Decisions explains a choice.
func Decisions(choice schedule.Choice) []Decision {
	decisions := []Decision{}
	for _, decision := range choice.Decisions() {
		decisions = append(decisions, Decision{decision.Cluster.Name, decision.Reason == v1alpha1.ReasonChosen, decision.Reason, decision.Message})
	}
	return decisions
}

// Drain is the progress of draining a cluster.
type Drain struct {
	Name string `json:"name"`
	// Drained is true while the cluster is closed to placements.
	Drained bool `json:"drained"`
	// Remaining are the placements that are still on it, of any tenant.
	Remaining []Remaining `json:"remaining"`
	Error     *Failure    `json:"error,omitempty"`
}

// Remaining is a placement that has yet to leave a cluster, and what it waits for.
type Remaining struct {
	Name    string          `json:"name"`
	Tenant  string          `json:"tenant"`
	Reason  v1alpha1.Reason `json:"reason,omitempty"`
	Message string          `json:"message,omitempty"`
}

// Plan is what a release would do.
type Plan struct {
	Name   string `json:"name"`
	Tenant string `json:"tenant"`
	// Release is the number that it would get, or 0 if there would be none.
	Release int64          `json:"release,omitempty"`
	Stages  []PlannedStage `json:"stages"`
	// Unstaged are the chosen clusters that no stage matches, and Leaving those that would be emptied.
	Unstaged []string       `json:"unstaged,omitempty"`
	Leaving  []string       `json:"leaving,omitempty"`
	Groups   []change.Group `json:"groups"`
	Warnings []string       `json:"warnings,omitempty"`
	// Chart is set if the changes come from rendering a chart without a cluster.
	Chart *change.Approximation `json:"chart,omitempty"`
	// Behind are the releases in flight that it would queue behind, oldest first.
	Behind       []int64      `json:"behind,omitempty"`
	Dependencies []Dependency `json:"dependencies,omitempty"`
	// Freezes select some of its clusters, and have not ended.
	Freezes []Freeze `json:"freezes,omitempty"`
	// NeedConsent are the groups that would lose more than half of their objects.
	NeedConsent []change.Group `json:"-"`
}

// PlannedStage is a stage, with the clusters that it would have.
type PlannedStage struct {
	Name string `json:"name"`
	// Clusters is empty, and Concurrency 0, if the user may not see the fleet.
	Clusters      []string          `json:"clusters"`
	Concurrency   int               `json:"concurrency,omitempty"`
	NeedsApproval bool              `json:"needsApproval"`
	Soak          string            `json:"soak,omitempty"`
	Windows       []v1alpha1.Window `json:"windows,omitempty"`
	// Analysis names the templates of the stage's own analysis.
	Analysis []string `json:"analysis,omitempty"`
	// Delay is set if a release that is made now would wait here for a window or a Freeze.
	Delay *Delay `json:"delay,omitempty"`
}

// Dependency is another placement that a release would wait for.
type Dependency struct {
	Placement  string `json:"placement"`
	MinRelease int64  `json:"minRelease,omitempty"`
	// Reason is empty if the release would not have to wait for it now.
	Reason  v1alpha1.Reason `json:"reason,omitempty"`
	Message string          `json:"message"`
}
