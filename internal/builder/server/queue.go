package server

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
	"time"
)

const (
	// slowJob is how long a job must take for its Source to count as slow, until it has a quicker one or slowMemory has passed.
	slowJob    = 5 * time.Second
	slowMemory = time.Hour
)

type sourceKey struct{ tenant, name string }

// queue shares the child processes. A Source runs one job at a time. A tenant leaves one process for the others, and slow
// Sources together leave half. A free process goes to the tenant with the fewest running, then to the one that has waited longest.
type queue struct {
	size int

	mutex   sync.Mutex
	waiting []*ticket
	running []*ticket
	// slow has when each Source last had a slow job.
	slow map[sourceKey]time.Time
	// served has, for each tenant with a job, the number of its latest start.
	served map[string]uint64
	starts uint64
}

type ticket struct {
	source  sourceKey
	isSlow  bool
	started chan struct{}
}

func newQueue(size int) *queue {
	return &queue{size: size, slow: map[sourceKey]time.Time{}, served: map[string]uint64{}}
}

// run runs a job when it is the Source's turn. It fails only if the context ends first.
func (q *queue) run(ctx context.Context, source sourceKey, job func()) error {
	t := q.enter(source)
	select {
	case <-ctx.Done():
		q.leave(t, 0)
		return context.Cause(ctx)
	case <-t.started:
	}
	started := time.Now()
	defer func() { q.leave(t, time.Since(started)) }()
	job()
	return nil
}

func (q *queue) enter(source sourceKey) *ticket {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	t := &ticket{source: source, started: make(chan struct{})}
	q.waiting = append(q.waiting, t)
	q.dispatch()
	return t
}

// leave takes how long the job ran, or 0.
func (q *queue) leave(t *ticket, took time.Duration) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	isIt := func(other *ticket) bool { return other == t }
	q.waiting, q.running = slices.DeleteFunc(q.waiting, isIt), slices.DeleteFunc(q.running, isIt)
	maps.DeleteFunc(q.slow, func(_ sourceKey, when time.Time) bool { return time.Since(when) > slowMemory })
	if took >= slowJob {
		q.slow[t.source] = time.Now()
	} else if took > 0 {
		delete(q.slow, t.source)
	}
	if count(q.waiting, t.isOfTenant)+count(q.running, t.isOfTenant) == 0 {
		delete(q.served, t.source.tenant)
	}
	q.dispatch()
}

func (t *ticket) isOfTenant(other *ticket) bool { return other.source.tenant == t.source.tenant }

func count(tickets []*ticket, matches func(*ticket) bool) (n int) {
	for _, t := range tickets {
		if matches(t) {
			n++
		}
	}
	return n
}

func (q *queue) dispatch() {
	for len(q.running) < q.size {
		var ready []*ticket
		for _, t := range q.waiting {
			_, t.isSlow = q.slow[t.source]
			if count(q.running, func(other *ticket) bool { return other.source == t.source }) == 0 && count(q.running, t.isOfTenant) < q.size-1 &&
				(!t.isSlow || count(q.running, func(other *ticket) bool { return other.isSlow }) < q.size/2) {
				ready = append(ready, t)
			}
		}
		if len(ready) == 0 {
			return
		}
		next := slices.MinFunc(ready, func(a, b *ticket) int { // Of equals, it returns the first.
			return cmp.Or(count(q.running, a.isOfTenant)-count(q.running, b.isOfTenant), cmp.Compare(q.served[a.source.tenant], q.served[b.source.tenant]))
		})
		q.starts++
		q.served[next.source.tenant] = q.starts
		q.waiting, q.running = slices.DeleteFunc(q.waiting, func(t *ticket) bool { return t == next }), append(q.running, next)
		close(next.started)
	}
}
