// Package chart reads a Helm chart, its dependencies and its values. It runs no template.
package chart

import (
	"context"
	"fmt"

	"github.com/slipway/slipway/internal/content"
	"github.com/slipway/slipway/internal/source/manifest"
	"github.com/slipway/slipway/internal/source/tree"
)

// Chart says where a chart is, and how it is to be released.
type Chart struct {
	// Path is its folder or archive. If Archive is set, Path only names it in messages.
	Path    string
	Archive []byte
	// Options has all of the result but its files and values.
	Options content.Chart
	// Fetch is optional. It downloads the archive of a dependency that charts/ lacks.
	Fetch func(context.Context, Reference) ([]byte, error)
}

// Reference names a chart in a repository. Version may be a range, and is empty for the newest.
type Reference struct{ Repository, Name, Version string }

// Loaded is a chart without values.
type Loaded struct {
	content.Chart
	// encrypted are the files that it leaves out, which can still serve as values.
	encrypted []content.File
}

// Load returns the chart without values. Its dependencies are folders, so that it is the same however they were packed.
func (c Chart) Load(ctx context.Context, from tree.FS, decrypt manifest.Filter) (Loaded, error) {
	r := reader{from: from, fetch: c.Fetch, room: maxSize}
	found, err := r.read(ctx, c.Path, c.Archive, 0)
	loaded := Loaded{Chart: c.Options}
	if err == nil {
		err = loaded.add(found, decrypt)
	}
	if err != nil {
		return Loaded{}, fmt.Errorf("chart %s: %w", c.Path, err)
	}
	return loaded, nil
}
