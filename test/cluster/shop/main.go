// Command shop is the sandbox's demo service, for a real pod. It also stands in for the two programs
// that podinfo's chart runs: under the name podcli it is a probe, as in `podcli check http localhost:9898/readyz`.
package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/slipway/slipway/internal/sandbox/demoservice"
)

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "shop:", err)
		os.Exit(1)
	}
}

func probe(address string) error {
	response, err := http.Get("http://" + address)
	if err != nil {
		return err
	}
	if response.StatusCode != http.StatusOK {
		err = errors.New(response.Status)
	}
	return errors.Join(err, response.Body.Close())
}

func run() error {
	if filepath.Base(os.Args[0]) == "podcli" {
		return probe(os.Args[len(os.Args)-1])
	}
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM)
	defer stop()
	config, err := demoservice.FromEnvironment(os.Getenv)
	if err != nil {
		return err
	}
	// A pod has a network of its own.
	listener, err := net.Listen("tcp", fmt.Sprint(":", config.Address.Port()))
	if err != nil {
		return err
	}
	return demoservice.Serve(ctx, listener, config, slog.Default())
}
