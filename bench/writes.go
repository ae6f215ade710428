package main

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"
	"k8s.io/client-go/discovery"

	"github.com/slipway/slipway/internal/sandbox"
	"github.com/slipway/slipway/internal/sandbox/sandboxtest"
)

// writes counts, by resource, the requests that asked for a change: refused ones and dry runs too.
type writes map[string]int

func (w writes) total() (sum int) {
	for _, count := range w {
		sum += count
	}
	return sum
}

func (w writes) String() string {
	var parts []string
	for _, resource := range slices.Sorted(maps.Keys(w)) {
		parts = append(parts, fmt.Sprintf("%s %d", resource, w[resource]))
	}
	return strings.Join(parts, ", ")
}

// tally is the start of a count on some clusters.
type tally struct {
	fleet    *fleet
	clusters []cluster
	since    time.Time
	events   int
}

func (f *fleet) startTally(ctx context.Context, clusters ...cluster) (tally, error) {
	events, err := eventWrites(ctx, clusters)
	return tally{f, clusters, time.Now(), events}, err
}

// writes are those of Slipway and its user since the start, and anyone's Events. Leases are left out.
func (t tally) writes(ctx context.Context) (writes, error) {
	counted, err := t.audited(func(write sandboxtest.Write) bool {
		return write.User == sandbox.AdminUser || strings.HasPrefix(write.User, "system:serviceaccount:slipway-")
	})
	if err != nil {
		return nil, err
	}
	events, err := eventWrites(ctx, t.clusters)
	if events > t.events {
		counted["events"] = events - t.events
	}
	return counted, err
}

// audited counts from the audit logs, which have neither Events nor Leases.
func (t tally) audited(counts func(sandboxtest.Write) bool) (writes, error) {
	counted := writes{}
	for _, c := range t.clusters {
		logged, err := t.fleet.Writes(c.name)
		if err != nil {
			return nil, err
		}
		if len(logged) == 0 || logged[0].Time.After(t.since) {
			return nil, fmt.Errorf("the audit log of %s has lost the start of the count", c.name)
		}
		for _, write := range logged {
			if !write.Time.Before(t.since) && counts(write) {
				counted[write.Resource]++
			}
		}
	}
	return counted, nil
}

// eventWrites reads the API servers' own counters.
func eventWrites(ctx context.Context, clusters []cluster) (total int, err error) {
	for _, c := range clusters {
		paths, err := discovery.NewDiscoveryClientForConfig(c.config)
		if err != nil {
			return 0, fmt.Errorf("connecting to %s: %w", c.name, err)
		}
		text, err := paths.RESTClient().Get().AbsPath("/metrics").DoRaw(ctx)
		if err != nil {
			return 0, fmt.Errorf("reading the metrics of %s: %w", c.name, err)
		}
		parser := expfmt.NewTextParser(model.UTF8Validation)
		families, err := parser.TextToMetricFamilies(bytes.NewReader(text))
		requests := families["apiserver_request_total"].GetMetric()
		if err != nil || len(requests) == 0 {
			return 0, fmt.Errorf("the metrics of %s have no count of requests: %w", c.name, err)
		}
		for _, metric := range requests {
			labels := map[string]string{}
			for _, label := range metric.GetLabel() {
				labels[label.GetName()] = label.GetValue()
			}
			if labels["resource"] == "events" && !slices.Contains([]string{"GET", "LIST", "WATCH"}, labels["verb"]) {
				total += int(metric.GetCounter().GetValue())
			}
		}
	}
	return total, nil
}
