// Package link makes the addresses of the dashboard's pages, for Events, the webhook and commit statuses. They are a public contract.
package link

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
)

// Dashboard is the address of a shared dashboard, as browsers send it in the header Origin. If it is empty, so is every link.
type Dashboard string

// Parse accepts HTTPS, and for a loopback host also HTTP.
func Parse(text string) (Dashboard, error) {
	address, err := url.Parse(text)
	switch {
	case err != nil || address.Hostname() == "" || address.Scheme != "https" && address.Scheme != "http":
		return "", errors.New("must be an address such as https://slipway.example.com")
	case address.Scheme == "http" && !IsLoopback(address.Hostname()):
		return "", errors.New("must begin with https://, unless its host is localhost")
	case address.User != nil || strings.Trim(address.Path, "/")+address.RawQuery+address.Fragment != "":
		return "", errors.New("must have only a host and a port, since the dashboard needs a host name of its own")
	}
	defaultPort := map[string]string{"https": ":443", "http": ":80"}[address.Scheme]
	return Dashboard(address.Scheme + "://" + strings.TrimSuffix(strings.ToLower(address.Host), defaultPort)), nil
}

// IsLoopback reports whether a host name always means this machine.
func IsLoopback(host string) bool {
	return slices.Contains([]string{"127.0.0.1", "localhost", "::1"}, host)
}

// Page is a tenant, one of its Placements, or one of that Placement's releases.
type Page struct {
	Tenant, Placement string
	Release           int64
	// Stage and Cluster are what the page scrolls to. A stage needs a release.
	Stage, Cluster string
}

// To returns the address of a page.
func (d Dashboard) To(page Page) string {
	if d == "" {
		return ""
	}
	address := string(d) + "/#/tenants/" + page.Tenant
	if page.Placement != "" {
		address += "/placements/" + page.Placement
	}
	if page.Release != 0 {
		address += fmt.Sprint("/releases/", page.Release)
	}
	if page.Stage != "" {
		address += "/stages/" + page.Stage
	}
	if page.Cluster != "" {
		address += "?cluster=" + page.Cluster
	}
	return address
}
