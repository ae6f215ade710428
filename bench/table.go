package main

import (
	"cmp"
	"fmt"
	"io"
	"log"
	"slices"
	"text/tabwriter"
	"time"
)

const timesBaseline = "%.3g × baseline"

// table gathers the figures, and judges each against its target.
type table struct{ rows []row }

type row struct{ work, measured, target, result string }

// note adds a figure that has no target.
func (t *table) note(work, format string, figures ...any) {
	t.add(row{work: work, measured: fmt.Sprintf(format, figures...)})
}

// add also logs the row, since a benchmark can run for many minutes.
func (t *table) add(r row) {
	log.Printf("%s: %s", r.work, r.measured)
	t.rows = append(t.rows, r)
}

// atMost adds a figure that is to be no higher than limit. unit is the format of both.
func (t *table) atMost(work string, figure, limit float64, unit, detail string) {
	t.addResult(work, fmt.Sprintf(unit, figure), detail, "≤ "+fmt.Sprintf(unit, limit), figure <= limit)
}

func (t *table) atLeast(work string, figure, limit float64, unit, detail string) {
	t.addResult(work, fmt.Sprintf(unit, figure), detail, "≥ "+fmt.Sprintf(unit, limit), figure >= limit)
}

// atMostOfBaseline adds the median of some times, as a share of the baseline.
func (t *table) atMostOfBaseline(work string, times []time.Duration, baseline time.Duration, limit float64) {
	t.atMost(work, median(times).Seconds()/baseline.Seconds(), limit, timesBaseline, spread(times))
}

func (t *table) addResult(work, measured, detail, target string, isMet bool) {
	if detail != "" {
		measured += " (" + detail + ")"
	}
	result := "MISSED"
	if isMet {
		result = "held"
	}
	t.add(row{work, measured, target, result})
}

// print writes the table as aligned Markdown.
func (t *table) print(out io.Writer) error {
	w := tabwriter.NewWriter(out, 0, 0, 1, ' ', 0)
	for _, r := range slices.Concat([]row{{"Work", "Measured", "Target", "Result"}, {"---", "---", "---", "---"}}, t.rows) {
		if _, err := fmt.Fprintf(w, "| %s\t| %s\t| %s\t| %s\t|\n", r.work, r.measured, r.target, r.result); err != nil {
			return err
		}
	}
	return w.Flush()
}

// median takes the higher of the middle two.
func median[T cmp.Ordered](values []T) T { return slices.Sorted(slices.Values(values))[len(values)/2] }

func spread(times []time.Duration) string {
	return fmt.Sprintf("%.3g s; %.3g to %.3g", median(times).Seconds(), slices.Min(times).Seconds(), slices.Max(times).Seconds())
}
