package report

import (
	"context"
	"fmt"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/hub/queue"
	"github.com/slipway/slipway/internal/hub/stage"
	"github.com/slipway/slipway/internal/hub/window"
	"github.com/slipway/slipway/internal/phrase"
)

// Freeze is a time in which a tenant's releases start on no cluster that it selects.
type Freeze struct {
	Name string `json:"name"`
	// Active is false before From, and from Until on.
	Active bool         `json:"active"`
	From   *metav1.Time `json:"from,omitempty"`
	Until  metav1.Time  `json:"until"`
	// Selector is empty if it selects every cluster.
	Selector string            `json:"selector,omitempty"`
	Reason   string            `json:"reason"`
	By       v1alpha1.Username `json:"by,omitempty"`
}

// Freezes are a tenant's that had not ended at some time. The zero value has none.
type Freezes struct {
	window.Freezes
	Now time.Time
}

// ReadFreezes lists those that have not ended.
func ReadFreezes(ctx context.Context, hub client.Reader, tenant string, now time.Time) (Freezes, error) {
	var list v1alpha1.FreezeList
	if err := hub.List(ctx, &list, client.InNamespace(tenant)); err != nil {
		return Freezes{Now: now}, fmt.Errorf("listing Freezes: %w", err)
	}
	return Freezes{window.FreezesAt(list.Items, now), now}, nil
}

// IsHidden reports whether an error means that the user may not list a kind, or that the hub is from before that kind.
func IsHidden(err error) bool { return apierrors.IsForbidden(err) || meta.IsNoMatchError(err) }

// AddFreezes reads the tenant's Freezes into a snapshot, if the user may see them and the hub has that kind.
func (s *Snapshot) AddFreezes(ctx context.Context, hub client.Reader, now time.Time) (err error) {
	if s.Freezes, err = ReadFreezes(ctx, hub, s.Key.Namespace, now); IsHidden(err) {
		return nil
	}
	return err
}

// DescribeFreeze reports a Freeze as it is at some time.
func DescribeFreeze(freeze *v1alpha1.Freeze, now time.Time) Freeze {
	spec := freeze.Spec
	described := Freeze{Name: freeze.Name, From: spec.From, Until: spec.Until, Reason: spec.Reason, By: spec.By}
	described.Active = window.FreezesAt([]v1alpha1.Freeze{*freeze}, now).At(now) != nil
	if selector, err := metav1.LabelSelectorAsSelector(spec.ClusterSelector); err == nil {
		described.Selector = selector.String()
	}
	return described
}

// Describe lists those that select any of some clusters, with the one that ends first at the top. Given no cluster it lists all.
func (f Freezes) Describe(clusters ...*v1alpha1.MemberCluster) (described []Freeze) {
	for i, freeze := range slices.Backward(f.Freezes) {
		selects := func(cluster *v1alpha1.MemberCluster) bool { return len(f.Freezes[i:i+1].Of(cluster)) > 0 }
		if len(clusters) == 0 || slices.ContainsFunc(clusters, selects) {
			described = append(described, DescribeFreeze(freeze.Freeze, f.Now))
		}
	}
	return described
}

// Delay is a wait that windows and Freezes will cause in a stage.
type Delay struct {
	// Until is the earliest time at which the last of the stage's clusters can start.
	Until metav1.Time `json:"until"`
	// Freeze is empty if only the windows cause the wait.
	Freeze  string `json:"freeze,omitempty"`
	Message string `json:"message"`
}

// Forecast has a Delay or nil for each stage that a release passes from some time on. It assumes that approvals and
// updates take no time. If the clusters are not known, it counts only the Freezes that select every cluster.
func Forecast(stages []stage.Stage, freezes window.Freezes, knowsClusters bool, arrival time.Time) []*Delay {
	delays := make([]*Delay, len(stages))
	if !knowsClusters {
		freezes = slices.DeleteFunc(slices.Clone(freezes), func(freeze window.Freeze) bool { return freeze.Spec.ClusterSelector != nil })
	}
	for i, s := range stages {
		if !knowsClusters {
			s.Clusters = []*v1alpha1.MemberCluster{{}}
		}
		if delays[i] = delayOf(s, s.Clusters, freezes, arrival); delays[i] != nil {
			arrival = delays[i].Until.Time
		}
		arrival = arrival.Add(s.Soak)
	}
	return delays
}

// delayOf is about those of a stage's clusters that have yet to start.
func delayOf(s stage.Stage, unstarted []*v1alpha1.MemberCluster, freezes window.Freezes, arrival time.Time) *Delay {
	opening := s.Windows.NextOpen(arrival)
	until, starts := arrival, map[string]time.Time{} // Most clusters have the same Freezes, and finding a window is slow.
	var cause *v1alpha1.Freeze
	var last []string
	for _, cluster := range unstarted {
		own := freezes.Of(cluster)
		key := own.String()
		if starts[key].IsZero() {
			starts[key] = window.NextStart(s.Windows, own, opening)
		}
		if starts[key].After(until) {
			until, cause, last = starts[key], own.At(opening), nil
		}
		if starts[key].Equal(until) {
			last = append(last, cluster.Name)
		}
	}
	if !until.After(arrival) {
		return nil
	}
	delay, where, why := &Delay{Until: metav1.NewTime(until)}, "", "when its next window opens"
	if len(last) < len(s.Clusters) {
		where = " on " + phrase.Names(last)
	}
	if cause != nil {
		delay.Freeze, why = cause.Name, fmt.Sprintf("because of Freeze %s (%s)", cause.Name, cause.Spec.Reason)
	}
	delay.Message = fmt.Sprintf("Stage %s cannot start%s before %s, %s", s.Name, where, s.Windows.Describe(until), why)
	return delay
}

// Delays is the Forecast for the stages that a release in progress has yet to pass.
func (s *Snapshot) Delays(release *v1alpha1.Release, now time.Time) []*Delay {
	chosen, _ := s.Fleet.partition()
	fleet, _ := stage.OfAttempt(release.Status, chosen) // The Placement's message reports any error.
	next := queue.NextStage(release)
	stages := fleet.Stages[min(next, len(fleet.Stages)):]
	if release.Status.Expedited != "" {
		for i := range stages {
			stages[i].Windows, stages[i].Soak = nil, 0
		}
	}
	freezes := slices.DeleteFunc(slices.Clone(s.Freezes.Freezes), func(freeze window.Freeze) bool {
		return HasRecord(release, func(r v1alpha1.Record) bool {
			return r.Action == v1alpha1.RecordPassFreeze && r.Freeze == freeze.Name && !r.Time.Before(&freeze.CreationTimestamp)
		})
	})
	if len(stages) == 0 || !queue.HasStarted(release, next) {
		return Forecast(stages, freezes, s.Fleet != nil, now)
	}
	unstarted := slices.DeleteFunc(slices.Clone(stages[0].Clusters), func(cluster *v1alpha1.MemberCluster) bool {
		work := s.Fleet.Works[cluster.Name]
		return work != nil && work.Spec.Release == release.Reference()
	})
	delay, end := delayOf(stages[0], unstarted, freezes, now), now.Add(stages[0].Soak)
	if since := release.Status.Stages[next].SoakingSince; since != nil {
		end = now.Add(max(0, stages[0].Soak-now.Sub(since.Time)))
	} else if delay != nil {
		end = delay.Until.Add(stages[0].Soak)
	}
	return append([]*Delay{delay}, Forecast(stages[1:], freezes, s.Fleet != nil, end)...)
}
