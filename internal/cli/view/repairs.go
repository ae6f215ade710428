package view

import (
	"io"
	"slices"
	"time"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/placement/report"
)

// repairs prints the most recent repairs of drift in all the clusters, newest first.
func repairs(out io.Writer, clusters []report.Cluster) {
	type located struct {
		v1alpha1.Repair
		cluster string
	}
	var all []located
	for _, cluster := range clusters {
		for _, repair := range cluster.Repairs {
			all = append(all, located{repair, cluster.Name})
		}
	}
	if len(all) == 0 {
		return
	}
	slices.SortStableFunc(all, func(a, b located) int { return b.Time.Compare(a.Time.Time) })
	Printf(out, "\nRepaired drift:\n")
	for _, repair := range all[:min(len(all), v1alpha1.MaxRepairs)] {
		Linef(out, "  %s (%s, %s)", repair.Drift(), repair.cluster, repair.Time.UTC().Format(time.RFC3339))
	}
	if unlisted := len(all) - v1alpha1.MaxRepairs; unlisted > 0 {
		Linef(out, "  %d more, which `-o json` lists", unlisted)
	}
}
