package kube

import (
	"context"
	_ "embed" // for the scheduler's configuration
	"fmt"

	"k8s.io/kubernetes/cmd/kube-scheduler/app"
	"k8s.io/kubernetes/cmd/kube-scheduler/app/options"

	"github.com/slipway/slipway/internal/sandbox/folder"
)

//go:embed scheduler.yaml
var schedulerConfig []byte

// Scheduler runs a member's scheduler.
func (ControlPlane) Scheduler(ctx context.Context, dir folder.ClusterDir) error {
	path := dir.File("scheduler.yaml")
	if err := folder.WriteFile(path, schedulerConfig); err != nil {
		return err
	}
	opts := options.NewOptions()
	if err := configure(*opts.Flags, opts.ComponentGlobalsRegistry, []string{"--config=" + path, "--secure-port=0"}); err != nil {
		return err
	}
	config, scheduler, err := app.Setup(ctx, opts)
	if err != nil {
		return fmt.Errorf("configuring the scheduler: %w", err)
	}
	// Run returns an error even when it was asked to end.
	if err := app.Run(ctx, config, scheduler); ctx.Err() == nil {
		return err
	}
	return nil
}
