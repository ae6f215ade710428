package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/placement/report"
)

// overviewPage is the placements of one tenant, or of all that the user may see. It reads no Work, so it is as quick for any size of fleet.
type overviewPage struct {
	Tenants    []tenantSummary `json:"tenants"`
	Placements []overviewRow   `json:"placements"`
}

type tenantSummary struct {
	Name    string          `json:"name"`
	Freezes []report.Freeze `json:"freezes,omitempty"`
	Sources []report.Source `json:"sources,omitempty"`
}

type overviewRow struct {
	summary
	Pipeline []pipelineStage `json:"pipeline,omitempty"`
}

func (s *server) overviewPage(r request) (any, error) {
	tenants, err := s.tenantsOf(r)
	if err != nil {
		return nil, err
	}
	details, cancel := forDetails(r)
	defer cancel()
	page := overviewPage{Tenants: []tenantSummary{}, Placements: []overviewRow{}}
	for _, tenant := range tenants {
		if err := page.add(details, r.user.Objects, tenant); err != nil {
			return nil, err
		}
	}
	slices.SortFunc(page.Placements, func(a, b overviewRow) int { return mostUrgentFirst(a.summary, b.summary) })
	return page, nil
}

// tenantsOf returns the tenant in the path, or else all whose Placements the user may list. It waits until those are known.
func (s *server) tenantsOf(r request) (visible []string, _ error) {
	list := func(ctx context.Context, tenant string) error {
		return r.user.Objects.List(ctx, &v1alpha1.PlacementList{}, client.InNamespace(tenant))
	}
	if tenant := r.key().Namespace; tenant != "" || s.OnlyTenant {
		tenant = cmp.Or(tenant, s.Tenant)
		return []string{tenant}, list(r.Context(), tenant)
	}
	var all v1alpha1.TenantList
	var names []string
	if err := s.tenants(r.user).List(r.Context(), &all); apierrors.IsForbidden(err) {
		names = append(names, s.Tenant)
	} else if err != nil {
		return nil, fmt.Errorf("listing Tenants: %w", err)
	}
	atOnce, cancel := context.WithTimeout(r.Context(), 0)
	defer cancel()
	for _, tenant := range all.Items {
		names = append(names, tenant.Name)
		_ = list(atOnce, tenant.Name) // This only starts all the watches together.
	}
	for _, name := range names {
		if err := list(r.Context(), name); err == nil {
			visible = append(visible, name)
		} else if !apierrors.IsForbidden(err) {
			return nil, err
		}
	}
	return visible, nil
}

// add leaves out the details that are hidden from the user, or still loading.
func (p *overviewPage) add(details context.Context, hub client.Reader, tenant string) error {
	all, releasesErr := report.ReadAll(details, hub, tenant, false)
	freezes, freezesErr := report.ReadFreezes(details, hub, tenant, time.Now())
	sources, sourcesErr := report.ReadSources(details, hub, tenant)
	if all == nil {
		return releasesErr
	}
	p.Tenants = append(p.Tenants, tenantSummary{tenant, freezes.Describe(), sources})
	for _, snapshot := range all.Snapshots {
		p.Placements = append(p.Placements, overviewRow{summarise(snapshot), pipelineOf(snapshot, time.Now())})
	}
	return errors.Join(slices.DeleteFunc([]error{releasesErr, freezesErr, sourcesErr}, func(err error) bool { return isLoading(err) || report.IsHidden(err) })...)
}
