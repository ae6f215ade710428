// Package cli is the slipway program: flags in, text out. What the commands do is in packages
// placement, membercluster, rolloutctl and source, and their help is in the folder help.
package cli

import (
	"context"
	"embed"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/cli-runtime/pkg/genericiooptions"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/cli/view"
	"github.com/slipway/slipway/internal/errkind"
	"github.com/slipway/slipway/internal/version"
)

// The exit statuses.
const (
	ExitDone       = 0
	ExitFailed     = 1
	ExitBadInput   = 2
	ExitInProgress = 3
	ExitSuperseded = 4
)

// program has the streams, and the flags that several commands share.
type program struct {
	genericiooptions.IOStreams
	kubeconfig, context, tenant string
	// output is the value of -o, which is empty for text.
	output string
	// hasPrinted is set once the document that -o asks for is printed.
	hasPrinted bool
	// wait and timeout are the flags of a command that starts something and follows it.
	wait    bool
	timeout time.Duration
}

// NewCommand returns the root command, with all others under it.
func NewCommand(streams genericiooptions.IOStreams) *cobra.Command {
	return (&program{IOStreams: streams}).rootCommand()
}

func (p *program) rootCommand() *cobra.Command {
	root := &cobra.Command{Use: "slipway", SilenceErrors: true, SilenceUsage: true, Annotations: map[string]string{cobra.CommandDisplayNameAnnotation: programName()}}
	root.PersistentFlags().StringVar(&p.kubeconfig, "kubeconfig", "", "kubeconfig file, as for kubectl")
	root.PersistentFlags().StringVar(&p.context, "context", "", "kubeconfig context, as for kubectl")
	group := func(id, title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: id, Title: title})
		for _, cmd := range commands {
			cmd.GroupID = id
			root.AddCommand(cmd)
		}
	}
	group("placements", "Placements:", p.planCommand(), p.releaseCommand(), p.waitCommand(), p.statusCommand(), p.whyCommand(), p.historyCommand(), p.diffCommand(), p.clustersCommand(), p.uiCommand(),
		p.approveCommand(), p.promoteCommand(), p.abortCommand(), p.retryCommand(), p.rollbackCommand(), p.resumeCommand(), p.removeCommand())
	group("sources", "Sources:", p.bootstrapCommand(), p.sourcesCommand())
	group("freezes", "Freezes:", p.freezeCommand(), p.unfreezeCommand(), p.freezesCommand())
	for _, cmd := range root.Commands() {
		cmd.Flags().StringVar(&p.tenant, "tenant", v1alpha1.DefaultTenant, "`NAME` of the tenant, which is also its namespace on the hub")
	}
	group("clusters", "Clusters:", p.joinCommand(), p.leaveCommand(), p.drainCommand(), p.uncordonCommand(), p.rolloutCommand())
	group("tools", "Tools:", p.importCommand(), p.versionCommand())
	group("servers", "Servers:", p.hubCommand(), p.builderCommand(), p.dashboardCommand(), p.agentCommand(), p.gatewayCommand())
	completeFlag(root, "context", p.contextNames)
	p.finish(root, "slipway")
	root.SetIn(p.In)
	root.SetOut(p.Out)
	root.SetErr(p.ErrOut)
	return root
}

// help has a file for each command: a summary line, an empty line, the description, and the examples under "Examples:".
//
//go:embed help
var help embed.FS

// finish gives a command and those under it their help and their completions.
func (p *program) finish(cmd *cobra.Command, name string) {
	text, _ := help.ReadFile("help/" + name + ".txt") // A test checks that every command has one.
	description, examples, _ := strings.Cut(string(text), "\n\nExamples:\n")
	cmd.Short, cmd.Long, _ = strings.Cut(description, "\n\n")
	cmd.Example = strings.ReplaceAll(strings.TrimSuffix(examples, "\n"), " slipway ", " "+programName()+" ")
	p.complete(cmd)
	for _, child := range cmd.Commands() {
		p.finish(child, strings.TrimPrefix(name+"-", "slipway-")+child.Name())
	}
}

// programName is what the user types. kubectl runs a plugin by its file's name.
func programName() string {
	if strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe") == "kubectl-slipway" {
		return "kubectl slipway"
	}
	return "slipway"
}

// Main runs the program, and returns its exit status.
func Main(ctx context.Context, args []string, streams genericiooptions.IOStreams) int {
	p := &program{IOStreams: streams}
	root, started := p.rootCommand(), false
	root.PersistentPreRun = func(*cobra.Command, []string) { started = true }
	root.SetArgs(append([]string{}, args...)) // Given nil, cobra would read os.Args.
	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		return ExitDone
	}
	if started {
		view.Linef(streams.ErrOut, "Error: %v", err)
	} else {
		view.Printf(streams.ErrOut, "Error: %s\nSee `%s --help`.\n", strings.TrimSpace(err.Error()), cmd.CommandPath())
		err = errkind.BadInput.Wrap(err)
		findOutputFlag(cmd, args)
	}
	if err := p.printFailure(err); err != nil {
		view.Linef(streams.ErrOut, "Error: %v", err)
	}
	return map[errkind.Kind]int{errkind.Failed: ExitFailed, errkind.BadInput: ExitBadInput, errkind.InProgress: ExitInProgress, errkind.Superseded: ExitSuperseded}[errkind.Of(err)]
}

func (p *program) versionCommand() *cobra.Command {
	return p.withOutput(&cobra.Command{Use: "version", Args: cobra.NoArgs, RunE: func(*cobra.Command, []string) error {
		info := version.Get()
		return p.print(info, func() { view.Linef(p.Out, "slipway %s (%s, %s)", info.Version, info.Go, info.Platform) })
	}})
}
