package change

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/charts"
	"github.com/slipway/slipway/internal/content"
)

// Approximation says what the preview of a chart could not know.
type Approximation struct {
	// Lookups are what the templates looked up. In the preview they found nothing.
	Lookups []Lookup `json:"lookups,omitempty"`
	// Unknown are the objects with fields that a cluster generates. They are found only together with the diffs.
	Unknown []Unknown `json:"unknown,omitempty"`
}

// Lookup is a template's call of lookup. Without a name it lists objects.
type Lookup struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Namespace  string `json:"namespace,omitempty"`
	Name       string `json:"name,omitempty"`
}

// Describe is as in "Secret shop/db", with * for all names.
func (l Lookup) Describe() string {
	return v1alpha1.ObjectReference{Kind: l.Kind, Namespace: l.Namespace, Name: cmp.Or(l.Name, "*")}.Describe()
}

// Unknown names the fields of an object that differ each time that a chart is rendered.
type Unknown struct {
	v1alpha1.ObjectReference `json:",inline"`

	Fields []string `json:"fields"`
	// IsHook is set for a hook of Helm or Argo CD.
	IsHook bool `json:"-"`
}

// Charts is what a Fleet has learned from the charts that it has previewed.
type Charts struct {
	// Approximation is nil if there was no chart.
	Approximation *Approximation
	// Warnings are about the new side, except that they also say why either side has no preview.
	Warnings []string
	// Fault is set if the new side would fail in a cluster, and Unpreviewed if some changes are missing for any fault of a chart.
	Fault, Unpreviewed error
	// Objects is how many the largest new side has.
	Objects int
	// idle has the rules that matched nothing in any new side. It is nil before the first.
	idle map[string]string
}

// Idle has a warning for each rule that matches no object of any chart, by the rule's path.
func (c *Charts) Idle() map[string]string {
	if c.Unpreviewed != nil {
		return nil
	}
	return c.idle
}

func addOnce[T comparable](list *[]T, items ...T) {
	for _, item := range items {
		if !slices.Contains(*list, item) {
			*list = append(*list, item)
		}
	}
}

func (c *Charts) notePreview(preview charts.Preview) {
	for _, query := range preview.Lookups {
		addOnce(&c.Approximation.Lookups, Lookup{query.APIVersion, query.Kind, query.Namespace, query.Name})
	}
	addOnce(&c.Warnings, preview.Warnings...)
	c.Objects = max(c.Objects, len(preview.Content.Objects))
	if c.idle == nil {
		c.idle = preview.Idle
	}
	maps.DeleteFunc(c.idle, func(rule, _ string) bool { return preview.Idle[rule] == "" })
	for rule, warning := range c.idle {
		if len(preview.Idle[rule]) > len(warning) { // Only the clusters that an override is for are sent its name.
			c.idle[rule] = preview.Idle[rule]
		}
	}
}

func (c *Charts) noteUnknown(objects []Unknown) {
	for _, object := range objects {
		if i := slices.IndexFunc(c.Approximation.Unknown, func(known Unknown) bool { return known.ObjectReference == object.ObjectReference }); i >= 0 {
			addOnce(&c.Approximation.Unknown[i].Fields, object.Fields...)
		} else {
			c.Approximation.Unknown = append(c.Approximation.Unknown, object)
		}
	}
}

// preview renders the sides that are charts, at the same time and for the same occasion, so that only their
// inputs make them differ. It returns false if either has no preview. cluster is empty if none is known to get after.
func (f *Fleet) preview(ctx context.Context, cluster string, before, after content.Content) (was, will charts.Preview, ok bool) {
	was, will = charts.Preview{Content: before}, charts.Preview{Content: after}
	if before.Chart == nil && after.Chart == nil {
		return was, will, true
	}
	f.Charts.Approximation = cmp.Or(f.Charts.Approximation, &Approximation{})
	occasion := charts.Occasion{Cluster: cluster, IsUpgrade: !isEmpty(before), MayBeOther: !isEmpty(before) || f.Adopts}
	var errBefore, errAfter error
	var both sync.WaitGroup
	if before.Chart != nil {
		both.Go(func() { was, errBefore = f.Previewer.Preview(ctx, before, occasion) })
	}
	if f.isSerial {
		both.Wait()
	}
	if after.Chart != nil {
		if will, errAfter = f.Previewer.Preview(ctx, after, occasion); errAfter == nil {
			f.Charts.notePreview(will)
		}
	}
	both.Wait()

	fault, isFault := errors.AsType[*charts.Fault](cmp.Or(errAfter, errBefore))
	var warning error
	switch {
	case !isFault:
		f.err = cmp.Or(errAfter, errBefore)
		return was, will, f.err == nil
	case errAfter == nil:
		warning = fmt.Errorf("the earlier chart cannot be rendered without a cluster: %w", fault)
	case fault.IsCertain && cluster != "":
		warning = fmt.Errorf("the chart cannot be rendered for cluster %s: %w", cluster, fault)
		f.Charts.Fault = cmp.Or(f.Charts.Fault, warning)
	default:
		warning = fmt.Errorf("the chart cannot be rendered without a cluster, though it may be in one: %w", fault)
	}
	f.Charts.Unpreviewed = cmp.Or(f.Charts.Unpreviewed, warning)
	addOnce(&f.Charts.Warnings, "Some changes are not shown, since "+warning.Error())
	return was, will, false
}

func isEmpty(c content.Content) bool { return len(c.Objects) == 0 && c.Chart == nil }
