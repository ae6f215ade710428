package cli

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/errkind"
	"github.com/slipway/slipway/internal/placement"
	"github.com/slipway/slipway/internal/web"
)

func (p *program) uiCommand() *cobra.Command {
	var port uint16
	var urlFile string
	var cmd *cobra.Command
	cmd = p.onHub("ui", cobra.NoArgs, func(ctx context.Context, c *placement.Client, _ string) error {
		ctx, stop := context.WithCancel(ctx)
		defer stop()
		onlyTenant := c.Tenant != v1alpha1.DefaultTenant || cmd.Flag("tenant").Changed
		listener, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", port))
		if err != nil {
			return fmt.Errorf("listening for the browser: %w", err)
		}
		defer listener.Close() //nolint:errcheck // Serve may have closed it.
		user, err := interruptibly(ctx, func() (*web.User, error) {
			if _, err := c.List(ctx); err != nil && (onlyTenant || !apierrors.IsForbidden(err) && errkind.Of(err) != errkind.BadInput) {
				return nil, err
			}
			return web.Connect(ctx, c.Config)
		})
		server := web.NewLocal(user, web.Options{
			Hub: c.Config.Host, Tenant: c.Tenant, OnlyTenant: onlyTenant, Invocation: p.invocation(),
			Accepted: func(_, _, command string) { p.sayf("The hub accepted %s", command) },
		})
		switch {
		case err != nil:
			return err
		case urlFile == "":
			p.sayf("The dashboard is at %s", server.URL(listener))
		default:
			if err := writePrivately(urlFile, server.URL(listener)+"\n"); err != nil {
				return errkind.BadInput.Errorf("writing the address to %s: %w", urlFile, err)
			}
			p.sayf("The dashboard's address is in %s", urlFile)
		}
		return server.Serve(ctx, listener)
	})
	cmd.Flags().Uint16Var(&port, "port", 0, "`PORT` on 127.0.0.1 (default: any that is free)")
	cmd.Flags().StringVar(&urlFile, "url-file", "", "write the address to this `FILE`, which only you can read, instead of printing it")
	return cmd
}

// writePrivately replaces a file at once, with one that only its owner can read.
func writePrivately(path, text string) error {
	file, err := os.CreateTemp(filepath.Dir(path), ".slipway-ui-")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(file.Name()) }() // It is gone if all went well.
	_, err = file.WriteString(text)
	if err := cmp.Or(err, file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}
