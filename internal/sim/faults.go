package sim

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/slipway/slipway/internal/sim/engine"
)

// Fault is something that goes wrong with one request.
type Fault string

// The faults. Those from LostReply on apply only to writes.
const (
	Throttled   Fault = "throttled"
	ServerError Fault = "server-error"
	Slow        Fault = "slow"
	LostReply   Fault = "lost-reply"
	LateCommit  Fault = "late-commit"
	RivalWrite  Fault = "rival-write"
	CrashBefore Fault = "crash-before"
	CrashAfter  Fault = "crash-after"
)

// lag is the argument of the chaos command that makes caches stale.
const lag = "lag"

// Faults lists them all.
func Faults() []Fault {
	return []Fault{Throttled, ServerError, Slow, LostReply, LateCommit, RivalWrite, CrashBefore, CrashAfter}
}

// Injection is one fault at one write.
type Injection struct {
	// Write counts as Result.Writes does, from 1.
	Write int
	Fault Fault
}

// injector decides which of Slipway's requests get a fault.
type injector struct {
	rand      *rand.Rand
	chaos     []Fault
	injection Injection
	trap      *trap
	// exempt keeps writes from being counted, and so from getting the injection.
	exempt bool
	writes int
	fired  map[string]int
}

// trap holds a program's next write whose description has the text.
type trap struct {
	program   *program
	text      string
	triggered bool
	// lateBy, if set, has the write time out instead, and take effect that much later.
	lateBy time.Duration
	// throttlesUntil, if set, has all such writes refused until then instead.
	throttlesUntil time.Time
}

func (f *fleet) setTrap(args []string) error {
	return f.onProgram(func(p *program) { f.injector.trap = &trap{program: p, text: strings.Join(args[1:], " ")} })(args)
}

func (f *fleet) setLateWrite(args []string) error {
	lateBy, err := time.ParseDuration(args[0])
	if err = errors.Join(err, f.setTrap(args[1:])); err == nil {
		f.injector.trap.lateBy = lateBy
	}
	return err
}

func (f *fleet) setThrottle(args []string) error {
	duration, err := time.ParseDuration(args[0])
	if err = errors.Join(err, f.setTrap(args[1:])); err == nil {
		f.injector.trap.throttlesUntil = time.Now().Add(duration)
	}
	return err
}

func (f *fleet) setChaos(names []string) error {
	if len(names) > 0 && f.injector.rand == nil {
		return errors.New("chaos needs a seed")
	}
	f.injector.chaos, f.Lag = nil, slices.Contains(names, lag)
	for _, name := range names {
		if slices.Contains(Faults(), Fault(name)) {
			f.injector.chaos = append(f.injector.chaos, Fault(name))
		} else if name != lag {
			return fmt.Errorf("there is no fault named %q", name)
		}
	}
	return nil
}

func (f *fleet) intercept(call engine.Call) engine.Effect {
	m, p := &f.injector, f.programOf(call)
	if p == nil {
		return engine.Effect{}
	}
	counts := call.Writes() && call.Kind.Kind != "Lease"
	if trap := m.trap; trap != nil && counts && !trap.triggered && trap.program == p && strings.Contains(describeCall(call), trap.text) {
		switch trap.triggered = !time.Now().Before(trap.throttlesUntil); {
		case !trap.triggered:
			return f.inject(Throttled, p, call)
		case trap.lateBy > 0:
			f.trace.say(f.writerOf(call), "times out as it tries to "+describeCall(call))
			return engine.Effect{Late: trap.lateBy}
		case trap.throttlesUntil.IsZero():
			f.trace.say(f.writerOf(call), "is trapped before it can "+describeCall(call))
			return engine.Effect{Hold: func() bool { return m.trap == trap }}
		}
	}
	if counts && !m.exempt {
		if m.writes++; m.writes == m.injection.Write {
			return f.inject(m.injection.Fault, p, call)
		}
	}
	if fault, drawn := m.draw(call); drawn {
		return f.inject(fault, p, call)
	}
	return engine.Effect{}
}

// draw picks a fault for about one write in twelve, and for fewer reads.
func (m *injector) draw(call engine.Call) (Fault, bool) {
	if len(m.chaos) == 0 || m.rand.IntN(12) != 0 {
		return "", false
	}
	fault := m.chaos[m.rand.IntN(len(m.chaos))]
	return fault, call.Writes() || slices.Index(Faults(), fault) < slices.Index(Faults(), LostReply)
}

func (f *fleet) inject(fault Fault, p *program, call engine.Call) engine.Effect {
	f.injector.fired[string(fault)]++
	f.trace.say(f.writerOf(call), fmt.Sprintf("meets %s as it tries to %s", fault, describeCall(call)))
	crash := func() {
		f.history.changedAt = time.Now()
		if call.Process.Kill(); call.Process == p.process {
			f.crash(p)
		}
	}
	switch fault {
	case Throttled:
		return engine.Effect{Refusal: apierrors.NewTooManyRequests("too many requests", 0)}
	case ServerError:
		return engine.Effect{Refusal: apierrors.NewInternalError(errors.New("etcdserver: leader changed"))}
	case Slow:
		return engine.Effect{Slow: f.injector.delay()}
	case LostReply:
		return engine.Effect{LoseReply: true}
	case LateCommit:
		return engine.Effect{Late: f.injector.delay()}
	case RivalWrite:
		f.touch(call)
	case CrashBefore:
		crash()
	case CrashAfter:
		return engine.Effect{Then: crash}
	}
	return engine.Effect{}
}

// delay is from 10 ms to 20 s, and as likely to be short as long.
func (m *injector) delay() time.Duration {
	if m.rand == nil {
		return time.Second
	}
	return 10 * time.Millisecond << m.rand.IntN(12)
}

// touch writes, as another client, to the object that a call is about to write.
func (f *fleet) touch(call engine.Call) {
	if live := call.Cluster.Objects(call.Kind)[call.Key]; live != nil {
		// If the write is refused, there is simply no conflict this time.
		_ = patchAsPerson(f, f.site(call.Cluster.Name), live.Object, func(edited *unstructured.Unstructured) {
			_ = unstructured.SetNestedField(edited.Object, strconv.Itoa(f.Steps()), "metadata", "annotations", "touched")
		})
	}
}
