package placement

import (
	"context"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/wiring"
	"github.com/slipway/slipway/internal/errkind"
	"github.com/slipway/slipway/internal/placement/report"
)

// Sources describes the tenant's Sources, in order of name.
func (c *Client) Sources(ctx context.Context) ([]report.Source, error) {
	sources, err := report.ReadSources(ctx, c.Hub, c.Tenant)
	if err == nil && len(sources) == 0 {
		err = c.checkTenantExists(ctx)
	}
	return sources, err
}

// Source describes a Source that must exist.
func (c *Client) Source(ctx context.Context, name string) (report.Source, error) {
	source, err := wiring.Find[v1alpha1.Source](ctx, c.Hub, c.key(name))
	switch {
	case err != nil:
		return report.Source{}, err
	case source == nil:
		return report.Source{}, errkind.BadInput.Errorf("tenant %s has no Source %q; `slipway sources` lists those it has", c.Tenant, name)
	}
	return report.DescribeSource(source), nil
}
