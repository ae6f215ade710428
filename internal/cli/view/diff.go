package view

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"charm.land/lipgloss/v2"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/phrase"
	"github.com/slipway/slipway/internal/placement/change"
	"github.com/slipway/slipway/internal/placement/diff"
)

// Diff prints the changes of each group of clusters.
func Diff(out io.Writer, result diff.Diff) {
	out = coloured(out)
	Printf(out, "%s\n", lipgloss.NewStyle().Bold(true).Render(diffTitle(result)))
	if len(result.Groups) == 0 {
		Printf(out, "\nThere is no cluster to compare\n")
	}
	printGroups(out, result.Groups, "Every cluster")
	printWarnings(out, result.Warnings)
}

// DiffSummary names the objects that change on any cluster, and the command that shows the rest.
func DiffSummary(out io.Writer, result diff.Diff, program string) {
	Printf(out, "%s: %s\n", diffTitle(result), cmp.Or(Tally(result.Groups), "there is no cluster to compare"))
	var lines []string
	listed := sets.New[string]()
	// What is pruned comes first, so that a long list does not push it out.
	for _, action := range []change.Action{change.Prune, change.Change, change.Create, change.Keep} {
		for _, group := range result.Groups {
			for _, object := range slices.Concat(group.Chart, group.Objects) {
				if line := fmt.Sprintf("%s %s", action, object.Describe()); object.Action == action && !listed.Has(line) {
					listed.Insert(line)
					lines = append(lines, strings.TrimSuffix(line+": "+object.Message, ": "))
				}
			}
		}
	}
	for _, line := range lines[:min(len(lines), maxListed)] {
		Linef(out, "  %s", line)
	}
	if len(lines) > maxListed {
		Printf(out, "  and %d more\n", len(lines)-maxListed)
	}
	for _, warning := range result.Warnings {
		Warn(out, warning)
	}
	command := fmt.Sprintf("%s diff %s --release %d", program, result.Name, result.Release)
	if result.Tenant != v1alpha1.DefaultTenant {
		command += " --tenant " + result.Tenant
	}
	Linef(out, "`%s --stage %s` shows the details", command, cmp.Or(result.Stage, "STAGE"))
}

func diffTitle(result diff.Diff) string {
	title := fmt.Sprintf("Release %d of %s", result.Release, result.Name)
	if result.Revision != "" {
		title += " (" + result.Revision + ")"
	}
	if result.Stage != "" {
		title += " in stage " + result.Stage
	}
	var from []string
	for _, number := range result.From {
		from = append(from, fmt.Sprintf("release %d", number))
	}
	return Plain(title + ", compared with " + cmp.Or(phrase.Names(from), "nothing"))
}
