package engine

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"runtime/debug"
	"slices"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/internal/sim/store"
)

// task is a running reconcile, or one branch of it: a coroutine that yields before each read, and before and after each write.
type task struct {
	process *Process
	cause   Reconcile
	speed   int

	resume func() (struct{}, bool)
	yield  func(struct{}) bool
	// waits, if set, holds the task for as long as it is true.
	waits       func() bool
	asleepUntil time.Time
}

// Reconcile is one run of a reconciler.
type Reconcile struct {
	For client.ObjectKey
	// Began is the step at which it began.
	Began int
	// BeganAt is the virtual time of that step.
	BeganAt time.Time
	// Reads is what it has read: the last answer for each object, or nil for none.
	Reads map[Address]*store.Version
}

// Address is where an object is.
type Address struct {
	Cluster *Cluster
	Kind    *store.Kind
	Key     client.ObjectKey
}

func (e *Engine) spawn(process *Process, cause Reconcile, body func()) {
	t := &task{process: process, cause: cause, speed: e.drawWeight()}
	t.resume, _ = iter.Pull(func(yield func(struct{}) bool) {
		defer func() {
			if panicked := recover(); panicked != nil {
				e.Fail(fmt.Errorf("%s panics: %v\n%s", process.Host.Name, panicked, debug.Stack()))
			}
		}()
		t.yield = yield
		body()
	})
	e.tasks = append(e.tasks, t)
}

func (t *task) runnable(now time.Time) bool {
	return !t.process.Frozen && !t.asleepUntil.After(now) && (t.waits == nil || !t.waits())
}

func (t *task) weight() int { return t.speed }

func (t *task) make() {
	e := t.process.engine
	e.current, t.waits = t, nil
	if _, unfinished := t.resume(); !unfinished {
		e.tasks = slices.DeleteFunc(e.tasks, func(other *task) bool { return other == t })
	}
	e.current = nil
}

// yieldTurn lets other steps run. It does nothing in an event handler, which is not a task.
func (e *Engine) yieldTurn() {
	if t := e.current; t != nil && !t.process.dead {
		t.yield(struct{}{})
	}
}

// see notes what the running task has read. version is nil for an object that is not there.
func (e *Engine) see(address Address, version *store.Version) {
	if e.current != nil {
		e.current.cause.Reads[address] = version
	}
}

// Each implements wiring.Runner, with a task for each branch.
func (p *Process) Each(ctx context.Context, n int, branch func(context.Context, int) error) error {
	switch {
	case n == 0 || p.dead:
		return ctx.Err()
	case n == 1:
		return branch(ctx, 0)
	}
	parent, errs, running := p.engine.current, make([]error, n), n
	for i := range n {
		p.engine.spawn(p, parent.cause, func() {
			defer func() { running-- }()
			errs[i] = branch(ctx, i)
		})
	}
	parent.waits = func() bool { return running > 0 }
	p.engine.yieldTurn()
	return cmp.Or(errs...)
}
