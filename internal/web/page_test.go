package web_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/placement"
	"github.com/slipway/slipway/internal/placement/change"
	"github.com/slipway/slipway/internal/verify"
)

const shopPage = "#/placements/shop"

// The tests share one browser, since starting it costs more than they do.
func TestInABrowser(t *testing.T) {
	browser := startBrowser(t)
	t.Run("the token leaves the address bar", func(t *testing.T) { testToken(browser, t) })
	t.Run("a release is followed live", func(t *testing.T) { testLive(browser, t) })
	t.Run("commands are given by keyboard", func(t *testing.T) { testCommands(browser, t) })
	t.Run("a slow answer closes no other question", func(t *testing.T) { testSlowAnswer(browser, t) })
	t.Run("a diff outlasts an outage", func(t *testing.T) { testDiffInAnOutage(browser, t) })
	t.Run("text stays text", func(t *testing.T) { testText(browser, t) })
	t.Run("each release of a queue has its own buttons", func(t *testing.T) { testQueue(browser, t) })
	t.Run("names and reasons stay text", func(t *testing.T) { testNamesAndReasons(browser, t) })
	t.Run("Sources and commits are shown as text", func(t *testing.T) { testSources(browser, t) })
	t.Run("a stage's analysis is shown and accepted", func(t *testing.T) { testStageAnalysis(browser, t) })
	t.Run("a thousand clusters", func(t *testing.T) { testLargeFleet(browser, t) })
}

func testToken(browser context.Context, t *testing.T) {
	h := serve(t, 2)
	b := tab{t, browser}
	b.do(chromedp.Navigate(h.url))
	b.shows("main", "Nothing is placed yet")
	b.has("location.hash", "#/")

	const isDark = "getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0] < 128"
	b.has(isDark, "false")
	b.tabTo("#theme")
	b.press(kb.Enter)
	b.do(chromedp.Reload())
	b.shows("main", "Nothing is placed yet")
	b.has(isDark, "true")
	b.has("performance.getEntriesByType('resource').every((entry) => entry.name.startsWith(location.origin) && !entry.name.includes(localStorage.token))", "true")

	b.has("localStorage.clear()", "undefined")
	b.do(chromedp.Reload())
	b.shows("#problem", "open the whole address")
}

func testLive(browser context.Context, t *testing.T) {
	h := serve(t, 2)
	h.publish(h.newApp("shop"))
	b := open(browser, t, h, shopPage)
	b.shows(".why", "slipway approve shop production --release 3")
	b.has("[...document.querySelectorAll('.stage')].sort((a, b) => a.offsetLeft - b.offsetLeft).map((stage) => stage.querySelector('h3').textContent)", "staging,production")

	h.publish(h.newApp("shop").pauses(prod(1), "errors", 25, 0.002, 0.004, 0.001, 0.008))
	card := fmt.Sprintf("[data-cluster=%s]", prod(1))
	b.shows(card+" .weight", "25%")
	b.has("[...document.querySelectorAll('.plot circle')].map((point) => Math.round(point.cy.baseVal.value))", "36,26,41,6")
	b.photograph("release")

	passed := h.newApp("shop")
	passed.puts(prod(1), 3, v1alpha1.ReasonHealthy, "all is well")
	h.publish(passed)
	b.shows(card, "all is well")
	b.do(chromedp.Reload())
	b.counts(card+" .plot circle", 4)

	h.publish()
	b.shows("main", "There is no placement shop")
}

