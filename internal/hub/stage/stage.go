// Package stage sorts a fleet into the stages of a strategy. It is pure.
package stage

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/speccheck"
	"github.com/slipway/slipway/internal/hub/window"
	"github.com/slipway/slipway/internal/phrase"
)

// The stages of a strategy that has none.
const (
	First = "first"
	Rest  = "rest"
)

const (
	defaultConcurrency      = "25%"
	defaultProgressDeadline = 10 * time.Minute
)

// Stage is a stage with its clusters, in order.
type Stage struct {
	Name     string
	Clusters []*v1alpha1.MemberCluster
	// Concurrency is at least 1.
	Concurrency    int
	MaxUnreachable int
	Soak           time.Duration
	NeedsApproval  bool
	Windows        window.Windows
	// Analysis may be nil.
	Analysis *v1alpha1.StageAnalysis
	// MaySkipAll is set once the stage has passed, or an approver has let it go on without its unreachable
	// clusters. Until then a stage with an analysis needs a cluster to run it, whatever MaxUnreachable allows.
	MaySkipAll bool
}

// Fleet is a tenant's clusters by stage.
type Fleet struct {
	Stages []Stage
	// Unstaged are the clusters that no stage matches.
	Unstaged []*v1alpha1.MemberCluster
}

// Staged returns the clusters of all stages, in order.
func (f Fleet) Staged() []*v1alpha1.MemberCluster {
	var clusters []*v1alpha1.MemberCluster
	for _, stage := range f.Stages {
		clusters = append(clusters, stage.Clusters...)
	}
	return clusters
}

// CheckUnstaged returns a *speccheck.InvalidError if there are clusters in no stage, and the strategy forbids that.
func (f Fleet) CheckUnstaged(strategy v1alpha1.Strategy) error {
	if len(f.Unstaged) == 0 || strategy.OnUnstaged != v1alpha1.UnstagedFail {
		return nil
	}
	var names []string
	for _, cluster := range f.Unstaged {
		names = append(names, cluster.Name)
	}
	return speccheck.Invalid(fmt.Errorf("none matches %s, and onUnstaged is Fail", phrase.Names(names)), "spec.strategy.stages")
}

// ClustersOf returns a tenant's clusters in release order, without those that are being deleted.
func ClustersOf(tenant *v1alpha1.Tenant, all []v1alpha1.MemberCluster) ([]*v1alpha1.MemberCluster, error) {
	selector, err := metav1.LabelSelectorAsSelector(&tenant.Spec.ClusterSelector)
	if err != nil {
		return nil, fmt.Errorf("the clusterSelector of Tenant %s: %w", tenant.Name, err)
	}
	type ranked struct {
		order   int64
		name    string
		cluster *v1alpha1.MemberCluster
	}
	ranking := make([]ranked, 0, len(all))
	for i := range all {
		if cluster := &all[i]; cluster.DeletionTimestamp == nil && selector.Matches(labels.Set(cluster.Labels)) {
			ranking = append(ranking, ranked{order(cluster), cluster.Name, cluster})
		}
	}
	slices.SortFunc(ranking, func(a, b ranked) int { return cmp.Or(cmp.Compare(a.order, b.order), strings.Compare(a.name, b.name)) })
	clusters := make([]*v1alpha1.MemberCluster, len(ranking))
	for i := range ranking {
		clusters[i] = ranking[i].cluster
	}
	return clusters, nil
}

// order is a cluster's order label. One without comes last.
func order(cluster *v1alpha1.MemberCluster) int64 {
	if label, has := cluster.Labels[v1alpha1.OrderLabel]; has {
		if order, err := strconv.ParseInt(label, 10, 64); err == nil {
			return order
		}
	}
	return math.MaxInt64
}

// Assign puts each of the ordered clusters in the first stage that matches it.
// An error is an *speccheck.InvalidError, and does not depend on the clusters.
func Assign(strategy v1alpha1.Strategy, clusters []*v1alpha1.MemberCluster) (Fleet, error) {
	return OfAttempt(v1alpha1.ReleaseStatus{Strategy: strategy}, clusters)
}

