package view

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/cli/report"
)

// Progress shows a Placement as it changes.
type Progress interface {
	Show(report.Placement)
}

// NewProgress redraws a table if out is a terminal, and otherwise prints a line for each change.
func NewProgress(out io.Writer) Progress {
	if file, ok := out.(*os.File); ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb" {
		return &screen{file: file}
	}
	return &lines{out: out, said: map[string]string{}}
}

type lines struct {
	out io.Writer
	// said is the last line about each cluster, and under "" about the whole.
	said map[string]string
}

func (l *lines) Show(placement report.Placement) {
	say := func(subject, line string) {
		if l.said[subject] != line {
			l.said[subject] = line
			Printf(l.out, "%s\n", Plain(line))
		}
	}
	rows := rowsOf(placement)
	whole := headline(placement)
	// The clusters' own lines tell what a wait for them is about.
	told := len(rows) > 0 && slices.Contains([]v1alpha1.Reason{v1alpha1.ReasonWaitingForCluster, v1alpha1.ReasonSucceeded}, placement.Reason)
	if placement.Phase == v1alpha1.PhaseProgressing && !told {
		whole += ": " + placement.Message
	}
	if placement.Phase.InFlight() {
		say("", whole)
	}
	for _, r := range rows {
		if r.State == report.Waiting || r.State == report.Empty && r.stage != unstaged {
			continue
		}
		line := fmt.Sprintf("  %s/%s: %s", r.stage, r.Name, r.State)
		if r.Release != 0 && r.State != report.Removing && r.State != report.Removed {
			line += fmt.Sprintf(" (release %d)", r.Release)
		}
		if r.Message != "" && r.State != report.Healthy && r.State != report.Removed {
			line += ": " + r.Message
		}
		say(r.Name, line)
	}
}

type screen struct {
	file *os.File
	// height is how many lines the last picture took.
	height int
}

func (s *screen) Show(placement report.Placement) {
	width, height, err := term.GetSize(int(s.file.Fd()))
	if err != nil || width == 0 {
		width, height = 80, 24
	}
	var picture strings.Builder
	if s.height > 0 {
		picture.WriteString(ansi.CursorUp(s.height) + ansi.EraseScreenBelow)
	}
	drawn := draw(placement, height-1)
	for _, line := range drawn {
		picture.WriteString(ansi.Truncate(line, width-1, "…") + "\n")
	}
	s.height = len(drawn)
	_, _ = lipgloss.Fprint(s.file, picture.String()) // as for Printf
}

// draw fits the picture into height lines, since the cursor cannot go back above the screen.
func draw(placement report.Placement, height int) []string {
	const frame = 4 // the headline, the table's head, what did not fit, and the message
	rows := rowsOf(placement)
	hidden := max(0, len(rows)-max(1, height-frame))
	for _, dull := range []func(row) bool{
		func(r row) bool {
			return slices.Contains([]report.State{report.Waiting, report.Empty, report.Healthy, report.Removed}, r.State)
		},
		func(r row) bool { return r.State != report.Failed },
		func(row) bool { return true },
	} {
		excess := len(rows) - max(1, height-frame)
		rows = slices.DeleteFunc(rows, func(r row) bool {
			drop := excess > 0 && dull(r)
			if drop {
				excess--
			}
			return drop
		})
	}

	faint := lipgloss.NewStyle().Faint(true)
	drawn := []string{lipgloss.NewStyle().Bold(true).Render(headline(placement))}
	for i, cells := range align(cellsOf(rows)) {
		if i == 0 {
			drawn = append(drawn, faint.Render(strings.Join(cells, "")))
			continue
		}
		cells[stateColumn] = styleOf(rows[i-1].State).Render(cells[stateColumn])
		drawn = append(drawn, strings.Join(cells, ""))
	}
	if hidden > 0 {
		drawn = append(drawn, faint.Render(fmt.Sprintf("and %d more", hidden)))
	}
	if placement.Phase.InFlight() {
		drawn = append(drawn, faint.Render(Plain(placement.Message)))
	}
	return drawn
}

func styleOf(state report.State) lipgloss.Style {
	style := lipgloss.NewStyle()
	switch state {
	case report.Healthy, report.Removed:
		return style.Foreground(lipgloss.Green)
	case report.Failed:
		return style.Foreground(lipgloss.Red)
	case report.Unreachable, report.RollingBack:
		return style.Foreground(lipgloss.Yellow)
	case report.Updating, report.Removing:
		return style.Foreground(lipgloss.Cyan)
	case report.Waiting, report.Empty:
	}
	return style.Faint(true)
}
