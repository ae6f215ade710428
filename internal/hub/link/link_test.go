package link_test

import (
	"testing"

	"github.com/slipway/slipway/internal/hub/link"
	"github.com/slipway/slipway/internal/verify"
)

func TestAnAddressBecomesWhatABrowserSends(t *testing.T) {
	for text, want := range map[string]link.Dashboard{
		"https://Slipway.Example.com:443/": "https://slipway.example.com",
		"https://slipway.example.com:8443": "https://slipway.example.com:8443",
		"http://localhost:8080":            "http://localhost:8080",
		"http://slipway.example.com":       "",
		"https://example.com/slipway":      "",
		"https://me:secret@example.com":    "",
		"slipway.example.com":              "",
		"":                                 "",
	} {
		if got, err := link.Parse(text); got != want || (err != nil) != (want == "") {
			t.Errorf("%q gives %q and %v, want %q", text, got, err, want)
		}
	}
}

func TestLinksLast(t *testing.T) {
	const dashboard, shop = link.Dashboard("https://example.com"), "https://example.com/#/tenants/team/placements/shop"
	for want, page := range map[string]link.Page{
		"https://example.com/#/tenants/team":   {Tenant: "team"},
		shop + "?cluster=eu":                   {Tenant: "team", Placement: "shop", Cluster: "eu"},
		shop + "/releases/7/stages/production": {Tenant: "team", Placement: "shop", Release: 7, Stage: "production"},
	} {
		verify.Equal(t, "the link", dashboard.To(page), want)
		verify.Equal(t, "the link without a dashboard", link.Dashboard("").To(page), "")
	}
}
