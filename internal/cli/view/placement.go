package view

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"charm.land/lipgloss/v2"

	"github.com/slipway/slipway/internal/phrase"
	"github.com/slipway/slipway/internal/placement/explain"
	"github.com/slipway/slipway/internal/placement/report"
)

// What is shown as the stage of a cluster that has none.
const (
	unstaged = "(no stage)"
	leaving  = "(leaving)"
)

// row is a cluster, and the stage that it is shown under.
type row struct {
	stage string
	report.Cluster
}

func rowsOf(placement report.Placement) []row {
	var rows []row
	for _, stage := range placement.Stages {
		for _, cluster := range stage.Clusters {
			rows = append(rows, row{stage.Name, cluster})
		}
	}
	for _, cluster := range placement.Unstaged {
		rows = append(rows, row{unstaged, cluster})
	}
	for _, cluster := range placement.Leaving {
		rows = append(rows, row{leaving, cluster})
	}
	return rows
}

// The columns of a row's cells.
const (
	stageColumn = iota
	clusterColumn
	releaseColumn
	stateColumn
	// afterState is the canary or the analysis, if any row has one, and otherwise the message.
	afterState
)

func cellsOf(rows []row) [][]string {
	cells := [][]string{{"STAGE", "CLUSTER", "RELEASE", "STATE", "MESSAGE"}}
	for _, r := range rows {
		cells = append(cells, []string{r.stage, r.Name, Number(r.Release), string(r.State), r.Message})
	}
	addIfUsed := func(title string, cell func(report.Cluster) string) {
		if slices.ContainsFunc(rows, func(r row) bool { return cell(r.Cluster) != "" }) {
			cells[0] = slices.Insert(cells[0], afterState, title)
			for i, r := range rows {
				cells[i+1] = slices.Insert(cells[i+1], afterState, cmp.Or(cell(r.Cluster), "-"))
			}
		}
	}
	addIfUsed("ANALYSIS", analysis)
	addIfUsed("CANARY", canaries)
	return cells
}

func headline(placement report.Placement) string {
	switch {
	case placement.Removing:
		return placement.Name + ": being removed"
	case placement.Release == 0:
		return placement.Name + ": no release"
	}
	line := fmt.Sprintf("%s: release %d", placement.Name, placement.Release)
	if placement.Revision != "" {
		line += " (" + Plain(phrase.Revision(placement.Revision)) + ")"
	}
	if placement.Attempt > 1 {
		line += fmt.Sprintf(", attempt %d", placement.Attempt)
	}
	if placement.Phase != "" {
		line += ", " + string(placement.Phase)
	}
	if placement.Held {
		line += ", held"
	}
	if placement.Suspended {
		line += ", suspended"
	}
	if placement.Expedited != "" {
		line += ", expedited"
	}
	return line
}

// Placement prints a Placement by stage and cluster.
func Placement(out io.Writer, placement report.Placement) {
	Printf(out, "%s\n%s\n", headline(placement), Plain(placement.Message))
	origin(out, placement)
	for _, warning := range placement.Warnings {
		Warn(out, warning)
	}
	printQueue(out, placement)
	if rows := rowsOf(placement); len(rows) > 0 {
		Printf(out, "\n")
		Table(out, cellsOf(rows))
	}
	printEvidence(out, placement)
	FreezesBelow(out, placement.Freezes)
	printRecords(out, report.Release{Number: placement.Release, Records: placement.Records})
	Remarks(out, placement.Clusters())
	repairs(out, placement.Clusters())
}

// Warn prints a warning.
func Warn(out io.Writer, warning string) { Linef(out, "Warning: %s", warning) }

// Explanation prints each cause under what it explains, and ends with the commands.
func Explanation(out io.Writer, explanation explain.Explanation) {
	printExplanation(coloured(out), explanation)
}

func printExplanation(out io.Writer, explanation explain.Explanation) {
	Printf(out, "%s\n", lipgloss.NewStyle().Bold(true).Render(Plain(explanation.Answer)))
	for depth, cause := range explanation.Causes {
		Printf(out, "%s└ %s\n", strings.Repeat("  ", depth), Plain(cause))
	}
	for _, note := range explanation.Notes {
		Linef(out, "Note: %s", note)
	}
	for _, advice := range explanation.Next {
		Printf(out, "\nTo %s:\n  %s\n", Plain(advice.Effect), lipgloss.NewStyle().Foreground(lipgloss.Cyan).Render(Plain(advice.Command)))
	}
	for _, earlier := range explanation.Earlier {
		Printf(out, "\n")
		printExplanation(out, earlier)
	}
}
