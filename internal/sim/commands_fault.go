package sim

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/slipway/slipway/internal/controller/wiring"
	"github.com/slipway/slipway/internal/sim/engine"
)

// deposedLifetime is how long a replaced leader keeps running after it wakes up.
const deposedLifetime = 3 * time.Second

func (f *fleet) faultCommands() map[string]command {
	return map[string]command{
		"crash":     {usage: "PROGRAM", run: f.onProgram(f.crash)},
		"depose":    {usage: "PROGRAM", run: f.onProgram(f.depose)},
		"wake":      {usage: "PROGRAM", run: f.onProgram(f.wake)},
		"partition": {usage: "PROGRAM", run: f.onProgram(setLink(engine.DropsRequests))},
		"deafen":    {usage: "PROGRAM", run: f.onProgram(setLink(engine.DropsReplies))},
		"heal":      {usage: "PROGRAM", run: f.onProgram(setLink(engine.Connected))},
		"freeze":    {usage: "PROGRAM KIND [CHANGES-AGO]", run: f.freeze},
		"thaw":      {usage: "PROGRAM", run: f.onProgram(thaw)},
		"skew":      {usage: "PROGRAM DURATION", run: f.skew},
		"stop":      {usage: "CLUSTER", run: f.onSite(f.stop)},
		"start":     {usage: "CLUSTER", run: f.onSite(f.start)},
		"backup":    {run: func([]string) error { f.backup = f.hub.Backup(); return nil }},
		"restore":   {run: f.restore},
		"chaos":     {usage: "[FAULT...]", run: f.setChaos, controlsTime: true},
		"trap":      {usage: "PROGRAM TEXT...", run: f.setTrap, controlsTime: true},
		"late":      {usage: "DURATION PROGRAM TEXT...", run: f.setLateWrite, controlsTime: true},
		"throttle":  {usage: "DURATION PROGRAM TEXT...", run: f.setThrottle, controlsTime: true},
		"proceed":   {run: func([]string) error { f.injector.trap = nil; return nil }},
	}
}

func (f *fleet) onProgram(run func(*program)) func([]string) error {
	return func(args []string) error {
		if p := f.program(args[0]); p != nil {
			run(p)
			return nil
		}
		return fmt.Errorf("there is no program named %q", args[0])
	}
}

// depose freezes the leader wherever it is, and starts a new one.
func (f *fleet) depose(p *program) {
	if !p.process.Dead() {
		killDeposed(p)
		p.deposed, p.process = p.process, f.Start(p.Host)
		p.deposed.Frozen = true
	}
}

func (f *fleet) wake(p *program) {
	if deposed := p.deposed; deposed != nil {
		deposed.Frozen = false
		f.After(deposedLifetime, deposed.Kill)
	}
}

func killDeposed(p *program) {
	if p.deposed != nil {
		p.deposed.Kill()
	}
}

// setLink acts on a program's connection to the hub, or else to its own cluster.
func setLink(link engine.Link) func(*program) {
	return func(p *program) { cmp.Or(p.Sides[wiring.Hub], p.Sides[wiring.Member]).Link = link }
}

func (f *fleet) freeze(args []string) error {
	kind := f.Kinds.Named(args[1])
	ago, err := strconv.Atoi(cmp.Or(append(args[2:], "0")...))
	if kind == nil || err != nil {
		return fmt.Errorf("cannot freeze %v", args)
	}
	return f.onProgram(func(p *program) {
		for _, connection := range p.Sides {
			connection.Freeze(kind, ago)
		}
	})(args)
}

func thaw(p *program) {
	for _, connection := range p.Sides {
		connection.Thaw()
	}
}

func (f *fleet) skew(args []string) error {
	skew, err := time.ParseDuration(args[1])
	return errors.Join(err, f.onProgram(func(p *program) {
		f.history.clockSetBack += max(0, p.Skew-skew)
		f.history.clockSetForward += max(0, skew-p.Skew)
		if skew > p.Skew {
			f.history.of(p).clockAdvancedAt = time.Now()
		}
		p.Skew, f.history.of(p).clockSetAt = skew, time.Now()
	})(args))
}

func (f *fleet) stop(s *site, _ []string) error {
	s.Down = true
	for _, p := range s.programs {
		p.process.Kill()
		killDeposed(p)
	}
	return nil
}

func (f *fleet) start(s *site, _ []string) error {
	s.Down = false
	for _, p := range s.programs {
		f.revive(p)
	}
	return nil
}

// restore resets the hub's store to the backup, and restarts the hub's programs. Agents keep running with their caches.
func (f *fleet) restore([]string) error {
	if f.backup == nil {
		return declined("there is no backup")
	}
	f.hub.Restore(f.backup)
	f.noteRestore()
	for _, p := range f.hub.programs {
		f.crash(p)
		killDeposed(p)
	}
	return nil
}
