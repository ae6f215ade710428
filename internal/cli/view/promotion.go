package view

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/placement/report"
)

// Time is on the user's clocks, and names their zone.
func Time(t time.Time) string {
	if t.Second() != 0 {
		return t.Local().Format("Mon 2006-01-02 15:04:05 MST")
	}
	return t.Local().Format("Mon 2006-01-02 15:04 MST")
}

// Freeze says where, when and why, such as "on env=prod until Mon 2027-01-04 08:00 UTC: year end".
func Freeze(freeze report.Freeze) string {
	text := "on " + cmp.Or(freeze.Selector, "every cluster")
	if !freeze.Active && freeze.From != nil {
		text += " from " + Time(freeze.From.Time)
	}
	return fmt.Sprintf("%s until %s: %s", text, Time(freeze.Until.Time), freeze.Reason)
}

// Freezes prints a line for each.
func Freezes(out io.Writer, freezes []report.Freeze) {
	rows := [][]string{{"FREEZE", "FROM", "UNTIL", "CLUSTERS", "BY", "REASON"}}
	for _, freeze := range freezes {
		from := "in force"
		if !freeze.Active && freeze.From != nil {
			from = Time(freeze.From.Time)
		}
		rows = append(rows, []string{freeze.Name, from, Time(freeze.Until.Time), cmp.Or(freeze.Selector, "all"), who(freeze.By), freeze.Reason})
	}
	Table(out, rows)
}

// FreezesBelow prints them after an empty line, if there are any.
func FreezesBelow(out io.Writer, freezes []report.Freeze) {
	if len(freezes) > 0 {
		Printf(out, "\n")
		Freezes(out, freezes)
	}
}

func who(user v1alpha1.Username) string { return cmp.Or(string(user), "-") }

// numbers is like "5, 6", or a dash for none.
func numbers(all []int64) string {
	texts := make([]string, len(all))
	for i, number := range all {
		texts[i] = Number(number)
	}
	return cmp.Or(strings.Join(texts, ", "), "-")
}

// printQueue prints which release each stage has, and what each active release waits for.
func printQueue(out io.Writer, placement report.Placement) {
	if len(placement.Queue) == 0 {
		return
	}
	stages := [][]string{{"STAGE", "RELEASE", "WAITING"}}
	for _, stage := range placement.Stages {
		stages = append(stages, []string{stage.Name, Number(stage.Release), numbers(stage.Waiting)})
	}
	releases := [][]string{{"RELEASE", "PHASE", "STAGE", "BY", "REVISION", "MESSAGE"}}
	for _, release := range slices.Backward(placement.Queue) {
		stage := cmp.Or(release.Stage, "-")
		if release.Stage != "" && !release.Started {
			stage = "before " + stage
		}
		releases = append(releases, []string{Number(release.Number), string(release.Phase), stage, who(release.By), cmp.Or(release.Revision, "-"), release.Message})
	}
	for _, rows := range [][][]string{stages, releases} {
		Printf(out, "\n")
		Table(out, rows)
	}
}

// printRecords prints who did what to some releases.
func printRecords(out io.Writer, releases ...report.Release) {
	rows := [][]string{{"RELEASE", "TIME", "BY", "ACTION"}}
	for _, release := range releases {
		for _, record := range release.Records {
			rows = append(rows, []string{Number(release.Number), record.Time.Format(time.DateTime), who(record.By), record.Message})
		}
	}
	if len(rows) > 1 {
		Printf(out, "\n")
		Table(out, rows)
	}
}

// windowsOf is like "Mon,Tue 09:00-16:00 Europe/Berlin".
func windowsOf(stage report.PlannedStage) string {
	var texts []string
	for _, window := range stage.Windows {
		days := make([]string, len(window.Days))
		for i, day := range window.Days {
			days[i] = string(day)
		}
		texts = append(texts, fmt.Sprintf("%s %s-%s %s", cmp.Or(strings.Join(days, ","), "daily"), window.From, window.To, window.TimeZone))
	}
	return cmp.Or(strings.Join(texts, "; "), "-")
}

// printWaits prints what a planned release would wait for, beside approvals and soaks.
func printWaits(out io.Writer, plan report.Plan) {
	var lines []string
	if len(plan.Behind) > 0 {
		lines = append(lines, "It would queue behind the releases in flight: "+numbers(plan.Behind))
	}
	for _, stage := range plan.Stages {
		if stage.Delay != nil {
			lines = append(lines, stage.Delay.Message)
		}
	}
	for _, dependency := range plan.Dependencies {
		lines = append(lines, dependency.Message)
	}
	if len(lines) > 0 {
		Printf(out, "\n")
	}
	for _, line := range lines {
		Linef(out, "%s", line)
	}
	FreezesBelow(out, plan.Freezes)
}
