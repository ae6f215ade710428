// Package metrics reports the fleet to Prometheus. It counts from the caches at each
// scrape, so a series disappears with its object, and a restart loses nothing.
package metrics

import (
	"cmp"
	"context"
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
	started := prometheus.NewDesc("slipway_release_in_flight_since_seconds", "When the attempt began, of a release that is Progressing or RollingBack.", []string{"tenant", "placement"}, nil)
	verdicts := prometheus.NewDesc("slipway_placement_clusters", "How many clusters give each verdict. One that has yet to answer is Progressing.", []string{"tenant", "placement", "verdict"}, nil)
	fetched := prometheus.NewDesc("slipway_source_ready", "Whether the Source is Ready, with the reason.", []string{"tenant", "source", "reason"}, nil)

	ctx, cancel := context.WithTimeout(context.Background(), readTimeout)
	defer cancel()
	var clusters v1alpha1.MemberClusterList
	var placements v1alpha1.PlacementList
	var releases v1alpha1.ReleaseList
	var works v1alpha1.WorkList
	var sources v1alpha1.SourceList
	for _, list := range []client.ObjectList{&clusters, &placements, &releases, &works, &sources} {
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
	inFlight := map[client.ObjectKey]int64{}
	for i := range releases.Items {
		if release := &releases.Items[i]; release.Status.Phase.InFlight() && release.Status.StartTime != nil {
			inFlight[client.ObjectKeyFromObject(release)] = release.Status.StartTime.Unix()
		}
	}
	type workVerdict struct {
		work    string
		verdict v1alpha1.Verdict
	}
	counts := map[workVerdict]int64{}
	for i := range works.Items {
		counts[workVerdict{works.Items[i].Name, cmp.Or(works.Items[i].CurrentVerdict(), v1alpha1.VerdictProgressing)}]++
	}
	for i := range placements.Items {
		placement := &placements.Items[i]
		tenant, name, status := placement.Namespace, placement.Name, placement.Status
		gauge(ready, oneIf(status.Ready().Status == "True"), tenant, name, string(status.Phase), status.Ready().Reason)
		if since, ok := inFlight[client.ObjectKey{Namespace: tenant, Name: v1alpha1.ReleaseName(name, status.LatestRelease)}]; ok {
			gauge(started, since, tenant, name)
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
