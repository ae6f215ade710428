package view

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/phrase"
	"github.com/slipway/slipway/internal/placement/report"
)

// How much of a commit's subject and author a table shows.
const (
	subjectWidth = 50
	authorWidth  = 24
)

// Sources prints a line for each.
func Sources(out io.Writer, sources []report.Source) {
	rows := [][]string{{"NAME", "STATE", "REVISION", "MESSAGE"}}
	for _, source := range sources {
		rows = append(rows, []string{source.Name, stateOfSource(source), cmp.Or(phrase.Revision(source.Revision), "-"), phrase.Revision(source.Message)})
	}
	Table(out, rows)
}

func stateOfSource(source report.Source) string {
	if source.Ready {
		return "Ready"
	}
	return cmp.Or(string(source.Reason), "Pending")
}

// Source prints a Source, and what it has built for each Placement.
func Source(out io.Writer, source report.Source) {
	Linef(out, "%s: %s", source.Name, stateOfSource(source))
	Linef(out, "%s", source.Message)
	facts := [][]string{{}}
	for _, fact := range [][]string{
		{"URL:", source.URL}, {"Revision:", source.Revision}, {"Commit:", describeCommit(source.Commit)},
		{"Placements from:", source.PlacementsPath}, {"Webhook path:", source.WebhookPath},
	} {
		if fact[1] != "" {
			facts = append(facts, fact)
		}
	}
	Table(out, facts)
	if len(source.Builds) == 0 {
		return
	}
	rows := [][]string{{}, {"PLACEMENT", "STATE", "LAST CHANGE OR ERROR"}}
	for _, build := range source.Builds {
		rows = append(rows, []string{build.Placement, cmp.Or(string(build.Reason), "Built"), cmp.Or(build.Message, revisionOf(build.Revision, build.Commit))})
	}
	Table(out, rows)
}

// describeCommit is like "Raise the limit (by AUTHOR)". It is empty for no commit.
func describeCommit(commit *v1alpha1.Commit) string {
	switch {
	case commit == nil:
		return ""
	case commit.Author == "":
		return commit.Subject
	}
	return fmt.Sprintf("%s (by %s)", commit.Subject, commit.Author)
}

// revisionOf is a revision and its commit, short enough for a table.
func revisionOf(revision string, commit *v1alpha1.Commit) string {
	if commit != nil {
		commit = &v1alpha1.Commit{Subject: ansi.Truncate(Plain(commit.Subject), subjectWidth, "..."), Author: ansi.Truncate(Plain(commit.Author), authorWidth, "...")}
	}
	return strings.TrimSuffix(phrase.Revision(revision)+" "+describeCommit(commit), " ")
}

// origin prints the commit of a Placement's latest release, and any problem of its Source.
func origin(out io.Writer, placement report.Placement) {
	if commit := describeCommit(placement.Commit); commit != "" {
		Linef(out, "Commit: %s", commit)
	}
	if problem := placement.SourceProblem(); problem != "" {
		Warn(out, problem)
	}
}

func withSourceProblem(summary report.Summary) string {
	if problem := summary.SourceProblem(); problem != "" {
		return strings.TrimSuffix(summary.Message, ".") + ". " + problem
	}
	return summary.Message
}
