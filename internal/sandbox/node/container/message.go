package container

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"syscall"

	corev1 "k8s.io/api/core/v1"

	"github.com/slipway/slipway/internal/sandbox/node/logs"
)

// How much of a termination message is taken, from the end of its source.
const (
	maxFileBytes = 4096
	maxLogBytes  = 2048
	maxLogLines  = 80
)

func (c Config) terminationMessage(ctx context.Context, exitCode int32) string {
	message, err := endOfFile(c.Inputs.MessageFile)
	if message == "" && exitCode != 0 && c.Container.TerminationMessagePolicy == corev1.TerminationMessageFallbackToLogsOnError {
		var output strings.Builder
		err = logs.Copy(ctx, &output, c.LogPath, logs.Options{Tail: new(int64(maxLogLines))})
		message = strings.Clone(output.String()[max(0, output.Len()-maxLogBytes):])
	}
	if err != nil {
		return fmt.Sprint("The termination message cannot be read: ", err)
	}
	return message
}

func endOfFile(path string) (string, error) {
	// Without blocking, in case the program has put a pipe there.
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if os.IsNotExist(err) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }() // It was only read.
	info, err := file.Stat()
	if err != nil {
		return "", err
	}
	data, err := io.ReadAll(io.NewSectionReader(file, max(0, info.Size()-maxFileBytes), maxFileBytes))
	return string(data), err
}
