package engine

import (
	"fmt"
	"slices"
	"time"

	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/slipway/slipway/internal/controller/wiring"
	"github.com/slipway/slipway/internal/sim/store"
)

// queue is one controller's keys. Each waits at most once, and is never
// reconciled twice at the same time.
type queue struct {
	process    *Process
	reconciler reconcile.Reconciler
	workers    int
	speed      int
	backoff    workqueue.TypedRateLimiter[client.ObjectKey]

	waiting []*request
	running []client.ObjectKey
}

// request is the move that starts a reconcile.
type request struct {
	queue *queue
	key   client.ObjectKey
	due   time.Time
	// ticket orders the requests of all queues by arrival.
	ticket int
}

func newQueue(process *Process, controller wiring.Controller) *queue {
	return &queue{
		process:    process,
		reconciler: wiring.QuietWhenStale(controller.Reconciler),
		workers:    max(1, controller.Workers),
		speed:      process.engine.drawWeight(),
		backoff:    workqueue.NewTypedItemExponentialFailureRateLimiter[client.ObjectKey](wiring.MinBackoff, wiring.MaxBackoff),
	}
}

func (q *queue) enqueue(watch wiring.Watch, change store.Change) {
	if change.Before != nil && change.After != nil && !watch.Counts(change.Before.Typed(), change.After.Typed()) {
		return
	}
	for _, version := range []*store.Version{change.Before, change.After} {
		if version == nil {
			continue
		}
		keys, err := watch.Keys(q.process.ctx, version.Typed())
		if err != nil {
			q.process.engine.Fail(fmt.Errorf("%s cannot tell what %s %s affects: %w", q.process.Host.Name, version.Kind.Kind, version.Key, err))
		}
		for _, key := range keys {
			q.add(key, 0)
		}
	}
}

// add keeps the earlier of two times for one key.
func (q *queue) add(key client.ObjectKey, delay time.Duration) {
	e, due := q.process.engine, time.Now().Add(delay)
	e.tickets++
	switch i := slices.IndexFunc(q.waiting, func(r *request) bool { return r.key == key }); {
	case i < 0:
		q.waiting = append(q.waiting, &request{q, key, due, e.tickets})
	case due.Before(q.waiting[i].due):
		q.waiting[i].due, q.waiting[i].ticket = due, e.tickets
	}
}

func (q *queue) starts(moves []move, now time.Time) []move {
	for _, request := range q.waiting {
		if !q.process.Frozen && len(q.running) < q.workers && !request.due.After(now) && !slices.Contains(q.running, request.key) {
			moves = append(moves, request)
		}
	}
	return moves
}

func (r *request) weight() int { return r.queue.speed }

func (r *request) make() {
	q := r.queue
	q.waiting = slices.DeleteFunc(q.waiting, func(other *request) bool { return other == r })
	q.running = append(q.running, r.key)
	e := q.process.engine
	e.spawn(q.process, Reconcile{For: r.key, Began: e.steps, BeganAt: time.Now(), Reads: map[Address]*store.Version{}}, func() {
		result, err := q.reconciler.Reconcile(q.process.ctx, reconcile.Request{NamespacedName: r.key})
		q.running = slices.DeleteFunc(q.running, func(key client.ObjectKey) bool { return key == r.key })
		if err != nil {
			q.add(r.key, q.backoff.When(r.key))
			return
		}
		q.backoff.Forget(r.key)
		if result.RequeueAfter > 0 {
			q.add(r.key, result.RequeueAfter)
		}
	})
}
