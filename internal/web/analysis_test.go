package web_test

import (
	"testing"

	"github.com/chromedp/chromedp/kb"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/verify"
	"github.com/slipway/slipway/internal/web/webtest"
)

func testStageAnalysis(t *testing.T, b webtest.Tab) {
	h := serve(t, 1)
	a := h.newApp("shop").is(v1alpha1.PhaseProgressing, v1alpha1.ReasonWaitingForJudgement, "Stage production waits for its analysis on "+prod(1))
	status := &a.Latest().Status
	status.Strategy.Stages[1].Analysis = &v1alpha1.StageAnalysis{Templates: []v1alpha1.AnalysisTemplateReference{{TemplateName: "orders"}}}
	status.Strategy.Stages[1].Approval, status.Stages[1].SoakingSince = "", new(metav1.NewMicroTime(status.StartTime.Time))
	work := a.puts(prod(1), 3, v1alpha1.ReasonHealthy, "all is well")
	work.Spec.Analysis = &v1alpha1.WorkAnalysis{Run: "run"}
	work.Status.Analysis = &v1alpha1.AnalysisProgress{Run: "run", Phase: v1alpha1.AnalysisInconclusive, Message: "metric errors met neither condition", Readings: []v1alpha1.Reading{
		{Metric: "errors", Phase: v1alpha1.AnalysisSuccessful, Number: "0.001", At: metav1.Unix(0, 0)}, {Metric: "errors", Phase: v1alpha1.AnalysisInconclusive, Number: "0.03", At: metav1.Unix(60, 0)},
	}}
	h.publish(a)

	h.open(b, shopPage)
	b.Shows(".stages", "Analysing")
	b.Shows(".stages", "analysis orders")
	b.Shows(".analysis", "met neither condition")
	b.Counts(".analysis .plot circle", 2)
	b.TabTo("[data-verb=promote]")
	b.Press(kb.Enter)
	b.Shows("dialog[open]", "Stage production may pass, although its analysis is inconclusive on prod-0001")
	b.TabTo("#yes")
	b.Press(kb.Enter)
	b.Counts("dialog[open]", 0)
	verify.Equal(t, "what is accepted", h.given()[0].Analyses, []v1alpha1.AcceptedAnalysis{{Run: "run", Clusters: []string{prod(1)}}})
}
