package local

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path"
	"strings"
	"time"

	"github.com/slipway/slipway/internal/fetch/helmrepo"
	"github.com/slipway/slipway/internal/fetch/registry"
	"github.com/slipway/slipway/internal/source/chart"
)

// downloadTimeout, which is for each chart, keeps a server that has stopped answering from hanging a pipeline.
const downloadTimeout = 4 * time.Minute

// Charts downloads charts and their dependencies into memory.
type Charts struct {
	// Repository and Version are those of the chart itself, and so are Username and Password. All are optional.
	Repository, Version, Username, Password string
	// PlainHTTP is for oci:// references.
	PlainHTTP bool
	// Notes say which versions were chosen.
	Notes []string

	indexes map[string]*index
}

// index is that of a repository, with the login that has read it.
type index struct {
	helmrepo.Index
	from *helmrepo.Repository
}

// Find prepares a chart for Build. Unless its Path is a folder or an archive on this machine, it downloads the Archive.
func (c *Charts) Find(ctx context.Context, found *chart.Chart) (err error) {
	found.Fetch = func(ctx context.Context, wanted chart.Reference) ([]byte, error) {
		return c.fetch(ctx, wanted, nil)
	}
	login := c.login()
	alias, name, _ := strings.Cut(found.Path, "/")
	switch _, errStat := os.Stat(found.Path); {
	case c.Repository != "" && strings.Contains(found.Path, "/"):
		return errors.New("with --repo, --chart takes only the chart's name")
	case c.Repository != "":
		found.Archive, err = c.fetch(ctx, chart.Reference{Repository: c.Repository, Name: found.Path, Version: c.Version}, login)
	case strings.HasPrefix(found.Path, registry.Scheme):
		found.Archive, err = c.pull(ctx, found.Path, c.Version, login)
	case (errStat == nil || strings.Contains(found.Path, "://")) && c.Version != "":
		return errors.New("--version is for a chart in a repository or a registry, and --chart names a folder or an archive")
	case strings.Contains(found.Path, "://"):
		var from *helmrepo.Repository
		if from, err = openRepository(found.Path, login); err == nil {
			found.Path = from.String() // Without a password or a signature, since messages have it.
			ctx, cancel := context.WithTimeout(ctx, downloadTimeout)
			defer cancel()
			found.Archive, err = from.Archive(ctx, from.Origin, "")
		}
	case errStat == nil:
	case name == "" || strings.Contains(name, "/") || !isSaved(alias):
		return fmt.Errorf("%s: no such folder or archive; for a chart in a Helm repository, pass its name and --repo URL", found.Path)
	default:
		found.Archive, err = c.fetch(ctx, chart.Reference{Repository: "@" + alias, Name: name, Version: c.Version}, login)
	}
	return err
}

// Download returns the archive of a chart in a repository or a registry.
func (c *Charts) Download(ctx context.Context, wanted chart.Reference) ([]byte, error) {
	return c.fetch(ctx, wanted, c.login())
}

func (c *Charts) login() *url.Userinfo {
	if c.Username == "" && c.Password == "" {
		return nil
	}
	return url.UserPassword(c.Username, c.Password)
}

func (c *Charts) fetch(ctx context.Context, wanted chart.Reference, login *url.Userinfo) ([]byte, error) {
	if strings.HasPrefix(wanted.Repository, registry.Scheme) {
		return c.pull(ctx, strings.TrimSuffix(wanted.Repository, "/")+"/"+path.Clean(wanted.Name), wanted.Version, login)
	}
	from, err := openRepository(wanted.Repository, login)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, downloadTimeout)
	defer cancel()
	listed := c.indexes[from.Origin.String()]
	if listed == nil {
		listed = &index{from: from}
		if listed.Index, err = from.Index(ctx, helmrepo.Validators{}); err != nil {
			return nil, err
		}
		if c.indexes == nil {
			c.indexes = map[string]*index{}
		}
		c.indexes[from.Origin.String()] = listed
	}
	var chosen helmrepo.Entry
	entries, err := listed.Entries(wanted.Name)
	if err == nil {
		chosen, err = helmrepo.Choose(entries, wanted.Name, wanted.Version)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", from, err)
	}
	c.noteChoice(wanted.Name, wanted.Version, chosen.Version)
	address, err := from.Locate(chosen)
	switch {
	case err != nil:
		return nil, err
	case address.Scheme == "oci": // Bitnami's index lists those.
		archive, err := c.pull(ctx, address.String(), "", nil)
		if err != nil {
			return nil, err
		}
		return helmrepo.Checked(archive, address, chosen.Digest)
	}
	// The login that read the index also reads a dependency from the same repository.
	return listed.from.Archive(ctx, address, chosen.Digest)
}

func (c *Charts) noteChoice(name, wanted, chosen string) {
	if wanted == "" {
		c.Notes = append(c.Notes, fmt.Sprintf("no version of %s was named, so the newest was taken: %s", name, chosen))
	} else if wanted != chosen {
		c.Notes = append(c.Notes, fmt.Sprintf("the newest version of %s that matches %s was taken: %s", name, wanted, chosen))
	}
}