// OfAttempt is Assign for an attempt that has begun. A cluster that has joined since does not
// become the first one, nor raise the number that may be unreachable.
func OfAttempt(attempt v1alpha1.ReleaseStatus, clusters []*v1alpha1.MemberCluster) (Fleet, error) {
	joinedLater := func(cluster *v1alpha1.MemberCluster) bool { return JoinedLater(cluster, attempt) }
	var fleet Fleet
	specs := attempt.Strategy.Stages
	if len(specs) == 0 {
		if i := slices.IndexFunc(clusters, func(cluster *v1alpha1.MemberCluster) bool { return !joinedLater(cluster) }); i > 0 {
			clusters = slices.Concat(clusters[i:i+1], clusters[:i], clusters[i+1:])
		}
		alone := min(1, len(clusters))
		fleet.Stages = []Stage{{Name: First, Clusters: clusters[:alone], Concurrency: 1}}
		specs, clusters = []v1alpha1.Stage{{Name: Rest}}, clusters[alone:]
	}
	for i, spec := range specs {
		invalid := func(field string, cause error) error {
			return speccheck.Invalid(cause, "spec.strategy.stages[%d].%s", i, field)
		}
		selector, err := speccheck.Selector(spec.LabelSelector)
		if err != nil {
			return Fleet{}, invalid("labelSelector", err)
		}
		stage := Stage{Name: spec.Name, Soak: cmp.Or(spec.Soak, &metav1.Duration{}).Duration, NeedsApproval: spec.Approval == v1alpha1.ApprovalRequired, Analysis: spec.Analysis}
		if stage.Windows, err = window.Parse(spec.Windows); err != nil {
			return Fleet{}, invalid("windows", err)
		}
		var others []*v1alpha1.MemberCluster
		for _, cluster := range clusters {
			if selector.Matches(labels.Set(cluster.Labels)) {
				stage.Clusters = append(stage.Clusters, cluster)
			} else {
				others = append(others, cluster)
			}
		}
		limit := cmp.Or(spec.MaxConcurrency, new(intstr.FromString(defaultConcurrency)))
		concurrency, err := intstr.GetScaledValueFromIntOrPercent(limit, len(stage.Clusters), false)
		if err != nil {
			return Fleet{}, invalid("maxConcurrency", err)
		}
		stage.Concurrency = max(1, concurrency)
		original := len(slices.DeleteFunc(slices.Clone(stage.Clusters), joinedLater))
		if stage.MaxUnreachable, err = intstr.GetScaledValueFromIntOrPercent(cmp.Or(spec.MaxUnreachable, &intstr.IntOrString{}), original, false); err != nil {
			return Fleet{}, invalid("maxUnreachable", err)
		}
		fleet.Stages, clusters = append(fleet.Stages, stage), others
	}
	for i, status := range attempt.Stages[:min(len(attempt.Stages), len(fleet.Stages))] {
		fleet.Stages[i].MaySkipAll = status.SkipsUnreachable || status.CompletionTime != nil
		if status.SkipsUnreachable {
			fleet.Stages[i].MaxUnreachable = len(fleet.Stages[i].Clusters)
		}
	}
	fleet.Unstaged = clusters
	return fleet, nil
}

// JoinedLater reports whether a cluster joined the fleet after an attempt began.
func JoinedLater(cluster *v1alpha1.MemberCluster, attempt v1alpha1.ReleaseStatus) bool {
	return attempt.StartTime != nil && cluster.CreationTimestamp.After(attempt.StartTime.Time)
}

// ProgressDeadline is the strategy's, or the default.
func ProgressDeadline(strategy v1alpha1.Strategy) metav1.Duration {
	return *cmp.Or(strategy.ProgressDeadline, &metav1.Duration{Duration: defaultProgressDeadline})
}
