// Command slipway-sandbox runs a fleet of Kubernetes clusters, and Slipway, on one machine.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"k8s.io/cli-runtime/pkg/genericiooptions"

	"github.com/slipway/slipway/internal/sandbox/command"
	"github.com/slipway/slipway/internal/sandbox/kube"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	streams := genericiooptions.IOStreams{In: os.Stdin, Out: os.Stdout, ErrOut: os.Stderr}
	status := command.Main(ctx, os.Args[1:], streams, kube.ControlPlane{})
	stop()
	os.Exit(status)
}
