package main

import (
	"context"
	"fmt"
	"log"
	"net"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/chromedp/chromedp"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/slipway/slipway/internal/sandbox/folder"
	"github.com/slipway/slipway/internal/sandbox/sandboxtest"
	"github.com/slipway/slipway/internal/web/webtest"
)

const (
	dashboardClusters, dashboardPlacements, openPages = 1000, 100, 50
	// everywhere is how many of the placements are on all clusters. Each other one is on a tenth of them.
	everywhere = 10
	inRegion   = `{apiVersion: slipway.dev/v1alpha1, kind: Placement, spec: {policy: {affinity: {clusterAffinity: {requiredDuringSchedulingIgnoredDuringExecution:
  {clusterSelectorTerms: [{labelSelector: {matchLabels: {region: "%d"}}}]}}}}}}`
)

// dashboardPage is one kind of page: its address, and what is on the screen once it is useful.
type dashboardPage struct{ name, path, useful string }

func dashboardPages() []dashboardPage {
	return []dashboardPage{
		{"all placements", "tenants", ".summary"},
		{"a placement on 1,000 clusters", "tenants/slipway/placements/app-0", ".stage"},
		{"a release", "tenants/slipway/placements/app-0/releases/1", ".stage"},
		{"the grid", "tenants/slipway/clusters", ".grid td"},
		{"a cluster", "clusters/cluster-0500", ".cluster"},
	}
}

// sharedDashboard is one replica, to which anyone can sign in as a viewer.
type sharedDashboard struct {
	*fleet
	issuer  *webtest.Issuer
	address string
	pid     int
}

func (b *bench) dashboard(ctx context.Context) {
	chromium, issuer := mustGet(webtest.FindChromium()), mustGet(webtest.StartIssuer("127.0.0.1"))
	defer issuer.Close()
	b.onFleet(ctx, sandboxtest.Options{Members: []string{"unused"}}, func(f *fleet) {
		withStandIns(ctx, f, dashboardClusters, defaultLease, func(ctx context.Context, _ *standIns) {
			changing := fillFleet(ctx, f)
			listener := mustGet(net.Listen("tcp", "127.0.0.1:0"))
			must(listener.Close())
			d := sharedDashboard{fleet: f, issuer: issuer, address: listener.Addr().String()}
			f.file("clientSecret", webtest.ClientSecret)
			f.file("ca.crt", string(issuer.Authority))
			f.withProcess(ctx, func(ctx context.Context, pid int) {
				d.pid = pid
				pollUntil(ctx, "the dashboard", func() bool { return d.visitor().Get(ctx, "/").Status == http.StatusOK })
				for _, page := range dashboardPages() {
					b.firstScreen(ctx, d, chromium, page)
				}
				b.openPages(ctx, d, changing)
			}, f.program, "dashboard", "--kubeconfig", f.Kubeconfig(), "--address", d.address, "--url", "http://"+d.address, "--access", "Impersonate",
				"--oidc-issuer", issuer.URL, "--oidc-client-id", webtest.ClientID, "--oidc-dir", f.scratch)
		})
	})
}

// fillFleet returns the payload of app-0, which is on every cluster.
func fillFleet(ctx context.Context, f *fleet) *payload {
	for _, role := range []string{"slipway:viewer", "slipway:fleet-viewer"} {
		must(f.hub.Create(ctx, &rbacv1.ClusterRoleBinding{
			ObjectMeta: metav1.ObjectMeta{GenerateName: "bench-"}, RoleRef: rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "ClusterRole", Name: role},
			Subjects: []rbacv1.Subject{{APIGroup: rbacv1.GroupName, Kind: rbacv1.GroupKind, Name: "system:authenticated"}},
		}))
	}
	first := newPayload("app-0", objectsEach)
	for i := 1; i < dashboardPlacements; i++ {
		placement := defaultStrategy
		if i >= everywhere {
			placement = fmt.Sprintf(inRegion, i%10)
		}
		newPayload(fmt.Sprint("app-", i), objectsEach).submit(ctx, f, placement)
	}
	releaseToAll(ctx, f, defaultStrategy, first)
	return first
}

func (d sharedDashboard) visitor() *webtest.Visitor {
	return webtest.NewVisitor("http://"+d.address, d.address)
}

