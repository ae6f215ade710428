package fetch

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"path"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/builder"
)

// unpack reads a tar archive that is compressed with gzip.
func unpack(archive []byte, limits Limits) (*files, error) {
	unzipped, err := gzip.NewReader(bytes.NewReader(archive))
	if err != nil {
		return nil, invalidObject("the artifact's layer is not a tar archive compressed with gzip; choose another with layerSelector")
	}
	// Headers count too, since an archive could have nothing else.
	const perEntry = 4 * 512
	stream := &io.LimitedReader{R: unzipped, N: limits.Unpacked + perEntry*int64(limits.Files)}
	all := newFiles(limits)
	for entries := tar.NewReader(stream); ; {
		header, err := entries.Next()
		if err == nil {
			err = addEntry(all, header, entries)
		} else if errors.Is(err, io.EOF) && stream.N > 0 {
			return all, nil
		}
		if stream.N == 0 {
			return nil, limits.check(0, limits.Unpacked+1)
		} else if err != nil {
			return nil, builder.FailureOf(fmt.Errorf("unpacking the artifact: %w", err), v1alpha1.ReasonBuildFailed)
		}
	}
}

func addEntry(to *files, header *tar.Header, content io.Reader) error {
	switch name := path.Clean(header.Name); header.Typeflag {
	case tar.TypeXGlobalHeader:
		return nil
	case tar.TypeDir:
		if name == "/" { // Some tools so name the root.
			return nil
		}
		return to.add(name, folder, nil)
	case tar.TypeSymlink:
		return to.add(name, link, []byte(header.Linkname))
	case tar.TypeLink:
		if target := to.byPath[path.Clean(header.Linkname)]; target != nil && target.kind == regularFile {
			return to.add(name, regularFile, target.data)
		}
		return invalidObject("%q is a hard link to something outside the source", header.Name)
	case tar.TypeReg:
		if err := to.limits.check(0, to.size+header.Size); err != nil {
			return err
		}
		data := make([]byte, header.Size)
		if _, err := io.ReadFull(content, data); err != nil {
			return err
		}
		return to.add(name, regularFile, data)
	}
	return invalidObject("%q is not a file, a folder or a link", header.Name)
}
