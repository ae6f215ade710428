package web_test

import (
	"fmt"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/placement"
	"github.com/slipway/slipway/internal/placement/change"
	"github.com/slipway/slipway/internal/verify"
	"github.com/slipway/slipway/internal/web/webtest"
)

const (
	tenantPage = "#/tenants/slipway"
	shopPage   = tenantPage + "/placements/shop"
)

// The tests share one browser, since starting it costs more than they do.
func TestInABrowser(t *testing.T) {
	browser := webtest.StartBrowser(t)
	for name, test := range map[string]func(*testing.T, webtest.Tab){
		"the token leaves the address bar":            testToken,
		"a release is followed live":                  testLive,
		"commands are given by keyboard":              testCommands,
		"a slow answer closes no other question":      testSlowAnswer,
		"a diff outlasts an outage":                   testDiffInAnOutage,
		"text stays text":                             testText,
		"each release of a queue has its own buttons": testQueue,
		"a Freeze is begun, passed and ended":         testFreezes,
		"names and reasons stay text":                 testNamesAndReasons,
		"Sources and commits are shown as text":       testSources,
		"a stage's analysis is shown and accepted":    testStageAnalysis,
		"failures come first":                         testFailuresFirst,
		"a failure is shown whole":                    testFailure,
		"a phone approves":                            testPhone,
		"a thousand clusters":                         testLargeFleet,
	} {
		t.Run(name, func(t *testing.T) { test(t, browser.In(t)) })
	}
}

func testToken(t *testing.T, b webtest.Tab) {
	h := serve(t, 2)
	b.Do(chromedp.Navigate(h.url))
	b.Shows("main", "Nothing is placed yet")
	b.Has("location.hash", "#/")

	const isDark = "getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0] < 128"
	b.Has(isDark, "false")
	b.Inspect("empty")
	b.TabTo("#theme")
	b.Press(kb.Enter)
	b.Do(chromedp.Reload())
	b.Shows("main", "Nothing is placed yet")
	b.Has(isDark, "true")
	b.Has("performance.getEntriesByType('resource').every((entry) => entry.name.startsWith(location.origin) && !entry.name.includes(localStorage.token))", "true")

	b.Has("localStorage.clear()", "undefined")
	b.Do(chromedp.Reload())
	b.Shows("main", "open the whole address")
}

func testLive(t *testing.T, b webtest.Tab) {
	h := serve(t, 2)
	h.publish(h.newApp("shop"))
	h.open(b, shopPage)
	b.Shows(".why", "slipway approve shop production --release 3")
	b.Has("[...document.querySelectorAll('.stage')].sort((a, b) => a.offsetLeft - b.offsetLeft).map((stage) => stage.querySelector('h3').textContent)", "staging,production")

	h.publish(h.newApp("shop").pauses(prod(1), "errors", 25, 0.002, 0.004, 0.001, 0.008))
	card := fmt.Sprintf("[data-cluster=%s]", prod(1))
	b.Shows(card+" .weight", "25%")
	b.Has("[...document.querySelectorAll('.plot circle')].map((point) => Math.round(point.cy.baseVal.value))", "36,26,41,6")
	b.Inspect("placement")

	passed := h.newApp("shop")
	passed.puts(prod(1), 3, v1alpha1.ReasonHealthy, "all is well")
	passed.Latest().Status.Stages[1].StartTime = passed.Latest().Status.StartTime
	passed.Latest().Status.Measurements = []v1alpha1.KeptMeasurements{{Stage: "production", Cluster: prod(1), Rollout: "web", Readings: []v1alpha1.Reading{{Metric: "errors", Number: "0"}}}}
	h.publish(passed)
	b.Shows(card, "all is well", "as last measured")
	b.Counts(card+" .plot circle", 1)

	h.publish()
	b.Shows("main", "There is no placement shop")
}

