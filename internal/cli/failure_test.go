package cli

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"k8s.io/cli-runtime/pkg/genericiooptions"

	"github.com/slipway/slipway/internal/placement/report"
	"github.com/slipway/slipway/internal/verify"
)

// failsWithOneDocument runs a command line without a hub.
func failsWithOneDocument(t *testing.T, words string, args ...string) {
	t.Helper()
	empty := filepath.Join(t.TempDir(), "kubeconfig")
	verify.NoError(t, os.WriteFile(empty, nil, 0o600))
	var out, errOut strings.Builder
	status := Main(t.Context(), append([]string{"--kubeconfig", empty}, args...), genericiooptions.IOStreams{In: strings.NewReader(""), Out: &out, ErrOut: &errOut})
	var document struct{ Error report.Failure }
	if err := json.Unmarshal([]byte(out.String()), &document); err != nil || status != ExitBadInput || document.Error.Reason != "BadInput" ||
		!strings.Contains(document.Error.Message, words) || !strings.Contains(errOut.String(), words) {
		t.Errorf("%v: exit status %d, want %d and a document with %q (%v):\n%s%s", args, status, ExitBadInput, words, err, out.String(), errOut.String())
	}
}

func TestEveryCommandWithOutputPrintsADocumentForAMistakeBeforeTheFlag(t *testing.T) {
	root := NewCommand(genericiooptions.NewTestIOStreamsDiscard())
	for commands := []*cobra.Command{root}; len(commands) > 0; commands = append(commands[1:], commands[0].Commands()...) {
		if cmd := commands[0]; cmd.Flag("output") != nil {
			failsWithOneDocument(t, "unknown flag: --mistyped", slices.Concat(strings.Fields(cmd.CommandPath())[1:], []string{"--mistyped", "-o", "json"})...)
		}
	}
}

func TestBadInputIsNamedInTheDocument(t *testing.T) {
	for line, words := range map[string]string{
		"status Shop":                                     "cannot be the name of a placement",
		"status --release 3":                              "--release needs a NAME",
		"abort shop --release x":                          "must be a number",
		"wait shop --timeout=-1s":                         "cannot be negative",
		"wait shop --wait-for=":                           "--wait-for is empty",
		"release shop -n shop":                            "name the manifests",
		"release shop -n shop -f x --requires database":   "such as database:12",
		"release shop -n shop -f x --requires database:0": "such as database:12",
		"release shop -n shop -f x --requires shop:1":     "cannot require itself",
		"plan shop -n shop -f x --requires Data:1":        "cannot be the name of a placement",
		"approve shop --skip-unreachable":                 "needs a NAME and a STAGE",
		"approve shop --freeze year-end":                  "needs a reason",
		"approve shop production --reason why":            "no meaning without --freeze",
		"approve shop production --freeze f --reason why": "one of STAGE",
		"freeze":                                              "`slipway freezes` lists them",
		"freeze f --reason why":                               "say with --until",
		"freeze f --until 2h":                                 "needs a reason",
		"freeze f --until soon --reason why":                  `cannot read --until "soon"`,
		"freeze f --until 2h --reason why --selector=":        "--selector is empty",
		"freeze f --until 2h --reason why --selector nodes>3": "cannot compare numbers",
	} {
		failsWithOneDocument(t, words, append(strings.Fields(line), "-ojson")...)
	}
}
