package report

import (
	"context"
	"fmt"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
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

// AddFreezes reads the tenant's Freezes into a snapshot, if the user may see them.
func (s *Snapshot) AddFreezes(ctx context.Context, hub client.Reader, now time.Time) (err error) {
	if s.Freezes, err = ReadFreezes(ctx, hub, s.Key.Namespace, now); apierrors.IsForbidden(err) {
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
		if delays[i] = delayOf(s, freezes, arrival); delays[i] != nil {
			arrival = delays[i].Until.Time
		}
		arrival = arrival.Add(s.Soak)
	}
	return delays
}

func delayOf(s stage.Stage, freezes window.Freezes, arrival time.Time) *Delay {
	if len(s.Clusters) == 0 {
		return nil
	}
	opening := s.Windows.NextOpen(arrival)
	until, starts := opening, map[string]time.Time{} // Most clusters have the same Freezes, and finding a window is slow.
	var cause *v1alpha1.Freeze
	var frozen []string
	for _, cluster := range s.Clusters {
		own := freezes.Of(cluster)
		key := own.String()
		if starts[key].IsZero() {
			starts[key] = window.NextStart(s.Windows, own, opening)
		}
		if starts[key].After(until) {
			until, cause, frozen = starts[key], own.At(opening), nil
		}
		if cause != nil && starts[key].Equal(until) {
			frozen = append(frozen, cluster.Name)
		}
	}
	when := s.Windows.Describe(until)
	switch {
	case cause == nil && !until.After(arrival):
		return nil
	case cause == nil:
		return &Delay{Until: metav1.NewTime(until), Message: fmt.Sprintf("Stage %s cannot start before %s, when its next window opens", s.Name, when)}
	}
	where := ""
	if len(frozen) < len(s.Clusters) {
		where = " on " + phrase.Names(frozen)
	}
	return &Delay{metav1.NewTime(until), cause.Name, fmt.Sprintf("Stage %s cannot start%s before %s, because of Freeze %s (%s)", s.Name, where, when, cause.Name, cause.Spec.Reason)}
}

// Delays is the Forecast for the stages that a release in progress has yet to start.
func (s *Snapshot) Delays(release *v1alpha1.Release, now time.Time) []*Delay {
	chosen, _ := s.Fleet.partition()
	fleet, _ := stage.OfAttempt(release.Status, chosen) // The Placement's message reports any error.
	first, arrival := 0, now
	for i, progress := range release.Status.Stages[:min(len(release.Status.Stages), len(fleet.Stages))] {
		if release.Status.Expedited != "" {
			fleet.Stages[i].Windows, fleet.Stages[i].Soak = nil, 0
		}
		if progress.StartTime != nil {
			first = i + 1
		}
		if progress.StartTime != nil && progress.CompletionTime == nil {
			arrival = now.Add(fleet.Stages[i].Soak)
			if progress.SoakingSince != nil {
				arrival = now.Add(max(0, fleet.Stages[i].Soak-now.Sub(progress.SoakingSince.Time)))
			}
		}
	}
	freezes := slices.DeleteFunc(slices.Clone(s.Freezes.Freezes), func(freeze window.Freeze) bool {
		return HasRecord(release, func(r v1alpha1.Record) bool {
			return r.Action == v1alpha1.RecordPassFreeze && r.Freeze == freeze.Name && !r.Time.Before(&freeze.CreationTimestamp)
		})
	})
	return append(make([]*Delay, first), Forecast(fleet.Stages[first:], freezes, s.Fleet != nil, arrival)...)
}
