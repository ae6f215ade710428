package cli_test

import (
	"context"
	"io"
	"strings"
	"testing"

	"k8s.io/cli-runtime/pkg/genericiooptions"

	"github.com/slipway/slipway/internal/cli"
)

func TestCtrlCEndsAWaitForStandardInput(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	stdin, keyboard := io.Pipe()
	t.Cleanup(func() { _ = keyboard.Close() })
	go func() {
		defer interrupt()
		_, _ = keyboard.Write([]byte("kind: ")) // It returns once the command is reading.
	}()
	var said strings.Builder
	status := cli.Main(ctx, []string{"release", "shop", "-f", "-"}, genericiooptions.IOStreams{In: stdin, Out: &said, ErrOut: &said})
	if status != cli.ExitFailed || said.String() != "Error: interrupted, and nothing was changed\n" {
		t.Errorf("exit status %d: %s", status, said.String())
	}
}
