package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/prometheus/procfs"

	"github.com/slipway/slipway/internal/sandbox/folder"
)

const mebibyte = 1 << 20

// usage is what a process has used since it started.
type usage struct {
	// cpu is user and system time, in seconds.
	cpu float64
	// resident, file and peak are VmRSS, the part of it that is RssFile, and VmHWM, in MiB.
	resident, file, peak float64
}

func usageOf(pid int) usage {
	process, err := procfs.NewProc(pid)
	mustDo(err, "measuring process %d", pid)
	stat, status := mustGet(process.Stat()), mustGet(process.NewStatus())
	return usage{stat.CPUTime(), float64(status.VmRSS) / mebibyte, float64(status.RssFile) / mebibyte, float64(status.VmHWM) / mebibyte}
}

// usage adds up a component's processor time over the clusters, and takes its largest memory.
func (f *fleet) usage(component folder.Component, clusters ...cluster) (total usage) {
	for _, c := range clusters {
		one := usageOf(mustGet(f.Pid(c.name, component)))
		total = usage{total.cpu + one.cpu, max(total.resident, one.resident), max(total.file, one.file), max(total.peak, one.peak)}
	}
	return total
}

// timed runs work once the machine is idle.
func (f *fleet) timed(ctx context.Context, what string, work func()) time.Duration {
	waitUntilIdle(ctx)
	return f.timedAtOnce(what, work)
}

// timedAtOnce also logs which processes used the processor.
func (f *fleet) timedAtOnce(what string, work func()) time.Duration {
	before := f.cpuShares()
	began := time.Now()
	mustDo(attempt(work), "%s", what)
	took := time.Since(began)
	var parts []string
	for i, share := range f.cpuShares() {
		parts = append(parts, fmt.Sprintf("%s %.2f", share.of, share.cpu-before[i].cpu))
	}
	log.Printf("%s: %.3f s. Processor seconds: %s", what, took.Seconds(), strings.Join(parts, ", "))
	return took
}

type cpuShare struct {
	of  string
	cpu float64
}

func (f *fleet) cpuShares() []cpuShare {
	seconds := func(who int) float64 {
		var used syscall.Rusage
		mustDo(syscall.Getrusage(who, &used), "measuring the benchmark itself")
		return time.Duration(used.Utime.Nano() + used.Stime.Nano()).Seconds()
	}
	return []cpuShare{
		{"bench", seconds(syscall.RUSAGE_SELF)},
		{"command", seconds(syscall.RUSAGE_CHILDREN)},
		{"hub", f.usage(folder.SlipwayHub, f.hub).cpu},
		{"its builder, without jobs", f.usage(folder.SlipwayBuilder, f.hub).cpu},
		{"its API server", f.usage(folder.APIServer, f.hub).cpu},
		{"agents", f.usage(folder.SlipwayAgent, f.members...).cpu},
		{"their API servers", f.usage(folder.APIServer, f.members...).cpu},
		{"their controller managers", f.usage(folder.ControllerManager, f.members...).cpu},
	}
}

// waitUntilIdle waits until the machine uses less than half a core. After a minute it says so, and goes on.
func waitUntilIdle(ctx context.Context) {
	const window, cores = 500 * time.Millisecond, 0.5
	system := mustGet(procfs.NewDefaultFS())
	var last float64
	for range time.Minute / window {
		stat, err := system.Stat()
		mustDo(err, "measuring the machine")
		busy := stat.CPUTotal.User + stat.CPUTotal.Nice + stat.CPUTotal.System
		if last > 0 && busy-last < cores*window.Seconds() {
			return
		}
		last = busy
		must(sleep(ctx, window))
	}
	log.Print("The machine is busy, so the next figure may be inaccurate")
}

// withProcess runs a program for as long as use takes. If the program exits early, the error includes its log.
func (f *fleet) withProcess(ctx context.Context, use func(ctx context.Context, pid int), program string, args ...string) {
	output := mustGet(os.Create(filepath.Join(f.scratch, filepath.Base(program)+".log")))
	defer func() { _ = output.Close() }() // Only the program writes to it.
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	peer := exec.CommandContext(ctx, program, args...)
	peer.Dir, peer.Stdout, peer.Stderr = f.scratch, output, output
	peer.Cancel, peer.WaitDelay = func() error { return peer.Process.Signal(syscall.SIGTERM) }, 5*time.Second
	must(peer.Start())
	awaitExit := func(ctx context.Context) {
		context.AfterFunc(ctx, cancel)
		_ = peer.Wait()                         // ProcessState says how it ended.
		logged, _ := os.ReadFile(output.Name()) // The error is useful without the log too.
		must(fmt.Errorf("%s ended with %s:\n%s", program, peer.ProcessState, logged[max(0, len(logged)-2000):]))
	}
	alongside(ctx, awaitExit, func(ctx context.Context) { use(ctx, peer.Process.Pid) })
}
