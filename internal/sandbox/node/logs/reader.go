package logs

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"time"
)

const pollInterval = 100 * time.Millisecond

// Options choose what to read of a log.
type Options struct {
	// Tail, if set, is how many lines to take from the end.
	Tail       *int64
	Since      time.Time
	Timestamps bool
	// Follow, if set, keeps the reading going for as long as it says that more may be written.
	Follow func() bool
}

// Copy writes the output that a log holds.
func Copy(ctx context.Context, w io.Writer, path string, opts Options) (err error) {
	var skip int64
	if opts.Tail != nil {
		if skip, err = countLines(ctx, path); err != nil {
			return err
		}
		skip -= *opts.Tail
	}
	midLine := false
	return eachRecord(ctx, path, opts.Follow, func(r record) error {
		if skip > 0 || r.time.Before(opts.Since) {
			if r.endsLine {
				skip--
			}
			return nil
		}
		var text []byte
		if opts.Timestamps && !midLine {
			text = append(r.time.AppendFormat(text, timeFormat), ' ')
		}
		text, midLine = append(text, r.text...), !r.endsLine
		if r.endsLine {
			text = append(text, '\n')
		}
		_, err := w.Write(text)
		return err
	})
}

func countLines(ctx context.Context, path string) (lines int64, err error) {
	err = eachRecord(ctx, path, nil, func(r record) error {
		if r.endsLine {
			lines++
		}
		return nil
	})
	return lines, err
}

type record struct {
	time     time.Time
	text     []byte
	endsLine bool
}

func eachRecord(ctx context.Context, path string, follow func() bool, visit func(record) error) (err error) {
	file, err := os.Open(path + oldSuffix)
	if errors.Is(err, fs.ErrNotExist) {
		file, err = os.Open(path)
	}
	if err != nil {
		return err
	}
	source := &rotating{path: path, file: file, follow: follow, cancelled: ctx.Done()}
	defer func() { err = errors.Join(err, source.file.Close()) }()
	for lines := bufio.NewReaderSize(source, 2*maxRecord); ; {
		line, err := lines.ReadSlice('\n')
		if errors.Is(err, io.EOF) {
			return nil // Half a record is one that is being written.
		} else if err != nil {
			return fmt.Errorf("reading %s: %w", path, err)
		}
		stamp, rest, _ := bytes.Cut(line[:len(line)-1], []byte(" "))
		kind, text, _ := bytes.Cut(rest, []byte(" "))
		at, err := time.Parse(timeFormat, string(stamp))
		if err != nil {
			return fmt.Errorf("%s is damaged", path)
		}
		if err := visit(record{time: at, text: text, endsLine: string(kind) == full}); err != nil {
			return err
		}
	}
}

// rotating reads a file to its end, and goes on with the one that has taken its path.
type rotating struct {
	path      string
	file      *os.File
	follow    func() bool
	cancelled <-chan struct{}
}

func (r *rotating) Read(buffer []byte) (int, error) {
	if n, _ := r.file.Read(buffer); n > 0 {
		return n, nil
	}
	for {
		// Both are asked before reading, so that nothing written earlier is missed.
		more := r.follow != nil && r.follow()
		replaced := r.replaced()
		if n, err := r.file.Read(buffer); !errors.Is(err, io.EOF) {
			return n, err
		}
		if replaced {
			next, err := os.Open(r.path)
			if err != nil {
				return 0, err
			}
			_ = r.file.Close() // It was only read.
			r.file = next
			continue
		}
		if !more {
			return 0, io.EOF
		}
		select {
		case <-r.cancelled:
			return 0, io.EOF
		case <-time.After(pollInterval):
		}
	}
}

func (r *rotating) replaced() bool {
	open, openErr := r.file.Stat()
	named, namedErr := os.Stat(r.path)
	return openErr == nil && namedErr == nil && !os.SameFile(open, named)
}
