package view

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/phrase"
	"github.com/slipway/slipway/internal/placement/change"
	"github.com/slipway/slipway/internal/placement/report"
)

// Plan prints the stages, and then the changes of each group of clusters.
func Plan(out io.Writer, plan report.Plan) {
	out = coloured(out)
	bold := lipgloss.NewStyle().Bold(true)
	if plan.Release == 0 {
		Printf(out, "%s\n", bold.Render(fmt.Sprintf("The latest release of %s has this content, so there would be no new release", plan.Name)))
	} else {
		Printf(out, "%s\n", bold.Render(fmt.Sprintf("This would be release %d of %s", plan.Release, plan.Name)))
	}

	Printf(out, "\n%s", Stages(plan))
	printWaits(out, plan)

	printGroups(out, plan.Groups, commonContent)
	if plan.Chart != nil {
		printApproximation(out, *plan.Chart)
	}
	printWarnings(out, plan.Warnings)
}

// commonContent is the title of a plan's group that names neither clusters nor a variant.
const commonContent = "Common content"

func printGroups(out io.Writer, groups []change.Group, untitled string) {
	shownFor := map[change.Object]string{}
	for _, group := range groups {
		title := cmp.Or(titleOf(group), untitled)
		Printf(out, "\n%s\n", lipgloss.NewStyle().Bold(true).Render(strings.TrimSuffix(title+": "+tally(group), ": ")))
		for _, object := range slices.Concat(group.Chart, group.Objects) {
			printObject(out, object, shownFor[object])
			shownFor[object] = cmp.Or(shownFor[object], title)
		}
	}
}

func printWarnings(out io.Writer, warnings []string) {
	if len(warnings) > 0 {
		Printf(out, "\n")
	}
	for _, warning := range warnings {
		Warn(out, warning)
	}
}

func printApproximation(out io.Writer, chart change.Approximation) {
	Printf(out, "\nThis plan is approximate: the chart was rendered without a cluster, and each cluster will render it again.\n")
	if len(chart.Lookups) > 0 {
		Printf(out, "The chart looks up these objects, and found none here:\n")
	}
	for _, lookup := range chart.Lookups {
		Linef(out, "  %s", lookup.Describe())
	}
	if len(chart.Unknown) > 0 {
		Printf(out, "These fields are known only in the cluster, and may change:\n")
	}
	for _, object := range chart.Unknown {
		Linef(out, "  %s: %s", object.Describe(), strings.Join(object.Fields, ", "))
	}
}

// Stages is the table of a plan's stages.
func Stages(plan report.Plan) string {
	rows := [][]string{{"STAGE", "APPROVAL", "AT ONCE", "SOAK", "CLUSTERS"}}
	for _, stage := range plan.Stages {
		approval := "-"
		if stage.NeedsApproval {
			approval = "Required"
		}
		rows = append(rows, []string{stage.Name, approval, Number(int64(stage.Concurrency)), cmp.Or(stage.Soak, "-"), cmp.Or(phrase.Names(stage.Clusters), "-")})
	}
	if len(plan.Unstaged) > 0 {
		rows = append(rows, []string{unstaged, "-", "-", "-", phrase.Names(plan.Unstaged)})
	}
	if len(plan.Leaving) > 0 {
		rows = append(rows, []string{leaving, "-", "-", "-", phrase.Names(plan.Leaving)})
	}
	addIfUsed := func(title string, cellOf func(report.PlannedStage) string) {
		const afterSoak = 4
		cells := []string{title}
		for _, stage := range plan.Stages {
			cells = append(cells, cellOf(stage))
		}
		if slices.ContainsFunc(cells[1:], func(cell string) bool { return cell != "-" }) {
			for i, cell := range append(cells, "-", "-")[:len(rows)] {
				rows[i] = slices.Insert(rows[i], afterSoak, cell)
			}
		}
	}
	addIfUsed("WINDOWS", windowsOf)
	addIfUsed("ANALYSIS", func(stage report.PlannedStage) string { return cmp.Or(strings.Join(stage.Analysis, ", "), "-") })
	var table strings.Builder
	Table(&table, rows)
	return table.String()
}

