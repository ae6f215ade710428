// Package limited runs a task on untrusted input in a child process, with little time and memory and an empty environment.
// Go can neither stop a goroutine nor recover from a lack of memory or stack.
package limited

import (
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"runtime/debug"
	"syscall"
	"time"
)

// Limits are those of one child.
type Limits struct {
	// CPUTime is in whole seconds. It is the limit that matters, so that a busy machine fails no good input.
	CPUTime, WallTime time.Duration
	// Memory and Output are in bytes.
	Memory, Output int64
}

const maxStack = 64 << 20

const (
	// taskFlag, followed by the name of a task, is a child's only argument.
	taskFlag = "--limited-task="
	// exitCrash is the status with which Go's runtime ends a process that has no more memory or stack.
	exitCrash     = 2
	exitOutOfTime = 3
)

// Limit is one of Limits.
type Limit int

// The limits. Memory includes the stack.
const (
	CPUTime Limit = iota
	WallTime
	Memory
	Output
)

// Error says which limit a task has reached.
type Error struct {
	Limit   Limit
	message string
}

func (e *Error) Error() string { return e.message }

// Pipe carries values between a parent and its child.
type Pipe struct {
	*gob.Encoder
	*gob.Decoder
}

// Run starts this program again, which must call Serve as it starts, and has talk talk to it. The child ends when talk returns.
func Run(ctx context.Context, task string, limits Limits, talk func(context.Context, Pipe) error) error {
	program, err := os.Executable()
	if err != nil {
		return fmt.Errorf("starting a child process: %w", err)
	}
	timed, cancel := context.WithTimeout(ctx, limits.WallTime)
	defer cancel()
	child := exec.CommandContext(timed, program, taskFlag+task)
	child.Env = []string{}
	in, errIn := child.StdinPipe()
	out, errOut := child.StdoutPipe()
	if err = errors.Join(errIn, errOut); err == nil {
		err = child.Start()
	}
	if err != nil {
		return fmt.Errorf("starting a child process: %w", err)
	}
	output := &io.LimitedReader{R: out, N: limits.Output}
	pipe := Pipe{gob.NewEncoder(in), gob.NewDecoder(output)}
	if err = pipe.Encode(limits); err == nil {
		err = talk(timed, pipe)
	}
	isLate := timed.Err() != nil
	cancel()
	_ = child.Wait() // Its state is read below.

	switch state := child.ProcessState; {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case isLate:
		return &Error{WallTime, fmt.Sprintf("it did not finish within %.0fs", limits.WallTime.Seconds())}
	case state.ExitCode() == exitOutOfTime || state.UserTime()+state.SystemTime() >= limits.CPUTime:
		return &Error{CPUTime, fmt.Sprintf("it did not finish within %s of CPU time", limits.CPUTime)}
	case state.ExitCode() == exitCrash:
		return &Error{Memory, fmt.Sprintf("it ran out of stack, or of its %d MiB of memory", limits.Memory>>20)}
	case output.N == 0:
		return &Error{Output, fmt.Sprintf("its output is over %d MiB", limits.Output>>20)}
	}
	return fmt.Errorf("talking to a child process: %w", err)
}

// Serve does the task and exits, if this process was started for it. Otherwise it returns at once.
func Serve(task string, do func(Pipe) error) {
	if len(os.Args) != 2 || os.Args[1] != taskFlag+task {
		return
	}
	var limits Limits
	parent := Pipe{gob.NewEncoder(os.Stdout), gob.NewDecoder(os.Stdin)}
	if parent.Decode(&limits) != nil {
		os.Exit(1)
	}
	runtime.GOMAXPROCS(2) // Every thread takes memory, and the collector's add to the CPU time.
	debug.SetMaxStack(maxStack)
	debug.SetGCPercent(400)
	debug.SetMemoryLimit(limits.Memory * 6 / 10)
	outOfTime := make(chan os.Signal, 1)
	signal.Notify(outOfTime, syscall.SIGXCPU)
	go func() {
		select {
		case <-outOfTime:
		case <-time.After(2 * limits.WallTime): // Its parent has been killed.
		}
		os.Exit(exitOutOfTime)
	}()
	// These fail only if the limit is lower already.
	seconds := uint64(limits.CPUTime / time.Second)
	_ = syscall.Setrlimit(syscall.RLIMIT_CPU, &syscall.Rlimit{Cur: seconds, Max: seconds + 2})
	memory := reserved() + uint64(limits.Memory)
	_ = syscall.Setrlimit(syscall.RLIMIT_DATA, &syscall.Rlimit{Cur: memory, Max: memory})

	if do(parent) != nil {
		os.Exit(1)
	}
	os.Exit(0)
}

// reserved is what counts towards RLIMIT_DATA already. It depends on how the program was linked, and little of it is ever used.
func reserved() uint64 {
	var other, pages uint64
	text, _ := os.ReadFile("/proc/self/statm") // Only Linux has it, and only there does the limit bind Go's heap.
	_, _ = fmt.Sscan(string(text), &other, &other, &other, &other, &other, &pages)
	return pages * uint64(os.Getpagesize())
}