// firstScreen follows a link as someone who is not signed in yet, so that no watch of theirs is running and no file is cached.
func (b *bench) firstScreen(ctx context.Context, d sharedDashboard, chromium string, page dashboardPage) {
	var times []time.Duration
	for range 3 {
		browser, stop := webtest.Launch(ctx, chromium)
		must(chromedp.Do(browser, chromedp.EmulateViewport(webtest.Wide, 800)))
		times = append(times, d.timed(ctx, "The first screen of "+page.name, func() {
			mustGet(chromedp.Run(browser, chromedp.Evaluate[bool](fmt.Sprintf("location.assign('http://%s/#/%s'), true", d.address, page.fragment()))))
			for isUseful := false; !isUseful; must(sleep(ctx, 10*time.Millisecond)) {
				isUseful, _ = chromedp.Run(browser, chromedp.Evaluate[bool](fmt.Sprintf("document.querySelector(%q)?.offsetHeight > 0", page.useful))) // It fails during a redirect.
			}
		}))
		stop()
	}
	b.atMost("Dashboard, first screen of "+page.name, median(times).Seconds(), 1, "%.2f s", spread(times))
}

func (p dashboardPage) fragment() string {
	if p.path == "tenants" {
		return ""
	}
	return p.path
}

// openPages has 50 people keep the five kinds of page open, at rest and during a release to every cluster.
func (b *bench) openPages(ctx context.Context, d sharedDashboard, changing *payload) {
	const rest = 40 * time.Second
	// cost is in seconds of the API server's and of the dashboard's processor time.
	type cost struct{ took, server, dashboard float64 }
	measure := func(work func()) cost {
		waitUntilIdle(ctx)
		server, dashboard, began := d.usage(folder.APIServer, d.hub), usageOf(d.pid), time.Now()
		work()
		return cost{time.Since(began).Seconds(), d.usage(folder.APIServer, d.hub).cpu - server.cpu, usageOf(d.pid).cpu - dashboard.cpu}
	}
	wait := func() { must(sleep(ctx, rest)) }
	release := func() {
		changing.change(1)
		releaseToAll(ctx, d.fleet, defaultStrategy, changing)
	}
	must(sleep(ctx, 90*time.Second)) // The watches of the earlier pages end.
	restAlone, releaseAlone := measure(wait), measure(release)

	pages := dashboardPages()
	var mu sync.Mutex
	var loaded int
	sizes := make([][]int, len(pages))
	follow := func(ctx context.Context) {
		var open sync.WaitGroup
		for i := range openPages {
			open.Go(func() {
				d.follow(ctx, fmt.Sprint("viewer-", i), pages[i%len(pages)].path, func(isFirst bool, size int) {
					mu.Lock()
					defer mu.Unlock()
					if sizes[i%len(pages)] = append(sizes[i%len(pages)], size); isFirst {
						loaded++
					}
				})
			})
		}
		open.Wait()
	}
	alongside(ctx, follow, func(ctx context.Context) {
		pollUntil(ctx, "the pages", func() bool { mu.Lock(); defer mu.Unlock(); return loaded == openPages })
		atRest := measure(wait)
		mu.Lock()
		clear(sizes)
		mu.Unlock()
		releasing := measure(release)
		b.note("Cores at rest, with 50 open pages", "the API server %.2f (%.2f with none), the dashboard %.2f", atRest.server/atRest.took, restAlone.server/restAlone.took, atRest.dashboard/atRest.took)
		b.note("A release to 1,000 clusters, with 50 open pages", "%.1f s (%.1f with none); processor seconds: the API server %.1f (%.1f), the dashboard %.1f",
			releasing.took, releaseAlone.took, releasing.server, releaseAlone.server, releasing.dashboard)
		b.note("The dashboard's memory, with 50 open pages", "%.0f MiB; peak %.0f", usageOf(d.pid).resident, usageOf(d.pid).peak)
	})
	for i, page := range pages {
		if len(sizes[i]) > 0 {
			b.note("Bytes for an update of "+page.name, "%d, at most %d; %d updates for each page in that release", median(sizes[i]), slices.Max(sizes[i]), len(sizes[i])*len(pages)/openPages)
		}
	}
}

// follow asks as an open page does until ctx ends, and calls got with the compressed size of each version.
func (d sharedDashboard) follow(ctx context.Context, user, path string, got func(isFirst bool, size int)) {
	v, version := d.visitor(), ""
	v.SignIn(ctx, d.issuer, webtest.Person(user)) // If this fails, the page is refused.
	for ctx.Err() == nil {
		switch answer := v.Get(ctx, "/api/"+path+"?after="+version); answer.Status {
		case http.StatusOK:
			got(version == "", answer.Size)
			version = answer.Header.Get("Slipway-Version")
			pause, _ := time.ParseDuration(answer.Header.Get("Slipway-Pause") + "ms") // Without one it is 0.
			_ = sleep(ctx, pause)
		case http.StatusNoContent:
		default:
			if sleep(ctx, 2*time.Second) == nil {
				log.Printf("A page was refused: %d %s", answer.Status, answer.Text)
			}
		}
	}
}
