package web_test

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp/cmpopts"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/placement"
	"github.com/slipway/slipway/internal/placement/placementtest"
	"github.com/slipway/slipway/internal/verify"
	"github.com/slipway/slipway/internal/web/webtest"
)

// serveQueue adds the Freeze year-end, of the cluster prod-us.
func serveQueue(t *testing.T, q placementtest.Queue, reason string) *hub {
	t.Helper()
	h := serve(t, 0)
	h.clusters, h.others = q.Fleet.Clusters, []client.Object{&v1alpha1.Freeze{ObjectMeta: metav1.ObjectMeta{Namespace: q.Key.Namespace, Name: "year-end"}, Spec: v1alpha1.FreezeSpec{
		Until: metav1.NewTime(time.Now().Add(72 * time.Hour)), Reason: reason, By: "ops", ClusterSelector: &metav1.LabelSelector{MatchLabels: map[string]string{"name": "prod-us"}},
	}}}
	h.publish(app(q))
	return h
}

func testQueue(t *testing.T, b webtest.Tab) {
	q := placementtest.NewQueue()
	q.At(3, 2, 1).Is(3, v1alpha1.PhaseProgressing, v1alpha1.Cause{Reason: v1alpha1.ReasonWaitingForCluster}).Runs("prod-eu", 3, v1alpha1.VerdictProgressing)
	q.Release(3).Status.Strategy.Stages[1].Windows = []v1alpha1.Window{{Days: []v1alpha1.Weekday{"Mon", "Fri"}, From: "09:00", To: "16:00", TimeZone: "UTC"}}
	third := &q.Release(3).Status
	third.Records = append(third.Records, v1alpha1.Record{Action: v1alpha1.RecordApprove, By: "approver", Stage: "production", Attempt: 1, Time: *third.StartTime})
	third.Stages[1].Evidence = []v1alpha1.StageEvidence{{
		MetricVerdict:   v1alpha1.MetricVerdict{RolloutMetric: v1alpha1.RolloutMetric{Namespace: "shop", Name: "web", AnalysisMetric: v1alpha1.AnalysisMetric{StepIndex: 1, Metric: "traffic"}}},
		EvidenceSummary: v1alpha1.EvidenceSummary{Clusters: 2, CanaryRequests: 900, Errors: v1alpha1.RateDifference{Measured: "+0.1%", Low: "-2%", High: "+2.5%"}, SecondsLeft: 200},
	}}
	q.Release(5).Status.Stages[0].SoakingSince = new(metav1.NowMicro())
	q.Release(3).Spec.Content.Commit = &v1alpha1.Commit{Subject: "Cache the prices", Author: "ci"}
	h := serveQueue(t, q, "nobody is on call")

	h.open(b, "#/")
	b.Shows(".pipeline li:last-child", "#3 1.3", "Cache the prices", "Updating, 0 of 2", "#4 waits for approval")
	b.Shows(".freezes", "year-end on name=prod-us")
	b.Inspect("placements-queue")
	b.Click(".summary h2 a")
	b.Shows(".stage:first-child", "#5 1.5", "Soaking until")
	b.Shows(".stage:first-child .waiting", "#6 waits for #5")
	b.Shows(".stage:last-child", "#3 1.3", "Updating")
	b.Shows(".stage:last-child .waiting", "#4 waits for approval")
	b.Shows(".stage:last-child", "Mon, Fri 09:00–16:00 UTC")
	b.Shows(".stage:last-child .evidence", "shop/web, step 2, metric traffic: 900 canary requests in 2 clusters, error rate +0.1% against stable (likely -2% to +2.5%); about 3m until a verdict")
	b.Shows("[data-cluster=prod-eu]", "Updating")
	b.Has("[...document.querySelectorAll('.queue .why')].map((card) => card.dataset.release)", "3,4,5,6")
	b.Shows(".history", "Approved stage production · approver")
	b.Counts(".heading [data-verb]", 0)
	b.Inspect("queue")

	b.Confirms(`[data-release="4"] [data-verb=approve]`, "Approve stage production of release 4 (1.4) of shop?")
	b.Confirms(`[data-release="3"] [data-verb=abort]`, "This blocks the later releases, which probably have the same fault: 4, 5, 6.")
	verify.Equal(t, "the commands", h.given(), []placement.Command{
		{Verb: placement.VerbApprove, Release: q.Release(4).Reference(), Stage: "production"}, {Verb: placement.VerbAbort, Release: q.Release(3).Reference()},
	}, cmpopts.IgnoreFields(placement.Command{}, "Seen"))
}

func testFreezes(t *testing.T, b webtest.Tab) {
	q := placementtest.NewQueue().UpTo(3)
	h := serveQueue(t, q.Is(3, v1alpha1.PhaseProgressing, v1alpha1.Cause{Reason: v1alpha1.ReasonFrozen, Freeze: "year-end", Message: "Freeze year-end holds prod-us"}), "nobody is on call")
	h.open(b, tenantPage)
	b.Shows(".waiting", "#3 waits for Freeze year-end")
	b.Click("#freeze")
	b.Click("[name=reason]")
	b.Press("an incident")
	b.Click("[name=selector]")
	b.Press("env in (")
	b.Click("#yes")
	b.Shows("dialog[open]", "Nothing was done: cannot read the selector")
	b.Inspect("freeze")
	b.Click("[name=selector]")
	b.Press("prod)\r")
	b.Counts("dialog[open]", 0)
	b.Confirms("[data-verb=unfreeze]", "End Freeze year-end of tenant slipway?")

	b.Go(shopPage)
	b.Click("[data-verb=pass-freeze]")
	b.Click("[name=reason]")
	b.Press("a hotfix\r")
	b.Counts("dialog[open]", 0)
	h.edit(func() {
		made := h.freezes[0]
		verify.Equal(t, "what was frozen, ended and passed", []string{made.Reason, metav1.FormatLabelSelector(made.ClusterSelector), h.ended[0], h.commands[0].Freeze, h.commands[0].Reason},
			[]string{"an incident", "env=prod", "year-end", "year-end", "a hotfix"})
	})
}

func testNamesAndReasons(t *testing.T, b webtest.Tab) {
	const markup = "<b id=\"markup\">`bold` &amp; more</b>"
	q := placementtest.NewQueue()
	latest := q.Latest()
	latest.Spec.Content.By, latest.Status.Records = markup, []v1alpha1.Record{{Action: v1alpha1.RecordExpedite, By: markup, Reason: markup}}
	serveQueue(t, q, markup).open(b, shopPage)
	for _, selector := range []string{".heading", ".freezes", ".queue .why:last-child header", ".records", ".records .muted"} {
		b.Shows(selector, markup)
	}
	b.Counts("#markup", 0)
}
