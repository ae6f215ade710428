//go:build cluster

package cluster_test

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/slipway/slipway/internal/hub/announce/plan"
)

func (s *site) notified(t *testing.T) {
	var want []string
	for i, end := range []plan.Type{plan.Succeeded, plan.Succeeded, plan.RolledBack, plan.Succeeded, plan.RolledBack, plan.Succeeded} {
		want = append(want, fmt.Sprintf("v%d Started", i+1), fmt.Sprintf("v%d %s", i+1, end))
	}
	eventually(t, func() error {
		s.receiver.mu.Lock()
		defer s.receiver.mu.Unlock()
		var got, soaks []string
		for _, moment := range s.receiver.moments {
			if page := fmt.Sprint(dashboardURL, "/#/tenants/slipway/placements/shop/releases/", moment.Release); !strings.HasPrefix(moment.URL, page) {
				t.Fatalf("a notification links to %q, want %s", moment.URL, page)
			}
			if moment.Type != plan.Waiting {
				got = append(got, fmt.Sprint(moment.Revision, " ", moment.Type))
			} else if moment.Reason == "Soaking" && moment.Stage == "production" {
				soaks = append(soaks, moment.Revision)
			}
		}
		if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(want))) || len(soaks) == 0 {
			return fmt.Errorf("the webhook received %q and the soaks of %q, want %q and soaks", got, soaks, want)
		}
		return nil
	})
	events := hubKubectl(t, "events", "--namespace=slipway", "--for=placement/shop", "--types=Warning")
	if strings.Count(events, "RolledBack") != 2 {
		t.Errorf("want two Events of a rollback, got:\n%s", events)
	}
}

// alertsHaveMetrics relies on Prometheus, which does not start with rules that it cannot read.
func (s *site) alertsHaveMetrics(t *testing.T) {
	rules, err := os.ReadFile("deploy/alerts.yaml")
	must(t, err)
	expressions := regexp.MustCompile(`(slipway|leader_election)_\w+`).FindAllString(string(rules), -1)
	for _, expression := range append(expressions,
		`slipway_placement_ready{phase="RolledBack"} == 0`,
		`slipway_placement_clusters{placement="shop",verdict="Healthy"} == 1`,
		`slipway_webhook_deliveries_total{result="delivered"} > 0`,
		`leader_election_master_status{name="slipway-hub"} == 1`,
		`leader_election_master_status{name="slipway-agent"} == 1`,
		`up{part="gateway"} == 1`,
	) {
		eventually(t, func() error {
			if series, err := s.query("count_over_time((" + expression + ")[1h:1s])"); err != nil || series > 0 {
				return err
			}
			return fmt.Errorf("there has never been a series of %s", expression)
		})
	}
}
