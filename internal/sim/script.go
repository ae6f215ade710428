package sim

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/sim/store"
)

// prompt starts each command of a transcript.
const prompt = "> "

// Script is commands, comments and empty lines.
type Script []string

// ParseScript takes the script out of a transcript.
func ParseScript(transcript string) Script {
	var script Script
	for line := range strings.Lines(transcript) {
		line = strings.TrimRight(line, "\n")
		if command, ok := strings.CutPrefix(line, prompt); ok {
			script = append(script, command)
		} else if line == "" || strings.HasPrefix(line, "#") {
			script = append(script, line)
		}
	}
	return script
}

func isCommand(line string) bool { return line != "" && !strings.HasPrefix(line, "#") }

// Result is the result of running a script.
type Result struct {
	Trace *Trace
	// Err is a broken rule, or a fault in the script.
	Err error
	// Outcome is the state in which the fleet came to rest, without times or sequences.
	Outcome string
	// Writes is how many write requests Slipway made outside `given` commands, except for Leases.
	Writes int
	// Fired counts how often each fault and command occurred.
	Fired map[string]int
}

// Run runs a script, with one more fault if injection is not zero. It must be called in a testing/synctest bubble.
func Run(ctx context.Context, kinds *store.Kinds, script Script, injection Injection) Result {
	result := Result{Trace: &Trace{start: time.Now()}}
	f := newFleet(ctx, kinds, result.Trace, injection)
	defer f.Close()
	for _, line := range script {
		if f.Err() != nil {
			break
		}
		f.trace.echo(line)
		if isCommand(line) {
			f.execute(line)
		}
	}
	f.injector.fired["rewind"], f.injector.fired["relist"] = f.Rewinds, f.Relists
	result.Err, result.Outcome, result.Writes, result.Fired = f.Err(), strings.Join(f.outcome(), "\n"), f.injector.writes, f.injector.fired
	return result
}

// command is one verb of the script language.
type command struct {
	// usage names its arguments. Brackets mark an optional one, dots a repeated one, and lower case the only words allowed.
	usage string
	run   func(args []string) error
	// controlsTime is set if the command decides how long the simulation runs, so that the fleet does not settle after it.
	controlsTime bool
}

func (f *fleet) commands() map[string]command {
	commands := f.timeCommands()
	maps.Copy(commands, f.sourceCommands())
	maps.Copy(commands, f.evidenceCommands())
	for _, group := range []map[string]command{
		f.releaseCommands(), f.clusterCommands(), f.placementCommands(), f.promotionCommands(), f.faultCommands(),
		f.analysisCommands(), f.optionalCommands(), f.gatewayCommands(), f.rolloutCommands(), f.canaryCommands(),
	} {
		maps.Copy(commands, group)
	}
	return commands
}

// number reads an argument. One that is not a number ends the simulation.
func (f *fleet) number(arg string) int32 {
	number, err := strconv.ParseInt(arg, 10, 32)
	f.Fail(err)
	return int32(number)
}

// declined is the error of a command that does not apply to the fleet's current state. It is noted, and the script continues.
type declined string

func (d declined) Error() string { return string(d) }

// execute runs a command, and lets the fleet settle unless the line ends in "&".
func (f *fleet) execute(line string) {
	line, given := strings.CutPrefix(line, "given ")
	line, inBackground := strings.CutSuffix(line, " &")
	f.trace.muted, f.injector.exempt = given, given
	words := strings.Fields(line)
	if f.user = ""; words[0] == "as" && len(words) > 2 {
		f.user, words = v1alpha1.Username(words[1]), words[2:]
	}
	command, known := f.commands()[words[0]]
	if !known || !command.accepts(words[1:]) {
		f.Fail(fmt.Errorf("cannot read %q; it should be: %s %s", line, words[0], command.usage))
		return
	}
	f.injector.fired[words[0]]++
	f.history.changedAt = time.Now()
	var refusal apierrors.APIStatus
	switch err := command.run(words[1:]); {
	case errors.As(err, new(declined)), errors.As(err, &refusal):
		f.trace.say("", "declined: "+err.Error())
	case err != nil:
		f.Fail(err)
	}
	if !inBackground && !command.controlsTime {
		f.settle(settleTime)
	}
}

func (c command) accepts(args []string) bool {
	names := strings.Fields(c.usage)
	for i, name := range names {
		if i >= len(args) {
			return strings.HasPrefix(name, "[")
		}
		if name == strings.ToLower(name) && !slices.Contains(strings.Split(strings.Trim(name, "[]"), "|"), args[i]) {
			return false
		}
	}
	return len(args) == len(names) || strings.Contains(c.usage, "...")
}
