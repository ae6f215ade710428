package web

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/wiring"
	"github.com/slipway/slipway/internal/hub/stage"
	"github.com/slipway/slipway/internal/placement/report"
)

// The grid never reads all Works of a tenant: only those of its rows, or of a few placements that are not healthy.
const gridRows, maxTroubled = 25, 10

// gridPage is some of a tenant's clusters, with the state of each placement on them.
type gridPage struct {
	Placements []summary `json:"placements"`
	Rows       []gridRow `json:"rows"`
	// First is the index of the first row among the Found clusters that match the filters. All and Unreachable count the tenant's.
	First       int `json:"first"`
	Found       int `json:"found"`
	All         int `json:"all"`
	Unreachable int `json:"unreachable"`
	// Omitted counts the placements that are not healthy, and did not fit.
	Omitted int `json:"omitted,omitempty"`
}

type gridRow struct {
	Name      string `json:"name"`
	Reachable bool   `json:"reachable"`
	Drained   bool   `json:"drained,omitempty"`
	Labels    string `json:"labels"`
	// Cells follow the page's placements. One is zero where that is not placed.
	Cells []cell `json:"cells"`
}

type cell struct {
	State   report.State `json:"state,omitempty"`
	Release int64        `json:"release,omitempty"`
}

// grid is a tenant's objects, other than its Works.
type grid struct {
	*report.All
	hub       client.Reader
	tenant    *v1alpha1.Tenant
	schedules []v1alpha1.Schedule
}

func readGrid(ctx context.Context, hub client.Reader, tenant string) (g grid, err error) {
	var schedules v1alpha1.ScheduleList
	if g.All, err = report.ReadAll(ctx, hub, tenant, false); err != nil {
		return g, err
	}
	if err := hub.List(ctx, &schedules, client.InNamespace(tenant)); err != nil {
		return g, fmt.Errorf("listing Schedules: %w", err)
	}
	g.hub, g.schedules = hub, schedules.Items
	g.tenant, err = wiring.Find[v1alpha1.Tenant](ctx, hub, client.ObjectKey{Name: tenant})
	return g, err
}

// gridOf takes the filters "clusters", "placements" and "trouble", and "first".
func gridOf(r request) (any, error) {
	var members v1alpha1.MemberClusterList
	if err := r.user.Objects.List(r.Context(), &members); err != nil {
		return nil, fmt.Errorf("seeing clusters needs the role slipway:fleet-viewer: %w", err)
	}
	g, err := readGrid(r.Context(), r.user.Objects, r.key().Namespace)
	if err != nil || g.tenant == nil {
		return nil, err
	}
	clusters, _ := stage.ClustersOf(g.tenant, members.Items) // Each Placement's message reports any error.
	page := gridPage{Placements: []summary{}, Rows: []gridRow{}, All: len(clusters)}
	var found []v1alpha1.MemberCluster
	for _, cluster := range clusters {
		if !cluster.Reachable() {
			page.Unreachable++
		}
		if matches(cluster.Name+" "+labelsOf(cluster), r.FormValue("clusters")) {
			found = append(found, *cluster)
		}
	}
	onlyTrouble := r.FormValue("trouble") != ""
	for _, snapshot := range g.Snapshots {
		if s := summarise(snapshot); matches(s.Name, r.FormValue("placements")) && (!onlyTrouble || s.Urgency > healthy) {
			page.Placements = append(page.Placements, s)
		}
	}
	slices.SortFunc(page.Placements, mostUrgentFirst)
	first, _ := strconv.Atoi(r.FormValue("first")) // Without one it is 0.
	if onlyTrouble {
		return page, page.fillWithTrouble(r.Context(), g, found, first)
	}
	return page, page.fill(r.Context(), g, found, first)
}

// pageOf returns the rows to show, and notes where they are.
func pageOf[T any](p *gridPage, found []T, first int) []T {
	p.Found, p.First = len(found), max(0, min(first, len(found)-1))/gridRows*gridRows
	return found[p.First:min(p.First+gridRows, len(found))]
}

