// Package logs keeps the output of processes, and serves it as a kubelet does.
//
// A log has a record per line of output: the time, F, and the text. A very long
// line is several records, all but the last with P in place of F.
package logs

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"
)

const (
	// A log is set aside at maxSize, and one old file is kept.
	maxSize   = 10 << 20
	oldSuffix = ".old"
	maxRecord = 16 << 10

	timeFormat    = "2006-01-02T15:04:05.000000000Z07:00"
	full, partial = "F", "P"
)

// Path returns the log of one run of a container, given the pod's folder.
func Path(podDir, container string, attempt int32) string {
	return filepath.Join(podDir, "logs", container, fmt.Sprint(attempt, ".log"))
}

// Remove deletes a log, if there is one.
func Remove(path string) error { return errors.Join(os.RemoveAll(path), os.RemoveAll(path+oldSuffix)) }

// Writer turns output into records. It is not safe for concurrent use.
type Writer struct {
	path string
	file *os.File
	size int
	// pending is the line that has not ended yet.
	pending []byte
}

// Create starts an empty log.
func Create(path string) (*Writer, error) {
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), Remove(path)); err != nil {
		return nil, err
	}
	w := &Writer{path: path}
	return w, w.open()
}

func (w *Writer) open() (err error) {
	w.size = 0
	w.file, err = os.OpenFile(w.path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	return err
}

func (w *Writer) Write(output []byte) (int, error) {
	var records []byte
	now, rest := time.Now().UTC().Format(timeFormat), slices.Concat(w.pending, output)
	for {
		line, after, ended := bytes.Cut(rest, []byte("\n"))
		switch {
		case len(line) > maxRecord:
			records, rest = fmt.Appendf(records, "%s %s %s\n", now, partial, line[:maxRecord]), rest[maxRecord:]
		case ended:
			records, rest = fmt.Appendf(records, "%s %s %s\n", now, full, line), after
		default:
			w.pending = bytes.Clone(rest)
			return len(output), w.store(records)
		}
	}
}

func (w *Writer) store(records []byte) error {
	if w.size+len(records) > maxSize {
		if err := errors.Join(w.file.Close(), os.Rename(w.path, w.path+oldSuffix), w.open()); err != nil {
			return fmt.Errorf("setting a full log aside: %w", err)
		}
	}
	w.size += len(records)
	_, err := w.file.Write(records)
	return err
}

// Close ends the last line, and the log.
func (w *Writer) Close() (err error) {
	if len(w.pending) > 0 {
		_, err = w.Write([]byte("\n"))
	}
	return errors.Join(err, w.file.Close())
}
