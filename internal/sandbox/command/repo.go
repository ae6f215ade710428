package command

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/spf13/cobra"

	"github.com/slipway/slipway/internal/sandbox"
	"github.com/slipway/slipway/internal/sandbox/gitserver"
)

func newRepo() *cobra.Command {
	var dir string
	cmd := &cobra.Command{
		Use:   "repo NAME",
		Short: "Serve a Git repository, and print its URL",
		Long: `Make an empty Git repository in a running sandbox, unless it has one of that name,
and print its URL. You can push to that URL, and a Source can fetch from it.

The default branch is main. The URL is plain HTTP on loopback, so a Source needs
insecure: true. It contains a token, which keeps out the machine's other users.
This command needs git.`,
		Example: `  git remote add origin "$(slipway-sandbox repo fleet)"
  git push origin main
  slipway bootstrap --url "$(slipway-sandbox repo fleet)" --insecure --path placements`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			url, err := sandbox.Repository(cmd.Context(), dir, args[0])
			if err == nil {
				cmd.Println(url)
			}
			return err
		},
	}
	dirFlag(cmd, &dir)
	return cmd
}

func (p process) serveGit(ctx context.Context) error {
	handler, err := gitserver.Handler(p.dir.Repositories(), p.record.Git.Token)
	if err != nil {
		return err
	}
	server := &http.Server{Addr: p.record.Git.Address(), Handler: handler, ReadHeaderTimeout: 10 * time.Second}
	context.AfterFunc(ctx, func() { _ = server.Close() }) // ListenAndServe reports how it ended.
	if err := server.ListenAndServe(); !errors.Is(err, http.ErrServerClosed) {
		return fmt.Errorf("serving Git: %w", err)
	}
	return nil
}
