package window

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/speccheck"
)

// Freezes are those that have not ended, with the one that ends last first.
type Freezes []Freeze

// Freeze is a Freeze with its selector.
type Freeze struct {
	*v1alpha1.Freeze
	selector labels.Selector
}

// FreezesAt leaves out those that have ended, or are being deleted. One whose selector is not valid selects every cluster.
func FreezesAt(all []v1alpha1.Freeze, now time.Time) Freezes {
	var freezes Freezes
	for i := range all {
		if freeze := &all[i]; freeze.DeletionTimestamp == nil && now.Before(freeze.Spec.Until.Time) {
			selector, err := speccheck.Selector(freeze.Spec.ClusterSelector)
			if err != nil {
				selector = labels.Everything()
			}
			freezes = append(freezes, Freeze{freeze, selector})
		}
	}
	slices.SortFunc(freezes, func(a, b Freeze) int {
		return cmp.Or(b.Spec.Until.Compare(a.Spec.Until.Time), cmp.Compare(a.Name, b.Name))
	})
	return freezes
}

// Of returns those that select a cluster.
func (f Freezes) Of(cluster *v1alpha1.MemberCluster) Freezes {
	return slices.DeleteFunc(slices.Clone(f), func(freeze Freeze) bool { return !freeze.selector.Matches(labels.Set(cluster.Labels)) })
}

// String lists the names.
func (f Freezes) String() string {
	names := make([]string, len(f))
	for i, freeze := range f {
		names[i] = freeze.Name
	}
	return strings.Join(names, ", ")
}

// At returns the Freeze that is in force at t and ends last, or nil.
func (f Freezes) At(t time.Time) *v1alpha1.Freeze {
	for _, freeze := range f {
		if from := freeze.Spec.From; (from == nil || !t.Before(from.Time)) && t.Before(freeze.Spec.Until.Time) {
			return freeze.Freeze
		}
	}
	return nil
}

// Changes lists the times after now at which a Freeze begins or ends.
func (f Freezes) Changes(now time.Time) []time.Time {
	var times []time.Time
	for _, freeze := range f {
		if times = append(times, freeze.Spec.Until.Time); freeze.Spec.From != nil && freeze.Spec.From.After(now) {
			times = append(times, freeze.Spec.From.Time)
		}
	}
	return times
}

// NextStart returns the first time from now on at which a window is open and no Freeze is in force.
func NextStart(windows Windows, freezes Freezes, now time.Time) time.Time {
	for {
		now = windows.NextOpen(now)
		freeze := freezes.At(now)
		if freeze == nil {
			return now
		}
		now = freeze.Spec.Until.Time
	}
}
