package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"
	"sigs.k8s.io/yaml"
)

// format is the value of -o. The empty format is for people.
type format string

func (f *format) addTo(cmd *cobra.Command) {
	cmd.Flags().VarP(f, "output", "o", "print the result as json or yaml")
}

func (f *format) String() string { return string(*f) }

func (f *format) Type() string { return "FORMAT" }

func (f *format) Set(value string) error {
	if value != "json" && value != "yaml" {
		return errors.New("must be json or yaml")
	}
	*f = format(value)
	return nil
}

// print writes a result in the format, or calls forPeople, which may be nil.
func (f *format) print(out io.Writer, result any, forPeople func()) error {
	var text []byte
	var err error
	switch *f {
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
		_, err = out.Write(text)
	}
	if err != nil {
		return fmt.Errorf("printing the result: %w", err)
	}
	return nil
}

// commentary is where words for people go, which is out of the result's way if there is one.
func (f *format) commentary(p *program) io.Writer {
	if *f != "" {
		return p.ErrOut
	}
	return p.Out
}
