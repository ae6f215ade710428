package cli

import (
	"errors"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/slipway/slipway/internal/placement"
	"github.com/slipway/slipway/internal/placement/report"
)

// printFailure gives a command that has failed its one document, if -o asks for one and the command has printed none.
func (p *program) printFailure(err error) error {
	if p.hasPrinted {
		return nil
	}
	if refusal, ok := errors.AsType[*placement.RefusedError](err); ok {
		refusal.Placement.Error = report.FailureOf(err)
		return p.print(refusal.Placement, nil)
	}
	return p.print(struct {
		Error *report.Failure `json:"error"`
	}{report.FailureOf(err)}, nil)
}

// findOutputFlag reads -o from a command line that has a mistake. The parser stops at the first one, and -o may come after it.
func findOutputFlag(cmd *cobra.Command, args []string) {
	flags := cmd.Flags()
	flags.ParseErrorsAllowlist.UnknownFlags = true
	// The mistake is reported already.
	_ = flags.ParseAll(args, func(flag *pflag.Flag, value string) error {
		if flag.Name == "output" {
			_ = flag.Value.Set(value)
		}
		return nil
	})
}
