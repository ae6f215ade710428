package web_test

import (
	"fmt"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/placement"
	"github.com/slipway/slipway/internal/placement/change"
	"github.com/slipway/slipway/internal/verify"
	"github.com/slipway/slipway/internal/web/webtest"
)

// The names of those that have failed come last in the alphabet.
func testFailuresFirst(t *testing.T, b webtest.Tab) {
	h := serve(t, 62)
	apps := []app{h.newApp("warehouse-reservations").rollsBack(prod(40)), h.newApp("wishlist").rollsBack(prod(62)), h.newApp("shop"), h.newApp("search").pauses(prod(1), "errors", 25, 0.002)}
	for i := range 22 {
		apps = append(apps, h.newApp(fmt.Sprint("accounts-", i+10)).succeeds())
	}
	h.publish(apps...)
	h.open(b, "#/")
	b.Lists(".count", "2 Failed,1 Needs a person,1 In progress,22 Healthy")
	b.Lists(".summary:nth-child(-n+5) h2", "warehouse-reservations,wishlist,shop,search,accounts-10")
	b.Shows(".summary", "(0.31)", "#3 was rejected here")
	b.Shows(".summary:nth-child(3) .waiting", "#3 waits for approval")
	b.Inspect("placements")
	b.TabTo(".more")
	b.Press(kb.Enter)
	b.Has("document.activeElement.querySelector('h2').textContent", "accounts-29")
	b.Click(".count")
	b.Lists(".summary h2", "warehouse-reservations,wishlist")

	b.Go(tenantPage + "/clusters")
	b.Shows("#shown", "1–25 of 63")
	b.Has("[...document.querySelectorAll('.grid thead strong')].every((name) => name.scrollWidth <= name.parentNode.clientWidth && name.parentNode.title === name.textContent)", "true")
	b.Inspect("clusters")
	b.Click("#trouble")
	b.Lists(".grid thead strong", "warehouse-reservations,wishlist,shop,search")
	b.Lists(".grid tbody th a", "prod-0040,prod-0062,prod-0001")
	b.Inspect("clusters-trouble")
}

func testFailure(t *testing.T, b webtest.Tab) {
	h := serve(t, 8)
	cart := h.newApp("cart").is(v1alpha1.PhaseProgressing, v1alpha1.ReasonWaitingForCluster, "Stage production waits for "+prod(7))
	status := &cart.puts(prod(7), 3, v1alpha1.ReasonNotReady, "Deployment cart/web: Available: 0/2 (and 11 more)").Status
	status.UnhealthyCount, status.Unhealthy = 12, []v1alpha1.UnhealthyObject{
		{ObjectReference: v1alpha1.ObjectReference{Kind: "Deployment", Namespace: "cart", Name: "web"}, Reason: v1alpha1.ReasonNotReady},
		{ObjectReference: v1alpha1.ObjectReference{Kind: "Service", Namespace: "cart", Name: "db"}, Reason: v1alpha1.ReasonApplyRefused, Message: "the port is taken"},
	}
	h.publish(h.newApp("shop").rollsBack(prod(7)), cart, h.newApp("accounts").succeeds())
	h.open(b, shopPage)
	b.Shows(".stage:last-child .cluster.failed", prod(7), "Failed, rolled back", failure)
	b.Counts(".failed .plot circle", 3)
	b.Shows(".history", failure)
	b.Inspect("placement-failed")
	b.Confirms("[data-verb=retry]", "Retry release 3 (1.3) of shop?")
	b.Confirms(".history [data-verb=rollback]", "Roll shop back from release 2 (1.2) to release 1 (1.1)?")

	b.Click(".history th a")
	b.Shows(".failure", "It failed on "+prod(7), failure)
	b.Counts(".failure .plot circle", 3)
	b.Inspect("release")
	b.Click(".failure a")
	b.Lists(".cluster a.name", "slipway/shop,slipway/cart,slipway/accounts")
	b.Shows(".unhealthy", "Deployment cart/web", "Service cart/db ApplyRefused: the port is taken", "and 10 more")
	b.Inspect("cluster")

	b.Go(shopPage + "/releases/9")
	b.Shows("main", "The hub keeps no release 9 of shop")
}

func testPhone(t *testing.T, b webtest.Tab) {
	h := serve(t, 62)
	h.publish(h.newApp("shop"))
	h.edit(func() {
		h.diff.Groups = []change.Group{{Unchanged: 4}}
		for i := range 12 {
			h.diff.Groups[0].Objects = append(h.diff.Groups[0].Objects, change.Object{
				ObjectReference: v1alpha1.ObjectReference{Kind: "Deployment", Namespace: "shop", Name: fmt.Sprint("web-", i)}, Action: change.Change,
				Diff: "@@ -1,2 +1,2 @@\n containers:\n-  image: example.com/web:1.2\n+  image: example.com/web:1.3\n",
			})
		}
	})
	b.Resize(webtest.Narrow)
	h.open(b, shopPage+"?cluster="+prod(50))
	b.Sees(".cluster.chosen[data-cluster=prod-0050]")

	b.Go(shopPage + "/releases/3/stages/production")
	b.Sees("[data-verb=approve]")
	b.Click("[data-verb=approve]")
	b.Shows("dialog[open] .added", "example.com/web:1.3")
	b.Sees("#yes")
	b.Inspect("approve")
	b.Click("#yes")
	b.Shows("#toast", "the hub has accepted it")
	verify.Equal(t, "the verb", h.given()[0].Verb, placement.VerbApprove)
}

func testLargeFleet(t *testing.T, b webtest.Tab) {
	h := serve(t, 999)
	h.clusters[9].Status.Observation = saying(v1alpha1.ReasonClusterUnreachable, "The agent last renewed its Lease at noon")
	shop := h.newApp("shop")
	for i := 1; i < 750; i++ {
		if i <= 500 {
			shop.puts(prod(i), 3, v1alpha1.ReasonHealthy, "5 objects in place and healthy")
		} else {
			shop.pauses(prod(i), "errors", 25, 0.002, 0.003, 0.001*float64(i%7), 0.002)
		}
	}
	shop.Latest().Status.Stages[1].Healthy = 499
	shop.puts(prod(737), 3, v1alpha1.ReasonApplyRefused, "Service shop/web: admission policy denied the request")
	h.publish(h.newApp("cart"), h.newApp("search").succeeds(), shop)

	h.open(b, tenantPage+"/clusters")
	b.Shows("#shown", "1–25 of 1,000")
	b.Counts(".grid tbody tr", 25)
	b.TabTo("#trouble")
	b.Press(" ")
	b.Shows("#shown", "of 250")
	b.Lists(".grid tbody tr:nth-child(-n+2) th a", "prod-0737,prod-0009")
	b.Search("0737")
	b.Counts(".grid tbody tr", 1)
	b.Shows(".grid tbody", "Failed")

	h.publish(shop) // Typing goes on undisturbed.
	b.Counts(".grid thead a", 1)
	b.Has("[document.activeElement.id, document.activeElement.value]", "filter,0737")

	b.Click(".grid thead a")
	b.Counts(".map rect", 999)
	b.Shows(".stage:last-child .cluster", prod(737))
	b.Counts(".cluster", 5)
	b.Inspect("placement-large")
	b.Search("0999")
	b.Shows(".stage:last-child .cluster", prod(999))
}
