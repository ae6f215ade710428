package sandbox

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/slipway/slipway/internal/sandbox/folder"
	"github.com/slipway/slipway/internal/sandbox/gitserver"
)

// Repository makes an empty Git repository in a running sandbox, unless it has one of that name, and returns its URL once it is served.
func Repository(ctx context.Context, dir, name string) (string, error) {
	if len(validation.IsDNS1123Label(name)) > 0 {
		return "", badInput("%q cannot be the name of a repository: use at most 63 lower-case letters, digits and inner dashes", name)
	}
	f, err := join(ctx, dir, folder.Hub, io.Discard)
	if err != nil {
		return "", err
	}
	if !f.wasRunning.Has(folder.Hub) {
		return "", errors.New("the hub is stopped, and the Git server with it; `start hub` starts both")
	}
	if err := gitserver.Create(ctx, f.dir.ClusterDir(folder.Hub).Repositories(), name); err != nil {
		return "", fmt.Errorf("making the repository %s: %w", name, err)
	}
	return f.record.Git.URL(name), f.serveRepositories(ctx)
}

// serveRepositories runs the Git server if there are any. So a sandbox without them needs no git.
func (f *fleet) serveRepositories(ctx context.Context) error {
	if _, err := os.Stat(f.dir.ClusterDir(folder.Hub).Repositories()); errors.Is(err, os.ErrNotExist) {
		return nil
	}
	if err := f.supervisor.Run(ctx, folder.Hub, folder.GitServer); err != nil {
		return err
	}
	return f.await(ctx, f.clusters[folder.Hub], "the Git server", func(ctx context.Context) error {
		connection, err := new(net.Dialer).DialContext(ctx, "tcp", f.record.Git.Address())
		if err != nil {
			return err
		}
		return connection.Close()
	})
}
