// Command slipway ships releases to a fleet of Kubernetes clusters, and runs the hub and the agents.
package main

import (
	"context"
	"os"
	"os/signal"
	"runtime"
	"syscall"

	_ "golang.org/x/crypto/x509roots/fallback" // The image has no certificates of its own.
	"k8s.io/cli-runtime/pkg/genericiooptions"

	"github.com/slipway/slipway/internal/cli"
)

func main() {
	runtime.MemProfileRate = 0 // A library links the profiler, whose tables nothing would read.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	status := cli.Main(ctx, os.Args[1:], genericiooptions.IOStreams{In: os.Stdin, Out: os.Stdout, ErrOut: os.Stderr})
	stop()
	os.Exit(status)
}