func titleOf(group change.Group) string {
	switch {
	case len(group.Clusters) > 0:
		return phrase.Names(group.Clusters)
	case group.Variant != "":
		return "Variant " + string(group.Variant)
	}
	return ""
}

// byAction has each object once, however many groups it is in.
func byAction(groups ...change.Group) map[change.Action]sets.Set[v1alpha1.ObjectReference] {
	objects := map[change.Action]sets.Set[v1alpha1.ObjectReference]{change.Create: {}, change.Change: {}, change.Prune: {}, change.Keep: {}}
	for _, group := range groups {
		for _, object := range group.Objects {
			objects[object.Action].Insert(object.ObjectReference)
		}
	}
	return objects
}

func tally(group change.Group) string {
	var parts []string
	objects := byAction(group)
	for _, action := range []change.Action{change.Create, change.Change, change.Prune, change.Keep} {
		if n := len(objects[action]); n > 0 {
			parts = append(parts, fmt.Sprintf("%d to %s", n, strings.ToLower(string(action))))
		}
	}
	if group.Unchanged > 0 {
		parts = append(parts, fmt.Sprintf("%d unchanged", group.Unchanged))
	}
	return strings.Join(parts, ", ")
}

// printObject leaves out a diff that was shown for other clusters.
func printObject(out io.Writer, object change.Object, shownFor string) {
	added, removed := ansi.Style{}.ForegroundColor(ansi.Green), ansi.Style{}.ForegroundColor(ansi.Red)
	faint := ansi.Style{}.Faint()
	heading := map[change.Action]ansi.Style{change.Create: added, change.Prune: removed, change.Change: ansi.Style{}.ForegroundColor(ansi.Yellow)}[object.Action]
	Printf(out, "  %s", heading.Styled(fmt.Sprintf("%s %s", object.Action, Plain(object.Describe()))))
	if object.Message != "" {
		Printf(out, ": %s", Plain(object.Message))
	}
	if shownFor != "" && object.Diff != "" {
		Printf(out, "%s\n", faint.Styled(", as for "+shownFor))
		return
	}
	Printf(out, "\n")
	_, body, _ := strings.Cut(object.Diff, "\n") // Line numbers would be those of no file.
	for line := range strings.Lines(body) {
		text := line[:1] + " " + Plain(strings.TrimSuffix(line[1:], "\n"))
		switch line[0] {
		case '+':
			text = added.Styled(text)
		case '-':
			text = removed.Styled(text)
		case '@':
			text = faint.Styled("  ...")
		}
		Printf(out, "    %s\n", text)
	}
}

// maxListed is how many of the objects that would be pruned are named.
const maxListed = 30

// Tally counts the objects that are created, changed or pruned on any cluster. It is empty without a cluster.
func Tally(groups []change.Group) string {
	if len(groups) == 0 {
		return ""
	}
	objects := byAction(groups...)
	return fmt.Sprintf("%d to create, %d to change, %d to prune", len(objects[change.Create]), len(objects[change.Change]), len(objects[change.Prune]))
}

// Losses lists what each group would have pruned.
func Losses(groups []change.Group) string {
	var text strings.Builder
	for _, group := range groups {
		pruned := group.Loss.Pruned
		Printf(&text, "%s: %d of %s would be pruned\n", cmp.Or(titleOf(group), commonContent), len(pruned), phrase.Count(len(pruned)+group.Loss.Staying, "object"))
		for _, reference := range pruned[:min(len(pruned), maxListed)] {
			Printf(&text, "  %s\n", Plain(reference.Describe()))
		}
		if len(pruned) > maxListed {
			Printf(&text, "  and %d more\n", len(pruned)-maxListed)
		}
	}
	return text.String()
}
