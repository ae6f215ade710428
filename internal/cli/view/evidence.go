package view

import (
	"io"

	"github.com/slipway/slipway/internal/placement/report"
)

// printEvidence prints what each stage's canaries have counted.
func printEvidence(out io.Writer, placement report.Placement) {
	gap := "\n"
	for _, stage := range placement.Stages {
		for _, counted := range stage.Evidence {
			Printf(out, "%sStage %s, %s:\n  %s\n", gap, Plain(stage.Name), Plain(counted.Subject), Plain(counted.Message))
			gap = ""
		}
	}
}
