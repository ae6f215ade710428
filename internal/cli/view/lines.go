package view

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"golang.org/x/term"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/placement/report"
)

// NewProgress returns a function that shows a Placement as it changes. It redraws a
// table if out is a terminal, and otherwise prints a line for each change.
func NewProgress(out io.Writer) func(report.Placement) {
	if file, ok := out.(*os.File); ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb" {
		return (&screen{file: file}).show
	}
	return (&lines{out: out, said: map[string]string{}}).show
}

// lines is progress for a log. It prints a cluster again only when its
// state, its canary, its reason or the object that it waits for changes.
type lines struct {
	out io.Writer
	// said is the gist of the last line about each cluster, and under "" about the whole.
	said   map[string]string
	warned []string
}

func (l *lines) show(placement report.Placement) {
	for _, warning := range placement.Warnings {
		if !slices.Contains(l.warned, warning) {
			l.warned = append(l.warned, warning)
			Warn(l.out, warning)
		}
	}
	rows := rowsOf(placement)
	l.showWhole(placement, len(rows) > 0)
	for _, r := range rows {
		if r.State == report.Waiting || r.State == report.Empty && r.stage != unstaged {
			continue
		}
		if l.isOfOtherRelease(placement, r) {
			continue
		}
		line := fmt.Sprintf("  %s/%s: %s", r.stage, r.Name, r.State)
		if r.Release != 0 && r.State != report.Removing && r.State != report.Removed && r.State != report.Restored {
			line += fmt.Sprintf(" (release %d)", r.Release)
		}
		if progress := canaries(r.Cluster); progress != "" {
			line += " [" + progress + "]"
		}
		if r.Analysis != nil && r.State == report.Updating && r.Reason == "" {
			continue // Its agent has yet to confirm that it is healthy, as after any change of its Work.
		} else if r.Analysis != nil {
			line += " [analysis " + analysisPhase(r.Cluster) + "]"
		}
		gist := line
		if r.Message != "" && r.State != report.Healthy && r.State != report.Removed {
			gist += string(r.Reason) + cmp.Or(r.Subject, r.Message)
			line += ": " + r.Message
		}
		l.say(r.Name, gist, line)
	}
}

// isOfOtherRelease keeps a queue's other releases out of the log of one. The clusters that roll back from it stay in.
func (l *lines) isOfOtherRelease(placement report.Placement, r row) bool {
	rollsBack := placement.Phase.Rejected() && (r.State == report.RollingBack || r.State == report.Failed || l.said[r.Name] != "")
	return len(placement.Queue) > 0 && r.Release != placement.Release && r.State != report.Unreachable && !rollsBack
}

func (l *lines) showWhole(placement report.Placement, withClusters bool) {
	head := headline(placement)
	// The clusters' own lines say what the release is waiting for.
	isCovered := withClusters && (placement.Reason == v1alpha1.ReasonWaitingForCluster || placement.Reason == v1alpha1.ReasonRemoving)
	switch {
	case !placement.Removing && !placement.Phase.InFlight():
	case isCovered || placement.Ready || placement.Message == "":
		if !strings.HasPrefix(l.said[""], head) {
			l.say("", head, head)
		}
	case placement.Phase == v1alpha1.PhaseRollingBack && !placement.Removing:
		// Once, for the cause: the failed cluster may roll back before its own line is printed.
		l.say("", head, head+": "+placement.Message)
	default:
		l.say("", head+string(placement.Reason)+cmp.Or(placement.Subject, placement.Message), head+": "+placement.Message)
	}
}

func (l *lines) say(subject, gist, line string) {
	if l.said[subject] != gist {
		l.said[subject] = gist
		Linef(l.out, "%s", line)
	}
}
