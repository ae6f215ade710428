// Package command is the command line of slipway-sandbox.
package command

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"k8s.io/cli-runtime/pkg/genericiooptions"

	"github.com/slipway/slipway/internal/sandbox"
)

// Exit statuses, as `slipway` has them.
const (
	exitFailed   = 1
	exitBadInput = 2
)

// Main runs a command line, and returns the exit status. Cancelling ctx is Ctrl-C.
func Main(ctx context.Context, args []string, streams genericiooptions.IOStreams, kubernetes ControlPlane) int {
	// Kubernetes' packages register global flags, which cobra would offer as ours.
	pflag.CommandLine = pflag.NewFlagSet("", pflag.ContinueOnError)

	// Whatever fails before a command runs is a mistake in the command line.
	parsed := false
	root := &cobra.Command{
		Use:   "slipway-sandbox",
		Short: "A fleet of real Kubernetes control planes on this machine, with Slipway on top",
		Long: `slipway-sandbox runs a hub and member clusters as processes of itself: the real
etcd, API server, controller manager and scheduler, a node that simulates pods or
runs them as local programs, and Slipway's hub and agents. It needs no Docker,
root or download, and listens only on loopback.`,
		Example: `  slipway-sandbox demo

  slipway-sandbox up
  export KUBECONFIG=$PWD/.slipway-sandbox/kubeconfig
  kubectl --context staging get nodes
  slipway-sandbox down`,
		SilenceErrors:    true,
		SilenceUsage:     true,
		PersistentPreRun: func(*cobra.Command, []string) { parsed = true },
	}
	root.AddCommand(newDemo(), newUp(), newDown(), newStop(), newStart(), newRepo(), newSupervise(), newRun(kubernetes), newDemoService())
	root.SetArgs(args)
	root.SetIn(streams.In)
	root.SetOut(streams.Out)
	root.SetErr(streams.ErrOut)

	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	status := exitFailed
	if _, refused := errors.AsType[sandbox.InputError](err); refused {
		status = exitBadInput
	}
	if !parsed {
		status, err = exitBadInput, fmt.Errorf("%w\nSee `%s --help`", err, cmd.CommandPath())
	} else if ctx.Err() != nil && !cmd.Hidden {
		err = errors.New("interrupted")
	}
	root.PrintErrln("slipway-sandbox:", err)
	return status
}

// dirFlag adds --dir to a command.
func dirFlag(cmd *cobra.Command, dir *string) {
	cmd.Flags().StringVar(dir, "dir", sandbox.DefaultDir, "the sandbox's `folder`")
}
