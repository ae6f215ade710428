package explain_test

import (
	"testing"
	"time"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/placement/explain"
	"github.com/slipway/slipway/internal/verify"
)

func (s shop) fromSource(cause *v1alpha1.Cause) shop {
	s.Placement.Spec.Source, s.Placement.Status.Source = &v1alpha1.PlacementSource{Name: "repo"}, &v1alpha1.PlacementSourceStatus{Cause: cause}
	return s
}

func TestASourcesProblemIsTheAnswerOnlyIfNothingElseIs(t *testing.T) {
	const down, sources = "Source repo: connection refused", "$ slipway sources"
	problem := &v1alpha1.Cause{Reason: v1alpha1.ReasonSourceUnreachable, Summary: "Source repo", Message: "connection refused"}
	done := func() shop { return newShop(v1alpha1.ReasonSucceeded, "Release 2 is healthy") }
	for name, test := range map[string]struct {
		shop shop
		want []string
	}{
		"no problem":             {done().fromSource(nil), []string{"Succeeded", "shop is done: Release 2 is healthy"}},
		"after the last release": {done().fromSource(problem), []string{"SourceUnreachable", "shop gets no new release from its Source", down, "Note: Release 2 is healthy", sources}},
		"during a release": {newShop(v1alpha1.ReasonWaitingForApproval, "Stage all needs an approval").fromSource(problem), []string{
			"WaitingForApproval", "Release 2 of shop is not done", "Stage all needs an approval", "Note: " + down, sources,
		}},
		"as the Placement's own message": {newShop(v1alpha1.ReasonSourceUnreachable, down).fromSource(problem), []string{"SourceUnreachable", "shop gets no new release from its Source", down, sources}},
	} {
		e := explain.Placement(test.shop.Snapshot, time.Time{}, explain.Invocation{Program: "slipway"})
		got := append([]string{string(e.Reason), e.Answer}, e.Causes...)
		for _, note := range e.Notes {
			got = append(got, "Note: "+note)
		}
		for _, advice := range e.Next {
			got = append(got, "$ "+advice.Command)
		}
		verify.Equal(t, name, got, test.want)
		verify.Equal(t, name+": done", e.Done, name == "no problem")
	}
}
