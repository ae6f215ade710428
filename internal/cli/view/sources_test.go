package view

import (
	"strings"
	"testing"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/placement/report"
)

func TestACommitsTextStaysOnItsLineAndCannotSteerTheTerminal(t *testing.T) {
	revision := "main@sha1:" + strings.Repeat("0123456789", 4)
	commit := &v1alpha1.Commit{Subject: "\x1b[2JFix\n%s " + strings.Repeat("x", 45), Author: "a\u202eb"}
	state := report.SourceState{Name: "repo", Reason: v1alpha1.ReasonBuildFailed, Message: "Cannot build\rit"}
	summary := report.Summary{Name: "shop", Release: 2, Stable: 2, Phase: v1alpha1.PhaseSucceeded, Message: "Release 2 is healthy", Source: &state}
	source := report.Source{SourceState: state, URL: "https://git.example.com/shop.git", Revision: revision, Commit: commit, Builds: []report.Build{
		{Placement: "cart", Reason: v1alpha1.ReasonBuildFailed, Message: "cart\tis empty"}, {Placement: "shop", Revision: revision, Commit: commit},
	}}
	var out strings.Builder
	Placement(&out, report.Placement{Summary: summary, Revision: revision, Commit: commit})
	Placements(&out, []report.Summary{summary})
	Sources(&out, []report.Source{source})
	Source(&out, source)
	same(t, out.String(), `shop: release 2 (main@sha1:01234567), Succeeded
Release 2 is healthy
Commit:  [2JFix %s xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx (by a b)
Warning: Cannot build it
NAME  RELEASE  PHASE      STABLE  MESSAGE
shop  2        Succeeded  2       Release 2 is healthy. Cannot build it
NAME  STATE        REVISION            MESSAGE
repo  BuildFailed  main@sha1:01234567  Cannot build it
repo: BuildFailed
Cannot build it

URL:       https://git.example.com/shop.git
Revision:  main@sha1:0123456789012345678901234567890123456789
Commit:     [2JFix %s xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx (by a b)

PLACEMENT  STATE        LAST CHANGE OR ERROR
cart       BuildFailed  cart is empty
shop       Built        main@sha1:01234567  [2JFix %s xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx... (by a b)
`)

	out.Reset()
	History(&out, []report.Release{{Number: 2, Revision: revision, Commit: commit}})
	if want := "main@sha1:01234567  [2JFix %s " + strings.Repeat("x", 36) + "... (by a b)"; !strings.Contains(out.String(), want) {
		t.Errorf("the history lacks %q:\n%s", want, &out)
	}
}
