package web_test

import (
	"context"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/placement/report"
)

func testSources(browser context.Context, t *testing.T) {
	const subject, author, problem = `<b id="markup">Fix</b>`, `<i id="markup">ci</i>`, `<u id="markup">refused</u>`
	revision, commit := "main@sha1:"+strings.Repeat("0123456789", 4), &v1alpha1.Commit{Subject: subject, Author: author}
	h := serve(t, 2)
	shop := h.newApp("shop").is(v1alpha1.PhaseSucceeded, v1alpha1.ReasonSucceeded, "Release 3 is healthy")
	shop.Latest().Spec.Content = v1alpha1.Content{Revision: revision, Commit: commit}
	shop.Placement.Spec.Source = &v1alpha1.PlacementSource{Name: "repo"}
	shop.Placement.Status.Source = &v1alpha1.PlacementSourceStatus{Cause: &v1alpha1.Cause{Reason: v1alpha1.ReasonBuildFailed, Message: problem}}
	h.edit(func() {
		h.sources = []report.Source{{SourceState: report.SourceState{Name: "fleet", Ready: true}, Builds: []report.Build{}}, {
			SourceState: report.SourceState{Name: "repo", Message: "Cannot build 1 Placement"}, Revision: revision, Commit: commit,
			Builds: []report.Build{{Placement: "shop", Reason: v1alpha1.ReasonBuildFailed, Message: problem}},
		}}
	})
	h.publish(shop)
	b := open(browser, t, h, "#/")
	b.shows(".heading", "1 Source not ready")
	for _, text := range []string{"Not ready", "main@sha1:01234567", subject, author, problem} {
		b.shows(".sources tbody tr:first-child", text)
	}
	b.counts("#markup", 0)
	b.photograph("sources")

	b.do(chromedp.Click(chromedp.CSS(".sources a")))
	b.shows(".why", problem)
	b.shows(".heading", "Source not ready")
	b.shows(".history .commit", subject+" · "+author)
	b.counts("#markup", 0)
	b.photograph("commit")
}