func (p *gridPage) fill(ctx context.Context, g grid, found []v1alpha1.MemberCluster, first int) error {
	shown := pageOf(p, found, first)
	if len(shown) == 0 {
		return nil
	}
	names := make([]string, len(shown))
	for i := range shown {
		names[i] = shown[i].Name
	}
	onThese, err := labels.NewRequirement(v1alpha1.ClusterLabel, selection.In, names)
	if err != nil {
		return fmt.Errorf("selecting Works: %w", err)
	}
	_, ofTenant := report.Selectors(client.ObjectKey{Namespace: g.tenant.Name})
	works, err := g.works(ctx, ofTenant.Add(*onThese))
	p.Rows = g.rows(shown, p.Placements, works)
	return err
}

// fillWithTrouble keeps the clusters that are unreachable, or where a placement is failing or changing, or has failed. The worst come first.
func (p *gridPage) fillWithTrouble(ctx context.Context, g grid, found []v1alpha1.MemberCluster, first int) error {
	p.Omitted, p.Placements = max(0, len(p.Placements)-maxTroubled), p.Placements[:min(len(p.Placements), maxTroubled)]
	var works []v1alpha1.Work
	rejectedOn := map[string]bool{}
	for _, s := range p.Placements {
		_, ofPlacement := report.Selectors(client.ObjectKey{Namespace: s.Tenant, Name: s.Name})
		own, err := g.works(ctx, ofPlacement)
		if err != nil {
			return err
		}
		works = append(works, own...)
		for _, failure := range failuresOf(g.snapshot(s.Name)) {
			rejectedOn[failure.Cluster] = true
		}
	}
	rank := func(row gridRow) int {
		has := func(states ...report.State) bool {
			return slices.ContainsFunc(row.Cells, func(c cell) bool { return slices.Contains(states, c.State) })
		}
		return slices.Index([]bool{has(report.Failed) || rejectedOn[row.Name], !row.Reachable, has(report.Updating, report.RollingBack, report.Removing)}, true)
	}
	rows := slices.DeleteFunc(g.rows(found, p.Placements, works), func(row gridRow) bool { return rank(row) < 0 })
	slices.SortStableFunc(rows, func(a, b gridRow) int { return cmp.Compare(rank(a), rank(b)) })
	p.Rows = pageOf(p, rows, first)
	return nil
}

func (g grid) works(ctx context.Context, selector labels.Selector) ([]v1alpha1.Work, error) {
	var works v1alpha1.WorkList
	if err := g.hub.List(ctx, &works, &client.ListOptions{LabelSelector: selector}); err != nil {
		return nil, fmt.Errorf("listing Works: %w", err)
	}
	return works.Items, nil
}

func (g grid) snapshot(name string) *report.Snapshot {
	return g.Snapshots[slices.IndexFunc(g.Snapshots, func(s *report.Snapshot) bool { return s.Key.Name == name })]
}

func (g grid) rows(clusters []v1alpha1.MemberCluster, placements []summary, works []v1alpha1.Work) []gridRow {
	g.AddFleet(g.tenant, clusters, g.schedules, works)
	rows, byName := make([]gridRow, len(clusters)), map[string][]cell{}
	for i := range clusters {
		cluster := &clusters[i]
		rows[i] = gridRow{cluster.Name, cluster.Reachable(), cluster.Spec.Drain, labelsOf(cluster), make([]cell, len(placements))}
		byName[cluster.Name] = rows[i].Cells
	}
	for column, s := range placements {
		snapshot := g.snapshot(s.Name)
		for _, cluster := range snapshot.Describe().Clusters() {
			byName[cluster.Name][column] = cell{cluster.State, cluster.Release}
		}
		for _, failure := range failuresOf(snapshot) {
			if cells := byName[failure.Cluster]; cells != nil && cells[column].State == report.Healthy && cells[column].Release < failure.Release {
				cells[column].State = rolledBack
			}
		}
	}
	return rows
}

// rolledBack is the state of a cluster that is healthy again, after a release has failed on it.
const rolledBack report.State = "RolledBack"

// labelsOf leaves out Slipway's own.
func labelsOf(cluster *v1alpha1.MemberCluster) string {
	var pairs []string
	for key, value := range cluster.Labels {
		if !strings.HasPrefix(key, v1alpha1.Group+"/") {
			pairs = append(pairs, key+"="+value)
		}
	}
	slices.Sort(pairs)
	return strings.Join(pairs, " ")
}

// matches reports whether text has every word of a filter.
func matches(text, filter string) bool {
	return !slices.ContainsFunc(strings.Fields(strings.ToLower(filter)), func(word string) bool { return !strings.Contains(strings.ToLower(text), word) })
}
