package fetch

import (
	"io"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/builder"
)

// Limits are the most that one revision may have, with the files that are ignored.
type Limits struct {
	// Download counts all that the servers send for one Fetcher, after any encoding of HTTP is undone.
	Download, Unpacked int64
	// Files counts folders and links too.
	Files int
}

func (l Limits) check(files int, size int64) error {
	switch {
	case files > l.Files:
		return builder.Failf(v1alpha1.ReasonSourceTooLarge, "the revision has more than %d files and folders", l.Files)
	case size > l.Unpacked || size < 0:
		return builder.Failf(v1alpha1.ReasonSourceTooLarge, "the revision has more than %d MiB when it is unpacked", l.Unpacked>>20)
	}
	return nil
}

// checkDownload fails once the servers have sent too much.
func (f *Fetcher) checkDownload() error {
	if f.downloaded.Load() > f.limits.Download {
		return builder.Failf(v1alpha1.ReasonSourceTooLarge, "the download has more than %d MiB", f.limits.Download>>20)
	}
	return nil
}

// counted is what a server sends.
type counted struct {
	io.ReadCloser
	fetcher *Fetcher
}

func (c counted) Read(into []byte) (int, error) {
	n, err := c.ReadCloser.Read(into)
	c.fetcher.downloaded.Add(int64(n))
	if err := c.fetcher.checkDownload(); err != nil {
		return 0, err
	}
	return n, err
}
