package fetch

import (
	"bufio"
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/klauspost/compress/zstd"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/source/sourceignore"
	"github.com/slipway/slipway/internal/source/tree"
)

// Snapshot is a revision that has been fetched and verified.
type Snapshot struct {
	// Files has no ignored file, and follows links only within itself. It is nil for a helm Source, which has an Archive.
	Files   fs.FS
	Archive []byte
	// Commit is nil unless the revision is a commit, or names one.
	Commit *v1alpha1.Commit

	all *files
}

func (f *Fetcher) snapshotOf(all *files, commit *v1alpha1.Commit) *Snapshot {
	return &Snapshot{Files: tree.Of(sourceignore.Apply(all, f.source.Spec.Ignore)), Commit: commit, all: all}
}

// savedSnapshot starts a snapshot in the cache, and is followed by the data of its entries. It never leaves the builder's memory.
type savedSnapshot struct {
	Archive []byte
	Commit  *v1alpha1.Commit
	Entries []savedEntry
}

type savedEntry struct {
	Path string
	Kind kind
	Size int64
}

// save returns the snapshot compressed, or nil if that has more than MaxCachedSize.
func (s *Snapshot) save() []byte {
	saved, entries := savedSnapshot{Archive: s.Archive, Commit: s.Commit}, []*entry(nil)
	if s.all != nil {
		entries = s.all.added
	}
	for _, e := range entries {
		saved.Entries = append(saved.Entries, savedEntry{e.path, e.kind, e.Size()})
	}
	var compressed boundedBuffer
	writer, err := zstd.NewWriter(&compressed, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(1<<20))
	if err == nil {
		err = gob.NewEncoder(writer).Encode(saved)
	}
	for i := 0; err == nil && i < len(entries); i++ {
		_, err = writer.Write(entries[i].data)
	}
	if err != nil || writer.Close() != nil {
		return nil
	}
	return compressed.data
}

type boundedBuffer struct{ data []byte }

func (b *boundedBuffer) Write(data []byte) (int, error) {
	if len(b.data)+len(data) > MaxCachedSize {
		return 0, errors.New("too large to cache")
	}
	b.data = append(b.data, data...)
	return len(data), nil
}

func (f *Fetcher) restore(compressed []byte) (*Snapshot, error) {
	decoder, err := zstd.NewReader(bytes.NewReader(compressed), zstd.WithDecoderConcurrency(1))
	if err != nil {
		return nil, fmt.Errorf("reading the cache: %w", err)
	}
	defer decoder.Close()
	reader, all := bufio.NewReader(decoder), newFiles(f.limits) // Given a buffered reader, gob reads no further than its value.
	var saved savedSnapshot
	err = gob.NewDecoder(reader).Decode(&saved)
	for i := 0; err == nil && i < len(saved.Entries); i++ {
		data := make([]byte, saved.Entries[i].Size)
		if _, err = io.ReadFull(reader, data); err == nil {
			err = all.add(saved.Entries[i].Path, saved.Entries[i].Kind, data)
		}
	}
	switch {
	case err != nil:
		return nil, fmt.Errorf("reading the cache: %w", err)
	case f.source.Spec.Helm != nil:
		return &Snapshot{Archive: saved.Archive}, nil
	}
	return f.snapshotOf(all, saved.Commit), nil
}
