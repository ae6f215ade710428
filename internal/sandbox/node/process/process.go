// Package process runs a program so that neither it nor its children outlive
// the caller, however the caller ends.
//
// The program joins the process group of a guard: a shell that reads a pipe which
// only the caller can write, and kills the group when that closes. A parent-death
// signal would be cheaper, but exists only on Linux, and misses grandchildren.
package process

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"syscall"
	"time"
)

// guardScript says when it is safe from the signals that a program may send its own
// group. It is then told the program's pid, in case the program makes a group of its own.
const guardScript = `trap '' HUP INT QUIT TERM USR1 USR2; echo; read -r pid; read -r _; kill -s KILL -- ${pid:+-$pid} 0`

// drainTime bounds the wait for output that a child which left the group could hold open.
const drainTime = 5 * time.Second

// Command is a program with all that it gets. It inherits nothing.
type Command struct {
	Path string
	Args []string
	Env  []string
	Dir  string
}

// Process is a started Command. Wait must be called once.
type Process struct {
	program, guard *exec.Cmd
	output         *os.File
	copied         chan error
}

// Start runs a command, and copies its standard output and error to output.
func Start(command Command, output io.Writer) (*Process, error) {
	guard, lifeline, err := startGuard()
	if err != nil {
		return nil, fmt.Errorf("starting the guard of %s: %w", command.Path, err)
	}
	p := &Process{guard: guard, copied: make(chan error, 1)}
	if err := p.startProgram(command); err != nil {
		p.dismissGuard()
		return nil, err
	}
	// If the guard has been killed, Wait still ends the group.
	_, _ = fmt.Fprintln(lifeline, p.Pid())
	go func() {
		_, err := io.Copy(output, p.output)
		// A program whose output cannot be kept must not block on it.
		_, _ = io.Copy(io.Discard, p.output)
		p.copied <- err
	}()
	return p, nil
}

func startGuard() (*exec.Cmd, io.Writer, error) {
	guard := exec.Command("/bin/sh", "-c", guardScript, "slipway-sandbox-guard")
	guard.Env, guard.Dir = []string{}, "/"
	guard.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	lifeline, err := guard.StdinPipe()
	if err != nil {
		return nil, nil, err
	}
	armed, err := guard.StdoutPipe()
	if err != nil {
		return nil, nil, errors.Join(err, lifeline.Close())
	}
	if err := guard.Start(); err != nil {
		return nil, nil, err
	}
	if _, err := armed.Read(make([]byte, 1)); err != nil {
		return nil, nil, errors.Join(err, guard.Process.Kill(), guard.Wait())
	}
	return guard, lifeline, nil
}

func (p *Process) startProgram(command Command) error {
	reader, writer, err := os.Pipe()
	if err != nil {
		return fmt.Errorf("making a pipe for %s: %w", command.Path, err)
	}
	// Only the program writes, through descriptors of its own.
	defer func() { _ = writer.Close() }()
	p.output, p.program = reader, &exec.Cmd{
		Path: command.Path, Args: append([]string{command.Path}, command.Args...), Dir: command.Dir,
		Env:    append([]string{}, command.Env...), // Nil would mean the caller's.
		Stdout: writer, Stderr: writer,
		SysProcAttr: &syscall.SysProcAttr{Setpgid: true, Pgid: p.guard.Process.Pid},
	}
	if err := p.program.Start(); err != nil {
		return errors.Join(err, reader.Close())
	}
	return nil
}

// Pid returns the program's process id.
func (p *Process) Pid() int { return p.program.Process.Pid }

// Signal sends a signal to the program alone, unless it has ended.
func (p *Process) Signal(signal os.Signal) {
	// It can fail only for a program that has ended.
	_ = p.program.Process.Signal(signal)
}

// Wait returns when the program has ended and its children have been killed. The
// code is a shell's: 128 plus the signal, if one ended it. The error is about the output.
func (p *Process) Wait() (code int32, err error) {
	// How it ended is in its state.
	_ = p.program.Wait()
	// A group's id is not reused while it has members, and most programs have made none.
	_ = syscall.Kill(-p.Pid(), syscall.SIGKILL)
	p.dismissGuard()

	err = errors.Join(p.output.SetReadDeadline(time.Now().Add(drainTime)), <-p.copied, p.output.Close())
	if errors.Is(err, os.ErrDeadlineExceeded) {
		err = nil
	}
	if status, ok := p.program.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int32(status.Signal()), err
	}
	return int32(p.program.ProcessState.ExitCode()), err
}

// dismissGuard kills the guard's group, whose id is ours until the guard is waited for.
func (p *Process) dismissGuard() {
	_ = syscall.Kill(-p.guard.Process.Pid, syscall.SIGKILL)
	_ = p.guard.Wait()
}