func testCommands(browser context.Context, t *testing.T) {
	h := serve(t, 2)
	h.publish(h.newApp("shop"))
	b := open(browser, t, h, "#/")
	b.tabTo(".grid thead a")
	b.press(kb.ArrowDown + kb.ArrowDown + kb.Enter)
	b.shows(".cluster.chosen", prod(1))

	ask := func(verb placement.Verb, question string) {
		t.Helper()
		b.tabTo(fmt.Sprintf("[data-verb=%s]", verb))
		b.press(kb.Enter)
		b.shows("dialog[open]", question)
	}
	agree := func() {
		t.Helper()
		b.tabTo("#yes")
		b.press(kb.Enter)
		b.counts("dialog[open]", 0)
	}
	for _, key := range []string{kb.Escape, kb.Enter} { // Enter is on Cancel.
		ask(placement.VerbAbort, "Abort release 3 (1.3) of shop?")
		b.press(key)
		b.counts("dialog[open]", 0)
	}
	ask(placement.VerbApprove, "Approve stage production of release 3 (1.3) of shop?")
	b.photograph("confirm")
	agree()
	h.publish(h.newApp("shop").pauses(prod(1), "errors", 25))
	ask(placement.VerbPromote, "Rollout shop/web goes past step 3 of 5 on prod-0001")
	agree()
	ask(placement.VerbRollback, "Roll shop back from release 3 (1.3) to release 2 (1.2)?")
	agree()

	// The command stays that of the attempt that was asked about, and a refusal is shown.
	ask(placement.VerbAbort, "its clusters roll back at once to release 2")
	retried := h.newApp("shop")
	retried.Latest().Spec.Attempt, retried.Latest().Status.Attempt = 2, 2
	h.publish(retried)
	b.shows("main", "attempt 2")
	h.edit(func() { h.down = true })
	b.tabTo("#yes")
	b.press(kb.Enter)
	b.shows("dialog[open]", "connection refused")
	b.shows("#problem", "The hub does not answer")
	h.edit(func() { h.down = false })
	agree()

	seen := v1alpha1.ReleaseReference{Number: 3, UID: "shop-3", Attempt: 1}
	step := v1alpha1.PromotedStep{RolloutStep: v1alpha1.RolloutStep{Namespace: "shop", Name: "web", StepIndex: 2}, Stage: "production"}
	verify.Equal(t, "the commands", h.given(), []placement.Command{
		{Verb: placement.VerbApprove, Release: seen, Stage: "production"}, {Verb: placement.VerbPromote, Release: seen, Steps: []v1alpha1.PromotedStep{step}},
		{Verb: placement.VerbRollback, Release: seen, To: 2}, {Verb: placement.VerbAbort, Release: seen},
	}, cmpopts.IgnoreFields(placement.Command{}, "Seen"))
}

func testSlowAnswer(browser context.Context, t *testing.T) {
	h, slow := serve(t, 2), make(chan struct{})
	h.publish(h.newApp("cart"), h.newApp("shop"))
	h.edit(func() { h.slow = slow })
	b := open(browser, t, h, shopPage)
	click := func(selector string) { b.do(chromedp.Click(chromedp.CSS(selector))) }
	click("[data-verb=abort]")
	click("#yes")
	b.shows("dialog[open]", "It was sent")
	b.shows("#cancel", "Close")
	click("#cancel")
	b.shows("#toast", "Abort, for release 3 of shop: it was sent")

	b.has(`location.hash = "#/placements/cart"`, "#/placements/cart")
	b.shows("h1", "cart")
	click("[data-verb=abort]")
	close(slow)
	b.shows("#toast", "Abort, for release 3 of shop: the hub has accepted it")
	b.shows("dialog[open]", "Abort release 3 (1.3) of cart?")
}

func testDiffInAnOutage(browser context.Context, t *testing.T) {
	h := serve(t, 2)
	h.publish(h.newApp("shop"))
	b := open(browser, t, h, shopPage)
	h.edit(func() { h.down, h.diff.Groups = true, []change.Group{{Unchanged: 4, Objects: []change.Object{}}} })
	b.do(chromedp.Click(chromedp.CSS(".history a")))
	b.shows("main", "The releases cannot be compared")
	h.edit(func() { h.down = false })
	b.shows("main", "4 unchanged")
}

