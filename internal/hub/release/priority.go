package release

import (
	"context"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/wiring"
)

// replanWhileYielding is how often a Placement that waits for another's rollback is planned. Planning takes processor time
// from that rollback, but only a plan finds the less usual causes of the Placement's own, such as a deadline.
const replanWhileYielding = 5 * time.Second

// rollbacks gives a rollback priority. While one Placement's is being written to its Works, the others start no
// cluster. That frees both the controller's workers and the API server.
type rollbacks struct {
	mu sync.Mutex
	// expected has the Placements whose next pass may roll back, and running those whose current pass may.
	expected, running sets.Set[client.ObjectKey]
}

// watches note the usual causes of a rollback before it is planned, since planning needs a free worker.
func (r *rollbacks) watches() []wiring.Watch {
	expectIf := func(mayRollBack func(before, after client.Object) bool) func(before, after client.Object) bool {
		return func(before, after client.Object) bool {
			key, ok := placementOf(after)
			if !ok || !mayRollBack(before, after) {
				return false
			}
			r.mu.Lock()
			defer r.mu.Unlock()
			r.expected.Insert(key)
			return true
		}
	}
	hasFailed := func(work client.Object) bool { return work.(*v1alpha1.Work).CurrentVerdict() == v1alpha1.VerdictFailed }
	fails := func(before, after client.Object) bool { return hasFailed(after) && !hasFailed(before) }
	return []wiring.Watch{
		{Side: wiring.Hub, Kind: &v1alpha1.Work{}, Keys: wiring.Keys(placementOf), Matters: expectIf(fails)},
		{Side: wiring.Hub, Kind: &v1alpha1.Release{}, Keys: wiring.Keys(placementOf), Matters: expectIf(wiring.GenerationChanged)},
	}
}

// begin is called before a pass observes anything. It reports whether the pass is expected to roll back.
func (r *rollbacks) begin(key client.ObjectKey) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.expected.Has(key) {
		r.expected.Delete(key)
		r.running.Insert(key)
	}
	return r.running.Has(key)
}

// set says whether the Placement's current pass has a rollback to write.
func (r *rollbacks) set(key client.ObjectKey, isRunning bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.running.Delete(key); isRunning {
		r.running.Insert(key)
	}
}

func (r *rollbacks) any() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return len(r.expected)+len(r.running) > 0
}

// yielding is a Runner that starts no task during a rollback. Its pass then ends, and is repeated like one that was stale.
type yielding struct {
	wiring.Runner
	to *rollbacks
}

// Each implements wiring.Runner.
func (y yielding) Each(ctx context.Context, n int, task func(context.Context, int) error) error {
	return y.Runner.Each(ctx, n, func(ctx context.Context, i int) error {
		if y.to.any() {
			return wiring.ErrStale
		}
		return task(ctx, i)
	})
}
