// Package metrics reports the fleet to Prometheus. It counts from the caches at each
// scrape, so a series disappears with its object, and a restart loses nothing.
package metrics

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
)

const readTimeout = 5 * time.Second

// New makes a collector, which reports nothing until the cache is ready.
func New(cache client.Reader, ready func() bool) prometheus.Collector {
	return prometheus.CollectorFunc(func(out chan<- prometheus.Metric) {
		if ready() {
			collect(cache, out)
		}
	})
}

func collect(cache client.Reader, out chan<- prometheus.Metric) {
	reachable := prometheus.NewDesc("slipway_cluster_reachable", "Whether the cluster's agent holds its Lease.", []string{"cluster"}, nil)
	ready := prometheus.NewDesc("slipway_placement_ready", "Whether the Placement is Ready, with the reason, and the phase of its latest release.", []string{"tenant", "placement", "phase", "reason"}, nil)
	started := prometheus.NewDesc("slipway_release_in_flight_since_seconds", "When the attempt began, of the oldest release in flight that waits for neither its turn, a window nor a Freeze.", []string{"tenant", "placement"}, nil)
	state := prometheus.NewDesc("slipway_release_state", "1 for each release that is in flight, or is Halted and not replaced yet.", []string{"tenant", "placement", "release", "phase", "reason"}, nil)
	verdicts := prometheus.NewDesc("slipway_placement_clusters", "How many clusters give each verdict. One that has yet to answer is Progressing.", []string{"tenant", "placement", "verdict"}, nil)
	fetched := prometheus.NewDesc("slipway_source_ready", "Whether the Source is Ready, with the reason.", []string{"tenant", "source", "reason"}, nil)

	ctx, cancel := context.WithTimeout(context.Background(), readTimeout)
	defer cancel()
	var clusters v1alpha1.MemberClusterList
	var placements v1alpha1.PlacementList
	var releases v1alpha1.ReleaseList
	var sources v1alpha1.SourceList
	for _, list := range []client.ObjectList{&clusters, &placements, &releases, &sources} {
		if err := cache.List(ctx, list, client.UnsafeDisableDeepCopy); err != nil {
			out <- prometheus.NewInvalidMetric(ready, err)
			return
		}
	}
	gauge := func(description *prometheus.Desc, value int64, labels ...string) {
		out <- prometheus.MustNewConstMetric(description, prometheus.GaugeValue, float64(value), labels...)
	}
	for i := range clusters.Items {
		gauge(reachable, oneIf(clusters.Items[i].Reachable()), clusters.Items[i].Name)
	}
	for i := range sources.Items {
		source := &sources.Items[i]
		gauge(fetched, oneIf(source.Status.Ready().Status == "True"), source.Namespace, source.Name, source.Status.Ready().Reason)
	}
	slices.SortFunc(releases.Items, func(a, b v1alpha1.Release) int { return cmp.Compare(a.Spec.Number, b.Spec.Number) })
	releasesOf := map[client.ObjectKey][]*v1alpha1.Release{}
	for i := range releases.Items {
		if name, ok := releases.Items[i].PlacementName(); ok {
			key := client.ObjectKey{Namespace: releases.Items[i].Namespace, Name: name}
			releasesOf[key] = append(releasesOf[key], &releases.Items[i])
		}
	}
	type workVerdict struct {
		work    string
		verdict v1alpha1.Verdict
	}
	counts := map[workVerdict]int64{}
	for i := range clusters.Items {
		// One list of all Works would be a copy of most of the hub's memory.
		var works v1alpha1.WorkList
		if err := cache.List(ctx, &works, client.InNamespace(v1alpha1.MemberNamespace(clusters.Items[i].Name)), client.UnsafeDisableDeepCopy); err != nil {
			out <- prometheus.NewInvalidMetric(verdicts, err)
			return
		}
		for j := range works.Items {
			counts[workVerdict{works.Items[j].Name, cmp.Or(works.Items[j].CurrentVerdict(), v1alpha1.VerdictProgressing)}]++
		}
	}
	for i := range placements.Items {
		placement := &placements.Items[i]
		tenant, name, status := placement.Namespace, placement.Name, placement.Status
		gauge(ready, oneIf(status.Ready().Status == "True"), tenant, name, string(status.Phase), status.Ready().Reason)
		open := unfinished(releasesOf[client.ObjectKeyFromObject(placement)])
		for _, release := range open {
			gauge(state, 1, tenant, name, strconv.FormatInt(release.Spec.Number, 10), string(release.Status.Phase), release.Status.Ready().Reason)
		}
		if oldest := slices.IndexFunc(open, isUnderWay); oldest >= 0 {
			gauge(started, open[oldest].Status.StartTime.Unix(), tenant, name)
		}
		for _, verdict := range []v1alpha1.Verdict{v1alpha1.VerdictProgressing, v1alpha1.VerdictHealthy, v1alpha1.VerdictFailed} {
			gauge(verdicts, counts[workVerdict{v1alpha1.WorkName(tenant, name), verdict}], tenant, name, string(verdict))
		}
	}
}

func oneIf(condition bool) int64 {
	if condition {
		return 1
	}
	return 0
}
