package view

import (
	"fmt"
	"io"
	"time"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/placement/report"
)

// Placements prints a line for each.
func Placements(out io.Writer, summaries []report.Summary) {
	rows := [][]string{{"NAME", "RELEASE", "PHASE", "STABLE", "MESSAGE"}}
	for _, summary := range summaries {
		rows = append(rows, []string{summary.Name, Number(summary.Release), string(summary.Phase), Number(summary.Stable), withSourceProblem(summary)})
	}
	Table(out, rows)
}

// History prints a line for each release.
func History(out io.Writer, history []report.Release) {
	rows := [][]string{{"RELEASE", "PHASE", "STARTED", "REVISION", "MESSAGE"}}
	for _, release := range history {
		number, started := Number(release.Number), ""
		if release.Stable {
			number += " (stable)"
		}
		if release.StartTime != nil {
			started = release.StartTime.Format(time.DateTime)
		}
		if release.Expedited != "" {
			release.Message = fmt.Sprintf("Expedited: %s. %s", release.Expedited, release.Message)
		}
		rows = append(rows, []string{number, string(release.Phase), started, revisionOf(release.Revision, release.Commit), release.Message})
	}
	Table(out, rows)
}

// Members prints a line for each cluster.
func Members(out io.Writer, members []report.Member) {
	rows := [][]string{{"NAME", "STATE", "VERSION", "NODES", "LABELS", "MESSAGE"}}
	for _, member := range members {
		state := "Reachable"
		if !member.Reachable {
			state = string(report.Unreachable)
		}
		if member.Drained {
			state += ",Drained"
		}
		rows = append(rows, []string{
			member.Name, state, member.Properties[v1alpha1.KubernetesVersion], member.Properties[v1alpha1.NodeCount], labels.Set(member.Labels).String(), member.Message,
		})
	}
	Table(out, rows)
}

// Decisions prints why each cluster is or is not chosen.
func Decisions(out io.Writer, decisions []report.Decision) {
	rows := [][]string{{"NAME", "DECISION", "WHY"}}
	for _, decision := range decisions {
		rows = append(rows, []string{decision.Name, string(decision.Reason), decision.Message})
	}
	Table(out, rows)
}