func testText(browser context.Context, t *testing.T) {
	const markup = `<b id="markup">"bold" &amp; more</b>`
	h := serve(t, 2)
	shop := h.newApp("shop").pauses(prod(1), markup, 25, 1).is(v1alpha1.PhaseProgressing, v1alpha1.ReasonWaitingForCluster, markup)
	shop.Latest().Spec.Content.Revision = markup
	shop.puts(prod(2), 3, v1alpha1.ReasonApplyRefused, markup)
	h.publish(shop)
	h.edit(func() {
		h.diff.From, h.diff.Warnings = []int64{1, 2}, []string{markup}
		h.diff.Groups = []change.Group{{Unchanged: 4, Objects: []change.Object{{
			ObjectReference: v1alpha1.ObjectReference{Kind: "ConfigMap", Namespace: "shop", Name: "settings"}, Action: change.Change,
			Diff: "@@ -1,2 +1,2 @@\n data:\n-  banner: plain\n+  banner: " + markup + "\n",
		}}}}
	})
	b := open(browser, t, h, "#/")
	isText := func(selectors ...string) {
		t.Helper()
		for _, selector := range selectors {
			b.shows(selector, markup)
		}
		b.counts("#markup", 0)
	}
	isText(".summary .message", ".grid thead")
	b.do(chromedp.Click(chromedp.CSS(".summary")))
	isText(".why", ".plot", "[data-cluster=prod-0002]", ".history")
	b.do(chromedp.Click(chromedp.CSS("[data-verb=abort]")))
	isText("dialog[open]")
	b.press(kb.Escape)
	b.do(chromedp.Click(chromedp.CSS(".history a")))
	isText(".added", "#to", "main > div > .message")
	b.shows("main", "Compared with release 1, release 2.")
	b.has("[document.querySelector('#from').value, document.querySelector('#to').value]", "running,3")
	b.photograph("diff")
}

func testLargeFleet(browser context.Context, t *testing.T) {
	h := serve(t, 999)
	h.clusters[9].Status.Observation = saying(v1alpha1.ReasonClusterUnreachable, "The agent last renewed its Lease at noon")
	apps := []app{h.newApp("cart"), h.newApp("search"), h.newApp("shop")}
	search, shop := apps[1].is(v1alpha1.PhaseSucceeded, v1alpha1.ReasonSucceeded, "Release 3 is healthy"), apps[2]
	for i := 1; i < 1000; i++ {
		search.puts(prod(i), 3, v1alpha1.ReasonHealthy, "5 objects in place and healthy")
		if i <= 500 {
			shop.puts(prod(i), 3, v1alpha1.ReasonHealthy, "5 objects in place and healthy")
		} else if i < 750 {
			shop.pauses(prod(i), "errors", 25, 0.002, 0.003, 0.001*float64(i%7), 0.002)
		}
	}
	shop.Latest().Status.Stages[1].Healthy = 499
	shop.puts(prod(737), 3, v1alpha1.ReasonApplyRefused, "Service shop/web: admission policy denied the request")
	h.publish(apps...)

	b := open(browser, t, h, "#/")
	b.shows("#shown", "1–25 of 1,000")
	b.counts(".grid tbody tr", 25)
	b.photograph("fleet-large")
	b.tabTo("#unsettled")
	b.press(" ")
	b.shows("#shown", "of 250")
	b.tabTo(".grid thead a")
	b.search("0737")
	b.counts(".grid tbody tr", 1)
	b.shows(".grid tbody", "Failed")

	h.publish(shop) // Typing goes on undisturbed.
	b.counts(".grid thead a", 1)
	b.has("[document.activeElement.id, document.activeElement.value]", "filter,0737")

	b.do(chromedp.Click(chromedp.CSS(".summary")))
	b.counts(".map rect", 999)
	b.shows(".stage:last-child .cluster", prod(737))
	b.counts(".cluster", 5)
	b.photograph("release-large")
	b.search("0999")
	b.shows(".stage:last-child .cluster", prod(999))
}
