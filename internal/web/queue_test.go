package web_test

import (
	"context"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/placement"
	"github.com/slipway/slipway/internal/placement/placementtest"
	"github.com/slipway/slipway/internal/verify"
)

func serveQueue(t *testing.T, q placementtest.Queue) *hub {
	t.Helper()
	h := serve(t, 0)
	h.edit(func() { h.clusters = q.Fleet.Clusters })
	h.publish(app(q))
	return h
}

func testQueue(browser context.Context, t *testing.T) {
	q := placementtest.NewQueue().Frozen("year-end", "nobody is on call", 72*time.Hour, map[string]string{"name": "prod-us"})
	q.At(3, 2, 1).Is(3, v1alpha1.PhaseProgressing, v1alpha1.Cause{Reason: v1alpha1.ReasonWaitingForCluster}).Runs("prod-eu", 3, v1alpha1.VerdictProgressing)
	q.Release(3).Status.Strategy.Stages[1].Windows = []v1alpha1.Window{{Days: []v1alpha1.Weekday{"Mon", "Fri"}, From: "09:00", To: "16:00", TimeZone: "UTC"}}
	third := &q.Release(3).Status
	third.Records = append(third.Records, v1alpha1.Record{Action: v1alpha1.RecordApprove, By: "approver", Stage: "production", Attempt: 1, Time: *third.StartTime})
	third.Stages[1].Evidence = []v1alpha1.StageEvidence{{
		MetricVerdict:   v1alpha1.MetricVerdict{RolloutMetric: v1alpha1.RolloutMetric{Namespace: "shop", Name: "web", AnalysisMetric: v1alpha1.AnalysisMetric{StepIndex: 1, Metric: "traffic"}}},
		EvidenceSummary: v1alpha1.EvidenceSummary{Clusters: 2, CanaryRequests: 900, Errors: v1alpha1.RateDifference{Measured: "+0.1%", Low: "-2%", High: "+2.5%"}, SecondsLeft: 200},
	}}
	h := serveQueue(t, q)

	b := open(browser, t, h, "#/")
	b.shows(".summary", "In flight: #3, #4, #5, #6")
	b.shows(".freezes", "year-end on name=prod-us")
	b.photograph("queue-fleet")
	b.do(chromedp.Click(chromedp.CSS(".summary")))
	b.shows(".stage:first-child", "#5 soaking")
	b.shows(".stage:first-child .waiting", "#6 for its turn")
	b.shows(".stage:last-child", "#3 updating")
	b.shows(".stage:last-child .waiting", "#4 for approval")
	b.shows(".stage:last-child", "Mon, Fri 09:00–16:00 UTC")
	b.shows(".stage:last-child .evidence", "shop/web, step 2, metric traffic: 900 canary requests in 2 clusters, error rate +0.1% against stable (likely -2% to +2.5%); about 3m until a verdict")
	b.shows("[data-cluster=prod-eu]", "Updating")
	b.has("[...document.querySelectorAll('.queue .why')].map((card) => card.dataset.release)", "6,5,4,3")
	b.shows(".history", "Approved stage production · approver")
	b.counts(".heading [data-verb]", 0)
	b.photograph("queue")

	for _, step := range [][2]string{
		{`[data-release="4"] [data-verb=approve]`, "Approve stage production of release 4 (1.4) of shop?"},
		{`[data-release="3"] [data-verb=abort]`, "This blocks the later releases, which probably have the same fault: 4, 5, 6."},
	} {
		b.do(chromedp.Click(chromedp.CSS(step[0])))
		b.shows("dialog[open]", step[1])
		b.do(chromedp.Click(chromedp.CSS("#yes")))
		b.counts("dialog[open]", 0)
	}
	verify.Equal(t, "the commands", h.given(), []placement.Command{
		{Verb: placement.VerbApprove, Release: q.Release(4).Reference(), Stage: "production"}, {Verb: placement.VerbAbort, Release: q.Release(3).Reference()},
	}, cmpopts.IgnoreFields(placement.Command{}, "Seen"))
}

func testNamesAndReasons(browser context.Context, t *testing.T) {
	const markup = "<b id=\"markup\">`bold` &amp; more</b>"
	q := placementtest.NewQueue().Frozen("year-end", markup, time.Hour, nil)
	latest := q.Latest()
	latest.Spec.Content.By, latest.Status.Records = markup, []v1alpha1.Record{{Action: v1alpha1.RecordExpedite, By: markup, Reason: markup}}
	b := open(browser, t, serveQueue(t, q), shopPage)
	for _, selector := range []string{".heading", ".freezes", ".queue header", ".records", ".records .muted"} {
		b.shows(selector, markup)
	}
	b.counts("#markup", 0)
}
