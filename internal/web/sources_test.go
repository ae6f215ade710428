package web_test

import (
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/web/webtest"
)

func testSources(t *testing.T, b webtest.Tab) {
	const subject, author, problem = `<b id="markup">Fix</b>`, `<i id="markup">ci</i>`, `<u id="markup">refused</u>`
	revision, commit := "main@sha1:"+strings.Repeat("0123456789", 4), &v1alpha1.Commit{Subject: subject, Author: author}
	h := serve(t, 2)
	shop := h.newApp("shop").succeeds()
	shop.Latest().Spec.Content = v1alpha1.Content{Revision: revision, Commit: commit}
	shop.Placement.Spec.Source = &v1alpha1.PlacementSource{Name: "repo"}
	shop.Placement.Status.Source = &v1alpha1.PlacementSourceStatus{Cause: &v1alpha1.Cause{Reason: v1alpha1.ReasonBuildFailed, Message: problem}}
	h.others = []client.Object{
		&v1alpha1.Source{ObjectMeta: metav1.ObjectMeta{Namespace: v1alpha1.DefaultTenant, Name: "fleet"}, Status: v1alpha1.SourceStatus{Observation: saying(v1alpha1.ReasonSucceeded, "")}},
		&v1alpha1.Source{ObjectMeta: metav1.ObjectMeta{Namespace: v1alpha1.DefaultTenant, Name: "repo"}, Status: v1alpha1.SourceStatus{
			Observation: saying(v1alpha1.ReasonBuildFailed, "Cannot build 1 Placement"), Revision: &v1alpha1.SourceRevision{Name: revision, Commit: commit},
			Builds: []v1alpha1.SourceBuild{{Placement: "shop", Failure: &v1alpha1.BuildFailure{Reason: v1alpha1.ReasonBuildFailed, Message: problem}}},
		}},
	}
	h.publish(shop)
	h.open(b, "#/")
	b.Shows(".counts", "1 Source not ready")
	for _, text := range []string{"Not ready", "main@sha1:01234567", subject, author, problem} {
		b.Shows(".sources tbody tr:first-child", text)
	}
	b.Counts("#markup", 0)
	b.Inspect("sources")

	b.Click(".sources a")
	b.Shows(".why", problem)
	b.Shows(".heading", "Source not ready")
	b.Shows(".history .commit", subject+" · "+author)
	b.Counts("#markup", 0)
}
