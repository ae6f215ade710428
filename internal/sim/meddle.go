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

// Fault is something that befalls one request.
type Fault string

// The faults. Those from LostReply on befall only writes.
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

// lag is the word with which chaos makes caches misbehave.
const lag = "lag"

// Faults lists them all.
func Faults() []Fault {
	return []Fault{Throttled, ServerError, Slow, LostReply, LateCommit, RivalWrite, CrashBefore, CrashAfter}
}

// Strike is one fault at one write.
type Strike struct {
	// Write counts as Result.Writes does, from 1.
	Write int
	Fault Fault
}

// meddler is what may befall Slipway's requests.
type meddler struct {
	rand   *rand.Rand
	chaos  []Fault
	strike Strike
	trap   *trap
	// exempt keeps writes from being counted, and so from being struck.
	exempt bool
	writes int
	fired  map[string]int
}

// trap holds a program's next write whose description has the text.
type trap struct {
	program *program
	text    string
	sprung  bool
}

func (f *fleet) setTrap(args []string) error {
	return f.onProgram(func(p *program) { f.meddler.trap = &trap{program: p, text: strings.Join(args[1:], " ")} })(args)
}

func (f *fleet) setChaos(names []string) error {
	if len(names) > 0 && f.meddler.rand == nil {
		return errors.New("chaos needs a seed")
	}
	f.meddler.chaos, f.Lag = nil, slices.Contains(names, lag)
	for _, name := range names {
		if slices.Contains(Faults(), Fault(name)) {
			f.meddler.chaos = append(f.meddler.chaos, Fault(name))
		} else if name != lag {
			return fmt.Errorf("there is no fault named %q", name)
		}
	}
	return nil
}

func (f *fleet) meddle(call engine.Call) engine.Fate {
	m, p := &f.meddler, f.programOf(call)
	if p == nil {
		return engine.Fate{}
	}
	counts := call.Writes() && call.Kind.Kind != "Lease"
	if trap := m.trap; trap != nil && counts && !trap.sprung && trap.program == p && strings.Contains(describeCall(call), trap.text) {
		trap.sprung = true
		f.trace.say(f.speaker(call), "is trapped before it can "+describeCall(call))
		return engine.Fate{Hold: func() bool { return m.trap == trap }}
	}
	if counts && !m.exempt {
		if m.writes++; m.writes == m.strike.Write {
			return f.inflict(m.strike.Fault, p, call)
		}
	}
	if fault, drawn := m.draw(call); drawn {
		return f.inflict(fault, p, call)
	}
	return engine.Fate{}
}

// draw strikes about one write in twelve, and fewer reads.
func (m *meddler) draw(call engine.Call) (Fault, bool) {
	if len(m.chaos) == 0 || m.rand.IntN(12) != 0 {
		return "", false
	}
	fault := m.chaos[m.rand.IntN(len(m.chaos))]
	return fault, call.Writes() || slices.Index(Faults(), fault) < slices.Index(Faults(), LostReply)
}

func (f *fleet) inflict(fault Fault, p *program, call engine.Call) engine.Fate {
	f.meddler.fired[string(fault)]++
	f.trace.say(f.speaker(call), fmt.Sprintf("meets %s as it tries to %s", fault, describeCall(call)))
	crash := func() {
		f.history.changedAt = time.Now()
		if call.Process.Kill(); call.Process == p.process {
			f.crash(p)
		}
	}
	switch fault {
	case Throttled:
		return engine.Fate{Refusal: apierrors.NewTooManyRequests("too many requests", 0)}
	case ServerError:
		return engine.Fate{Refusal: apierrors.NewInternalError(errors.New("etcdserver: leader changed"))}
	case Slow:
		return engine.Fate{Slow: f.meddler.delay()}
	case LostReply:
		return engine.Fate{LoseReply: true}
	case LateCommit:
		return engine.Fate{Late: f.meddler.delay()}
	case RivalWrite:
		f.touch(call)
	case CrashBefore:
		crash()
	case CrashAfter:
		return engine.Fate{Then: crash}
	}
	return engine.Fate{}
}

// delay is from 10 ms to 20 s, and as likely to be short as long.
func (m *meddler) delay() time.Duration {
	if m.rand == nil {
		return time.Second
	}
	return 10 * time.Millisecond << m.rand.IntN(12)
}

// touch is another client's write to the object that a call is about to write.
func (f *fleet) touch(call engine.Call) {
	if live := call.Cluster.Objects(call.Kind)[call.Key]; live != nil {
		// A refusal means only that there is no rival this time.
		_ = amend(f, f.site(call.Cluster.Name), live.Object, func(edited *unstructured.Unstructured) {
			_ = unstructured.SetNestedField(edited.Object, strconv.Itoa(f.Steps()), "metadata", "annotations", "touched")
		})
	}
}
