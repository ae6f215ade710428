package cli

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"
	"sigs.k8s.io/yaml"

	"github.com/slipway/slipway/internal/cli/view"
	"github.com/slipway/slipway/internal/errkind"
)

// withOutput adds -o.
func (p *program) withOutput(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().VarP(oneOf(&p.output, "FORMAT", "json", "yaml"), "output", "o", "print the result as json or yaml; progress then goes to standard error")
	return cmd
}

// print writes a result as -o says, or calls forPeople, which may be nil.
func (p *program) print(result any, forPeople func()) error {
	var text []byte
	var err error
	switch p.output {
	case "json":
		text, err = json.MarshalIndent(result, "", "  ")
		text = append(text, '\n')
	case "yaml":
		text, err = yaml.Marshal(result)
	default:
		if forPeople != nil {
			forPeople()
		}
		return nil
	}
	if err == nil {
		p.hasPrinted = true
		_, err = p.Out.Write(text)
	}
	if err != nil {
		return fmt.Errorf("printing the result: %w", err)
	}
	return nil
}

// commentary is where text for people goes, which is standard error if -o has taken standard output.
func (p *program) commentary() io.Writer {
	if p.output != "" {
		return p.ErrOut
	}
	return p.Out
}

func (p *program) sayf(format string, args ...any) { view.Linef(p.commentary(), format, args...) }

// confirm asks a person. flag is the flag that skips the question, and declined the error for a no.
func (p *program) confirm(ctx context.Context, question, flag, declined string) error {
	view.Printf(p.commentary(), "%s [y/N] ", view.Plain(question))
	answer, err := interruptibly(ctx, func() (string, error) { return bufio.NewReader(p.In).ReadString('\n') })
	if err != nil { // No line was typed, so none was echoed.
		p.sayf("")
	}
	switch {
	case errors.Is(err, errInterrupted):
		return err
	case answer == "":
		return errkind.BadInput.Errorf("this needs confirmation, and there is no terminal; pass %s", flag)
	case slices.Contains([]string{"y", "yes"}, strings.ToLower(strings.TrimSpace(answer))):
		return nil
	}
	return errors.New(declined)
}

func (p *program) isAtTerminal() bool {
	file, isFile := p.In.(*os.File)
	return isFile && term.IsTerminal(int(file.Fd()))
}

var errInterrupted = errors.New("interrupted, and nothing was changed")

// interruptibly lets Ctrl-C end a call that takes no context, such as reading
// standard input. The call is abandoned, so it must change nothing.
func interruptibly[T any](ctx context.Context, call func() (T, error)) (T, error) {
	type result struct {
		value T
		err   error
	}
	results := make(chan result, 1)
	go func() {
		value, err := call()
		results <- result{value, err}
	}()
	select {
	case r := <-results:
		return r.value, r.err
	case <-ctx.Done():
		var none T
		return none, errInterrupted
	}
}