func testCommands(t *testing.T, b webtest.Tab) {
	h := serve(t, 2)
	h.publish(h.newApp("shop"))
	h.open(b, tenantPage+"/clusters")
	b.TabTo(".grid thead a")
	b.Press(kb.ArrowDown + kb.ArrowDown + kb.Enter)
	b.Shows(".cluster.chosen", prod(1))

	ask := func(verb placement.Verb, question string) {
		t.Helper()
		b.TabTo(fmt.Sprintf("[data-verb=%s]", verb))
		b.Press(kb.Enter)
		b.Shows("dialog[open]", question)
	}
	agree := func() {
		t.Helper()
		b.TabTo("#yes")
		b.Press(kb.Enter)
		b.Counts("dialog[open]", 0)
	}
	for _, key := range []string{kb.Escape, kb.Enter} { // Enter is on Cancel.
		ask(placement.VerbAbort, "Abort release 3 (1.3) of shop?")
		b.Press(key)
		b.Counts("dialog[open]", 0)
	}
	ask(placement.VerbApprove, "Approve stage production of release 3 (1.3) of shop?")
	b.Inspect("confirm")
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
	b.Shows("main", "attempt 2")
	h.edit(func() { h.down = errDown })
	b.TabTo("#yes")
	b.Press(kb.Enter)
	b.Shows("dialog[open]", "connection refused")
	b.Shows("#problem", "The hub does not answer")
	h.edit(func() { h.down = nil })
	agree()

	seen := v1alpha1.ReleaseReference{Number: 3, UID: "shop-3", Attempt: 1}
	step := v1alpha1.PromotedStep{RolloutStep: v1alpha1.RolloutStep{Namespace: "shop", Name: "web", StepIndex: 2}, Stage: "production"}
	verify.Equal(t, "the commands", h.given(), []placement.Command{
		{Verb: placement.VerbApprove, Release: seen, Stage: "production"}, {Verb: placement.VerbPromote, Release: seen, Steps: []v1alpha1.PromotedStep{step}},
		{Verb: placement.VerbRollback, Release: seen, To: 2}, {Verb: placement.VerbAbort, Release: seen},
	}, cmpopts.IgnoreFields(placement.Command{}, "Seen"))
}

func testSlowAnswer(t *testing.T, b webtest.Tab) {
	h, slow := serve(t, 2), make(chan struct{})
	h.publish(h.newApp("cart"), h.newApp("shop"))
	h.edit(func() { h.slow = slow })
	h.open(b, shopPage)
	b.Click("[data-verb=abort]")
	b.Click("#yes")
	b.Shows("dialog[open]", "It was sent")
	b.Shows("#cancel", "Close")
	b.Click("#cancel")
	b.Shows("#toast", "Abort, for release 3 of shop: it was sent")

	b.Go(tenantPage + "/placements/cart")
	b.Shows("h1", "cart")
	b.Click("[data-verb=abort]")
	close(slow)
	b.Shows("#toast", "Abort, for release 3 of shop: the hub has accepted it")
	b.Shows("dialog[open]", "Abort release 3 (1.3) of cart?")
}

func testDiffInAnOutage(t *testing.T, b webtest.Tab) {
	h := serve(t, 2)
	h.publish(h.newApp("shop"))
	h.open(b, shopPage)
	b.Shows("h1", "shop")
	h.edit(func() {
		h.down, h.diff.Groups = errDown, []change.Group{{Clusters: []string{"staging"}, Unchanged: 4, Objects: []change.Object{}}, {Clusters: []string{prod(1)}, Objects: []change.Object{}}}
	})
	b.Click(".history .actions a")
	b.Shows("main", "The changes cannot be shown")
	h.edit(func() { h.down = nil })
	b.Shows("main", "4 unchanged")
	b.Search("nowhere")
	b.Shows("main", "No cluster matches “nowhere”")
	b.Click(".nothing button")
	b.Counts(".group", 2)
}

func testText(t *testing.T, b webtest.Tab) {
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
	h.open(b, "#/")
	isText := func(selectors ...string) {
		t.Helper()
		for _, selector := range selectors {
			b.Shows(selector, markup)
		}
		b.Counts("#markup", 0)
	}
	isText(".summary .message", ".pipeline")
	b.Click(".summary h2 a")
	isText(".why", ".plot", "[data-cluster=prod-0002]", ".history")
	b.Click("[data-verb=abort]")
	isText("dialog[open]")
	b.Press(kb.Escape)
	b.Click(".history .actions a")
	isText(".added", "#to", "main > div > .message")
	b.Shows("main", "Compared with release 1, release 2.")
	b.Has("[document.querySelector('#from').value, document.querySelector('#to').value]", "running,3")
	b.Inspect("diff")
	b.Go(shopPage + "/releases/3")
	isText(".subtitle", ".why")
	b.Go("#/clusters/" + prod(2))
	isText(".cluster")
}
