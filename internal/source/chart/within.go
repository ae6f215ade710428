package chart

import (
	"bytes"
	"errors"
	"io/fs"
	"path"
	"slices"

	"github.com/slipway/slipway/internal/content"
)

// Within lets Values read the files of a loaded chart, such as its values-production.yaml.
type Within Loaded

// Open opens a file, and no folder.
func (w Within) Open(name string) (fs.File, error) {
	all := slices.Concat(w.Files, w.encrypted)
	i := slices.IndexFunc(all, func(file content.File) bool { return file.Name == path.Clean(name) })
	if i < 0 {
		return nil, errors.New("the chart has no such file; for a file in another Source, set valuesSource")
	}
	return openFile{bytes.NewReader(all[i].Data)}, nil
}

type openFile struct{ *bytes.Reader }

func (openFile) Stat() (fs.FileInfo, error) { return nil, errors.ErrUnsupported }
func (openFile) Close() error               { return nil }
